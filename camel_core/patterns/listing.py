"""Reading the list that an agent wrote, or that the person edited."""

from typing import NamedTuple

from camel_core.log.state import Turn
from camel_core.replies.guards.likeness import same
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.lists import edited_items, list_items

# The usual length of a step of a plan.
ITEM_TOKENS = 24


def read_list(text: str) -> GuardResult:
    """Guards a reply that must be a list: one with no items counts as empty."""
    return GuardResult(text, None if list_items(text) else "empty")


class Item(NamedTuple):
    text: str
    by_person: bool = False


def items_in(turn: Turn, plain_lines: bool = True) -> list[Item]:
    """Reads the items of a turn's message. With `plain_lines`, unmarked lines count if there is no list."""
    message = turn.message
    if not message.by_person:
        return [Item(text) for text in list_items(message.text, plain_lines)]
    # The person has edited a model's reply. The items that it did not have are theirs.
    reply = next((call.text for call in reversed(turn.work.calls) if call.speaker == message.speaker), "")
    model_items = list_items(reply, plain_lines)
    edited = edited_items(message.text, reply, plain_lines)
    return [Item(text, by_person=text not in model_items) for text in edited]


def new_items(turn: Turn, known: list[str], plain_lines: bool = True) -> list[str]:
    """Returns a turn's items without the model's duplicates, also of `known`. The person's are all kept."""
    added: list[str] = []
    for item in items_in(turn, plain_lines):
        earlier = known if turn.message.by_person else known + added
        if item.by_person or not any(same(item.text, other) for other in earlier):
            added.append(item.text)
    return added
