import csv
import io
import json
import unicodedata
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from camel_core.batches.sheets import sheet
from camel_core.batches.sheets.sheet import read_sheet, settings_of
from camel_core.errors import InputError
from camel_core.workspace.formats import xlsx

ROWS = [
    {"assistant": "Chef", "user": "Café owner", "task": 'Plan a "menu", cheap; quick.', "turns": 2},
    {"assistant": "Joiner", "user": "Teacher", "task": "Build a desk.\nIn oak."},
]
GRID = [["assistant", "user", "task", "turns"], *([*row.values()] for row in ROWS)]


def delimited(grid, delimiter=",", encoding="utf-8", before=""):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(grid)
    return (before + text.getvalue()).encode(encoding)


def workbook(*grids, merged=()):
    book = Workbook()
    for grid in grids:
        page = book.create_sheet()
        for row in grid:
            page.append(row)
    for area in merged:
        page.merge_cells(area)
    book.save(file := io.BytesIO())
    return file.getvalue()


SAVED = {
    "plain.csv": delimited(GRID),
    "semicolons.csv": delimited(GRID, ";", "cp1252"),
    "excel.txt": delimited(GRID, "\t", "utf-16"),
    "declared.csv": delimited(GRID, "|", "utf-8-sig", "sep=|\r\n"),
    "titled.csv": delimited([["Tasks"], [], *GRID[:2], ["", "", ""], GRID[0], GRID[2]]),
    "headings.csv": delimited([[" Assistant Role", "USER_ROLE ", "Task\xa0prompt", "Turn limit"], *GRID[1:]]),
    "pasted.csv": b"```csv\n" + unicodedata.normalize("NFD", delimited(GRID).decode()).encode() + b"```\n",
    "book.xlsx": workbook([["Read me"]], [["Spring"], [], *([None, *row] for row in GRID)]),
    "list.json": json.dumps(ROWS).encode("utf-16"),
    "wrapped.json": json.dumps({"version": 1, "tasks": ROWS}).encode(),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, ROWS)).encode("utf-8-sig"),
    **{
        f"pandas-{orient}.json": pd.DataFrame(ROWS).to_json(orient=orient).encode()
        for orient in ("columns", "index", "split", "table", "records")
    },
    "chat.md": (
        "Here are the tasks:\n\n| **Assistant** | User | Task | Turns |\n|:--|---|:-:|--:|\n"
        '| Chef | Café owner | Plan a "menu", cheap; quick. | 2 |\n'
        "| Joiner | Teacher | Build a desk.<br>In oak. | |\n\n"
        "| Cost | Time | Risk |\n|-|-|-|\n| a | b | c |\nMore?"
    ).encode(),
    "ruled.csv": delimited([GRID[0], ["---"] * 4, *GRID[1:]]),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(name):
    assert read_sheet(SAVED[name], name).rows == ROWS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("Chef,Owner,Cook", "has no header"),
        ("assistant,user,task\n", "has no rows"),
        ("assistant,task\na,c", "no user among"),
        ("assistant,user,task\na,b,c\n\na,,c", "row 4: The user role is empty"),
        ("assistant,user,task\na,b,Cook, then serve", "row 2 has 'then serve' in a column without a heading"),
        ('assistant,user,task\na,b,"Cook\na,b,c', "row 2 has a quotation mark"),
        ("assistant,user,task,Task prompt\na,b,c,d", "both give the task"),
        ("assistant,user,task,turns\na,b,c,few", "row 2: The turn limit is 'few'"),
        ("assistant;user;task;turns\na;b;c;1.000", "two ways"),
        ("assistant,user,task\na,b,#REF!", "spreadsheet error"),
        ("assistant,user,task,critic,critic role\na,b,c,2, Human ", "human critic"),
        ('{"assistant": "a", "user": "b", "task": "c"}\n{"assistant": ', "line 2"),
        ('[{"assistant": "a", "user": "b", "task": ["c"]}]', "entry 1: The task is a list"),
        ("PK\x03\x04 and no more", "damaged"),
    ],
)
def test_what_is_unclear_is_refused_with_its_place(text, words):
    with pytest.raises(InputError, match=words):
        read_sheet(text.encode(), "sheet")


@pytest.mark.parametrize("cell", ["1200", "1200,0", "1,200", "1.200", "1\xa0200", "1.2E+03", "１２００"])
def test_a_whole_number_in_any_dress(cell):
    assert read_sheet(f"assistant;user;task;seed\na;b;c;{cell}".encode(), "sheet.csv").rows[0]["seed"] == 1200


def test_a_sheet_cannot_choose_models_servers_or_tools_and_is_told_so():
    text = (
        "assistant,user,task,model,base_url,tools_from,review\na,b,c,local:m.gguf,http://127.0.0.1:1,t.py,yes"
    )
    sheet = read_sheet(text.encode(), "sheet.csv")
    assert settings_of(sheet.rows[0]) == {"assistant": "a", "user": "b", "task": "c"}
    assert "'model', 'base_url', 'tools_from', 'review'" in sheet.notes[0]


