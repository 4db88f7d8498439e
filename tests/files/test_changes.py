"""The list of changes says what a cleaning did to the columns."""

import pytest

from camel_core.workspace.cleaning import Choices, cleaned
from camel_core.workspace.reading import attach, read
from camel_core.workspace.table_changes import compare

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
                "Surname: 1 cell changed in form, such as “SMITH” to “Smith”.",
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


def test_a_rare_change_of_value_is_listed_however_many_changes_of_form_come_first():
    cities = ["PORTLAND", "eugene", "salem", "Eugene "] * 20 + ["Salme", "Portland ME", "Salme"]
    corrected = {"Salme": "Eugene", "Portland ME": "Portland"}
    before = "".join(f"T{tag},{city}\n" for tag, city in enumerate(cities))
    after = "".join(
        f"T{tag},{corrected.get(city, city.strip().title())}\n" for tag, city in enumerate(cities)
    )
    [table] = read(attach("trees.csv", f"Tag,City\n{before}".encode())).tables
    assert compare(table, f"Tag,City\n{after}").summary[1] == (
        "City: 3 cells changed in value: “Portland ME” to “Portland”, “Salme” to “Eugene” (2 times)."
    )


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("Al,2025-01-13,£1200.50,Yes", "form"),
        ('Al,13.01.2025,"£1,200.50",Yes', "form"),
        ('Al,13/01/2025,"£1,200.50",YES', "form"),
        ('Al,2025-01-14,"£1,200.50",Yes', "value"),
        ('Al,14/01/2025,"£1,200.50",Yes', "value"),
        ('Al,,"£1,200.50",Yes', "value"),
        ("Al,13/01/2025,,Yes", "value"),
        ("Al,13/01/2025,1200.5k,Yes", "value"),
        ('Al,13/01/2025,"12,00.50",Yes', "value"),
        ('Al,13/01/2025,"£1,200.50",Yes-', "value"),
        ("Al,13/01/2025,unknown,Yes", "value"),
        ('Al,13/01/2025,"£1,200.50",No', "value"),
    ],
)
def test_a_change_of_value_is_told_from_one_of_form(row, kind):
    heading, others = "Name,Joined,Paid,Member\n", "Bo,20/02/2025,£5.25,No\nCy,21/03/2025,£7.10,No\n"
    original = f'{heading}Al,13/01/2025,"£1,200.50",Yes\n{others}'
    [table] = read(attach("club.csv", original.encode())).tables
    _, *lines = compare(table, f"{heading}{row}\n{others}").summary
    assert lines and all(f"changed in {kind}" in line for line in lines)


def test_changes_of_value_that_are_not_listed_are_counted():
    before, after = ("".join(f"T{n},{word} {n}\n" for n in range(30)) for word in ("old", "new"))
    [table] = read(attach("tags.csv", f"Tag,Note\n{before}".encode())).tables
    assert compare(table, f"Tag,Note\n{after}").summary[1].endswith("and 5 more that are not shown.")


def test_spaces_that_a_page_would_drop_are_shown():
    [table] = read(attach("towns.csv", b"No,Town\n1,St  Ives\n2,Bath\n")).tables
    assert "“St␣␣Ives” to “St Ives”" in compare(table, "No,Town\n1,St Ives\n2,Bath\n").summary[-1]
