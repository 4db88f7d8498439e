"""Draws an agent's Vega-Lite chart from the run's tables. It has no figures of its own, and no links."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree

from camel_core.errors import InputError, StudioError
from camel_core.log.attachments import Attachment
from camel_core.text import shorten
from camel_core.workspace.contents import Cell, Table
from camel_core.workspace.database import database_of
from camel_core.workspace.paths import files_by_path
from camel_core.workspace.query_errors import QueryError
from camel_core.workspace.reading import read

SUFFIX = ".vl.json"
MAX_ROWS = 200_000
MAX_PICTURE_BYTES = 5_000_000
SECONDS_TO_DRAW = 30
_DATA = 'Give "data" as {"url": "TABLE"} or as {"query": "SELECT …"}, so that the figures come from the data.'
# The parts of a picture that show no data.
_GUIDES = ("axis", "legend", "title", "subtitle")
Spec = dict[str, Any]


class ChartError(StudioError):
    """Its text tells the chart's author what to change."""


def is_a_chart(path: str) -> bool:
    return path.lower().endswith(SUFFIX)


def render_chart(
    path: str, files: Mapping[str, str], attachments: Sequence[Attachment], kind: str = "svg"
) -> bytes:
    """Draws the chart at `path` among the agents' `files`, as "svg" or "png". Raises ChartError."""
    csv_files = tuple((name, text) for name, text in files.items() if name.lower().endswith(".csv"))
    picture = _picture_or_problem(files[path], csv_files, tuple(attachments), kind)
    if isinstance(picture, str):
        raise ChartError(f"The chart {path} cannot be drawn. {picture}")
    return picture


def chart_title(path: str, files: Mapping[str, str]) -> str:
    """Returns a chart's title, or else its file's name. The chart must be one that can be drawn."""
    title = json.loads(files[path]).get("title") or PurePosixPath(path).name[: -len(SUFFIX)]
    if isinstance(title, dict):
        title = title.get("text", "")
    return " ".join(title) if isinstance(title, list) else str(title)


def marks_of(path: str, files: Mapping[str, str], attachments: Sequence[Attachment]) -> list[str]:
    """Describes each bar, point or slice of a chart, as in "shop: York; Sum of takings: 127".

    The words are those that its picture has for screen readers. A line has those of its first point only.
    """
    picture = ElementTree.fromstring(render_chart(path, files, attachments))
    symbols = picture.iterfind(".//*[@role='graphics-symbol']")
    marks = [symbol for symbol in symbols if symbol.get("aria-roledescription") not in _GUIDES]
    # A line with points has its first point twice.
    on_points = {mark.get("aria-label") for mark in marks if mark.get("aria-roledescription") == "point"}
    return [
        mark.get("aria-label", "")
        for mark in marks
        if mark.get("aria-roledescription") == "point" or mark.get("aria-label") not in on_points
    ]


def data_sources(path: str, files: Mapping[str, str]) -> list[dict[str, str]]:
    """Lists where a chart that can be drawn gets its rows: each is a "query", or else a table's "url"."""
    entries = (part["data"] for part in _objects(json.loads(files[path])) if "data" in part)
    return [
        {"query": data["query"]} if isinstance(data.get("query"), str) else {"url": data["url"]}
        for data in entries
    ]


@lru_cache(maxsize=32)
def _picture_or_problem(
    text: str, csv_files: tuple[tuple[str, str], ...], attachments: tuple[Attachment, ...], kind: str
) -> bytes | str:
    """Returns the picture, or else what is wrong. Both are cached, since a page asks again and again."""
    try:
        spec = json.loads(text)
        if not isinstance(spec, dict):
            raise ChartError("It must be one JSON object.")
        with_placeholder_data = _replace_data(spec, lambda data: {"name": "rows"})
        _validate(with_placeholder_data)
        return _render(_with_defaults(_with_rows(spec, dict(csv_files), attachments)), kind)
    except (ValueError, RecursionError) as error:
        return f"It is not valid JSON: {error}."
    except (ChartError, QueryError, InputError) as error:
        return str(error)


