"""Lines that open with a speaker's name, and whether they are a list about the speakers or a script."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from camel_core.replies.fences import without_blocks
from camel_core.replies.guards.labels import Labels, is_introduced


class NamedLine(NamedTuple):
    """A line that opens with a name. `start` and `end` are the decorated name's, and `entry` follows it."""

    role: str
    start: int
    end: int
    entry: str
    # Whether the name is in brackets or has a stage direction.
    is_staged: bool

    @property
    def is_sentence(self) -> bool:
        return self.entry.rstrip('"”»」*_)').endswith(tuple(".!?…。！？"))

    @property
    def is_speech(self) -> bool:
        """Whether the entry asks, exclaims or opens a quotation."""
        return any(mark in self.entry for mark in "?!？！") or self.entry.startswith(tuple('"“«「'))

    @property
    def is_lower_case(self) -> bool:
        """Whether the entry goes on from the name in lower case, as in "Seller: delivers by May"."""
        return self.entry[:1].islower()

    @property
    def is_value(self) -> bool:
        """Whether the entry is like that of a form, as in "Seller: Ann Lee"."""
        return not (self.is_sentence or self.is_lower_case)


def name_label(role: str) -> re.Pattern[str]:
    """Matches a name that opens a line: "Seller:", "**Seller (sighs):**", "[Seller]:", "<Seller> Yes"."""
    direction = r"(?P<direction> ?[*_]*(?:[(\[（][^\n:]{1,60}[)\]）]|, [^\n:.,]{1,20}))?"
    name = rf"(?P<bracket>[\[<({{【])?[*_]{{0,3}}(?:the )?{re.escape(role)}[*_]{{0,3}}"
    close = r"[\]>)}】][*_]*"
    before_a_capital = r"(?= +(?-i:[^\W\da-z]))"
    # A name needs a colon, unless it is in brackets and a capital follows.
    ending = rf"(?(bracket)(?:{close}{before_a_capital}|[:：]{close}|(?:{close})?[:：])|[:：])"
    return re.compile(
        rf"^[ \t*_#]*{name}(?:{close}(?= ?\())?{direction}[*_]*{ending}[*_]*[ \t]*", re.I | re.M
    )


def named_lines(text: str, roles: Iterable[str]) -> list[NamedLine]:
    """Returns the lines outside code that open with one of these names, in order."""
    prose, lines = without_blocks(text), []
    for role in set(roles):
        for label in name_label(role).finditer(prose):
            entry = text[label.end() :].lstrip().partition("\n")[0].strip()
            is_staged = bool(label["bracket"] or label["direction"])
            lines.append(NamedLine(role, label.start(), label.end(), entry, is_staged))
    return sorted(lines, key=lambda line: line.start)


def is_listing(text: str, lines: list[NamedLine]) -> bool:
    """Whether the lines are a list about the speakers, as in a receipt or a summary, and not their turns."""
    introduced = is_introduced(text, lines[0].start)
    if len(lines) == 1:
        if introduced:
            return lines[0].is_value or lines[0].is_lower_case
        return lines[0].is_value and _is_beside_a_field(text, lines)
    if introduced and not _has_a_second_turn(lines):
        return True
    if any(line.is_speech for line in lines):
        return False
    if all(line.is_lower_case for line in lines) or any(line.is_value for line in lines):
        return True
    return _is_beside_a_field(text, lines)


def is_script(text: str, lines: list[NamedLine]) -> bool:
    """Whether lines that are no listing are surely turns of a conversation that the speaker made up."""
    if is_introduced(text, lines[0].start) or any(line.is_value for line in lines):
        return False
    if _has_a_second_turn(lines) or any(line.is_staged or line.is_speech for line in lines):
        return True
    return len(lines) == 1 and not lines[0].is_lower_case


def _has_a_second_turn(lines: list[NamedLine]) -> bool:
    """Whether any name opens more than one line."""
    return len({line.role for line in lines}) < len(lines)


def _is_beside_a_field(text: str, lines: list[NamedLine]) -> bool:
    """Whether a line such as "Price: 300" stands just above, among or just below these."""
    start_of_line_above = text[: lines[0].start].rstrip().rfind("\n") + 1
    text_below = text[lines[-1].end :].lstrip().partition("\n")[2].lstrip()
    start_of_line_below = len(text) - len(text_below)
    starts = {line.start for line in lines}
    fields = [label for label in Labels().find(text) if label.kind == "other" and label.start not in starts]
    return any(start_of_line_above <= field.start <= start_of_line_below for field in fields)
