"""The person's questions to the coach after its feedback. The cast hears none of this."""

from camel_core.cast.speaking import try_to_speak
from camel_core.cast.steps import Steps
from camel_core.log.events import Ended, Event, Message
from camel_core.log.model_choice import COACH
from camel_core.models.connection import Sampling
from camel_core.patterns.scene.addressing import named_in
from camel_core.patterns.scene.coach import COACH_TEMPERATURE, coach_agent
from camel_core.patterns.scene.order import addressees
from camel_core.patterns.scene.stage import COACH_NAME, HOST, Stage
from camel_core.text import paragraphs


def coach_chat_turn(stage: Stage) -> Steps[Event | None]:
    """Returns a question to the coach, its answer, or after that the scene's ending again.

    Returns None if the person is not talking to the coach.
    """
    state = stage.state
    if stage.spec.follow_up != "feedback" or stage.moves_since_ending:
        return None
    ending = next((event for event in reversed(state.events) if isinstance(event, Ended)), None)
    if not (ending and ending.result):
        return None
    last = state.history[-1].message
    is_chatting = last.seq > ending.seq
    if is_chatting and last.speaker == HOST:
        return (yield from _answer(stage, feedback=ending.result))
    question = paragraphs(*state.notes.get(HOST, []))
    if not question:
        return ending if is_chatting else None
    if (yield from _is_for_the_coach(stage, question)):
        return Message(speaker=HOST, role="You", text=question, by_person=True, to=[COACH])
    return None


def _is_for_the_coach(stage: Stage, question: str) -> Steps[bool]:
    """Whether a question is put to the coach alone. It never is if one of the cast is called Coach."""
    if named_in(COACH_NAME, stage.names) or not named_in(question, [COACH_NAME]):
        return False
    return (yield from addressees(stage, question, [*stage.names, COACH_NAME])) == [COACH_NAME]


def _answer(stage: Stage, feedback: str) -> Steps[Message]:
    """Has the coach answer the latest question. It is shown the scene, its feedback and the chat so far."""
    coach = yield from coach_agent(stage)
    request = paragraphs(stage.script, stage.prompts("scene/follow_up", feedback=feedback))
    for message in stage.state.messages:
        if message.to == [COACH]:
            request = paragraphs(request, message.text)
        elif message.speaker == COACH:
            coach.remember(request, message.text)
            request = ""
    drafts = yield from try_to_speak(coach, request, stage.prompts, Sampling(COACH_TEMPERATURE))
    if drafts.texts:
        return drafts.message(to=[HOST])
    return Message(speaker=COACH, role=COACH_NAME, text="[No answer]", flags=["empty"], to=[HOST])
