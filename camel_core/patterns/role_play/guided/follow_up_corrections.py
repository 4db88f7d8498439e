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
)
from camel_core.patterns.role_play.guided.style import Guided
from camel_core.replies.guards.likeness import same
from camel_core.text import shorten

_TEXTS = ("work", "summary")


def correct_follow_up(plan: Plan, message: str, guided: Guided) -> Steps[None]:
    """Changes the plan in place, so that no earlier answer is lost and no fact is left to a writer."""
    lines = dict(enumerate(guided.state.requirements, 1))
    for item in plan.items:
        if old := lines.get(item.replaces or 0):
            _keep_its_kind(item, old)
            if old.kind in LOOKUPS and item.kind not in (*LOOKUPS, "export"):
                item.replaces = None
    if len(plan.items) != 1 or plan.items[0].kind not in _TEXTS:
        return
    item = plan.items[0]
    old = lines.get(item.replaces or 0)
    if old and old.kind in _TEXTS:
        earlier = shorten(old.text, LONGEST_LINE_SHOWN)
        if not (yield from asks_for_an_edit(earlier, message, guided.prompts)):
            item.replaces = None
    if item.kind == "work" and not item.replaces:
        yield from _find_a_missed_lookup(item, message, guided)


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
