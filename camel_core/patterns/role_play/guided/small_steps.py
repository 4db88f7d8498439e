"""A small model gets only what code has picked for the item: passages, a schema or one function."""

from dataclasses import replace
from functools import cached_property

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import under_material
from camel_core.cast.speaking import VARIED_TEMPERATURE
from camel_core.cast.steps import Steps, notify_once
from camel_core.checks.quotes import has_marks, without_quotes
from camel_core.log.events import Citation
from camel_core.log.result import MISSING, fenced
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.cleaning import cleaning_request
from camel_core.patterns.role_play.guided.code import module_of, tests_for
from camel_core.patterns.role_play.guided.facts import NOT_FOUND
from camel_core.patterns.role_play.guided.letters import letter_request
from camel_core.patterns.role_play.guided.material import Asking, Material, with_memory
from camel_core.patterns.role_play.guided.parts import notes_on_documents
from camel_core.patterns.role_play.guided.passages import AN_ANSWER, QUESTION_ROOM, Passages
from camel_core.patterns.role_play.guided.queries import (
    A_SENTENCE,
    A_STATEMENT,
    ANOTHER_STATEMENT,
    does_arithmetic,
    query_in,
    query_request,
    rankings,
    table_request,
)
from camel_core.patterns.role_play.guided.repairs import is_a_repair, repair_request
from camel_core.patterns.role_play.guided.style import LOOKUPS, Exchange
from camel_core.replies.fences import prose_of
from camel_core.text import paragraphs
from camel_core.workspace.database import database_of
from camel_core.workspace.excerpts import format_rows, web_sources
from camel_core.workspace.schema import schema_of
from camel_core.workspace.search import Passage, format_passages

# In characters, for a piece of work.
WORK_ROOM = 4000
# In tokens. A small model loses track of more at once.
PART_ROOM = 2500
MOST_ROWS_READ, MOST_ROWS_FOR_WORK = 50, 100
CORRECTIONS = 2
_AFTER_A_FUNCTION = ("\n```", "\nassert", "\nprint", "\n#", "\nif ")
_AN_INDENTED_BODY = r"start: /\n {4}[a-z#](?s:.*)/"


