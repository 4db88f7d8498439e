"""A small local model judges in steps, by a quote that it must pick and the odds of its yes."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
from llguidance import LLMatcher, LLTokenizer

from camel_core.cast.prompts import Prompts
from camel_core.checks.criteria import check_criterion
from camel_core.checks.evidence import Line
from camel_core.log.events import TooLong
from camel_core.models.profile import Profile
from tests.support.judges import finding
from tests.support.scripted import filler

SMALL = Profile(gives_odds=True, small_steps=True)
LINES = [Line(1, "Ann (user)", 'Is the "café" open?'), Line(2, "Ben", "Solution: It is.\nTea costs 2 euros.")]
ACTION, BAN = json.dumps({"kind": "action"}), json.dumps({"kind": "ban", "breach": "Does Ben name a price?"})
QUOTE = "Ben: Tea costs 2 euros.\n"


def judged(*replies, lines=LINES, profile=SMALL, prompts=None):
    """Returns the grade and the requests."""
    steps, requests = check_criterion("A criterion.", lines, prompts or Prompts(), "judge"), []
    next(steps)
    answers = [SimpleNamespace(text=reply) if isinstance(reply, str) else reply for reply in replies]
    with pytest.raises(StopIteration) as end:
        for answer in (profile, *answers):
            requests.append(steps.send(answer))
    return end.value.value, requests


def allows(request, reply):
    grammar = LLMatcher.grammar_from_lark(request.sampling.grammar)
    matcher = LLMatcher(LLTokenizer("byte"), grammar, log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    return matcher.consume_tokens(list(reply.encode())) and matcher.is_accepting()


@pytest.mark.parametrize(
    ("reading", "odds", "status", "is_quoted"),
    [
        (ACTION, "9", "met", True),
        (ACTION, "4", "unchecked", True),
        (ACTION, "1", "unmet", False),
        (BAN, "9", "unmet", True),
        (BAN, "1", "unchecked", True),
        (BAN, "0", "met", False),
    ],
)
def test_the_odds_decide_and_a_ban_is_asked_as_its_breach(reading, odds, status, is_quoted):
    grade, requests = judged(reading, QUOTE, odds)
    assert (grade.check.status, grade.quote) == (status, "Tea costs 2 euros." if is_quoted else "")
    assert requests[2].messages[-1].text.endswith("a price?" if reading == BAN else "A criterion.")


def test_it_can_only_quote_words_that_a_speaker_said():
    _, (reading, quoting, _) = judged(ACTION, QUOTE, "9")
    assert allows(reading, ACTION) and allows(reading, BAN)
    assert allows(quoting, "Ben: It is. Tea costs\n") and allows(quoting, 'Ann (user): the "café" open?\n')
    assert not allows(quoting, "Ben: Tea costs 3 euros.\n") and not allows(quoting, "Ann (user): It is.\n")


def test_a_long_conversation_is_read_in_parts_and_its_criterion_only_once():
    lines = [Line(1, "Ann", filler(50)), LINES[1]]
    grade, _ = judged(BAN, TooLong.model_construct(), "Ann: So.", "0", QUOTE, "9", lines=lines)
    assert (grade.check.status, grade.message) == ("unmet", 2)


@pytest.mark.parametrize(
    "options",
    [
        {"profile": replace(SMALL, small_steps=False)},
        {"profile": replace(SMALL, gives_odds=False)},
        {"prompts": Prompts({"judge/system": "Be strict."})},
    ],
)
def test_a_larger_model_a_server_or_the_persons_own_prompt_gives_one_reply(options):
    grade, requests = judged(finding("met", "Tea costs 2 euros."), **options)
    assert grade.check.passed and len(requests) == 1
