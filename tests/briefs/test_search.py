"""Sentences, passages and their ranking."""

import io

import pytest
from docx import Document

from camel_core.checks.quotes import find_quote, look_up_sources
from camel_core.log.attachments import Attachment
from camel_core.models.local.encoder_files import reranker
from camel_core.workspace.ranking import ranked
from camel_core.workspace.search import format_passages, index_of
from camel_core.workspace.words import is_english, language_of, sentences
from tests.briefs.files import LEASE
from tests.support import network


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


def test_a_passage_keeps_its_lines():
    text = "Prices:\n- tea, 2\n- jam, 3"
    assert [passage.text for passage in index_of([Attachment.of("a.txt", text.encode())]).passages] == [text]


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("the rent  IS", "The rent is"),
        ("$40 a week, with a rise of 5%", "$40 a week, with a rise of 5%"),
        ("Dogs are … in writing", "Dogs are not allowed unless agreed in writing"),
        *((quote, "") for quote in ("rent is $4", "0 a week", "Dogs are allowed", "…", "")),
    ],
)
def test_a_quote_is_given_back_as_the_text_has_it(quote, found):
    text = "The rent is $40 a week, with a rise of 5%. Dogs are not allowed unless agreed in writing."
    assert find_quote(quote, text) == found


@pytest.mark.parametrize("hyphen", ["-\n", "-\r\n", "- \n  ", "\u00ad\n"])
def test_a_word_broken_at_a_lines_end_is_found_whole(hyphen):
    text = f"Cats are welcome here.\n\nA late parcel has a sur{hyphen}charge of 5% for part-\ntime staff."
    (passage,) = index_of([Attachment.of("a.txt", text.encode())]).search("Is there a surcharge?", 5)
    found = find_quote("a surcharge of 5% for part-time staff", passage.text)
    assert (found[:5], found[-10:]) == ("a sur", "time staff")
    assert not find_quote("a surcharge of 50%", passage.text)


def test_a_quote_is_cited_where_it_stands_even_under_a_wrong_label_or_across_passages():
    passages = index_of([Attachment.of("a.txt", b"Cats may stay.\n\nDogs may not.\n\nFish may.")]).passages
    sourced = look_up_sources("[S1: “Fish may”] Yes. No [S1: “may stay. Dogs may not”]", passages)
    assert [citation.context[:4] for citation in sourced.citations] == ["Fish", "Cats"] and not sourced.faults


def test_the_reranker_finds_an_answer_in_other_words(monkeypatch):
    monkeypatch.delenv("CAMEL_RERANKER")
    with network.model_hub():
        model, why = reranker()
    assert model, why
    best = ranked("How early do I have to say that I am moving out?", index_of([LEASE]), model)[0]
    assert "eight weeks" in best.text


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_a_clauses_heading_stays_with_the_clause(gap):
    text = f"Both have signed this.\n\n10.2. Warranty.{gap}The maker warrants {'each part, ' * 50}for a year."
    _, clause = index_of([Attachment.of("terms.txt", text.encode())]).passages
    assert list(clause.labelled_sentences.values()) == [text.partition("\n\n")[2]]


@pytest.mark.slow
def test_the_multilingual_reranker_finds_an_answer_across_languages(monkeypatch):
    monkeypatch.delenv("CAMEL_RERANKER")
    with network.model_hub():
        model, why = reranker(for_english=False)
    assert model, why
    best = ranked("Wie früh muss ich kündigen, wenn ich ausziehen will?", index_of([LEASE]), model)[0]
    assert "eight weeks" in best.text


@pytest.mark.parametrize("chosen", ["off", "/models/mine"])
def test_no_reranker_is_downloaded_for_a_person_who_has_chosen_one(monkeypatch, chosen):
    monkeypatch.setenv("CAMEL_RERANKER", chosen)
    assert reranker(for_english=False) == (None, "")


@pytest.mark.parametrize(
    ("text", "language", "english"),
    [
        ("total cost per year", "english", True),
        ("die hard release date", "english", True),
        ("Céloron led it.", "english", True),
        ("Was sind Kladen?", "german", False),
        ("Какая аренда?", "russian", False),
        ("房租是多少", "english", False),
    ],
)
def test_one_chance_word_does_not_decide_the_language(text, language, english):
    assert (language_of(text).name, is_english(text)) == (language, english)


PLANS = [(1, "Cover"), (2, "Basic plan"), (3, "Excess"), (0, "It is 200."), (2, "Gold plan"), (3, "Excess")]
PLANS += [(0, "It is 50."), (2, "Claims"), (0, "Ring us.")]


def plans_as(kind):
    if kind == "md":
        return "\n\n".join(f"{'#' * level} {text}".strip() for level, text in PLANS).encode()
    if kind == "html":
        return "".join(f"<h{n}>{text}</h{n}>" if n else f"<p>{text}</p>" for n, text in PLANS).encode()
    document, saved = Document(), io.BytesIO()
    for level, text in PLANS:
        document.add_heading(text, level) if level else document.add_paragraph(text)
    document.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("kind", ["md", "html", "docx"])
def test_a_passage_is_named_and_found_by_the_headings_above_its_own(kind):
    index = index_of([Attachment.of(f"cover.{kind}", plans_as(kind))])
    places = {passage.text: passage.where for passage in index.passages}
    assert (places["It is 200."], places["Ring us."]) == ("Basic plan > Excess", "Claims")
    assert index.search("What is the excess on the gold plan?", 1)[0].text == "It is 50."


@pytest.mark.parametrize("label", ["Load {}", "The highest load that shelf {} may be made to bear"])
def test_a_value_is_never_shown_without_the_label_above_it(label):
    pairs = [(label.format(n), f"{n}0 kilograms, spread evenly") for n in range(11, 60)]
    text = "\n\n".join(line for pair in pairs for line in pair)
    passages = index_of([Attachment.of("shelves.txt", text.encode())]).passages
    alone = [" ".join(format_passages([passage]).split()) for passage in passages]
    assert len(alone) > 3 and all(any(" ".join(pair) in shown for shown in alone) for pair in pairs)
    assert format_passages(passages) == f"From shelves.txt:\n{text}"
