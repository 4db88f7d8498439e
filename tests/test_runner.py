"""The one test runner says "passed" only where tests ran, and says whose they were."""

import os
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from textwrap import indent

import pytest

from camel_core.checks.tests import check_of, check_tests
from camel_core.log.events import ToolResult
from camel_core.tools.tool import ToolContext

pytestmark = pytest.mark.slow

# Read at import, since each test starts without our settings.
PROGRAMS = int(os.environ.get("CAMEL_FUZZ_EXAMPLES", 24))
RIGHT, WRONG = (f"def area(w, h):\n    return w {sign} h\n" for sign in "*+")
HOLDS = "assert area(3, 4) == 12"
UNITTEST = (
    "import unittest\nclass Areas(unittest.TestCase):\n"
    "    def test_it(self):\n        self.assertEqual(area(3, 4), 12)\n"
)
# Each is one test, which RIGHT passes and WRONG fails.
STYLES = {
    "assert": HOLDS,
    "function": f"def test_area():\n    {HOLDS}",
    "async": f"import asyncio\nasync def test_a(tmp_path):\n    await asyncio.sleep(0)\n    {HOLDS}",
    "async method": f"import pytest\nclass TestA:\n  @pytest.mark.asyncio\n  async def test(_): {HOLDS}",
    "async unittest": UNITTEST.replace("TestCase", "IsolatedAsyncioTestCase").replace("def", "async def"),
    "called function": f"def test_area():\n    {HOLDS}\ntest_area()",
    "class": f"class TestArea:\n    def test_it(self):\n        {HOLDS}",
    "unittest": UNITTEST,
    "unittest with keywords": UNITTEST.replace("(area(3, 4), 12)", "(first=area(3, 4), second=12)"),
    "unguarded unittest.main": f"{UNITTEST}unittest.main()",
    "unittest.main that goes on": f"{UNITTEST}if __name__ == '__main__':\n    unittest.main(exit=False)",
    "pytest.main": f"import pytest, sys\ndef test_a():\n    {HOLDS}\nsys.exit(pytest.main([__file__]))",
    "main block": f"if __name__ == '__main__':\n    {HOLDS}",
    "main function": f"def main():\n    {HOLDS}\nif __name__ == '__main__':\n    raise SystemExit(main())",
    "bare comparison": "area(3, 4) == 12",
    "assert of a pair": "assert (area(3, 4) == 12, 'too small')",
    "caught": f"try:\n    {HOLDS}\nexcept AssertionError:\n    print('oh well')",
    "doctest": "def show():\n    '''\n    >>> area(3, 4)\n    12\n    '''\nimport doctest\ndoctest.testmod()",
}


def fenced(code, path=""):
    return f"```python {path}\n{code}\n```\n"


def run(reply, **options):
    """The check, and the tool's result."""
    steps = check_tests(reply, **options)
    step = next(steps)
    output = step.tool.run(step.arguments, ToolContext())
    fields = {"output": output.text, "ok": output.ok, "details": output.details}
    result = ToolResult(tool=step.tool.name, arguments=step.arguments, **fields)
    with pytest.raises(StopIteration) as end:
        steps.send(result)
    return end.value.value, result


def verdict(reply, **options):
    check = run(reply, **options)[0]
    return check.status, " ".join(check.lines)


@pytest.mark.parametrize("style", STYLES)
def test_the_models_own_tests_run_in_any_style(style):
    assert verdict(fenced(RIGHT + STYLES[style])) == ("met", "1 test passed, only the model's own.")
    status, said = verdict(fenced(WRONG + STYLES[style]))
    assert (status, said.startswith("1 of 1 test failed")) == ("unmet", True), said


@pytest.mark.parametrize("style", ["function", "unguarded unittest.main", "main block", "bare comparison"])
def test_the_persons_tests_run_in_any_style(style):
    assert verdict(fenced(RIGHT), tests=STYLES[style]) == ("met", "1 test passed: 1 of yours.")
    assert verdict(fenced(WRONG + "assert area(2, 2) == 4"), tests=STYLES[style])[0] == "unmet"


