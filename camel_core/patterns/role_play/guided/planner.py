"""The planner reads what the person asked for into items and assumptions."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.utils.json import parse_partial_json
from pydantic import BaseModel, Field

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import GetProfile, Steps, takes_small_steps
from camel_core.checks.quotes import found_in
from camel_core.log.events import Call, Notice, Requirement
from camel_core.log.specs import RolePlaySpec
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.item import LOOKUPS, kinds_for
from camel_core.patterns.role_play.guided.modules import stubs_in
from camel_core.patterns.role_play.guided.naming import path_for
from camel_core.patterns.role_play.guided.plan_schema import plan_sampling, report_sampling
from camel_core.patterns.role_play.guided.second_thoughts import (
    asks_for_a_letter,
    asks_for_a_summary,
    asks_for_one_document,
    is_plainly_a_summary,
    stands_by,
)
from camel_core.replies.guards.likeness import same
from camel_core.replies.lists import numbered
from camel_core.replies.loose_json import structured
from camel_core.text import LIST_MARK, shorten
from camel_core.workspace.paths import copies, name_problem
from camel_core.workspace.projects import their_modules
from camel_core.workspace.reading import read
from camel_core.workspace.words import is_english, language_of, sentences

# For a broad goal, which the planner divides as it sees fit.
MOST_STEPS = 4
MOST_FILES_NAMED = 40
LONGEST_TESTS_SHOWN = 1500
# Log odds of "several" against "one". A request for one text with many demands comes to about 1.
SEVERAL_TEXTS_FROM = 2.5
ONLY_ANSWERS = "The planner takes it that you want only the answers. For a summary as well, ask for one."
_FEWER_ROWS = "leave out some of a table's rows"


class PlannedItem(BaseModel):
    kind: str = "work"
    # Empty where it is the whole message.
    text: str = ""
    file: str | None = None
    function: str | None = None
    # For a table that is to be cleaned: the message's words that ask for rows to go.
    removes: str | None = None
    # The number in the checklist of an earlier item that it is a new version of.
    replaces: int | None = None


class Plan(BaseModel):
    asks: str = ""
    items: list[PlannedItem] = Field(max_length=100)
    assumptions: list[str] = Field(default=[], max_length=100)
    # The earlier assumptions that the message shows to be wrong.
    corrected: list[str] = []


def ask_planner(
    spec: RolePlaySpec, prompts: Prompts, message: str, so_far: str = "", assumed: Sequence[str] = ()
) -> Steps[Plan | None]:
    """Has the planner read a message of the person's. None if its reply cannot be read."""
    kinds, steps = kinds_for(spec), min(spec.turns, MOST_STEPS)
    planner, request = _planner(spec, prompts, bool(so_far)), _request(spec, prompts, message, so_far)
    # A small model would break one sentence about the files into questions that lose its conditions.
    may_split = not spec.files or bool(so_far or spec.tests) or len(sentences(message)) > 1

    def ask(sampling: Sampling) -> Steps[Plan | None]:
        call: Call = yield planner.ask(request, sampling, unseen=True, preview=items_so_far)
        plan = structured(call.text, Plan)
        return _without_repeats(plan, message) if plan else None

    plan = yield from ask(plan_sampling(kinds, steps, bool(so_far), assumed, may_split))
    if not plan:
        return None
    if not so_far and (
        (yield from _divides_one_text(plan, planner, request, message, prompts))
        or (yield from _divides_a_letter(plan, prompts))
    ):
        plan.items = [PlannedItem(text=message, file=plan.items[0].file)]
    if len(plan.items) > 1 and (yield from takes_small_steps("planner")):
        _restore_questions(plan, message)
    if (
        not so_far
        and (yield from _wants_only_answers(plan, planner, request))
        and not (yield from _plainly_asks_for_its_summary(plan, message, prompts))
    ):
        plan.items = [item for item in plan.items if item.kind in LOOKUPS]
        yield Notice(text=ONLY_ANSWERS)
    if (yield from _drop_unmeant_summaries(plan, prompts)) and len(plan.items) == 1:
        # It may be a question, which must not be answered with no source.
        others = [kind for kind in kinds if kind != "summary"]
        plan = (yield from ask(plan_sampling(others, steps, bool(so_far), assumed, may_split))) or plan
    if "summary" in kinds:
        yield from _find_a_missed_summary(plan, prompts)
    if "clean" in kinds and not so_far and (yield from _lacks_its_figures(plan)):
        planned_kinds = {item.kind for item in plan.items}
        if report := (yield from ask(report_sampling())):
            plan.items += [item for item in report.items if item.kind not in planned_kinds]
        plan.asks = "report"
    if plan.asks == "report":
        _drop_surplus_queries(plan, spec.turns)
    for item in plan.items:
        words = item.removes and found_in(item.removes, message)
        if not (words and (yield from stands_by(words, _FEWER_ROWS, prompts, least_odds=0))):
            item.removes = None
    # Writing can then use what the others find and draw. A query may be meant for before or after a cleaning.
    plan.items.sort(key=lambda item: (item.kind not in (*LOOKUPS, "clean"), item.kind != "chart"))
    return plan


