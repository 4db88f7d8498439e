"""The planner reads what the person asked for into items and assumptions."""

from collections.abc import Sequence
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps, takes_small_steps
from camel_core.checks.quotes import find_quote
from camel_core.log.events import Call, Requirement
from camel_core.log.specs import RolePlaySpec
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided import plan_corrections as corrections
from camel_core.patterns.role_play.guided.item import kinds_for
from camel_core.patterns.role_play.guided.modules import stubs_in
from camel_core.patterns.role_play.guided.naming import path_for
from camel_core.patterns.role_play.guided.plan_schema import (
    Plan,
    PlannedItem,
    Splitting,
    plan_sampling,
    report_sampling,
)
from camel_core.patterns.role_play.guided.queries import figures_question
from camel_core.patterns.role_play.guided.style import LOOKUPS
from camel_core.replies.guards.likeness import same
from camel_core.replies.lists import numbered
from camel_core.replies.loose_json import fields_so_far, structured
from camel_core.text import shorten
from camel_core.workspace.paths import files_by_path, name_problem
from camel_core.workspace.projects import their_modules
from camel_core.workspace.reading import read
from camel_core.workspace.words import is_english, sentences

# For a broad goal, which the planner divides as it sees fit.
MOST_STEPS = 4
MOST_FILES_NAMED = 40
LONGEST_TESTS_SHOWN = 1500


def ask_planner(
    spec: RolePlaySpec, prompts: Prompts, message: str, so_far: str = "", assumed: Sequence[str] = ()
) -> Steps[Plan | None]:
    """Asks the planner for a message's plan, and corrects the usual mistakes of small models.

    `so_far` is the checklist, if the message is a follow-up. Returns None if the reply cannot be read.
    """
    is_small = yield from takes_small_steps("planner")
    planning = _Planning(spec, prompts, message, so_far, assumed, is_small)
    plan = yield from planning.draft(kinds_for(spec))
    if not plan:
        return None
    plan = yield from planning.with_the_right_items(plan)
    plan = yield from planning.with_the_right_kinds(plan)
    if plan.asks == "report":
        _drop_surplus_queries(plan, spec.turns)
    plan.items.sort(key=_stage)
    return plan


