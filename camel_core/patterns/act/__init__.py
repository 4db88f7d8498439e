"""Roles that take actions (after MetaGPT). In a chain, each role's result is the next one's input."""

from camel_core.cast.files import keep_files, keep_last_files
from camel_core.cast.prompts import check_template
from camel_core.cast.steps import Steps
from camel_core.log.events import Ended, Event, Message, Note, ToolResult
from camel_core.log.roles import RoleSpec
from camel_core.log.specs import ActSpec
from camel_core.log.state import State
from camel_core.patterns.act.acting import Acting, FollowUp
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
    """Takes the next action of the role at work. After a note, the chain starts again."""
    notes = [event for event in state.events if isinstance(event, Note)]
    start = notes[-1].seq if notes else 0
    events = state.events[start:]
    for event in reversed(events):
        if isinstance(event, Ended) and event.reason == "done":
            return event
    yield from keep_last_files(state, "assistant")
    follow_up = FollowUp([note.text for note in notes], _earlier_messages(state.events[:start]))
    outcome = yield from _advance_chain(spec, state, follow_up, _events_by_actor(events))
    if isinstance(outcome, Ended) and outcome.result:  # It may be an earlier version, which did better.
        yield from keep_files(state, outcome.result)
    return outcome


def _advance_chain(
    spec: ActSpec, state: State, follow_up: FollowUp, events_by_actor: dict[int, list[Message | ToolResult]]
) -> Steps[Message | Ended | None]:
    """Has the first unfinished role act. Each earlier role is replayed, to give the next its input."""
    current_actor = max(events_by_actor, default=0)
    outcome, role_input = None, spec.task
    for actor, role in enumerate(spec.roles):
        acting = Acting(spec, state, with_functions(role), actor, role_input, follow_up)
        acting.replay(events_by_actor.get(actor, []))
        if actor >= current_actor:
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


def _earlier_messages(events: list[Event]) -> list[Message]:
    """Returns the messages in order. One that became a run's result is repeated at that run's end.

    That makes it the latest version, which is the one to keep.
    """
    messages: list[Message] = []
    for event in events:
        if isinstance(event, Message):
            messages.append(event)
        elif isinstance(event, Ended):
            messages += [message for message in messages if message.text == event.result][-1:]
    return messages
