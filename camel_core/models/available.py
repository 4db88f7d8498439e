"""The models that a person already has: on a running Ollama, or through a key in the environment."""

import json
from contextlib import suppress
from importlib.util import find_spec
from urllib.parse import urlsplit
from urllib.request import urlopen

from camel_core.models.addresses import address_variable
from camel_core.models.examples import EXAMPLES
from camel_core.settings import setting

OLLAMA_TIMEOUT = 0.5
_KEYS = {
    "GEMINI_API_KEY": "gemini",
    "GOOGLE_API_KEY": "gemini",
    "OPENAI_API_KEY": "openai",
    "ANTHROPIC_API_KEY": "anthropic",
}


def available_models() -> dict[str, str]:
    """Returns the available models' names, each with why it is on offer. A free one comes first."""
    found = dict.fromkeys(_ollama_models()[:1], "Ollama is running, and has this model.")
    for variable, provider in _KEYS.items():
        # A server of the person's own has other models than the provider.
        if setting(variable) and not address_variable(provider):
            why = f"{variable} is set. That provider gets your text, and may charge for it."
            found.setdefault(f"{provider}:{EXAMPLES[provider]}", why)
    return found


def _ollama_models() -> list[str]:
    """Lists a running Ollama's chat models. Its own client would take 0.4 s to load."""
    if not find_spec("ollama"):
        return []
    address = setting("OLLAMA_HOST").rstrip("/") or "127.0.0.1"
    with suppress(Exception):  # it is not running, or something else has its port
        if "://" not in address:
            address = f"http://{address}" if urlsplit(f"//{address}").port else f"http://{address}:11434"
        with urlopen(f"{address}/api/tags", timeout=OLLAMA_TIMEOUT) as reply:
            names = [str(entry["model"]) for entry in json.load(reply)["models"]]
        return [f"ollama:{name}" for name in names if "embed" not in name]
    return []
