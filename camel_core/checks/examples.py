"""The worked examples in a coding task, which are better evidence than tests that a model writes itself.

An example is a call with literal arguments and a literal result. A request to mend code also quotes what the
code does now, so an example that could be such a quote is not tested, and is reported as a doubt.
"""

import builtins
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from camel_core.replies.literals import MAX_CHARACTERS, NAME, call_at, leading_value

_VERB = r"(?:be|(?:return|give|equal|yield|produce|output)s?|evaluates? to)"
# What joins a call to its result: "==", "->", "is", "returns" or "should return".
_LINK = re.compile(
    rf"\s*(?:#\s*)?(?P<link>={{1,3}}>?|-+>|[➞→⇒]|is|(?:(?:should|must|will|would|to) )?{_VERB})\s*:?\s*"
)
# A result that is asked for with no call of its own: "It should be 12", "Expected: 12".
_RESULT_WITHOUT_CALL = re.compile(rf"\b(?:(?:should|must) {_VERB}|expected)\b:?\s*", re.I)
# A string is the first group, and is kept. A backtick outside one marks code.
_STRING_OR_BACKTICK = re.compile(r"""("[^"\n]*"|(?<!\w)'[^'\n]*')|`""")
_DEFINITION = re.compile(r"^(?:(?:async )?def |class )(\w+)|^(\w+) *[:=]", re.M)


class Example(NamedTuple):
    function: str
    call: str
    expected: str
    # False if it may quote the result of faulty code, and not the wanted one.
    is_certain: bool

    @property
    def text(self) -> str:
        return f"{self.call} == {self.expected}"


class Outdated(NamedTuple):
    """The texts of the examples that a later message has overruled, and that are not to be tested."""

    examples: Sequence[str] = ()
    # Reasons to leave code unchecked although it passes the rest.
    doubts: Sequence[str] = ()


class ExampleChecks(NamedTuple):
    """The asserts made from a task's examples for one program, and the examples that gave none."""

    asserts: str
    # Functions that the code lacks, which may be other names for the one that was asked for.
    unmatched: list[str]
    # Calls to the code's functions that were left out, since their examples are not certain.
    unclear: list[str]


def examples_in(task: str) -> list[Example]:
    """Returns a task's examples that surely state a wanted result, leaving out calls of Python's builtins."""
    examples = _all_examples(task, old_code="")
    return [example for example in examples if example.is_certain and not hasattr(builtins, example.function)]


def example_checks(task: str, code: str, old_code: str = "", outdated: Sequence[str] = ()) -> ExampleChecks:
    """Turns a task's examples into checks of the `code`. `old_code` is what the person attached."""
    # A pattern finds the top-level names, since the code may not parse.
    defined = {definition or assignment for definition, assignment in _DEFINITION.findall(code)}
    # Names that the task uses outside its examples, as in "Write area(w, h)".
    task_names = {name[0] for name in NAME.finditer(task) if not call_at(task, name.start())}
    code_defines_a_task_name = bool(defined & task_names)
    checks, unmatched, unclear = [], [], []
    for function, call, expected, is_certain in _all_examples(task, old_code, outdated):
        is_missing = function not in defined
        if is_missing and _is_builtin_or_notation(function, code_defines_a_task_name, task_names):
            continue
        if not is_certain:
            if not is_missing:
                unclear.append(call)
        elif is_missing and code_defines_a_task_name and function not in task_names:
            unmatched.append(function)
        else:
            message = f"{call} should give {expected}, but gave "
            checks.append(f"assert (got := {call}) == {expected}, {message!r} + repr(got)\n")
    return ExampleChecks("".join(checks), sorted(set(unmatched)), list(dict.fromkeys(unclear)))


