"""Lights a room, which the page draws."""

from string import hexdigits
from typing import Any

from camel_core.tools.tool import Output, Tool, ToolContext, ToolFailure, arguments_of


def _set_colour(arguments: dict[str, Any], _: ToolContext) -> Output:
    """Turns a CSS colour or a hex code into #RRGGBB, and puts that in the details for the page to draw."""
    from PIL import ImageColor

    colour = arguments["color"].strip()
    if len(colour) == 6 and set(colour) <= set(hexdigits):
        colour = f"#{colour}"
    try:
        red, green, blue = ImageColor.getrgb("".join(colour.split()))[:3]
    except ValueError:
        raise ToolFailure(
            "That is not a colour. Give a hex code such as #FFA500, or a CSS colour name."
        ) from None
    code = "#" + "".join(f"{min(part, 255):02X}" for part in (red, green, blue))
    name = "" if colour.startswith("#") else f" ({colour})"
    return Output(f"The room's light is now {code}{name}.", details={"room_colour": code})


TOOL = Tool(
    "set_room_color",
    "Set the colour of the lights in the user's room.",
    arguments_of(color={"type": "string", "maxLength": 40, "description": "A colour name or a hex code"}),
    _set_colour,
    repeatable=True,
)
