"""A table reads the same however it was kept."""

import csv
import io
import json
import zipfile
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from camel_core.errors import InputError
from camel_core.workspace.database import database_of
from camel_core.workspace.reading import attach, read
from tests.support.made_files import xlsx

HEADER = ["Date", "Shop", "Takings"]
ROWS = [("2025-01-31", "North", 1200.5), ("2025-02-03", "South", 80), ("2025-03-04", "East", -7.25)]
CLEAN = "Date,Shop,Takings\n2025-01-31,North,1200.5\n2025-02-03,South,80\n2025-03-04,East,-7.25\n"
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def contents(data, name="sales.csv"):
    return read(attach(name, data.encode() if isinstance(data, str) else data))


def column(*cells, separator="\t"):
    """Its kind, its values, and the summary."""
    found = contents(
        f"id{separator}x\n" + "".join(f"r{at}{separator}{cell}\n" for at, cell in enumerate(cells))
    )
    return found.tables[0].columns[1].kind, [row[1] for row in found.tables[0].rows], found.summary


SAME = {
    "clean.csv": CLEAN,
    "title.csv": "Sales report\nExported:,1 May 2025\n\n" + CLEAN,
    "padded title.csv": "Sales, first quarter,\n,,\n" + CLEAN,
    "blank rows.csv": CLEAN.replace("\n", "\n,,\n\n"),
    "margin.csv": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "total.csv": CLEAN + "Total,,1273.25\n\nSource: the tills\n",
    "unnamed total.csv": CLEAN + ",,1273.25\n",
    "subtotal.csv": CLEAN.replace("2025-03", ",Subtotal,1280.5\n2025-03")
    + "Grand total,,1273.25\nAverage,,424\n",
    "header again.csv": CLEAN.replace("2025-03", "Date,Shop,Takings\n2025-03"),
    "german.csv": "Date;Shop;Takings\n"
    "31.01.2025;North;1.200,50 €\n03.02.2025;South;80 €\n4.3.2025;East;-7,25 €\n",
    "american.csv": 'Date,Shop,Takings\n1/31/25,North,"$1,200.50"\n2/3/25,South,$80\n3/4/25,East,($7.25)\n',
    "british.csv": "Date|Shop|Takings\n"
    "31/01/2025|North|£1,200.50\n03/02/2025|South|£80\n04/03/2025|East|-£7.25",
    "named.tsv": "Date\tShop\tTakings\n"
    "31-Jan-25\tNorth\t1 200,5\nFeb 3, 2025\tSouth \t+80\n4 März 2025\tEast\t−7,25",
    "tabbed.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "records.json": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"count": 3, "data": RECORDS}),
    "list.jsonl": json.dumps(RECORDS),
    "day numbers.csv": "Date,Shop,Takings\n45688,North,1200.5\n45691,South,80\n45720,East,-7.25\n",
    "notes.csv": CLEAN + "\nNotes\nAll in pounds\n",
    "units.csv": CLEAN.replace("Takings\n", "Takings\n-,,£\n"),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_table_however_it_was_saved(name):
    [table] = contents(SAME[name], name).tables
    assert [(one.name, one.kind) for one in table.columns] == [
        ("date", "date"),
        ("shop", "text"),
        ("takings", "number"),
    ]
    assert table.rows == ROWS


def test_what_is_left_out_is_named():
    assert contents(CLEAN).summary == "3 rows, 3 columns"
    summary = contents("Sales\n" + CLEAN + "Total,,1273.25\n").summary
    assert "above row 2 is not data: “Sales”" in summary
    assert "Row 6 is a total and not data" in summary


def test_a_firm_called_total_is_data():
    assert len(contents("firm,land,staff\nShell,UK,90\nTotal,France,100\nBP,UK,70\n").tables[0].rows) == 3
    assert len(contents("firm,land,staff\nShell,UK,90\nBP,UK,70\nTotal,France,100\n").tables[0].rows) == 3
    assert len(contents("firm,litres\nBP,1\nBP,2\nTotal,3\nBP,4\nTotal,9\nBP,1\n").tables[0].rows) == 6


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("Shop,Q1,,Q2,\n,Units,Cost,Units,Cost\nA,1,2,3,4\nB,5,6,7,8",
         "shop q1_units q1_cost q2_units q2_cost", 2),
        ("Shop,Q1,\n,Units,Cost\nA,1,2\nB,5,6", "shop q1_units q1_cost", 2),
        (",value\n0,5\n1,6", "column_1 value", 2),
        ("name,town,\nAl,York,x\nBo,Hull,y", "name town column_3", 2),
        ("amount\n1,5\n2,25\n3", "amount", 3),
        ("task\nCook, then serve\nWash\nDry", "task", 3),
        ("task,owner\nBook the hall for June,Al\nAsk the band about their fee,", "task owner", 2),
        ("name,paid\nAl,pending\nBo,1\nCy,2\nDi,3", "name paid paid_note", 4),
    ],
)  # fmt: skip
def test_the_header_and_the_data_are_told_apart(text, names, rows):
    [table] = contents(text).tables
    assert ([one.name for one in table.columns], len(table.rows)) == (names.split(), rows)


