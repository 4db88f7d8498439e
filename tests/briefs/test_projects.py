"""A folder's own tests are the tests, and what the agents change comes back as a patch."""

# Programs read best unbroken.
# ruff: noqa: E501

import io
import subprocess
import zipfile

import pytest

from camel_core.exchange.archive import as_zip
from camel_core.log.attachments import Attachment
from camel_core.log.events import Note
from camel_core.patterns.role_play.guided.merging import merged, merged_into_any
from camel_core.workspace.projects import patch_of
from pages.run.panel import panel
from tests.support.guided import calling, cast_for, code, function, guided, plan, reviewer, statuses, unmet

BEDS = '"""Beds."""\n\n# In metres.\ndef area(a, b):\n    return a + b\n\n\ndef edge(a, b):  # all round\n    return 2 * (a + b)\n'
TESTS = "import pytest\nfrom plot.water import litres\n\n\ndef test_litres(depth):\n    assert litres(3, 2, depth) == 60\n\n\n"
TESTS += "if __name__ == '__main__':\n    raise SystemExit(pytest.main([__file__]))\n"
FIX = "The area is a sum.\n\n" + code("def area(a, b):\n    return a * b")
REPAIR = plan({"kind": "code", "text": "Fix it.", "file": "main.py"})


def project(root="", **more):
    files = {
        f"{root}plot/__init__.py": "",
        f"{root}plot/beds.py": BEDS,
        f"{root}plot/water.py": "from .beds import area\n\n\ndef litres(a, b, depth):\n    return area(a, b) * depth\n",
        "tests/conftest.py": "import pytest\n\n\n@pytest.fixture\ndef depth():\n    return 10\n",
        "tests/test_water.py": TESTS,
        "pytest.ini": "[pytest]\naddopts = --cov=plot\n",
    }
    return [
        Attachment.of(f"garden/{path}", text.encode()).but(path=path) for path, text in (files | more).items()
    ]


