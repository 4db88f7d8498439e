"""Finds the examples in a coding task that the person's later messages have overruled."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from camel_core.cast.agent import agent_from
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps, notify_once, takes_small_steps
from camel_core.checks.examples import examples_in
from camel_core.log.events import Call
from camel_core.log.state import State
from camel_core.patterns.schemas import array, json_sampling, record
from camel_core.replies.lists import numbered
from camel_core.replies.loose_json import structured
from camel_core.text import paragraphs


class _Reading(BaseModel):
    # The numbers of the examples, from 1.
    outdated: list[int]


class InForce(NamedTuple):
    # The task and the person's later messages, less the examples that no longer hold.
    messages: list[str]
    # Reasons to leave code unchecked although it passes the rest.
    doubts: Sequence[str] = ()


def without_outdated_examples(messages: list[str], prompts: Prompts, state: State) -> Steps[InForce]:
    """Takes out of a task and its later messages the examples that those messages overrule.

    A model reads which those are. It sees no code, so it cannot drop an example to let some code pass.
    """
    earlier = [(at, example) for at, text in enumerate(messages[:-1]) for example in examples_in(text)]
    if not earlier:
        return InForce(messages)
    lines = [f"{example.call} == {example.expected}" for _, example in earlier]
    task, *notes = messages
    agent = agent_from(prompts, "common/outdated_system", "assistant", "Reader", "common/outdated_examples")
    request = prompts("common/outdated", request=task, later=paragraphs(*notes), examples=numbered(lines))
    numbers = array({"type": "integer", "enum": list(range(1, len(lines) + 1))}, maxItems=len(lines))
    schema = record({"reason": {"type": "string", "maxLength": 300}, "outdated": numbers})
    call: Call = yield agent.ask(request, json_sampling(schema, max_tokens=400), unseen=True)
    reading, kept, dropped = structured(call.text, _Reading), list(messages), []
    for number, (at, example) in enumerate(earlier, 1):
        if reading and number in reading.outdated:
            kept[at] = kept[at].replace(example.call, "…")
            dropped.append(
                f"Your later message seems to overrule {lines[number - 1]}, so that is not tested."
            )
    if (yield from takes_small_steps("assistant")):  # it also drops some that still hold
        return InForce(kept, dropped)
    for notice in dropped:
        yield from notify_once(state, notice)
    return InForce(kept)