def _objects(value: Any) -> Iterator[Spec]:
    """Yields every object in a chart, at any depth."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _objects(inner)


def _replace_data(value: Any, replacement: Callable[[Any], Spec]) -> Any:
    """Copies a chart with each "data" entry replaced. Raises ChartError if it has links or rows elsewhere."""
    if isinstance(value, list):
        return [_replace_data(inner, replacement) for inner in value]
    if not isinstance(value, dict):
        return value
    if value.keys() & {"url", "href", "datasets"}:
        raise ChartError(f"A chart has no pictures, links or rows of its own. {_DATA}")
    return {
        key: replacement(inner) if key == "data" else _replace_data(inner, replacement)
        for key, inner in value.items()
    }


@cache
def _validator() -> Any:
    """Loads Vega-Lite's schema from Altair's folder, without importing Altair, which is slow."""
    from jsonschema import Draft7Validator

    altair = find_spec("altair")
    assert altair and altair.origin
    schema = max(Path(altair.origin).parent.glob("vegalite/v*/schema/vega-lite-schema.json"))
    return Draft7Validator(json.loads(schema.read_bytes()))


def _validate(spec: Spec) -> None:
    """Raises ChartError if a chart has no data, or breaks Vega-Lite's schema."""
    if not any("data" in part for part in _objects(spec)):
        raise ChartError(_DATA)
    # The schema tries every kind of chart, and the kind that was meant fails furthest in.
    if errors := list(_leaf_errors(_validator().iter_errors(spec))):
        error = max(errors, key=lambda error: (len(error.absolute_path), error.validator == "enum"))
        place = ".".join(map(str, error.absolute_path)) or "the top"
        raise ChartError(f"It is not valid Vega-Lite at {place}: {shorten(error.message, 300)}.")


def _leaf_errors(errors: Iterable[Any]) -> Iterator[Any]:
    """Yields the innermost schema errors, in place of those that only say that no alternative fits."""
    for error in errors:
        if error.context:
            yield from _leaf_errors(error.context)
        else:
            yield error


def _columns_and_rows(
    data: Any, csv_files: Mapping[str, str], attachments: Sequence[Attachment]
) -> tuple[dict[str, int], list[tuple[Cell, ...]]]:
    """Returns the column indexes by name, and the rows, of the query or table in a "data" entry."""
    if not isinstance(data, dict):
        raise ChartError(_DATA)
    if isinstance(data.get("query"), str):
        result = database_of(attachments, csv_files).query(data["query"], most_rows=MAX_ROWS)
        columns = {name: at for at, name in enumerate(result.columns)}
        rows, is_too_long = result.rows, result.more
    elif isinstance(data.get("url"), str):
        table = _table_named(data["url"].removeprefix("./"), csv_files, attachments)
        columns = {}
        for at, column in enumerate(table.columns):
            columns[column.name] = columns[column.heading] = at
        rows, is_too_long = table.rows, len(table.rows) > MAX_ROWS
    else:
        raise ChartError(_DATA)
    if is_too_long or not rows:
        raise ChartError(f"A chart needs 1 to {MAX_ROWS:,} rows. Pick or sum them with a query.")
    return columns, rows


def _table_named(name: str, csv_files: Mapping[str, str], attachments: Sequence[Attachment]) -> Table:
    """Finds one of the agents' CSV files, or one of the person's tables by its name, file or worksheet."""
    if name in csv_files:
        return read(Attachment.of(name, csv_files[name].encode(errors="replace"))).tables[0]
    database = database_of(attachments, csv_files)
    tables = [*database.tables, *(combined for combined, _ in database.combined), *database.earlier_views]
    matches = [table for table in tables if table.name == name.lower()]
    if not matches:
        file = files_by_path(attachments).get(name)
        file_names = (name, file.name) if file else (name,)
        matches = [table for table in database.tables if table.file in file_names or table.where == name]
    if len(matches) != 1:
        names = shorten(", ".join([*(table.name for table in tables), *csv_files]), 500) or "none"
        raise ChartError(f"“{shorten(name, 80)}” is not one table of this run. The tables are: {names}.")
    return matches[0]


