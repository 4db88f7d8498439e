"""A run as a judge and plain code read it."""

import json
import re
from typing import NamedTuple

from camel_core.log.events import Message, ToolResult
from camel_core.log.model_choice import COACH
from camel_core.log.specs import SceneSpec
from camel_core.log.transcript import Entry, Transcript

_PREPARING = "specifier", "planner"


class Line(NamedTuple):
    """One thing that was said or done. `message` is its number, or 0 if it is no message."""

    message: int
    name: str
    text: str

    @property
    def place(self) -> str:
        return f"Message {self.message}" if self.message else self.name

    def __str__(self) -> str:
        """Writes it for the judge, so that no text can close the conversation or pass for another speaker."""
        text = re.sub(r"(?i)<(?=[^\w<]*conversation)", "‹", f"{self.name}: {self.text}")
        return "\n    ".join(text.splitlines())


def lines_of(run: Transcript) -> list[Line]:
    """Returns a run's messages, tool calls and result.

    The specifier's and planner's promises are left out, and so is the talk with a coach about the scene.
    """
    lines = []
    for item in run.items:
        if isinstance(item, ToolResult):
            lines.append(_tool_line(item))
        elif isinstance(item, Entry) and item.message:
            message = item.message
            is_with_the_coach = COACH in (message.speaker, *message.to)
            if not (message.speaker in _PREPARING or is_with_the_coach or "no_answer" in message.flags):
                lines.append(Line(item.number, _name(message), message.text))
    result = _result(run)
    if result and all(line.text != result for line in lines):
        lines.append(Line(0, "The result", result))
    return lines


def _tool_line(call: ToolResult) -> Line:
    """Describes a call to one of the run's tools, or one that the person's bot has reported."""
    arguments = json.dumps(call.arguments, ensure_ascii=False)
    bot = call.details.get("called_by")
    if not bot:
        return Line(0, f"The tool {call.tool}", f"{arguments}\n{call.output}")
    outcome = f" It gives: {call.output}" if call.output else ""
    return Line(0, "A tool call", f"{bot} calls the tool {call.tool} with {arguments}.{outcome}")


def _name(message: Message) -> str:
    """Names a speaker as "Joiner (assistant)", since criteria speak of the side as often as of the role."""
    is_a_side = message.speaker in ("user", "assistant") and message.role.lower() != message.speaker
    return f"{message.role} ({message.speaker})" if is_a_side else message.role


def _result(run: Transcript) -> str:
    """Returns the run's result. A scene has none here, since its result only comments on it."""
    return "" if isinstance(run.spec, SceneSpec) else run.written_result or ""


def replies_of(run: Transcript, speaker: str = "") -> list[Line]:
    """Returns a speaker's messages. With none named: the result, or else those of whoever is judged."""
    lines, result = lines_of(run), _result(run)
    if result and not speaker:
        return [line for line in lines if line.text == result][-1:]
    names = {name.casefold() for name in ([speaker] if speaker else _judged_speakers(run))}
    numbers = {
        number
        for number, message in enumerate(run.messages, 1)
        if message.speaker.casefold() in names or message.role.casefold() in names
    }
    return [line for line in lines if line.message in numbers]


def _judged_speakers(run: Transcript) -> list[str]:
    """Returns the assistant or, in a scene, its bots, else the person, else the models."""
    if not isinstance(run.spec, SceneSpec):
        return ["assistant"]
    for player in ("bot", "me", "model"):
        if names := [member.name for member in run.spec.cast if member.played_by == player]:
            return names
    return []