def items_so_far(reply: str) -> str:
    """Lists the items of a plan that is still being written. Empty if none can be read yet."""
    try:
        plan = parse_partial_json(reply[reply.index("{") :])
        return numbered([item["text"] for item in plan["items"] if item.get("text")])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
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


def _divides_one_text(
    plan: Plan, planner: CAMELAgent, request: str, message: str, prompts: Prompts
) -> Steps[bool]:
    """Tells whether a plan of several texts is really of one: the planner was unsure, or now counts only one.

    A small model makes a text of its own out of a demand, such as "Use short sentences", or a listed point.
    """
    is_only_writing = plan.asks == "several" and {item.kind for item in plan.items} == {"work"}
    if not (is_only_writing and (yield GetProfile("planner")).odds):
        return False
    sampling = Sampling(0, prefill='{"asks": "', odds_of=("several", "one"))
    call: Call = yield planner.ask(request, sampling, unseen=True)
    return float(call.text) < SEVERAL_TEXTS_FROM or (yield from asks_for_one_document(message, prompts))


def _divides_a_letter(plan: Plan, prompts: Prompts) -> Steps[bool]:
    """Tells whether a plan would look up the questions that a letter is to put to someone else."""
    kinds = [item.kind for item in plan.items]
    if len(kinds) < 2 or kinds[0] != "work" or any(kind not in LOOKUPS for kind in kinds[1:]):
        return False
    opening = plan.items[0].text
    return opening.endswith((":", "：")) and (yield from asks_for_a_letter(opening, prompts))


def _restore_questions(plan: Plan, message: str) -> None:
    """Puts the person's own question back where the planner has reworded it and added nothing.

    A small model turns "When it floods, what is that called?" into "When does it flood?".
    A question that has become several items stays divided.
    """
    language = language_of(message)
    asked = {text: text for text in sentences(LIST_MARK.sub("\n\n", message))}
    items_from: dict[str, list[PlannedItem]] = {}
    for item in plan.items:
        if shared := language.overlaps(item.text, asked):
            items_from.setdefault(max(shared, key=shared.__getitem__), []).append(item)
    for sentence, items in items_from.items():
        if len(items) != 1 or items[0].kind not in LOOKUPS or not sentence.endswith(("?", "？")):
            continue
        terms = set(language.terms(items[0].text))
        if terms and terms.issubset(language.terms(sentence)):
            items[0].text = sentence


def _wants_only_answers(plan: Plan, planner: CAMELAgent, request: str) -> Steps[bool]:
    """Tells whether a summary that is planned beside questions is only the report that is to hold them.

    A small model copies "Write a briefing that answers these" as an item, and cannot say if it is one.
    So it is given a plan that opens with the questions, to see whether it adds anything.
    """
    lookups = [{"kind": item.kind, "text": item.text} for item in plan.items if item.kind in LOOKUPS]
    others = [item.kind for item in plan.items if item.kind not in LOOKUPS]
    if others != ["summary"] or len(lookups) < 2 or not (yield GetProfile("planner")).grammar:
        return False
    opening = json.dumps({"asks": "several", "items": lookups}, ensure_ascii=False).removesuffix("}]}")
    call: Call = yield planner.ask(request, Sampling(0, max_tokens=3, prefill=opening), unseen=True)
    # Going on to the next field without closing the list also ends it.
    return call.text.removeprefix(opening).startswith(("}]", '}, "'))


def _plainly_asks_for_its_summary(plan: Plan, message: str, prompts: Prompts) -> Steps[bool]:
    """Tells whether the person's sentence behind a plan's summary asks for one, and leads into no list."""
    planned = next(item.text for item in plan.items if item.kind == "summary")
    # The planner may have cut "that answers these questions" off it.
    sentence = next((text for text in sentences(message) if found_in(planned, text)), planned)
    return not sentence.endswith((":", "：")) and (yield from is_plainly_a_summary(sentence, prompts))


def _drop_unmeant_summaries(plan: Plan, prompts: Prompts) -> Steps[bool]:
    """Turns each summary that the planner does not confirm into plain work. True if there was one."""
    found = False
    for item in plan.items:
        if item.kind == "summary" and not (yield from asks_for_a_summary(item.text, prompts)):
            item.kind, found = "work", True
    return found


def _find_a_missed_summary(plan: Plan, prompts: Prompts) -> Steps[None]:
    """Makes a lone piece of writing a summary if it plainly is one, so that the whole document is read."""
    if [item.kind for item in plan.items] != ["work"]:
        return
    if (yield from is_plainly_a_summary(plan.items[0].text, prompts)):
        plan.items[0].kind = "summary"


def _lacks_its_figures(plan: Plan) -> Steps[bool]:
    """Whether a small model is to write with no query before it, and so would make a table's figures up."""
    has_only_writing = {item.kind for item in plan.items} - {"chart"} == {"work"}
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
