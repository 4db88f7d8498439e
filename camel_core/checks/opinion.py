"""A critic's opinion of a text, where no tool can decide."""

from pydantic import Field

from camel_core.cast.agent import agent_from
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import structured_reply
from camel_core.cast.steps import Steps
from camel_core.checks import unchecked
from camel_core.log.events import Check
from camel_core.replies.json_reply import JsonReply

OPINION = "critic's opinion"
_WHAT = "The critic accepts it."


class Critique(JsonReply):
    review: str = Field(json_schema_extra={"maxLength": 240})
    acceptable: bool


def ask_critic(text: str, evidence: list[str], prompts: Prompts) -> Steps[Check]:
    """Asks the critic whether a text is acceptable, showing it the evidence of other checks."""
    critic = agent_from(prompts, "reflect/critic", "critic", "Critic")
    shown = prompts("reflect/evidence", evidence="\n".join(evidence)) + "\n\n" if evidence else ""
    request = prompts("reflect/critique", draft=text, evidence=shown)
    critique, _ = yield from structured_reply(critic, request, prompts, Critique, temperature=0)
    if not critique:
        return unchecked(OPINION, _WHAT, *evidence, "The critic gave no readable critique.")
    return Check(source=OPINION, text=_WHAT, passed=critique.acceptable, lines=[*evidence, critique.review])
