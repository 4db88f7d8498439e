"""A conversation as the training examples that fine-tuning tools read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from camel_core.batches.datasets.camel_records import specified_task
from camel_core.batches.datasets.packing import Entry
from camel_core.cast.prompts import Prompts
from camel_core.log.events import Message
from camel_core.log.sent import what_was_sent
from camel_core.log.specs import RolePlaySpec, SceneSpec
from camel_core.log.transcript import Transcript
from camel_core.patterns.scene.stage import Stage, without_done_marker
from camel_core.replies.guards.done_marker import find_done_marker
from camel_core.replies.guards.labels import Labels

# Each message's role and text.
Chat = list[tuple[str, str]]
# The label where it follows a remark on the same line: "Well done. Instruction: Sand it."
_LABEL_AFTER_A_REMARK = re.compile(r"(?<=[.!?] )\**Instruction:\** *")


class Example(NamedTuple):
    """An entry, and its text without the system prompt, which is compared to find near-duplicates."""

    entry: Entry
    text: str


def _turns_of(run: Transcript) -> list[tuple[Message, Message]]:
    """Returns each request with its answer. A run that is no dialogue has one: its task, with its result."""
    spec = run.spec
    if isinstance(spec, SceneSpec):
        return list(_turns_of_a_scene(run, spec))
    if spec.pattern not in ("role_play", "tool_use"):
        task = Message(speaker="user", role="", text=spec.task)
        return [(task, task.but(speaker="assistant", text=run.result))] if run.result else []
    turns = []
    for request, answer in pairwise(message for message in run.messages if not message.heading):
        opens_with_done_marker = find_done_marker(request.text) == 0
        is_a_request = request.speaker != "assistant" and not opens_with_done_marker
        if is_a_request and answer.speaker == "assistant":
            turns.append((request.but(speaker="user"), answer))
    return turns


def _turns_of_a_scene(run: Transcript, spec: SceneSpec) -> Iterator[tuple[Message, Message]]:
    """Yields each request and reply of the scene's bot or, with no bot, of its last member.

    If that member speaks first, the task stands in for the request.
    """
    stage = Stage(spec, run)
    bots = [member for member in spec.cast if member.played_by == "bot"]
    name = (bots or spec.cast)[-1].name
    for index, (messages, reply) in enumerate(stage.exchanges(name, turn=0)):
        request = stage.text_for_a_bot(messages)
        if index == 0 and not request:
            request = spec.task
        if request and reply:
            answer = reply.message.but(speaker="assistant", text=stage.speech(reply.message))
            yield Message(speaker="user", role="", text=request), answer


def _sent_system_prompt(run: Transcript, spec: RolePlaySpec, speaker: str) -> str:
    """Returns a speaker's system prompt as it was sent, or the classic one if the log has none."""
    for entry in run.entries:
        if not entry.calls:
            continue
        # Where there were drafts, the last call is the critic's.
        call = entry.calls[0] if entry.choice else entry.calls[-1]
        request = what_was_sent(run.events, call) if call.speaker == speaker else []
        first_role, first_text = request[0] if request else ("", "")
        if first_role == "system":
            return first_text
    task = specified_task(run)
    return Prompts()(f"role_play/{speaker}", assistant_role=spec.assistant, user_role=spec.user, task=task)


@dataclass(frozen=True)
class Conversation:
    """A run as a chat. With `plain`, it loses a role-play's labels, and the prompt that asks for them."""

    run: Transcript
    plain: bool = False

    @cached_property
    def turns(self) -> list[tuple[Message, Message]]:
        return _turns_of(self.run)

    @cached_property
    def labels(self) -> Labels:
        """The labels such as "Solution:" that its messages use, including translated ones."""
        labels = Labels()
        if self._has_labels and self.run.spec.language:
            for request, answer in self.turns:
                labels = labels.learn(request.text, "instruction", "input").learn(answer.text, "solution")
        return labels

    @property
    def _has_labels(self) -> bool:
        return isinstance(self.run.spec, RolePlaySpec) and self.run.spec.style != "talk"

    def without_paths(self, text: str) -> str:
        """Replaces the paths of the run's files with their names, to keep the person's folders private."""
        # The longest first, since one path may be the end of another.
        for path in sorted((file.name for file in self.run.spec.files), key=len, reverse=True):
            text = text.replace(path, PurePath(path).name)
        return text

    def export_text(self, text: str, speaker: str) -> str:
        """Returns a message's text without paths and, if the export is plain, without labels."""
        text = self.without_paths(text)
        if not (self.plain and self._has_labels):
            return text
        if speaker != "user":
            return self.labels.solution(text) or text
        request = self.labels.instruction_with_input(without_done_marker(text))
        return _LABEL_AFTER_A_REMARK.sub("", request, count=1) or text

    def system_prompt(self, speaker: str = "assistant") -> str:
        """Returns a role-play's system prompt, or "" for other patterns, whose steps are left out."""
        spec = self.run.spec
        if not isinstance(spec, RolePlaySpec):
            return ""
        if not (self.plain and self._has_labels):
            return self.without_paths(_sent_system_prompt(self.run, spec, speaker))
        other = spec.user if speaker == "assistant" else spec.assistant
        task = specified_task(self.run)
        return Prompts()("datasets/plain", role=spec.seats[speaker], other=other, task=task)

    @cached_property
    def chat(self) -> Chat:
        messages = [message for turn in self.turns for message in turn]
        return [(message.speaker, self.export_text(message.text, message.speaker)) for message in messages]

    @property
    def text(self) -> str:
        return "\n".join(text for _, text in self.chat)


def openai_messages(chat: Chat, system: str = "") -> list[dict[str, str]]:
    """Returns a chat in OpenAI's form, after its system prompt if it has one."""
    if system:
        chat = [("system", system), *chat]
    return [{"role": role, "content": text} for role, text in chat]


def as_chat(conversation: Conversation) -> Entry:
    return {"messages": openai_messages(conversation.chat, conversation.system_prompt())}


def as_sharegpt(conversation: Conversation) -> Entry:
    names = {"system": "system", "user": "human", "assistant": "gpt"}
    messages = openai_messages(conversation.chat, conversation.system_prompt())
    turns = [{"from": names[message["role"]], "value": message["content"]} for message in messages]
    return {"id": conversation.run.id, "conversations": turns}


def as_gemini(conversation: Conversation) -> Entry:
    """Returns the chat in Gemini's tuning format, where the assistant is called "model"."""
    names = {"user": "user", "assistant": "model"}
    entry: Entry = {}
    if system := conversation.system_prompt():
        entry["systemInstruction"] = {"role": "system", "parts": [{"text": system}]}
    entry["contents"] = [{"role": names[role], "parts": [{"text": text}]} for role, text in conversation.chat]
    return entry


def as_instructions(conversation: Conversation) -> Iterator[Example]:
    """Yields an instruction, input and output for each turn, without the labels of the role-play."""
    labels = conversation.labels
    for request, answer in conversation.turns:
        input_label = next((label for label in labels.find(request.text) if label.kind == "input"), None)
        input_text = request.text[input_label.end :].strip() if input_label else ""
        entry = {
            "instruction": labels.instruction_only(request.text),
            "input": "" if input_text.casefold().strip(".") in ("none", "n/a") else input_text,
            "output": labels.solution(answer.text),
        }
        entry = {name: conversation.without_paths(text) for name, text in entry.items()}
        yield Example(entry, "\n".join(entry.values()))
