"""ASGI middleware for what the page's script cannot see: path prefixes, sockets, downloads and redirects."""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from posixpath import basename
from urllib.parse import parse_qs, urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, cookie_parser
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from camel_core.errors import StoreError
from pages.shell import access, sign_in
from pages.shell.sign_in import app_path

POLL_SECONDS = 1
LINK_SECONDS = 3600
# The longest that a browser keeps any cookie, so that the stamp outlasts the sign-in.
STAMP_SECONDS = 400 * 86400

# The name of each download that has been made, with the sign-in that asked for it.
_downloads: set[tuple[str, str]] = set()


@dataclass
class UnderThePrefix:
    """Puts back the path prefix that a proxy has stripped.

    Streamlit builds the addresses and cookies of its sign-in from the prefix, so it must serve under it.
    """

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Passes a request on, with the app's path prefix added if its path lacks it."""
        prefix = app_path("").rstrip("/")
        if "path" in scope and not f"{scope['path']}/".startswith(f"{prefix}/"):
            scope = {**scope, "path": prefix + scope["path"]}
        await self.app(scope, receive, send)


@dataclass
class Gate:
    """Cuts off the sockets of a sign-in that has ended, and keeps downloads to their owner.

    Callbacks, fragments and downloads run without the page's script, so `sign_in.owner` cannot stop them.
    """

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Refuses a download that is not the visitor's, and guards a signed-in socket. The rest passes."""
        is_a_download = scope["type"] == "http" and scope["path"].startswith(app_path("media"))
        if is_a_download and not _may_download(HTTPConnection(scope)):
            refusal = PlainTextResponse("Sign in, and download this from its page.", 403)
            return await refusal(scope, receive, send)
        identity = scope["type"] == "websocket" and access.identity_in(HTTPConnection(scope).cookies)
        if not identity:
            return await self.app(scope, receive, send)
        if _has_signed_out(identity):  # with its cookies, the browser would get its old session back
            scope["headers"] = [header for header in scope["headers"] if header[0] != b"cookie"]
            return await self.app(scope, receive, send)
        socket = _GuardedSocket(identity, scope["path"] == app_path("_stcore/stream"), receive, send)
        return await self.app(scope, socket.receive, socket.send)


def _may_download(request: HTTPConnection) -> bool:
    """Tells whether a request comes from the sign-in that asked for this download."""
    if not access.is_set_up_for_others(st.get_option("server.address")):
        return not access.comes_from_elsewhere(request.headers)
    identity = access.identity_in(request.cookies)
    return (basename(request.url.path), identity) in _downloads and not _has_signed_out(identity)


def _has_signed_out(identity: str) -> bool:
    """Tells whether the person with this sign-in cookie has signed out."""
    try:
        return identity in sign_in.admitted and sign_in.admitted[identity].has_ended
    except StoreError:
        return False  # the page meets the same fault, and explains it


class _GuardedSocket:
    """Wraps a WebSocket, to close it at sign-out and to record which downloads it is offered."""

    def __init__(self, identity: str, is_page: bool, receive: Receive, send: Send) -> None:
        self._identity = identity
        self._should_reload = is_page
        self._receive = receive
        self._send = send

    async def receive(self) -> Message:
        """Waits for the browser's next message, and hangs up if the sign-in ends meanwhile."""
        next_message = asyncio.ensure_future(self._receive())
        try:
            while True:
                await asyncio.wait([next_message], timeout=POLL_SECONDS)
                if next_message.done() and next_message.result()["type"] != "websocket.receive":
                    # A connect or a disconnect passes even after sign-out.
                    return next_message.result()
                if _has_signed_out(self._identity):
                    return await self._hang_up()
                if next_message.done():
                    return next_message.result()
        finally:
            next_message.cancel()

    async def send(self, message: Message) -> None:
        """Sends a message, and notes whether it offers a download or signs this tab out."""
        data = message.get("bytes") or b""
        if b"/media/" in data:
            address = ForwardMsg.FromString(data).backend_operation_response.deferred_file.url
            _downloads.add((basename(address), self._identity))
        # The tab that signs out is redirected to the provider, and a reload would cancel that.
        if self._should_reload and app_path("auth/logout").encode() in data[:200]:
            is_signing_out = ForwardMsg.FromString(data).HasField("auth_redirect")
            self._should_reload = not is_signing_out
        await self._send(message)

    async def _hang_up(self) -> Message:
        """Has the page reload, closes the socket, and returns the message that tells the app so."""
        await asyncio.sleep(POLL_SECONDS)  # lets the tab that signs out get its redirect first
        with suppress(OSError, RuntimeError):  # the browser has gone
            if self._should_reload:
                reload = ForwardMsg()
                reload.auth_redirect.SetInParent()  # an empty address is the page's own
                await self._send({"type": "websocket.send", "bytes": reload.SerializeToString()})
            await self._send({"type": "websocket.close"})
        return {"type": "websocket.disconnect", "code": 1000}


@dataclass
class RoundTrip:
    """Returns the person to the link they opened after sign-in, and records when they signed in."""

    app: ASGIApp
    pages: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Passes a request on, and adds our cookies to the redirects to and from the sign-in provider."""
        steps = {app_path("auth/login"): self._save_link, app_path("oauth2callback"): self._restore_link}
        step = scope["type"] == "http" and steps.get(scope["path"])

        async def send_with_cookies(message: Message) -> None:
            if step and message["type"] == "http.response.start" and message["status"] == 302:
                headers, cookies = MutableHeaders(scope=message), Response()
                step(HTTPConnection(scope), headers, cookies)
                for cookie in cookies.headers.getlist("set-cookie"):
                    headers.append("set-cookie", cookie)
            await send(message)

        await self.app(scope, receive, send_with_cookies if step else send)

    def _local_link(self, address: str) -> str:
        return access.local_link(address, [app_path(name) for name in ("", *self.pages)])

    def _save_link(self, request: HTTPConnection, headers: MutableHeaders, cookies: Response) -> None:
        """Keeps the link that the person came by in a cookie."""
        # The cookie is named by the OAuth state, since several tabs may be signing in at once.
        state = "".join(parse_qs(urlsplit(headers["location"]).query).get("state", []))
        link = self._local_link(request.headers.get("referer", ""))
        if link and state.isalnum():
            path = app_path("oauth2callback")
            cookies.set_cookie(f"camel_link_{state}", link, LINK_SECONDS, path=path, httponly=True)

    def _restore_link(self, request: HTTPConnection, headers: MutableHeaders, cookies: Response) -> None:
        """Redirects to the link that was kept, and sets the cookie with the time of the sign-in."""
        name = f"camel_link_{request.query_params.get('state')}"
        is_valid_name = name.isascii() and name.isidentifier()
        if name in request.cookies and is_valid_name:
            headers["location"] = self._local_link(request.cookies[name]) or headers["location"]
            cookies.delete_cookie(name, app_path("oauth2callback"))
        pairs = [header.partition(";")[0] for header in headers.getlist("set-cookie")]
        new_cookies = cookie_parser("; ".join(pairs))
        if access.identity_in(new_cookies):
            stamp = access.stamp(new_cookies, sign_in.cookie_secret(), repr(time.time()))
            cookies.set_cookie(access.STAMP, stamp, STAMP_SECONDS, path=app_path(""), httponly=True)
