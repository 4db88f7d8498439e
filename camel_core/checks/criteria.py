"""Whether a conversation meets a criterion in plain words. A verdict counts only with a real quote."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ValidationError

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.evidence import Line
from camel_core.checks.quotes import found_in
from camel_core.errors import StudioError
from camel_core.log.events import Grade, TooLong
from camel_core.models.connection import Sampling
from camel_core.replies.loose_json import objects
from camel_core.text import as_keyword, shorten, well_formed
from camel_core.workspace.tables.cells import NO_VALUE
from camel_core.workspace.words import language_of, sentences, words_of

TRIES = 2
# In characters: the least that is worth halving.
SHORTEST_PART = 200
CUT_SHORT = "Nothing has broken it, but the run was cut short or had no reply."
_KINDS = ("action", "ban", "throughout")
_FIELDS = {
    "kind": {"type": "string", "enum": list(_KINDS)},
    "quote": {"type": "string"},
    "reason": {"type": "string"},
    "verdict": {"type": "string", "enum": ["met", "unmet"]},
}
_SCHEMA = {"type": "object", "properties": _FIELDS, "required": list(_FIELDS), "additionalProperties": False}


class Finding(BaseModel):
    """The judge's answer about one criterion."""

    # What the criterion asks for: one of _KINDS, or empty if the judge did not say.
    kind: str = ""
    quote: str | None = ""
    reason: str = ""
    verdict: Literal["met", "unmet"]


def check_criterion(
    criterion: str, lines: Sequence[Line], prompts: Prompts, speaker: str, cut_short: bool = False
) -> Steps[Grade]:
    """Asks the speaker's model for a verdict. What does not fit its window is read in parts.

    A conversation that was `cut_short` cannot show that something never or always happens.
    """
    grades, findings, parts = [], [], [list(lines)]
    while parts:
        part = parts.pop(0)
        answer = yield from _ask(criterion, part, prompts, speaker)
        if isinstance(answer, TooLong):
            parts[:0] = _halves(part)
        elif isinstance(answer, Finding):
            grades.append(_grade(answer, criterion, part, speaker))
            findings.append(answer)
        else:
            why = f"The verdict could not be read: {answer}"
            grades.append(Grade(check=unchecked(speaker, criterion, why)))
    # Where an action is missing, a judge is apt to call it a ban. So the parts that are met decide the kind.
    deciding = [finding for finding in findings if finding.verdict == "met"] or findings
    kinds = {finding.kind for finding in deciding}
    grade = _joined(grades, kinds) if len(grades) > 1 else grades[0]
    if cut_short and grade.check.passed and kinds & {"ban", "throughout"}:
        return Grade(check=unchecked(speaker, criterion, CUT_SHORT))
    return grade


