"""A text's sentences, and the terms by which it is searched."""

import re
import threading
import unicodedata
from collections import Counter
from functools import cache
from itertools import pairwise

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]+|\d+(?:[.,]\d+)+|(?:[^\W_{_UNSPACED}]|[\u0900-\u0963])+")
_MARK = r"[ \t]*(?:[-*•+#|>]+|\d{1,3}[.)])[ \t]"
# A short line ends where it does. A long one was wrapped, unless a list item or a table row follows.
_LINE_END = re.compile(rf"\n\s*\n|\n(?={_MARK})|^[^\n]{{0,50}}\n(?![ \t]*[a-zà-ÿ])", re.M)
_STOP = re.compile(r"(?<![.!?؟।])[.!?؟।]+[\"'”’)\]*]*(?:\[\w{1,20}\])*\s+|[。！？]")
_SHORTENED = re.compile(
    r"(?:(?<![\w°])(?:[^\W\d]|Mrs?|Ms|Dr|Prof|St|Mt|No|Nr|vs|ca|al|Fig|Art|Inc|Ltd|Co|Jr|Sr|approx|bzw)"
    r"|^\W*\d+(?:\.\d+)*)\.\s+$"
)
# As in "23. August".
_DAY = re.compile(
    r"(?:(?<=\b\d)|(?<=\b\d\d))\.\s(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|September|Oktober|November|Dezember)\b"
)
_LANGUAGES = "english german dutch french spanish portuguese italian russian swedish norwegian turkish"
# A stemmer may be used by one thread at a time.
_stemming = threading.Lock()


def sentences(text: str) -> list[str]:
    """Each is a slice of the text. A list item or a table row is one too."""
    ends = [0, *(found.end() for found in _LINE_END.finditer(text)), len(text)]
    parts = []
    for start, end in pairwise(ends):
        for stop in _STOP.finditer(text, start, end):
            goes_on = stop[0][0] == "." and (
                text[stop.end() : stop.end() + 1].islower() or _DAY.match(text, stop.start())
            )
            if not (goes_on or _SHORTENED.search(text[max(start, stop.start() - 12) : stop.end()])):
                parts.append(text[start : stop.end()])
                start = stop.end()
        parts.append(text[start:end])
    return [part.strip() for part in parts if part.strip()]


def words_of(text: str) -> list[str]:
    """In lower case. A script without spaces gives its pairs of characters."""
    found = []
    for word in _WORD.findall(unicodedata.normalize("NFC", text).casefold()):
        is_unspaced = re.match(f"[{_UNSPACED}]", word)
        found += [word[at : at + 2] for at in range(max(len(word) - 1, 1))] if is_unspaced else [word]
    return found


class Language:
    def __init__(self, name: str) -> None:
        from bm25s import stopwords
        from Stemmer import Stemmer

        self.name = name
        listed = getattr(stopwords, "STOPWORDS_EN_PLUS" if name == "english" else f"STOPWORDS_{name.upper()}")
        self.stop_words = frozenset(listed)
        self._stemmer = Stemmer(name)

    def stems(self, words: list[str]) -> list[str]:
        with _stemming:
            return [_unaccented(stem) for stem in self._stemmer.stemWords(words)]

    def terms(self, text: str) -> list[str]:
        return self.stems([word for word in words_of(text) if word not in self.stop_words])


@cache
def _language(name: str) -> Language:
    return Language(name)


def language_of(text: str) -> Language:
    """The one whose small words it has most of."""
    counts = Counter(words_of(text[:20_000]))
    languages = map(_language, _LANGUAGES.split())
    return max(languages, key=lambda one: sum(counts[word] for word in one.stop_words if len(word) > 1))


def _unaccented(word: str) -> str:
    return word if word.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word))
