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
from camel_core.patterns.listing import ITEM_TOKENS, new_items, read_list
from camel_core.patterns.role_play.critic import critic_prompt
from camel_core.patterns.role_play.styles import Style
from camel_core.replies.guards.result import GuardResult

MAX_PLAN_STEPS = 8


def prepare(style: Style) -> Steps[Event | None]:
    """Returns the specified task, the plan or its checklist, whichever is next. Returns None after them."""
    spec, state = style.spec, style.state
    if not style.prepares:
        return None
    # At the start, and again once the person has rewritten the specified task.
    if all(message.speaker == "specifier" and message.by_person for message in state.messages):
        yield from check_room(_first_requests(style), style.prompts, _tokens_to_come(style))
    if spec.specify and not state.history:
        return (yield from _specify(style))
    last = state.history[-1] if state.history else None
    # A planner's message with no outcome has not been made into a checklist yet.
    if last and last.message.speaker == "planner" and not last.outcomes:
        return style.plan.but(items=style.plan.items + new_items(last, style.plan.items))
    if spec.plan and not (state.checklist or style.dialogue):
        return (yield from _speak_with_review(style, _planner(style), "Plan"))
    return None


def _tokens_to_come(style: Style) -> int:
    """Estimates what a first instruction, the plan and the specifier will add to the first requests."""
    # Each length is counted in steps of a plan.
    instruction = 1
    plan = _step_count(style) if style.spec.plan else 0
    specified_task = 2 if style.spec.specify and not style.state.history else 0
    return (instruction + plan + specified_task) * ITEM_TOKENS


def _first_requests(style: Style) -> Iterator[Request]:
    """Yields each agent's first request, as far as it is known before anyone has spoken."""
    spec = style.spec
    if spec.plan:
        planner = _planner(style)
        yield planner.agent.ask(planner.cue, planner.sampling, never_cut=(style.task,))
    for seat in style.seats:
        yield style.agent(seat).ask("")
    if spec.drafts > 1 and spec.critic_role.lower() != "human":
        yield CAMELAgent(critic_prompt(style), speaker="critic", role=spec.critic_role).ask("")
    if spec.summarize:
        yield agent_from(style.prompts, "role_play/summarizer", "summarizer", "Writer").ask("")


def _agent(style: Style, speaker: str, role: str) -> CAMELAgent:
    system = style.prompts.system(style.prompts(f"role_play/{speaker}_system"), style.coding_note)
    return CAMELAgent(system, speaker=speaker, role=role)


def _specify(style: Style) -> Steps[Event]:
    """Has the specifier rewrite the task within the word limit, and warns if that loses some of it."""
    spec, prompts = style.spec, style.prompts

    def guard(text: str) -> GuardResult:
        shortened = within_words(text, spec.word_limit)
        # Where the reply only adds to the task, the limit takes nothing from the person's own words.
        cuts_the_task = text.startswith(spec.task) and not shortened.startswith(spec.task)
        return GuardResult(spec.task if cuts_the_task else shortened, None if text else "empty")

    agent = _agent(style, "specifier", "Task specifier")
    request = prompts("role_play/specifier", word_limit=spec.word_limit)
    specifier = Model(agent, request, prompts, Sampling(temperature=1.0), guard, {"retry_cut": False})
    event = yield from _speak_with_review(style, specifier, "Specified task")
    is_rewritten = isinstance(event, Message) and not event.by_person and spec.task not in event.text
    if is_rewritten and len(spec.task.split()) > spec.word_limit:
        yield Notice(
            text=f"Your task is over the word limit of {spec.word_limit}, so the agents get only the shorter "
            "specified task. To give them all of it, raise the limit or turn the task specifier off."
        )
    return event


def within_words(text: str, limit: int) -> str:
    """Cuts a text to `limit` words: at the end of a sentence, unless that would leave very little."""
    if len(text.split()) <= limit:
        return text
    excess = text.split(maxsplit=limit)[-1]
    kept = text[: len(text) - len(excess)]
    sentence_end = max(kept.rfind(stop) for stop in (". ", ".\n", "! ", "? "))
    return kept[: sentence_end + 1] if sentence_end > len(kept) // 3 else kept.rstrip() + "…"


def _step_count(style: Style) -> int:
    """Returns how many steps to ask the planner for: one for each turn left, within bounds."""
    return min(max(style.spec.turns - style.state.turns, 3), MAX_PLAN_STEPS)


def _planner(style: Style) -> Model:
    request = style.prompts("role_play/planner", count=_step_count(style))
    agent = _agent(style, "planner", "Planner")
    return Model(agent, request, style.prompts, Sampling(temperature=0.2), read_list)


def _speak_with_review(style: Style, model: Model, heading: str) -> Steps[Event]:
    """Returns a model's message, after the person has checked it if the spec asks for that."""

    def review(drafts: Drafts) -> Steps[None]:
        yield Question(prompt=f"Check the {heading.lower()}, and change it if you like.", text=drafts.text)

    model.review = review if style.spec.review else None
    return (yield from model.speak(style.state)).but(heading=heading, to=list(style.seats))
