"""A cast plays a scene, with the person or their bot in any seat."""

from functools import partial
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.casting import with_casting
from camel_core.log.members import MAX_MEMBERS, ME, Member
from camel_core.log.specs import SceneSpec
from camel_core.replies.lists import typed_lines
from pages.forms.cast_fields import (
    cast_fields,
    cast_file_values,
    has_default_name,
    member_of,
    read_seats,
    scene_values,
    seat_of,
    seat_values,
)
from pages.forms.cast_import import cast_import_field
from pages.forms.files import files_field
from pages.forms.samples import scene_presets, without_samples
from pages.forms.scenarios import form_values, load_preset, manage_scenarios, saved_scenarios
from pages.forms.tool_fields import tool_fields
from pages.modes import jobs
from pages.run.opening import open_run, show_run
from pages.shell import launching, session
from pages.shell.form import Form, defaults_of, fold
from pages.shell.labels import AFTERWARDS, DIFFICULTIES, ORDERS, SPEAKERS, prompt_folders
from pages.shell.notices import plain_errors
from pages.shell.presets import fill_undoably, preset_field
from pages.shell.sidebar import Sidebar


def show() -> None:
    """Draws the page for a scene: its sidebar, and its run or the examples."""
    blank = defaults_of(SceneSpec, task="", files=[], agenda_lines="", coach_lines="")
    form = Form("scene", blank | seat_values([]), persistent=True)
    presets: dict[str, Any] = {"A blank scene": {}, **scene_presets(), **saved_scenarios(SceneSpec)}
    transcript = open_run(form, form_values)
    if suggested := st.session_state.pop("suggested cast", None):
        fill_undoably(form, form.to_state(suggested))
    with st.sidebar:
        preset_field(form, presets, partial(load_preset, form, values_of=cast_file_values))
        example = "I ask my manager for Fridays off."
        hint = "All but a bot are told it. With Rehearse this, it stays in your own brief."
        form.text("task", "Situation", height=80, placeholder=example, help=hint)
        hint = "Starts at once, with a counterpart whom the model writes. It uses no cast or goal from below."
        rehearse = st.button("Rehearse this", icon=":material/record_voice_over:", width="stretch", help=hint)
        suggest = cast_fields(form)
        form.number("turns", "Turn limit", step=1, help="A turn is one round of the cast.")
        files_field(form)
        if form.get("files"):
            st.caption(
                "With Start, every model in the cast is shown them. With Rehearse this, only the coach."
            )
        sidebar = Sidebar(form)
        make_spec = partial(_make_spec, sidebar)
        with fold("How it plays"):
            _play_fields(form)
        seats = read_seats(form)
        players = [" ".join(seat["name"].split()) for seat in seats if seat["played_by"] == "model"]
        sidebar.finish({name: name for name in players if name} | SPEAKERS["scene"], prompt_folders("scene"))
        with fold("Import and scenarios") as is_open:
            if is_open:
                cast_import_field(form)
                manage_scenarios(form, make_spec, presets, SceneSpec)
        with sidebar.alerts, plain_errors():
            if rehearse:
                launching.start(_make_spec(sidebar, [ME]))
            if suggest:
                _suggest_a_cast(sidebar)
    sidebar.start_if_pressed(make_spec)

    show_run(transcript, sidebar, back_button=partial(jobs.back_button, form.name))
    if not transcript:
        st.title("Play a scene", anchor=False)
        sidebar.show_invitation(
            "To rehearse a conversation, say in the sidebar what it is, and press **Rehearse this**. "
            "To hear a panel or try your own chatbot on a customer, set a cast there and press **Start**."
        )
        bots = (seat for seat in seats if seat["played_by"] == "bot" and seat["base_url"])
        jobs.show_jobs(sidebar, next(bots, None))


def _play_fields(form: Form) -> None:
    """Draws the fields for how a scene is played: order, difficulty, goal, agenda, feedback and tools."""
    form.select("order", "Who speaks next", ORDERS)
    form.select("difficulty", "How hard the others are on me", DIFFICULTIES)
    form.text("goal", "End when", placeholder="Both have agreed on a price")
    form.text("agenda_lines", "Agenda", height=80, placeholder="One point a line, for one round each")
    form.text("coach_lines", "What the coach judges me by", height=80, placeholder="One criterion a line")
    hint = "Automatic is feedback if you play a seat, and else a table after first views."
    form.select("afterwards", "Afterwards", AFTERWARDS, help=hint)
    tool_fields(form, "Tools for the seats that models play")


def _make_spec(sidebar: Sidebar, cast: list[Member] | None = None) -> SceneSpec:
    """Builds a spec from the sidebar. A given `cast` replaces the sidebar's seats."""
    form = sidebar.form
    if not form.get("task").strip():
        raise InputError("The situation is empty. Describe it, or choose a preset.")
    models = sidebar.models()
    if cast is None:
        cast = [member_of(seat) for seat in read_seats(form)]
    else:  # the settings of the sidebar's seats do not apply
        speakers = {name: settings for name, settings in models.speakers.items() if name in SPEAKERS["scene"]}
        models = models.but(speakers=speakers)
    agenda, criteria = typed_lines(form.get("agenda_lines")), typed_lines(form.get("coach_lines"))
    spec = sidebar.spec(SceneSpec, cast=cast, agenda=agenda, coach_criteria=criteria, models=models)
    assert isinstance(spec, SceneSpec)
    if spec.needs_a_cast and spec.is_a_rehearsal:  # a new rehearsal drops the last scene's settings
        files = without_samples(spec.files)
        return spec.but(goal="", agenda=[], coach_criteria=[], afterwards="auto", files=files)
    return spec


def _suggest_a_cast(sidebar: Sidebar) -> None:
    """Has a model recast the models' seats: a counterpart for the person, a bot's customer, or a panel."""
    from camel_core.engine.engine import run_unstored
    from camel_core.patterns.scene.casting import casting_for

    kept = [seat for seat in read_seats(sidebar.form) if seat["played_by"] != "model"]
    if kept and kept[0]["played_by"] == "me" and has_default_name(kept[0]):
        kept[0]["name"] = ME.name  # so that the planner names the seat
    # The planner casts around one seat at most. The other kept seats are added back below.
    spec = _make_spec(sidebar, [member_of(seat) for seat in kept[:1]])
    session.check_start(spec)
    with st.spinner("Thinking of a cast"):
        casting = run_unstored(spec, session.connections(), casting_for(spec), session.watcher(stored=False))
    cast_scene = with_casting(spec, casting)
    assert isinstance(cast_scene, SceneSpec)
    seats = [*map(seat_of, cast_scene.cast), *kept[1:]][:MAX_MEMBERS]
    st.session_state["suggested cast"] = scene_values(cast_scene) | seat_values(seats)
    st.rerun()
