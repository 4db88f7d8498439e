"""The checks on one version: tools that decide for themselves, and a critic for what they cannot."""

from contextlib import suppress

from camel_core.cast.agent import agent_from
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import EndRun, Steps
from camel_core.cast.tool_loop import unrepaired, with_tools
from camel_core.checks import unchecked
from camel_core.checks.arithmetic import NO_SUMS, check_arithmetic
from camel_core.checks.constraints import check_constraints
from camel_core.checks.opinion import ask_critic
from camel_core.checks.sources import check_sources
from camel_core.checks.tests import check_tests
from camel_core.checks.tone import check_tone
from camel_core.log.events import Check
from camel_core.log.specs import ReflectSpec
from camel_core.log.state import State
from camel_core.models.connection import Sampling
from camel_core.text import shorten
from camel_core.tools import toxicity
from camel_core.tools.catalog import tools_of
from camel_core.tools.documents import search_tool
from camel_core.tools.files import lookup_tools
from camel_core.tools.tool import Tool
from camel_core.workspace.excerpts import is_source
from camel_core.workspace.reading import read

_SEARCHES = ("documents", "web_search")


def checking_tools(spec: ReflectSpec) -> dict[str, Tool]:
    not_tools = "toxicity", "documents", "tests", "constraints"
    tools = tools_of(spec, [name for name in spec.tools if name not in not_tools], given=table_tools(spec))
    if "toxicity" in spec.tools:
        tools["toxicity"] = toxicity.TOOL
    # Beside tests, the files are what the code works on, and no source of claims.
    sources = [file for file in spec.files if not (spec.tests or is_source(file)) and read(file).sections]
    sources = spec.files if "documents" in spec.tools else sources
    if spec.documents or sources:
        tools["documents"] = search_tool(sources, 2, tuple(spec.documents.items()))
    return tools


def table_tools(spec: ReflectSpec) -> dict[str, Tool]:
    """A table is never read out, so the author and the critic query it."""
    return {
        name: tool for name, tool in lookup_tools(spec.files).items() if name == "query" and not spec.tests
    }


def checks_of(text: str, spec: ReflectSpec, state: State, prompts: Prompts) -> Steps[list[Check]]:
    tools, checks = checking_tools(spec), []
    if spec.has_constraints:
        checks.append(check_constraints(spec, text))
    if spec.tests:
        checks.append(
            (yield from check_tests(text, spec.tests, spec.task, spec.code_timeout, attachments=spec.files))
        )
    if "calculator" in tools:
        checks.append((yield from check_arithmetic(text)))
    if "toxicity" in tools:
        checks.append((yield from check_tone(text, spec.max_toxicity, prompts)))
    for name in [name for name in _SEARCHES if name in tools]:
        checks.append((yield from check_sources(tools[name], spec.task, text, prompts)))
    # The critic itself wields the other tools, and the calculator where the text shows no sums.
    no_sums = any(NO_SUMS in check.lines for check in checks)
    used = {"toxicity", *_SEARCHES} | (set() if no_sums else {"calculator"})
    if wielded := {name: tool for name, tool in tools.items() if name not in used}:
        checks = [one for one in checks if one.source not in wielded]
        checks.append((yield from _with_tools(wielded, text, state, prompts)))
    elif not checks or (spec.stop_when == "critic" and all(one.passed is not False for one in checks)):
        checks.append((yield from ask_critic(text, [line for one in checks for line in one.lines], prompts)))
    return checks


def _with_tools(tools: dict[str, Tool], text: str, state: State, prompts: Prompts) -> Steps[Check]:
    critic, by = agent_from(prompts, "reflect/critic", "critic", "Critic"), ", ".join(tools)
    loop = yield from with_tools(state, critic, tools, prompts, max_calls=5)
    results, finished = state.work.results, False
    with suppress(EndRun):
        yield from loop.consult(prompts("reflect/verify", draft=text), Sampling(0))
        finished = True
    evidence = [
        f"{one.tool} {shorten(str(one.arguments), 300)}: {shorten(one.output, 600)}" for one in results
    ]
    what = "The critic accepts it, after using its tools."
    if not (finished and results) or unrepaired(results, tools):
        return unchecked(by, what, *evidence, "The critic got no result from its tools.")
    return (yield from ask_critic(text, evidence, prompts)).but(source=by, text=what)
