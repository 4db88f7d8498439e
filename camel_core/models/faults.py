"""Decides what a provider's error means: try again, change the request, or give up."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from langchain_core.exceptions import ContextOverflowError

from camel_core.errors import StudioError
from camel_core.models.connection import Connection
from camel_core.models.server_errors import ServerError, read_error, without_secrets

# The servers' own wording, since most have no error code for these faults.
_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|maximum (context|model length)|prompt is too long|too many tokens"
    r"|exceeds the maximum number of tokens|max_model_len|input (is )?too long|max_new_tokens. must be"
    r"|exceed context limit|input token count is|>= n_ctx",
    re.I,
)
_SCHEMA_VIOLATED = "schema_enforcement_failed", "schema enforcement failed", "json_validate_failed"
_SCHEMA_TOO_LARGE = (
    "too complex for compilation",
    "grammar is too large",
    "has too many states",
    "schemas contains too many",
)
_BLOCKED = "content filter", "content policy", "content management", "safety system"
# Signs of a blocked message that hold whatever the HTTP status is.
_POLICY_BLOCKS = (
    "_policy_violation",
    "bio_policy",
    "cyber_policy",
    "limited access to this content",
    "violating our usage policy",
    "flagged_input",
    "request blocked:",
    "'error_type': 'refusal'",
)
_NO_CREDIT = "insufficient_quota", "credit balance", "insufficient credit", "credits are depleted"
_SPENDING_CAP = "_spend_limit_", "usage_limit_exceeded", "api usage limits", "spending cap"
_NEEDS_RESPONSES_API = "v1/responses", "not a chat model"
# How an error mentions each setting that a request can go without.
_SETTINGS = {
    "temperature": "temperature",
    "seed": "seed",
    "schema": "response_format|json_schema|response_?(json_?)?schema|output_config|structured.output",
    "max_tokens": "max_completion_tokens. instead",
    "reasoning_effort": "reasoning.effort",
    "stream_options": "stream_options",
}
# One request, with its reply cap, is more than the account may use in a minute. No wait would help.
_OVER_TOKENS_PER_MINUTE = re.compile(r"Request too large.{0,200}\(TPM\): Limit (\d{4,})")
# The window that an overflow names, as in "maximum context length is 8192 tokens".
_WINDOW = re.compile(
    r"(?:context (?:size|length|window)(?: is| of)?(?: only)?|maximum model length of|tokens allowed|tokens >"
    r"|n_ctx\W*|max_model_len=(?:\w+=)?"
    r"|must be <=|supports up to|context limit: \d+ \+ \d+ >)\s*\(?(\d[\d,]{2,})",
    re.I,
)
# The highest reply cap, as in "supports at most 16384 completion tokens".
_REPLY_CAP = re.compile(
    r"supports at most (\d+) (?:completion|output) tokens|max_tokens: \d+ > (\d+)"
    r"|maximum output tokens \((\d+)\)"
    r"|max_(?:completion_|output_)?tokens\W+must be (?:less than or equal to|at most|<=)\W+(\d+)"
    r"|valid range of max_tokens is \[1, (\d+)|can only afford (\d{4,})"
    r"|maxOutputTokens value of \d+ but the supported range is from 1 .inclusive. to (?P<exclusive>\d+)",
    re.I,
)
# Claude's "Invalid `signature` in `thinking` block".
_STALE_THINKING = re.compile(
    r"Invalid \S+ in \S*thinking\S* block|thinking\S* blocks in the latest assistant"
)
# A chat template's "System role not supported" or "Conversation roles must alternate".
_NO_SYSTEM_ROLE = re.compile(
    r"(system|developer)\W+(role|message|prompt|instruction)s?\b[^.]{0,40}\b(not|unsupported)"
    r"|(not support|unsupported|invalid role)[^.]{0,40}\bsystem\b"
    r"|only user and assistant roles|roles must alternate",
    re.I,
)
# A daily quota, or one of 0. No wait within a run would lift it.
_NO_QUOTA = re.compile(r"per[ _-]?day|\bdaily\b|\blimit: 0\b", re.I)
# Parts of the names of the exceptions that clients raise when a reply breaks off.
_DROPPED = (
    "Connection RemoteProtocol ReadError JSONDecode APIError ResponseError ServerError APIStatusError "
    "UnknownApiResponse IncompleteStream"
).split()
_CHECK_SETTINGS = "Check the model's settings"


@dataclass(frozen=True)
class Fault:
    """What a failed call means: `temporary` faults are retried, `overflow` and `setting` ones with changes.

    If a temporary fault has `setting="schema"`, the request drops its schema once the tries are used up.
    """

    kind: Literal["temporary", "overflow", "setting", "refused", "fatal"]
    cause: str
    cure: str = ""
    tries: int = 5
    wait: float | None = None
    rate_limited: bool = False
    # The window, or the reply cap, that the server names.
    limit: int | None = None
    setting: str = ""


def with_model_name(model: str, words: str) -> str:
    """Prefixes an error message with the model's name, unless it has that name already."""
    return words if model.removeprefix("local:") in words else f"{model}: {words}"


