"""Asks a model for one query on the person's tables, and reads and compares what comes back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from camel_core.cast.agent import CAMELAgent, agent_from
from camel_core.cast.material import with_material
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps, takes_small_steps
from camel_core.checks.figures import figures_not_in
from camel_core.checks.rules import count_term
from camel_core.log.events import Call, Citation, ToolResult
from camel_core.log.result import literal
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.material import with_memory
from camel_core.patterns.role_play.guided.style import Exchange
from camel_core.replies.blocks import blocks_in
from camel_core.text import shorten
from camel_core.workspace.reading import read
from camel_core.workspace.schema import matching_values, schema_of
from camel_core.workspace.words import sentences

A_STATEMENT = Sampling(0, max_tokens=400, prefill="```sql\n", grammar=r'start: /[^`]+/ "```"')
# At temperature 0, the same model would mostly write the same query, right or wrong.
ANOTHER_STATEMENT = replace(A_STATEMENT, temperature=1.0)
A_SENTENCE = Sampling(0, max_tokens=200, grammar=r"start: /\S[^\n]*/")
LONGEST_ANSWER_RECALLED = 1000
# In characters. A reviewer compares all of a chart's rows.
CHART_CHARACTERS_SHOWN = 2000
_ARITHMETIC = re.compile(r"(?i)\b(?:sum|total|avg|median)\s*\(")
_FIGURE = re.compile(r"-?\d+(?:\.\d+)?")
_STATEMENT = re.compile(r"(?is)(?:\s*--[^\n]*\n)*\s*(?:select\b|with\s+(?:recursive\s+)?\w+[^.]*?\bas\s*\()")


def query_request(item: Item, speaker: str) -> Steps[tuple[CAMELAgent, str]]:
    """Makes an agent that has heard the schema and the conversation, and gives it with the question."""
    prompts, database = item.prompts, item.database
    role = item.spec.seats[speaker]
    is_a_chart, is_small = item.kind == "chart", (yield from takes_small_steps(speaker))
    examples = []
    if is_a_chart:
        examples = prompts.examples("guided/chart_query_examples", in_any_language=True)
    elif is_small and len(database.offered) > 1:  # on one table, examples make its queries worse
        examples = prompts.examples("guided/linked_query_examples", in_any_language=True)
    agent = CAMELAgent(prompts("guided/query_system"), speaker=speaker, role=role, examples=examples)
    # A query from before a cleaning would be copied, and read the rows as they were.
    replaced = {table.file for table in database.tables if table not in database.current}
    exchanges = [
        Exchange(_question(prompts, exchange.instruction), exchange.answer[:LONGEST_ANSWER_RECALLED])
        for exchange in item.guided.conversation
        if replaced.isdisjoint(exchange.queried)
    ]
    asked = item.asked
    if is_a_chart and is_small:
        asked = yield from figures_question(asked, speaker, role, prompts)
    question = _question(prompts, asked)
    if matches := matching_values(database, asked):
        question += "\n" + prompts("guided/matching_cells", conditions="; ".join(matches))
    schema = schema_of(database, asked)
    if any(column.kind == "date" for table in database.current for column in table.columns):
        today = date.today()
        last_month = f"{today.replace(day=1) - timedelta(days=1):%Y-%m}"
        schema += "\n-- " + prompts("guided/calendar", today=today, month=last_month, year=today.year - 1)
    if not is_small:  # a query may need a rate or a rule from a document
        documents = [file for file in item.spec.files if read(file).sections]
        schema = yield from with_material(schema, documents, prompts, speaker, about=asked)
    return agent, with_memory(agent, exchanges, question, schema)


def figures_question(request: str, speaker: str, role: str, prompts: Prompts) -> Steps[str]:
    """Has a request for a chart or a report put as the question that gives its figures."""
    system, examples = "guided/figures_question_system", "guided/figures_question_examples"
    agent = agent_from(prompts, system, speaker, role, examples)
    call: Call = yield agent.ask(request, A_SENTENCE, unseen=True)
    return call.text.strip() or request


def table_request(item: Item, speaker: str, table: str) -> tuple[CAMELAgent, str]:
    """Makes an agent that is to answer by reading a table, and gives it with the question."""
    system = item.prompts.system(item.prompts("guided/table_system"))
    agent = CAMELAgent(system, speaker=speaker, role=item.spec.seats[speaker])
    return agent, with_memory(agent, item.guided.conversation, _question(item.prompts, item.asked), table)


def _question(prompts: Prompts, text: str) -> str:
    return prompts("guided/question", question=text)


def query_in(reply: str) -> str:
    """Finds the SQL statement that a reply is, or else its last fenced one."""
    candidates = [*reversed([block.text for block in blocks_in(reply)]), reply]
    query = next((text.strip() for text in candidates if _STATEMENT.match(text)), "")
    return query.removesuffix("```")  # a fence that is closed on the query's own line


def does_arithmetic(query: str) -> bool:
    """Tells whether a query adds or averages values, which no reader of a table gets right in its head."""
    return bool(_ARITHMETIC.search(query))


def has_rows(result: ToolResult) -> bool:
    """Tells whether a query ran and found any value."""
    return result.ok and any(cell is not None for row in result.details["rows"] for cell in row)


def citations_of(result: ToolResult) -> list[Citation]:
    """Cites each table that a query read."""
    lines = str(result.arguments["query"]).split("\n")
    query = "\n".join(line for line in lines if not line.lstrip().startswith("--")).strip().removesuffix(";")
    return [Citation(**table, context=result.output, query=query) for table in result.details.get("read", [])]


def query_line(result: ToolResult, longest: int = 300) -> str:
    """Says in one line what a query gave, with `longest` characters of its rows at most."""
    query = next((citation.query for citation in citations_of(result)), result.arguments["query"])
    rows = "; ".join(result.output.split("\n")[1:]) if result.ok else result.output
    return f"{shorten(query, 1000)} gave: {shorten(rows, longest)}"


def gives_rows(answer: str, result: ToolResult) -> bool:
    """Whether an answer in words has every value that a query found. Figures may be rounded."""
    return all(_which_are_stated((cell for row in result.details["rows"] for cell in row), answer))


def gives_figures(answer: str, result: ToolResult, question: str) -> bool:
    """Whether an answer has all the figures that a query found, and does not open with one of its own.

    It may word their labels freely, and repeat the figures of the question.
    """
    figures = [cell for row in result.details["rows"] for cell in row if isinstance(cell, int | float)]
    opening = "".join(sentences(answer)[:1])
    if not figures or figures_not_in(opening, [result.output, question]):
        return False
    return all(_which_are_stated(figures, answer))


def _which_are_stated(cells: Iterable[Any], answer: str) -> Iterator[bool]:
    """Yields for each cell that is not NULL whether an answer has its text, or a figure that it rounds to."""
    all_figures = figures_not_in(answer, sources=[])
    for cell in cells:
        if isinstance(cell, str):
            yield count_term(answer, cell) > 0
        elif cell is not None:
            figures_left = figures_not_in(answer, [str(cell)])
            yield figures_left != all_figures  # the cell accounts for at least one


def same_rows(first: ToolResult, second: ToolResult) -> bool:
    """Whether two queries found the same, in any order. One of them may have more columns."""
    rows, others = _rows_found(first), _rows_found(second)
    return len(rows) == len(others) and (_each_within(rows, others) or _each_within(others, rows))


def opens_with_its_row(answer: str, found: ToolResult, own: ToolResult) -> bool:
    """Whether an answer's first sentence states the single row that the query `found` gave.

    That row is looked up in `own`, the answer's own query. The sentence must have the row's figures and no
    value of another row. It may word the label freely: May for 2026-05.
    """
    wanted, opening = _rows_found(found), "".join(sentences(answer)[:1])
    if len(wanted) != 1:
        return False
    rows = _rows_found(own)
    matching_rows = [row for row in rows if wanted[0] <= row]
    other_cells = [cell for row in rows if row not in matching_rows for cell in row]
    figures = [cell for row in matching_rows for cell in row if isinstance(cell, float)]
    has_its_figures = bool(figures) and all(_which_are_stated(figures, opening))
    return has_its_figures and not any(_which_are_stated(other_cells, opening))


def _rows_found(result: ToolResult) -> list[Counter[Any]]:
    """Returns the values of each different row of a query, in a form that can be compared.

    A label that the query wrote itself, as in SELECT 'Total', is left out unless the row has nothing else.
    """
    query = " ".join(str(result.arguments["query"]).lower().split())
    rows: list[Counter[Any]] = []
    for row in result.details["rows"]:
        data_cells = [cell for cell in row if f"select '{cell}'".lower() not in query]
        values = Counter(map(_comparable, data_cells or row))
        if values not in rows:
            rows.append(values)
    return rows


def _each_within(narrow: list[Counter[Any]], wide: list[Counter[Any]]) -> bool:
    """Whether the values of each `narrow` row are all in some `wide` row."""
    return all(any(row <= other for other in wide) for row in narrow)


def _comparable(cell: Any) -> Any:
    """Returns a number as a float, rounded as it is shown. Any other cell is unchanged."""
    return float(_shown(cell)) if isinstance(cell, int | float) else cell


def rows_text(result: ToolResult) -> str:
    """Sets a query's rows out as Markdown: a value, a line of named values, or a table."""
    names = [literal(name.replace("_", " ")) for name in result.details["columns"]]
    rows = [[literal(_shown(cell)) for cell in row] for row in result.details["rows"]]
    if len(rows) == 1:
        named = (f"{name}: {cell}" for name, cell in zip(names, rows[0], strict=True))
        return "; ".join(named) if len(names) > 1 else rows[0][0]
    table = "\n".join(f"| {' | '.join(line)} |" for line in [names, ["---"] * len(names), *rows])
    return f"{table}\n\nThese are the first {len(rows)} rows." if result.details["more"] else table


def _shown(cell: Any) -> str:
    """Returns a cell as text. A float with more than six decimals is rounded."""
    if isinstance(cell, float) and round(cell, 6) != cell:
        return f"{cell:.2f}" if abs(cell) >= 1 else f"{cell:.3g}"
    return "" if cell is None else str(cell)


def rankings(item: Item) -> list[str]:
    """Lists each earlier query's rows from highest to lowest, since a small model misjudges the order."""
    lines = []
    for verdict in item.state.verdicts.values():
        citations = verdict.check.citations
        if verdict.check.passed is False or not (citations and citations[0].query):
            continue
        rows = [line.split(" | ") for line in citations[0].context.split("\n")[1:]]
        if len(rows) < 2 or not all(len(row) == 2 and _FIGURE.fullmatch(row[1]) for row in rows):
            continue
        ranked = sorted(rows, key=lambda row: -float(row[1]))
        listed = "; ".join(f"{label}, {_shown(float(figure)).removesuffix('.0')}" for label, figure in ranked)
        ends = {"highest": ranked[0][0], "lowest": ranked[-1][0]}
        lines.append(item.prompts("guided/ranked_rows", question=verdict.check.text, rows=listed, **ends))
    return lines
