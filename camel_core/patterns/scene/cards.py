"""Character cards, V1 to V3: as JSON, in a PNG picture, or in a .charx archive."""

import base64
import json
import random
import re
import zipfile
import zlib
from functools import partial
from io import BytesIO
from typing import Any

from camel_core.errors import InputError
from camel_core.text import paragraphs

PNG = b"\x89PNG"
MAX_PIXELS = 40_000_000
MAX_CARD_BYTES = 20_000_000
# The names of the character and its partner, and the mark between two examples of talk.
_PLACEHOLDER = re.compile(r"\{\{char\}\}|<char>|<bot>|<user>|<start>", re.I)
# For example {{random:red,green}}, {{roll:d6}} or {{// a comment}}.
_MACRO = re.compile(r"\{\{(//|(?:comment|hidden_key|random|pick|roll|reverse):)([^{}]*)\}\}", re.I)
# A comma with a backslash before it is part of a choice.
_BETWEEN_CHOICES = re.compile(r"(?<!\\),|::")
_TEXT_FIELDS = "name", "nickname", "description", "personality", "scenario", "mes_example", "first_mes"
_DAMAGE = zipfile.BadZipFile, zlib.error, KeyError, ValueError, RuntimeError, EOFError, OSError, SyntaxError


def unpack(data: bytes, name: str) -> Any:
    """Reads the card in a .charx archive or a PNG picture."""
    from PIL.Image import DecompressionBombError

    read_json = _json_in_archive if name.lower().endswith(".charx") else _json_in_picture
    try:
        return json.loads(read_json(data, name))
    except InputError:  # it is a ValueError too
        raise
    except (*_DAMAGE, DecompressionBombError):
        raise InputError(f"{name} is a damaged character card. Download or export it again.") from None


def _json_in_picture(data: bytes, name: str) -> bytes:
    """Returns the card's JSON, which a PNG picture holds as base64 in a text chunk."""
    from PIL.PngImagePlugin import PngImageFile

    picture = PngImageFile(BytesIO(data))
    if picture.width * picture.height > MAX_PIXELS:
        raise InputError(f"{name} has over {MAX_PIXELS // 10**6} million pixels. Export the card as JSON.")
    texts = {key.lower(): text for key, text in picture.text.items()}
    packed = texts.get("ccv3") or texts.get("chara")
    if not packed:
        raise InputError(
            f"{name} is a picture with no character in it. Chat apps and editors strip that, "
            "so download the original card."
        )
    return base64.b64decode(packed)


def _json_in_archive(data: bytes, name: str) -> bytes:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        if archive.getinfo("card.json").file_size > MAX_CARD_BYTES:
            raise InputError(f"The card in {name} has over {MAX_CARD_BYTES // 10**6} MB. Shorten it.")
        return archive.read("card.json")


def is_card(value: Any) -> bool:
    return isinstance(value, dict) and bool(value.keys() & {"spec", "data", "first_mes", "personality"})


def seat_of(card: Any, name: str) -> dict[str, Any]:
    """Turns a card into a cast file's seat, with its `greetings`, and with no system prompt or lorebook."""
    fields = card.get("data", card) if isinstance(card, dict) else None
    if not isinstance(fields, dict):
        fields = {}
    texts = {field: fields.get(field) or "" for field in _TEXT_FIELDS}
    if not texts["name"] or not all(isinstance(text, str) for text in texts.values()):
        raise InputError(
            f"{name} is a damaged character card: its name or a text is missing. Export it again."
        )
    fill = partial(_fill_in, nickname=texts["nickname"])
    background = [fill(texts[field]) for field in ("description", "personality", "scenario")]
    if examples := fill(texts["mes_example"]):
        background.append(f"How you talk:\n{examples}")
    greetings = [texts["first_mes"]]
    if isinstance(fields.get("alternate_greetings"), list):
        greetings += fields["alternate_greetings"]
    return {
        "name": texts["name"],
        "background": paragraphs(*background),
        "greetings": [fill(text) for text in greetings if isinstance(text, str) and text.strip()],
    }


def _fill_in(text: str, nickname: str) -> str:
    """Expands a card's macros. {{char}} and {{user}} are left to the scene, as a seat may yet be renamed."""
    others = {"<user>": "{{user}}", "<start>": ""}
    text = _PLACEHOLDER.sub(lambda match: others.get(match[0].lower(), nickname or "{{char}}"), text)
    return _MACRO.sub(_expand_macro, text).strip()


def _expand_macro(macro: re.Match[str]) -> str:
    """Returns what one of V3's macros stands for. A comment stands for nothing."""
    kind, value = macro[1].lower(), macro[2].removeprefix(":")
    if kind in ("random:", "pick:"):
        return random.choice(_BETWEEN_CHOICES.split(value)).replace("\\,", ",")
    if kind == "roll:":
        try:
            return str(random.randint(1, int(value.strip().lower().removeprefix("d"))))
        except ValueError:
            return macro[0]
    return value[::-1] if kind == "reverse:" else ""
