"""PDFs and scans keep their tables, columns and forms."""

import textwrap

import pytest
from pypdf.annotations import FreeText
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, RectangleObject, TextStringObject

from camel_core.errors import InputError
from camel_core.workspace.database import database_of
from camel_core.workspace.progress import reporting_to
from camel_core.workspace.reading import attach, read
from camel_core.workspace.search import format_passages, index_of
from camel_core.workspace.shown import text_in
from tests.support.made_files import placed_pdf, scan

HEADER = ["Item", "Units", "Price"]
GOODS = [["Oak plank", "2", "1,135.50"], ["Nails", "0", "2,248.00"], ["Glue", "12", "7.25"]]
ROWS = [("Oak plank", 2, 1135.5), ("Nails", 0, 2248), ("Glue", 12, 7.25)]


def rows_at(top, rows, lefts=(50, 200, 260)):
    return [
        (x, top + 16 * at, cell)
        for at, row in enumerate(rows)
        for x, cell in zip(lefts, row, strict=True)
        if cell
    ]


def contents(*pages, **options):
    return read(attach("a.pdf", placed_pdf(*pages, **options)))


def test_labels_keep_their_values_though_they_are_drawn_apart():
    labels = [(50, 100 + 14 * at, text) for at, text in enumerate(["Invoice no.", "Customer no.", "Due"])]
    values = [(200, 100 + 14 * at, text) for at, text in enumerate(["3006", "477", "21 May 2025"])]
    found = contents(labels + values)
    assert "| Invoice no. | 3006 |\n| Customer no. | 477 |\n| Due | 21 May 2025 |" in text_in(found)
    assert found.tables == []


@pytest.mark.parametrize("order", [list, sorted])
def test_a_table_keeps_its_columns_and_can_be_queried(order):
    page = order(rows_at(100, [HEADER, *GOODS, ["Total", "", "3,390.75"]]))
    file = attach("bill.pdf", placed_pdf([(50, 60, "Thank you for your order."), *page]))
    assert "| Nails | 0 | 2,248.00 |" in text_in(read(file))
    assert read(file).tables[0].rows == ROWS
    assert database_of([file]).query("SELECT sum(price) FROM bill").rows == [(3390.75,)]


def test_a_wrapped_cell_stays_in_its_row():
    lines = [(200, 100, "Work"), (50, 100, "No."), (400, 100, "Cost")]
    for at, (work, more) in enumerate(
        [("Painting of the hall", "and the stairs"), ("New lock", "Front door")]
    ):
        top = 120 + 32 * at
        lines += [(50, top, f"{at + 1}"), (200, top, work), (400, top, "80.00"), (200, top + 12, more)]
    assert contents(lines).tables[0].rows == [
        (1, "Painting of the hall and the stairs", 80),
        (2, "New lock Front door", 80),
    ]


@pytest.mark.parametrize("repeated", [[HEADER], []])
def test_a_table_that_runs_over_pages_is_one_and_its_rows_keep_their_pages(repeated):
    more = [["Screws", "5", "3.10"], ["Tape", "1", "2.00"], ["Oil", "3", "9.00"]]
    file = attach("a.pdf", placed_pdf(rows_at(740, [HEADER, *GOODS]), rows_at(60, repeated + more)))
    assert [len(table.rows) for table in read(file).tables] == [6]
    [passage] = index_of([file]).search("tape", 1)
    assert passage.where == "page 2" and "| Item | Units | Price |" in format_passages([passage])


def test_tables_with_titles_of_their_own_stay_apart():
    pages = ([(50, 60, f"Sales in {year}"), *rows_at(100, [HEADER, *GOODS])] for year in (2024, 2025))
    assert [table.titles for table in contents(*pages).tables] == [("Sales in 2024",), ("Sales in 2025",)]


def test_a_heading_over_several_columns_goes_before_each():
    lefts = (50, 150, 200, 250, 300, 350, 400)
    rows = [["Shop", *["Tea", "Jam", "Oil"] * 2], *([shop, *"123456"] for shop in ("York", "Hull"))]
    [table] = contents([(195, 84, "Spring"), (345, 84, "Autumn"), *rows_at(100, rows, lefts)]).tables
    assert [column.name for column in table.columns][1::2] == ["spring_tea", "spring_oil", "autumn_jam"]


@pytest.mark.parametrize("order", [list, lambda lines: sorted(lines, key=lambda line: line[1])])
def test_two_columns_are_read_one_after_the_other(order):
    text = " ".join(f"The ferry numbered {word} leaves from the pier at noon." for word in "abcdefghijkl")
    lines = textwrap.wrap(text, 48)
    placed = [(50 + 260 * (at >= 7), 100 + 13 * (at % 7), line) for at, line in enumerate(lines)]
    title = "A title that reaches across both of the columns of this page, from side to side"
    assert text_in(contents([(100, 70, title), *order(placed)])) == f"[page 1]\n{title}\n\n{text}"


