"""The worked examples in a coding task, which are better evidence than tests that a model writes itself."""

import ast
import builtins
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from camel_core.replies.blocks import parsed

MAX_EXAMPLE_CHARACTERS = 1000
_CALL = re.compile(r"(?<![\w.])(?<!def )([^\W\d]\w*)\(")
_GIVES = (
    r"\s*(?:#\s*)?(?:={1,3}>?|-+>|[➞→⇒]|is|(?:(?:should|must|will|would|to) )?"
    r"(?:be|(?:return|give|equal|yield|produce|output)s?|evaluates? to))\s*:?\s*"
)
_LITERAL_WORDS = {"true": "True", "false": "False"}

_DOCSTRING = re.compile(r"(?s)(\"{3}|'{3}).*?\1")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?]\s+|\n")
# A request to mend code quotes what the code does, as well as what it should do.
_ASKS_FOR_A_FIX = re.compile(
    r"(?i)\b(fix|debug|repair|bugs?|buggy|broken|currently|right now|at the moment|why (does|is|do)"
    r"|(is|are|'s) (wrong|incorrect|failing)|(n't|not) work\w*|wrong (answer|result|value|output)s?)\b"
)
_AS_IT_IS = (
    r"but|yet|now|currently|today|at (?:the moment|present)|actual(?:ly)?|observed|wrong(?:ly)?"
    r"|incorrect(?:ly)?|bugs?|broken|problem|why|I (?:get|got|see)"
)
_AS_WANTED = (
    r"so that|such that|make(?: sure)?|ensure|want|need|expect(?:ed)?|desired|assert|after (?:the|your) \w+"
    r"|(?:should|must)[^,:\n]*(?=:)|(?<!for )examples?(?=:)"
)
_STANCE = re.compile(rf"(?i)\b(?:(?P<wanted>{_AS_WANTED})|{_AS_IT_IS})\b")
_WISH = re.compile(r"\b(should|must|to)\b")
_CORRECTION = re.compile(
    r"(?i)[\s,.;:(#—–-]*(?:(?:but|when|where|whereas|while|though|although|and|which|it|that|this|I|we|was"
    r"|is|wrong|the|right|correct|answer|result)\b[\s,.;:]*){0,8}"
    r"(?:(?:should|must|ought to|needs to|supposed to) (?:have )?\w+|expect(?:ed)?|want(?:ed)?)\b:?\s*"
)
_CONTRAST = re.compile(r"(?i)[\s,(]*(?:(instead of|rather than)|(?:and |but )?not)\s+(?:the expected )?")
_DISOWNED = re.compile(
    r"(?i)\b(wrong(ly)?|incorrect(ly)?|a bug|right now|currently|at the moment|should(n't| not))\b"
)
_INEXACT = re.compile(
    r"(?i)\b(rough(ly)?|approx\w*|about|around|circa|or so|give or take|more or less|ish)\b|[≈~±]"
)
# After a number, any other word may change its meaning, as in "2 times 3" or "50 percent".
_AFTER_A_NUMBER = re.compile(
    r"(?i) +(?!(?:and|as|because|but|for|if|in|instead|not|now|rather|since|so|then|when|where|whereas|which"
    r"|while|with|although|though|exactly)\b|(?:\w+ +)?\w+\()[a-z]"
)
_ASKED_FOR = re.compile(
    r"(?i)\b(?:(?:def|called|named) +`?(\w+)"
    r"|(?:write|implement|define|create|complete|fix|function) +`?(\w+(?=[(`])|\w+_\w+))"
)


class Example(NamedTuple):
    function: str
    call: str
    expected: str


def examples_in(task: str, code: str = "") -> list[Example]:
    """Whatever the code calls its functions. Those that only explain count if the code has its own."""
    found = list(_examples(task))
    # A call that is wished to give one thing and said to give another is a complaint.
    wished = {one.call for one, is_wish in found if is_wish}
    examples = list(dict.fromkeys(one for one, is_wish in found if is_wish or one.call not in wished))
    asides = {name for name in {one.function for one in examples} if _only_explains(name, task)}
    return [one for one in examples if one.function not in asides or _defines(code, one.function)]


