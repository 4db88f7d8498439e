"""Getting a task sheet: typed into a grid, uploaded, or generated from a topic."""

import time
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import streamlit as st

from camel_core.batches.estimate import estimate
from camel_core.batches.sheets.columns import COLUMNS, REQUIRED
from camel_core.batches.sheets.sheet import MAX_BYTES, Layout, Sheet, cells_of, read_sheet, sheet_of
from camel_core.log.criteria import Rubric
from camel_core.log.experiments import Experiment
from camel_core.log.specs import Spec
from camel_core.store.batches import Row
from camel_core.workspace.tables.cells import cell_text
from pages.batch.generating import finished_sheet, generator_fields
from pages.shell.form import Form
from pages.shell.notices import literal, plain_errors
from pages.shell.presets import fill_undoably, undo_buttons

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
    "background": st.column_config.TextColumn("Customer's background", width="large"),
    "script": st.column_config.TextColumn("First lines", help="Optional: said as written, one a line."),
    "expected": st.column_config.TextColumn("Expected", help="Optional: a text that the answer must hold."),
}
_NARROW = {"task": st.column_config.TextColumn("Situation", width="small")}
_OPTIONAL = "background", "script", "expected"
DEFAULTS = {"source": GRID, "topic": "", "assistants": 3, "users": 3, "tasks": 2, "customers": 10}
form = Form("sheet", DEFAULTS | {"typed": asdict(Sheet("Typed rows", EXAMPLES))}, persistent=True)
# A form of its own, or the file would be stored again at every change of another field.
uploaded = Form("sheet upload", {"file": None}, persistent=True)


def choose_sheet(layout: Layout, make_spec: Callable[[], Spec]) -> Sheet | None:
    """Draws the ways to get rows, and returns the sheet, or None while there is none."""
    with st.container(), plain_errors():
        # Only on this tab, since generated rows replace any that the person is typing.
        if form.get("source") == GENERATE and (generated := finished_sheet()):
            fill_undoably(form, form.to_state({"typed": asdict(generated)}))
            form.fill({"source": GRID})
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
            return _from_grid(layout)
        if source == UPLOAD:
            return _from_file(layout)
        generator_fields(form, layout, make_spec)
    return None


def _column_names(layout: Layout) -> tuple[str, ...]:
    return ("task", "background", "script") if layout.has_customers else layout.kind.row_fields


def _from_grid(layout: Layout) -> Sheet | None:
    """Draws the editable grid, and returns its filled rows as a sheet."""
    state, typed = st.session_state, form.get("typed")
    # st.data_editor keeps only the edits to its `initial` rows, and loses them while it is hidden.
    # A new key restarts it from the form's rows, which is also needed when those were changed elsewhere.
    key, initial, last_drawn = state.get("datasets:grid", ("", None, None))
    if typed != last_drawn or key not in state:
        key, initial = f"datasets:grid {time.time_ns()}", Sheet(**typed)
    columns = (*_column_names(layout), "expected")
    cells: list[Row] = st.data_editor(
        [dict.fromkeys([*REQUIRED, *_OPTIONAL], "") | row for row in initial.rows or [{}]],
        key=key,
        num_rows="dynamic",
        placeholder="",
        column_config=COLUMN_TITLES | (_NARROW if layout.has_customers else {}),
        column_order=columns,
    )
    edited = [
        {name: cell_text(cell) for name, cell in row.items() if cell or name not in _OPTIONAL}
        for row in cells
    ]
    if edited != typed["rows"]:
        form.fill({"typed": asdict(Sheet(initial.name, edited))})
    state["datasets:grid"] = key, initial, form.get("typed")
    undo_buttons(form, "Bring back my earlier rows")
    records = [
        (f"row {number}", [(name, row.get(name)) for name in columns])
        for number, row in enumerate(edited, 1)
        if any(row.values())
    ]
    return sheet_of(records, initial.name, notes=initial.notes, layout=layout) if records else None


def _keep_upload(key: str) -> None:
    """Copies an upload into the form, since Streamlit drops it once its field is no longer drawn."""
    if upload := st.session_state[key]:
        file = {"id": upload.file_id, "name": upload.name, "data": b64encode(upload.getvalue()).decode()}
        uploaded.fill({"file": file})


def _from_file(layout: Layout) -> Sheet | None:
    """Draws the upload and a preview, and returns the sheet. It is read again when the layout changes."""
    file = uploaded.get("file")
    key = uploaded.key(f"after {file and file['id']}")  # a new key empties the field
    st.file_uploader(
        f"A sheet with the columns: {', '.join(_column_names(layout))}",
        ["csv", "tsv", "txt", "md", "xlsx", "json", "jsonl", "ndjson"],
        max_upload_size=MAX_BYTES // 10**6,
        help=f"A row may also set: {', '.join(name for name in COLUMNS if name not in REQUIRED)}.",
        key=key,
        on_change=_keep_upload,
        args=(key,),
    )
    if not file:
        st.session_state.pop("datasets:uploaded", None)
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(literal(file["name"]))
        st.button("Remove", type="tertiary", on_click=uploaded.fill, args=({"file": None},))
    sheet: Sheet
    read_as, sheet = st.session_state.get("datasets:uploaded", (None, None))
    if read_as != (file["id"], layout):
        sheet = read_sheet(b64decode(file["data"]), file["name"], layout=layout)
        st.session_state["datasets:uploaded"] = (file["id"], layout), sheet
    shown = [{name: str(value) for name, value in cells_of(row).items()} for row in sheet.rows[:PREVIEW_ROWS]]
    st.dataframe(shown, column_config=COLUMN_TITLES, placeholder="")
    if len(sheet.rows) > PREVIEW_ROWS:
        st.caption(f"The first {PREVIEW_ROWS} of {len(sheet.rows):,} rows.")
    return sheet


def preview(sheet: Sheet, spec: Spec, experiment: Experiment, rubric: Rubric | None) -> None:
    """Shows a sheet's notes, its set-ups, and an estimate of what the batch will take."""
    for note in sheet.notes:
        st.warning(literal(note), icon=":material/info:")
    if len(experiment.arms) > 1:
        st.caption(literal(f"Set-ups: {'; '.join(arm.name for arm in experiment.arms)}."))
        if not (rubric or spec.files):
            st.warning(
                "Without criteria, the report cannot say which set-up is better. You can add them later."
            )
    st.info(literal(str(estimate(sheet.rows, spec, experiment, rubric))), icon=":material/calculate:")
