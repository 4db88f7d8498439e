"""Before the conversation: the specified task and the plan, each open to the person's review."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.participants import Model
from camel_core.cast.speaking import Drafts
from camel_core.cast.steps import Steps
from camel_core.log.events import Event, Question
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import SENTENCE, list_of, new_items, read_list
from camel_core.patterns.role_play.styles import Style
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.lists import numbered

MAX_PLAN_STEPS = 8


def prepare(style: Style) -> Steps[Event | None]:
    """None once there is nothing left to prepare."""
    spec, state = style.spec, style.state
    if spec.specify and not state.history:
        return (yield from _specify(style))
    if state.history and (last := state.history[-1]).message.speaker == "planner" and not last.outcomes:
        return style.plan.but(items=style.plan.items + new_items(last, style.plan.items))
    if (spec.plan or style.needs_a_plan) and not (state.checklist or style.dialogue):
        return (yield from make_plan(style))
    return None


def _agent(style: Style, speaker: str, role: str) -> tuple[CAMELAgent, str]:
    """With the folder of its request. A prompt of the person's own rules small steps out."""
    prompts = style.prompts
    system = prompts.system(prompts(f"role_play/{speaker}_system"), style.coding_note)
    small = style.small_steps and f"role_play/{speaker}" not in style.spec.prompts
    examples = prompts.examples(f"guided/{speaker}_examples") if small else []
    return CAMELAgent(
        system, speaker=speaker, role=role, examples=examples
    ), "guided" if small else "role_play"


def _specify(style: Style) -> Steps[Event]:
    spec, prompts = style.spec, style.prompts

    def guard(text: str) -> GuardResult:
        return GuardResult(within_words(text, spec.word_limit), None if text else "empty")

    agent, folder = _agent(style, "specifier", "Task specifier")

    request = prompts(f"{folder}/specifier", word_limit=spec.word_limit)
    sampling = Sampling(temperature=1.0)
    if folder == "guided":
        # Left alone, a small model answers the task or drops its facts, so it only adds to the idea.
        opening = "" if spec.language else prompts("guided/specifier_opening")
        # Figures of its own would contradict those that the idea gives.
        addition = r"/[^\s\d][^\n\d*:.!?$]{10,170}\./" if any(map(str.isdigit, spec.task)) else SENTENCE
        grammar = f'start: " " {addition}' if opening else ""
        sampling = Sampling(0.4, prefill=opening, grammar=grammar, fresh=True, wrap_up_after=spec.word_limit)
    specifier = Model(agent, request, prompts, sampling, guard, {"retry_cut": False})
    return (yield from _reviewed(style, specifier, "Specified task"))


def within_words(text: str, limit: int) -> str:
    """Whole sentences up to the limit, or the limit's words if the first sentence is longer."""
    if len(text.split()) <= limit:
        return text
    start = text[: len(text) - len(text.split(None, limit)[-1])]
    end = max(start.rfind(stop) for stop in (". ", ".\n", "! ", "? "))
    return start[: end + 1] if end > len(start) // 3 else start.rstrip() + "…"


def make_plan(style: Style) -> Steps[Event]:
    """The planner's message, with the steps that come after those already planned."""
    spec, prompts, planned = style.spec, style.prompts, style.plan.items
    count = min(max(spec.turns - style.state.turns, 3), MAX_PLAN_STEPS)
    agent, folder = _agent(style, "planner", "Planner")
    request = prompts(f"{folder}/planner", count=count)
    request += "\n\n" + prompts("role_play/planner_more", steps=numbered(planned)) if planned else ""
    sampling = list_of(count, prompts, len(planned) + 1) if folder == "guided" else Sampling(temperature=0.2)
    return (yield from _reviewed(style, Model(agent, request, prompts, sampling, read_list), "Plan"))


def _reviewed(style: Style, model: Model, heading: str) -> Steps[Event]:
    def review(drafts: Drafts) -> Steps[None]:
        yield Question(prompt=f"Check the {heading.lower()}, and change it if you like.", text=drafts.text)

    model.review = review if style.spec.review else None
    return (yield from model.speak(style.state)).but(heading=heading, to=list(style.seats))
