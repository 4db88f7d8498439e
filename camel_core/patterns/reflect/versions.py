"""A draft and its corrections, each with what the checks made of it."""

from dataclasses import replace
from statistics import fmean

from pydantic import BaseModel, ConfigDict, Field

from camel_core.cast.agent import agent_from
from camel_core.cast.material import with_material
from camel_core.cast.prompts import prompts_for
from camel_core.cast.speaking import structured_reply, try_to_speak
from camel_core.cast.steps import Steps, needs_small_steps
from camel_core.checks import arithmetic, sources, tests, unmet
from camel_core.checks.numbers import values_in
from camel_core.checks.opinion import OPINION
from camel_core.checks.tone import MODEL_AS_JUDGE
from camel_core.log.events import Check, Checked, Ended, Limit, Message
from camel_core.log.specs import ReflectSpec
from camel_core.log.state import State
from camel_core.patterns.act.coding import A_FUNCTION
from camel_core.patterns.reflect.critique import checks_of
from camel_core.text import plural

CALCULATOR = "Calculator"
# The checks whose first line of evidence counts what they covered.
_COUNTING = (tests.BY, arithmetic.BY)


class Correction(BaseModel):
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})
    answer: str = Field(min_length=1)


def merit(check: Checked) -> tuple[bool, int, float]:
    """Escaping a check, as by showing no sums, is no gain: only passes and scores count."""
    return check.passed is True, sum(one.passed is True for one in check.evidence), check.score or 0


class Versions:
    def __init__(self, spec: ReflectSpec, state: State) -> None:
        self.spec = spec
        self.state = state
        self.prompts = prompts_for(spec)
        self.texts = [message.text for message in state.messages]
        outcomes = [outcome for turn in state.history for outcome in turn.outcomes]
        self.checks = [outcome for outcome in outcomes if isinstance(outcome, Checked)]
        # A round in which no correction came shows only in the limit that it led to.
        self.rounds = max([state.turns, *(one.turns for one in outcomes if isinstance(one, Limit))])

    @property
    def best(self) -> int:
        """The index of the best-checked version; among equals, the earliest."""
        return max(range(len(self.checks)), key=lambda index: merit(self.checks[index]))

    def numbered(self, version: Message) -> Message:
        return version.but(heading=f"Version {len(self.texts) + 1}", turn=self.rounds)

    @property
    def _mended(self) -> str:
        """The best version as the calculator would put it right."""
        failed = [one.source for one in self.checks[self.best].evidence if one.passed is False]
        return (
            arithmetic.review(self.spec.task, self.texts[self.best]).mended if arithmetic.BY in failed else ""
        )

    @property
    def _ends_with_a_correction(self) -> bool:
        return len(self.texts) > 1 and self.state.messages[-1].role != CALCULATOR

    def check_latest(self) -> Steps[Checked]:
        number, text = len(self.texts), self.texts[-1]
        if text in self.texts[:-1]:  # asked twice, a critic may change its mind about the same words
            return self.checks[self.texts.index(text)].but(version=number)
        checks = yield from checks_of(text, self.spec, self.state, self.prompts)
        # A correction must reach the same final figure as the calculator's own mending.
        expected = values_in(self._mended)[-1:] if self._ends_with_a_correction else []
        if expected and values_in(text)[-1:] != expected:
            slip = unmet(arithmetic.BY, arithmetic.WHAT, f"The steps lead to {expected[0]:.15g}.")
            checks = [*(one for one in checks if one.source != arithmetic.BY), slip]
        return _verdict(number, checks)

    def correct(self) -> Steps[Message | None]:
        """The next version, if the rounds allow one. Where the model fails, the calculator's is tried."""
        has_failed = self._ends_with_a_correction and self.best < len(self.texts) - 1
        while True:
            if has_failed and self._mended not in ("", *self.texts):
                return Message(speaker="corrector", role=CALCULATOR, text=self._mended)
            if self.rounds >= self.spec.turns:
                return None
            self.rounds, has_failed = self.rounds + 1, True
            if correction := (yield from self._corrected(self.best, 0.2 if self.rounds == 1 else 0.7)):
                return correction

    def _corrected(self, base: int, temperature: float) -> Steps[Message | None]:
        spec, prompts = self.spec, self.prompts
        small = yield from needs_small_steps("corrector")
        examples = "reflect/correction_examples" if small and not spec.tests else ""
        agent = agent_from(prompts, "reflect/corrector", "corrector", "Corrector", examples)
        if small and spec.tests:
            # A small model copies faulty code that it is shown, and cannot write code inside JSON.
            request = prompts("reflect/rewrite_code", tests=spec.tests)
            sampling = replace(A_FUNCTION, temperature=temperature)
            drafts = yield from try_to_speak(agent, request, prompts, sampling)
            return drafts.message() if drafts.texts else None
        evidence = [line for one in self.checks[base].evidence if one.passed is False for line in one.lines]
        request = prompts("reflect/correction", draft=self.texts[base], evidence="\n".join(evidence))
        if not small:  # which would copy from it, and has the passages that matter in the evidence
            request = yield from with_material(request, spec.files, prompts, "corrector", spec.task)
        correction, drafts = yield from structured_reply(agent, request, prompts, Correction, temperature)
        return drafts.message(text) if correction and (text := correction.answer.strip()) else None

    def ending(self, picked: int | None = None) -> Ended:
        index = self.best if picked is None else min(picked, len(self.texts)) - 1
        check, text = self.checks[index], self.texts[index]
        name = f"Version {index + 1}" if index else "The draft"
        opinion_only = all(one.source in (OPINION, MODEL_AS_JUDGE) for one in check.evidence)
        in_part = check.passed is None and bool(check.score)
        verdict = {
            True: "was accepted on a model's opinion alone" if opinion_only else "passed its checks",
            None: "could be checked only in part" if in_part else "could not be checked",
            False: "fails its checks",
        }[check.passed]
        ending = Ended(reason="done", detail="", result=text, checks=check.evidence)
        if picked is None and check.passed is False:
            rounds = plural(self.rounds, "round")
            detail = f"After {rounds}, no version passes. {name} is kept as the best checked."
            return ending.but(reason="turn_limit", detail=detail)
        unchanged = "" if index else ", and comes back unchanged"
        detail = (
            f"You picked version {index + 1}. It {verdict}." if picked else f"{name} {verdict}{unchanged}."
        )
        counts = (
            one.lines[0]
            for one in check.evidence
            if one.passed is not False and one.text and (one.source in _COUNTING or one.text == sources.WHAT)
        )
        limits = (line for one in check.evidence for line in one.lines if line.endswith(arithmetic.ONLY_SUMS))
        detail = " ".join([detail, *counts, *limits])
        return ending.but(detail=detail, unproven=not check.passed or opinion_only)


def _verdict(version: int, checks: list[Check]) -> Checked:
    outcomes = {check.passed for check in checks}
    scores = [check.score for check in checks if check.score is not None]
    passed = False if False in outcomes else None if None in outcomes else True
    return Checked(version=version, passed=passed, score=fmean(scores) if scores else None, evidence=checks)
