"""Mends a project whose own tests fail. A small model is shown only the code that a failing test reaches."""

import ast
import textwrap

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.steps import Steps
from camel_core.checks.tests import check_files
from camel_core.log.events import Check, FileWritten
from camel_core.log.result import fenced
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.material import Asking
from camel_core.patterns.role_play.guided.merging import definitions, merged_into_any
from camel_core.patterns.role_play.guided.modules import defined, names_of, names_used, source_of
from camel_core.text import paragraphs
from camel_core.workspace.projects import their_modules, their_tests

# In characters.
CODE_ROOM = 4000


def modules_of(item: Item) -> dict[str, str]:
    """Gives the person's modules as they are now, those that the item names first."""
    modules = {
        path: item.state.files.get(path, text) for path, text in their_modules(item.spec.files).items()
    }
    return dict(sorted(modules.items(), key=lambda module: module[0] != item.requirement.path))


def is_a_repair(item: Item) -> bool:
    """Whether the item is about code that is there and has tests, and asks for nothing new by name."""
    wanted, modules = item.requirement, modules_of(item)
    has_tests = item.spec.tests or their_tests(item.spec.files)
    known = {name for text in modules.values() for name in defined(text)}
    names_a_new_function = (
        wanted.function and wanted.function not in known and wanted.function in item.guided.request
    )
    names_a_new_file = (
        wanted.path not in modules
        and wanted.path in item.guided.request
        and wanted.path not in their_tests(item.spec.files)
    )
    return bool(modules and has_tests) and not (names_a_new_function or names_a_new_file or wanted.material)


def project_check(item: Item) -> Steps[Check]:
    spec = item.spec
    return (yield from check_files(item.state.files, spec.tests, "", spec.code_timeout, spec.files))


def repair_request(item: Item) -> Steps[Asking]:
    check = yield from project_check(item)
    failures = "\n".join(check.lines[1:3]) if check.passed is False else ""
    tests = {"your tests": item.spec.tests} | their_tests(item.spec.files)
    failing = [
        (text, node)
        for text in tests.values()
        for node in definitions(text)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name in failures
    ][:2]
    wanted = {name for _, node in failing for name in names_used(node)} or set(
        f"{failures} {item.asked}".replace("(", " ").split()
    )
    shown = [
        f"{path}:\n{fenced(text, 'python')}" for path, text in _reached(modules_of(item), wanted).items()
    ]
    cue = item.prompts(
        "guided/repair",
        code=paragraphs(*shown),
        tests=fenced(
            paragraphs(*(textwrap.dedent(source_of(text, node)) for text, node in failing)), "python"
        )
        if failing
        else "",
        failures=failures,
        request=item.asked,
    )
    agent = CAMELAgent(item.prompts("guided/coder_system"), role=item.spec.assistant)
    # It names the fault before it writes, and then it gives one block.
    code = r"/(def|class|import|from|async|@|[A-Z_]+ =)[^`]+/"
    grammar = rf'start: /[^`\s][^\n]{{20,500}}/ "\n\n```python\n" {code} "```"'
    return Asking(agent, cue, Sampling(0, max_tokens=900, grammar=grammar), tools=None)


def _reached(modules: dict[str, str], wanted: set[str]) -> dict[str, str]:
    """Gives, by module, the definitions that these names lead to, while there is room."""
    found: dict[tuple[str, int], str] = {}
    nodes = [
        (path, node) for path, text in modules.items() for node in definitions(text) if not node.col_offset
    ]
    room, seen = CODE_ROOM, set[str]()
    while wanted - seen:
        current, seen = wanted - seen, seen | wanted
        for path, node in nodes:
            methods = (
                {name for inner in node.body for name in names_of(inner)}
                if isinstance(node, ast.ClassDef)
                else set()
            )
            text = source_of(modules[path], node)
            if (
                (methods | set(names_of(node))) & current
                and (path, node.lineno) not in found
                and len(text) <= room
            ):
                found[path, node.lineno], room = text, room - len(text)
                wanted = wanted | names_used(node)
    if not found:
        return {path: text for path, text in modules.items() if (room := room - len(text)) >= 0}
    paths = dict.fromkeys(path for path, _ in found)
    return {path: "\n\n".join(found[place] for place in sorted(found) if place[0] == path) for path in paths}


def apply_repair(item: Item, code: str) -> Steps[Check | None]:
    """Puts unnamed definitions in place, and tests them. Unless more tests pass, they are taken back.

    None if the code changes nothing.
    """
    modules = modules_of(item)
    if not (changed := merged_into_any(modules, code)):
        return None
    before = yield from project_check(item)
    for path, text in changed.items():
        yield from item.write(path, text)
    after = yield from project_check(item)
    if after.passed is False and (before.passed or (after.score or 0) <= (before.score or 0)):
        for path in changed:
            yield FileWritten(path=path, text=modules[path])
        return after.but(
            lines=[f"With that change, {after.lines[0]} So it was taken back.", *after.lines[1:]]
        )
    return after
