"""What a spreadsheet's number format adds to a bare value: a percentage, a currency or leading zeros."""

import re
from collections.abc import Callable
from functools import partial

from camel_core.workspace.tables.numbers import CURRENCY

Shown = Callable[[float], str]
# The other built-in formats show nothing but the value, or the currency of whoever opens the file.
BUILT_IN = {"9": "0%", "10": "0.00%"}


def shown_by(code: str) -> Shown | None:
    """Gives what writes a value with all its digits and the format's sign. None if it adds nothing."""
    code = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r'"\1"', code.partition(";")[0])
    bare = re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", code)
    if "%" in bare:
        return as_percent
    if re.fullmatch("00+", bare) and bare == code:
        return f"{{:0{len(code)}.0f}}".format
    if (currency := re.search(CURRENCY, re.sub(r"[_*].|\[[^\]]*\]|\\", "", code))) and re.search(
        "[0#]", bare
    ):
        return partial(with_unit, unit=currency[0])
    return None


def as_percent(share: float) -> str:
    return with_unit(share * 100, "%")


def with_unit(value: float, unit: str) -> str:
    digits = f"{value:.15g}"
    # Never with three decimals, which could pass for thousands.
    return f"{digits}0 {unit}" if digits[-4:-3] == "." and "e" not in digits else f"{digits} {unit}"
