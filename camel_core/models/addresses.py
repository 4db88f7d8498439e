"""The environment variables that send a provider's calls to another server."""

from camel_core.settings import setting

# The first that is set wins.
_VARIABLES = {
    "gemini": ["GOOGLE_GEMINI_BASE_URL"],
    "vertex": ["GOOGLE_VERTEX_BASE_URL"],
    "openai": ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
    "anthropic": ["ANTHROPIC_API_URL", "ANTHROPIC_BASE_URL"],
}


def address_variable(provider: str) -> str:
    """Names the variable that gives a provider's address, or "" if none is set."""
    return next(filter(setting, _VARIABLES.get(provider, [])), "")


def address_from_settings(provider: str) -> str:
    """Returns the address that the environment gives for a provider, or "" if it gives none."""
    variable = address_variable(provider)
    return setting(variable) if variable else ""
