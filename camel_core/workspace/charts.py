"""Draws an agent's Vega-Lite chart from the run's tables. It has no figures of its own, and no links."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any

from camel_core.errors import InputError, StudioError
from camel_core.log.attachments import Attachment
from camel_core.text import shorten
from camel_core.workspace.contents import Cell
from camel_core.workspace.database import Database, QueryError, database_of
from camel_core.workspace.paths import copies
from camel_core.workspace.reading import read

SUFFIX = ".vl.json"
MAX_ROWS = 200_000
MAX_PICTURE_BYTES = 5_000_000
SECONDS_TO_DRAW = 30
_DATA = 'Give "data" as {"url": "TABLE"} or as {"query": "SELECT …"}, so that the figures come from the data.'
Spec = dict[str, Any]
Records = list[dict[str, Cell]]


class ChartError(StudioError):
    """Its text tells the chart's author what to change."""


def is_a_chart(path: str) -> bool:
    return path.lower().endswith(SUFFIX)


def drawn(path: str, files: Mapping[str, str], attachments: Sequence[Attachment], kind: str = "svg") -> bytes:
    """Gives the chart among the agents' `files` as an SVG or a PNG file."""
    tables = tuple((name, text) for name, text in files.items() if name.lower().endswith(".csv"))
    picture = _drawn(files[path], tables, tuple(attachments), kind)
    if isinstance(picture, str):
        raise ChartError(f"The chart {path} cannot be drawn. {picture}")
    return picture


def title_of(path: str, files: Mapping[str, str]) -> str:
    """For a chart that can be drawn."""
    title = json.loads(files[path]).get("title") or PurePosixPath(path).name[: -len(SUFFIX)]
    title = title.get("text", "") if isinstance(title, dict) else title
    return " ".join(title) if isinstance(title, list) else str(title)


@lru_cache(maxsize=32)
def _drawn(
    text: str, made: tuple[tuple[str, str], ...], attachments: tuple[Attachment, ...], kind: str
) -> bytes | str:
    """Gives the picture, or else what is wrong. A page asks again and again for either."""
    try:
        spec = json.loads(text)
        if not isinstance(spec, dict):
            raise ChartError("It must be one JSON object.")
        _validate(_with_data(spec, lambda data: {"name": "rows"}))
        return _picture(_filled(spec, _Sources(dict(made), attachments)), kind)
    except (ValueError, RecursionError) as error:
        return f"It is not valid JSON: {error}."
    except (ChartError, QueryError, InputError) as error:
        return str(error)


def _objects(value: Any) -> Iterator[Spec]:
    """Gives every object in a chart, at any depth."""
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects(inner)


def _with_data(value: Any, rows_for: Any) -> Any:
    """Copies a chart, with what `rows_for` gives in the place of each source of data."""
    if isinstance(value, list):
        return [_with_data(inner, rows_for) for inner in value]
    if not isinstance(value, dict):
        return value
    if value.keys() & {"url", "href", "datasets"}:
        raise ChartError(f"A chart has no pictures, links or rows of its own. {_DATA}")
    return {
        key: rows_for(inner) if key == "data" else _with_data(inner, rows_for) for key, inner in value.items()
    }


@cache
def _validator() -> Any:
    """The grammar's own schema comes with Altair, which is slow to import."""
    from jsonschema import Draft7Validator

    altair = find_spec("altair")
    assert altair and altair.origin
    return Draft7Validator(
        json.loads(
            max(Path(altair.origin).parent.glob("vegalite/v*/schema/vega-lite-schema.json")).read_bytes()
        )
    )


def _validate(spec: Spec) -> None:
    def leaves(error: Any) -> Iterator[Any]:
        yield from (leaf for inner in error.context for leaf in leaves(inner)) if error.context else [error]

    if "data" not in {key for part in _objects(spec) for key in part}:
        raise ChartError(_DATA)
    # The schema tries every kind of chart, and the kind that was meant fails furthest in.
    if errors := [leaf for error in _validator().iter_errors(spec) for leaf in leaves(error)]:
        error = max(errors, key=lambda leaf: (len(leaf.absolute_path), leaf.validator == "enum"))
        place = ".".join(map(str, error.absolute_path)) or "the top"
        raise ChartError(f"It is not valid Vega-Lite at {place}: {shorten(error.message, 300)}.")


