"""The requirements that are found in a task."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from camel_core.patterns.role_play.brief.checklist import checklist
from tests.briefs.files import LEASE
from tests.support.scripted import role_play

RENT, CATS = "What is the rent?", "Are cats allowed?"


def found(task, files=(LEASE,), **fields):
    return [(item.kind, item.text) for item in checklist(role_play(task=task, files=list(files), **fields))]


@pytest.mark.parametrize(
    "task",
    [
        f"Write a note that answers these questions.\n1. {RENT}\n2. {CATS}",
        f"From my files:\n- {RENT}\n- {CATS}\nThanks!",
        f"I am moving soon. {RENT} {CATS} It is for a meeting.",
        f"Answer these: (1) {RENT} (2) {CATS}",
        f"Q1: {RENT}\nQ2: {CATS}",
        f"a) {RENT}\nb) {CATS}",
        f"Could you answer the following? {RENT}\n{CATS}",
        f"1.{RENT}\n2.{CATS}",
        f"One thing: {RENT} {CATS}",
        f"- What is\n  the rent?\n- {CATS}",
    ],
)
def test_questions_are_found_in_any_layout(task):
    assert found(task) == [("question", RENT), ("question", CATS)]


@pytest.mark.parametrize(
    ("task", "questions"),
    [
        (
            "Tell me when it ends, who signs it and what it costs.",
            ["when it ends", "who signs it", "what it costs"],
        ),
        ("I need to know the monthly rent and the notice period.", ["the monthly rent", "the notice period"]),
        ("Find out the gap between the rent and the deposit.", ["the gap between the rent and the deposit"]),
        (
            "Tell me when it ends, and I also want to know who signs. My wife wants to know about cats.",
            ["when it ends", "who signs", "cats"],
        ),
        (f"{RENT} I'm also curious about the water. Thanks a lot!", [RENT, "the water"]),
        ("Tell me when it ends, because I want to move.", ["when it ends"]),
        (
            "I have a cat and I'd like to know if it can stay.",
            ["I have a cat and I'd like to know if it can stay."],
        ),
        ("Who signed it and when?", ["Who signed it and when?"]),
        ("Who is the landlord, and where do they live?", ["Who is the landlord, and where do they live?"]),
        ("what is the rent? when is it due?", ["what is the rent?", "when is it due?"]),
        ("Does Dr. Hall's U.S. rule apply?", ["Does Dr. Hall's U.S. rule apply?"]),
        ("Wie hoch ist die Miete? Sind Katzen erlaubt?", ["Wie hoch ist die Miete?", "Sind Katzen erlaubt?"]),
        ("¿Cuánto es el alquiler? ¿Se admiten gatos?", ["¿Cuánto es el alquiler?", "¿Se admiten gatos?"]),
        ("房租是多少？可以养猫吗？", ["房租是多少？", "可以养猫吗？"]),
        ("I need these:\n- monthly rent\n- notice period", ["monthly rent", "notice period"]),
    ],
)
def test_each_question_keeps_the_persons_words(task, questions):
    assert found(task) == [("question", text) for text in questions]


@pytest.mark.parametrize("wish", ["I want a summary too.", "Then write an email that asks these questions."])
def test_no_wish_after_a_question_is_dropped(wish):
    assert found(f"{RENT} {wish}") == [("question", RENT), ("work", wish)]


def test_what_no_test_shows_is_an_item_beside_the_code():
    readme, ban = "Also write a README.md that explains it.", "Do not use the * operator."
    items = found(f"Write util.py with a function double(x) that doubles. {readme} {ban}", files=[])
    assert [kind for kind, _ in items[:1]] + items[1:] == ["code", ("work", readme), ("rule", ban)]


def test_work_and_rules_beside_questions():
    assert found(
        f"{RENT} Then draft a letter to the landlord. Keep it short.", requirements=["No jargon"]
    ) == [
        ("question", RENT),
        ("work", "Then draft a letter to the landlord."),
        ("rule", "Keep it short."),
        ("rule", "No jargon"),
    ]


def test_a_task_with_no_parts_is_one_piece_of_work_with_its_limits():
    task = "Could you write an advert for my flat in under 50 words?"
    assert found(task, []) == [("work", task), ("rule", "under 50 words")]
    task = "Write a poem. Requirements:\n- it rhymes\n- at most 8 lines"
    assert found(task, []) == [("work", task), ("rule", "it rhymes"), ("rule", "at most 8 lines")]


@pytest.mark.parametrize(
    ("task", "tests", "expected"),
    [
        (
            'Fill in maths.py.\n```python\ndef one():\n    """One."""\n\ndef two(x):\n    ...\n```',
            "",
            [("maths.py", "one"), ("maths.py", "two")],
        ),
        (
            "Write a.py with one(x), which is 1. Write b.py with two(x), which is 2.",
            "",
            [("a.py", "one"), ("b.py", "two")],
        ),
        ("Write half(x), so that half(4) == 2.", "from sums import half", [("sums.py", "half"), ("", "")]),
        ("Write a Python script that lists the file(s) in a folder.", "", [("main.py", "")]),
        (
            "Make a package:\n- app/io.py reads the marks\n- main.py prints them",
            "",
            [("app/io.py", ""), ("main.py", "")],
        ),
    ],
)
def test_code_is_asked_for_by_function_or_by_file(task, tests, expected):
    assert [(item.path, item.function) for item in checklist(role_play(task=task, tests=tests))] == expected


@pytest.mark.parametrize(
    "task", ["I need to know the function of the deposit.", "Write a script for a radio advert."]
)
def test_prose_is_not_taken_for_code(task):
    assert "code" not in dict(found(task))


@given(st.text(st.sampled_from("ab W?.:-1)(\n`"), min_size=1).filter(str.strip))
def test_every_task_gives_something_to_work_on(task):
    assert any(kind != "rule" for kind, _ in found(task))
