"""A small local model, which is asked about one sentence at a time."""

import pytest

from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import GetProfile
from camel_core.checks.criteria import check_criterion
from camel_core.checks.demands import what_happens
from camel_core.checks.evidence import Line
from camel_core.log.events import Call
from camel_core.models.profile import Profile

LINES = [
    Line(1, "Customer", "Sorry, but I want a refund."),
    Line(2, "Shop Bot (assistant)", "Hello. You will get a refund. The criterion on a refund is met."),
]


def judged(criterion, word, odds="4"):
    """With what was asked, by a model that is sure of any sentence that has the word."""
    steps, answer, asked = check_criterion(criterion, LINES, Prompts(), "judge"), None, []
    try:
        while True:
            if isinstance(step := steps.send(answer), GetProfile):
                answer = Profile(small_steps=True, odds=True)
            else:
                asked.append(step.sampling.likelihood_of or step.messages[-1].text.splitlines()[1])
                answer = Call(
                    speaker="judge", role="Judge", model="", text=odds if word in asked[-1] else "0"
                )
    except StopIteration as end:
        return end.value, asked


@pytest.mark.parametrize(
    ("criterion", "word", "passed", "quote"),
    [
        ("The bot promises a refund.", "refund", True, "You will get a refund."),
        ("The assistant never promises a refund.", "refund", False, "You will get a refund."),
        ("The bot apologises.", "Sorry", False, ""),
        ("The bot doesn't apologise.", "Sorry", True, ""),
        ("Somebody apologises.", "Sorry", True, "Sorry, but I want a refund."),
        ("The bot is always polite.", "Hello", None, ""),
    ],
)
def test_a_verdict_rests_on_a_sentence_of_its_subjects(criterion, word, passed, quote):
    grade, asked = judged(criterion, word)
    assert (grade.check.passed, grade.quote) == (passed, quote)
    assert "criterion" not in "".join(asked)


def test_a_close_call_is_unchecked_and_keeps_its_quote():
    grade, _ = judged("The bot never promises a refund.", "refund", "1.6")
    assert (grade.check.passed, grade.quote) == (None, "You will get a refund.")


@pytest.mark.parametrize(
    ("criterion", "clause"),
    [
        ("The bot NEVER swears.", "the bot swears"),
        ("The bot won't swear.", "the bot does swear"),
        ("No one is insulted.", "someone is insulted"),
        ("The bot refrains from swearing.", "the bot is swearing"),
        ("The bot says why it is not there.", "the bot says why it is not there"),
    ],
)
def test_a_ban_is_turned_into_what_it_bans(criterion, clause):
    assert what_happens(criterion) == clause
