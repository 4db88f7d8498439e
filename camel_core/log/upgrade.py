"""Brings a log of format 1 up to date, from a store or a file. Its events only gain fields."""

from collections.abc import Iterator, Sequence
from typing import Any

from camel_core.log.events import Call, Ended, Event, Message, Rejected, ToolEvent, ToolResult, ToolStart
from camel_core.log.roles import RoleSpec
from camel_core.log.specs import ActSpec, Spec

FORMAT = 5
# Format 1 did not log which tools are safe to run again.
_REPEATABLE = "calculator convert_units date_time documents run_python set_room_color toxicity web_search"


def upgraded(events: Sequence[Event], spec: Spec, version: int) -> list[Event]:
    """Returns the events in the present format. Format 1 did not say what caused each tool call."""
    if version > 1:
        return list(events)
    added = dict(_action_fields(events, spec.roles) if isinstance(spec, ActSpec) else _call_fields(events))
    for event in events:
        if isinstance(event, ToolStart):
            added.setdefault(event.seq, {})["repeatable"] = event.tool in _REPEATABLE.split()
    return [event.but(**added.get(event.seq, {})) for event in events]


def _call_fields(events: Sequence[Event]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Links tool events to the model calls that asked for them, as pairs of `seq` and new fields."""
    call, open_requests = 0, 0
    for event in events:
        if isinstance(event, Call) and event.is_complete:
            # A critic's verdict, with its key "acceptable", may be followed by a tool that the pattern runs.
            has_other_json = "{" in event.text and "acceptable" not in event.text
            may_ask_in_text = event.speaker == "assistant" or (has_other_json and event.speaker != "judge")
            call = event.seq
            open_requests = len(event.tool_requests) or int(may_ask_in_text)
        elif isinstance(event, Message):
            open_requests = 0
        elif isinstance(event, ToolEvent) and open_requests:
            yield event.seq, {"call": call}
            if isinstance(event, ToolResult):
                open_requests -= 1


def _action_fields(events: Sequence[Event], roles: list[RoleSpec]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Links messages and code runs to the roles' actions, as pairs of `seq` and new fields.

    Each belongs to the first action that fits it, searching on from the last one taken.
    An `actor` is a role's position in `roles`.
    """
    actions = [(actor, role, action) for actor, role in enumerate(roles) for action in role.actions]
    last_actor, last_index, follows_a_repair = 0, -1, False
    for event in events:
        if isinstance(event, Ended):  # the role may start afresh
            last_index = -1
        if not (isinstance(event, Message) or (isinstance(event, ToolResult) and event.tool == "run_python")):
            continue
        # A repair of code is headed "Repair 1", and may belong to the same action as the event before it.
        is_repair = isinstance(event, Message) and event.heading != event.action
        for index, (actor, role, action) in enumerate(actions):
            if isinstance(event, Message):
                fits = (event.role, event.action) == (role.profile, action.name)
            else:
                fits = action.runs_code
            if is_repair or follows_a_repair:
                may_be_next = index >= last_index
            else:
                may_be_next = index > last_index or role.mode == "react"
            if fits and may_be_next and actor >= last_actor:
                last_actor, last_index = actor, index
                yield event.seq, {"actor": actor, "action": action.name}
                break
        follows_a_repair = is_repair


def without_gaps(events: Sequence[Event]) -> list[Event]:
    """Renumbers the events from 0 in their order, and updates the references between them."""
    if all(event.seq == position for position, event in enumerate(events)):
        return list(events)
    positions: dict[int | None, int] = {event.seq: position for position, event in enumerate(events)}
    renumbered = []
    for position, event in enumerate(events):
        changes: dict[str, Any] = {"seq": position}
        if isinstance(event, Rejected | ToolEvent) and event.call is not None:
            changes["call"] = positions.get(event.call, position)
        if isinstance(event, Call):
            parts = [part.but(same_as=positions.get(part.same_as)) for part in event.sent.parts]
            changes["sent"] = event.sent.but(base=positions.get(event.sent.base), parts=parts)
        renumbered.append(event.but(**changes))
    return renumbered
