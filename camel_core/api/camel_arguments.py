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
# Each speaker's further keywords, with the field of the spec, or the prompt, that each sets.
_SPEAKER_KEYWORDS = {
    "assistant": {"background": "assistant_background", "tools": "tools", "mcp": "mcp", "allow": "allow"},
    "user": {"background": "user_background"},
    "specifier": {"word_limit": "word_limit", "task_specify_prompt": "role_play/specifier"},
    "critic": {"drafts": "drafts", "critic_for": "critic_for"},
}


def plain_name(value: object) -> str:
    """Returns a string, or the value of an enum such as camel-ai's TaskType.CODE, in lower case."""
    return str(getattr(value, "value", value)).lower()


class Arguments:
    """Gathers a role-play spec's `fields`, and each speaker's connection."""

    def __init__(self, model: AnyModel, small_steps: str) -> None:
        models = {"speakers": {}, "small_steps": small_steps}
        self.fields: dict[str, Any] = {"prompts": {}, "prompt_values": {}, "models": models}
        self.connections: dict[str, Connection] = {}
        self._model = model

    def add_speaker(self, speaker: str, options: Options) -> None:
        """Takes in one agent's keywords, such as `assistant_agent_kwargs`, and connects to its model."""
        options = options or {}
        targets = _SPEAKER_KEYWORDS.get(speaker, {})
        known = ["model", "token_limit", *_SAMPLING, *targets]
        for name, value in options.items():
            if name not in known and name not in _PRINTING:
                raise InputError(
                    f"The {speaker}'s keyword {name!r} is not supported. It takes {', '.join(known)}."
                )
            if name in targets:
                is_a_prompt = "/" in targets[name]  # a prompt is named "folder/file", unlike a spec's field
                destination = self.fields["prompts"] if is_a_prompt else self.fields
                destination[targets[name]] = value
        sampling = {name: options[name] for name in _SAMPLING if name in options}
        self.fields["models"]["speakers"][speaker] = sampling
        connection = connection_to(options.get("model", self._model))
        connection.override(set(sampling))
        connection.profile.window = options.get("token_limit") or connection.profile.window
        self.connections[speaker] = connection

    def add_system_prompts(self, options: Options) -> None:
        """Takes in `sys_msg_generator_kwargs`, whose prompts replace the stock ones."""
        options = options or {}
        for name in options:
            if name not in ("sys_prompts", "sys_msg_meta_dict_keys"):
                raise InputError(f"sys_msg_generator_kwargs has no {name!r}. It takes sys_prompts.")
        for role, template in options.get("sys_prompts", {}).items():
            self.fields["prompts"][known_prompt(f"role_play/{plain_name(role)}")] = str(template)

    def add_prompt_values(self, prompt: str, options: Options) -> None:
        """Stores values for a prompt's placeholders. A value with no placeholder is appended as a line."""
        values = {name: str(value) for name, value in (options or {}).items()}
        if self.fields.get("task_type") == "code":
            for name, field in (("language", "programming_language"), ("domain", "domain")):
                if name in values:
                    self.fields[field] = values[name]
        template = self.fields["prompts"].get(prompt, stock_prompts()[prompt])
        added_lines = [f"{name}: {{{name}}}" for name in values if name not in placeholders(template)]
        if added_lines:
            self.fields["prompts"][prompt] = "\n".join([template, *added_lines])
        self.fields["prompt_values"][prompt] = values
