"""Corrects how a small model fits a follow-up into the checklist."""

from camel_core.cast.steps import Steps
from camel_core.log.events import Requirement
from camel_core.patterns.role_play.guided.checklist import LONGEST_LINE_SHOWN
from camel_core.patterns.role_play.guided.item import LOOKUPS, kinds_for
from camel_core.patterns.role_play.guided.plan_schema import Plan, PlannedItem
from camel_core.patterns.role_play.guided.second_thoughts import (
    asks_for_a_fact,
    asks_for_an_edit,
    asks_for_figures,
    disputes_an_answer,
)
from camel_core.patterns.role_play.guided.style import Guided
from camel_core.replies.guards.likeness import same
from camel_core.text import shorten
from camel_core.workspace.words import language_of

_TEXTS = ("work", "summary")
# An item can only be a new version of one in its own group.
_INTERCHANGEABLE = (_TEXTS, (*LOOKUPS, "export"), ("chart",), ("clean",), ("code", "work"))


def lines_to_redo(plan: Plan, message: str, guided: Guided) -> Steps[dict[int, Requirement]]:
    """Returns by position the chart or the answer that a message finds fault with, to be done again."""
    if len(plan.items) != 1:
        return {}
    item = plan.items[0]
    for position, line in enumerate(guided.state.requirements):
        is_repeated = same(item.text, line.text)
        if line.kind == "chart" and is_repeated:
            return {position: line.but(instruction=message)}
        is_named = line.kind in LOOKUPS and (is_repeated or item.replaces == position + 1)
        if is_named and (yield from disputes_an_answer(message, guided.prompts)):
            return {position: line.but(instruction=f"{message} {line.text}")}
    return {}


def correct_follow_up(plan: Plan, message: str, guided: Guided) -> Steps[None]:
    """Changes the plan in place, so that no earlier answer is lost and no fact is left to a writer."""
    lines = dict(enumerate(guided.state.requirements, 1))
    plan.items = [item for item in plan.items if not _repeats_what_is_met(item, guided)] or plan.items
    for item in plan.items:
        if (rule := lines.get(item.replaces or 0)) and rule.kind == "rule" and rule.about:
            item.replaces = rule.about[-1] + 1  # it names the last line, and means the work that it is for
        if old := lines.get(item.replaces or 0):
            yield from _confirm_replacement(item, old, message, guided)
    if len(plan.items) == 1 and plan.items[0].kind == "work" and not plan.items[0].replaces:
        yield from _find_a_missed_lookup(plan.items[0], message, guided)


def _confirm_replacement(item: PlannedItem, old: Requirement, message: str, guided: Guided) -> Steps[None]:
    """Lets an item take an old line's place only if the message asks for a new version of it."""
    if item.kind in _TEXTS and old.kind not in LOOKUPS:
        earlier = shorten(old.text, LONGEST_LINE_SHOWN)
        if not (yield from asks_for_an_edit(earlier, message, guided.prompts)):
            item.replaces = None
            return
    _keep_its_kind(item, old)
    if not any(old.kind in kinds and item.kind in kinds for kinds in _INTERCHANGEABLE):
        item.replaces = None
    elif old.kind == item.kind == "clean":  # it starts again from the person's file
        item.text = f"{old.text} {item.text}"


def _repeats_what_is_met(item: PlannedItem, guided: Guided) -> bool:
    """Whether an item would replace a line that is met, and only says it again."""
    position = (item.replaces or 0) - 1
    verdict = guided.state.verdicts.get(position)
    if not (verdict and verdict.check.passed):
        return False
    old = guided.state.requirements[position].text
    language = language_of(old)
    return set(language.terms(item.text)) == set(language.terms(old))


def _keep_its_kind(item: PlannedItem, old: Requirement) -> None:
    """Gives an item's new version the old one's kind, where the planner has called it plain work.

    As writing, a chart would not be drawn, and a table's figures would be made up.
    """
    is_the_same_lookup = old.kind in LOOKUPS and same(item.text, old.text)
    if item.kind == "work" and (old.kind in ("chart", "clean") or is_the_same_lookup):
        item.kind = old.kind


def _find_a_missed_lookup(item: PlannedItem, message: str, guided: Guided) -> Steps[None]:
    """Makes a piece of writing a query or a question, if the files are to answer it."""
    kinds, prompts = kinds_for(guided.spec), guided.prompts
    is_put_as_a_question = message.rstrip().endswith(("?", "？"))
    if "clean" in kinds and (yield from asks_for_figures(item.text, prompts)):
        item.kind, item.file = "query", None
    elif "question" in kinds and is_put_as_a_question and (yield from asks_for_a_fact(message, prompts)):
        # The planner's wording may hold an answer that it made up.
        item.kind, item.file, item.text = "question", None, message
