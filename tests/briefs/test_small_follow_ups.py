"""How a small planner's follow-ups are corrected, by the log odds that it gives to short questions."""

from dataclasses import replace

import pytest

from camel_core.log.events import Note
from camel_core.models.profile import Profile
from tests.briefs.files import LEASE, SALES
from tests.support.guided import cast_for, guided, plan, reviewer, texts_of, unmet
from tests.support.scripted import Cast

LETTER, PETS = "Write a letter to my landlord.", "Are pets allowed?"


def followed_up(file, message, planned, **odds):
    """Runs a letter and then a message. A question that offers one of the `odds` gets that number."""
    spec = guided(LETTER, file)
    first = cast_for(plan(("work", LETTER)), "Dear Sir.").run(spec)
    plans = [plan(planned)]

    def planner(request):
        asked = texts_of(request)[-1]
        if plans:
            return plans.pop()
        return next((str(number) for word, number in odds.items() if f'"{word}"' in asked), "-9")

    cast = Cast(planner=[planner], assistant=["SELECT 3"], user=reviewer(), small=True)
    cast.connections["planner"] = replace(cast.connections["planner"], profile=Profile(None, odds=True))
    return cast.run(spec, first.events, [Note(to=["user", "assistant"], text=message)])


@pytest.mark.parametrize(("odds", "is_kept"), [(1, False), (-2, True)])
def test_a_text_is_only_replaced_by_an_edit_of_it(odds, is_kept):
    planned = {"kind": "work", "text": "Write a text message.", "replaces": 1}
    run = followed_up(LEASE, "Now as a text message.", planned, Edit=odds)
    assert ("Dear Sir." in run.result) == is_kept


@pytest.mark.parametrize(("odds", "kind"), [(4, "query"), (-3, "work")])
def test_a_request_for_figures_is_queried_and_not_left_to_a_writer(odds, kind):
    run = followed_up(SALES, "Count the orders.", ("work", "Count the orders."), Calculate=odds)
    assert [line.kind for line in run.requirements] == ["work", kind]


def test_a_question_is_looked_up_and_not_answered_by_the_planner():
    planned = {"kind": "work", "text": "Add that pets are banned.", "replaces": 1}
    run = followed_up(LEASE, "And pets?", planned, Question=2)
    assert [(line.kind, line.text) for line in run.requirements] == [
        ("work", LETTER),
        ("question", "And pets?"),
    ]
    assert "banned" not in run.requirements[1].instruction


def test_neither_the_planner_nor_a_small_writer_is_shown_an_answer_that_was_not_accepted():
    plans = [plan(("question", PETS)), plan(("work", LETTER))]
    cast = cast_for(plans, "Pets are banned [S1].", user=reviewer(unmet()), small=True)
    spec = guided(PETS, LEASE)
    first = cast.run(spec)
    later = cast_for(plans[1], "Dear Sir.", small=True)
    later.run(spec, first.events, [Note(to=["user", "assistant"], text=LETTER)])
    heard = "".join(later["planner"].prompts + later["assistant"].prompts)
    assert "Pets are banned" in first.result and PETS in heard and "Pets are banned" not in heard


def test_a_small_models_summary_is_written_without_the_questions_beside_it():
    planned = plan(("summary", "Summarise the lease."), ("question", PETS))
    cast = cast_for(planned, "NOT FOUND", "It is about a flat.", small=True)
    run = cast.run(guided(f"Summarise the lease. {PETS}", LEASE))
    assert "It is about a flat." in run.result and PETS not in cast["assistant"].prompts[-1]
