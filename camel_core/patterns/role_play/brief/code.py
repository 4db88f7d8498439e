"""A function or a file of code. It is accepted when its tests pass."""

from dataclasses import replace

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import with_material
from camel_core.cast.speaking import Drafts
from camel_core.cast.steps import GetProfile, Steps
from camel_core.checks import unmet
from camel_core.checks.examples import examples_in
from camel_core.checks.tests import BY, NO_CODE, check_files
from camel_core.log.events import Check, Choice, FileWritten, Verdict
from camel_core.log.result import fenced, literal
from camel_core.log.state import State, Work
from camel_core.models.connection import Sampling
from camel_core.patterns.act.coding import A_BODY, A_FUNCTION
from camel_core.patterns.role_play.brief.functions import signature_of, stubs_in
from camel_core.patterns.role_play.brief.job import Job, Review, SmallStep, paragraphs
from camel_core.patterns.role_play.brief.modules import defined, merged, tests_about, without_doctests
from camel_core.replies.blocks import parsed
from camel_core.replies.code import extract_files
from camel_core.text import decode, shorten
from camel_core.workspace.paths import copies, refusal

LONGEST_FILE_SHOWN = 20_000
DRAFTS = 4
_A_FILE = Sampling(prefill="```python", grammar=r"start: /\n[a-z#](?s:.*)/", stop=("\n```",), max_tokens=600)


