"""One requirement as it stands: how it is asked for, and how an answer to it is judged."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.participants import Model
from camel_core.cast.speaking import VARIED_TEMPERATURE, Drafts
from camel_core.cast.steps import Steps
from camel_core.cast.tool_loop import with_tools
from camel_core.checks import unmet
from camel_core.log.events import Check, Verdict
from camel_core.log.result import heading, literal
from camel_core.log.state import Work
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.brief.style import Brief
from camel_core.patterns.role_play.critic import choose_draft
from camel_core.tools.catalog import tools_of
from camel_core.tools.files import file_tools, lookup_tools
from camel_core.tools.tool import Tool

MISSING = "The files do not answer this."
SmallStep = tuple[CAMELAgent, str, Sampling]
Review = Callable[[Drafts], Steps[None]]


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


class Job(ABC):
    tries = 3

    def __init__(self, brief: Brief, item: int) -> None:
        self.brief, self.item = brief, item
        self.spec, self.state, self.prompts = brief.spec, brief.state, brief.prompts
        self.requirement = self.state.requirements[item]
        self.text = self.requirement.text
        self.small = brief.small_steps
        self.attempts = brief.attempts(item)

    def unasked(self) -> Steps[Verdict | None]:
        """For what is settled without a turn."""
        yield from ()
        return None

    @abstractmethod
    def given(self) -> str:
        """The input of the instruction."""

    def request(self, instruction: str) -> Steps[str]:
        """What a capable model is sent."""
        yield from ()
        return instruction

    @abstractmethod
    def small_step(self, instruction: str) -> Steps[SmallStep]:
        """A small model gets an agent for this one job, with no memory to copy from."""

    @abstractmethod
    def judge(self, answer: str, work: Work) -> Steps[Verdict]:
        """It is left unsettled where asking again could help."""

    def give_up(self, verdict: Verdict) -> Steps[Verdict]:
        yield from ()
        section = verdict.section or self.headed(f"Not answered. {literal(verdict.check.lines[0])}")
        return verdict.but(section=section, settled=True)

    @property
    def keeps_rules(self) -> bool:
        """Whether the assistant's own words go into the result, so that it can mend a broken rule."""
        return not self.small

    @property
    def faults(self) -> list[str]:
        """What was wrong with the last try."""
        said, verdict = self.attempts[-1] if self.attempts else ([], None)
        return verdict.check.lines[:6] if said and verdict and verdict.check.passed is False else []

    def instruction(self) -> str:
        name = "brief/again" if self.faults else "brief/instruction"
        return self.prompts(name, requirement=self.text, input=self.given(), faults=" ".join(self.faults))

    def verdict(self, check: Check, section: str = "", remark: str = "") -> Verdict:
        settled = check.passed is not False
        return Verdict(
            item=self.item, check=check.but(text=self.text), section=section, remark=remark, settled=settled
        )

    def answered(self, check: Check, answer: str) -> Verdict:
        """An answer that fails its check stays out of the result."""
        if check.passed is False:
            return self.verdict(check)
        return self.verdict(
            check, self.headed(answer), "" if check.passed else f"Unchecked: {check.lines[0]}"
        )

    def headed(self, text: str) -> str:
        return heading(self.text) + text

    def missing(self, by: str, evidence: str = "") -> Verdict:
        check = unmet(
            by, self.text, MISSING, evidence or f"The {self.spec.assistant} found no answer in them."
        )
        return self.verdict(check, self.headed(MISSING)).but(settled=True)

    def guidance(self) -> str:
        rules = "\n".join(f"- {rule}" for rule in self.brief.rules)
        return self.prompts.with_notes(
            rules and self.prompts("brief/rules", rules=rules), self.brief.notes
        ).strip()

    def varied(self, sampling: Sampling) -> Sampling:
        return replace(sampling, temperature=VARIED_TEMPERATURE) if self.attempts else sampling

    def assistant(self, instruction: str) -> Steps[Model]:
        if self.small:
            agent, cue, sampling = yield from self.small_step(instruction)
        else:
            agent, sampling = self.brief.agent("assistant"), Sampling(0.2)
            cue = yield from self.request(paragraphs(instruction, self.guidance()))
        loop = None
        if tools := self._tools():
            loop = yield from with_tools(self.state, agent, tools, self.prompts)
            agent = loop.agent
        for said, _ in () if self.small else self.attempts:
            if [message.speaker for message in said] == ["user", "assistant"]:
                agent.remember(said[0].text, said[1].text)
        drafts, review = yield from self.drafting(instruction)
        return Model(
            agent, cue, self.prompts, sampling, options={"drafts": drafts}, tools=loop, review=review
        )

    def drafting(self, instruction: str) -> Steps[tuple[int, Review | None]]:
        """How many answers are written, and who chooses among them."""
        yield from ()
        drafts = self.spec.drafts if self.spec.critic_for != "user" else 1
        return drafts, partial(choose_draft, self.brief, instruction) if drafts > 1 else None

    def _tools(self) -> dict[str, Tool]:
        spec, kind, given = self.spec, self.requirement.kind, {}
        if self.small and kind != "work":
            return {}
        if not self.small and (spec.files or kind == "code"):
            given = lookup_tools(spec.files) | file_tools(
                lambda: self.state.files, spec.files, spec.code_timeout
            )
        return tools_of(spec, files=lambda: self.state.files, given=given)
