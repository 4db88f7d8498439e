"""Gemini, through the Gemini API or on Vertex AI."""

import logging
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from secrets import token_hex
from typing import Any

from google.auth.credentials import AnonymousCredentials
from google.genai import Client
from google.genai.types import (
    FunctionDeclaration,
    GenerateContentResponse,
    HttpOptions,
    ListModelsConfig,
    Tool,
)
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_google_genai import ChatGoogleGenerativeAI

from camel_core.log.model_choice import ModelChoice
from camel_core.models.addresses import address_from_settings
from camel_core.models.connection import Connection, Sampling
from camel_core.models.hosted.base import (
    LISTING_SECONDS,
    HostedConnection,
    gemini_version,
    must_think_briefly,
    without_none,
)
from camel_core.models.hosted.keys import NO_KEY, Key, choose_key, require_key, same_host, without_version
from camel_core.models.hosted.vertex import sign_in
from camel_core.models.profile import Profile
from camel_core.models.silence import silence_limit

OFFICIAL = "https://generativelanguage.googleapis.com"
# Gemini 2.5 Pro cannot stop thinking; this is its least budget.
LEAST_PRO_BUDGET = 128
WHOLE_REPLY_SECONDS = 600
# How our own id for a call starts. Older models give none, and are sent none.
_UNNAMED = "unnamed-"

# These would print over the conversation: a blocked prompt is reported anyway, and the rest is harmless.
logging.getLogger("langchain_google_genai").addHandler(logging.NullHandler())
logging.getLogger("google_genai").addHandler(logging.NullHandler())
warnings.filterwarnings("ignore", message="Model .* uses fixed sampling defaults")
warnings.filterwarnings("ignore", message="On the Gemini API, .* is served by")


class _WithCallIds:
    """Wraps the client for one request, to keep the tool call ids and result texts that LangChain loses."""

    def __init__(self, client: Client, messages: list[BaseMessage]) -> None:
        self.models = self  # LangChain calls client.models.generate_content_stream
        self._client = client
        self._messages = messages

    def generate_content_stream(self, **request: Any) -> Iterator[GenerateContentResponse]:
        """Streams a reply, with earlier tool calls restored in the request and an id on each new one."""
        self._restore_calls([part for content in request["contents"] for part in content.parts or ()])
        if request["model"].endswith("-latest"):
            _skip_signature_checks(request["contents"])
        for chunk in self._client.models.generate_content_stream(**request):
            for call in chunk.function_calls or ():
                call.id = call.id or _UNNAMED + token_hex(6)
            yield chunk

    def _restore_calls(self, parts: list[Any]) -> None:
        """Gives the request's calls and results their ids back, and each result its exact text."""
        turns = [message for message in self._messages if isinstance(message, AIMessage)]
        call_ids = (call["id"] for turn in turns for call in turn.tool_calls)
        results = (message for message in self._messages if isinstance(message, ToolMessage))
        for part in parts:
            if part.function_call:
                part.function_call.id = _server_id(next(call_ids, None))
            elif part.function_response and (result := next(results, None)):
                key = "error" if result.status == "error" else "output"
                part.function_response.id = _server_id(result.tool_call_id)
                part.function_response.response = {key: str(result.text)}


def _skip_signature_checks(turns: list[Any]) -> None:
    """Gives other models' tool calls a dummy signature, since Gemini 3 rejects unsigned ones.

    LangChain does this itself only for a model name with a version in it.
    """
    for turn in turns:
        calls = [part for part in turn.parts or () if part.function_call]
        if calls and not calls[0].thought_signature:
            calls[0].thought_signature = "skip_thought_signature_validator"


def _server_id(call_id: str | None) -> str | None:
    """Returns a call's id, or None for one that we made up."""
    return None if str(call_id).startswith(_UNNAMED) else call_id


