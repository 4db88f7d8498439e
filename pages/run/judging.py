"""Judging the open run, and overruling its verdicts."""

import threading
import time
from collections.abc import Callable

import streamlit as st

from camel_core.engine import judging
from camel_core.engine.live import Live
from camel_core.errors import InputError, Stopped, StudioError
from camel_core.log.criteria import Rubric
from camel_core.log.transcript import Transcript
from pages.shell import dialogs, session
from pages.shell.criteria import criteria_fields
from pages.shell.notices import literal, plain_errors

# When a judging last began or ended, after which the page shows the verdicts.
JUDGED_AT = "judged at"
_VERDICTS = {"Met": True, "Unmet": False}


class Judging(Live):
    """The progress of judging one run. The judge works on a thread, so that a click cannot end it."""

    def __init__(self, run: Transcript, check_allowance: Callable[[], None]) -> None:
        super().__init__()
        self.ending = run.ending
        self.check_allowance = check_allowance
        self.is_stopped = False
        self.ended = threading.Event()

    def before_request(self) -> None:
        """Raises if the person has stopped the judging or has used up their allowance."""
        if self.is_stopped:
            raise Stopped
        self.check_allowance()


@st.cache_resource
def _judgings() -> dict[str, Judging]:
    """Returns this process's judgings by run id. One that failed stays until the run is judged again."""
    return {}


@st.dialog("Judge this run", width="medium", on_dismiss=dialogs.close)
def show_judge(transcript: Transcript) -> None:
    judged = transcript.last_judged
    with plain_errors():
        rubric = criteria_fields(transcript.id, judged.criteria if judged else [])
        if st.button("Judge this run", type="primary", key="judge-run"):
            _start(transcript, rubric(transcript.spec))


def _start(transcript: Transcript, rubric: Rubric) -> None:
    """Starts to judge a run on a thread, unless that is already under way."""
    from camel_core.batches.experiments.arms import judged_by_its_batch

    store, check_spec, spec = session.store(), session.spec_check(), judging.spec_of_the_judge(rubric)
    _, expected = judged_by_its_batch(store, transcript.id)
    if not (rubric.criteria or expected):
        raise InputError("There are no criteria. Write one a line.")
    check_spec(spec)
    judging.check(rubric, transcript.spec)
    judge = judging.Judge(rubric, session.connections(), store)
    state = Judging(transcript, lambda: check_spec(spec))

    def work() -> None:
        try:
            why_unfit = judge.judge(store.load(transcript.id), state, expected)
            state.error = why_unfit
        except (StudioError, Stopped) as error:
            state.error = str(error)
        finally:
            state.ended.set()

    earlier = _judgings().get(transcript.id)
    if not earlier or earlier.ended.is_set():
        _judgings()[transcript.id] = state
        threading.Thread(target=work, name=f"judging {transcript.id}", daemon=True).start()
    st.session_state[JUDGED_AT] = time.time()
    dialogs.close_and_rerun()


def show_judging(transcript: Transcript) -> None:
    """Shows how the judging goes, or why it failed."""
    state = _judgings().get(transcript.id)
    # A judging that has just ended may have logged events that this transcript lacks.
    if state and (not state.ended.is_set() or session.store().events(transcript.id, len(transcript.events))):
        if transcript.ending:
            _show_progress(state)
        return
    if state and state.error and transcript.ending == state.ending:  # the run has not gone on since
        st.error(literal(state.error), icon=":material/error:")
    else:
        _judgings().pop(transcript.id, None)
    if transcript.last_judged and not transcript.judged and transcript.ending:
        st.caption("The earlier verdicts are above, where the run stood then. Judge has the same criteria.")


@st.fragment(run_every=0.5)
def _show_progress(state: Judging) -> None:
    """Shows a judging's progress, and reruns the page when it ends."""
    if state.ended.is_set():
        st.session_state[JUDGED_AT] = time.time()
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(literal(f"{state.progress[0] if state.progress else 'Judging'}…"), width="content")
        if st.button("Stop judging", disabled=state.is_stopped):
            state.is_stopped = True


def verdicts_menu(transcript: Transcript) -> None:
    """Draws the menu in which the person overrules the judge's verdicts, unless it is still at work."""
    state = _judgings().get(transcript.id)
    if transcript.judged and transcript.grades and (not state or state.ended.is_set()):
        with st.popover("Your verdicts", icon=":material/rule:"), plain_errors():
            _overrule_fields(transcript)


def _overrule_fields(transcript: Transcript) -> None:
    """Draws a switch for each verdict, by which the person gives their own."""
    assert transcript.judged
    st.caption("Yours count in place of the judge's. A batch's report shows how often you agreed.")
    for number, grade in enumerate(transcript.judged.grades):
        current = next((word for word, value in _VERDICTS.items() if value == grade.yours), None)
        key = f"yours-{transcript.id}-{transcript.judged.seq}-{number}"
        chosen = st.segmented_control(literal(grade.check.text), list(_VERDICTS), default=current, key=key)
        if chosen != current:
            judging.overrule(session.store(), transcript, grade.check.text, _VERDICTS.get(chosen or ""))
            st.rerun()