def applied(patch, files, folder):
    for file in files:
        (folder / file.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.path).write_bytes(file.data)
    subprocess.run(["git", "apply"], input=patch, cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize("root", ["", "src/"])
def test_a_small_model_mends_the_function_that_a_failing_test_reaches(root, tmp_path):
    cast = cast_for(REPAIR, FIX, small=True)
    run = cast.run(guided("Fix it.", *(files := project(root))))
    asked = cast["assistant"].prompts[0]
    assert "(tests/test_water.py, line 6)" in asked and "return a + b" in asked and "def edge" not in asked
    assert statuses(run) == ["met"] and "1 of yours" in run.checks[0].lines[-1]
    archive = zipfile.ZipFile(io.BytesIO(as_zip(run)))
    assert {f"{root}plot/beds.py", "tests/test_water.py", "changes.patch"} <= set(archive.namelist())
    applied(archive.read("changes.patch"), files, tmp_path)
    assert (tmp_path / root / "plot/beds.py").read_text() == BEDS.replace("return a + b", "return a * b")
    assert "<del>-    return a + b</del>\n<ins>+    return a * b</ins>" in panel(run)["html"]


def test_code_that_passes_its_tests_and_fails_the_review_comes_under_a_warning():
    cast = cast_for(REPAIR, FIX, user=reviewer(unmet("It ignores round beds.")))
    run = cast.run(guided("Fix it.", *project(), turns=1))
    assert run.result.startswith("*Not confirmed. The Teacher does not accept it: It ignores round beds.*")


@pytest.mark.parametrize("lead", ["The fault is in `plot/beds.py`.", "Here is plot/beds.py:", "In beds.py:"])
def test_a_mended_function_under_its_files_name_leaves_the_rest_of_the_file(lead):
    answer = f"{lead}\n\n" + code("def area(a, b):\n    return a * b")
    run = cast_for(REPAIR, answer, small=True).run(guided("Fix it.", *project()))
    assert statuses(run) == ["met"]
    assert run.files == {"plot/beds.py": BEDS.replace("return a + b", "return a * b")}


def test_a_change_that_helps_nothing_is_taken_back():
    useless = "The depth is wrong.\n\n" + code("def litres(a, b, depth):\n    return area(a, b)")
    run = cast_for(REPAIR, useless, FIX, small=True).run(guided("Fix it.", *project()))
    assert statuses(run) == ["met"] and b"water.py" not in patch_of(run.files, run.spec.files)


def test_changing_the_persons_test_does_not_make_it_pass():
    edit = calling("edit_file", path="tests/test_water.py", old="== 60", new="== 50")
    run = cast_for(REPAIR, edit, "Done.").run(guided("Fix it.", *project(), turns=1))
    assert statuses(run) == ["unmet"] and "was run as you wrote it" in " ".join(run.checks[0].lines)


@pytest.mark.parametrize(("new", "status"), [("== 50", "unchecked"), ("== 40", "unmet")])
def test_tests_that_the_person_wants_changed_run_as_changed(new, status):
    edit = calling("edit_file", path="tests/test_water.py", old="== 60", new=new)
    planned = plan({"kind": "code", "text": "Update the test.", "file": "tests/test_water.py"})
    run = cast_for(planned, edit, "Done.").run(guided("Update the test.", *project(), turns=1))
    assert statuses(run) == [status] and "as you wrote it" not in " ".join(run.checks[0].lines)


@pytest.mark.parametrize(("claim", "status"), [("1 + 1 == 2", "met"), ("1 + 1 == 3", "unmet")])
def test_a_test_that_is_added_to_the_persons_file_is_run(claim, status):
    mend = calling("edit_file", path="plot/beds.py", old="return a + b", new="return a * b")
    added = f"== 60\n\n\ndef test_more():\n    assert {claim}"
    add = calling("edit_file", path="tests/test_water.py", old="== 60", new=added)
    given = "from plot.beds import area\nassert area(2, 3) == 6"
    run = cast_for(REPAIR, mend, add, "Done.").run(guided("Fix it.", *project(), turns=1, tests=given))
    assert statuses(run) == [status, "met"]


def test_code_that_is_left_unchecked_has_its_reason_in_the_result():
    mend = calling("edit_file", path="plot/beds.py", old="return a + b", new="return a * b")
    weaken = calling("edit_file", path="tests/test_water.py", old="== 60", new="> 0")
    run = cast_for(REPAIR, mend, weaken, "Done.").run(guided("Fix it.", *project(), turns=1))
    assert statuses(run) == ["unchecked"] and "was changed, and was run as you wrote it" in run.result


def test_an_item_that_is_tested_again_does_not_lead_with_its_old_review():
    cast = cast_for(
        plan(function("one()"), function("two()")),
        code("def one():\n    return 1\nassert one() == 1"),
        code("def two():\n    return 2\nassert two() == 2"),
    )
    run = cast.run(guided("Write sums.py.", tests="assert one() == 1\nassert two() == 2"))
    assert run.checks[0].passed and run.checks[0].lines[0].startswith("Tested again")


@pytest.mark.parametrize("path", ["plot/__init__.py", "tests/conftest.py"])
def test_a_package_that_the_sandbox_lacks_leaves_the_code_unchecked(path):
    run = cast_for(REPAIR, FIX, small=True).run(guided("Fix it.", *project(**{path: "import numpy\n"})))
    assert statuses(run) == ["unchecked"] and "needs numpy" in " ".join(run.checks[0].lines)


@pytest.mark.parametrize(
    "end",
    [
        "pytest.main()",
        "sys.exit(pytest.main([__file__]))",
        "if __name__ == '__main__':\n    pytest.main(['-v'])",
    ],
)
def test_a_failure_names_its_line_in_the_given_tests(end):
    tests = f"import sys\nimport pytest\nfrom sums import (\n    one,\n    two,\n)\n\ndef test_two():\n    assert two() == 2\n\ndef test_one():\n    assert one() == 1\n\n{end}"
    cast = cast_for(
        plan(function("one()"), function("two()")),
        code("def one():\n    return 0"),
        code("def one():\n    return 1"),
        code("def two():\n    return 2"),
        small=True,
    )
    run = cast.run(guided("Write sums.py.", tests=tests))
    assert "(your tests, line 12)" in cast["assistant"].prompts[1] and statuses(run) == ["met"] * 3


def test_a_patch_keeps_line_ends_and_makes_new_files(tmp_path):
    files = [Attachment.of("p/my file.py", b"\xef\xbb\xbfa = 1\r\nb = 2").but(path="my file.py")]
    applied(
        patch_of({"my file.py": "a = 1\nb = 3", "new/__init__.py": "", "new/é.py": "c = 1\n"}, files),
        files,
        tmp_path,
    )
    assert (tmp_path / "my file.py").read_bytes() == b"\xef\xbb\xbfa = 1\r\nb = 3"
    assert [(tmp_path / "new" / name).read_text() for name in ("__init__.py", "é.py")] == ["", "c = 1\n"]


def test_a_definition_takes_its_namesakes_place_and_leaves_all_else():
    assert merged(BEDS, "import math\ndef ring(r):\n    return r").startswith(
        '"""Beds."""\nimport math\n\n# In metres.'
    )
    shed = "class Shed:\n    size = 1\n\n    def open(self):\n        return 1\n\n    def shut(self):\n        return 0\n"
    for given in ("def shut(self):\n    return 2", "class Shed:\n    def shut(self):\n        return 2"):
        assert merged_into_any({"a.py": BEDS, "b.py": shed}, given) == {
            "b.py": shed.replace("return 0", "return 2")
        }


def test_tests_that_passed_already_do_not_make_an_answer_that_changes_nothing_met():
    files = project(**{"plot/beds.py": BEDS.replace("return a + b", "return a * b")})
    assert statuses(cast_for(REPAIR, "It is done.").run(guided("Make it faster.", *files))) == ["unchecked"]


def test_code_is_not_held_to_tests_that_the_next_item_is_to_change():
    change = calling("edit_file", path="plot/beds.py", old="return a + b", new="return a - b")
    update = calling("edit_file", path="tests/test_water.py", old="== 60", new="== 10")
    items = [{"kind": "code", "text": name, "file": name} for name in ("plot/beds.py", "tests/test_water.py")]
    run = cast_for(plan(*items), change, "Done.", update, "Done.").run(guided("Change both.", *project()))
    assert statuses(run) == ["unchecked", "unchecked"] and run.turns == 2


MENDED = {"plot/beds.py": BEDS.replace("return a + b", "return a * b")}
GUARD = calling(
    "edit_file", path="plot/beds.py", old="    return a * b", new="    a = abs(a)\n    return a * b"
)
CODE_AND_TEST = plan(
    {"kind": "code", "text": "Change the code.", "file": "plot/beds.py"},
    {"kind": "code", "text": "Test it.", "file": "tests/test_water.py"},
)


def adding_a_test(expected):
    test = f"def test_minus():\n    assert litres(-1, 1, 1) == {expected}\n\n\ndef test_litres("
    return calling("edit_file", path="tests/test_water.py", old="def test_litres(", new=test)


def test_a_change_and_its_new_test_are_met_while_the_persons_own_tests_still_pass():
    cast = cast_for(CODE_AND_TEST, GUARD, "Signs are ignored.", adding_a_test(1), "I added one.")
    run = cast.run(guided("Ignore signs, and add a test.", *project(**MENDED)))
    assert statuses(run) == ["met", "met"]
    assert "1 test passed: 1 of yours. The changed tests/test_water.py passes too." in run.result


def test_a_new_test_that_fails_is_unmet_and_the_earlier_explanation_stays():
    cast = cast_for(CODE_AND_TEST, GUARD, "Signs are ignored.", adding_a_test(7), "I added one.")
    run = cast.run(guided("Ignore signs, and add a test.", *project(**MENDED), turns=2))
    assert statuses(run) == ["unmet", "unmet"] and "Signs are ignored." in run.result


def test_a_change_that_breaks_a_test_on_purpose_ends_on_the_changed_tests():
    double = calling("edit_file", path="plot/beds.py", old="return a * b", new="return 2 * a * b")
    update = calling("edit_file", path="tests/test_water.py", old="== 60", new="== 120")
    cast = cast_for(CODE_AND_TEST, double, "It is doubled.", update, "I changed it.")
    run = cast.run(guided("Double the area, and update the test.", *project(**MENDED)))
    assert statuses(run) == ["unchecked", "unchecked"]
    assert all(check.lines[0].startswith("The tests pass only with") for check in run.checks)
    assert "It is doubled." in run.result and "still to be changed" not in run.result


def test_an_excerpt_and_a_command_stay_in_the_result_and_the_code_that_was_applied_does_not():
    command = f"Run them with:\n\n{code('python -m pytest', 'bash')}"
    excerpt = f"It now reads:\n\n{code('a = abs(a)')}\n\n{command}"
    by_a_tool = cast_for(REPAIR, GUARD, excerpt).run(guided("Ignore signs.", *project(**MENDED)))
    assert by_a_tool.result.startswith(excerpt)
    in_the_reply = cast_for(REPAIR, f"{FIX}\n\n{command}").run(guided("Fix it.", *project()))
    assert in_the_reply.result.startswith(f"The area is a sum.\n\n{command}")


@pytest.mark.parametrize(
    "program",
    [{"code": "import pytest\npytest.main(['-v', 'tests/test_water.py'])"}, {"path": "tests/test_water.py"}],
)
def test_an_agent_can_run_pytest_and_its_reviewer_sees_the_output_and_the_code_as_it_is_now(program):
    rerun = calling("run_python", **program)
    cast = cast_for([REPAIR, plan(("work", "Run the tests."))], FIX, rerun, "They pass.")
    spec = guided("Fix it.", *project())
    run = cast.run(spec, cast.run(spec).events, [Note(to=["user", "assistant"], text="Run the tests.")])
    review = cast["user"].prompts[-1]
    assert (
        "1 passed" in review
        and "plot/beds.py, as it is now" in review
        and list(run.files) == ["plot/beds.py"]
    )


def test_a_test_that_was_only_said_to_be_added_is_not_met():
    cast = cast_for(CODE_AND_TEST, GUARD, "Signs are ignored.", "I added one.")
    assert statuses(cast.run(guided("Add a test.", *project(**MENDED)))) == ["met", "unchecked"]


def test_evidence_that_a_later_item_has_outdated_leaves_the_result():
    wrong = calling("edit_file", path="plot/beds.py", old="return a * b", new="return a - b")
    mend = calling("edit_file", path="plot/beds.py", old="return a - b", new="return abs(a) * b")
    cast = cast_for(CODE_AND_TEST, wrong, "It is changed.", mend, adding_a_test(1), "I added one.")
    run = cast.run(guided("Ignore signs, and add a test.", *project(**MENDED)))
    assert statuses(run) == ["unchecked", "met"] and "still to be changed" not in run.result


def test_a_fence_that_is_left_open_does_not_swallow_the_result_and_a_list_of_files_stays_whole():
    listing = code("beds.py\nwater.py", "text")
    answer = f"The files:\n\n{listing}\n\nRun:\n\n```bash\npytest"
    run = cast_for(REPAIR, GUARD, answer).run(guided("Ignore signs.", *project(**MENDED)))
    assert run.result.startswith(f"The files:\n\n{listing}\n\nRun:\n\n1 test passed")
