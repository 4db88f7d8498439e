"""The guards of free dialogue, where the only labels are the speakers' names."""

import re
from collections.abc import Collection
from dataclasses import replace

from camel_core.log.events import Flag
from camel_core.replies.fences import without_blocks, without_code
from camel_core.replies.guards.courtesy import only_courtesy
from camel_core.replies.guards.done_marker import find_verdict
from camel_core.replies.guards.labels import is_introduced, name_label
from camel_core.replies.guards.likeness import same_words, words
from camel_core.replies.guards.progress import Progress
from camel_core.replies.guards.result import GuardResult

# A shorter line, such as "No, thank you", can rightly be said twice.
SHORT_LINE_WORDS = 5
_SPOKEN = re.compile(r"[?!？！]|^[\"“«]|\b(?:I|[Yy]our?|[Ww]e|[Mm][ey])\b")
_NEXT_SENTENCE = re.compile(r"(?<=[.!?…])[\"”]? +|(?<=[。！？])")


class TalkGuards:
    def __init__(self, roles: dict[str, str], task: str = "") -> None:
        self._roles = roles
        self.progress = Progress(task)
        self._last_flags: dict[str, Collection[Flag]] = {}

    def accept(self, speaker: str, text: str, flags: Collection[Flag] = ()) -> None:
        self.progress.said.append(text)
        self._last_flags[speaker] = flags

    def is_done(self, text: str) -> bool:
        return find_verdict(text) is not None

    def read(self, speaker: str, text: str) -> GuardResult:
        result = self._own_part(self._roles[speaker], text)
        if result.fault or self.is_done(kept := result.text):
            return result
        if fault := self._said_before(kept):
            # People do say a thing again, but not turn after turn.
            return replace(result, fault=fault, unsure=fault not in self._last_flags.get(speaker, ()))
        said = self.progress.said
        if len(said) > 1 and all(map(only_courtesy, [kept, *said[-2:]])):
            return GuardResult(text, "repeat")
        return self.progress.judge(result, kept)

    def _own_part(self, own: str, text: str) -> GuardResult:
        """A line for each party may be a summary. A script of the other's words is cut off."""
        prose = without_blocks(text)
        others = [
            label
            for role in self._roles.values()
            if role != own
            for label in name_label(role).finditer(prose)
        ]
        lines = sorted([*others, *name_label(own).finditer(prose)], key=re.Match.start)
        start = lines[0].end() if lines and lines[0].start() == 0 and lines[0] not in others else 0
        if not others:
            return self._within_lines(own, text[start:]) if text[start:].strip() else GuardResult("", "empty")
        # The speaker's own name may stand before the summary.
        listed = lines[1:] if start and is_introduced(text, lines[1].start()) else lines
        entries = [text[label.end() :].lstrip().partition("\n")[0] for label in listed]
        if not any(label["direction"] for label in listed):
            reported = all(words(entry) and not _SPOKEN.search(entry) for entry in entries)
            is_one_each = len(others) < len(listed) <= len(self._roles)
            if (is_introduced(text, listed[0].start()) and (reported or is_one_each)) or (
                reported and is_one_each and all(entry[0].islower() for entry in entries)
            ):
                return GuardResult(text if listed is lines else text[start:])
            if reported and is_one_each and all(len(words(entry)) > 1 for entry in entries):
                return GuardResult(text, marked="overrun")
        kept = text[start : min(map(re.Match.start, others))].strip()
        if kept and not any(label["direction"] for label in others) and len(others) == 1:
            # A name in the middle of the speaker's sentence addresses the other.
            leads_in = kept.rstrip("*_").endswith(tuple(",;:，："))
            goes_on = text[others[0].end() :].lstrip()[:1].islower()
            if leads_in or (goes_on and others[0] is lines[-1]):
                return GuardResult(text[start:], marked=None if leads_in and goes_on else "overrun")
        return GuardResult(kept, repaired="overrun") if kept else GuardResult(text, "role_flip")

    def _within_lines(self, own: str, text: str) -> GuardResult:
        """The other's name may open a sentence of a script or of a summary, so nothing is cut."""
        prose = without_code(text)
        rests = [prose[gap.end() : gap.end() + 200] for gap in _NEXT_SENTENCE.finditer(prose)]
        others = [name_label(role) for role in self._roles.values() if role != own]
        entries = [rest[label.end() :] for rest in rests for name in others if (label := name.match(rest))]
        return GuardResult(text, marked=None if all(entry[:1].islower() for entry in entries) else "overrun")

    def _said_before(self, text: str) -> Flag | None:
        """Only word for word: one changed word can be a counter-offer."""
        said = self.progress.said
        if not said or len(words(text)) < SHORT_LINE_WORDS:
            return None
        if same_words(text, said[-1]):
            return "echo" if ("?" in text) == ("?" in said[-1]) else None
        return "repeat" if any(same_words(text, earlier) for earlier in said[-200:]) else None
