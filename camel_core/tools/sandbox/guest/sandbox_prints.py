"""Watches the tests that only print, and so leave the verdict to whoever reads the output."""

import ast
import re
from typing import NamedTuple

SHOW = "__show__"

_LEAD = re.compile(
    r"(?i)(?:\W*\b(?:(?:expect|output|print|return|result|give|show)\w*|should(?: be)?)\b)+:?|\s*[-=]*[>=→]"
)
_PROSE = re.compile(r"[^\W\d]+(?:[ ,'-]+[^\W\d]+)+\.?")
_TOKEN = re.compile(r"-?\d+(?:\.\d+)?|\w+|[][{}()]")
_JUDGES = re.compile(r"(?i)\b(?:expect(?:ed|ing)?|should)\b|(?<!\b0 )\bfail(?:s|ed|ures?)?\b(?!\W*0)|[✗✘❌]")


class Print(NamedTuple):
    path: str
    line: int
    # What its comment says that it prints.
    stated: str
    # Whether it shows a value, a comparison's outcome, or a variable that a check looks at.
    has_value: bool
    compares: bool
    is_checked: bool

    def doubt(self, printed: str) -> str:
        """Why a reader would not take this output for a pass; empty if they would."""
        if self.stated:
            said = _tokens(printed)
            meanings = (_tokens(one) for one in (self.stated, self.stated.partition(" (")[0]))
            agrees = any(one and said[-len(one) :] == one for one in meanings)
            return "" if agrees else f"where its comment says {self.stated[:100]}"
        judges = _JUDGES.search(printed) or (self.compares and "False" in printed)
        return "and no check compares that" if judges and not self.is_checked else ""


def _tokens(text: str) -> list[str]:
    return [token.removesuffix(".0") for token in _TOKEN.findall(text)]


def watch_prints(path: str, text: str, prints: list[ast.Call], checks: list[ast.stmt]) -> None:
    """Has each call go through `SHOW`, which is given its `print` and the fields of a `Print`."""
    lines, checked = [*text.encode().splitlines(), b""], {name for one in checks for name in _variables(one)}
    for call in prints:
        end, parts = call.end_lineno or 0, [part for one in call.args for part in ast.walk(one)]
        has_value = any(isinstance(part, ast.Name) for part in parts)
        stated = _stated(lines[end - 1][call.end_col_offset :].decode(), lines[end].decode())
        compares = any(isinstance(part, ast.Compare) and isinstance(part.ops[0], ast.Eq) for part in parts)
        is_checked = bool(checked & _variables(call))
        facts = Print(path, call.lineno, stated if has_value else "", has_value, compares, is_checked)
        fields = [ast.Constant(getattr(facts, name)) for name in Print._fields]
        call.func = ast.Call(ast.Name(SHOW, ast.Load()), [call.func, *fields], [])
        ast.fix_missing_locations(call)


def _variables(node: ast.AST) -> set[str]:
    called = {one.func for one in ast.walk(node) if isinstance(one, ast.Call)}
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name) and one not in called}


def _stated(beside: str, below: str) -> str:
    """A comment below may be about the next line, so it counts only if it starts like "Output:"."""
    if comment := beside.partition("#")[2].strip():
        if lead := _LEAD.match(comment):
            comment = comment[lead.end() :].strip()
        is_value = (lead and not lead[0][-1].isalpha()) or re.search("True|False|None", comment)
        return comment if is_value or not _PROSE.fullmatch(comment) else ""
    comment = below.strip().removeprefix("#") if below.lstrip().startswith("#") else ""
    lead = _LEAD.match(comment)
    return comment[lead.end() :].strip() if lead and not lead[0][-1].isalpha() else ""
