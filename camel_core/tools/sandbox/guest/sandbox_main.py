"""Runs inside WebAssembly, and makes a program feel as if `python main.py` had started it.

The program can change anything here, so no limit is enforced here: this file only names the ones it sees hit.
"""

import atexit
import builtins
import errno
import io
import json
import linecache
import os
import random
import site
import sys
import tempfile
import time
import traceback
import types
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest
from sandbox_asyncio import install_event_loop
from sandbox_library import load_libraries
from sandbox_tests import pytest_main, run_suite

SCRATCH = "/tmp"
TRACEBACK_ENDS_SHOWN = 15

load_libraries()
install_event_loop()
site.setquit()
vars(pytest)["main"] = pytest_main


class WitWorld:
    """componentize-py looks for this name, with one method for each export in sandbox.wit."""

    def run(self, code: str, path: str, suite: str) -> tuple[int, str, str]:
        """Runs the code or the suite, and returns the exit status, any limit that it hit, and the report."""
        main, report = _set_up(code, path), {}
        # Freed on failure, so that there is room to print a MemoryError.
        reserve = bytes(2**21)
        try:
            if suite:
                report = run_suite(json.loads(suite))
            else:
                exec(compile(code, path, "exec", dont_inherit=True), vars(main))
            status, limit = (1 if report.get("failures") else 0), ""
        except SystemExit as request:
            status, limit = _exit_status(request.code), ""
        except BaseException as error:
            del reserve
            _print_traceback(error)
            status, limit = 1, _limit_behind(error)
        atexit._run_exitfuncs()
        for stream in (sys.stdout, sys.stderr):  # The program may have put buffered ones in their place.
            with suppress(Exception):
                stream.flush()
        return status, limit, json.dumps(report) if report else ""


class _FlushingWriter(io.BufferedWriter):
    """Flushes after each write. A raw file would lose the rest of a write that WASI takes only part of."""

    def write(self, data: Any) -> int:
        written = super().write(data)
        self.flush()
        return written


def _output(descriptor: int) -> io.TextIOWrapper:
    writer = _FlushingWriter(io.FileIO(descriptor, "w", closefd=False))
    return io.TextIOWrapper(writer, encoding="utf-8", errors="backslashreplace", write_through=True)


def _set_up(code: str, path: str) -> types.ModuleType:
    """Sets up the streams, the paths and the clock as for a script, and returns its `__main__` module."""
    vars(sys).update(stdout=_output(1), stderr=_output(2), stdin=io.TextIOWrapper(io.BytesIO(), "utf-8"))
    vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stderr, __stdin__=sys.stdin)
    sys.argv = [path]
    folder = Path(SCRATCH, path).parent
    sys.path[:] = dict.fromkeys([str(folder), SCRATCH])
    # The whole standard library is loaded already, and would hide a calendar.py beside the program.
    for module in folder.glob("*.py"):
        sys.modules.pop(module.stem, None)
    sys.dont_write_bytecode = True
    os.environ.clear()
    os.chdir(SCRATCH)
    tempfile.template = ".tmp-"  # so that none of the program's own files is taken for a temporary one
    random.seed()  # The build froze one seed into the image.
    # WASI has no CPU clock.
    vars(time).update(process_time=time.monotonic, process_time_ns=time.monotonic_ns)
    lines = io.StringIO(code + "\n", newline=None).readlines()
    linecache.cache[path] = (len(code), None, lines, path)
    main = types.ModuleType("__main__")
    vars(main).update(__file__=path, __builtins__=builtins)
    sys.modules["__main__"] = main
    return main


def _exit_status(code: object) -> int:
    """Returns the status for the argument of `sys.exit`, and prints one that is a message."""
    if code is None:
        return 0
    if isinstance(code, int):
        # Cut to a byte as a shell would, except that no failure may turn into 0.
        return code % 256 or int(code != 0)
    print(code, file=sys.__stderr__)
    return 1


def _print_traceback(error: BaseException) -> None:
    """Prints a traceback without this file's own frame."""
    frames = error.__traceback__.tb_next if error.__traceback__ else None
    parts = traceback.format_exception(type(error), error, frames)
    # Python folds the frames of one function that calls itself, but not of two that call each other.
    if isinstance(error, RecursionError) and len(parts) > 2 * TRACEBACK_ENDS_SHOWN:
        parts[TRACEBACK_ENDS_SHOWN:-TRACEBACK_ENDS_SHOWN] = ["  [More calls left out]\n"]
    _output(2).write("".join(parts))


def _limit_behind(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "memory"
    if isinstance(error, RecursionError):
        return "recursion"
    return "disk" if isinstance(error, OSError) and error.errno == errno.EFBIG else ""
