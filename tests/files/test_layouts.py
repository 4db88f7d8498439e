"""Sheets as people lay them out: several tables, totals, marks, times and corrections."""

import sqlite3
from datetime import date, time, timedelta

import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from camel_core.errors import InputError
from camel_core.workspace.database import database_of
from camel_core.workspace.reading import attach, read
from camel_core.workspace.schema import schema_of
from camel_core.workspace.shown import as_json
from tests.support.made_files import xlsx

SHOPS, SHOP_ROWS = "Shop,Takings\nYork,120\nHull,85\n", [("York", 120), ("Hull", 85)]


def contents(data, name="a.csv", *ranges):
    return read(attach(name, data.encode() if isinstance(data, str) else data, ranges=ranges))


def rows_of(data, name="a.csv", *ranges):
    return [table.rows for table in contents(data, name, *ranges).tables]


@pytest.mark.parametrize(
    "text",
    [
        f"{SHOPS}\nProduct,Units\nTea,4\nJam,7\nOil,9\n",
        f"Takings by shop\n{SHOPS}Units by product\nProduct,Units\nTea,4\nJam,7\nOil,9\n",
        f"Author:,Al\nMade:,1 May 2025\n\n{SHOPS}Total,205\n\n\nUnits sold\n"
        "Product,Units\nTea,4\nJam,7\nOil,9\n",
        "Shop,Takings,,Product,Units\nYork,120,,Tea,4\nHull,85,,Jam,7\n,,,Oil,9\n",
    ],
)
def test_a_sheet_may_hold_several_tables(text):
    assert rows_of(text) == [SHOP_ROWS, [("Tea", 4), ("Jam", 7), ("Oil", 9)]]
    assert contents(text).notes[0].startswith("It is read as 2 tables")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (f"{SHOPS}\nBath,60\nEly,7\n", 4),
        ("Shop,Takings\nYork,1\nBath,closed\nHull,2\nRye,3\nWem,4\n\nEly,closed\nDeal,5\nLooe,6\n", 8),
        ("Shop,Units,Cost,,Units,Cost\nYork,1,2,,3,4\nHull,5,6,,7,8\n", 2),
        ("Name,Town\nAl,York\nBo,Hull\n\nCy,Ely\nDi,Rye\n", 4),
    ],
)
def test_a_gap_alone_starts_no_table(text, count):
    assert list(map(len, rows_of(text))) == [count]


def test_tables_with_one_header_are_told_apart_by_their_titles_and_offered_as_one():
    file = attach("a.csv", f"Year 2024\n{SHOPS}\nYear 2025\n{SHOPS}".encode())
    assert [table.name for table in read(file).tables] == ["year_2024", "year_2025"]
    assert database_of([file]).query("SELECT sum(takings) FROM year_2024_to_year_2025").rows == [(410,)]


@pytest.mark.parametrize(
    "text",
    [
        "Shop,Takings\nYork,100\nHull,200\nBath,300\n",
        "Shop,Units,Takings\nYork,11,137.5\nHull,23,287.5\nRye,7,87.5\nBath,41,512.5\n",
        "Team,Name,Takings\nNorth,Al,10\n,Bo,20\n,Cy,30\n,Di,60\n",
        "Group,Units\n1,10\n,20\n2,30\n,60\n",
        "Firm,Town,Paid\nAcme,York,10\nBolt,Hull,20\nTotal Care,Ely,30\n",
        "Firm,Paid\nAcme,10\nBolt,20\nTotal Care,30\nDart,5\n",
    ],
)
def test_a_row_that_happens_to_equal_a_sum_is_data(text):
    assert len(rows_of(text)[0]) == text.count("\n") - 1


def test_a_doubtful_total_is_kept_and_named():
    found = contents("Place,Votes\nEast,1204\nWest,377\nNorth,58\nIsland,1639\n")
    assert (
        len(found.tables[0].rows) == 4 and "Row 5 equals the sum of the others, and is kept" in found.summary
    )


@pytest.mark.parametrize("place", [1, 4])
def test_a_total_under_any_name_is_known_by_its_sums_and_can_still_be_asked_for(place):
    lines = ["Place,Yes,No,Share", "East,1204,811,59.8", "West,377,402,48.4", "North,58,19,75.3"]
    lines.insert(place, "Island,1639,1232,57.1")
    database = database_of([attach("votes.csv", "\n".join(lines).encode())])
    assert database.query("SELECT sum(yes) FROM votes").rows == [(1639,)]
    assert "votes_totals has the columns of votes, and its rows of totals: 'Island'" in schema_of(database)
    found = database.query("SELECT share FROM votes_totals")
    assert (found.rows, found.read) == ([(57.1,)], {("votes", "share")})


