"""The planner reads what the person asked for into items and assumptions."""

from collections.abc import Sequence
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps, takes_small_steps
from camel_core.log.events import Call, Requirement
from camel_core.log.specs import RolePlaySpec
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided import plan_corrections as corrections
from camel_core.patterns.role_play.guided.item import LOOKUPS, kinds_for
from camel_core.patterns.role_play.guided.modules import stubs_in
from camel_core.patterns.role_play.guided.naming import path_for
from camel_core.patterns.role_play.guided.plan_schema import (
    Plan,
    PlannedItem,
    Splitting,
    plan_sampling,
    report_sampling,
)
from camel_core.replies.guards.likeness import same
from camel_core.replies.lists import numbered
from camel_core.replies.loose_json import fields_so_far, structured
from camel_core.text import shorten
from camel_core.workspace.paths import copies, name_problem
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
    is_a_follow_up = bool(so_far)
    is_small = yield from takes_small_steps("planner")
    kinds, steps = kinds_for(spec), min(spec.turns, MOST_STEPS)
    # A small model would withdraw what is only to be changed.
    may_withdraw = is_a_follow_up and not is_small
    if may_withdraw:
        so_far += "\n" + prompts("guided/plan_withdrawals")
    planner, request = _planner(spec, prompts, is_a_follow_up), _request(spec, prompts, message, so_far)
    # A small model would break one sentence into items that lose its conditions, or repeat the checklist.
    keeps_a_sentence_whole = is_small if is_a_follow_up else bool(spec.files)
    may_split = bool(spec.tests) or not keeps_a_sentence_whole or len(sentences(message)) > 1
    splitting: Splitting = "allowed" if may_split else "never"

    def ask(sampling: Sampling, cue: str = request) -> Steps[Plan | None]:
        call: Call = yield planner.ask(cue, sampling, unseen=True, preview=items_so_far)
        plan = structured(call.text, Plan)
        return _without_repeats(plan, message) if plan else None

    plan = yield from ask(plan_sampling(kinds, steps, is_a_follow_up, assumed, splitting, may_withdraw))
    if not plan:
        return None
    if not may_split and "clean" in kinds:
        # Made to divide a sentence, a small model would copy a part from the checklist.
        alone = _request(spec, prompts, message, so_far="")
        second_try = yield from corrections.splitting_after_a_cleaning(plan, planner, alone)
        if second_try != "never":
            divided = yield from ask(plan_sampling(kinds, steps, False, (), second_try), alone)
            if divided and (yield from corrections.join_cleanings(divided, plan, message, prompts)):
                plan = divided
    if not is_a_follow_up:
        yield from corrections.join_a_divided_text(plan, planner, request, message, prompts)
    if is_small:
        corrections.drop_echoes(plan, message, so_far)
        corrections.restore_questions(plan, message)
    if not is_a_follow_up:
        yield from corrections.drop_a_lead_in(plan, planner, request, message, prompts)
    had_an_unmeant_summary = yield from corrections.drop_unmeant_summaries(plan, prompts)
    if had_an_unmeant_summary and len(plan.items) == 1:
        # It may be a question, which must not be answered with no source.
        others = [kind for kind in kinds if kind != "summary"]
        plan = (yield from ask(plan_sampling(others, steps, is_a_follow_up, assumed, splitting))) or plan
    if "summary" in kinds:
        yield from corrections.find_a_missed_summary(plan, prompts)
    if "clean" in kinds and is_small and not is_a_follow_up:
        yield from corrections.sort_work_on_a_table(plan, message, prompts)
    if "clean" in kinds and not is_a_follow_up and (yield from _lacks_its_figures(plan)):
        planned_kinds = {item.kind for item in plan.items}
        if report := (yield from ask(report_sampling())):
            plan.items += [item for item in report.items if item.kind not in planned_kinds]
        plan.asks = "report"
    if plan.asks == "report":
        _drop_surplus_queries(plan, spec.turns)
    plan.items.sort(key=_stage)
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
    kinds = LOOKUPS if all(item.kind in LOOKUPS for item in plan.items) else ("question",)
    whole = [item for item in plan.items if same(item.text, message) and item.kind in kinds]
    plan.items = whole[:1] or plan.items
    return plan


def _lacks_its_figures(plan: Plan) -> Steps[bool]:
    """Whether a small model is to write with no query before it, and so would make a table's figures up."""
    has_only_writing = {item.kind for item in plan.items} - {"chart", "clean"} == {"work"}
    return has_only_writing and (yield from takes_small_steps("assistant"))


def _described_files(spec: RolePlaySpec) -> str:
    """Names the files for the planner, each with its tables' headings."""
    described = []
    for name, file in list(copies(spec.files).items())[:MOST_FILES_NAMED]:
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
