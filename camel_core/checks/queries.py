"""Whether a query asks a table what the question asks, and whether an answer gives what came back."""

import re
from collections.abc import Iterator
from contextlib import suppress

from camel_core.checks import met, unchecked, unmet
from camel_core.checks.claims import rows_cited
from camel_core.checks.constraints import holds_term
from camel_core.checks.figures import figures_not_in
from camel_core.checks.quotes import stray_figures
from camel_core.log.events import Check, ToolResult
from camel_core.text import shorten
from camel_core.workspace.database import Database, QueryError
from camel_core.workspace.questions.link import Link
from camel_core.workspace.questions.meanings import meanings

BY, NO_ROWS = "query", "No row has what the question asks for."
NOT_AS_EXPECTED = "A query made from the question's own words does not confirm this. Read the query."
MOST_COMPARED = 12
# What each is called, and the ways in which a query can come to it.
_AGGREGATES = {
    "SUM": ("a total", r"\b(?:sum|total) ?\("),
    "AVG": ("an average", r"\bavg ?\(|/"),
    "MEDIAN": ("a median", r"\bmedian ?\(|\border by\b"),
    "COUNT": ("a count", r"\b(?:count|sum) ?\("),
    "MAX": ("the highest", r"\bmax ?\(|\bdesc\b"),
    "MIN": ("the lowest", r"\bmin ?\(|\border by\b(?!.*\bdesc\b)"),
}
_STRING = re.compile(r"'((?:[^']|'')*)'")
_COMPARED = re.compile(r"(?i)(?:[<>=]|\b(?:between|and|like|in)\b)[\s(]*(-?\d+(?:\.\d+)?)(?![\w.]|\s*[*/])")


def check_queries(
    link: Link, database: Database, results: list[ToolResult], answer: str, may_interpret: bool
) -> tuple[Check, ToolResult]:
    """Judges the query that the answer's figures come from. The others may have been a look at the table."""
    outputs = "\n".join(one.output for one in results if one.ok)
    stray = stray_figures(answer, f"{link.question} {outputs}", (), rounded=True)
    used = [one for one in results if one.ok and _gives(answer, one, link.question)]
    judged = [(check_query(link, one, may_interpret), one) for one in reversed(used or results[-1:])]
    check, result = max(judged, key=lambda pair: [False, None, True].index(pair[0].passed))
    if check.passed and may_interpret and not _is_as_expected(link, database, answer or result.output):
        check = check.but(passed=None, lines=[NOT_AS_EXPECTED, *check.lines])
    if check.passed is False or not answer:
        return check, result
    if stray:
        return unmet(BY, link.question, f"No query gave the figure {', '.join(stray)}."), result
    if not used:
        return unmet(
            BY, link.question, f"The answer does not give what the query found: {shorten(result.output, 200)}"
        ), result
    return check.but(
        citations=[cited for one, _ in judged if one.passed is not False for cited in one.citations]
    ), result


def gives_rows(text: str, cells: list[str]) -> bool:
    """A label alone answers a question of "which"."""
    stated = figures_not_in(text, [])
    is_given = [holds_term(text, cell) or figures_not_in(text, [cell]) != stated for cell in cells]
    return all(is_given) or (len(cells) == 2 and is_given[0])


def _is_as_expected(link: Link, database: Database, answer: str) -> bool:
    """Whether one of the queries that the question's own words call for comes to the same."""
    for sql in meanings(link).queries[:MOST_COMPARED]:
        with suppress(QueryError):
            cells = [str(cell) for row in database.query(sql).rows for cell in row if cell is not None]
            if cells and gives_rows(answer, cells):
                return True
    return False


def _gives(answer: str, result: ToolResult, question: str) -> bool:
    cells = [str(cell) for row in result.details["rows"] for cell in row if cell is not None]
    has_a_figure = len(stray_figures(answer, " ".join(cells), (), rounded=True)) < len(
        stray_figures(answer, "", ())
    )
    return has_a_figure or any(holds_term(answer, cell) and not holds_term(question, cell) for cell in cells)


