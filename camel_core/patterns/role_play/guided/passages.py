"""Picks the passages that a small model is shown, and asks it a question about them."""

from functools import cached_property

from camel_core.cast.agent import CAMELAgent, agent_from
from camel_core.cast.steps import GetProfile, Steps
from camel_core.checks.review import YES_OR_NO
from camel_core.log.events import Call, Citation
from camel_core.models.connection import Sampling
from camel_core.models.local.encoder_files import reader, reranker
from camel_core.patterns.role_play.guided.facts import NOT_FOUND
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.material import with_memory
from camel_core.text import paragraphs
from camel_core.workspace.ranking import ranked
from camel_core.workspace.search import Passage, index_of, labelled
from camel_core.workspace.words import language_of

# In characters, for one try at a question.
QUESTION_ROOM = 2200
# In characters. Left free, a model that finds no answer writes on for minutes.
LONGEST_ANSWER = 600
# Log odds that the passages answer a question. Between the two, that is in doubt.
ANSWERED_FROM, UNANSWERED_BELOW = 0.85, 0.2
# What stands in for the reader's logit where it cannot be asked.
USUAL_READER_SCORE = 3
# The reader's logits are about ten times as wide as a small chat model's.
READER_WEIGHT = 0.1
# As a logit of the reader's.
WORTH_A_TRY_FROM = 5


class Passages:
    def __init__(self, item: Item) -> None:
        self._item = item
        self._index = index_of(item.spec.files)

    @cached_property
    def are_english(self) -> bool:
        """The reranker and the reader know only English."""
        return bool(self._index.passages) and self._index.language.name == "english"

    def batches(self, room: int = QUESTION_ROOM) -> list[list[Passage]]:
        """Divides the likeliest passages among the tries. Each batch is in the order of the files."""
        index = self._index
        if sum(len(passage.text) for passage in index.passages) <= room * 1.5:
            return [index.passages]
        batches: list[list[Passage]] = [[]]
        for passage in ranked(self._item.asked, index, reranker()[0] if self.are_english else None):
            if sum(len(shown.text) for shown in batches[-1]) + len(passage.text) / 2 > room:
                batches.append([])
            batches[-1].append(passage)
        return [sorted(batch, key=lambda passage: passage.number) for batch in batches]

    @property
    def shown(self) -> list[Passage]:
        """The passages for this try at a question."""
        return self.batches()[1 if self._item.attempts and self.has_more else 0]

    @cached_property
    def has_more(self) -> bool:
        """Whether the next likeliest passages are worth a try. In most, a model would make an answer up."""
        if not (later := self.batches()[1:]):
            return False
        score = self._reader_score(later[0])
        return score is None or score >= WORTH_A_TRY_FROM

    def _reader_score(self, passages: list[Passage]) -> float | None:
        """Gives the reader's logit that one of the passages answers the question, if it can be asked."""
        question = self._item.instruction
        if not (self.are_english and language_of(question).name == "english" and (model := reader()[0])):
            return None
        return max(model.answerability(question, passage.text) for passage in passages)

    def answerability(self, citations: list[Citation]) -> Steps[float | None]:
        """Gives the log odds that the shown passages answer the question, by the AI user and the reader.

        Neither sees the answer, which would sway them. None if neither can be asked.
        """
        shown = self.shown
        if not any(cited.context.startswith(passage.text) for cited in citations for passage in shown):
            return None  # a larger assistant has read other passages
        # The reader looks at one passage at a time, so it cannot judge an answer that joins two.
        joins_passages = len({cited.context for cited in citations}) > 1
        score = self._reader_score(shown)
        if joins_passages and score is not None:
            score = max(score, 0)
        if not (yield GetProfile("user")).odds:
            return None if score is None else ANSWERED_FROM + score * READER_WEIGHT
        agent, cue = self.request("user")
        question = paragraphs(cue, self._item.prompts("guided/answerable"))
        call: Call = yield agent.ask(question, YES_OR_NO, unseen=True)
        return float(call.text) + (USUAL_READER_SCORE if score is None else score) * READER_WEIGHT

    def request(self, speaker: str) -> tuple[CAMELAgent, str]:
        """Makes an agent that is to answer from the shown passages, and gives it with the question.

        It is the same for both speakers, so that one local model reads the passages only once.
        """
        item, prompts = self._item, self._item.prompts
        role = item.spec.seats[speaker]
        agent = agent_from(prompts, "guided/reader_system", speaker, role, "guided/reader_examples")
        question = prompts("guided/question", question=item.asked)
        cue = paragraphs(labelled(self.shown, by_sentence=True), question)
        return agent, with_memory(agent, item.guided.conversation, cue)


def answer_sampling(passages: list[Passage]) -> Sampling:
    """Holds a reply to the labels of one or two sentences and then an answer, or to NOT FOUND.

    With the answer first, a small model names sentences that have nothing to do with it.
    """
    labels = " | ".join(f'"[{label}]"' for passage in passages for label in passage.labelled_sentences)
    answer = rf"/[^\s\[][^\[\n]{{0,{LONGEST_ANSWER}}}/"
    grammar = f'start: "{NOT_FOUND}" | LABEL (" " LABEL)? "\\n" {answer}\nLABEL: {labels}'
    return Sampling(0, max_tokens=400, grammar=grammar)
