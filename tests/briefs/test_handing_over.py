"""Each of the agents' files leaves clean: a letter, a workbook, a cleaned table."""

import io
import json
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
from docx import Document
from openpyxl import load_workbook

from camel_core.errors import InputError
from camel_core.exchange.deliverables import as_docx, deliverable
from camel_core.exchange.word import word_file
from camel_core.log.attachments import Attachment
from camel_core.log.events import Note
from camel_core.workspace.reading import read
from camel_core.workspace.shown import text_in
from camel_core.workspace.table_changes import compare
from tests.support.command import PLAY
from tests.support.guided import calling, cast_for, code, guided, plan, reviewer, statuses

LEASE = Attachment.of(
    "lease.md", b"# Money\n\nThe rent is 900.\n\n# Repairs\n\nThe landlord mends the boiler."
)
UNTIDY = Attachment.of(
    "list.csv",
    'My list\n\nName,Town,Paid,Day\nal roth,York,"£1,200.50",31/01/2025\nBo McKay,york,£5,01/02/2025\n'
    "Bo McKay,york,£5,01/02/2025\nDi Lund,Yrok,,02/02/2025\n=Ed Fox,York,£7,03/02/2025\n".encode(),
)


def read_back(data):
    return text_in(read(Attachment.of("a.docx", data)))


def made(name, text):
    return cast_for(plan(("work", "Do it.")), f"{name}\n{code(text, name.rpartition('.')[2])}").run(
        guided("Do it.", LEASE)
    )


def test_a_letter_is_a_file_of_its_own_with_no_marks_or_instructions():
    letter = "Dear Ms Lund,\n\nYou must mend the boiler [S2: “mends the boiler”].\n\nYours,\nAl Roth"
    items = [
        ("question", "What is the rent?"),
        {"kind": "work", "text": "Write to her.", "file": "letter.md"},
    ]
    run = cast_for(plan(*items), "It is 900 [S1].", letter).run(
        guided("What is the rent? Write to her.", LEASE)
    )
    assert (
        read_back(deliverable(run, "letter.md", "docx"))
        == "Dear Ms Lund,\n\nYou must mend the boiler.\n\nYours,\nAl Roth"
    )
    whole = read_back(as_docx(run))
    assert "It is 900[^1].\n\n[^1]: lease.md, Money: “The rent is 900.”" in whole
    assert "boiler[^2]." in whole and "Sources" not in whole


def test_the_sources_in_a_file_become_footnotes_in_the_order_in_which_they_appear():
    run = made("note.md", "Boiler [S2]. Rent [S1]. Mine[^x].\n\n[^x]: My own note.")
    assert read_back(deliverable(run, "note", "docx")).split("\n\n") == [
        "Boiler[^1]. Rent[^2]. Mine[^3].",
        "[^1]: lease.md, Repairs: “The landlord mends the boiler.”",
        "[^2]: lease.md, Money: “The rent is 900.”",
        "[^3]: My own note.",
    ]


def test_a_word_file_has_real_headings_lists_tables_and_links():
    text = "# Plan\n\n1. a\n2. b\n\nThen [us](https://example.com) or [it](file:///x)."
    text += "\n\n1. c\n\n| x | y |\n|-|-|\n| p | 2 |"
    data = word_file(text, "t", lambda _: None, {})
    document = Document(io.BytesIO(data))
    assert [(paragraph.style.name, paragraph.text) for paragraph in document.paragraphs][:2] == [
        ("Heading 1", "Plan"),
        ("List Number", "a"),
    ]
    assert [link.address for link in document.paragraphs[3].hyperlinks] == ["https://example.com"]
    assert "1. a\n\n2. b" in read_back(data) and "1. c" in read_back(data) and len(document.tables) == 1
    assert "TargetMode" not in zipfile.ZipFile(io.BytesIO(data)).read(
        "word/_rels/document.xml.rels"
    ).decode().replace('example.com" TargetMode', "")


