"""A local model can quote only what was said."""

import json

import pytest
from llguidance import LLMatcher, LLTokenizer

from camel_core.cast.speaking import try_to_speak
from camel_core.log.events import Answer
from camel_core.patterns.scene import coach, views
from camel_core.patterns.schemas import LONGEST_QUOTE, a_sentence_of
from tests.support.rehearsals import points
from tests.support.scripted import Cast, scene


@pytest.fixture
def is_allowed(monkeypatch):
    """Tells whether the grammar of the last summary or advice lets a reply through."""
    grammars = []

    def spy(agent, cue, prompts, sampling, *guard):
        grammars.append(sampling.grammar)
        return try_to_speak(agent, cue, prompts, sampling, *guard)

    def allows(reply):
        matcher = LLMatcher(LLTokenizer("byte"), LLMatcher.grammar_from_lark(grammars[-1]), log_level=0)
        assert not matcher.is_error(), matcher.get_error()
        return matcher.consume_tokens(list(reply.encode())) and matcher.is_accepting()

    for module in (coach, views):
        monkeypatch.setattr(module, "try_to_speak", spy)
    return allows


def summary(**quotes):
    positions = [{"name": name, "quote": quote, "holds": "A view."} for name, quote in quotes.items()]
    return json.dumps({"positions": positions, "disagreements": []}, ensure_ascii=False)


def test_a_table_of_views_quotes_each_speakers_own_sentences(is_allowed):
    cast = Cast(Ann=['I like it. The "café" pays.'], Ben=["It costs too much."], summarizer=["{}"])
    cast.run(scene("Ann", "Ben", turns=1, afterwards="views"))
    assert is_allowed(summary(Ann='The "café" pays.', Ben="It costs too much."))
    assert not is_allowed(summary(Ann="She likes it.", Ben="It costs too much."))
    assert not is_allowed(summary(Ann="It costs too much.", Ben="I like it."))


def test_the_coach_quotes_only_the_persons_sentences(is_allowed):
    cast = Cast(Ann=["What did you do?"], coach=[points("")])
    run = cast.run(scene("Ann", {"name": "Me", "played_by": "me"}, turns=1))
    cast.run(run.spec, run.events, then=Answer(text="I helped. It went well."))
    assert is_allowed(points("I helped.", "It went well."))
    assert not is_allowed(points("I helped.", "What did you do?"))


def test_a_quote_has_words_and_a_bounded_length():
    [quote] = a_sentence_of(["👍", "and so on " * 200])["enum"]
    assert quote.startswith("and so on") and len(quote) <= LONGEST_QUOTE
