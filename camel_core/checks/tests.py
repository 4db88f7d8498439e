"""The one test runner. Code has passed when at least one test ran and none failed."""

from collections.abc import Mapping, Sequence
from typing import Any

from camel_core.cast.steps import Steps, UseTool
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.examples import Outdated, example_checks
from camel_core.log.attachments import Attachment
from camel_core.log.events import Check, ToolResult
from camel_core.replies.code import extract_files, rival_definitions
from camel_core.replies.files import named_files
from camel_core.text import plural, shorten
from camel_core.tools.python import delivered_files, testing_tool
from camel_core.workspace.folder import Workspace
from camel_core.workspace.projects import their_modules, their_tests

BY_TESTS, CLAIM = "tests", "The code passes its tests"
NO_CODE = unmet(BY_TESTS, CLAIM, "The answer holds no Python code.")
NONE_OUTDATED = Outdated()
_OWNERS = {"tests": "{} of yours", "examples": "{} from your examples", "own": "{} of the model's own"}


def check_tests(
    reply: str,
    tests: str = "",
    task: str = "",
    timeout: float = 10,
    cause: dict[str, Any] | None = None,
    attachments: Sequence[Attachment] = (),
    earlier: Mapping[str, str] | None = None,
    outdated: Outdated = NONE_OUTDATED,
) -> Steps[Check]:
    """Tests a reply's code and files, beside the `earlier` files that it does not replace."""
    if not (code := extract_files(reply)):
        return NO_CODE
    files = {**(earlier or {}), **named_files(reply), **code}
    return (yield from check_files(files, tests, task, timeout, attachments, cause, reply, outdated))


def check_files(
    files: Mapping[str, str],
    tests: str = "",
    task: str = "",
    timeout: float = 10,
    attachments: Sequence[Attachment] = (),
    cause: dict[str, Any] | None = None,
    reply: str = "",
    outdated: Outdated = NONE_OUTDATED,
) -> Steps[Check]:
    """Runs the files' own tests, the person's `tests`, and the examples in the person's `task`.

    Code with no name is under "". Files that are not Python are there as data, as are the `attachments`.
    The `reply` that the files came in is searched for functions that it defines more than once.
    """
    named = {path: text for path, text in files.items() if path}
    allowed, _ = Workspace(attachments=attachments).admitted(named)
    modules = {
        path: text for path, text in files.items() if not path or (path in allowed and path.endswith(".py"))
    }
    attached_tests, attached_modules = their_tests(attachments), their_modules(attachments)
    has_tests = bool(tests or attached_tests)
    if not modules and not (attached_modules and has_tests):
        return NO_CODE
    delivered = delivered_files(modules)
    examples, missing_functions, untested_calls = example_checks(
        task, "\n".join(delivered.values()), "\n".join(attached_modules.values()), outdated.examples
    )
    doubts = [f"{path} was left out, as it cannot be a file here." for path in named if path not in allowed]
    doubts += outdated.doubts
    for name in rival_definitions(reply, set(delivered), f"{tests}\n{examples}"):
        doubts.append(f"The reply has more than one version of {name}, and only the last was run.")
    for name in missing_functions:
        doubts.append(f"Your examples call {name}, which the code lacks.")
    if not has_tests:
        doubts += [
            f"{call} was not tested. To say what it is to give, write: {call} should return …"
            for call in untested_calls
        ]
    for path, text in attached_tests.items():
        if files.get(path, text) != text:
            doubts.append(f"{path} was changed, and was run as you wrote it.")
    # The doubts are logged as an argument, so that `check_of` needs nothing but the result.
    parts = {path or "code": code for path, code in modules.items()} | {
        "tests": tests,
        "examples": examples,
        "test_files": "\n".join(attached_tests),
        "doubts": "\n".join(doubts),
    }
    arguments = {name: text for name, text in parts.items() if text.strip()}
    tool = testing_tool(timeout, Workspace(lambda: allowed, attachments))
    return check_of((yield UseTool(tool, arguments, cause or {})))


