"""Prompts are text files under `prompts/`, with `{placeholders}` that are filled in one pass."""

import re
from collections.abc import Collection, Mapping
from functools import cache

from camel_core.errors import InputError
from camel_core.log.specs import BaseSpec
from camel_core.settings import app_folder
from camel_core.text import paragraphs, shorten

_PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)\}")
# A prompt of the person's own may leave these out.
_OPTIONAL = {"assistant_role", "user_role", "critic_role"}


@cache
def stock_prompts() -> dict[str, str]:
    """Reads every prompt that comes with the app, by name, such as "role_play/assistant"."""
    folder = app_folder() / "prompts"
    return {
        f"{file.parent.name}/{file.stem}": file.read_text(encoding="utf-8").strip()
        for file in sorted(folder.glob("*/*.txt"))
    }


def known_prompt(name: str) -> str:
    """Returns the name, or raises InputError if no prompt has it."""
    if name not in stock_prompts():
        raise InputError(
            f"There is no prompt called {shorten(name, 60)!r}. Run camel-studio prompts to list them."
        )
    return name


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


def fill(template: str, values: Mapping[str, object]) -> str:
    """Fills a template's placeholders. Braces inside a value stay as they are."""
    return _PLACEHOLDER.sub(lambda match: str(values[match[1]]), template)


def check_template(title: str, template: str, required: Collection[str], allowed: Collection[str]) -> None:
    """Raises InputError if a template lacks a required placeholder, or has one that is not allowed."""

    def listed(names: Collection[str]) -> str:
        return ", ".join(f"{{{name}}}" for name in sorted(names)) or "none"

    used = placeholders(template)
    if unknown := used - set(allowed):
        raise InputError(
            f"{title} has the unknown placeholder {listed(unknown)}. It can use {listed(allowed)}."
        )
    if missing := set(required) - used:
        raise InputError(
            f"{title} lacks the placeholder {listed(missing)}. Put it back where its text belongs."
        )


class Prompts:
    """The stock prompts with one run's overrides. `extra` holds the person's own values, by prompt."""

    def __init__(
        self,
        overrides: Mapping[str, str] | None = None,
        language: str = "",
        extra: Mapping[str, Mapping[str, str]] | None = None,
    ) -> None:
        """Raises InputError if an override lacks a placeholder that it needs, or has an unknown one."""
        self._overrides = dict(overrides or {})
        self.has_overrides = bool(overrides)
        self.language = language
        self._extra = extra or {}
        # What any prompt may name: the run's task and roles.
        self.values: dict[str, object] = {}
        # A stored run may override a prompt that an earlier release had.
        self.unused = sorted(self._overrides.keys() - stock_prompts().keys())
        for name, template in self._overrides.items():
            if name not in self.unused:
                stock = placeholders(stock_prompts()[name])
                allowed = stock | set(self._extra.get(name, ()))
                check_template(f"The prompt {name}", template, stock - _OPTIONAL, allowed)

    def __call__(self, name: str, /, **values: object) -> str:
        template = self._overrides.get(name, stock_prompts()[name])
        return fill(template, {**self._extra.get(name, {}), **self.values, **values})

    def is_overridden(self, name: str) -> bool:
        return name in self._overrides

    def examples(self, name: str, in_any_language: bool = False) -> list[tuple[str, str]]:
        """Reads a prompt of worked exchanges, which are parted by lines of "---".

        They would pull a reply into English, so a run in another language gets none unless `in_any_language`.
        """
        if not name or (self.language and not in_any_language):
            return []
        parts = [part.strip() for part in self(name).split("\n---\n")]
        return list(zip(parts[::2], parts[1::2], strict=False))

    def with_notes(self, text: str, notes: list[str]) -> str:
        return "\n\n".join([text, *(self("common/note", note=note) for note in notes)])

    def system(self, *parts: str) -> str:
        """Joins paragraphs into a system prompt, and adds the language that the run is to use."""
        language = self("common/language", language=self.language) if self.language else ""
        return paragraphs(*parts, language)


def prompts_for(spec: BaseSpec) -> Prompts:
    """Returns a run's prompts. Raises InputError if an overridden one is wrong."""
    prompts = Prompts(spec.prompts, spec.language, spec.prompt_values)
    prompts.values = {"task": spec.task, **{f"{seat}_role": role for seat, role in spec.seats.items()}}
    return prompts
