"""Functions and files of code, which are held to their tests."""

import pytest

from camel_core.engine import branching
from tests.briefs.files import SALES
from tests.support.guided import calling, cast_for, code, function, guided, plan, reviewer, statuses, unmet
from tests.support.scripted import Cast

SUMS = "Write sums.py with double and half."
PLAN = plan(function("double(x), so that double(2) == 4"), function("half(x), so that half(2) == 1"))
DOUBLE, HALF = "def double(x):\n    return x * 2", "def half(x):\n    return x / 2"


@pytest.mark.parametrize("small", [False, True])
def test_a_module_grows_a_function_at_a_time(small):
    tests = "from sums import double, half\ndef test_both():\n    assert half(double(3)) == 3"
    cast = cast_for(PLAN, code(DOUBLE.replace("* 2", "+ 1")), code(DOUBLE), code(HALF), small=small)
    run = cast.run(guided(SUMS, tests=tests))
    assert (run.stop_reason, statuses(run)) == ("done", ["met"] * 3)
    assert "should give 4" in cast["assistant"].prompts[1]
    assert run.files == {"sums.py": f"{DOUBLE}\n\n\n{HALF}\n"} and run.files["sums.py"].strip() in run.result


def test_what_the_assistant_says_of_its_code_is_in_the_result():
    run = cast_for(PLAN, f"It added, and now multiplies.\n\nsums.py\n{code(DOUBLE)}", code(HALF)).run(
        guided(SUMS)
    )
    assert "It added, and now multiplies." in run.result and run.result.count(DOUBLE) == 1
    assert "\nsums.py\n" not in run.result


def test_a_function_that_came_with_an_earlier_one_needs_no_turn():
    run = cast_for(PLAN, code(f"{DOUBLE}\n{HALF}")).run(guided(SUMS))
    assert (statuses(run), run.turns) == (["met", "met"], 1)


def test_passing_tests_are_not_met_against_the_review():
    run = cast_for(PLAN, code("def double(x):\n    return 4"), user=reviewer(unmet())).run(
        guided(SUMS, turns=2)
    )
    assert statuses(run)[0] == "unmet" and "return 4" in run.files["sums.py"]


def test_a_failing_function_keeps_its_best_try_and_does_not_fail_the_next():
    head = 'def odd(x):\n    """\n    >>> odd(1)\n    True\n    >>> odd(2)\n    False\n    """\n'
    stubs = head + 'def one():\n    """\n    >>> one()\n    1\n    """'
    replies = [code(f"{head}    return {value}") for value in ("True", "0.5", "0.5", "0.5")]
    cast = cast_for(
        plan(function("odd"), function("one")), *replies, code("def one():\n    return 1"), small=True
    )
    run = cast.run(guided(f"Write sums.py.\n{code(stubs)}"))
    assert (run.stop_reason, statuses(run)) == ("incomplete", ["unmet", "met"])
    assert "return True" in run.files["sums.py"]


def test_code_that_a_later_answer_breaks_is_no_longer_met():
    broken = code(f"def double(x):\n    return 0\n\n{HALF}")
    run = cast_for(PLAN, code(DOUBLE), f"sums.py\n{broken}").run(guided(SUMS))
    assert (run.stop_reason, statuses(run)) == ("incomplete", ["unmet", "met"])


def test_a_program_of_two_files_reads_the_persons_table_and_a_branch_has_its_own_files():
    reader = "import csv\ntotal = lambda: sum(int(r['Units']) for r in csv.DictReader(open('sales.csv')))"
    replies = (
        calling("write_file", path="reader.py", text=reader),
        f"main.py\n{code('from reader import total')}",
    )
    spec = guided("Write main.py.", SALES, tests="from main import total\nassert total() == 22")
    run = cast_for("No plan.", *replies).run(spec)
    assert (run.stop_reason, statuses(run), sorted(run.files)) == (
        "done",
        ["met"] * 2,
        ["main.py", "reader.py"],
    )
    branch = Cast().run(spec.but(turns=1), branching.up_to(run, 2, f"main.py\n{code('total = lambda: 3')}"))
    assert (branch.stop_reason, branch.files["main.py"]) == ("incomplete", "total = lambda: 3\n")


@pytest.mark.parametrize("file", ["../up.py", "app.js"])
def test_code_that_cannot_be_run_here_is_still_an_item(file):
    run = cast_for(plan(function("one()", file)), code("const one = () => 1", "js")).run(
        guided("Write one().")
    )
    assert (run.requirements[0].kind, run.files) == ("work", {}) and "const one" in run.result
