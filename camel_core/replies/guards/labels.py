"""The labels of a role-play ("Instruction:", "Solution:"), however they are decorated or translated."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from camel_core.replies.fences import without_blocks

Kind = Literal["instruction", "input", "solution", "other"]

_KNOWN: dict[Kind, str] = {
    "instruction": "instruction instrucción instrução istruzione anweisung instructie instrukcja "
    "consigne talimat инструкция інструкція 指令 指示 지시 निर्देश تعليمات",
    "input": (
        "input entrada entrée eingabe ingresso invoer wejście girdi ввод 输入 輸入 入力 입력 इनपुट المدخلات"
    ),
    "solution": "solution solución solução soluzione lösung oplossing rozwiązanie çözüm решение рішення "
    "解决方案 解決方案 解決策 解答 해결책 समाधान الحل",
}
_LABEL = re.compile(
    r"^[ \t]*(?:#{1,6} *"
    r"|(?P<bullet>[-•] ))?[*_]{0,3}"
    r"(?P<name>[^\W\d_][^\s:：*_,.]{0,24}(?: [^\W\d_][^\s:：*_,.]{0,24}){0,2})(?: #?\d{1,3})?"
    r"[*_]{0,3} ?(?:[:：](?!//)[*_]{0,3}|(?<=\*\*)$)[ \t]*|^#{1,6} *(?P<heading>[^\W\d_]+)[ \t]*$",
    re.M,
)
# The protocol's word for an input that is not needed.
_NONE = re.compile(
    r"[\s*_(]*(?:none|n/a|no input|keine|ningun[ao]|nada|nenhuma?|aucune?|nessun[ao]|geen|brak|yok|нет|немає"
    r"|无|無|なし|없음)[*_).。 \t]*$",
    re.I | re.M,
)
_BREAK = re.compile(r"[^\w\s\"'“*] +|[—–。！，]")
_CLOSING = re.compile(
    r"[*_]{0,3}(?:next request|pr[oó]xim[oa] (?:pedido|solicitud|solicitação)"
    r"|siguiente (?:solicitud|petición)"
    r"|(?:prochaine (?:demande|requête)|(?:demande|requête) suivante)|nächste anfrage|prossima richiesta"
    r"|volgende verzoek|следующий запрос|下一个请求|次のリクエスト|다음 요청)"
    r"(?:[*_]{0,3}[.。!][*_]{0,3}|[*_]{0,3}[ \t]*$)",
    re.I | re.M,
)


@dataclass(frozen=True)
class Label:
    kind: Kind
    name: str
    start: int
    end: int


_KINDS: dict[str, Kind] = {word: kind for kind, words in _KNOWN.items() for word in words.split()}
# Guards go through a whole conversation on every turn.
_remembered = lru_cache(maxsize=8192)


class Labels(NamedTuple):
    """The common translations, and the words that one conversation has been seen to use."""

    learned: tuple[tuple[str, Kind], ...] = ()

    def find(self, text: str) -> list[Label]:
        """The labels that begin a line outside code. Bullets under a plain label are only an outline."""
        found, kinds, has_plain_label = [], _KINDS | dict(self.learned), False
        for match in _LABEL.finditer(without_blocks(text)):
            name = (match["name"] or match["heading"]).casefold()
            kind = kinds.get(name) or kinds.get(re.sub("^(next|new|first) ", "", name), "other")
            if match["bullet"] and has_plain_label:
                kind = "other"
            elif kind != "other" and not match["bullet"]:
                has_plain_label = True
            found.append(Label(kind, name, match.start(), match.end()))
        return found

    def has_inline_instruction(self, text: str) -> bool:
        """Whether the label follows other words on its line, as in "Good. Instruction: ..."."""
        rests = (text[mark.end() :][:80] for mark in _BREAK.finditer(without_blocks(text)))
        return any(
            label.kind == "instruction" and label.start == 0 for rest in rests for label in self.find(rest)
        )

    @_remembered
    def learn(self, text: str, *kinds: Kind) -> "Labels":
        """Takes an accepted message's first labels to be of these kinds, unless it used known ones."""
        found = self.find(text)
        if found and found[0].start == 0 and all(label.kind == "other" for label in found):
            return Labels((*self.learned, *zip((label.name for label in found), kinds, strict=False)))
        return self

    @_remembered
    def body(self, text: str) -> str:
        """What a message says, without its own labels and closing words. Those of its material stay."""
        known = [label for label in self.find(text) if label.kind != "other"]
        if known and known[0].kind == "instruction":
            own = [known[0], *[label for label in known if label.kind == "input"][:1]]
        else:
            own = known[:1]
        for label in reversed(own):
            text = text[: label.start] + text[label.end :]
        return _unclosed(text)

    def solution(self, text: str) -> str:
        """A solution without its opening label and closing words."""
        first = next((label for label in self.find(text) if label.kind != "other"), None)
        if first and first.kind == "solution":
            text = text[: first.start] + text[first.end :]
        return _unclosed(text)

    @_remembered
    def order(self, text: str) -> str:
        """An instruction without its input."""
        start = next((label.start for label in self.find(text) if label.kind == "input"), None)
        return self.request(text[:start])

    @_remembered
    def request(self, text: str) -> str:
        """An instruction with its input, unless that is "None"."""
        return self.body(re.sub(r"(?i)(?<![*_])[*_]*\binput[:*]* *none\W*$", "", text))


def is_none(text: str) -> bool:
    return bool(_NONE.fullmatch(text))


def empty_input_end(text: str, label: Label) -> int | None:
    """Where the line "Input: None" ends, or None if this label has a real input."""
    match = _NONE.match(text, label.end)
    return match.end() if match else None


def _unclosed(text: str) -> str:
    closing = closings(text)[-1:]
    return (text[: closing[0].start()] if closing and not text[closing[0].end() :].strip() else text).strip()


def is_introduced(text: str, place: int) -> bool:
    """Whether the line before this place announces it, with a colon, as a heading or as "Card 1"."""
    line = text[:place].rstrip().rpartition("\n")[2].strip()
    return bool(re.search(r"[:：][*_]*$|^#+ |(?:^|: )\*\*[^*]+\*\*$|^\w+ #?\d+$", line))


def closings(text: str) -> list[re.Match[str]]:
    """Each "Next request." outside code that is not the end of a longer sentence."""
    prose = without_blocks(text)
    return [
        match
        for match in _CLOSING.finditer(prose)
        if not (
            match[0].lstrip("*_")[0].islower()
            and re.search(r"\w $", prose[max(0, match.start() - 2) : match.start()])
        )
    ]
