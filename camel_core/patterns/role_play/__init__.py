"""Role-play (CAMEL: Li et al., 2023): an AI user instructs an AI assistant until the task is solved."""

from collections.abc import Iterable

from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Inspect, Pattern, Steps
from camel_core.cast.tool_loop import tool_user
from camel_core.log.events import Traits
from camel_core.log.specs import RolePlaySpec
from camel_core.patterns.role_play.conversation import Conversation
from camel_core.patterns.role_play.guided import Guided
from camel_core.patterns.role_play.preparation import specify
from camel_core.patterns.role_play.styles import Classic, Talk
from camel_core.patterns.role_play.write_up import write_up
from camel_core.tools.catalog import load_tools
from camel_core.tools.tool import Tool


def check(spec: RolePlaySpec, own_tools: Iterable[object] = ()) -> dict[str, Tool]:
    """The assistant's tools, or an InputError."""
    return load_tools(
        spec.tools, spec.tools_from, own=own_tools, approve=spec.approve, code_timeout=spec.code_timeout
    )


def run(spec: RolePlaySpec, prompts: Prompts, own_tools: Iterable[object] = ()) -> Pattern:
    style = yield from prepare(spec, prompts)
    user = None
    if tools := check(spec, own_tools):
        user = yield from tool_user(
            style.system_prompt("assistant"), "assistant", spec.assistant, tools, prompts
        )
    conversation = Conversation(spec, prompts, style, user)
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
