"""A scene as it stands: what has been said, and what each of the cast has heard of it."""

import re
from collections.abc import Iterator

from camel_core.cast.prompts import prompts_for
from camel_core.checks.evidence import Line
from camel_core.log.events import Call, Message, Passed
from camel_core.log.model_choice import COACH
from camel_core.log.specs import SceneSpec
from camel_core.log.state import State, Turn
from camel_core.replies.guards.done_marker import find_done_marker

# The person, when they put a question from outside the cast.
HOST, HOST_NAME = "human", "Host"
COACH_NAME = "Coach"
_CARD_PLACEHOLDER = re.compile(r"\{\{(char|user)\}\}", re.I)


class Stage:
    """A scene's spec and log, as the cast sees them. Each turn makes one anew."""

    def __init__(self, spec: SceneSpec, state: State) -> None:
        self.spec = spec
        self.state = state
        self.prompts = prompts_for(spec)
        # The cast is not told the person's own account, which the coach gets.
        self.prompts.values["task"] = spec.situation or spec.task
        self.members = {member.name: member for member in spec.cast}
        self.names = list(self.members)
        self.dialogue = [turn for turn in state.history if self.is_on_stage(turn.message)]
        self.moves = list(filter(self.is_on_stage, state.moves))
        self.moves_since_ending = list(filter(self.is_on_stage, state.moves[state.moves_before_ending :]))
        # An answer to the host has a turn of 0, and takes nobody's place in a round.
        turns_taken = sum(move.turn > 0 for move in self.moves)
        finished_rounds, self.place_in_round = divmod(turns_taken, len(self.names))
        self.round = finished_rounds + 1

    def is_on_stage(self, move: Message | Passed) -> bool:
        """Whether a move is part of the scene. The person's talk with the coach is not."""
        if isinstance(move, Message) and move.to == [COACH]:
            return False
        return move.speaker == HOST or move.speaker in self.members

    def player_of(self, name: str) -> str:
        """Returns who plays a seat now: "model", "bot" or, also after a takeover, "me"."""
        return "me" if name in self.state.taken_over else self.members[name].played_by

    def others(self, name: str) -> list[str]:
        return [other for other in self.names if other != name]

    def fill_in_names(self, name: str, text: str) -> str:
        """Replaces a card's {{char}} with `name`, and {{user}} with the person's seat or else another."""
        partner = max(self.others(name), key=lambda other: self.members[other].played_by == "me")
        values = {"char": name, "user": partner}
        return _CARD_PLACEHOLDER.sub(lambda match: values[match[1].lower()], text)

    def speech(self, message: Message) -> str:
        """Returns what the others hear of a message: no done marker, and nothing of a bot's failure."""
        if "no_answer" in message.flags:
            return ""
        if self._is_from_a_bot(message):
            return "" if "empty" in message.flags else message.text
        return message.text if message.speaker == HOST else without_done_marker(message.text)

    def is_farewell(self, message: Message) -> bool:
        """Whether its speaker ended a message with the done marker, and so has no more to say."""
        if message.speaker == HOST or self._is_from_a_bot(message):
            return False
        if find_done_marker(message.text) is not None:
            return True
        # A model's marker is taken off its message, and is only in the reply that it came from.
        for event in reversed(self.state.events[: message.seq]):
            if isinstance(event, Call) and event.speaker == message.speaker:
                words = without_done_marker(event.text)
                return words != event.text and words.endswith(message.text)
        return False

    def _is_from_a_bot(self, message: Message) -> bool:
        member = self.members.get(message.speaker)
        return member is not None and member.played_by == "bot"

    def line(self, message: Message) -> str:
        """Formats a message as a line of a script: "Ann: Hello"."""
        return f"{_display_name(message)}: {self.speech(message) or self.prompts('scene/silence')}"

    @property
    def script(self) -> str:
        """The whole dialogue, a line for each message."""
        return "\n\n".join(self.line(turn.message) for turn in self.dialogue)

    @property
    def numbered_lines(self) -> list[Line]:
        """The dialogue for a judge, who cites messages by their numbers."""
        return [
            Line(number, _display_name(message), self.speech(message))
            for number, message in enumerate(self.state.messages, 1)
            if self.is_on_stage(message) and self.speech(message)
        ]

    def text_for_a_bot(self, messages: list[Message]) -> str:
        """Joins messages with no prompt of ours. They bear names only in a cast of more than two."""
        as_text = self.line if len(self.names) > 2 else self.speech
        return "\n\n".join(as_text(message) for message in messages if self.speech(message))

    def messages_of(self, name: str) -> list[Message]:
        """Returns a member's messages that have words in them."""
        messages = (turn.message for turn in self.dialogue)
        return [message for message in messages if message.speaker == name and self.speech(message)]

    def number_of(self, message: Message) -> int:
        """Returns a message's number in the transcript, counted from 1."""
        return sum(other.seq <= message.seq for other in self.state.messages)

    def exchanges(self, name: str, turn: int) -> Iterator[tuple[list[Message], Turn | None]]:
        """Yields (the messages that a member heard, its reply) for each turn. The last has no reply yet.

        `turn` is the round that the member is about to speak in.
        """
        unheard: list[Message] = []
        for past in self.dialogue:
            if past.message.speaker != name:
                unheard.append(past.message)
            elif self.speech(past.message):
                audible, unheard = self._hold_back_first_views(unheard, past.message.turn)
                yield audible, past
        audible, _ = self._hold_back_first_views(unheard, turn)
        yield audible, None

    def _hold_back_first_views(
        self, messages: list[Message], turn: int
    ) -> tuple[list[Message], list[Message]]:
        """Returns (heard now, held back). In an independent first round, nobody hears the others' views."""
        if self.spec.order != "independent" or turn != 1:
            return messages, []
        first_views = [message for message in messages if message.turn == 1]
        return [message for message in messages if message.turn != 1], first_views


def without_done_marker(text: str) -> str:
    """Returns the words before the done marker, or the text as it is if it has none."""
    position = find_done_marker(text)
    return text if position is None else text[:position].strip()


def _display_name(message: Message) -> str:
    return HOST_NAME if message.speaker == HOST else message.speaker
