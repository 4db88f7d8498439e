"""Makes the file that an item is to be handed over as: a document, a chart, or a query's rows."""

from camel_core.cast.steps import Steps, UseTool
from camel_core.checks import met, unmet
from camel_core.log.events import ToolResult, Verdict
from camel_core.log.result import literal, without_marks
from camel_core.patterns.role_play.guided.charts import chart_faults, chart_lines, unnamed_chart
from camel_core.patterns.role_play.guided.item import BY, Item
from camel_core.replies.fences import prose_of
from camel_core.text import paragraphs
from camel_core.tools.query import save_table_tool
from camel_core.workspace.charts import is_a_chart
from camel_core.workspace.folder import Workspace


def chart_facts(item: Item, answer: str) -> Steps[Verdict]:
    path, chart = item.requirement.path, unnamed_chart(answer)
    if chart and (why := (yield from item.write(path, chart))):
        return item.verdict(unmet(BY, item.text, why))
    paths = [*filter(is_a_chart, item.made_files)] or [name for name in [path] if name in item.state.files]
    prose = "" if chart else prose_of(answer)
    section = paragraphs(prose, *(lines := chart_lines(item, paths, prose))) or "No chart could be drawn."
    if faults := chart_faults(item) or (
        [] if lines or (paths and not chart) else [f"There is no {path} that can be drawn yet."]
    ):
        return item.verdict(unmet(BY, item.text, *faults), section)
    return item.verdict(met(BY, item.text, f"{', '.join(paths)} was drawn from the data."), section)


def with_its_file(item: Item, verdict: Verdict, queries: list[ToolResult]) -> Steps[Verdict]:
    """Saves an answer under the name that the plan gave it, unless the assistant has made its own file."""
    path = item.requirement.path
    if faults := chart_faults(item):
        return verdict.but(check=verdict.check.but(passed=False, score=0, lines=faults))
    has_a_file = any(
        not is_a_chart(made) and not (made == path and path.endswith(".md")) for made in item.made_files
    )
    if not path or has_a_file or not verdict.section or verdict.check.source == "assistant":
        return verdict
    if item.kind != "query":
        text = without_marks(verdict.section)
        # The charts that were planned with a report are part of it.
        planned = [
            line.path for plan in item.guided.plans if item.requirement in plan.items for line in plan.items
        ]
        charts = chart_lines(
            item, [name for name in planned + item.made_files if name in item.state.files], text
        )
        why = yield from item.write(path, paragraphs(text.rstrip(), *dict.fromkeys(charts)) + "\n")
    elif queries:
        tool = save_table_tool(Workspace(lambda: item.state.files, item.spec.files))
        saved: ToolResult = yield UseTool(tool, {"path": path, "query": queries[-1].arguments["query"]})
        why = "" if saved.ok else saved.output
        verdict = verdict.but(section=paragraphs(verdict.section, literal(saved.output)))
    else:
        why = ""
    return verdict.but(check=verdict.check.but(passed=False, lines=[why])) if why else verdict
