"""A larger model gets the files whole while they fit its window, and tools for the rest."""

from dataclasses import replace
from datetime import date
from functools import cached_property

from camel_core.cast.material import under_material
from camel_core.cast.steps import Steps
from camel_core.checks.quotes import mark_for
from camel_core.log.events import Citation
from camel_core.log.result import fenced, with_marks_as
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.facts import with_not_found_restored
from camel_core.patterns.role_play.guided.material import Asking, Material, with_memory
from camel_core.patterns.role_play.guided.parts import notes_on_documents
from camel_core.patterns.role_play.guided.repairs import is_a_repair, project_check
from camel_core.patterns.role_play.guided.style import Exchange
from camel_core.text import paragraphs
from camel_core.tools.files import file_tools, lookup_tools
from camel_core.workspace.excerpts import format_rows, is_source, text_of, web_sources
from camel_core.workspace.paths import files_by_path
from camel_core.workspace.schema import schema_of
from camel_core.workspace.search import format_passages, index_of
from camel_core.workspace.shown import titles_and_remarks

SHARE_OF_THE_WINDOW = 0.6
# Of that room, the most for one table or one of the agents' files. A CSV file of theirs is seldom needed.
FILE_SHARE, CSV_SHARE = 0.2, 0.05
PASSAGES_SHOWN = 12
# A longer table is only queried.
MOST_ROWS_SHOWN = 200
# In characters, for the HTML of web pages. A longer one is read with a tool.
SOURCE_ROOM = 20_000


class WholeFiles(Material):
    def for_assistant(self) -> Steps[Asking]:
        """Sets up a request with the person's files, the conversation, the agents' own files and tools."""
        item, state = self.item, self.item.state
        agent, material = item.guided.agent("assistant"), ""
        if self._all_files is None and item.kind == "summary":
            material = yield from notes_on_documents(item, self._room, self.profile.count)
        elif self._all_files is None:
            material = self._likeliest_passages()
        exchanges = [with_not_found_restored(self._as_cited(past)) for past in item.guided.conversation]
        exchanges += [Exchange(item.asked, attempt.answer) for attempt in item.attempts]
        extras = self._agents_files()
        if item.kind == "code" and is_a_repair(item) and not item.attempts:
            check = yield from project_check(item)
            extras.append(self.prompts("guided/findings", findings="\n".join(check.lines)))
        tests = self.spec.tests and self.prompts("guided/tests", tests=fenced(self.spec.tests, "python"))
        today = self.prompts("guided/today", today=date.today())
        request = paragraphs(*extras, tests, today, self._file_instruction(), item.cue)
        cue = under_material(material, request, self.prompts)
        opening = self._all_files and under_material(self._all_files, "", self.prompts).strip()
        tools = {}
        if self.spec.files or item.kind == "code":
            # A table is cleaned again from its original.
            tools = lookup_tools(self.spec.files, None if item.kind == "clean" else state.files)
            tools |= file_tools(lambda: state.files, self.spec.files, self.spec.code_timeout)
        return Asking(agent, with_memory(agent, exchanges, cue, opening or ""), Sampling(0.2), tools)

    def for_reviewer(self, citations: list[Citation]) -> str:
        """Gives the files, and the tables' columns, which the assistant learns of from its query tool."""
        database = self.item.database
        schema = schema_of(database, self.item.asked) if database.tables else ""
        return paragraphs(self._likeliest_passages() if self._all_files is None else self._all_files, schema)

    @property
    def is_whole(self) -> bool:
        return self._all_files is not None

    def _as_cited(self, past: Exchange) -> Exchange:
        """Words an earlier answer as the model is to write the next: with citations, and with no query.

        A model copies its earlier answers. It would stop citing, and state figures before its query has run.
        """
        if not (past.citations or past.sql):
            return past
        passages = index_of(self.spec.files).passages
        marks = [mark_for(citation, passages) for citation in past.citations]
        queries = past.sql and self.prompts("guided/earlier_queries", sql=past.sql)
        instruction = paragraphs(past.instruction, queries)
        return replace(past, instruction=instruction, answer=with_marks_as(past.marked, marks))

    def _agents_files(self) -> list[str]:
        """Formats each short file that the agents wrote, except cleaned tables that `_all_files` covers."""
        cleaned = {table.file for table in self.item.database.cleaned.values()} if self._all_files else set()
        return [
            f"{path}, as it is now:\n{fenced(text)}"
            for path, text in self.item.state.files.items()
            if path not in cleaned and self._fits(text, CSV_SHARE if path.endswith(".csv") else FILE_SHARE)
        ]

    def _file_instruction(self) -> str:
        """Says which file the item is to be handed over as."""
        path, kind = self.item.requirement.path, self.item.kind
        if not path or kind == "query" or (kind == "code" and is_a_repair(self.item)):
            return ""
        form = kind if kind in ("code", "chart", "clean") else "document"
        return self.prompts(f"guided/{form}_file", path=path)

    @property
    def _room(self) -> int:
        return int(self.profile.likely_window * SHARE_OF_THE_WINDOW)

    def _fits(self, text: str, share: float = 1) -> bool:
        """Tells whether a text fits this share of the room for files."""
        return self.profile.count(text) <= self._room * share

    @cached_property
    def _all_files(self) -> str | None:
        """All the documents, the code and the short tables. None if they do not fit."""
        files = self.spec.files
        code = {file: path for path, file in files_by_path(files).items() if is_source(file)}
        code_names = {file.name for file in code}
        passages = [passage for passage in index_of(files).passages if passage.file not in code_names]
        parts = [format_passages(passages, with_labels=True), *web_sources(files, SOURCE_ROOM)]
        parts += [f"{path}:\n{fenced(text_of(file))}" for file, path in code.items()]
        for table in (table for table in self.item.database.tables if not table.is_in_text):
            if len(table.rows) <= MOST_ROWS_SHOWN and self._fits(rows := format_rows(table), FILE_SHARE):
                parts.append(self.prompts("guided/table_rows", table=table.name, file=table.file, rows=rows))
            if lines := titles_and_remarks(table):
                parts.append(f"Beside the table {table.name}, and not among its rows:\n{lines}")
        whole = paragraphs(*parts)
        return whole if self._fits(whole) else None

    def _likeliest_passages(self) -> str:
        """Shows the likeliest passages, where the documents do not fit whole."""
        passages = index_of(self.spec.files).search(self.item.asked, PASSAGES_SHOWN)
        return paragraphs(self.prompts("guided/only_part"), format_passages(passages, with_labels=True))
