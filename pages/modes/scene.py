"""A cast plays a scene, with the person or their bot in any seat."""

from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.events import Answer, Note
from camel_core.log.fields import checked_text
from camel_core.log.members import MAX_MEMBERS
from camel_core.log.specs import CompareSpec, SceneSpec, Spec
from camel_core.log.transcript import Transcript
from camel_core.replies.lists import typed_lines
from camel_core.settings import setting
from pages.forms.cast_fields import (
    cast_fields,
    corrected_bots,
    held_seats,
    member_of,
    numbered,
    seat_of,
    values_of,
    with_seats,
)
from pages.forms.cast_import import import_a_cast
from pages.forms.files import files_field
from pages.forms.samples import scene_presets, with_own_files
from pages.forms.scenarios import load_into, manage_scenarios, saved_scenarios
from pages.forms.tool_fields import tool_fields, with_tools
from pages.modes import jobs
from pages.run.chat_box import chat_box
from pages.run.view import open_run, show_run
from pages.shell import launching, session
from pages.shell.form import Form, defaults_of, fold
from pages.shell.notices import plain_errors
from pages.shell.restoring import offer_presets, replace, start_from
from pages.shell.sidebar import Sidebar

ORDERS = {
    "round": "In turn, as listed",
    "moderated": "A moderator picks",
    "independent": "First views alone, then in turn",
}
AFTERWARDS = {
    "auto": "Automatic",
    "feedback": "A coach's feedback on my answers",
    "views": "A table of who holds what",
    "nothing": "Nothing",
}
HELPERS = {
    "planner": "Cast planner",
    "moderator": "Moderator",
    "coach": "Coach",
    "summarizer": "Table of views",
}


def show() -> None:
    blank = defaults_of(SceneSpec, files=[], agenda_lines="", coach_lines="")
    form = Form("scene", blank | values_of(scene_presets()["Salary negotiation"]), lasting=True)
    presets: dict[str, Any] = {**scene_presets(), **saved_scenarios(SceneSpec)}

    def use_preset(preset: Spec | dict[str, Any]) -> None:
        if isinstance(preset, dict):
            start_from(form, with_own_files({"goal": "", **values_of(preset)}, form.held("files")))
        else:
            load_into(form, sidebar.picker, preset)

    def make_spec() -> Spec:
        cast = list(map(member_of, held_seats(form)))
        agenda, criteria = (typed_lines(form.held(name)) for name in ("agenda_lines", "coach_lines"))
        return sidebar.spec(SceneSpec, cast=cast, agenda=agenda, coach_criteria=criteria)

    transcript, opened = open_run(form, lambda spec: with_tools(spec) | with_seats(spec))
    is_chosen = jobs.take_chosen(lambda name: start_from(form, _example(scene_presets()[name], form)))
    if suggested := st.session_state.pop("suggested cast", None):
        replace(form, form.keyed(numbered(suggested)))
    with st.sidebar:
        offer_presets(form, presets, use_preset)
        form.text("task", "Situation", height=80, help="All but a bot are told it.")
        suggest = cast_fields(form)
        form.number("turns", "Turn limit", step=1, help="A turn is one round of the cast.")
        files_field(form)
        sidebar = Sidebar(form, opened)
        with fold("How it plays"):
            form.select("order", "Who speaks next", ORDERS)
            form.text("goal", "End when", placeholder="Both have agreed on a price")
            form.text("agenda_lines", "Agenda", height=80, placeholder="One point a line, for one round each")
            form.text(
                "coach_lines", "What the coach judges me by", height=80, placeholder="One criterion a line"
            )
            hint = "Automatic is feedback if you play a seat, and else a table after first views."
            form.select("afterwards", "Afterwards", AFTERWARDS, help=hint)
            tool_fields(form, "Tools for the seats that models play")
        players = [
            " ".join(seat["name"].split()) for seat in held_seats(form) if seat["played_by"] == "model"
        ]
        sidebar.finish({name: name for name in players if name} | HELPERS, ("scene", "judge"))
        with fold("Import and scenarios") as is_open:
            if is_open:
                import_a_cast(form, sidebar.picker)
                manage_scenarios(form, sidebar.picker, make_spec, presets, SceneSpec)
        with sidebar.alerts, plain_errors():
            if opened and isinstance(opened.spec, SceneSpec):
                sidebar.own_changes = corrected_bots(form, opened.spec)
            if suggest:
                _suggest_a_cast(form, sidebar)
    sidebar.start_if_asked(make_spec)

    if transcript:
        jobs.offer_to_go_back(form.name)
    show_run(transcript, sidebar)
    if transcript:
        _offer_to_speak(transcript, sidebar)
    else:
        st.title("Play a scene", anchor=False)
        sidebar.invite(
            "Rehearse a conversation, hear a panel discuss your idea, or try your own chatbot on a customer. "
            "Set the cast in the sidebar, and press **Start**.",
            is_chosen,
        )
        jobs.show_jobs()


def _example(preset: dict[str, Any], form: Form) -> dict[str, Any]:
    """A bot's seat goes to the person's bot if they have named one, and else to a model."""
    theirs = next((seat for seat in held_seats(form) if seat["played_by"] == "bot" and seat["base_url"]), {})
    taken_by = {field: theirs[field] for field in ("base_url", "bot_model") if theirs}
    if not (theirs or setting("CAMEL_BOT")):
        taken_by = {"played_by": "model"}
    seats = [seat | taken_by if seat["played_by"] == "bot" else seat for seat in map(seat_of, preset["cast"])]
    return with_own_files({"goal": "", **values_of(preset), **numbered(seats)}, form.held("files"))


def _suggest_a_cast(form: Form, sidebar: Sidebar) -> None:
    """The person and their bots keep their seats."""
    from camel_core.cast.prompts import prompts_for
    from camel_core.engine.engine import run_unstored
    from camel_core.patterns.suggestions import cast_for

    kept, models = [seat for seat in held_seats(form) if seat["played_by"] != "model"], sidebar.models()
    helpers = {name: own for name, own in models.speakers.items() if name in HELPERS}
    spec = sidebar.spec(CompareSpec, assistant="?", answer="", models=models.but(speakers=helpers))
    session.permit(spec)
    with st.spinner("Thinking of a cast"):
        steps = cast_for(
            spec.task, prompts_for(spec), [seat["name"] for seat in kept], MAX_MEMBERS - len(kept)
        )
        cast = run_unstored(spec, session.connections(), steps, session.watcher(stored=False))
    st.session_state["suggested cast"] = [*map(seat_of, cast), *kept]
    st.rerun()


def _offer_to_speak(transcript: Transcript, sidebar: Sidebar) -> None:
    """In the person's own seat if they have one, and else as the host."""
    question = transcript.question if transcript.ending else None
    has_a_seat = bool(question or transcript.spec.asks_the_person or transcript.taken_over)

    def send(text: str) -> None:
        if question:
            launching.resume(transcript, sidebar.going_on(), answer=Answer(text=text))
        if has_a_seat:
            cure = "Go on with the scene first." if transcript.ending else "Send it when it is."
            raise InputError(f"It is not your turn. {cure}")
        note = Note(to=[], text=checked_text(text, "question"))
        if transcript.ending:
            launching.resume(transcript, sidebar.going_on(), sending=note)
        session.store().post(transcript.id, note)
        st.rerun()

    hint = "Your next line" if has_a_seat else "Ask them all, or start with a name and a comma to ask one"
    chat_box(f"scene-{transcript.id}", question.prompt.removesuffix(".") if question else hint, send)
