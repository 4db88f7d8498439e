"""Holds one plain call to the same files and checks as a guided role-play."""

from camel_core.cast.material import after
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.checks import unmet
from camel_core.checks.review import ask_opinion
from camel_core.checks.tests import check_files
from camel_core.log.attachments import Attachment
from camel_core.log.events import Check, Requirement
from camel_core.log.result import fenced
from camel_core.log.specs import BaseSpec, CompareSpec, RolePlaySpec
from camel_core.log.state import State
from camel_core.patterns.role_play.guided.checklist import plan_task
from camel_core.patterns.role_play.guided.ending import check_rule
from camel_core.patterns.role_play.guided.modules import defined, tests_about, without_doctests
from camel_core.patterns.role_play.guided.review import reviewer_of
from camel_core.patterns.role_play.guided.style import TESTS, Guided
from camel_core.replies.code import extract_files
from camel_core.replies.files import named_files
from camel_core.text import paragraphs
from camel_core.workspace.excerpts import excerpts, rows_of, text_of
from camel_core.workspace.reading import read
from camel_core.workspace.shown import around

MOST_CHARACTERS = 400_000
EXCERPT_CHARACTERS = 4000


def request_of(spec: CompareSpec, prompts: Prompts) -> str:
    """Puts the files, the task, its rules and its tests into one message."""
    texts = paragraphs(*map(_whole, spec.files))
    rules = [line.text for line in spec.requirements if line.kind == "rule" and line != TESTS]
    tests = spec.tests and prompts("guided/tests", tests=fenced(spec.tests, "python"))
    material = texts if len(texts) <= MOST_CHARACTERS else f"{texts[:MOST_CHARACTERS]} […]"
    return after(
        material, paragraphs(spec.task, *(rule for rule in rules if rule not in spec.task), tests), prompts
    )


def checks_of(spec: CompareSpec, reply: str) -> Steps[list[Check]]:
    """Checks the reply against the conversation's checklist or, with no conversation, against a new one."""
    shared = {name: getattr(spec, name) for name in BaseSpec.model_fields}
    given = [line.text for line in spec.requirements]
    role_play = RolePlaySpec.model_construct(
        **shared, assistant=spec.assistant, user="Reviewer", requirements=given, tests=spec.tests
    )
    guided, lines = Guided(role_play, State()), spec.requirements
    if not spec.answer:
        lines = (yield from plan_task(role_play, guided.prompts, spec.task)).items
    checks = []
    for position, line in enumerate(lines):
        if line.kind == "code" or line == TESTS:
            check = yield from _tested(spec, lines, line, reply)
        elif line.kind == "rule":
            check = yield from check_rule(guided, line, reply)
        else:
            check = yield from _reviewed(guided, line, reply, spec.answer_checks[position : position + 1])
        checks.append(check.but(text=line.text))
    return checks


def _reviewed(guided: Guided, line: Requirement, reply: str, theirs: list[Check]) -> Steps[Check]:
    """Has the reply reviewed beside the sources that the conversation or else a search found."""
    prompts, role = guided.prompts, guided.spec.user
    found = [
        f"{cited.query}\n{cited.context}" for check in theirs if check.passed for cited in check.citations
    ]
    material = paragraphs(*found) or excerpts(guided.spec.files, line.text, EXCERPT_CHARACTERS)
    request = prompts("guided/review_request", instruction=line.text, answer=reply)
    opinion = yield from ask_opinion(reviewer_of(guided), after(material, request, prompts), prompts)
    if line.kind == "query" and not found:
        return Check(source=role, passed=None, lines=["No accepted query gives a figure to hold it to."])
    return Check(source=role, passed=opinion.accepts, lines=[opinion.line(role)])


def _tested(spec: CompareSpec, lines: list[Requirement], wanted: Requirement, reply: str) -> Steps[Check]:
    path = wanted.path or next((line.path for line in lines if line.kind == "code"), "main.py")
    files = {name or path: code for name, code in extract_files(reply).items()} | named_files(reply)
    if not wanted.function:
        examples = "" if wanted == TESTS else wanted.text
        return (yield from check_files(files, spec.tests, examples, attachments=spec.files))
    others = {line.function for line in lines} - {"", wanted.function}
    written = {name for text in files.values() for name in defined(text)}
    if wanted.function not in written:
        return unmet("tests", wanted.text, f"The reply has no {wanted.function} that is valid Python.")
    files = {name: without_doctests(text, others) for name, text in files.items()}
    tests = tests_about(spec.tests, wanted.function, others - written)
    return (yield from check_files(files, tests, wanted.material or wanted.text, attachments=spec.files))


def _whole(file: Attachment) -> str:
    sheets = [table for table in read(file).tables if not table.is_in_text]
    return f"{file.name}:\n{paragraphs(text_of(file), *map(rows_of, sheets), *map(around, sheets))}"
