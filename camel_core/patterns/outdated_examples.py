"""Finds the examples in a coding task that the person's later messages have overruled."""

from pydantic import BaseModel

from camel_core.cast.agent import agent_from
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps, notify_once, takes_small_steps
from camel_core.checks.examples import Outdated, examples_in
from camel_core.log.events import Call
from camel_core.log.state import State
from camel_core.patterns.schemas import array, json_sampling, record
from camel_core.replies.lists import numbered
from camel_core.replies.loose_json import structured
from camel_core.text import paragraphs


class _Reading(BaseModel):
    # The numbers of the examples, from 1.
    outdated: list[int]


def outdated_examples(task: str, later: list[str], prompts: Prompts, state: State) -> Steps[Outdated]:
    """Has a model say which of the person's examples their `later` messages overrule.

    It sees no code, so it cannot drop an example to let some code pass.
    """
    if not later:
        return Outdated()
    *earlier, latest = [[example.text for example in examples_in(message)] for message in (task, *later)]
    examples = list(dict.fromkeys(text for texts in earlier for text in texts if text not in latest))
    if not examples:
        return Outdated()
    agent = agent_from(prompts, "common/outdated_system", "assistant", "Reader", "common/outdated_examples")
    request = prompts("common/outdated", request=task, later=paragraphs(*later), examples=numbered(examples))
    numbers = array({"type": "integer", "enum": list(range(1, len(examples) + 1))}, maxItems=len(examples))
    schema = record({"reason": {"type": "string", "maxLength": 300}, "outdated": numbers})
    call: Call = yield agent.ask(request, json_sampling(schema, max_tokens=400), unseen=True)
    reading = structured(call.text, _Reading) or _Reading(outdated=[])
    dropped = [text for number, text in enumerate(examples, 1) if number in reading.outdated]
    notices = [f"Your later message seems to overrule {text}, so that is not tested." for text in dropped]
    if (yield from takes_small_steps("assistant")):  # it also drops some that still hold
        return Outdated(dropped, doubts=notices)
    for notice in notices:
        yield from notify_once(state, notice)
    return Outdated(dropped)
