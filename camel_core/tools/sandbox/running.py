"""Runs one program in a child process, and says how it ended."""

import json
import math
import shutil
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from camel_core.errors import InputError, Stopped, StudioError
from camel_core.tools.sandbox import limits, scratch
from camel_core.tools.sandbox.build import Progress, prepare
from camel_core.tools.sandbox.process import Child

START_UP_SECONDS = 120
# The child keeps the time itself. This is how long we wait beyond that before killing it.
GRACE_SECONDS = 5


@dataclass(frozen=True)
class Outcome:
    stdout: str
    stderr: str
    exit_code: int | None  # None when the program was killed.
    timed_out: bool
    seconds: float
    # What the tests came to. It is the sandbox's return value, so nothing that a program prints is in it.
    report: dict[str, Any] | None = None
    # The text files that it made or changed, and why each other file cannot be kept.
    written: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return self.exit_code == 0 and not self.timed_out


class _BadImage(StudioError):
    """The image is damaged, or was compiled for another processor."""


def run_python(
    code: str,
    timeout: float = 10,
    *,
    suite: dict[str, Any] | None = None,
    files: Mapping[str, bytes] | None = None,
    path: str = "main.py",
    progress: Progress = lambda *_: None,
    stopped: Callable[[], bool] = lambda: False,
) -> Outcome:
    """Runs a program in the sandbox. A program that fails is an `Outcome`; a sandbox that fails raises.

    A `suite`, as `guest/sandbox_tests.py` describes it, is run in place of the code.
    `files` are put in the program's folder, and `path` is its `__file__`.
    """
    if not 0 < timeout < math.inf:
        raise InputError(f"The time limit for code is {timeout:g}. Give a number of seconds above 0.")

    def progress_unless_stopped(text: str, fraction: float | None) -> None:
        if stopped():
            raise Stopped
        progress(text, fraction)

    program = {
        "code": code.removeprefix("\ufeff").encode(errors="replace").decode(),
        "path": path,
        "suite": json.dumps(suite, ensure_ascii=False).encode(errors="replace").decode() if suite else "",
    }
    try:
        image = prepare(progress_unless_stopped)
        try:
            return _run(image, program, files or {}, timeout, stopped)
        except _BadImage:
            image.unlink(missing_ok=True)
            return _run(prepare(progress_unless_stopped), program, files or {}, timeout, stopped)
    except Stopped:
        if not stopped():
            raise
        return Outcome("", limits.sentence("stopped", timeout) + "\n", None, False, 0)
    except OSError as error:
        raise StudioError(
            f"The sandbox could not start: {error.strerror or error}. "
            "Check that memory is free and that the temporary folder can be written to."
        ) from error


def _run(
    image: Path,
    program: dict[str, str],
    files: Mapping[str, bytes],
    timeout: float,
    stopped: Callable[[], bool],
) -> Outcome:
    """Runs the program in a new scratch folder, which is removed afterwards."""
    folder = Path(tempfile.mkdtemp(prefix="camel-sandbox-"))
    try:
        request = {
            **program,
            "image": str(image),
            "timeout": timeout,
            "memory": limits.MEMORY_BYTES,
            # The limits are on what the program adds.
            "disk": limits.DISK_BYTES + sum(map(len, files.values())),
            "files": limits.FILES + scratch.fill(folder / "scratch", files),
        }
        with Child("run_image.py", folder, request) as child:
            limit, seconds = _watch(child, folder, timeout, stopped)
        exit_code, report = None, ""
        if child.succeeded:
            exit_code, limit, report, seconds = json.loads((folder / "ending").read_bytes())
        elif limit != "stopped" and not (folder / "started").exists():
            failure = _BadImage if (folder / "unfit").exists() else StudioError
            raise failure(
                f"The sandbox could not start: {child.failure}. Check that memory is free "
                "and that virtual memory is not capped, then run: pip install --force-reinstall wasmtime"
            )
        # A failed program's files may be half written, so they are not kept.
        written, refused = scratch.written(folder / "scratch", files) if exit_code == 0 else ({}, {})
    finally:
        with suppress(RecursionError):
            shutil.rmtree(folder, ignore_errors=True)
    if child.overflowed:
        exit_code, limit, report = None, "output", ""
    stderr = child.stderr.text
    if sentence := limits.sentence(limit, timeout):
        stderr = f"{stderr.rstrip()}\n{sentence}\n".lstrip("\n")
    tests = json.loads(report or "null")
    return Outcome(child.stdout.text, stderr, exit_code, limit == "time", seconds, tests, written, refused)


def _watch(child: Child, folder: Path, timeout: float, stopped: Callable[[], bool]) -> tuple[str, float]:
    """Waits until the child ends or must be killed. Returns the reason, and the seconds that the program ran.

    If it ends by itself the reason is "crash", which the caller replaces if the child succeeded.
    """
    launched = time.monotonic()
    started, seconds = None, 0.0
    while not child.ends_within(0.02):
        now = time.monotonic()
        if started is None and (folder / "started").exists():
            started = now
        seconds = 0 if started is None else now - started
        if stopped():
            return "stopped", seconds
        if child.overflowed:
            return "output", seconds
        if seconds > timeout + GRACE_SECONDS or (started is None and now - launched > START_UP_SECONDS):
            return "time", seconds
    return "crash", seconds