def _with_rows(spec: Spec, csv_files: Mapping[str, str], attachments: Sequence[Attachment]) -> Spec:
    """Copies a chart with each data source replaced by its rows. Raises ChartError for an unknown field."""
    # Backslashes are dropped, since Vega-Lite writes the column a.b as the field a\.b.
    spec_text = json.dumps(spec, ensure_ascii=False).replace("\\\\", "")
    fields = [part for part in _objects(spec) if isinstance(part.get("field"), str)]
    date_fields = {part["field"] for part in fields if part.get("type") == "temporal" or "timeUnit" in part}
    all_columns: list[str] = []

    def values_for(data: Any) -> Spec:
        """Returns a data source as inline values, with only the columns that the chart mentions."""
        columns, rows = _columns_and_rows(data, csv_files, attachments)
        all_columns.extend(columns)
        used = {name: at for name, at in columns.items() if name in spec_text}
        records = [{name: row[at] for name, at in used.items()} for row in rows]
        for name in date_fields & used.keys():
            for record in records:
                record[name] = _as_local_time(record[name])
        return {"values": records}

    filled: Spec = _replace_data(spec, values_for)
    _check_fields(spec, [part["field"].replace("\\", "") for part in fields], all_columns)
    return filled


def _check_fields(spec: Spec, fields: list[str], columns: list[str]) -> None:
    """Raises ChartError if a field is neither a column nor made by one of the chart's transforms."""
    known = set(columns)
    for part in _objects(spec):
        if part.keys() & {"pivot", "density", "quantile"}:  # these make names that cannot be foreseen
            return
        derived = part.get("as", ["key", "value"] if "fold" in part else [])
        known.update([derived] if isinstance(derived, str) else derived)
    for field in fields:
        if field not in known:
            names = shorten(", ".join(columns), 500)
            raise ChartError(f"There is no column “{shorten(field, 80)}”. The columns are: {names}.")


def _with_defaults(spec: Spec) -> Spec:
    """Adds slanted labels and a size. A chart with categories down its side grows as tall as they need."""
    defaults: Spec = {"config": {"axisXBand": {"labelAngle": -30}}}
    y_type = spec.get("encoding", {}).get("y", {}).get("type")
    if spec.keys() & {"mark", "layer"} and y_type not in ("nominal", "ordinal"):
        defaults |= {"width": 460, "height": 150}
    return defaults | spec


def _as_local_time(cell: Cell) -> Cell:
    """Writes a date as local ISO time. Vega reads a bare day as UTC, which is the day before in America."""
    text = str(cell)
    if re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
        day = (text + "-01-01")[:10]  # a year or a month becomes its first day
        return f"{day}T00:00:00"
    return text.replace(" ", "T") if isinstance(cell, str) and text[:4].isdigit() else cell


def _render(spec: Spec, kind: str) -> bytes:
    """Draws in a process of its own, since a chart's expressions can take any time or memory."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("chart_process.py")), kind]
    try:
        process = subprocess.run(
            command, input=json.dumps(spec).encode(), capture_output=True, timeout=SECONDS_TO_DRAW
        )
    except subprocess.TimeoutExpired:
        raise ChartError(f"It took more than {SECONDS_TO_DRAW} s. Sum its rows with a query.") from None
    if process.returncode:
        raise ChartError(shorten(process.stderr.decode(errors="replace"), 300) or "It took too much memory.")
    if len(process.stdout) > MAX_PICTURE_BYTES:
        raise ChartError("It has too many marks to be read. Sum its rows.")
    return process.stdout
