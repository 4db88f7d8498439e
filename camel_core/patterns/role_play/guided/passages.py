"""Picks the passages that a small model is shown, finds its answer's sources, and has it judge them.

The reranker and the reader are small local encoders: one scores passages, the other picks an answer's words.
"""

from dataclasses import replace
from functools import cached_property
from itertools import islice
from math import inf
from typing import TYPE_CHECKING

from camel_core.cast.agent import CAMELAgent, agent_from
from camel_core.cast.steps import GetProfile, Steps
from camel_core.checks.quotes import find_quote
from camel_core.log.events import Call, Citation
from camel_core.models.connection import YES_OR_NO, Sampling
from camel_core.models.local.encoder_files import reader, reranker
from camel_core.patterns.role_play.guided.facts import with_not_found_restored
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.material import with_memory
from camel_core.patterns.role_play.guided.queries import A_SENTENCE
from camel_core.patterns.role_play.guided.style import Exchange
from camel_core.text import paragraphs
from camel_core.workspace.ranking import best_first, ranked, relevance, supporting_labels
from camel_core.workspace.search import Passage, format_passages, index_of
from camel_core.workspace.words import is_english, language_of

if TYPE_CHECKING:
    from camel_core.models.local.encoders import Reranker

# In characters, for one try at a question.
QUESTION_ROOM = 2200
# In the reranker's logits. A passage that is further behind the likeliest only costs time, and misleads.
FAR_BEHIND = 7
# The multilingual reranker's logits lie closer together.
FAR_BEHIND_IN_OTHER_LANGUAGES = 4
# In the reranker's logits. Below this, the likeliest passage may only share some words with the question.
WELL_MATCHED = 5
SEARCHER = "Searcher"
A_REWORDING = replace(A_SENTENCE, max_tokens=40)
TITLE_WORDS = 12
# Left free, a model that finds no answer writes on for minutes.
AN_ANSWER = Sampling(0, max_tokens=400, grammar=r"start: /\S[^\n]{0,600}/")
# Log odds that the passages answer a question. Between the two, that is in doubt.
ANSWERED_MIN_ODDS, UNANSWERED_MAX_ODDS = 0.3, -1.0
# No passage states a figure that had to be worked out, so its odds are lower even when it is right.
MADE_UP_MAX_ODDS = -3.0
# What stands in for the reader's logit where it cannot be asked, and the most that it counts for.
USUAL_READER_SCORE = SUREST_READER_SCORE = 5
# The reader's logits are about ten times as wide as a small chat model's.
READER_WEIGHT = 0.1
# What it adds to the odds when the words that the reader picks are in the answer.
AGREEMENT = 0.7
# So many of the likeliest passages are ranked again with the reader's logit, which counts this much and
# at most so far either way.
PASSAGES_READ, READER_WEIGHT_IN_RANKING, WIDEST_READER_SCORE = 14, 0.25, 10
OPENING_PASSAGES = 2


def _size(passages: list[Passage]) -> int:
    return sum(len(passage.text) for passage in passages)


def _as_many_as_fit(passages: list[Passage], room: int) -> list[Passage]:
    """Takes the first passages, for as long as at least half of the next one fits."""
    taken: list[Passage] = []
    for passage in passages:
        if _size(taken) + len(passage.text) / 2 > room:
            break
        taken.append(passage)
    return taken


def _merged(rankings: list[dict[Passage, float]]) -> dict[Passage, float]:
    """Scores each passage by how far it is behind the best, in the ranking where it does best. Best first."""
    merged: dict[Passage, float] = {}
    for scores in rankings:
        best = max(scores.values())
        for passage, score in scores.items():
            merged[passage] = max(score - best, merged.get(passage, -inf))
    return best_first(merged)


