"""Character cards, as JSON (V1 to V3) or as a PNG picture that carries it."""

import base64
import json
from io import BytesIO
from typing import Any

from camel_core.errors import InputError

PNG = b"\x89PNG"
MAX_PIXELS = 40_000_000


def card_in_picture(data: bytes, name: str) -> Any:
    from PIL import Image, PngImagePlugin

    try:
        picture = PngImagePlugin.PngImageFile(BytesIO(data))
        if picture.width * picture.height > MAX_PIXELS:
            raise InputError(
                f"{name} has over {MAX_PIXELS // 10**6} million pixels. Export the card as JSON."
            )
        texts = {key.lower(): text for key, text in picture.text.items()}
        if not (packed := texts.get("chara") or texts.get("ccv3")):
            raise InputError(
                f"{name} is a picture with no character in it. Chat apps and editors strip that, "
                "so download the original card."
            )
        return json.loads(base64.b64decode(packed))
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, RecursionError, Image.DecompressionBombError):
        raise InputError(f"{name} is a damaged character card. Download or export it again.") from None


def is_card(value: Any) -> bool:
    return isinstance(value, dict) and bool(value.keys() & {"spec", "data", "first_mes", "personality"})


def scene_of(card: Any, name: str) -> dict[str, Any]:
    """In a cast file's fields. The card's own system prompt, lorebook and notes are not used."""
    fields = card.get("data", card) if isinstance(card, dict) else None
    parts = "name", "description", "personality", "mes_example", "scenario", "first_mes"
    texts = {part: fields.get(part) or "" for part in parts} if isinstance(fields, dict) else {}
    if not (texts.get("name") and all(isinstance(text, str) for text in texts.values())):
        raise InputError(
            f"{name} is a damaged character card: its name or a text is missing. Export it again."
        )
    examples = texts["mes_example"].replace("<START>", "").strip()
    about = [
        texts["description"],
        texts["personality"],
        texts["scenario"],
        examples and f"How you talk:\n{examples}",
    ]
    member = {"name": texts["name"], "background": "\n\n".join(filter(None, about))}
    return {"cast": [member | {"first_message": texts["first_mes"]}]}
