"""A task sheet: one run a row, each checked before any model is called."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from camel_core.batches.sheets import customers
from camel_core.batches.sheets.columns import (
    COLUMNS,
    REQUIRED,
    column_named,
    is_expected,
    is_worth_keeping,
    value_of,
)
from camel_core.batches.sheets.grid import Record
from camel_core.batches.sheets.tables import read_records
from camel_core.errors import InputError
from camel_core.log.fields import MAX_TEXT, build, changed
from camel_core.log.specs import BaseSpec, RolePlaySpec, SceneSpec, blank_row
from camel_core.store.batches import OWN_COLUMNS, Row
from camel_core.text import plural, shorten, well_formed
from camel_core.workspace.tables.cells import cell_text

MAX_ROWS = 200_000
MAX_BYTES = 50_000_000
MAX_NOTES = 10
_MODEL_SETTINGS = ("seed", "max_tokens")

Model = TypeVar("Model", bound=BaseSpec)


@dataclass
class Sheet:
    """A task sheet's checked rows. Each has its roles and task, and the settings that differ for it."""

    name: str
    rows: list[Row]
    # What was in the file and is not used.
    notes: list[str] = field(default_factory=list)


class Layout(NamedTuple):
    """What a sheet's rows are run as, which decides the columns that count as settings."""

    kind: type[BaseSpec] = RolePlaySpec
    has_customers: bool = False

    @classmethod
    def of(cls, spec: BaseSpec) -> "Layout":
        return cls(type(spec), isinstance(spec, SceneSpec) and spec.customer is not None)

    def column(self, heading: str) -> str | None:
        """Returns the setting that a heading stands for, if any."""
        column = column_named(heading)
        if column in self.kind.model_fields or column in _MODEL_SETTINGS:
            return column
        return customers.customer_column(heading) if self.has_customers else None


ROLE_PLAYS = Layout()


def settings_of(row: Row) -> Row:
    """Returns a row without the sheet's own columns, which change no conversation."""
    return {name: value for name, value in row.items() if name != OWN_COLUMNS}


def options_in(row: Row) -> tuple[tuple[str, Any], ...]:
    """Returns a row's settings apart from its roles and task, as a key by which rows can be grouped."""
    return tuple((name, value) for name, value in settings_of(row).items() if name not in REQUIRED)


def spec_of(row: Row, base: Model) -> Model:
    """Returns the batch's spec with a row's settings in it, checked."""
    fields = settings_of(row)
    if model_settings := _pop_fields(fields, _MODEL_SETTINGS):
        fields["models"] = changed(base.models, **model_settings)
    if customer := _pop_fields(fields, customers.COLUMNS):
        fields["cast"] = customers.cast_for(customer, base)
    return build(type(base), vars(base) | fields)


def _pop_fields(fields: Row, names: Iterable[str]) -> Row:
    """Removes these fields from a row, and returns those that it had."""
    return {name: fields.pop(name) for name in names if name in fields}


def expected_of(row: Row) -> str:
    """Returns the text that a row's result must hold, or ""."""
    return next((text for heading, text in row.get(OWN_COLUMNS, {}).items() if is_expected(heading)), "")


def cells_of(row: Row) -> dict[str, Any]:
    """Returns a row's settings and its own columns side by side, as they stood in the sheet."""
    return {**settings_of(row), **row.get(OWN_COLUMNS, {})}