class Passages:
    """The passages of the documents, ranked for one item."""

    def __init__(self, item: Item) -> None:
        self._item = item
        self._index = index_of(item.spec.files)

    def _is_all_english(self, text: str) -> bool:
        """Whether the documents and this text are in English, the only language of the reader."""
        return self._index.is_english and is_english(text)

    def _reranker_for(self, text: str) -> "Reranker | None":
        return reranker(self._is_all_english(text))[0]

    @property
    def encoder_problems(self) -> list[str]:
        """Why any helper model that a question needs cannot be used."""
        if self._is_all_english(self._item.asked):
            return [problem for _, problem in (reranker(), reader()) if problem]
        _, problem = reranker(for_english=False)
        return [problem] if problem else []

    def fit_whole(self, room: int) -> bool:
        """Whether the documents are so little longer than `room` that nothing is worth leaving out."""
        return _size(self._index.passages) <= room * 1.5

    @property
    def _relevance(self) -> dict[Passage, float]:
        return relevance(self._item.asked, self._index, self._reranker_for(self._item.asked))

    def reword_if_poorly_matched(self) -> Steps[None]:
        """Has the question put in a document's words, if no passage matches it well. Only the search uses it.

        People ask about "paying late" where a contract says "overdue amounts".
        """
        asked, prompts = self._item.asked, self._item.prompts
        # Asked to reword another language, a small model often translates it.
        if self.fit_whole(QUESTION_ROOM) or not (self._is_all_english(asked) and reranker()[0]):
            return
        if max(self._relevance.values()) >= WELL_MATCHED:
            return
        first = self._index.passages[0]
        title = " ".join((first.heading or first.text).split()[:TITLE_WORDS])
        system, examples = "guided/rewording_system", "guided/rewording_examples"
        agent = agent_from(prompts, system, "planner", SEARCHER, examples)
        yield agent.ask(prompts("guided/rewording", title=title, question=asked), A_REWORDING, unseen=True)

    @property
    def _rewordings(self) -> list[str]:
        """The searcher's latest rewording of the question in this try, as a list of one, or an empty list."""
        pending = self._item.guided.pending
        is_answered = pending and pending[-1].message.speaker == "assistant"
        work = pending[-1].work if is_answered else self._item.state.work
        return [call.text for call in work.calls if call.role == SEARCHER and call.text.strip()][-1:]

    @cached_property
    def _tries(self) -> tuple[list[Passage], list[Passage]]:
        """The passages for a question's first try and for its second, the likeliest first."""
        if self.fit_whole(QUESTION_ROOM):
            return self._index.passages, []
        asked = self._item.asked
        margin = FAR_BEHIND if self._is_all_english(asked) else FAR_BEHIND_IN_OTHER_LANGUAGES
        rankings = [self._relevance]
        rankings += [relevance(words, self._index, self._reranker_for(asked)) for words in self._rewordings]
        scores = self._with_the_readers_scores(_merged(rankings))
        least = max(scores.values()) - margin
        first = _as_many_as_fit([passage for passage in scores if scores[passage] >= least], QUESTION_ROOM)
        return first, _as_many_as_fit([passage for passage in scores if passage not in first], QUESTION_ROOM)

    def _with_the_readers_scores(self, scores: dict[Passage, float]) -> dict[Passage, float]:
        """Ranks the likeliest passages again, higher if the reader finds an answer in them.

        The reranker tells what a passage is about, and not whether it has the very fact.
        """
        rescored = {}
        for passage in islice(scores, PASSAGES_READ):
            if not (reading := self._reading([passage])):
                return scores
            reader_score = min(max(reading[0], -WIDEST_READER_SCORE), WIDEST_READER_SCORE)
            rescored[passage] = scores[passage] + READER_WEIGHT_IN_RANKING * reader_score
        return best_first(rescored)

    def for_writing(self, room: int) -> list[Passage]:
        """Picks `room` characters of passages to write from: short files whole, then the passages like them.

        A request such as "write about my complaint" has none of the words that the search needs.
        """
        if self.fit_whole(room):
            return self._index.passages
        index, by_file = self._index, dict[str, list[Passage]]()
        for passage in index.passages:
            by_file.setdefault(passage.file, []).append(passage)
        chosen: list[Passage] = []
        for passages in sorted(by_file.values(), key=_size):
            if _size(chosen + passages) <= room / 2:
                chosen += passages
        if not chosen:
            return sorted(_as_many_as_fit(list(self._relevance), room), key=lambda passage: passage.number)
        search_text = paragraphs(self._item.asked, *(passage.text for passage in chosen))
        # A document's opening names its parties.
        openings = [passage for passages in by_file.values() for passage in passages[:OPENING_PASSAGES]]
        found = ranked(search_text, index, self._reranker_for(search_text))
        for passage in [*openings[: 2 * OPENING_PASSAGES + len(chosen)], *found]:
            if passage not in chosen and _size([*chosen, passage]) <= room:
                chosen.append(passage)
        return sorted(chosen, key=lambda passage: passage.number)

    @property
    def shown(self) -> list[Passage]:
        """The passages for this try. The likeliest is last: a small model heeds what is near the question."""
        first, second = self._tries
        if self.fit_whole(QUESTION_ROOM):
            return first
        return (second if self._item.attempts and self.has_more else first)[::-1]

    @cached_property
    def has_more(self) -> bool:
        """Whether the next likeliest passages seem to hold the answer, and so are worth a second try."""
        _, second = self._tries
        if not second:
            return False
        score, _ = self._reading(second) or (SUREST_READER_SCORE, "")  # with no reader, they are tried
        return score >= SUREST_READER_SCORE

    @property
    def is_a_long_shot(self) -> bool:
        """Whether this try has the next likeliest passages, with no reader to vouch for them."""
        return bool(self._item.attempts) and self.has_more and not self._reading(self.shown)

    def _reading(self, passages: list[Passage]) -> tuple[float, str] | None:
        """Returns the reader model's best logit for an answer, and that answer. None with no reader."""
        question = self._item.instruction
        if not (self._is_all_english(question) and (model := reader()[0])):
            return None
        return max(model.answer(question, paragraphs(passage.header, passage.text)) for passage in passages)

    def labels_for(self, answer: str) -> list[str]:
        """Returns the labels of the shown sentences that back an answer, as a small model cites badly."""
        asked = self._item.asked
        model = self._reranker_for(f"{asked} {answer}")
        return supporting_labels(asked, answer, self.shown, self._index, model)

    def support(self, answer: str, citations: list[Citation]) -> Steps[float | None]:
        """Gives the log odds that the shown passages answer the question, by the AI user and the reader.

        Neither sees the answer, which would sway them. None if they cannot tell.
        """
        shown = self.shown
        if not any(cited.context.startswith(passage.text) for cited in citations for passage in shown):
            return None  # a larger assistant has read other passages
        reading = self._reading(shown)
        reader_score, reader_answer = reading or (USUAL_READER_SCORE, "")
        reader_odds = min(reader_score, SUREST_READER_SCORE) * READER_WEIGHT
        if reader_score > 0 and find_quote(reader_answer, answer):
            reader_odds += AGREEMENT
        if not (yield GetProfile("user")).gives_odds:
            return ANSWERED_MIN_ODDS + reader_odds if reading else None
        agent, cue = self.request("user")
        question = paragraphs(cue, self._item.prompts("guided/answerable"))
        call: Call = yield agent.ask(question, YES_OR_NO, unseen=True)
        odds = float(call.text) + reader_odds
        # Asked whether a question is answered, a small model says No where the answer is No.
        if odds < UNANSWERED_MAX_ODDS and reader_score > 0 and (yield from self._asks_for_yes_or_no()):
            return None
        return odds

    def _asks_for_yes_or_no(self) -> Steps[bool]:
        """Asks the AI user whether the question is one that is answered by yes or no."""
        item, prompts = self._item, self._item.prompts
        agent = CAMELAgent(prompts("guided/yes_or_no_system"), speaker="user", role=item.spec.user)
        cue = prompts("guided/yes_or_no", question=item.instruction)
        call: Call = yield agent.ask(cue, YES_OR_NO, unseen=True)
        return float(call.text) > 0

    def request(self, speaker: str) -> tuple[CAMELAgent, str]:
        """Makes an agent that is to answer from the shown passages, and gives it with the question.

        It is the same for both speakers, so that one local model reads the passages only once.
        """
        item, prompts, passages = self._item, self._item.prompts, format_passages(self.shown)
        role = item.spec.seats[speaker]
        agent = agent_from(prompts, "guided/reader_system", speaker, role, "guided/reader_examples")
        question = prompts("guided/question", question=item.asked)
        exchanges = [
            Exchange(prompts("guided/question", question=exchange.instruction), exchange.answer)
            for exchange in map(with_not_found_restored, item.guided.conversation)
        ]
        # Short documents stay with the first question, to be read once. A long talk would push them out.
        is_a_short_talk = sum(len(exchange.answer) for exchange in exchanges) <= QUESTION_ROOM
        if self.fit_whole(QUESTION_ROOM) and is_a_short_talk:
            first_question = exchanges[0].instruction if exchanges else question
            cue = with_memory(agent, exchanges, question, opening=paragraphs(first_question, passages))
        else:
            cue = with_memory(agent, exchanges, paragraphs(question, passages, question))
        # Left to itself, a small model answers in the language of the passages, or of our prompts.
        language = language_of(item.asked, likely=self._index.language.name).name
        if language != "english" and not item.spec.language:
            cue += " " + prompts("guided/question_language", language=language.title())
        return agent, cue