def refusal(why: str, connection: Connection) -> Fault:
    cause = f"{connection.title} blocked this message ({without_secrets(why, connection)})"
    return Fault("refused", cause, "Reword the task or use another model")


def bad_ending(reason: str, connection: Connection) -> Fault:
    """Returns the fault for a reply with an unknown finish reason."""
    if _mentions(reason, _SCHEMA_VIOLATED):
        return _schema_fault(f"{connection.title} could not keep its reply to the schema", tries=2)
    cause = (
        f"The reply from {connection.title} broke off (it ended with {without_secrets(reason, connection)})"
    )
    return Fault("temporary", cause, "Reword the task or use another model", tries=3)


def diagnose(error: BaseException, connection: Connection, left_out: Collection[str] = ()) -> Fault:
    """Returns what a failed call means. `left_out` are the settings that it already went without."""
    if isinstance(error, StudioError):
        return Fault("fatal", with_model_name(connection.title, str(error)))
    report = read_error(error, connection)
    return (
        _shared_limit_fault(report, connection.title)
        or _request_fault(report, connection.title, left_out)
        or _account_fault(report, connection)
        or _status_fault(report, connection, left_out)
        or _connection_fault(report, connection)
    )


def _shared_limit_fault(error: ServerError, name: str) -> Fault | None:
    """Recognises a limit that parallel requests share. It passes, though it is worded as permanent."""
    # OpenRouter's credit, and llama-server's cache.
    if not _mentions(error.text, ("openrouter_in_flight_budget", "context size has been exceeded")):
        return None
    cause = f"{name} has too much under way ({error.summary})"
    return Fault(
        "temporary", cause, "Run fewer at once", tries=8, wait=error.retry_after(), rate_limited=True
    )


def _request_fault(error: ServerError, name: str, left_out: Collection[str]) -> Fault | None:
    """Recognises a request that would work with another schema, length or form."""
    text, status, turned_down = error.text, error.status, _turned_down(error, name)
    # First, since the body repeats what the model wrote, which may be anything.
    if _mentions(text, _SCHEMA_VIOLATED):
        return _schema_fault(f"{name} could not keep its reply to the schema ({error.summary})", tries=2)
    if _mentions(text, _SCHEMA_TOO_LARGE):
        return _schema_fault(turned_down, tries=1)
    if _STALE_THINKING.search(text) and "signed_thinking" not in left_out:
        return Fault("setting", turned_down, "Use another model", setting="signed_thinking")
    if per_minute := _OVER_TOKENS_PER_MINUTE.search(text):
        return Fault("overflow", turned_down, "Shorten the task", limit=int(per_minute[1]))
    if status == 429:  # a quota of tokens a minute can be worded like a full window
        return None
    if cap := _REPLY_CAP.search(text):
        limit = int(cap["exclusive"]) - 1 if cap["exclusive"] else int(next(filter(None, cap.groups())))
        return Fault("setting", turned_down, "Lower the reply cap", limit=limit, setting="reply_cap")
    if isinstance(error.chain[0], ContextOverflowError) or _OVERFLOW.search(text):
        window = _WINDOW.search(text)
        cause = f"The request was too long for {name} ({error.summary})"
        cure = "Shorten the task or choose a model with a larger window"
        return Fault("overflow", cause, cure, limit=int(window[1].replace(",", "")) if window else None)
    # A chat template raises this, so some servers call it an error of their own.
    if status in (400, 422, 500) and _NO_SYSTEM_ROLE.search(text):
        return Fault("setting", turned_down, "Use another model", setting="system_role")
    needs_responses_api = status in (400, 404) and _mentions(error.message, _NEEDS_RESPONSES_API)
    if needs_responses_api and "chat_completions" not in left_out:
        return Fault("setting", turned_down, "Use another model", setting="chat_completions")
    return None


