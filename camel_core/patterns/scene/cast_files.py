"""A scene's settings from cast files, character cards, presets and a Python caller's lists."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from camel_core.errors import InputError
from camel_core.log.fields import build, changed
from camel_core.log.members import BOT, Member, scripted
from camel_core.log.model_choice import ModelChoice, Origin, SpeakerSettings
from camel_core.patterns.scene import cards
from camel_core.settings import app_folder
from camel_core.text import decode, plural, shorten, unfenced
from camel_core.workspace.disk import attach_paths, read_file
from camel_core.workspace.json_values import json_values
from camel_core.workspace.yaml_fields import read_yaml

MAX_FILE_BYTES = 20_000_000
MAX_TEXT_BYTES = 1_000_000
PRESETS = {
    "interview": "Job interview",
    "negotiation": "Salary negotiation",
    "panel": "Panel on my idea",
    "bot": "Try my bot",
}
_SETTINGS = "cast", "task", "order", "goal", "agenda", "afterwards", "coach_criteria", "turns", "files"
_SEAT_FIELDS = "name", "background", "aim", "secret", "first_message", "script", "played_by", "model"
_PROSE = "background", "aim", "secret", "first_message", "task", "goal"
# A spec's fields, but that `speakers` has the seats' own models, and `greetings` those of a card.
Settings = dict[str, Any]


def preset(name: str) -> Settings:
    """Reads one of the ready-made scenes under samples/."""
    if name not in PRESETS:
        raise InputError(f"There is no preset {shorten(name, 40)!r}. Use one of {', '.join(PRESETS)}.")
    settings = from_paths([app_folder() / "samples" / f"{name}.yaml"])
    return settings | {"files": [file.but(name=Path(file.name).name) for file in settings.get("files", [])]}


def from_paths(paths: Iterable[str | Path], greeting: int | None = None) -> Settings:
    """Reads cast files and character cards into one scene's settings. The person named them, so trusts them.

    `greeting` is the number of the greeting that each card opens with.
    """
    joined: Settings = {"cast": [], "speakers": {}}
    for path in map(Path, paths):
        settings = from_bytes(read_file(str(path), MAX_FILE_BYTES), str(path), path.parent)
        if greeting is not None and "greetings" in settings:
            settings = with_greeting(settings, greeting)
        settings.pop("greetings", None)
        joined["cast"] += settings["cast"]
        joined["speakers"] |= settings["speakers"]
        joined = settings | joined  # the earlier file's settings win
    return joined


def from_bytes(data: bytes, name: str, folder: Path | None = None) -> Settings:
    """Returns a scene's settings from the bytes of a cast file or a character card called `name`.

    Paths in the file are relative to `folder`. An upload has no folder and is not trusted, so it may name
    no Python function and no other file. A card gives one seat, which opens with its first greeting.
    """
    value = _parse(data, name)
    is_card = cards.is_card(value) or is_a_packed_card(data, name)
    card_seat = cards.seat_of(value, name) if is_card else None
    try:
        if not card_seat:
            return from_fields(value, folder)
        greetings = card_seat.pop("greetings")
        return from_fields([card_seat | {"script": greetings[:1]}], folder) | {"greetings": greetings}
    except InputError as error:
        raise InputError(f"In {name}: {error}") from None


def with_greeting(card: Settings, number: int) -> Settings:
    """Has a character card's seat open with another of its greetings, counted from 1."""
    member, greetings = card["cast"][0], card["greetings"]
    if not 1 <= number <= len(greetings):
        raise InputError(
            f"The card of {member.name} has {plural(len(greetings), 'greeting')}. Choose one of them."
        )
    return card | {"cast": [changed(member, first_message=greetings[number - 1])]}


def is_a_packed_card(data: bytes, name: str) -> bool:
    """Whether the file is a PNG picture or a .charx archive, which may hold a character card."""
    return data.startswith(cards.PNG) or name.lower().endswith((".png", ".charx"))


def _parse(data: bytes, name: str) -> Any:
    """Returns the data in a .charx archive, a picture, a JSON file or a YAML file."""
    if is_a_packed_card(data, name):
        return cards.unpack(data, name)
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(
            f"{name} is larger than {MAX_TEXT_BYTES // 10**6} MB, the most for a cast. Shorten it."
        )
    text = unfenced(decode(data, name))
    if not name.lower().endswith((".json", ".jsonl")):
        return read_yaml(text, name, _PROSE)
    values = [value for _, value in json_values(text, name)]
    for value in values:
        if isinstance(value, InputError):
            raise value
    return values[0] if len(values) == 1 else values


