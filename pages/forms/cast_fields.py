"""A scene's cast in the sidebar: a row for each seat, whose fields are numbered by its place."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.fields import build
from camel_core.log.members import MAX_MEMBERS, Member
from camel_core.log.specs import SceneSpec, Spec
from camel_core.settings import setting
from pages.shell import sign_in
from pages.shell.form import Form
from pages.shell.keys import key_field
from pages.shell.model_picker import holds_no_secret
from pages.shell.notices import literal
from pages.shell.presets import fill_undoably

# One member of the cast, as the texts of its fields.
Seat = dict[str, str]
BOT_FIELDS = "base_url", "bot_model"
PLAYERS = {"model": "A model", "me": "Me", "bot": "My bot"}
_TEXTS = "name", "background", "aim", "secret", "first_message"
_BLANK: Seat = dict.fromkeys([*_TEXTS, "later_messages", *BOT_FIELDS], "") | {"played_by": "model"}
_SUMMARY_LABELS = {
    "background": "Knows",
    "aim": "Wants",
    "secret": "Keeps secret",
    "first_message": "Opens with",
    "later_messages": "Then says",
}


def offered_bots() -> list[str]:
    """Returns the bot functions that the app was started with, each as FILE.py:NAME."""
    return setting("CAMEL_BOT").splitlines()


def seat_of(member: Member) -> Seat:
    """Returns a member as the texts of its fields."""
    seat = _BLANK | member.model_dump(include={*_TEXTS, "played_by"})
    seat["later_messages"] = "\n".join(message.replace("\n", " ") for message in member.later_messages)
    if member.server:
        seat |= {"base_url": member.server.base_url, "bot_model": member.server.model}
    return seat


def seat_values(seats: Sequence[Seat]) -> dict[str, Any]:
    """Returns the form's values for a cast, such as "0 name". The unused seats are blanked."""
    values: dict[str, Any] = {"seats": len(seats)}
    unused = [_BLANK] * (MAX_MEMBERS - len(seats))
    for index, seat in enumerate([*seats, *unused]):
        values |= {f"{index} {field}": value for field, value in seat.items()}
    return values


def scene_values(spec: Spec) -> dict[str, Any]:
    """Returns the form's values for a scene's cast, agenda, criteria and situation."""
    if not isinstance(spec, SceneSpec):
        return {}
    lines = {"agenda_lines": "\n".join(spec.agenda), "coach_lines": "\n".join(spec.coach_criteria)}
    # The person's own account of a rehearsal is in their seat, and is not for the others.
    return seat_values(list(map(seat_of, spec.cast))) | lines | {"task": spec.situation or spec.task}


