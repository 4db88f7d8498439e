"""Bringing a cast file or a character card into the sidebar."""

from functools import partial
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.exchange.trust import risk_of
from camel_core.log.members import MAX_MEMBERS, Member, free_name
from camel_core.log.model_choice import SpeakerSettings
from camel_core.text import shorten
from pages.forms.cast_fields import cast_file_values, read_seats, seat_of, seat_values
from pages.forms.samples import without_samples
from pages.shell.form import Form
from pages.shell.model_picker import ModelPicker
from pages.shell.notices import literal, plain_errors, warn_of_encoding
from pages.shell.presets import apply_preset, fill_undoably


def cast_import_field(form: Form) -> None:
    """Draws the upload for a cast file or a card. One member joins the cast, and several replace it."""
    from camel_core.patterns.scene.cast_files import MAX_FILE_BYTES

    label = "Import a cast file or a character card"
    upload = st.file_uploader(label, max_upload_size=MAX_FILE_BYTES // 10**6)
    if not upload:
        return
    with plain_errors():
        settings = _read_cast_file(upload.getvalue(), upload.name)
        cast, speakers = settings["cast"], settings.pop("speakers")
        choices = [member.server for member in cast] + [speaker.model for speaker in speakers.values()]
        risks = [risk_of(choice) for choice in choices if choice]
        warning = " and ".join(dict.fromkeys(filter(None, risks)))
        if warning and not st.checkbox(literal(f"Also take its models and bots, which would {warning}")):
            cast, speakers = [member.but(server=None) for member in cast], {}
        if len(cast) > 1:
            _use_cast_button(form, settings | {"cast": cast}, speakers)
        else:
            _add_member_button(form, cast[0], speakers.get(cast[0].name))


def _read_cast_file(data: bytes, name: str) -> dict[str, Any]:
    """Returns a file's settings. If it is a card with several greetings, the person chooses one."""
    from camel_core.patterns.scene.cast_files import from_bytes, is_a_packed_card, with_greeting

    settings = from_bytes(data, name)
    if not is_a_packed_card(data, name):
        warn_of_encoding(data, name)
    greetings = settings.get("greetings", [])
    if len(greetings) > 1:
        titles = {number: shorten(text, 80) for number, text in enumerate(greetings, 1)}
        number = st.selectbox("It opens with", list(titles), format_func=titles.__getitem__)
        settings = with_greeting(settings, number)
    settings.pop("greetings", None)
    return settings


def _use_cast_button(form: Form, settings: dict[str, Any], speakers: dict[str, SpeakerSettings]) -> None:
    """Draws the button that replaces the scene. The situation and files stay, unless it brings its own."""
    names = [member.name for member in settings["cast"]]
    kept = {"task": form.get("task"), "files": without_samples(form.get("files"))}
    model_state = ModelPicker().speakers_to_state(speakers, names)
    use = partial(apply_preset, form, kept | cast_file_values(settings), model_state)
    st.button(literal(f"Use this cast: {', '.join(names)}"), on_click=use, type="primary")


def _add_member_button(form: Form, member: Member, speaker: SpeakerSettings | None) -> None:
    """Draws the button that adds a member. One with a greeting goes first if only the person is seated."""
    seats = read_seats(form)
    if len(seats) >= MAX_MEMBERS:
        raise InputError(f"The cast has its {MAX_MEMBERS} seats. Remove one first.")
    name = free_name(member.name, [seat["name"] for seat in seats])
    new = seat_of(member.but(name=name))
    greets = new["first_message"] and all(seat["played_by"] == "me" for seat in seats)
    state = form.to_state(seat_values([new, *seats] if greets else [*seats, new]))
    state |= ModelPicker().speakers_to_state({name: speaker} if speaker else {}, [name])
    st.button(literal(f"Add {name}"), on_click=fill_undoably, args=(form, state), type="primary")