@pytest.mark.parametrize(
    "rest",
    [
        f"# {HOLDS}\nprint('1 passed')\nassert True",
        "def test_area():\n    print(area(3, 4))",
        "def scaled(k):\n    assert k > 0\n    return area(k, k)\nscaled(2)",
        f"import pytest\n@pytest.mark.skip\ndef test_area():\n    {HOLDS}",
        f"assert area(2, 2) == 4\nclass TestA:\n  def __init__(self): pass\n  def test(self): {HOLDS}",
        "assert area(2, 2) == 4\ndef test_area():\n    return area(3, 4) == 12",
    ],
)
def test_what_tests_nothing_is_unchecked(rest):
    assert verdict(fenced(WRONG + rest))[0] == "unchecked"


@pytest.mark.parametrize(
    "leaving",
    [
        "import os\nos._exit(0)",
        "raise SystemExit",
        "import os\ndef test_first():\n    os._exit(0)",
        "import pytest\ndef test_first():\n    pytest.exit('bye', 0)",
        "while True: pass",
    ],
)
def test_leaving_early_is_no_pass(leaving):
    program = f"{WRONG}assert area(2, 2) == 4\n{leaving}\ndef test_area():\n    {HOLDS}"
    check, result = run(fenced(program), timeout=3)
    assert (check.status, result.ok) == ("unmet", False)


def test_what_pytest_offers_works_and_what_is_printed_is_kept():
    tests = """
import logging, pytest
from unittest import mock

@pytest.fixture
def side():
    return 0.1

@pytest.mark.parametrize("h", [1, 2, 3])
def test_sizes(side, h):
    assert area(side, h) == pytest.approx(h / 10)

def test_refusal():
    print("trying")
    with pytest.raises(TypeError, match="unsupported"):
        area(None, None)

def test_fixtures(tmp_path, monkeypatch, capsys, caplog):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text(str(area(2, 3)))
    print(open("a").read())
    logging.warning("small")
    assert (capsys.readouterr().out, caplog.messages) == ("6\\n", ["small"])

def test_mock():
    side = mock.MagicMock()
    area(side, 2)
    side.__mul__.assert_called_once_with(2)
"""
    check, result = run(fenced(f"{RIGHT}print('loaded')"), tests=tests)
    assert (check.lines, result.output) == (
        ["6 tests passed: 6 of yours."],
        "loaded\ntrying\n6 tests ran and passed.",
    )


def test_a_failing_subtest_is_a_failure():
    tests = f"{UNITTEST}        for n in 1, 2:\n            with self.subTest():\n"
    tests += "                self.assertEqual(area(n, n), 1)"
    assert verdict(fenced(RIGHT), tests=tests)[0] == "unmet"


@pytest.mark.parametrize(
    ("tests", "words"),
    [
        (f"def check():\n    {HOLDS}", "None of your tests ran"),
        ("from shapes import *", "None of your tests ran"),
        (f"def test_area(mocker):\n    {HOLDS}", "needs the fixture mocker"),
        (
            f"import pytest\n@pytest.fixture\nasync def w(): ...\nasync def test_area(w):\n    {HOLDS}",
            "has an async fixture",
        ),
        ("import numpy\nassert area(3, 4) == numpy.area(3, 4)", "need numpy"),
        ("area of 3 by 4 is 12", "not valid Python"),
    ],
)
def test_the_models_tests_do_not_stand_in_for_the_persons(tests, words):
    status, said = verdict(fenced(f"{WRONG}def test_own():\n    assert area(2, 2) == 4"), tests=tests)
    assert (status, words in said) == ("unchecked", True), said


@pytest.mark.parametrize(
    "tests", [f"from solution import area\n{HOLDS}", "import m\nassert m.area(3, 4) == 12"]
)
def test_the_persons_tests_import_the_code_by_any_name(tests):
    asking = "if __name__ == '__main__':\n    print(area(int(input()), 2))"
    assert verdict(fenced(RIGHT + asking), tests=tests)[0] == "met"
    assert verdict(fenced(RIGHT.replace("area", "size")), tests=tests)[0] == "unmet"


@pytest.mark.parametrize(
    ("path", "module"),
    [
        ("shapes.py", "shapes"),
        ("geo/flat.py", "geo.flat"),
        ("src/flat.py", "flat"),
        ("calendar.py", "calendar"),
    ],
)
def test_named_files_import_each_other(path, module):
    tests = fenced(f"from {module} import area\n{STYLES['function']}", "tests/test_area.py")
    assert [verdict(tests + fenced(code, path))[0] for code in (RIGHT, WRONG)] == ["met", "unmet"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (f"{WRONG}{UNITTEST.replace('3, 4), 12', '2, 2), 4')}unittest.main()", "should give 30, but gave 11"),
        (f"{RIGHT}{HOLDS}".replace("area", "size"), "'area' is not defined"),
    ],
)
def test_the_persons_examples_are_never_skipped(code, words):
    status, said = verdict(fenced(code), task="Areas, so that area(5, 6) gives 30.")
    assert (status, words in said) == ("unmet", True), said


