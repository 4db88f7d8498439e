"""Reads the status, the message and the asked-for wait out of any client's exception."""

import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from camel_core.models.connection import Connection
from camel_core.text import shorten, well_formed

LONGEST_CHAIN = 8
# Google's access token, or the user and password in an address.
_TOKEN = re.compile(r"ya29\.[\w.-]+|(?<=://)[^/\s]+(?=@)")
# A body that a client has written into its own text, as in {'message': 'No such model.'}
_QUOTED_MESSAGE = re.compile(r"""['"](?:message|error_description)['"]: (['"])(.+?)(?<!\\)\1""")
# Google's "retryDelay": "12s"
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(\.\d+)?)s")
# An error inside a stream has a name and no status. The last is the vaguest, so it is tried last.
_STATUS_BY_NAME = {
    "rate_limit_exceeded": 429,
    "rate_limit_error": 429,
    "slow_down": 429,
    "overloaded_error": 529,
    "server_is_overloaded": 503,
    "server_error": 500,
    "api_error": 500,
    "invalid_request_error": 400,
}


@dataclass(frozen=True)
class ServerError:
    # The exception, and then its causes.
    chain: list[BaseException]
    status: int | None
    # The server's own words, without secrets.
    message: str
    # The message with all the exceptions' texts and bodies, to search in. It may hold secrets.
    text: str

    @property
    def summary(self) -> str:
        return shorten(self.message, 500).rstrip(".")

    def is_of_class(self, *name_parts: str) -> bool:
        """Tells whether a class in the chain has one of these in its name, as each client has its own."""
        names = " ".join(kind.__name__ for error in self.chain for kind in type(error).__mro__)
        return any(part in names for part in name_parts)

    def retry_after(self) -> float | None:
        """Returns how many seconds the server asks us to wait, if it says."""
        for error in self.chain:
            headers = getattr(getattr(error, "response", None), "headers", None) or {}
            value = headers.get("retry-after", "")
            if value.replace(".", "", 1).isdecimal():
                return float(value)
            with suppress(ValueError):
                return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
        in_body = _RETRY_DELAY.search(self.text)
        return float(in_body[1]) if in_body else None


def read_error(error: BaseException, connection: Connection) -> ServerError:
    """Reads the HTTP status and a message without secrets from an exception and its causes."""
    chain = [error]
    while len(chain) < LONGEST_CHAIN and (cause := chain[-1].__cause__ or chain[-1].__context__):
        chain.append(cause)
    message = without_secrets(_message(chain), connection)
    # Error codes and retry delays are in the body, which a client's own text may leave out.
    text = " ".join([message, *(f"{link} {getattr(link, 'body', '')}" for link in chain)])
    statuses = [*map(_status, chain), *(status for name, status in _STATUS_BY_NAME.items() if name in text)]
    return ServerError(chain, next(filter(None, statuses), None), message, text)


def without_secrets(text: str, connection: Connection) -> str:
    return _TOKEN.sub("[token]", well_formed(connection.scrub(text)))


def _status(error: BaseException) -> int | None:
    """Returns the HTTP error status, from wherever the client keeps it."""
    response, body = getattr(error, "response", None), getattr(error, "body", None)
    codes = (
        getattr(error, "status_code", None),
        getattr(error, "code", None),
        getattr(response, "status_code", None),
        # An error inside a stream that began with 200.
        body.get("code") if isinstance(body, dict) else None,
    )
    return next((int(code) for code in map(str, codes) if code.isdecimal() and 400 <= int(code) < 600), None)


def _message(chain: list[BaseException]) -> str:
    """Returns the message in an error's body, without what the clients wrap around it."""
    for error in chain:
        body = (
            getattr(error, "body", None) or getattr(error, "details", None) or getattr(error, "error", None)
        )
        if message := _message_in(body):
            return message
    text = " ".join(dict.fromkeys(map(str, chain)))
    quoted = _QUOTED_MESSAGE.search(text)
    return quoted[2] if quoted else text


def _message_in(body: object) -> str:
    """Returns the message in a body of any shape."""
    if isinstance(body, list):
        return _message_in(body[0]) if body else ""
    if not isinstance(body, dict):
        return body if isinstance(body, str) else ""
    message = _message_in(body.get("error") or body.get("message") or body.get("detail"))
    # OpenRouter's own message says only that a provider failed. That provider's is in the metadata.
    raw: Any = body["metadata"].get("raw") if isinstance(body.get("metadata"), dict) else None
    with suppress(ValueError, TypeError):
        raw = json.loads(raw)
    return f"{message}: {_message_in(raw) or raw}" if raw else message
