"""What code can tell about an answer: that its quotes are real, its queries ran and its sums are right."""

from dataclasses import dataclass, field, replace
from datetime import date
from statistics import fmean

from camel_core.cast.steps import Steps, UseTool
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.arithmetic import right_sums, wrong_sums
from camel_core.checks.figures import days_not_in, figures_not_in
from camel_core.checks.quotes import Sourced, find_quote, look_up_sources
from camel_core.log.events import Check, ToolResult, Verdict
from camel_core.log.result import MISSING, literal, without_marks
from camel_core.log.state import Turn
from camel_core.patterns.role_play.guided.chart_design import ask_for_the_look, chart_of
from camel_core.patterns.role_play.guided.charts import charts_made
from camel_core.patterns.role_play.guided.cleaning import cleaning_facts
from camel_core.patterns.role_play.guided.code import code_facts
from camel_core.patterns.role_play.guided.handed_files import chart_facts, with_its_file
from camel_core.patterns.role_play.guided.item import BY_CODE, Item
from camel_core.patterns.role_play.guided.queries import (
    CHART_CHARACTERS_SHOWN,
    citations_of,
    gives_rows,
    has_rows,
    query_in,
    query_line,
    rows_text,
)
from camel_core.patterns.role_play.guided.style import LOOKUPS, Exchange
from camel_core.replies.fences import prose_of
from camel_core.text import paragraphs, shorten
from camel_core.tools.query import query_tool
from camel_core.workspace.charts import ChartError, data_sources, marks_of
from camel_core.workspace.schema import blanks_left_out, mismatched_joins
from camel_core.workspace.search import index_of

# The assistant opens with this where the files have no answer.
NOT_FOUND = "NOT FOUND"
NO_TABLE = "The query reads no table."
NO_ROWS = "The query found no rows."
ONLY_BARS = "A small model cannot draw the form that you asked for, so these are bars."


@dataclass
class Facts:
    """Code's findings. The verdict is unmet if there is a fault, and unchecked if evidence is lacking."""

    verdict: Verdict
    # What code could not confirm, and leaves to the reviewer.
    doubts: list[str] = field(default_factory=list)
    queries: list[ToolResult] = field(default_factory=list)
    # Words in quotation marks that no file has.
    unfound: list[str] = field(default_factory=list)
    # Whether the answer is just the rows of its query.
    is_rows: bool = False


def with_not_found_restored(exchange: Exchange) -> Exchange:
    """Turns our MISSING wording in an earlier answer back into the NOT_FOUND that the model wrote.

    A model copies its earlier answers, and only NOT_FOUND is recognised as "the files have no answer".
    """
    if not exchange.answer.startswith(MISSING):
        return exchange
    remark = exchange.answer.removeprefix(MISSING)
    return replace(exchange, answer=f"{NOT_FOUND}.{remark}" if remark else NOT_FOUND)


def check_facts(item: Item, turn: Turn, answer: str) -> Steps[Facts]:
    """Checks an answer by code alone. `answer` is the turn's text with the labels of its sources."""
    if item.kind == "code":
        return Facts((yield from code_facts(item, answer)))
    if item.kind == "chart" and not item.made_files and (query := query_in(answer)):
        return (yield from _check_a_charts_query(item, query))
    if item.kind == "chart":
        return (yield from _check_a_charts_file(item, answer))
    if item.kind == "clean":
        return Facts((yield from cleaning_facts(item, answer)))
    # Where the assistant has written the document's file itself, that is the answer.
    path = item.requirement.path
    if path.endswith(".md") and path in item.made_files:
        answer = item.state.files[path]
    facts = yield from _check_answer(item, turn, answer)
    facts.verdict = yield from with_its_file(item, facts.verdict, facts.queries)
    return facts


