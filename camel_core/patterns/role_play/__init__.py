"""Role-play (CAMEL: Li et al., 2023): an AI user instructs an AI assistant until the task is solved."""

from camel_core.agents.prompts import Prompts
from camel_core.patterns.role_play.conversation import Conversation
from camel_core.patterns.role_play.guided import Guided
from camel_core.patterns.role_play.preparation import specify
from camel_core.patterns.role_play.styles import Classic, Talk
from camel_core.patterns.role_play.write_up import write_up
from camel_core.patterns.steps import Inspect, Pattern, Steps
from camel_core.record.events import Traits
from camel_core.record.specs import RolePlaySpec


def run(spec: RolePlaySpec, prompts: Prompts) -> Pattern:
    style = yield from prepare(spec, prompts)
    conversation = Conversation(spec, prompts, style)
    result, written_up = None, 0
    while True:
        ending = yield from conversation.go_on()
        if spec.summarize and len(conversation.turns) > written_up:
            result = yield from write_up(style, conversation.turns, prompts)
            written_up = len(conversation.turns)
        yield ending.model_copy(update={"result": result})


def prepare(spec: RolePlaySpec, prompts: Prompts) -> Steps[Classic]:
    style = yield from choose_style(spec, prompts)
    if spec.specify:
        style.task = yield from specify(spec, prompts, style.small)
    yield from style.prepare()
    return style


def choose_style(spec: RolePlaySpec, prompts: Prompts) -> Steps[Classic]:
    has_own_prompts = spec.prompts.keys() & {"role_play/user", "role_play/assistant"}
    if spec.style == "classic" or (spec.style == "auto" and has_own_prompts):
        return Classic(spec, prompts, small=False)
    traits: Traits = yield Inspect("assistant")
    if not traits.small:
        traits = yield Inspect("user")
    if spec.style == "talk":
        return Talk(spec, prompts, traits.small)
    return (Guided if traits.small or spec.style == "guided" else Classic)(spec, prompts, traits.small)
