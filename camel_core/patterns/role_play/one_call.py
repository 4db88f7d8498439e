"""Holds one plain call to the same files and checks as a guided role-play."""

from itertools import chain, repeat

from camel_core.cast.material import under_material
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.checks import unmet
from camel_core.checks.review import ask_opinion
from camel_core.checks.rules import check_rules
from camel_core.checks.tests import check_files
from camel_core.log.attachments import Attachment
from camel_core.log.events import Check, Requirement
from camel_core.log.result import fenced
from camel_core.log.specs import BaseSpec, CompareSpec, RolePlaySpec
from camel_core.log.state import State
from camel_core.patterns.role_play.guided.checklist import plan_task
from camel_core.patterns.role_play.guided.ending import review_rule
from camel_core.patterns.role_play.guided.modules import defined, tests_about, without_doctests
from camel_core.patterns.role_play.guided.review import reviewer_of
from camel_core.patterns.role_play.guided.style import TESTS, Guided
from camel_core.replies.code import extract_files
from camel_core.replies.files import named_files
from camel_core.text import paragraphs
from camel_core.workspace.excerpts import excerpts, format_rows, text_of
from camel_core.workspace.reading import read
from camel_core.workspace.shown import titles_and_remarks

MAX_CHARACTERS = 400_000
EXCERPT_CHARACTERS = 4000


def request_of(spec: CompareSpec, prompts: Prompts) -> str:
    """Puts the files, the task, its rules and its tests into one message."""
    material = paragraphs(*map(_whole_file, spec.files))
    if len(material) > MAX_CHARACTERS:
        material = f"{material[:MAX_CHARACTERS]} […]"
    rules = [
        requirement.text
        for requirement in spec.requirements
        if requirement.kind == "rule" and requirement != TESTS and requirement.text not in spec.task
    ]
    tests = prompts("guided/tests", tests=fenced(spec.tests, "python")) if spec.tests else ""
    return under_material(material, paragraphs(spec.task, *rules, tests), prompts)


def checks_of(spec: CompareSpec, reply: str) -> Steps[list[Check]]:
    """Checks the reply against the conversation's checklist or, with no conversation, against a new one."""
    role_play = RolePlaySpec.model_construct(
        **{name: getattr(spec, name) for name in BaseSpec.model_fields},
        assistant=spec.assistant,
        user="Reviewer",
        requirements=[requirement.text for requirement in spec.requirements],
        tests=spec.tests,
    )
    guided = Guided(role_play, State())
    checklist = spec.requirements
    if not spec.answer:
        checklist = (yield from plan_task(role_play, guided.prompts, spec.task)).items
    checks = []
    conversations_checks = chain(spec.answer_checks, repeat(None))
    for requirement, conversations_check in zip(checklist, conversations_checks, strict=False):
        if requirement.kind == "code" or requirement == TESTS:
            check = yield from _test_code(spec, checklist, requirement, reply)
        elif requirement.checks and not requirement.is_for_each:  # code cannot tell one reply's answers apart
            check = check_rules(requirement.checks, reply, requirement.text)
        elif requirement.kind == "rule":
            check = yield from review_rule(guided, requirement, reply)
        else:
            check = yield from _review(guided, requirement, reply, _accepted_sources(conversations_check))
        checks.append(check.but(text=requirement.text))
    return checks


def _accepted_sources(check: Check | None) -> str:
    """Returns the queries and passages that the conversation's answer rested on, if it was accepted."""
    if not (check and check.passed):
        return ""
    return paragraphs(*(f"{citation.query}\n{citation.context}" for citation in check.citations))


def _review(guided: Guided, requirement: Requirement, reply: str, sources: str) -> Steps[Check]:
    """Has the reply reviewed beside these sources or, with none, beside what a search finds."""
    prompts, role = guided.prompts, guided.spec.user
    if requirement.kind == "query" and not sources:
        return Check(source=role, passed=None, lines=["No accepted query gives a figure to hold it to."])
    material = sources or excerpts(guided.spec.files, requirement.text, EXCERPT_CHARACTERS)
    request = prompts("guided/review_request", instruction=requirement.text, answer=reply)
    opinion = yield from ask_opinion(reviewer_of(guided), under_material(material, request, prompts), prompts)
    return Check(source=role, passed=opinion.accepts, lines=[opinion.line(role)])


def _test_code(
    spec: CompareSpec, checklist: list[Requirement], wanted: Requirement, reply: str
) -> Steps[Check]:
    """Runs the reply's code against the tests. For one function, only the tests about it count."""
    path = wanted.path or next((item.path for item in checklist if item.kind == "code"), "main.py")
    files = {name or path: code for name, code in extract_files(reply).items()} | named_files(reply)
    if not wanted.function:
        examples = "" if wanted == TESTS else wanted.text
        return (yield from check_files(files, spec.tests, examples, attachments=spec.files))
    written = {name for text in files.values() for name in defined(text)}
    if wanted.function not in written:
        return unmet("tests", wanted.text, f"The reply has no {wanted.function} that is valid Python.")
    other_functions = {item.function for item in checklist} - {"", wanted.function}
    files = {name: without_doctests(text, other_functions) for name, text in files.items()}
    tests = tests_about(spec.tests, wanted.function, other_functions - written)
    return (yield from check_files(files, tests, wanted.material or wanted.text, attachments=spec.files))


def _whole_file(file: Attachment) -> str:
    """Writes out a file's name, its text, and the rows of the tables that are not in that text."""
    sheets = [table for table in read(file).tables if not table.is_in_text]
    contents = paragraphs(text_of(file), *map(format_rows, sheets), *map(titles_and_remarks, sheets))
    return f"{file.name}:\n{contents}"
