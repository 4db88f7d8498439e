"""Keeps the files that a reply names."""

from camel_core.cast.steps import Steps
from camel_core.log.events import FileWritten, Notice
from camel_core.log.state import State
from camel_core.log.transcript import Transcript
from camel_core.replies.files import offered_files
from camel_core.workspace.paths import refusal


def keep_files(state: State, reply: str) -> Steps[list[str]]:
    """Gives the paths of the reply's files that were not refused. Taken again, it logs nothing new."""
    attachments = state.spec.files if isinstance(state, Transcript) else []
    last = state.history[-1].message if state.history else None
    since = state.events[last.seq :] if last else state.events
    kept = []
    for path, text in offered_files(reply).items():
        if why := refusal(path, text, state.files, attachments):
            if not any(isinstance(event, Notice) and event.text == why for event in since):
                yield Notice(text=why)
            continue
        kept.append(path)
        # The reply's own program may have rewritten the file since.
        is_newer = (
            last and reply in last.text and path in state.files and state.versions[path][-1].seq > last.seq
        )
        if state.files.get(path) != text and not is_newer:
            yield FileWritten(path=path, text=text)
    return kept


def keep_last_files(state: State, *speakers: str) -> Steps[None]:
    """For the start of a turn, where the last message may be one that the person has edited."""
    if state.history and (last := state.history[-1].message).speaker in speakers:
        yield from keep_files(state, last.text)
