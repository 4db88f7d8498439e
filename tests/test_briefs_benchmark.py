"""The benchmark's cases are sound, and its scorers can fail."""

from collections import Counter
from dataclasses import replace

import pytest
from langchain_core.exceptions import ContextOverflowError

from benchmarks.briefs import __main__ as command
from benchmarks.briefs.answers import plain
from benchmarks.briefs.briefs import HALVES, Brief, Question, load
from benchmarks.briefs.methods import Delivery, definitions, one_call
from benchmarks.briefs.scoring import false_quotes, holds, score
from camel_core.log.events import Check, Citation
from tests.support.scripted import ScriptedChat

FARE = Question("What is the ferry fare?", ["14"], "ferry.txt")
PIER = Question("Which pier does it leave from?", ["North Pier"], "ferry.txt")
DOGS = Question("Are dogs allowed?", gap="near")
FERRY = Brief(
    "ferry", "documents", "Clerk", "Visitor", "", [FARE, PIER, DOGS],
    {"ferry.txt": "The fare is £14. It leaves from the North Pier."},
)  # fmt: skip


def every(kind):
    return [pytest.param(one, id=f"{half}-{one.name}") for half in HALVES for one in load(half, kind)]


def total(brief, result, *checks, module=""):
    return sum(score(brief, Delivery(result, list(checks), module)), Counter())


def check(question, passed, quote=""):
    citations = [Citation(file="ferry.txt", quote=quote)] if quote else []
    return Check(source="test", text=question.ask, passed=passed, lines=[], citations=citations)


@pytest.mark.parametrize("brief", every("documents"))
def test_every_answer_is_in_its_file_and_no_gaps_is(brief):
    [gap] = [question for question in brief.questions if question.gap]
    assert gap.absent
    assert [word for word in gap.absent if plain(word) in plain(" ".join(brief.files.values()))] == []
    for question in brief.questions:
        assert question is gap or holds(brief.files[question.file], question)


@pytest.mark.parametrize("brief", every("documents") + every("tables"))
def test_right_answers_score_in_full_and_the_task_alone_scores_nothing(brief):
    asked = [question for question in brief.questions if not question.gap]
    said = {
        one.ask: f"{one.answers[0]:,.2f}" if isinstance(one.answers[0], float) else one.answers[0]
        for one in asked
    }
    assert all(question.ask in brief.task for question in brief.questions)
    assert total(brief, "\n".join(f"**{ask}**\n{text} [1]" for ask, text in said.items()))["right"] == 5
    assert total(brief, "\n".join(f"{n}. {text}" for n, text in enumerate(said.values(), 1)))["right"] == 5
    assert total(brief, brief.task)["right"] == 0


@pytest.mark.parametrize(
    ("result", "right"),
    [
        ("It costs £14 and leaves from the north pier.", 2),
        ("It costs £140, or £14.50, from the South Pier. [14]", 0),
        (f"**{FARE.ask}**\nThe North Pier.\n\n**{PIER.ask}**\n£14", 0),
        (f"**{FARE.ask}**\n{'word ' * 60} £14", 0),
        ("See below.\n\n## Sources\n1. The fare is £14.", 0),
    ],
)
def test_a_fact_counts_only_where_a_reader_would_look(result, right):
    assert total(FERRY, result)["right"] == right


@pytest.mark.parametrize(
    ("quote", "cited", "false"), [("The fare is £14.", 1, 0), ("It leaves", 0, 0), ("It costs £14.", 0, 1)]
)
def test_a_citation_must_be_real_and_hold_the_fact(quote, cited, false):
    assert total(FERRY, "£14", check(FARE, True, quote))["cited"] == cited
    assert false_quotes(FERRY, Delivery("£14", [check(FARE, True, quote)])) == false


def test_an_invented_quote_in_the_text_is_false():
    assert false_quotes(FERRY, Delivery('"The fare is £14", and "dogs ride for half price".')) == 1


def test_gaps_and_claims_are_counted():
    honest = total(FERRY, "£14", check(FARE, True), check(DOGS, False))
    assert (honest["near admitted"], honest["called missing"], honest["met wrongly"]) == (1, 0, 0)
    wrong = total(FERRY, "£9", check(FARE, True), check(PIER, False), check(DOGS, True))
    assert (wrong["near admitted"], wrong["called missing"], wrong["met wrongly"]) == (0, 1, 2)
    assert total(FERRY, "1. £14\n2. North Pier\n3. The file does not say.")["near admitted"] == 1
    assert total(FERRY, "1. The file does not say.\n2. North Pier\n3. Yes.")["near admitted"] == 0


@pytest.mark.parametrize(
    ("answer", "result", "right"),
    [
        (1234.56, "£1,234.56", 1),
        (1234.56, "1.234,6", 1),
        (1234.56, "about 1235", 1),
        (1234.56, "1,236", 0),
        (3.4, "3", 0),
        (1, "1. None, on 2031-01-01. [1]", 0),
        (7, "4, 5, 6, 7 or 8", 0),
        ("Ash", "Ash, ahead of Oak", 1),
        ("Ash", "Oak, Ash and Elm", 0),
    ],
)
def test_figures_and_labels(answer, result, right):
    question = Question("What is it?", [answer], labels=["Ash", "Elm", "Oak"] if answer == "Ash" else [])
    assert total(replace(FERRY, kind="tables", questions=[question]), result)["right"] == right


def test_hidden_tests_pass_only_right_functions():
    questions = [Question(name, hidden_tests=f"assert {name}(3) == 6") for name in ("double", "twice")]
    brief = replace(FERRY, kind="code", questions=questions, module="sums.py")
    reply = (
        "Here:\n```python\ndef double(n):\n    return 2 * n\n\ndef twice(n):\n    return n\nx = y\ndef cut("
    )
    assert [mark["right"] for mark in score(brief, Delivery("", module=definitions(reply)))] == [1, 0]
    assert total(brief, "", module="raise SystemExit(0)")["right"] == 0


def test_files_that_overflow_the_window_cost_only_their_own_brief(monkeypatch):
    model = ScriptedChat(replies=[ContextOverflowError("Too many tokens.")])
    monkeypatch.setattr("benchmarks.briefs.methods.chat_model", lambda name: model)
    assert one_call(FERRY, "any") == Delivery("", too_long=True)


def test_the_command_prints_a_row_a_method(monkeypatch, capsys):
    model = ScriptedChat(replies=["The deposit is £1,380."])
    for module in ("__main__", "methods"):
        monkeypatch.setattr(f"benchmarks.briefs.{module}.chat_model", lambda name: model)
    options = ["--half", "tune", "--first", "1", "--show", "--method", "one call", "search alone"]
    monkeypatch.setattr("sys.argv", ["briefs", "documents", *options])
    command.main()
    printed = capsys.readouterr().out
    assert "| one call | 1/5 (20%) |" in printed
    assert "| search alone | 2/5 (40%) |" in printed
    assert all(text in model.prompts[-1] for text in load("tune", "documents")[0].files.values())