def check_query(link: Link, result: ToolResult, may_interpret: bool = False) -> Check:
    """A model that `may_interpret` can filter by a value for which the question has other words."""
    question, sql, meant = link.question, str(result.arguments["query"]), meanings(link)
    link = next((one for one in link.rivals if one.table.name in _plain(sql)), link)
    if not result.ok:
        return unmet(BY, question, f"The query failed: {shorten(result.output, 300)}")
    if not (citations := rows_cited(result)):
        return unmet(BY, question, "The query reads no table.")
    unasked = [f"The query filters on {one}, which the question does not." for one in _unasked(link, sql)]
    is_on_offer = any(_plain(sql) == _plain(one) for one in meant.queries)
    interprets = is_on_offer or (may_interpret and bool(meant.ignored))
    faults = [*(() if interprets else unasked), *_omissions(link, sql, result.output)]
    what, signs = _AGGREGATES.get(meant.aggregate, ("", ""))
    if not re.search(rf"(?i){signs}", sql):
        faults.append(f"The question asks for {what}, and the query does not work that out.")
    if faults:
        return unmet(BY, question, *faults)
    if all(cell is None for row in result.details["rows"] for cell in row):
        return unmet(BY, question, NO_ROWS).but(citations=citations)
    doubts = unasked
    if not may_interpret and (meant.is_beyond or not is_on_offer):
        doubts.append("The query is not one that the question's words call for.")
    if may_interpret and not unasked:
        doubts += [
            f"The query takes no account of “{one}”."
            for one in meant.ignored
            if one in meant.unknown and one.istitle() and one.casefold() not in sql.casefold()
        ]
    if not may_interpret:
        if meant.unnamed_measure:
            doubts.append("The question names no column to measure, so the query chose one.")
        elif len(meant.queries) > 1 or link.is_bound_guessed:
            doubts.append("The question can be read in more than one way, and the query took one.")
        if _clashes(sql):
            doubts.append("The query asks two things of one column that may not both hold.")
        if link.guesses:
            doubts.append(
                f"The table has no “{link.guesses[0]}” as such, so the query took the nearest thing."
            )
        if meant.ignored:
            doubts.append(f"The query takes no account of “{'”, “'.join(meant.ignored[:5])}”.")
    evidence = f"{' '.join(sql.split())} gave: {shorten(result.output, 200)}"
    return (unchecked if doubts else met)(BY, question, *doubts, evidence).but(citations=citations)


def _clashes(sql: str) -> bool:
    tests = re.findall(r"(?:WHERE|AND) (\w+(?:\(.*?\))?) ([<>=]+) ", sql)
    return any(sign == "=" and [one for one, _ in tests].count(name) > 1 for name, sign in tests)


def _plain(sql: str) -> list[str]:
    return re.findall(r"\w+|[<>=*]+", re.sub(r"(?i) as \w+", "", sql).casefold())


def _unasked(link: Link, sql: str) -> Iterator[str]:
    asked = " ".join(
        [link.question, *(literal for one in link.filters for literal in one.literals)]
    ).casefold()
    figures = {float(one) for one in re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", asked))}
    is_dated = any("strftime" in one.conditions[0] for one in link.filters)
    for literal in _STRING.findall(sql):
        value = literal.replace("''", "'").strip("%").casefold()
        is_layout = bool(re.search(r"%[YmdwWHj]\b", literal)) or not re.search(r"\w", value)
        is_date = is_dated and re.fullmatch(r"[\d_ :-]+", value)
        if not (is_layout or is_date or re.search(rf"(?<!\w){re.escape(value)}(?!\w)", asked)):
            yield f"'{literal}'"
    for number in _COMPARED.findall(_STRING.sub("''", sql)):
        if abs(float(number)) not in figures:
            yield number


def _omissions(link: Link, sql: str, rows: str) -> Iterator[str]:
    """A group in the rows is as good as a filter."""
    held = f"{sql} {rows if re.search(r'(?i)group by', sql) else ''}".replace("''", "'").casefold()
    for one in link.filters:
        names = [*one.literals, one.words]
        if not any(re.search(rf"(?<![^\W_]){re.escape(name.casefold())}(?![^\W_])", held) for name in names):
            yield f"The question says “{one.words}”, and the query does not filter on that."
    stated = [column for column in link.named.values() if column.kind == "number"]
    if stated and not any(re.search(rf"(?i)\b{column.name}\b", sql) for column in stated):
        yield f"The question is about {stated[0].heading}, and the query does not use that column."
