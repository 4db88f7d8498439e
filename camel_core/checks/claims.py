"""Whether the quotes, figures and sums of a piece of writing hold."""

import re
from collections.abc import Sequence

from camel_core.checks import unchecked, unmet
from camel_core.checks.arithmetic import review
from camel_core.checks.numbers import values_in, values_meant
from camel_core.checks.quotes import cited, locate, quotes_in, stray_figures
from camel_core.log.attachments import Attachment
from camel_core.log.events import Check, Citation, ToolResult
from camel_core.replies.fences import without_blocks
from camel_core.text import plural, shorten
from camel_core.workspace.search import index_of
from camel_core.workspace.words import sentences

BY = "sources"
MOST_CITATIONS = 20


def check_claims(
    requirement: str,
    text: str,
    asked: str,
    files: Sequence[Attachment],
    figures: Sequence[Citation] = (),
    results: Sequence[ToolResult] = (),
) -> tuple[Check, list[str]]:
    """Never met, as that says nothing of its worth. Also gives the sentences that are made up.

    A figure may come from what was `asked`, a passage about the same thing, rows, a tool, or a right sum.
    """
    sums = review(asked, text)
    faults, invented, citations = [f"A sum is wrong: {slip}" for slip in sums.slips], [], []
    rows = [*figures, *(one for result in results for one in rows_cited(result))]
    known = " ".join(
        [asked, *(one.output for one in results), *(str(one.value) for one in sums.worked if one.is_right)]
    )
    for sentence in sentences(re.sub("·+", "", without_blocks(text))) if files else ():
        quotes = {quote: locate(quote, files) for quote in quotes_in(sentence, asked)}
        stated = set(values_in(sentence)) if stray_figures(sentence, asked, files) else set()
        hits = [hit for hit in index_of(files).hits(sentence, 8) if stated & values_meant(hit.sentence)]
        used = [
            one
            for one in rows
            if stated
            and len(stray_figures(sentence, one.context, files, True))
            < len(stray_figures(sentence, "", files, True))
        ]
        sources = " ".join([known, *(hit.sentence for hit in hits), *(one.context for one in used)])
        wrong = [
            f"No file has the words “{shorten(quote, 200)}”." for quote, found in quotes.items() if not found
        ]
        stray = set(stray_figures(sentence, sources, files)) if stated else set()
        if stray and (stray_too := stray_figures(sentence, sources, files, rounded=True)):
            wrong.append(f"No passage or query about this has the figure {', '.join(stray_too)}.")
        if wrong:
            faults += wrong
            invented.append(sentence)
        else:
            citations += [one for one in quotes.values() if one] or [*map(cited, hits[:1]), *used[:1]]
    citations = list(dict.fromkeys(citations))[:MOST_CITATIONS]
    if faults:
        return unmet(BY, requirement, *dict.fromkeys(faults)).but(citations=citations), invented
    lines = ["Nothing has judged whether the text does what was asked."]
    lines += [f"Its quotes and figures are in {plural(len(citations), 'source')}."] * bool(citations)
    lines += [f"{plural(len(sums.worked), 'sum')} checked."] * bool(sums.worked)
    return unchecked(BY, requirement, *lines).but(citations=citations), []


def rows_cited(result: ToolResult) -> list[Citation]:
    """One for each table that a query read."""
    read, query = result.details.get("read", []), str(result.arguments.get("query"))
    return [Citation(**one, context=result.output, query=query) for one in read if result.tool == "query"]


def without_inventions(text: str, invented: list[str]) -> str:
    for sentence in invented:
        text = re.sub(rf"(?m)^{re.escape(sentence)}\n| ?{re.escape(sentence)}", "", text, count=1)
    return text.strip()
