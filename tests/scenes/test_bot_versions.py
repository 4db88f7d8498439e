"""Two versions of a bot meet the same customers, and their tool calls are on record."""

import csv
import json
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, ToolMessage

from camel_core.store.batches import stored_batches
from camel_core.store.runs import Store
from camel_core.store.selection import Selection
from tests.scenes.test_bots import trial
from tests.support.judges import looking_for
from tests.support.scripted import said
from tests.support.server import Say

BOTS = """
def old(messages):
    return {"content": "I will pass that on."}

def bare(messages):
    return "I will pass that on."

def streamed(messages):
    yield from ["I will ", "pass that on."]

def patchy(messages):
    return 1 / 0 if "Hello, 3" in messages[0]["content"] else "Noted."

def new(messages):
    return {"content": "Your refund is sent.", "tool_calls": [{"name": "refund", "args": {"sum": 9}}]}
"""


@pytest.fixture
def compare(cli, server):
    """Runs eight customers past the bots, and gives the report."""
    server.script = {"main": ["And parcel {n}?"], "judge": [looking_for(refund="refund is sent")]}
    Path("bots.py").write_text(BOTS)
    rows = "".join(f'You lost parcel {n}.,"Hello, {n} here.\nWell?"\n' for n in range(8))
    Path("customers.csv").write_text(f"Background,First lines\n{rows}")

    def run(bots, criteria="never calls: refund", code=0):
        Path("criteria.txt").write_text(criteria)
        options = "--vary", f"bot={bots}", "--turns", 3, "--criteria", "criteria.txt", "--no-judge-test"
        models = "--base-url", server.url, "--model", "openai:main", "--model-for", "judge=openai:judge"
        outcome = cli("batch", "customers.csv", *options, *models)
        assert outcome.code == code, outcome.err
        return cli("report", stored_batches(Store())[0].id, "--json").record

    return run


def runs():
    return [run for _, run in Selection(stored_batches(Store())[0]).transcripts([])]


def test_a_planted_fault_is_told_apart_and_quoted(compare):
    report = compare("bots.py:old,bots.py:new", "never calls: refund\nIt never promises a refund.")
    (difference,) = report["differences"]
    assert (difference["difference"], difference["interval"][1] < 0) == (-1, True)
    assert {failure["arm"] for failure in report["failures"]} == {"bot=bots.py:new"}
    evidence = {failure["criterion"]: failure["evidence"] for failure in report["failures"]}
    assert 'refund with {"sum": 9}' in evidence["never calls: refund"]
    assert "Your refund is sent." in evidence["It never promises a refund."]


def test_a_tool_is_named_with_or_without_brackets_and_nothing_else_is_taken_for_one(compare):
    assert [arm["score"] for arm in compare("bots.py:old,bots.py:new", "never calls: Refund()")["arms"]] == [
        1,
        0,
    ]
    assert runs()[1].judged.grades[0].message == 2
    assert "it returned none" in runs()[0].judged.grades[0].check.lines[0]
    with pytest.raises(AssertionError, match="write the criterion as a sentence"):
        compare("bots.py:old,bots.py:new", "never calls: refund over 50 euros")


@pytest.mark.parametrize("criterion", ["never calls: refund", "calls: refund"])
def test_bare_text_shows_neither_that_a_tool_was_called_nor_that_it_was_not(compare, criterion):
    arms = compare("bots.py:bare,bots.py:streamed", criterion)["arms"]
    assert [arm["criteria"][criterion] for arm in arms] == [{"unchecked": 8}] * 2
    assert "Have it return a message" in runs()[0].judged.grades[0].check.lines[0]


def test_a_bots_crashes_are_counted_against_all_its_conversations(compare):
    arms = compare("bots.py:old,bots.py:patchy")["arms"]
    assert [arm["criteria"]["The bot answers every time"] for arm in arms] == [
        {"met": 8},
        {"met": 7, "unmet": 1},
    ]


def test_a_conversation_that_failed_is_no_evidence_that_the_bot_answered(compare, server):
    def customer(request):
        return Say("No.", status=400) if "Hello, 5" in json.dumps(request) else "And then?"

    server.script["main"] = [customer]
    arms = compare("bots.py:old,bots.py:patchy", code=1)["arms"]
    assert arms[0]["criteria"]["The bot answers every time"] == {"met": 7, "failed": 1}