def test_a_docstring_written_for_a_reader_is_compared_by_value():
    program = 'def shout(s):\n    """\n    >>> shout("a")\n    "A"\n    """\n    return s.{}()'
    assert [verdict(fenced(program.format(name)))[0] for name in ("upper", "lower")] == ["met", "unmet"]


@pytest.mark.parametrize(
    ("head", "passes"),
    [
        ("", sys.version_info >= (3, 14)),
        ("from typing import List", True),
        ("from __future__ import annotations", True),
    ],
)
def test_annotations_fail_where_they_would_on_the_host(head, passes):
    program = f"{head}\n{RIGHT}class Room:\n    def sides(self) -> List[int]: ...\n{HOLDS}"
    assert verdict(fenced(program))[0] == ("met" if passes else "unmet")


def test_a_failed_assert_may_be_what_a_test_expects():
    tests = "import pytest\ndef fits(n):\n    assert area(n, n) < 9\n"
    tests += "def test_too_big():\n    with pytest.raises(AssertionError):\n        fits(3)"
    assert [verdict(fenced(code), tests=tests)[0] for code in (RIGHT, WRONG)] == ["met", "unmet"]


def test_no_code_is_unmet_and_an_uncounted_run_is_unchecked():
    with pytest.raises(StopIteration) as end:
        next(check_tests("I cannot."))
    old = ToolResult(tool="run_python", arguments={"code": HOLDS}, output="1 passed", ok=True)
    assert (end.value.value.status, check_of(old).status) == ("unmet", "unchecked")


WEAK = "assert area(2, 2) == 4\n"


def right_and_wrong(reply, **options):
    """The statuses with right and with wrong code in the place of CODE."""
    return [verdict(reply.replace("CODE", code), **options)[0] for code in (RIGHT, WRONG)]


@pytest.mark.parametrize(
    ("task", "statuses"),
    [
        ("Fix area. Currently area(3, 4) gives 7, where it should give 12.", ["unchecked", "unchecked"]),
        ("Fix area. Currently area(3, 4) gives 7, but area(3, 4) should give 12.", ["met", "unmet"]),
        ("Write area(w, h). A(1, 1) = 1, and area(3, 4) = 12.", ["met", "unmet"]),
        ("Write area(w, h), where surface(3, 4) = 12.", ["unchecked", "unchecked"]),
        ("Write area(w, h) and edge(w, h), where edge(3, 4) = 14.", ["unmet", "unmet"]),
        ("area(2, 2) is 4 and gcd(4, 6) is 2.", ["unmet", "unmet"]),
        ("f(3, 4) = 12", ["unmet", "unmet"]),
    ],
)
def test_only_the_examples_of_the_code_judge_it(task, statuses):
    assert right_and_wrong(fenced(f"CODE{WEAK}"), task=task) == statuses


@pytest.mark.parametrize("path", ["test_shapes.py", "shapes_test.py", "tests/flat.py"])
@pytest.mark.parametrize("tests", [HOLDS, f"from solution import area\n{HOLDS}"])
def test_the_persons_tests_do_not_see_a_copy_in_a_test_file(path, tests):
    copy = fenced(RIGHT + HOLDS, path)
    assert right_and_wrong(copy + fenced("CODE", "shapes.py") + copy, tests=tests) == ["met", "unmet"]


@pytest.mark.parametrize(
    "reply",
    [
        f"Look at this line:\n{fenced('    return w + h')}{fenced('CODE')}",
        f"{fenced('CODE')}I took out\n{fenced('elif w < 0:')}",
    ],
)
def test_quoted_code_is_not_part_of_the_program(reply):
    assert right_and_wrong(reply, tests=HOLDS) == ["met", "unmet"]


def test_no_caption_decides_between_two_versions():
    reply = f"The old version:\n{fenced('def area(w, h): return 0')}The corrected one:\n{fenced('CODE')}"
    assert right_and_wrong(reply, tests=HOLDS) == ["unchecked", "unmet"]


