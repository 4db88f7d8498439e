"""Getting an acceptable reply from an agent: ask, check, correct, a bounded number of times."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Decide, Steps, Together
from camel_core.log.events import Call, Ended, Flag, Message, Rejected
from camel_core.log.wording import FLAGS
from camel_core.models.connection import Sampling
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.loose_json import Model, structured

TRIES = 3
# At a low temperature another try, or another draft, would only be the same reply again.
VARIED_TEMPERATURE = 0.7


@dataclass
class Drafts:
    """The drafts that passed, each with what was repaired in it, and the faults met on the way."""

    drafts: dict[str, list[Flag]] = field(default_factory=dict)
    faults: list[Flag] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)

    @property
    def last_call(self) -> Call:
        return self.calls[-1]

    def message(self, agent: CAMELAgent, **fields: Any) -> Message:
        """The first draft as a message, unless `fields` has another text."""
        text = fields.pop("text", None) or self.text
        return Message(speaker=agent.speaker, role=agent.role, text=text, flags=self.flags(text), **fields)

    @property
    def text(self) -> str:
        return next(iter(self.drafts))

    def flags(self, text: str) -> list[Flag]:
        return list(dict.fromkeys(self.faults + self.drafts.get(text, [])))

    def ending(self, role: str) -> Ended:
        """For when no draft passed."""
        fault = self.faults[-1]
        detail = f"The {role} was asked {TRIES} times and gave no usable reply: {FLAGS[fault]}."
        return Ended(reason="role_flip" if fault == "role_flip" else "no_progress", detail=detail)


def any_text(text: str) -> GuardResult:
    return GuardResult(text, None if text else "empty")


def speak(
    agent: CAMELAgent,
    heard: str,
    prompts: Prompts,
    sampling: Sampling,
    read: Callable[[str], GuardResult] = any_text,
    *,
    drafts: int = 1,
    retry_cut: bool = True,
    first: Call | None = None,
    **options: Any,
) -> Steps[Drafts]:
    """Rejected drafts stay out of every history: a correction only follows what was heard.

    `first` is a reply that is already in hand, and counts as the first draft.
    """
    speech, correction = Drafts(), ""
    for attempt in range(TRIES):
        varied = attempt > 0 or drafts > 1
        ask = agent.ask(
            "\n\n".join(filter(None, [heard, correction])) or None, sampling, varied=varied, **options
        )
        if varied:
            ask = replace(
                ask,
                sampling=replace(sampling, temperature=max(sampling.temperature or 0, VARIED_TEMPERATURE)),
            )
        calls = [first] if first and attempt == 0 else []
        calls += yield Together([ask] * (drafts - len(calls)))
        speech.calls += calls
        for call in calls:
            reading = read(call.text)
            cut = call.finish == "length" and not reading.repaired
            # A reply that is cut again is kept and marked, since its start is real work.
            fault = reading.fault or ("cut" if cut and retry_cut and attempt == 0 else None)
            verdict = Rejected(call=call.seq, fault=fault or "empty", reason=reading.correction)
            if rejected := (yield Decide(verdict, applies=fault is not None)):
                speech.faults += ["cut", rejected.fault] if cut else [rejected.fault]
                correction = rejected.reason or prompts(f"corrections/{rejected.fault}")
            elif not any(
                reading.text.casefold().split() == draft.casefold().split() for draft in speech.drafts
            ):
                repaired: Flag | None = "cut" if cut else reading.repaired
                speech.drafts[reading.text] = [repaired] if repaired else []
        if speech.drafts:
            break
    return speech


def insist(
    agent: CAMELAgent, heard: str, prompts: Prompts, sampling: Sampling, *args: Any, **options: Any
) -> Steps[Drafts]:
    """For a reply that the run cannot do without: it ends, and tries again if it is resumed."""
    while not (speech := (yield from speak(agent, heard, prompts, sampling, *args, **options))).drafts:
        yield speech.ending(agent.role)
    return speech


def structured_reply(
    agent: CAMELAgent, heard: str, prompts: Prompts, kind: type[Model], temperature: float = 0.2
) -> Steps[tuple[Model | None, Drafts]]:
    """A reply that is a valid `kind`: enforced where the model allows, and asked for again where not."""
    schema = kind.model_json_schema()

    def read(text: str) -> GuardResult:
        if structured(text, kind):
            return GuardResult(text)
        return GuardResult(
            text, "empty", correction=prompts("corrections/not_json", fields=", ".join(schema["properties"]))
        )

    speech = yield from speak(
        agent, heard, prompts, Sampling(temperature, schema=schema), read, retry_cut=False
    )
    return structured(speech.text, kind) if speech.drafts else None, speech
