"""The planner reads what the person asked for into items, rules and assumptions."""

from typing import Any, get_args

from pydantic import BaseModel, Field

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.checks.quotes import found_in
from camel_core.log.events import Call, Requirement, Rule, RuleKind
from camel_core.log.specs import RolePlaySpec
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.item import kinds_for
from camel_core.patterns.role_play.guided.modules import stubs_in
from camel_core.replies.loose_json import structured
from camel_core.text import shorten
from camel_core.workspace.paths import copies, name_problem
from camel_core.workspace.reading import read

MOST_LINES = 50
# For a broad task, which the planner divides as it sees fit.
MOST_STEPS = 4
LONGEST_TESTS_SHOWN = 1500
_WITH_TERMS = ("contains", "avoids", "starts_with", "ends_with")
_WITH_NO_VALUE = ("upper_case", "lower_case", "json")


class PlannedItem(BaseModel):
    kind: str = "work"
    text: str = Field(min_length=1)
    file: str | None = None
    function: str | None = None
    # The number in the checklist of an earlier item that it is a new version of.
    replaces: int | None = None


class PlannedRule(BaseModel):
    text: str = Field(min_length=1)
    check: str | None = None
    number: int | None = Field(default=None, ge=0, le=10**9)
    terms: list[str] | None = None
    # The number among this plan's items of the only one that it holds for.
    item: int | None = None
    replaces: int | None = None


class Plan(BaseModel):
    items: list[PlannedItem] = Field(max_length=MOST_LINES)
    rules: list[PlannedRule] = Field(default=[], max_length=MOST_LINES)
    assumptions: list[str] = Field(default=[], max_length=MOST_LINES)


def ask_planner(spec: RolePlaySpec, prompts: Prompts, message: str, so_far: str = "") -> Steps[Plan | None]:
    """Has the planner read a message of the person's. None if its reply cannot be read."""
    system = prompts.system(prompts("guided/plan_system"))
    examples = prompts.examples("guided/plan_examples", in_any_language=True)
    if so_far:
        examples += prompts.examples("guided/follow_up_examples", in_any_language=True)
    planner = CAMELAgent(system, speaker="planner", role="Planner", examples=examples)
    tests = spec.tests and prompts("guided/tests", tests=spec.tests[:LONGEST_TESTS_SHOWN])
    steps = min(spec.turns, MOST_STEPS)
    context = "\n".join(filter(None, [f"Files: {_files(spec)}", tests, so_far]))
    request = prompts("guided/plan_request", steps=steps, context=context, message=message)
    sampling = Sampling(0, max_tokens=2000, schema=_schema(spec, follows_up=bool(so_far)))
    call: Call = yield planner.ask(request, sampling)
    return structured(call.text, Plan)


def _files(spec: RolePlaySpec) -> str:
    described = []
    for name, file in copies(spec.files).items():
        headings = [column.heading for table in read(file).tables for column in table.columns]
        described.append(
            f"{name} (table: {shorten(', '.join(headings), 80)})" if headings else f"{name} (text)"
        )
    return ", ".join(described) or "none"


def _schema(spec: RolePlaySpec, follows_up: bool) -> dict[str, Any]:
    def an_object(required: dict[str, Any], **optional: Any) -> dict[str, Any]:
        fields = required | optional
        return {
            "type": "object",
            "properties": fields,
            "required": list(required),
            "additionalProperties": False,
        }

    def a_list(of: dict[str, Any]) -> dict[str, Any]:
        return {"type": "array", "items": of}

    text, number = {"type": "string"}, {"type": "integer"}
    replaces = {"replaces": number} if follows_up else {}
    kind, check = text | {"enum": kinds_for(spec)}, text | {"enum": [*get_args(RuleKind), "review"]}
    item = an_object({"kind": kind, "text": text}, file=text, function=text, **replaces)
    rule = an_object(
        {"text": text, "check": check}, number=number, terms=a_list(text), item=number, **replaces
    )
    return an_object({"items": a_list(item), "rules": a_list(rule), "assumptions": a_list(text)})


def as_item(planned: PlannedItem, message: str) -> Requirement:
    """Makes a line of the checklist. Only Python can be run, so other code counts as any other work."""
    path = planned.file or "main.py"
    if planned.kind == "code" and path.endswith(".py") and not name_problem(path):
        function = planned.function if planned.function and planned.function.isidentifier() else ""
        stub = stubs_in(message).get(function, "")
        return Requirement(text=planned.text, kind="code", path=path, function=function, material=stub)
    kind: Any = planned.kind if planned.kind in ("question", "query", "summary") else "work"
    return Requirement(text=planned.text, kind=kind)


def as_rule(planned: PlannedRule, message: str, about: list[int]) -> Requirement:
    """Makes a line of the checklist. A check that lacks its values is left to the reviewer."""
    text = found_in(planned.text, message) or planned.text
    terms = [term for term in planned.terms or [] if term.strip()]
    if planned.check in _WITH_TERMS:
        has_values = bool(terms)
    else:
        has_values = planned.check in _WITH_NO_VALUE or planned.number is not None
    if not (planned.check in get_args(RuleKind) and has_values):
        return Requirement(text=text, kind="rule", about=about)
    check = Rule.model_validate({"kind": planned.check, "number": planned.number or 0, "terms": terms})
    return Requirement(text=text, kind="rule", checks=[check], about=about)