def from_fields(value: Any, folder: Path | None) -> Settings:
    """Checks and converts a cast file's data: one seat, a list of seats, or settings with a `cast`."""
    is_mapping = isinstance(value, Mapping)
    settings = dict(value) if is_mapping and "cast" in value else {"cast": value}
    is_one_seat = is_mapping and "name" in value
    seats = [settings["cast"]] if is_one_seat else settings["cast"]
    if not (seats and isinstance(seats, list | tuple)):
        raise InputError("There is no cast. List the seats, each with a dash: - name: Buyer")
    _refuse_unknown_fields(settings, _SETTINGS)
    if paths := settings.get("files"):
        if not folder:
            raise InputError("An uploaded cast cannot name files. Remove them, and attach them under Files.")
        settings["files"] = attach_paths([str(folder / str(path)) for path in _as_list(paths)])
    for key in settings.keys() & {"agenda", "coach_criteria"}:
        settings[key] = _as_list(settings[key])
    for key in settings.keys() & {"order", "afterwards"}:
        settings[key] = str(settings[key]).lower()
    return settings | _read_seats(seats, folder)


def _read_seats(seats: Iterable[Any], folder: Path | None) -> Settings:
    """Returns the `cast`, and as `speakers` the models that its seats name. A seat may be just a name."""
    origin: Origin = "command" if folder else "file"
    cast, speakers = [], {}
    for number, seat in enumerate(seats, 1):
        fields = {"name": seat} if isinstance(seat, str) else seat
        try:
            member = _member(fields, folder, origin)
            if member.played_by != "bot" and fields.get("model"):
                model = build(ModelChoice, {"name": fields["model"], "origin": origin})
                speakers[member.name] = SpeakerSettings(model=model)
        except InputError as error:
            raise InputError(f"Seat {number}: {error}") from None
        cast.append(member)
    return {"cast": cast, "speakers": speakers}


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _refuse_unknown_fields(fields: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for field in fields:
        if field not in known:
            raise InputError(f"There is no field {shorten(str(field), 40)!r}. Use {', '.join(known)}.")


def _member(seat: Any, folder: Path | None, origin: Origin) -> Member:
    """Builds a member of the cast from a seat's fields. Empty ones count as not given."""
    if not isinstance(seat, Mapping):
        raise InputError("It has no fields. Start it with - name:")
    _refuse_unknown_fields(seat, _SEAT_FIELDS)
    fields = {field: value for field, value in seat.items() if value}
    player, model = fields.pop("played_by", "model"), str(fields.pop("model", ""))
    if script := fields.pop("script", None):
        lines = script.splitlines() if isinstance(script, str) else _as_list(script)
        fields |= scripted([line for line in [fields.get("first_message"), *lines] if line])
    return build(Member, fields | played_by(player, model, folder, origin))


def played_by(
    who: Any, model: str = "", folder: Path | None = None, origin: Origin = "command"
) -> dict[str, Any]:
    """Returns a member's fields for its player: "model", "me", FILE.py:FUNCTION, an address or a callable."""
    if not isinstance(who, str):
        return {"played_by": "bot", "own_bot": who}
    who = who.strip()
    keyword = who.lower().removeprefix("a ").removeprefix("my ")
    if keyword in ("model", "me", "bot"):
        return {"played_by": keyword}
    path, _, function = (part.strip() for part in who.rpartition(":"))
    if "://" not in who and path.lower().endswith(".py") and function.isidentifier():
        if not folder:
            raise InputError(
                "A Python function can be named only on the command line. Give the bot's address."
            )
        return {"played_by": "bot", "function": f"{(folder / path).resolve()}:{function}"}
    if "://" not in who:
        raise InputError(
            f"{shorten(who, 60)!r} cannot play a seat. Use model, me, FILE.py:FUNCTION, "
            "or an address such as http://127.0.0.1:8000/v1."
        )
    server = {"name": f"openai:{model.strip() or 'default'}", "base_url": who, "origin": origin}
    return {"played_by": "bot", "server": build(ModelChoice, server)}


def with_bot(cast: list[Member], bot: Any, model: str = "") -> list[Member]:
    """Returns the cast with `bot` in the bot's seat. With None, only the model of its server changes."""
    cast = cast or [BOT]
    seats = [member for member in cast if member.played_by == "bot"]
    if len(seats) != 1:
        raise InputError(
            f"The bot needs one seat, and the cast has {len(seats)} for it. Give one played_by: bot."
        )
    seat = seats[0]
    if bot is not None:
        model = model or (seat.server.model if seat.server else "")
        fields = {"server": None, "function": "", "own_bot": None} | played_by(bot, model, Path())
    elif seat.server:
        fields = {"server": build(ModelChoice, dict(seat.server) | {"name": f"openai:{model}"})}
    else:
        raise InputError("A bot's model goes with its address. Give that with --bot.")
    return [seat.but(**fields) if member is seat else member for member in cast]