class _Planning:
    """The planner's work on one message."""

    def __init__(
        self,
        spec: RolePlaySpec,
        prompts: Prompts,
        message: str,
        so_far: str,
        assumed: Sequence[str],
        is_small: bool,
    ) -> None:
        self.spec, self.prompts, self.message = spec, prompts, message
        self.so_far, self.assumed, self.is_small = so_far, assumed, is_small
        self.is_a_follow_up = bool(so_far)
        self.kinds, self.steps = kinds_for(spec), min(spec.turns, MOST_STEPS)
        self.planner = _planner(spec, prompts, self.is_a_follow_up)
        # A small model would withdraw what is only to be changed.
        self.may_withdraw = self.is_a_follow_up and not is_small
        withdrawals = "\n" + prompts("guided/plan_withdrawals") if self.may_withdraw else ""
        self.request = _request(spec, prompts, message, so_far + withdrawals)
        # A small model would break one sentence into items that lose its conditions, or repeat the checklist.
        keeps_a_sentence_whole = is_small if self.is_a_follow_up else bool(spec.files)
        self.may_split = bool(spec.tests) or not keeps_a_sentence_whole or len(sentences(message)) > 1

    def draft(self, kinds: Sequence[str]) -> Steps[Plan | None]:
        """Asks for a plan with items of these kinds."""
        splitting: Splitting = "allowed" if self.may_split else "never"
        sampling = plan_sampling(
            kinds, self.steps, self.is_a_follow_up, self.assumed, splitting, self.may_withdraw
        )
        return (yield from self._ask(self.request, sampling))

    def _ask(self, request: str, sampling: Sampling) -> Steps[Plan | None]:
        call: Call = yield self.planner.ask(request, sampling, unseen=True, preview=items_so_far)
        plan = structured(call.text, Plan)
        return _without_repeats(plan, self.message) if plan else None

    def with_the_right_items(self, plan: Plan) -> Steps[Plan]:
        """Corrects how a plan has divided the message."""
        planner, request, message, prompts = self.planner, self.request, self.message, self.prompts
        if not self.may_split and "clean" in self.kinds:
            plan = (yield from self._divided_after_a_cleaning(plan)) or plan
        if not self.is_a_follow_up:
            yield from corrections.join_a_divided_text(plan, planner, request, message, prompts)
        if self.is_small:
            corrections.drop_echoes(plan, message, self.so_far)
            corrections.restore_questions(plan, message)
        if not self.is_a_follow_up:
            yield from corrections.drop_a_lead_in(plan, planner, request, message, prompts)
        return plan

    def _divided_after_a_cleaning(self, whole: Plan) -> Steps[Plan | None]:
        """Plans one sentence again, if it asks for a cleaning and something more. None if it does not."""
        # Made to divide a sentence, a small model would copy a part from the checklist.
        request = _request(self.spec, self.prompts, self.message, so_far="")
        splitting = yield from corrections.splitting_after_a_cleaning(whole, self.planner, request)
        if splitting == "never":
            return None
        divided = yield from self._ask(request, plan_sampling(self.kinds, self.steps, False, (), splitting))
        if divided and (yield from corrections.join_cleanings(divided, whole, self.message, self.prompts)):
            return divided
        return None

    def with_the_right_kinds(self, plan: Plan) -> Steps[Plan]:
        """Corrects the kinds of a plan's items, and adds the queries that a text about tables needs."""
        had_an_unmeant_summary = yield from corrections.drop_unmeant_summaries(plan, self.prompts)
        if had_an_unmeant_summary and len(plan.items) == 1:
            # It may be a question, which must not be answered with no source.
            plan = (yield from self.draft([kind for kind in self.kinds if kind != "summary"])) or plan
        if "summary" in self.kinds:
            yield from corrections.find_a_missed_summary(plan, self.prompts)
            yield from corrections.find_a_missed_letter(plan, self.message, self.prompts)
        if self.is_a_follow_up or "clean" not in self.kinds:
            return plan
        if self.is_small:
            yield from corrections.classify_work_on_a_table(plan, self.message, self.prompts)
        if (yield from _lacks_its_figures(plan)):
            planned_kinds = {item.kind for item in plan.items}
            if report := (yield from self._ask(self.request, report_sampling())):
                plan.items += [item for item in report.items if item.kind not in planned_kinds]
            plan.asks = "report"
        for item in plan.items:
            # A report's query may only be a copy of the request or, from a small model, of a part of it.
            is_a_copy = same(item.text, self.message) or (
                self.is_small and find_quote(item.text, self.message)
            )
            if plan.asks == "report" and item.kind == "query" and is_a_copy:
                item.text = yield from figures_question(item.text, "planner", "Planner", self.prompts)
        return plan


def _stage(item: PlannedItem) -> int:
    """Returns a sort key that puts writing last, so that it can use what the other items find and draw.

    A query may be meant for before or after a cleaning, so those keep their order.
    """
    if item.kind in (*LOOKUPS, "clean"):
        return 0
    return 1 if item.kind == "chart" else 2


def items_so_far(reply: str) -> str:
    """Lists the items of a plan that is still being written. Empty if none can be read yet."""
    try:
        return numbered([item["text"] for item in fields_so_far(reply)["items"] if item.get("text")])
    except (KeyError, TypeError, AttributeError):
        return ""


def _drop_surplus_queries(plan: Plan, turns: int) -> None:
    """Drops a report's last queries, but never its first, so that a turn is left for the writing."""
    queries = [item for item in plan.items if item.kind == "query"]
    while len(plan.items) > turns and len(queries) > 1:
        plan.items.remove(queries.pop())


