"""Runs every test of a program: at import, by pytest, in docstrings, and under `__main__`."""

import asyncio
import importlib
import inspect
import io
import sys
import unittest
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import pytest
from sandbox_doctests import run_doctests
from sandbox_modules import Modules, Source
from sandbox_tally import Tally, missing_package

_PYTEST = pytest.main
# Without these, pytest looks for what WebAssembly lacks: file descriptors, /dev/null and packages' metadata.
_OPTIONS = (
    "-s --no-header --tb=short --assert=plain --disable-plugin-autoload --import-mode=importlib "
    "-o addopts= -o required_plugins= -o collect_imported_tests=false -o tmp_path_retention_policy=failed "
    "-p no:cacheprovider -p no:faulthandler --rootdir=. --basetemp=.pytest-tmp --log-file=.pytest-log"
).split()


def pytest_main(args: Sequence[str] | None = None, plugins: Sequence[object] | None = None) -> int:
    """Stands in for `pytest.main`, so that a program can run tests itself."""
    _extend_import_path([str(path) for path in Path().rglob("test_*.py")])
    return _PYTEST([*map(str, args or []), *_OPTIONS], plugins)


def run_suite(suite: dict[str, Any]) -> dict[str, Any]:
    """Runs a suite, and returns the tally's report.

    `suite` has the program's `files`, the `given` tests by their owner, and the `unnamed` file's path.
    `theirs` has the person's own test files by their paths.
    `delivered` has the paths of the files that are not only tests.
    `eager` says whether annotations are evaluated at once, as the person's own Python would.
    """
    given = {f"given_{owner}.py": (owner, text) for owner, text in suite["given"].items()}
    files = {path: ("own", text) for path, text in suite["files"].items()} | given
    files |= {path: ("tests", text) for path, text in suite["theirs"].items()}
    _extend_import_path(list(suite["theirs"]))
    tally = Tally({path: owner for path, (owner, _) in files.items()})
    sources = []
    for path, (owner, text) in files.items():
        try:
            sources.append(Source(path, text, is_persons=owner != "own", eager=suite["eager"]))
        except (SyntaxError, ValueError) as error:
            if owner == "own":
                tally.raised(path, error)
            else:
                tally.not_run.append(f"Your {owner} are not valid Python: {error}.")
    if not tally.has_failures:
        sources = [source for source in sources if source.file.name != "conftest.py"]  # pytest imports it.
        program = [source for source in sources if not source.is_persons]
        _disable_test_runners()
        delivered = [source for source in program if source.path in suite["delivered"]]
        tally.expect_a_call({(source.path, name) for source in delivered for name in source.functions})
        modules = Modules(sources, program=delivered, borrowers={suite["unnamed"], *given}, tally=tally)
        _run(sources, modules, tally)
    return dict(tally.report())


def _extend_import_path(test_files: list[str]) -> None:
    """Lets tests import from a src folder, as from an installed package, and from beside themselves."""
    folders = [Path("src"), *(Path(path).parent for path in test_files)]
    for folder in dict.fromkeys(folders):
        if folder.is_dir() and not (folder / "__init__.py").exists():
            sys.path.append(str(folder.absolute()))


def _disable_test_runners() -> None:
    """Makes `unittest.main` and `pytest.main` do nothing, since they would exit before the other tests."""
    vars(unittest)["main"] = lambda *_, **__: SimpleNamespace(result=unittest.TestResult())
    vars(pytest)["main"] = lambda *_, **__: pytest.ExitCode.OK


def _run(sources: list[Source], modules: Modules, tally: Tally) -> None:
    """Imports each file, and then runs pytest, the doctests and the `__main__` blocks."""
    loaded = []
    for source in sources:
        if _attempt(partial(importlib.import_module, source.name), source, modules, tally):
            loaded.append(source)
        elif not source.is_persons:
            return
    if not loaded:
        return
    _run_pytest({source.file: source.module for source in loaded if source.module}, tally)
    # If some file has tests, a file without any is a library, and its `__main__` block is not run.
    has_tests = any(source.has_checks and source.path != "given_examples.py" for source in sources)
    for source in loaded:
        assert source.module
        imports_doctest = bool({"doctest", "testmod"} & source.imported)
        run_doctests(source.module, source.path, strict=imports_doctest, tally=tally)
        if source.has_checks or not has_tests:
            _attempt(source.run_as_script, source, modules, tally)
    for source in loaded:
        tally.note_unreached(source.path, source.sites)


def _attempt(step: Callable[[], object], source: Source, modules: Modules, tally: Tally) -> bool:
    """Imports or runs a file by calling `step`, records any error, and returns whether it finished."""
    try:
        step()
    except pytest.skip.Exception as skip:
        tally.not_run.append(f"A whole file was skipped: {skip}.")
    except SystemExit as request:
        why = f"It exited, with status {request.code or 0}, before its end."
        tally.failed(source.path, source.path, why, f"{source.path}: {why}")
    except BaseException as error:
        package = missing_package(f"{type(error).__name__}: {error}")
        is_given = source.path.startswith("given_")
        # If the person's tests use none of the code's names, the missing module is probably the code itself.
        if package and (not is_given or modules.is_used_by(source)):
            who = "Your tests need" if is_given else f"{source.path} needs"
            tally.not_run.append(f"{who} {package}, which the sandbox does not have.")
        else:
            tally.raised(source.path, error)
    else:
        return True
    return False


def _run_pytest(modules: dict[Path, ModuleType], tally: Tally) -> None:
    """Runs pytest on modules that are imported already. Only what the tests print is shown."""
    program_streams = sys.stdout, sys.stderr
    output, errors = io.StringIO(), io.StringIO()

    class Loaded(pytest.Module):
        def _getobj(self) -> ModuleType:
            return modules[self.path]

    class Plugin:
        def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> pytest.Module:
            return Loaded.from_parent(parent, path=module_path)

        def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
            """Runs an async test. For any other it returns None, which leaves the test to pytest."""
            if not inspect.iscoroutinefunction(pyfuncitem.obj):
                return None
            arguments = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
            if asyncio.run(pyfuncitem.obj(**arguments)) is not None:
                tally.not_run.append(f"{pyfuncitem.name} returns a value, which nothing checks.")
            return True

        def pytest_sessionstart(self) -> None:
            # By now pytest holds the redirected streams, so the tests can have the real ones back.
            sys.stdout, sys.stderr = program_streams

    with redirect_stdout(output), redirect_stderr(errors):
        status = _PYTEST([*_OPTIONS, *map(str, modules)], plugins=[Plugin(), tally])
    if status == pytest.ExitCode.USAGE_ERROR and (package := missing_package(errors.getvalue())):
        tally.not_run.append(f"conftest.py needs {package}, which the sandbox does not have.")
        return
    is_explained = tally.has_failures or (tally.not_run and status == pytest.ExitCode.TESTS_FAILED)
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and not is_explained:
        tally.failed("", "pytest", "It was stopped before its end.", output.getvalue() + errors.getvalue())
