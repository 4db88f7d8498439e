"""Roles and their actions (after MetaGPT), as a YAML file, a form or Python gives them."""

from collections.abc import Callable
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from camel_core.log.events import Frozen
from camel_core.log.fields import RequiredName, RequiredText, Text


class Action(Frozen):
    """One unit of work: a `prompt`, a Python `function` of the role's memory, or running the latest code."""

    name: RequiredName
    description: Text = ""
    prompt: Text = ""
    # Headings that the reply must have, which makes it a structured document.
    sections: list[RequiredName] = Field(default=[], max_length=12)
    writes_code: bool = False
    runs_code: bool = False
    repairs: int = Field(default=3, ge=0, le=10)
    # Only this flag is stored. The function is loaded again from the role's file.
    is_python: bool = False
    function: Callable[..., Any] | None = Field(default=None, exclude=True)

    @model_validator(mode="before")
    @classmethod
    def _set_is_python(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and fields.get("function"):
            return {**fields, "is_python": True}
        return fields

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum([bool(self.prompt), self.is_python, self.runs_code]) != 1:
            raise ValueError(
                f"The action {self.name} needs exactly one of prompt, function and runs_code. Give it one."
            )
        return self


class RoleSpec(Frozen):
    name: RequiredName
    profile: RequiredName
    goal: RequiredText
    actions: list[Action] = Field(max_length=20)
    mode: Literal["by_order", "react"] = "by_order"
    max_steps: int = Field(default=5, ge=1, le=50)
    # The Python file that holds its functions, if it has any.
    file: str = ""

    @model_validator(mode="after")
    def _has_distinct_actions(self) -> Self:
        if not self.actions or len({action.name for action in self.actions}) < len(self.actions):
            raise ValueError(
                f"The role {self.name} needs at least one action, each with a name of its own. "
                "Add or rename one."
            )
        return self
