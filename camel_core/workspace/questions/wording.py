"""A question's words, and which of them have not been made sense of yet."""

import re

TOKEN = re.compile(r"\d{4}-\d\d-\d\d|\d+(?:[.,]\d+)+|[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_BOUNDS = {
    "<=": r"at most|up to|no more than|until|through|by the end of|höchstens",
    ">=": r"at least|no (?:less|fewer) than|since|starting|mindestens",
    "<": (
        r"under|below|before|unter|weniger als|(?:less|fewer|lower|smaller|shorter|cheaper|younger|lighter"
        r"|earlier)(?: \w+)? than"
    ),
    ">": r"over|above|after|über|mehr als|beyond|exceed\w*|(?:more|\w+er)(?: \w+)? than",
}
_OPPOSITES = {"<=": ">", ">=": "<", "<": ">=", ">": "<="}
DENIAL = (
    r"(?:\b(?:not|non|except|excluding|outside|without|besides|other than|apart from"
    r"|nicht|ohne|außer|sauf|sans|excepto)|\b\w+n['’]t)"
)
_OR_BEYOND = re.compile(
    r"(?i)(?: ?\w+| ?%)? (?:or |and |(?=onward))(?:(onwards?|more|over|above|up|higher|longer|later"
    r"|older|better)|less|fewer|under|below|lower|earlier)\b"
)


class Wording:
    def __init__(self, question: str, is_english: bool) -> None:
        self.question, self.is_english = question, is_english
        self.tokens = list(TOKEN.finditer(question))
        self.words = [token[0].casefold() for token in self.tokens]
        self.free = set(range(len(self.tokens)))

    def text(self, first: int, last: int) -> str:
        return self.question[self.tokens[first].start() : self.tokens[last].end()]

    def before(self, at: int) -> str:
        return self.question[: self.tokens[at].start()]

    def token_ending(self, end: int) -> int:
        return max(at for at, token in enumerate(self.tokens) if token.start() < end)

    def operator(self, first: int, last: int) -> str:
        """Also takes the words that gave it out of the free ones."""
        before, end = self.before(first), self.tokens[last].end()
        for operator, words in _BOUNDS.items():
            if found := re.search(rf"(?i)\b(?:{words})\W*$", before):
                self.take(found.start(), end)
                return _OPPOSITES[operator] if self.denies(found.start()) else operator
        if found := _OR_BEYOND.match(self.question, end):
            self.take(end, found.end())
            return ">=" if found[1] else "<="
        return "="

    def denies(self, start: int) -> bool:
        """Whether a "not" comes just before this place. It is then taken."""
        if found := re.search(
            rf"(?i){DENIAL} (?:(?:in|on|of|for|during|between|from) )?$", self.question[:start]
        ):
            self.take(found.start(), start)
        return bool(found)

    def take(self, start: int, end: int) -> None:
        self.free -= {at for at, token in enumerate(self.tokens) if start <= token.start() < end}
