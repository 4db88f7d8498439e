"""Guessing tokens from the prompt, and beginning a brief's steps ahead of their turn."""

import time

import pytest

from camel_core import chat_model
from camel_core.engine.connections import Connections
from camel_core.engine.engine import Engine
from camel_core.engine.run_log import RunLog
from camel_core.log.attachments import Attachment
from camel_core.log.events import Call
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.log.specs import RolePlaySpec
from camel_core.log.transcript import Transcript
from camel_core.models.local.lookup import Lookup

pytestmark = pytest.mark.xdist_group("llama")
FACTS = "The ferry leaves at 9. A ticket costs 14 euros. Dogs travel on the lower deck."
QUESTIONS = "1. When does the ferry leave?\n2. What does a ticket cost?\n3. Where do dogs travel?"


@pytest.mark.parametrize(
    ("tokens", "guess"),
    [
        ([1], []),
        ([1, 2, 9, 1, 2], []),
        ([1, 2, 3, 4, 5, 6, 7, 1, 2, 3], [4, 5, 6]),
        ([1, 2, 3, 4, 4, 4, 1, 2, 3, 5, 5, 5, 1, 2, 3], [5, 5, 5]),
        ([*range(20), *range(8)], list(range(8, 15))),
    ],
)
def test_the_guess_is_what_followed_the_longest_and_latest_match(tokens, guess):
    assert Lookup().guess(tokens, 100) == guess


def test_guessing_stops_where_it_does_not_pay():
    lookup, tokens = Lookup(), [1, 2, 3, 4, 5, 6, 7, 1, 2, 3]
    lookup.score(3, 0)
    assert lookup.guess(tokens, 100) == []
    lookup.score(7, 7)
    assert lookup.guess(tokens, 2) == [4, 5]


@pytest.fixture
def passes(tiny_model, monkeypatch):
    context, made = chat_model(tiny_model).scheduler.context, []
    decode = context.decode
    monkeypatch.setattr(context, "decode", lambda pieces: made.append(pieces) or decode(pieces))
    return made


def test_copied_text_is_the_same_in_fewer_passes_and_its_cache_holds(tiny_model, passes, monkeypatch):
    chat, replies, counts = chat_model(tiny_model), [], []
    asked = f"Repeat this exactly: {FACTS}"
    for looks_up in (True, False, True):
        monkeypatch.setattr(chat.scheduler, "looks_up", looks_up)
        replies.append(chat.invoke(asked, prefill="The ferry leaves at", temperature=0, max_tokens=17))
        counts.append(len(passes))
        passes.clear()
    assert len({(one.text, one.usage_metadata["output_tokens"]) for one in replies}) == 1
    assert "14 euros" in replies[0].text
    assert counts[0] < counts[1] / 2


def brief(model, background=False):
    files = [Attachment.of("ferry.txt", FACTS.encode())]
    models = Models(default=ModelChoice(name=model), seed=1)
    spec = RolePlaySpec(assistant="Clerk", user="Walker", task=QUESTIONS, files=files, models=models)
    return Engine(RunLog(Transcript("", spec)), Connections(background=background))


def test_a_briefs_questions_share_their_passes_and_are_logged_in_turn(tiny_model, passes):
    started = time.monotonic()
    together = brief(tiny_model).run()
    assert together.seconds <= time.monotonic() - started  # shared time is counted once
    assert max(map(len, passes)) > 1
    passes.clear()
    in_turn = brief(tiny_model, background=True).run()
    assert max(map(len, passes)) == 1
    assert [event.type for event in together.events] == [event.type for event in in_turn.events]
    assert together.result == in_turn.result


def test_a_stop_drops_what_was_begun_ahead_and_the_run_goes_on(tiny_model):
    engine = brief(tiny_model)
    while not any(isinstance(event, Call) for event in engine.state.events):
        engine.take_turn()
    engine.log.signalled = "stop"
    assert engine.run().stop_reason == "stopped"
    assert sum(isinstance(event, Call) for event in engine.state.events) == 1
    engine.log.signalled = None
    assert "14 euros" in engine.run().result
