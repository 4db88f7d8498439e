"""A run as a judge and plain code read it."""

import json
import re
from typing import NamedTuple

from camel_core.log.events import Message, ToolResult
from camel_core.log.model_choice import COACH
from camel_core.log.result import answers_of
from camel_core.log.specs import SceneSpec
from camel_core.log.transcript import Entry, Transcript

_SETUP_SPEAKERS = "specifier", "planner"


class Line(NamedTuple):
    """A message, tool call or result as the judge reads it. `message` is its number, or 0 if it has none."""

    message: int
    name: str
    text: str

    @property
    def place(self) -> str:
        return f"Message {self.message}" if self.message else self.name

    def __str__(self) -> str:
        """Formats the line so that its text cannot close the <conversation> tag or pose as a speaker."""
        text = re.sub(r"(?i)<(?=[^\w<]*conversation)", "‹", f"{self.name}: {self.text}")
        return "\n    ".join(text.splitlines())


def lines_of(run: Transcript) -> list[Line]:
    """Returns a run's messages, tool calls and result.

    Messages of the specifier and the planner are left out, as are those to and from a scene's coach.
    """
    lines = []
    for item in run.items:
        if isinstance(item, ToolResult):
            lines.append(_tool_line(item))
        elif isinstance(item, Entry) and item.message:
            message = item.message
            is_with_the_coach = COACH in (message.speaker, *message.to)
            if not (message.speaker in _SETUP_SPEAKERS or is_with_the_coach or "no_answer" in message.flags):
                lines.append(Line(item.number, _speaker_label(message), message.text))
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


def _speaker_label(message: Message) -> str:
    """Names a speaker as "Joiner (assistant)", since criteria speak of the side as often as of the role."""
    is_a_side = message.speaker in ("user", "assistant") and message.role.lower() != message.speaker
    return f"{message.role} ({message.speaker})" if is_a_side else message.role


def _result(run: Transcript) -> str:
    """Returns the run's result. A scene has none here, since its result only comments on it."""
    return "" if isinstance(run.spec, SceneSpec) else run.written_result or ""


def replies_of(run: Transcript, speaker: str = "") -> list[Line]:
    """Returns a speaker's messages. With no speaker: the result, or else the judged speakers' messages."""
    lines, result = lines_of(run), _result(run)
    if result and not speaker:
        line = [line for line in lines if line.text == result][-1]
        return [line._replace(text=_agents_part_of(run, result))]
    names = {name.casefold() for name in ([speaker] if speaker else _judged_speakers(run))}
    numbers = {
        number
        for number, message in enumerate(run.messages, 1)
        if message.speaker.casefold() in names or message.role.casefold() in names
    }
    return [line for line in lines if line.message in numbers]


def _agents_part_of(run: Transcript, result: str) -> str:
    """Returns a result without our own additions. A quoted source would else pass for a right answer."""
    if run.verdicts:
        return answers_of(run.verdicts, run.files)
    if run.spec.pattern == "tool_use":  # its result may end in a warning about a failed call
        return run.messages[-1].text
    return result


def _judged_speakers(run: Transcript) -> list[str]:
    """Returns who is judged by default: the assistant or, in a scene, the bots, the person or the models."""
    if not isinstance(run.spec, SceneSpec):
        return ["assistant"]
    for player in ("bot", "me", "model"):
        if names := [member.name for member in run.spec.cast if member.played_by == player]:
            return names
    return []
