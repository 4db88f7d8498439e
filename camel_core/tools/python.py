"""Runs Python, in the sandbox and nowhere else."""

import re
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from camel_core.errors import Stopped
from camel_core.text import plural, shorten
from camel_core.tools.tool import Output, Tool, ToolContext, arguments_of
from camel_core.workspace.folder import Workspace
from camel_core.workspace.paths import free_name, not_kept
from camel_core.workspace.projects import their_tests

if TYPE_CHECKING:
    from camel_core.tools.sandbox import Outcome

EMPTY = Workspace()
_FILES_NAMED = 10
# Such as test_x.py, x_test.py, tests.py, conftest.py, or any file under tests/.
_TEST_FILE = re.compile(r"(?i)(^|/)(tests?[_/]|(tests?|conftest)\.py$)|_tests?\.py$")
_TEST_FUNCTION = re.compile(r"(?m)^[ \t]*(async )?def test")


def python_tool(timeout: float = 10, workspace: Workspace = EMPTY) -> Tool:
    """Makes the tool that runs a program in the sandbox, beside the workspace's files."""
    return Tool(
        "run_python",
        "Run a Python program and get what it prints. It has the standard library, and no network.",
        arguments_of(code={"type": "string"}),
        lambda arguments, context: run_in(workspace, arguments["code"], timeout, context),
        repeatable=True,
    )


def delivered_files(files: dict[str, str]) -> dict[str, str]:
    """Returns the files that are not named as tests, or all of them if there is no other."""
    return {path: code for path, code in files.items() if not _TEST_FILE.search(path)} or files


def is_a_test_module(path: str, code: str) -> bool:
    """Whether a file has tests, and leaves it to a test runner to call them."""
    return bool(_TEST_FILE.search(path) and _TEST_FUNCTION.search(code)) and "__main__" not in code


def testing_tool(timeout: float, workspace: Workspace = EMPTY) -> Tool:
    """Makes the tool that tests code.

    Its arguments are files by their paths, `code` that has no name, and the person's `tests` and `examples`.
    """

    def run(arguments: dict[str, Any], context: ToolContext) -> Output:
        """Runs the files' tests in the sandbox, together with the person's own."""
        files = {path: code for path, code in arguments.items() if path.endswith(".py")}
        unnamed = free_name("main.py", [*files, *workspace.contents])
        if "code" in arguments:
            files[unnamed] = arguments["code"]
        suite = {
            "files": files,
            "unnamed": unnamed,
            "delivered": list(delivered_files(files)),
            "given": {owner: arguments[owner] for owner in ("tests", "examples") if owner in arguments},
            # The person's test files run as attached, even if an agent has edited them.
            "theirs": their_tests(workspace.attachments),
            "eager": sys.version_info < (3, 14),
        }
        return run_in(workspace, "", timeout, context, suite=suite)

    return replace(python_tool(timeout), function=run)


def run_in(
    workspace: Workspace,
    code: str,
    timeout: float,
    context: ToolContext,
    path: str = "main.py",
    suite: dict[str, Any] | None = None,
) -> Output:
    """Runs code, or else a suite of tests, among the workspace's files, and reports what came of it."""
    from camel_core.tools.sandbox import run_python

    outcome = run_python(
        code,
        timeout,
        suite=suite,
        files=workspace.contents,
        path=path,
        progress=context.progress,
        stopped=context.stopped,
    )
    if context.stopped() and outcome.exit_code is None:
        raise Stopped
    details: dict[str, Any] = {"exit_code": outcome.exit_code, "timed_out": outcome.timed_out}
    ok = outcome.ok
    status = f"Exit status {outcome.exit_code}." if outcome.exit_code else ""
    if outcome.report:
        details["tests"], status = outcome.report, _test_summary(outcome.report)
    elif suite and ok:
        ok, status = False, "The program ended the interpreter before its tests had run."
    kept, notes = _files_to_keep(workspace, outcome, suite)
    text = "\n".join(filter(None, [outcome.stdout.rstrip(), *notes, outcome.stderr.rstrip(), status]))
    return Output(text or "It ran without an error, and printed nothing.", ok, details, kept)


def _files_to_keep(
    workspace: Workspace, outcome: "Outcome", suite: dict[str, Any] | None
) -> tuple[dict[str, str], list[str]]:
    """Returns the written files that the workspace accepts, and notes on what was kept and refused."""
    # Files that tests write are dropped, as they could disturb the next test run.
    if suite and _has_tests(suite):
        return {}, []
    sources = suite["files"] if suite else {}
    kept, refused = workspace.admitted(
        {name: text for name, text in outcome.written.items() if name not in sources}
    )
    refused += [not_kept(name, why) for name, why in outcome.refused.items()]
    notes = [f"It wrote {shorten(', '.join(kept), 500)} to this run's files."] if kept else []
    notes += refused[:_FILES_NAMED]
    if len(refused) > _FILES_NAMED:
        notes.append(f"{len(refused) - _FILES_NAMED} more were not kept.")
    return kept, notes


def _has_tests(suite: dict[str, Any]) -> bool:
    files = suite["files"]
    has_test_function = any(map(_TEST_FUNCTION.search, files.values()))
    return bool(suite["given"] or suite["theirs"] or has_test_function or any(map(_TEST_FILE.search, files)))


def _test_summary(report: dict[str, Any]) -> str:
    """Summarises a test report. Empty if any test failed, since failures are already in the output."""
    if report["failures"]:
        return ""
    passed = sum(report["passed"].values())
    counts = f"{plural(passed, 'test')} ran and passed." if passed else "No test of the code ran."
    skipped = f" {report['skipped']} skipped." if report["skipped"] else ""
    return "\n".join([counts + skipped, *report["not_run"], *report["doubts"]])
