"""The facts about a function or a file of code: whether it is there, and whether its tests pass."""

from camel_core.cast.steps import Steps
from camel_core.checks import unmet
from camel_core.checks.examples import examples_in
from camel_core.checks.tests import BY_TESTS, NO_CODE, check_files
from camel_core.log.events import Check, FileWritten, Verdict
from camel_core.log.result import literal
from camel_core.log.state import State
from camel_core.patterns.outdated_examples import outdated_examples
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.merging import merged
from camel_core.patterns.role_play.guided.modules import (
    defined,
    stubs_in,
    tests_about,
    without_doctests,
)
from camel_core.patterns.role_play.guided.repairs import apply_repair, is_a_repair, project_check
from camel_core.replies.blocks import blocks_in, parsed
from camel_core.replies.code import extract_files
from camel_core.replies.fences import prose_of, without_blocks
from camel_core.text import decode, paragraphs
from camel_core.workspace.paths import files_by_path
from camel_core.workspace.projects import patch_of, their_tests

TESTED_AGAIN = "Tested again after the later changes to the code."
LEFT_UNCHECKED = "It was unchecked before the later changes to the code, and was not reviewed again."


def module_of(item: Item) -> str:
    """Returns the latest text of the item's file: the agents' version, or else the attached one."""
    path, attached = item.requirement.path, files_by_path(item.spec.files)
    return item.state.files.get(path) or (decode(attached[path].data, path) if path in attached else "")


def tests_for(item: Item) -> str:
    """Returns the person's tests for this item, without those that need code which is still to be written."""
    function, others = item.requirement.function, _other_functions(item)
    if function and others:
        return tests_about(item.spec.tests, function, others - _defined_names(item))
    not_begun = (
        item.state.requirements[at] for at in item.guided.open_items if at not in item.state.verdicts
    )
    is_last_code_item = all(line.kind != "code" or line is item.requirement for line in not_begun)
    return item.spec.tests if is_last_code_item else ""


def is_written(item: Item) -> bool:
    """Whether this item's function was already written, in the answer to an earlier item."""
    text = item.state.files.get(item.requirement.path, "")
    if item.kind != "code" or item.position in item.state.verdicts or is_a_repair(item):
        return False
    return item.requirement.function in defined(text) - set(stubs_in(text))


def _other_functions(item: Item) -> set[str]:
    """Returns the functions that the other items ask for."""
    return {line.function for line in item.state.requirements} - {"", item.requirement.function}


def _defined_names(item: Item) -> set[str]:
    """Returns the names that the agents' files define."""
    return {name for text in item.state.files.values() for name in defined(text)}


def code_facts(item: Item, answer: str) -> Steps[Verdict]:
    """Puts an answer's unnamed code into the item's file, and tests the files."""
    path, function = item.requirement.path, item.requirement.function
    blocks, is_repair = extract_files(answer), is_a_repair(item)
    code = blocks.get("", "")
    if is_repair and not (code or item.made_files):
        code = paragraphs(*(text for name, text in blocks.items() if name.endswith(".py")))
    if code and (function or is_repair) and not parsed(code):  # it would break what is there
        return _verdict(item, unmet(BY_TESTS, item.text, "The code is not valid Python."))
    if is_repair:
        return (yield from _repair_facts(item, answer, code))
    # If the answer also has a named file, its unnamed code is usually just an example of use.
    is_the_solution = function in defined(code) or bool(code and not (function or item.made_files))
    if is_the_solution:
        module = module_of(item)
        shares_its_file = function and (module or _other_functions(item))
        yield from item.write(path, merged(module, code) if shares_its_file else code)
    verdict = yield from run_tests(item)
    explanation = "" if code == answer.strip() else _explanation(item, answer, is_the_solution)
    return verdict.but(section=paragraphs(explanation, verdict.section))


def _explanation(item: Item, answer: str, saved_unnamed_code: bool) -> str:
    """Returns an answer without the code that went into a file, and without lines that only name a file.

    `saved_unnamed_code` says whether its unnamed Python went into one. Other blocks stay, such as a command.
    """

    unnamed = {block.text.strip() for block in blocks_in(answer) if not block.path}

    def is_dropped(part: str) -> bool:
        """Whether to drop a fenced block: it is saved in a file, or is unclosed and would garble the text."""
        is_closed = "\n" in part and part.rstrip().endswith(("```", "~~~"))
        is_unnamed = any(block.text.strip() in unnamed for block in blocks_in(part))
        if not is_closed or not is_unnamed:
            return True
        return saved_unnamed_code and bool(extract_files(part))

    file_names = {name for path in item.made_files for name in (path, path.rpartition("/")[2])}
    text = prose_of(answer, is_dropped)
    lines = zip(text.split("\n"), without_blocks(text).split("\n"), strict=True)
    return "\n".join(line for line, masked in lines if masked.strip("#*`: ") not in file_names).strip()


