"""Turns camel-ai's keyword dictionaries into the fields of a role-play spec."""

from collections.abc import Mapping
from typing import Any

from camel_core.api.driver import AnyModel, connection_to
from camel_core.cast.prompts import known_prompt, placeholders, stock_prompts
from camel_core.errors import InputError
from camel_core.models.connection import Connection

Options = Mapping[str, Any] | None
_SAMPLING = ("temperature", "max_tokens")
# They only say how camel-ai prints, and nothing is printed here.
_PRINTING = ("verbose", "logger_color")


def plain_name(value: object) -> str:
    """camel-ai passes enums, such as TaskType.CODE, where plain strings do here."""
    return str(getattr(value, "value", value)).lower()


class Arguments:
    def __init__(self, model: AnyModel, small_steps: str) -> None:
        models = {"speakers": {}, "small_steps": small_steps}
        self.fields: dict[str, Any] = {"prompts": {}, "prompt_values": {}, "models": models}
        self.connections: dict[str, Connection] = {}
        self._model = model

    def speaker(self, speaker: str, given: Options, own: Mapping[str, str] | None = None) -> None:
        """`own` maps this speaker's further keywords to spec fields, or to prompts (with a slash)."""
        given, own = (
            {name: value for name, value in (given or {}).items() if name not in _PRINTING},
            own or {},
        )
        for name in given.keys() - {"model", "token_limit", *_SAMPLING, *own}:
            known = ", ".join(["model", "token_limit", *_SAMPLING, *own])
            raise InputError(f"The {speaker}'s keyword {name!r} is not supported. It takes {known}.")
        sampling = {name: given[name] for name in _SAMPLING if name in given}
        self.fields["models"]["speakers"][speaker] = sampling
        connection = self.connections[speaker] = connection_to(given.get("model", self._model))
        connection.override(set(sampling))
        connection.profile.window = given.get("token_limit") or connection.profile.window
        for name in given.keys() & own.keys():
            target = self.fields["prompts"] if "/" in own[name] else self.fields
            target[own[name]] = given[name]

    def system_prompts(self, given: Options) -> None:
        for name in (given or {}).keys() - {"sys_prompts", "sys_msg_meta_dict_keys"}:
            raise InputError(f"sys_msg_generator_kwargs has no {name!r}. It takes sys_prompts.")
        for role, template in (given or {}).get("sys_prompts", {}).items():
            self.fields["prompts"][known_prompt(f"role_play/{plain_name(role)}")] = str(template)

    def values(self, prompt: str, given: Options) -> None:
        """Each value fills its placeholder. Where the prompt has none, the value is stated after it."""
        values = {name: str(value) for name, value in (given or {}).items()}
        if self.fields.get("task_type") == "code":
            for name, field in (("language", "programming_language"), ("domain", "domain")):
                if name in values:
                    self.fields[field] = values[name]
        template = self.fields["prompts"].get(prompt, stock_prompts()[prompt])
        if unplaced := [name for name in values if name not in placeholders(template)]:
            self.fields["prompts"][prompt] = "\n".join(
                [template, *(f"{name}: {{{name}}}" for name in unplaced)]
            )
        self.fields["prompt_values"][prompt] = values
