"""A program that reads a chart with its rows from standard input, and writes it as "svg" or "png"."""

import json
import sys
from typing import Any


def has_marks(scene: Any) -> bool:
    """Whether anything is drawn for the data, beside the axes and the title."""
    items = scene.get("items", [])
    if scene.get("role") == "mark" and scene.get("marktype") != "group":
        return any(item.get("defined", True) for item in items)
    return any(map(has_marks, items))


def main(kind: str) -> None:
    """Renders the Vega-Lite spec on standard input. It exits with a message if that is invalid or empty."""
    import vl_convert

    spec = json.loads(sys.stdin.buffer.read())
    try:
        if not has_marks(vl_convert.vegalite_to_scenegraph(spec, allowed_base_urls=[])["scenegraph"]):
            sys.exit("It shows nothing. Check its filters, and the types of its fields.")
        svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    except ValueError as error:
        sys.exit(" ".join(str(error).splitlines()[:2]))
    sys.stdout.buffer.write(svg.encode() if kind == "svg" else vl_convert.svg_to_png(svg, scale=2.5))


if __name__ == "__main__":
    main(sys.argv[1])
