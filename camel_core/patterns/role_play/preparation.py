"""Before the conversation: the specified task and the plan, each open to the person's review."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import Drafts, insist
from camel_core.cast.steps import Steps
from camel_core.log.events import Answer, Message, Question
from camel_core.log.specs import RolePlaySpec
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import SENTENCE, list_of, read_list
from camel_core.replies.guards.likeness import same
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.lists import list_items, numbered

MAX_PLAN_STEPS = 8


def coding_note(spec: RolePlaySpec, prompts: Prompts) -> str:
    if spec.task_type != "code":
        return ""
    return prompts("role_play/code", language=spec.programming_language, domain=spec.domain or spec.user)


def specify(spec: RolePlaySpec, prompts: Prompts, small: bool) -> Steps[str]:
    def read(text: str) -> GuardResult:
        return GuardResult(within_words(text, spec.word_limit), None if text else "empty")

    system = prompts.system(prompts("role_play/specifier_system"), coding_note(spec, prompts))
    small = small and "role_play/specifier" not in spec.prompts
    examples = prompts.examples("guided/specifier_examples") if small else []
    agent = CAMELAgent(system, speaker="specifier", role="Task specifier", examples=examples)
    values = {
        "assistant_role": spec.assistant,
        "user_role": spec.user,
        "task": spec.task,
        "word_limit": spec.word_limit,
    }
    request, sampling = prompts("role_play/specifier", **values), Sampling(temperature=1.0)
    if small:
        # Left alone, a small model answers the task or drops its facts, so it only adds to the idea.
        request = prompts("guided/specifier", **values)
        opening = (
            "" if spec.language else prompts("guided/specifier_opening", task=spec.task, user_role=spec.user)
        )
        # Figures of its own would contradict those that the idea gives.
        addition = r"/[^\s\d][^\n\d*:.!?$]{10,170}\./" if any(map(str.isdigit, spec.task)) else SENTENCE
        grammar = f'start: " " {addition}' if opening else ""
        sampling = Sampling(
            temperature=0.4, prefill=opening, grammar=grammar, fresh=True, wrap_up_after=spec.word_limit
        )
    speech = yield from insist(agent, request, prompts, sampling, read, retry_cut=False)
    return (yield from _reviewed(spec, agent, speech, "Specified task"))


def within_words(text: str, limit: int) -> str:
    """Whole sentences up to the limit, or the limit's words if the first sentence is longer."""
    if len(text.split()) <= limit:
        return text
    start = text[: len(text) - len(text.split(None, limit)[-1])]
    end = max(start.rfind(stop) for stop in (". ", ".\n", "! ", "? "))
    return start[: end + 1] if end > len(start) // 3 else start.rstrip() + "…"


def make_plan(
    spec: RolePlaySpec, prompts: Prompts, task: str, small: bool, count: int, done: list[str]
) -> Steps[list[str]]:
    """The steps that come after those `done`."""
    system = prompts.system(prompts("role_play/planner_system"), coding_note(spec, prompts))
    small = small and "role_play/planner" not in spec.prompts
    examples = prompts.examples("guided/planner_examples") if small else []
    agent = CAMELAgent(system, speaker="planner", role="Planner", examples=examples)
    name = "guided/planner" if small else "role_play/planner"
    request = prompts(name, assistant_role=spec.assistant, user_role=spec.user, task=task, count=count)
    if done:
        request += "\n\n" + prompts("role_play/planner_more", steps=numbered(done))
    sampling = list_of(count, prompts, len(done) + 1) if small else Sampling(temperature=0.2)
    speech = yield from insist(agent, request, prompts, sampling, read_list)
    steps: list[str] = []
    for step in list_items((yield from _reviewed(spec, agent, speech, "Plan"))):
        if not any(same(step, earlier) for earlier in done + steps):
            steps.append(step)
    return steps


def _reviewed(spec: RolePlaySpec, agent: CAMELAgent, speech: Drafts, heading: str) -> Steps[str]:
    text = speech.text
    if spec.review:
        answer: Answer = yield Question(
            prompt=f"Check the {heading.lower()}, and change it if you like.", text=text
        )
        text = answer.text or text
    message: Message = yield speech.message(agent, text=text, heading=heading, by_person=text != speech.text)
    return message.text
