"""A small model gets only what code has picked for the item: passages, a schema or one function."""

import json
from dataclasses import replace
from functools import cached_property

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import after
from camel_core.cast.speaking import VARIED_TEMPERATURE
from camel_core.cast.steps import Steps
from camel_core.log.events import Citation, Notice
from camel_core.log.result import fenced
from camel_core.models.connection import Sampling
from camel_core.models.local.reranker_files import reranker
from camel_core.patterns.role_play.guided.code import module_of, tests_for
from camel_core.patterns.role_play.guided.facts import NOT_FOUND
from camel_core.patterns.role_play.guided.material import Asking, Material, with_memory
from camel_core.patterns.role_play.guided.parts import notes_on_documents
from camel_core.patterns.role_play.guided.queries import query_request
from camel_core.text import paragraphs
from camel_core.workspace.database import database_of
from camel_core.workspace.excerpts import rows_of
from camel_core.workspace.ranking import ranked
from camel_core.workspace.schema import schema_of
from camel_core.workspace.search import Passage, index_of, labelled

# In characters, for one try at a question and for a piece of work.
QUESTION_ROOM, WORK_ROOM = 2200, 4000
# In tokens. A small model loses track of more at once.
PART_ROOM = 2500
_AFTER_A_FUNCTION = ("\n```", "\nassert", "\nprint", "\n#", "\nif ")


class SmallSteps(Material):
    def for_assistant(self) -> Steps[Asking]:
        kind = self.item.kind
        told = [event.text for event in self.item.state.events if isinstance(event, Notice)]
        if kind in ("question", "work") and self._reranks and (why := reranker()[1]) and why not in told:
            yield Notice(text=why)
        if kind == "summary":
            room = min(PART_ROOM, (self.profile.window or 2 * PART_ROOM) // 2)
            asking = self._work((yield from notes_on_documents(self.item, room, self.profile.count)))
        elif kind == "work":
            asking = self._work(self.for_reviewer([]))
        else:
            asking = {"question": self._question, "query": self._query, "code": self._code}[kind]()
        if self.item.attempts and kind != "question":  # or it would write the same again
            asking.sampling = replace(asking.sampling, temperature=VARIED_TEMPERATURE)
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
        return len(self.item.attempts) + 1 < len(self._batches(QUESTION_ROOM))

    @cached_property
    def _reranks(self) -> bool:
        """The reranker knows only English."""
        index = index_of(self.spec.files)
        return bool(index.passages) and index.language.name == "english"

    def _batches(self, room: int) -> list[list[Passage]]:
        """Divides the likeliest passages among the tries. Each batch is in the order of the files."""
        index = index_of(self.spec.files)
        if sum(len(passage.text) for passage in index.passages) <= room * 1.5:
            return [index.passages]
        batches: list[list[Passage]] = [[]]
        for passage in ranked(self.item.asked, index, reranker()[0] if self._reranks else None):
            if sum(len(shown.text) for shown in batches[-1]) + len(passage.text) / 2 > room:
                batches.append([])
            batches[-1].append(passage)
        return [sorted(batch, key=lambda passage: passage.number) for batch in batches]

    def _question(self) -> Asking:
        item, batches = self.item, self._batches(QUESTION_ROOM)
        passages = batches[min(len(item.attempts), len(batches) - 1)]
        agent = CAMELAgent(
            self.prompts.system(self.prompts("guided/reader_system")), role=self.spec.assistant
        )
        question = self.prompts("guided/question", question=item.asked)
        feedback = item.feedback if len(item.attempts) >= len(batches) else ""
        cue = paragraphs(labelled(passages), question, item.rule_list, feedback)
        sampling = Sampling(0, max_tokens=600, grammar=_answer_grammar(passages))
        return Asking(agent, with_memory(agent, item.guided.conversation, cue), sampling, tools=None)

    def _query(self) -> Asking:
        agent, cue = query_request(self.item, "assistant")
        for attempt in self.item.attempts[-1:]:
            agent.remember(cue, attempt.answer)
            cue = self.prompts("guided/query_again", findings=" ".join(attempt.verdict.check.lines))
        grammar = r'start: /[^`]+/ "```"'
        return Asking(
            agent, cue, Sampling(0, 400, prefill="```sql\n", grammar=grammar), tools=None
        )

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
        """Shown its own faulty code, a small model copies it. So it gets only the error, and starts afresh."""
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


def _answer_grammar(passages: list[Passage]) -> str:
    """Holds a reply to one or two real sentences with their labels, and then the answer. Or to NOT FOUND."""
    marks = []
    for passage in passages:
        sentences = (
            json.dumps(f"{' '.join(text.split())}”]", ensure_ascii=False) for text in passage.sentences
        )
        marks.append(f'"[S{passage.number}: “" ({" | ".join(sentences)})')
    return f'start: "{NOT_FOUND}" | MARK (" " MARK)? "\\n" /[^\\s\\[][^\\[]*/\nMARK: {" | ".join(marks)}'
