"""The columns of a task sheet, under the names that people give them, and the values in their cells."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from string import digits
from typing import Any

from camel_core.errors import InputError
from camel_core.text import as_keyword
from camel_core.workspace.tables.cells import NO_RESULT, NO_VALUE, SPREADSHEET_ERROR, cell_text

REQUIRED = ("assistant", "user", "task")
# A sheet may come from anyone, so nothing here names a model, an address, a file or a tool.
_OTHER_NAMES = {
    "assistant": "assistant role, assistant role name, assistant name, "
    "ai assistant, ai assistant role, role 1",
    "user": "user role, user role name, user name, ai user, ai user role, role 2",
    "task": "task prompt, task description, task text, original task",
    "turns": "turn limit, max turns, number of turns",
    "word_limit": "",
    "seed": "",
    "max_tokens": "reply cap",
    "drafts": "critic, critic drafts",
    "specify": "with task specify, specify task",
    "plan": "with task planner",
    "summarize": "summarise, write up",
    "style": "",
    "task_type": "",
    "critic_for": "",
    "critic_role": "critic role name",
    "critic_criteria": "",
    "language": "output language",
    "programming_language": "",
    "domain": "",
    "assistant_background": "",
    "user_background": "",
}
COLUMNS = tuple(_OTHER_NAMES)
_NUMBERS = ("turns", "word_limit", "seed", "max_tokens", "drafts")
_WORDS = ("specify", "plan", "summarize", "style", "task_type", "critic_for")
# For example 1,200 or 1 200 000.
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '’]\d{3})+")
# For example 1200,0 or 1.2E+03.
_DECIMAL = re.compile(r"-?\d{1,20}([.,]\d{1,20})?([eE]\+?\d{1,2})?")


def _key(heading: str) -> str:
    """Reduces a heading to bare letters and digits: "Task prompts (required)" becomes "taskprompt"."""
    text = re.sub(r"\((required|optional)\)", "", unicodedata.normalize("NFKC", heading).casefold())
    return "".join(filter(str.isalnum, text)).removesuffix("s")


_BY_KEY = {
    _key(name): column
    for column, names in _OTHER_NAMES.items()
    for name in [column, *names.split(",")]
    if name
}


@lru_cache(maxsize=1024)
def column_named(heading: str) -> str | None:
    """Returns the column that a heading stands for, if any."""
    return _BY_KEY.get(_key(heading))


def is_expected(heading: str) -> bool:
    return _key(heading) in ("expected", "expectedanswer", "expectedoutput", "expectedresult", "expectedtext")


def is_worth_keeping(heading: str) -> bool:
    """Whether a column is kept with its rows. A data frame's index is not, nor what may be a secret."""
    key = _key(heading)
    is_index = key in ("", "index") or key.rstrip(digits) == "unnamed"
    return not (is_index or key.endswith(("apikey", "accesstoken", "password", "secret")))


def value_of(column: str, cell: Any) -> str:
    """Cleans a cell's text for the setting in `column`. An empty result leaves the batch's own setting."""
    label = column.replace("_", " ")
    if isinstance(cell, list | tuple):
        raise InputError(f"The {label} is a list or an object. Give one plain value.")
    text = cell_text(cell)
    if SPREADSHEET_ERROR.fullmatch(text):
        raise InputError(f"The {label} cell holds the spreadsheet error {text}. Repair its formula.")
    if text == NO_RESULT:
        raise InputError(
            f"The {label} cell is a formula with no result. Open the file in a spreadsheet and save it."
        )
    if column not in _NUMBERS + _WORDS:
        # The apostrophe that keeps a spreadsheet from reading text as a formula is not part of it.
        return text[1:] if text.startswith(("'=", "'+", "'@", "'-")) else text
    if text.casefold() in NO_VALUE:
        return ""
    if column in _WORDS:
        return as_keyword(text)
    return _whole_number(unicodedata.normalize("NFKC", text).removeprefix("'"), label)


def _whole_number(text: str, label: str) -> str:
    """Returns a whole number in plain digits. Anything else is left for the spec to refuse."""
    if _GROUPED.fullmatch(text):
        # "5.000" may be five thousand, or five with three decimals.
        if len(text) <= len("100,000") and text.endswith((".000", ",000")):
            raise InputError(f"The {label} {text} can be read in two ways. Write it in digits only.")
        return "".join(filter(str.isdigit, text))
    if _DECIMAL.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if number == int(number):
            return str(int(number))
    return text