class SmallSteps(Material):
    reviews_unaided = False

    def for_assistant(self) -> Steps[Asking]:
        """Sets up the narrow request that the item's kind has."""
        kind = self.item.kind
        if kind == "question":
            for problem in self._passages.encoder_problems:
                yield from notify_once(self.item.state, problem)
            yield from self._passages.reword_if_poorly_matched()
        if kind == "summary":
            room = min(PART_ROOM, (self.profile.window or 2 * PART_ROOM) // 2)
            asking = self._work((yield from notes_on_documents(self.item, room, self.profile.count)))
        elif kind == "work":
            asking = (yield from self._letter()) or self._work(self.for_reviewer([]))
        elif kind == "code" and is_a_repair(self.item):
            asking = yield from repair_request(self.item)
        elif kind == "code":
            asking = self._code()
        elif kind == "clean":
            asking = cleaning_request(self.item)
        elif kind in ("query", "chart"):
            asking = yield from self._query()
        else:
            asking = self._question()
        if self.item.attempts and kind not in (*LOOKUPS, "chart"):
            asking.sampling = _varied(asking.sampling)
        return asking

    def for_reviewer(self, citations: list[Citation]) -> str:
        """Returns the passages, tables and web pages that a writer is shown.

        An answer with citations, code, a chart and a cleaned table are reviewed without them.
        """
        if citations or self.item.kind in ("code", "chart", "clean"):
            return ""
        passages = format_passages(self._passages_for_work, with_labels=True)
        return paragraphs(passages, self._tables_for_work(), *web_sources(self.spec.files, WORK_ROOM))

    def _tables_for_work(self) -> str:
        """Returns what a writer is told of the tables.

        After queries, that is their rankings and the units. Else it is the rows if they fit, or the schema.
        """
        database = self.item.database
        sheets = [table for table in database.current if not table.is_in_text]
        if any(line.kind == "query" for line in self.item.state.requirements):
            # The writer has the queries' answers, and would only misread the rows.
            columns = [column for table in sheets for column in table.columns if column.unit]
            units = {f"{column.heading} is in {column.unit}." for column in columns}
            return paragraphs(*rankings(self.item), *sorted(units), self.prompts("guided/report"))
        short = [table for table in sheets if len(table.rows) <= MOST_ROWS_FOR_WORK]
        rows = paragraphs(*(f"{table.file}:\n{format_rows(table)}" for table in short))
        if not sheets or 0 < len(rows) <= WORK_ROOM:
            return rows
        return schema_of(database, self.item.asked)

    def with_sources(self, answer: str) -> str:
        """Adds the labels of the supporting passages, such as [S1], to a question's answer that has none."""
        has_labels = has_marks(answer)
        if self.item.kind != "question" or answer.startswith(NOT_FOUND) or has_labels:
            return answer
        return answer + "".join(f" [{label}]" for label in self._passages.labels_for(answer))

    @property
    def is_whole(self) -> bool:
        return self._passages.fit_whole(WORK_ROOM)

    @property
    def has_more(self) -> bool:
        return self._passages.has_more

    @cached_property
    def _passages_for_work(self) -> list[Passage]:
        return self._passages.for_writing(WORK_ROOM)

    def _letter(self) -> Steps[Asking | None]:
        """Asks for the first version of a letter, if the item is one and the person has given texts."""
        item = self.item
        is_a_report = any(line.kind == "chart" for line in item.state.requirements)
        is_a_revision = item.requirement.path in item.state.files and not item.attempts
        if not (item.requirement.path and self._passages_for_work) or is_a_report or is_a_revision:
            return None
        return (yield from letter_request(item, self._passages_for_work, self.profile))

    @cached_property
    def _passages(self) -> Passages:
        return Passages(self.item)

    @cached_property
    def short_table(self) -> str:
        tables = self.item.database.current
        if self.item.kind == "chart" or len(tables) != 1 or len(tables[0].rows) > MOST_ROWS_READ:
            return ""
        rows = format_rows(tables[0])
        return rows if len(rows) <= QUESTION_ROOM else ""

    def _question(self) -> Asking:
        """Asks for one sentence that answers the question from the likeliest passages."""
        agent, cue = self._passages.request("assistant")
        # A retry with new passages gets no feedback, since that was about the old ones.
        has_new_passages = bool(self.item.attempts) and self.has_more
        feedback = "" if has_new_passages else self.item.feedback
        cue = paragraphs(cue, self.item.rule_list, feedback)
        return Asking(agent, cue, AN_ANSWER, tools=None)

    def _query(self) -> Steps[Asking]:
        """Asks for an SQL query.

        If the table is short, a retry reads the answer off it instead, unless this is the first
        correction of a failed query or the answer needs arithmetic.
        """
        item = self.item
        agent, cue = yield from query_request(item, "assistant")
        if not item.attempts:
            return Asking(agent, cue, A_STATEMENT, tools=None)
        last = item.attempts[-1]
        has_failed = last.verdict.check.passed is False
        is_first_correction = has_failed and len(item.attempts) == 1
        needs_arithmetic = not has_failed and does_arithmetic(query_in(last.answer))
        if self.short_table and not (is_first_correction or needs_arithmetic):
            return Asking(*table_request(item, "assistant", self.short_table), A_SENTENCE, tools=None)
        if len(item.attempts) > CORRECTIONS:  # a small model goes on copying its faulty query
            return Asking(agent, f"{cue}\n{self.prompts('guided/own_query')}", ANOTHER_STATEMENT, tools=None)
        if has_failed:
            agent.remember(cue, last.answer)
            cue = self.prompts("guided/query_again", findings=" ".join(last.verdict.check.lines[:1]))
        return Asking(agent, cue, A_STATEMENT if is_first_correction else _varied(A_STATEMENT), tools=None)

    def _work(self, material: str) -> Asking:
        """Asks for a piece of writing or advice, after its material."""
        item, guided = self.item, self.item.guided
        # A system prompt that the person wrote has another name, and so is kept.
        prompt_name = guided.prompt_name("assistant").replace("assistant_system", "writer_system")
        agent = CAMELAgent(guided.system_prompt("assistant", prompt_name), role=self.spec.assistant)
        whole_request, exchanges = self._heard_by_the_writer()
        # Where the item is the whole task, the writer would otherwise be shown it twice.
        is_the_whole_task = guided.request == item.text
        context = "" if is_the_whole_task else self.prompts("guided/one_part", request=whole_request)
        request = item.cue
        if item.text == guided.task:
            request = paragraphs(item.text, item.added_rule_list, item.feedback)
        cue = under_material(material, request, self.prompts)
        return Asking(agent, with_memory(agent, exchanges, cue, context), Sampling(0.3))

    def _heard_by_the_writer(self) -> tuple[str, list[Exchange]]:
        """Returns the person's whole request and the exchanges so far, less what a writer would only copy.

        A summary's writer is told of no question, since it would answer them all, with or without a source.
        """
        request, conversation = self.item.guided.request, self.item.guided.conversation
        if self.item.kind == "summary":
            questions = [line.text for line in self.item.state.requirements if line.kind == "question"]
            request = without_quotes(request, questions)
            conversation = [past for past in conversation if past.instruction not in questions]
        charts = {line.text for line in self.item.state.requirements if line.kind == "chart"}
        return request, [_for_a_writer(past) for past in conversation if past.instruction not in charts]

    def _code(self) -> Asking:
        """Asks for code afresh, with only the error. Shown its own faulty code, a small model copies it."""
        item, requirement = self.item, self.item.requirement
        agent = CAMELAgent(self.prompts("guided/coder_system"), role=self.spec.assistant)
        tests, module, stub = tests_for(item), module_of(item), requirement.material
        if stub and not item.guided.notes:  # the stub is the whole task
            context = [fenced(stub, "python")]
        else:
            context = [item.guided.request, module and f"{requirement.path}:\n{fenced(module, 'python')}"]
            context += [schema_of(database_of(self.spec.files), item.asked)]
        function, path = requirement.function, requirement.path
        what = f"the function {function}" if function else f"the whole of {path}"
        cue = paragraphs(
            *context,
            tests and self.prompts("guided/tests", tests=fenced(tests, "python")),
            item.cue,
            self.prompts("guided/write_code", what=what),
        )
        sampling = Sampling(0, prefill="```python\n", stop=("\n```",))
        if function:
            sampling = replace(sampling, prefill=f"```python\n{stub}", stop=_AFTER_A_FUNCTION)
        if stub:
            sampling = replace(sampling, grammar=_AN_INDENTED_BODY)
        return Asking(agent, cue, sampling, tools=None)


def _for_a_writer(past: Exchange) -> Exchange:
    """Returns an earlier exchange without its queries, and with no answer if that was a guess."""
    if past.is_a_guess:
        return Exchange(past.instruction, MISSING)
    return replace(past, answer=prose_of(past.answer)) if past.queried else past


def _varied(sampling: Sampling) -> Sampling:
    """Raises the temperature, so that another try does not come out the same."""
    return replace(sampling, temperature=VARIED_TEMPERATURE)
