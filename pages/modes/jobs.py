"""The Role-play page before a run: a card for each job, and the latest runs."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from pages.shell import session
from pages.shell.list_rows import run_row, when

LATEST = 3


class Job(NamedTuple):
    title: str
    icon: str
    example: str
    mode: str
    preset: str


JOBS = [
    Job(
        "Answer from my documents",
        "description",
        "Four questions about a ferry and a campsite, answered with quotes.",
        "task",
        "Answer from documents",
    ),
    Job(
        "Report on a workbook",
        "table_chart",
        "One page on a market stall's sales, with two charts, to send on as a Word file.",
        "task",
        "Report on a workbook",
    ),
    Job(
        "Fix a failing test",
        "code",
        "A package of five files is mended in a sandbox, and you get the patch.",
        "task",
        "Fix a failing test",
    ),
    Job(
        "Rehearse",
        "record_voice_over",
        "You are the candidate in a job interview, and get a coach's feedback.",
        "scene",
        "Job interview",
    ),
    Job(
        "Hear a panel",
        "groups",
        "Four people discuss an idea. See who holds what.",
        "scene",
        "Panel on my idea",
    ),
    Job(
        "Try my bot",
        "smart_toy",
        "A cross customer writes to support. A model stands in until you name your bot.",
        "scene",
        "Try my bot",
    ),
    Job(
        "Classic role-play",
        "forum",
        "An entrepreneur directs an accountant through a tax return.",
        "task",
        "Tax return",
    ),
]
_CHOSEN = "chosen job"


def chosen_mode() -> str:
    job: Job | None = st.session_state.get(_CHOSEN)
    return job.mode if job else ""


def take_chosen(use_preset: Callable[[str], None]) -> bool:
    """Whether a card was pressed. Its preset is then in the sidebar, to be started."""
    if job := st.session_state.pop(_CHOSEN, None):
        use_preset(job.preset)
    return bool(job)


def show_jobs() -> None:
    st.caption("Or start an example. It fills the sidebar, where you can then make it your own.")
    for first in range(0, len(JOBS), 3):
        for job, column in zip(JOBS[first : first + 3], st.columns(3, gap="xsmall"), strict=False):
            with column.container(border=True, height="stretch", gap="xsmall", key=f"card-{job.icon}"):
                st.button(
                    f"**{job.title}**",
                    icon=f":material/{job.icon}:",
                    type="tertiary",
                    key=f"job-{job.icon}",
                    on_click=st.session_state.update,
                    args=({_CHOSEN: job},),
                )
                st.caption(job.example)
    if latest := session.store().search(limit=LATEST):
        st.subheader("Latest runs", anchor=False)
        for run in latest:
            run_row(run, [when(run.created)])


def offer_to_go_back(page: str) -> None:
    st.button(
        "Examples and latest runs",
        icon=":material/arrow_back:",
        type="tertiary",
        on_click=session.forget_run,
        args=(page,),
    )
