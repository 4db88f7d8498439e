"""A model's proposal of two roles for a task, or of a cast for a scene."""

from pydantic import BaseModel, ConfigDict, Field

from camel_core.cast.agent import agent_from
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import structured_reply
from camel_core.cast.steps import Steps
from camel_core.errors import StudioError
from camel_core.log.members import Member

CAST_SIZE = 4


class Roles(BaseModel):
    model_config = ConfigDict(extra="forbid")
    user: str = Field(min_length=2, max_length=40)
    assistant: str = Field(min_length=2, max_length=40)


class Person(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: str = Field(min_length=2, max_length=40)
    background: str = Field(max_length=1000)
    aim: str = Field(max_length=1000)


class Cast(BaseModel):
    model_config = ConfigDict(extra="forbid")
    people: list[Person]


def roles_for(task: str, prompts: Prompts) -> Steps[dict[str, str]]:
    agent = agent_from(prompts, "suggest/roles", "planner", "Planner", "suggest/roles_examples")
    if not (roles := (yield from structured_reply(agent, task, prompts, Roles))[0]):
        raise StudioError("The model proposed no usable roles. Try again, or type your own.")
    return roles.model_dump()


def cast_for(task: str, prompts: Prompts, taken: list[str], most: int) -> Steps[list[Member]]:
    """Proposes at most `most` people for a situation, beside the seats whose names are `taken`."""
    agent = agent_from(prompts, "suggest/cast", "planner", "Planner")
    request = prompts("suggest/people", task=task, count=min(most, CAST_SIZE))
    if taken:
        request += "\n" + prompts("suggest/taken", names=", ".join(taken))
    proposed, _ = yield from structured_reply(agent, request, prompts, Cast, temperature=0.7)
    cast: list[Member] = []
    names = {name.casefold() for name in taken}
    for person in proposed.people if proposed else []:
        name = person.name.strip()
        if name and name.casefold() not in names and len(cast) < most:
            names.add(name.casefold())
            cast.append(Member(name=name, background=person.background, aim=person.aim))
    if not cast or len(cast) + len(taken) < 2:
        raise StudioError("The model proposed no usable cast. Try again, or type your own.")
    return cast
