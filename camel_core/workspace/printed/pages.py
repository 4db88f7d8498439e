"""Writes printed pages to a draft, as paragraphs of whole sentences and as tables."""

from itertools import pairwise

from camel_core.workspace.draft import Draft
from camel_core.workspace.printed.cells import PrintedTable
from camel_core.workspace.printed.columns import regions_of
from camel_core.workspace.printed.margins import without_margins
from camel_core.workspace.printed.paragraphs import join_lines, paragraphs_of, words_in
from camel_core.workspace.printed.runs import Run
from camel_core.workspace.printed.tables import split_at_tables
from camel_core.workspace.words import ends_a_sentence, sentences

# How many paragraphs at the foot or the head of a page may stand between two parts of a table.
PARAGRAPHS_BETWEEN = 2
# A page's runs: those that go in its main direction, and then those in each other one.
Page = list[list[Run]]
Block = str | PrintedTable


def write_pages(pages: list[Page], draft: Draft, are_numbered: bool = True) -> None:
    """Adds each page's paragraphs and tables to a draft, and joins those that run over a page's end."""
    upright = without_margins([page[0] if page else [] for page in pages])
    words = words_in(run.text for runs in upright for run in runs)
    blocks_by_page = [_blocks(runs, words) for runs in upright]
    for before, following in pairwise(blocks_by_page):
        _finish_the_sentence(before, following, words)
    whole_tables = _whole_tables(blocks_by_page)
    for number, (blocks, page) in enumerate(zip(blocks_by_page, pages, strict=True), 1):
        draft.place(f"page {number}" if are_numbered else "")
        for turned_runs in page[1:]:
            blocks += _blocks(turned_runs, words)
        for block in blocks:
            if isinstance(block, str):
                draft.paragraph(block)
            elif rows := whole_tables.get(id(block), block.rows):
                draft.table(rows, rows_here=len(block.rows))
            else:
                draft.more_rows(block.rows)


def _whole_tables(pages: list[list[Block]]) -> dict[int, list[list[str]]]:
    """Joins tables that run over pages. Maps the id() of a first part to all rows, and of the rest to []."""
    rows: dict[int, list[list[str]]] = {}
    unfinished: PrintedTable | None = None
    for blocks in pages:
        tables = [(at, block) for at, block in enumerate(blocks) if isinstance(block, PrintedTable)]
        for at, table in tables:
            # With a title and a header of its own, it is another table.
            is_at_the_top = at == 0 or (at <= PARAGRAPHS_BETWEEN and not table.has_a_header)
            is_the_first = at == tables[0][0]
            if unfinished and is_the_first and is_at_the_top and unfinished.continues_in(table):
                rows[id(unfinished)] += table.rows[1:] if table.has_a_header else table.rows
                rows[id(table)] = []
            else:
                unfinished, rows[id(table)] = table, list(table.rows)
        paragraphs_below = len(blocks) - 1 - tables[-1][0] if tables else 0
        if not tables or paragraphs_below > PARAGRAPHS_BETWEEN:
            unfinished = None
    return rows


def _blocks(runs: list[Run], words: set[str]) -> list[Block]:
    """Returns a page's paragraphs and tables in reading order. A paragraph may run into the next column."""
    blocks: list[Block] = []
    for region in regions_of(runs):
        new: list[Block] = []
        for part in split_at_tables(region):
            new += [part] if isinstance(part, PrintedTable) else paragraphs_of(part, words)
        if blocks and _sentence_continues(blocks[-1], new[0]):
            blocks[-1] = "".join(join_lines(str(blocks[-1]), str(new.pop(0)), words))
        blocks += new
    return blocks


def _sentence_continues(end: Block, start: Block) -> bool:
    """Whether one block stops in the middle of a sentence, and the next one continues it."""
    if not (isinstance(end, str) and isinstance(start, str)):
        return False
    return start[:1].islower() and (end[-1:].isalnum() or end.endswith((",", ";", "-")))


def _finish_the_sentence(before: list[Block], page: list[Block], words: set[str]) -> None:
    """Moves the rest of a sentence that runs over a page's end to the page where it starts."""
    if before and page and _sentence_continues(before[-1], page[0]):
        rest, *later = sentences(str(page[0]))
        if later or ends_a_sentence(rest):
            before[-1] = "".join(join_lines(str(before[-1]), rest, words))
            page[0] = str(page[0]).removeprefix(rest).strip()
