"""Shows what the agents will see of a file, and lets the person say where its tables stand."""

import math
from collections.abc import Callable

import streamlit as st

from camel_core.log.attachments import Attachment
from camel_core.workspace import shown
from camel_core.workspace.contents import Contents, Table
from pages.shell.notices import literal, plain_errors

CHARACTERS_PER_PART = 50_000
ROWS_SHOWN = 1000
NOTES_SHOWN = 50
_RANGES_HELP = (
    "One table a line, such as A5:F20 or Sales!A5:F20. Its first row is the header: add headers=2 for two, "
    "or headers=0 for none. Add all-rows to keep subtotals as data."
)


@st.dialog("What the agents will see", width="large")
def show_reading(file: Attachment, replace_file: Callable[[Attachment], None]) -> None:
    """Shows a file as it was read. If the person corrects its tables, `replace_file` gets the new one."""
    from camel_core.workspace.reading import read

    contents = read(file)
    st.markdown(f"**{literal(file.name)}**: {literal(contents.size)}")
    if notes := contents.notes[:NOTES_SHOWN]:
        with st.expander("What was assumed or left out", expanded=len(notes) < 5):
            st.markdown("\n".join(f"- {literal(note)}" for note in notes))
    if text := shown.text_in(contents):
        _show_text_in_parts(text)
    if contents.tables:
        titles = {shown.title_of(table): table for table in contents.tables}
        title = st.selectbox("Table", titles) if len(titles) > 1 else next(iter(titles))
        _show_table(titles[title])
    if any(table.cell_range for table in contents.tables) or file.ranges:
        _ask_for_ranges(file, contents, replace_file)


def _show_text_in_parts(text: str) -> None:
    count = math.ceil(len(text) / CHARACTERS_PER_PART)
    part = st.number_input(f"Part, of {count}", 1, count) if count > 1 else 1
    with st.container(height=360 if len(text) > 600 else "content", border=True, key="read-text"):
        st.text(text[(part - 1) * CHARACTERS_PER_PART : part * CHARACTERS_PER_PART])


def _show_table(table: Table) -> None:
    """Shows a table's first rows as they were read, and the titles and remarks that were set apart."""
    cut_note = f". The first {ROWS_SHOWN:,} are shown" if len(table.rows) > ROWS_SHOWN else ""
    st.caption(literal(shown.title_of(table) + cut_note))
    rows = table.rows[:ROWS_SHOWN]
    cells = {
        column.name: ["" if row[index] is None else str(row[index]) for row in rows]
        for index, column in enumerate(table.columns)
    }
    labels = dict(zip(cells, shown.headings_of(table), strict=True))
    st.dataframe(cells, column_config=labels, hide_index=True)
    if lines := shown.titles_and_remarks(table):
        st.caption("Not among its rows")
        st.text(lines[:CHARACTERS_PER_PART])


def _ask_for_ranges(file: Attachment, contents: Contents, replace_file: Callable[[Attachment], None]) -> None:
    """Draws the form in which the person corrects the cell ranges of a file's tables."""
    from camel_core.workspace.reading import attach

    assumed = [table.cell_range for table in contents.tables if table.cell_range]
    with st.form("ranges", border=False):
        lines = st.text_area("Where the tables stand", "\n".join(assumed), help=_RANGES_HELP).splitlines()
        is_submitted = st.form_submit_button("Read it so")
    if is_submitted:
        typed = [line.strip() for line in lines if line.strip()]
        with plain_errors():
            replace_file(attach(file.name, file.data, file.path, _corrected_ranges(typed, assumed, file)))
            st.rerun()


def _corrected_ranges(typed: list[str], assumed: list[str], file: Attachment) -> tuple[str, ...]:
    """Returns the typed ranges of each worksheet that was corrected, now or earlier."""

    def worksheet_of(cell_range: str) -> str:
        return cell_range.rpartition("!")[0]

    added_or_removed = set(typed).symmetric_difference(assumed)
    corrected_worksheets = set(map(worksheet_of, added_or_removed.union(file.ranges)))
    return tuple(line for line in typed if worksheet_of(line) in corrected_worksheets)
