"""What a tool is, and how a function or a LangChain tool becomes one."""

import asyncio
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from camel_core.errors import InputError, Stopped, StudioError
from camel_core.log.events import Question, ToolResult
from camel_core.log.result import fenced, literal
from camel_core.text import paragraphs, shorten, well_formed
from camel_core.tools.schemas import as_typed, fault_in, flattened

# In characters. A result that is shorter than LEAST_CUT is logged whole, whatever its reader's room.
USUAL_ROOM, LEAST_CUT = 8_000, 20_000
FILE_TOOLS = ("read_file", "write_file", "edit_file")
# What the model is told about a call that gave no result.
DECLINED = "The person declined this call, so it was not run. Do not ask for it again."
INTERRUPTED = (
    "The run was interrupted during this call. It may or may not have taken effect, and was not run again."
)
Anything = TypeVar("Anything")


class ToolFailure(Exception):
    """The tool could not do it. The message goes back to the model."""


class UnknownOutcome(ToolFailure):
    """The call was made and no answer came, so it may or may not have taken effect."""


@dataclass(frozen=True)
class Output:
    """What a tool returns."""

    text: str
    ok: bool = True
    # For views, such as a colour to draw. Models get only the text.
    details: dict[str, Any] = field(default_factory=dict)
    # The text of each file that it wrote, by its path.
    files: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ToolContext:
    """What a tool needs to show its progress, to be stopped, and to keep people apart."""

    progress: Callable[[str, float | None], None] = lambda *_: None
    stopped: Callable[[], bool] = lambda: False
    # Whose run it is, on a shared app.
    owner: str = ""
    # How many characters the model that called it can take at once.
    room: int = USUAL_ROOM


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: dict[str, Any]
    function: Callable[[dict[str, Any], ToolContext], object]
    needs_approval: bool = False
    # Whether running it twice is as good as once, so that it can be run again after a crash.
    repeatable: bool = False
    # For an MCP tool: SERVER_NAME, which it is offered under if its name clashes with another's.
    full_name: str = ""
    # For an MCP tool: its name on its server.
    listed_name: str = ""
    # Where `schema` is flattened: the original, which decides whether arguments are right.
    declared: dict[str, Any] | None = None

    def named_arguments(self, arguments: Any) -> Any:
        """Fits a model's arguments to the schema: a bare value fills the only argument, and "3" is 3."""
        schemas, required = self.schema.get("properties", {}), self.schema.get("required")
        if arguments in (None, "") and not required:
            return {}
        if not isinstance(arguments, dict):
            names = required or list(schemas)
            if len(names) != 1 and names[:1] != ["code"]:  # run_python may also have a `path`
                return arguments
            arguments = {names[0]: arguments}
        return {name: as_typed(value, schemas.get(name, {})) for name, value in arguments.items()}

    def problem_with(self, arguments: Any) -> str:
        """Returns why the arguments may not be run, or nothing if they may."""
        fault = fault_in(arguments, self.declared or self.schema, self.schema)
        names = ", ".join(self.schema.get("properties", {})) or "none"
        return f"Not run, because of {fault}. Its arguments are: {names}." if fault else ""

    def run(self, arguments: dict[str, Any], context: ToolContext) -> Output:
        """Runs the tool, and shortens a long output. Any error but Stopped or StudioError is an output."""
        try:
            value = self.function(arguments, context)
        except (Stopped, StudioError):
            raise
        except UnknownOutcome as failure:
            value = Output(str(failure), ok=False, details={"outcome": "unknown"})
        except ToolFailure as failure:
            value = Output(str(failure), ok=False)
        except (Exception, SystemExit) as error:
            value = Output(f"{type(error).__name__}: {error}", ok=False)
        output = value if isinstance(value, Output) else Output(_as_text(value))
        text, longest = well_formed(output.text), max(context.room, LEAST_CUT)
        if len(text) > longest:
            half = longest // 2
            text = f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out …]\n{text[-half:]}"
        return replace(output, text=text)


def approval_question(
    tool: Tool, arguments: dict[str, Any], warning: str = "", who: str = "the model"
) -> Question:
    """Builds the question that asks the person to approve a call. Its first option allows it."""
    # A file's text or a program cannot be read as one line of JSON.
    texts = {name: value for name, value in arguments.items() if isinstance(value, str) and "\n" in value}
    others = {name: value for name, value in arguments.items() if name not in texts}
    blocks = [f"{literal(name)}:\n\n{fenced(text)}" for name, text in texts.items()]
    if others or not texts:
        blocks.insert(0, fenced(json.dumps(others, ensure_ascii=False, indent=2), "json"))
    prompt = f"May {who} run {tool.name}? {warning}".strip()
    return Question(
        prompt=prompt, drafts=[paragraphs(*blocks)], titles=["Arguments"], options=["Allow", "Decline"]
    )


def may_have_happened(result: ToolResult) -> bool:
    """Tells whether a call that gave no result may still have taken effect."""
    return result.output == INTERRUPTED or result.details.get("outcome") == "unknown"


def _as_text(value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else str(value)
    except (TypeError, ValueError):
        return str(value)


def arguments_of(**properties: dict[str, Any]) -> dict[str, Any]:
    """Returns a schema in which every argument without a default is required."""
    required = [name for name, schema in properties.items() if "default" not in schema]
    return {"type": "object", "properties": properties, "required": required}


def needs_approval(tool: Anything) -> Anything:
    """Marks a function or a LangChain tool, so that the person is asked before each call."""
    target: Any = tool
    target.metadata = {**(getattr(tool, "metadata", None) or {}), "needs_approval": True}
    return tool


def as_tool(source: object) -> Tool:
    """Makes a Tool of a function or a LangChain tool. Raises InputError if it cannot be one."""
    from langchain_core.tools import BaseTool, StructuredTool
    from langchain_core.utils.function_calling import convert_to_openai_function

    if isinstance(source, Tool):
        return source
    name = getattr(source, "__name__", repr(source))
    try:
        if isinstance(source, BaseTool):
            tool = source
        elif callable(source):
            tool = StructuredTool.from_function(source, description=source.__doc__ or name.replace("_", " "))
        else:
            raise TypeError("it is neither a function nor a LangChain tool")
        # LangChain's conversion would lose references that it cannot follow.
        declared = tool.args_schema
        if not isinstance(declared, dict):
            declared = convert_to_openai_function(tool)["parameters"]
        schema = {"type": "object", "properties": {}} | flattened(declared)
    except Exception as error:
        raise InputError(
            f"{name} cannot be a tool: {shorten(str(error), 200)}. Give its arguments plain types."
        ) from error

    def function(arguments: dict[str, Any], _: ToolContext) -> object:
        # __arg1 is LangChain's name for the input of a tool that takes one bare text.
        tool_input: Any = arguments.get("__arg1", arguments)
        is_only_async = getattr(tool, "coroutine", None) and not getattr(tool, "func", None)
        value = tool.ainvoke(tool_input) if is_only_async else tool.invoke(tool_input)
        return asyncio.run(value) if asyncio.iscoroutine(value) else value

    approval = bool((getattr(source, "metadata", None) or {}).get("needs_approval"))
    description = tool.description or str(schema.get("description", ""))
    return Tool(tool.name, description, schema, function, approval, declared=declared)


def short_names(names: Iterable[str], tools: Iterable[Tool]) -> list[str]:
    """Replaces each server-prefixed name of an MCP tool with the name that the tool is offered under."""
    usual = {tool.full_name: tool.name for tool in tools if tool.full_name}
    return [usual.get(name, name) for name in names]