def test_a_table_leaves_with_numbers_as_numbers_and_text_as_text():
    run = made("out.csv", "Code,Note,Paid,Share,Day\n007,=1+1,-2.5,15%,2025-01-31\n120,@me,n/a,7%,2025-02-01")
    sheet = load_workbook(io.BytesIO(deliverable(run, "out.csv", "xlsx"))).active
    assert [cell.value for cell in sheet[2]] == ["007", "=1+1", -2.5, 0.15, datetime(2025, 1, 31)]
    assert (sheet["B2"].data_type, sheet["C3"].value) == ("s", "n/a")
    assert (
        deliverable(run, "out", "csv").decode("utf-8-sig").splitlines()[1] == "007,'=1+1,-2.5,15%,2025-01-31"
    )


def test_a_querys_rows_are_saved_whole():
    big = Attachment.of("big.csv", "".join(["n,name\n", *(f"{n},x{n}\n" for n in range(900))]).encode())
    query = "SELECT n, name FROM big"
    cast = cast_for(
        plan({"kind": "export", "text": "All.", "file": "all.xlsx"}),
        code(query, "sql"),
        small=True,
        user=reviewer(queries=[query]),
    )
    assert cast.run(guided("All.", big)).files["all.csv"] == big.data.decode()


CHOICES = {"columns": {"name": {"same_case": True}, "town": {"spellings": {"Yrok": "York"}}}}


def test_cleaning_keeps_every_row_and_lists_what_changed():
    run = cast_for(plan(("clean", "Clean it.")), json.dumps(CHOICES), small=True).run(
        guided("Clean it.", UNTIDY)
    )
    assert statuses(run) == ["met"] and "All 5 rows kept." in run.result and "“Yrok” to “York”" in run.result
    book = load_workbook(io.BytesIO(deliverable(run, "cleaned", "xlsx")))
    header, first, second, *rest = book["cleaned"].values
    assert (header, len(rest)) == (("Name", "Town", "Paid (£)", "Day"), 3)
    assert (first, second[0]) == (("Al Roth", "York", 1200.5, datetime(2025, 1, 31)), "Bo McKay")
    assert ("4", "Name", "al roth", "Al Roth") in book["What was changed"].values


@pytest.mark.parametrize(
    ("removes", "status"), [(None, "unmet"), ("drop empty rows", "unmet"), ("drop repeats", "met")]
)
def test_rows_go_only_if_the_person_asked(removes, status):
    save = calling("save_table", path="cleaned.csv", query="SELECT DISTINCT * FROM list")
    cast = cast_for(
        plan({"kind": "clean", "text": "Clean it.", "removes": removes}), save, "Done.", save, "Done."
    )
    run = cast.run(guided("Clean it, and drop repeats.", UNTIDY))
    assert statuses(run) == [status] and "Of 5 rows, 1 removed." in run.result


def test_a_sorted_table_has_lost_no_row():
    [table] = read(Attachment.of("a.csv", b"Name,Town,Age\nCy,Ely,3\nAl,Yrok,1\nBo,Hull,2\n")).tables
    comparison = compare(table, "Name,Town,Age\nAl,York,1\nBo,Hull,2.0\nCy,Ely,3\n")
    assert (comparison.removed_rows, comparison.changes) == (0, [(3, "Town", "Yrok", "York")])


def test_a_wrong_name_or_format_is_refused_with_the_right_ones():
    run = made("out.csv", "a,b\n1,2")
    with pytest.raises(InputError, match=r"Name one of these: out\.csv"):
        deliverable(run, "../other", "xlsx")
    with pytest.raises(InputError, match=r"End the name in \.xlsx or \.csv"):
        deliverable(run, "out", "png")


def test_the_command_hands_over_one_file(cli, server):
    server.script |= {
        "planner": [plan({"kind": "work", "text": "Write.", "file": "letter.md"})],
        "user": reviewer(),
        "assistant": ["Dear Al."],
    }
    run = cli(*PLAY, "--style", "guided", "--json", *server.options()).record["id"]
    assert cli("export", run, "--only", "letter.md", "--out", "l.docx").code == 0
    assert read_back(Path("l.docx").read_bytes()) == "Dear Al."
    assert cli("export", run, "--only", "letter.md").code == 2


