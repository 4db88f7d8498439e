import csv
import json
import zipfile
from pathlib import Path

import pytest
from openpyxl import load_workbook

from camel_core.log.events import Halted, Message
from camel_core.log.wording import ENDINGS
from camel_core.store.files import replacing
from tests.batches.test_batches import stored
from tests.support.scripted import role_play
from tests.support.server import Say

ASKED = "Instruction: Cut the boards.\nInput: Oak, 2 m"
SOLVED = "Solution: Four lengths of 50 cm. Next request."
RECORD = {
    "role_1": "Accountant_RoleType.ASSISTANT",
    "role_2": "Trader_RoleType.USER",
    "id": "001_002_003",
    "original_task": "Keep the books.",
    "specified_task": "Keep the books of a fruit stall.",
    "message_1": {
        "role_name": "Trader",
        "role_type": "USER",
        "content": "Instruction: List the costs.\nInput: None",
    },
    "message_2": {
        "role_name": "Accountant",
        "role_type": "assistant",
        "content": "Solution: Rent and fruit.",
    },
    "message_3": {
        "role_name": "Trader",
        "role_type": "user",
        "role": "assistant",
        "content": "<CAMEL_TASK_DONE>",
    },
    "message_4": {"role_name": "Accountant", "role_type": "ASSISTANT", "content": "Glad to help."},
    "termination_reason": "<CAMEL_TASK_DONE>",
    "num_messages": 4,
}


def lines(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_the_training_formats(batch, sheet, server):
    server.script = {"user": [ASKED, "<CAMEL_TASK_DONE>"], "assistant": [SOLVED]}
    options = sheet(1), "--turns", 3, "--format"
    (chat,), (shared,), (alpaca,) = (
        lines(batch(*options, name)) for name in ("jsonl", "sharegpt", "instruction")
    )
    system = server.requests_to("assistant")[0]["messages"][0]["content"]
    assert [tuple(said.values()) for said in chat["messages"]] == [
        ("system", system),
        ("user", ASKED),
        ("assistant", SOLVED),
    ]
    assert shared["conversations"][1:] == [
        {"from": "human", "value": ASKED},
        {"from": "gpt", "value": SOLVED},
    ]
    assert alpaca == {
        "instruction": "Cut the boards.",
        "input": "Oak, 2 m",
        "output": "Four lengths of 50 cm.",
    }
    assert len(server.requests) == 3


def test_preference_pairs_come_from_real_choices_only(batch, sheet, server):
    server.script["critic"] = ["Option 2.", "Hmm."]
    options = sheet(2), "--critic", 3, "--workers", 1
    choice = next(
        event for event in batch(*options, "--json").record[0]["events"] if event["type"] == "choice"
    )
    first, second, third = choice["drafts"]
    pairs = lines(batch(*options, "--format", "dpo"))
    assert [(pair["chosen"], pair["rejected"]) for pair in pairs] == [(second, first), (second, third)]
    assert pairs[0]["prompt"].startswith("Instruction: Work out part 1")


def test_filters_and_what_is_unfinished(batch, cli, sheet, server):
    server.script["assistant"] = [SOLVED, "", "Solution: Walnut legs.", Say(status=400)]
    assert "Wrote 2 of 3" in batch(sheet(3), "--workers", 1, "--out", "data.jsonl").err
    batch_id = cli("batches", "--json").record[0]["id"]

    def rows(*filters):
        return [record["row"] for record in cli("dataset", batch_id, "--format", "records", *filters).record]

    assert rows() == [1, 2, 3]
    assert rows("--only", "turn_limit", "--unflagged") == [1]
    assert (
        rows("--with-flag", "empty") == rows("--search", "WALNUT") == rows("--with-role", "joiner 0") == [2]
    )


def test_no_csv_cell_can_become_a_formula(batch, server):
    Path("risky.csv").write_text("assistant,user,task\n=1+1,@me,-2+3\n")
    server.script["assistant"] = ["+SUM(A1:A9) is the total."]
    batch("risky.csv", "--out", "data.csv")
    with Path("data.csv").open(encoding="utf-8-sig", newline="") as file:
        last = list(csv.DictReader(file))[-1]
    assert [last[name] for name in ("assistant", "user", "task", "text")] == [
        "'=1+1",
        "'@me",
        "'-2+3",
        "'+SUM(A1:A9) is the total.",
    ]


def test_a_failed_export_leaves_the_old_file(tmp_path):
    (path := tmp_path / "data.jsonl").write_text("old")
    with pytest.raises(OSError), replacing(path) as file:
        file.write(b"half")
        raise OSError
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("data.jsonl", "old")]


