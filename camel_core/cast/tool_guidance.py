"""Helps a small local model with tools, by one short question at a time.

Left alone, it calls a tool for almost any request, and after the first result it repeats that call or stops.
"""

import json
from collections.abc import Collection

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import GetProfile, Steps, takes_small_steps
from camel_core.log.events import Call, ToolResult
from camel_core.log.state import Work
from camel_core.models.connection import YES_OR_NO, Sampling
from camel_core.text import paragraphs, shorten
from camel_core.tools.tool import Tool

# Log odds of Yes against No. A wrong call may do harm, while a wrong No costs the person one reply.
FITS_MIN_ODDS = 1.0
# Among more tools than this, one nearly always seems to fit.
MOST_TOOLS = 10
# In characters.
LONGEST_DESCRIPTION = 160
LONGEST_REQUEST = LONGEST_RESULT = 2000
_A_SENTENCE = Sampling(0, max_tokens=80, grammar=r"start: /\w[^\n{`]{5,300}/")


def no_tool_fits(
    request: str, tools: Collection[Tool], assistant: CAMELAgent, prompts: Prompts
) -> Steps[bool]:
    """Asks a small model whether none of the tools suits the request. False if it cannot be asked."""
    speaker = assistant.speaker
    can_ask = (yield from takes_small_steps(speaker)) and (yield GetProfile(speaker)).gives_odds
    if not can_ask or len(request) > LONGEST_REQUEST or len(tools) > MOST_TOOLS:
        return False
    agent = CAMELAgent(
        prompts("tools/fit_system"),
        speaker=speaker,
        role=assistant.role,
        examples=prompts.examples("tools/fit_examples", in_any_language=True),
    )
    # Shown several tools at once, it is much less sure of each.
    for tool in tools:
        question = prompts("tools/fit_request", request=request, tool=_describe_tool(tool))
        call: Call = yield agent.ask(question, YES_OR_NO, unseen=True)
        if float(call.text) >= FITS_MIN_ODDS:
            return False
    return True


def next_step(request: str, tools: Collection[Tool], work: Work, prompts: Prompts) -> Steps[str]:
    """Asks the planner what to do after the tool calls so far, in one sentence. "" if it cannot be asked."""
    # Only a small model needs it, and only a grammar keeps that to one sentence.
    can_ask = (yield from takes_small_steps("planner")) and (yield GetProfile("planner")).grammar
    if not can_ask or len(request) > LONGEST_REQUEST:
        return ""
    examples = prompts.examples("tools/step_examples", in_any_language=True)
    planner = CAMELAgent(prompts("tools/step_system"), speaker="planner", role="Planner", examples=examples)
    cue = prompts("tools/step_request", tools="\n".join(map(_describe_tool, tools)), request=request)
    # Earlier results and their directions become its memory. Results with none yet stay in the cue.
    directions = [call for call in work.calls if call.speaker == "planner"]
    for number, result in enumerate(work.results, 1):
        cue = paragraphs(cue, f"{number}. {_describe_result(result)}")
        direction = next((call.text for call in directions if call.seq > result.seq), "")
        if direction and result is work.results[-1]:  # the run was stopped after it had been given
            return direction
        if direction:
            planner.remember(cue, direction)
            cue = ""
    call: Call = yield planner.ask(cue, _A_SENTENCE, unseen=True)
    return call.text


def _describe_result(result: ToolResult) -> str:
    """Writes out a tool call and its result, in the form of the planner's examples."""
    arguments = [
        f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in result.arguments.items()
    ]
    outcome = "gave" if result.ok else "failed"
    return f"{result.tool}({', '.join(arguments)}) {outcome}:\n{result.output[:LONGEST_RESULT]}"


def _describe_tool(tool: Tool) -> str:
    arguments = ", ".join(tool.schema.get("properties", {}))
    return f"{tool.name}({arguments}): {shorten(tool.description, LONGEST_DESCRIPTION)}"