def read_sheet(
    data: bytes, name: str, defaults: Mapping[str, str] | None = None, layout: Layout = ROLE_PLAYS
) -> Sheet:
    """Reads and checks a file's rows. `defaults` fills in an assistant, a user or a task that a row lacks."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 10**6} MB, the most for a sheet. Split it.")
    notes: list[str] = []
    return sheet_of(read_records(data, name, notes), name, defaults, notes, layout)


def sheet_of(
    records: Iterable[Record],
    name: str,
    defaults: Mapping[str, str] | None = None,
    notes: list[str] | None = None,
    layout: Layout = ROLE_PLAYS,
) -> Sheet:
    """Checks records and makes a sheet of them. `notes` are those that reading the records gave."""
    # All are gathered first, so that a sheet that is too long is refused before the slower checks.
    records = list(islice(records, MAX_ROWS + 1))
    if len(records) > MAX_ROWS:
        raise InputError(f"{name} has more than {MAX_ROWS:,} rows, the most for a sheet. Split it.")
    if not records:
        raise InputError(f"{name} has no rows. Add one with an assistant, a user and a task.")
    rows: list[Row] = []
    other_headings: dict[str, str] = {}  # an ordered set: only its keys are used
    for place, cells in records:
        try:
            settings = _read_settings(cells, defaults or {}, layout)
            other_cells = _read_other_cells(cells, layout)
            row = _checked(settings)
        except InputError as error:
            raise InputError(f"In {name}, {place}: {error}") from None
        other_headings |= other_cells
        if kept := {heading: text for heading, text in other_cells.items() if is_worth_keeping(heading)}:
            row[OWN_COLUMNS] = kept
        rows.append(row)
    notes = list(notes or [])
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"The same goes for {plural(len(notes) - MAX_NOTES, 'more row')}."]
    return Sheet(name, rows, notes + _notes_on(rows, list(other_headings)))


def _notes_on(rows: list[Row], other_headings: list[str]) -> list[str]:
    """Names the columns that are no settings, and counts the rows that are repeats."""
    kept = [heading for heading in other_headings if is_worth_keeping(heading) and not is_expected(heading)]
    dropped = [heading for heading in other_headings if not is_worth_keeping(heading)]
    repeats = len(rows) - len({tuple(settings_of(row).items()) for row in rows})
    notes = []
    if kept:
        notes.append(f"These columns are not used as settings, and are kept with each row: {_listed(kept)}.")
    if dropped:
        notes.append(f"These columns are not used: {_listed(dropped)}.")
    if repeats:
        notes.append(f"The sheet repeats {plural(repeats, 'row')}. Each copy gets its own conversation.")
    return notes


def _listed(headings: Iterable[str]) -> str:
    names = [repr(heading) if heading else "one without a heading" for heading in headings]
    return shorten(", ".join(names), 200)


def _read_settings(cells: Sequence[tuple[str, Any]], defaults: Mapping[str, str], layout: Layout) -> Row:
    """Returns the settings in a record's cells, with `defaults` for the required ones that it lacks."""
    fields: Row = {}
    headings: dict[str, str] = {}
    for heading, cell in cells:
        column = layout.column(heading)
        if not column:
            continue
        if column in headings:
            raise InputError(
                f"{headings[column]!r} and {heading!r} both give the {column}. Remove one of them."
            )
        headings[column] = heading
        if column == "script" and isinstance(cell, list):
            cell = "\n".join(map(_as_text, cell))
        if value := value_of(column, cell):
            fields[column] = value
    if any(column in headings for column in customers.COLUMNS):
        defaults = {"task": customers.SITUATION, **defaults}
    for column in layout.kind.row_fields:
        if column not in headings and column not in defaults:
            present = _listed(heading for heading, _ in cells)
            raise InputError(f"There is no {column} among {present}. Add a column named {column}.")
    return {**dict.fromkeys(layout.kind.row_fields, ""), **defaults, **fields}


def _read_other_cells(cells: Sequence[tuple[str, Any]], layout: Layout) -> dict[str, str]:
    """Returns the text of a record's filled cells that are no settings, by heading."""
    texts = {}
    for heading, cell in cells:
        if layout.column(heading):
            continue
        text = value_of("expected", cell) if is_expected(heading) else _as_text(cell)
        if is_expected(heading) and len(text) > MAX_TEXT:
            raise InputError(f"The expected text is too long. Shorten it to {MAX_TEXT:,} characters.")
        if text:
            texts[well_formed(heading)] = well_formed(text)
    return texts


def _as_text(cell: Any) -> str:
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | tuple | dict) else cell_text(cell)


def _checked(fields: Row) -> Row:
    """Validates a row's settings, and returns them typed and ordered, whatever format the sheet had."""
    if fields.get("critic_role", "").strip().lower() == "human":
        raise InputError("A batch cannot wait for a human critic. Give the critic another role.")
    customer = {name: well_formed(text) for name, text in _pop_fields(fields, customers.COLUMNS).items()}
    if customer:
        customers.describe_customer(customers.CUSTOMER, customer)  # only to check the cells
    spec = spec_of(fields, _BLANK_SPEC)
    settings = {
        name: getattr(spec.models if name in _MODEL_SETTINGS else spec, name)
        for name in COLUMNS
        if name in fields
    }
    return settings | customer


# Every column is a field of a role-play, and means the same in any spec that has it.
_BLANK_SPEC = build(RolePlaySpec, blank_row(RolePlaySpec))
