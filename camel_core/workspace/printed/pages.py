"""Writes printed pages to a draft, as paragraphs of whole sentences and as tables."""

import re
from itertools import pairwise

from camel_core.workspace.draft import Draft
from camel_core.workspace.printed.cells import PrintedTable
from camel_core.workspace.printed.columns import regions_of
from camel_core.workspace.printed.margins import without_margins
from camel_core.workspace.printed.paragraphs import joined, paragraphs_of, words_in
from camel_core.workspace.printed.runs import Line, Run
from camel_core.workspace.printed.tables import with_tables
from camel_core.workspace.tables.sheet import Sheet, shown_rows

_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*(?=\s|$)")
# How many paragraphs at the foot or the head of a page may stand between two parts of a table.
PARAGRAPHS_BETWEEN = 2
# A page's runs: those that go in its main direction, and then those in each other one.
Page = list[list[Run]]
Block = str | PrintedTable


def write_pages(pages: list[Page], draft: Draft, are_numbered: bool = True) -> None:
    upright = without_margins([page[0] if page else [] for page in pages])
    words = words_in(run.text for runs in upright for run in runs)
    blocks = [_blocks(runs, words) for runs in upright]
    for before, following in pairwise(blocks):
        _finish_the_sentence(before, following, words)
    whole_tables = _whole_tables(blocks)
    for number, (main, page) in enumerate(zip(blocks, pages, strict=True), 1):
        draft.place(f"page {number}" if are_numbered else "")
        for block in main + [turned for runs in page[1:] for turned in _blocks(runs, words)]:
            if isinstance(block, str):
                draft.paragraph(block)
            elif rows := whole_tables.get(id(block), block.rows):
                draft.table(Sheet("", shown_rows(rows, draft.name)), shown=len(block.rows))
            else:
                draft.more_rows(block.rows)


def _whole_tables(pages: list[list[Block]]) -> dict[int, list[list[str]]]:
    """Gives, by its id, all the rows of a table that runs over pages, and none for its later parts."""
    rows: dict[int, list[list[str]]] = {}
    unfinished: PrintedTable | None = None
    for blocks in pages:
        tables = [(at, block) for at, block in enumerate(blocks) if isinstance(block, PrintedTable)]
        for at, table in tables:
            # With a title and a header of its own, it is another table.
            is_at_the_top = at == 0 or (at <= PARAGRAPHS_BETWEEN and not table.has_a_header)
            if unfinished and at == tables[0][0] and is_at_the_top and unfinished.goes_on_in(table):
                rows[id(unfinished)] += table.rows[1:] if table.has_a_header else table.rows
                rows[id(table)] = []
            else:
                unfinished, rows[id(table)] = table, list(table.rows)
        if not tables or len(blocks) - 1 - tables[-1][0] > PARAGRAPHS_BETWEEN:
            unfinished = None
    return rows


def _blocks(runs: list[Run], words: set[str]) -> list[Block]:
    blocks: list[Block] = []
    for region in regions_of(runs):
        found: list[Block] = []
        lines: list[Line] = []
        for part in with_tables(region):
            if isinstance(part, PrintedTable):
                found += [*paragraphs_of(lines, words), part]
                lines = []
            else:
                lines.append(part)
        found += paragraphs_of(lines, words)
        if blocks and _runs_on(blocks[-1], found[0]):
            blocks[-1] = "".join(joined(str(blocks[-1]), str(found.pop(0)), words))
        blocks += found
    return blocks


def _runs_on(end: Block, start: Block) -> bool:
    if not (isinstance(end, str) and isinstance(start, str)):
        return False
    return start[:1].islower() and bool(re.match(r"[\w,;-]", end[-1:]))


def _finish_the_sentence(before: list[Block], page: list[Block], words: set[str]) -> None:
    """Moves the rest of a sentence that runs over a page's end to the page where it starts."""
    if before and page and _runs_on(before[-1], page[0]):
        end, start = str(before[-1]), str(page[0])
        if stop := _SENTENCE_END.search(start):
            before[-1] = "".join(joined(end, start[: stop.end()], words))
            page[0] = start[stop.end() :].strip()