def test_a_space_that_does_not_break_is_a_space():
    assert column("New\xa0York")[1] == ["New York"]


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["1,234", "2,345.5"], "number", [1234, 2345.5]),
        (["1,234", "2,5"], "number", [1.234, 2.5]),
        (["1.234", "1.234.567"], "number", [1234, 1234567]),
        (["1'234.5", "12,34,567", "1.5E+3", "5-", ".5"], "number", [1234.5, 1234567, 1500, -5, 0.5]),
        (["15%", "2.5 %"], "number", [15, 2.5]),
        (["5", "N/A", "-", "", "NULL", "#DIV/0!"], "number", [5, None, None, None, None, None]),
        (["007", "120"], "text", ["007", "120"]),
        (["+441134960000", "+441134960001"], "text", ["+441134960000", "+441134960001"]),
        (["12345678901234567890", "1"], "text", ["12345678901234567890", "1"]),
        (["1.2.10", "1.3.11"], "text", ["1.2.10", "1.3.11"]),
        (["NA", "EU", "None", "n/a"], "text", ["NA", "EU", "None", None]),
        (["2025-01-31T14:05:00Z", "1/2/2025 1:00 PM", "1/13/2025"], "date",
         ["2025-01-31 14:05:00", "2025-01-02 13:00:00", "2025-01-13 00:00:00"]),
        (["2025/1/31 00:00", "Monday, 3rd March 2025"], "date", ["2025-01-31", "2025-03-03"]),
    ],
)  # fmt: skip
def test_a_column_is_read_by_all_its_cells(cells, kind, values):
    assert column(*cells)[:2] == (kind, values)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["01/02/2025", "03/04/2025"], "“01/02/2025” may have the day or the month first"),
        (["13/02/2025", "02/13/2025", "03/04/2025"], "“03/04/2025” may have the day or the month first"),
        (["$5", "€6"], "mixes $ and €"),
        (["1", "2", "3", "4", "5-6"], "“5-6” is no number"),
    ],
)
def test_what_is_unclear_stays_text_and_is_named(cells, words):
    kind, values, summary = column(*cells)
    assert (kind, values, words in summary) == ("text", cells, True)


def test_an_unclear_mark_follows_the_other_columns_or_is_named():
    assert contents("a\tb\n1.200\t2,5\n").tables[0].rows == [(1200, 2.5)]
    _, values, summary = column("1.200", "5", separator=";")
    assert (values, "“1.200”, which is read as 1200" in summary) == ([1200, 5], True)
    assert "If you mean 1.2," in summary
    assert column("1.200", "5", separator=",")[1] == [1.2, 5]


@pytest.mark.parametrize(("cell", "is_in_doubt"), [("£1,000", False), ("€1,859", True), ("$1.200", True)])
def test_a_thousand_pounds_leave_no_doubt(cell, is_in_doubt):
    assert ("If you mean" in column(cell, "5", separator="\t")[2]) == is_in_doubt


def test_a_clear_amount_does_not_hide_an_unclear_one():
    assert "“$2.500”, which is read as 2.5" in column("$1,000", "$2.500", separator="\t")[2]


@pytest.mark.parametrize(("separator", "cure"), [(";", "four decimals"), ("\t", "without thousands marks")])
def test_the_advice_on_an_unclear_number_keeps_its_digits(separator, cure):
    assert cure in column("1.234", "5", separator=separator)[2]


def test_words_among_figures_are_kept_beside_them():
    [table] = contents("id,paid\na,1\nb,2\nc,3\nd,pending\n").tables
    assert [one.name for one in table.columns] == ["id", "paid", "paid_note"]
    assert table.rows[2:] == [("c", 3, None), ("d", None, "pending")]


