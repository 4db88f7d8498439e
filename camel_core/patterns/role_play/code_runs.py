"""Running the code in a role-play's solutions, and telling the AI user what came of it."""

from camel_core.cast.files import keep_files
from camel_core.cast.steps import Steps, UseTool
from camel_core.checks.tests import check_of
from camel_core.log.events import ToolResult
from camel_core.log.state import Turn
from camel_core.patterns.role_play.styles import Style
from camel_core.replies.code import extract_files
from camel_core.replies.guards.labels import Labels
from camel_core.tools.python import testing_tool
from camel_core.workspace.folder import Workspace

# How much of the end of a run's output the AI user is shown.
OUTPUT_CHARACTERS = 1500
_OUTCOMES = {
    "met": "passed its own tests",
    "unmet": "failed",
    "unchecked": "gave no error, but is not proven",
}


def save_and_run_solution(style: Style) -> Steps[None]:
    """Saves the latest solution's files and, if the spec asks for that, runs its code once."""
    spec, solution = style.spec, style.dialogue[-1]
    body = Labels().body(solution.message.text)
    yield from keep_files(style.state, body)
    if not spec.run_code or _code_runs([solution]):
        return
    blocks = extract_files(body)
    if not blocks:
        return
    files = style.state.files
    program = {path: code for path, code in files.items() if path.endswith(".py")}
    # Beside named files, code with no name is mostly a trial of them, which a revision may outdate.
    if unnamed := [code for path, code in blocks.items() if path not in files]:
        program["code"] = "\n".join(filter(None, [_last_working_code(style), *unnamed]))
    yield UseTool(testing_tool(spec.code_timeout, Workspace(lambda: files, spec.files)), program)


def reports_on_code(style: Style, solution: Turn) -> list[str]:
    """Returns what the AI user is told about each run of a solution's code."""
    reports = []
    for run in _code_runs([solution]):
        outcome, output = _OUTCOMES[check_of(run).status], run.output[-OUTPUT_CHARACTERS:]
        reports.append(style.prompts("role_play/code_outcome", outcome=outcome, output=output))
    return reports


def caveat_on_done(style: Style) -> str:
    """Returns the caveat for the AI user's "done": that it is unchecked, and how the last code run went."""
    runs = _code_runs(style.dialogue)
    if not runs:
        return "Nothing has checked that."
    check = check_of(runs[-1])
    opening = "But the" if check.passed is False else "Nothing has checked that. The"
    return f"{opening} last code that was run {_OUTCOMES[check.status]}. {check.lines[0]}"


def _last_working_code(style: Style) -> str:
    """Returns the unnamed code of the last run that did not fail, which new code may build on."""
    working = [run for run in _code_runs(style.dialogue) if run.ok]
    return str(working[-1].arguments.get("code", "")) if working else ""


def _code_runs(turns: list[Turn]) -> list[ToolResult]:
    return [outcome for turn in turns for outcome in turn.outcomes if isinstance(outcome, ToolResult)]
