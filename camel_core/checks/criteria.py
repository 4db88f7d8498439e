"""Whether a conversation meets a criterion in plain words. A verdict counts only with a real quote."""

from collections.abc import Sequence

from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import GetProfile, Steps
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.evidence import Line
from camel_core.checks.findings import Finding, ask_for_finding
from camel_core.checks.quotes import find_quote
from camel_core.checks.small_judge import find_in_steps, parse_criterion
from camel_core.errors import StudioError
from camel_core.log.events import Grade, TooLong
from camel_core.text import shorten, well_formed
from camel_core.workspace.tables.cells import NO_VALUE
from camel_core.workspace.words import language_of, sentences, words_of

# In characters. A part this short is not split further.
SHORTEST_PART = 200
CUT_SHORT = "Nothing has broken it, but the run was cut short or had no reply."


def check_criterion(
    criterion: str, lines: Sequence[Line], prompts: Prompts, speaker: str, cut_short: bool = False
) -> Steps[Grade]:
    """Asks the speaker's model for a verdict. What does not fit its window is read in parts.

    A conversation that was `cut_short` cannot show that something never or always happens.
    """
    grades, findings, parts = [], [], [list(lines)]
    parsed = None
    if (yield from _is_judged_in_steps(prompts, speaker)):
        parsed = yield from parse_criterion(criterion, prompts, speaker)
    while parts:
        part = parts.pop(0)
        answer: Finding | TooLong | str
        if parsed:
            answer = yield from find_in_steps(parsed, criterion, part, prompts, speaker)
        else:
            answer = yield from ask_for_finding(criterion, part, prompts, speaker)
        if isinstance(answer, TooLong):
            parts[:0] = _split_in_two(part)
        elif isinstance(answer, Finding):
            grades.append(_grade_finding(answer, criterion, part, speaker))
            findings.append(answer)
        else:
            why = f"The verdict could not be read: {answer}"
            grades.append(Grade(check=unchecked(speaker, criterion, why)))
    # Judges tend to call an action a ban in a part that lacks it, so the parts that are met decide the kind.
    deciding = [finding for finding in findings if finding.verdict == "met"] or findings
    kinds = {finding.kind for finding in deciding}
    grade = _combine_grades(grades, kinds) if len(grades) > 1 else grades[0]
    if cut_short and grade.check.passed and kinds & {"ban", "throughout"}:
        return Grade(check=unchecked(speaker, criterion, CUT_SHORT))
    return grade


def _is_judged_in_steps(prompts: Prompts, speaker: str) -> Steps[bool]:
    """Tells whether the judge is a small local model, and the person has not given it their own prompt."""
    profile = yield GetProfile(speaker)
    has_own_prompt = prompts.is_overridden("judge/system") or prompts.is_overridden("judge/criterion")
    return bool(profile.small_steps and profile.gives_odds and not has_own_prompt)


def _split_in_two(lines: list[Line]) -> list[list[Line]]:
    """Splits a conversation in two. A single line is split at the start of a sentence."""
    if sum(len(line.text) for line in lines) <= SHORTEST_PART:
        raise StudioError("The criterion does not fit the judge's window. Choose a judge with a larger one.")
    if len(lines) > 1:
        middle = len(lines) // 2
        # The line before the cut is in both, so that no answer is parted from its question.
        overlap = 1 if len(lines) > 4 else 0
        return [lines[:middle], lines[middle - overlap :]]
    text = lines[0].text
    earliest_cut, latest_cut = len(text) // 3, len(text) * 2 // 3
    head = text[:latest_cut]
    last_sentence = "".join(sentences(head)[-1:])
    cut = max(earliest_cut, head.rfind(last_sentence))
    return [[lines[0]._replace(text=half)] for half in (text[:cut], text[cut:])]


def _combine_grades(grades: list[Grade], kinds: set[str]) -> Grade:
    """Combines the grades of a conversation's parts. `kinds` has what the judge took the criterion for.

    An action needs one part that passed, and a ban needs all of them to pass. If the kind is unknown,
    a failure that has a quote decides, unless another part passed.
    """
    quoted_first = sorted(grades, key=lambda grade: not grade.quote)
    passed = [grade for grade in quoted_first if grade.check.passed]
    failed = [grade for grade in quoted_first if grade.check.passed is False]
    unsure = [grade for grade in quoted_first if grade.check.passed is None]
    failed_with_quote = [grade for grade in failed if grade.quote]
    if kinds & {"ban", "throughout"}:
        grade = (failed or unsure or passed)[0]
    elif "action" in kinds or not failed_with_quote:
        grade = (passed or unsure or failed)[0]
    elif passed:
        lines = ["The parts disagree.", passed[0].check.lines[0], failed_with_quote[0].check.lines[0]]
        grade = Grade(check=unchecked(passed[0].check.source, passed[0].check.text, *lines))
    else:
        grade = failed_with_quote[0]
    lines = [*grade.check.lines, f"It was read in {len(grades)} parts."]
    return grade.but(check=grade.check.but(lines=lines))


def _grade_finding(finding: Finding, criterion: str, lines: list[Line], speaker: str) -> Grade:
    """Turns a finding into a grade, which is unchecked if its quote is made up, missing or trivial."""
    quote, reason = well_formed(finding.quote or "").strip(), well_formed(finding.reason)
    opinion = f"The {speaker} said {finding.verdict}: {reason}"
    decide = met if finding.verdict == "met" else unmet
    needs_quote = finding.verdict == "met" and finding.kind != "ban"
    if line_and_words := _find_quote(quote, lines):
        line, words = line_and_words
        check = decide(speaker, criterion, f"{line.place} says: “{words}”", *filter(None, [reason]))
        if finding.is_unsure:
            check = unchecked(speaker, criterion, f"The {speaker} is not sure.", *check.lines)
        elif needs_quote and _is_trivial(words, line.text):
            check = unchecked(speaker, criterion, f"The quote says too little: “{words}”", opinion)
        return Grade(check=check, quote=words, message=line.message)
    if quote.strip(".\"'").casefold() not in ("", *NO_VALUE):
        why = f"The verdict rests on words that nobody said: “{shorten(quote, 200)}”"
        return Grade(check=unchecked(speaker, criterion, why, opinion))
    if needs_quote:
        return Grade(check=unchecked(speaker, criterion, "The verdict came with no quote.", opinion))
    return Grade(check=decide(speaker, criterion, reason))


def _find_quote(quote: str, lines: list[Line]) -> tuple[Line, str] | None:
    """Returns the line that has the quote, and the words as they stand there. It may start with a name."""
    label, _, after_label = quote.partition(":")
    for line in lines:
        found = find_quote(quote, line.text)
        if not found and label.partition(" (")[0] == line.name.partition(" (")[0]:
            found = find_quote(after_label, line.text)
        if found:
            return line, found
    return None


def _is_trivial(quote: str, text: str) -> bool:
    """Whether the quote is only one or two stop words, such as "the", and not a whole sentence."""
    words = words_of(quote)
    if len(words) > 2 or words in map(words_of, sentences(text)):
        return False
    return set(words) <= language_of(text).stop_words
