"""Guessing tokens from the prompt."""

import pytest

from camel_core import chat_model
from camel_core.models.local.lookup import Lookup

pytestmark = pytest.mark.xdist_group("llama")
FACTS = "The ferry leaves at 9. A ticket costs 14 euros. Dogs travel on the lower deck."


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


def test_a_reply_like_the_last_one_takes_fewer_passes(tiny_model, passes):
    chat, replies, counts = chat_model(tiny_model), [], []
    for _ in range(2):
        replies.append(chat.invoke("Count to ten.", prefill="One, two,", temperature=0, max_tokens=12).text)
        counts.append(len(passes))
        passes.clear()
    assert replies[0] == replies[1] and counts[1] < counts[0] / 2
