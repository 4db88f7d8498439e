"""A conversation as the training examples that fine-tuning tools read."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from camel_core.batches.datasets.camel_records import specified_task
from camel_core.cast.prompts import Prompts
from camel_core.log.events import Message
from camel_core.log.sent import what_was_sent
from camel_core.log.specs import RolePlaySpec, SceneSpec, Spec
from camel_core.log.transcript import Transcript
from camel_core.patterns.scene.stage import Stage
from camel_core.replies.guards.done_marker import find_verdict
from camel_core.replies.guards.labels import Labels

Example = dict[str, Any]


def turns_of(transcript: Transcript) -> list[tuple[Message, Message]]:
    """Each request with its answer. A run that is no dialogue has one: its task, with its result."""
    spec = transcript.spec
    if isinstance(spec, SceneSpec):
        return list(_turns_of_a_scene(transcript, spec))
    if spec.pattern not in ("role_play", "tool_use"):
        task = Message(speaker="user", role="", text=spec.task)
        return [(task, task.but(speaker="assistant", text=transcript.result))] if transcript.result else []
    said = [message for message in transcript.messages if not message.heading]
    return [
        (asked.but(speaker="user"), answer)
        for asked, answer in pairwise(said)
        if answer.speaker == "assistant" != asked.speaker and find_verdict(asked.text) != 0
    ]


def _turns_of_a_scene(transcript: Transcript, spec: SceneSpec) -> Iterator[tuple[Message, Message]]:
    """The bot is the assistant, or else the last seat. If it speaks first, it answers the situation."""
    stage = Stage(spec, transcript)
    name = max(reversed(spec.cast), key=lambda member: member.played_by == "bot").name
    for at, (heard, own) in enumerate(stage.exchanges(name, 0)):
        if own and (text := stage.bare(heard) or spec.task * (at == 0)):
            answer = own.message.but(speaker="assistant", text=stage.speech(own.message))
            yield Message(speaker="user", role="", text=text), answer


def system_prompt(transcript: Transcript, spec: Spec, speaker: str = "assistant") -> str:
    """A role-play's, as it was sent. An imported record has none, and gets the classic one."""
    if not isinstance(spec, RolePlaySpec):  # the other patterns' prompts are about steps that are left out
        return ""
    for entry in transcript.entries:
        for call in entry.calls[-1:] if not entry.choice else entry.calls[:1]:
            request = what_was_sent(transcript.events, call) if call.speaker == speaker else []
            if request and request[0][0] == "system":
                return request[0][1]
    task = specified_task(transcript)
    return Prompts()(f"role_play/{speaker}", assistant_role=spec.assistant, user_role=spec.user, task=task)


def _dialogue(transcript: Transcript, spec: Spec) -> list[tuple[str, str]]:
    said = [(message.speaker, message.text) for turn in turns_of(transcript) for message in turn]
    return [("system", system), *said] if said and (system := system_prompt(transcript, spec)) else said


def as_chat(transcript: Transcript, spec: Spec) -> Iterator[Example]:
    if dialogue := _dialogue(transcript, spec):
        yield {"messages": [{"role": role, "content": text} for role, text in dialogue]}


def as_sharegpt(transcript: Transcript, spec: Spec) -> Iterator[Example]:
    names = {"system": "system", "user": "human", "assistant": "gpt"}
    if dialogue := _dialogue(transcript, spec):
        yield {
            "id": transcript.id,
            "conversations": [{"from": names[role], "value": text} for role, text in dialogue],
        }


def as_instructions(transcript: Transcript, spec: Spec) -> Iterator[Example]:
    """One a turn, without the labels of the role-play."""
    labels = Labels()
    for asked, answer in turns_of(transcript):
        if spec.language and getattr(spec, "style", "talk") != "talk":
            labels = labels.learn(asked.text, "instruction", "input").learn(answer.text, "solution")
        start = next((label.end for label in labels.find(asked.text) if label.kind == "input"), None)
        given = "" if start is None else asked.text[start:].strip()
        yield {
            "instruction": labels.order(asked.text),
            "input": "" if given.casefold().strip(".") in ("none", "n/a") else given,
            "output": labels.body(answer.text),
        }


def as_preferences(transcript: Transcript, spec: Spec) -> Iterator[Example]:
    """The picked draft against each of the others. Where the critic was unreadable, nothing was preferred."""
    heard = specified_task(transcript)
    for entry in transcript.entries:
        message, choice = entry.message, entry.choice
        if not message or message.speaker not in ("user", "assistant"):
            continue
        if choice and not choice.fallback:
            system, chosen = system_prompt(transcript, spec, message.speaker), choice.drafts[choice.picked]
            for draft in choice.drafts:
                if draft != chosen:
                    yield {"system": system, "prompt": heard, "chosen": chosen, "rejected": draft}
        heard = message.text
