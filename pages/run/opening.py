"""The run that a page has open, if any. What draws a run is loaded only once there is one."""

from collections.abc import Callable

import streamlit as st

from camel_core.errors import DamagedRecord, InputError
from camel_core.exchange.trust import awaiting_consent
from camel_core.log.transcript import Transcript
from pages.forms.scenarios import USE_SETTINGS, FormValues, load_into
from pages.shell import session
from pages.shell.background import show_background_work
from pages.shell.form import Form
from pages.shell.notices import literal
from pages.shell.sidebar import Sidebar


def open_run(form: Form, values_of: FormValues) -> Transcript | None:
    """Returns the page's run, if it has one. Call it before the sidebar, which "Use these settings" fills."""
    transcript = None
    with st.container():
        if run_id := session.current_id(form.name):
            try:
                transcript = session.store().load(run_id)
            except (InputError, DamagedRecord) as error:
                session.close_current(form.name)
                st.warning(literal(str(error)))
    if st.session_state.pop(USE_SETTINGS, False) and transcript:
        load_into(form, transcript.spec, values_of, is_trusted=not awaiting_consent(transcript.spec))
        st.toast("The sidebar has this run's settings. Change what you like there, and start a new run.")
    return transcript


def show_run(
    transcript: Transcript | None,
    sidebar: Sidebar,
    extra_blocks: Callable[[Transcript], list[str]] = lambda _: [],
    back_button: Callable[[], None] = lambda: None,
) -> None:
    """Shows what runs in the background and then the open run, with the page's `extra_blocks` after it."""
    show_background_work(transcript.id if transcript else None)
    if transcript:
        from pages.run.view import draw_run

        draw_run(transcript, sidebar, extra_blocks, back_button)
