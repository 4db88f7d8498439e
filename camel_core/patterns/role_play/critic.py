"""The critic in the loop: a model, or the person, picks one of several drafts."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.speaking import Drafts
from camel_core.cast.steps import Steps
from camel_core.log.events import Call, Choice, Question
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.styles import Style
from camel_core.replies.verdicts import read_verdict, verdict_schema


def critic_prompt(style: Style) -> str:
    spec, prompts = style.spec, style.prompts

    criteria = spec.critic_criteria or prompts("role_play/critic_criteria")
    return prompts.system(prompts("role_play/critic", critic_role=spec.critic_role, criteria=criteria))


def choose_draft(style: Style, heard: str, made: Drafts) -> Steps[None]:
    drafts, role, critic_role = list(made.texts), made.agent.role, style.spec.critic_role
    if critic_role.lower() == "human":
        picks = [f"Use draft {number}" for number in range(1, len(drafts) + 1)]
        prompt = f"Pick the {role}'s next message, or write your own."
        yield Question(prompt=prompt, drafts=drafts, options=picks, text="")
    elif len(drafts) > 1:
        critic = CAMELAgent(critic_prompt(style), speaker="critic", role=critic_role)
        options = "\n\n".join(f"Option {number}:\n{draft}" for number, draft in enumerate(drafts, 1))
        request = style.prompts("role_play/critic_request", role=role, heard=heard, options=options)
        call: Call = yield critic.ask(request, Sampling(temperature=0.2, schema=verdict_schema(len(drafts))))
        picked, reason = read_verdict(call.text, len(drafts))
        yield Choice(
            critic=critic_role, drafts=drafts, picked=picked or 0, reason=reason, fallback=picked is None
        )
