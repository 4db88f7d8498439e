"""Turns a conversation into one answer, in parts where it is longer than the window."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.log.events import Call, Message, Notice
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import SENTENCE
from camel_core.patterns.role_play.styles import Classic
from camel_core.replies.guards.labels import Labels

MAX_POINTS = 8


def write_up(style: Classic, turns: list[tuple[Message, Message]], prompts: Prompts) -> Steps[str | None]:
    agent = CAMELAgent(
        prompts.system(prompts("role_play/summarizer", task=style.task)), speaker="summarizer", role="Writer"
    )
    # Asked for a whole answer, a small model copies the first turns and runs out of room.
    in_points = style.small and not any("```" in answer.text for _, answer in turns)
    count = min(len(turns) + 2, MAX_POINTS)
    points = f'start: "- " POINT ("\\n- " POINT){{1,{count - 1}}}\nPOINT: {SENTENCE}'
    sampling = Sampling(temperature=0.2, grammar=points if in_points else "")

    def combine(parts: list[str], can_split: bool) -> Steps[Call]:
        name = "guided/write_up" if in_points else "role_play/write_up"
        request = prompts(name, material="\n\n".join(parts), count=count)
        reply = yield agent.ask(request, sampling, must_fit=can_split and len(parts) > 1)
        if isinstance(reply, Call):
            return reply
        first = yield from combine(parts[: len(parts) // 2], can_split=True)
        second = yield from combine(parts[len(parts) // 2 :], can_split=True)
        return (yield from combine([first.text, second.text], can_split=False))

    body = Labels().body
    parts = [
        f"{asked.role}: {body(asked.text)}\n{answer.role}: {body(answer.text)}" for asked, answer in turns
    ]
    if style.small:
        parts = [body(answer.text) for _, answer in turns]
    for _ in range(2):
        call = yield from combine(parts, can_split=True)
        if call.text:
            cut = call.finish == "length"
            message: Message = yield Message(
                speaker=agent.speaker,
                role=agent.role,
                heading="Write-up",
                text=call.text,
                flags=["cut"] if cut else [],
            )
            return message.text
    yield Notice(text="The write-up came back empty, so this run has no final answer.")
    return None
