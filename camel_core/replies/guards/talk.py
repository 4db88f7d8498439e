"""The guards of free dialogue, where the only labels are the speakers' names."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise, product

from camel_core.log.events import Flag
from camel_core.replies.fences import without_code
from camel_core.replies.guards.done_marker import find_done_marker
from camel_core.replies.guards.labels import is_introduced
from camel_core.replies.guards.likeness import SHORT_WORDS, same, words
from camel_core.replies.guards.names import is_listing, is_script, name_label, named_lines
from camel_core.replies.guards.result import GuardResult
from camel_core.workspace.words import sentences

# How many messages back a repeat is looked for.
MEMORY = 200


class TalkGuards:
    """Checks each reply against the messages accepted so far. `roles` maps each speaker to its name."""

    def __init__(self, roles: dict[str, str]) -> None:
        self._roles = roles
        # The speaker and text of each accepted message.
        self._history: list[tuple[str, str]] = []
        self._last_flags: dict[str, Collection[Flag]] = {}

    def accept(self, speaker: str, text: str, flags: Collection[Flag] = ()) -> None:
        """Records a message that has become part of the conversation."""
        self._history.append((speaker, text))
        self._last_flags[speaker] = flags

    def is_done(self, text: str) -> bool:
        return find_done_marker(text) is not None

    def read(self, speaker: str, text: str) -> GuardResult:
        """Checks a reply for another speaker's turn, and then for an echo or a repeat."""
        result = self._own_turn(self._roles[speaker], text)
        if result.fault or self.is_done(result.text):
            return result
        if fault := self._echo_or_repeat(speaker, result.text):
            # People do say a thing again, but not turn after turn.
            return replace(result, fault=fault, unsure=fault not in self._last_flags.get(speaker, ()))
        return result

    def _own_turn(self, role: str, text: str) -> GuardResult:
        """Removes the speaker's name from the start of a reply, and any script of the others' turns."""
        lines = named_lines(text, self._roles.values())
        has_own_name = bool(lines) and lines[0].start == 0 and lines[0].role == role
        start = lines[0].end if has_own_name else 0
        if has_own_name and len(lines) > 1 and is_introduced(text, lines[1].start):
            lines = lines[1:]  # the speaker's own name is no part of the list that it announces
        if lines and is_listing(text, lines):
            return GuardResult(text[start:] if lines[0].start > 0 else text)
        others = [line for line in lines if line.role != role]
        if not others:
            return self._mark_inline_turn(role, text[start:].strip())
        kept = text[start : others[0].start].strip()
        addresses_the_other = len(others) == 1 and kept.rstrip("*_").endswith((",", ";", "，"))
        if addresses_the_other and others[0].is_lower_case:  # "As for you,\nTeacher: buy the oak."
            return GuardResult(text[start:])
        if is_script(text, lines) and not addresses_the_other:
            return GuardResult(kept, repaired="overrun") if kept else GuardResult(text, "role_flip")
        return GuardResult(text, "overrun", unsure=True)

    def _mark_inline_turn(self, role: str, text: str) -> GuardResult:
        """Flags a reply in which "Name:" opens a later sentence. It is not cut, as a summary looks alike."""
        if not text:
            return GuardResult(text, "empty")
        names = [name_label(other) for other in self._roles.values() if other != role]
        for sentence, name in product(sentences(without_code(text))[1:], names):
            label = name.match(sentence)
            if label and not sentence[label.end() :][:1].islower():
                return GuardResult(text, marked="overrun")
        return GuardResult(text)

    def _echo_or_repeat(self, speaker: str, text: str) -> Flag | None:
        """Finds an exact echo or repeat. A short line counts only if it also answers the same words again."""
        recent = self._history[-MEMORY:]
        if not recent:
            return None
        _, previous = recent[-1]
        if len(words(text)) < SHORT_WORDS:
            for (_, question), (answerer, answer) in pairwise(recent):
                if answerer == speaker and same(answer, text) and same(question, previous):
                    return "repeat"
            return None
        if same(text, previous):  # a statement may confirm a question in its own words
            return "echo" if ("?" in text) == ("?" in previous) else None
        return "repeat" if any(same(text, earlier) for _, earlier in recent) else None
