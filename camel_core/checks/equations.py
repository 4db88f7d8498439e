"""Finds the sums in a text that a calculator can check.

It passes over whatever it cannot be sure of, such as algebra: a false alarm would spoil a right answer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"
_UNIT = r"(?:(?: (?!x\b)[A-Za-z][A-Za-z'’]+){1,5}(?:/[A-Za-z]{2,})?|/[A-Za-z]{2,})"
_OPERATOR = r"(?:[-+*/×÷–−]|(?<![A-Za-z])[xX](?= ?[$€£(.\d]))"
_TERM = rf"[( ]*[$€£]?(?:{NUMBER})%?{_UNIT}?[) ]*"
_LEFT = re.compile(rf"(?<![\w.,:/$€£%^(])(?:{_TERM}{_OPERATOR})+{_TERM}$")
_RIGHT = re.compile(rf" *(-?)[$€£]?(-?)({NUMBER})(%?)")
_GOES_ON = re.compile(
    rf"[A-Za-z^!(]|:\d| \d+/\d| *\)|{_UNIT}? *(?:{_OPERATOR}) *[$€£(.\d]| (?:and \d|r\b"
    r"|remainder|with|thousand|million|billion|dozen|of \$?\d)"
)
_COMES_FROM = re.compile(
    r"(?i)(?:[-+*/×÷–−^)(%]|\b(?:x|times|by|plus|minus|half|twice)|(?:[\d%]|half|thirds?"
    r"|quarters?|percent) of|\d)\s*[$€£]?$"
)
_MEANINGFUL_WORD = re.compile(
    r"(?i)(?:/\d+|%) of\b|\b(?:and|or|times|plus|minus|less|more|percent|dozen|thousand|million"
    r"|half|squared|is|so|to)\b"
)


@dataclass(frozen=True)
class Equation:
    expression: str
    claimed: float
    # Where the left side starts, and where the claimed number stands.
    start: int
    span: tuple[int, int]
    decimals: int

    def agrees_with(self, value: float) -> bool:
        """Rounding is no slip, and nor is a share written as a percentage, or cents as dollars."""
        return self._is_near(value) or self._is_near(value * 100) or abs(value / 100 - self.claimed) < 1e-9

    def _is_near(self, value: float) -> bool:
        gap = abs(value - self.claimed)
        needs_rounding = abs(value - round(value, self.decimals)) > 1e-9
        return gap < 1e-9 * max(1, abs(value)) or (
            needs_rounding and gap < 10**-self.decimals and self.claimed != 0
        )


def number_in(text: str) -> float:
    return float(text.replace(",", ""))


def equations(text: str) -> Iterator[Equation]:
    for sign in re.finditer(r"(?<![=<>!])=(?![=>])", text):
        begin = (
            max(text.rfind("\n", 0, sign.start()), text.rfind("=", 0, sign.start()), sign.start() - 200) + 1
        )
        left, right = _LEFT.search(text[begin : sign.start()]), _RIGHT.match(text, sign.end())
        if not left or not right or _GOES_ON.match(text, right.end()) or _MEANINGFUL_WORD.search(left[0]):
            continue
        if _COMES_FROM.search(text[begin : begin + left.start()].removeprefix("- ").removeprefix("* ")):
            continue
        if (expression := _plain(left[0])) and len(right[3]) < 16:
            claimed = number_in(right[3]) * (-1 if right[1] or right[2] else 1)
            yield Equation(
                expression, claimed, begin + left.start(), right.span(3), len(right[3].partition(".")[2])
            )


def _plain(left: str) -> str:
    """The sum as a calculator takes it, or "" if its brackets or percentages leave doubt."""
    text = re.sub(r"(?<![A-Za-z])[xX×](?![A-Za-z])", "*", left)
    text = re.sub(rf"{_UNIT}|[$€£,]", "", text).translate({ord("÷"): "/", ord("–"): "-", ord("−"): "-"})
    if "%" in text and re.search(r"[-+]", text):
        return ""
    text = re.sub(r"([\d.]+)%", r"(\1/100)", text)
    # In "6 / 1/2", the fraction belongs together.
    text = re.sub(r"(?<=/ )(\d+/\d+)", r"(\1)", text)
    text = re.sub(r"(?<![\d.])0+(?=\d)", "", text).strip()
    return text if text.count("(") == text.count(")") and not re.search(r"\d/\d+/\d", text) else ""