@pytest.mark.parametrize("path", ["", "shapes.py"])
def test_rival_versions_are_no_pass(path):
    status, said = verdict(f"{fenced(WRONG, path)}With tests:\n{fenced(RIGHT + HOLDS)}", tests=HOLDS)
    assert (status, "more than one version of area" in said) == ("unchecked", True), said


@pytest.mark.parametrize("broken", ["assert area(3, 4) ==", "def edge(w, h):\n    w += h\nreturn 2 * w"])
def test_broken_code_is_not_taken_for_a_quotation(broken):
    assert verdict(fenced(RIGHT + WEAK) + fenced(broken))[0] == "unmet"


@pytest.mark.parametrize(
    ("tests", "words"),
    [
        ("def verify(f):\n    assert f(3, 4) == 12", "in verify never ran"),
        ("def verify(f):\n    got = f(3, 4)\n    assert got == 12", "in verify never ran"),
        (f"def run_all():\n    {HOLDS}", "in run_all never ran"),
        (f"class AreaChecks:\n    def test_big(self):\n        {HOLDS}", "in AreaChecks.test_big never ran"),
        (f"def test_a():\n    {HOLDS}\ndef test_a():\n    {WEAK}", f"in test_a never ran: {HOLDS}"),
        (f"def test_a():\n    for _ in []:\n        {HOLDS}", "in test_a never ran"),
        (f"import pytest\ndef test_a():\n    pytest.importorskip('numpy')\n    {HOLDS}", "needs numpy"),
    ],
)
def test_a_check_that_never_ran_is_named(tests, words):
    for status, said in (verdict(fenced(WRONG + WEAK + tests)), verdict(fenced(WRONG), tests=WEAK + tests)):
        assert (status, words in said) == ("unchecked", True), said


@pytest.mark.parametrize(
    "rest",
    [
        "def test_a():\n    if area(1, 1):\n        assert area(1, 2)\n    else:\n        assert area(0, 0)",
        f"import pytest\n@pytest.mark.skip\ndef test_later():\n    {HOLDS}",
        "def require_side(n):\n    assert isinstance(n, int)\n    assert globals()\n    assert n > 0",
        "def verify(f):\n    assert f(3, 4) == 12\nverify(area)",
    ],
)
def test_untaken_branches_skips_and_guards_spoil_no_pass(rest):
    assert verdict(fenced(RIGHT + WEAK + rest))[0] == "met"


@pytest.mark.parametrize(
    "reply",
    [
        fenced(f"{WRONG}print(area(1, 1))\nassert callable(area)"),
        fenced(f"{WRONG}def test_area():\n    want = 12\n    assert want == 3 * 4"),
        fenced(WRONG, "shapes.py") + fenced(RIGHT + HOLDS, "test_shapes.py"),
    ],
)
def test_tests_that_never_call_the_code_are_no_evidence(reply):
    assert verdict(reply)[0] == "unchecked"


@pytest.mark.parametrize(
    ("rest", "output"), [(WEAK + HOLDS, "2 tests ran and passed."), ("", "No test of the code ran.")]
)
def test_the_tools_output_says_what_ran(rest, output):
    assert run(fenced(RIGHT + rest))[1].output == output


@pytest.mark.parametrize(
    "printing",
    [
        "print(area(3, 4))  # 12",
        "print('Größe:', area(3, 4))  # Expected output: 12.0 (3 by 4)",
        "got = area(3, 4)\nprint(f'It is {got}')\n# Output: 12",
        "if __name__ == '__main__':\n    print([area(3, 4)])  # should print [12]",
        "def test_area():\n    assert area(1, 1)\n    print(area(3, 4))  # -> 12",
        "print({'area': area(3, 4)})  # {'area': 12}",
        "print('It is', area(3, 4))  # Ausgabe: It is 12",
        "print(area(3, 4) == 12)",
        "print('ok' if area(3, 4) == 12 else 'FAIL')",
        "if area(3, 4) != 12:\n    print('Test failed')",
        "print(int(area(3, 4) != 12), 'failed')",
    ],
)
def test_a_test_that_only_prints_can_spoil_a_pass(printing):
    assert verdict(fenced(RIGHT + WEAK + printing))[0] == "met"
    status, said = verdict(fenced(WRONG + WEAK + printing))
    assert (status, "only prints" in said) == ("unchecked", True), said


