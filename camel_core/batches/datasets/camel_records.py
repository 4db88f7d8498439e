"""The record of CAMEL's own datasets, such as AI Society: one JSON object a conversation."""

from collections import Counter
from typing import Any

from camel_core.errors import InputError
from camel_core.log.events import Call, Ended, Event, Halted, Limit, Message, Notice, StopReason
from camel_core.log.fields import MAX_TURNS, build
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.log.specs import RolePlaySpec
from camel_core.log.transcript import Transcript
from camel_core.log.wording import ENDINGS
from camel_core.replies.guards.done_marker import MARKER, find_done_marker
from camel_core.settings import setting
from camel_core.store.selection import CUT_SHORT, RECORD_SAYS
from camel_core.text import shorten

_CAMELS_REASONS: dict[StopReason, str] = {
    "done": MARKER,
    "turn_limit": "max_num_messages",
    "role_flip": "assistant_instruct_threshold",
    "no_progress": "user_no_instruct_threshold",
    "budget": "max_tokens_exceeded",
}
_OUR_REASONS: dict[str, StopReason] = {
    **{theirs: ours for ours, theirs in _CAMELS_REASONS.items()},
    "repeat_word_threshold": "no_progress",
    "incomplete": "incomplete",
    **{ours: ours for ours in ENDINGS if ours in CUT_SHORT},
}


def specified_task(transcript: Transcript) -> str:
    """Returns the task as the specifier wrote it, or else as the person gave it."""
    specified = (message.text for message in transcript.messages if message.speaker == "specifier")
    return next(specified, transcript.spec.task)


class CamelWriter:
    """Turns role-plays into CAMEL's records, and numbers them as CAMEL does."""

    def __init__(self) -> None:
        self._assistants: dict[str, int] = {}
        self._users: dict[str, int] = {}
        self._tasks: Counter[tuple[int, int]] = Counter()

    def record(self, transcript: Transcript, spec: RolePlaySpec) -> dict[str, Any]:
        """Returns a role-play's record, with only the AI user's and the assistant's messages."""
        record: dict[str, Any] = {
            "role_1": f"{spec.assistant}_RoleType.ASSISTANT",
            "role_2": f"{spec.user}_RoleType.USER",
            "id": self._next_id(spec),
            "original_task": spec.task,
            "specified_task": specified_task(transcript),
        }
        messages = [message for message in transcript.messages if message.speaker in ("user", "assistant")]
        for number, message in enumerate(messages, 1):
            record[f"message_{number}"] = {
                "role_name": message.role,
                "role_type": message.speaker.upper(),
                "role": message.speaker,
                "content": message.text,
            }
        reason = transcript.stop_reason or "interrupted"
        return record | {
            "termination_reason": _CAMELS_REASONS.get(reason, reason),
            "num_messages": len(messages),
        }

    def _next_id(self, spec: RolePlaySpec) -> str:
        """Returns an id such as 001_002_003: the first assistant, the second user, and their third task."""
        assistant = self._assistants.setdefault(spec.assistant, len(self._assistants) + 1)
        user = self._users.setdefault(spec.user, len(self._users) + 1)
        self._tasks[assistant, user] += 1
        return f"{assistant:03}_{user:03}_{self._tasks[assistant, user]:03}"


def is_camel_record(record: Any) -> bool:
    if not isinstance(record, dict) or "format" in record:  # our own records have a format number
        return False
    return "role_1" in record or "message_1" in record


def from_camel_record(record: dict[str, Any], name: str) -> Transcript:
    """Builds the log that a classic role-play would have left, so that it can be branched like one."""
    try:
        messages = _messages(record)
        spec = _spec(record, turns=sum(speaker == "assistant" for speaker, _ in messages))
    except InputError as error:
        raise InputError(f"{name} cannot be imported. {error}") from None
    label = shorten(str(record.get("id") or name), 60)
    events: list[Event] = [
        Notice(text=f"Imported from CAMEL's record {label}, which has no prompts or token counts.")
    ]

    def add(speaker: str, role: str, text: str, **fields: Any) -> None:
        events.append(Call(speaker=speaker, role=role, text=text))
        events.append(Message(speaker=speaker, role=role, text=text, **fields))

    if spec.specify:
        add("specifier", "Task specifier", record["specified_task"], heading="Specified task")
    turn = 0
    for speaker, text in messages:
        opens_with_done_marker = speaker == "user" and find_done_marker(text) == 0
        if speaker == "user" and not opens_with_done_marker:
            turn += 1
        add(speaker, spec.seats[speaker], text, turn=0 if opens_with_done_marker else turn)
    events += _ending(str(record.get("termination_reason") or "no reason"), spec.turns)
    return Transcript("", spec, [event.but(seq=seq) for seq, event in enumerate(events)])


def _spec(record: dict[str, Any], turns: int) -> RolePlaySpec:
    """Builds the spec of a classic role-play from a record's roles and tasks."""
    for field in ("role_1", "role_2"):
        if not isinstance(record.get(field), str):
            raise InputError(f"It has no {field}. Give it both roles.")
    roles = [record["role_1"], record["role_2"]]
    if roles[0].upper().endswith("_ROLETYPE.USER"):
        roles.reverse()
    assistant, user = map(_without_role_type, roles)
    specified = record.get("specified_task")
    task = record.get("original_task") or specified or ""
    model = build(ModelChoice, {"name": setting("CAMEL_MODEL"), "origin": "page"})
    fields = {
        "assistant": assistant,
        "user": user,
        "task": task,
        "specify": isinstance(specified, str) and specified.strip() != "" and specified != task,
        "style": "classic",
        "turns": min(max(turns, 1), MAX_TURNS),
        "models": Models(default=model),
    }
    return build(RolePlaySpec, fields)


def _without_role_type(role: str) -> str:
    """Turns "Chef_RoleType.ASSISTANT" into "Chef"."""
    name, _, ending = role.rpartition("_")
    return name if ending.lower().startswith("roletype.") else role


def _messages(record: dict[str, Any]) -> list[tuple[str, str]]:
    """Returns each message's speaker and text. Where a record names no side, the user speaks first."""
    # Records that were once rows of a table have nulls for the messages that they lack.
    keys = [key for key, value in record.items() if key.startswith("message_") and value is not None]
    count = sum(key.removeprefix("message_").isdecimal() for key in keys)
    if not count:
        raise InputError("It has no messages. They are named message_1, message_2 and so on.")
    messages = []
    for number in range(1, count + 1):
        message = record.get(f"message_{number}")
        if not isinstance(message, dict) or not isinstance(message.get("content"), str):
            raise InputError(f"Its message_{number} is missing or has no content. Repair the record.")
        speaker = str(message.get("role_type")).lower().rpartition(".")[2]
        if speaker not in ("user", "assistant"):
            speaker = "user" if number % 2 else "assistant"
        messages.append((speaker, message["content"]))
    return messages


def _ending(camels_reason: str, turns: int) -> list[Event]:
    """Returns the events that end a log for CAMEL's termination reason. An unknown one is `stopped`."""
    matches = (ours for theirs, ours in _OUR_REASONS.items() if theirs in camels_reason)
    reason: StopReason = next(matches, "stopped")
    detail = f"{RECORD_SAYS}{shorten(camels_reason, 100)}."
    if reason == "turn_limit":
        return [Limit(turns=turns), Ended(reason=reason, detail=detail)]
    if reason in ("done", "incomplete"):
        return [Ended(reason=reason, detail=detail)]
    return [Halted(reason=reason, detail=detail)]