def test_a_camel_record_opens_and_branches(cli, server):
    Path("record.json").write_text(json.dumps(RECORD))
    run = cli("import", "record.json", "--json").record
    assert [said["speaker"] for said in run["messages"]] == [
        "specifier",
        "user",
        "assistant",
        "user",
        "assistant",
    ]
    assert (run["stop_reason"], run["spec"]["assistant"]) == ("done", "Accountant")
    branch = cli("fork", run["id"], "--at", 3, "--turns", 2, "--json", *server.options()).record
    assert (branch["stop_reason"], len(branch["messages"]), len(server.requests)) == ("turn_limit", 5, 2)
    assert all(words in server.prompts("user")[0] for words in ("fruit stall", "Rent and fruit"))


def test_a_zip_becomes_a_batch_and_names_what_it_leaves_out(cli):
    with zipfile.ZipFile("society.zip", "w") as archive:
        archive.writestr("a/1.json", json.dumps(RECORD))
        archive.writestr("a/2.json", json.dumps({**RECORD, "message_2": None}))
        archive.writestr("a/3.json", json.dumps({**RECORD, "termination_reason": "max_num_messages"}))
        archive.writestr("__MACOSX/a/._1.json", b"\0")
    outcome = cli("import", "society.zip")
    assert outcome.code == 1
    assert "a/2.json cannot be imported. Its message_2 is missing" in outcome.err
    again = lines(cli("dataset", outcome.out.strip(), "--format", "camel"))
    assert [record["termination_reason"] for record in again] == ["<CAMEL_TASK_DONE>", "max_num_messages"]
    for field in ("role_1", "role_2", "original_task", "specified_task", "num_messages"):
        assert again[0][field] == RECORD[field]
    assert [len(chat["messages"]) for chat in lines(cli("dataset", outcome.out.strip()))] == [3, 3]


@pytest.mark.parametrize("out", [["data.zip"], ["data.json"], ["data.jsonl", "--format", "camel"]])
def test_exported_records_come_back(batch, cli, sheet, out):
    before = batch(sheet(3), "--json", "--out", *out).record
    after = cli("import", out[0], "--json").record
    assert sorted(str(run["messages"]) for run in after) == sorted(str(run["messages"]) for run in before)


def of_texts(*texts, endings=("done",)):
    """A stored batch with a conversation for each ending, whose solutions are the texts."""
    batch = stored(len(endings))
    for row, reason in enumerate(endings, 1):
        pairs = [pair for text in texts for pair in (("user", ASKED), ("assistant", text))]
        said = [Message(speaker=speaker, role=speaker, text=text, turn=1) for speaker, text in pairs]
        ending = Halted(reason=reason, detail="")
        batch.store.create(role_play(task=reason), [*said, ending], batch=batch.id, batch_row=row)
    return batch.id


@pytest.mark.parametrize("imported", [False, True])
def test_training_formats_hold_only_conversations_that_came_to_an_end(cli, imported):
    batch_id = of_texts(SOLVED, endings=list(ENDINGS))
    if imported:
        cli("dataset", batch_id, "--out", "all.json")
        batch_id = cli("import", "all.json").out.strip()
    outcome = cli("dataset", batch_id, "--format", "camel")
    kept = [record["original_task"] for record in lines(outcome)]
    assert kept == ["done", "incomplete", "turn_limit", "role_flip", "no_progress"]
    assert "Left out as unfinished: 6 conversations (budget spent: 1, refused: 1," in outcome.err
    assert len(lines(cli("dataset", batch_id))) == 5
    assert len(lines(cli("dataset", batch_id, "--only", "budget", "--only", "refused"))) == 2


def test_camels_records_are_unfinished_only_if_they_say_so(cli):
    reasons = [None, "their own", "failed", "stopped", "interrupted", "refused", "max_tokens_exceeded"]
    records = [{**RECORD, "original_task": str(one), "termination_reason": one} for one in reasons]
    Path("all.json").write_text(json.dumps(records))
    kept = lines(cli("dataset", cli("import", "all.json").out.strip(), "--format", "camel"))
    assert [record["original_task"] for record in kept] == ["None", "their own"]


@pytest.mark.parametrize(
    ("ending", "options", "why"),
    [
        ("failed", [], "only finished conversations"),
        ("done", ["--search", "walnut"], "matches the filters"),
        ("done", ["--format", "dpo"], "critic"),
    ],
)
def test_an_empty_export_is_explained_and_replaces_nothing(cli, ending, options, why):
    Path("old.jsonl").write_text("old")
    outcome = cli("dataset", of_texts(SOLVED, endings=[ending]), *options, "--out", "old.jsonl")
    assert (outcome.code, Path("old.jsonl").read_text()) == (1, "old")
    assert ("old.jsonl was not written" in outcome.err, why in outcome.err) == (True, True)


