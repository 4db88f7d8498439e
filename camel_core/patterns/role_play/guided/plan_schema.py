"""The forms of a plan and of its rules, as the schemas that hold a planner to them."""

import json
from collections.abc import Sequence
from typing import Any, get_args

from camel_core.log.events import RuleKind
from camel_core.models.connection import Sampling

WITH_TERMS = ("contains", "avoids", "starts_with", "ends_with")
WITH_NO_VALUE = ("upper_case", "lower_case", "json")
LONGEST_PLAN = 1500
Schema = dict[str, Any]
_TEXT, _NUMBER = {"type": "string"}, {"type": "integer"}
_LAYOUT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


def plan_sampling(
    kinds: Sequence[str], steps: int, follows_up: bool, assumed: Sequence[str] = (), may_split: bool = True
) -> Sampling:
    """Holds a local model to what it says the message asks, or it repeats items and invents facts."""
    corrected = {"corrected": _list(_one_of(assumed), maxItems=len(assumed))} if assumed else {}

    def plan(asks: Sequence[str], items: Schema, assumptions: Schema) -> Schema:
        return _object({"asks": _one_of(asks), "items": items, "assumptions": assumptions} | corrected)

    item = _item(kinds, {"text": _TEXT}, {"replaces": _NUMBER} if follows_up else {})
    one = _list(item, maxItems=1) if follows_up else _list(_item(kinds, {}, {}), minItems=1, maxItems=1)
    shapes = [
        plan(["one"], one, _list(_TEXT, maxItems=0)),
        plan(["goal"], _list(item, minItems=1, maxItems=steps), _list(_TEXT, minItems=1, maxItems=3)),
    ]
    if may_split:
        shapes.append(plan(["several"], _list(item, minItems=2), _list(_TEXT, maxItems=0)))
    grammar = f"start: %json {json.dumps({'anyOf': shapes, 'x-guidance': _LAYOUT})}"
    # A hosted model's schema must be a single object.
    schema = plan(["one", "several", "goal"], _list(item), _list(_TEXT))
    return Sampling(0, LONGEST_PLAN, schema=schema, grammar=grammar)


def _item(kinds: Sequence[str], text: Schema, replaces: Schema) -> Schema:
    other = {"kind": _one_of([kind for kind in kinds if kind != "code"])} | text
    code = {"kind": _one_of(["code"])} | text | {"file": _TEXT}
    return {"anyOf": [_object(other, replaces), _object(code, {"function": _TEXT} | replaces)]}


def rules_sampling(has_several_items: bool, has_earlier_rules: bool) -> Sampling:
    scope = {"item": _NUMBER} if has_several_items else {}
    scope |= {"replaces": _NUMBER} if has_earlier_rules else {}
    with_a_number = [kind for kind in get_args(RuleKind) if kind not in WITH_TERMS + WITH_NO_VALUE]
    shapes = [
        _object({"text": _TEXT, "check": _one_of(with_a_number), "number": _NUMBER}, scope),
        _object(
            {"text": _TEXT, "check": _one_of(WITH_TERMS), "terms": _list(_TEXT)}, {"number": _NUMBER} | scope
        ),
        _object({"text": _TEXT, "check": _one_of([*WITH_NO_VALUE, "review"])}, scope),
    ]
    return Sampling(0, LONGEST_PLAN // 2, schema=_object({"rules": _list({"anyOf": shapes})}))


def _object(required: Schema, optional: Schema | None = None) -> Schema:
    fields = required | (optional or {})
    return {"type": "object", "properties": fields, "required": list(required), "additionalProperties": False}


def _list(element: Schema, **bounds: int) -> Schema:
    return {"type": "array", "items": element, **bounds}


def _one_of(words: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(words)}
