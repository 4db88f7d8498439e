"""Turns a conversation into one answer: by a model, in parts where it is longer than the window."""

from itertools import pairwise

from camel_core.cast.agent import CAMELAgent, agent_from
from camel_core.cast.speaking import Drafts, any_text, check_reply
from camel_core.cast.steps import Steps
from camel_core.log.events import Call, Ended, Message, Note, Notice
from camel_core.log.result import literal
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.styles import Style
from camel_core.replies.guards.labels import Labels
from camel_core.text import shorten


def with_write_up(style: Style, ending: Ended) -> Steps[Ended]:
    """Gives the ending a result: a model's write-up if one is wanted, or else every solution as given."""
    messages = [turn.message for turn in style.dialogue]
    turns = [
        (instruction, answer) for instruction, answer in pairwise(messages) if answer.speaker == "assistant"
    ]
    if not turns:
        return ending
    if not style.spec.summarize:
        return ending if style.spec.style == "talk" else ending.but(result=_join_solutions(style, turns))
    _, last_solution = turns[-1]
    for message in reversed(style.state.messages):
        if message.speaker == "summarizer" and message.seq > last_solution.seq:
            return ending.but(result=message.text)
    write_up = yield from _write_up(style, turns)
    return ending.but(result=write_up or _join_solutions(style, turns))


def _join_solutions(style: Style, turns: list[tuple[Message, Message]]) -> str:
    """Puts each solution under its instruction, and the person's notes where they came between two."""
    labels = Labels()
    if len(turns) == 1:
        return labels.solution(turns[0][1].text)
    sections, notes = [], _notes_on_the_work(style)
    last_answer_seq = turns[0][1].seq
    for instruction, answer in turns:
        for note in notes:
            if last_answer_seq < note.seq < answer.seq:
                sections.append(f"*What is above was written before your note: “{literal(note.text)}”*")
        last_answer_seq = answer.seq
        heading = (
            "After your note"
            if style.says_done(instruction)
            else shorten(labels.instruction_only(instruction.text), 200)
        )
        sections.append(f"## {heading}\n\n{labels.solution(answer.text)}")
    return "\n\n".join(sections)


def _write_up(style: Style, turns: list[tuple[Message, Message]]) -> Steps[str | None]:
    """Has the summarizer write the result, and logs it as a message. Returns None if two tries are empty."""
    agent = agent_from(style.prompts, "role_play/summarizer", "summarizer", "Writer")
    labels = Labels()
    parts = ["\n".join(f"{message.role}:\n{labels.body(message.text)}" for message in turn) for turn in turns]
    for _ in range(2):
        call = yield from _combine(style, agent, parts)
        if call.text:
            drafts = Drafts(agent)
            drafts.add(call, check_reply(call, any_text, "", style.prompts))
            yield drafts.message(heading="Write-up")
            return drafts.text
    yield Notice(text="The write-up came back empty, so the result is the solutions as they were given.")
    return None


def _combine(style: Style, agent: CAMELAgent, parts: list[str], can_split: bool = True) -> Steps[Call]:
    """Asks for one text from these parts. If they do not fit the window, each half is written up first."""
    request = style.prompts("role_play/write_up", material="\n\n".join(parts))
    if any(message.speaker == "specifier" and not message.by_person for message in style.state.messages):
        request += "\n\n" + style.prompts("role_play/made_up_details", request=style.spec.task)
    request = style.prompts.with_notes(request, [note.text for note in _notes_on_the_work(style)])
    reply = yield agent.ask(request, Sampling(temperature=0.2), must_fit=can_split and len(parts) > 1)
    if isinstance(reply, Call):
        return reply
    middle = len(parts) // 2
    first = yield from _combine(style, agent, parts[:middle])
    second = yield from _combine(style, agent, parts[middle:])
    return (yield from _combine(style, agent, [first.text, second.text], can_split=False))


def _notes_on_the_work(style: Style) -> list[Note]:
    """Returns the notes that the assistant worked to. In free talk, one to a single side is its secret."""
    readers = set(style.seats) if style.spec.style == "talk" else {"assistant"}
    return [event for event in style.state.events if isinstance(event, Note) and readers <= set(event.to)]