def _planner(spec: RolePlaySpec, prompts: Prompts, follows_up: bool) -> CAMELAgent:
    """Makes a planner that has seen examples for the run's kinds of file and its language."""
    kinds = kinds_for(spec)
    wanted = {
        "plan_examples": True,
        "plan_table_examples": "clean" in kinds,
        "plan_code_examples": bool(their_modules(spec.files)),
        # With only English examples, a small model translates the items.
        "plan_other_language_examples": not is_english(spec.task),
        "follow_up_examples": follows_up,
        "follow_up_table_examples": follows_up and "clean" in kinds,
    }
    names = [f"guided/{name}" for name, is_wanted in wanted.items() if is_wanted]
    examples = [example for name in names for example in prompts.examples(name, in_any_language=True)]
    tables = prompts("guided/plan_tables") if "query" in kinds else ""
    system = prompts.system(prompts("guided/plan_system", steps=min(spec.turns, MOST_STEPS)), tables)
    return CAMELAgent(system, speaker="planner", role="Planner", examples=examples)


def _request(spec: RolePlaySpec, prompts: Prompts, message: str, so_far: str) -> str:
    """Words the planner's request: the files, the tests, the checklist so far and the message."""
    tests = spec.tests and prompts("guided/tests", tests=spec.tests[:LONGEST_TESTS_SHOWN])
    context = "\n".join(filter(None, [f"Files: {_described_files(spec)}", tests, so_far]))
    return prompts("guided/plan_request", context=context, message=message)


def _without_repeats(plan: Plan, message: str) -> Plan:
    """Gives each item a text, and drops those that repeat another."""
    for item in plan.items:
        item.text = item.text.strip() or message
    plan.items = list({(item.text, item.function): item for item in plan.items}.values())
    # Beside an item that is the whole message, any other can only repeat a part of it.
    covering_kinds = LOOKUPS if all(item.kind in LOOKUPS for item in plan.items) else ("question",)
    whole_message_items = [
        item for item in plan.items if same(item.text, message) and item.kind in covering_kinds
    ]
    plan.items = whole_message_items[:1] or plan.items
    return plan


def _lacks_its_figures(plan: Plan) -> Steps[bool]:
    """Whether a small model is to write with no query before it, and so would make a table's figures up."""
    has_only_writing = {item.kind for item in plan.items} - {"chart", "clean"} == {"work"}
    return has_only_writing and (yield from takes_small_steps("assistant"))


def _described_files(spec: RolePlaySpec) -> str:
    """Names the files for the planner, each with its tables' headings."""
    described = []
    for name, file in list(files_by_path(spec.files).items())[:MOST_FILES_NAMED]:
        contents = read(file)
        header_rows = [", ".join(column.heading for column in table.columns) for table in contents.tables]
        headings = " / ".join(header_rows)
        kinds = ["text"] if contents.sections or not headings else []
        if headings:
            kinds.append(f"table: {shorten(headings, 80)}")
        described.append(f"{name} ({'; '.join(kinds)})")
    if len(spec.files) > MOST_FILES_NAMED:
        described.append(f"and {len(spec.files) - MOST_FILES_NAMED} more")
    return ", ".join(described) or "none"


def as_item(planned: PlannedItem, message: str) -> Requirement:
    """Makes a line of the checklist. Only Python can be run, so other code counts as any other work."""
    path = planned.file or "main.py"
    if planned.kind == "code" and path.endswith(".py") and not name_problem(path):
        function = planned.function if planned.function and planned.function.isidentifier() else ""
        stub = stubs_in(message).get(function, "")
        # Each function's item must be told from the others'.
        text = planned.text if function in planned.text else f"{function}: {planned.text}"
        return Requirement(text=text, kind="code", path=path, function=function, material=stub)
    if planned.kind == "export":
        return Requirement(text=planned.text, kind="query", path=path_for("query", planned.file or "table"))
    if planned.kind not in ("question", "query", "summary", "chart", "clean", "work"):
        return Requirement(text=planned.text, kind="work")
    kind: Any = planned.kind
    path = "" if kind == "query" else path_for(kind, planned.file or "")
    return Requirement(text=planned.text, kind=kind, path=path, material=planned.removes or "")
