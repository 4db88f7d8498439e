"""Has an agent choose one of several numbered options."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.log.events import Call
from camel_core.models.connection import Sampling
from camel_core.replies.verdicts import read_verdict, verdict_schema


def ask_choice(
    agent: CAMELAgent, request: str, count: int, prompts: Prompts, temperature: float
) -> Steps[tuple[int | None, str]]:
    """Asks which of `count` options is best. Returns its index, or None if none is named, and the reason.

    A model that answers in prose is asked once more, to name the option that it meant and no other.
    """
    call: Call = yield agent.ask(request, Sampling(temperature, schema=verdict_schema(count)))
    picked, reason = read_verdict(call.text, count)
    if picked is not None or not reason:
        return picked, reason
    agent.remember(request, call.text)
    call = yield agent.ask(prompts("corrections/no_choice", count=count), Sampling(temperature))
    return read_verdict(call.text, count)[0], reason