def test_defaults_fill_in_and_one_column_may_hold_commas():
    sheet = read_sheet(b"Task\nCook, then serve\n", "sheet.csv", {"assistant": "Chef", "user": "Guest"})
    assert sheet.rows == [{"assistant": "Chef", "user": "Guest", "task": "Cook, then serve"}]


def cells_of(data, name="sheet", **defaults):
    return [tuple(row.values()) for row in read_sheet(data, name, defaults).rows]


@pytest.mark.parametrize(
    ("text", "task"),
    [
        ('task\tseed\n"To be" is a quotation\t', '"To be" is a quotation'),
        ('task\tseed\n"Never closed\t\n', '"Never closed'),
        ('task\tseed\n"One" or "two"\t\n', '"One" or "two"'),
        ('task\tseed\n"Quoted\tby ""Excel"""\t\n', 'Quoted\tby "Excel"'),
        ('| Task |\n|---|\n| "To be" \\| not, then |', '"To be" | not, then'),
        ("Task | Seed\n--- | ---\nCook | ", "Cook"),
        ('task\n"Fill in:\n| Task | User |\n|---|---|\n"', "Fill in:\n| Task | User |\n|---|---|"),
        ('{"task": ["Cook"]}', "Cook"),
    ],
)
def test_signs_in_a_cell_are_part_of_its_text(text, task):
    assert cells_of(text.encode(), assistant="a", user="b") == [("a", "b", task)]


def test_a_merged_cell_counts_in_every_row_that_it_covers():
    grid = [
        ["Spring tasks"],
        ["assistant", "user", "task", None, "turns"],
        ["Chef", "Guest", "Cook.", None, 2],
        [None, "Owner", "Shop."],
        ["Woodwork"],
        ["Joiner", None, "Saw."],
        [],
        ["Guide", "Student", "Walk."],
    ]
    data = workbook(grid, merged=["A1:E1", "C2:D2", "A3:A4", "C3:D3", "E3:E4", "A5:E5", "A6:B7", "C6:C7"])
    assert cells_of(data) == [
        ("Chef", "Guest", "Cook.", 2),
        ("Chef", "Owner", "Shop.", 2),
        ("Joiner", "Joiner", "Saw."),
        ("Guide", "Student", "Walk."),
    ]
    assert "Row 5 is one cell across the whole table, and is not used." in read_sheet(data, "f").notes


def test_formatted_empty_rows_are_never_parsed_and_the_rest_keep_their_numbers():
    book = Workbook()
    book.active.append(GRID[0])
    for number in range(2, 900):
        book.active.cell(number, 1).number_format = "0.00"
        book.active.row_dimensions[number + 1000].height = 30
    book.active.append(["Chef", "Guest"])
    book.save(file := io.BytesIO())
    given = zipfile.ZipFile(file)
    lean = xlsx._prepare_for_calamine({path: given.read(path) for path in given.namelist()}, "f")
    assert zipfile.ZipFile(lean).read("xl/worksheets/sheet1.xml").count(b"<row ") == 2
    with pytest.raises(InputError, match="row 900: The task is empty"):
        read_sheet(file.getvalue(), "f")


def test_excels_line_ends_and_formulas_without_a_result():
    assert cells_of(workbook([GRID[0], ["a", "b", "One_x000D_\ntwo"]])) == [("a", "b", "One\ntwo")]
    with pytest.raises(InputError, match="row 2: The turns cell is a formula with no result"):
        read_sheet(workbook([GRID[0], ["a", "b", "c", "=1+1"]]), "f")


def test_a_sheet_past_the_limits_is_refused(monkeypatch):
    monkeypatch.setattr(sheet, "MAX_ROWS", 1)
    with pytest.raises(InputError, match="more than 1 rows"):
        read_sheet(SAVED["plain.csv"], "plain.csv")
    monkeypatch.setattr(sheet, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="larger than"):
        read_sheet(SAVED["plain.csv"], "plain.csv")


TEXT = st.text("ab ,;|\t\n\"'é水{}[]", max_size=20).map(lambda text: f"x{text}x")
NAME = TEXT.map(lambda text: " ".join(text.split()))


@given(
    st.lists(st.tuples(NAME, NAME, TEXT), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_is_written_is_read_back(cells, delimiter, encoding):
    data = delimited([["Assistant", "User", "Task"], *cells], delimiter, encoding)
    assert [tuple(row.values()) for row in read_sheet(data, "sheet.csv").rows] == cells


@given(st.sampled_from(sorted(SAVED)), st.integers(0, 6000), st.integers(0, 8), st.binary(max_size=8))
def test_a_damaged_sheet_is_read_or_refused_plainly(name, at, length, junk):
    data = SAVED[name]
    at %= len(data)
    try:
        rows = read_sheet(data[:at] + junk + data[at + length :], name).rows
    except InputError as error:
        assert name in str(error)
    else:
        assert rows
        assert all(row["assistant"] and row["user"] and row["task"] for row in rows)
