"""A stored run or batch as one row of a list."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import streamlit as st

from camel_core.store.summaries import Summary
from camel_core.text import plural
from pages.shell import remembered, session
from pages.shell.notices import literal, plain_errors


def local_time(moment: float) -> str:
    """Formats a time in the browser's time zone, or in UTC if that is unknown here."""
    try:
        zone = ZoneInfo(st.context.timezone or "")
    except (KeyError, ValueError, OSError):
        return datetime.fromtimestamp(moment, UTC).strftime("%d %b %Y, %H:%M UTC")
    return datetime.fromtimestamp(moment, zone).strftime("%d %b %Y, %H:%M")


def list_row(
    key: str, title: str, facts: Iterable[str], text: str = "", delete: Callable[[], None] | None = None
) -> bool:
    """Draws a row with an Open button and, with `delete`, a Delete button. Tells whether Open was pressed."""
    lines = [f"**{literal(title)}**", literal(text), f":small[{literal(' · '.join(facts))}]"]
    widths = [5, 2] if delete else [7, 1]
    words, buttons = st.container(border=True).columns(widths, vertical_alignment="center")
    words.markdown("  \n".join(filter(None, lines)))
    with buttons.container(horizontal=True, horizontal_alignment="right"):
        opened = st.button("Open", key=f"open-{key}")
        if delete:
            with st.popover("Delete", key=f"delete-{key}"), plain_errors():
                if st.button("Delete for good", key=f"confirm-{key}", type="primary"):
                    delete()
                    remembered.discard_stale()
                    session.forget_deleted_run(key)
                    st.rerun()
    return opened


def run_row(run: Summary, facts: Iterable[str], delete: Callable[[], None] | None = None) -> None:
    """Draws a run's row, and opens the run on its own page if the person asks."""
    facts = [run.state, plural(run.messages, "message"), *facts]
    if list_row(run.id, run.cast_list, facts, run.task, delete):
        session.open_run(run.id, run.pattern)
