"""How a small planner's follow-ups are corrected."""

from dataclasses import replace

import pytest

from camel_core.log.events import Note
from camel_core.models.profile import Profile
from tests.briefs.files import LEASE, SALES
from tests.support.guided import cast_for, guided, plan, planner, reviewer, texts_of, unmet, wish
from tests.support.scripted import Cast, said

LETTER, PETS = "Write a letter to my landlord.", "Are pets allowed?"
BARS = '{"data": {"url": "sales"}, "mark": "bar", "encoding": {"y": {"aggregate": "count"}}}'


def note(text):
    return Note(to=["user", "assistant"], text=text)


def followed_up(file, message, planned, sorted_as, earlier=(("work", LETTER), "Dear Sir."), **odds):
    """Runs an item and then a message. A question that offers one of the `odds` gets that number."""
    item, answer = earlier
    spec = guided(item[1], file)
    first = cast_for(plan(item), answer).run(spec)
    plans = [plan(planned)]

    def reply(request):
        asked = texts_of(request)[-1]
        if plans:
            return plans.pop()
        if "You sort" in texts_of(request)[0]:
            return sorted_as
        return next((str(number) for word, number in odds.items() if f'"{word}"' in asked), "-9")

    cast = Cast(planner=[reply], assistant=["SELECT 3"], user=reviewer(), small=True)
    cast.connections["planner"] = replace(cast.connections["planner"], profile=Profile(None, gives_odds=True))
    return cast.run(spec, first.events, [note(message)])


@pytest.mark.parametrize("replaces", [1, None])
@pytest.mark.parametrize(("version", "is_kept"), [("changed", False), ("new", True)])
def test_a_text_is_only_replaced_by_an_edit_of_it(replaces, version, is_kept):
    planned = {"kind": "work", "text": "Write a text message.", "replaces": replaces}
    run = followed_up(LEASE, "Now as a text message.", planned, wish("text", version))
    assert ("Dear Sir." in run.result) == is_kept


@pytest.mark.parametrize(
    ("sorted_as", "kind"),
    [
        (wish("figures"), "query"),
        (wish("chart"), "chart"),
        (wish("spreadsheet"), "clean"),
        (wish("text"), "work"),
        (wish("summary"), "work"),
        ("I cannot.", "work"),
    ],
)
def test_what_is_planned_as_work_gets_the_kind_that_it_is_sorted_as(sorted_as, kind):
    run = followed_up(SALES, "The orders, please.", ("work", "Give the orders."), sorted_as)
    assert [line.kind for line in run.requirements] == ["work", kind]


def test_a_chart_that_is_changed_twice_is_asked_for_with_both_changes():
    spec, events = guided("Chart the sales.", SALES), []
    steps = [("chart", []), ("work", [note("Make it a pie.")]), ("work", [note("Call it Takings.")])]
    for kind, notes in steps:
        script = planner(plan((kind, "Draw it.")), sorted_as=wish("chart", "changed"))
        cast = Cast(planner=script, assistant=[BARS], user=reviewer(), small=True)
        run = cast.run(spec, events, notes)
        events = run.events
    assert [line.kind for line in run.requirements] == ["chart"]
    assert all(text in cast["assistant"].prompts[0] for text in ("Chart the sales.", "a pie", "Takings"))


def test_a_question_is_looked_up_and_not_answered_by_the_planner():
    planned = {"kind": "work", "text": "Add that pets are banned.", "replaces": 1}
    run = followed_up(LEASE, "And pets?", planned, wish("answer"))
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
    run = followed_up(
        SALES, "No, leave out refunds.", planned, wish("figures", "changed"), first, Objection=odds
    )
    assert len(run.requirements) == answers
    assert run.requirements[0].instruction.startswith("No, leave out refunds.") == (answers == 1)


def test_a_new_text_does_not_take_the_place_of_a_cleaning():
    planned = {"kind": "work", "text": "Write an email about it.", "replaces": 1}
    cleaning = ("clean", "Clean it."), '{"columns": {}}'
    run = followed_up(SALES, "Write an email about it.", planned, wish("text", "changed"), cleaning)
    assert [line.kind for line in run.requirements] == ["clean", "work"]


def test_a_chart_does_not_take_the_place_of_a_text():
    planned = {"kind": "chart", "text": "A bar chart.", "replaces": 1}
    run = followed_up(SALES, "Chart the sales.", planned, wish("chart", "changed"))
    assert [line.kind for line in run.requirements] == ["work", "chart"] and "Dear Sir." in run.result


@pytest.mark.parametrize(("wants", "kind"), [("chart", "chart"), ("text", "query"), ("nothing", "query")])
def test_a_planned_query_only_gives_way_to_a_chart(wants, kind):
    run = followed_up(SALES, "Plot the orders.", ("query", "How many orders?"), wish(wants))
    assert [line.kind for line in run.requirements] == ["work", kind]
