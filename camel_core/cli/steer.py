"""The commands that go on from a stored run."""

from argparse import Namespace

from camel_core.cli.options import revised
from camel_core.cli.output import print_note
from camel_core.cli.terminal import follow, report
from camel_core.engine import branching, runs
from camel_core.errors import InputError
from camel_core.log.attachments import every_version
from camel_core.log.events import Answer, Note
from camel_core.log.fields import checked_text
from camel_core.log.specs import CompareSpec, SceneSpec
from camel_core.log.transcript import Transcript
from camel_core.store.runs import Store


def resume(arguments: Namespace) -> int:
    """Goes on with a run. One that has ended is only reported, unless it gets more turns or something new."""
    store = Store()
    transcript = store.load(arguments.id)
    spec = revised(transcript.spec, arguments, transcript.files)
    note, answer = _note(arguments, transcript), None
    if arguments.pick is not None and arguments.pick < 1:
        raise InputError("Options are counted from 1. Give --pick one of their numbers.")
    if arguments.answer is not None or arguments.pick:
        answer = Answer(text=arguments.answer or "", picked=arguments.pick - 1 if arguments.pick else None)
    has_ended = transcript.stop_reason in ("done", "incomplete", "turn_limit")
    has_more_files = len(every_version(spec.files)) > len(every_version(transcript.spec.files))
    if not has_ended or arguments.turns is not None or note or answer or has_more_files:
        return follow(runs.resume(store, transcript, spec, answer=answer, sending=note), arguments)
    if spec.files != transcript.spec.files:  # --file may supply the bytes that an imported run lacks
        store.restore_files(transcript, [file for file in spec.files if file.data])
    other_settings_differ = spec.but(files=[]) != transcript.spec.but(files=[])
    if other_settings_differ:
        print_note("This run has ended, so nothing was changed. Add --turns N to go on.")
    return report(transcript, arguments)


def fork(arguments: Namespace) -> int:
    """Starts a new run from a stored one's log up to a message, which may be replaced."""
    store = Store()
    original, number = store.load(arguments.id), arguments.at
    if sum(option is not None for option in (arguments.text, arguments.regenerate, arguments.pick)) > 1:
        raise InputError("--text, --regenerate and --draft each replace the message. Give one of them.")
    if arguments.regenerate:
        events = branching.before(store.load_to_export(original.id), number)
    elif arguments.pick is not None:
        events = branching.overruled(original, number, arguments.pick - 1)
    else:
        events = branching.up_to(original, number, arguments.text)
    spec, note = revised(original.spec, arguments, original.files), _note(arguments, original)
    if arguments.regenerate and arguments.seed is None:
        spec = branching.reseeded(spec)
    claimed = runs.start(store, spec, events, parent=original.id, branched_at=number)
    if note:
        store.post(claimed.id, note)
    return follow(claimed, arguments)


def compare(arguments: Namespace) -> int:
    """Asks a run's task in one plain call, and sets the two answers side by side."""
    store = Store()
    transcript = store.load(arguments.id)
    spec = revised(transcript.spec, arguments)
    comparison = runs.comparison(transcript, spec, bool(arguments.judge))
    return follow(runs.start(store, comparison, parent=transcript.id), arguments)


def _seat_called(name: str, seats: dict[str, str]) -> str:
    """Returns the one seat that has this name or this role, in any case."""
    found = [seat for seat in seats if seat.casefold() == name.casefold()]
    found = found or [seat for seat, role in seats.items() if role.casefold() == name.casefold()]
    if len(found) != 1:
        raise InputError(f"Nobody in this run is called {name!r}. Use one of {', '.join(seats)}.")
    return found[0]


def _note(arguments: Namespace, transcript: Transcript) -> Note | None:
    """Returns the message of --note or --ask, for the speakers who are to get it. None if there is none."""
    seats, spec = transcript.spec.seats, transcript.spec
    if arguments.ask is not None and (arguments.note is not None or not isinstance(spec, SceneSpec)):
        raise InputError("--ask is for a scene, and goes without --note. Give one of them.")
    if arguments.note is None and arguments.ask is None:
        return None
    if isinstance(spec, CompareSpec):
        raise InputError("One call takes no notes. Send yours to the run that it was compared with.")
    addressee = _seat_called(arguments.to, seats) if seats and arguments.to is not None else None
    if arguments.ask is not None:
        if transcript.question:
            raise InputError("The scene is waiting for your own line. Give it with --answer.")
        name = f"@{addressee} " if addressee else ""
        return Note(to=[], text=name + checked_text(arguments.ask, "question"))
    to = [seat for seat in spec.note_recipients if addressee in (None, seat)]
    if seats and not to:
        raise InputError("A note can go only to a seat that a model plays. Name one with --to.")
    return Note(to=to or spec.listeners, text=checked_text(arguments.note, "note"))
