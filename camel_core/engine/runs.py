"""What a person can do with runs. The page and the command both go through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from camel_core.engine.run_log import StoredLog
from camel_core.engine.watcher import Watcher
from camel_core.errors import InputError
from camel_core.exchange.trust import HOW_TO_CONSENT, awaiting_consent
from camel_core.log.attachments import announcement, new_versions
from camel_core.log.events import Answer, Event, Limit, Note, Resumed, Steering
from camel_core.log.fields import checked_text
from camel_core.log.specs import CompareSpec, RolePlaySpec, SceneSpec, Spec
from camel_core.log.transcript import Transcript
from camel_core.log.wording import totals
from camel_core.store.runs import Store

# What imports LangChain is left until a run starts, so that a page is drawn without it.
if TYPE_CHECKING:
    from camel_core.engine.connections import Connections


def check(spec: Spec) -> None:
    """Checks a spec's consent, files, settings and models before any call. Raises InputError."""
    from camel_core import patterns
    from camel_core.models import connect
    from camel_core.workspace.reading import read

    if risks := awaiting_consent(spec):
        raise InputError(f"This run came from a file, and would {' and '.join(risks)}. {HOW_TO_CONSENT}")
    for file in spec.files:
        read(file)
    patterns.check(spec)
    for choice in spec.models.choices():
        connect.check(choice)


@dataclass
class ClaimedRun:
    """A run that only this process may write to, ready to be driven to its next ending on any thread."""

    store: Store
    state: Transcript
    one_message: bool = False

    @property
    def id(self) -> str:
        return self.state.id

    def drive(self, connections: "Connections", watcher: Watcher | None = None) -> Transcript:
        """Runs it to its next ending and returns its transcript. An exception releases the claim."""
        from camel_core.engine.engine import Engine

        try:
            return Engine(StoredLog(self.store, self.state, watcher), connections, self.one_message).run()
        except BaseException:
            self.store.release(self.id)
            raise


def claim(store: Store, run_id: str, spec: Spec, answer: Answer | None = None) -> ClaimedRun:
    """Claims a run, makes the checked `spec` its settings, and reopens it if it had ended."""
    with store.database.transaction():
        state = store.claim(run_id, spec)
        if state.ending:
            state.add(store.append(run_id, answer or Resumed()))
    return ClaimedRun(store, state)


def start(store: Store, spec: Spec, events: Sequence[Event] = (), **links: Any) -> ClaimedRun:
    """Stores and claims a new run. A branch has `events`, and the links `parent` and `branched_at`."""
    check(spec)
    with store.database.transaction():
        return claim(store, store.create(spec, events, **links), spec)


def resume(
    store: Store,
    seen: Transcript,
    spec: Spec | None = None,
    *,
    answer: Answer | None = None,
    sending: Steering | None = None,
    one_message: bool = False,
) -> ClaimedRun:
    """Claims a run to go on, with any changed settings, answer or message.

    `seen` is the run as the person saw it. Nothing is stored unless all of this is accepted.
    """
    spec = spec or seen.spec
    check(spec)
    if answer:
        answer = _checked_answer(seen, answer)
    to_post = [sending] if sending else []
    to_post += _note_of_new_files(seen.spec, spec)
    if not (answer or to_post) and is_at_its_limit(seen, spec) and not store.inbox(seen.id):
        raise InputError(f"This run has reached its limit of {seen.spec.turns}. Raise the limit to go on.")
    with store.database.transaction():
        if store.load(seen.id).ending != seen.ending:
            raise InputError("This run has moved on in another window. Look at it again.")
        claimed = claim(store, seen.id, spec, answer)
        for event in to_post:
            store.post(seen.id, event)
    return replace(claimed, one_message=one_message)


def revise(store: Store, seen: Transcript, spec: Spec) -> None:
    """Stores a run's changed settings or files, without going on."""
    check(spec)
    with store.database.transaction():
        store.revise(seen.id, spec)
        for note in _note_of_new_files(seen.spec, spec):
            store.post(seen.id, note)


def _note_of_new_files(earlier: Spec, spec: Spec) -> list[Note]:
    """Returns a note that tells the agents of any added or replaced files. A scene's seats get no note."""
    replaced = [file.name for file in new_versions(earlier.files, spec.files)]
    known = {*replaced, *(file.name for file in earlier.files)}
    added = [file.name for file in spec.files if file.name not in known]
    if not (added or replaced) or isinstance(spec, SceneSpec):
        return []
    return [Note(to=spec.listeners, text=announcement(added, replaced), names_files=True)]


def is_at_its_limit(seen: Transcript, spec: Spec) -> bool:
    """Tells whether a run ended at a turn limit that `spec` does not raise."""
    limit = next((event for event in reversed(seen.events) if isinstance(event, Limit)), None)
    return seen.stop_reason == "turn_limit" and limit is not None and spec.turns <= limit.turns


def _checked_answer(transcript: Transcript, answer: Answer) -> Answer:
    """Returns the answer, or raises InputError if it does not fit the question that the run waits on."""
    question = transcript.question
    if not question:
        raise InputError("This run is not waiting for an answer. Resume it without one.")
    takes_text = question.text is not None
    if answer.picked is None and takes_text:
        return Answer(text=checked_text(answer.text, "answer"))
    if answer.picked is None or answer.picked >= len(question.options):
        raise InputError(
            f"Pick one of the {len(question.options)} options." if question.options else "Answer in words."
        )
    return answer


def comparison(transcript: Transcript, spec: Spec, judge: bool = False) -> CompareSpec:
    """Returns the spec of a run that asks the same model the same task once."""
    solutions = [message.text for message in transcript.messages if message.speaker == "assistant"]
    if not isinstance(spec, RolePlaySpec) or not solutions:
        raise InputError("Only a role-play with at least one solution can be compared with one call.")
    specified = (message.text for message in transcript.messages if message.speaker == "specifier")
    return CompareSpec.model_construct(
        task=next(specified, spec.task),
        assistant=spec.assistant,
        language=spec.language,
        models=spec.models,
        answer=transcript.result or transcript.result_so_far or "\n\n".join(solutions),
        answer_figures=totals(transcript),
        judge=judge,
        files=spec.files,
        tests=spec.tests,
        requirements=transcript.requirements,
        answer_checks=transcript.progress,
    )
