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
    if version > 1:
        return list(events)
    causes = dict(_actions(events, spec.roles) if isinstance(spec, ActSpec) else _calls(events))
    for event in events:
        if isinstance(event, ToolStart):
            causes[event.seq] = {**causes.get(event.seq, {}), "repeatable": event.tool in _REPEATABLE.split()}
    return [event.but(**causes[event.seq]) if event.seq in causes else event for event in events]


def _calls(events: Sequence[Event]) -> Iterator[tuple[int, dict[str, Any]]]:
    """A tool event belongs to the reply before it, if that one can have asked for it."""
    asking, left = 0, 0
    for event in events:
        if isinstance(event, Call) and event.whole:
            # A critic's opinion may be followed by a tool that the pattern runs itself.
            may_ask = event.speaker == "assistant" or ("{" in event.text and "acceptable" not in event.text)
            asking, left = event.seq, len(event.tool_requests) or int(may_ask and event.speaker != "judge")
        elif isinstance(event, Message):
            left = 0
        elif isinstance(event, ToolEvent) and left:
            left -= isinstance(event, ToolResult)
            yield event.seq, {"call": asking}


def _actions(events: Sequence[Event], roles: list[RoleSpec]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each message and run of code belongs to the first action, from the last one on, that fits it."""
    actions = [(actor, role, action) for actor, role in enumerate(roles) for action in role.actions]
    actor, at, repairing = 0, -1, False
    for event in events:
        if isinstance(event, Ended):  # the role may start afresh
            at = -1
        if not (isinstance(event, Message) or (isinstance(event, ToolResult) and event.tool == "run_python")):
            continue
        is_repair = isinstance(event, Message) and event.heading != event.action
        for index, (number, role, action) in enumerate(actions):
            said = isinstance(event, Message) and (event.role, event.action) == (role.profile, action.name)
            is_next = index >= at if is_repair or repairing else index > at or role.mode == "react"
            if number >= actor and is_next and (said or (isinstance(event, ToolResult) and action.runs_code)):
                actor, at = number, index
                yield event.seq, {"actor": actor, "action": action.name}
                break
        repairing = is_repair


def without_gaps(events: Sequence[Event]) -> list[Event]:
    """Numbers the events by their order, and mends what refers to them."""
    place = {event.seq: position for position, event in enumerate(events)}

    def moved(event: Event, position: int) -> Event:
        changes: dict[str, Any] = {"seq": position}
        if isinstance(event, Rejected | ToolEvent) and event.call is not None:
            changes["call"] = place.get(event.call, position)
        if isinstance(event, Call):
            parts = [
                part if part.same_as is None else part.but(same_as=place.get(part.same_as))
                for part in event.sent.parts
            ]
            base = None if event.sent.base is None else place.get(event.sent.base)
            changes["sent"] = event.sent.but(base=base, parts=parts)
        return event.but(**changes)

    if all(event.seq == position for position, event in enumerate(events)):
        return list(events)
    return [moved(event, position) for position, event in enumerate(events)]
