"""The turns of a role-play: a cast of two that alternate."""

from functools import partial

from camel_core.cast.participants import Model, Participant, Person
from camel_core.cast.steps import EndRun, Steps
from camel_core.cast.tool_loop import with_tools
from camel_core.log.events import Ended, Event, Limit, Message, Note, Takeover
from camel_core.log.state import State, Turn
from camel_core.patterns.role_play.code_runs import caveat_on_done, reports_on_code, save_and_run_solution
from camel_core.patterns.role_play.critic import choose_draft
from camel_core.patterns.role_play.styles import Style
from camel_core.patterns.role_play.write_up import with_write_up
from camel_core.text import paragraphs, plural
from camel_core.tools.catalog import tools_of


def converse(style: Style) -> Steps[Event]:
    """Returns the next instruction or solution, or the ending."""
    spec, state = style.spec, style.state
    if state.history and state.history[-1].message.speaker == "assistant" and not state.steps:
        yield from save_and_run_solution(style)
    speaker = _next_speaker(style)
    if speaker is None:
        detail = f"The {spec.user} says that the task is done. {caveat_on_done(style)}"
        return (yield from with_write_up(style, Ended(reason="done", detail=detail, unproven=True)))
    solutions = sum(turn.message.speaker == "assistant" for turn in style.dialogue)
    # The person's note or decision is dealt with whatever the limit.
    has_persons_input = state.is_decided or any(seat in state.notes for seat in style.seats)
    if speaker == "user" and solutions >= spec.turns and not has_persons_input:
        detail = f"The run stopped after {plural(solutions, 'turn')}. The task may not be finished."
        return (yield from _end(style, Ended(reason="turn_limit", detail=detail), solutions))
    try:
        participant = yield from _participant(style, speaker)
        event = yield from participant.speak(state)
    except EndRun as end:
        assert isinstance(end.ending, Ended)
        return (yield from _end(style, end.ending, solutions))
    if not isinstance(event, Message):
        return event
    is_verdict = speaker == "user" and style.guards.is_done(event.text)
    listeners = [seat for seat in style.seats if seat != speaker]
    return event.but(turn=0 if is_verdict else solutions + 1, to=listeners)


def _end(style: Style, ending: Ended, solutions: int) -> Steps[Ended]:
    """Adds the write-up to an ending, and logs a Limit if the run has used up its turns."""
    ending = yield from with_write_up(style, ending)
    if ending.reason == "turn_limit" and solutions >= style.spec.turns:
        yield Limit(turns=solutions)
    return ending


def _next_speaker(style: Style) -> str | None:
    """Returns "user" or "assistant", or None if the AI user has just said that the task is done."""
    if not style.dialogue or _is_resumed_after_done(style):
        return "user"
    last = style.dialogue[-1].message
    if last.speaker == "assistant":
        return "user"
    if not style.says_done(last):
        return "assistant"
    # A note that is still unread must be answered first.
    return next((seat for seat in ("user", "assistant") if seat in style.state.notes), None)


def _is_resumed_after_done(style: Style) -> bool:
    """Whether the run has ended as `done` since either side last spoke."""
    for turn in reversed(style.state.history):
        if any(isinstance(outcome, Ended) and outcome.reason == "done" for outcome in turn.outcomes):
            return True
        if turn.message.speaker in style.seats:
            break
    return False


def _participant(style: Style, speaker: str) -> Steps[Participant]:
    """Returns the person if they have taken the seat over, and else a model that remembers the dialogue."""
    spec, state = style.spec, style.state
    if speaker in state.taken_over and not state.work.choice:
        return Person(
            speaker, style.seats[speaker], already_said=_follow_ups(state) if speaker == "user" else ""
        )
    agent = style.agent(speaker)
    loop = None
    tools = tools_of(spec, files=lambda: state.files) if speaker == "assistant" else {}
    if tools:
        loop = yield from with_tools(state, agent, tools, style.prompts)
        agent = loop.agent
    previous = None
    for turn in style.dialogue:
        if turn.message.speaker == speaker:
            cue = style.cue(_input_for(style, speaker, previous), turn.notes)
            agent.remember(loop.retell(cue, turn.work) if loop else cue, turn.message.text)
        previous = turn
    latest = _input_for(style, speaker, previous)
    cue = style.cue(latest, state.notes.get(speaker, []))
    drafts = spec.drafts if spec.critic_for in (speaker, "both") else 1
    # A recap lists the instructions, which are the AI user's replies and the assistant's input.
    options = {"drafts": drafts, "recap_of": "ai" if speaker == "user" else "human"}
    review = partial(choose_draft, style, latest or style.task) if drafts > 1 else None
    guard = partial(style.guards.read, speaker)
    return Model(agent, cue, style.prompts, style.sampling, guard, options, loop, review)


def _follow_ups(state: State) -> str:
    """Returns what the person has sent to both agents since the last message or takeover."""
    texts: list[str] = []
    for event in reversed(state.events):
        if isinstance(event, Takeover | Message):
            break
        if isinstance(event, Note) and len(event.to) > 1 and not event.names_files:
            texts.insert(0, event.text)
    return paragraphs(*texts)


def _input_for(style: Style, speaker: str, previous: Turn | None) -> str:
    """Returns what a speaker answers: the previous message, and what its code gave when it was run."""
    if not previous:
        return ""
    if previous.message.speaker == speaker:  # its own verdict that the task is done
        return style.prompts("role_play/reopening")
    if speaker == "assistant" and style.says_done(previous.message):
        return style.prompts("role_play/last_note")
    return "\n\n".join([previous.message.text, *reports_on_code(style, previous)])
