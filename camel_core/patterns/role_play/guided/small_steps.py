"""A small model gets only what code has picked for the item: passages, a schema or one function."""

import json
from dataclasses import replace
from functools import cached_property

from camel_core.cast.agent import CAMELAgent, agent_from
from camel_core.cast.material import after
from camel_core.cast.speaking import VARIED_TEMPERATURE
from camel_core.cast.steps import Steps
from camel_core.log.events import Citation, Notice
from camel_core.log.result import fenced
from camel_core.models.connection import Sampling
from camel_core.models.local.encoder_files import reader, reranker
from camel_core.patterns.role_play.guided.code import module_of, tests_for
from camel_core.patterns.role_play.guided.facts import NOT_FOUND
from camel_core.patterns.role_play.guided.item import LOOKUPS
from camel_core.patterns.role_play.guided.material import Asking, Material, with_memory
from camel_core.patterns.role_play.guided.parts import notes_on_documents
from camel_core.patterns.role_play.guided.queries import A_SENTENCE, A_STATEMENT, query_request, table_request
from camel_core.text import paragraphs
from camel_core.workspace.database import database_of
from camel_core.workspace.excerpts import rows_of
from camel_core.workspace.ranking import ranked
from camel_core.workspace.schema import schema_of
from camel_core.workspace.search import Passage, index_of, labelled
from camel_core.workspace.words import language_of, words_of

# In characters, for one try at a question and for a piece of work.
QUESTION_ROOM, WORK_ROOM = 2200, 4000
# In tokens. A small model loses track of more at once.
PART_ROOM = 2500
MOST_ROWS_READ = 50
# In characters, before its quotes. Left free, a model that finds no answer writes on for minutes.
LONGEST_ANSWER = 600
_AFTER_A_FUNCTION = ("\n```", "\nassert", "\nprint", "\n#", "\nif ")


