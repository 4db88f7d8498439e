"""Runs a tool between two log entries, so that a crash in between is never mistaken for either outcome."""

import time

from camel_core.cast.steps import UseTool
from camel_core.engine.run_log import RunLog
from camel_core.errors import Stopped
from camel_core.log.events import FileWritten, Notice, ToolEvent, ToolResult, ToolStart
from camel_core.tools.tool import INTERRUPTED, ToolContext


def settle_interrupted(log: RunLog) -> None:
    """Logs an unknown outcome for a tool that was cut off and is not safe to run again."""
    start = log.state.running_tool
    if start and not start.repeatable:
        fields = start.model_dump(include=set(ToolEvent.model_fields))
        log.append(ToolResult(**fields, output=INTERRUPTED, ok=False))


def use_tool(step: UseTool, log: RunLog) -> ToolResult:
    """Runs a tool, and logs its start, the files that it changed and its result."""
    if log.stopped():
        raise Stopped
    tool, began, interrupted = step.tool, time.monotonic(), log.state.running_tool
    fields = {"tool": tool.name, "arguments": step.arguments, **step.cause}
    if interrupted and (interrupted.tool, interrupted.arguments) == (tool.name, step.arguments):
        again = f"The call to {tool.name} was interrupted. It is safe to repeat, so it runs again."
        log.append(Notice(text=again))
    else:
        log.append(ToolStart(**fields, repeatable=tool.repeatable))
    output = tool.run(step.arguments, ToolContext(log.progress, log.stopped, log.owner, step.room))
    for path, text in output.files.items():
        if log.state.files.get(path) != text:
            log.append(FileWritten(path=path, text=text, tool=tool.name))
    fields |= {"output": output.text, "ok": output.ok, "details": output.details}
    return log.append(ToolResult(**fields, seconds=round(time.monotonic() - began, 3)))
