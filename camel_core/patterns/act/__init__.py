"""Roles that take actions (after MetaGPT). In a chain, each role's result is the next one's input."""

from camel_core.cast.files import keep_files, keep_last_files
from camel_core.cast.prompts import check_template, prompts_for
from camel_core.cast.steps import Steps
from camel_core.log.events import Ended, Event, Message, Note, ToolResult
from camel_core.log.roles import RoleSpec
from camel_core.log.specs import ActSpec
from camel_core.log.state import State
from camel_core.patterns.act.acting import Acting
from camel_core.patterns.act.role_files import with_functions


def check(spec: ActSpec) -> None:
    for role in spec.roles:
        check_role(with_functions(role))


def check_role(role: RoleSpec) -> None:
    """Raises InputError if an action's prompt has a placeholder that nothing fills."""
    known = {"input", "previous", "memory", *(action.name for action in role.actions)}
    for action in role.actions:
        check_template(f"The prompt of the action {action.name}", action.prompt, (), known)


def next_turn(spec: ActSpec, state: State) -> Steps[Event | None]:
    """Takes the next action of the role at work. After a note, the chain starts afresh from its result."""
    notes = [event for event in state.events if isinstance(event, Note)]
    start = notes[-1].seq if notes else 0
    events = state.events[start:]
    for event in reversed(events):
        if isinstance(event, Ended) and event.reason == "done":
            return event
    yield from keep_last_files(state, "assistant")
    prompts = prompts_for(spec)
    spec = spec.but(task=prompts.with_notes(spec.task, [note.text for note in notes]))
    earlier_work = _last_work(state.events[:start])
    first_input = prompts("act/earlier", request=spec.task, work=earlier_work) if earlier_work else spec.task
    outcome = yield from _advance_chain(spec, state, first_input, _events_by_actor(events))
    if isinstance(outcome, Ended) and outcome.result:  # It may be an earlier version, which did better.
        yield from keep_files(state, outcome.result)
    return outcome


def _advance_chain(
    spec: ActSpec, state: State, role_input: str, events: dict[int, list[Message | ToolResult]]
) -> Steps[Message | Ended | None]:
    """Has the first unfinished role act. Each earlier role is replayed, to give the next its input."""
    at_work = max(events, default=0)
    outcome = None
    for actor, role in enumerate(spec.roles):
        acting = Acting(spec, state, with_functions(role), actor, role_input, events.get(actor, []))
        if actor >= at_work:
            outcome = yield from acting.next_action()
            if not (isinstance(outcome, Ended) and outcome.reason == "done"):
                break
        role_input = acting.memory[-1].content or role_input
    return outcome


def _events_by_actor(events: list[Event]) -> dict[int, list[Message | ToolResult]]:
    """Groups messages and runs of code by their role. A role that ended on a failed result starts afresh."""
    by_actor: dict[int, list[Message | ToolResult]] = {}
    for event in events:
        if isinstance(event, Message | ToolResult) and event.action:
            by_actor.setdefault(event.actor, []).append(event)
        elif isinstance(event, Ended) and event.result is not None and by_actor:
            by_actor[max(by_actor)] = []
    return by_actor


def _last_work(events: list[Event]) -> str:
    """Returns the latest result, or a later message."""
    for event in reversed(events):
        if isinstance(event, Ended) and event.result:
            return event.result
        if isinstance(event, Message):
            return event.text
    return ""
