"""A chat with memory, in which the model answers in words or calls a tool."""

from itertools import pairwise

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.files import keep_last_files
from camel_core.cast.prompts import prompts_for
from camel_core.cast.speaking import Drafts, speak
from camel_core.cast.steps import EndRun, Steps, notify_once
from camel_core.cast.tool_guidance import no_tool_fits
from camel_core.cast.tool_loop import outstanding_failures, with_tools
from camel_core.checks.figures import figure_warnings, unsourced_arguments
from camel_core.errors import InputError
from camel_core.log.events import Ended, Event, Limit, Message, ToolResult
from camel_core.log.specs import ToolUseSpec
from camel_core.log.state import State
from camel_core.models.connection import Sampling
from camel_core.text import paragraphs, shorten
from camel_core.tools.catalog import USUAL, check_approvals, tools_of
from camel_core.tools.files import file_tools, lookup_tools
from camel_core.tools.tool import DECLINED, Tool, may_have_happened
from camel_core.workspace.paths import files_by_path

NONE_FITS = "The assistant finds no tool that fits, so it uses none. To have it use one, reply and name it."
_SAMPLING = Sampling(temperature=0.2)


def _tools(spec: ToolUseSpec, state: State) -> dict[str, Tool]:
    """Returns the chat's tools: the chosen ones or else the usual ones, and those for attached files."""

    def files() -> dict[str, str]:
        return state.files

    has_chosen = spec.only_named_tools or spec.tools or _has_own_tools(spec)
    for_files = {}
    if spec.files:
        for_files = lookup_tools(spec.files) | file_tools(files, spec.files, spec.code_timeout)
    return tools_of(spec, None if has_chosen else USUAL, files, for_files)


def _has_own_tools(spec: ToolUseSpec) -> bool:
    return bool(spec.calls_own_code or spec.own_tools)


def check(spec: ToolUseSpec) -> None:
    """Raises InputError if the settings cannot be run."""
    check_approvals(spec, _tools(spec, State()).values())
    if spec.protocol == "native" and spec.models.choice("assistant").provider == "local":
        raise InputError(
            "Local models have no native tool calling here. "
            "Use the json protocol, which holds them to a grammar."
        )


def next_turn(spec: ToolUseSpec, state: State) -> Steps[Event]:
    """Takes the person's next message, answers it, or ends the run once it is answered."""
    yield from keep_last_files(state, "assistant")
    typed = state.notes.get("human", [])
    if not state.history:
        typed = [spec.task, *typed]
    if typed:
        return Message(speaker="human", role="You", to=["assistant"], text="\n\n".join(typed))
    if state.history[-1].message.speaker != "human":
        return _ending(spec, state)
    try:
        drafts = yield from _answer(spec, state)
    except EndRun as end:
        if end.ending.reason == "turn_limit":
            yield Limit(turns=len(state.work.results))
        raise
    return drafts.message(to=["human"])


def _answer(spec: ToolUseSpec, state: State) -> Steps[Drafts]:
    """Has the assistant answer the person's last message, with its tools where one fits."""
    prompts, tools = prompts_for(spec), _tools(spec, state)
    attached = prompts("tools/files", names=", ".join(files_by_path(spec.files))) if spec.files else ""
    assistant = CAMELAgent(prompts.system(prompts("tools/assistant"), attached))
    request = state.history[-1].message.text
    # A later message may just say "yes", and only the person's own tools may do harm or not fit.
    is_first_request = len(state.history) == 1 and not state.work.results
    may_not_fit = is_first_request and _has_own_tools(spec) and not spec.files
    if may_not_fit and (yield from no_tool_fits(request, tools.values(), assistant, prompts)):
        yield from notify_once(state, NONE_FITS)
        cue = paragraphs(request, prompts("tools/none_fits"))
        return (yield from speak(assistant, cue, prompts, _SAMPLING))
    loop = yield from with_tools(state, assistant, tools, prompts, spec.protocol, spec.turns)
    loop.is_directed = _has_own_tools(spec) and len(tools) > 1
    for turn, following in pairwise(state.history):
        if turn.message.speaker == following.message.speaker:
            loop.remember_unanswered(turn.message.text, following.work)
        elif turn.message.speaker == "human":
            loop.agent.remember(loop.retell(turn.message.text, following.work), following.message.text)
    return (yield from loop.speak(request, prompts, _SAMPLING))


def _ending(spec: ToolUseSpec, state: State) -> Ended:
    """Ends the run with what the tools really did, whatever the answer claims."""
    tools = _tools(spec, state)
    answer, results = state.history[-1].message.text, state.history[-1].work.results
    succeeded = [call for call in results if call.ok]
    warnings = [_warning(call) for call in outstanding_failures(results, tools)]
    if warnings:
        warnings += [f"The call to {_shown(call, ' worked')}." for call in succeeded]
    doubts = figure_warnings(answer, succeeded, state) if succeeded else []
    acts = [call for call in succeeded if call.tool in tools and not tools[call.tool].repeatable]
    doubts += unsourced_arguments(acts, state)
    if warnings or doubts:
        # The result may be read alone, and must not claim an act that failed.
        result = f"{answer}\n\n({' '.join(warnings)})" if warnings else answer
        return Ended(reason="done", detail=" ".join(warnings + doubts), result=result, unproven=True)
    # A claim to have acted can be in any words, so every ending says what ran.
    if not succeeded:
        detail = "No tool was run for this answer, so nothing was done or looked up."
        return Ended(reason="done", detail=detail, result=answer, unproven=True)
    ran = "; ".join(dict.fromkeys(map(_shown, succeeded)))
    return Ended(reason="done", detail=f"The assistant has answered. It ran only {ran}.", result=answer)


def _warning(call: ToolResult) -> str:
    """Says what came of a call that did not succeed."""
    if may_have_happened(call):
        return f"The call to {_shown(call, ' was interrupted')}. Check whether it took effect."
    if call.output == DECLINED:
        return f"You declined the call to {_shown(call)}, so that was not done."
    return f"The call to {_shown(call, ' failed')}, so that was not done."


def _shown(call: ToolResult, outcome: str = "") -> str:
    """Names a call with its short arguments, as in "send_mail failed (to: Ann)"."""
    named = (f"{name}: {value}" for name, value in call.arguments.items() if len(str(value)) <= 40)
    arguments = ", ".join(named)
    if not arguments:
        return f"{call.tool}{outcome}"
    return f"{call.tool}{outcome} ({shorten(arguments, 120)})"
