"""The critic in the loop: a model, or the person, picks one of several drafts."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.choosing import ask_choice
from camel_core.cast.speaking import Drafts
from camel_core.cast.steps import Steps
from camel_core.log.events import Choice, Question
from camel_core.patterns.role_play.styles import Style


def critic_prompt(style: Style) -> str:
    spec, prompts = style.spec, style.prompts
    criteria = spec.critic_criteria or prompts("role_play/critic_criteria")
    return prompts.system(prompts("role_play/critic", critic_role=spec.critic_role, criteria=criteria))


def choose_draft(style: Style, instruction: str, drafts: Drafts) -> Steps[None]:
    """Logs a critic's Choice among the drafts that answer `instruction`, or asks the person to pick."""
    texts, role, critic_role = list(drafts.texts), drafts.agent.role, style.spec.critic_role
    if critic_role.lower() == "human":
        picks = [f"Use draft {number}" for number in range(1, len(texts) + 1)]
        prompt = f"Pick the {role}'s next message, or write your own."
        yield Question(prompt=prompt, drafts=texts, options=picks, text="")
    elif len(texts) > 1:
        critic = CAMELAgent(critic_prompt(style), speaker="critic", role=critic_role)
        options = "\n\n".join(f"Option {number}:\n{text}" for number, text in enumerate(texts, 1))
        request = style.prompts("role_play/critic_request", role=role, heard=instruction, options=options)
        picked, reason = yield from ask_choice(critic, request, len(texts), style.prompts, temperature=0.2)
        yield Choice(
            critic=critic_role, drafts=texts, picked=picked or 0, reason=reason, fallback=picked is None
        )