def test_what_a_page_is_cropped_from_is_not_read():
    def crop(writer):
        writer.pages[0].cropbox = RectangleObject([300, 0, 595, 842])

    assert (
        text_in(contents([(50, 100, "Left page."), (350, 100, "Right page.")], change=crop))
        == "[page 1]\nRight page."
    )


def test_a_turned_page_and_a_raised_figure_read_rightly():
    page = [(50, 100, "The fee is 500"), (113.5, 96, "1", 6), (120, 100, "a year.")]
    assert "The fee is 500^1 a year." in text_in(
        contents(page, change=lambda writer: writer.pages[0].rotate(90))
    )


def test_what_was_filled_in_stands_by_its_label():
    def fill(writer):
        names = {"/Type": "/Annot", "/Subtype": "/Widget", "/FT": "/Tx"}
        field = DictionaryObject({NameObject(key): NameObject(value) for key, value in names.items()})
        field[NameObject("/T")], field[NameObject("/V")] = TextStringObject("n"), TextStringObject("Zoë")
        field[NameObject("/Rect")] = RectangleObject([110, 738, 250, 752])
        fields = ArrayObject([writer.add_annotation(0, field).indirect_reference])
        writer.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): fields})
        writer.add_annotation(0, FreeText(text="Leeds", rect=(110, 698, 250, 712)))

    found = contents([(50, 100, "First name:"), (50, 140, "Town:")], change=fill)
    assert text_in(found) == "[page 1]\nFirst name: Zoë\n\nTown: Leeds"


SCANNED = [
    (40, 30, "Receipt from the timber yard in Whitby"),
    *(
        (x, 120 + 50 * at, cell)
        for at, row in enumerate([HEADER, *GOODS])
        for x, cell in zip((40, 400, 620), row, strict=True)
    ),
]


@pytest.mark.parametrize(("kind", "degrees"), [("PNG", 0), ("JPEG", 3), ("PDF", 90), ("PNG", 180)])
@pytest.mark.slow
def test_a_scan_is_read_with_its_table_however_it_lies(kind, degrees):
    reports = []
    with reporting_to(lambda text, share: reports.append(text)):
        found = read(attach(f"scan.{kind}", scan(SCANNED, degrees, kind)))
    assert "Receipt from the timber yard in Whitby" in text_in(found)
    assert found.tables[0].rows == ROWS
    assert "Text recognition read" in found.notes[0] and reports == [
        "Recognising the text of scanned page 1 of 1"
    ]


def test_a_picture_with_no_words_is_refused():
    with pytest.raises(InputError, match=r"No text was found in blank\.png"):
        attach("blank.png", scan([]))


def test_too_many_scanned_pages_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr("camel_core.workspace.formats.pdf.MAX_SCANNED_PAGES", 0)
    monkeypatch.setattr("camel_core.workspace.formats.pdf.recognised", None)
    with pytest.raises(InputError, match="more than 0 scanned pages"):
        attach("long.pdf", scan(SCANNED, kind="PDF"))


def test_a_heading_set_left_belongs_to_the_figures_set_right_after_it():
    rows = rows_at(116, [["Tea", "10", "100"], ["Jam", "25", "600"], ["Oil", "31", "700"]], (50, 225, 318))
    [table] = contents(rows_at(100, [HEADER], (50, 144, 238)) + rows).tables
    assert [column.heading for column in table.columns] == HEADER and table.rows[0] == ("Tea", 10, 100)


def test_centred_cells_of_different_heights_keep_their_rows():
    page = rows_at(100, [["Risk", "Cause", "Cost"]], (50, 150, 300))
    page += [(150, 120, "The port is"), (50, 126, "Late"), (300, 126, "900"), (150, 132, "on strike")]
    page += [(50, 148, "Flood"), (150, 148, "Rain"), (300, 148, "250")]
    assert contents(page).tables[0].rows == [("Late", "The port is on strike", 900), ("Flood", "Rain", 250)]


def test_an_address_above_a_table_does_not_join_its_columns():
    address = rows_at(
        40, [[f"Line {n} of the address", f"A long detail, number {n}, of this"] for n in range(4)], (50, 190)
    )
    assert contents(address + rows_at(110, [HEADER, *GOODS])).tables[0].rows == ROWS


def test_justified_columns_whose_words_are_placed_one_by_one_are_read_in_order():
    page = []
    for left, word in ((50, "one"), (320, "ten")):
        page += [(left + 26 * at, 100 + 13 * line, word) for line in range(5) for at in range(8)]
    assert text_in(contents(page)).split()[2:] == ["one"] * 40 + ["ten"] * 40
