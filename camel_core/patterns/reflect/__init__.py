"""Reflection: check a draft, correct it from the evidence, and check the correction.

With tools it follows CRITIC (Gou et al., 2024). Unaided self-correction often does harm (arXiv
2310.01798), so a version that passes is never touched, and only a better-checked one replaces another.
"""

from collections.abc import Iterable

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import insist
from camel_core.cast.steps import Inspect, Listen, Pattern, Steps, at_limit
from camel_core.cast.tool_loop import tool_user
from camel_core.log.events import Ended, Message, Pick, Traits
from camel_core.log.specs import ReflectSpec
from camel_core.models.connection import Sampling
from camel_core.patterns.reflect.versions import Versions
from camel_core.tools import toxicity
from camel_core.tools.catalog import load_tools
from camel_core.tools.documents import documents_tool
from camel_core.tools.tool import Tool


def tools_of(spec: ReflectSpec, own: Iterable[object] = ()) -> dict[str, Tool]:
    names = [name for name in spec.tools if name not in ("toxicity", "documents", "tests", "constraints")]
    tools = load_tools(names, spec.tools_from, own=own, approve=spec.approve, code_timeout=spec.code_timeout)
    if "toxicity" in spec.tools:
        tools["toxicity"] = toxicity.TOOL
    if spec.documents:
        tools["documents"] = documents_tool(spec.documents)
    return tools


def check(spec: ReflectSpec) -> None:
    tools_of(spec)
    load_tools(spec.draft_tools)


def run(spec: ReflectSpec, prompts: Prompts, own_tools: Iterable[object] = ()) -> Pattern:
    critic: Traits = yield Inspect("critic")
    versions = Versions(spec, prompts, tools_of(spec, own_tools), critic.small)
    yield from versions.add((yield from _first_draft(spec, prompts)))
    while True:
        while versions.needs_work and not (yield from at_limit(versions.rounds, spec.turns)):
            yield from versions.correct()
        yield versions.ending()
        while picks := [event for event in (yield Listen()) if isinstance(event, Pick)]:
            yield versions.ending(picked=picks[-1].version)


def _first_draft(spec: ReflectSpec, prompts: Prompts) -> Steps[Message]:
    if spec.draft is not None:
        return Message(speaker="human", role="You", text=spec.draft)
    system, sampling = prompts.system(prompts("reflect/author")), Sampling(temperature=0.2)
    if not spec.draft_tools:
        agent = CAMELAgent(system, role="Author")
        traits: Traits = yield Inspect("assistant")
        return (yield from insist(agent, spec.task, prompts, sampling, retry_cut=not traits.small)).message(
            agent
        )
    user = yield from tool_user(system, "assistant", "Author", load_tools(spec.draft_tools), prompts)
    while isinstance(speech := (yield from user.speak(spec.task, sampling)), Ended):
        yield speech
    return speech.message(user.agent)