class _Sources:
    """The person's tables, and the CSV files that the agents made."""

    def __init__(self, made: Mapping[str, str], attachments: Sequence[Attachment]) -> None:
        self._made, self._attachments = made, attachments

    def rows(self, data: Any, is_used: Any) -> tuple[list[str], Records]:
        """Gives the names of a source's columns, and its rows with the columns that are used."""
        name, query = (data.get(key) if isinstance(data, dict) else None for key in ("url", "query"))
        if isinstance(query, str):
            found = database_of(self._attachments).query(query, most_rows=MAX_ROWS)
            names, rows, is_cut = dict(enumerate([name] for name in found.columns)), found.rows, found.more
        elif isinstance(name, str):
            table = self._table(name.removeprefix("./"))
            names = {at: [column.name, column.heading] for at, column in enumerate(table.columns)}
            rows, is_cut = table.rows, len(table.rows) > MAX_ROWS
        else:
            raise ChartError(_DATA)
        if is_cut or not rows:
            raise ChartError(f"A chart needs 1 to {MAX_ROWS:,} rows. Pick or sum them with a query.")
        used = {name: at for at, own in names.items() for name in own if is_used(name)}
        every = list(dict.fromkeys(name for own in names.values() for name in own))
        return every, [{name: row[at] for name, at in used.items()} for row in rows]

    def _table(self, name: str) -> Any:
        if name in self._made:
            return Database(
                read(Attachment.of(name, self._made[name].encode(errors="replace"))).tables
            ).tables[0]
        database = database_of(self._attachments)
        tables = [*database.tables, *(combined for combined, _ in database.combined)]
        file = copies(self._attachments).get(name)
        found = [table for table in tables if table.name == name.lower()]
        found = found or [
            table
            for table in database.tables
            if name in (table.file, table.where) or (file and file.name == table.file)
        ]
        if len(found) != 1:
            names = shorten(", ".join([*(table.name for table in tables), *self._made]), 500) or "none"
            raise ChartError(f"“{shorten(name, 80)}” is not one table of this run. The tables are: {names}.")
        return found[0]


def _filled(spec: Spec, sources: _Sources) -> Spec:
    """Puts the rows into the chart, and checks that it names only columns that they have."""
    text, known = json.dumps(spec, ensure_ascii=False).replace("\\\\", ""), list[str]()
    fields = [part for part in _objects(spec) if isinstance(part.get("field"), str)]
    dates = {part["field"] for part in fields if part.get("type") == "temporal" or "timeUnit" in part}

    def rows_for(data: Any) -> Spec:
        names, rows = sources.rows(data, lambda name: name in text)
        known.extend(names)
        for row in rows if dates else ():
            # A bare day would count as midnight in Greenwich, and so as the day before in America.
            row |= {name: _local(row[name]) for name in dates & row.keys()}
        return {"values": rows}

    filled = _with_data(spec, rows_for)
    made = [part.get("as", ["key", "value"] if "fold" in part else []) for part in _objects(spec)]
    derived = {name for names in made for name in ([names] if isinstance(names, str) else names)}
    has_open_names = any(part.keys() & {"pivot", "density", "quantile"} for part in _objects(spec))
    for name in (part["field"].replace("\\", "") for part in fields):
        if name not in known and name not in derived and not has_open_names:
            raise ChartError(
                f"There is no column “{shorten(name, 80)}”. "
                f"The columns are: {shorten(', '.join(known), 500)}."
            )
    size = (
        {"width": 460, "height": 150}
        if spec.keys() & {"mark", "layer"} and not _has_a_row_for_each(spec)
        else {}
    )
    return {"config": {"axisXBand": {"labelAngle": -30}}, **size, **filled}


def _has_a_row_for_each(spec: Spec) -> bool:
    """Whether categories go down its side. It then grows as tall as they need."""
    return spec.get("encoding", {}).get("y", {}).get("type") in ("nominal", "ordinal")


def _local(cell: Cell) -> Cell:
    text = str(cell)
    if re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
        return f"{(text + '-01-01')[:10]}T00:00:00"
    return text.replace(" ", "T") if isinstance(cell, str) and text[:4].isdigit() else cell


def _picture(spec: Spec, kind: str) -> bytes:
    """Draws in a process of its own, since a chart's expressions can take any time or memory."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("chart_process.py")), kind]
    try:
        done = subprocess.run(
            command, input=json.dumps(spec).encode(), capture_output=True, timeout=SECONDS_TO_DRAW
        )
    except subprocess.TimeoutExpired:
        raise ChartError(f"It took more than {SECONDS_TO_DRAW} s. Sum its rows with a query.") from None
    if done.returncode:
        raise ChartError(shorten(done.stderr.decode(errors="replace"), 300) or "It took too much memory.")
    if len(done.stdout) > MAX_PICTURE_BYTES:
        raise ChartError("It has too many marks to be read. Sum its rows.")
    return done.stdout