def _is_builtin_or_notation(function: str, code_defines_a_task_name: bool, task_names: set[str]) -> bool:
    """Whether a name is Python's own, or notation such as F or sqrt in a task about another function."""
    if hasattr(builtins, function):
        return True
    is_notation = len(function) == 1 or hasattr(math, function)
    return is_notation and code_defines_a_task_name and (function.isupper() or function not in task_names)


def _all_examples(task: str, old_code: str, outdated: Sequence[str] = ()) -> list[Example]:
    """Returns each example once. A required one ("should", `assert`) overrides others for the same call.

    If any call has two results, the task may quote faulty output, so only required examples stay certain.
    """
    stated = _read_examples(_STRING_OR_BACKTICK.sub(r"\1", task), old_code)
    found = [(example, is_required) for example, is_required in stated if example.text not in outdated]
    calls = {example.call for example, _ in found}
    results = {(example.call, example.expected) for example, _ in found}
    has_conflict = len(results) > len(calls)
    required_calls = {example.call for example, is_required in found if is_required}
    examples = []
    for example, is_required in found:
        if is_required:
            examples.append(example)
        elif example.call not in required_calls:
            examples.append(example._replace(is_certain=False) if has_conflict else example)
    return list(dict.fromkeys(examples))


def _read_examples(text: str, old_code: str) -> Iterator[tuple[Example, bool]]:
    """Yields each call that has a result, and whether "should", "must" or `assert` requires that result."""
    for name in NAME.finditer(text):
        call = call_at(text, name.start())
        if not call:
            continue
        before = text[: name.start()]
        opening = before.rpartition("\n")[2].strip()
        link, after = _split_at_link(opening, text[name.start() + len(call) :])
        is_assert = opening.endswith("assert")
        expected, rest = leading_value(after, is_assert)
        if not (link and expected):
            continue
        is_required = is_assert or link.startswith(("should", "must", "to"))
        is_in_a_docstring = before.count('"""') % 2 or before.count("'''") % 2
        if is_required or is_in_a_docstring:
            is_certain = True
        elif _asks_for_another_result(rest):
            is_certain = False
        else:
            is_new = not _is_implemented(name[0], f"{text}\n{old_code}")
            is_certain = link == "==" or (is_new and _ends_its_statement(rest))
        yield Example(name[0], call, expected, is_certain), is_required


def _split_at_link(before_call: str, after_call: str) -> tuple[str, str]:
    """Returns the link after a call, such as "==" or "returns", and the text after it; "" for no link."""
    rest_of_line, _, below = after_call.partition("\n")
    if link := _LINK.match(rest_of_line):
        return link["link"], after_call[link.end() :]
    if before_call == ">>>" and not rest_of_line.strip():
        return ">>>", below.lstrip(" \t")
    return "", ""


def _is_implemented(function: str, text: str) -> bool:
    """Whether the text has the function with a `return` in its body, and not just a stub of it."""
    body = text.partition(f"def {function}(")[2].partition("\ndef ")[0]
    outside_docstrings = body.replace("'''", '"""').split('"""')[::2]
    code = "".join(outside_docstrings)
    return any(
        line.lstrip().startswith(("return ", "yield ")) or ": return " in line for line in code.split("\n")
    )


def _ends_its_statement(rest: str) -> bool:
    """Whether only a full stop, the line's end or the next example follows a result."""
    line = rest.partition("\n")[0].strip()
    next_example = line.lstrip(",; ").removeprefix("and ")
    return not line or line.startswith((".", "!", ")")) or bool(call_at(next_example, 0))


def _asks_for_another_result(rest: str) -> bool:
    """Whether the text after an example corrects its result, as "It should be 12." does."""
    rest = rest[:MAX_CHARACTERS]
    next_call = next((name.start() for name in NAME.finditer(rest) if rest.startswith("(", name.end())), None)
    correction = _RESULT_WITHOUT_CALL.search(rest[:next_call])
    if not correction:
        return False
    value, after = leading_value(rest[correction.end() :])
    return bool(value) and _ends_its_statement(after)