@pytest.mark.parametrize("options", [[], ["--format", "csv"]])
def test_a_workbooks_cells_stay_text(cli, options):
    texts = ["=1+1", "#N/A", "007", "-2", "1/2\nGröße 😀", "<a>&\x1b[0m\uffff", "long " * 8000]
    assert cli("dataset", of_texts(*texts), "--out", "o.xlsx", *options).code == 0
    header, *rows = load_workbook("o.xlsx").active.rows
    at = [cell.value for cell in header].index("text")
    cells = [row[at] for row in rows if row[at - 1].value == "assistant"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert [cell.value for cell in cells[:6]] == [*texts[:5], "<a>&\ufffd[0m\ufffd"]
    assert "".join(cell.value for cell in cells[6:]) == texts[6]


def test_a_workbook_goes_on_in_a_further_worksheet(cli, monkeypatch):
    monkeypatch.setattr("camel_core.batches.datasets.workbook.SHEET_ROWS", 4)
    cli("dataset", of_texts("One.", "Two."), "--out", "o.xlsx")
    assert [[row[6] for row in sheet.values] for sheet in load_workbook("o.xlsx")] == [
        ["message", 1, 2, 3],
        ["message", 4],
    ]


@pytest.mark.parametrize(
    "options",
    [
        *(["o.xlsx", "chat"], ["o.csv", "xlsx"], ["o.xls", "csv"], ["o.zip", "csv"], ["o.CSV", "alpaca"]),
        *(["o.json", "csv"], ["o.tsv", "csv"], ["o.ndjson", "csv"], ["o.md", "records"], ["o.htm", "camel"]),
    ],
)
def test_a_file_is_what_its_name_says(cli, options):
    outcome = cli("dataset", of_texts(SOLVED), "--out", options[0], "--format", options[1])
    assert (outcome.code, Path(options[0]).exists()) == (2, False)


@pytest.mark.parametrize(
    "text", ["Assistant Role;User;Task\nA;B;Saw.\n", '[{"assistant": "A", "user": "B", "task": "Saw."}]']
)
def test_a_dataset_never_replaces_a_task_sheet(batch, cli, sheet, text):
    (path := Path("mine.json" if "{" in text else "mine.csv")).write_text(text)
    batch(path.name)
    batch_id = cli("batches", "--json").record[0]["id"]
    for command in (["batch", "--resume", batch_id], ["dataset", batch_id], ["batch", sheet(1)]):
        outcome = cli(*command, "--out", path.name)
        assert (outcome.code, "overwrite the sheet" in outcome.err, path.read_text()) == (2, True, text)


@pytest.mark.parametrize(
    "out",
    [
        ["o.csv"],
        ["o.xlsx"],
        ["o.json"],
        ["o.zip"],
        ["o.jsonl", "--format", "camel"],
        ["o.txt", "--format", "chat"],
    ],
)
def test_a_dataset_replaces_an_earlier_export(cli, out):
    batch_id = of_texts(SOLVED, endings=["done", "turn_limit"])
    cli("dataset", batch_id, "--out", *out)
    earlier = Path(out[0]).read_bytes()
    assert cli("dataset", batch_id, "--only", "done", "--out", *out).code == 0
    assert Path(out[0]).read_bytes() != earlier


@pytest.mark.parametrize("cause", ["paused", "failed"])
def test_part_of_a_batch_does_not_replace_an_earlier_export(batch, sheet, server, cause):
    Path("all.jsonl").write_text("old")
    options = sheet(3), "--workers", 1, "--out", "all.jsonl"
    if cause == "failed":
        server.script["assistant"] = [SOLVED, Say(status=400), SOLVED, SOLVED]
    outcome = batch(*options, *["--total-tokens", 200] * (cause == "paused"))
    assert (outcome.code, "stays as it was" in outcome.err, Path("all.jsonl").read_text()) == (1, True, "old")
    assert (batch(*options).code, len(Path("all.jsonl").read_text().splitlines())) == (0, 3)


def test_a_generated_sheet_can_be_a_workbook(cli, server):
    server.script["planner"] = ["1. Chef", "1. Guest", "1. =Price a dish."]
    cli("sheet", "Food", "--assistants", 1, "--users", 1, "--tasks", 1, "--out", "s.xlsx", *server.options())
    rows = cli("batch", "s.xlsx", "--dry-run", "--json").record
    assert rows == [{"assistant": "Chef", "user": "Guest", "task": "=Price a dish."}]


def test_nothing_that_is_printed_can_steer_a_terminal(cli):
    batch_id = of_texts(text := "Red \x1b[31m, \x9b2J and \x07.")
    run_id = cli("runs", "--json").record[0]["id"]
    printed = [cli("dataset", batch_id, "--format", name).out for name in ("csv", "chat", "camel", "records")]
    printed += [cli("export", run_id, "--format", name).out for name in ("md", "txt", "html", "json")]
    assert [("Red" in out, set(out) & set("\x1b\x9b\x07")) for out in printed] == [(True, set())] * 8
    assert json.loads(printed[-1])["messages"][1]["text"] == text
    cli("dataset", batch_id, "--out", "exact.csv")
    assert text in Path("exact.csv").read_text()
