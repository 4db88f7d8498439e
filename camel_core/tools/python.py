"""Runs Python, in the sandbox and nowhere else."""

from typing import Any

from camel_core.errors import Stopped
from camel_core.tools.tool import Output, Surroundings, Tool, arguments_of


def python_tool(timeout: float = 10) -> Tool:
    def run(arguments: dict[str, Any], surroundings: Surroundings) -> Output:
        from camel_core.tools.sandbox import run_python

        outcome = run_python(
            arguments["code"], timeout, progress=surroundings.progress, stopped=surroundings.stopped
        )
        if surroundings.stopped() and outcome.exit_code is None:
            raise Stopped
        status = f"Exit status {outcome.exit_code}." if outcome.exit_code else ""
        text = "\n".join(filter(None, [outcome.stdout.rstrip(), outcome.stderr.rstrip(), status]))
        details = {"exit_code": outcome.exit_code, "timed_out": outcome.timed_out}
        return Output(text or "It ran without an error, and printed nothing.", outcome.ok, details)

    description = "Run a Python program and get what it prints. It has the standard library, and no network."
    # A program is written, not copied from the request, which is what the pattern tells the guards.
    code = arguments_of(code={"type": "string"})
    return Tool(
        "run_python",
        description,
        code,
        run,
        repeatable=True,
        narrow=lambda _: arguments_of(code={"type": "string", "pattern": "print"}),
    )


TOOL = python_tool()
