"""Counts the tests that ran, in pytest and outside it."""

import inspect
import linecache
import re
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType
from typing import Any

import pytest
from sandbox_checks import Site
from sandbox_prints import Print

FAILURES_SHOWN = 5
FRAMES_SHOWN = 8
_MONITOR = 4  # A sys.monitoring tool id that Python does not reserve.
# A function's repr, whose address would differ from run to run.
_FUNCTION = re.compile(r"<function (\S+) at 0x\w+>")
# A path and a line.
Place = tuple[str, int]


class Tally:
    """Counts passed and failed tests, also as a pytest plugin.

    A test passes only once a check in it has passed. A check outside any test counts as a test itself.
    """

    def __init__(self, owners: dict[str, str]) -> None:
        self.not_run: list[str] = []
        # Whose each file is: "own" for the model's, or the person's "tests" or "examples".
        self._owners = owners
        self._passed: Counter[str] = Counter()
        self._skipped = 0
        self._failed: dict[object, dict[str, Any]] = {}
        self._print_doubts: dict[Place, str] = {}
        self._printed_unchecked = False
        # The checks that passed outside any test, those that ran inside one, and all that were reached.
        self._passed_checks: set[Place] = set()
        self._in_tests: set[Place] = set()
        self._reached: set[Place] = set()
        # Failed and skipped tests, whose unreached checks need no note of their own.
        self._excused: set[tuple[str, str]] = set()
        self._code_is_uncalled = False
        # The pytest test that is running, and its checks so far.
        self._running_test: pytest.Item | None = None
        self._checked = False
        self._printed = False
        self._caught_failure: BaseException | None = None
        self._reports: list[pytest.TestReport] = []

    @contextmanager
    def watch(self, path: str, line: int, can_fail: bool, outermost: bool) -> Iterator[None]:
        """Records the outcome of the check in its `with` block, even if the test catches the failure.

        The failure of an `outermost` (top-level) check is not raised again, so that later checks still run.
        """
        self._reached.add((path, line))
        if self._running_test:
            self._in_tests.add((path, line))
        caught_before = self._caught_failure
        try:
            yield
        except (Exception, pytest.fail.Exception) as error:
            if self._running_test:
                self._caught_failure = error
            elif not hasattr(error, "_noted"):
                self.raised(path, error, (path, line))
            if self._running_test or not outermost:
                raise
        else:
            self._caught_failure = caught_before  # `raises` may have expected a failure inside it.
            if can_fail and self._running_test:
                self._checked = True
            elif can_fail:
                self._passed_checks.add((path, line))

    def show(self, write: Callable[..., None], *facts: Any) -> Callable[..., None]:
        """Wraps `print` to record output that looks like a failure. `facts` are the fields of a `Print`."""
        site = Print(*facts)

        def watched_print(*values: object, **options: Any) -> None:
            write(*values, **options)
            printed = (options.get("sep") or " ").join(map(str, values))
            if doubt := site.doubt(printed):
                call = linecache.getline(site.path, site.line).strip()[:100]
                words = f"A test only prints: {call} showed {printed[:100]!r}, {doubt}."
                self._print_doubts.setdefault((site.path, site.line), words)
            elif site.has_value and not (site.expected or site.is_checked):
                self._printed = True
                self._printed_unchecked |= not self._running_test

        return watched_print

    def expect_a_call(self, functions: set[tuple[str, str]]) -> None:
        """Watches for a call to the code under test, whose functions are given by path and name.

        If none is called, the model's own tests do not count as passed.
        """
        monitoring = vars(sys)["monitoring"]  # The host, whose types are checked, may be too old for it.

        def on_start(code: CodeType, _: int) -> object:
            is_function = code.co_flags & inspect.CO_OPTIMIZED  # A class's body runs at import.
            if is_function and (code.co_filename, code.co_qualname.partition(".")[0]) in functions:
                self._code_is_uncalled = False
            return monitoring.DISABLE  # for this code object only, whose first call is enough

        self._code_is_uncalled = bool(functions)
        monitoring.use_tool_id(_MONITOR, "tally")
        monitoring.register_callback(_MONITOR, monitoring.events.PY_START, on_start)
        monitoring.set_events(_MONITOR, monitoring.events.PY_START)

    def note_unreached(self, path: str, sites: list[Site]) -> None:
        """Notes the checks that never ran, except those in an untaken branch of a test that did."""
        ran = {site.scope for site in sites if (path, site.line) in self._reached}
        missed: dict[str, int] = {}
        for line, scope, in_branch in sites:
            is_excused = (in_branch and scope in ran) or any((path, name) in self._excused for name in scope)
            if (path, line) not in self._reached and not is_excused:
                missed.setdefault(".".join(scope), line)
        for name, line in missed.items():
            check = linecache.getline(path, line).strip()[:100]
            where = f" in {name}" if name else ""
            self.not_run.append(f"A check{where} never ran: {check}")

    def passed(self, path: str) -> None:
        self._passed[self._owners[path]] += 1

    def failed(
        self, path: str, test: str, why: str, details: str, key: object = None, line: int | None = None
    ) -> None:
        """Records a failure. `key` identifies the test, and is None for an error outside any test."""
        why, details = (_FUNCTION.sub(r"\1", text) for text in (why, details))
        failure = {
            "whose": self._owners.get(path, "own"),
            "test": test[:300],
            "why": why[:500],
            "path": path,
            "line": line,
        }
        self._failed.setdefault(key or (path, test), {**failure, "is_test": bool(key), "details": details})

    def raised(self, path: str, error: BaseException, key: object = None) -> None:
        """Records an exception as a failure, with only the program's frames. `key` identifies the test."""
        if key is None and hasattr(error, "_noted"):
            return
        vars(error)["_noted"] = True
        trace = traceback.TracebackException.from_exception(error)
        frames = [frame for frame in trace.stack if frame.filename in self._owners]
        trace.stack = traceback.StackSummary.from_list(frames[-FRAMES_SHOWN:])
        test = linecache.getline(frames[0].filename, frames[0].lineno or 0) if frames else path
        why = f"{type(error).__name__}: {error}".removesuffix(": ")
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == path), None)
        self.failed(path, test.strip(), why, details="".join(trace.format()), key=key, line=line)

    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        self._running_test, self._checked, self._caught_failure, self._reports = item, False, None, []
        self._printed = False

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    def pytest_warning_recorded(self, warning_message: Any) -> None:
        words = str(warning_message.message).partition("\n")[0]
        if warning_message.category in (pytest.PytestReturnNotNoneWarning, pytest.PytestCollectionWarning):
            self.not_run.append(words)

    def pytest_keyboard_interrupt(self) -> None:
        """Counts an interruption as a failure, also `pytest.exit`, whose status the program chooses."""
        if not self._failed:
            self.failed("", "pytest", "It was stopped before its end.", "pytest was stopped before its end.")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            last = report.longreprtext.strip().splitlines()[-1]
            self.failed(report.nodeid.partition("::")[0], report.nodeid, last, report.longreprtext)

    def pytest_runtest_logfinish(self) -> None:
        """Counts the test that has just ended as failed, not run, skipped or passed."""
        item, self._running_test = self._running_test, None
        assert item
        path, _, name = item.nodeid.partition("::")
        failure = next((report for report in self._reports if report.failed), None)
        skip = next((report for report in self._reports if report.skipped), None)
        if failure or skip:
            self._excused.add((path, getattr(item, "originalname", item.name)))
        if failure and (lack := _missing_need(failure)):
            self.not_run.append(f"{name} {lack}")
        elif failure:
            why = _crash_message(failure) or failure.longreprtext
            lines = re.findall(rf"(?m)^{re.escape(path)}:(\d+):", failure.longreprtext)
            self.failed(path, name, why, failure.longreprtext, item.nodeid, int(lines[-1]) if lines else None)
        elif skip and "could not import" in skip.longreprtext:
            package = skip.longreprtext.partition("could not import ")[2].partition(":")[0].strip("'\\")
            self.not_run.append(f"{name} needs {package}, which the sandbox does not have.")
        elif skip:
            self._skipped += 1
        elif self._caught_failure:
            self.raised(path, self._caught_failure, item.nodeid)
        elif self._checked:
            self.passed(path)
        elif self._printed:
            self.not_run.append(f"{name} only prints, and checks nothing.")

    @property
    def has_failures(self) -> bool:
        return bool(self._failed)

    def report(self) -> dict[str, Any]:
        """Prints the failures, with the person's first, and returns the counts."""
        outside_tests = self._passed_checks - self._in_tests - set(self._failed)
        passed = self._passed + Counter(self._owners[path] for path, _ in outside_tests)
        if self._code_is_uncalled and not self._failed and "own" in passed:
            del passed["own"]
            if not passed:
                self.not_run.append("The model's tests never call its code.")
        # A test that the file calls itself fails twice, and pytest's report is the one to keep.
        failures = [failure for key, failure in self._failed.items() if key not in self._in_tests]
        failures = sorted(failures or self._failed.values(), key=lambda failure: failure["whose"] == "own")
        tracebacks = [failure.pop("details").rstrip()[-3000:] for failure in failures]
        print(*tracebacks[:FAILURES_SHOWN], sep="\n\n", file=sys.__stderr__)
        return {
            "passed": dict(passed),
            "failed": Counter(failure["whose"] for failure in failures if failure["is_test"]),
            "failures": failures[:FAILURES_SHOWN],
            "skipped": self._skipped,
            "not_run": self.not_run[:FAILURES_SHOWN],
            "doubts": list(self._print_doubts.values())[:FAILURES_SHOWN],
            "printed_unchecked": self._printed_unchecked,
        }


def missing_package(error: str) -> str:
    """Names the package that an error could not import, unless it is one of the program's own."""
    found = re.search(r"ModuleNotFoundError: No module named '(\w+)'", error)
    if not found or any(Path().rglob(f"{found[1]}.py")) or any(Path().rglob(f"{found[1]}/*.py")):
        return ""
    return found[1]


def _missing_need(failure: pytest.TestReport) -> str:
    """Names the fixture or package that a test failed for lack of. Empty if it failed for another reason."""
    if fixture := getattr(failure.longrepr, "argname", ""):
        return f"needs the fixture {fixture}."
    if package := missing_package(_crash_message(failure)):
        return f"needs {package}, which the sandbox does not have."
    if failure.when == "setup" and "requested an async fixture" in failure.longreprtext:
        return "has an async fixture, which needs a plugin."
    return ""


def _crash_message(failure: pytest.TestReport) -> str:
    return getattr(getattr(failure.longrepr, "reprcrash", None), "message", "")
