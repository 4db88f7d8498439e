"""A run's JSON record: what `--json` prints, and what `import` reads back whole."""

import json
import re
from typing import Any

from pydantic import ValidationError

from camel_core.errors import InputError
from camel_core.exchange.trust import from_a_file
from camel_core.log.events import EVENT, Answer, Call, Choice, Event, Question
from camel_core.log.fields import explain
from camel_core.log.specs import SPEC, Spec
from camel_core.log.transcript import Transcript
from camel_core.log.upgrade import FORMAT, upgraded
from camel_core.text import decode

MAX_FILE_BYTES = 100_000_000


def as_record(transcript: Transcript) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "id": transcript.id,
        "created": transcript.created,
        "stop_reason": transcript.stop_reason,
        "detail": transcript.ending.detail if transcript.ending else None,
        "result": transcript.result,
        "messages": [
            message.model_dump(include={"speaker", "role", "text", "flags"})
            for message in transcript.messages
        ],
        "tool_calls": [
            call.model_dump(include={"tool", "arguments", "output", "ok"}) for call in transcript.tool_calls
        ],
        "checks": [
            {"text": check.text, "status": check.status, "by": check.source, "evidence": check.lines}
            for check in transcript.checks
        ],
        "usage": transcript.usage.model_dump(),
        "cost": transcript.cost,
        "spec": portable(transcript.spec),
        "events": [event.model_dump(mode="json") for event in transcript.events],
    }


def as_json(transcript: Transcript) -> str:
    return json.dumps(as_record(transcript), ensure_ascii=False, indent=2) + "\n"


def portable(spec: Spec) -> dict[str, Any]:
    """A spec without the marks of trust, which only mean something on this computer."""
    models: Any = {"default": {"origin"}, "speakers": {"__all__": {"model": {"origin"}}}}
    return spec.model_dump(mode="json", exclude={"imported": True, "models": models})


def read_json(data: bytes, name: str) -> Any:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB, the most that can be imported. Split it."
        )
    text = decode(data, name)
    try:
        value = json.loads(text)
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        where = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{name} is not valid JSON{where}. Export it again, or repair it.") from None
    return value


def check_format(record: Any, name: str, kind: str, *fields: str) -> None:
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        raise InputError(f"{name} is not a CAMEL Studio {kind}. Give a file that was exported as one.")
    if record["format"] > FORMAT:
        raise InputError(f"{name} comes from a newer CAMEL Studio. Upgrade to read it.")
    if missing := [field for field in fields if field not in record]:
        raise InputError(
            f"{name} is not a whole {kind}: it has no {missing[0]!r}. Give a file that was exported as one."
        )


def read_spec(fields: Any, name: str) -> Spec:
    try:
        return from_a_file(SPEC.validate_python(fields))
    except ValidationError as error:
        raise InputError(f"{name} cannot be used. {explain(error)}") from None


def from_record(record: Any, name: str) -> Transcript:
    check_format(record, name, "run", "spec", "events")
    try:
        events = [EVENT.validate_python(event) for event in record["events"]]
    except (ValidationError, TypeError):
        raise InputError(f"{name} holds events that cannot be read. Export the run again.") from None
    for seq, event in enumerate(events):
        if event.seq != seq or not _points_back(event, events):
            raise InputError(f"The log in {name} is broken at event {seq}. Export the run again.")
    run_id, created = str(record.get("id")), record.get("created")
    spec = read_spec(record["spec"], name)
    return Transcript(
        run_id if re.fullmatch("[0-9a-f]{10}", run_id) else "",
        spec,
        events if record["format"] == FORMAT else upgraded(events, spec),
        created if isinstance(created, float) and 0 < created < 2**33 else 0,
    )


def _points_back(event: Event, events: list[Event]) -> bool:
    """Whether everything that the event refers to exists and came before it."""
    match event:
        case Call(sent=sent):
            if sent.base is not None and not (sent.base < event.seq and isinstance(events[sent.base], Call)):
                return False
            return all((part.same_as or -1) < event.seq for part in sent.parts)
        case Choice():
            return event.picked < len(event.drafts)
        case Answer():
            earlier = (events[seq] for seq in range(event.seq - 1, -1, -1))
            question = next((found for found in earlier if isinstance(found, Question | Answer)), None)
            return isinstance(question, Question) and (
                event.picked is None or event.picked < len(question.options)
            )
    return True