@dataclass
class GeminiConnection(HostedConnection):
    chat: ChatGoogleGenerativeAI

    def stream(
        self, messages: list[BaseMessage], sampling: Sampling, cancelled: Callable[[], bool]
    ) -> Iterator[BaseMessage]:
        """Streams from a copy of the chat model whose client keeps the tool calls' ids."""
        assert self.chat.client
        chat = self.chat.model_copy(update={"client": _WithCallIds(self.chat.client, messages)})
        return HostedConnection.stream(replace(self, chat=chat), messages, sampling, cancelled)

    def options(self, sampling: Sampling) -> dict[str, Any]:
        """Returns a call's arguments in Gemini's terms, with the client's own running of tools off."""
        functions = [_declaration(**tool["function"]) for tool in sampling.tools]
        options = without_none(
            {
                "tools": [Tool(function_declarations=functions)] if functions else None,
                "max_output_tokens": sampling.max_tokens,
                "temperature": sampling.temperature,
                "seed": sampling.seed,
                "response_mime_type": "application/json" if sampling.schema else None,
                "response_json_schema": sampling.schema,
                "automatic_function_calling": {"disable": True},
                **self._thinking(sampling),
            }
        )
        # LangChain would send a count of 1, and the newest models turn any count down.
        return options | {"candidate_count": None}

    def _thinking(self, sampling: Sampling) -> dict[str, Any]:
        """Returns the options that show the model's thoughts, and keep them short under a small cap."""
        version = gemini_version(self.name)
        if version < 2.5 or (self.chat.profile or {}).get("reasoning_output") is False:
            return {}
        if not must_think_briefly(sampling):
            # 2.5 Flash-Lite does not think by default, and then rejects include_thoughts.
            return {} if version < 3 and "-lite" in self.name else {"include_thoughts": True}
        if version >= 3:
            return {"include_thoughts": True, "thinking_level": next(iter(self.effort_levels()), "low")}
        return {"thinking_budget": LEAST_PRO_BUDGET if "-pro" in self.name else 0}

    def list_models(self) -> list[str]:
        """Returns the names of the Gemini and Gemma models that the server offers for generating content."""
        assert self.chat.client
        config = ListModelsConfig(page_size=300, http_options=HttpOptions(timeout=LISTING_SECONDS * 1000))
        names = (
            model.name.rpartition("/")[2]
            for model in self.chat.client.models.list(config=config)
            if model.name and "generateContent" in (model.supported_actions or ["generateContent"])
        )
        # Vertex AI does not say what a model can do, and lists every kind.
        return sorted(name for name in names if name.startswith("gem") and "embedding" not in name)


def _declaration(name: str, description: str, parameters: dict[str, Any]) -> FunctionDeclaration:
    """Declares a tool with its whole JSON Schema. LangChain's own way holds only a part of it."""
    return FunctionDeclaration(name=name, description=description, parameters_json_schema=parameters)


def by_api_key(choice: ModelChoice, entered_key: str) -> Connection:
    """Connects to the Gemini API, or to another server that speaks its protocol."""
    address = without_version(choice.base_url or address_from_settings("gemini")) or OFFICIAL
    key = choose_key(choice, entered_key, "GEMINI_API_KEY", "GOOGLE_API_KEY")
    if same_host(address, OFFICIAL):
        require_key(key, choice, "The Gemini API", "GEMINI_API_KEY")
    # Previews and the "-latest" names are served only by the beta version of the API.
    options = _http_options(address, api_version="v1beta")
    client = Client(vertexai=False, api_key=key.secret or NO_KEY, http_options=options)
    return _connection(choice, client, address, key)


def on_vertex(choice: ModelChoice, entered_key: str) -> Connection:
    """Connects to Gemini on Vertex AI, with Google Cloud credentials or an API key."""
    account = sign_in(choice, entered_key, takes_api_key=True)
    client = Client(
        vertexai=True,
        credentials=account.credentials,
        api_key=None if account.credentials else account.key.secret or NO_KEY,
        project=account.project or None,
        location=account.location if account.project else None,
        http_options=_http_options(account.address, api_version="v1beta1"),
    )
    return _connection(choice, client, account.address, account.key)


def _http_options(address: str, api_version: str) -> HttpOptions:
    # Left alone, the client sends its limit on silence as the server's deadline for the whole reply.
    headers = {"X-Server-Timeout": str(WHOLE_REPLY_SECONDS)}
    return HttpOptions(base_url=address, api_version=api_version, headers=headers)


def _connection(choice: ModelChoice, client: Client, address: str, key: Key) -> Connection:
    """Makes the connection to a Gemini model around a client that is already signed in."""
    # LangChain hands a Vertex key over through os.environ, and lets the environment overrule both
    # the key and the service. So it gets nothing to sign in with, and then our own client.
    placeholders: dict[str, Any] = {"api_key": NO_KEY}
    if client.vertexai:
        placeholders |= {"credentials": AnonymousCredentials(), "project": NO_KEY, "location": "global"}
    chat = ChatGoogleGenerativeAI(
        model=choice.model,
        vertexai=client.vertexai,
        temperature=None,
        max_retries=1,  # attempts, despite the name
        timeout=silence_limit(),
        require_finish_signal=True,
        use_interactions_api=False,  # or the environment could choose another protocol
        **placeholders,
    )
    chat.client = client
    has_tools = "gemma" not in choice.model or bool((chat.profile or {}).get("tool_calling"))
    connection = GeminiConnection(
        chat,
        choice.name,
        Profile(native_tools=has_tools, keeps_temperature=gemini_version(choice.model) >= 3),
        priced_as="" if choice.base_url else "google",
        address=address,
        key=key.secret,
        key_cure=key.cure,
    )
    connection.load_profile()
    return connection
