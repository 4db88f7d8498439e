"""Makes a Vega-Lite chart of a small model's query. The model picks only its title, its form and its colour.

Asked for the whole chart, such a model counts what it should add up, and keeps what it should leave out.
"""

import json
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel

from camel_core.cast.agent import agent_from
from camel_core.cast.steps import Steps
from camel_core.log.events import Call, ToolResult
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.schemas import json_sampling, one_of, record
from camel_core.replies.loose_json import structured
from camel_core.workspace.charts import ChartError, Spec

# With more labels than this, a line's axis shows only some of them.
MOST_LABELS = 30
_MARKS = {
    "bar": "bar",
    "horizontal bar": "bar",
    "line": "line",
    "pie": "arc",
    "scatter": "point",
    "other": "bar",
}
_SWAPPED_AXES = {"x": "y", "y": "x", "xOffset": "yOffset"}
_TEXT = {"type": "string", "maxLength": 80}
_A_LOOK = json_sampling(record({"form": one_of(list(_MARKS)), "title": _TEXT, "colour": _TEXT}), 80)
_NO_FIGURES = "A chart's query must give a column of labels, and then a column of numbers."


class Look(BaseModel):
    form: Literal["bar", "horizontal bar", "line", "pie", "scatter", "other"] = "bar"
    # Empty for the usual one.
    colour: str = ""
    title: str = ""


def chart_of(result: ToolResult, look: Look) -> str:
    """Returns the text of a chart file that draws a query's rows. Raises ChartError if they make no chart."""
    names, rows = result.details["columns"], result.details["rows"]
    columns = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    label_column, *others = columns
    numeric = [name for name in others if _are_numbers(columns[name])]
    if not numeric:
        raise ChartError(_NO_FIGURES)
    chart: Spec = {"title": look.title, "data": {"query": result.arguments["query"]}}
    value_column, series = numeric[0], [name for name in others if name not in numeric]
    if look.form == "scatter" and len(numeric) > 1:  # the labels only name the points
        label_column, value_column, series = numeric[0], numeric[1], []
    elif len(set(columns[label_column])) == len(rows):  # a row has all the figures for its label
        series = []
        if len(numeric) > 1 and look.form != "pie":
            # Vega-Lite's fold turns these columns into rows with the fields "key" and "value".
            chart["transform"] = [{"fold": list(map(_field, numeric))}]
            value_column, series = "value", ["key"]
    elif len(numeric) > 1 and not series:  # as in region, year, total
        series, value_column = numeric[:1], numeric[1]
    chart |= {
        "mark": _MARKS[look.form],
        "encoding": _encoding(look, label_column, columns[label_column], value_column, series),
    }
    return json.dumps(chart, indent=2, ensure_ascii=False) + "\n"


def ask_for_the_look(item: Item) -> Steps[Look]:
    """Has the assistant pick a chart's form, title and colour. Plain bars if its reply cannot be read."""
    role = item.spec.assistant
    agent = agent_from(item.prompts, "guided/chart_system", "assistant", role, "guided/chart_examples")
    call: Call = yield agent.ask(item.asked, _A_LOOK, unseen=True)
    return structured(call.text, Look) or Look()


def _encoding(look: Look, label: str, labels: list[Any], value: str, series: list[str]) -> Spec:
    """Puts the labels along the x axis, or around a pie, in the order in which the query gave them."""
    amount = _channel(value, "quantitative")
    if look.form == "pie":
        return {"theta": amount, "color": _channel(label, "nominal")}
    scale = _scale_of(labels) if look.form == "scatter" or len(set(labels)) > MOST_LABELS else "ordinal"
    encoding = {"x": _channel(label, scale) | {"sort": None}, "y": amount}
    if series:
        encoding["color"] = _channel(series[0], "nominal")
    elif look.colour:
        encoding["color"] = {"value": look.colour}
    if series and _MARKS[look.form] == "bar":  # averages must not be stacked
        encoding["xOffset"] = {"field": _field(series[0])}
    if look.form == "horizontal bar":
        return {_SWAPPED_AXES.get(channel, channel): setting for channel, setting in encoding.items()}
    return encoding


def _channel(column: str, scale: str) -> Spec:
    return {"field": _field(column), "type": scale, "title": column.replace("_", " ")}


def _field(column: str) -> str:
    """Escapes the signs by which Vega-Lite would look inside a column, as in SUM(o.amount)."""
    return "".join(f"\\{sign}" if sign in ".[]'\"" else sign for sign in column)


def _are_numbers(cells: list[Any]) -> bool:
    return {type(cell) for cell in cells if cell is not None} in ({int}, {float}, {int, float})


def _scale_of(labels: list[Any]) -> str:
    """Returns the Vega-Lite type of labels that are numbers, days or neither."""
    if _are_numbers(labels):
        return "quantitative"
    try:
        for label in filter(None, labels):
            date.fromisoformat(str(label)[:10])
    except ValueError:
        return "ordinal"
    return "temporal"
