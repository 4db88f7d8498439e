"""The studio, and the two baselines that it must beat."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import bm25s
from langchain_core.exceptions import ContextOverflowError

from benchmarks.briefs.briefs import Brief
from benchmarks.common import models, run
from camel_core.log.attachments import Attachment
from camel_core.log.events import Check, Citation, Usage
from camel_core.log.specs import RolePlaySpec
from camel_core.models.connect import chat_model


@dataclass(frozen=True)
class Delivery:
    result: str
    checks: list[Check] = field(default_factory=list)
    module: str = ""
    usage: Usage = field(default_factory=Usage)
    too_long: bool = False


def studio(brief: Brief, model: str) -> Delivery:
    spec = RolePlaySpec.model_validate(
        {"assistant": brief.assistant, "user": brief.user, "task": brief.task, "tests": brief.tests}
        | {"turns": 12, "models": models(model, 1)}
    )
    files = [Attachment.of(name, brief.binary.get(name, text.encode())) for name, text in brief.files.items()]
    done = run(spec.but(files=files), background=False)
    return Delivery(done.result or "", done.checks, done.files.get(brief.module, ""), done.usage)


def one_call(brief: Brief, model: str) -> Delivery:
    given = brief.files | ({"My tests": brief.tests} if brief.tests else {})
    request = "\n\n".join([*(f"## {name}\n\n{text}" for name, text in given.items()), brief.task])
    messages = [("system", f"Your role: {brief.assistant}. Answer briefly and exactly."), ("human", request)]
    try:
        reply = chat_model(model).invoke(messages, temperature=0, max_tokens=1000 if brief.module else 500)
    except ContextOverflowError:
        return Delivery("", too_long=True)
    usage = Usage()
    if counts := reply.usage_metadata:
        cached = counts.get("input_token_details", {}).get("cache_read")
        usage = Usage(
            input_tokens=counts["input_tokens"], cached_tokens=cached, output_tokens=counts["output_tokens"]
        )
    return Delivery(reply.text, module=definitions(reply.text) if brief.module else "", usage=usage)


def definitions(reply: str) -> str:
    """A reply's imports, constants and functions, so that a cut-off end or a wrong demo spoils no others."""
    kept = []
    for piece in re.split(r"\n(?=[^\s)\]}#])", reply):
        with suppress(SyntaxError, IndexError):
            match ast.parse(piece).body[0]:
                case ast.FunctionDef() | ast.Import() | ast.ImportFrom() | ast.Assign():
                    kept.append(f"try: exec({piece!r})\nexcept Exception: pass")
    return "\n".join(kept)


def search_alone(brief: Brief, model: str) -> Delivery:
    """It is handed the questions one by one, and quotes the best sentence for each."""
    sentences = [
        Citation(file=name, quote=" ".join(sentence.split()))
        for name, text in brief.files.items()
        for sentence in re.split(r"(?<=\D[.?!])\s+|(?<=\d\d\d\.)\s+|\n\n|\n(?=- |\d+\. )", text)
        if sentence.strip()
    ]
    index = bm25s.BM25()
    index.index(bm25s.tokenize([one.quote for one in sentences], show_progress=False), show_progress=False)
    asks = [question.ask for question in brief.questions]
    found, _ = index.retrieve(bm25s.tokenize(asks, show_progress=False), k=1, show_progress=False)
    best = {ask: sentences[row[0]] for ask, row in zip(asks, found, strict=True)}
    return Delivery(
        "\n\n".join(f"**{ask}**\n{one.quote}" for ask, one in best.items()),
        [
            Check(source="search", text=ask, passed=None, lines=[], citations=[one])
            for ask, one in best.items()
        ],
    )


METHODS: dict[str, Callable[[Brief, str], Delivery]] = {
    "studio": studio,
    "one call": one_call,
    "search alone": search_alone,
}
