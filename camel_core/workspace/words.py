"""A text's sentences, and the terms by which it is searched."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

from camel_core.text import UNSPACED

# Captures either a stretch of a script without spaces, or a number such as 1,200.50 or a word.
_WORD = re.compile(rf"([{UNSPACED}]+)|(\d+(?:[.,]\d+)+|(?:[^\W_{UNSPACED}]|[\u0900-\u0963])+)")
LINE_END_HYPHEN = r"[-\u00ad\u2010][ \t]*\r?\n[ \t]*"
# Captures the two parts of a word that a line's end has broken, as in a text copied from a printed page.
BROKEN_WORD = re.compile(rf"\b([^\W\d]+){LINE_END_HYPHEN}([^\W\d]+)")
_WITHOUT_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_LIST_MARK = r"[ \t]*(?:[-*•+#|>]+|\d{1,3}[.)])[ \t]"
# A short line ends where it does. A long one was wrapped, unless a list item or a table row follows.
_LINE_END = re.compile(rf"\n\s*\n|\n(?={_LIST_MARK})|^[^\n]{{0,50}}\n(?![ \t]*[a-zà-ÿ])", re.M)
# A full stop or the like, with the quotes, brackets and references such as [12] that follow it.
_STOP = re.compile(r"(?<![.!?؟।])[.!?؟।]+[\"'”’)\]*]*(?:\[\w{1,20}\])*\s+|[。！？]")
# Such as "J. ", "Dr. " or a clause's number "10.2. ".
_ABBREVIATION = re.compile(
    r"(?:(?<![\w°])(?:[^\W\d]|Mrs?|Ms|Dr|Prof|St|Mt|No|Nr|vs|ca|al|Fig|Art|Inc|Ltd|Co|Jr|Sr|approx|bzw)"
    r"|^\W*\d+(?:\.\d+)*)\.\s+$"
)
# As in "23. August".
_GERMAN_DAY = re.compile(
    r"(?:(?<=\b\d)|(?<=\b\d\d))\.\s(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|September|Oktober|November|Dezember)\b"
)
_LANGUAGES = "english german dutch french spanish portuguese italian russian swedish norwegian turkish"
# A stemmer may be used by one thread at a time.
_stemming = threading.Lock()


def sentences(text: str) -> list[str]:
    """Splits a text into sentences, each of which is a slice of it. A list item or a table row is one too."""
    borders = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]
    parts = []
    for start, end in pairwise(borders):
        for stop in _STOP.finditer(text, start, end):
            continues = stop[0].startswith(".") and (
                text[stop.end() : stop.end() + 1].islower() or _GERMAN_DAY.match(text, stop.start())
            )
            last_word = text[max(start, stop.start() - 12) : stop.end()]
            if not (continues or _ABBREVIATION.search(last_word)):
                parts.append(text[start : stop.end()])
                start = stop.end()
        parts.append(text[start:end])
    return [part.strip() for part in parts if part.strip()]


def ends_a_sentence(text: str) -> bool:
    """Whether a text ends in a full stop or the like, perhaps inside quotes or brackets."""
    return text.rstrip("\"'”)").endswith((".", "!", "?", "。"))


def words_of(text: str) -> list[str]:
    """Splits a text into words in lower case, and a script without spaces into pairs of characters."""
    words = []
    for unspaced, word in _WORD.findall(unicodedata.normalize("NFC", text).casefold()):
        if len(unspaced) > 1:
            words += [first + second for first, second in pairwise(unspaced)]
        else:
            words.append(word or unspaced)
    return words


class Language:
    """A language's stop words and its stemmer."""

    def __init__(self, name: str) -> None:
        from bm25s import stopwords
        from Stemmer import Stemmer

        self.name = name
        listed = getattr(stopwords, "STOPWORDS_EN_PLUS" if name == "english" else f"STOPWORDS_{name.upper()}")
        self.stop_words = frozenset(listed)
        self._stemmer = Stemmer(name)

    def terms(self, text: str) -> list[str]:
        """Returns the stems of a text's words, without its stop words. A broken word also counts whole."""
        rejoined = [first + second for first, second in BROKEN_WORD.findall(text)]
        words = [word for word in words_of(" ".join([text, *rejoined])) if word not in self.stop_words]
        with _stemming:
            return [_unaccented(stem) for stem in self._stemmer.stemWords(words)]

    def overlaps(self, query: str, texts: Mapping[str, str]) -> dict[str, float]:
        """Scores each text by the terms that it shares with the query. Rare terms count most."""
        wanted = set(self.terms(query))
        shared = {key: wanted.intersection(self.terms(text)) for key, text in texts.items()}
        counts = Counter(term for terms in shared.values() for term in terms)
        return {key: sum(1 / counts[term] for term in terms) for key, terms in shared.items()}


_language = cache(Language)


def language_of(text: str, likely: str = "english") -> Language:
    """Returns the language whose stop words occur most often in a text, or else English.

    The `likely` language wins a tie, and needs only one word.
    """
    counts = Counter(word for word in words_of(text[:20_000]) if len(word) > 1)
    hits = {name: sum(counts[word] for word in _language(name).stop_words) for name in _LANGUAGES.split()}
    best = max(hits, key=lambda name: hits[name])
    if hits[likely] == hits[best] > 0:
        return _language(likely)
    # One word may be chance: "cost per year" is not Italian.
    return _language("english" if hits[best] < 2 and text.isascii() else best)


def is_english(text: str) -> bool:
    """Whether a text is in English, and not in a script such as Chinese, whose stop words are unknown."""
    letters = "".join(filter(str.isalpha, text[:20_000]))
    return language_of(text).name == "english" and 2 * sum(map(str.isascii, letters)) >= len(letters)


def _unaccented(word: str) -> str:
    return word if word.isascii() else unicodedata.normalize("NFKD", word).translate(_WITHOUT_ACCENTS)
