"""Which key goes to which address: the environment's never goes to one that the person gave."""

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


def choose_key(choice: ModelChoice, entered: str, *variables: str) -> Key:
    """Returns the entered key, or else the key in the first of these environment variables that is set.

    A choice with an address of its own never gets a key from those variables.
    """
    entered = entered.strip()
    if choice.gets_camel_api_key:
        key = Key(entered, "Check CAMEL_API_KEY, or the key under Model")
    elif choice.base_url or entered:
        key = Key(entered, "Check the key under Model")
    else:
        variable = next(filter(setting, variables), variables[0])
        key = Key(setting(variable), f"Check {variable}")
    # An HTTP library would turn such a key down, and quote it in its error.
    if not (key.secret.isascii() and key.secret.isprintable()):
        raise StudioError(f"The key for {choice.name} holds a character that no key has. {key.cure}.")
    return key


def require_key(key: Key, choice: ModelChoice, service: str, variable: str) -> None:
    """Raises an error that says where to put a key, if there is none."""
    if key.secret:
        return
    if choice.base_url and not choice.gets_camel_api_key:
        raise StudioError(f"{service} needs an API key. Enter one under Model.")
    variable = "CAMEL_API_KEY" if choice.base_url else variable
    raise StudioError(f"{service} needs an API key. Set {variable}, or enter a key under Model.")


def forget_environment(*clients: Any) -> None:
    """Removes the headers that OpenAI's and Anthropic's clients take from the environment."""
    for client in clients:
        # LangChain pins the version of Anthropic's API in which a temperature is allowed.
        pinned = client._custom_headers.get("anthropic-version")
        client._custom_headers = {"anthropic-version": pinned} if pinned else {}
        for name in ("organization", "project", "admin_api_key"):
            if isinstance(vars(client).get(name), str):
                setattr(client, name, None)


def same_host(address: str, other: str) -> bool:
    return urlsplit(address).hostname == urlsplit(other).hostname


def without_version(address: str) -> str:
    """Removes a closing /v1 or /v1beta, since most clients add a version of their own."""
    address = address.rstrip("/")
    return address.rpartition("/")[0] if address.endswith(("/v1", "/v1beta", "/v1beta1")) else address
