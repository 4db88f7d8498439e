"""The charts of a guided run: the schema that holds a small model to real columns, and whether they draw."""

import json
from collections.abc import Sequence
from pathlib import PurePosixPath

from camel_core.cast.agent import CAMELAgent
from camel_core.log.result import chart_line, literal
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.material import Asking
from camel_core.patterns.schemas import Schema, array, json_sampling, one_of, record
from camel_core.text import paragraphs, shorten
from camel_core.workspace.charts import ChartError, drawn, is_a_chart, title_of
from camel_core.workspace.contents import Table
from camel_core.workspace.schema import matching_values, schema_of

# A column with more different values makes a chart that nobody can read.
MOST_CATEGORIES, MOST_COLOURS = 60, 8
_TEXT = {"type": "string", "maxLength": 80}


def chart_request(item: Item) -> Asking:
    """Asks a small model for a chart, under a schema of the real tables and columns."""
    database = item.database
    schema = schema_of(database, item.asked)
    tables = [table for table in database.offered if f"CREATE TABLE {table.name} (" in schema]
    # With a filter on offer, a small model uses one whether or not it was asked to.
    may_filter = bool(matching_values(database, item.asked))
    charts = [chart for table in tables for chart in _charts_of(table, may_filter)]
    agent = CAMELAgent(item.prompts.system(item.prompts("guided/chart_system")), role=item.spec.assistant)
    sampling = json_sampling({"anyOf": charts}, 400, _as_one_object(charts)) if charts else Sampling(0)
    return Asking(agent, paragraphs(schema, item.cue), sampling, tools=None)


def _as_one_object(charts: list[Schema]) -> Schema:
    """Merges the forms of chart field by field, for a server that takes no choice at a schema's root."""
    choices: dict[str, list[Schema]] = {}
    for chart in charts:
        for name, field in chart["properties"].items():
            if field not in choices.setdefault(name, []):
                choices[name].append(field)
    return record({name: {"anyOf": fields} for name, fields in choices.items()})


def _charts_of(table: Table, may_filter: bool) -> list[Schema]:
    """Returns a JSON schema for each form of Vega-Lite chart that a table's columns allow."""
    counts = {column.name: len({row[at] for row in table.rows}) for at, column in enumerate(table.columns)}
    numbers, dates, texts = (
        [column.name for column in table.columns if column.kind == kind]
        for kind in ("number", "date", "text")
    )
    categories = [name for name in texts + numbers if counts[name] <= MOST_CATEGORIES]
    colours = [name for name in texts if 1 < counts[name] <= MOST_COLOURS]
    amounts = [record({"aggregate": one_of(["count"]), "type": one_of(["quantitative"])})]
    if numbers:
        amounts.insert(0, _field(numbers, "quantitative", aggregate=one_of(["sum", "mean", "min", "max"])))
    across = []
    if categories:
        order = {"sort": one_of(["-y", "y"])}
        across.append(record({"field": one_of(categories), "type": one_of(["nominal"])}, order))
    if dates:
        across.append(_field(dates, "ordinal", timeUnit=one_of(["yearmonth", "yearquarter", "year"])))
        # Unless it has to name a unit, a small model draws each day where months were asked for.
        across.append(
            _field(dates, "temporal", timeUnit=one_of(["yearmonthdate", "yearmonthdatehoursminutes"]))
        )
    colour = {"color": _field(colours, "nominal")} if colours else {}
    encodings = []
    if across:
        by_column_or_plain = {"color": {"anyOf": [*colour.values(), record({"value": _TEXT})]}}
        axes = {"x": {"anyOf": across}, "y": {"anyOf": amounts}}
        encodings.append((["bar", "line"], record(axes, by_column_or_plain)))
    if colours:
        encodings.append((["arc"], record({**colour, "theta": {"anyOf": amounts}})))
    if len(numbers) > 1:
        encodings.append((["point"], record(dict.fromkeys("xy", _field(numbers, "quantitative")), colour)))
    start = {"title": _TEXT, "data": record({"url": one_of([table.name])})}
    if may_filter and texts:
        condition = record({"field": one_of(texts), "oneOf": array(_TEXT, minItems=1, maxItems=6)})
        start["transform"] = array(record({"filter": condition}), maxItems=2)
    return [record({**start, "mark": one_of(marks), "encoding": encoding}) for marks, encoding in encodings]


def _field(names: Sequence[str], kind: str, **more: Schema) -> Schema:
    return record({"field": one_of(names), **more, "type": one_of([kind])})


def unnamed_chart(answer: str) -> str:
    """Returns the answer as a chart file's text if it is just a JSON object, and otherwise an empty text."""
    try:
        chart = json.loads(answer.strip().strip("`").removeprefix("json"))
    except (ValueError, RecursionError):
        return ""
    return json.dumps(chart, indent=2, ensure_ascii=False) + "\n" if isinstance(chart, dict) else ""


def chart_faults(item: Item, paths: Sequence[str]) -> list[str]:
    """Says why each of the charts among these files cannot be drawn."""
    return [fault for path in paths if is_a_chart(path) and (fault := _fault(item, path))]


def _fault(item: Item, path: str) -> str:
    """Tries to draw a chart, and says why it cannot be drawn. Empty if it can."""
    if path not in item.state.files:
        return f"There is no {path} yet."
    try:
        drawn(path, item.state.files, item.spec.files)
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
    """Gives the lines that show the charts which can be drawn, and which a text does not show yet."""
    unshown = [path for path in paths if is_a_chart(path) and f"{PurePosixPath(path).name})" not in text]
    titles = {path: title_of(path, item.state.files) for path in unshown if not _fault(item, path)}
    return [chart_line(literal(shorten(title, 100)), path) for path, title in titles.items()]
