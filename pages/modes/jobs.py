"""The Role-play page before a run: a card for each job, and the latest runs."""

from typing import NamedTuple

import streamlit as st

from camel_core.log.fields import build
from camel_core.log.members import Member
from camel_core.log.model_choice import SPEAKERS
from camel_core.log.specs import RolePlaySpec, SceneSpec
from pages.forms.cast_fields import BOT_FIELDS, Seat, member_of, offered_bots, seat_of
from pages.forms.samples import scene_presets, task_presets
from pages.shell import launching, session
from pages.shell.list_rows import local_time, run_row
from pages.shell.notices import plain_errors
from pages.shell.presets import KEPT_BY_PRESETS
from pages.shell.sidebar import Sidebar

LATEST = 3


class Job(NamedTuple):
    """A card on the first page. It starts a `preset` of the `mode` "task" or "scene"."""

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


def _start(job: Job, sidebar: Sidebar, bot: Seat | None) -> None:
    """Starts a card's example. Of the sidebar, it uses only the models, the budgets and the language."""
    settings = {name: sidebar.form.values[name] for name in KEPT_BY_PRESETS}
    models = sidebar.models()
    speakers = {name: tuning for name, tuning in models.speakers.items() if name in SPEAKERS}
    settings["models"] = models.but(speakers=speakers)
    if job.mode == "task":  # launching.start never returns
        launching.start(build(RolePlaySpec, {"summarize": True, **task_presets()[job.preset], **settings}))
    preset = {name: value for name, value in scene_presets()[job.preset].items() if name != "speakers"}
    cast = [_fill_bot_seat(member, bot) if member.played_by == "bot" else member for member in preset["cast"]]
    launching.start(build(SceneSpec, {**preset, "cast": cast, **settings}))


def _fill_bot_seat(member: Member, bot: Seat | None) -> Member:
    """Returns the member as played by the bot at `bot`'s address, by a bot function, or else by a model."""
    if bot:
        return member_of(seat_of(member) | {field: bot[field] for field in BOT_FIELDS})
    if offered_bots():
        return member_of(seat_of(member))  # with no address, this assigns the first bot function
    return member.but(played_by="model")


def show_jobs(sidebar: Sidebar, bot: Seat | None = None) -> None:
    """Draws the cards and the latest runs. `bot` is the sidebar's seat that has a bot's address."""
    st.caption("Or start an example. **Use these settings** then makes it your own.")
    errors = st.container()
    for first in range(0, len(JOBS), 3):
        for job, column in zip(JOBS[first : first + 3], st.columns(3, gap="xsmall"), strict=False):
            with column.container(border=True, height="stretch", gap="xsmall", key=f"card-{job.icon}"):
                icon = f":material/{job.icon}:"
                if st.button(f"**{job.title}**", icon=icon, type="tertiary", key=f"job-{job.icon}"):
                    with errors, plain_errors():
                        _start(job, sidebar, bot)
                st.caption(job.example)
    if latest := session.store().search(limit=LATEST):
        st.subheader("Latest runs", anchor=False)
        for run in latest:
            run_row(run, [local_time(run.created)])


def back_button(page: str) -> None:
    """Draws the button that closes the page's open run, so that its examples show again."""
    st.button(
        "Examples and latest runs",
        icon=":material/arrow_back:",
        type="tertiary",
        on_click=session.close_current,
        args=(page,),
    )
