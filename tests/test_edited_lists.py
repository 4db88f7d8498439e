"""Whatever a person writes into a plan or a queue is used, and what a model says around its list is not."""

import pytest

from camel_core.engine.branching import up_to
from camel_core.log.events import Answer
from camel_core.log.specs import QueueSpec
from camel_core.replies.lists import list_items
from tests.support.scripted import Cast, role_play

PLAN = "Sure, I can plan that.\n1. Measure.\n   - use a tape\n2. Saw.\n\nTell me if that suits you."
QUEUE = QueueSpec(assistant="Joiner", user="Teacher", task="Build a desk.", turns=1)


def reviewed(text, **fields):
    cast, spec = Cast(planner=[PLAN]), role_play(plan=True, review=True, **fields)
    return cast, cast.run(spec, cast.run(spec).events, then=Answer(text=text))


@pytest.mark.parametrize(
    "line", ["Oil it", "- Oil it", "-Oil it", "4.Oil it", "4) Oil it", "(4) Oil it", "Step 4: Oil it",
             "   Oil it", "    - Oil it", "+ Oil it", "- [ ] Oil it", "c) Oil it", "**Oil it**", "1. Oil it"]
)  # fmt: skip
def test_a_line_added_to_a_reviewed_plan_is_a_step_in_its_place(line):
    cast, run = reviewed(PLAN.replace("2. Saw.", f"{line}\n2. Saw."))
    assert run.checklist.items == ["Measure.", "Oil it", "Saw."]
    assert "1. Measure.\n2. Oil it\n3. Saw." in cast["assistant"].prompts[0]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        (PLAN, ["Measure.", "Saw."]),
        (f"Clear the room\n{PLAN}\nOil it", ["Clear the room", "Measure.", "Saw.", "Oil it"]),
        ("My plan:\nSaw.\nMeasure.", ["Saw.", "Measure."]),
        ("# Plan\n1. Sand.\n2. Oil.\n3. Sand.\n4.\n---", ["Sand.", "Oil.", "Sand."]),
        (
            "1. Saw.\n1.5 m of oak\n10:30 break\n-5 degrees",
            ["Saw.", "1.5 m of oak", "10:30 break", "-5 degrees"],
        ),
        ("1. Saw.\nAnswer this:\n刷油", ["Saw.", "Answer this", "刷油"]),
    ],
)
def test_the_plan_is_what_the_person_left(text, steps):
    assert reviewed(text)[1].checklist.items == steps


def test_an_edit_of_an_edited_plan():
    cast, spec = Cast(planner=[PLAN]), role_play(plan=True)
    run = cast.run(spec, up_to(cast.run(spec), 1, f"{PLAN}\nOil it"))
    run = cast.run(spec, up_to(run, 1, f"{PLAN}\nOil it\n- Wax it"))
    assert run.checklist.items == ["Measure.", "Saw.", "Oil it", "Wax it"]


def first_queue(number, text):
    cast = Cast(planner=[PLAN, "None"], ranker=['{"order": [2, 1]}'])
    run = cast.run(QUEUE, up_to(cast.run(QUEUE), number, text))
    return next(event.items for event in run.events if event.type == "checklist")


def test_subtasks_that_the_person_edits_are_queued_in_their_order():
    assert first_queue(1, f"Oil it\n{PLAN}\n4.Wax it") == ["Oil it", "Measure.", "Saw.", "Wax it"]


def test_a_line_added_to_a_ranking_is_queued_there():
    assert first_queue(2, "By urgency:\n- Oil it\nsaw\n2. Measure.") == ["Oil it", "Saw.", "Measure."]


def test_a_models_list_needs_no_space_after_its_numbers():
    assert list_items("Here goes\n1.Measure\n2)Saw\n1.5 m is enough") == ["Measure", "Saw"]
