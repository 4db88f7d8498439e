"""A scene's cast in the sidebar: a row for each seat, whose fields are numbered by its place."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.fields import build
from camel_core.log.members import MAX_MEMBERS, Member
from camel_core.log.specs import SceneSpec, Spec
from camel_core.settings import setting
from pages.shell import session
from pages.shell.form import Form, shown_if
from pages.shell.keys import key_field
from pages.shell.model_picker import holds_no_secret
from pages.shell.notices import literal
from pages.shell.restoring import replace

Seat = dict[str, str]
PLAYERS = {"model": "A model", "me": "Me", "bot": "My bot"}
_TEXTS = "name", "background", "aim", "first_message"
_BLANK: Seat = {**dict.fromkeys([*_TEXTS, "bot_model", "base_url"], ""), "played_by": "model"}


def seat_of(member: Member) -> Seat:
    server = {"base_url": member.server.base_url, "bot_model": member.server.model} if member.server else {}
    return _BLANK | member.model_dump(include={*_TEXTS, "played_by"}) | server


def numbered(seats: Sequence[Seat]) -> dict[str, Any]:
    """The form's values for them."""
    rows = enumerate([*seats, *[_BLANK] * (MAX_MEMBERS - len(seats))])
    return {"seats": len(seats)} | {
        f"{at} {field}": value for at, seat in rows for field, value in seat.items()
    }


def with_seats(spec: Spec) -> dict[str, Any]:
    if not isinstance(spec, SceneSpec):
        return {}
    lines = {"agenda_lines": "\n".join(spec.agenda), "coach_lines": "\n".join(spec.coach_criteria)}
    return numbered(list(map(seat_of, spec.cast))) | lines


def values_of(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The form's values for a cast file's settings. Raises InputError."""
    given = settings.keys() - {"speakers"}
    spec = build(SceneSpec, {"task": "?"} | {name: settings[name] for name in given})
    return {name: getattr(spec, name) for name in given - {"cast"}} | with_seats(spec)


def held_seats(form: Form) -> list[Seat]:
    return [{field: form.held(f"{at} {field}") for field in _BLANK} for at in range(form.held("seats"))]


def member_of(seat: Seat) -> Member:
    """Raises InputError."""
    fields: dict[str, Any] = {field: seat[field] for field in (*_TEXTS, "played_by")}
    if not seat["name"].strip():
        raise InputError("One of the cast has no name. Fill it in, or remove that seat.")
    if seat["played_by"] == "bot":
        if address := seat["base_url"].strip():
            name = f"openai:{seat['bot_model'].strip() or 'default'}"
            fields["server"] = {"name": name, "base_url": address, "origin": "page"}
        elif function := setting("CAMEL_BOT"):
            fields["function"] = function
        else:
            raise InputError(f"{seat['name']} is played by your bot. Fill in its address, under that name.")
    return build(Member, fields)


def corrected_bots(form: Form, spec: SceneSpec) -> dict[str, Any]:
    """The run's cast, if the sidebar has another address or model for one of its bots."""
    seats, cast = {seat["name"]: seat for seat in held_seats(form)}, []
    for member in spec.cast:
        own = seat_of(member)
        typed = {field: seats.get(member.name, own)[field].strip() for field in ("base_url", "bot_model")}
        if member.played_by == "bot" and typed["base_url"] and own | typed != own:
            server = member_of(own | typed).server
            assert server
            is_same_place = member.server and member.server.base_url == server.base_url
            member = member.but(
                server=member.server.but(name=server.name) if member.server and is_same_place else server,
                function="",
            )
        cast.append(member)
    return {"cast": cast} if cast != spec.cast else {}


def cast_fields(form: Form) -> bool:
    """Gives whether the person asks for a cast to be suggested."""

    def remove(at: int) -> None:
        seats, st.session_state[form.key(f"edit {at}")] = held_seats(form), False
        replace(form, form.keyed(numbered(seats[:at] + seats[at + 1 :])))

    def add() -> None:
        seats = held_seats(form)
        names = (f"Person {number}" for number in count(len(seats) + 1))
        name = next(name for name in names if all(seat["name"] != name for seat in seats))
        form.fill(numbered([*seats, _BLANK | {"name": name}][:MAX_MEMBERS]))

    size = form.held("seats")
    for at in range(size):
        with st.container(gap="xsmall"):
            player = PLAYERS[form.held(f"{at} played_by")].lower()
            with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
                form.text(f"{at} name", f"Seat {at + 1}, played by {player}")
                popover = st.popover("Edit", key=form.key(f"edit {at}"), on_change="rerun")
                # Drawn in a closed one, a field would miss a preset and send its old value back.
                with popover, shown_if(popover.open):
                    _details(form, at)
                    st.button(
                        "Remove",
                        key=form.key(f"remove {at}"),
                        on_click=remove,
                        args=(at,),
                        disabled=size <= 2,
                    )
            if form.values[f"{at} played_by"] == "bot":
                _bot_fields(form, at)
    with st.container(horizontal=True):
        is_full = size >= MAX_MEMBERS
        st.button(
            "Add someone", icon=":material/person_add:", type="tertiary", on_click=add, disabled=is_full
        )
        return st.button(
            "Suggest", icon=":material/groups:", type="tertiary", help="A cast for this situation"
        )


def _details(form: Form, at: int) -> None:
    player = form.radio(f"{at} played_by", "Played by", PLAYERS)
    if player == "bot":
        form.text(f"{at} bot_model", "The model to ask its server for", placeholder="default")
        if address := form.held(f"{at} base_url").strip():  # the key for no address is OpenAI's own
            key_field(form.key(f"{at} key"), "The bot's key", ("openai", address))
        st.caption("A bot is sent the conversation, and nothing else.")
        return
    hint = "Only the coach reads it." if player == "me" else "Nobody else in the cast is told it."
    form.text(f"{at} background", "Private background", height=140, help=hint, width=420)
    form.text(f"{at} aim", "Aim", placeholder="What they want from this")
    if player == "model":
        form.text(f"{at} first_message", "First message", height=68, placeholder="The model's own")
        st.caption("A model of its own is set under Models and limits.")


def _bot_fields(form: Form, at: int) -> None:
    if session.is_shared():
        st.caption("A shared app calls no bot of your own.")
        return
    field, function = f"{at} base_url", setting("CAMEL_BOT")
    address = form.text(
        field,
        "The bot's address",
        placeholder="http://127.0.0.1:8000/v1",
        help="An OpenAI-compatible server. For a Python function, start the app with --bot FILE.py:FUNCTION.",
        may_last=holds_no_secret,
    )
    if function and not address.strip():
        st.caption(literal(f"With no address, it is {function}."))
