"""Which key goes to which address: the environment's never goes to one that the person gave."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from camel_core.errors import StudioError
from camel_core.log.model_choice import ModelChoice
from camel_core.settings import setting

# Given no key at all, every client would take one from the environment.
NO_KEY = "none"


@dataclass(frozen=True)
class Key:
    secret: str = field(repr=False)
    # What to tell the person when a server rejects it.
    cure: str


def choose_key(choice: ModelChoice, given: str, *variables: str) -> Key:
    """The given key, or else, for the provider's own address only, the first variable that is set."""
    if choice.base_url:
        key = Key(given.strip(), "Check CAMEL_API_KEY, or the key under Model")
    elif given.strip():
        key = Key(given.strip(), "Check the key under Model")
    else:
        variable = next(filter(setting, variables), variables[0])
        key = Key(setting(variable), f"Check {variable}")
    # An HTTP library would turn such a key down, and quote it in its error.
    if not re.fullmatch(r"[ -~]*", key.secret):
        raise StudioError(f"The key for {choice.name} holds a character that no key has. {key.cure}.")
    return key


def require_key(key: Key, choice: ModelChoice, service: str, variable: str) -> None:
    if not key.secret:
        variable = "CAMEL_API_KEY" if choice.base_url else variable
        raise StudioError(f"{service} needs an API key. Set {variable}, or enter a key under Model.")


def forget_environment(*clients: Any) -> None:
    """OpenAI's and Anthropic's clients take headers from the environment, with no option not to."""
    for client in clients:
        client._custom_headers = {}
        for name in ("organization", "project", "admin_api_key"):
            if isinstance(vars(client).get(name), str):
                setattr(client, name, None)


def same_host(address: str, other: str) -> bool:
    return urlsplit(address).hostname == urlsplit(other).hostname


def without_version(address: str) -> str:
    """People write /v1 out of habit, and most clients add a version of their own."""
    return re.sub(r"(/v1(beta1?)?)?/*$", "", address)
