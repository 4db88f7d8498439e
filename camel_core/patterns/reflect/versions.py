"""A draft and its corrections, each with what the checks made of it."""

from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import speak, structured_reply
from camel_core.cast.steps import Inspect, Steps
from camel_core.checks.arithmetic import last_figure
from camel_core.checks.finding import Finding
from camel_core.checks.tone import MODEL_AS_JUDGE
from camel_core.log.events import Checked, Ended, Evidence, Message, Traits
from camel_core.log.specs import ReflectSpec
from camel_core.patterns.act.coding import A_FUNCTION
from camel_core.patterns.reflect.critique import OPINION, Critic
from camel_core.text import plural
from camel_core.tools.tool import Tool


class Correction(BaseModel):
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})
    answer: str = Field(min_length=1)


def merit(check: Checked) -> tuple[bool, int, float]:
    """Escaping a check, as by showing no sums, is no gain: only passes and scores count."""
    return check.passed is True, sum(one.passed is True for one in check.evidence), check.score or 0


class Versions:
    def __init__(self, spec: ReflectSpec, prompts: Prompts, tools: dict[str, Tool], small: bool) -> None:
        self.spec = spec
        self.prompts = prompts
        self.rounds = 0
        self._small = small
        self._tools = tools
        self._texts: list[str] = []
        self._checks: list[Checked] = []
        self._mended: list[str] = []

    @property
    def best(self) -> int:
        """The index of the best-checked version; among equals, the earliest."""
        return max(range(len(self._checks)), key=lambda index: merit(self._checks[index]))

    @property
    def needs_work(self) -> bool:
        return self._checks[self.best].passed is False

    def add(self, draft: Message, expected: str = "") -> Steps[None]:
        """`expected` is a tool's own mending, whose final figure a correction must reach."""
        number = len(self._texts) + 1
        message: Message = yield draft.model_copy(
            update={"heading": f"Version {number}", "turn": self.rounds}
        )
        if message.text in self._texts:  # asked twice, a critic may change its mind about the same words
            earlier = self._texts.index(message.text)
            check, mended = (
                self._checks[earlier].model_copy(update={"version": number}),
                self._mended[earlier],
            )
        else:
            findings = yield from Critic(self.spec, self.prompts, self._tools, self._small).findings(
                message.text
            )
            if expected and last_figure(message.text) != last_figure(expected):
                findings = [one for one in findings if one.source != "calculator"]
                findings.append(
                    Finding("calculator", False, [f"The steps lead to {last_figure(expected):g}."], 0)
                )
            check, mended = (
                _verdict(number, findings),
                next((one.mended for one in findings if one.mended), ""),
            )
        self._checks.append((yield check))
        self._texts.append(message.text)
        self._mended.append(mended)

    def correct(self) -> Steps[None]:
        """One round. If the model cannot follow the calculator, the calculator's own mending is tried."""
        self.rounds += 1
        base = self.best
        mended = self._mended[base]
        if correction := (yield from self._corrected(base, 0.2 if self.rounds == 1 else 0.7)):
            yield from self.add(correction, mended)
        if mended and self.best == base and mended not in self._texts:
            yield from self.add(Message(speaker="corrector", role="Calculator", text=mended))

    def _corrected(self, base: int, temperature: float) -> Steps[Message | None]:
        spec, prompts = self.spec, self.prompts
        traits: Traits = yield Inspect("corrector")
        rewrites_code = traits.small and bool(spec.tests)
        examples = (
            prompts.examples("reflect/correction_examples") if traits.small and not rewrites_code else []
        )
        agent = CAMELAgent(
            prompts.system(prompts("reflect/corrector")),
            speaker="corrector",
            role="Corrector",
            examples=examples,
        )
        if rewrites_code:
            # A small model copies faulty code that it is shown, and cannot write code inside JSON.
            request = prompts("reflect/rewrite_code", task=spec.task, tests=spec.tests)
            speech = yield from speak(
                agent, request, prompts, replace(A_FUNCTION, temperature=temperature), retry_cut=False
            )
            return speech.message(agent) if speech.drafts else None
        evidence = [line for one in self._checks[base].evidence if one.passed is False for line in one.lines]
        request = prompts(
            "reflect/correction", task=spec.task, draft=self._texts[base], evidence="\n".join(evidence)
        )
        correction, speech = yield from structured_reply(agent, request, prompts, Correction, temperature)
        return (
            speech.message(agent, text=text) if correction and (text := correction.answer.strip()) else None
        )

    def ending(self, picked: int | None = None) -> Ended:
        index = self.best if picked is None else min(picked, len(self._texts)) - 1
        check, text = self._checks[index], self._texts[index]
        name = f"Version {index + 1}" if index else "The draft"
        opinion_only = all(one.source in (OPINION, MODEL_AS_JUDGE) for one in check.evidence)
        if check.passed:
            verdict = "was accepted on a model's opinion alone" if opinion_only else "passed its checks"
        else:
            verdict = "could not be checked" if check.passed is None else "fails its checks"
        if picked is not None:
            return Ended(
                reason="done",
                detail=f"You picked version {index + 1}. It {verdict}.",
                result=text,
                unproven=not check.passed or opinion_only,
            )
        if check.passed is False:
            detail = (
                f"After {plural(self.rounds, 'round')}, no version passes. "
                f"{name} is kept as the best checked."
            )
            return Ended(reason="turn_limit", detail=detail, result=text)
        unchanged = "" if index else ", and comes back unchanged"
        return Ended(
            reason="done",
            detail=f"{name} {verdict}{unchanged}.",
            result=text,
            unproven=not check.passed or opinion_only,
        )


def _verdict(version: int, findings: list[Finding]) -> Checked:
    outcomes = {finding.passed for finding in findings}
    scores = [finding.score for finding in findings if finding.score is not None]
    return Checked(
        version=version,
        passed=False if False in outcomes else None if None in outcomes else True,
        score=sum(scores) / len(scores) if scores else None,
        evidence=[Evidence(source=one.source, passed=one.passed, lines=one.evidence) for one in findings],
    )
