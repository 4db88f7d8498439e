"""A question for the tables. It is answered by the rows of a query, never by a model's own sum."""

import json
import re
from functools import cached_property
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.steps import Steps, UseTool
from camel_core.checks import queries, quotes, unmet
from camel_core.log.events import ToolResult, Verdict
from camel_core.log.result import literal
from camel_core.log.state import Work
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.brief.job import Job, SmallStep, paragraphs
from camel_core.tools.query import query_tool, schema_of
from camel_core.workspace.contents import Table
from camel_core.workspace.database import database_of
from camel_core.workspace.questions.link import Link
from camel_core.workspace.questions.linking import link
from camel_core.workspace.questions.meanings import Meanings, meanings

_SQL = re.compile(
    r"(?is)```(?:sql\w*)?\s*((?:select|with)\b.*?)(?:```|$)|^\W*(select\b.*?\bfrom\b.*?)(?:;|\n\n|$)"
)
_AGGREGATES = {
    "sum": "total",
    "avg": "average",
    "median": "median",
    "max": "highest",
    "min": "lowest",
    "count": "number of",
}


class TableQuestion(Job):
    @cached_property
    def link(self) -> Link:
        return link(self.text, database_of(self.spec.files))

    @cached_property
    def meant(self) -> Meanings:
        return meanings(self.link)

    @property
    def _tables(self) -> list[Table]:
        return [one.table for one in (self.link, *self.link.rivals)]

    def unasked(self) -> Steps[Verdict | None]:
        """A small model would answer for some other value or column."""
        yield from ()
        unknown = "” or “".join(self.meant.unknown) if self.small else ""
        return self.missing(queries.BY, f"No column or value is called “{unknown}”.") if unknown else None

    def given(self) -> str:
        filters = "; ".join(
            one.conditions[0] if len(one.conditions) == 1 else one.words for one in self.link.filters
        )
        tables = " or ".join(one.name for one in self._tables)
        return self.prompts("brief/query", table=tables, filters=filters or "nothing")

    def small_step(self, instruction: str) -> Steps[SmallStep]:
        yield from ()
        prompts, options = self.prompts, [] if self.meant.is_beyond else self.meant.queries
        examples = prompts.examples("brief/sql_examples", in_any_language=True)
        agent = CAMELAgent(prompts("brief/analyst"), role=self.spec.assistant, examples=examples)
        request = prompts("brief/sql", schema=schema_of(self._tables), question=self.text)
        if self.faults:  # a model that takes no grammar has not seen the options
            request = paragraphs(request, prompts("act/retry", error=" ".join(self.faults)), *options[:3])
        choices = " | ".join(json.dumps(one, ensure_ascii=False) for one in options) or r"/SELECT [^\n`]+/"
        grammar = f'start: "\\n" ({choices}) "\\n```"'
        return agent, request, Sampling(0, max_tokens=200, prefill="```sql", grammar=grammar)

    def judge(self, answer: str, work: Work) -> Steps[Verdict]:
        results = [one for one in work.results if one.tool == "query" and "query" in one.arguments]
        if (written := _SQL.search(answer)) and not any(one.ok for one in results):
            query, answer = (written[1] or written[2]).strip(), ""
            results = [(yield UseTool(query_tool(self.spec.files), {"query": query}))]
        elif quotes.admits_a_gap(answer):
            return self.missing("assistant")
        if not results:
            return self.verdict(unmet(queries.BY, self.text, "The answer rests on no query."))
        check, result = queries.check_queries(
            self.link, database_of(self.spec.files), results, answer, may_interpret=not self.small
        )
        if check.lines == [queries.NO_ROWS]:
            return self.verdict(check, self.headed(queries.NO_ROWS)).but(settled=self.small)
        return self.answered(check, answer or (rows_text(result) if result.ok else ""))


def rows_text(result: ToolResult) -> str:
    names, rows = [_named(one) for one in result.details["columns"]], result.details["rows"]
    if len(rows) == 1:
        return ", ".join(
            _cell(cell) + f" ({name})" * (not isinstance(cell, str))
            for cell, name in zip(rows[0], names, strict=True)
        )
    lines = [names, ["---"] * len(names), *([_cell(cell) for cell in row] for row in rows)]
    more = f"\n\nThese are the first {len(rows)} rows." * bool(result.details["more"])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + more


def _named(column: str) -> str:
    if column.startswith(("100.0 *", "strftime")):
        return "per cent" if column[0] == "1" else "period"
    found = re.fullmatch(r"(?i)(sum|avg|median|max|min|count)\((.*)\)", column)
    words = f"{_AGGREGATES[found[1].lower()]} {found[2].replace('*', 'rows')}" if found else column
    return literal(words.replace("DISTINCT", "different").replace("_", " "))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.2f}" if abs(value) >= 1 else f"{value:.3g}"
    # A year or a short code has no comma.
    return (
        f"{value:,}"
        if isinstance(value, int) and abs(value) > 9999
        else literal("" if value is None else str(value))
    )
