"""A run's JSON record: what `--json` prints, and what `import` reads back whole."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from pydantic import ValidationError

from camel_core.errors import InputError
from camel_core.exchange.attachments import packed, unpacked
from camel_core.exchange.privacy import without_documents, without_folders, without_requests
from camel_core.exchange.trust import from_a_file
from camel_core.log.events import EVENT, Answer, Call, Choice, Event, FileWritten, Message, Question, Required
from camel_core.log.fields import explain
from camel_core.log.specs import SPEC, Spec
from camel_core.log.transcript import Transcript
from camel_core.log.upgrade import FORMAT, upgraded
from camel_core.text import decode, escaped, unfenced
from camel_core.workspace.json_values import json_values
from camel_core.workspace.paths import refusal

MAX_FILE_BYTES = 100_000_000
_MESSAGE_FIELDS = {"speaker", "role", "text", "flags"}
_TOOL_CALL_FIELDS = {"tool", "arguments", "output", "ok"}


def as_record(
    transcript: Transcript, with_files: bool = False, exported: set[str] | None = None
) -> dict[str, Any]:
    """Makes a run's record. It has the person's files and their paths only `with_files`.

    The records of one dataset share the hashes in `exported`, so that each file is written only once.
    """
    if with_files:
        attachments = packed(transcript.spec, set() if exported is None else exported)
        return _record(transcript, transcript.spec, transcript.events) | attachments
    spec = without_documents(transcript.spec)
    events = without_requests(transcript.events) if spec.files else transcript.events
    return without_folders(_record(transcript, spec, events), spec)


def _record(transcript: Transcript, spec: Spec, events: list[Event]) -> dict[str, Any]:
    """Builds the record: a summary for other programs, then the spec and events that an import reads."""
    return {
        "format": FORMAT,
        "id": transcript.id,
        "created": transcript.created,
        "stop_reason": transcript.stop_reason,
        "detail": transcript.ending.detail if transcript.ending else None,
        "result": transcript.result,
        "messages": [message.model_dump(include=_MESSAGE_FIELDS) for message in transcript.messages],
        "tool_calls": [call.model_dump(include=_TOOL_CALL_FIELDS) for call in transcript.tool_calls],
        "files": [{"path": path, "text": text} for path, text in transcript.files.items()],
        "citations": [citation.model_dump(exclude={"context"}) for citation in transcript.citations],
        "checks": [
            {"text": check.text, "status": check.status, "by": check.source, "evidence": check.lines}
            for check in transcript.checks + transcript.grades
        ],
        "usage": transcript.usage.model_dump(),
        "cost": transcript.cost,
        "spec": portable(spec),
        "events": [event.model_dump(mode="json") for event in events],
    }


def as_json(transcript: Transcript, with_files: bool = False) -> str:
    return escaped(json.dumps(as_record(transcript, with_files), ensure_ascii=False, indent=2)) + "\n"


def portable(spec: Spec) -> dict[str, Any]:
    """Returns a spec as JSON values, without the fields that hold only on this computer.

    These are `imported` (it awaits consent), each model's and server's `origin` (which decides the keys
    that it gets), and each file's `left_out` (its bytes are missing here).
    """
    # In pydantic's `exclude`, "__all__" stands for every item of a list or a dict.
    models: Any = {"default": {"origin"}, "speakers": {"__all__": {"model": {"origin"}}}}
    cast: Any = {"__all__": {"server": {"origin"}}}
    files: Any = {"__all__": {"left_out": True, "earlier": {"__all__": {"left_out"}}}}
    return spec.model_dump(
        mode="json", exclude={"imported": True, "models": models, "cast": cast, "files": files}
    )


def records_in(data: bytes, name: str) -> Iterator[tuple[str, Callable[[], Any]]]:
    """Yields a name and a reader for each record in a file of one JSON object, a JSON list or JSON Lines.

    A reader raises InputError if its record is broken, so that the others can still be used.
    """
    values = _values(data, name)
    first_two = list(islice(values, 2))
    if len(first_two) > 1:
        records = ((f"Line {line} of {name}", value) for line, value in chain(first_two, values))
    elif isinstance(first_two[0][1], list):
        records = ((f"Record {number} of {name}", value) for number, value in enumerate(first_two[0][1], 1))
    else:
        records = ((name, value) for _, value in first_two)
    for record_name, value in records:
        yield record_name, partial(_validated, value, record_name)


def read_json(data: bytes, name: str) -> Any:
    """Returns the value of a JSON file, or raises InputError if it does not hold exactly one."""
    first, *more = [_validated(value, name) for _, value in islice(_values(data, name), 2)]
    if more:
        raise InputError(f"{name} holds several records, one after another. Give a file with only one.")
    return first


def _values(data: bytes, name: str) -> Iterator[tuple[int, Any]]:
    """Yields (line number, value) for each JSON value in a file. A broken value is an InputError object."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB, the most that can be imported. Split it."
        )
    return json_values(unfenced(decode(data, name)), name)


