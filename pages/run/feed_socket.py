"""The socket on which a page asks for a run's new blocks.

A Streamlit rerun, even of a fragment, costs the browser a tenth of a second. Ten of them a second
would take a whole core from a local model.
"""

import asyncio
import secrets
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from camel_core.errors import StudioError
from pages.shell import access, sign_in

if TYPE_CHECKING:
    from pages.run.feed import Feed

# Browsers wake a hidden tab only once a minute.
IDLE_SECONDS = 90
# Each feed is held by the session that made it, and so ends with it.
_by_ticket: WeakValueDictionary[str, "Feed"] = WeakValueDictionary()
_offered_to: WeakKeyDictionary["Feed", access.SignIn | None] = WeakKeyDictionary()


def offer(feed: "Feed") -> dict[str, str]:
    """Returns a ticket by which a browser can follow the feed. Give it only to the run's owner."""
    ticket = secrets.token_urlsafe()
    _by_ticket[ticket] = feed
    _offered_to[feed] = sign_in.current()
    return {"ticket": ticket}


def _update(ticket: str, start: int, panel_version: int) -> dict[str, Any]:
    """Returns a feed's update. Raises KeyError for an unknown ticket, or if its owner has signed out."""
    feed = _by_ticket[ticket]
    visitor = _offered_to[feed]
    if visitor and visitor.has_ended:
        raise KeyError(ticket)
    return feed.update(start, panel_version)


async def _serve(socket: WebSocket) -> None:
    """Answers each "TICKET START PANEL" with an update. On an error it closes, and the page reruns."""
    await socket.accept()
    with suppress(WebSocketDisconnect):
        with suppress(KeyError, ValueError, TimeoutError, StudioError):
            while True:
                ticket, start, panel = (await asyncio.wait_for(socket.receive_text(), IDLE_SECONDS)).split()
                await socket.send_json(await run_in_threadpool(_update, ticket, abs(int(start)), int(panel)))
        await socket.close()


def route() -> WebSocketRoute:
    return WebSocketRoute(sign_in.app_path("_feed"), _serve)
