"""The turns of a scene."""

from camel_core.cast.participants import Model, Participant
from camel_core.cast.speaking import try_to_speak
from camel_core.cast.steps import Steps, Together
from camel_core.cast.window import check_room
from camel_core.log.events import Call, Checklist, Event, Message, Passed
from camel_core.patterns.scene.coach_chat import coach_chat_turn
from camel_core.patterns.scene.ending import ending_if_due
from camel_core.patterns.scene.order import next_speaker, yet_to_answer_host, yet_to_answer_member
from camel_core.patterns.scene.seats import participant
from camel_core.patterns.scene.stage import HOST, Stage, without_done_marker


def next_turn(stage: Stage) -> Steps[Event]:
    """Takes one turn. The person's lines and questions go first, then the ending, then the cast."""
    state = stage.state
    if state.answered:
        question, _ = state.answered
        if question.speaker:  # the person was asked for this seat's line, and has given it
            return (yield from _take_turn(stage, question.speaker, stage.round))
    if event := (yield from coach_chat_turn(stage)):
        return event
    if asked := (yield from yet_to_answer_host(stage)):
        return (yield from _take_turn(stage, asked[0], turn=0))  # an aside, which is in no round
    if questions := state.notes.get(HOST):
        return Message(speaker=HOST, role="You", text="\n\n".join(questions), by_person=True, to=stage.names)
    if not state.history:
        yield from _check_backgrounds_fit(stage)
    if agenda := _updated_agenda(stage):
        return agenda
    if not yet_to_answer_member(stage):
        ending = yield from ending_if_due(stage)
        if ending:
            return ending
    if stage.spec.order == "independent" and stage.round == 1:
        return (yield from _next_first_view(stage))
    name = yield from next_speaker(stage)
    return (yield from _take_turn(stage, name, stage.round))


def _check_backgrounds_fit(stage: Stage) -> Steps[None]:
    """Refuses a background that is too long for its model, before anyone has spoken."""
    for name in stage.names:
        seat = yield from participant(stage, name, 1)
        if isinstance(seat, Model):
            yield from check_room([seat.agent.ask(seat.cue, seat.sampling)], stage.prompts)


def _updated_agenda(stage: Stage) -> Checklist | None:
    """Returns the agenda with a tick for each finished round, or None if the logged one is up to date."""
    agenda = stage.state.checklist
    if not agenda:
        return Checklist(title="Agenda", items=stage.spec.agenda) if stage.spec.agenda else None
    done = min(stage.round - 1, len(agenda.items))
    return agenda.but(done=done) if agenda.done < done else None


def _take_turn(stage: Stage, name: str, turn: int) -> Steps[Event]:
    seat = yield from participant(stage, name, turn)
    return (yield from _let_speak(stage, name, turn, seat))


def _let_speak(stage: Stage, name: str, turn: int, seat: Participant | Message) -> Steps[Event]:
    """Returns a seat's message, or else its Passed, or the Takeover by which the person hands it back."""
    if isinstance(seat, Model):
        return (yield from _let_model_speak(stage, name, turn, seat))
    event = seat if isinstance(seat, Message) else (yield from seat.speak(stage.state))
    if isinstance(event, Message):
        return event.but(turn=turn, to=stage.others(name))
    if stage.members[name].played_by == "me":
        return Passed(speaker=name, why="leaving")
    return event


def _let_model_speak(
    stage: Stage, name: str, turn: int, seat: Model, first_draft: Call | None = None
) -> Steps[Message | Passed]:
    """Returns a model's message. One that has nothing usable to say passes, and the others go on."""
    request = seat.cue, seat.prompts, seat.sampling, seat.guard
    if seat.tools:
        drafts = yield from seat.tools.speak(*request, speak=try_to_speak)
    else:
        drafts = yield from try_to_speak(seat.agent, *request, first=first_draft)
    if not drafts.texts:
        return Passed(speaker=name, turn=turn, why="unusable")
    text = without_done_marker(drafts.text)
    if not text:
        return Passed(speaker=name, turn=turn, why="finished")
    return drafts.message().but(text=text, turn=turn, to=stage.others(name))


def _next_first_view(stage: Stage) -> Steps[Event]:
    """Returns the next message of an independent first round.

    The person, the bots and seats with tools go first. The other models then write at the same time.
    """
    have_spoken = {move.speaker for move in stage.moves if move.turn}
    models: dict[str, Model] = {}
    for name in stage.names:
        if name in have_spoken:
            continue
        seat = yield from participant(stage, name, 1)
        if not isinstance(seat, Model) or seat.tools:
            return (yield from _let_speak(stage, name, 1, seat))
        models[name] = seat
    calls = _unused_first_views(stage)
    unwritten = {name: seat for name, seat in models.items() if name not in calls}
    if unwritten:
        new_calls = yield Together([seat.agent.ask(seat.cue, seat.sampling) for seat in unwritten.values()])
        calls.update(zip(unwritten, new_calls, strict=True))
    name = next(iter(models))
    return (yield from _let_model_speak(stage, name, 1, models[name], calls[name]))


def _unused_first_views(stage: Stage) -> dict[str, Call]:
    """Returns the replies that are written but are not yet messages, by speaker."""
    calls: dict[str, Call] = {}
    for event in stage.state.events:
        if isinstance(event, Call) and event.is_complete and event.key and event.speaker in stage.members:
            calls.setdefault(event.speaker, event)
        elif isinstance(event, Message | Passed):
            calls.pop(event.speaker, None)
    return calls
