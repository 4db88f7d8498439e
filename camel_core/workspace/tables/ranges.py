"""Writes and parses the range of cells that a table fills, such as Sales!A5:F20."""

import re
from typing import NamedTuple

from camel_core.errors import InputError
from camel_core.text import shorten
from camel_core.workspace.tables.sheet import Area

# Such as "A5:F20" or "'My sheet'!$A$5:$F$20 headers=2 all-rows".
_RANGE = re.compile(
    r"(?i)(?:'?(?P<sheet>.+?)'?!)?\$?(?P<left>[a-z]{1,3})\$?(?P<top>[1-9]\d{0,6}):"
    r"\$?(?P<right>[a-z]{1,3})\$?(?P<bottom>[1-9]\d{0,6})"
    r"(?: +headers=(?P<headers>\d\d?))?(?P<all> +all-rows)?"
)


class Range(NamedTuple):
    sheet: str
    area: Area
    header_rows: int = 1
    # Whether even the rows inside it that look like subtotals or headings are data.
    all_rows: bool = False

    def __str__(self) -> str:
        """Writes the range as a person types it, such as Sales!A5:F20 headers=2."""
        from openpyxl.utils import get_column_letter

        top, left, bottom, right = (position + 1 for position in self.area)
        text = f"{get_column_letter(left)}{top}:{get_column_letter(right)}{bottom}"
        if self.header_rows != 1:
            text += f" headers={self.header_rows}"
        if self.all_rows:
            text += " all-rows"
        return f"{self.sheet}!{text}" if self.sheet else text

    def is_in(self, title: str, is_one_of_several: bool) -> bool:
        """Whether it is in the worksheet of this title. A range that names none is in a file's only one."""
        return self.sheet.casefold() == title.strip().casefold() if self.sheet else not is_one_of_several


def parse_range(text: str) -> Range:
    """Reads a range that a person typed. Raises InputError if it is none."""
    from openpyxl.utils import column_index_from_string

    if not (match := _RANGE.fullmatch(text.strip())):
        raise InputError(
            f"“{shorten(text, 60)}” is no range of cells. Write one like A5:F20 or Sales!A5:F20, "
            "and after it perhaps headers=2 or all-rows."
        )
    top, bottom = sorted(int(match[end]) - 1 for end in ("top", "bottom"))
    left, right = sorted(column_index_from_string(match[end]) - 1 for end in ("left", "right"))
    sheet = (match["sheet"] or "").strip()
    return Range(sheet, Area(top, left, bottom, right), int(match["headers"] or 1), bool(match["all"]))
