"""Reads documents that are too long for one request in parts, and joins the notes on them."""

from collections.abc import Callable

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import under_material
from camel_core.cast.steps import Steps
from camel_core.log.events import Call
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.item import Item
from camel_core.text import paragraphs
from camel_core.workspace.search import index_of

# The notes on a part are at most this share of its length, so that each round shortens the whole.
NOTES_SHARE = 0.1


def notes_on_documents(item: Item, room: int, count: Callable[[str], int]) -> Steps[str]:
    """Gives the documents in at most `room` tokens: as they are, or as notes on every part."""
    texts, place = [], None
    for passage in index_of(item.spec.files).passages:
        texts.append(passage.text if passage.place == place else f"From {passage.place}:\n{passage.text}")
        place = passage.place
    system = item.prompts.system(item.prompts("guided/notes_system"))
    reader = CAMELAgent(system, role=item.spec.assistant)
    cap = int(room * NOTES_SHARE)
    request = item.prompts("guided/notes_request", instruction=item.asked, words=min(cap // 3, 800))
    while len(parts := _in_parts(texts, room, count)) > 1:
        notes = []
        for part in parts:
            call: Call = yield reader.ask(
                under_material(part, request, item.prompts), Sampling(0, max_tokens=cap)
            )
            notes.append(call.text)
        if sum(map(count, notes)) >= sum(map(count, texts)):  # it copies, and would go on for ever
            return paragraphs(*notes)
        texts = notes
    return paragraphs(*parts)


def _in_parts(texts: list[str], room: int, count: Callable[[str], int]) -> list[str]:
    """Joins texts, in order, into parts of at most `room` tokens."""
    parts: list[list[str]] = []
    used = room  # so that the first text opens a part
    for text in texts:
        size = count(text) + 1
        if used + size > room:
            parts.append([])
            used = 0
        parts[-1].append(text)
        used += size
    return [paragraphs(*part) for part in parts]
