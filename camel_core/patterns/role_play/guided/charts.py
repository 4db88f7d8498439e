"""The charts of a guided run: whether they draw, and the lines that show them in a text."""

import json
from collections.abc import Sequence
from pathlib import PurePosixPath

from camel_core.log.result import chart_line, literal
from camel_core.patterns.role_play.guided.item import Item
from camel_core.text import shorten
from camel_core.workspace.charts import ChartError, chart_title, is_a_chart, render_chart


def unnamed_chart(answer: str) -> str:
    """Returns the answer as a chart file's text if it is just a JSON object, and otherwise an empty text."""
    try:
        chart = json.loads(answer.strip().strip("`").removeprefix("json"))
    except (ValueError, RecursionError):
        return ""
    return json.dumps(chart, indent=2, ensure_ascii=False) + "\n" if isinstance(chart, dict) else ""


def charts_made(item: Item) -> list[str]:
    """Returns the paths of the charts that were written for an item, or else the path of its own."""
    return [path for path in item.made_files if is_a_chart(path)] or [item.requirement.path]


def chart_faults(item: Item, paths: Sequence[str]) -> list[str]:
    """Says why each of the charts among these files cannot be drawn."""
    return [fault for path in paths if is_a_chart(path) and (fault := _fault(item, path))]


def _fault(item: Item, path: str) -> str:
    """Tries to draw a chart, and says why it cannot be drawn. Empty if it can."""
    if path not in item.state.files:
        return f"There is no {path} yet."
    try:
        render_chart(path, item.state.files, item.spec.files)
    except ChartError as error:
        return str(error)
    return ""


def linked_to_charts(text: str, paths: Sequence[str]) -> str:
    """Points each link to NAME.png or NAME.svg at the chart NAME.vl.json, which draws that picture."""
    for path in filter(is_a_chart, paths):
        for kind in ("png", "svg"):
            text = text.replace(f"]({path.removesuffix('.vl.json')}.{kind})", f"]({path})")
    return text


def chart_lines(item: Item, paths: Sequence[str], text: str) -> list[str]:
    """Returns a Markdown image for each chart that can be drawn and that `text` does not link to yet."""
    # A Markdown link ends with the file's name and ")".
    unshown = [path for path in paths if is_a_chart(path) and f"{PurePosixPath(path).name})" not in text]
    titles = {path: chart_title(path, item.state.files) for path in unshown if not _fault(item, path)}
    return [chart_line(literal(shorten(title, 100)), path) for path, title in titles.items()]
