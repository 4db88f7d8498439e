"""Runs a tool between two log entries, so that a crash in between is never mistaken for either outcome."""

import time

from camel_core.cast.steps import UseTool
from camel_core.engine.recorder import Recorder
from camel_core.engine.replay import Replay
from camel_core.log.events import Notice, ToolResult, ToolStart
from camel_core.tools.tool import Output, ToolContext

_UNKNOWN = (
    "The run was interrupted during this call. It may or may not have taken effect, and was not run again."
)


def use_tool(step: UseTool, replay: Replay, recorder: Recorder) -> ToolResult:
    tool, began = step.tool, time.monotonic()
    was_started = replay.take_if(ToolStart)
    if logged := replay.take(ToolResult):
        return logged  # type: ignore[no-any-return]
    if was_started and not tool.repeatable:
        output = Output(_UNKNOWN, ok=False)
    else:
        again = Notice(
            text=f"The call to {tool.name} was interrupted. It is safe to repeat, so it runs again."
        )
        recorder.log(again if was_started else ToolStart(tool=tool.name, arguments=step.arguments))
        output = tool.run(
            step.arguments, ToolContext(recorder.progress, lambda: recorder.journal.signal() == "stop")
        )
    seconds = round(time.monotonic() - began, 3)
    return recorder.log(
        ToolResult(
            tool=tool.name,
            arguments=step.arguments,
            output=output.text,
            ok=output.ok,
            seconds=seconds,
            details=output.details,
        )
    )
