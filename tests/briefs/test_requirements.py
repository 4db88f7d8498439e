"""Requirements that are given beside the task."""

import pytest

from camel_core.log.events import Notice
from camel_core.patterns.role_play.guided.ending import NOTHING_LEFT
from tests.briefs.files import LEASE
from tests.support.guided import MET, cast_for, guided, plan, reviewer, statuses, unmet

TASK, RULE = "Write a notice that my shop is shut.", "Do not apologise."
PLAN = plan(("work", ""), rules=[{"text": RULE}])


@pytest.mark.parametrize("small", [True, False])
def test_the_writer_and_the_reviewer_see_a_requirement_on_the_first_try(small):
    cast = cast_for(PLAN, "We are shut.", small=small)
    cast.run(guided(TASK, requirements=[RULE]))
    assert RULE in cast["assistant"].prompts[0]
    assert RULE in next(
        prompt for prompt in cast["user"].prompts if "We are shut." in prompt and TASK in prompt
    )
    assert sum(RULE in prompt for prompt in cast["user"].prompts) == 2


@pytest.mark.parametrize("small", [True, False])
def test_going_on_redoes_the_work_that_broke_a_reviewed_rule(small):
    user = reviewer(MET, unmet("It says sorry."), MET)
    cast = cast_for(PLAN, "Sorry, we are shut.", "We are shut.", user=user, small=small)
    spec = guided(TASK, requirements=[RULE])
    first = cast.run(spec)
    assert statuses(first) == ["met", "unmet"]
    second = cast.run(spec, first.events)
    assert (statuses(second), second.result) == (["met", "met"], "We are shut.")


def test_a_rule_that_stays_broken_is_tried_once_for_each_resume():
    user = reviewer(MET, unmet(), MET, unmet())
    cast = cast_for(PLAN, "Sorry, we are shut.", "So sorry, we are shut.", user=user)
    spec = guided(TASK, requirements=[RULE])
    run = cast.run(spec, cast.run(spec).events)
    assert (statuses(run), run.turns) == (["met", "unmet"], 2)


def test_going_on_with_files_and_nothing_unmet_says_what_to_do():
    cast = cast_for(plan(("question", "")), "900 euros [S1].")
    spec = guided("What is the rent?", LEASE)
    run = cast.run(spec, cast.run(spec).events)
    assert [event.text for event in run.events if isinstance(event, Notice)] == [NOTHING_LEFT]


TWO_TEXTS = ("work", "Greet me."), ("work", "Thank me.")


@pytest.mark.parametrize("is_a_setting", [True, False])
@pytest.mark.parametrize(
    ("scope", "answers", "status"),
    [
        ({"each": True}, ["Hello to you.", "Thank you kindly."], "met"),
        ({"each": True}, ["Hello to you all.", "Thanks."], "unmet"),
        ({"item": 2}, ["Hello to you all.", "Thank you kindly."], "met"),
        ({}, ["Hello to you.", "Thank you kindly."], "unmet"),
        ({}, ["Hello.", "Thank you."], "met"),
    ],
)
def test_a_count_holds_for_each_answer_for_one_or_for_all_together(scope, answers, status, is_a_setting):
    rule = {"text": "3 words at most", "check": "max_words", "number": 3} | scope
    cast = cast_for(plan(*TWO_TEXTS, rules=[rule]), lambda request: answers["Thank" in request[-1].text])
    task, requirements = "Greet me. Thank me.", [rule["text"]]
    run = cast.run(
        guided(task, requirements=requirements) if is_a_setting else guided(f"{task} {rule['text']}.")
    )
    assert statuses(run)[2] == status
    assert ("all 2 answers together" in cast["assistant"].prompts[-1]) == (not scope)


def test_a_larger_reviewer_sees_where_an_answer_cites():
    cast = cast_for(plan(("question", "The rent?")), "| Rent | Source |\n|---|---|\n| 900 | [S1] |")
    cast.run(guided("The rent?", LEASE))
    assert "| 900 | [cited] |" in cast["user"].prompts[-1]


def test_a_requirement_with_two_reaches_is_left_to_the_reviewer():
    each = {"text": "3 words each", "check": "max_words", "number": 3, "each": True}
    total = {"text": "4 words in all", "check": "max_words", "number": 4}
    cast = cast_for(plan(*TWO_TEXTS, rules=[each, total]), "One, two, three.")
    run = cast.run(guided("Greet me. Thank me.", requirements=["3 words each and 4 words in all"]))
    assert not run.requirements[2].checks and run.checks[2].source == run.spec.user


def test_a_rule_is_not_met_while_one_of_its_items_is_not_reached():
    rule = {"text": "2 words or more each", "check": "min_words", "number": 2, "each": True}
    cast = cast_for(plan(*TWO_TEXTS, rules=[rule]), "Hello there.")
    run = cast.run(guided("Greet me. Thank me.", requirements=[rule["text"]], turns=1))
    assert statuses(run) == ["met", "unchecked", "unchecked"]
