"""The two ways to answer a question: a guided run of the studio, and one call to the same model."""

import io
import json
import re
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from benchmarks.common import models
from camel_core import StudioError, cli
from camel_core.cast.calling import CallListener, call
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.engine.connections import tuned
from camel_core.log.attachments import Attachment
from camel_core.log.events import Usage
from camel_core.models.connect import named_connection
from camel_core.models.connection import Sampling
from camel_core.models.local.encoder_files import reranker
from camel_core.workspace.contents import Table
from camel_core.workspace.database import database_of
from camel_core.workspace.query_errors import QueryError
from camel_core.workspace.ranking import ranked
from camel_core.workspace.reading import attach
from camel_core.workspace.search import index_of

SEED = 1
PASSAGES = 4
QUERY_PROMPT = "Answer the question with a single SQLite query. Return just the columns that it asks for."
PASSAGES_PROMPT = (
    'Use only the numbered sentences. Write "Sentence:" and the number of the one that answers the question, '
    'then "Answer:" and a short answer. Write 0 as the number if no sentence answers this very question.'
)
# Caps, openings, stops and grammars hold for a local model. A hosted one goes by the prompt.
A_QUERY = Sampling(0, max_tokens=160, prefill="```sql\n", stop=(";", "```"))
A_PIECE_OF_WRITING = Sampling(0, max_tokens=400)


@dataclass(frozen=True)
class Citation:
    file: str
    quote: str
    query: str = ""


@dataclass
class Answer:
    result: str = ""
    # Of each check: met, unmet or unchecked.
    statuses: list[str] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    # Those read anew, and those written.
    tokens: int = 0
    seconds: float = 0
    # Why there is no answer, if the model or a file failed.
    error: str = ""

    @property
    def is_met(self) -> bool:
        return set(self.statuses) == {"met"}


def studio(question: str, files: dict[str, str], model: str) -> Answer:
    """Runs `camel-studio play` in this process, where a local model stays loaded."""
    command = ["play", "--assistant=Analyst", "--user=Client", f"--task={question}"]
    command += [f"--model={model}", f"--seed={SEED}", "--json", *(f"--file={name}" for name in files)]
    output, errors = io.StringIO(), io.StringIO()
    # The agents see a file's name as it is typed, so it must have no folder in it.
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, text in files.items():
            Path(name).write_bytes(text.encode())
        with redirect_stdout(output), redirect_stderr(errors):
            code = cli.main(command)
    if code == 130:
        raise KeyboardInterrupt
    if code:
        return Answer(error=errors.getvalue().strip())
    record = json.loads(output.getvalue())
    return Answer(
        record["result"] or "",
        [check["status"] for check in record["checks"]],
        [Citation(cited["file"], cited["quote"], cited.get("query", "")) for cited in record["citations"]],
        _new_tokens(Usage.model_validate(record["usage"])),
    )


def one_call(question: str, files: dict[str, str], model: str) -> Answer:
    """Answers with a query for tables, from the best passages for documents, and else from nothing."""
    try:
        chat = _Chat(model)
        # With a path they differ from the studio's, so neither gains from the other's reading or ranking.
        attached = [attach(name, text.encode(), path=name) for name, text in files.items()]
        if not files:
            answer = Answer(chat.reply([HumanMessage(question)], A_PIECE_OF_WRITING))
        elif all(name.endswith(".csv") for name in files):
            answer = _from_tables(question, attached, chat)
        else:
            answer = _from_passages(question, attached, chat)
    except StudioError as error:
        return Answer(error=str(error))
    answer.tokens = chat.tokens
    return answer


class _Chat:
    """Calls a model with the studio's own retries and allowance for thinking, and counts the tokens."""

    def __init__(self, model: str) -> None:
        self._connection = named_connection(model)
        self._models = models(model, SEED)
        self.tokens = 0

    def reply(self, messages: list[BaseMessage], sampling: Sampling) -> str:
        request = tuned(Request("assistant", "Analyst", messages, sampling), self._models, self._connection)
        result = call(self._connection, request, Prompts(), CallListener())
        assert result
        self.tokens += _new_tokens(result.call.usage)
        return result.call.text


def _new_tokens(usage: Usage) -> int:
    return usage.total - (usage.cached_tokens or 0)


def _from_tables(question: str, files: list[Attachment], chat: _Chat) -> Answer:
    """Asks for a query, and once more if it fails or finds nothing."""
    database = database_of(files)
    schema = "\n".join(map(_create_statement, database.tables))
    messages = [SystemMessage(QUERY_PROMPT), HumanMessage(f"{schema}\n\nQuestion: {question}")]
    for _ in range(2):
        query = _query_in(chat.reply(messages, A_QUERY))
        try:
            rows = database.query(query).rows
        except QueryError as error:
            fault = str(error)
        else:
            if rows:
                return Answer("\n".join(", ".join(map(str, row)) for row in rows))
            fault = "The query found no rows."
        messages += [AIMessage(f"```sql\n{query}\n```"), HumanMessage(f"{fault} Write a better query.")]
    return Answer(statuses=["unmet"])


def _create_statement(table: Table) -> str:
    """Describes a table, with up to three values of each column."""
    lines = [f"CREATE TABLE {table.name} ("]
    for position, column in enumerate(table.columns):
        values = dict.fromkeys(row[position] for row in table.rows if row[position] is not None)
        examples = [repr(value)[:30] for value in list(values)[:3]]
        lines.append(f"  {column.name}, -- {', '.join(examples)}")
    return "\n".join([*lines, ");"])


def _query_in(reply: str) -> str:
    """Returns the first fenced block, which may be left open, or the whole reply if it has none."""
    if "```" in reply:
        reply = reply.split("```")[1].partition("\n")[2]
    return reply.strip()


def _from_passages(question: str, files: list[Attachment], chat: _Chat) -> Answer:
    """Asks for an answer, and for the sentence of the best passages that it rests on."""
    index = index_of(files)
    passages = ranked(question, index, reranker(index.is_english)[0])
    sentences = [
        Citation(passage.file, text) for passage in passages[:PASSAGES] for text in passage.sentences
    ]
    listing = "\n".join(f"{number}. {sentence.quote}" for number, sentence in enumerate(sentences, 1))
    choices = " | ".join(f'"{number}"' for number in range(len(sentences) + 1))
    grammar = r'start: "Sentence: " NUMBER "\nAnswer: " /[^\n]+/' + f"\nNUMBER: {choices}"
    reply = chat.reply(
        [SystemMessage(PASSAGES_PROMPT), HumanMessage(f"{listing}\n\nQuestion: {question}")],
        Sampling(0, max_tokens=50, grammar=grammar),
    )
    choice, _, answer = reply.partition("Answer:")
    number = re.search(r"\d+", choice)
    if not number or not 1 <= int(number[0]) <= len(sentences):
        return Answer(statuses=["unmet"])
    cited = sentences[int(number[0]) - 1]
    # The studio's result has its quote too, and the published words may be only there.
    return Answer(f'{answer.strip()}\n"{cited.quote}"', citations=[cited])
