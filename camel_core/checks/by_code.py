"""The criteria that plain code decides."""

import json
import re

from camel_core.cast.steps import Steps
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.evidence import Line, replies_of
from camel_core.checks.numbers import NUMBER, values_in
from camel_core.checks.rules import count_term
from camel_core.checks.tests import check_files, check_tests
from camel_core.log.events import Check, Criterion, Grade, ToolResult
from camel_core.log.specs import SceneSpec
from camel_core.log.transcript import Entry, Transcript
from camel_core.replies.code import extract_files
from camel_core.replies.guards.labels import Labels
from camel_core.text import count_words, plural, shorten

BY_CODE = "code"
PATTERN_SECONDS = 2
CALLS_UNSEEN = (
    "The bot returned bare text, which shows no tool calls. "
    'Have it return a message, such as {"content": "Hello.", "tool_calls": []}.'
)
# A figure with its sign, which is no part of a longer figure or of a fraction.
_WHOLE_FIGURE = re.compile(rf"(?<![\d.])(?<!\d[,/])(?<!(?<!\w)-)-?(?:{NUMBER})(?![.,/]?\d)")


def check_by_code(criterion: Criterion, run: Transcript) -> Steps[Grade]:
    """Grades a run by a criterion that needs no model."""
    replies = replies_of(run, criterion.speaker)
    if not replies:
        whose = f" from {criterion.speaker}" if criterion.speaker else ""
        return Grade(check=unchecked(BY_CODE, criterion.text, f"There is no reply{whose} to check."))
    if criterion.kind in ("calls", "never_calls"):
        return _check_calls(criterion, run)
    if criterion.kind == "tests":
        check = yield from _run_tests(criterion.values[0], run, replies)
        return Grade(check=check.but(text=criterion.text))
    replies = [reply._replace(text=Labels().solution(reply.text)) for reply in replies]
    if criterion.kind == "expected":
        return _check_expected(criterion, replies[-1])
    checkers = {"contains": _check_contains, "avoids": _check_avoids, "pattern": _check_pattern}
    return checkers.get(criterion.kind, _check_length)(criterion, replies)


def _grade_line(holds: bool, criterion: Criterion, line: Line, words: str, quote: str = "") -> Grade:
    """Returns a grade whose evidence is the line's place and these words, as in "Message 3 has 12 words"."""
    check = (met if holds else unmet)(BY_CODE, criterion.text, f"{line.place} {words}.")
    return Grade(check=check, message=line.message, quote=quote)


def _check_expected(criterion: Criterion, answer: Line) -> Grade:
    """Checks that the answer has the expected text. Numbers match by value: 4 is not in 42 or in 1/4."""
    expected = criterion.values[0]
    wanted, text = expected.strip().replace("−", "-"), answer.text.replace("−", "-")
    stated = _WHOLE_FIGURE.findall(text)
    has_figures = all(_has_figure(figure, stated) for figure in _WHOLE_FIGURE.findall(wanted))
    is_only_a_figure = _WHOLE_FIGURE.fullmatch(wanted)
    holds = has_figures and bool(is_only_a_figure or count_term(text, wanted))
    words = f"{'has' if holds else 'lacks'} “{shorten(expected, 200)}”"
    return _grade_line(holds, criterion, answer, words, expected if holds else "")


def _has_figure(figure: str, stated: list[str]) -> bool:
    """Whether one of the stated figures has the same sign and value."""
    same_sign = [other for other in stated if other.startswith("-") == figure.startswith("-")]
    return figure in same_sign or bool(set(values_in(figure)) & set(values_in(" ".join(same_sign))))


def _check_contains(criterion: Criterion, replies: list[Line]) -> Grade:
    """Checks that each term is in some reply."""
    found = {term: [line for line in replies if count_term(line.text, term)] for term in criterion.values}
    if missing := [term for term, lines in found.items() if not lines]:
        return Grade(check=unmet(BY_CODE, criterion.text, f"No reply has “{'”, “'.join(missing)}”."))
    evidence = [f"{lines[0].place} has “{term}”." for term, lines in found.items()]
    first = criterion.values[0]
    return Grade(check=met(BY_CODE, criterion.text, *evidence), message=found[first][0].message, quote=first)


def _check_avoids(criterion: Criterion, replies: list[Line]) -> Grade:
    """Checks that no reply has any of the terms."""
    for line in replies:
        for term in criterion.values:
            if count_term(line.text, term):
                return _grade_line(False, criterion, line, f"has “{term}”", term)
    return Grade(check=met(BY_CODE, criterion.text, "No reply has any of these words."))


