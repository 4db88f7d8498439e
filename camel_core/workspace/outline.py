"""Keeps track of the headings that a reader is under, and names a section by them."""

from collections.abc import Iterator, Sequence

from camel_core.text import shorten
from camel_core.workspace.contents import Section

LONGEST_PARENT = 60


class Outline:
    """The headings that are open at some point in a document, such as a chapter's and a clause's."""

    def __init__(self) -> None:
        self._by_level: dict[int, str] = {}

    def enter(self, heading: str, level: int) -> tuple[str, ...]:
        """Opens a heading, closes any at its level or below, and returns all that are now open."""
        self._by_level = {above: text for above, text in self._by_level.items() if above < level}
        self._by_level[level] = shorten(heading, LONGEST_PARENT)
        return tuple(self._by_level.values())


def placed_sections(sections: Sequence[Section]) -> Iterator[tuple[Section, str]]:
    """Yields a file's sections, each with its place under the headings above it: "Gold plan > Excess".

    The file's title, a heading above all the others, is left out of the places below it.
    A heading with no text of its own is skipped if the next section's place names it.
    """
    has_a_title = len({section.headings[0] for section in sections if section.headings}) == 1
    parents = [section.headings[1 if has_a_title else 0 : -1] for section in sections]
    for at, section in enumerate(sections):
        next_parents = parents[at + 1] if at + 1 < len(sections) else ()
        if not (section.text == section.where and section.text in next_parents):
            yield section, " > ".join(filter(None, [*parents[at], section.where]))
