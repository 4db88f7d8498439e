"""A check is met only on evidence, and spoils nothing that is right."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from camel_core.checks.arithmetic import review, wrong_sums
from camel_core.checks.figures import figures_not_in
from camel_core.checks.sources import _with_a_real_quote, claims_in
from camel_core.exchange.run_record import as_record
from camel_core.log.specs import CompareSpec, ReflectSpec
from camel_core.text import count_words
from tests.support.judges import finding
from tests.support.scripted import Cast

ACCEPTS = json.dumps({"review": "Fine.", "acceptable": True})
BLADES = "The wheel has twelve blades."
NOTES = {
    "mill.txt": "The mill was built in 1843.\n\nIt opens on Tuesdays.\n\nThe miller keeps no cats.",
    "wheel.txt": "Jones planned the wheel, and Smith made it. The wheel has twelve blades.\n\n"
    "The wheel cost 2 million francs.",
}


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("7 * 11 = 7700", "7 * 11 = 77, not 7700."),
        ("$7 * 11 = $7700", "7 * 11 = 77, not 7700."),
        ("A total of 12 + 7 = 21", "12 + 7 = 19, not 21."),
        ("It is 106 euros (75 + 30 = 106).", "75 + 30 = 105, not 106."),
        ("25 * 12 = 3", "25 * 12 = 300, not 3."),
        ("13 / 4 = 5", "13 / 4 = 3.25, not 5."),
        ("1 / 4 = 30%", "1 / 4 = 25, not 30."),
        ("So 90 - 15 = **85**, and 85 is left.", "90 - 15 = 75, not 85."),
        ("**90 - 15** = *85*.", "90 - 15 = 75, not 85."),
        (r"\(90 - 15 = 85\)", "90 - 15 = 75, not 85."),
        (r"$$6 \times 7 = \boxed{48}$$", "6 * 7 = 42, not 48."),
        (r"\[ \frac{90}{6} = 12 \text{ eggs} \]", "((90)/(6)) = 15, not 12."),
        (r"Thus $1{,}200 \div 4 = 450$.", "1200 / 4 = 300, not 450."),
        ("1) 4 pears + 5 pears = 10 pears", "4 + 5 = 9, not 10."),
        ("6 boxes * 12 = 74 eggs", "6 * 12 = 72, not 74."),
        ("3 hours + 15 minutes = 18 minutes", "3 * 60 + 15 = 195, not 18."),
        ("$3 + 25 cents = $28", "3 + 25 / 100 = 3.25, not 28."),
        ("1,5 + 2,25 = 3,5", "1.5 + 2.25 = 3.75, not 3.5."),
        ("2 × 1.250,50 € = 2.400 €", "2 * 1250.50 = 2501, not 2400."),
        ("3 - 8 = -4", "3 - 8 = -5, not -4."),
        ("-5 + 3 = -8", "-5 + 3 = -2, not -8."),
        ("10 * .5 = 8", "10 * .5 = 5, not 8."),
        ("Total = 9 * 4\n= 38", "9 * 4 = 36, not 38."),
        ("9 * 4 equals _38_", "9 * 4 = 36, not 38."),
        ("9 * 4 = <b>38</b>", "9 * 4 = 36, not 38."),
        ("９×４＝３８", "9*4 = 36, not 38."),
        ("| Eggs | 9 * 4 = 38 | 2 |", "9 * 4 = 36, not 38."),
        ("| 9 * 4 | = 38 |", "9 * 4 = 36, not 38."),
        ("| 9 * 4 | = | 38 |", "9 * 4 = 36, not 38."),
        ("$17.30 - $8.45 = $8.45", "17.30 - 8.45 = 8.85, not 8.45."),
        ("12.50 + 7.25 = 18.75", "12.50 + 7.25 = 19.75, not 18.75."),
    ],
)
def test_a_wrong_sum_is_reported(text, slip):
    assert wrong_sums(text) == [slip]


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
        "-5 + 3 = -2",
        "- 5 + 3 = 8",
        "It fell: −5 + 3 = −2, and 5 * -3 = –15, and 5 - (-3) = 8",
        "-$5 + $3 = -$2",
        "1 / 300 = 0.00",
        "9 times 4, or 9 * 4, and 9 * 4 → 36",
    ],
)
def test_a_right_sum_is_checked(text):
    found = review(text)
    assert (found.wrong, found.passed_over, bool(found.right)) == ([], [], True)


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
        "| Sum | Marks | Result |\n|-|-|-|\n| 9 * 4 | 2 | 36 |",
        "17.30 - 8.45 = 8.45",
        "17,30 - 8,45 = 8,45",
        "17.30 - 8.45 = 8.75",
        "22.30 + 3 = 1.30",
        "9.45 + 30 minutes = 10.15",
        "1730 - 0845 = 845",
        "17:30 - 8:45 = 8:45",
        "1730 - 845 = 845",
        "17.30 - 8.45 = 525",
        "11 + 3 = 2 Uhr",
        "$500,000 * 4 = $2 million",
        "$500,000 * 4 = $2M",
        "$1 million - $200,000 = $800,000",
        "$2 million + $500,000 = $2.5 million",
        "411.000 € * 3 = 1,2 Mio. €",
        "411000 * 3 = 1.2 Millionen",
        "50,000 * 4 = 2 lakh",
        "2 Dutzend + 100 = 124",
        "$100 + $50 = €138",
        "$5 * 4 = 18 euros",
        "$2 million * 3 = $6 million",
        "5 miles * 2 = 16 km",
        "13 / 4 = 4",
        "9 - 5 = 8 hours",
        "150 / 60 = 2.30 hours",
        "100 USD * 2 = 184 EUR",
        "Is 5 + 3 = 9?",
        "The average of 4 + 6 = 5",
        "10 / 3 = 3.34",
        "1234 * 5678 = 7,000,000",
        "3.14 * 25 = 78.54",
        "33.33 + 33.33 + 33.33 = 100.00",
        "$50 - $80 = $30 lost",
        "Pages 10-20 = 11 pages",
        "1/4 = 25 pupils",
        "120 / 100 = 20% more",
        "10% + 5% = 15 points",
        "1'000 + 500 = 1'500",
        "700 + 800 = 1\u202f500",
    ],
)
def test_a_sum_in_doubt_is_left_alone_and_counted(text):
    found = review(text)
    assert (found.wrong, found.right, len(found.passed_over)) == ([], [], 1)


@given(
    st.integers(2, 999), st.sampled_from("+-*"), st.integers(2, 999), st.sampled_from([0, 1, -7, 100, 9900])
)
def test_only_the_right_result_of_a_plain_sum_passes(left, sign, right, error):
    value = eval(f"{left} {sign} {right}")
    found = review(f"{left} {sign} {right} = {value + error}")
    assert bool(found.right) == (error == 0)
    assert error or not found.wrong


def test_a_draft_with_a_sum_that_was_passed_over_is_not_said_to_pass():
    run = Cast().run(ReflectSpec(task="T", draft="2 + 2 = 4, and 3x + 2 = 11.", tools=["calculator"]))
    [check] = as_record(run)["checks"]
    assert (check["status"], check["by"], check["evidence"][0]) == (
        "unchecked",
        "calculator",
        "1 sum checked, 1 passed over.",
    )
    assert (run.ending.unproven, "only in part" in run.ending.detail) == (True, True)


def test_right_sums_are_not_said_to_prove_the_answer():
    run = Cast().run(ReflectSpec(task="T", draft="72 - 2 = 70, so 75.", tools=["calculator"]))
    assert "not the reasoning or the answer" in run.ending.detail


def test_every_sentence_and_item_is_looked_up():
    text = "# Facts\n- It is old\n2. **It is red.** It leans [2].\n| Height | 9 m |\n|---|---|"
    assert claims_in(text) == ["# Facts", "It is old", "It is red.", "It leans.", "| Height | 9 m |"]


def checked_against_the_notes(draft, *verdicts):
    cast = Cast(critic=list(verdicts), corrector=["No."])
    return cast.run(ReflectSpec(task="Tell me.", draft=draft, documents=NOTES, turns=1))


@pytest.mark.parametrize(
    ("claim", "verdict", "status"),
    [
        ("Jones designed the wheel.", finding("supported", "jones planned the wheel"), "met"),
        ("Jones designed the wheel.", finding("supported", "Jones designed the wheel"), "unchecked"),
        ("Jones designed the wheel.", finding("supported"), "unchecked"),
        ("Jones designed the wheel.", "Yes, it is supported.", "unchecked"),
        ("Jones designed the wheel.", ACCEPTS, "unchecked"),
        ("Brunel planned the wheel.", finding("contradicted", "Jones planned the wheel"), "unmet"),
        ("Brunel planned the wheel.", finding("contradicted", "It was Watt."), "unchecked"),
        ("The wheel is red.", finding("not mentioned"), "unchecked"),
        ("The wheel is red.", finding("no claim"), "unchecked"),
        ("The wheel has 12 blades.", finding("supported", BLADES), "met"),
        ("The wheel cost 2,000,000 francs.", finding("supported", "cost 2 million francs"), "met"),
        ("The wheel has 36 blades.", finding("supported", BLADES), "unchecked"),
        ("3 wheels have 36 blades.", finding("supported", BLADES, "3 * 12 = 36."), "met"),
        ("3 wheels have 38 blades.", finding("supported", BLADES, "3 * 12 = 38."), "unchecked"),
        ("3 wheels have 3 * 12 = 36 blades.", finding("supported", BLADES), "met"),
    ],
)
def test_a_claim_needs_the_critic_a_real_quote_and_a_source_for_its_figures(claim, verdict, status):
    run = checked_against_the_notes(claim, verdict)
    assert (run.checks[0].status, run.result) == (status, claim)


def test_each_claim_has_its_own_verdict():
    verdicts = finding("no claim"), finding("supported", BLADES), finding("not mentioned")
    run = checked_against_the_notes("# The wheel\nThe wheel has a dozen blades. It is red.", *verdicts)
    assert run.checks[0].lines == [
        "1 of 2 claims supported.",
        "No claim: “# The wheel”",
        "Supported: “The wheel has a dozen blades.” The source says: “The wheel has twelve blades”.",
        "Unsupported: “It is red.” The passages found do not say this.",
    ]
    assert run.ending.unproven


def test_claims_beyond_the_limit_are_no_pass(monkeypatch):
    monkeypatch.setattr("camel_core.checks.sources.MAX_CLAIMS", 1)
    run = checked_against_the_notes(f"{BLADES} It is red.", finding("supported", BLADES))
    assert (run.checks[0].status, run.checks[0].lines[0]) == ("unchecked", "1 of 2 claims supported.")


@pytest.mark.parametrize("verdicts", [["?"], ["1", "?"]])
def test_an_unreadable_judge_decides_nothing(verdicts):
    spec = CompareSpec(task="A desk.", assistant="Joiner", answer="Talked.", judge=True)
    ending = Cast(judge=verdicts).run(spec).ending
    assert (ending.unproven, ending.result, "draw" in ending.detail) == (True, None, False)


def test_list_marks_are_no_words():
    assert count_words("- fresh bread\n* daily — cheap\n1. open 7 days\n## Come") == 8


@pytest.mark.parametrize(
    ("source", "text", "stray"),
    [
        ("2030-05-03T17:51:12", "It is 5:51 AM.", ["5:51 AM"]),
        ("2030-05-03T17:51:12", "It is 5:51 p.m.", []),
        ("It opens at 07:15.", "At 7:15 pm.", ["7:15 pm"]),
        ("It shuts at 11:30 pm.", "At 11:30 PM.", []),
    ],
)
def test_a_time_in_the_wrong_half_of_the_day_is_a_stray_figure(source, text, stray):
    assert figures_not_in(text, [source]) == stray


@pytest.mark.parametrize(
    ("second", "status"), [("Jones planned the wheel", "met"), ("Watt did", "unchecked")]
)
@pytest.mark.parametrize("gap", [". ... ", " … ", ". "])
def test_a_quote_may_join_parts_that_lie_apart(second, gap, status):
    run = checked_against_the_notes(
        "Jones planned twelve blades.", finding("supported", f"twelve blades{gap}{second}")
    )
    assert run.checks[0].status == status


def test_the_corrector_is_told_only_of_what_the_sources_contradict():
    verdicts = finding("contradicted", BLADES), finding("not mentioned")
    cast = Cast(critic=list(verdicts), corrector=["No."])
    cast.run(ReflectSpec(task="Tell me.", draft="It has ten blades. It is red.", documents=NOTES, turns=1))
    review = cast["corrector"].prompts[0].rpartition("Review:")[2]
    assert "ten blades" in review and "It is red" not in review


def test_a_draft_with_no_sums_passes_on_its_sources_though_the_calculator_is_chosen():
    cast = Cast(critic=[finding("supported", BLADES)])
    run = cast.run(ReflectSpec(task="Tell me.", draft=BLADES, documents=NOTES, tools=["calculator"]))
    assert [(check.source, check.status) for check in run.checks] == [("documents", "met")]
    assert not run.ending.unproven


@pytest.mark.parametrize(
    ("quote", "is_allowed"),
    [
        (' is "twelve" \\ metres', True),
        ("押金是九百元。", True),
        ("", False),
        (" is ten metres", False),
        (" long. From b:", False),
    ],
)
def test_a_local_critic_can_quote_only_a_run_of_one_passage(quote, is_allowed):
    from llguidance import LLMatcher, LLTokenizer

    passages = ['From a: It is "twelve" \\ metres long.', f"From b: {'房租很高。' * 150}押金是九百元。"]
    tokenizer = LLTokenizer("byte")
    matcher = LLMatcher(tokenizer, _with_a_real_quote(passages), log_level=0)
    reply = json.dumps({"quote": quote, "reason": "So.", "verdict": "supported"}, ensure_ascii=False)
    assert matcher.consume_tokens(tokenizer.tokenize_str(reply)) == is_allowed
