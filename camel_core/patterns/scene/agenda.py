"""One point a round, so that each speaker has something new to bring. A small model always gets some."""

from camel_core.cast.agent import agent_from
from camel_core.cast.material import with_material
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import try_to_speak
from camel_core.cast.steps import Steps
from camel_core.log.events import Checklist, Event
from camel_core.log.specs import BaseSpec
from camel_core.log.state import State
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import new_items, read_list
from camel_core.replies.lists import numbered

TITLE = "Agenda"
MOST_AT_ONCE = 8
_POINT = r"/[^\s\d*#:.\-\"'(\[][^\n*:.!?。]{5,50}/"


def point_of(agenda: Checklist | None, turn: int) -> str:
    return agenda.items[turn - 1] if agenda and 0 < turn <= len(agenda.items) else ""


def before_turn(
    spec: BaseSpec, state: State, prompts: Prompts, turn: int, plans: bool
) -> Steps[Event | None]:
    """A tick for the turns before, or, where it `plans`, more points. None if the agenda is up to date."""
    agenda, last = state.checklist or Checklist(title=TITLE, items=[]), state.history[-1:]
    is_just_planned = bool(last) and last[0].message.speaker == "planner"
    if is_just_planned and not last[0].outcomes:
        return agenda.but(items=agenda.items + new_items(last[0], agenda.items))
    if agenda.done < (done := min(turn - 1, len(agenda.items))):
        return agenda.but(done=done)
    if not plans or is_just_planned or not len(agenda.items) < turn <= spec.turns:
        return None
    count, start = min(max(spec.turns - len(agenda.items), 2), MOST_AT_ONCE), len(agenda.items) + 1
    # It is told no background, as everyone hears its points.
    planner = agent_from(prompts, "scene/planner", "planner", "Planner", "scene/planner_examples")
    request = prompts("scene/points", cast=spec.title)
    request += "\n\n" + prompts("scene/more_points", points=numbered(agenda.items)) if agenda.items else ""
    request = yield from with_material(request, spec.files, prompts, "planner", about=spec.task)
    rest = " ".join(f'"\\n{number}." " " POINT' for number in range(start + 1, start + count))
    grammar = f'start: " " POINT {rest} "\\n"\nPOINT: {_POINT}'
    sampling = Sampling(0.3, prefill=f"{start}.", grammar=grammar, fresh=True, max_tokens=30 * count)
    made = yield from try_to_speak(planner, request, prompts, sampling, read_list)
    return made.message(heading=TITLE, to=list(spec.seats)) if made.texts else None
