"""Google's two services: the Gemini API, and Vertex AI with its Model Garden."""

from camel_core.log.model_choice import ModelChoice
from camel_core.models.connection import Connection
from camel_core.models.hosted import garden, gemini


def connect(choice: ModelChoice, key: str) -> Connection:
    """Connects through the Gemini API, or through the part of Vertex AI that serves a model of this name."""
    if choice.provider == "gemini":
        return gemini.by_api_key(choice, key)
    name = choice.model.rpartition("/")[2]
    if name.startswith("claude"):
        return garden.claude(choice, key)
    # Open models are PUBLISHER/NAME. A longer path is a resource, such as a tuned Gemini's endpoint.
    if choice.model.count("/") == 1 and not name.startswith("gemini"):
        return garden.open_model(choice, key)
    return gemini.on_vertex(choice, key)
