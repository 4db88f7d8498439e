"""What a batch reports is of the things as they are now, and of all that it has spent."""

from pathlib import Path

import pytest

from camel_core.store.batches import stored_batches
from camel_core.store.runs import Store
from tests.support.server import Say

BOT = "from wording import ANSWER\n\ndef reply(messages):\n    return ANSWER\n"


@pytest.fixture
def trial(cli, server):
    Path("tasks.csv").write_text("task\nA lost parcel.\nA late parcel.\n")
    Path("bot.py").write_text(BOT)
    Path("wording.py").write_text("ANSWER = 'Old.'\n")
    server.script = {"main": ["Where is parcel {n}?"], "support": ["Old."]}

    def run(bot, *more):
        options = "--command", "scene", "--preset", "bot", "--bot", bot, "--turns", 1, "--workers", 1
        records = cli("batch", "tasks.csv", *options, *more, "--json", *server.options()[:4]).record
        return {message["text"] for record in records for message in record["messages"][1:]}

    return run


def test_a_sheet_meets_the_bot_as_it_is_now(trial, server):
    assert trial(server.url, "--bot-model", "support") == {"Old."}
    server.script["support"] = ["New."]
    assert trial(server.url, "--bot-model", "support") == {"New."}


def test_an_unfinished_batch_goes_on_only_while_the_bots_files_are_unchanged(trial):
    for _ in range(2):
        trial("bot.py:reply", "--total-tokens", 1)
    assert len(stored_batches(Store())) == 1
    Path("wording.py").write_text("ANSWER = 'Brand new.'\n")
    assert trial("bot.py:reply") == {"Brand new."}
    assert len(stored_batches(Store())) == 2


def test_a_finished_batch_with_tools_of_ones_own_is_run_anew(batch, sheet):
    Path("tools.py").write_text("def stock(item: str) -> int:\n    return 1\n")
    for _ in range(2):
        assert batch(sheet(1), "--tools-from", "tools.py").code == 0
    assert len(stored_batches(Store())) == 2


def test_the_judges_tokens_still_count_after_a_resume(batch, sheet, server):
    Path("criteria.txt").write_text("It is polite.\n")
    server.script["judge"] = ['{"quote": "comes to plenty", "reason": "It is.", "verdict": "met"}']
    options = sheet(3), "--criteria", "criteria.txt", "--no-judge-test", "--workers", 1, "--total-tokens", 330
    batch(*options)
    assert (len(server.requests), len(server.requests_to("judge"))) == (3, 1)
    assert "330 tokens" in batch(*options).err
    assert len(server.requests) == 3


def test_a_card_names_the_models_that_wrote_the_conversations(cli, sheet, server):
    def reply(request):
        return Say(status=400) if "desk 2" in str(request) else "Instruction: Saw {n}.\nInput: None"

    server.script = {"first": [reply], "second": ["Instruction: Sand {n}.\nInput: None"]}
    served = "--base-url", server.url
    cli(
        "batch",
        sheet(2),
        "--no-specify",
        "--turns",
        1,
        "--model",
        "openai:first",
        "--model-for=critic=openai:idle",
        *served,
    )
    (stored,) = stored_batches(Store())
    cli("batch", "--resume", stored.id, "--model", "openai:second", *served)
    cli("dataset", stored.id, "--format", "records", "--card", "--out", "d.jsonl")
    assert "| Models | openai:first, openai:second |" in Path("d.card.md").read_text()


def test_no_escape_code_of_a_sheets_or_a_criterions_is_printed(batch, cli):
    Path("tasks.csv").write_text("assistant,user,task,no\x1b[2Jte\nA,B,Saw.,x\x9by\n")
    Path("criteria.txt").write_text("contains: plenty\x1b]0;title\x07\x9b\n")
    batch("tasks.csv", "--criteria", "criteria.txt")
    (stored,) = stored_batches(Store())
    printed = [cli("dataset", stored.id, "--format", "csv").out, cli("report", stored.id).out]
    for name in ("r.csv", "r.json", "r.html"):
        cli("report", stored.id, "--out", name)
        printed.append(Path(name).read_text())
    assert "[2Jte" in printed[0] and all("title" in text for text in printed[1:])
    assert not {"\x1b", "\x07", "\x9b"} & set("".join(printed))
