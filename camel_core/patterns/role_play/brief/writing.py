"""A piece of writing. Its quotes, figures and sums can be checked; whether it is good cannot."""

from functools import cached_property
from math import inf

from camel_core.cast.material import with_material
from camel_core.cast.steps import Steps
from camel_core.checks.claims import check_claims, without_inventions
from camel_core.checks.old_rules import lengths_in
from camel_core.log.events import Citation, Verdict
from camel_core.log.state import Work
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.brief.job import Job, SmallStep, paragraphs
from camel_core.tools.query import overview

USUAL_WORDS = 200


class Writing(Job):
    @property
    def keeps_rules(self) -> bool:
        return True

    @cached_property
    def figures(self) -> list[Citation]:
        return overview(self.spec.files)

    @property
    def _parts(self) -> int:
        return sum(item.kind != "rule" for item in self.state.requirements)

    def given(self) -> str:
        files = ", ".join(file.name for file in self.spec.files)
        return (
            " ".join([files and self.prompts("brief/sources", files=files), *self.brief.rules]).strip()
            or "None"
        )

    def request(self, instruction: str) -> Steps[str]:
        """A small model would copy the other parts, so it sees only one that the person wants changed."""
        rows, own = paragraphs(*(one.context for one in self.figures)), self.state.verdicts.get(self.item)
        earlier = own.section if own and not self.faults else ""
        earlier = self.state.result_so_far if self._parts > 1 and not self.small else earlier
        request = paragraphs(
            rows and self.prompts("brief/figures", rows=rows),
            earlier and self.prompts("brief/so_far", result=earlier),
            instruction,
        )
        return (yield from with_material(request, self.spec.files, self.prompts, about=self.text))

    def small_step(self, instruction: str) -> Steps[SmallStep]:
        asked = instruction if self.brief.exchange[-1].message.by_person else self.text
        failed = self.prompts("act/retry", error=" ".join(self.faults)) if self.faults else ""
        request = yield from self.request(paragraphs(asked, self.guidance(), failed))
        words = self._words()
        sampling = Sampling(0.3, max_tokens=words * 2 + 100, fresh=True, wrap_up_after=words)
        return self.brief.agent("assistant"), request, self.varied(sampling)

    def _words(self) -> int:
        """A small model cannot count, so it is stopped at a full stop in good time."""
        limits = [one for rule in self.brief.rules for one in lengths_in(rule) if one.unit == "word"]
        most = min((one.most for one in limits), default=inf) * (0.7 - 0.15 * len(self.attempts))
        least = max((one.least for one in limits), default=0) * 1.4
        return max(int(min(most / self._parts, max(least / self._parts, USUAL_WORDS))), 5)

    def judge(self, answer: str, work: Work) -> Steps[Verdict]:
        yield from ()
        asked = " ".join([self.spec.task, *(one.text for one in self.state.requirements), *self.brief.notes])
        worked = [one for one in work.results if one.ok]
        check, invented = check_claims(self.text, answer, asked, self.spec.files, self.figures, worked)
        kept = without_inventions(answer, invented)
        left_out = "Sentences with figures or quotes that the files lack are left out."
        remark = left_out if invented else check.lines[0] if check.passed is False else ""
        return self.verdict(check, self.headed(kept) if self._parts > 1 else kept, remark)
