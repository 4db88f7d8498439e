"""Has a small planner classify a request by itself. Within a plan, it calls most things plain work."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.log.events import Call, ItemKind, Requirement
from camel_core.patterns.schemas import json_sampling, one_of, record
from camel_core.replies.loose_json import structured
from camel_core.text import shorten

# The prompt's word for each kind of item.
_WORDS: dict[str, str] = {
    "query": "figures",
    "chart": "chart",
    "clean": "spreadsheet",
    "question": "answer",
    "summary": "summary",
    "work": "text",
}
LINES_SHOWN, LONGEST_LINE = 4, 150


class _Reply(BaseModel):
    wants: str
    version: str


class Intent(NamedTuple):
    # None for words that ask for nothing, such as thanks.
    kind: ItemKind | None
    # Whether it is for a new version of something that the person has been given.
    is_a_change: bool


def classify_request(
    words: str, earlier: Sequence[Requirement], kinds: Sequence[ItemKind], prompts: Prompts
) -> Steps[Intent | None]:
    """Asks the planner what the person's words want: a chart, figures, a text and so on, new or changed.

    `earlier` is the checklist so far, and `kinds` are the kinds of item that the run's files allow.
    Returns None if the reply cannot be read.
    """
    offered: dict[str, ItemKind | None] = {_WORDS[kind]: kind for kind in kinds if kind in _WORDS}
    offered["nothing"] = None
    files = [name for name, kind in (("spreadsheet", "query"), ("document", "question")) if kind in kinds]
    given = [
        f"- {_WORDS.get(line.kind, 'text')}: {shorten(line.text, LONGEST_LINE)}"
        for line in earlier
        if line.is_an_item
    ]
    request = prompts(
        "guided/classify_request",
        files=", ".join(files) or "none",
        given="\n".join(given[-LINES_SHOWN:]) or "-",
        message=words,
    )
    examples = prompts.examples("guided/classify_examples", in_any_language=True)
    planner = CAMELAgent(
        prompts("guided/classify_system"), speaker="planner", role="Planner", examples=examples
    )
    schema = record({"wants": one_of(list(offered)), "version": one_of(["changed", "new"])})
    call: Call = yield planner.ask(request, json_sampling(schema, max_tokens=30), unseen=True)
    reply = structured(call.text, _Reply)
    if not reply or reply.wants not in offered:
        return None
    return Intent(offered[reply.wants], reply.version == "changed")