class SmallSteps(Material):
    weighs_queries = False

    def for_assistant(self) -> Steps[Asking]:
        kind = self.item.kind
        if kind == "question" and self._is_english:
            told = [event.text for event in self.item.state.events if isinstance(event, Notice)]
            for _, why in reranker(), reader():
                if why and why not in told:
                    yield Notice(text=why)
        if kind == "summary":
            room = min(PART_ROOM, (self.profile.window or 2 * PART_ROOM) // 2)
            asking = self._work((yield from notes_on_documents(self.item, room, self.profile.count)))
        elif kind == "work":
            asking = self._work(self.for_reviewer([]))
        else:
            asking = {"question": self._question, "query": self._query, "code": self._code}[kind]()
        if self.item.attempts and kind not in LOOKUPS:
            asking.sampling = _varied(asking.sampling)
        return asking

    def for_reviewer(self, citations: list[Citation]) -> str:
        if citations or self.item.kind == "code":
            return ""
        database = database_of(self.spec.files)
        rows = paragraphs(
            *(f"{table.file}:\n{rows_of(table)}" for table in database.tables if not table.rows[100:])
        )
        tables = rows if 0 < len(rows) <= WORK_ROOM else schema_of(database)
        return paragraphs(labelled(self._batches(WORK_ROOM)[0]), tables)

    @property
    def is_whole(self) -> bool:
        return self._batches(WORK_ROOM) == [index_of(self.spec.files).passages]

    @property
    def has_more(self) -> bool:
        later = self._batches(QUESTION_ROOM)[len(self.item.attempts) + 1 :]
        return bool(later) and self._read([passage.text for passage in later[0]]) != ""

    def second_reading(self, citations: list[Citation]) -> str | None:
        cited = [citation.context for citation in citations]
        return self._read(list(dict.fromkeys([*cited, *(passage.text for passage in self._shown)])))

    def _read(self, texts: list[str]) -> str | None:
        question = self.item.instruction
        if not (self._is_english and language_of(question).name == "english" and (model := reader()[0])):
            return None
        best = max(model.answer(question, text) for text in texts)
        return best.words if best.score >= 0 else ""

    @property
    def _shown(self) -> list[Passage]:
        """The passages for this try at a question."""
        batches = self._batches(QUESTION_ROOM)
        return batches[min(len(self.item.attempts), len(batches) - 1)]

    @cached_property
    def short_table(self) -> str:
        tables = database_of(self.spec.files).tables
        if len(tables) != 1 or len(tables[0].rows) > MOST_ROWS_READ:
            return ""
        return rows if len(rows := rows_of(tables[0])) <= QUESTION_ROOM else ""

    @cached_property
    def _is_english(self) -> bool:
        """The reranker and the reader know only English."""
        index = index_of(self.spec.files)
        return bool(index.passages) and index.language.name == "english"

    def _batches(self, room: int) -> list[list[Passage]]:
        """Divides the likeliest passages among the tries. Each batch is in the order of the files."""
        index = index_of(self.spec.files)
        if sum(len(passage.text) for passage in index.passages) <= room * 1.5:
            return [index.passages]
        batches: list[list[Passage]] = [[]]
        for passage in ranked(self.item.asked, index, reranker()[0] if self._is_english else None):
            if sum(len(shown.text) for shown in batches[-1]) + len(passage.text) / 2 > room:
                batches.append([])
            batches[-1].append(passage)
        return [sorted(batch, key=lambda passage: passage.number) for batch in batches]

    def _question(self) -> Asking:
        item, passages = self.item, self._shown
        agent = agent_from(
            self.prompts, "guided/reader_system", "assistant", self.spec.assistant, "guided/reader_examples"
        )
        question = self.prompts("guided/question", question=item.asked)
        # What was wrong with an answer from other passages would only mislead.
        feedback = "" if self._batches(QUESTION_ROOM)[1:] else item.feedback
        cue = paragraphs(labelled(passages), question, item.rule_list, feedback)
        sampling = Sampling(0, max_tokens=600, grammar=_answer_grammar(passages))
        return Asking(agent, with_memory(agent, item.guided.conversation, cue), sampling, tools=None)

    def _query(self) -> Asking:
        """A query that has failed is corrected. One that a second look disputes is worked out afresh."""
        item = self.item
        failed = [attempt for attempt in item.attempts[-1:] if attempt.verdict.check.passed is False]
        is_corrected = len(item.attempts) == len(failed)
        if self.short_table and not is_corrected:
            return Asking(*table_request(item, "assistant", self.short_table), A_SENTENCE, tools=None)
        agent, cue = query_request(item, "assistant")
        for attempt in failed:
            agent.remember(cue, attempt.answer)
            cue = self.prompts("guided/query_again", findings=" ".join(attempt.verdict.check.lines[:1]))
        return Asking(agent, cue, A_STATEMENT if is_corrected else _varied(A_STATEMENT), tools=None)

    def _work(self, material: str) -> Asking:
        item, guided = self.item, self.item.guided
        name = guided.prompt_name("assistant").replace("assistant_system", "writer_system")
        agent = CAMELAgent(guided.system_prompt("assistant", name), role=self.spec.assistant)
        # Shown the whole task beside its only item, it would read it twice.
        context = (
            "" if guided.request == item.text else self.prompts("guided/one_part", request=guided.request)
        )
        cue = after(
            material,
            item.cue if item.text != guided.task else paragraphs(item.text, item.feedback),
            self.prompts,
        )
        return Asking(agent, with_memory(agent, guided.conversation, cue, context), Sampling(0.3))

    def _code(self) -> Asking:
        """Asks for code afresh, with only the error. Shown its own faulty code, a small model copies it."""
        item, wanted = self.item, self.item.requirement
        agent = CAMELAgent(self.prompts("guided/coder_system"), role=self.spec.assistant)
        tests, module = tests_for(item), module_of(item)
        if wanted.material and not item.guided.notes:  # the stub says all
            context = [fenced(wanted.material, "python")]
        else:
            context = [item.guided.request, module and f"{wanted.path}:\n{fenced(module, 'python')}"]
            context += [schema_of(database_of(self.spec.files))]
        what = f"the function {wanted.function}" if wanted.function else f"the whole of {wanted.path}"
        cue = paragraphs(
            *context,
            tests and self.prompts("guided/tests", tests=fenced(tests, "python")),
            item.cue,
            self.prompts("guided/write_code", what=what),
        )
        sampling = Sampling(0, prefill="```python\n", stop=("\n```",))
        if wanted.function:
            sampling = replace(sampling, prefill=f"```python\n{wanted.material}", stop=_AFTER_A_FUNCTION)
        if wanted.material:
            sampling = replace(sampling, grammar=r"start: /\n {4}[a-z#](?s:.*)/")
        return Asking(agent, cue, sampling, tools=None)


def _varied(sampling: Sampling) -> Sampling:
    """Keeps another try from being the same again."""
    return replace(sampling, temperature=VARIED_TEMPERATURE)


def _answer_grammar(passages: list[Passage]) -> str:
    """Holds a reply to an answer and then one or two real sentences with their labels. Or to NOT FOUND."""
    marks = []
    for passage in passages:
        sentences = [" ".join(text.split()) for text in passage.sentences if words_of(text)]
        if not sentences:
            continue
        choices = " | ".join(json.dumps(f"{sentence}”]", ensure_ascii=False) for sentence in sentences)
        marks.append(f'"[S{passage.number}: “" ({choices})')
    answer = rf"/[^\s\[][^\[\n]{{0,{LONGEST_ANSWER}}}/"
    return f'start: "{NOT_FOUND}" | {answer} MARK (" " MARK)?\nMARK: {" | ".join(marks)}'
