"""Queries only read, and end in time."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from camel_core.workspace.database import MAX_RESULT_ROWS, MAX_VALUE_CHARACTERS, database_of
from camel_core.workspace.query_errors import QueryError
from camel_core.workspace.reading import attach

SALES = 'Shop,Town,Units,Price\nNorth,Zürich,7,0.1\nnorth,ZÜRICH,2,0.2\n"The ""Big"" One",Bern,1,\n'.encode()
COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"


@pytest.fixture
def database():
    return database_of([attach("sales.csv", SALES)])


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("SELECT sum(units) FROM sales WHERE shop = 'NORTH';", 9),
        ("SELECT sum(units) FROM sales WHERE town = 'zürich'", 9),
        ("SELECT sum(units) FROM sales WHERE town LIKE 'zü%'", 9),
        ("SELECT sum(units) FROM sales WHERE lower(town) = 'zürich'", 9),
        ("SELECT count(DISTINCT town) FROM sales", 2),
        ("SELECT max(units) / 2 FROM sales", 3.5),
        ("SELECT max(units) / sum(units) FROM sales", 0.7),
        ("SELECT total / n FROM (SELECT sum(units) AS total, count(*) + 1 AS n FROM sales)", 2.5),
        ("SELECT (strftime('%m', '2025-05-01') + 2) / 3 FROM sales LIMIT 1", 2),
        ("SELECT CAST(max(units) AS INTEGER) / 2 FROM sales", 3),
        ("SELECT units || '/' || price FROM sales LIMIT 1", "7/0.1"),
        ("SELECT CAST(sum(units) AS TEXT) FROM sales", "10"),
        ("SELECT group_concat(units, ', ') FROM sales", "7, 2, 1"),
        ("SELECT max(length(units)) FROM sales", 1),
        ("SELECT sum(units * 1000000000000000000) FROM sales", 1e19),
        ("SELECT sum(price) FROM sales", 0.3),
        ('SELECT sum("Units") FROM "sales" WHERE shop = \'The "Big" One\' -- it\'s "', 1),
        ("SELECT count(*) FROM sales WHERE units = '7'", 1),
    ],
)
def test_a_query_gives_what_a_person_would_expect(database, sql, value):
    [(found,)] = database.query(sql).rows
    assert (found, type(found)) == (value, type(value))


def test_it_tells_what_was_read_each_time(database):
    for _ in range(2):
        rows = database.query("SELECT sum(units) AS n FROM Sales WHERE shop = 'North'")
        assert (rows.columns, rows.read) == (["n"], {("sales", "units"), ("sales", "shop")})
    assert database.query("SELECT count(*) FROM SALES").read == {("sales", "")}
    assert database.query("SELECT 42").read == set()


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM sales",
        "DROP TABLE sales",
        "CREATE TEMP TABLE t (a)",
        "PRAGMA query_only = OFF",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "SELECT 1; DELETE FROM sales",
        "BEGIN",
        "",
    ],
)
def test_nothing_but_one_select_is_run(database, sql):
    with pytest.raises(QueryError, match="one SELECT"):
        database.query(sql)
    assert (database.query("SELECT count(*) FROM sales").rows, Path("other.db").exists()) == ([(3,)], False)


def test_an_unknown_name_in_double_quotes_is_no_text(database):
    with pytest.raises(QueryError, match=r"no such column: Revenue.*sales\(shop, town, units, price\)"):
        database.query('SELECT sum("Revenue") FROM sales')


@pytest.mark.parametrize(
    ("tables", "advice"),
    [
        ("sales s", "name is a column of staff. Join"),
        ("sales s JOIN staff AS p ON p.shop = s.shop", "Write p.name in place of s.Name"),
        ('sales s, "staff" WHERE 1', "Write staff.name in place of s.Name"),
        ("(SELECT shop FROM staff) s", "The tables are: sales"),
        ("staff JOIN sales s USING (shop)", "Write staff.name in place of s.Name"),
    ],
)
def test_a_column_that_is_taken_from_the_wrong_table_is_placed(tables, advice):
    database = database_of([attach("sales.csv", SALES), attach("staff.csv", b"Shop,Name\nNorth,Ada\n")])
    with pytest.raises(QueryError, match=advice):
        database.query(f"SELECT s.Name FROM {tables}")


def test_time_rows_and_values_are_limited(database):
    with pytest.raises(QueryError, match=r"more than 0\.05 s"):
        database.query(f"{COUNTING} SELECT count(*) FROM n", seconds=0.05)
    endless = database.query(f"{COUNTING} SELECT i FROM n")
    assert (len(endless.rows), endless.more) == (MAX_RESULT_ROWS, True)
    assert len(database.query("SELECT hex(zeroblob(5000))").rows[0][0]) == MAX_VALUE_CHARACTERS
    with pytest.raises(QueryError, match="too big"):
        database.query("SELECT zeroblob(100000000)")


def test_tables_of_one_name_are_told_apart():
    files = [attach("a/sales.csv", SALES), attach("b/sales.csv", b"n\n5\n"), attach("a.txt", b"Text.")]
    database = database_of(files)
    assert [table.name for table in database.tables] == ["sales", "sales_2"]
    assert database.query("SELECT n FROM sales_2").rows == [(5,)]
    assert database_of(list(files)) is database


def test_threads_share_it(database):
    columns = ["shop", "town", "units", "price"] * 25
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda column: database.query(f"SELECT {column} FROM sales").read, columns)
        assert list(found) == [{("sales", column)} for column in columns]


def test_the_middle_one_of_several_like_tables_can_be_cleaned():
    months = {"jan": "North,1", "feb": "south,2", "mar": "East,4"}
    files = [attach(f"{month}.csv", f"Shop,Units\n{row}\n".encode()) for month, row in months.items()]
    database = database_of(files, {"tidy.csv": "Shop,Units\nSouth,2\n", "tidy-changes.csv": ""})
    assert [table.name for table in database.offered] == ["jan_to_mar"]
    assert database.query("SELECT shop FROM jan_to_mar").rows == [("North",), ("South",), ("East",)]