def test_names_need_no_quotes():
    text = "Order,Unit Price (€),,Größe,unitPrice,2024,Margin %,Имя,order\n" + "a,b,c,d,e,f,g,h,i\n" * 2
    [table] = contents(text, "data/2024 Sales.csv").tables
    assert table.name == "table_2024_sales"
    assert [one.name for one in table.columns] == (
        "order_ unit_price column_3 grosse unit_price_2 column_2024 margin_percent имя order_2".split()
    )


def test_a_first_row_of_figures_is_data_but_one_of_years_is_not():
    assert contents(CLEAN.partition("\n")[2]).tables[0].rows == ROWS
    assert contents("Shop,2023,2024\nNorth,5,6\n").tables[0].rows == [("North", 5, 6)]


def test_each_worksheet_is_a_table():
    def change(book):
        book["Old"].sheet_state = "hidden"
        book["Staff"].merge_cells("A2:A3")

    dated = [(date.fromisoformat(day), *rest) for day, *rest in ROWS]
    data = xlsx(
        change,
        Sheet1=[["Sales"], [], HEADER, *dated, ["Total", None, "=SUM(C4:C6)"]],
        Staff=[["Shop", "Code", "Start"], ["North", "007", datetime(2025, 1, 2, 9)], [None, "120", None]],
        Empty=[],
        Old=[HEADER, *ROWS],
    )
    found = contents(data, "shops.xlsx")
    assert {table.name: table.rows for table in found.tables} == {
        "shops_sheet1": ROWS,
        "staff": [("North", "007", "2025-01-02 09:00:00"), ("North", "120", None)],
    }
    assert "hidden worksheet “Old”" in found.summary


def test_a_workbook_is_read_as_it_is_shown():
    def change(book):
        for row in book["S"]["A2:B3"]:
            row[0].number_format, row[1].number_format = "00000", "0.0%"

    rows = [["Zip", "Share", "Cost", "Tax"], [2134, 0.07, "#DIV/0!", "=C2/5"], [90210, 0.12345, 4, 1]]
    found = contents(xlsx(change, S=rows), "a.xlsx")
    assert found.tables[0].rows == [("02134", 7, None, None), ("90210", 12.345, 4, 1)]
    assert [one.unit for one in found.tables[0].columns] == ["", "%", "", ""]
    assert "1 error such as #DIV/0!" in found.summary
    assert "1 formula with no result" in found.summary


def test_a_cell_far_outside_the_table_is_named_and_mere_formatting_is_not():
    def formatted(book):
        book["S"]["XFD2"].number_format = book["S"]["XFD1048576"].number_format = "0.00"

    assert contents(xlsx(formatted, S=[HEADER, *ROWS]), "a.xlsx").tables[0].rows == ROWS
    with pytest.raises(InputError, match="1,048,576 rows and 16,384 columns"):
        contents(xlsx(lambda book: book["S"].cell(1048576, 16384, "x"), S=[HEADER, *ROWS]), "a.xlsx")


def test_a_text_that_many_cells_share_counts_for_each(monkeypatch):
    given = zipfile.ZipFile(io.BytesIO(xlsx(S=[["Text"], *[[0]] * 200])))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as shared:
        shared.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 1000}</t></si></sst>")
        for path in set(given.namelist()) - {"xl/sharedStrings.xml"}:
            shared.writestr(path, given.read(path).replace(b't="n"', b't="s"'))
    data = file.getvalue()
    assert contents(data, "b.xlsx").tables[0].rows == [("x" * 1000,)] * 200
    monkeypatch.setattr("camel_core.workspace.formats.xlsx.MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(InputError, match="more than 100,000 characters"):
        contents(data, "a.xlsx")


CELLS = [
    "",
    "Total",
    "1",
    "2",
    "3",
    "1,5",
    "1.200",
    "0",
    "date",
    "45000",
    "01/02/2025",
    "-",
    "x",
    "(kg)",
    "# a",
    "b:",
    "5%",
]


@given(st.lists(st.lists(st.sampled_from(CELLS) | st.text(max_size=4), max_size=4), max_size=7))
def test_any_rows_are_loaded_or_refused_plainly(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    try:
        database = database_of([attach("any.csv", text.getvalue().encode())])
    except InputError as error:
        assert "any.csv" in str(error)
    else:
        [table] = database.tables
        names = ", ".join(one.name for one in table.columns)
        assert len(database.query(f"SELECT {names} FROM {table.name}").rows) == len(table.rows)
