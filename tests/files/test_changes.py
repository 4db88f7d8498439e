"""The list of changes says what a cleaning did to the columns."""

import pytest

from camel_core.workspace.cleaning import Choices, cleaned, compare
from camel_core.workspace.reading import attach, read

CONTACTS = b"No,First name,Surname,House no,Street\n101,Eva,Lang,12,Mill Road\n102,Jon,SMITH,7,High Street\n"


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        (
            "No,Name,Address\n101,Eva Lang,12 Mill Road\n102,Jon Smith,7 High Street\n",
            [
                "All 2 rows kept.",
                "Columns removed: First name, Surname, House no, Street.",
                "Columns added: Name, Address.",
            ],
        ),
        (
            "Family name,Member\nSmith,102\n",
            [
                "Of 2 rows, 1 removed.",
                "Columns removed: First name, House no, Street.",
                "The heading “No” is now “Member”.",
                "The heading “Surname” is now “Family name”.",
                "Surname: 1 cell changed, such as “SMITH” to “Smith”.",
            ],
        ),
    ],
)
def test_a_column_is_renamed_only_if_its_cells_bear_that_out(text, summary):
    [table] = read(attach("contacts.csv", CONTACTS)).tables
    assert compare(table, text).summary == summary


@pytest.mark.parametrize(
    ("written", "wanted"),
    [("john's cafe", "John's Cafe"), ("21ST STREET", "21st Street"), ("o'shea’s", "O'Shea’s")],
)
def test_title_case_leaves_the_endings_of_words_small(written, wanted):
    [table] = read(
        attach("shops.csv", f"Shop,Units\nMill Road,1\nHigh Street,2\n{written},3\n".encode())
    ).tables
    choices = Choices(columns={"shop": {"same_case": True}})
    assert cleaned(table, choices).splitlines()[-1] == f"{wanted},3"
