"""Turns a conversation into one answer: by a model, in parts where it is longer than the window."""

from itertools import pairwise

from camel_core.cast.agent import agent_from
from camel_core.cast.speaking import Drafts, any_text, judged
from camel_core.cast.steps import Steps, needs_small_steps
from camel_core.log.events import Call, Ended, Message, Notice
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.assembly import assemble
from camel_core.patterns.role_play.styles import Style
from camel_core.replies.guards.labels import Labels

_OWN_PROMPTS = {"role_play/summarizer", "role_play/write_up"}


def with_write_up(style: Style, ending: Ended) -> Steps[Ended]:
    """The ending, with a write-up that covers every solution as its result."""
    said = [turn.message for turn in style.dialogue]
    turns = [(asked, answer) for asked, answer in pairwise(said) if answer.speaker == "assistant"]
    if not (style.spec.summarize and turns):
        return ending
    later = [message for message in style.state.messages if message.seq > turns[-1][1].seq]
    written = [message.text for message in later if message.speaker == "summarizer"]
    result = written[-1] if written else (yield from _write_up(style, turns))
    return ending.but(result=result)


def _write_up(style: Style, turns: list[tuple[Message, Message]]) -> Steps[str | None]:
    prompts = style.prompts
    agent = agent_from(prompts, "role_play/summarizer", "summarizer", "Writer")
    # Asked for a whole answer, a small model copies the first turns and runs out of room.
    if (yield from needs_small_steps(agent.speaker)) and not _OWN_PROMPTS & style.spec.prompts.keys():
        text = assemble(turns)
        yield Message(speaker=agent.speaker, role=agent.role, text=text, heading="Write-up")
        return text

    def combine(parts: list[str], can_split: bool) -> Steps[Call]:
        request = prompts("role_play/write_up", material="\n\n".join(parts))
        reply = yield agent.ask(request, Sampling(temperature=0.2), must_fit=can_split and len(parts) > 1)
        if isinstance(reply, Call):
            return reply
        first = yield from combine(parts[: len(parts) // 2], can_split=True)
        second = yield from combine(parts[len(parts) // 2 :], can_split=True)
        return (yield from combine([first.text, second.text], can_split=False))

    body = Labels().body
    parts = [
        f"{asked.role}: {body(asked.text)}\n{answer.role}: {body(answer.text)}" for asked, answer in turns
    ]
    for _ in range(2):
        call = yield from combine(parts, can_split=True)
        if call.text:
            drafts = Drafts(agent)
            drafts.add(call, judged(call, any_text, "", prompts))
            yield drafts.message(heading="Write-up")
            return drafts.text
    yield Notice(text="The write-up came back empty, so this run has no final answer.")
    return None
