"""Datasets that a trainer can take as they are."""

import csv
import json
import random
import re
from pathlib import Path

import openpyxl
import pytest
import yaml

from camel_core.batches.datasets.duplicates import Seen
from camel_core.batches.datasets.examples import Conversation
from camel_core.exchange.privacy import arm_names
from camel_core.log.attachments import Attachment
from camel_core.log.experiments import Arm, Experiment
from camel_core.log.transcript import Transcript
from camel_core.store.batches import stored_batches
from camel_core.store.runs import Store
from tests.support.guided import plan, reviewer
from tests.support.scripted import filler, role_play


@pytest.fixture
def dataset(cli):
    return lambda *options: cli("dataset", *(one.id for one in stored_batches(Store())), *options)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def desk(sent):
    return re.search(r"desk (\d+)", str(sent))[1]


def test_the_sheets_own_columns_are_kept_but_no_key(batch, dataset, cli):
    more = [f"c{number}" for number in range(20)]
    heading = ",".join(["assistant,user,task,Ticket,text,API key", *more])
    Path("t.csv").write_text(f"{heading}\nA,B,One.,=007,x,sk-secret,{','.join(more)}\nA,B,Two.\n")
    assert "kept with each row: 'Ticket'" in batch("t.csv").err
    first, second = (entry["metadata"] for entry in lines(dataset().out))
    assert (first["Ticket"], second["Ticket"], list(first)) == ("=007", "", list(second))
    table = next(csv.DictReader(dataset("--format", "csv").out.lstrip("\ufeff").splitlines()))
    assert (table["Ticket"], table["text (sheet)"], table["text"][:11]) == ("'=007", "x", "Instruction")
    dataset("--out", "d.xlsx")
    assert openpyxl.load_workbook("d.xlsx").active["AF2"].value == "c19"
    assert "metadata" not in dataset("--no-columns").out + dataset("--format", "gemini").out
    dataset("--out", "d.json")
    assert cli("import", "d.json", "--json").record[0]["metadata"] == first
    assert b"sk-secret" not in b"".join(file.read_bytes() for file in Path("home").glob("runs.sqlite*"))


def test_batches_are_merged_cleaned_and_split_by_task(batch, sheet, dataset, server):
    server.script = {
        "user": [lambda sent: f"Instruction: Make desk {desk(sent)}.\nInput: None"],
        "assistant": [lambda sent: f"Solution: {filler(80).replace('w', f'w{desk(sent)}x')}. Part {{n}}."],
    }
    Path("c.txt").write_text("avoids: w1x0")
    batch(sheet(11), "--repeats", 2, "--criteria", "c.txt")
    batch(sheet(3), "--criteria", "c.txt")
    outcome = dataset("--dedupe", "--min-score", 1, "--split", 0.2, "--plain", "--out", "d.jsonl")
    assert "Left out 3 conversations with a score under 1" in outcome.err
    assert "Dropped 12 near-duplicates" in outcome.err
    train, test = (lines(Path(f"d.{side}.jsonl").read_text()) for side in ("train", "test"))
    assert (len(train), len(test), Path("d.jsonl").exists()) == (8, 2, False)
    assert not re.search("Instruction:|Input:|Solution:|Next request", str(train + test))
    _, header, text = Path("d.card.md").read_text().split("---\n", 2)
    assert yaml.safe_load(header)["configs"][0]["data_files"][1] == {"split": "test", "path": "d.test.jsonl"}
    assert "| Near-duplicates dropped | 12 |" in text and server.url not in text

    dataset("--split", 0.5, "--out", "all.jsonl")
    sides = [
        {desk(one) for one in lines(Path(f"all.{side}.jsonl").read_text())} for side in ("train", "test")
    ]
    assert not sides[0] & sides[1] and len(sides[0] | sides[1]) == 11


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ("--split 0.2", 2, "--out"),
        ("--split 20 --out d.jsonl", 2, "between 0 and 1"),
        ("--min-score 80", 2, "from 0 to 1"),
        ("--split 0.2 --out d.jsonl", 2, "only one task"),
        ("--min-score 0.5 --out d.jsonl", 1, "Judge the batch first"),
    ],
)
def test_a_dataset_that_cannot_be_made_says_why(batch, sheet, dataset, options, code, cause):
    batch(sheet(1), "--repeats", 2)
    outcome = dataset(*options.split())
    assert (outcome.code, cause in outcome.err, list(Path().glob("d.*"))) == (code, True, [])