def _check_a_charts_file(item: Item, answer: str) -> Steps[Facts]:
    """Checks that a chart can be drawn, and runs its queries, whose rows are its evidence and its sources."""
    verdict = yield from chart_facts(item, answer)
    if not verdict.check.passed:
        return Facts(verdict)
    results: list[ToolResult] = []
    paths, files = charts_made(item), item.state.files
    sources = [source for path in paths for source in data_sources(path, files)]
    for query in dict.fromkeys(source["query"] for source in sources if "query" in source):
        results.append((yield UseTool(query_tool(item.database), {"query": query})))
    citations = [citation for result in results for citation in citations_of(result)]
    if not citations and all("query" in source for source in sources):
        return Facts(verdict.but(check=unmet(BY_CODE, item.text, NO_TABLE)))
    lines = [*verdict.check.lines, *(query_line(result, CHART_CHARACTERS_SHOWN) for result in results)]
    if not results:  # it sums a table's rows itself
        marks = [mark for path in paths for mark in marks_of(path, files, item.spec.files)]
        lines.append(f"It shows: {shorten(' | '.join(marks), CHART_CHARACTERS_SHOWN)}")
    return Facts(verdict.but(check=verdict.check.but(lines=lines, citations=citations)), queries=results)


def _check_a_charts_query(item: Item, query: str) -> Steps[Facts]:
    """Checks a query as any other, and draws its rows."""
    result: ToolResult = yield UseTool(query_tool(item.database), {"query": query})
    facts = _check_query(item, result, "")
    if not facts.queries:
        return facts
    look = yield from ask_for_the_look(item)
    try:
        chart = chart_of(result, look)
    except ChartError as error:
        return Facts(item.verdict(unmet(BY_CODE, item.text, str(error)), facts.verdict.section))
    drawn = yield from chart_facts(item, chart)
    if drawn.check.passed is False:
        return Facts(drawn)
    verdict = facts.verdict.but(section=drawn.section)
    if look.form == "other":
        verdict = verdict.but(check=verdict.check.but(passed=None, lines=[ONLY_BARS, *verdict.check.lines]))
    return replace(facts, verdict=verdict)


def _check_answer(item: Item, turn: Turn, answer: str) -> Steps[Facts]:
    """Checks an answer according to its form: NOT FOUND, an SQL query, or prose."""
    sourced = look_up_sources(answer, index_of(item.spec.files).passages)
    if item.spec.files and answer.lstrip("*# ").startswith(NOT_FOUND):
        rest = without_marks(sourced.text).lstrip("*# ").removeprefix(NOT_FOUND).lstrip("*.:,—–- \n")
        first_word = rest.partition(" ")[0].rstrip(",")
        if first_word.isalpha() and first_word.islower():  # it went on from a colon, and now opens a sentence
            rest = rest[0].upper() + rest[1:]
        return Facts(item.verdict(unmet("assistant", item.text, MISSING), f"{MISSING} {rest}".strip()))
    results = [result for result in turn.work.results if result.ok]
    has_queried = any(result.tool == "query" for result in results)
    if item.kind == "query" and not has_queried and (query := query_in(answer)):
        result: ToolResult = yield UseTool(query_tool(item.database), {"query": query})
        return _check_query(item, result, "" if query == answer.strip() else prose_of(sourced.text))
    if not has_queried:  # a retry may only have reworded what an earlier try's tools gave
        earlier = (attempt.results for attempt in reversed(item.attempts) if attempt.results)
        results += [result for result in next(earlier, []) if result.ok]
    return _check_text(item, sourced, results)


def _check_query(item: Item, result: ToolResult, prose: str) -> Facts:
    """Checks that a query ran, read a table, joined it rightly and found rows, which are then the answer."""
    if not result.ok:
        failure = unmet(BY_CODE, item.text, result.output)
        return Facts(item.verdict(failure, prose or "No query for this would run."))
    if not citations_of(result):
        return Facts(item.verdict(unmet(BY_CODE, item.text, NO_TABLE), prose))
    check = met(BY_CODE, item.text, query_line(result)).but(citations=citations_of(result))
    notes = map(literal, blanks_left_out(item.database, result.arguments["query"]))
    rows = rows_text(result) if has_rows(result) else NO_ROWS
    # Several rows stay, since words may have all their values and still mix them up.
    is_all_said = has_rows(result) and len(result.details["rows"]) == 1 and gives_rows(prose, result)
    section = paragraphs(prose, "" if is_all_said else rows, *notes)
    # The scores rank failed tries: an empty result is nearer the mark than a wrong join.
    if joins := mismatched_joins(item.database, result.arguments["query"]):
        check = check.but(passed=False, score=0.25, lines=[" ".join(joins)])
        return Facts(item.verdict(check, section))
    if not has_rows(result):
        return Facts(item.verdict(check.but(passed=False, score=0.5, lines=[NO_ROWS]), section))
    return Facts(item.verdict(check, section), queries=[result], is_rows=not prose)


