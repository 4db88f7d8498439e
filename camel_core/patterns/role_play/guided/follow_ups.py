"""Keeps the checklist in step with what the person says or changes later."""

from camel_core.cast.material import with_material
from camel_core.cast.steps import Steps, takes_small_steps
from camel_core.log.attachments import files_named
from camel_core.log.events import Notice, Question, Required, Requirement
from camel_core.log.result import without_marks
from camel_core.patterns.role_play.guided.checklist import (
    LONGEST_LINE_SHOWN,
    UNREADABLE,
    as_one_item,
    as_shown,
    checklist_changes,
    line_for_requirement,
)
from camel_core.patterns.role_play.guided.follow_up_corrections import correct_follow_up, lines_to_redo
from camel_core.patterns.role_play.guided.outdated import (
    made_from_a_replaced_file,
    outdated_lines,
    take_over_replaced_files,
)
from camel_core.patterns.role_play.guided.plan_corrections import confirm_removals
from camel_core.patterns.role_play.guided.plan_schema import Plan
from camel_core.patterns.role_play.guided.planner import as_item, ask_planner
from camel_core.patterns.role_play.guided.style import LOOKUPS, TESTS, Guided
from camel_core.replies.guards.likeness import same
from camel_core.replies.lists import numbered
from camel_core.text import paragraphs, shorten
from camel_core.workspace.reading import read


def follow_up(guided: Guided) -> Steps[Required | None]:
    """Plans what the person has sent since the last plan: messages, requirements and tests."""
    spec, state = guided.spec, guided.state
    if notes := [note for note in guided.notes if note.seq > guided.plans[-1].seq]:
        # The words that came with a file are the request. That it was added is only their context.
        message = paragraphs(*(note.text for note in notes if not note.names_files))
        added = paragraphs(*(note.text for note in notes if note.names_files))
        yield from take_over_replaced_files(guided)
        if not message and (outdated := made_from_a_replaced_file(guided)):
            return Required(items=[], revised=outdated, follows_up=True)
        context = paragraphs(added if message else "", (yield from _new_documents(guided, added)))
        return (yield from _plan_message(guided, message or added, context))
    if spec.tests and TESTS not in state.requirements and not spec.review:
        return Required(items=[TESTS], follows_up=True)
    # What the person struck from the checklist is in the question that showed it.
    shown = [event.text for event in state.events if isinstance(event, Question) and event.text]
    for text in spec.requirements:
        was_shown = any(as_shown(text) in as_shown(checklist) for checklist in shown)
        if not was_shown and text not in _texts_planned(guided):
            return (yield from _plan_requirement(guided, text))
    if not guided.open_items and (outdated := outdated_lines(guided)):
        return Required(items=[], revised=outdated, follows_up=True)
    return None


def _new_documents(guided: Guided, note: str) -> Steps[str]:
    """Shows a larger planner the documents that a note names, to tell which answers they change."""
    documents = [file for file in files_named(guided.spec.files, note) if read(file).sections]
    if not documents or (yield from takes_small_steps("planner")):
        return ""
    request = guided.prompts("guided/plan_new_files")
    return (yield from with_material(request, documents, guided.prompts, "planner", about=guided.request))


def _texts_planned(guided: Guided) -> set[str]:
    """Returns every text that the checklist has had, except those replaced by one of `spec.requirements`."""
    texts_by_position: dict[int, set[str]] = {}
    for plan in guided.plans:
        for position, line in [*enumerate(plan.items, start=len(texts_by_position)), *plan.revised.items()]:
            earlier = set() if line.is_a_setting else texts_by_position.get(position, set())
            texts_by_position[position] = earlier | {line.text}
    return set().union(*texts_by_position.values())


def _plan_requirement(guided: Guided, text: str) -> Steps[Required]:
    """Adds a requirement to the checklist, or puts it in the place of the one that was reworded."""
    spec, lines = guided.spec, guided.state.requirements
    line = yield from line_for_requirement(spec, guided.prompts, text, lines)
    line = line.but(is_a_setting=True)
    to_redo = _to_redo(guided, line) if line.kind == "rule" and not guided.open_items else {}
    for position, earlier in enumerate(lines):
        # A line that came from the settings, and is no longer in them, is the old wording.
        if earlier.is_a_setting and earlier.text not in spec.requirements:
            return Required(items=[], revised=to_redo | {position: line}, follows_up=True)
    return Required(items=[line], revised=to_redo, follows_up=True)


def _to_redo(guided: Guided, rule: Requirement) -> dict[int, Requirement]:
    """Returns by position the items to do again for a new rule: the last work, or answers that break it."""
    lines, verdicts = guided.state.requirements, guided.state.verdicts
    scope = [position for position in guided.scope_of(rule) if position in verdicts]
    # These were turned down under the earlier wording.
    failed_a_rule = {
        position: lines[position] for position in scope if verdicts[position].check.source == "rules"
    }
    if work := _last_work(guided, rule.text):
        return failed_a_rule | work
    is_broken = rule.checks and not guided.check_by_code(rule).passed
    return {position: lines[position] for position in scope} if is_broken else failed_a_rule