class Code(Job):
    tries = 4

    @property
    def module(self) -> str:
        """As the agents have it or, until they do, as the person gave it."""
        path, theirs = self.requirement.path, copies(self.spec.files)
        return self.state.files.get(path) or (decode(theirs[path].data, path) if path in theirs else "")

    @property
    def keeps_rules(self) -> bool:
        return False

    @property
    def _others(self) -> set[str]:
        return {one.function for one in self.state.requirements} - {"", self.requirement.function}

    @property
    def _written(self) -> set[str]:
        return {name for text in self.state.files.values() for name in defined(text)}

    @property
    def tests(self) -> str:
        """Those of the person's that can pass by now."""
        if self.requirement.function and self._others:
            return tests_about(self.spec.tests, self.requirement.function, self._others - self._written)
        later = (self.state.requirements[at] for at in self.brief.untouched if at != self.item)
        return "" if any(one.kind == "code" for one in later) else self.spec.tests

    def unasked(self) -> Steps[Verdict | None]:
        """An earlier answer may have brought it."""
        function, text = self.requirement.function, self.state.files.get(self.requirement.path, "")
        if self.attempts or not text or (function and function not in defined(text) - set(stubs_in(text))):
            return None
        verdict = yield from self.tested()
        return verdict if verdict.settled else None

    def given(self) -> str:
        wanted = self.requirement
        return paragraphs(
            self.prompts("brief/code", path=wanted.path),
            wanted.material and fenced(wanted.material, "python"),
        )

    def request(self, instruction: str) -> Steps[str]:
        files = {} if self.small else self.state.files
        shown = (f"{path}:\n{fenced(text)}" for path, text in files.items() if len(text) < LONGEST_FILE_SHOWN)
        tests = self.tests if self.small else self.spec.tests
        request = paragraphs(
            *shown, tests and self.prompts("brief/tests", tests=fenced(tests, "python")), instruction
        )
        return (yield from with_material(request, self.spec.files, self.prompts, about=self.text))

    def small_step(self, instruction: str) -> Steps[SmallStep]:
        wanted, prompts, sampling = self.requirement, self.prompts, _A_FILE
        asked = fenced(wanted.material, "python") if wanted.material else wanted.text
        if wanted.function:
            asked, sampling = prompts("brief/function", function=asked), replace(A_FUNCTION, max_tokens=250)
            if begun := wanted.material or signature_of(wanted):
                stop = (*sampling.stop, "\ndef ")
                sampling = replace(sampling, prefill=f"```python\n{begun}", grammar=A_BODY, stop=stop)
        # Shown its own faulty code, a small model copies it. So it gets the error and starts afresh.
        failed = [prompts("act/retry", error=shorten(line, 200)) for line in self.faults[1:2]]
        request = yield from self.request(prompts.with_notes(paragraphs(asked, *failed), self.brief.notes))
        agent = CAMELAgent(prompts("brief/coder"), role=self.spec.assistant)
        return agent, request, self.varied(replace(sampling, temperature=0))

    def drafting(self, instruction: str) -> Steps[tuple[int, Review | None]]:
        """Once tests have failed a small local model, it writes several tries at once, and they choose."""
        drafts, review = yield from super().drafting(instruction)
        is_due = self.small and self.faults and self.requirement.function and not review
        if is_due and (yield GetProfile("assistant")).grammar:
            return DRAFTS, self._choose_by_tests
        return drafts, review

    def _choose_by_tests(self, made: Drafts) -> Steps[None]:
        drafts, checks = list(made.texts), []
        for draft in drafts if drafts[1:] else ():
            text = self._with(extract_files(draft).get("", ""))
            checks.append((yield from self._check(self.state.files | {self.requirement.path: text})))
            if checks[-1].passed:
                break
        if checks:
            best = max(checks, key=lambda check: check.score or 0)
            yield Choice(critic="The tests", drafts=drafts, picked=checks.index(best), reason=best.lines[0])

    def _with(self, code: str) -> str:
        """The item's file, with this code in it."""
        is_a_part = self.requirement.function and (self._others or self.module)
        return merged(self.module, code) if is_a_part else code

    def judge(self, answer: str, work: Work) -> Steps[Verdict]:
        """Code with no name goes into the item's file, unless it only shows how to use what was written."""
        path, function = self.requirement.path, self.requirement.function
        code, asked = extract_files(answer).get("", ""), self.brief.exchange[0].message.seq
        if code and function and not parsed(code):  # it would break the functions that are there
            return self._verdict(unmet(BY, self.text, "The code is not valid Python."))
        has_written = any(versions[-1].seq > asked for versions in self.state.versions.values())
        if function in defined(code) or (code and not (function or has_written)):
            text, files = self._with(code), self.state.files
            if text != files.get(path) and not refusal(path, text, files, self.spec.files):
                yield FileWritten(path=path, text=text)
        return (yield from self.tested())

    def tested(self) -> Steps[Verdict]:
        wanted, files = self.requirement, self.state.files
        if not any(path.endswith(".py") for path in files):
            return self._verdict(NO_CODE)
        if wanted.path not in files and wanted.path in self.spec.task:
            return self._verdict(unmet(BY, self.text, f"There is no {wanted.path} yet."))
        if wanted.function and wanted.function not in self._written and parsed(self.module):
            return self._verdict(unmet(BY, self.text, f"{wanted.path} does not define {wanted.function}."))
        return self._verdict((yield from self._check(files)))

    def _check(self, files: dict[str, str]) -> Steps[Check]:
        """Another function's doctests are its own affair, and the person's run as their examples."""
        wanted, spec = self.requirement, self.spec
        are_examples = 0 < wanted.material.count(">>>") <= len(examples_in(wanted.material))
        theirs = {wanted.function} if are_examples else set()
        files = {path: without_doctests(text, self._others | theirs) for path, text in files.items()}
        return check_files(files, self.tests, wanted.material or wanted.text, spec.code_timeout, spec.files)

    def _verdict(self, check: Check) -> Verdict:
        name = literal(self.requirement.function or self.requirement.path)
        outcome = {"met": "passes", "unmet": "fails", "unchecked": "is unchecked"}[check.status]
        evidence = " ".join(check.lines[: 1 + (check.passed is False)])
        return self.verdict(check, f"**{name} {outcome}.** {literal(evidence)}")

    def give_up(self, verdict: Verdict) -> Steps[Verdict]:
        """Goes back to the try that passed most tests."""
        tries = [self._verdict(verdict.check), *(one for said, one in self.attempts if said)]
        best = max(tries, key=lambda one: one.check.score or 0)
        for path, text in State(self.state.events[: best.seq]).files.items():
            if text != self.state.files[path]:
                yield FileWritten(path=path, text=text)
        return best.but(settled=True)
