"""Getting a task sheet: typed into a grid, uploaded, or generated from a topic."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from camel_core.batches.estimate import estimate
from camel_core.batches.sheets.columns import COLUMNS, REQUIRED
from camel_core.batches.sheets.sheet import MAX_BYTES, Sheet, read_sheet, sheet_of
from camel_core.log.fields import build
from camel_core.log.specs import BaseSpec, Spec
from camel_core.store.batches import Row
from camel_core.workspace.tables.cells import cell_text
from pages.shell import session
from pages.shell.form import Form
from pages.shell.notices import literal, plain_errors

PREVIEW_ROWS = 200
GRID, UPLOAD, GENERATE = "Type rows", "Upload a sheet", "Generate"
EXAMPLES = [
    {"assistant": "Accountant", "user": "Entrepreneur", "task": "Prepare a first tax return."},
    {"assistant": "Tour Guide", "user": "Student", "task": "Plan a weekend in Rome on 200 euros."},
    {"assistant": "Marketer", "user": "Baker", "task": "Launch a sourdough subscription."},
]
COLUMN_TITLES: dict[str, Any] = {
    "assistant": st.column_config.TextColumn("Assistant role"),
    "user": st.column_config.TextColumn("User role"),
    "task": st.column_config.TextColumn("Task", width="large"),
}
form = Form("datasets:sheet", {"source": GRID, "topic": "", "assistants": 3, "users": 3, "tasks": 2})


def choose_sheet(kind: type[BaseSpec], make_spec: Callable[[], Spec]) -> Sheet | None:
    if generated := st.session_state.pop("datasets:generated", None):
        form.fill({"source": GRID})
        st.session_state["datasets:typed"] = generated
        st.session_state.pop("datasets:grid", None)
    source = form.field(
        st.segmented_control,
        "source",
        "Rows",
        [GRID, UPLOAD, GENERATE],
        required=True,
        label_visibility="collapsed",
    )
    with plain_errors():
        if source == GRID:
            return _from_grid(kind)
        if source == UPLOAD:
            return _from_file(kind)
        _generate(make_spec)
    return None


def _from_grid(kind: type[BaseSpec]) -> Sheet | None:
    state = st.session_state
    # The grid holds only changes to what it was given, and forgets them while it is out of sight.
    if "datasets:grid" not in state:
        state["datasets:given"] = state.get("datasets:typed") or Sheet("Typed rows", list(EXAMPLES))
    given: Sheet = state["datasets:given"]
    edited: list[Row] = st.data_editor(
        given.rows or [dict.fromkeys(REQUIRED, "")],
        key="datasets:grid",
        num_rows="dynamic",
        placeholder="",
        column_config=COLUMN_TITLES,
        column_order=kind.row_fields,
    )
    state["datasets:typed"] = Sheet(given.name, edited)
    records = [
        (f"row {number}", [(name, row.get(name)) for name in kind.row_fields])
        for number, row in enumerate(edited, 1)
        if any(map(cell_text, row.values()))
    ]
    return sheet_of(records, given.name, notes=given.notes, kind=kind) if records else None


def _from_file(kind: type[BaseSpec]) -> Sheet | None:
    upload = st.file_uploader(
        f"A sheet with the columns: {', '.join(kind.row_fields)}",
        ["csv", "tsv", "txt", "md", "xlsx", "json", "jsonl", "ndjson"],
        max_upload_size=MAX_BYTES // 10**6,
        help=f"A row may also set: {', '.join(name for name in COLUMNS if name not in REQUIRED)}.",
    )
    if not upload:
        st.session_state.pop("datasets:uploaded", None)
        return None
    read_as, held = st.session_state.get("datasets:uploaded", (None, None))
    sheet: Sheet = (
        held if read_as == (upload.file_id, kind) else read_sheet(upload.getvalue(), upload.name, kind=kind)
    )
    st.session_state["datasets:uploaded"] = (upload.file_id, kind), sheet
    shown = [{name: str(value) for name, value in row.items()} for row in sheet.rows[:PREVIEW_ROWS]]
    st.dataframe(shown, column_config=COLUMN_TITLES, placeholder="")
    if len(sheet.rows) > PREVIEW_ROWS:
        st.caption(f"The first {PREVIEW_ROWS} of {len(sheet.rows):,} rows.")
    return sheet


def _generate(make_spec: Callable[[], Spec]) -> None:
    fields = {"topic": form.text("topic", "Topic", placeholder="Running a small restaurant")}
    labels = {"assistants": "Assistant roles", "users": "User roles", "tasks": "Tasks for each pair"}
    for column, (name, label) in zip(st.columns(3), labels.items(), strict=True):
        fields[name] = form.field(column.number_input, name, label, step=1)
    if not st.button(
        "Generate rows", help="The sidebar's model writes them. You can change them before the start."
    ):
        return
    from camel_core.batches.sheets.generating import SheetShape, generate_sheet

    shape, spec = build(SheetShape, fields), make_spec()
    session.permit(spec)
    bar = st.progress(0.0, "Thinking of roles and tasks")

    def show(rows: int) -> None:
        bar.progress(rows / shape.rows, f"{rows:,} of {shape.rows:,} rows")

    try:
        st.session_state["datasets:generated"] = generate_sheet(
            shape, spec, session.connections(), session.watcher(stored=False), show
        )
    finally:
        bar.empty()
    st.rerun()


def preview(sheet: Sheet, make_spec: Callable[[], Spec]) -> None:
    for note in sheet.notes:
        st.warning(literal(note), icon=":material/info:")
    st.info(literal(str(estimate(sheet.rows, make_spec()))), icon=":material/calculate:")
