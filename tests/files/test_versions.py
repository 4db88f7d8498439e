"""A file that is added to a run again is its new version."""

import json
from pathlib import Path

import pytest

from camel_core.engine.branching import up_to
from camel_core.exchange.run_record import as_record, from_record
from camel_core.log.events import Note
from camel_core.store.runs import Store
from camel_core.workspace.database import database_of
from camel_core.workspace.reading import attach
from camel_core.workspace.versions import with_later_files
from tests.support.command import PLAY
from tests.support.guided import cast_for, code, guided, plan, reviewer

OLD, NEW = b"shop,units\nnorth,5\n", b"shop,units\nnorth,6\nSouth,2\n"


@pytest.mark.parametrize("later", ["sales.csv", "new/sales.csv"])
def test_the_command_takes_an_edited_file_and_the_run_keeps_both(cli, server, later):
    server.script |= {"planner": [plan(("work", "Count.")), plan(("work", "Again."))], "user": reviewer()}
    Path("new").mkdir()
    Path("sales.csv").write_bytes(OLD)
    run_id = cli(*PLAY, "--file", Path("sales.csv").resolve(), *server.options(), "--json").record["id"]
    Path(later).write_bytes(NEW)
    assert f"{later} replaces its earlier version" in cli("resume", run_id, "--file", later).err
    assert "replaces" not in cli("resume", run_id, "--file", later, "--table", "A1:B3", "--turns", 9).err
    run = Store().load(run_id)
    notes = [event.text for event in run.events if event.type == "note"]
    assert notes == [f"I have replaced {later} with a new version."]
    [table] = database_of(run.spec.files).offered
    assert (table.name, table.rows) == ("sales", [("north", 6), ("South", 2)])
    for kept in (run, from_record(as_record(run, with_files=True), "run.json")):
        assert [version.data for version in kept.spec.files[0].earlier] == [OLD]
    record = as_record(run)
    assert str(Path.cwd()) not in json.dumps(record)
    assert Store().load(Store().keep_import(from_record(record, "run.json"))).spec.files[0].left_out


@pytest.mark.parametrize(
    ("files", "later"),
    [
        ([attach("sales.csv", OLD)], [attach("a/sales.csv", NEW), attach("b/sales.csv", NEW)]),
        ([attach("a/sales.csv", OLD), attach("b/sales.csv", OLD)], [attach("sales.csv", NEW)]),
        ([attach("2024/sales.csv", OLD, "sales.csv")], [attach("2025/sales.csv", NEW, "sales.csv")]),
    ],
)
def test_nothing_is_replaced_where_the_name_leaves_doubt(files, later):
    assert with_later_files(files, later, {}) == files + later


def test_a_cleaning_stands_in_only_for_the_version_that_it_was_made_from():
    def rows(files):
        [table] = database_of(files, made).offered
        return table.rows

    made = {"cleaned.csv": "shop,units\nNorth,5\n", "cleaned-changes.csv": "Row\n2\n"}
    files = with_later_files([attach("sales.csv", OLD)], [attach("sales.csv", NEW)], made)
    assert rows(files) == [("north", 6), ("South", 2)]
    assert database_of(files, made).query("SELECT units FROM cleaned").rows == [(5,)]  # for an earlier chart
    assert rows(with_later_files(files, [attach("sales.csv", OLD)], made)) == [("North", 5)]
    made["cleaned.csv"] = "shop,units\nNorth,6\nSouth,2\n"
    assert rows(files) == [("North", 6), ("South", 2)]


def test_a_cleaning_and_its_figures_are_done_again_from_the_new_version():
    total, spec = "SELECT SUM(units) FROM cleaned", guided("Clean it. Total it.", attach("sales.csv", OLD))
    planned = plan(("clean", "Clean it."), ("query", "Total it."))
    replies, script = ('{"columns": {}}', total), {"small": True, "user": reviewer(queries=[total])}
    first = cast_for(planned, *replies, **script).run(spec)
    spec = spec.but(files=with_later_files(spec.files, [attach("sales.csv", NEW)], first.files))
    note = Note(to=spec.listeners, text="I have replaced sales.csv with a new version.", names_files=True)
    cast = cast_for(planned, *replies, **script)
    run = cast.run(spec, first.events, [note])
    assert (first.verdicts[1].section, run.verdicts[1].section) == ("5", "8") and not cast["planner"].prompts


def replacing(file, spec, run):
    note = Note(to=spec.listeners, text=f"I have replaced {file.name} with a new version.", names_files=True)
    return spec.but(files=with_later_files(spec.files, [file], run.files)), run.events, [note]


def test_a_text_that_cites_nothing_is_written_again_and_so_it_is_in_a_branch():
    spec, planned = guided("Write a note.", attach("sales.csv", OLD)), plan(("work", "Write a note."))
    first = cast_for(planned, "Only north.").run(spec)
    run = cast_for(planned, "North and south.").run(*replacing(attach("sales.csv", NEW), spec, first))
    branch = cast_for(planned, "Both.").run(run.spec, up_to(run, 2))
    assert run.result == "North and south." and any(event.type == "note" for event in branch.events)


def test_the_persons_new_code_takes_the_place_of_the_agents_copy():
    spec = guided("Fix it.", attach("cost.py", b"FEE = 1\n"))
    planned = plan({"kind": "code", "text": "Fix it.", "file": "cost.py"})
    first = cast_for(planned, "cost.py\n" + code("FEE = 2")).run(spec)
    cast = cast_for(planned, "It is right as it is.")
    run = cast.run(*replacing(attach("cost.py", b"FEE = 2\nTAX = 3\n"), spec, first))
    assert run.files["cost.py"] == "FEE = 2\nTAX = 3\n" and cast["assistant"].prompts
