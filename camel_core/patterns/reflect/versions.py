"""A draft and its corrections, each with what the checks made of it."""

import json
from statistics import fmean
from typing import Any

from pydantic import Field, field_validator

from camel_core.cast.agent import agent_from
from camel_core.cast.material import with_material
from camel_core.cast.prompts import prompts_for
from camel_core.cast.speaking import structured_reply, try_to_speak
from camel_core.cast.steps import EndRun, Steps
from camel_core.checks.examples import Outdated
from camel_core.checks.rules import check_rules
from camel_core.checks.sources import faults_in
from camel_core.log.events import Check, Checked, Ended, Limit, Message, Rule
from camel_core.log.specs import ReflectSpec
from camel_core.log.state import State
from camel_core.models.connection import Sampling
from camel_core.patterns.outdated_examples import outdated_examples
from camel_core.patterns.reflect.critique import checks_of
from camel_core.replies.json_reply import JsonReply
from camel_core.replies.loose_json import fields_so_far, structured
from camel_core.text import unfenced


class Correction(JsonReply):
    answer: str = Field(min_length=1)

    @field_validator("answer", mode="before")
    @classmethod
    def _as_text(cls, answer: Any) -> Any:
        """Accepts an answer that is itself JSON, and so was not put in quotation marks."""
        return answer if answer is None or isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)


def _is_json(text: str) -> bool:
    """Whether the text is a JSON object or list."""
    if not unfenced(text).lstrip().startswith(("{", "[")):
        return False
    return check_rules([Rule(kind="json")], text, what="").passed is True


def _json_answer(reply: str) -> str:
    """Reads a correction that is JSON, whether it comes in the field "answer" or by itself."""
    if _is_json(reply) and list(json.loads(unfenced(reply))) != ["answer"]:
        return unfenced(reply).strip()
    correction = structured(reply, Correction)
    return correction.answer.strip() if correction else ""


def _merit(checked: Checked) -> tuple[bool, int, float]:
    """Returns a version's sort key. It counts passed checks, so that dodging a check is no gain."""
    passes = sum(check.passed is True for check in checked.evidence)
    return checked.passed is True, passes, checked.score or 0


class Versions:
    """The texts of a run's versions, and their checks."""

    def __init__(self, spec: ReflectSpec, state: State) -> None:
        # The person's messages join the task. Only versions since the last one can be the result.
        notes = [note for turn in state.history for note in turn.notes]
        versions_with_notes = [index for index, turn in enumerate(state.history) if turn.notes]
        self._first_candidate = max(versions_with_notes, default=0)
        self.spec = spec.but(task=prompts_for(spec).with_notes(spec.task, notes))
        self._task, self._notes = spec.task, notes
        self.state = state
        self.prompts = prompts_for(self.spec)
        self.texts = [message.text for message in state.messages]
        outcomes = [outcome for turn in state.history for outcome in turn.outcomes]
        self.checks = [outcome for outcome in outcomes if isinstance(outcome, Checked)]
        # A round in which no correction came shows only in the limit that it led to.
        limits = [outcome.turns for outcome in outcomes if isinstance(outcome, Limit)]
        self.rounds = max([state.turns, *limits])

    @property
    def best(self) -> int:
        """The index of the best-checked version; among equals, the earliest."""
        candidates = range(self._first_candidate, len(self.checks))
        return max(candidates, key=lambda index: _merit(self.checks[index]))

    def numbered(self, version: Message) -> Message:
        """Gives a new version its heading and its round."""
        return version.but(heading=f"Version {len(self.texts) + 1}", turn=self.rounds)

    def check_latest(self) -> Steps[Checked]:
        """Checks the latest version. A text that came before keeps the verdict that it had."""
        number, text = len(self.texts), self.texts[-1]
        if text in self.texts[:-1]:  # asked twice, a critic may change its mind about the same words
            return self.checks[self.texts.index(text)].but(version=number)
        outdated = Outdated()
        if self.spec.tests:  # the task's examples are run with them
            outdated = yield from outdated_examples(self._task, self._notes, self.prompts, self.state)
        checks = yield from checks_of(text, self.spec, self.state, self.prompts, outdated)
        return _verdict(number, checks)

    def correct(self) -> Steps[Message | None]:
        """Asks for a correction of the best version, until one comes or the rounds run out."""
        failed = [check for check in self.checks[self.best].evidence if check.passed is False]
        evidence = "\n".join(line for check in failed for line in faults_in(check))
        while self.rounds < self.spec.turns:
            self.rounds += 1
            temperature = 0.2 if self.rounds == 1 else 0.7
            if correction := (yield from self._ask_corrector(evidence, temperature)):
                return correction
        return None

    def change_as_asked(self, notes: list[str]) -> Steps[Message]:
        """Has the best version rewritten as the person's messages say, whatever the limit."""
        if version := (yield from self._ask_corrector("\n\n".join(notes), 0.2)):
            return version
        detail = "The model gave no new version that could be read. Your message is kept for another try."
        raise EndRun(Ended(reason="no_progress", detail=detail, result=self.texts[self.best]))

    def _ask_corrector(self, evidence: str, temperature: float) -> Steps[Message | None]:
        """Asks for the best version, corrected from this evidence. Returns None if no reply can be read."""
        spec, prompts, base = self.spec, self.prompts, self.best
        agent = agent_from(
            prompts, "reflect/corrector", "corrector", "Corrector", "reflect/corrector_examples"
        )
        request = prompts("reflect/correction", draft=self.texts[base], evidence=evidence)
        request = yield from with_material(request, spec.files, prompts, "corrector", spec.task)
        if spec.valid_json or _is_json(self.texts[base]):
            # JSON inside a JSON string is hard to write, so no schema forces that.
            drafts = yield from try_to_speak(agent, request, prompts, Sampling(temperature))
            text = _json_answer(drafts.text) if drafts.texts else ""
        else:
            correction, drafts = yield from structured_reply(
                agent, request, prompts, Correction, temperature, _answer_so_far
            )
            text = correction.answer.strip() if correction else ""
        return drafts.message(text) if text else None


def _answer_so_far(reply: str) -> str:
    return str(fields_so_far(reply).get("answer") or "")


def _verdict(version: int, checks: list[Check]) -> Checked:
    """Sums checks up: failed if any failed, else unchecked if any is, and else passed."""
    outcomes = {check.passed for check in checks}
    passed: bool | None = True
    if False in outcomes:
        passed = False
    elif None in outcomes:
        passed = None
    scores = [check.score for check in checks if check.score is not None]
    return Checked(version=version, passed=passed, score=fmean(scores) if scores else None, evidence=checks)
