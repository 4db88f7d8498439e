"""A check is met only on evidence, and spoils nothing that is right."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from camel_core.checks.arithmetic import review
from camel_core.checks.sources import claims_in
from camel_core.exchange.run_record import as_record
from camel_core.log.specs import CompareSpec, ReflectSpec
from camel_core.replies.verdicts import read_verdict
from camel_core.text import count_words
from tests.support.scripted import Cast

ACCEPTS = json.dumps({"review": "Fine.", "acceptable": True})
TABLE = "| Step | Calculation | Eggs |\n|---|---|---|\n| Buy | 9 × 4 | **{}** |\n| Eat | {} - 2 | {} eggs |"
NOTES = {
    "mill.txt": "The mill was built in 1843.\n\nIt opens on Tuesdays.\n\nThe miller keeps no cats.",
    "wheel.txt": "Jones planned the wheel, and Smith made it. The wheel has twelve blades.\n\n"
    "The wheel cost 2 million francs.",
}


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("7 * 11 = 7700", "7 * 11 = 77"),
        ("$7 * 11 = $7700", "$7 * 11 = $77"),
        ("25 * 12 = 3", "25 * 12 = 300"),
        ("13 / 4 = 4", "13 / 4 = 3.25"),
        ("20 / 3 = 6", "20 / 3 = 6.6667"),
        ("1 / 4 = 30%", "1 / 4 = 25%"),
        ("So 90 - 15 = **85**, and 85 is left.", "So 90 - 15 = **75**, and 75 is left."),
        ("**90 - 15** = *85*.", "**90 - 15** = *75*."),
        ("`90 - 15 = 85`", "`90 - 15 = 75`"),
        (r"\(90 - 15 = 85\)", r"\(90 - 15 = 75\)"),
        (r"$$6 \times 7 = \boxed{48}$$", r"$$6 \times 7 = \boxed{42}$$"),
        (r"\[ \frac{90}{6} = 12 \text{ eggs} \]", r"\[ \frac{90}{6} = 15 \text{ eggs} \]"),
        (r"Thus $1{,}200 \div 4 = 400$.", r"Thus $1{,}200 \div 4 = 300$."),
        ("1) 4 apples + 5 pears = 10 fruits", "1) 4 apples + 5 pears = 9 fruits"),
        ("3 hours + 15 minutes = 18 minutes", "3 hours + 15 minutes = 195 minutes"),
        ("$3 + 25 cents = $28", "$3 + 25 cents = $3.25"),
        ("1,5 + 2,25 = 3,5 und 3,5 * 2 = 7", "1,5 + 2,25 = 3,75 und 3,75 * 2 = 7,5"),
        ("2 × 1.250,50 € = 2.400 €", "2 × 1.250,50 € = 2501 €"),
        ("3 - 8 = -4", "3 - 8 = -5"),
        ("10 * .5 = 8", "10 * .5 = 5"),
        ("Total = 9 * 4\n= 38", "Total = 9 * 4\n= 36"),
        ("9 * 4 equals _38_", "9 * 4 equals _36_"),
        ("9 * 4 = <b>38</b>", "9 * 4 = <b>36</b>"),
        ("９×４＝３８", "９×４＝36"),
        ("So 20 - 5 + 3 = 8", "So 20 - 5 + 3 = 18"),
        ("| Eggs | 9 * 4 = 38 | 2 |", "| Eggs | 9 * 4 = 36 | 2 |"),
        ("| 9 * 4 | = 38 |", "| 9 * 4 | = 36 |"),
        ("| 9 * 4 = | 38 |", "| 9 * 4 = | 36 |"),
        ("| 9 * 4 | = | 38 |", "| 9 * 4 | = | 36 |"),
        (TABLE.format(38, 38, 36), TABLE.format(36, 36, 34)),
        ("$17.30 - $8.45 = $8.45", "$17.30 - $8.45 = $8.85"),
        ("12.50 + 7.25 = 18.75", "12.50 + 7.25 = 19.75"),
    ],
)
def test_a_wrong_sum_is_mended(text, mended):
    assert review("", text).mended == mended


@pytest.mark.parametrize(
    "text",
    [
        "So $1,200 / 4 months = $300.",
        "It is 20% * 50 = 10, and (2 + 3) × 4 = 20",
        "2 * 3 + 4 = 6 + 4 = 10",
        "10 / 3 = 3.33, 2 / 3 = 0.66 and 20 / 3 ≈ 7",
        "1 / 4 = 25% and 100% - 40% = 60%",
        "3 hours + 15 minutes = 195 minutes",
        "45 min + 45 min = 1.5 h",
        "$3 + 25 cents = $3.25",
        "2 kg - 300 g = 1.7 kg",
        "2 hours * 60 minutes/hour = 120 minutes",
        "3,5 * 2 = 7 und 0,125 * 8 = 1",
        "1.200 + 300 = 1.500",
        "12 : 4 = 3",
        "| Ages | Cost | Sum |\n|-|-|-|\n| 10-20 | 3 × $4 | $12 |",
        "1 / 3 * 100% = 33.33...%",
    ],
)
def test_a_right_sum_is_checked(text):
    found = review("", text)
    assert (found.slips, found.passed_over, bool(found.worked)) == ([], [], True)


@pytest.mark.parametrize(
    "text",
    [
        "3x + 2 = 11",
        "y - 5 + 2 = 9",
        "1/2 of 10 + 3 = 8",
        "7 / 2 = 3 1/2",
        "50 + 10% = 55",
        "2^3 + 1 = 9",
        "2**3 + 1 = 9",
        "You need 100 / 30 = 4 buses.",
        "3 feet * 2 = 72 inches",
        "4 * 25 = $1",
        "2 weeks + 3 days = 13 days",
        "1 hour 30 minutes + 20 minutes = 110 minutes",
        "90 minutes + 60 minutes = 2 hours and 30 minutes",
        "2 Stunden + 30 Minuten = 150 Minuten",
        "1 heure + 30 minutes = 1,5 heures",
        "700 + 800 = 1 500",
        "500 + 1500 = 2 thousand",
        "19 * 21 ≈ 400",
        "10 am + 8 hours = 6 pm",
        "7 / 2 = 3 R 1",
        "100 cm * 200 cm = 2 m²",
        "60 km / 30 min = 120 km/h",
        "10 cents * 30 = 3",
        "Step 4 - 11 * 3 = 33",
        "Ann wrote 6 x 9 = 56, which is wrong.",
        "9 + 5 = 2 (mod 12)",
        "66 / 8 = 9 boxes",
        "9 times 4 is 38",
        "9 * 4 → 38",
        "38 = 9 * 4",
        "sqrt(25) = 4",
        "| Timber | Count |\n|-|-|\n| 2 x 4 | 12 |",
        "| Eggs | Calculation |\n|-|-|\n| 38 | 9 * 4 |",
        "| Sum | Marks | Result |\n|-|-|-|\n| 9 * 4 | 2 | 36 |",
        "17.30 - 8.45 = 8.45",
        "17,30 - 8,45 = 8,45",
        "17.30 - 8.45 = 8.75",
        "Her hours: 17.30 - 8.45 = 9.15",
        "22.30 + 3 = 1.30",
        "9.45 + 30 minutes = 10.15",
        "1730 - 0845 = 845",
        "17:30 - 8:45 = 8:45",
    ],
)
def test_a_sum_in_doubt_is_left_alone_and_counted(text):
    found = review("", text)
    assert (found.mended, found.worked, len(found.passed_over)) == (text, [], 1)


@given(
    st.integers(2, 999), st.sampled_from("+-*"), st.integers(2, 999), st.sampled_from([0, 1, -7, 100, 9900])
)
def test_only_the_right_result_of_a_plain_sum_passes(left, sign, right, error):
    value = eval(f"{left} {sign} {right}")
    found = review("", f"{left} {sign} {right} = {value + error}")
    assert (bool(found.slips), found.mended) == (bool(error), f"{left} {sign} {right} = {value}")


def test_a_draft_with_a_sum_that_was_passed_over_is_not_said_to_pass():
    run = Cast().run(ReflectSpec(task="T", draft="2 + 2 = 4, and 3x + 2 = 11.", tools=["calculator"]))
    [check] = as_record(run)["checks"]
    assert (check["status"], check["by"], check["evidence"][0]) == (
        "unchecked",
        "calculator",
        "1 sum checked, 1 passed over.",
    )
    assert (run.ending.unproven, "only in part" in run.ending.detail) == (True, True)


@pytest.mark.parametrize(
    ("draft", "follows"),
    [
        ("6 * 12 = 72. 72 - 2 = 70.\nAnswer: 72", False),
        ("72 - 2 = 70, so the answer is 72.", False),
        ("72 - 2 = 70, which leaves 75.", False),
        ("72 - 2 = 70. That is 70 eggs. So she has **75**. Enjoy!", False),
        ("The answer is 75. For 72 - 2 = 70.", False),
        ("6 * 12 = 72 eggs in 6 boxes.", True),
        ("600 * 2 = 1200.\nSo 2 crates cost $1,200.00.", True),
        ("Answer: 72 - 2 = 70", True),
    ],
)
def test_an_answer_is_never_said_to_be_checked_and_one_that_strays_is_named(draft, follows):
    run = Cast().run(ReflectSpec(task="T", draft=draft, tools=["calculator"]))
    detail = run.ending.detail
    assert (run.result, "not the reasoning or the answer" in detail) == (draft, True)
    assert (run.ending.unproven, "its last sum gives 70" in detail) == (not follows, not follows)


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize(
    ("passage", "claim"),
    [
        ("The ferry runs only in winter.", "The ferry runs."),
        ("The ferry runs daily, except on Sundays.", "The ferry runs daily."),
        ("The ferry doesn't carry cars.", "The ferry does carry cars."),
        ("The ferry carries cars.", "The ferry never carries cars."),
        ("It is a myth that the ferry sank.", "The ferry sank."),
        ("The ferry may close in 2030.", "The ferry closes in 2030."),
        ("Some ferries carry cars.", "Ferries carry cars."),
        ("The ferry takes up to 40 cars.", "The ferry takes 40 cars."),
        ("The ferry does not run if it storms.", "The ferry does not run."),
    ],
)
def test_a_claim_must_keep_the_limits_of_its_passage(passage, claim, small):
    documents = {"ferry.txt": f"The pier is not old. {passage} Gulls may nest there."}
    runs = [
        Cast(small=small, critic=[ACCEPTS]).run(
            ReflectSpec(task="Tell me.", draft=draft, documents=documents)
        )
        for draft in (passage, claim)
    ]
    assert ([run.checks[0].passed for run in runs], runs[1].result) == ([True, None], claim)


def test_every_sentence_and_item_is_a_claim():
    text = "# Facts\nHere they are:\n- It is old\n2. **It is red.** It leans.\n| Height | 9 m |\nAny more?"
    assert claims_in(text) == ["It is old", "It is red.", "It leans.", "| Height | 9 m |"]


def test_a_heading_can_claim_and_numbering_cannot():
    text = "# The mill is haunted\nStep 1: It opens on Tuesdays [2]."
    assert claims_in(text) == ["# The mill is haunted", "It opens on Tuesdays."]


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize(
    "extra",
    [
        "Swans nest nearby.",
        "The mill has a golden roof.",
        "- The mill was built by Brunel",
        "It was built in 1901.",
    ],
)
def test_a_claim_without_a_source_is_shown_whatever_the_critic_says(extra, small):
    draft = "".join(f"The mill was built in 1843{'!' * n}.\n" for n in range(7)) + extra
    cast = Cast(small=small, critic=[ACCEPTS], corrector=["No."])
    run = cast.run(ReflectSpec(task="Tell me of it.", draft=draft, documents=NOTES))
    [check] = run.checks
    unsupported = [line for line in check.lines if line.startswith("Unsupported")]
    assert (check.passed is True, len(unsupported), run.result) == (False, 1, draft)
    assert extra.removeprefix("- ") in unsupported[0]
    assert check.passed is False or "7 of 8 claims supported" in run.ending.detail


@pytest.mark.parametrize(
    ("draft", "passed"),
    [
        ("It opens on Tuesdays.", True),
        ("It opens on Mondays.", None),
        ("The miller keeps cats.", None),
        ("Smith planned the wheel.", None),
        ("The wheel has 12 blades.", True),
        ("The wheel cost 2,000,000 francs.", True),
    ],
)
def test_a_small_critics_yes_needs_the_same_words_in_a_passage(draft, passed):
    run = Cast(small=True, critic=[ACCEPTS]).run(ReflectSpec(task="Tell me.", draft=draft, documents=NOTES))
    assert run.checks[0].passed is passed


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("I pick option 1. The rest would take 3 weeks.", 1),
        ("I choose 2. The other would take 1 more day.", 2),
        ("I prefer the third. Some would choose option 1.", 3),
        ("Option 3 is best. Option 1 would take the first week off.", 3),
        ("I'll take 2 because it is cheap.", 2),
        ("Go with option 3.", 3),
        ("They all take 2 hours.", None),
        ("Option 1 leaves out the budget.", None),
        ("Option 3 is clearer.", 3),
        ("Compared with option 1, I prefer the latter.", None),
        ('{"option": 1, "score": 3}\n{"option": 2, "score": 9}\nI choose option 2.', 2),
        ("The best is not option 1 but option 3.", 3),
        ("Rather than pick option 1, go with option 2.", 2),
        ("Option 3, unlike option 1, is the best.", 3),
        ("Option 1 is better laid out, but option 2 is right, so it wins.", 2),
        ("I find it hard to choose between 2 and 3.", None),
    ],
)
def test_a_number_in_the_reasons_is_not_the_choice(text, choice):
    assert read_verdict(text, 3)[0] == (choice and choice - 1)


@pytest.mark.parametrize("verdicts", [["?"], ["1", "?"]])
def test_an_unreadable_judge_decides_nothing(verdicts):
    spec = CompareSpec(task="A desk.", assistant="Joiner", answer="Talked.", judge=True)
    ending = Cast(judge=verdicts).run(spec).ending
    assert (ending.unproven, ending.result, "draw" in ending.detail) == (True, None, False)


def test_list_marks_are_no_words():
    assert count_words("- fresh bread\n* daily — cheap\n1. open 7 days\n## Come") == 8