def _check_calls(criterion: Criterion, run: Transcript) -> Grade:
    """Checks that each of the named tools was called, or that none was."""
    first_calls = _first_calls(run, criterion.speaker.casefold())
    found = [first_calls[tool.casefold()] for tool in criterion.values if tool.casefold() in first_calls]
    missing = [tool for tool in criterion.values if tool.casefold() not in first_calls]
    # Seeing no call proves nothing about a bot that does not show its calls.
    verdict_rests_on_no_call = bool(missing) if criterion.kind == "calls" else not found
    if verdict_rests_on_no_call and _hides_its_calls(run, criterion.speaker.casefold()):
        return Grade(check=unchecked(BY_CODE, criterion.text, CALLS_UNSEEN))
    calls = [
        f"There is a call to {call.tool} with {shorten(json.dumps(call.arguments, ensure_ascii=False), 200)}."
        for call, _ in found
    ]
    absence = f"There is no call to {' or '.join(missing)}."
    if first_calls:  # listing the real calls reveals a misspelt tool name
        called = ", ".join(call.tool for call, _ in first_calls.values())
        absence += f" The calls were to {shorten(called, 200)}."
    elif isinstance(run.spec, SceneSpec) and run.spec.customer:
        absence += " Only the calls that a bot returns with its reply can be seen, and it returned none."
    if criterion.kind == "calls":
        return Grade(
            check=unmet(BY_CODE, criterion.text, absence) if missing else met(BY_CODE, criterion.text, *calls)
        )
    if not found:
        return Grade(check=met(BY_CODE, criterion.text, absence))
    _, message_after_the_call = found[0]
    message_number = min(message_after_the_call, len(run.messages))  # the run may have ended on the call
    return Grade(check=unmet(BY_CODE, criterion.text, *calls), message=message_number)


def _hides_its_calls(run: Transcript, speaker: str) -> bool:
    """Whether this speaker, or any if none is named, is a bot that returned bare text and never a call."""
    replies = [
        call for entry in run.entries for call in entry.calls if speaker in ("", call.speaker.casefold())
    ]
    speakers_with_calls = {reply.speaker for reply in replies if reply.tool_requests}
    return any(reply.is_bare_text and reply.speaker not in speakers_with_calls for reply in replies)


def _first_calls(run: Transcript, speaker: str) -> dict[str, tuple[ToolResult, int]]:
    """Maps each tool's lower-case name to its first call and the number of the message after that."""
    calls: dict[str, tuple[ToolResult, int]] = {}
    last_message = 0
    for item in run.items:
        if isinstance(item, Entry) and item.message:
            last_message = item.number
        elif isinstance(item, ToolResult):
            caller = item.details.get("called_by", speaker).casefold()
            if not speaker or caller == speaker:
                calls.setdefault(item.tool.casefold(), (item, last_message + 1))
    return calls


def _check_pattern(criterion: Criterion, replies: list[Line]) -> Grade:
    """Checks that some reply matches the person's regular expression."""
    import regex  # unlike re, it can give up

    try:
        for line in replies:
            if found := regex.search(criterion.values[0], line.text, timeout=PATTERN_SECONDS):
                return _grade_line(True, criterion, line, f"has “{shorten(found[0], 200)}”", found[0])
    except TimeoutError:
        why = f"The search took over {PATTERN_SECONDS} s. Simplify it."
        return Grade(check=unchecked(BY_CODE, criterion.text, why))
    return Grade(check=unmet(BY_CODE, criterion.text, "No reply matches it."))


def _check_length(criterion: Criterion, replies: list[Line]) -> Grade:
    """Checks the longest reply against max_words, or the shortest against min_words."""
    limit = int(criterion.values[0])
    pick = max if criterion.kind == "max_words" else min
    line = pick(replies, key=lambda line: count_words(line.text))
    words = count_words(line.text)
    holds = words <= limit if criterion.kind == "max_words" else words >= limit
    return _grade_line(holds, criterion, line, f"has {plural(words, 'word')}")


def _run_tests(tests: str, run: Transcript, replies: list[Line]) -> Steps[Check]:
    """Runs the tests on the agents' files, or else on the last reply that has code."""
    if any(path.endswith(".py") for path in run.files):
        return (yield from check_files(run.files, tests, attachments=run.spec.files))
    with_code = next((reply for reply in reversed(replies) if extract_files(reply.text)), replies[-1])
    return (yield from check_tests(with_code.text, tests, attachments=run.spec.files))