def test_what_follows_an_invoices_subtotal_is_no_item():
    text = "Item,Units,Amount\nTea,2,10.00\nJam,1,5.00\nSubtotal,,15.00\nVAT,,3.00\nTotal due,,18.00\n"
    assert rows_of(text) == [[("Tea", 2, 10), ("Jam", 1, 5)]]
    assert "Total due | 18.00" in as_json(contents(text))["text"]


def test_headings_of_groups_become_a_column():
    text = "Shop,Units,Cost\nNorth,,\nYork,1,2\nHull,3,4\nNorth total,4,6\n\nSouth,,\nRye,5,6\n"
    assert rows_of(text) == [[("York", 1, 2, "North"), ("Hull", 3, 4, "North"), ("Rye", 5, 6, "South")]]


def test_lines_that_describe_a_series_are_no_data():
    days = "".join(f"2025-01-{day:02},{day},{day * 2}\n" for day in range(1, 9))
    [table] = contents(f",Rain,Sun\nUnit,mm,hours\nStation,14,15\nSource,gauge,meter\n{days}").tables
    assert len(table.rows) == 8 and [column.kind for column in table.columns] == ["date", "number", "number"]


def test_a_header_of_three_rows_follows_its_merged_cells():
    def merge(book):
        for cells in ("B1:E1", "B2:C2", "D2:E2"):
            book["S"].merge_cells(cells)

    rows = [["", "Votes"], ["", "Yes", "", "No"], ["Place", "no.", "%", "no.", "%"], ["East", 6, 60, 4, 40]]
    [table] = contents(xlsx(merge, S=rows), "a.xlsx").tables
    assert [column.heading for column in table.columns][1::3] == ["Votes Yes no.", "Votes No %"]


def test_a_merged_figure_is_counted_once():
    rows = [["Name", "Room", "Rent"], ["Al", "Loft", 500], ["Bo"], ["Cy", "Den", 300]]

    def merge(book):
        book["S"].merge_cells("B2:B3")
        book["S"].merge_cells("C2:C3")

    assert rows_of(xlsx(merge, S=rows), "a.xlsx") == [
        [("Al", "Loft", 500), ("Bo", "Loft", None), ("Cy", "Den", 300)]
    ]


@pytest.mark.parametrize("marked", ["47.50*", "47.50 †", "47.50 (a)", "47.50[1]", "47.50¹", "£47.50**"])
def test_a_figure_with_a_mark_is_a_figure(marked):
    [table] = contents(f"Item,Price\nTea,{marked}\nJam,2.50\n").tables
    assert [row[1] for row in table.rows] == [47.5, 2.5] and table.rows[0][2] in marked


def test_one_odd_amount_does_not_make_its_column_text():
    found = contents("Item,Price\nA,1.50\nB,2.25\nC,3.10\nD,4.00\nE,about 40\n")
    assert (
        found.tables[0].rows[-2:] == [("D", 4, None), ("E", None, "about 40")] and "about 40" in found.summary
    )


def test_lengths_of_time_are_hours():
    def format_them(book):
        for cell in book["S"]["B"][1:]:
            cell.number_format = "[h]:mm"

    rows = [
        ["Name", "Worked", "Break"],
        ["Al", timedelta(hours=26.5), time(0, 45)],
        ["Bo", timedelta(hours=7), time(1)],
    ]
    expected = [[("Al", 26.5, "00:45:00", 0.75), ("Bo", 7, "01:00:00", 1)]]
    assert rows_of(xlsx(format_them, S=rows), "a.xlsx") == expected
    assert rows_of("Name,Worked,Break\nAl,26:30:00,00:45:00\nBo,07:00:00,01:00:00\n") == expected


def test_dates_from_1904_currencies_and_hidden_rows_read_as_they_are_seen():
    def change(book):
        book.epoch = CALENDAR_MAC_1904
        book["S"].row_dimensions[3].hidden = True
        for _, pounds, euros in book["S"]["A2:C3"]:
            pounds.number_format, euros.number_format = '"£"#,##0.00', "#,##0.00\\ [$€-407];[Red]-#,##0.00"

    rows = [["Day", "Paid", "Due"], [date(2025, 1, 31), 1200.125, -3], [date(2025, 2, 1), 5, 4]]
    found = contents(xlsx(change, S=rows), "a.xlsx")
    assert found.tables[0].rows == [("2025-01-31", 1200.125, -3), ("2025-02-01", 5, 4)]
    assert [column.unit for column in found.tables[0].columns] == ["", "£", "€"]
    assert found.notes == ["The sheet hides or filters out 1 row, counted here too."]


