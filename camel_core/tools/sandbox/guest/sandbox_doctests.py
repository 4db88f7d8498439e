"""Runs the examples in a module's docstrings."""

import ast
import doctest
import io
from types import ModuleType

from sandbox_tally import Tally


class _ByValue(doctest.OutputChecker):
    """Compares a doctest's result by value, so "a" equals 'a'. With none expected, only False fails."""

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        if super().check_output(want, got, optionflags) or (not want and got != "False\n"):
            return True
        try:
            return repr(ast.literal_eval(want.strip())) == got.strip()
        except (ValueError, SyntaxError, TypeError):
            return False


def run_doctests(module: ModuleType, path: str, strict: bool, tally: Tally) -> None:
    """Runs and tallies a module's doctests. Unless `strict`, their results are compared by value."""
    try:
        tests = doctest.DocTestFinder().find(module)
    except ValueError as error:
        if strict:
            tally.raised(path, error)
        return
    for test in tests:
        details = io.StringIO()
        runner = doctest.DocTestRunner(None if strict else _ByValue(), verbose=False)
        if runner.run(test, out=details.write).failed:
            first = details.getvalue().split("Failed example:")[1].partition("*" * 70)[0]
            name, why = f"the doctest of {test.name}", " ".join(first.split())
            tally.failed(path, name, why, details.getvalue(), key=(path, name))
        elif any(example.want and not example.options.get(doctest.SKIP) for example in test.examples):
            tally.passed(path)