def unmatched_functions(task: str, code: str) -> list[str]:
    """Names in the examples that may stand for the function asked for, or for one that is missing."""
    asked = _asked_for(task)
    if not any(_defines(code, name) for name in asked):
        return []
    names = {example.function for example in examples_in(task, code)} - asked
    return sorted(name for name in names if not (_defines(code, name) or _is_spoken_of(name, task)))


def _asked_for(task: str) -> set[str]:
    return {one or other for one, other in _ASKED_FOR.findall(task)}


def _defines(code: str, name: str) -> bool:
    return bool(re.search(rf"(?m)^(?:(?:async )?def |class ){name}\b|^{name} *[:=]", code))


def _is_spoken_of(name: str, task: str) -> bool:
    """Whether it is named other than in a call with values."""
    return any(not _call_at(task, found.start()) for found in re.finditer(rf"(?<![\w.]){name}\b", task))


def _only_explains(name: str, task: str) -> bool:
    """Python's own functions, and the notation of mathematics where the task is about another function."""
    if hasattr(builtins, name):
        return True
    asked = _asked_for(task)
    if name in asked or not (len(name) == 1 or hasattr(math, name)):
        return False
    premise = rf"(?i)\b{name}\([^\n]{{0,80}}?\b(so|hence|thus|therefore) `?(?!{name}\b)\w+\("
    if re.search(rf"{premise}|\b(since|because) `?{name}\(", task):
        return True
    return bool(asked) and (name.isupper() or not _is_spoken_of(name, task))


def example_checks(task: str, code: str) -> str:
    """Python that checks the task's examples; empty if there are none."""
    unmatched = unmatched_functions(task, code)
    return "".join(
        f"assert (got := {call}) == {expected}, {f'{call} should give {expected}, but gave '!r} + repr(got)\n"
        for function, call, expected in examples_in(task, code)
        if function not in unmatched
    )


def _examples(task: str) -> Iterator[tuple[Example, bool]]:
    """Each with whether it is worded as a wish."""
    # Backticks that mark code go, and those inside a string stay.
    lines = [re.sub(r"""("[^"]*"|(?<!\w)'[^']*')|`""", r"\1", line) for line in task.split("\n")]
    text = "\n".join(lines)
    docstrings = [range(*found.span()) for found in _DOCSTRING.finditer(text)]
    is_report = bool(_ASKS_FOR_A_FIX.search(_DOCSTRING.sub("", text)))
    for start in _CALL.finditer(text):
        if not (call := _call_at(text, start.start())):
            continue
        before = text[max(0, start.start() - MAX_EXAMPLE_CHARACTERS) : start.start()]
        after = text[start.start() + len(call) :][: 2 * MAX_EXAMPLE_CHARACTERS]
        opening, (rest, _, below) = before.rpartition("\n")[2].strip(), after.partition("\n")
        if gives := re.match(_GIVES, rest):
            after = after[gives.end() :]
        elif opening == ">>>" and not rest.strip():
            after = below.lstrip(" \t")
        else:
            continue
        is_assert = bool(re.search(r"\bassert$", opening))
        expected, tail = _leading_value(after, is_assert)
        if expected and not is_assert and not any(start.start() in one for one in docstrings):
            expected = _as_meant(expected, _lead(before), gives[0] if gives else "", tail, is_report)
        if expected:
            yield Example(start[1], call, expected), bool(gives and _WISH.search(gives[0]))


def _lead(before: str) -> str:
    """The sentence up to a call, with the heading of the list that it is in."""
    *above, line = before.split("\n")
    heading = next((one for one in reversed(above) if re.search(r"\w", one) and not _is_listed(one)), "")
    sentences = _SENTENCE_END.split(line)
    is_headed = len(sentences) == 1 and heading.rstrip(" *").endswith(":")
    return f"{_SENTENCE_END.split(heading)[-1]} {line}" if is_headed else sentences[-1]


def _is_listed(line: str) -> bool:
    is_heading = line.rstrip(" *").endswith(":")
    return not is_heading and bool(
        _CALL.search(line) or _is_literal(line.strip()) or line.strip() == "python"
    )


