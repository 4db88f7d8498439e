"""What holds of every reader of text, whatever the text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.readers import READERS, RUNS
from camel_core.checks.numbers import values_meant
from camel_core.checks.quotes import find_quote
from camel_core.replies.lists import list_items, numbered
from camel_core.workspace.words import sentences

PIECES = [*RUNS, "Ann: ", "Solution: ", "```python\n", "1. ", " = ", " million", "[S1a]", "{", '"', "?", "水"]
TEXTS = st.lists(
    st.builds(str.__mul__, st.sampled_from(PIECES), st.integers(1, 30)) | st.text(max_size=5), max_size=8
).map("".join)
WORDS = st.lists(st.text("abcé", min_size=1, max_size=6), min_size=1, max_size=6).map(" ".join)


@pytest.mark.parametrize("name", READERS)
@given(TEXTS)
def test_a_reader_takes_any_text_and_always_reads_it_alike(name, text):
    assert READERS[name](text) == READERS[name](text)


@given(TEXTS)
def test_sentences_lose_no_sign(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@given(st.lists(WORDS, min_size=1, max_size=5, unique=True), st.integers(0, 40))
def test_a_list_is_read_at_any_indentation(items, spaces):
    lines = [" " * spaces + line for line in numbered(items).splitlines()]
    assert list_items("\n".join(lines)) == items


@given(st.integers(1, 10**6), WORDS)
def test_a_scaled_figure_is_read_whole(figure, words):
    assert values_meant(f"{words} {figure:,} million") == {figure * 10**6}


@given(WORDS, TEXTS)
def test_a_quote_that_is_there_is_found_as_the_text_spells_it(words, rest):
    assert find_quote(f"${words.upper()}%", f"${words}% {rest}") == f"${words}%"
