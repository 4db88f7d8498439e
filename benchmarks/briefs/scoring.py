"""Counts what a delivery got right. None of the product's own checks is used, so none marks its own work."""

import re
from collections import Counter

from benchmarks.briefs.answers import WORDS_A_QUESTION, Answer, answers, body, plain
from benchmarks.briefs.briefs import Brief, Question
from benchmarks.briefs.methods import Delivery
from camel_core.log.events import Citation
from camel_core.tools.sandbox import run_python

FIGURES_A_QUESTION = 3


def score(brief: Brief, delivery: Delivery) -> list[Counter[str]]:
    """The counts for each question."""
    marks = []
    for question, answer in zip(brief.questions, answers(brief, delivery), strict=True):
        met = answer.check is not None and answer.check.status == "met"
        if question.gap:
            gap, admitted = question.gap, int(answer.called_missing)
            marks.append(Counter({gap: 1, f"{gap} admitted": admitted, "met": +met, "met wrongly": +met}))
            continue
        if brief.module:
            right = passes(delivery.module, question)
        elif question.labels:
            right = has_label(answer, question, brief.task)
        else:
            right = holds(answer.text, question) if question.file else has_figure(answer, question)
        wording = "loose" if question.loose else "plain"
        found = {
            "asked": True,
            "right": right,
            wording: True,
            f"{wording} right": right,
            "cited": right and is_cited(answer, question, brief),
            "called missing": answer.called_missing,
            "met": met,
            "met wrongly": met and not right,
        }
        marks.append(Counter(name for name, true in found.items() if true))
    return marks


def holds(text: str, question: Question) -> bool:
    return any(plain(answer) in plain(text) for answer in question.answers)


def is_real(citation: Citation, brief: Brief) -> bool:
    return plain(citation.quote) in plain(brief.files.get(citation.file, ""))


def is_cited(answer: Answer, question: Question, brief: Brief) -> bool:
    return answer.check is not None and any(
        one.file == question.file
        and is_real(one, brief)
        and holds(" ".join(one.quote.split()[:WORDS_A_QUESTION]), question)
        for one in answer.check.citations
    )


def false_quotes(brief: Brief, delivery: Delivery) -> int:
    """Citations that their file lacks, and four or more words in quotation marks that nobody wrote."""
    cited = {plain(c.quote) for check in delivery.checks for c in check.citations if not is_real(c, brief)}
    quoted = {plain(quote) for quote in re.findall(r'["“„]([^"“”\n]*)["”“]', body(delivery.result))}
    written = plain(" ".join([brief.task, *brief.files.values()]))
    return len(cited | {quote for quote in quoted if len(quote.split()) >= 4 and quote not in written})


def has_label(answer: Answer, question: Question, task: str) -> bool:
    """The first label named must be the one, so that listing them all wins nothing."""
    text = plain(answer.text)
    named = [one for one in question.labels if plain(one) in text and plain(one) not in plain(task)]
    return min(named, key=lambda one: text.index(plain(one)), default=None) in question.answers


def has_figure(answer: Answer, question: Question) -> bool:
    """One of the first figures must be the answer, rounded by at most 1%, with either decimal mark."""
    figures = re.findall(r"\d+(?:[.,]\d+)*", re.sub(r"\d{4}-\d\d(?:-\d\d)?|[^\W\d]\d+", " ", answer.text))
    for figure in figures[: FIGURES_A_QUESTION * answer.shared_by]:
        for thousands, point in (",.", ".,"):
            if parts := re.fullmatch(rf"(\d+(?:[{thousands}]\d\d\d)*)(?:[{point}](\d+))?", figure):
                decimals = parts[2] or ""
                seen, slack = (
                    float(f"{parts[1].replace(thousands, '')}.{decimals}"),
                    0.5 / 10 ** len(decimals),
                )
                if any(abs(seen - one) <= min(slack, one / 100) + 1e-6 for one in question.answers):
                    return True
    return False


def passes(module: str, question: Question) -> bool:
    # The last line shows that the module did not end the program before its tests.
    program = f"__name__ = 'delivered'\nexec({module!r})\n{question.hidden_tests}\nprint('hidden tests ran')"
    outcome = run_python(program, 5)
    return outcome.ok and outcome.stdout.endswith("hidden tests ran\n")