def _validated(value: Any, name: str) -> Any:
    """Returns a parsed JSON value. Raises InputError if parsing failed, or it holds what cannot be stored."""
    if isinstance(value, InputError):
        raise value
    try:
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        raise InputError(
            f"{name} is not valid JSON: it holds NaN, an endless number or half a character. "
            "Export it again, or repair it."
        ) from None
    return value


def check_format(record: Any, name: str, kind: str, *fields: str) -> None:
    """Raises InputError unless this is a record of a known format, with these fields."""
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        raise InputError(f"{name} is not a CAMEL Studio {kind}. Give a file that was exported as one.")
    if record["format"] > FORMAT:
        raise InputError(f"{name} comes from a newer CAMEL Studio. Upgrade to read it.")
    if missing := [field for field in fields if field not in record]:
        raise InputError(
            f"{name} is not a whole {kind}: it has no {missing[0]!r}. Give a file that was exported as one."
        )


def read_spec(record: dict[str, Any], name: str, contents: dict[str, bytes] | None = None) -> Spec:
    """Returns a record's spec with its files, marked as awaiting the person's consent."""
    try:
        spec = from_a_file(SPEC.validate_python(record["spec"]))
    except ValidationError as error:
        raise InputError(f"{name} cannot be used. {explain(error)}") from None
    return spec.but(files=unpacked(spec.files, record, name, {} if contents is None else contents))


def from_record(record: Any, name: str, contents: dict[str, bytes] | None = None) -> Transcript:
    """Reads a run from its record. An id or a time that is not usable is left empty, for the store to set."""
    check_format(record, name, "run", "spec", "events")
    spec = read_spec(record, name, contents)
    events = upgraded(_read_events(record, name), spec, record["format"])
    run_id, created = str(record.get("id")), record.get("created")
    run_id = run_id if re.fullmatch("[0-9a-f]{10}", run_id) else ""
    created = created if isinstance(created, float) and 0 < created < 2**33 else 0  # before the year 2242
    return Transcript(run_id, spec, events, created)


def _read_events(record: dict[str, Any], name: str) -> list[Event]:
    """Returns a record's events, or raises InputError if they do not hold together or write unsafe files."""
    try:
        events = [EVENT.validate_python(event) for event in record["events"]]
    except (ValidationError, TypeError):
        raise InputError(f"{name} holds events that cannot be read. Export the run again.") from None
    files: dict[str, str] = {}
    for seq, event in enumerate(events):
        if event.seq != seq or not _has_valid_references(event, events):
            raise InputError(f"The log in {name} is broken at event {seq}. Export the run again.")
        if isinstance(event, FileWritten):
            if why := refusal(event.path, event.text, files):
                raise InputError(f"{name} cannot be used. {why} Export the run again.")
            files[event.path] = event.text
    return events


def _checklist_length(events: list[Event]) -> int:
    return sum(len(event.items) for event in events if isinstance(event, Required))


def _has_valid_references(event: Event, events: list[Event]) -> bool:
    """Whether everything that the event refers to exists and came before it."""
    match event:
        case Call(sent=sent):
            if sent.base is not None and not (sent.base < event.seq and isinstance(events[sent.base], Call)):
                return False
            return all((part.same_as or -1) < event.seq for part in sent.parts)
        case Required() if event.revised:
            return max(event.revised) < _checklist_length(events[: event.seq])
        case Message(item=int(position)):
            return position < _checklist_length(events[: event.seq])
        case Choice():
            return event.picked < len(event.drafts)
        case Answer():  # it needs a question that is still open
            earlier = (events[seq] for seq in reversed(range(event.seq)))
            question = next((other for other in earlier if isinstance(other, Question | Answer)), None)
            if not isinstance(question, Question):
                return False
            return event.picked is None or event.picked < len(question.options)
    return True