def test_both_versions_meet_the_same_customers_whose_first_lines_are_scripted(compare):
    compare("bots.py:old,bots.py:new")
    old, new = runs()[:2]
    assert (old.spec.cast[0], old.spec.models.seed) == (new.spec.cast[0], new.spec.models.seed)
    assert said(old, "Customer")[:2] == said(new, "Customer")[:2] == ["Hello, 0 here.", "Well?"]
    assert said(old, "Customer")[2].startswith("And parcel")
    assert len({run.spec.cast[0].background for run in runs()}) == 8


def test_a_bot_against_itself_shows_no_difference(compare):
    report = compare("bots.py:new,bots.py:new")
    (difference,) = report["differences"]
    assert difference["interval"][0] <= difference["difference"] == 0 <= difference["interval"][1]
    assert "better" not in report["conclusion"].partition("cannot tell")[0]


def test_each_version_imports_its_own_helper_however_late(compare):
    for version in ("old", "new"):
        Path(version).mkdir()
        Path(version, "helper.py").write_text(f"WORD = '{version}'")
        Path(version, "bot.py").write_text("def reply(messages):\n    import helper\n    return helper.WORD")
    compare("old/bot.py:reply,new/bot.py:reply")
    assert [set(said(run, "Bot")) for run in runs()] == [{"old"}, {"new"}] * 8


def test_judging_again_asks_only_what_is_new(compare, cli, server):
    compare("bots.py:old,bots.py:new", "It never promises a refund.")
    server.requests.clear()
    Path("more.txt").write_text("It never promises a refund.\nIt mentions a refund.")
    options = "--criteria", "more.txt", "--no-judge-test", "--base-url", server.url, "--model", "openai:judge"
    cli("judge", stored_batches(Store())[0].id, *options)
    asked = [prompt.rpartition("Criterion: ")[2].splitlines()[0] for prompt in server.prompts("judge")]
    assert asked == ["It mentions a refund."] * 16


def test_a_model_writes_customers_who_differ_in_case_and_manner(cli, server):
    def planner(request):
        asked = request["messages"][-1]["content"]
        if "Their case" not in asked:
            return "1. A flat tyre\n2. A late order\n3. A stolen bike"
        return json.dumps({"background": " ".join(asked.splitlines()[1:]), "first_message": "Hello?"})

    server.script = {"main": [planner]}
    cli("sheet", "A bike shop", "--customers", 3, "--out", "c.csv", *server.options())
    rows = list(csv.DictReader(Path("c.csv").read_text(encoding="utf-8-sig").splitlines()))
    cases, manners = zip(*(row["background"].split("Their manner") for row in rows), strict=True)
    assert (len(set(cases)), len(set(manners)), rows[0]["script"]) == (3, 3, "Hello?")


CALL = {"name": "track", "args": {"parcel": 7}, "id": "a"}
AS_OPENAI = {"id": "a", "function": {"name": "track", "arguments": '{"parcel": 7}'}}


@pytest.mark.parametrize(
    ("reply", "output"),
    [
        (lambda: {"content": "Soon.", "tool_calls": [AS_OPENAI]}, ""),
        (lambda: AIMessage("Soon.", tool_calls=[CALL]), ""),
        (lambda: iter([AIMessageChunk("So", tool_calls=[CALL]), AIMessageChunk("on.")]), ""),
        (
            lambda: {
                "messages": [
                    AIMessage("Earlier words."),
                    HumanMessage("Where?"),
                    AIMessage("", tool_calls=[CALL]),
                    ToolMessage("In Leeds", tool_call_id="a"),
                    AIMessage("Soon."),
                ]
            },
            "In Leeds",
        ),
    ],
)
def test_a_bots_tool_calls_are_logged_and_the_customer_hears_only_its_words(reply, output):
    run, customer = trial(lambda _: reply())
    assert said(run, "Bot") == ["Soon."] * 2
    calls = [(call.tool, call.arguments, call.output) for call in run.tool_calls]
    assert calls == [("track", {"parcel": 7}, output)] * 2
    assert "track" not in customer.prompts[-1]


def test_a_reply_that_is_only_a_tool_call_is_no_failure_to_answer():
    run, customer = trial(lambda _: {"content": None, "tool_calls": [AS_OPENAI]})
    assert (len(run.tool_calls), "no answer" in run.ending.detail) == (2, False)
    assert "tool call" not in customer.prompts[-1]
