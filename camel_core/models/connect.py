"""From a model's name to a connection. Every provider is imported only when it is used."""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec

from langchain_core.language_models import BaseChatModel

from camel_core.errors import InputError, StudioError
from camel_core.log.fields import build
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connection import Connection, Progress
from camel_core.models.faults import with_model_name
from camel_core.models.foreign import ForeignConnection
from camel_core.models.local.install import installer
from camel_core.settings import setting

# Keys typed for one session, by provider and server address. They are held in memory only.
Keys = Mapping[tuple[str, str], str]

# Provider: our module, the package that it needs, and how to install that.
_PROVIDERS = {
    "local": ("local.connect", "llama_cpp", 'pip install ".[local]", in the project\'s folder'),
    "openai": ("hosted.openai", "langchain_openai", "pip install langchain-openai"),
    "gemini": ("hosted.google", "langchain_google_genai", "pip install langchain-google-genai"),
    "vertex": ("hosted.google", "langchain_google_genai", "pip install langchain-google-genai"),
    "ollama": ("hosted.ollama", "langchain_ollama", "pip install langchain-ollama"),
    "anthropic": ("hosted.anthropic", "langchain_anthropic", "pip install langchain-anthropic"),
}


def check(choice: ModelChoice) -> None:
    """Raises InputError for an unknown provider, a missing package or a wrong local model name."""
    if choice.provider not in _PROVIDERS:
        import_module("camel_core.models.hosted.other").check(choice)
        return
    _, package, command = _PROVIDERS[choice.provider]
    installs_itself = choice.provider == "local" and installer.is_enabled
    if find_spec(package) is None and not installs_itself:
        raise InputError(f"{choice.provider}: models need a package that is not installed. Run {command}.")
    if choice.provider == "local" and choice.model:
        from camel_core.models.local.files import check_name

        check_name(choice.model)


def connect(
    choice: ModelChoice, keys: Keys | None = None, progress: Progress = lambda *_: None
) -> Connection:
    """Checks a choice and connects to its model. A local one may first be installed and downloaded."""
    check(choice)
    if choice.provider == "local":
        installer.wait(progress)
    module_name = _PROVIDERS[choice.provider][0] if choice.provider in _PROVIDERS else "hosted.other"
    module = import_module(f"camel_core.models.{module_name}")
    key = (keys or {}).get((choice.provider, choice.base_url), "")
    if not key and choice.gets_camel_api_key:
        key = setting("CAMEL_API_KEY")
    try:
        connection: Connection = module.connect(choice, progress if choice.provider == "local" else key)
    except StudioError as error:
        raise type(error)(with_model_name(choice.name, str(error))) from error
    if choice.window:
        connection.profile.window = min(choice.window, connection.profile.window or choice.window)
    return connection


def wrap(chat: BaseChatModel) -> Connection:
    """Returns a connection to a chat model that the caller made, whose own settings then apply."""
    if chat._llm_type == "camel-local":
        from camel_core.models.local.connect import LocalConnection

        return LocalConnection.from_chat(chat)
    return ForeignConnection.from_chat(chat)


def named_connection(name: str, base_url: str = "") -> Connection:
    return connect(build(ModelChoice, {"name": name or setting("CAMEL_MODEL"), "base_url": base_url}))


def chat_model(name: str = "", *, base_url: str = "") -> BaseChatModel:
    """Returns the LangChain chat model for a name such as "local:HuggingFaceTB/SmolLM2-360M-Instruct"."""
    return named_connection(name, base_url).chat
