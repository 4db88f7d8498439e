"""Runs Python, in the sandbox and nowhere else."""

from typing import Any

from camel_core.errors import Stopped
from camel_core.tools.tool import Output, Tool, ToolContext, arguments_of

# A small model cannot write more than this inside JSON, and left alone it forgets to print.
_ONE_LINE = r"^(import [a-z]{2,12}; )?print\([^\n;]{1,120}\)$"


def python_tool(timeout: float = 10) -> Tool:
    def run(arguments: dict[str, Any], context: ToolContext) -> Output:
        from camel_core.tools.sandbox import run_python

        outcome = run_python(arguments["code"], timeout, progress=context.progress, stopped=context.stopped)
        if context.stopped() and outcome.exit_code is None:
            raise Stopped
        status = f"Exit status {outcome.exit_code}." if outcome.exit_code else ""
        text = "\n".join(filter(None, [outcome.stdout.rstrip(), outcome.stderr.rstrip(), status]))
        details = {"exit_code": outcome.exit_code, "timed_out": outcome.timed_out}
        return Output(text or "It ran without an error, and printed nothing.", outcome.ok, details)

    return Tool(
        "run_python",
        "Run a Python program and get what it prints. It has the standard library, and no network.",
        arguments_of(code={"type": "string"}),
        run,
        repeatable=True,
        narrow=lambda _: arguments_of(code={"type": "string", "pattern": _ONE_LINE}),
        cue=r"\b(python|code|script|program)\b",
        all_purpose=True,
    )


TOOL = python_tool()
