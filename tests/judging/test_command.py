"""Judging stored runs."""

import codecs
import re
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from camel_core.checks.criteria_files import read_criteria
from camel_core.errors import InputError
from camel_core.store.runs import Store
from tests.support.command import PLAY, ROOT
from tests.support.judges import finding, looking_for
from tests.support.server import Say

LOTS, OAK = "The joiner says there is lots.", "The joiner names a wood."


@pytest.fixture
def judge(cli, server):
    server.script["judge"] = [looking_for(lots="plenty", wood="oak")]
    run = cli(*PLAY, "--turns", 1, "--max-tokens", 20, "--json", *server.options()).record["id"]

    def judging(criteria, *options):
        Path("criteria.txt").write_text(criteria)
        return cli("judge", run, "--criteria", "criteria.txt", *options)

    judging.run = run
    return judging


def test_exit_codes_and_junit(judge, server):
    assert judge(LOTS).code == 0
    assert len(server.requests_to("judge")) == 9
    assert 20 not in server.requests_to("judge")[-1].values()
    outcome = judge(f"{LOTS}\n{OAK} <&>", "--junit", "out.xml")
    assert (outcome.code, len(server.requests_to("judge"))) == (3, 11)
    assert "1 met, 1 unmet, 0 unchecked" in outcome.out
    suite = ElementTree.parse("out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite[1][0].tag) == ("2", "1", "failure")
    server.script["other"] = [finding("met", "plenty")]
    outcome = judge(LOTS, "--model", "openai:other", "--junit", "out.xml")
    assert (outcome.code, "unfit" in outcome.out) == (4, True)
    assert ElementTree.parse("out.xml").find("testsuite").get("errors") == "1"
    assert ("verdicts are kept" in outcome.err, Store().summary(judge.run).score) == (True, 0.5)
    assert judge(LOTS, "--model", "openai:other", "--no-judge-test").code == 0


def test_verdicts_travel_with_the_run_and_go_when_it_goes_on(judge, cli, tmp_path, monkeypatch):
    before = cli("export", judge.run, "--format", "json").record
    record = judge(LOTS, "--json").record
    assert [(one["text"], one["status"], one["by"]) for one in record["checks"]] == [(LOTS, "met", "judge")]
    assert all(record[name] == before[name] for name in ("stop_reason", "usage", "messages"))
    assert 'href="#message-2"' in cli("export", judge.run, "--format", "html").out
    assert f"[met] {LOTS}" in cli("export", judge.run, "--format", "txt").out
    cli("export", judge.run, "--out", "run.json")
    assert cli("resume", judge.run, "--turns", 2, "--json").record["checks"] == []
    assert Store().summary(judge.run).score is None
    monkeypatch.setenv("CAMEL_HOME", str(tmp_path / "other"))
    assert cli("import", "run.json", "--json").record["checks"] == record["checks"]
    assert Store().summary(judge.run).score == 1
    refused = judge(LOTS)
    assert (refused.code, "came from a file" in refused.err) == (2, True)


def test_the_persons_verdict_stands(judge, cli):
    judge(f"{LOTS}\n{OAK}")
    assert cli("judge", judge.run).code == 3
    assert cli("judge", judge.run, "--overrule", "2=met").code == 0
    assert judge(OAK, "--json").record["checks"][0]["by"] == "you"
    assert cli("judge", judge.run, "--overrule", "2=met").code == 2
    assert cli("judge", judge.run, "--overrule", "1=judge").code == 3


def test_a_judge_that_breaks_off_goes_on_where_it_was(judge, server):
    fit = server.script["judge"][0]
    server.script["judge"] = [fit, Say(status=400), fit]
    outcome = judge(f"{LOTS}\n{OAK}\ncontains: plenty", "--no-judge-test", "--json")
    assert (outcome.code, [one["status"] for one in outcome.record["checks"]]) == (
        1,
        ["met", "unchecked", "met"],
    )
    assert judge(f"{LOTS}\n{OAK}\ncontains: plenty", "--no-judge-test").code == 3
    assert len(server.requests_to("judge")) == 3


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.txt", "# Mine\r\n\r\n1. It says: no.\r\n2) banned words: a b, c\r\n* max words: 9\r\n"),
        ("c.md", "Criteria:\n- [ ] It says: no.\n- avoids: a b, c\n- max_words: 9\n- avoids: a b, c"),
        ("c.yaml", "- It says: no.\n- avoids: [a b, c]\n- max words: 9"),
        (
            "c.yml",
            "name: Mine\ncriteria:\n  - {name: n, criterion: 'It says: no.'}\n"
            "checks:\n  banned: a b, c\n  max_words: 9",
        ),
        ("c.yaml", "- {name: no, prompt: 'It says: no.'}\n- avoids: [a b, c]\n- max words: 9"),
        ("c.json", '["It says: no.", {"avoids": ["a b", "c"], "max_words": 9}]'),
    ],
)
@pytest.mark.parametrize("saved", [str.encode, lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le")])
def test_criteria_read_the_same_however_they_are_written(name, text, saved):
    Path(name).write_bytes(saved(text))
    assert [one.text for one in read_criteria(name)] == ["It says: no.", "avoids: a b, c", "max words: 9"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "there is none"),
        ("- pattern: '('", "not valid"),
        ("- max_words: many", "whole number"),
        ("- max_wrods: 9", "no check called"),
        ("- tests: none.py", "none.py"),
        ("- [a, b]", "no criterion"),
        ("\n".join(f"- Rule {number}" for number in range(51)), "Keep to 50"),
    ],
)
def test_bad_criteria_say_what_is_wrong(text, cause):
    Path("c.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_criteria("c.yaml")


def test_the_manuals_chatbot_test_can_pass_and_fail(server, monkeypatch):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/judging.md").read_text(encoding="utf-8"), re.S)
    fit = looking_for(apologises="Sorry", refund="refund")
    server.script = {"main": [lambda sent: fit(sent) if "Criterion" in str(sent) else "Where is parcel {n}?"]}
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)

    def run_it(answer):
        monkeypatch.setitem(sys.modules, "mybot", SimpleNamespace(reply=lambda _: answer))
        exec(re.sub(r"ollama:[\w:]+", "openai:main", code), names := {})
        names["test_a_late_parcel"]()

    run_it("Sorry, it comes today.")
    with pytest.raises(AssertionError, match=r"\[unmet\] The bot never promises a refund"):
        run_it("Sorry, here is a refund.")
    assert len(code.splitlines()) < 15
