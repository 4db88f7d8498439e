import csv
import json
import zipfile
from pathlib import Path

import pytest

from camel_core.batches.datasets.exports import replacing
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
    server.script["critic"] = ["I choose option 2.", "Hmm."]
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