def _repair_facts(item: Item, answer: str, code: str) -> Steps[Verdict]:
    """Applies an answer's change to the person's project, and runs its tests."""
    should_apply = bool(code) and not item.made_files
    check = (yield from apply_repair(item, code)) if should_apply else None
    check = check or (yield from project_check(item))
    # Tests that passed before are no evidence that anything was done.
    path = item.requirement.path
    its_test_file_is_unchanged = path in their_tests(item.spec.files) and path not in item.state.files
    lacks_a_change = its_test_file_is_unchanged or not patch_of(item.state.files, item.spec.files)
    if lacks_a_change and not item.made_files:
        lines = [f"The answer changes no file. {check.lines[0]}", *check.lines[1:]]
        check = check.but(passed=None if check.passed else check.passed, lines=lines)
    return item.verdict(check, paragraphs(_explanation(item, answer, should_apply), _evidence(check)))


def run_tests(item: Item) -> Steps[Verdict]:
    """Runs the person's tests and examples for the item, and the files' own."""
    requirement, spec, files = item.requirement, item.spec, item.state.files
    if is_a_repair(item):
        return _verdict(item, (yield from project_check(item)))
    if not any(path.endswith(".py") for path in files):
        return _verdict(item, NO_CODE)
    if requirement.path not in files and requirement.path in spec.task:
        return _verdict(item, unmet(BY_TESTS, item.text, f"There is no {requirement.path} yet."))
    if requirement.function and requirement.function not in _defined_names(item) and parsed(module_of(item)):
        problem = f"{requirement.path} does not define {requirement.function}."
        return _verdict(item, unmet(BY_TESTS, item.text, problem))
    # Other items' doctests are skipped, and so are this stub's if all of them will run as its examples.
    skipped, stub = _other_functions(item), requirement.material
    if 0 < stub.count(">>>") <= len(examples_in(stub)):
        skipped.add(requirement.function)
    files = {path: without_doctests(text, skipped) for path, text in files.items()}
    task, later = paragraphs(item.guided.task, stub), item.guided.later_messages
    outdated = yield from outdated_examples(task, later, item.prompts, item.state)
    tests, examples = tests_for(item), _text_with_examples(item)
    check = yield from check_files(files, tests, examples, spec.code_timeout, spec.files, outdated=outdated)
    return _verdict(item, check)


def _text_with_examples(item: Item) -> str:
    """Returns the person's words whose examples are to be run on the item's code."""
    requirement = item.requirement
    if not (requirement.material or _other_functions(item)):
        return item.guided.request
    later = [example for message in item.guided.later_messages for example in examples_in(message)]
    added = [example.text for example in later if example.function == requirement.function]
    return paragraphs(requirement.material or requirement.text, *added)


def tested_again(item: Item, last: Verdict) -> Steps[Verdict]:
    """Tests an item after later changes to the code, and returns its `last` verdict unless that is outdated.

    Passing tests never upgrade a verdict to "met", since that also takes a review.
    """
    retest = yield from run_tests(item)
    check, was_unchecked = retest.check, last.check.passed is None and last.check.source == BY_TESTS
    if check.passed and was_unchecked:
        check = check.but(passed=None, lines=[*check.lines, LEFT_UNCHECKED])
    if check.passed and last.check.passed:  # the review's words were about the code as it was
        earlier = [line for line in last.check.lines if not line.startswith(TESTED_AGAIN)]
        return last.but(check=last.check.but(lines=[f"{TESTED_AGAIN} {check.lines[0]}", *earlier]))
    has_same_summary = check.lines[0] in " ".join(last.check.lines)
    stays_unmet = last.check.passed is False and check.passed is None
    if check.passed or stays_unmet or (has_same_summary and check.passed is last.check.passed):
        return last
    explanation = last.section.rpartition("\n\n")[0]  # its last paragraph is the old evidence
    return last.but(check=check, section=paragraphs(explanation, retest.section))


def _verdict(item: Item, check: Check) -> Verdict:
    """Makes a code item's verdict, whose section names the function or file and its evidence."""
    name = literal(item.requirement.function or item.requirement.path)
    return item.verdict(check, f"**{name}:** {_evidence(check)}").but(title="")


def _evidence(check: Check) -> str:
    """Words a check of code for the result: its tally and, unless it passed, the first reason why not."""
    return literal(" ".join(check.lines[: 1 if check.passed else 2]))


def restore_files(item: Item, verdict: Verdict) -> Steps[None]:
    """Goes back to the files as they were at an earlier try."""
    for path, text in State(item.state.events[: verdict.seq]).files.items():
        if text != item.state.files[path]:
            yield FileWritten(path=path, text=text)
