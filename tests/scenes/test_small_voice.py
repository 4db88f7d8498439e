"""What keeps a small model's scene moving, and its cache useful."""

from itertools import pairwise

import pytest
from llguidance import LLMatcher, LLTokenizer

from camel_core.cast.prompts import prompts_for
from camel_core.patterns.scene.voice import SmallVoice
from camel_core.replies.guards.talk import TalkGuards
from tests.support.scripted import Cast, role_play, said, scene

PLAN = ["1. the rent\n2. the menu"]
OAK = "I want solid oak tables beside every window."


def allows(text, earlier=(), other="Dr. Ben (jr)", **fields):
    spec = scene("Ann", other, **fields)
    guards = TalkGuards(spec.seats)
    for one in earlier:
        guards.accept(other, one)
    grammar = SmallVoice(prompts_for(spec), "Ann", [other], guards).sampling().grammar
    matcher = LLMatcher(LLTokenizer("byte"), LLMatcher.grammar_from_lark(grammar), log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    return matcher.consume_tokens(list(f" {text}".encode())) and matcher.is_accepting()


def test_the_grammar_bans_used_openings_courtesies_and_the_others_part():
    assert allows(OAK)
    assert not allows(OAK, earlier=["I want pine."])
    assert not allows("I want oak. Thank you.")
    assert not allows("I want oak. Ben: No.")
    assert not allows("But as Dr. Ben (jr) I say no.")
    assert allows("Ich will Eiche.", task="Sollen wir ein Café an der Ecke eröffnen, oder nicht?")
    assert allows("Ich will Eiche.", language="German", other="a/b [c]\\")


@pytest.mark.parametrize(
    ("spec", "first", "second"),
    [(scene("Ann", "Ben"), "Ann", "Ben"), (role_play(style="talk", turns=2), "user", "assistant")],
)
def test_a_restatement_is_drawn_again_and_each_request_goes_on_from_the_last(spec, first, second):
    restated, fresh = "I think solid oak tables beside every window suit us.", "Cooks cost {n} a day."
    cast = Cast(small=True, planner=PLAN, **{first: [OAK, "Soup is {n}."], second: [restated, fresh]})
    run = cast.run(spec)
    assert [text[:5] for text in said(run, second)] == ["Cooks"] * 2
    rejected, *kept = cast[second].requests
    assert rejected == kept[0]
    assert ["the rent" in kept[0][-1].text, "the menu" in kept[1][-1].text] == [True, True]
    for (before, after), text in zip(pairwise(kept), said(run, second), strict=False):
        assert after[: len(before)] == before
        assert after[len(before)].text == f"{spec.seats[second]}: {text}"


def test_a_small_model_sorts_the_panel_by_their_own_sentences():
    lines = {"Ann": ["Well now. Cakes will sell."], "Ben": ["Rents are too high."]}
    replies = ["Cakes will sell.", "Positive", "Never said.", "negative."]
    cast = Cast(small=True, planner=PLAN, summarizer=replies, **lines)
    result = cast.run(scene("Ann", "Ben", order="independent", turns=1)).result
    assert "| Ann | In favour | “Cakes will sell.”" in result
    assert "| Ben | Has doubts | “Rents are too high.”" in result
