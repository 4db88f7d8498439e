"""How a small planner's follow-ups are corrected, by the log odds that it gives to short questions."""

from dataclasses import replace

import pytest

from camel_core.log.events import Note
from camel_core.models.profile import Profile
from tests.briefs.files import LEASE, SALES
from tests.support.guided import cast_for, guided, plan, reviewer, texts_of, unmet
from tests.support.scripted import Cast, said

LETTER, PETS = "Write a letter to my landlord.", "Are pets allowed?"


def note(text):
    return Note(to=["user", "assistant"], text=text)


def followed_up(file, message, planned, earlier=(("work", LETTER), "Dear Sir."), **odds):
    """Runs an item and then a message. A question that offers one of the `odds` gets that number."""
    item, answer = earlier
    spec = guided(item[1], file)
    first = cast_for(plan(item), answer).run(spec)
    plans = [plan(planned)]

    def planner(request):
        asked = texts_of(request)[-1]
        if plans:
            return plans.pop()
        return next((str(number) for word, number in odds.items() if f'"{word}"' in asked), "-9")

    cast = Cast(planner=[planner], assistant=["SELECT 3"], user=reviewer(), small=True)
    cast.connections["planner"] = replace(cast.connections["planner"], profile=Profile(None, odds=True))
    return cast.run(spec, first.events, [note(message)])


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
    later.run(spec, first.events, [note(LETTER)])
    heard = "".join(later["planner"].prompts + later["assistant"].prompts)
    assert "Pets are banned" in first.result and PETS in heard and "Pets are banned" not in heard


def test_a_small_models_summary_is_written_without_the_questions_beside_it():
    planned = plan(("summary", "Summarise the lease."), ("question", PETS))
    cast = cast_for(planned, "NOT FOUND", "It is about a flat.", small=True)
    run = cast.run(guided(f"Summarise the lease. {PETS}", LEASE))
    assert "It is about a flat." in run.result and PETS not in cast["assistant"].prompts[-1]


def test_a_met_item_that_the_planner_only_says_again_is_not_redone():
    again = {"kind": "work", "text": "Write the letter to my landlord.", "replaces": 1}
    cast = cast_for([plan(("work", LETTER)), plan(again, ("work", "Name the flat."))], "Text {n}", small=True)
    spec = guided(LETTER)
    run = cast.run(spec, cast.run(spec).events, [note("What name? Any will do.")])
    assert said(run, "user") == [LETTER, "Name the flat."]


def test_an_edit_that_names_a_rules_line_is_for_the_work_under_that_rule():
    first = plan(("work", LETTER), rules=[{"text": "never say sorry", "check": "avoids", "terms": ["sorry"]}])
    edit = plan({"kind": "work", "text": "Write it more warmly.", "replaces": 2})
    cast = cast_for([first, edit], "Dear Sir.", "Dear Tom.", small=True)
    spec = guided(f"{LETTER} And never say sorry.")
    assert cast.run(spec, cast.run(spec).events, [note("Warmer.")]).result == "Dear Tom."


@pytest.mark.parametrize(("odds", "answers"), [(2, 1), (0, 2)])
def test_an_answer_that_the_person_disputes_is_looked_up_again(odds, answers):
    planned = {"kind": "work", "text": "Change the count.", "replaces": 1}
    first = ("query", "How many orders are there?"), "SELECT COUNT(*) FROM sales"
    run = followed_up(SALES, "No, leave out refunds.", planned, first, Objection=odds)
    assert len(run.requirements) == answers
    assert run.requirements[0].instruction.startswith("No, leave out refunds.") == (answers == 1)


def test_a_new_text_does_not_take_the_place_of_a_cleaning():
    planned = {"kind": "work", "text": "Write an email about it.", "replaces": 1}
    cleaning = ("clean", "Clean it."), '{"columns": {}}'
    run = followed_up(SALES, "Write an email about it.", planned, cleaning, Edit=-2)
    assert [line.kind for line in run.requirements] == ["clean", "work"]


def test_a_chart_does_not_take_the_place_of_a_text():
    run = followed_up(SALES, "Chart the sales.", {"kind": "chart", "text": "A bar chart.", "replaces": 1})
    assert [line.kind for line in run.requirements] == ["work", "chart"] and "Dear Sir." in run.result