def _plan_message(guided: Guided, message: str, context: str) -> Steps[Required]:
    """Plans a later message. If it adds no item, it applies to the open items, or else to the last work."""
    state = guided.state
    so_far = paragraphs(_so_far(guided), context)
    plan = yield from ask_planner(guided.spec, guided.prompts, message, so_far, state.assumptions)
    if not plan:
        yield Notice(text=UNREADABLE)
        return Required(items=[as_one_item(message)], follows_up=True)
    answered: set[int] = set()
    if (yield from takes_small_steps("planner")):
        yield from correct_follow_up(plan, message, guided)
        if redone := (yield from lines_to_redo(plan, message, guided)):
            return Required(items=[], revised=redone, follows_up=True)
        # A small planner mistakes any new question for a correction of the last one.
        answered = {
            position
            for position, verdict in state.verdicts.items()
            if state.requirements[position].kind in LOOKUPS and verdict.check.passed is not False
        }
    yield from confirm_removals(plan, message, guided.prompts)
    withdrawn = _withdrawn_lines(plan, guided)
    if plan.asks == "nothing" and not (plan.items or plan.corrected):
        return Required(items=[], revised=withdrawn, follows_up=True)
    work_to_redo = {} if plan.items or guided.open_items or withdrawn else _last_work(guided, message)
    scope = guided.open_items or list(work_to_redo)
    changes = yield from checklist_changes(
        guided.spec, guided.prompts, plan, message, state.requirements, answered, scope
    )
    if not (plan.items or guided.open_items or work_to_redo or withdrawn):
        changes = changes.but(items=[*changes.items, as_one_item(message)])
    corrected = [text for text in state.assumptions if any(same(text, named) for named in plan.corrected)]
    return changes.but(
        revised=withdrawn | changes.revised | work_to_redo, corrected=corrected, follows_up=True
    )


def _withdrawn_lines(plan: Plan, guided: Guided) -> dict[int, Requirement]:
    """Returns by position the lines that a plan withdraws, with the rules that held only for those.

    Code and cleanings stay, since other items rest on their files. Items that failed a rule together
    with a withdrawn one are returned unchanged, so that they are done again.
    """
    lines = dict(enumerate(guided.state.requirements))
    replaced = {item.replaces for item in plan.items}
    named = {number - 1 for number in plan.withdrawn if number - 1 in lines and number not in replaced}
    named = {at for at in named if lines[at].kind not in ("code", "clean") and lines[at] != TESTS}
    gone = named | {at for at, line in lines.items() if line.kind == "withdrawn"}
    orphaned_rules = {
        at for at, line in lines.items() if line.kind == "rule" and line.about and gone >= set(line.about)
    }
    withdrawn = {at: lines[at].but(kind="withdrawn") for at in sorted(named | orphaned_rules)}
    to_redo = {at: lines[at] for at in _failed_together_with(named, guided) - gone}
    return to_redo | withdrawn


def _failed_together_with(withdrawn: set[int], guided: Guided) -> set[int]:
    """Returns the items that failed a rule which counted their answers together with a withdrawn item's."""
    state, sharing = guided.state, set[int]()
    for line in state.requirements:
        if line.kind == "rule" and line.checks and not line.is_for_each:
            scope = guided.scope_of(line)
            sharing.update(scope if withdrawn.intersection(scope) else [])
    return {at for at in sharing & state.verdicts.keys() if state.verdicts[at].check.source == "rules"}


def _last_work(guided: Guided, message: str) -> dict[int, Requirement]:
    """Returns the last item that is no lookup, by its position, with the message as its new instruction."""
    for position, line in reversed(list(enumerate(guided.state.requirements))):
        if line.kind in ("work", "summary", "chart", "clean", "code"):
            return {position: line.but(instruction=message)}
    return {}


def redo_for_broken_rules(guided: Guided) -> Required | None:
    """Reopens the last piece of work that each unmet rule holds for. None if there is no such work."""
    lines, again = guided.state.requirements, {}
    for position, verdict in guided.state.verdicts.items():
        rule = lines[position]
        if rule.kind != "rule" or rule == TESTS or verdict.check.passed is not False:
            continue
        if work := [at for at in guided.scope_of(rule) if lines[at].kind not in LOOKUPS]:
            again[work[-1]] = lines[work[-1]].but(instruction=paragraphs(rule.text, *verdict.check.lines[:1]))
    return Required(items=[], revised=again) if again else None


def further_steps(guided: Guided) -> Steps[Required]:
    """Plans more for a finished run that is to go on. There may be nothing to add."""
    message = guided.prompts("guided/go_on")
    plan = yield from ask_planner(guided.spec, guided.prompts, message, _so_far(guided))
    known = {line.text for line in guided.state.requirements}
    items = [as_item(planned, message) for planned in plan.items if planned.text not in known] if plan else []
    return Required(items=items)


def _so_far(guided: Guided) -> str:
    """Sets the checklist out for the planner, with the answers and the assumptions so far."""
    state, lines = guided.state, []
    for position, requirement in enumerate(state.requirements):
        line = shorten(requirement.text, LONGEST_LINE_SHOWN)
        if not requirement.is_an_item:
            line = f"{requirement.kind.title()}: {line}"
        elif requirement.kind == "code":
            line += f" (in {requirement.path})"
        elif verdict := state.verdicts.get(position):
            is_a_failed_lookup = requirement.kind in LOOKUPS and verdict.check.passed is False
            answer = (is_a_failed_lookup and verdict.remark) or without_marks(verdict.section)
            line += f" Answer: {shorten(answer, LONGEST_LINE_SHOWN)}"
        lines.append(line)
    checklist = numbered(lines)
    if state.requirements[0].text != guided.task:
        checklist = f"For the task: {shorten(guided.task, 1000)}\n{checklist}"
    so_far = guided.prompts("guided/plan_so_far", checklist=checklist)
    if state.assumptions:
        so_far += "\n" + guided.prompts("guided/plan_assumed", facts="\n".join(state.assumptions))
    return so_far
