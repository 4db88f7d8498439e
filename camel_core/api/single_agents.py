"""The single agents: tool calling, roles with actions, and reflection."""

from collections.abc import Sequence
from os import PathLike, fspath
from typing import Any

from camel_core import patterns
from camel_core.api.driver import AnyModel, Driver, as_list, connection_to, tool_fields
from camel_core.log.events import Note
from camel_core.log.fields import build, checked_text
from camel_core.log.roles import RoleSpec
from camel_core.log.specs import ActSpec, ReflectSpec, ToolUseSpec
from camel_core.log.transcript import Transcript
from camel_core.patterns.act.role_files import roles_named


class ToolAgent:
    """A chat with memory. Unless it is given `tools`, it has the built-in ones."""

    def __init__(
        self,
        model: AnyModel = None,
        tools: Sequence[object] | None = None,
        *,
        protocol: str = "auto",
        small_steps: str = "auto",
        mcp: str | PathLike[str] = "",
        allow: Sequence[str] = (),
    ) -> None:
        self._fields = {
            **tool_fields(tools or ()),
            "protocol": protocol,
            "models": {"small_steps": small_steps},
            "mcp": fspath(mcp),
            "allow": allow,
            # An empty list means no tools, where None means the built-in ones.
            "only_named_tools": tools is not None and not (tools or mcp),
        }
        self._model = model
        self._driver: Driver | None = None

    def chat(self, text: str) -> Transcript:
        """Sends a message, and returns the chat so far. Its `result` is the answer."""
        if self._driver:
            self._driver.engine.log.append(Note(to=[], text=checked_text(text, "message")))
        else:
            spec = build(ToolUseSpec, {"task": text, **self._fields})
            self._driver = Driver(spec, {"": connection_to(self._model)})
        return self._driver.run()


class Role(RoleSpec):
    """A name, profile, goal and actions, taken `by_order` or by its own choice (`react`)."""

    def run(self, text: str, model: AnyModel = None) -> Transcript:
        return act(text, [self], model)


def act(
    text: str,
    roles: Sequence[RoleSpec | str],
    model: AnyModel = None,
    *,
    code_timeout: float = 10,
    small_steps: str = "auto",
) -> Transcript:
    """Runs roles in a chain, each on the last one's result. A string is a ready-made role or a file."""
    chain: list[RoleSpec] = []
    for role in as_list(roles):
        chain += roles_named(role) if isinstance(role, str) else [role]
    settings = {"code_timeout": code_timeout, "models": {"small_steps": small_steps}}
    spec = build(ActSpec, {"task": text, "roles": chain, **settings})
    patterns.check(spec)
    return Driver(spec, {"": connection_to(model)}).run()


def reflect(
    task: str,
    model: AnyModel = None,
    *,
    draft: str | None = None,
    tools: Sequence[object] = (),
    rounds: int = 3,
    correction_model: AnyModel = None,
    critique_template: str = "",
    small_steps: str = "auto",
    **checks: Any,
) -> Transcript:
    """Checks a draft, and corrects it from the evidence for up to `rounds`.

    `checks` are further settings, such as `tests`, `documents`, `max_words` and `stop_when`.
    """
    prompts = {"reflect/critique": critique_template} if critique_template else {}
    settings = {"turns": rounds, "prompts": prompts, "models": {"small_steps": small_steps}, **checks}
    spec = build(ReflectSpec, {"task": task, "draft": draft, **tool_fields(tools), **settings})
    models = {"": connection_to(model)}
    if correction_model is not None:
        models["corrector"] = connection_to(correction_model)
    return Driver(spec, models).run()
