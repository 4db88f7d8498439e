"""What a person can do with runs. The page and the command both go through here."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from camel_core.engine.stored_journal import StoredJournal
from camel_core.engine.watcher import Watcher
from camel_core.errors import InputError
from camel_core.exchange.trust import awaiting_consent
from camel_core.log.events import Answer, Event, Limit, Resumed, Steering
from camel_core.log.fields import checked_text
from camel_core.log.specs import CompareSpec, RolePlaySpec, Spec
from camel_core.log.transcript import Transcript
from camel_core.log.wording import figures
from camel_core.store.runs import Store

# What imports LangChain is left until a run starts, so that a page is drawn without it.
if TYPE_CHECKING:
    from camel_core.engine.connections import Connections


def check(spec: Spec) -> None:
    """Raises InputError for all that can be known to be wrong before a model is called."""
    from camel_core import patterns
    from camel_core.models import connect

    if risks := awaiting_consent(spec):
        raise InputError(
            f"This run came from a file, and would {' and '.join(risks)}. "
            "Allow that in the page or with --trust, or name your own model with --model."
        )
    patterns.check(spec)
    for choice in spec.models.choices():
        connect.check(choice)


class ClaimedRun:
    """A claimed run, ready to be driven to its next ending on any thread."""

    def __init__(self, store: Store, run_id: str, spec: Spec, one_message: bool = False) -> None:
        self.store = store
        self.id = run_id
        self.spec = spec
        self._one_message = one_message

    def drive(self, speakers: "Connections", watcher: Watcher | None = None) -> Transcript:
        from camel_core.engine.engine import Engine

        try:
            journal, created = StoredJournal(self.store, self.id), self.store.summary(self.id).created
            Engine(self.spec, journal, speakers, watcher, one_message=self._one_message).run()
        except BaseException:
            self.store.release(self.id)
            raise
        return Transcript(self.id, self.spec, journal.events, created)


def start(store: Store, spec: Spec, events: Sequence[Event] = (), **links: Any) -> ClaimedRun:
    """A branch has `events` from `branching`, and the links `parent` and `branched_at`."""
    check(spec)
    with store.database.transaction():
        run_id = store.create(spec, events, **links)
        store.claim(run_id)
    return ClaimedRun(store, run_id, spec)


def resume(
    store: Store,
    transcript: Transcript,
    spec: Spec | None = None,
    *,
    answer: Answer | None = None,
    sending: Steering | None = None,
    one_message: bool = False,
) -> ClaimedRun:
    spec = spec or transcript.spec
    check(spec)
    if answer:
        answer = _checked_answer(transcript, answer)
    elif not sending and _is_at_its_limit(transcript, spec):
        raise InputError(
            f"This run has reached its limit of {transcript.spec.turns}. Raise the turn limit to go on."
        )
    with store.database.transaction():
        if store.events(transcript.id, len(transcript.events)):
            raise InputError("This run has moved on in another window. Look at it again.")
        store.claim(transcript.id, spec)
        if transcript.ending:
            store.append(
                transcript.id, (answer or Resumed()).model_copy(update={"seq": len(transcript.events)})
            )
        if sending:
            store.post(transcript.id, sending)
    return ClaimedRun(store, transcript.id, spec, one_message)


def _is_at_its_limit(transcript: Transcript, spec: Spec) -> bool:
    last_limit = next((event for event in reversed(transcript.events) if isinstance(event, Limit)), None)
    return (
        transcript.stop_reason == "turn_limit" and last_limit is not None and spec.turns <= last_limit.turns
    )


def _checked_answer(transcript: Transcript, answer: Answer) -> Answer:
    question = transcript.question
    if not question:
        raise InputError("This run is not waiting for an answer. Resume it without one.")
    if answer.picked is None and question.text is not None:
        return Answer(text=checked_text(answer.text, "answer"))
    if answer.picked is None or answer.picked >= len(question.options):
        raise InputError(
            f"Pick one of the {len(question.options)} options." if question.options else "Answer in words."
        )
    return answer


def comparison(transcript: Transcript, spec: Spec, judge: bool = False) -> CompareSpec:
    """The spec of a run that asks the same model the same task once."""
    solutions = [message.text for message in transcript.messages if message.speaker == "assistant"]
    if not isinstance(spec, RolePlaySpec) or not solutions:
        raise InputError("Only a role-play with at least one solution can be compared with one call.")
    task = next(
        (message.text for message in transcript.messages if message.speaker == "specifier"), spec.task
    )
    return CompareSpec.model_construct(
        task=task,
        assistant=spec.assistant,
        language=spec.language,
        models=spec.models,
        answer=transcript.result or "\n\n".join(solutions),
        answer_figures=figures(transcript.usage, transcript.seconds, transcript.cost),
        judge=judge,
    )
