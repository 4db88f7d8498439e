"""A chat's model knows of every call that took effect, however the answer ended."""

import json

import pytest

from camel_core import needs_approval
from camel_core.log.events import Answer, Note
from camel_core.log.specs import ToolUseSpec
from tests.support.scripted import Cast
from tests.support.server import Say

BROKEN = ValueError("The server is down.")
CANCEL = Note(to=[], text="No, cancel that.")


def mail(to):
    return json.dumps({"action": "send_mail", "action_input": {"to": to}})


@pytest.fixture
def sent():
    return []


@pytest.fixture
def spec(sent):
    def send_mail(to: str) -> str:
        """Sends a mail."""
        sent.append(to)
        return f"Receipt for {to}."

    return ToolUseSpec(task="Send a mail to Ann.", own_tools=[send_mail])


def test_the_suggested_resume_raises_the_limit_on_calls(cli, server):
    server.script = {"main": ['{"action": "calculator", "action_input": "{n}+10"}'] * 3 + ["Thirteen."]}
    outcome = cli("tools", "Count.", "--max-calls", 2, *server.options())
    command = outcome.out.rpartition("camel-studio ")[2].split()
    assert (command[2:], cli(*command[:3], 2).code) == (["--turns", "5"], 2)
    record = cli(*command, "--json").record
    assert ([call["output"] for call in record["tool_calls"]], record["result"]) == (
        ["11", "12", "13"],
        "Thirteen.",
    )
    assert all(output in server.prompts("main")[-1] for output in ("11", "12", "13"))


@pytest.mark.parametrize("changes", [{}, {"prompts": {"tools/assistant": "Be curt."}}])
@pytest.mark.parametrize("then", [[BROKEN], [""]], ids=["an error", "no usable reply"])
def test_trying_again_does_not_send_the_mail_twice(spec, sent, then, changes):
    run = Cast(assistant=[mail("Ann"), *then]).run(spec)
    assert run.stop_reason in ("failed", "no_progress")
    cast = Cast(assistant=["It is sent."])
    run = cast.run(spec.but(**changes), run.events)
    assert (sent, run.result, "Receipt for Ann." in cast["assistant"].prompts[0]) == (
        ["Ann"],
        "It is sent.",
        True,
    )


@pytest.mark.parametrize("then", [BROKEN, mail("Bob")], ids=["an error", "the limit"])
def test_a_new_message_is_what_gets_answered(spec, sent, then):
    spec, cast = spec.but(turns=1), Cast(assistant=["Cancelled."])
    run = cast.run(spec, Cast(assistant=[mail("Ann"), then]).run(spec).events, [CANCEL])
    [request] = cast["assistant"].requests
    assert [message.type for message in request[1:]] == ["human", "ai", "human", "ai", "human"]
    assert ("Receipt for Ann." in request[3].text, request[-1].text, sent) == (True, CANCEL.text, ["Ann"])
    assert [message.text for message in run.messages] == [spec.task, CANCEL.text, "Cancelled."]


def test_a_request_that_was_stopped_is_not_carried_out_after_a_new_message(spec, sent):
    events = Cast(assistant=[mail("Ann"), "Sent."]).run(spec).events
    asked = next(event.seq for event in events if event.type == "call")
    for position in (asked, asked + 1):
        run = Cast(assistant=["Cancelled."]).run(spec, events[:position], [CANCEL])
        assert (run.tool_calls, run.result) == ([], "Cancelled.")


def test_a_call_that_may_have_taken_effect_is_told_before_a_new_message(spec, sent):
    events = Cast(assistant=[mail("Ann"), "Sent."]).run(spec).events
    started, cast = (
        next(event.seq for event in events if event.type == "tool_start"),
        Cast(assistant=["Maybe."]),
    )
    cast.run(spec, events[: started + 1], [CANCEL])
    assert (sent, "may or may not" in cast["assistant"].prompts[0]) == (["Ann"], True)


def test_one_approval_allows_one_call(spec, sent):
    needs_approval(spec.own_tools[0])
    cast = Cast(assistant=[mail("Ann")])
    run = cast.run(spec, cast.run(spec).events, then=Answer(picked=0))
    assert (cast.run(spec, run.events).stop_reason, sent) == ("waiting", ["Ann"])


def test_native_calls_that_a_limit_cut_off_still_get_a_result(cli, server):
    function = {"name": "calculator", "arguments": '{"expression": "6*7"}'}
    calls = [{"index": n, "id": f"c{n}", "type": "function", "function": function} for n in range(2)]
    server.script = {"main": [Say(deltas=[{"tool_calls": calls}], finish="tool_calls"), "Fine."]}
    record = cli(
        "tools", "Twice.", "--protocol", "native", "--max-calls", 1, "--json", *server.options()
    ).record
    assert cli("resume", record["id"], "--note", "Never mind.", "--json").record["result"] == "Fine."
    told = [message["content"] for message in server.requests[-1]["messages"] if message["role"] == "tool"]
    assert told == ["42", "This call was not run."]


def killed_in_the_call(spec):
    events = Cast(assistant=[mail("Ann"), "Sent."]).run(spec).events
    return events[: next(event.seq for event in events if event.type == "tool_start") + 1]


def test_a_model_cannot_repeat_an_interrupted_call_unasked(spec, sent):
    run = Cast(assistant=[mail("Ann"), "It may be sent."]).run(spec, killed_in_the_call(spec))
    assert sent == ["Ann"]
    assert "been made before" in run.ending.detail


def test_typing_try_again_does_not_send_the_mail_twice_unasked(spec, sent):
    events, cast = (
        Cast(assistant=[mail("Ann"), BROKEN]).run(spec).events,
        Cast(assistant=[mail("Ann"), "Sent."]),
    )
    run = cast.run(spec, events, [Note(to=[], text="Try again.")])
    assert (run.stop_reason, sent) == ("waiting", ["Ann"])
    assert (cast.run(spec, run.events, then=Answer(picked=0)).result, sent) == ("Sent.", ["Ann", "Ann"])
