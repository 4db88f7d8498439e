"""Finds the sums in a text, and reads each as a calculator would take it.

A sum that leaves doubt, such as algebra, has no reading: a false alarm would spoil a right answer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from camel_core.checks.numbers import NUMBER, digits_of, uses_decimal_comma
from camel_core.text import LIST_MARK
from camel_core.workspace.measures import are_different_units

_WORD = r"[^\W\d_](?:[^\W\d_]|['’])+"
_SYMBOL = r"(?:k[gm]|[cm]m|m[lg]|min|lbs?|oz|ft)\b"
# "kg", " red apples", " km/h" or " €".
_UNIT = rf"(?:(?:{_SYMBOL}|(?: (?:{_WORD}|[ghlmps]\b)){{1,5}})(?:/{_WORD})*|(?:/{_WORD})+| ?[€£¢])"
_OPERATOR = r"(?:[-+*/×÷–−·]|(?<= ):(?= )|(?<![^\W\d_])[xX](?= ?[$€£(.\d]))"
_TERM = rf"[( ]*(?:(?<![\w)%])[-−–])?[$€£]?(?:{NUMBER})%?{_UNIT}?[) ]*"
_QUANTITY = re.compile(rf"(?P<currency>[$€£]?)(?P<figure>{NUMBER})(?P<percent>%?)(?P<unit>{_UNIT}?)")
# "=", "≈" or "equals" before a figure. A loose sign, such as "is" or a table's border, may mean anything.
_SIGN = re.compile(
    r"(?<![=<>!])(?:[=≈](?![=>])|\bequals\b|(?P<loose>==|→|\||\b(?:is|makes|gives)\b))(?=[^\w\n]{0,8}\d)"
)
# The two sides of "6 boxes * 12 = 72 eggs".
_LEFT = re.compile(rf"(?<![\w.,/$€£%^(])(?<!\d[:'’])(?:{_TERM}{_OPERATOR})+{_TERM}$")
_RIGHT = re.compile(
    rf" *(?P<minus>[-−–]?)(?P<currency>[$€£]?)(?P<inner_minus>[-−–]?)(?P<figure>{NUMBER})(?:\.\.\.|…)?"
    rf"(?P<percent> ?%| per ?cent)?(?: ?(?P<last_currency>[€£¢])|(?: |(?={_SYMBOL}))(?P<unit>[^\W\d_]+))?"
)
# The middle of "2 * 3 + 4 = 6 + 4 = 10".
_CHAINED = re.compile(rf"((?:{_TERM}{_OPERATOR})*{_TERM})=")
# "38 = 9 * 4"
_REVERSED = re.compile(rf"\W*(?:{NUMBER}) *[=≈](?:{_TERM}{_OPERATOR})+{_TERM}(?![^\n.]*=)")
# A sum that cannot be read, and is counted as passed over: "3x + 2", "9 times 4", "sqrt(25)".
_LOOKS_LIKE_A_SUM = re.compile(
    rf"[\d)%](?:[^=\d]*?(?:{_OPERATOR}|\^| of | times | plus | minus | by )|[a-z] *[-+]).*\d|√|\w\(\d"
)
# What a loose sign needs just before it: "9 * 4", "9 times 4".
_ENDS_IN_A_SUM = re.compile(r"\d\W?(?: ?[+*×÷]| [-x/]| times| plus| minus| divided by| of) ?\W?[\d.,]+\)? *$")

# The next four only ever cause a sum to be skipped. The sum begins before the match: "half of 10 + 3".
_BEGINS_EARLIER = re.compile(
    r"(?i)(?:[-+*/×÷–−·^)(%√\d]|\b(?:x|times|by|plus|minus|negative|half|twice|double|triple"
    r"|(?<!total )of))\s*[$€£]?$"
)
# The result is more than its first figure: "3 1/2", "1 500", "3 R 1", "6 + 4".
_RESULT_GOES_ON = re.compile(
    rf"(?!{_SYMBOL})[^\W\d_]|[\^!(?‰]|[:'’]\d| \d+/\d| \d{{3}}\b|%?{_UNIT}? *\)* *(?:{_OPERATOR}) *[$€£(.\d]"
    r"| (?:and \d+/\d+\b(?! *[-+*=≈])|[rR]\b|remainder|with|of \$?\d)"
)
# What was read as a unit is part of the arithmetic: "2 dozen + 1".
_OPERATOR_IN_WORDS = re.compile(
    r"(?i)(?:/\d+|%) of\b|\b(?:and|or|times|plus|minus|less|more|percent|dozen|thousand|million"
    r"|half|squared|is|so|to)\b"
)
# The line quotes a slip, or is not in ordinary arithmetic: "9 + 5 = 2 (mod 12)".
_NOT_ASSERTED = re.compile(
    r"(?i)\b(?:wrong|mistake|incorrect|false|mod(?:ulo)?\b|clock|binary|hex|octal|base \d)"
)

_MARKUP = re.compile(
    r"(?<![\w)])(?:\*\*|__)(?=[^\s*])|(?<=[^\s*])(?:\*\*|__)(?![\d(])"  # bold type, but not 2**3
    r"|(?<== )\*(?=[$€£\d])|(?<=\d)\*(?=[.,](?!\d)|$)|\b_(?=\d)|(?<=\d)_\b"  # a result in italics
    r"|`|</?[a-z]+>"  # code and HTML
    r"|\\[()\[\],;!]|\\(?:boxed|text\w*|math\w+|left|right)\b|\\(?=[$%])|\$\$|[{}&]"  # LaTeX's layout
    r"|\n(?=[ &]*=[^=])|(?<==) ?\||\| ?(?==)"  # a line break or a table's border beside the sign
    r"|(?P<op>\\(?:times|cdot|div|approx)\b)|\\[dt]?frac\{(?P<over>[^{}]+)\}\{(?P<under>[^{}]+)\}",
    re.M,
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，："}
_SPACES = str.maketrans("\u00a0\u2009\u202f", "   ")
_LATEX_OPERATORS = {"\\times": "*", "\\cdot": "*", "\\div": "/", "\\approx": "≈"}
_PYTHON_OPERATORS = str.maketrans("xX×·÷:–−", "****//--")


@dataclass(frozen=True)
class Reading:
    """A sum as a calculator takes it, with the result that the text claims and its number of decimals."""

    expression: str
    claimed: float
    decimals: int


@dataclass(frozen=True)
class Equation:
    """A sum with its result, as found in a text. It has no readings if it leaves doubt."""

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
    def all_units(self) -> tuple[str, ...]:
        return *self.units, self.unit

    @property
    def only_adds(self) -> bool:
        """Whether it neither multiplies nor divides."""
        return set(self.readings[0].expression).isdisjoint("*/")


def equations(marked_up: str) -> Iterator[Equation]:
    """Yields everything in a text that looks like a sum with its result, in order."""
    text = _MARKUP.sub(_replace_markup, marked_up.translate(_FULL_WIDTH).translate(_SPACES))
    comma = uses_decimal_comma(text)
    for sign in _SIGN.finditer(text):
        if equation := _equation_at(text, sign, comma):
            yield equation


def _equation_at(text: str, sign: re.Match[str], comma: bool) -> Equation | None:
    """Reads the sum around an equals sign, or returns None. `comma` is true for a decimal comma.

    A sum that leaves doubt has only its text. A "loose" sign is one that may mean anything, such as "is".
    """
    last_break = max(text.rfind(mark, 0, sign.start()) for mark in "\n=≈|")
    search_start = max(last_break, sign.start() - 200) + 1
    before = text[search_start : sign.start()]
    if sign["loose"] and not _ENDS_IN_A_SUM.search(before):
        return None
    left, right = _LEFT.search(before), _RIGHT.match(text, sign.end())
    if not (left or _REVERSED.match(text, search_start) or _LOOKS_LIKE_A_SUM.search(before[-60:])):
        return None
    start = search_start + left.start() if left else search_start
    end = right.end("figure") if right else sign.end()
    written = " ".join(text[start:end].split())
    if not (left and right) or _is_partly_read(before[: left.start()], left[0], right):
        return Equation(written)
    continues = ""
    if _RESULT_GOES_ON.match(text, end):
        chained = _CHAINED.match(text, sign.end())
        continues = _expression(chained[1], comma) if chained else ""
        if not continues:
            return Equation(written)
    line = text[text.rfind("\n", 0, start) + 1 : end + 120].partition("\n")[0]
    unit = right["unit"] or right["currency"] or right["last_currency"] or ""
    terms = left[0]
    if text.startswith(")", right.end()) and terms.count("(") == terms.count(")") + 1:
        terms = terms.lstrip().removeprefix("(")  # the whole sum stands in brackets
    return Equation(
        written,
        _readings(terms, right, comma),
        units=tuple(map(_unit_of, _QUANTITY.finditer(left[0]))),
        unit="%" if right["percent"] else unit,
        continues=continues,
        approximate=bool(sign["loose"] or sign[0] == "≈" or _NOT_ASSERTED.search(line)),
    )


def _replace_markup(markup: re.Match[str]) -> str:
    """Returns the plain text for a piece of Markdown or LaTeX: a fraction, an operator or nothing."""
    if markup["over"]:
        return f"(({markup['over']})/({markup['under']}))"
    return _LATEX_OPERATORS.get(markup["op"], "")


def _unit_of(quantity: re.Match[str]) -> str:
    """Returns the first word after the figure, or else its currency or % sign. A rate ("km/h") is "per"."""
    words = quantity["unit"].split()
    if "/" in quantity["unit"] or {"per", "a", "an", "each"} & set(words[1:]):
        return "per"
    return words[0] if words else quantity["currency"] or quantity["percent"]


def _is_partly_read(lead_in: str, left: str, right: re.Match[str]) -> bool:
    """Whether the sum extends beyond the matched `left` and `right`. `lead_in` is the text before them."""
    if _OPERATOR_IN_WORDS.search(left) or _BEGINS_EARLIER.search(LIST_MARK.sub("", f"{lead_in} ").rstrip()):
        return True
    if len(right["figure"]) > 15:  # more digits than a float holds
        return True
    # An amount in two parts, such as "1 hour 30 minutes", of which only one has been read.
    first_term = _QUANTITY.search(left)
    earlier_part = re.search(r"\d (\w+),?(?: and)?$", lead_in.rstrip())
    if first_term and earlier_part and are_different_units(earlier_part[1], _unit_of(first_term)):
        return True
    later_part = re.match(r",? (?:and )?\d+ ?(\w+)", right.string[right.end() : right.end() + 40])
    return bool(later_part and right["unit"] and are_different_units(right["unit"], later_part[1]))


def _readings(left: str, right: re.Match[str], comma: bool) -> tuple[Reading, ...]:
    """Reads both sides with each decimal mark that they could have, the text's own first."""
    sign = -1 if right["minus"] or right["inner_minus"] else 1
    readings = []
    for with_comma in (comma, not comma):
        expression, claimed = _expression(left, with_comma), digits_of(right["figure"], with_comma)
        if expression and claimed:
            decimals = len(claimed.partition(".")[2])
            readings.append(Reading(expression, sign * float(claimed), decimals))
    return tuple(readings)


def _expression(left: str, comma: bool) -> str:
    """Returns the sum as a calculator takes it, or "" if its figures, brackets or percentages leave doubt."""

    def as_number(quantity: re.Match[str]) -> str:
        digits = digits_of(quantity["figure"], comma) or "?"
        return f"({digits}/100)" if quantity["percent"] else digits

    text = _QUANTITY.sub(as_number, left).translate(_PYTHON_OPERATORS)
    # "50 + 10%" may add a tenth, or a tenth of 50.
    has_some_percentages = {quantity["percent"] for quantity in _QUANTITY.finditer(left)} == {"", "%"}
    if "?" in text or (has_some_percentages and ("+" in text or "-" in text)):
        return ""
    # In "6 / 1/2", the fraction belongs together. In "6/1/2", nothing says what does.
    text = " ".join(re.sub(r"(?<=/ )(\d+/\d+)", r"(\1)", text).split())
    is_ambiguous = any(part.isdigit() for part in text.split("/")[1:-1])
    return "" if is_ambiguous or text.count("(") != text.count(")") else text
