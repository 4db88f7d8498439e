"""The critic in the loop: a model, or the person, picks one of several drafts."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import Drafts
from camel_core.cast.steps import Steps
from camel_core.log.events import Answer, Call, Choice, Question
from camel_core.log.specs import RolePlaySpec
from camel_core.models.connection import Sampling
from camel_core.replies.verdicts import read_verdict, verdict_schema


def critic_prompt(spec: RolePlaySpec, prompts: Prompts, task: str) -> str:
    return prompts.system(
        prompts(
            "role_play/critic",
            critic_role=spec.critic_role,
            assistant_role=spec.assistant,
            user_role=spec.user,
            task=task,
            criteria=spec.critic_criteria or prompts("role_play/critic_criteria"),
        )
    )


def choose_draft(
    spec: RolePlaySpec, prompts: Prompts, task: str, heard: str, role: str, speech: Drafts
) -> Steps[str]:
    """The text to use. A fallback is added to the speech's faults."""
    drafts = list(speech.drafts)
    if spec.critic_role.lower() == "human":
        return (yield from _ask_person(role, drafts))
    if len(drafts) == 1:
        return drafts[0]
    critic = CAMELAgent(critic_prompt(spec, prompts, task), speaker="critic", role=spec.critic_role)
    options = "\n\n".join(f"Option {number}:\n{draft}" for number, draft in enumerate(drafts, 1))
    request = prompts("role_play/critic_request", role=role, heard=heard or task, options=options)
    call: Call = yield critic.ask(request, Sampling(temperature=0.2, schema=verdict_schema(len(drafts))))
    picked, reason = read_verdict(call.text, len(drafts))
    choice: Choice = yield Choice(
        critic=critic.role, drafts=drafts, picked=picked or 0, reason=reason, fallback=picked is None
    )
    if choice.fallback:
        speech.faults.append("critic_fallback")
    return choice.drafts[choice.picked]


def _ask_person(role: str, drafts: list[str]) -> Steps[str]:
    options = [f"Use draft {number}" for number in range(1, len(drafts) + 1)]
    prompt = f"Pick the {role}'s next message, or write your own."
    answer: Answer = yield Question(prompt=prompt, drafts=drafts, options=options, text="")
    if answer.picked is None:
        return answer.text
    yield Choice(critic="You", drafts=drafts, picked=answer.picked)
    return drafts[answer.picked]
