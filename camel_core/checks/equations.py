"""Finds the sums in a text, and reads each as a calculator would take it.

A sum that leaves doubt, such as algebra, has no reading: a false alarm would spoil a right answer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from camel_core.checks.numbers import NUMBER, digits_of
from camel_core.workspace.measures import are_mixed

_WORD = r"[^\W\d_](?:[^\W\d_]|['’])+"
_SYMBOL = r"(?:k[gm]|[cm]m|m[lg]|min|lbs?|oz|ft)\b"
_UNIT = rf"(?:(?:{_SYMBOL}|(?: (?:{_WORD}|[ghlmps]\b)){{1,5}})(?:/{_WORD})*|(?:/{_WORD})+| ?[€£¢])"
_OPERATOR = r"(?:[-+*/×÷–−·]|(?<= ):(?= )|(?<![^\W\d_])[xX](?= ?[$€£(.\d]))"
_QUANTITY = re.compile(rf"([$€£]?)({NUMBER})(%?)({_UNIT}?)")
_TERM = rf"[( ]*[$€£]?(?:{NUMBER})%?{_UNIT}?[) ]*"
_LEFT = re.compile(rf"(?<![\w.,/$€£%^(])(?<!\d:)(?:{_TERM}{_OPERATOR})+{_TERM}$")
_RIGHT = re.compile(
    rf" *([-−]?)([$€£]?)(-?)({NUMBER})(?:\.\.\.|…)?( ?%| per ?cent)?"
    rf"(?: ?([€£¢])|(?: |(?={_SYMBOL}))([^\W\d_]+))?"
)
_CHAINED = re.compile(rf"((?:{_TERM}{_OPERATOR})*{_TERM})=")
_GOES_ON = re.compile(
    rf"(?!{_SYMBOL})[^\W\d_]|[\^!(]|:\d| \d+/\d| \d{{3}}\b|%?{_UNIT}? *\)* *(?:{_OPERATOR}) *[$€£(.\d]"
    r"| (?:and \d+/\d+\b(?! *[-+*=≈])|[rR]\b|remainder|with|of \$?\d)"
)
_COMES_FROM = re.compile(
    r"(?i)(?:[-+*/×÷–−·^)(%√]|\b(?:x|times|by|plus|minus|half|twice)|(?:[\d%]|half|thirds?"
    r"|quarters?|percent) of|\d)\s*[$€£]?$"
)
_MEANINGFUL_WORD = re.compile(
    r"(?i)(?:/\d+|%) of\b|\b(?:and|or|times|plus|minus|less|more|percent|dozen|thousand|million"
    r"|half|squared|is|so|to)\b"
)
_LOOKS_LIKE_A_SUM = re.compile(
    rf"[\d)%](?:[^=\d]*?(?:{_OPERATOR}|\^| of | times | plus | minus | by )|[a-z] *[-+]).*\d|√|\w\(\d"
)
_SIGN = re.compile(r"(?<![=<>!])(?:[=≈](?![=>])|\bequals\b|(?P<loose>==|→|\b(?:is|makes|gives)\b))")
_ENDS_IN_A_SUM = re.compile(r"\d\W?(?: ?[+*×÷]| [-x/]| times| plus| minus| divided by| of) ?\W?[\d.,]+\)? *$")
_REVERSED = re.compile(rf"((?:{_TERM}{_OPERATOR})+{_TERM})(?![^\n.]*=)")
# The dash of "Step 2 - 15 * 4" is no minus.
_LABEL = re.compile(
    rf"(?i)\W*(?!(?:so|then|thus|and|hence|therefore)\b)[^\W\d_]+ \d\d? [-–] {_TERM}{_OPERATOR}"
)
_CELL = re.compile(r"(?<=\|)[^|\n]{1,200}")
_SUM_CELL = re.compile(rf"((?:{_TERM}{_OPERATOR})+{_TERM})=? *")
# As likely a range, a date or a fraction.
_NO_SUM = re.compile(r" *[$€£]?[\d.,]+%?(?:[-–/][$€£]?[\d.,]+%?)+[^\d]*")
_HEADS_SUMS = re.compile(r"(?i)\b(?:calc|comput|sums?\b|working|expression|equation|formula|operation|math)")
_HEADS_RESULTS = re.compile(r"(?i)result|total|answer|value|=")
_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d{1,2}\)) ")
_MARKUP = re.compile(
    r"(?<![\w)])(?:\*\*|__)(?=[^\s*])|(?<=[^\s*])(?:\*\*|__)(?![\d(])|(?<== )\*(?=[$€£\d])"
    r"|(?<=\d)\*(?=[.,](?!\d)|$)|`|\\[()\[\],;!]|\\(?:boxed|text\w*|math\w+|left|right)\b"
    r"|\\(?=[$%])|\$\$|[{}&]|</?[a-z]+>|\b_(?=\d)|(?<=\d)_\b|\n(?=[ &]*=[^=])"
    r"|(?P<op>\\(?:times|cdot|div|approx)\b)"
    r"|\\[dt]?frac\{(?P<over>[^{}]+)\}\{(?P<under>[^{}]+)\}",
    re.M,
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，："}
_OPERATORS = {"\\times": "*", "\\cdot": "*", "\\div": "/", "\\approx": "≈"}


@dataclass(frozen=True)
class Reading:
    expression: str
    claimed: float
    decimals: int
    comma: bool


@dataclass(frozen=True)
class Equation:
    # As it is written, without markup.
    text: str
    # Where the left side starts, and where the claimed number stands.
    start: int
    span: tuple[int, int]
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


def equations(marked_up: str, comma: bool = False) -> Iterator[Equation]:
    text, places = _without_markup(marked_up.translate(_FULL_WIDTH))
    found = [*_at_signs(text, places, comma), *_across_cells(text, places, comma)]
    yield from sorted(found, key=lambda one: one.span)


def _at_signs(text: str, places: list[int], comma: bool) -> Iterator[Equation]:
    for sign in _SIGN.finditer(text):
        begin = max(*(text.rfind(mark, 0, sign.start()) for mark in "\n=≈"), sign.start() - 200) + 1
        before = text[begin : sign.start()]
        if not re.match(r"[^\w\n]*\d", text[sign.end() :][:9]):
            continue
        if _SUM_CELL.fullmatch(before.rstrip("| ").rpartition("|")[2]) and _is_at_a_border(sign):
            continue
        if sign["loose"] and not _ENDS_IN_A_SUM.search(before):
            continue
        left, right = _LEFT.search(before), _RIGHT.match(text, sign.end())
        is_reversed = re.fullmatch(rf"\W*(?:{NUMBER}) *", before) and _REVERSED.match(text, sign.end())
        if not (left or is_reversed or _LOOKS_LIKE_A_SUM.search(before[-60:])):
            continue
        start, end = begin + (left.start() if left else 0), right.end(4) if right else sign.end()
        written = " ".join(text[start:end].split())
        span = places[right.start(4) if right else end], places[end - 1] + 1
        is_vague = sign["loose"] or _LABEL.match(before)
        if is_vague or not (left and right) or _is_in_doubt(before[: left.start()], left[0], right):
            yield Equation(written, places[start], span)
            continue
        chained = _CHAINED.match(text, sign.end()) if _GOES_ON.match(text, end) else None
        continues = _expression(chained[1], comma) if chained else ""
        readings = _readings(left[0], right, comma) if continues or not _GOES_ON.match(text, end) else ()
        units, unit = _units(left[0], right)
        yield Equation(written, places[start], span, readings, units, unit, continues, sign[0] == "≈")


def _is_at_a_border(sign: re.Match[str]) -> bool:
    """Whether it is an equals sign between two cells of a table, of which the first is whole."""
    before = sign.string[: sign.start()].rpartition("\n")[2].strip()
    is_beside = before.endswith("|") or sign.string[sign.end() :].lstrip(" ").startswith("|")
    return sign[0] == "=" and is_beside and "|" in before.rstrip("| ")


def _across_cells(text: str, places: list[int], comma: bool) -> Iterator[Equation]:
    """A sum in one cell and a figure in the next. "2 x 4" may be a size, so the headings have to vouch."""
    heads: list[str] = []
    for row in re.finditer(r"(?m)^.*", text):
        cells = list(_CELL.finditer(text, row.start(), row.start() + len(row[0].rstrip())))
        heads = (heads or [cell[0] for cell in cells]) if cells else []
        for column, cell in enumerate(cells):
            head, next_head = [*heads[column:], "", ""][:2]
            is_headed = bool(_HEADS_SUMS.search(head))
            if not (left := _SUM_CELL.fullmatch(cell[0])) or (_NO_SUM.fullmatch(cell[0]) and not is_headed):
                continue
            border = re.compile(r"\|? *(=)? *\|?").match(text, cell.end(), row.end())
            assert border
            right = _RIGHT.match(text, border.end(), row.end())
            start, end = cell.start(), right.end(4) if right else cell.end()
            written, span = (
                text[start:end].strip(),
                (places[right.start(4) if right else end], places[end - 1] + 1),
            )
            rest = text[end : row.end()]
            if not right or _is_in_doubt("", left[1], right) or re.search(r"\d", rest.partition("|")[0]):
                yield Equation(written, places[start], span)
                continue
            is_result = not re.search(r"\d", rest) or _HEADS_RESULTS.search(next_head)
            is_meant = border[1] or "=" in cell[0] or (is_headed and is_result)
            readings = () if _GOES_ON.match(text, end) else _readings(left[1], right, comma)
            yield Equation(written, places[start], span, readings, *_units(left[1], right), "", not is_meant)


def _units(left: str, right: re.Match[str]) -> tuple[tuple[str, ...], str]:
    unit = "%" if right[5] else right[2] or right[6] or right[7] or ""
    return tuple(_unit_of(one) for one in _QUANTITY.finditer(left)), unit


def _without_markup(text: str) -> tuple[str, list[int]]:
    """Without Markdown and LaTeX, and with each character's place in the original."""
    plain, places, end = [], [], 0
    for found in _MARKUP.finditer(text):
        stand_in = (
            f"(({found['over']})/({found['under']}))" if found["over"] else _OPERATORS.get(found["op"], "")
        )
        plain += [text[end : found.start()], stand_in]
        places += [*range(end, found.start()), *[found.start()] * len(stand_in)]
        end = found.end()
    return "".join([*plain, text[end:]]), [*places, *range(end, len(text) + 1)]


def _unit_of(quantity: re.Match[str]) -> str:
    """A rate, such as "minutes/hour", converts by itself and so counts as no unit."""
    words = quantity[4].split() or [""]
    is_rate = "/" in quantity[4] or bool({"per", "a", "an", "each"} & set(words[1:]))
    return "" if is_rate else quantity[1] or quantity[3] or words[0]


def _is_in_doubt(lead_in: str, left: str, right: re.Match[str]) -> bool:
    if _MEANINGFUL_WORD.search(left) or _COMES_FROM.search(_LIST_MARK.sub("", lead_in + " ").rstrip()):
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
        Reading(expression, sign * float(claimed), len(claimed.partition(".")[2]), mark)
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
    text = re.sub(r"([\d.]+)%", r"(\1/100)", text)
    # In "6 / 1/2", the fraction belongs together.
    text = " ".join(re.sub(r"(?<=/ )(\d+/\d+)", r"(\1)", text).split())
    return text if text.count("(") == text.count(")") and not re.search(r"\d/\d+/\d", text) else ""
