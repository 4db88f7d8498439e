"""A figure as a question gives it: "1,500", "twenty-five", "half a million" or "2 hours"."""

import math
import re
from dataclasses import dataclass

from camel_core.workspace.contents import Column
from camel_core.workspace.measures import Measure, measure_of

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
_WORDS |= {word: 20 + 10 * at for at, word in enumerate(_TENS.split())}
_SCALES = {"dozen": 12, "hundred": 100, "k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9}
_WORD, _SCALE = "|".join(_WORDS), "|".join(_SCALES)
_FIGURE = re.compile(
    rf"(?i)(?:(?P<digits>\d+(?:[.,]\d+)*)|(?P<words>(?:{_WORD})(?:[- ](?:{_WORD}))?)\b|(?P<half>half )?an?\b)"
    r"(?P<and_a_half> and a half)?"
    rf"(?P<scales>(?: ?(?:{_SCALE})\b)*)(?: ?(?P<unit>[^\W\d]+))?\b"
)


@dataclass(frozen=True)
class Figure:
    value: float
    # The part of it that is in words such as "million".
    scale: float
    unit: Measure | None
    # Where its words end, without the unit and with it.
    end: int
    end_of_unit: int
    is_spelled: bool

    def unit_of(self, column: Column) -> Measure | None:
        return self.unit and unit_of(column, self.unit.kind)

    def factor_for(self, column: Column) -> float:
        """To the column's unit, or 0 where that is not known."""
        theirs = self.unit_of(column)
        return self.unit.size / theirs.size if self.unit and theirs and theirs.size else 0

    def for_column(self, column: Column) -> str:
        return f"{self.value * (self.factor_for(column) or 1):.15g}"


def unit_of(column: Column, kind: str) -> Measure | None:
    return next((one for one in map(measure_of, column.name.split("_")) if one and one.kind == kind), None)


def figure_at(question: str, start: int, thousands: str) -> Figure | None:
    if not (found := _FIGURE.match(question, start)):
        return None
    unit, end = measure_of(found["unit"] or ""), found.end("scales")
    if found["digits"]:
        digits = re.sub(rf"(?<!^0)[{thousands}](?=\d{{3}}(?!\d))", "", found["digits"]).replace(",", ".")
        # Such as a version number, or the "2nd".
        if digits.count(".") > 1 or (found.start("unit") == end and not unit):
            return None
        value = float(digits) * (-1 if question[:start].endswith((" -", " −")) else 1)
    elif found["words"]:
        value = sum(_WORDS[word] for word in re.split("[- ]", found["words"].lower()))
    elif found["scales"] or unit:
        value = 0.5 if found["half"] else 1
    else:
        return None
    value += 0.5 * bool(found["and_a_half"])
    scale = math.prod(_SCALES[one] for one in found["scales"].lower().split())
    return Figure(value * scale, scale, unit, end, found.end() if unit else end, not found["digits"])
