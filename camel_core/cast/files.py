"""Keeps the files that a reply names."""

from camel_core.cast.steps import Steps
from camel_core.log.events import FileWritten, Notice
from camel_core.log.state import State
from camel_core.log.transcript import Transcript
from camel_core.replies.files import offered_files
from camel_core.workspace.paths import refusal


def keep_files(state: State, reply: str) -> Steps[list[str]]:
    """Logs the files that a reply names, and returns the paths of those that were not refused.

    If the turn is taken again, nothing is logged twice.
    """
    attachments = state.spec.files if isinstance(state, Transcript) else []
    last = state.history[-1].message if state.history else None
    recent_events = state.events[last.seq :] if last else state.events
    kept = []
    for path, text in offered_files(reply).items():
        if problem := refusal(path, text, state.files, attachments):
            if not any(isinstance(event, Notice) and event.text == problem for event in recent_events):
                yield Notice(text=problem)
            continue
        kept.append(path)
        # If the reply is logged already, its own program may have rewritten the file since.
        if last and reply in last.text:
            is_written_since = path in state.files and state.versions[path][-1].seq > last.seq
            if is_written_since:
                continue
        if state.files.get(path) != text:
            yield FileWritten(path=path, text=text)
    return kept


def keep_last_files(state: State, *speakers: str) -> Steps[None]:
    """Keeps the files of these speakers' last message, which the person may have edited."""
    if state.history and (last := state.history[-1].message).speaker in speakers:
        yield from keep_files(state, last.text)
