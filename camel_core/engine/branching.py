"""A branch is a new run that starts with a copy of another's log. The original never changes."""

from camel_core.errors import InputError
from camel_core.log.attachments import replacements_named
from camel_core.log.events import EarlierTry, Event, Message, Note, ToolResult
from camel_core.log.fields import checked_text
from camel_core.log.specs import SceneSpec, Spec
from camel_core.log.state import State
from camel_core.log.transcript import Entry, Transcript


def _entry(transcript: Transcript, number: int) -> tuple[Entry, Message]:
    """Returns the entry and message with this number, counted from 1, or raises InputError."""
    if not 1 <= number <= len(transcript.entries):
        raise InputError(
            f"There is no message {number}. This run's messages are numbered 1 to {len(transcript.entries)}."
        )
    entry = transcript.entries[number - 1]
    assert entry.message
    return entry, entry.message


def up_to(transcript: Transcript, number: int, text: str | None = None) -> list[Event]:
    """Returns the log as far as a message, which `text` replaces if given."""
    _, message = _entry(transcript, number)
    if text is not None:
        message = message.but(text=checked_text(text, "message"), by_person=True, flags=[])
    events = _with_notes_of_new_versions(transcript, [*transcript.events[: message.seq], message])
    first_dropped = message.seq + 1 if text is None else message.seq
    return _with_earlier_try(transcript, events, first_dropped)


def _with_notes_of_new_versions(transcript: Transcript, events: list[Event]) -> list[Event]:
    """Adds to a branch's `events` each note from after the branch point that says a file was replaced.

    A branch has only the file's new version, so it must know of the change.
    """
    files = transcript.spec.files
    later = [event for event in transcript.events[len(events) :] if isinstance(event, Note)]
    notes = [note for note in later if note.names_files and replacements_named(files, note.text)]
    return events + [note.but(seq=seq) for seq, note in enumerate(notes, len(events))]


def before(transcript: Transcript, number: int) -> list[Event]:
    """Returns the log without a message or the calls that made it, so that it is made again.

    The person's later notes to the agents are kept.
    """
    entry, message = _entry(transcript, number)
    # A call made in parallel with an earlier message's cannot be cut off. Clearing its key stops its replay.
    keyless = {call.seq: call.but(key="") for call in entry.calls}
    events = [keyless.get(event.seq, event) for event in transcript.events[: message.seq]]
    steps_of_the_turn = State(events).steps
    cut_at = next((step.seq for step in steps_of_the_turn if not isinstance(step, ToolResult)), len(events))
    notes = [event for event in events[cut_at:] if isinstance(event, Note)]
    notes += [event for event in transcript.events[message.seq :] if isinstance(event, Note) and event.to]
    events = events[:cut_at] + [note.but(seq=seq) for seq, note in enumerate(notes, cut_at)]
    return _with_earlier_try(transcript, events, parted_at=cut_at)


def _with_earlier_try(transcript: Transcript, events: list[Event], parted_at: int) -> list[Event]:
    """Appends an EarlierTry with the messages that a rehearsal's branch drops, for the coach to compare."""
    dropped = [message for message in transcript.messages if message.seq >= parted_at]
    is_a_rehearsal = isinstance(transcript.spec, SceneSpec) and transcript.spec.is_a_rehearsal
    if not is_a_rehearsal or not any(message.by_person for message in dropped):
        return events
    earlier = EarlierTry(seq=len(events), parted_at=parted_at, messages=dropped, checks=transcript.checks)
    return [*events, earlier]


def overruled(transcript: Transcript, number: int, draft: int) -> list[Event]:
    """Returns the log as far as a critic's choice, with another draft picked."""
    choice = _entry(transcript, number)[0].choice
    if not choice or not 0 <= draft < len(choice.drafts):
        raise InputError(f"Message {number} has no draft {draft + 1}. Pick one of the drafts shown with it.")
    reason = f"You overruled the choice of draft {choice.picked + 1}."
    changed = choice.but(critic="You", picked=draft, reason=reason, fallback=False)
    return _with_notes_of_new_versions(transcript, [*transcript.events[: choice.seq], changed])


def reseeded(spec: Spec) -> Spec:
    """Drops the spec's seed, with which a message that is made again would come out the same."""
    return spec.but(models=spec.models.but(seed=None))
