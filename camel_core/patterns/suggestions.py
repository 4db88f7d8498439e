"""A model's proposal of two roles for a task, or of a cast for a scene."""

import re

from pydantic import BaseModel, ConfigDict, Field

from camel_core.cast.agent import agent_from
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import structured_reply, try_to_speak
from camel_core.cast.steps import Steps
from camel_core.errors import StudioError
from camel_core.log.members import Member
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import SENTENCE
from camel_core.replies.guards.result import GuardResult

_PERSON = re.compile(r"(?m)^[\W\d]*(\w[^:：*\n]{1,39})\**[:：][*\s]*(\S.{9,999})")


class Roles(BaseModel):
    model_config = ConfigDict(extra="forbid")
    user: str = Field(min_length=2, max_length=40)
    assistant: str = Field(min_length=2, max_length=40)


def roles_for(task: str, prompts: Prompts) -> Steps[dict[str, str]]:
    agent = agent_from(prompts, "suggest/roles", "planner", "Planner", "suggest/roles_examples")
    if not (roles := (yield from structured_reply(agent, task, prompts, Roles))[0]):
        raise StudioError("The model proposed no usable roles. Try again, or type your own.")
    return roles.model_dump()


def cast_for(task: str, prompts: Prompts, taken: list[str], most: int) -> Steps[list[Member]]:
    """One person for each of several stakes in the topic, so that they really differ."""
    agent = agent_from(prompts, "suggest/cast", "planner", "Planner", "suggest/cast_examples")
    sampling = Sampling(0.4, grammar=rf'start: /[A-Z][a-z]+( [A-Za-z]+){{0,2}}/ ": You " {SENTENCE}')
    cast: list[Member] = []

    def guard(text: str) -> GuardResult:
        names = [name.casefold() for name in (*taken, *(member.name for member in cast))]
        found = _PERSON.search(text)
        return GuardResult(text, "empty" if not found else "repeat" if found[1].casefold() in names else None)

    for stake, aim in prompts.examples("suggest/stakes", in_any_language=True)[:most]:
        request = prompts("suggest/member", task=task, stake=stake)
        made = yield from try_to_speak(
            agent, request, prompts, Sampling(0.7) if prompts.language else sampling, guard
        )
        if found := made.texts and _PERSON.search(made.text):
            cast.append(Member(name=found[1], background=found[2], aim=aim))
    if not cast or len(cast) + len(taken) < 2:
        raise StudioError("The model proposed no usable cast. Try again, or type your own.")
    return cast
