"""A question for the documents. It is answered by a sentence that is really in one of them."""

import json
import re
from functools import cached_property

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import after
from camel_core.cast.steps import Steps
from camel_core.checks import quotes, unmet
from camel_core.checks.sources import limits_in
from camel_core.log.events import Notice, Verdict
from camel_core.log.result import literal
from camel_core.log.state import Work
from camel_core.models.connection import Sampling
from camel_core.models.local.reranker_files import reranker
from camel_core.patterns.role_play.brief.job import Job, SmallStep, paragraphs
from camel_core.tools.documents import quoted
from camel_core.workspace.ranking import Candidate, candidates
from camel_core.workspace.search import Index, Passage, index_of

SENTENCES_SHOWN = 3
PASSAGES_SHOWN = 5
LONG_QUOTE_WORDS = 35


class DocumentQuestion(Job):
    @cached_property
    def index(self) -> Index:
        return index_of(self.spec.files)

    @cached_property
    def hits(self) -> list[Candidate]:
        return candidates(self.text, self.index, reranker()[0] if self._reranks else None)[:SENTENCES_SHOWN]

    @property
    def _reranks(self) -> bool:
        """The reranker knows only English, and a capable model can search again in other words."""
        return self.small and self.index.language.name == "english" and bool(self.index.passages)

    @property
    def _passages(self) -> list[Passage]:
        more = [] if self.small else self.index.search(self.text, PASSAGES_SHOWN)
        return list(dict.fromkeys([*(hit.passage for hit in self.hits), *more]))[:PASSAGES_SHOWN]

    def unasked(self) -> Steps[Verdict | None]:
        """A small model answers from whatever it is shown, so it is not asked what no passage is about."""
        told = (event.text for event in self.state.events if isinstance(event, Notice))
        if self._reranks and (why := reranker()[1]) and why not in told:
            yield Notice(text=why)
        if self.hits or not self.small:
            return None
        lacking = "”, “".join(self.index.lacks(self.text))
        return self.missing(
            "search", "No passage is about it" + (lacking and f", and none has “{lacking}”") + "."
        )

    def given(self) -> str:
        places = dict.fromkeys(one.place for one in self._passages) or [file.name for file in self.spec.files]
        return self.prompts("brief/quote", places="; ".join(places))

    def request(self, instruction: str) -> Steps[str]:
        yield from ()
        return after(paragraphs(*quoted(self._passages)), instruction, self.prompts)

    def small_step(self, instruction: str) -> Steps[SmallStep]:
        yield from ()
        agent = CAMELAgent(self.prompts("brief/reader"), role=self.spec.assistant)
        shown = [" ".join(hit.sentence.split()) for hit in self.hits]
        request = self.prompts("brief/question", text=" ".join(shown), question=self.text)
        if not self.faults:
            return agent, request, Sampling(0, max_tokens=100, grammar=r"start: /\S[^\n]*/", wrap_up_after=8)
        choices = " | ".join(json.dumps(f"“{one}”", ensure_ascii=False) for one in shown)
        sampling = Sampling(0, grammar=choices and f"start: {choices}")
        return agent, f"{request}\n{self.prompts('brief/copy')}", sampling

    def judge(self, answer: str, work: Work) -> Steps[Verdict]:
        yield from ()
        if self.small and not self.state.history[-1].message.by_person:
            return self._by_its_quote(answer)
        check = quotes.check_answer(self.text, answer, self.spec.files)
        if not quotes.admits_a_gap(answer):
            return self.answered(check, answer)
        if not (check.citations and quotes.quotes_in(answer, self.text)):
            return self.missing("assistant")
        doubt = "The answer says that the files lack some of it."
        return self.answered(quotes.check_citations(self.text, check.citations, doubt), answer)

    def _by_its_quote(self, answer: str) -> Verdict:
        """A small model finds the right sentence far more often than it retells it rightly.

        Where it and the search prefer different ones, the person is given both.
        """
        if not (used := quotes.backing(self.text, answer, self.hits, self.index)):
            return self.verdict(unmet(quotes.BY, self.text, quotes.UNBACKED))
        hits = list(dict.fromkeys([self.hits[0], used]))
        doubt = "Either sentence may be the answer." if hits[1:] else "" if used.is_sure else quotes.UNSURE
        if lacking := self.index.lacks(self.text):
            doubt = f"{doubt or quotes.UNSURE} No file has “{'”, “'.join(lacking[:3])}”."
        check = quotes.check_citations(self.text, [quotes.cited(hit) for hit in hits], doubt)
        return self.answered(
            check, " ".join(f"“{literal(self._gist(one.quote, answer))}”" for one in check.citations)
        )

    def _gist(self, sentence: str, answer: str) -> str:
        """A long sentence without its first and last clauses, where they are about something else."""
        terms, clauses = self.index.language.terms, re.split(r"(?<=[;,]) ", " ".join(sentence.split()))
        wanted = set(terms(f"{self.text} {answer}"))
        used = [at for at, one in enumerate(clauses) if wanted & set(terms(one)) or limits_in(one)]
        if len(sentence.split()) <= LONG_QUOTE_WORDS or not used:
            return " ".join(clauses)
        first, end = used[0], used[-1] + 1
        return "… " * (first > 0) + " ".join(clauses[first:end]) + " …" * (end < len(clauses))
