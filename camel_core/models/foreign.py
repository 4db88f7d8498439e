"""A chat model that a Python caller or `init_chat_model` made, of which we know only its fields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from pydantic import SecretStr

from camel_core.errors import InputError
from camel_core.models.connection import LONGEST_REPLY, Connection, Sampling
from camel_core.models.profile import Profile

_ADDRESSES = "base_url", "openai_api_base", "anthropic_api_url", "azure_endpoint"
_FIELDS = {
    "seed": ("seed",),
    "temperature": ("temperature",),
    "max_tokens": ("max_tokens", "max_output_tokens", "num_predict"),
}


@dataclass
class ForeignConnection(Connection):
    """Keeps the chat model's own settings, except the fields of Sampling in `settings_per_request`."""

    settings_per_request: set[str] = field(default_factory=lambda: {"seed"})

    @classmethod
    def from_chat(cls, chat: BaseChatModel) -> Self:
        """Makes a connection from the name, limits, address and key in the chat model's fields."""
        known, fields = chat.profile or {}, vars(chat)
        name = getattr(chat, "model_name", None) or getattr(chat, "model", None) or chat._llm_type
        profile = Profile(known.get("max_input_tokens"), native_tools=bool(known.get("tool_calling")))
        address = next((fields[field] for field in _ADDRESSES if fields.get(field)), "")
        keys = [value.get_secret_value() for value in fields.values() if isinstance(value, SecretStr)]
        return cls(chat, str(name), profile, address=str(address), key=keys[0] if keys else "")

    def _field_for(self, setting: str) -> str | None:
        """Returns the chat model's own name for a setting of Sampling, if it has that setting."""
        return next((name for name in _FIELDS[setting] if name in type(self.chat).model_fields), None)

    def override(self, settings: set[str]) -> None:
        """Has these fields of Sampling replace the model's settings. Raises InputError if it lacks one."""
        for setting in settings:
            if not self._field_for(setting):
                raise InputError(
                    f"{type(self.chat).__name__} has no {setting} setting. Leave that keyword out."
                )
        self.settings_per_request |= settings

    def cap(self, sampling: Sampling) -> int:
        """Returns the most tokens that a reply may have: the model's own limit, unless that is overridden."""
        cap = sampling.max_tokens
        if "max_tokens" not in self.settings_per_request:
            cap = getattr(self.chat, self._field_for("max_tokens") or "", None)
        return cap if isinstance(cap, int) and cap > 0 else LONGEST_REPLY

    def stream(
        self, messages: list[BaseMessage], sampling: Sampling, cancelled: Callable[[], bool]
    ) -> Iterator[BaseMessage]:
        """Streams from a copy of the chat model that has the overridden settings."""
        changes = {}
        for setting in self.settings_per_request:
            name, value = self._field_for(setting), getattr(sampling, setting)
            if name and value is not None:
                changes[name] = value
        # Several choices would arrive interleaved, as one reply.
        for name in ("n", "candidate_count"):
            if (getattr(self.chat, name, None) or 1) > 1:
                changes[name] = 1
        connection = replace(self, chat=self.chat.model_copy(update=changes)) if changes else self
        return Connection.stream(connection, messages, sampling, cancelled)
