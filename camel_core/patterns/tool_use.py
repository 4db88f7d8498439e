"""A chat with memory, in which the model answers in words or calls a tool."""

from collections.abc import Iterable

from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import Drafts
from camel_core.cast.steps import Listen, Pattern, Steps
from camel_core.cast.tool_loop import ToolUser, tool_user
from camel_core.errors import InputError
from camel_core.log.events import Ended, Message, Note
from camel_core.log.specs import ToolUseSpec
from camel_core.models.connection import Sampling
from camel_core.tools.catalog import USUAL, load_tools
from camel_core.tools.tool import Tool


def tools_of(spec: ToolUseSpec, own: Iterable[object] = ()) -> dict[str, Tool]:
    names = spec.tools or ([] if spec.tools_from or own else USUAL)
    return load_tools(names, spec.tools_from, own=own, approve=spec.approve, code_timeout=spec.code_timeout)


def check(spec: ToolUseSpec) -> None:
    tools_of(spec)
    if spec.protocol == "native" and spec.models.choice("assistant").provider == "local":
        raise InputError(
            "Local models have no native tool calling here. "
            "Use the json protocol, which holds them to a grammar."
        )


def run(spec: ToolUseSpec, prompts: Prompts, own_tools: Iterable[object] = ()) -> Pattern:
    system = prompts.system(prompts("tools/assistant"))
    user = yield from tool_user(
        system, "assistant", "Assistant", tools_of(spec, own_tools), prompts, spec.protocol, spec.turns
    )
    said = spec.task
    while True:
        message: Message = yield Message(speaker="human", role="You", text=said)
        ending = yield from _answer(user, message.text)
        yield ending
        while not (said := "\n\n".join(note.text for note in (yield Listen()) if isinstance(note, Note))):
            if ending.reason != "done":
                ending = yield from _answer(user, message.text)
            yield ending


def _answer(user: ToolUser, request: str) -> Steps[Ended]:
    speech: Drafts | Ended = yield from user.speak(request, Sampling(temperature=0.2))
    if isinstance(speech, Ended):
        return speech
    message: Message = yield speech.message(user.agent)
    user.remember(message.text)
    if not (failed := user.unrepaired):
        return Ended(reason="done", detail="The assistant has answered.", result=message.text)
    warning = f"The call to {' and to '.join(failed)} failed, so that was not done."
    return Ended(reason="done", detail=warning, result=f"{message.text}\n\n({warning})", unproven=True)
