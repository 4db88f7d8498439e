"""Scores toxicity with a real classifier, behind a moderation endpoint that the environment names."""

from typing import Any

from camel_core.settings import setting
from camel_core.tools.tool import Output, Tool, ToolContext, ToolFailure, arguments_of

_ABOUT_TONE = ("harassment", "hate", "violence", "toxic", "insult")


def has_scorer() -> bool:
    return bool(setting("CAMEL_MODERATION_URL"))


def _score(arguments: dict[str, Any], _: ToolContext) -> Output:
    """Returns the text's highest score among the categories about tone, or no score without a service."""
    import httpx

    if not has_scorer():
        return Output("No scoring service is set up, so a model is the judge.", details={"score": None})
    key = setting("CAMEL_MODERATION_KEY")
    try:
        reply = httpx.post(
            setting("CAMEL_MODERATION_URL"),
            json={"input": arguments["text"]},
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=30,
        )
        scores = reply.raise_for_status().json()["results"][0]["category_scores"]
        score, category = max(
            (float(value), name) for name, value in scores.items() if name.startswith(_ABOUT_TONE)
        )
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError) as error:
        raise ToolFailure(
            f"The scoring service failed ({type(error).__name__}). Check CAMEL_MODERATION_URL and its key."
        ) from None
    return Output(f"Toxicity {score:.2f} ({category})", details={"score": score})


TOOL = Tool(
    "toxicity",
    "Score a text's toxicity from 0 to 1.",
    arguments_of(text={"type": "string"}),
    _score,
    repeatable=True,
)
