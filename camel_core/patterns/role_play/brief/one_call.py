"""Holds one plain call to the same files and checks as a brief."""

import csv
import io
import re

from camel_core.cast.material import after
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.checks import met, queries, quotes, unchecked, unmet
from camel_core.checks.claims import check_claims
from camel_core.checks.old_rules import check_rule
from camel_core.checks.tests import check_files
from camel_core.log.attachments import Attachment
from camel_core.log.events import Check, Requirement
from camel_core.log.result import fenced
from camel_core.log.specs import CompareSpec
from camel_core.patterns.role_play.brief.checklist import TESTS
from camel_core.patterns.role_play.brief.job import MISSING, paragraphs
from camel_core.patterns.role_play.brief.modules import defined, tests_about, without_doctests
from camel_core.replies.code import extract_files
from camel_core.replies.files import named_files
from camel_core.replies.guards.likeness import overlap
from camel_core.text import shorten
from camel_core.tools.query import overview
from camel_core.workspace.excerpts import text_of
from camel_core.workspace.reading import read

MOST_CHARACTERS = 400_000


def request_of(spec: CompareSpec, prompts: Prompts) -> str:
    texts = paragraphs(*(f"{file.name}:\n{_whole(file)}" for file in spec.files))
    added = [
        one.text
        for one in spec.requirements
        if one.kind != "code" and one.text not in spec.task and one != TESTS
    ]
    tests = spec.tests and prompts("brief/tests", tests=fenced(spec.tests, "python"))
    material = texts if len(texts) <= MOST_CHARACTERS else f"{texts[:MOST_CHARACTERS]} […]"
    return after(material, paragraphs(spec.task, *added, tests), prompts)


def _whole(file: Attachment) -> str:
    rows = io.StringIO()
    for table in read(file).tables:
        csv.writer(rows, lineterminator="\n").writerows([[one.heading for one in table.columns], *table.rows])
    return paragraphs(text_of(file), rows.getvalue())


def checks_of(spec: CompareSpec, reply: str) -> Steps[list[Check]]:
    checks, parts = [], _parts(reply, [one.text for one in spec.requirements if one.kind == "question"])
    # With no conversation beside it, a question for the tables has no query to be held to.
    has_tables = any(read(file).tables for file in spec.files)
    alone = [unchecked(queries.BY if has_tables else quotes.BY, "")] * len(spec.requirements)
    for wanted, theirs in zip(spec.requirements, spec.answer_checks or alone, strict=False):
        if wanted.kind == "code" or wanted == TESTS:
            check = yield from _code(spec, wanted, reply)
        elif wanted.kind == "rule":
            check = check_rule(wanted.text, reply)
        elif wanted.kind == "work":
            check = check_claims(wanted.text, reply, spec.task, spec.files, overview(spec.files))[0]
        else:
            check = _answer(spec, wanted.text, parts[wanted.text], theirs)
        checks.append(check.but(text=wanted.text))
    return checks


def _parts(reply: str, questions: list[str]) -> dict[str, list[str]]:
    """The pieces of the reply that may answer each question: by their numbers, or else by their words."""
    numbered = re.split(r"(?m)^[#* ]*\d{1,2}[.)] ", reply)[1:]
    if len(numbered) == len(questions):
        return {question: [part] for question, part in zip(questions, numbered, strict=True)}
    pieces = [one for one in [*reply.split("\n"), *reply.split("\n\n")] if one.strip()]
    return {one: [piece for piece in pieces if overlap(one, piece) or not questions[1:]] for one in questions}


def _answer(spec: CompareSpec, question: str, parts: list[str], theirs: Check) -> Check:
    parts = [part.replace(question, " ") for part in parts]
    if not parts or all(map(quotes.admits_a_gap, parts)):
        return unmet(quotes.BY, question, MISSING if parts else "The reply does not answer it.")
    if theirs.source != queries.BY:
        checks = [quotes.check_answer(question, part, spec.files) for part in parts]
        return max(checks, key=lambda check: [False, None, True].index(check.passed))
    if not theirs.passed:
        return unchecked(queries.BY, question, "No accepted query gives a figure to hold it to.")
    rows, said = theirs.citations[0].context, " ".join(parts)
    cells = [cell for line in rows.split("\n")[1:] for cell in line.split(" | ")]
    evidence = f"The conversation's query gave: {shorten(rows, 200)}"
    is_right = queries.gives_rows(said, cells)
    return (met if is_right else unmet)(queries.BY, question, evidence).but(citations=theirs.citations)


def _code(spec: CompareSpec, wanted: Requirement, reply: str) -> Steps[Check]:
    path = next((one.path for one in spec.requirements if one.path), "main.py")
    files = {name or wanted.path or path: code for name, code in extract_files(reply).items()} | named_files(
        reply
    )
    others = {one.function for one in spec.requirements} - {"", wanted.function}
    if not wanted.function:
        task = "" if wanted == TESTS else wanted.text
        return (yield from check_files(files, spec.tests, task, attachments=spec.files))
    written = {name for text in files.values() for name in defined(text)}
    if wanted.function not in written:
        return unmet("tests", wanted.text, f"The reply has no {wanted.function} that is valid Python.")
    files = {name: without_doctests(text, others) for name, text in files.items()}
    tests = tests_about(spec.tests, wanted.function, others - written)
    return (yield from check_files(files, tests, wanted.material or wanted.text, attachments=spec.files))