def test_plain_text_loses_only_labels_and_paths(batch, sheet, dataset, server):
    server.script["assistant"] = [
        "Solution: Mix it.\nInput: None is allowed. Solution: 5 g salt. Next request."
    ]
    batch(sheet(1))
    said = lines(dataset("--plain").out)[0]["messages"][-1]["content"]
    assert said == "Mix it.\nInput: None is allowed. Solution: 5 g salt."
    Path("guide.md").write_text("Desks are made of oak.")
    server.script = {"planner": [plan()], "assistant": ["Oak, says guide.md."], "user": reviewer()}
    batch(sheet(1), "--file", Path("guide.md").resolve())
    outcome = dataset()
    assert ("guide.md" in outcome.out, str(Path.cwd()) in outcome.out) == (True, False)
    assert "do not hold the files" in outcome.err


def test_a_path_that_ends_in_another_loses_all_its_folders():
    files = [Attachment.of("docs/a.md", b"One"), Attachment.of("/home/ada/docs/a.md", b"Two")]
    conversation = Conversation(Transcript("", role_play(files=files), []))
    assert conversation.without_paths("See /home/ada/docs/a.md.") == "See a.md."


def test_only_near_duplicates_go():
    chance, seen = random.Random(1), Seen()
    frame = filler(60).split()
    texts = [frame + [f"v{chance.getrandbits(20)}" for _ in range(90)] for _ in range(100)]
    assert all(seen.is_new(" ".join(words)) for words in texts)
    assert not any(seen.is_new(" ".join([*words[:99], "other", *words[100:]]).upper()) for words in texts)
    assert [seen.is_new(text) for text in ("4", "5", "4", "今天天气很好", "明天会下雨吗")] == [1, 1, 0, 1, 1]


@pytest.fixture
def render(tiny_model):
    """With the real model's own chat template."""
    from gguf import GGUFReader
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    from camel_core.models.local.files import gguf_file

    file = GGUFReader(gguf_file(tiny_model.removeprefix("local:"), lambda *_: None))
    template = ImmutableSandboxedEnvironment().from_string(file.fields["tokenizer.chat_template"].contents())
    return lambda messages, **options: template.render(messages=messages, **options)


def test_each_format_has_its_readers_shape(batch, sheet, dataset, server, render):
    server.script |= {"critic": ['{"choice": 2, "reason": "Better."}'], "assistant": ["Solution: Draft {n}."]}
    batch(sheet(1), "--turns", 2, "--critic", 2)
    (chat,), (gemini,) = (lines(dataset("--format", name).out) for name in ("chat", "gemini"))
    said = [message["content"] for message in chat["messages"]]
    assert all(text in render(chat["messages"]) for text in said)
    assert gemini == {
        "systemInstruction": {"role": "system", "parts": [{"text": said[0]}]},
        "contents": [
            {"role": role, "parts": [{"text": text}]}
            for role, text in zip(["user", "model"] * 2, said[1:], strict=True)
        ],
    }
    trl, openai = (lines(dataset("--format", f"{name}-preference").out)[-1] for name in ("trl", "openai"))
    assert (trl["prompt"], trl["chosen"]) == (chat["messages"][:-1], chat["messages"][-1:])
    prompt = render(trl["prompt"], add_generation_prompt=True)
    for reply in (trl["chosen"], trl["rejected"]):  # as TRL parts a prompt from its completion
        assert render(trl["prompt"] + reply).removeprefix(prompt).startswith(reply[0]["content"])
    assert trl["chosen"] != trl["rejected"] and list(trl) == ["prompt", "chosen", "rejected"]
    assert openai == {
        "input": {"messages": trl["prompt"]},
        "preferred_output": trl["chosen"],
        "non_preferred_output": trl["rejected"],
    }


def test_a_better_and_a_worse_repeat_make_a_pair(batch, sheet, dataset, server):
    server.script["assistant"] = [f"Solution: Use {wood}." for wood in ("ash", "elm", "oak", "fir")]
    Path("c.txt").write_text("contains: oak")
    batch(sheet(2), "--repeats", 2, "--criteria", "c.txt", "--workers", 1)
    assert lines(dataset("--format", "trl-preference", "--min-score", 1).out) == [
        {
            "prompt": [{"role": "user", "content": "Build desk 1."}],
            "chosen": [{"role": "assistant", "content": "Use oak."}],
            "rejected": [{"role": "assistant", "content": "Use ash."}],
        }
    ]


def test_arms_are_published_without_their_folders():
    models = ["local:/home/ada/old/model.gguf", "local:/home/ada/new/model.gguf", "openai:org/name"]
    experiment = Experiment(arms=[Arm(settings={"model": model, "turns": 2}) for model in models])
    assert [name.removesuffix(", turns=2") for name in arm_names(experiment)] == [
        "model=local:old/model.gguf",
        "model=local:new/model.gguf",
        "model=openai:org/name",
    ]
