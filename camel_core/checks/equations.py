"""Finds the sums in a text, and reads each as a calculator would take it.

A sum that leaves doubt, such as algebra, has no reading: a false alarm would spoil a right answer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from camel_core.checks.numbers import NUMBER, digits_of, uses_decimal_comma
from camel_core.workspace.measures import are_mixed

_WORD = r"[^\W\d_](?:[^\W\d_]|['’])+"
_SYMBOL = r"(?:k[gm]|[cm]m|m[lg]|min|lbs?|oz|ft)\b"
_UNIT = rf"(?:(?:{_SYMBOL}|(?: (?:{_WORD}|[ghlmps]\b)){{1,5}})(?:/{_WORD})*|(?:/{_WORD})+| ?[€£¢])"
_OPERATOR = r"(?:[-+*/×÷–−·]|(?<= ):(?= )|(?<![^\W\d_])[xX](?= ?[$€£(.\d]))"
_QUANTITY = re.compile(rf"([$€£]?)({NUMBER})(%?)({_UNIT}?)")
_TERM = rf"[( ]*(?:(?<![\w)%])[-−–])?[$€£]?(?:{NUMBER})%?{_UNIT}?[) ]*"
_LEFT = re.compile(rf"(?<![\w.,/$€£%^(])(?<!\d[:'’])(?:{_TERM}{_OPERATOR})+{_TERM}$")
_RIGHT = re.compile(
    rf" *([-−–]?)([$€£]?)([-−–]?)({NUMBER})(?:\.\.\.|…)?( ?%| per ?cent)?"
    rf"(?: ?([€£¢])|(?: |(?={_SYMBOL}))([^\W\d_]+))?"
)
_CHAINED = re.compile(rf"((?:{_TERM}{_OPERATOR})*{_TERM})=")
_GOES_ON = re.compile(
    rf"(?!{_SYMBOL})[^\W\d_]|[\^!(?‰]|[:'’]\d| \d+/\d| \d{{3}}\b|%?{_UNIT}? *\)* *(?:{_OPERATOR}) *[$€£(.\d]"
    r"| (?:and \d+/\d+\b(?! *[-+*=≈])|[rR]\b|remainder|with|of \$?\d)"
)
# These three only ever have a sum passed over: part of it is in words, or it is not ordinary arithmetic.
_COMES_FROM = re.compile(
    r"(?i)(?:[-+*/×÷–−·^)(%√\d]|\b(?:x|times|by|plus|minus|negative|half|twice|double|triple"
    r"|(?<!total )of))\s*[$€£]?$"
)
_OPERATOR_IN_WORDS = re.compile(
    r"(?i)(?:/\d+|%) of\b|\b(?:and|or|times|plus|minus|less|more|percent|dozen|thousand|million"
    r"|half|squared|is|so|to)\b"
)
_NOT_ASSERTED = re.compile(
    r"(?i)\b(?:wrong|mistake|incorrect|false|mod(?:ulo)?\b|clock|binary|hex|octal|base \d)"
)
_LOOKS_LIKE_A_SUM = re.compile(
    rf"[\d)%](?:[^=\d]*?(?:{_OPERATOR}|\^| of | times | plus | minus | by )|[a-z] *[-+]).*\d|√|\w\(\d"
)
_SIGN = re.compile(r"(?<![=<>!])(?:[=≈](?![=>])|\bequals\b|(?P<loose>==|→|\||\b(?:is|makes|gives)\b))")
_ENDS_IN_A_SUM = re.compile(r"\d\W?(?: ?[+*×÷]| [-x/]| times| plus| minus| divided by| of) ?\W?[\d.,]+\)? *$")
_REVERSED = re.compile(rf"((?:{_TERM}{_OPERATOR})+{_TERM})(?![^\n.]*=)")
_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d{1,2}\)) ")
_MARKUP = re.compile(
    r"(?<![\w)])(?:\*\*|__)(?=[^\s*])|(?<=[^\s*])(?:\*\*|__)(?![\d(])|(?<== )\*(?=[$€£\d])"
    r"|(?<=\d)\*(?=[.,](?!\d)|$)|`|\\[()\[\],;!]|\\(?:boxed|text\w*|math\w+|left|right)\b"
    r"|\\(?=[$%])|\$\$|[{}&]|</?[a-z]+>|\b_(?=\d)|(?<=\d)_\b|\n(?=[ &]*=[^=])"
    r"|(?<==) ?\||\| ?(?==)|(?P<op>\\(?:times|cdot|div|approx)\b)"
    r"|\\[dt]?frac\{(?P<over>[^{}]+)\}\{(?P<under>[^{}]+)\}",
    re.M,
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，："}
_SPACES = str.maketrans("\u00a0\u2009\u202f", "   ")
_OPERATORS = {"\\times": "*", "\\cdot": "*", "\\div": "/", "\\approx": "≈"}


@dataclass(frozen=True)
class Reading:
    expression: str
    claimed: float
    decimals: int


@dataclass(frozen=True)
class Equation:
    # As it is written, without markup.
    text: str
    # One for each decimal mark that it could have, with the text's own first.
    readings: tuple[Reading, ...] = ()
    # The first word or sign of each term's unit, and of the result's.
    units: tuple[str, ...] = ()
    unit: str = ""
    # The expression that the left side is said to equal, in a chain such as "2 * 3 + 4 = 6 + 4 = 10".
    continues: str = ""
    # Whether it may be only roughly meant, or not meant as a sum at all.
    approximate: bool = False

    @property
    def only_adds(self) -> bool:
        return not re.search(r"[*/]", self.readings[0].expression)


def equations(marked_up: str) -> Iterator[Equation]:
    """Yields all that looks like a sum with its result, in order."""
    text = _MARKUP.sub(_plain, marked_up.translate(_FULL_WIDTH).translate(_SPACES))
    comma = uses_decimal_comma(text)
    for sign in _SIGN.finditer(text):
        begin = max(*(text.rfind(mark, 0, sign.start()) for mark in "\n=≈|"), sign.start() - 200) + 1
        before = text[begin : sign.start()]
        if not re.match(r"[^\w\n]*\d", text[sign.end() : sign.end() + 9]):
            continue
        if sign["loose"] and not _ENDS_IN_A_SUM.search(before):
            continue
        left, right = _LEFT.search(before), _RIGHT.match(text, sign.end())
        is_reversed = re.fullmatch(rf"\W*(?:{NUMBER}) *", before) and _REVERSED.match(text, sign.end())
        if not (left or is_reversed or _LOOKS_LIKE_A_SUM.search(before[-60:])):
            continue
        start, end = begin + (left.start() if left else 0), right.end(4) if right else sign.end()
        written = " ".join(text[start:end].split())
        if not (left and right) or _is_in_doubt(before[: left.start()], left[0], right):
            yield Equation(written)
            continue
        chained = _CHAINED.match(text, sign.end()) if _GOES_ON.match(text, end) else None
        continues = _expression(chained[1], comma) if chained else ""
        readings = _readings(left[0], right, comma) if continues or not _GOES_ON.match(text, end) else ()
        units = tuple(map(_unit_of, _QUANTITY.finditer(left[0])))
        unit = "%" if right[5] else right[7] or right[2] or right[6] or ""
        line = text[text.rfind("\n", 0, start) + 1 : end + 120].partition("\n")[0]
        approximate = bool(sign["loose"] or sign[0] == "≈" or _NOT_ASSERTED.search(line))
        yield Equation(written, readings, units, unit, continues, approximate)


def _plain(markup: re.Match[str]) -> str:
    """Returns what stands for a piece of Markdown or LaTeX in the plain sum."""
    if markup["over"]:
        return f"(({markup['over']})/({markup['under']}))"
    return _OPERATORS.get(markup["op"], "")


def _unit_of(quantity: re.Match[str]) -> str:
    """Returns the first word after the figure, or else its sign. Any rate, such as "km/h", is "per"."""
    words = quantity[4].split()
    if "/" in quantity[4] or {"per", "a", "an", "each"} & set(words[1:]):
        return "per"
    return words[0] if words else quantity[1] or quantity[3]


def _is_in_doubt(lead_in: str, left: str, right: re.Match[str]) -> bool:
    if _OPERATOR_IN_WORDS.search(left) or _COMES_FROM.search(_LIST_MARK.sub("", lead_in + " ").rstrip()):
        return True
    # An amount in two parts, such as "1 hour 30 minutes", of which only one has been read.
    first, earlier = _QUANTITY.search(left), re.search(r"\d (\w+),? (?:and )?$", lead_in.rstrip() + " ")
    later = re.match(r",? (?:and )?\d+ ?(\w+)", right.string[right.end() :][:40])
    pairs = [(earlier[1], _unit_of(first))] if first and earlier else []
    pairs += [(right[7], later[1])] if later and right[7] else []
    return len(right[4]) > 15 or any(are_mixed(*pair) for pair in pairs)


def _readings(left: str, right: re.Match[str], comma: bool) -> tuple[Reading, ...]:
    sign = -1 if right[1] or right[3] else 1
    return tuple(
        Reading(expression, sign * float(claimed), len(claimed.partition(".")[2]))
        for mark in (comma, not comma)
        if (expression := _expression(left, mark)) and (claimed := digits_of(right[4], mark))
    )


def _expression(left: str, comma: bool) -> str:
    """The sum as a calculator takes it, or "" if its figures, brackets or percentages leave doubt."""
    text = re.sub(r"(?<![^\W\d_])[xX×·](?![^\W\d_])", "*", left)
    shares = {one[3] for one in _QUANTITY.finditer(text)}
    text = _QUANTITY.sub(lambda one: (digits_of(one[2], comma) or "?") + one[3], text)
    text = text.translate(str.maketrans("÷:–−", "//--"))
    if "?" in text or (len(shares) > 1 and re.search(r"[-+]", text)):
        return ""
    text = re.sub(r"(?<![\d.])([\d.]+)%", r"(\1/100)", text)
    # In "6 / 1/2", the fraction belongs together.
    text = " ".join(re.sub(r"(?<=/ )(\d+/\d+)", r"(\1)", text).split())
    return text if text.count("(") == text.count(")") and not re.search(r"\d/\d+/\d", text) else ""
