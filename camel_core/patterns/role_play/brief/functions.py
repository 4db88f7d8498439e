"""The files and functions that a task asks for."""

import ast
import builtins
import re
import sys

from camel_core.checks.examples import examples_in
from camel_core.log.events import Requirement
from camel_core.log.specs import RolePlaySpec
from camel_core.patterns.act.unfinished import stands_in
from camel_core.patterns.role_play.brief.modules import names_of, source_of
from camel_core.replies.blocks import parsed
from camel_core.replies.code import extract_program
from camel_core.replies.fences import without_blocks
from camel_core.workspace.paths import name_problem
from camel_core.workspace.words import sentences

PATH = re.compile(r"(?<![\w/.-])((?:\w[\w-]*/)*\w[\w-]*\.py)\b")
_SIGNATURE = re.compile(r"(?<![\w.])([A-Za-z_]\w*)\((?:\*{0,2}[A-Za-z_][^()\n]*)?\)")
# As in "the file(s)".
_PLURAL = re.compile(r"(?<!function )[a-z]+\(s\)(?!`|,? (?:returns|gives|which|that|takes|should))")
_MAKING = re.compile(
    r"(?i)\b(?:write|implement|create|make|build|add|fix|complete|fill in|finish|put|need|want|refactor"
    r"|repair|schreib\w*|écri\w+|escrib\w+)\b"
    r"(?! (?:to know|an? (?:summary|report|review|readme|essay|article|guide)))"
)
_PYTHON = re.compile(
    r"(?i)\.py\b|\bin python\b|\bpython[ -](?:function|script|program|module|class|code|package|funktion)"
    r"|\b(?:a|the) function (?:that|which|called|named|`?\w+\()"
    r"|\b(?:script|program)\b.*\w\.(?:csv|json|txt)\b"
)
_OTHER_LANGUAGE = re.compile(
    r"(?i)\b(?:java(?:script)?|typescript|rust|golang|ruby|php|bash|sql|c\+\+|c#)(?!\w)"
)


def stubs_in(task: str) -> dict[str, str]:
    """Each function that has no real body yet, after the imports and constants of its block."""
    stubs = {}
    bare = re.search(r"(?ms)^(?:def|from|import) .*", task)
    for code in re.findall(r"(?ms)^```\w*\n(.*?)^```", task) or [bare[0] if bare else ""]:
        body = tree.body if (tree := parsed(code) or parsed(f"{code.rstrip()}\n    pass")) else []
        is_stub = [isinstance(node, ast.FunctionDef) and all(map(stands_in, node.body)) for node in body]
        given = [
            source_of(code, node)
            for node, stub in zip(body, is_stub, strict=True)
            if not stub and names_of(node)
        ]
        for node in (node for node, stub in zip(body, is_stub, strict=True) if stub):
            stubs[vars(node)["name"]] = "\n\n".join([*given, source_of(code, node)])
    return stubs


def names_a_file_to_write(task: str) -> bool:
    return bool(PATH.search(without_blocks(task)) and _MAKING.search(task))


def code_requirements(spec: RolePlaySpec) -> list[Requirement]:
    """One for each function if the task names some, else one for each file. None if it wants no code."""
    task, stubs = spec.task, stubs_in(spec.task)
    is_asked_for = _MAKING.search(task) and (_PYTHON.search(task) or examples_in(task))
    is_python = "py" in task.lower() or not _OTHER_LANGUAGE.search(task)
    is_wanted = stubs or spec.tests or (is_python and (is_asked_for or spec.task_type == "code"))
    if not is_wanted or spec.programming_language.lower() != "python":
        return []
    if stubs:
        heads = {
            name: re.search(rf"(?s)def ({name}\(.*?):\s*\n", f"{code}\n") for name, code in stubs.items()
        }
        return [
            _code(spec, " ".join(head[1].split()) if head else name, f"def {name}(", stubs[name], name)
            for name, head in heads.items()
        ]
    functions = _described(task)
    if functions and not (extract_program(task) or re.search(r"(?i)\b(?:class|methods?)\b", task)):
        return [_code(spec, text, f"{name}(", function=name) for name, text in functions.items()]
    lines = [
        re.sub(r"^\W*(?:\d+[.)] )?", "", one) for one in sentences(task) if len(set(PATH.findall(one))) == 1
    ]
    files = {
        PATH.findall(one)[0]: one
        for one in reversed(lines)
        if not re.match("test_|.*_test", PATH.findall(one)[0])
    }
    if len(files) > 1 and not files.keys() & {file.name for file in spec.files}:
        return [Requirement(text=text, kind="code", path=path) for path, text in reversed(files.items())]
    return [_code(spec, task, "")]


def _code(spec: RolePlaySpec, text: str, mark: str, material: str = "", function: str = "") -> Requirement:
    """It belongs in the last file named before it, or else in the first, or in what the tests import."""
    named = [
        one for one in PATH.finditer(spec.task) if not (name_problem(one[1]) or one[1].startswith("test"))
    ]
    before = [one[1] for one in named if one.start() < spec.task.find(mark)]
    imported = re.findall(r"(?m)^(?:from|import) (\w+)", spec.tests)
    modules = [f"{name}.py" for name in imported if name not in sys.stdlib_module_names | {"pytest"}]
    path = [
        *PATH.findall(text)[: bool(function)],
        *before[-1:],
        *(one[1] for one in named),
        *modules,
        "main.py",
    ][0]
    return Requirement(text=text, kind="code", material=material, path=path, function=function)


def _described(task: str) -> dict[str, str]:
    """The sentences about each function, from where its signature is first given."""
    described: dict[str, list[str]] = {}
    current: list[str] = []
    # A function's name starts in lower case, and still starts a sentence.
    for sentence in (part for one in sentences(task) for part in re.split(r"(?<=[^.]{3}\.) (?=\w+\()", one)):
        text = re.sub(r"^\s*(?:[-*•]|\d+[.)]) +", "", " ".join(sentence.split()))
        found = _SIGNATURE.finditer(text)
        names = [
            one[1]
            for one in found
            if one[1] not in described
            and not hasattr(builtins, one[1])
            and not _PLURAL.match(text, one.start())
        ]
        if len(names) > 1 and not described:  # "with add(a, b) and half(a)"
            described |= {name: [f"{name}: {text}"] for name in names}
        elif names:
            current = described[names[0]] = [text]
        else:
            about = {one.function for one in examples_in(text)} & described.keys()
            (described[about.pop()] if len(about) == 1 else current).append(text)
    return {name: " ".join(parts) for name, parts in described.items()}


def signature_of(requirement: Requirement) -> str:
    """What a function's definition starts with, as far as the task gives it."""
    given = (one[0] for one in _SIGNATURE.finditer(requirement.text) if one[1] == requirement.function)
    head = f"def {next(given, '')}:"
    return head if parsed(f"{head} pass") else ""
