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
# What opens a line as a label: "Input:", "**Step 2:**", "- Solution:", "**Solution**" or "## Solution".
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
# Punctuation inside a line, after which a label may stand.
_BREAK = re.compile(r"[^\w\s\"'“*] +|[—–。！，]")
# The words that end a solution.
_CLOSING = re.compile(
    r"[*_]{0,3}(?:next request|pr[oó]xim[oa] (?:pedido|solicitud|solicitação)"
    r"|siguiente (?:solicitud|petición)"
    r"|(?:prochaine (?:demande|requête)|(?:demande|requête) suivante)|nächste anfrage|prossima richiesta"
    r"|volgende verzoek|следующий запрос|下一个请求|次のリクエスト|다음 요청)"
    r"(?:[*_]{0,3}[.。!][*_]{0,3}|[*_]{0,3}[ \t]*$)",
    re.I | re.M,
)
# A line that announces what follows it: it ends in a colon, is a heading, is bold, or is like "Card 1".
_INTRODUCTION = re.compile(r"[:：][*_]*$|^#+ |(?:^|: )\*\*[^*]+\*\*$|^\w+ #?\d+$")
_NO_INPUT_AT_THE_END = re.compile(r"(?<![*_])[*_]*\binput[:*]* *none\W*$", re.I)


@dataclass(frozen=True)
class Label:
    """A label in a text. `name` is in lower case, and `start` and `end` include its decoration."""

    kind: Kind
    name: str
    start: int
    end: int


_KINDS: dict[str, Kind] = {word: kind for kind, words in _KNOWN.items() for word in words.split()}
# Guards go through a whole conversation on every turn.
_cached = lru_cache(maxsize=8192)


class Labels(NamedTuple):
    """The common translations, and the words that one conversation has been seen to use."""

    learned: tuple[tuple[str, Kind], ...] = ()

    def find(self, text: str) -> list[Label]:
        """Returns the labels that open a line outside code. Bullets under a plain label are an outline."""
        found, kinds, has_plain_label = [], _KINDS | dict(self.learned), False
        for match in _LABEL.finditer(without_blocks(text)):
            name = (match["name"] or match["heading"]).casefold()
            bare_name = name.removeprefix("next ").removeprefix("new ").removeprefix("first ")
            kind = kinds.get(name) or kinds.get(bare_name, "other")
            if match["bullet"] and has_plain_label:
                kind = "other"
            elif kind != "other" and not match["bullet"]:
                has_plain_label = True
            found.append(Label(kind, name, match.start(), match.end()))
        return found

    def has_inline_instruction(self, text: str) -> bool:
        """Whether the label follows other words on its line, as in "Good. Instruction: ..."."""
        for mark in _BREAK.finditer(without_blocks(text)):
            found = self.find(text[mark.end() : mark.end() + 80])
            if found and found[0].start == 0 and found[0].kind == "instruction":
                return True
        return False

    def first(self, text: str, kind: Kind) -> Label | None:
        """Returns the text's first label of this kind."""
        return next((label for label in self.find(text) if label.kind == kind), None)

    @_cached
    def learn(self, text: str, *kinds: Kind) -> "Labels":
        """Returns these labels plus a message's own first ones, which are taken as `kinds`, in order.

        Nothing is learned unless the message opens with a label and has none that is known already.
        """
        found = self.find(text)
        if found and found[0].start == 0 and all(label.kind == "other" for label in found):
            names = [label.name for label in found]
            return Labels((*self.learned, *zip(names, kinds, strict=False)))
        return self

    @_cached
    def body(self, text: str) -> str:
        """Returns a message without its own labels and closing words. The labels of its material stay."""
        known = [label for label in self.find(text) if label.kind != "other"]
        to_remove = known[:1]
        if known and known[0].kind == "instruction":
            to_remove += [label for label in known if label.kind == "input"][:1]
        for label in reversed(to_remove):
            text = text[: label.start] + text[label.end :]
        return _without_closing(text)

    @_cached
    def solution(self, text: str) -> str:
        """Returns a solution without its opening label and closing words."""
        first = next((label for label in self.find(text) if label.kind != "other"), None)
        if first and first.kind == "solution":
            text = text[: first.start] + text[first.end :]
        return _without_closing(text)

    @_cached
    def instruction_only(self, text: str) -> str:
        """Returns an instruction without its input."""
        input_label = self.first(text, "input")
        return self.instruction_with_input(text[: input_label.start] if input_label else text)

    @_cached
    def instruction_with_input(self, text: str) -> str:
        """Returns an instruction with its input, unless that is "None"."""
        return self.body(_NO_INPUT_AT_THE_END.sub("", text))


def is_none(text: str) -> bool:
    """Whether the text is only the word "None", in any known language."""
    return bool(_NONE.fullmatch(text))


def empty_input_end(text: str, label: Label) -> int | None:
    """Returns where the line "Input: None" ends, or None if this label has a real input."""
    match = _NONE.match(text, label.end)
    return match.end() if match else None


def _without_closing(text: str) -> str:
    """Removes the "Next request." that ends a text."""
    found = closings(text)
    if found and not text[found[-1].end() :].strip():
        text = text[: found[-1].start()]
    return text.strip()


def is_introduced(text: str, place: int) -> bool:
    """Whether the line before this place announces it, with a colon, as a heading or as "Card 1"."""
    line = text[:place].rstrip().rpartition("\n")[2].strip()
    return bool(_INTRODUCTION.search(line))


def closings(text: str) -> list[re.Match[str]]:
    """Finds each "Next request." outside code that is not the end of a longer sentence."""
    prose, found = without_blocks(text), []
    for closing in _CLOSING.finditer(prose):
        before = prose[: closing.start()][-2:]
        follows_a_word = before.endswith(" ") and before[0].isalnum()
        is_lower_case = closing[0].lstrip("*_")[0].islower()
        if not (follows_a_word and is_lower_case):
            found.append(closing)
    return found