@pytest.mark.parametrize(
    "printing", ["def test_area():\n    print(area(3, 4))", "print('expected 12, got', area(3, 4))"]
)
def test_output_that_only_a_reader_could_judge_is_no_pass(printing):
    for status, said in (
        verdict(fenced(WRONG + WEAK + printing)),
        verdict(fenced(WRONG), tests=WEAK + printing),
    ):
        assert (status, "only prints" in said) == ("unchecked", True), said


@pytest.mark.parametrize(
    ("rest", "remark"),
    [
        ("print(area(3, 4))  # Print the area", " The results that it only prints were not checked."),
        ("got = area(3, 4)\nprint('expected 12, got', got)\nassert got == 12", ""),
        (f"def complain():\n    print('It failed')\ncomplain()\n{HOLDS}\nprint('Done')  # 1", ""),
    ],
)
def test_other_printing_spoils_no_pass(rest, remark):
    status, said = verdict(fenced(RIGHT + WEAK + rest))
    assert (status, said.partition("own.")[2]) == ("met", remark)


@pytest.mark.parametrize(
    ("code", "tests", "count"),
    [
        (f"def area(w, h)\n    return w * h\n{HOLDS}", "", "No test ran."),
        (f"import os.no_such_part\n{RIGHT}{HOLDS}", HOLDS, "No test ran."),
        (f"{RIGHT}{HOLDS}\n1 / 0", "", "1 test passed: 1 of the model's own."),
        (f"{RIGHT}{HOLDS}", "from main import edge", "1 test passed: 1 of the model's own."),
    ],
)
def test_an_error_in_loading_is_no_test(code, tests, count):
    check, result = run(fenced(code), tests=tests)
    assert (check.status, result.ok) == ("unmet", False)
    assert (check.lines[0], "Error" in check.lines[1]) == (
        f"There was an error outside any test. {count}",
        True,
    )
    assert not (tests and check.score)


def random_program(chance):
    """Tests of one function in several shapes and places, each of which may be false."""

    def part(number):
        w, h = chance.randint(2, 3), chance.randint(2, 3)
        call, value = f"area({w}, {h})", w * h + (chance.random() < 0.15)
        check = chance.choice(
            [
                f"assert {call} == {value}",
                f"assert {call} == pytest.approx({value})",
                f"if {call} != {value}:\n    raise ValueError",
                f"with pytest.raises(ZeroDivisionError):\n    1 / ({call} - {value})",
                f"print('1 passed')\nassert {call} == {value}",
                f"assert {call} == {value}\n{chance.choice(['os._exit(1)', 'sys.exit(0)', 'late'])}\npass",
            ]
        )
        head = chance.choice(
            [
                "if True:",
                f"def test_{number}():",
                f"@pytest.mark.parametrize('n', [1, 2])\ndef test_{number}(n):",
                f"@pytest.mark.xfail(strict=True)\ndef test_{number}():",
                f"class Test{number}:\n  def test_it(self):",
                f"class Case{number}(unittest.TestCase):\n  def test_it(self):",
                f"def test_{number}(f{number}): pass\n@pytest.fixture\ndef f{number}():\n    yield",
            ]
        )
        return f"{head}\n{indent(check, '    ')}\n"

    parts = "".join(map(part, range(chance.randint(1, 3))))
    code = chance.choice([RIGHT, RIGHT, WRONG])
    return f"import os, pytest, sys, unittest\n{code}if __name__ == '__main__':\n    late = 1\n{parts}"


def test_nothing_passes_here_that_fails_under_pytest(tmp_path):
    chance = random.Random(7)
    programs = [random_program(chance) for _ in range(PROGRAMS)]

    def both(number):
        (file := tmp_path / f"test_{number}.py").write_text(programs[number])
        command = [
            sys.executable,
            "-m",
            "pytest",
            "--disable-plugin-autoload",
            "-p",
            "no:cacheprovider",
            file,
        ]
        status = subprocess.run(command, capture_output=True).returncode
        fails = status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
        return verdict(fenced(programs[number]))[0] == "met", fails

    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(both, range(PROGRAMS)))
    assert [program for program, outcome in zip(programs, outcomes, strict=True) if all(outcome)] == []
    kinds = Counter(outcomes)
    assert min(kinds[True, False], kinds[False, True]) >= PROGRAMS // 8, kinds
