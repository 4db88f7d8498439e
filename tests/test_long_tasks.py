"""The person's task reaches a model whole, or the run is refused before it has cost anything."""

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage

from camel_core import CAMELAgent, StudioError
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.cast.window import fit
from camel_core.log.events import Answer, Note
from camel_core.log.specs import ToolUseSpec
from tests.support.examples import EXAMPLES
from tests.support.scripted import Cast, ScriptedChat, filler, role_play


def task_of(words):
    return f"START {filler(words)} END."


def is_refused_first(cast, run):
    return (run.stop_reason, cast.calls) == ("failed", 0) and "Shorten the task" in run.ending.detail


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("name", EXAMPLES)
def test_every_pattern_refuses_a_task_that_cannot_fit(name, small):
    spec, replies = EXAMPLES[name]
    cast = Cast(window=1024, small=small, **replies)
    assert is_refused_first(cast, cast.run(spec.but(task=task_of(900))))


@pytest.mark.parametrize(
    ("name", "speaker"),
    [
        *(("classic", speaker) for speaker in ("planner", "user", "assistant", "summarizer")),
        ("talk", "assistant"),
        ("critic", "critic"),
        ("queue", "ranker"),
        ("queue", "assistant"),
    ],
)
def test_a_later_speakers_small_window_is_found_first(name, speaker):
    spec, replies = EXAMPLES[name]
    cast = Cast(**replies)
    cast.connections[speaker].profile.window = 1024
    assert is_refused_first(cast, cast.run(spec.but(task=task_of(900))))


@pytest.mark.parametrize("name", ["classic", "guided", "talk", "queue", "tool_use", "act", "reflect"])
@pytest.mark.slow
def test_near_the_limit_a_task_is_whole_or_refused(name):
    spec, replies = EXAMPLES[name]
    outcomes = set()
    for words in range(100, 700, 15):
        cast, task = Cast(window=1024, **replies), task_of(words)
        run = cast.run(spec.but(task=task))
        prompts = [prompt for model in cast.models.values() for prompt in model.prompts]
        assert all(task in prompt for prompt in prompts if "START" in prompt or "END." in prompt)
        if run.stop_reason == "failed" and spec.pattern in ("role_play", "queue"):
            assert is_refused_first(cast, run), words
        outcomes.add(run.stop_reason == "failed")
    assert outcomes == {True, False}


def test_a_task_that_the_person_rewrites_is_measured_again():
    cast, spec = Cast(specifier=["A desk."]), role_play(specify=True, plan=True, review=True)
    cast.connections["assistant"].profile.window = 1024
    run = cast.run(spec, cast.run(spec).events, then=Answer(text=task_of(900)))
    assert (run.stop_reason, cast.calls, "Shorten the task" in run.ending.detail) == ("failed", 1, True)


def test_what_is_around_the_task_gives_way():
    task = task_of(200)
    request = Request("critic", "Critic", [HumanMessage(f"{task}\n{'x' * 900}")], never_cut=(task,))
    fitted = fit(request, 1600, len, Prompts())
    assert (fitted.shortened, task in fitted.messages[0].text, fitted.tokens <= 1600) == (True, True, True)


def test_a_task_that_leaves_the_window_with_its_message_is_said_again():
    later = [AIMessage("a" * 300), HumanMessage("b" * 300)]
    messages = [SystemMessage("Help."), HumanMessage(f"Do this: {task_of(20)}"), *later * 4]
    fitted = fit(Request("assistant", "Helper", messages, never_cut=(task_of(20),)), 1500, len, Prompts())
    assert fitted.left_out and fitted.messages[1].text.startswith(task_of(20))


def test_a_chats_later_message_is_a_task_too():
    cast, spec = Cast(window=2048, assistant=["Hello."]), ToolUseSpec(task="Hi.")
    run = cast.run(spec, cast.run(spec).events, then=Note(to=[], text=task_of(2000)))
    assert (run.stop_reason, cast.calls, "Shorten the task" in run.ending.detail) == ("failed", 1, True)


def test_an_agent_does_not_cut_what_its_caller_says():
    model = ScriptedChat(replies=["Fine."], profile={"max_input_tokens": 512})
    with pytest.raises(StudioError, match="Shorten the task"):
        CAMELAgent("Help.", model).step(task_of(900))


@pytest.mark.parametrize(("words", "notices"), [(30, 1), (3, 0)])
def test_the_person_is_told_when_the_specified_task_is_a_summary(words, notices):
    run = Cast(specifier=["A desk."]).run(role_play(task=task_of(words), specify=True, word_limit=20))
    assert sum(event.type == "notice" and "word limit" in event.text for event in run.events) == notices
