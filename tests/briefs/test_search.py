"""Sentences, passages and their ranking."""

import pytest

from camel_core.checks.quotes import locate
from camel_core.log.attachments import Attachment
from camel_core.workspace.ranking import candidates
from camel_core.workspace.search import index_of
from camel_core.workspace.words import sentences
from tests.briefs.files import LEASE


@pytest.mark.parametrize(
    "parts",
    [
        ["Dr. Hall lives at No. 4 in the U.S. Virgin Islands.", "It is 3.5 km away."],
        ["It cools to 90 °C.", "Then open it."],
        ["Das Fest ist am 23. August.", "Alle kommen."],
        ["房租是九百。", "可以养猫。"],
    ],
)
def test_a_sentence_ends_only_where_it_does(parts):
    assert sentences(" ".join(parts)) == parts


def test_a_wrapped_line_goes_on_and_a_list_item_does_not():
    wrapped = "The tenant shall keep the garden tidy and shall write to the\nLandlord about any damage."
    assert sentences(f"Duties\n{wrapped}\n- mow\n- water") == ["Duties", wrapped, "- mow", "- water"]


@pytest.mark.parametrize(
    ("text", "query", "found"),
    [
        ("Bees sleep.\n\nThe mill was repaired twice.", "Who repairs mills?", "mill"),
        (
            "Die Katze ist im Haus.\n\nDie Mieten sind im Mai zu zahlen.",
            "Wann ist die Miete fällig?",
            "Mieten",
        ),
        ("可以养猫。\n\n房租是九百。", "房租是多少？", "九百"),
    ],
)
def test_search_goes_by_stems_in_the_documents_language(text, query, found):
    (passage,) = index_of([Attachment.of("a.txt", text.encode())]).search(query, 5)
    assert found in passage.text


def test_a_quote_is_given_back_as_the_file_has_it():
    assert locate("the deposit  is 1,800 EUROS", [LEASE]).quote == "The deposit is 1,800 euros"
    assert locate("The tenant must … before leaving", [LEASE]).quote.startswith("The tenant must give")
    assert not locate("Dogs are … in writing", [LEASE])
    assert not any(locate(quote, [LEASE]) for quote in ("deposit is 1", "800 euros", "Dogs are allowed", "…"))


def test_the_reranker_finds_an_answer_in_other_words_and_knows_a_gap(monkeypatch):
    from camel_core.models.local.reranker_files import reranker
    from tests.support import network

    monkeypatch.delenv("CAMEL_RERANKER")
    with network.model_hub():
        model, why = reranker()
    index, question = index_of([LEASE]), "How early do I have to say that I am moving out?"
    assert model, why
    assert "eight weeks" in candidates(question, index, model)[0].sentence
    assert candidates("Who won the cup final?", index, model) == []


def test_a_questions_own_words_are_not_missed_in_the_files():
    index = index_of([Attachment.of("a.txt", b"The crossing takes 45 minutes.")])
    assert index.lacks("How long does the night crossing take?") == ["night"]