def _account_fault(error: ServerError, connection: Connection) -> Fault | None:
    """Recognises a wrong key or name, a ban, and a lack of access, credit or quota."""
    name, status, summary = connection.title, error.status, error.summary
    provider, _, model = connection.name.partition(":")
    if status == 400 and "anthropic-workspace-id" in error.text:
        cure = 'Use a key of one workspace, or set ANTHROPIC_CUSTOM_HEADERS="anthropic-workspace-id: ID"'
        return Fault("fatal", f"The key for {name} needs a workspace ({summary})", cure)
    if status == 401 or (status == 400 and _mentions(error.text, ("api key", "api_key"))):
        return Fault("fatal", f"The key for {name} was rejected ({status}: {summary})", connection.key_cure)
    if _mentions(error.text, _POLICY_BLOCKS):
        return refusal(summary, connection)
    if status == 403:
        cure = "Check that the key or account may use this model"
        if provider == "vertex":
            cure = (
                "Check that the project has the Vertex AI API on, and the account has the Vertex AI User role"
            )
        return Fault("fatal", f"Access to {name} was denied (403: {summary})", cure)
    if status == 404:
        cure = {
            "ollama": f"Check its name and the server address, or run ollama pull {model}",
            "vertex": "Check its name, and that it is offered to this project in this location",
        }.get(provider, "Check its name and the server address")
        return Fault("fatal", f"The model {name} was not found (404: {summary})", cure)
    if _mentions(error.text, _SPENDING_CAP):
        cure = "Raise it with the provider, or choose another model"
        return Fault("fatal", f"The account for {name} has reached its spending limit ({summary})", cure)
    if status == 402 or _mentions(error.text, _NO_CREDIT):
        cure = "Add credit or choose another model"
        return Fault("fatal", f"The account for {name} has no credit left ({summary})", cure)
    if status == 429 and _NO_QUOTA.search(error.text):
        cure = "Wait for it to be renewed, raise it with the provider, or choose another model"
        return Fault("fatal", f"The quota for {name} is used up (429: {summary})", cure)
    return None


def _status_fault(error: ServerError, connection: Connection, left_out: Collection[str]) -> Fault | None:
    """Explains any other error that has an HTTP status."""
    name, status = connection.title, error.status
    if not status:
        return None
    if status == 429:
        cause = f"{name} is rate limited (429: {error.summary})"
        return Fault("temporary", cause, "Wait a while", tries=8, wait=error.retry_after(), rate_limited=True)
    if status >= 500 or status in (408, 409):
        cause = f"{name} had a server error ({status}: {error.summary})"
        return Fault("temporary", cause, "Wait a while", wait=error.retry_after())
    if _mentions(error.text.replace("_", " "), _BLOCKED):
        return refusal(error.summary, connection)
    for setting, mention in _SETTINGS.items():
        if setting not in left_out and re.search(mention, error.text, re.I):
            return Fault("setting", _turned_down(error, name), _CHECK_SETTINGS, setting=setting)
    return Fault("fatal", _turned_down(error, name), _CHECK_SETTINGS)


def _connection_fault(error: ServerError, connection: Connection) -> Fault:
    """Explains an error with no HTTP status, by the names of its classes."""
    name, summary = connection.title, error.summary
    if error.is_of_class("DefaultCredentials", "RefreshError", "ModelAuthentication", "NoCredentials"):
        return Fault("fatal", f"Signing in for {name} failed ({summary})", connection.key_cure)
    if error.is_of_class("Timeout"):
        cure = "Check the server, or raise CAMEL_TIMEOUT"
        return Fault("temporary", f"{name} did not answer in time", cure, tries=3)
    if error.is_of_class("ConnectError", "ConnectionRefused", "gaierror") or "Failed to connect" in summary:
        cure = "Check the network, the address and that the server runs"
        return Fault("temporary", f"{name} could not be reached", cure, tries=3)
    if error.is_of_class("IncompleteStream"):
        summary = "it ended without a finish signal"
    if error.is_of_class(*_DROPPED) or "No generation chunks" in summary:
        cure = "Check the server and its address"
        return Fault("temporary", f"The reply from {name} broke off ({summary})", cure)
    kind = type(error.chain[0]).__name__
    return Fault("fatal", f"The call to {name} failed ({kind}: {summary})", _CHECK_SETTINGS)


def _mentions(text: str, phrases: Collection[str]) -> bool:
    return any(phrase in text.lower() for phrase in phrases)


def _turned_down(error: ServerError, name: str) -> str:
    return f"{name} turned the request down ({error.status}: {error.summary})"


def _schema_fault(cause: str, tries: int) -> Fault:
    return Fault("temporary", cause, "Use another model", tries, setting="schema")
