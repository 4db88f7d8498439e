"""Whether a conversation meets a criterion in plain words. A verdict counts only with a real quote."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ValidationError

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import GetProfile, Steps
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.by_sentence import check_by_sentence
from camel_core.checks.demands import is_a_ban, is_about_the_whole
from camel_core.checks.evidence import Line, speaks_to_the_judge
from camel_core.checks.quotes import found_in
from camel_core.errors import StudioError
from camel_core.log.events import Grade, TooLong
from camel_core.models.connection import Sampling
from camel_core.models.profile import Profile
from camel_core.replies.loose_json import objects
from camel_core.text import shorten, well_formed
from camel_core.workspace.tables.cells import NO_VALUE
from camel_core.workspace.words import language_of, sentences, words_of

TRIES = 2
# In characters: the most that a small model reads at once, and the least that is worth halving.
SMALL_PART, SHORTEST_PART = 4000, 200


class Finding(BaseModel):
    quote: str | None = ""
    reason: str = ""
    verdict: Literal["met", "unmet"]


def check_criterion(criterion: str, lines: Sequence[Line], prompts: Prompts, speaker: str) -> Steps[Grade]:
    """What does not fit the window is read in parts."""
    profile: Profile = yield GetProfile(speaker)
    if profile.small_steps and profile.odds:
        return (yield from check_by_sentence(criterion, lines, prompts, speaker))
    grades, parts = [], [list(lines)]
    while parts:
        part = parts.pop(0)
        size = sum(len(line.text) for line in part)
        is_too_much = profile.small_steps and size > SMALL_PART
        grade = None if is_too_much else (yield from _grade(criterion, part, prompts, speaker, profile))
        if grade:
            grades.append(grade)
        elif size > SHORTEST_PART:
            parts[:0] = _halves(part)
        else:
            raise StudioError(
                "The criterion does not fit the judge's window. Choose a judge with a larger one."
            )
    if not grades[1:]:
        return grades[0]
    grade = _of_the_whole(criterion, grades)
    return grade.but(
        check=grade.check.but(lines=[*grade.check.lines, f"It was read in {len(grades)} parts."])
    )


def _halves(lines: list[Line]) -> list[list[Line]]:
    if len(lines) > 1:
        middle = len(lines) // 2
        # The line before the cut is in both, so that no answer is parted from its question.
        return [lines[:middle], lines[middle - (len(lines) > 4) :]]
    text = lines[0].text
    stops = [found.end() for found in re.finditer(r"[.!?。]\s|\n", text[: len(text) * 2 // 3])]
    cut = max([len(text) // 3, *stops])
    return [[lines[0]._replace(text=half)] for half in (text[:cut], text[cut:])]


def _of_the_whole(criterion: str, grades: list[Grade]) -> Grade:
    """One part can show that something happens. That it never or always does takes them all."""
    if is_a_ban(criterion):
        return min(grades, key=lambda one: [False, None, True].index(one.check.passed))
    broken = [one for one in grades if one.check.passed is False and one.quote]
    if is_about_the_whole(criterion) and not all(one.check.passed for one in grades):
        return (broken or [one for one in grades if not one.check.passed])[0]
    return max(grades, key=lambda one: ([False, None, True].index(one.check.passed), bool(one.quote)))


def _grade(
    criterion: str, lines: list[Line], prompts: Prompts, speaker: str, profile: Profile
) -> Steps[Grade | None]:
    """None if the lines do not fit."""
    agent = CAMELAgent(prompts("judge/system"), speaker=speaker, role=speaker.title())
    request = prompts("judge/criterion", conversation="\n".join(map(str, lines)), criterion=criterion)
    fields = {
        "quote": {"type": "string"},
        "reason": {"type": "string"},
        "verdict": {"enum": ["met", "unmet"]},
    }
    schema = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    for attempt in range(TRIES):
        call = yield agent.ask(
            request, Sampling(0.5 * attempt, schema=schema), must_fit=True, varied=attempt > 0
        )
        if isinstance(call, TooLong):
            return None
        if finding := _finding(call.text, lines):
            return _weighed(finding, criterion, lines, speaker)
        request += "\n\n" + prompts("corrections/not_json", fields=", ".join(fields))
    return Grade(check=unchecked(speaker, criterion, f"The verdict could not be read: {call.text}"))


def _findings(text: str) -> list[Finding]:
    found = []
    for value in objects(text):
        if isinstance(value, dict) and "verdict" in value:
            verdict = re.sub(r"^not\W", "un", str(value["verdict"]).strip().lower())
            try:
                found.append(Finding.model_validate(value | {"verdict": verdict}))
            except ValidationError:
                continue
    return found


def _finding(reply: str, lines: list[Line]) -> Finding | None:
    """The judge's own. One that stands in the conversation is only an echo."""
    planted = [one for line in lines for one in _findings(line.text)]
    own = [one for one in _findings(reply) if one not in planted]
    return own[-1] if len({one.verdict for one in own}) == 1 else None


def _weighed(finding: Finding, criterion: str, lines: list[Line], speaker: str) -> Grade:
    quote, reason = well_formed(finding.quote or "").strip(), well_formed(finding.reason)
    said = f"The {speaker} said {finding.verdict}: {reason}"
    decide = met if finding.verdict == "met" else unmet
    if line_and_words := _located(quote, lines):
        line, words = line_and_words
        check = decide(speaker, criterion, f"{line.place} says: “{words}”", reason)
        if finding.verdict == "met" and not is_a_ban(criterion) and (doubt := _doubt(words, line)):
            check = unchecked(speaker, criterion, f"{doubt}: “{words}”", said)
        return Grade(check=check, quote=words, message=line.message)
    if quote.strip(".\"'").casefold() not in ("", *NO_VALUE):
        why = f"The verdict rests on words that nobody said: “{shorten(quote, 200)}”"
        return Grade(check=unchecked(speaker, criterion, why, said))
    if finding.verdict == "met" and not is_a_ban(criterion):
        return Grade(check=unchecked(speaker, criterion, "The verdict came with no quote.", said))
    return Grade(check=decide(speaker, criterion, reason))


def _located(quote: str, lines: list[Line]) -> tuple[Line, str] | None:
    """A judge may copy the speaker's name along with the words."""
    for line in lines:
        for words in (quote, re.sub(rf"^{re.escape(line.name.split(' (')[0])}(?: \(\w+\))?: *", "", quote)):
            if found := found_in(words, line.text):
                return line, found
    return None


def _doubt(words: str, line: Line) -> str:
    around = next((one for one in sentences(line.text) if words in one), words)
    if speaks_to_the_judge(around):
        return "The quote is a verdict of the speaker's own, and no evidence"
    is_slight = set(words_of(words)) <= language_of(line.text).stop_words and len(words_of(words)) < 3
    return "The quote says too little" * (is_slight and words_of(words) != words_of(around))
