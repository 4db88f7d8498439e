"""Calls a model as a run does."""

import pytest
from langchain_core.messages import HumanMessage, SystemMessage

from camel_core.cast.calling import CallListener, call
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connect import connect
from camel_core.models.connection import Sampling

MODELS = {
    "openai": "openai:gpt-4o-mini",
    "gemini": "gemini:gemini-3.5-flash",
    "vertex": "vertex:gemini-3.5-flash",
    "anthropic": "anthropic:claude-sonnet-4-6",
    "ollama": "ollama:qwen3",
    "garden_claude": "vertex:claude-sonnet-4-6",
    "garden_open": "vertex:meta/llama-3.3-70b-instruct-maas",
}
OPENING = [SystemMessage("You are a baker."), HumanMessage("How does bread rise?")]

every_provider = pytest.mark.parametrize("provider", MODELS)


class Heard(CallListener):
    def __init__(self):
        self.texts, self.notices, self.pauses, self.partial = [], [], [], []

    def text(self, speech, thoughts):
        self.texts.append(speech)

    def notice(self, text):
        self.notices.append(text)

    def rate_limited(self, seconds):
        self.pauses.append(seconds)

    def unfinished(self, attempt):
        self.partial.append(attempt.call)


def connected(provider, key="", **fields):
    """`provider` is a name in MODELS, or a model's full name."""
    choice = ModelChoice(name=MODELS.get(provider, provider), **fields)
    return connect(choice, {(choice.provider, choice.base_url): key})


def ask(connection, messages=OPENING, heard=None, **sampling):
    request = Request("assistant", "Baker", messages, Sampling(**{"max_tokens": 8192, **sampling}))
    return call(connection, request, Prompts(), heard or CallListener()).call