def _as_meant(value: str, lead: str, verb: str, tail: str, is_report: bool) -> str:
    """What the person wants the call to give, which may not be what they say it gives. Empty if in doubt."""
    remark = _CALL.split(_SENTENCE_END.split(tail)[0])[0]
    is_number = isinstance(ast.literal_eval(value), int | float) and value not in ("True", "False")
    if is_number and (_INEXACT.search(remark) or ("." in value and _INEXACT.search(lead))):
        return ""
    stance = [None, *_STANCE.finditer(lead)][-1]
    if _WISH.search(verb) or (stance and stance["wanted"]):
        return "" if is_number and _AFTER_A_NUMBER.match(tail) else value
    if (correction := _CORRECTION.match(tail)) and (meant := _corrected(tail[correction.end() :])):
        # In a plain description, the next sentence may be about other input.
        return meant if is_report or stance or not re.match(r"\s*[.\n]", tail) else ""
    if re.match(r"(?i)\W*(that|this|which)( is|'s) (wrong|incorrect|not right|a bug)", tail):
        return ""
    if (contrast := _CONTRAST.match(tail)) and (meant := _corrected(tail[contrast.end() :])):
        # "6 instead of 5" can also describe the change that is wanted.
        return meant if contrast[1] and (stance or (is_report and not lead.strip(" -*"))) else ""
    if (stance and (is_report or stance[0].lower() not in ("but", "yet", "now"))) or _DISOWNED.search(remark):
        return ""
    if (is_report and verb.strip() != "==") or re.search(
        r"(?i)\b(should|expected|supposed|instead)\b", remark
    ):
        return ""
    return "" if is_number and _AFTER_A_NUMBER.match(tail) else value


def _corrected(text: str) -> str:
    """The value, if it ends its sentence: "-1 for an empty list" is about another call."""
    value, tail = _leading_value(re.sub(r"^([^()\n]*)\)", r"\1", text))
    return value if re.match(r" *(instead)? *([.!;\n]|$)", tail) else ""


def _call_at(text: str, start: int) -> str:
    rest = text[start : start + MAX_EXAMPLE_CHARACTERS].partition("\n")[0]
    return next(filter(_is_plain_call, (rest[: end.end()] for end in re.finditer(r"\)", rest))), "")


def _is_plain_call(text: str) -> bool:
    tree = parsed(text)
    call = getattr(tree.body[0], "value", None) if tree and tree.body else None
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
        return False
    return all(
        _is_literal(ast.unparse(one)) for one in [*call.args, *(named.value for named in call.keywords)]
    )


def _leading_value(after: str, is_assert: bool = False) -> tuple[str, str]:
    """The literal that the text starts with, if any, and all that follows it."""
    text = after[:MAX_EXAMPLE_CHARACTERS].partition("\n")[0].rstrip()
    if is_assert and (tree := parsed(f"assert {text}")) and getattr(tree.body[0], "msg", None):
        bare = ast.unparse(vars(tree.body[0])["test"])
        return _leading_value(bare)[0] if _is_literal(bare) else "", ""
    ends = [
        len(text.rstrip(".")),
        *(stop.start() for stop in re.finditer(r"[.,;!]?\s+[#(A-Za-z—–]|[.,;?!]\s*$", text)),
    ]
    candidates = ((_LITERAL_WORDS.get(text[:end], text[:end]), end) for end in ends)
    found, end = next(
        (one for one in candidates if _is_literal(one[0]) and not one[0].endswith(",")), ("", 0)
    )
    if re.fullmatch(r"-?[\d.]+(,[\d.]+)+", found):
        # The commas may mark thousands, decimals or a tuple. No tuple is written with a leading zero.
        is_grouped = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", found) and ",0" in found
        found = found.replace(",", "") if is_grouped else ""
    value = ast.literal_eval(found) if found else 0.5
    # A printed float is usually rounded, so it proves nothing.
    if not found or (isinstance(value, float) and len(found) > 6):
        return "", ""
    # A comment parses as part of the literal, and may be what corrects it.
    if "#" in found and _is_literal(bare := found.partition("#")[0].rstrip()):
        end = len(bare)
    return repr(value), after[end:]


def _is_literal(text: str) -> bool:
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return False
    return True
