"""Makes the file that an item is to be handed over as: a document, a chart, or a query's rows."""

from camel_core.cast.steps import Steps, UseTool
from camel_core.checks import met, unmet
from camel_core.log.events import ToolResult, Verdict
from camel_core.log.result import literal, without_marks
from camel_core.patterns.role_play.guided.charts import (
    chart_faults,
    chart_lines,
    charts_made,
    linked_to_charts,
    unnamed_chart,
)
from camel_core.patterns.role_play.guided.item import BY_CODE, Item
from camel_core.replies.fences import prose_of
from camel_core.text import paragraphs
from camel_core.tools.query import save_table_tool
from camel_core.workspace.charts import is_a_chart
from camel_core.workspace.folder import Workspace


def chart_facts(item: Item, answer: str) -> Steps[Verdict]:
    """Saves an answer that is a chart under the item's name, and tries to draw what was made."""
    path, chart = item.requirement.path, unnamed_chart(answer)
    if chart and (why := (yield from item.write(path, chart))):
        return item.verdict(unmet(BY_CODE, item.text, why))
    paths = charts_made(item)
    prose = "" if chart else prose_of(answer)
    section = paragraphs(prose, *chart_lines(item, paths, prose)) or "No chart could be drawn."
    if faults := chart_faults(item, paths):
        return item.verdict(unmet(BY_CODE, item.text, *faults), section)
    return item.verdict(met(BY_CODE, item.text, f"{', '.join(paths)} was drawn from the data."), section)


def with_its_file(item: Item, verdict: Verdict, queries: list[ToolResult]) -> Steps[Verdict]:
    """Saves an answer under the name that the plan gave it, unless the assistant has made another file."""
    path, made = item.requirement.path, item.made_files
    if faults := chart_faults(item, made):
        return verdict.but(check=verdict.check.but(passed=False, score=0, lines=faults))
    other_files = [
        name for name in made if not is_a_chart(name) and not (name == path and path.endswith(".md"))
    ]
    # A check whose source is the assistant says that it gave no answer, as with NOT FOUND.
    is_answered = verdict.section and verdict.check.source != "assistant"
    if not path or other_files or not is_answered:
        return verdict
    if item.kind == "query":
        return (yield from _with_its_rows(item, verdict, queries[-1])) if queries else verdict
    # The charts that were planned with a report are part of it.
    planned = [
        line.path for plan in item.guided.plans if item.requirement in plan.items for line in plan.items
    ]
    charts = list(dict.fromkeys(planned + made))
    verdict = verdict.but(section=linked_to_charts(verdict.section, charts))
    text = without_marks(verdict.section).rstrip()
    refusal = yield from item.write(path, paragraphs(text, *chart_lines(item, charts, text)) + "\n")
    return verdict.but(check=verdict.check.but(passed=False, lines=[refusal])) if refusal else verdict


def _with_its_rows(item: Item, verdict: Verdict, query: ToolResult) -> Steps[Verdict]:
    """Saves all the rows of a query, of which the answer may show only the first."""
    tool = save_table_tool(Workspace(lambda: item.state.files, item.spec.files))
    arguments = {"path": item.requirement.path, "query": query.arguments["query"]}
    saved: ToolResult = yield UseTool(tool, arguments)
    if not saved.ok:
        return verdict.but(check=verdict.check.but(passed=False, lines=[saved.output]))
    return verdict.but(section=paragraphs(verdict.section, literal(saved.output)))
