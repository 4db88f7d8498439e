"""Mends a project whose own tests fail. A small model is shown only the code that a failing test reaches."""

import ast
import re
import textwrap
from collections.abc import Mapping, Sequence
from itertools import accumulate

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.steps import Steps
from camel_core.checks.tests import check_files
from camel_core.log.attachments import Attachment
from camel_core.log.events import Check, FileWritten
from camel_core.log.result import fenced
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.material import Asking
from camel_core.patterns.role_play.guided.merging import definitions, merged_into_any
from camel_core.patterns.role_play.guided.modules import defined, names_of, names_used, source_of
from camel_core.replies.blocks import body_of, parsed
from camel_core.text import paragraphs
from camel_core.workspace.paths import files_by_path
from camel_core.workspace.projects import their_modules, their_tests

# In characters.
CODE_ROOM = 4000
_CODE = r"/(def|class|import|from|async|@|[A-Z_]+ =)[^`]+/"
# It names the fault before it writes, and then it gives one block.
_A_REASON_AND_CODE = Sampling(
    0, 900, grammar=rf'start: /[^`\s][^\n]{{20,500}}/ "\n\n```python\n" {_CODE} "```"'
)


def modules_of(item: Item) -> dict[str, str]:
    """Gives the person's modules as they are now, those that the item names first."""
    modules = {
        path: item.state.files.get(path, text) for path, text in their_modules(item.spec.files).items()
    }
    return dict(sorted(modules.items(), key=lambda module: module[0] != item.requirement.path))


def is_a_repair(item: Item) -> bool:
    """Whether the item is about code that is there and has tests, and asks for nothing new by name."""
    requirement, modules = item.requirement, modules_of(item)
    has_tests = item.spec.tests or their_tests(item.spec.files)
    known = {name for text in modules.values() for name in defined(text)}
    if not (modules and has_tests) or requirement.material:
        return False
    function, path, request = requirement.function, requirement.path, item.guided.request
    names_a_new_function = function and function in request and function not in known
    names_a_new_file = path in request and path not in modules and path not in their_tests(item.spec.files)
    return not (names_a_new_function or names_a_new_file)


def project_check(item: Item) -> Steps[Check]:
    """Runs the project's tests on the files as they are now.

    The person's tests run as they wrote them. Where they were added to, or the checklist has them changed,
    the new ones run too. If only the new ones pass, they prove little, so that is left unchecked.
    """
    spec, files, lines = item.spec, item.state.files, item.state.requirements
    test_files = their_tests(spec.files)
    to_change = [
        path for path in test_files if any(line.kind == "code" and line.path == path for line in lines)
    ]
    added_to = [path for path in tests_added_to(spec.files, files) if path not in to_change]
    without_edited_tests = {path: text for path, text in files.items() if path not in to_change + added_to}
    as_written = yield from check_files(without_edited_tests, spec.tests, "", spec.code_timeout, spec.files)
    changed = [path for path in to_change if files.get(path, test_files[path]) != test_files[path]]
    if as_written.passed:
        changed += added_to
    later_paths = {lines[at].path for at in item.guided.open_items if at != item.position}
    # Tests that a later item is to change may fail on the code that was asked for.
    set_aside = [path for path in to_change if path in later_paths and as_written.passed is False]
    if not (changed or set_aside):
        return as_written
    # An attached test file always runs as the person wrote it, so it is left out for the new one to run.
    attachments = [
        file for path, file in files_by_path(spec.files).items() if path not in changed + set_aside
    ]
    with_changes = yield from check_files(files, spec.tests, "", spec.code_timeout, attachments)
    if with_changes.passed is False or (changed and not with_changes.passed):
        return with_changes
    return _with_the_changed_tests(as_written, ", ".join(changed))


def tests_added_to(attachments: Sequence[Attachment], files: Mapping[str, str]) -> list[str]:
    """Lists the person's test files to which the agents' `files` only add lines."""
    return [path for path, text in their_tests(attachments).items() if _adds_lines(text, files.get(path, ""))]


