"""A second answer from the tables, worked out without sight of the first. Code compares the two."""

from typing import NamedTuple

from camel_core.cast.steps import Steps, UseTool
from camel_core.log.events import Call, Citation, ToolResult
from camel_core.patterns.role_play.guided.facts import Facts
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.material import Material
from camel_core.patterns.role_play.guided.queries import (
    A_SENTENCE,
    ANOTHER_STATEMENT,
    CHART_CHARACTERS_SHOWN,
    citations_of,
    does_arithmetic,
    gives_figures,
    gives_rows,
    has_rows,
    opens_with_its_row,
    query_in,
    query_line,
    query_request,
    same_rows,
    table_request,
)
from camel_core.tools.query import query_tool
from camel_core.workspace.schema import mismatched_joins


class SecondOpinion(NamedTuple):
    # None if there was nothing to compare, or two comparisons came out differently.
    agrees: bool | None
    evidence: str
    citations: tuple[Citation, ...] = ()


def second_opinion(item: Item, facts: Facts, answer: str, material: Material) -> Steps[SecondOpinion]:
    """Has the AI user write a query of its own and, if that does not agree, read a short table itself."""
    by_query = yield from _opinion_by_query(item, facts, answer, material)
    if by_query.agrees or not (facts.is_rows and material.short_table):
        return by_query
    if does_arithmetic(facts.queries[0].arguments["query"]):
        return by_query
    agent, cue = table_request(item, "user", material.short_table)
    reading: Call = yield agent.ask(cue, A_SENTENCE)
    evidence = f"The {item.spec.user} read: {reading.text}"
    if not gives_rows(reading.text, facts.queries[0]):
        return SecondOpinion(False, evidence)
    if by_query.agrees is None:
        return SecondOpinion(True, evidence)
    return SecondOpinion(None, f"{evidence} That agrees, but its query did not. {by_query.evidence}")


def _opinion_by_query(item: Item, facts: Facts, answer: str, material: Material) -> Steps[SecondOpinion]:
    """Compares the answer, or the rows of its query, with those of the AI user's own query."""
    role = item.spec.user
    result = yield from _second_query(item)
    if not result:
        return SecondOpinion(None, f"The {role} found no query of its own to compare it with.")
    is_for_a_chart = item.kind == "chart" and material.reviews_unaided
    line = query_line(result, CHART_CHARACTERS_SHOWN) if is_for_a_chart else query_line(result)
    evidence = f"The {role}'s own query {line}"
    if not has_rows(result):
        # A small model's two queries often find nothing through the same wrong filter.
        is_borne_out = material.reviews_unaided and any(map(_found_nothing, facts.queries))
        return SecondOpinion(True if is_borne_out else None, evidence)
    is_in_words = not facts.is_rows
    agrees: bool | None = is_in_words and gives_rows(answer, result)
    if not agrees and any(same_rows(result, query) for query in facts.queries):
        # A figure with no source may misstate the rows, or only be a remark. A larger reviewer can tell.
        may_be_a_remark = material.reviews_unaided and gives_figures(answer, result, item.asked)
        agrees = None if facts.doubts and not may_be_a_remark else True
    if is_in_words and any(opens_with_its_row(answer, result, query) for query in facts.queries):
        agrees = True
    if agrees is None:
        evidence = f"{facts.doubts[0]} {evidence}"
    return SecondOpinion(agrees, evidence, tuple(citations_of(result)))


def _found_nothing(result: ToolResult) -> bool:
    """Tells whether a query gave no rows, or only 0 or NULL, as a sum of no rows does."""
    return all(cell in (0, None) for row in result.details["rows"] for cell in row)


def _second_query(item: Item) -> Steps[ToolResult | None]:
    """Has the AI user write a query, and correct it once. None if it fails or reads no table."""
    agent, question = yield from query_request(item, "user")
    # Told to keep it simple, a model leaves a chart's labels out.
    cue = question if item.kind == "chart" else f"{question}\n{item.prompts('guided/own_query')}"
    for _ in range(2):
        call: Call = yield agent.ask(cue, ANOTHER_STATEMENT)
        if not (query := query_in(call.text)):
            return None
        result: ToolResult = yield UseTool(query_tool(item.database), {"query": query})
        faults = mismatched_joins(item.database, query) if result.ok else [result.output]
        if not faults:
            return result if citations_of(result) else None
        agent.remember(cue, call.text)
        cue = item.prompts("guided/query_again", findings=" ".join(faults))
    return None
