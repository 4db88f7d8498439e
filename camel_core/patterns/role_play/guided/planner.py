"""The planner reads what the person asked for into items and assumptions."""

from collections.abc import Sequence
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from pydantic import BaseModel, Field

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import GetProfile, Steps
from camel_core.checks.quotes import found_in
from camel_core.checks.review import YES_OR_NO
from camel_core.log.events import Call, Requirement
from camel_core.log.specs import RolePlaySpec
from camel_core.patterns.role_play.guided.item import LOOKUPS, kinds_for
from camel_core.patterns.role_play.guided.modules import stubs_in
from camel_core.patterns.role_play.guided.plan_schema import plan_sampling
from camel_core.replies.guards.likeness import same
from camel_core.replies.loose_json import structured
from camel_core.text import shorten
from camel_core.workspace.paths import copies, name_problem
from camel_core.workspace.projects import their_modules
from camel_core.workspace.reading import read
from camel_core.workspace.words import sentences

# For a broad goal, which the planner divides as it sees fit.
MOST_STEPS = 4
MOST_FILES_NAMED = 40
LONGEST_TESTS_SHOWN = 1500
# Below these log odds, the planner does not stand by its own reading.
DISOWNED_BELOW = -1.5
_FEWER_ROWS = "leave out some of a table's rows"
_ENDINGS = {"chart": ".vl.json", "clean": ".csv", "query": ".csv", "work": ".md", "summary": ".md"}
_A_SUMMARY = "sum up what a whole document is about"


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
    items: list[PlannedItem] = Field(max_length=100)
    assumptions: list[str] = Field(default=[], max_length=100)
    # The earlier assumptions that the message shows to be wrong.
    corrected: list[str] = []


def ask_planner(
    spec: RolePlaySpec, prompts: Prompts, message: str, so_far: str = "", assumed: Sequence[str] = ()
) -> Steps[Plan | None]:
    """Has the planner read a message of the person's. None if its reply cannot be read."""
    kinds = kinds_for(spec)
    if not (plan := (yield from _first_reading(spec, prompts, message, so_far, assumed, kinds))):
        return None
    # A summary may take minutes. Beside questions, it is mostly just the report that is to hold them.
    least = 0 if any(item.kind in LOOKUPS for item in plan.items) else DISOWNED_BELOW
    for item in plan.items:
        if item.kind == "summary" and not (yield from stands_by(item.text, _A_SUMMARY, prompts, least)):
            item.kind = "work"
            if len(plan.items) == 1:  # it may be a question, which must not be answered with no source
                others = [kind for kind in kinds if kind != "summary"]
                plan = (yield from _first_reading(spec, prompts, message, so_far, assumed, others)) or plan
    for item in plan.items:
        is_their_wish = item.removes and found_in(item.removes, message)
        if not (is_their_wish and (yield from stands_by(is_their_wish, _FEWER_ROWS, prompts, 0))):
            item.removes = None
    # Writing can then use what the others find and draw.
    plan.items.sort(key=lambda item: (item.kind not in LOOKUPS, item.kind != "chart"))
    _name_the_files(plan.items, spec)
    return plan


def _first_reading(
    spec: RolePlaySpec,
    prompts: Prompts,
    message: str,
    so_far: str,
    assumed: Sequence[str],
    kinds: Sequence[str],
) -> Steps[Plan | None]:
    """Asks for a plan whose items are of these kinds, and drops the items that repeat another."""
    steps = min(spec.turns, MOST_STEPS)
    system = prompts.system(prompts("guided/plan_system", steps=steps))
    examples = prompts.examples("guided/plan_examples", in_any_language=True)
    if "clean" in kinds:
        examples += prompts.examples("guided/plan_table_examples", in_any_language=True)
    if their_modules(spec.files):
        examples += prompts.examples("guided/plan_code_examples", in_any_language=True)
    if so_far:
        examples += prompts.examples("guided/follow_up_examples", in_any_language=True)
    planner = CAMELAgent(system, speaker="planner", role="Planner", examples=examples)
    tests = spec.tests and prompts("guided/tests", tests=spec.tests[:LONGEST_TESTS_SHOWN])
    context = "\n".join(filter(None, [f"Files: {_files(spec)}", tests, so_far]))
    request = prompts("guided/plan_request", context=context, message=message)
    # A small model would break one sentence about the files into questions that lose its conditions.
    may_split = not spec.files or bool(so_far or spec.tests or sentences(message)[1:])
    call: Call = yield planner.ask(
        request, plan_sampling(kinds, steps, bool(so_far), assumed, may_split), unseen=True
    )
    if not (plan := structured(call.text, Plan)):
        return None
    for item in plan.items:
        item.text = item.text.strip() or message
    plan.items = list({(item.text, item.function): item for item in plan.items}.values())
    # Beside an item that is the whole message, any other can only repeat a part of it.
    whole_kinds = LOOKUPS if all(item.kind in LOOKUPS for item in plan.items) else ("question",)
    whole = [item for item in plan.items if same(item.text, message) and item.kind in whole_kinds]
    plan.items = whole[:1] or plan.items
    return plan


def _name_the_files(items: list[PlannedItem], spec: RolePlaySpec) -> None:
    """Gives each file the ending that its kind is kept with, and a name that no other has."""
    taken = list(copies(spec.files))
    for item in items:
        name = item.file or {"chart": "chart", "clean": "cleaned"}.get(item.kind, "")
        stem, _, ending = PurePosixPath(name).name.partition(".")
        if item.kind == "code":
            continue
        # A web page or a script is no document, and its author names it.
        is_a_document = ending.lower() in ("", "md", "txt", "docx", "doc", "odt", "pdf")
        if (
            not stem
            or name_problem(stem)
            or item.kind not in _ENDINGS
            or (_ENDINGS[item.kind] == ".md" and not is_a_document)
        ):
            item.file = {"chart": "chart.vl.json", "clean": "cleaned.csv"}.get(item.kind)
            continue
        names = (f"{stem}{f'-{number}' if number > 1 else ''}{_ENDINGS[item.kind]}" for number in count(1))
        item.file = next(name for name in names if name not in taken)
        taken.append(item.file)


def stands_by(words: str, meaning: str, prompts: Prompts, least_odds: float = DISOWNED_BELOW) -> Steps[bool]:
    """Asks a planner that gives odds whether the person's words really mean what it took them to."""
    if not (yield GetProfile("planner")).odds:
        return True
    agent = CAMELAgent(prompts("guided/meaning_system"), speaker="planner", role="Planner")
    question = prompts("guided/meaning_question", words=words, meaning=meaning)
    call: Call = yield agent.ask(question, YES_OR_NO, unseen=True)
    return float(call.text) >= least_odds


def _files(spec: RolePlaySpec) -> str:
    described = []
    for name, file in list(copies(spec.files).items())[:MOST_FILES_NAMED]:
        contents = read(file)
        headings = [column.heading for table in contents.tables for column in table.columns]
        kinds = ["text"] if contents.sections or not headings else []
        kinds += [f"table: {shorten(', '.join(headings), 80)}"] if headings else []
        described.append(f"{name} ({'; '.join(kinds)})")
    if spec.files[MOST_FILES_NAMED:]:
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
    if planned.kind not in ("question", "query", "summary", "chart", "clean", "work"):
        return Requirement(text=planned.text, kind="work")
    kind: Any = planned.kind
    return Requirement(text=planned.text, kind=kind, path=planned.file or "", material=planned.removes or "")