def _adds_lines(original: str, version: str) -> bool:
    """Whether a version of a file has more lines than the original, and all of the original's in order."""
    old, new = original.splitlines(), version.splitlines()
    remaining = iter(new)
    return len(new) > len(old) and all(line in remaining for line in old)


def _with_the_changed_tests(as_written: Check, changed_files: str) -> Check:
    """Adds a line about the changed tests, which pass, to the check of the person's original ones.

    `changed_files` is empty if the failing tests were only set aside, for a later item to change.
    """
    if not changed_files:
        why = "Your tests fail as you wrote them, and are still to be changed."
        return as_written.but(passed=None, lines=[why, *as_written.lines])
    if as_written.passed:
        return as_written.but(
            lines=[f"{as_written.lines[0]} The changed {changed_files} passes too.", *as_written.lines[1:]]
        )
    doubt = f"The tests pass only with the agents' changes to {changed_files}. Read those changes."
    return as_written.but(passed=None, lines=[doubt, *as_written.lines])


def repair_request(item: Item) -> Steps[Asking]:
    """Asks for the functions that must change, with the failing tests if there are any."""
    check = yield from project_check(item)
    failures = "\n".join(check.lines[1:3]) if check.passed is False else ""
    tests = _tests_named_in(failures, item)
    names = {name for test in tests for name in names_used(ast.parse(test))}
    names = names or set(re.findall(r"\w+", f"{failures} {item.asked}"))
    reached = _definitions_used_by(modules_of(item), names)
    code = paragraphs(*(f"{path}:\n{fenced(text, 'python')}" for path, text in reached.items()))
    if failures:
        shown = fenced(paragraphs(*tests), "python") if tests else ""
        cue = item.prompts("guided/repair", code=code, tests=shown, failures=failures, request=item.cue)
    else:
        cue = item.prompts("guided/change", code=code, request=item.cue)
    agent = CAMELAgent(item.prompts("guided/coder_system"), role=item.spec.assistant)
    return Asking(agent, cue, _A_REASON_AND_CODE, tools=None)


def _tests_named_in(failures: str, item: Item) -> list[str]:
    """Gives the source of each of the person's test functions that the failures name."""
    named, sources = set(re.findall(r"\btest\w*", failures)), []
    for text in [item.spec.tests, *their_tests(item.spec.files).values()]:
        failing = (node for node in definitions(text) if named.intersection(names_of(node)))
        sources += [textwrap.dedent(source_of(text, node)) for node in failing]
    return [source for source in sources if parsed(source)][:2]


def _definitions_used_by(modules: dict[str, str], names: set[str]) -> dict[str, str]:
    """Returns by module the definitions that these names use, directly or not, up to CODE_ROOM characters."""
    unvisited = [(path, node) for path, text in modules.items() for node in body_of(text) if names_of(node)]
    found: dict[str, list[ast.stmt]] = {}
    room = CODE_ROOM
    while referenced := [(path, node) for path, node in unvisited if _names_defined(node) & names]:
        unvisited = [definition for definition in unvisited if definition not in referenced]
        for path, node in referenced:
            if (length := len(source_of(modules[path], node))) <= room:
                found.setdefault(path, []).append(node)
                names, room = names | names_used(node), room - length
    if not found:  # as many whole modules as fit
        totals = accumulate(map(len, modules.values()))
        return dict(module for module, total in zip(modules.items(), totals, strict=True) if total <= room)
    for nodes in found.values():
        nodes.sort(key=lambda node: node.lineno)
    return {
        path: paragraphs(*(source_of(modules[path], node) for node in nodes)) for path, nodes in found.items()
    }


def _names_defined(node: ast.stmt) -> set[str]:
    """Gives a definition's name and, for a class, those of its methods."""
    inner = node.body if isinstance(node, ast.ClassDef) else []
    return {
        name for definition in [node, *inner] for name in names_of(definition) if not name.startswith("__")
    }


def apply_repair(item: Item, code: str) -> Steps[Check | None]:
    """Merges code into the person's modules and tests them. If they fail and are no better, it is undone.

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
        summary, *details = after.lines
        return after.but(lines=[f"With that change, {summary} So it was taken back.", *details])
    return after