def _check_text(item: Item, sourced: Sourced, results: list[ToolResult]) -> Facts:
    """Checks the quotes, rules, sums and figures of an answer in words, against what its tools gave."""
    queries = [result for result in results if result.tool == "query"]
    text = without_marks(sourced.text)
    citations = [
        *sourced.citations,
        *dict.fromkeys(cited for query in queries for cited in citations_of(query)),
    ]
    evidence = [f"“{shorten(cited.quote, 300)}” is in {cited.file}." for cited in sourced.citations]
    evidence += map(query_line, queries)
    programs = [result for result in results if result.tool == "run_python"]
    evidence += [f"Its last program printed: {shorten(program.output, 1000)}" for program in programs[-1:]]
    bad_sums = wrong_sums(text)
    if sourced.faults:
        check = unmet(BY_CODE, item.text, *sourced.faults)
    elif broken := _broken_rules(item, text):
        check = broken
    elif bad_sums:  # it may only be pointing out someone else's, which is for the reviewer to say
        check = unchecked(BY_CODE, item.text, *bad_sums)
    elif item.kind in LOOKUPS and not citations:
        check = unchecked(BY_CODE, item.text, "The answer names no source.")
    else:
        check = met(BY_CODE, item.text, *evidence)
    facts = Facts(
        item.verdict(check.but(citations=citations), sourced.text), bad_sums, queries, sourced.unfound
    )
    if item.kind in LOOKUPS:
        known = [item.guided.request, *(f"{cited.where} {cited.context}" for cited in citations)]
        good_sums = right_sums(text)
        known += [result.output for result in results] + [line.partition(" = ")[2] for line in good_sums]
        if unsourced := figures_not_in(text, known):
            checked = f" Its sums are right: {'; '.join(good_sums)}." if good_sums else ""
            figures = "; ".join(unsourced[:10])
            facts.doubts.append(f"These figures are not written in what it cites: {figures}.{checked}")
        facts.doubts += [f"No file has the words “{shorten(quote, 200)}”." for quote in sourced.unfound]
    return facts


def made_up(item: Item, text: str, facts: Facts) -> list[str]:
    """Lists a text's days, figures and quotes that neither the person, their documents nor a query gave."""
    request = item.guided.request
    known = [request, date.today().isoformat(), *(result.output for result in facts.queries)]
    known += [exchange.answer for exchange in item.guided.conversation]
    known += [f"{passage.where}\n{passage.text}" for passage in index_of(item.spec.files).passages]
    known += [line.partition(" = ")[2] for line in right_sums(text)]
    days = days_not_in(text, known)
    quotes = [f"“{shorten(quote, 200)}”" for quote in facts.unfound if not find_quote(quote, request)]
    return days + figures_not_in(text, known + days) + quotes


def _broken_rules(item: Item, text: str) -> Check | None:
    """Returns a failed check if the answer breaks a code-checked rule that no other open item shares."""
    documents = [
        item.state.files[path] for path in item.made_files if item.requirement.path and path.endswith(".md")
    ]
    guided = item.guided
    # Rules are checked on verdicts, so the answer is wrapped in a provisional one.
    provisional = item.verdict(met(BY_CODE, item.text), paragraphs(*documents) or text)
    waiting = set(guided.open_items) - {item.position}
    rules = [rule for rule in item.rules if rule.checks and waiting.isdisjoint(guided.scope_of(rule))]
    checks = [guided.check_by_code(rule, provisional) for rule in rules]
    if broken := [check for check in checks if not check.passed]:
        lines = [line for check in broken for line in check.lines]
        return broken[0].but(text=item.text, lines=lines, score=fmean(check.score or 0 for check in checks))
    return None
