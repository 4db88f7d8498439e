"""The columns of a task sheet, under the names that people give them, and the values in their cells."""

import re
import unicodedata
from functools import lru_cache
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


def _key(heading: str) -> str:
    bare = re.sub(r"\((required|optional)\)", "", unicodedata.normalize("NFKC", heading).casefold())
    return re.sub(r"[\W_]", "", bare).removesuffix("s")


_BY_KEY = {
    _key(name): column
    for column, names in _OTHER_NAMES.items()
    for name in [column, *names.split(",")]
    if name
}


@lru_cache(maxsize=1024)
def column_named(heading: str) -> str | None:
    return _BY_KEY.get(_key(heading))


def is_expected(heading: str) -> bool:
    return _key(heading) in ("expected", "expectedanswer", "expectedoutput", "expectedresult", "expectedtext")


def is_worth_keeping(heading: str) -> bool:
    """Not a data frame's index, and nothing that may be a key."""
    return not re.fullmatch(r"|index|unnamed\d*|.*(apikey|accesstoken|password|secret)", _key(heading))


def value_of(column: str, cell: Any) -> str:
    """A cell as the spec will read it, or "" to leave the batch's own setting in force."""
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
        return re.sub(r"^'(?=[=+@-])", "", text)
    if text.casefold() in NO_VALUE:
        return ""
    if column in _WORDS:
        return as_keyword(text)
    return _whole_number(unicodedata.normalize("NFKC", text).removeprefix("'"), label)


def _whole_number(text: str, label: str) -> str:
    """In plain digits, where it is one. Anything else is left for the spec to refuse."""
    if re.fullmatch(r"\d{1,3}[.,]000", text):
        raise InputError(f"The {label} {text} can be read in two ways. Write it in digits only.")
    if re.fullmatch(r"[1-9]\d{0,2}([., '’]\d{3})+", text):
        return re.sub(r"\D", "", text)
    if re.fullmatch(r"\d([.,]\d{1,15})?[eE]\+?\d{1,2}", text):
        return cell_text(float(text.replace(",", ".")))
    return re.sub(r"[.,]0+$", "", text)
