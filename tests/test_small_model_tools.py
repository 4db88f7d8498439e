"""A small model is asked whether any tool fits, and is told its next step after each result."""

import json
from dataclasses import replace

import pytest

from camel_core import needs_approval
from camel_core.log.events import Answer, Note, Notice
from camel_core.log.specs import ToolUseSpec
from camel_core.models.profile import Profile
from camel_core.patterns.tool_use import NONE_FITS
from tests.support.scripted import Cast

REQUEST = "What is the capital of Peru?"
MAIL = json.dumps({"action": "send_mail", "action_input": {"to": "Peru"}})
LOOK_UP = json.dumps({"action": "look_up", "action_input": {"name": "Ann"}})


@pytest.fixture
def sent():
    return []


@pytest.fixture
def send_mail(sent):
    def send_mail(to: str) -> str:
        """Sends a mail."""
        sent.append(to)
        return "Sent."

    return send_mail


def model(*replies, small=True, odds=True):
    cast = Cast(assistant=list(replies), small=small)
    cast.connections["assistant"] = replace(
        cast.connections["assistant"], profile=Profile(None, gives_odds=odds)
    )
    return cast


def notices(run):
    return [event.text for event in run.events if isinstance(event, Notice)]


def test_where_no_tool_fits_none_is_offered_or_run(send_mail, sent):
    cast = model("-6", MAIL)
    run = cast.run(ToolUseSpec(task=REQUEST, own_tools=[send_mail]))
    question, request = cast["assistant"].prompts
    assert "send_mail(to): Sends a mail." in question and "send_mail" not in request
    assert (sent, notices(run), run.ending.unproven) == ([], [NONE_FITS], True)


def test_a_tool_that_fits_is_run(send_mail, sent):
    run = model("4", MAIL, "It is sent.").run(ToolUseSpec(task="Mail Peru.", own_tools=[send_mail]))
    assert (sent, notices(run), run.result) == (["Peru"], [], "It is sent.")


def test_one_fitting_tool_among_several_is_enough(send_mail, sent):
    def add(first: int, second: int) -> int:
        """Adds two numbers."""

    run = model("-6", "4", MAIL, "It is sent.").run(
        ToolUseSpec(task="Mail Peru.", own_tools=[add, send_mail])
    )
    assert (sent, run.result) == (["Peru"], "It is sent.")


def test_the_person_can_overrule_it(send_mail, sent):
    cast, spec = model("-6", "Lima.", MAIL, "It is sent."), ToolUseSpec(task=REQUEST, own_tools=[send_mail])
    run = cast.run(spec, cast.run(spec).events, then=Note(to=[], text="Use send_mail."))
    assert (sent, run.result) == (["Peru"], "It is sent.")


def test_a_call_that_waited_for_approval_is_run_once(send_mail, sent):
    cast = model("4", MAIL, "It is sent.")
    spec = ToolUseSpec(task="Mail Peru.", own_tools=[needs_approval(send_mail)])
    run = cast.run(spec, cast.run(spec).events, then=Answer(picked=0))
    assert (sent, run.result, cast.calls) == (["Peru"], "It is sent.", 3)


@pytest.mark.parametrize("kind", [{"small": False}, {"odds": False}])
def test_other_models_decide_for_themselves(send_mail, kind):
    cast = model("Lima.", **kind)
    assert cast.run(ToolUseSpec(task=REQUEST, own_tools=[send_mail])).result == "Lima."


def test_the_built_in_tools_are_always_offered():
    assert model("Lima.").run(ToolUseSpec(task=REQUEST)).result == "Lima."


def job(send_mail, *replies, small=True, directions=("Next, mail Peru.", "All is done.")):
    def look_up(name: str) -> str:
        """Finds an address."""
        return "Peru"

    cast = Cast(assistant=list(replies), planner=list(directions), small=small)
    cast.connections["planner"] = replace(cast.connections["planner"], profile=Profile(None, grammar=True))
    return cast, ToolUseSpec(task="Mail Ann.", own_tools=[look_up, send_mail])


def test_a_small_model_is_told_each_next_step(send_mail, sent):
    cast, spec = job(send_mail, LOOK_UP, MAIL, "It is sent.")
    assert (cast.run(spec).result, sent) == ("It is sent.", ["Peru"])
    assert cast["assistant"].prompts[1].endswith("Peru\n\nNext, mail Peru.")
    *_, first, direction, second = (message.text for message in cast["planner"].requests[-1])
    assert first.endswith('Request: Mail Ann.\n\n1. look_up(name="Ann") gave:\nPeru')
    assert (direction, second) == ("Next, mail Peru.", '2. send_mail(to="Peru") gave:\nSent.')


def test_a_larger_model_needs_no_directions(send_mail):
    cast, spec = job(send_mail, LOOK_UP, MAIL, "It is sent.", small=False)
    assert (cast.run(spec).result, cast["planner"].requests) == ("It is sent.", [])


def test_a_direction_is_not_asked_for_again_after_a_failure(send_mail, sent):
    cast, spec = job(send_mail, LOOK_UP, ValueError("Down."), MAIL, "It is sent.")
    run = cast.run(spec, cast.run(spec).events)
    assert (run.result, sent, len(cast["planner"].requests)) == ("It is sent.", ["Peru"], 2)


def test_it_is_not_urged_on_after_a_declined_call(send_mail):
    cast, spec = job(needs_approval(send_mail), MAIL, "I did not send it.")
    run = cast.run(spec, cast.run(spec).events, then=Answer(picked=1))
    assert (run.stop_reason, cast["planner"].requests) == ("done", [])
