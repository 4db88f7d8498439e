"""Role-play (CAMEL: Li et al., 2023): an AI user instructs an AI assistant until the task is solved."""

from camel_core.cast.steps import Steps, needs_small_steps
from camel_core.log.events import Event
from camel_core.log.specs import RolePlaySpec
from camel_core.log.state import State
from camel_core.patterns.role_play.brief import turns
from camel_core.patterns.role_play.brief.style import Brief, is_a_brief
from camel_core.patterns.role_play.conversation import converse
from camel_core.patterns.role_play.guided import Guided
from camel_core.patterns.role_play.preparation import prepare
from camel_core.patterns.role_play.styles import Classic, Style
from camel_core.patterns.role_play.talk import SmallTalk, Talk
from camel_core.tools.catalog import tools_of


def check(spec: RolePlaySpec) -> None:
    tools_of(spec)


def next_turn(spec: RolePlaySpec, state: State) -> Steps[Event]:
    style = yield from choose_style(spec, state)
    if isinstance(style, Brief):
        return (yield from turns.next_turn(style))
    return (yield from prepare(style)) or (yield from converse(style))


def choose_style(spec: RolePlaySpec, state: State) -> Steps[Style]:
    if is_a_brief(spec, state, in_small_steps=True):
        small = yield from needs_small_steps("assistant")
        if is_a_brief(spec, state, small or spec.style == "guided"):
            return Brief(spec, state, small)
    has_own_prompts = any(f"role_play/{speaker}" in spec.prompts for speaker in spec.seats)
    # A plan that nobody asked for shows that the run is guided already. It then keeps its style.
    is_guided = bool(state.checklist and not spec.plan)
    if spec.style == "classic" or (spec.style == "auto" and has_own_prompts and not is_guided):
        return Classic(spec, state)
    small = False
    for speaker in spec.seats:
        small = small or (yield from needs_small_steps(speaker))
    if spec.style == "talk":
        return (SmallTalk if small else Talk)(spec, state, small)
    return (Guided if small or spec.style == "guided" else Classic)(spec, state, small)