def test_a_document_that_is_written_with_a_tool_has_its_quotes_checked():
    def writing(quote):
        return [
            calling("write_file", path="letter.md", text=f"Mend it [S2: “{quote}”]."),
            "I have written it.",
        ]

    cast = cast_for(
        plan({"kind": "work", "text": "Write.", "file": "letter.md"}),
        *writing("paints the walls"),
        *writing("mends the boiler"),
    )
    run = cast.run(guided("Write.", LEASE))
    assert "No file has the words" in cast["assistant"].prompts[2]
    assert run.files == {"letter.md": "Mend it.\n"} and run.result.startswith("Mend it [1].\n\n**Sources**")


def test_a_saved_query_keeps_the_persons_headings():
    save = calling("save_table", path="cleaned.csv", query="SELECT name, town AS Place, paid, day FROM list")
    run = cast_for(plan(("clean", "Clean it.")), save, "Done.").run(guided("Clean it.", UNTIDY))
    assert (
        run.files["cleaned.csv"].startswith("Name,Place,Paid (£),Day\n")
        and "“Town” is now “Place”" in run.result
    )


def test_a_figure_that_changes_its_value_is_named_apart_from_those_that_change_their_form():
    [table] = read(
        Attachment.of("a.csv", "Name,Paid\nAl,£120.00\nBo,£5\nCy,£7.10\nDi,£19.99\n".encode())
    ).tables
    comparison = compare(table, "Name,Paid\nAl,120\nBo,5\nCy,7.1\nDi,20\n")
    assert comparison.summary[1] == "Paid: 1 cell changed in value: “£19.99” to “20”."


def test_a_percentage_that_becomes_a_fraction_keeps_its_value():
    [table] = read(Attachment.of("a.csv", b"Name,Share\nAl,12%\nBo,5%\n")).tables
    assert "in value" not in " ".join(compare(table, "Name,Share\nAl,0.12\nBo,0.05\n").summary)


def test_the_reviewer_reads_a_letter_with_citations_once():
    item = {"kind": "work", "text": "Write to her.", "file": "letter.md"}
    cast = cast_for(plan(item), "Dear Ms Lund,\n\nMend the boiler [S2: “mends the boiler”].\n\nAl Roth")
    cast.run(guided("Write to her.", LEASE))
    assert cast["user"].prompts[-1].count("Dear Ms Lund") == 1


@pytest.mark.parametrize(("opening", "is_titled"), [("# Costs", False), ("Costs", True)])
def test_a_document_with_a_title_of_its_own_is_not_headed_by_its_instruction(opening, is_titled):
    items = [("question", "What is the rent?"), {"kind": "work", "text": "Report it.", "file": "report.md"}]
    cast = cast_for(plan(*items), "It is 900 [S1].", f"{opening}\n\nThe rent is 900 [S1].")
    result = cast.run(guided("What is the rent? Report it.", LEASE)).result
    assert "**What is the rent?**" in result and ("**Report it.**" in result) is is_titled


def test_an_answer_that_a_new_file_has_replaced_is_not_recalled():
    again = {"kind": "question", "text": "What is the rent?", "replaces": 1}
    plans = [plan(("question", "What is the rent?")), plan(again, ("work", "Write to her."))]
    cast = cast_for(plans, "You pay 900 [S1].", "You pay 950 [S3].", "Dear Ms Lund, I will pay.")
    spec = guided("What is the rent?", LEASE)
    with_the_rise = spec.but(files=[LEASE, Attachment.of("rise.txt", b"The rent is now 950.")])
    cast.run(with_the_rise, cast.run(spec).events, [Note(to=["user"], text="It has risen. Write to her.")])
    heard = cast["assistant"].prompts[-1]
    assert "You pay 950" in heard and "You pay 900" not in heard