def cast_file_values(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the form's values for a cast file's settings, or raises InputError."""
    names = settings.keys() - {"speakers"}
    # A spec needs a task, so "?" stands in if the file has none.
    spec = build(SceneSpec, {"task": "?"} | {name: settings[name] for name in names})
    scene_fields = {name: value for name, value in scene_values(spec).items() if name != "task"}
    return {name: getattr(spec, name) for name in names - {"cast"}} | scene_fields


def read_seats(form: Form) -> list[Seat]:
    return [{field: form.get(f"{index} {field}") for field in _BLANK} for index in range(form.get("seats"))]


def has_default_name(seat: Seat) -> bool:
    """Tells whether a seat still has the name that it was added with, such as "Person 2"."""
    return seat["name"].removeprefix("Person ").isdecimal()


def member_of(seat: Seat) -> Member:
    """Builds a member from a seat's fields, or raises InputError."""
    fields: dict[str, Any] = {field: seat[field] for field in (*_TEXTS, "played_by")}
    fields["later_messages"] = [line for line in seat["later_messages"].splitlines() if line.strip()]
    if not seat["name"].strip():
        raise InputError("One of the cast has no name. Fill it in, or remove that seat.")
    if seat["played_by"] == "bot":
        if address := seat["base_url"].strip():
            name = f"openai:{seat['bot_model'].strip() or 'default'}"
            fields["server"] = {"name": name, "base_url": address, "origin": "page"}
        elif functions := offered_bots():
            fields["function"] = functions[0]
        else:
            raise InputError(f"{seat['name']} is played by your bot. Fill in its address, under that name.")
    return build(Member, fields)


def cast_fields(form: Form) -> bool:
    """Draws the cast, and tells whether the person asks for one to be suggested."""
    size = form.get("seats")
    if not size:
        st.caption("There is no cast yet. Write one, or leave it to a model: Start then gives you a panel.")
    for index in range(size):
        with st.container(gap="xsmall"):
            _seat_row(form, index)
    with st.container(horizontal=True):
        add, is_full = partial(_add_seat, form), size >= MAX_MEMBERS
        st.button(
            "Add someone", icon=":material/person_add:", type="tertiary", on_click=add, disabled=is_full
        )
        hint = "A cast for this situation"
        return st.button("Suggest", icon=":material/groups:", type="tertiary", help=hint)


def _seat_row(form: Form, index: int) -> None:
    """Draws a seat's name, and under it the seat's editor or a summary. One seat is edited at a time."""
    player = form.get(f"{index} played_by")
    is_open = st.session_state.get(form.key("editing")) == index
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        form.text(f"{index} name", f"Seat {index + 1}, played by {PLAYERS[player].lower()}")
        toggle = partial(_edit_seat, form, None if is_open else index)
        st.button("Done" if is_open else "Edit", key=form.key(f"edit {index}"), on_click=toggle)
    if is_open:
        with st.container(border=True):
            _seat_fields(form, index)
            _seat_buttons(form, index)
    elif player != "bot":
        _show_summary(form, index)
    if player == "bot":
        bot_fields(form, index)


def _seat_buttons(form: Form, index: int) -> None:
    """Draws the buttons that move a seat up or down, or remove it."""
    with st.container(horizontal=True, gap="xsmall"):
        for label, target in (("Move up", index - 1), ("Move down", index + 1)):
            if 0 <= target < form.get("seats"):
                move = partial(_move_seat, form, index, target)
                st.button(label, key=form.key(f"{label} {index}"), on_click=move)
        remove = partial(_remove_seat, form, index)
        st.button("Remove this seat", key=form.key(f"remove {index}"), on_click=remove)


def _edit_seat(form: Form, index: int | None) -> None:
    st.session_state[form.key("editing")] = index


def _add_seat(form: Form) -> None:
    """Adds a blank seat with an unused name such as Person 3, unless the cast is full."""
    seats = read_seats(form)
    taken = {seat["name"] for seat in seats}
    number = len(seats) + 1
    while f"Person {number}" in taken:
        number += 1
    seats.append(_BLANK | {"name": f"Person {number}"})
    form.fill(seat_values(seats[:MAX_MEMBERS]))


def _move_seat(form: Form, index: int, target: int) -> None:
    seats = read_seats(form)
    seats.insert(target, seats.pop(index))
    form.fill(seat_values(seats))
    _edit_seat(form, target)


def _remove_seat(form: Form, index: int) -> None:
    seats = read_seats(form)
    fill_undoably(form, form.to_state(seat_values(seats[:index] + seats[index + 1 :])))
    _edit_seat(form, None)


def _show_summary(form: Form, index: int) -> None:
    """Shows all that a seat is told, so that nothing of an earlier scene is sent unseen."""
    texts = {label: form.get(f"{index} {field}") for field, label in _SUMMARY_LABELS.items()}
    if lines := [f"**{label}:** {literal(text)}" for label, text in texts.items() if text.strip()]:
        st.caption("  \n".join(lines))


def _seat_fields(form: Form, index: int) -> None:
    """Draws who plays a seat and, unless that is a bot, its background, aim, secret and set messages."""
    player = form.radio(f"{index} played_by", "Played by", PLAYERS)
    if player == "bot":
        st.caption("A bot is sent the conversation, and nothing else.")
        return
    hint = "Nobody else in the cast is told it."
    if player == "me":
        hint = "It is your brief, and the coach reads it."
    form.text(f"{index} background", "Private background", height=140, help=hint)
    form.text(f"{index} aim", "Aim", placeholder="What they want from this")
    form.text(f"{index} secret", "Secret", placeholder="What they must not give away")
    form.text(f"{index} first_message", "First message", height=68, placeholder="Optional")
    hint = "One a line. They are said as they are written, and then the model takes over."
    form.text(f"{index} later_messages", "Next messages", height=68, placeholder="Optional", help=hint)
    if player == "model":
        st.caption("A model of its own is set under Models and limits.")


def bot_fields(form: Form, index: int) -> None:
    """Draws the address, model and key of the bot in a seat."""
    if sign_in.is_shared():
        st.caption("A shared app calls no bot of your own.")
        return
    address = form.text(
        f"{index} base_url",
        "The bot's address",
        placeholder="http://127.0.0.1:8000/v1",
        help="An OpenAI-compatible server. For a Python function, start the app with --bot FILE.py:FUNCTION.",
        persist_if=holds_no_secret,
    ).strip()
    if address:  # the key for no address is OpenAI's own
        form.text(f"{index} bot_model", "The model to ask its server for", placeholder="default")
        key_field(form.key(f"{index} key"), "The bot's key", ("openai", address))
    elif functions := offered_bots():
        st.caption(literal(f"With no address, it is {functions[0]}."))