def check_of(result: ToolResult) -> Check:
    """Turns a run of the tests into a check. The first line of evidence sums it up, and the rest explain."""
    if "not_run" in result.details:
        return unchecked(BY_TESTS, CLAIM, "You declined to have the code run.")
    report = result.details.get("tests")
    if not report:
        if result.ok:  # stored by a release that did not count tests
            return unchecked(
                BY_TESTS, CLAIM, "The code ran without an error, but its tests were not counted."
            )
        return unmet(BY_TESTS, CLAIM, "The tests did not run to their end.", _last_line(result.output))
    passed, failed = sum(report["passed"].values()), sum(report["failed"].values())
    doubts = [*report.get("doubts", []), *result.arguments.get("doubts", "").splitlines()]
    tally = f"{plural(passed, 'test')} passed: {_by_owner(report['passed'])}." if passed else "No test ran."
    if report["failures"]:
        failures = [_describe_failure(failure) + _location(failure) for failure in report["failures"]]
        if failed:
            summary = f"{failed} of {plural(passed + failed, 'test')} failed: {_by_owner(report['failed'])}."
        else:
            summary = f"There was an error outside any test. {tally}"
        return unmet(
            BY_TESTS, CLAIM, summary, *failures, *doubts, score=_share_passed(report, result.arguments)
        )
    skipped = f" {report['skipped']} skipped." if report["skipped"] else ""
    reasons = [*report["not_run"], *doubts]
    if passed and result.arguments.keys() & {"tests", "test_files"} and "tests" not in report["passed"]:
        return unchecked(BY_TESTS, CLAIM, f"None of your tests ran. {tally}{skipped}", *reasons)
    if reasons:
        lead = "Some tests could not be run." if report["not_run"] and passed else "The code is not proven."
        return unchecked(BY_TESTS, CLAIM, f"{lead} {tally}{skipped}", *reasons)
    if list(report["passed"]) == ["own"]:
        tally = f"{plural(passed, 'test')} passed, only the model's own."
    printed = " The results that it only prints were not checked." if report.get("printed_unchecked") else ""
    summary = tally + skipped + printed
    return met(BY_TESTS, CLAIM, summary) if passed else unchecked(BY_TESTS, CLAIM, summary)


def _by_owner(counts: dict[str, int]) -> str:
    """Says whose the tests were, as in "2 of yours, 1 of the model's own"."""
    return ", ".join(words.format(counts[owner]) for owner, words in _OWNERS.items() if owner in counts)


def _share_passed(report: dict[str, Any], arguments: dict[str, Any]) -> float:
    """Returns the share of the person's tests that passed or, if they gave none, of the model's own."""
    owner_by_argument = {"tests": "tests", "test_files": "tests", "examples": "examples"}
    owners = {owner for name, owner in owner_by_argument.items() if name in arguments} or {"own"}
    passed = sum(report["passed"].get(owner, 0) for owner in owners)
    failed = sum(report["failed"].get(owner, 0) for owner in owners)
    # The check is unmet, even if none of these tests failed, so the share stays below 1.
    return float(passed / (passed + max(failed, 1)))


def _describe_failure(failure: dict[str, Any]) -> str:
    """Describes a failed test. An example is described by its message alone, which names its call."""
    test, why = failure["test"], failure["why"]
    if test.startswith("assert (got := "):
        return shorten(why.partition("\n")[0].removeprefix("AssertionError: "), 300)
    return f"{shorten(test, 150)}: {shorten(why, 300)}"


def _location(failure: dict[str, Any]) -> str:
    """Returns " (FILE, line N)" for a failure in the person's own tests, and otherwise ""."""
    if failure["whose"] != "tests" or not failure.get("line"):
        return ""
    file = "your tests" if failure["path"] == "given_tests.py" else failure["path"]
    return f" ({file}, line {failure['line']})"


def _last_line(output: str) -> str:
    """Returns the last line that a program printed."""
    lines = [line for line in output.splitlines() if not line.startswith("Exit status")]
    return shorten(lines[-1], 300) if lines else output
