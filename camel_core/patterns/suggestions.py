"""A model's proposal of two roles for a task."""

from pydantic import BaseModel, ConfigDict, Field

from camel_core.cast.agent import agent_from
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import structured_reply
from camel_core.cast.steps import Steps
from camel_core.errors import StudioError


class Roles(BaseModel):
    model_config = ConfigDict(extra="forbid")
    user: str = Field(min_length=2, max_length=40)
    assistant: str = Field(min_length=2, max_length=40)


def roles_for(task: str, prompts: Prompts) -> Steps[dict[str, str]]:
    """Asks the planner which "user" and "assistant" suit a task."""
    agent = agent_from(prompts, "suggest/roles", "planner", "Planner", "suggest/roles_examples")
    roles, _ = yield from structured_reply(agent, task, prompts, Roles)
    if not roles:
        raise StudioError("The model proposed no usable roles. Try again, or type your own.")
    return roles.model_dump()
