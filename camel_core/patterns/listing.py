"""Asking an agent for a numbered list, and taking in what came of it."""

import json
from typing import NamedTuple

from camel_core.cast.prompts import Prompts
from camel_core.log.state import Turn
from camel_core.models.connection import Sampling
from camel_core.replies.guards.likeness import same
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.lists import edited_items, list_items

# What a step of a plan usually takes.
ITEM_TOKENS = 24
_ABBREVIATION = r"(St|Mt|Dr|Mr|Mrs|Ms|vs|e\.g|i\.e|U\.S)\."
# One sentence on one line. It starts with no markup and has no colon, or small models write headings.
SENTENCE = rf"/[^\s*#:.\-\"'(\[]([^\n*:.!?。]|\.[0-9]|{_ABBREVIATION}){{10,170}}[.。]/"


def one_of(listed: str) -> str:
    """A grammar's choice among words that commas part, each with a space after it."""
    return " | ".join(json.dumps(f"{word.strip()} ") for word in listed.split(","))


def list_of(count: int, prompts: Prompts, start: int = 1) -> Sampling:
    """Holds a local model to exactly `count` one-sentence items.

    Each opens with a verb that words can satisfy: told to "buy" or "file", a small model only says it will.
    """
    item = SENTENCE if prompts.language else f"({one_of(prompts('guided/verbs'))}) {SENTENCE}"
    rest = " ".join(f'"\\n{number}." " " ITEM' for number in range(start + 1, start + count))
    grammar = f'start: " " ITEM {rest}\nITEM: {item}'
    return Sampling(temperature=0.15, prefill=f"{start}.", grammar=grammar, fresh=True, max_tokens=60 * count)


def read_list(text: str) -> GuardResult:
    return GuardResult(text, None if list_items(text) else "empty")


class Item(NamedTuple):
    text: str
    by_person: bool = False


def items_in(turn: Turn, plain_lines: bool = True) -> list[Item]:
    message = turn.message
    if not message.by_person:
        return [Item(text) for text in list_items(message.text, plain_lines)]
    reply = next((call.text for call in reversed(turn.work.calls) if call.speaker == message.speaker), "")
    offered = list_items(reply, plain_lines)
    return [Item(text, text not in offered) for text in edited_items(message.text, reply, plain_lines)]


def new_items(turn: Turn, known: list[str], plain_lines: bool = True) -> list[str]:
    """A model's repeats are left out. A person's are meant."""
    added: list[str] = []
    for item in items_in(turn, plain_lines):
        earlier = known if turn.message.by_person else known + added
        if item.by_person or not any(same(item.text, other) for other in earlier):
            added.append(item.text)
    return added


def ranking_of(items: list[str]) -> Sampling:
    """Holds a local model to naming the two most urgent items, in their own words."""
    quoted = [json.dumps(item, ensure_ascii=False) for item in items]
    orders = (
        f'{first} "\\n2. " ({" | ".join(other for other in quoted if other != first)})' for first in quoted
    )
    return Sampling(temperature=0.2, prefill="1.", grammar=f'start: " " ({" | ".join(orders)})')
