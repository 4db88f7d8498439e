"""The checks on one version: tools that decide for themselves, and a critic for what they cannot."""

from camel_core.cast.agent import agent_from
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import EndRun, Steps
from camel_core.cast.tool_loop import outstanding_failures, with_tools
from camel_core.checks import unchecked
from camel_core.checks.arithmetic import NO_SUMS, check_arithmetic
from camel_core.checks.constraints import check_constraints
from camel_core.checks.examples import Outdated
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
    """Returns the tools that a version is checked with, by name."""
    names = [name for name in spec.tools if name not in ("toxicity", "documents", "tests", "constraints")]
    tools = tools_of(spec, names, given=table_tools(spec))
    if "toxicity" in spec.tools:
        tools["toxicity"] = toxicity.TOOL
    if "documents" in spec.tools:
        sources = spec.files
    elif spec.tests:  # the files are then what the code works on, and no source of claims
        sources = []
    else:
        sources = [file for file in spec.files if not is_source(file) and read(file).sections]
    if spec.documents or sources:
        tools["documents"] = search_tool(sources, 2, tuple(spec.documents.items()))
    return tools


def table_tools(spec: ReflectSpec) -> dict[str, Tool]:
    """Returns the query tool by name if the files have tables and there are no tests, and else nothing."""
    tools = lookup_tools(spec.files)
    return {"query": tools["query"]} if "query" in tools and not spec.tests else {}


def checks_of(
    text: str, spec: ReflectSpec, state: State, prompts: Prompts, outdated: Outdated
) -> Steps[list[Check]]:
    """Runs the checks that decide for themselves, and then asks the critic where one is needed."""
    tools = checking_tools(spec)
    checks = yield from _automatic_checks(text, spec, tools, prompts, outdated)
    if not tools.keys().isdisjoint(_SEARCHES):  # the check of the sources has covered every figure
        checks = [check for check in checks if NO_SUMS not in check.lines]
    # The critic is given the other tools, and the calculator where the text shows no sums.
    already_used = {"toxicity", *_SEARCHES}
    if not any(NO_SUMS in check.lines for check in checks):
        already_used.add("calculator")
    critics_tools = {name: tool for name, tool in tools.items() if name not in already_used}
    if critics_tools:
        checks = [check for check in checks if check.source not in critics_tools]
        checks.append((yield from _ask_critic_with_tools(critics_tools, text, state, prompts)))
        return checks
    has_failed = any(check.passed is False for check in checks)
    if not checks or (spec.stop_when == "critic" and not has_failed):
        evidence = [line for check in checks for line in check.lines]
        checks.append((yield from ask_critic(text, evidence, prompts)))
    return checks


def _automatic_checks(
    text: str, spec: ReflectSpec, tools: dict[str, Tool], prompts: Prompts, outdated: Outdated
) -> Steps[list[Check]]:
    """Checks a text's constraints, tests, sums, tone and sources, as far as the run has those."""
    checks = []
    if spec.has_constraints:
        checks.append(check_constraints(spec, text))
    if spec.tests:
        check = yield from check_tests(
            text, spec.tests, spec.task, spec.code_timeout, attachments=spec.files, outdated=outdated
        )
        checks.append(check)
    if "calculator" in tools:
        checks.append((yield from check_arithmetic(text)))
    if "toxicity" in tools:
        checks.append((yield from check_tone(text, spec.max_toxicity, prompts)))
    for name in _SEARCHES:
        if name in tools:
            checks.append((yield from check_sources(tools[name], spec.task, text, prompts)))
    return checks


def _ask_critic_with_tools(tools: dict[str, Tool], text: str, state: State, prompts: Prompts) -> Steps[Check]:
    """Lets the critic call tools and then give its verdict. With no result from them, it is unchecked."""
    critic = agent_from(prompts, "reflect/critic", "critic", "Critic")
    loop = yield from with_tools(state, critic, tools, prompts, max_calls=5)
    try:
        yield from loop.consult(prompts("reflect/verify", draft=text), Sampling(0))
        has_finished = True
    except EndRun:
        has_finished = False
    # The searches in the log were made by the check of the sources, and not by the critic.
    results = [result for result in state.work.results if result.tool not in _SEARCHES]
    evidence = [
        f"{result.tool} was given {shorten(', '.join(map(str, result.arguments.values())), 300)}, "
        f"and gave {shorten(result.output, 600)}"
        for result in results
    ]
    source, claim = ", ".join(tools), "The critic accepts it, after using its tools."
    if not (has_finished and results) or outstanding_failures(results, tools):
        return unchecked(source, claim, *evidence, f"The critic got no result from {source}.")
    check = yield from ask_critic(text, evidence, prompts)
    return check.but(source=source, text=claim)
