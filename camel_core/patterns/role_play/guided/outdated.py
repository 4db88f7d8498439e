"""Finds the finished items that later work has made wrong, so that they are done again."""

from collections.abc import Iterable

from camel_core.cast.steps import Steps
from camel_core.checks.figures import figures_not_in
from camel_core.log.attachments import Attachment, replacements_named
from camel_core.log.events import Event, FileWritten, Requirement, Verdict
from camel_core.log.result import without_marks
from camel_core.patterns.role_play.guided.style import LOOKUPS, Guided
from camel_core.workspace.cleaned import changes_path, is_outdated
from camel_core.workspace.paths import files_by_path
from camel_core.workspace.projects import original_of


def outdated_lines(guided: Guided) -> dict[int, Requirement]:
    """Returns by position the checklist items whose inputs have changed, and that must be done again.

    Those that read a changed file come first. Writing that quotes their figures is returned on a later call.
    """
    return (
        made_from_a_replaced_file(guided)
        or _unanswered_before_a_new_file(guided)
        or _made_before_a_further_cleaning(guided)
        or _texts_with_a_withdrawn_chart(guided) | _texts_with_replaced_figures(guided)
    )


def made_from_a_replaced_file(guided: Guided) -> dict[int, Requirement]:
    """Returns the items that may have drawn on a file which the person has replaced since."""
    state, files, outdated = guided.state, guided.spec.files, {}
    for position, verdict in state.verdicts.items():
        line, replaced = state.requirements[position], _replaced_since(verdict.seq, guided)
        if not (replaced and line.is_an_item):
            continue
        cited = {citation.file for citation in verdict.check.citations}
        if line.kind == "clean" and changes_path(line.path) in state.files:
            is_affected = is_outdated(line.path, state.files, files)
        elif line.kind in LOOKUPS and cited:
            is_affected = any(file.name in cited for file in replaced)
        else:  # a text, a chart or code can use a file without citing it
            is_affected = True
        if is_affected:
            outdated[position] = line
    return outdated


def take_over_replaced_files(guided: Guided) -> Steps[None]:
    """Puts the person's new version of a file in the place of the agents' copy of the old one."""
    state = guided.state
    for path, file in files_by_path(guided.spec.files).items():
        is_newer = path in state.files and file in _replaced_since(state.versions[path][-1].seq, guided)
        if is_newer and (text := original_of(path, guided.spec.files)) is not None:
            yield FileWritten(path=path, text=text)


def _replaced_since(seq: int, guided: Guided) -> list[Attachment]:
    """Returns the files of which the person has given a new version after this place in the log."""
    later = [note.text for note in guided.notes if note.names_files and note.seq > seq]
    return [file for text in later for file in replacements_named(guided.spec.files, text)]


def _unanswered_before_a_new_file(guided: Guided) -> dict[int, Requirement]:
    """Returns the questions that went unmet before the person last gave a file, which may answer them."""
    given_at = max((note.seq for note in guided.notes if note.names_files), default=0)
    lines = guided.state.requirements
    return {
        position: lines[position]
        for position, verdict in guided.state.verdicts.items()
        if lines[position].kind in LOOKUPS and verdict.check.passed is False and verdict.seq < given_at
    }


def _made_before_a_further_cleaning(guided: Guided) -> dict[int, Requirement]:
    """Returns the items that read a cleaned table which has been cleaned again since."""
    state, lines = guided.state, guided.state.requirements
    paths = {line.path for line in lines if line.kind == "clean"}
    written = [version.seq for path in paths for version in state.versions.get(path, [])]
    outdated = {}
    for position, verdict in state.verdicts.items():
        if not (written and min(written) < verdict.seq < max(written)):
            continue
        line = lines[position]
        if line.kind in ("query", "chart"):
            outdated[position] = line
        elif line.kind == "work" and any(citation.query for citation in verdict.check.citations):
            outdated[position] = line.but(instruction=guided.prompts("guided/table_changed"))
    return outdated


def _texts_with_a_withdrawn_chart(guided: Guided) -> dict[int, Requirement]:
    """Returns the documents that show a chart which was withdrawn after they were written."""
    state, outdated = guided.state, {}
    for plan in guided.plans:
        charts = [line.path for line in plan.revised.values() if line.kind == "withdrawn" and line.path]
        for position, verdict in state.verdicts.items():
            line = state.requirements[position]
            text = state.files.get(line.path, verdict.section) if line.kind == "work" else ""
            if verdict.seq < plan.seq and any(f"]({path})" in text for path in charts):
                outdated[position] = line.but(instruction=guided.prompts("guided/chart_withdrawn"))
    return outdated


def _texts_with_replaced_figures(guided: Guided) -> dict[int, Requirement]:
    """Returns the texts with a figure that an answer gave when they were written, and none gives now."""
    state, outdated = guided.state, {}
    answers_now = _answers(guided, state.events)
    for position, verdict in state.verdicts.items():
        line, text = state.requirements[position], without_marks(verdict.section)
        if line.kind != "work":
            continue
        unsourced_then = figures_not_in(text, _answers(guided, state.events[: verdict.seq]))
        unsourced_now = figures_not_in(text, answers_now)
        if replaced := [figure for figure in unsourced_now if figure not in unsourced_then]:
            instruction = guided.prompts("guided/figures_changed", figures="; ".join(replaced))
            outdated[position] = line.but(instruction=instruction)
    return outdated


def _answers(guided: Guided, events: Iterable[Event]) -> list[str]:
    """Returns the last answer among the events to each question and query."""
    last = {event.item: event for event in events if isinstance(event, Verdict) and event.settled}
    lines = guided.state.requirements
    return [without_marks(verdict.section) for at, verdict in last.items() if lines[at].kind in LOOKUPS]
