"""Getting an acceptable reply from an agent: ask, check, correct, a bounded number of times."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import EndRun, Steps, Together
from camel_core.log.events import Call, Ended, Flag, Message, Rejected
from camel_core.log.wording import FLAGS
from camel_core.models.connection import Sampling
from camel_core.replies.guards.loops import without_loop
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.loose_json import Model, structured
from camel_core.replies.turn_end import has_speech
from camel_core.text import paragraphs

TRIES = 3
# At a low temperature another try, or another draft, would only be the same reply again.
VARIED_TEMPERATURE = 0.7

Guard = Callable[[str], GuardResult]


@dataclass
class Drafts:
    """The accepted texts, each with its flags, and the faults of the replies that were rejected."""

    agent: CAMELAgent
    texts: dict[str, list[Flag]] = field(default_factory=dict)
    faults: list[Flag] = field(default_factory=list)

    def add(self, call: Call, result: GuardResult) -> None:
        """Keeps a draft with its flags, unless it differs from an earlier one only in case or spacing."""
        flags: list[Flag | None] = [
            result.fault,
            result.repaired,
            result.marked,
            "overrun" if has_speech(call.surplus) else None,
            "cut" if _is_cut(call, result) else None,
        ]
        if not any(result.text.casefold().split() == text.casefold().split() for text in self.texts):
            self.texts[result.text] = list(filter(None, flags))

    @property
    def text(self) -> str:
        return next(iter(self.texts))

    def message(self, text: str = "", **fields: Any) -> Message:
        """Makes a message of the first draft, or of the given text."""
        text = text or self.text
        flags = list(dict.fromkeys(self.faults + self.texts.get(text, [])))
        return Message(speaker=self.agent.speaker, role=self.agent.role, text=text, flags=flags, **fields)


def any_text(text: str) -> GuardResult:
    """The guard that accepts any reply but an empty one."""
    return GuardResult(text, None if text else "empty")


def json_guard(kind: type[Model], prompts: Prompts) -> Guard:
    """Returns a guard that counts a reply as empty unless it holds a valid `kind`."""
    correction = prompts("corrections/not_json", fields=", ".join(kind.model_json_schema()["properties"]))
    return lambda text: GuardResult(text, None if structured(text, kind) else "empty", correction=correction)


def check_reply(call: Call, guard: Guard, cue: str, prompts: Prompts) -> GuardResult:
    """Returns the guard's result for a reply. One that loops, or is all thoughts, gets a fault too."""
    if call.spent_on_thoughts:
        return GuardResult("", "overthought")
    text = without_loop(call.text, cue, hit_the_cap=call.finish == "length" and not call.surplus)
    if text is None:
        return guard(call.text)
    result = guard(text)
    if result.fault:
        return result
    return replace(result, fault="repeat", unsure=True, correction=prompts("corrections/loop"))


def _is_cut(call: Call, result: GuardResult) -> bool:
    """Tells whether the cap ended the part of a reply that is kept."""
    return call.finish == "length" and not (result.repaired or call.surplus)


def try_to_speak(
    agent: CAMELAgent,
    cue: str,
    prompts: Prompts,
    sampling: Sampling,
    guard: Guard = any_text,
    *,
    drafts: int = 1,
    retry_cut: bool = True,
    first: Call | None = None,
    **options: Any,
) -> Steps[Drafts]:
    """Asks for a reply until the guard accepts one, at most `TRIES` times.

    Rejected drafts stay out of every history: a correction only follows the cue.
    `first` is a call that was already made, and counts as the first draft.
    """
    accepted, correction = Drafts(agent), ""
    for attempt in range(TRIES):
        is_varied = attempt > 0 or drafts > 1
        if is_varied:
            sampling = replace(sampling, temperature=max(sampling.temperature or 0, VARIED_TEMPERATURE))
        request = agent.ask(paragraphs(cue, correction) or None, sampling, varied=is_varied, **options)
        calls = [first] if first and attempt == 0 else []
        calls += yield Together([request] * (drafts - len(calls)))
        for call in calls:
            result = check_reply(call, guard, cue, prompts)
            is_cut = _is_cut(call, result)
            # A fault that may be a false alarm does not reject the last try.
            fault = None if result.unsure and attempt == TRIES - 1 else result.fault
            # A reply that is cut a second time is kept and marked, since its start is real work.
            if not fault and is_cut and retry_cut and attempt == 0:
                fault = "cut"
            if fault:
                yield Rejected(call=call.seq, fault=fault, reason=result.correction)
                accepted.faults += ["cut", fault] if is_cut else [fault]
                correction = result.correction or prompts(f"corrections/{fault}")
            else:
                accepted.add(call, result)
        if accepted.texts:
            break
    return accepted


def speak(agent: CAMELAgent, *args: Any, **options: Any) -> Steps[Drafts]:
    """Asks for a reply as `try_to_speak` does, and ends the run if none is usable."""
    accepted = yield from try_to_speak(agent, *args, **options)
    if accepted.texts:
        return accepted
    fault = accepted.faults[-1]
    detail = f"The {agent.role} was asked {TRIES} times and gave no usable reply: {FLAGS[fault]}."
    raise EndRun(Ended(reason="role_flip" if fault == "role_flip" else "no_progress", detail=detail))


def structured_reply(
    agent: CAMELAgent,
    cue: str,
    prompts: Prompts,
    kind: type[Model],
    temperature: float = 0.2,
    preview: Callable[[str], str] | None = None,
    grammar: str = "",
) -> Steps[tuple[Model | None, Drafts]]:
    """Asks for JSON that is a valid `kind`. Returns it, or None, with the drafts.

    While it is written, the person sees only what `preview` makes of it. A local model is held to any
    narrower `grammar`.
    """
    sampling = Sampling(temperature, schema=kind.model_json_schema(), grammar=grammar)
    guard = json_guard(kind, prompts)
    accepted = yield from try_to_speak(
        agent, cue, prompts, sampling, guard, retry_cut=False, unseen=True, preview=preview
    )
    return structured(accepted.text, kind) if accepted.texts else None, accepted
