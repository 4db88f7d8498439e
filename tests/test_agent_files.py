"""Agents make and revise files, and the sandbox sees them beside a copy of the person's."""

import json

import pytest

from camel_core.checks.tests import check_files
from camel_core.engine.branching import up_to
from camel_core.engine.engine import run_unstored
from camel_core.errors import InputError
from camel_core.exchange.run_record import as_record, from_record
from camel_core.log.attachments import Attachment
from camel_core.log.events import Notice
from camel_core.log.specs import ActSpec, QueueSpec, ReflectSpec, ToolUseSpec
from camel_core.patterns.act.role_files import ready_made
from camel_core.tools.python import python_tool
from camel_core.tools.sandbox import limits
from camel_core.tools.tool import ToolContext
from camel_core.workspace.folder import Workspace
from tests.support.scripted import Cast, role_play

SALES = Attachment.of("books/sales.csv", b"item,price\nwalnut,4\nlarch,3\n")
LOAD = (
    "import csv\ndef prices():\n    return [int(row['price']) for row in csv.DictReader(open('sales.csv'))]\n"
)
TOTAL = "from shop.load import prices\ndef total():\n    return sum(prices())\n"
MAIN = "from shop.sums import total\nopen('total.txt', 'w').write(str(total()))\n"


def fenced(**files):
    return "Solution:\n" + "".join(
        f"```python {name.replace('_', '/')}.py\n{text}```\n" for name, text in files.items()
    )


def run(code, files=None, attachments=(SALES,)):
    workspace = Workspace(lambda: files or {}, attachments)
    return python_tool(10, workspace).run({"code": code}, ToolContext())


def checked(files, **options):
    return run_unstored(role_play(), Cast().speakers, check_files(files, **options))


def test_a_program_grows_over_turns_and_reads_the_persons_table():
    cast = Cast(assistant=[fenced(shop_load=LOAD), fenced(shop_sums=TOTAL, main=MAIN)])
    done = cast.run(role_play(run_code=True))
    assert not done.tool_calls[-1].ok and "sales.csv" in done.tool_calls[-1].output
    assert done.files == {"shop/load.py": LOAD, "shop/sums.py": TOTAL, "main.py": MAIN}
    output = run("from shop.sums import total\nopen('total.txt', 'w').write(str(total()))", done.files)
    assert (output.files, output.text) == ({"total.txt": "7"}, "It wrote total.txt to this run's files.")


@pytest.mark.parametrize(
    "spec",
    [
        role_play(turns=1),
        role_play(turns=1, style="guided"),
        QueueSpec(assistant="Joiner", user="Teacher", task="Build a desk.", turns=1),
        ToolUseSpec(task="Build a desk."),
        ActSpec(task="Build a desk.", roles=[ready_made()["simple-coder"]]),
        ReflectSpec(task="Build a desk.", max_words=100),
    ],
    ids=lambda spec: spec.pattern,
)
def test_every_pattern_keeps_files_and_a_branch_has_its_own(spec):
    cast = Cast(
        assistant=[fenced(desk="legs = 4\n") + "```text ../up.txt\nout\n```"], planner=["1. Build the desk."]
    )
    done = cast.run(spec)
    assert done.files == {"desk.py": "legs = 4\n"} and len(done.versions["desk.py"]) == 1
    notices = [event.text for event in done.events if isinstance(event, Notice)]
    assert sum("../up.txt was not kept" in notice for notice in notices) == 1
    number = next(entry.number for entry in done.entries if "legs" in entry.message.text)
    assert cast.run(spec, up_to(done, number, fenced(stool="legs = 3\n"))).files == {"stool.py": "legs = 3\n"}


def test_reflection_ends_with_the_files_of_its_best_version():
    spec = ReflectSpec(task="Write it.", draft=fenced(a="x = 1\n"), required_terms=["oak"], turns=1)
    done = Cast(corrector=[json.dumps({"answer": fenced(a="x = 2\n")})]).run(spec)
    assert [version.text for version in done.versions["a.py"]] == ["x = 1\n", "x = 2\n", "x = 1\n"]


def test_an_imported_record_cannot_name_a_file_outside():
    record = as_record(Cast(assistant=[fenced(desk="legs = 4\n")]).run(role_play(turns=1)))
    assert from_record(record, "run.json").files == {"desk.py": "legs = 4\n"}
    next(event for event in record["events"] if event["type"] == "file")["path"] = "../desk.py"
    with pytest.raises(InputError, match="out of the workspace"):
        from_record(record, "run.json")


def test_only_text_files_are_kept_and_the_others_are_named():
    output = run(
        "import os, tempfile\nos.mkdir('out')\nopen('out/a.txt', 'w').write('é')\nos.symlink('out', 'link')\n"
        "open('b.png', 'wb').write(b'\\x89')\nopen('big.txt', 'w').write('x' * 10_000_001)\n"
        "open('nul.txt', 'w').close()\nopen('sales.csv', 'a').write('fir,9')\ntempfile.mkstemp()\n"
        "open('tmp_results.csv', 'w').write('1')"
    )
    assert output.ok and output.files == {"out/a.txt": "é", "tmp_results.csv": "1"}
    assert all(
        f"{name} was not kept" in output.text for name in ("link", "b.png", "big.txt", "nul.txt", "sales.csv")
    )


def test_the_disk_limit_counts_only_what_the_program_adds():
    big = [Attachment.of("big.csv", b"1\n" * limits.DISK_BYTES)]
    assert run("print(len(open('big.csv').read()))", attachments=big).text == str(2 * limits.DISK_BYTES)
    over = run(f"open('more', 'w').write('x' * {limits.DISK_BYTES + 1})", attachments=big)
    assert "disk limit" in over.text and not over.files


def test_the_persons_module_is_imported_unless_an_agent_revises_it():
    theirs = [Attachment.of("calendar.py", b"DAYS = 8\n")]
    assert run("import calendar\nprint(calendar.DAYS)", attachments=theirs).text == "8"
    assert run("import calendar\nprint(calendar.DAYS)", {"calendar.py": "DAYS = 7\n"}, theirs).text == "7"


@pytest.mark.parametrize(
    "tests", ["assert total() == {}", "import toolbox\ndef test_it():\n    assert toolbox.total() == {}"]
)
def test_checking_files(tests):
    code = TOTAL.replace("sum(prices())", "sum(prices()) + int(open('tax.txt').read())")
    files = {"toolbox.py": code, "shop/load.py": LOAD, "tax.txt": "1"}
    assert checked(files, tests=tests.format(8), task="total() == 8", attachments=[SALES]).passed is True
    assert checked(files, tests=tests.format(7), attachments=[SALES]).passed is False
    assert checked({"tax.txt": "1"}, tests=tests.format(8)).passed is False


def test_code_finds_the_persons_files_and_the_log_holds_none_of_their_bytes():
    spec = ActSpec(task="Add it up.", roles=[ready_made()["runnable-coder"]], files=[SALES])
    done = Cast(assistant=[fenced(shop_load=LOAD, shop_sums=TOTAL, main=MAIN)]).run(spec)
    assert done.files["total.txt"] == "7"
    assert "walnut" not in "".join(event.model_dump_json(exclude={"sent"}) for event in done.events)


def test_what_tests_write_is_not_kept():
    tests = "def test_it():\n    open('left.txt', 'w').close()\n    assert len('a') == 1\n"
    done = Cast(assistant=[fenced(tests=tests)]).run(role_play(run_code=True, turns=1))
    assert done.tool_calls[0].ok and list(done.files) == ["tests.py"]
