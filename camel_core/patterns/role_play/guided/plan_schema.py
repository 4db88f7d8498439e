"""The forms of a plan and of its rules, as the schemas that hold a planner to them."""

from collections.abc import Sequence
from typing import Literal, get_args

from pydantic import BaseModel, Field

from camel_core.log.events import RuleKind
from camel_core.models.connection import Sampling
from camel_core.patterns.schemas import TEXT, Schema, array, json_sampling, one_of, record

WITH_TERMS = ("contains", "avoids", "max_uses", "starts_with", "ends_with")
WITH_NO_VALUE = ("upper_case", "lower_case", "json")
LONGEST_PLAN = 1500
MOST_PARTS_OF_A_REPORT = 7
_NUMBER = {"type": "integer"}
# Whether a message may be divided into several items.
Splitting = Literal["never", "allowed", "always"]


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
    # The numbers in the checklist of the lines that the person no longer wants.
    withdrawn: list[int] = []


def plan_sampling(
    kinds: Sequence[str],
    steps: int,
    follows_up: bool,
    assumed: Sequence[str] = (),
    splitting: Splitting = "allowed",
    may_withdraw: bool = False,
) -> Sampling:
    """Returns sampling that holds a plan to one of its shapes: one item, a goal, several, or a report."""
    corrected = {"corrected": array(one_of(assumed), maxItems=len(assumed))} if assumed else {}
    withdrawn = {"withdrawn": array(_NUMBER)} if may_withdraw else {}

    def plan(asks: Sequence[str], items: Schema, assumptions: Schema) -> Schema:
        fields = {"asks": one_of(asks), "items": items, "assumptions": assumptions}
        return record(fields | corrected | withdrawn)

    item = _item(kinds, {"text": TEXT}, {"replaces": _NUMBER} if follows_up else {})
    nothing = array(TEXT, maxItems=0)
    whole_message = _item(kinds, text={}, replaces={})
    one = array(item, maxItems=1) if follows_up else array(whole_message, minItems=1, maxItems=1)
    shapes = {
        "one": plan(["one"], one, nothing),
        "goal": plan(["goal"], array(item, minItems=1, maxItems=steps), array(TEXT, minItems=1, maxItems=3)),
        "several": plan(["several"], array(item, minItems=2), nothing),
    }
    if "chart" in kinds:
        shapes["report"] = plan(["report"], array(item, minItems=2, maxItems=MOST_PARTS_OF_A_REPORT), nothing)
    if may_withdraw:
        shapes["nothing"] = plan(["nothing"], nothing, nothing)
    if splitting == "always":
        return json_sampling(shapes["several"], LONGEST_PLAN)
    allowed = [shape for asks, shape in shapes.items() if splitting == "allowed" or asks != "several"]
    # A server's schema must be one object, so it gets one that any of the shapes fits.
    any_shape = plan(list(shapes), array(item), array(TEXT))
    return json_sampling({"anyOf": allowed}, LONGEST_PLAN, looser=any_shape)


def report_sampling() -> Sampling:
    """Holds a planner to the queries and the charts that a piece of writing about tables needs."""
    query = record({"kind": one_of(["query"]), "text": TEXT})
    chart = record({"kind": one_of(["chart"]), "text": TEXT, "file": TEXT})
    work = record({"kind": one_of(["work"]), "text": TEXT}, {"file": TEXT})
    items = array({"anyOf": [query, chart, work]}, minItems=2, maxItems=MOST_PARTS_OF_A_REPORT)
    items["prefixItems"] = [query]  # the first item must be a query
    plan = record({"asks": one_of(["report"]), "items": items, "assumptions": array(TEXT, maxItems=0)})
    return json_sampling(plan, LONGEST_PLAN)


def _item(kinds: Sequence[str], text: Schema, replaces: Schema) -> Schema:
    """Builds the schema of one item, with only the fields that its kind takes.

    `text` and `replaces` each hold the field of that name, or are empty to leave it out.
    """

    def shape(own_kinds: Sequence[str], required: Schema, optional: Schema) -> Schema:
        return record({"kind": one_of(own_kinds)} | text | required, optional | replaces)

    file = {"file": TEXT}
    # Beside a question, a model would take "file" for where to look.
    optional = {"export": file, "chart": file, "clean": {"removes": TEXT}, "work": file}
    kinds = [*kinds, "export"] if "query" in kinds else kinds
    shapes = [shape([kind], {}, optional.get(kind, {})) for kind in kinds if kind != "code"]
    return {"anyOf": [*shapes, shape(["code"], file, {"function": TEXT})]}


def rules_sampling(has_several_items: bool, has_earlier_rules: bool) -> Sampling:
    """Holds a planner to rules whose checks have the number or the terms that they need."""
    scope = {"item": _NUMBER, "each": {"type": "boolean"}} if has_several_items else {}
    scope |= {"replaces": _NUMBER} if has_earlier_rules else {}
    with_a_number = [kind for kind in get_args(RuleKind) if kind not in WITH_TERMS + WITH_NO_VALUE]
    shapes = [
        record({"text": TEXT, "check": one_of(with_a_number), "number": _NUMBER}, scope),
        record(
            {"text": TEXT, "check": one_of(WITH_TERMS), "terms": array(TEXT)}, {"number": _NUMBER} | scope
        ),
        record({"text": TEXT, "check": one_of([*WITH_NO_VALUE, "review"])}, scope),
    ]
    return Sampling(0, LONGEST_PLAN // 2, schema=record({"rules": array({"anyOf": shapes})}))