def test_a_worksheet_of_notes_is_text():
    notes = [["About"], [], ["The takings leave out tax."], [], ["Ask Al for more."]]
    found = contents(xlsx(Data=[["Shop", "Takings"], *SHOP_ROWS], Notes=notes), "a.xlsx")
    assert [table.rows for table in found.tables] == [SHOP_ROWS]
    assert found.sections[0].where == "Notes" and "leave out tax" in found.sections[0].text


def test_the_range_that_was_assumed_can_be_corrected():
    text = f"Report\n\n{SHOPS}Total,205\n"
    assert contents(text).tables[0].cell_range == "A3:B5"
    assert rows_of(text, "a.csv", "A3:B5") == [SHOP_ROWS]
    assert rows_of(text, "a.csv", "a3:b6") == [[*SHOP_ROWS, ("Total", 205)]]
    assert rows_of(text, "a.csv", "A4:B5 headers=0") == [SHOP_ROWS]
    assert len(rows_of(f"{SHOPS}Total,205\nRye,1\n", "a.csv", "A1:B5 all-rows")[0]) == 4
    book = xlsx(One=[["Shop", "Takings"], *SHOP_ROWS], Two=[["Shop", "Takings"], *SHOP_ROWS])
    assert rows_of(book, "a.xlsx", "two!A1:B2") == [SHOP_ROWS, SHOP_ROWS[:1]]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("5-9", "is no range of cells"),
        ("A20:B30", "no rows of data in A20:B30"),
        ("X!A1:B3", "no worksheet for"),
    ],
)
def test_a_wrong_range_is_refused(given, words):
    with pytest.raises(InputError, match=words):
        contents(SHOPS, "a.csv", given)


def test_an_sqlite_file_gives_its_tables_and_runs_none_of_its_views(tmp_path):
    connection = sqlite3.connect(path := tmp_path / "shop.db")
    connection.executescript(
        """PRAGMA journal_mode = WAL;
        CREATE TABLE "Shop Sales" (shop, takings, photo); CREATE TABLE staff (name);
        INSERT INTO "Shop Sales" VALUES ('York', 1.5, x'0001'), ('Total', 1.5, NULL);
        CREATE VIEW endless AS
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT * FROM n;"""
    )
    connection.close()
    found = contents(path.read_bytes(), "shop.db")
    rows = [("York", 1.5, "[2 bytes]"), ("Total", 1.5, None)]
    assert {table.name: table.rows for table in found.tables} == {"shop_sales": rows, "staff": []}
    assert "“endless” is a view" in found.summary


def test_among_many_tables_a_small_model_is_shown_those_with_the_questions_words():
    sheets = {
        f"S{at}": [[f"Name {at}", *(f"Figure {at} {n}" for n in range(9))], [f"Shop{at}", *range(9)]]
        for at in range(40)
    }
    schema = schema_of(database_of([attach("a.xlsx", xlsx(**sheets))]), "How did Shop37 do?")
    assert "CREATE TABLE s37" in schema and "CREATE TABLE s36" not in schema and "Other tables: " in schema


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Area,Item,Units,Sales\nEast,Tea,10,100\n,Total Care,2,8\nEast Total,,12,108\n"
         "West,Jam,7,70\n,Oil,1,12\n"
         "West Total,,8,82\nGrand Total,,20,190", ["Tea", "Total Care", "Jam", "Oil"]),
        ("No.,Item,Units,Price,Due\n1,Tea,2,3,6\n2,Jam,1,4,4\nNetto,,,,10\nMwSt.,,,,1.9\nBrutto,,,,11.9",
         ["Tea", "Jam"]),
        (",Line,2024,2023\n,Sales,12450,11020\n,Costs,-7300,-6900\n"
         ",Gross,5150,4120\n"
         ",Tax,-761,-423\n,Net,4389,3697",
         [12450, -7300, -761]),
        ("Shop,Units\nYork,10\nHull,15\nRye,8\nAverage,11", [10, 15, 8]),
        ("Shop;Units\nYork;1,5\nHull;2,5\nRye;6,5\nAverage;3,5", [1.5, 2.5, 6.5]),
        ("By Al,,as at,2025-03-31\n\nItem,Plan,Spent,Left\nStaff,,,\nWages,5,4,1\nRent,7,7,0", [None, 5, 7]),
        ("Shop,Q1,Q2\nYork,1,2\nHull,3,4\n\nAssumptions\nTax,0.2\nRent,1200", [1, 3]),
    ],
)  # fmt: skip
def test_only_the_data_of_a_ledger_is_data(text, labels):
    assert [row[1] for row in rows_of(text)[0]] == labels
