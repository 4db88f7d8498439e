"""The checks on one version: tools that decide for themselves, and a critic for what they cannot."""

from contextlib import suppress

from pydantic import BaseModel, ConfigDict, Field

from camel_core.cast.agent import agent_from
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import structured_reply
from camel_core.cast.steps import EndRun, Steps, UseTool, needs_small_steps
from camel_core.cast.tool_loop import unrepaired, with_tools
from camel_core.checks.arithmetic import check_arithmetic, figures_in
from camel_core.checks.constraints import check_constraints
from camel_core.checks.finding import Finding
from camel_core.checks.tone import check_tone
from camel_core.log.events import ToolResult
from camel_core.log.specs import ReflectSpec
from camel_core.log.state import State
from camel_core.models.connection import Sampling
from camel_core.replies.code import extract_program
from camel_core.text import shorten
from camel_core.tools import toxicity
from camel_core.tools.catalog import tools_of
from camel_core.tools.documents import documents_tool
from camel_core.tools.python import python_tool
from camel_core.tools.tool import Tool
from camel_core.workspace.documents import sentences

MAX_CLAIMS = 6
OPINION = "critic's opinion"
_SEARCHES = ("documents", "web_search")
# Tests that are only defined would otherwise pass without running.
_RUN_TESTS = """
import unittest as _unittest
_suite = _unittest.defaultTestLoader.loadTestsFromModule(__import__("__main__"))
if _suite.countTestCases() and not _unittest.TextTestRunner().run(_suite).wasSuccessful():
    raise SystemExit(1)
for _name, _test in list(globals().items()):
    if _name.startswith("test") and type(_test).__name__ == "function":
        _test()
print("All tests ran.")
"""


class Critique(BaseModel):
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})
    review: str = Field(json_schema_extra={"maxLength": 240})
    acceptable: bool


def checking_tools(spec: ReflectSpec) -> dict[str, Tool]:
    not_tools = "toxicity", "documents", "tests", "constraints"
    tools = tools_of(spec, [name for name in spec.tools if name not in not_tools])
    if "toxicity" in spec.tools:
        tools["toxicity"] = toxicity.TOOL
    if spec.documents:
        tools["documents"] = documents_tool(tuple(spec.documents.items()))
    return tools


class Critic:
    def __init__(self, spec: ReflectSpec, state: State, prompts: Prompts) -> None:
        self.spec = spec
        self.state = state
        self.prompts = prompts
        self.tools = checking_tools(spec)
        self.agent = agent_from(prompts, "reflect/critic", "critic", "Critic")

    def findings(self, text: str) -> Steps[list[Finding]]:
        spec, found = self.spec, []
        if spec.has_constraints:
            found.append(check_constraints(spec, text))
        if spec.tests:
            found.append((yield from self._run_tests(text)))
        if "calculator" in self.tools:
            found.append((yield from check_arithmetic(spec.task, text)))
        if "toxicity" in self.tools:
            found.append((yield from check_tone(text, spec.max_toxicity, self.prompts)))
        for name in _SEARCHES:
            if name in self.tools:
                found.append((yield from self._facts(self.tools[name], text)))
        # The critic itself wields the other tools, and the calculator where the text shows no sums.
        no_sums = any(one.source == "calculator" and one.passed is None for one in found)
        no_sums = no_sums and not (yield from needs_small_steps("critic"))
        wielded = {
            name: tool
            for name, tool in self.tools.items()
            if name not in ("toxicity", "calculator", *_SEARCHES) or (name == "calculator" and no_sums)
        }
        if wielded:
            found = [one for one in found if one.source not in wielded]
            found.append((yield from self._with_tools(wielded, text)))
        elif not found or (spec.stop_when == "critic" and all(one.passed is not False for one in found)):
            evidence = [line for one in found for line in one.evidence]
            found.append((yield from self._opinion(OPINION, text, evidence)))
        return found

    def _opinion(self, source: str, text: str, evidence: list[str]) -> Steps[Finding]:
        prompts = self.prompts
        shown = prompts("reflect/evidence", evidence="\n".join(evidence)) + "\n\n" if evidence else ""
        request = prompts("reflect/critique", draft=text, evidence=shown)
        critique, _ = yield from structured_reply(self.agent, request, prompts, Critique, temperature=0)
        if not critique:
            return Finding(source, None, [*evidence, "The critic gave no readable critique."])
        return Finding(source, critique.acceptable, [*evidence, critique.review])

    def _run_tests(self, text: str) -> Steps[Finding]:
        if not (code := extract_program(text)):
            return Finding("tests", False, ["The answer holds no Python code."], 0)
        # Under another name, the draft's own `if __name__ == "__main__"` block cannot end the run early.
        program = f'__name__ = "draft"\n{code}\n{self.spec.tests}\n{_RUN_TESTS}'
        result: ToolResult = yield UseTool(python_tool(self.spec.code_timeout), {"code": program})
        passed = result.ok and "All tests ran." in result.output
        said = result.output[-1500:] if passed or not result.ok else "The code exited before the tests ran."
        return Finding("tests", passed, [said], float(passed))

    def _facts(self, search: Tool, text: str) -> Steps[Finding]:
        quotes: list[str] = []
        for claim in sentences(text)[:MAX_CLAIMS]:
            result: ToolResult = yield UseTool(search, {"query": shorten(claim, 300)})
            if not result.ok:
                return Finding(search.name, None, [f"The search failed: {result.output}"])
            quotes += result.details.get("quotes", [result.output])
        if not quotes:
            return Finding(search.name, None, ["No passage is about this answer."])
        quotes = list(dict.fromkeys(quotes))
        # A figure that no source has is found by looking, which a small critic does badly.
        known = figures_in(" ".join([self.spec.task, *quotes]))
        unknown = sorted(figures_in(" ".join(sentences(text)[:MAX_CLAIMS])) - known)
        if unknown and (yield from needs_small_steps("critic")):
            return Finding(search.name, False, [*quotes, f"No source gives the figure {', '.join(unknown)}."])
        opinion = yield from self._opinion(search.name, text, quotes)
        if opinion.passed and len(sentences(text)) > MAX_CLAIMS:
            doubt = f"Only the first {MAX_CLAIMS} sentences were looked up."
            return Finding(search.name, None, [*opinion.evidence, doubt])
        return opinion

    def _with_tools(self, tools: dict[str, Tool], text: str) -> Steps[Finding]:
        prompts, source = self.prompts, ", ".join(tools)
        loop = yield from with_tools(self.state, self.agent, tools, prompts, max_calls=5)
        results, finished = self.state.work.results, False
        with suppress(EndRun):
            yield from loop.consult(prompts("reflect/verify", draft=text), Sampling(0))
            finished = True
        evidence = [
            f"{one.tool} {shorten(str(one.arguments), 300)}: {shorten(one.output, 600)}" for one in results
        ]
        if not (finished and results) or unrepaired(results, tools):
            return Finding(source, None, [*evidence, "The critic got no result from its tools."])
        return (yield from self._opinion(source, text, evidence))
