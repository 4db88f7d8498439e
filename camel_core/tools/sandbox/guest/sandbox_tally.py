"""Counts the tests that ran, in pytest and outside it."""

import inspect
import linecache
import re
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pytest

FAILURES_SHOWN = 5
FRAMES_SHOWN = 8
_FUNCTION = re.compile(r"<function (\S+) at 0x\w+>")
Place = tuple[str, int]


class Tally:
    """Also a pytest plugin. A test counts once a check in it has held, and a check outside one by itself."""

    def __init__(self, owners: dict[str, str]) -> None:
        self.not_run: list[str] = []
        self._owners = owners
        self._passed: Counter[str] = Counter()
        self._skipped = 0
        self._failed: dict[object, dict[str, str]] = {}
        self._held: set[Place] = set()
        self._in_tests: set[Place] = set()
        # The pytest test that is running, and its checks so far.
        self._item: pytest.Item | None = None
        self._checked = False
        self._caught: BaseException | None = None
        self._reports: list[pytest.TestReport] = []

    @contextmanager
    def watch(self, path: str, line: int, can_fail: bool, outermost: bool) -> Iterator[None]:
        """A failure is noted here, so that a test cannot hide it with `except`."""
        if self._item:
            self._in_tests.add((path, line))
        caught_before = self._caught
        try:
            yield
        except (Exception, pytest.fail.Exception) as error:
            if self._item:
                self._caught = error
            elif not hasattr(error, "_noted"):
                self.raised(path, error, (path, line))
            if self._item or not outermost:
                raise
        else:
            self._caught = caught_before  # `raises` may have expected a failure inside it.
            if can_fail and self._item:
                self._checked = True
            elif can_fail:
                self._held.add((path, line))

    def passed(self, path: str) -> None:
        self._passed[self._owners[path]] += 1

    def failed(self, path: str, test: str, why: str, account: str, key: object = None) -> None:
        why, account = (_FUNCTION.sub(r"\1", text) for text in (why, account))
        failure = {"whose": self._owners.get(path, "own"), "test": test[:300], "why": why[:500]}
        self._failed.setdefault(key or (path, test), {**failure, "account": account})

    def raised(self, path: str, error: BaseException, key: object = None) -> None:
        """`key` is the place of the check that it came from, if any."""
        if key is None and hasattr(error, "_noted"):
            return
        vars(error)["_noted"] = True
        whole = traceback.TracebackException.from_exception(error)
        frames = [frame for frame in whole.stack if frame.filename in self._owners]
        whole.stack = traceback.StackSummary.from_list(frames[-FRAMES_SHOWN:])
        line = linecache.getline(frames[0].filename, frames[0].lineno or 0) if frames else path
        why = f"{type(error).__name__}: {error}".removesuffix(": ")
        self.failed(path, line.strip(), why, "".join(whole.format()), key)

    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        self._item, self._checked, self._caught, self._reports = item, False, None, []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    def pytest_warning_recorded(self, warning_message: Any) -> None:
        words = str(warning_message.message).partition("\n")[0]
        if warning_message.category in (pytest.PytestReturnNotNoneWarning, pytest.PytestCollectionWarning):
            self.not_run.append(words)

    def pytest_keyboard_interrupt(self) -> None:
        """Called for `pytest.exit` too, whose status the program chooses."""
        if not self._failed:
            self.failed("", "pytest", "It was stopped before its end.", "pytest was stopped before its end.")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            last = report.longreprtext.strip().splitlines()[-1]
            self.failed(report.nodeid.partition("::")[0], report.nodeid, last, report.longreprtext)

    def pytest_runtest_logfinish(self) -> None:
        item, self._item = self._item, None
        assert item
        path, _, name = item.nodeid.partition("::")
        failure = next((report for report in self._reports if report.failed), None)
        if failure and (lack := _lack(item, failure)):
            self.not_run.append(f"{name} {lack}")
        elif failure:
            why = getattr(getattr(failure.longrepr, "reprcrash", None), "message", failure.longreprtext)
            self.failed(path, name, why, failure.longreprtext)
        elif any(report.skipped for report in self._reports):
            self._skipped += 1
        elif self._caught:
            self.raised(path, self._caught, item.nodeid)
        elif self._checked:
            self.passed(path)

    @property
    def has_failures(self) -> bool:
        return bool(self._failed)

    def report(self) -> dict[str, Any]:
        """Prints the failures too, with the person's first."""
        loose = self._held - self._in_tests - set(self._failed)
        passed = self._passed + Counter(self._owners[path] for path, _ in loose)
        failures = [failure for key, failure in self._failed.items() if key not in self._in_tests]
        failures = sorted(failures or self._failed.values(), key=lambda failure: failure["whose"] == "own")
        accounts = [failure.pop("account").rstrip()[-3000:] for failure in failures]
        print(*accounts[:FAILURES_SHOWN], sep="\n\n", file=sys.__stderr__)
        return {
            "passed": dict(passed),
            "failed": Counter(failure["whose"] for failure in failures),
            "failures": failures[:FAILURES_SHOWN],
            "skipped": self._skipped,
            "not_run": self.not_run[:FAILURES_SHOWN],
        }


def _lack(item: pytest.Item, failure: pytest.TestReport) -> str:
    """What a test needs that the sandbox lacks, which says nothing about the code."""
    if fixture := getattr(failure.longrepr, "argname", ""):
        return f"needs the fixture {fixture}."
    is_plain = isinstance(item, pytest.Function) and not hasattr(item.instance, "assertEqual")
    if is_plain and inspect.iscoroutinefunction(getattr(item, "obj", None)):
        return "is async, which needs a plugin."
    return ""
