"""Before the conversation: the specified task and the plan, each open to the person's review."""

from collections.abc import Iterator

from camel_core.cast.agent import CAMELAgent, agent_from
from camel_core.cast.participants import Model
from camel_core.cast.request import Request
from camel_core.cast.speaking import Drafts
from camel_core.cast.steps import Steps
from camel_core.cast.window import check_room
from camel_core.log.events import Event, Message, Notice, Question
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import ITEM_TOKENS, SENTENCE, list_of, new_items, one_of, read_list
from camel_core.patterns.role_play.critic import critic_prompt
from camel_core.patterns.role_play.styles import Style
from camel_core.patterns.role_play.task_words import keeps_subject
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.lists import numbered

MAX_PLAN_STEPS = 8


def prepare(style: Style) -> Steps[Event | None]:
    """None once there is nothing left to prepare."""
    spec, state = style.spec, style.state
    if not style.prepares:
        return None
    # Also once the person has rewritten the specified task.
    if all(said.speaker == "specifier" and said.by_person for said in state.messages):
        # In steps' lengths: the plan, what the specifier adds, and a first instruction.
        to_come = spec.plan * _step_count(style) + (spec.specify and not state.history) * 2 + 1
        yield from check_room(_first_requests(style), style.prompts, to_come * ITEM_TOKENS)
    if spec.specify and not state.history:
        return (yield from _specify(style))
    if state.history and (last := state.history[-1]).message.speaker == "planner" and not last.outcomes:
        return style.plan.but(items=style.plan.items + new_items(last, style.plan.items))
    if (spec.plan or style.needs_a_plan) and not (state.checklist or style.dialogue):
        return (yield from make_plan(style))
    return None


def _first_requests(style: Style) -> Iterator[Request]:
    """Of each model that is to work on the task, as far as they are known before anyone has spoken."""
    spec = style.spec
    if spec.plan or style.needs_a_plan:
        planner = _planner(style)
        yield planner.agent.ask(planner.heard, planner.sampling, whole=(style.task,))
    for seat in style.seats:
        yield style.agent(seat).ask("")
    if spec.drafts > 1 and spec.critic_role.lower() != "human":
        yield CAMELAgent(critic_prompt(style), speaker="critic", role=spec.critic_role).ask("")
    if spec.summarize:
        yield agent_from(style.prompts, "role_play/summarizer", "summarizer", "Writer").ask("")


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

    agent, folder = _agent(style, "specifier", "Task specifier")

    def guard(text: str) -> GuardResult:
        held = within_words(text, spec.word_limit)
        # Where the reply only adds to the task, the limit takes nothing from the person's own words.
        is_cut = text.startswith(spec.task) and not held.startswith(spec.task)
        strays = folder == "guided" and not keeps_subject(spec.task, held)
        return GuardResult(spec.task if is_cut or strays else held, None if text else "empty")

    request = prompts(f"{folder}/specifier", word_limit=spec.word_limit)
    sampling = Sampling(temperature=1.0)
    if folder == "guided":
        # Left alone, a small model answers the task or drops its facts, so it only adds to the idea.
        opening = "" if spec.language else prompts("guided/specifier_opening")
        # Figures of its own would contradict those that the idea gives.
        addition = r"/[^\s\d][^\n\d*:.!?$]{10,170}\./" if any(map(str.isdigit, spec.task)) else SENTENCE
        # It is to ask for a piece of writing, or it picks a solution before anyone has thought about one.
        grammar = f'start: " " ({one_of(prompts("guided/deliverables"))}) {addition}' if opening else ""
        sampling = Sampling(0.4, prefill=opening, grammar=grammar, fresh=True, wrap_up_after=spec.word_limit)
    specifier = Model(agent, request, prompts, sampling, guard, {"retry_cut": False})
    said = yield from _reviewed(style, specifier, "Specified task")
    if folder == "guided" and isinstance(said, Message) and not said.by_person and said.text == spec.task:
        yield Notice(text="The task specifier added nothing that fits, so your task stays as you wrote it.")
    is_shorter = isinstance(said, Message) and not said.by_person and spec.task not in said.text
    if is_shorter and len(spec.task.split()) > spec.word_limit:
        yield Notice(
            text=f"Your task is over the word limit of {spec.word_limit}, so the agents get only the shorter "
            "specified task. To give them all of it, raise the limit or turn the task specifier off."
        )
    return said


def within_words(text: str, limit: int) -> str:
    """Whole sentences up to the limit, or the limit's words if the first sentence is longer."""
    if len(text.split()) <= limit:
        return text
    start = text[: len(text) - len(text.split(None, limit)[-1])]
    end = max(start.rfind(stop) for stop in (". ", ".\n", "! ", "? "))
    return start[: end + 1] if end > len(start) // 3 else start.rstrip() + "…"


def make_plan(style: Style) -> Steps[Event]:
    """The planner's message, with the steps that come after those already planned."""
    return (yield from _reviewed(style, _planner(style), "Plan"))


def _step_count(style: Style) -> int:
    return min(max(style.spec.turns - style.state.turns, 3), MAX_PLAN_STEPS)


def _planner(style: Style) -> Model:
    prompts, planned, count = style.prompts, style.plan.items, _step_count(style)
    agent, folder = _agent(style, "planner", "Planner")
    request = prompts(f"{folder}/planner", count=count)
    request += "\n\n" + prompts("role_play/planner_more", steps=numbered(planned)) if planned else ""
    sampling = list_of(count, prompts, len(planned) + 1) if folder == "guided" else Sampling(temperature=0.2)
    return Model(agent, request, prompts, sampling, read_list)


def _reviewed(style: Style, model: Model, heading: str) -> Steps[Event]:
    def review(drafts: Drafts) -> Steps[None]:
        yield Question(prompt=f"Check the {heading.lower()}, and change it if you like.", text=drafts.text)

    model.review = review if style.spec.review else None
    return (yield from model.speak(style.state)).but(heading=heading, to=list(style.seats))