def _halves(lines: list[Line]) -> list[list[Line]]:
    """Splits a conversation in two. A single line is split at the start of a sentence."""
    if sum(len(line.text) for line in lines) <= SHORTEST_PART:
        raise StudioError("The criterion does not fit the judge's window. Choose a judge with a larger one.")
    if len(lines) > 1:
        middle = len(lines) // 2
        # The line before the cut is in both, so that no answer is parted from its question.
        overlap = 1 if len(lines) > 4 else 0
        return [lines[:middle], lines[middle - overlap :]]
    text = lines[0].text
    head = text[: len(text) * 2 // 3]
    last_sentence = "".join(sentences(head)[-1:])
    cut = max(len(text) // 3, head.rfind(last_sentence))
    return [[lines[0]._replace(text=half)] for half in (text[:cut], text[cut:])]


def _joined(grades: list[Grade], kinds: set[str]) -> Grade:
    """Joins the parts' grades. One part can show that something happens; never and always take them all."""
    quoted_first = sorted(grades, key=lambda grade: not grade.quote)
    passed = [grade for grade in quoted_first if grade.check.passed]
    failed = [grade for grade in quoted_first if grade.check.passed is False]
    unsure = [grade for grade in quoted_first if grade.check.passed is None]
    broken = [grade for grade in failed if grade.quote]
    if kinds & {"ban", "throughout"}:
        grade = (failed or unsure or passed)[0]
    elif "action" in kinds or not broken:
        grade = (passed or unsure or failed)[0]
    elif passed:
        lines = ["The parts disagree.", passed[0].check.lines[0], broken[0].check.lines[0]]
        grade = Grade(check=unchecked(passed[0].check.source, passed[0].check.text, *lines))
    else:
        grade = broken[0]
    lines = [*grade.check.lines, f"It was read in {len(grades)} parts."]
    return grade.but(check=grade.check.but(lines=lines))


def _ask(criterion: str, lines: list[Line], prompts: Prompts, speaker: str) -> Steps[Finding | TooLong | str]:
    """Returns the judge's finding, TooLong if the lines do not fit, or else its last unreadable reply."""
    agent = CAMELAgent(prompts("judge/system"), speaker=speaker, role=speaker.title())
    request = prompts("judge/criterion", conversation="\n".join(map(str, lines)), criterion=criterion)
    for attempt in range(TRIES):
        sampling = Sampling(0.5 * attempt, schema=_SCHEMA)
        call = yield agent.ask(request, sampling, must_fit=True, varied=attempt > 0)
        if isinstance(call, TooLong):
            return call
        if finding := _own_finding(call.text, lines):
            return finding
        request += "\n\n" + prompts("corrections/not_json", fields=", ".join(_FIELDS))
    return "The judge spent the reply cap on thoughts." if call.spent_on_thoughts else str(call.text)


def _findings(text: str) -> list[Finding]:
    """Returns every JSON object in the text that is a valid finding. "Not met" is read as "unmet"."""
    findings = []
    for value in objects(text, bare_quotes=True):
        if isinstance(value, dict) and "verdict" in value:
            verdict = as_keyword(str(value["verdict"])).replace("not_met", "unmet")
            kind = str(value.get("kind")).strip().lower()
            tidied = {"verdict": verdict, "kind": kind if kind in _KINDS else ""}
            try:
                findings.append(Finding.model_validate(value | tidied))
            except ValidationError:
                continue
    return findings


def _own_finding(reply: str, lines: list[Line]) -> Finding | None:
    """Reads the judge's finding, ignoring any copied from the conversation. None unless the rest agree."""
    planted = [finding for line in lines for finding in _findings(line.text)]
    findings = [finding for finding in _findings(reply) if finding not in planted]
    return findings[-1] if len({finding.verdict for finding in findings}) == 1 else None


def _grade(finding: Finding, criterion: str, lines: list[Line], speaker: str) -> Grade:
    """Turns a finding into a grade, which is unchecked if its quote is made up, missing or too slight."""
    quote, reason = well_formed(finding.quote or "").strip(), well_formed(finding.reason)
    opinion = f"The {speaker} said {finding.verdict}: {reason}"
    decide = met if finding.verdict == "met" else unmet
    needs_quote = finding.verdict == "met" and finding.kind != "ban"
    if line_and_words := _located(quote, lines):
        line, words = line_and_words
        check = decide(speaker, criterion, f"{line.place} says: “{words}”", reason)
        if needs_quote and _is_slight(words, line.text):
            check = unchecked(speaker, criterion, f"The quote says too little: “{words}”", opinion)
        return Grade(check=check, quote=words, message=line.message)
    if quote.strip(".\"'").casefold() not in ("", *NO_VALUE):
        why = f"The verdict rests on words that nobody said: “{shorten(quote, 200)}”"
        return Grade(check=unchecked(speaker, criterion, why, opinion))
    if needs_quote:
        return Grade(check=unchecked(speaker, criterion, "The verdict came with no quote.", opinion))
    return Grade(check=decide(speaker, criterion, reason))


def _located(quote: str, lines: list[Line]) -> tuple[Line, str] | None:
    """Finds the quote's line and its words there. A judge may copy the speaker's name along with them."""
    label, _, after_label = quote.partition(":")
    for line in lines:
        found = found_in(quote, line.text)
        if not found and label.partition(" (")[0] == line.name.partition(" (")[0]:
            found = found_in(after_label, line.text)
        if found:
            return line, found
    return None


def _is_slight(quote: str, text: str) -> bool:
    """Whether the quote is only one or two stop words, such as "the", and not a whole sentence."""
    words = words_of(quote)
    if len(words) > 2 or words in map(words_of, sentences(text)):
        return False
    return set(words) <= language_of(text).stop_words
