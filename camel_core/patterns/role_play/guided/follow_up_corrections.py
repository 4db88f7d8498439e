"""Corrects how a small model fits a follow-up into the checklist."""

from collections.abc import Sequence

from camel_core.cast.steps import Steps
from camel_core.log.events import Requirement
from camel_core.patterns.role_play.guided.classifying import Intent, classify_request
from camel_core.patterns.role_play.guided.item import kinds_for
from camel_core.patterns.role_play.guided.plan_schema import Plan, PlannedItem
from camel_core.patterns.role_play.guided.second_thoughts import disputes_an_answer
from camel_core.patterns.role_play.guided.style import LOOKUPS, Guided
from camel_core.replies.guards.likeness import same
from camel_core.text import paragraphs
from camel_core.workspace.words import language_of

_TEXTS = ("work", "summary")
# The kinds of line that an item of each kind can be a new version of. Any other kind replaces only its own.
_CAN_REPLACE = {
    "work": (*_TEXTS, "code"),
    "code": ("code", "work"),
    "summary": _TEXTS,
    "question": LOOKUPS,
    "query": LOOKUPS,
    "export": LOOKUPS,
}


def correct_follow_up(plan: Plan, message: str, guided: Guided) -> Steps[None]:
    """Changes the plan in place, so that each item has the right kind and no earlier answer is lost."""
    lines_by_number = dict(enumerate(guided.state.requirements, 1))
    plan.items = [item for item in plan.items if not _repeats_what_is_met(item, guided)] or plan.items
    intent = yield from _second_reading(plan, message, guided)
    if intent and not intent.kind:
        plan.asks, plan.items = "nothing", []
    for item in plan.items:
        if (rule := lines_by_number.get(item.replaces or 0)) and rule.kind == "rule" and rule.about:
            # The planner named a rule's line, but means the last item that the rule holds for.
            item.replaces = rule.about[-1] + 1
        if intent and len(plan.items) == 1:
            _fit_to_the_message(item, intent, message, guided.state.requirements)
        elif item.kind == "work" and len(plan.items) > 1:
            _correct_kind(item, (yield from _classify(item.text, guided)))
        old = lines_by_number.get(item.replaces or 0)
        if not (old and _can_replace(item, old)):
            item.replaces = None
        elif old.kind == "clean":  # the cleaning starts again from the person's file
            item.text = f"{old.text} {item.text}"


def _second_reading(plan: Plan, message: str, guided: Guided) -> Steps[Intent | None]:
    """Has the whole message classified, where its plan may be of the wrong kind. None if the plan stands."""
    kinds = {item.kind for item in plan.items}
    if not kinds <= {*_TEXTS, "chart", "query"}:
        return None
    intent = yield from _classify(message, guided)
    # It is seldom wrong to plan a query, unless its figures are to be drawn.
    return None if intent and "query" in kinds and intent.kind != "chart" else intent


def _classify(words: str, guided: Guided) -> Steps[Intent | None]:
    kinds = kinds_for(guided.spec)
    return (yield from classify_request(words, guided.state.requirements, kinds, guided.prompts))


def _correct_kind(item: PlannedItem, intent: Intent | None) -> None:
    """Gives an item that was planned as work or a query the kind that it was classified as.

    As work, a chart would not be drawn, and a fact or a table's figures would be made up.
    """
    if item.kind in ("work", "query") and intent and intent.kind and intent.kind != item.kind:
        item.kind, item.file = intent.kind, None


def _fit_to_the_message(
    item: PlannedItem, intent: Intent, message: str, lines: Sequence[Requirement]
) -> None:
    """Corrects the kind of a message's only item, and which line it replaces."""
    _correct_kind(item, intent)
    if item.kind == "question":  # the planner's wording may hold an answer that it made up
        item.text = message
    if item.kind != "clean":
        item.replaces = _line_changed_by(item, lines) if intent.is_a_change else None


def _line_changed_by(item: PlannedItem, lines: Sequence[Requirement]) -> int | None:
    """Returns the number of the line that the planner named if that fits, or else the last that does."""
    fitting = [number for number, line in enumerate(lines, 1) if _can_replace(item, line)]
    if item.replaces in fitting:
        return item.replaces
    return max((number for number in fitting if lines[number - 1].kind != "code"), default=None)


def _can_replace(item: PlannedItem, old: Requirement) -> bool:
    return old.kind in _CAN_REPLACE.get(item.kind, (item.kind,))


def _repeats_what_is_met(item: PlannedItem, guided: Guided) -> bool:
    """Whether an item would replace a line that is met, and only says it again."""
    position = (item.replaces or 0) - 1
    verdict = guided.state.verdicts.get(position)
    if not (verdict and verdict.check.passed):
        return False
    old = guided.state.requirements[position].text
    language = language_of(old)
    return set(language.terms(item.text)) == set(language.terms(old))


def lines_to_redo(plan: Plan, message: str, guided: Guided) -> Steps[dict[int, Requirement]]:
    """Returns by position the chart or the answer that a message finds fault with, to be done again."""
    if len(plan.items) != 1:
        return {}
    item = plan.items[0]
    for position, line in enumerate(guided.state.requirements):
        if not (same(item.text, line.text) or item.replaces == position + 1):
            continue
        if line.kind == "chart":  # it is drawn afresh, so the earlier changes must be asked for again
            return {position: line.but(instruction=paragraphs(line.instruction, message))}
        if line.kind in LOOKUPS and (yield from disputes_an_answer(message, guided.prompts)):
            return {position: line.but(instruction=f"{message} {line.text}")}
    return {}
