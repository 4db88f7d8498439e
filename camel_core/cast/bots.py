"""The person's own bot: a Python function, a LangChain runnable or an OpenAI-compatible server.

It gets the conversation and nothing else, once. Whatever it does then is recorded as its own.
"""

import asyncio
import inspect
import json
import threading
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

from langchain_core.runnables import Runnable

from camel_core.cast.bot_replies import BadAnswer, BotReply, read_reply
from camel_core.cast.streaming import POLL_SECONDS
from camel_core.errors import InputError, Stopped
from camel_core.log.events import Call, ToolRequest
from camel_core.log.fields import MAX_TEXT
from camel_core.log.members import Member
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connect import Keys
from camel_core.models.silence import silence_limit
from camel_core.settings import setting
from camel_core.text import shorten, well_formed
from camel_core.tools.event_loops import background_loop
from camel_core.tools.python_files import names_in

MAX_TOOL_CALLS = 100
Messages = list[dict[str, str]]
Reply = Callable[[Messages], Any]


def function_of(member: Member) -> Reply:
    """Returns the function that plays a member. Raises InputError if it cannot be found or called."""
    bot, title = member.own_bot, f"The bot that plays {member.name}"
    if bot is None:
        if not member.function:
            raise InputError(
                f"{member.name} is played by your bot, and none is given. Give its address, or "
                "on the command line --bot FILE.py:FUNCTION."
            )
        file, _, name = member.function.rpartition(":")
        if (bot := names_in(file).get(name)) is None:
            raise InputError(f"{file} has no function called {shorten(name, 60)}. Check the name.")
        title = f"{name} in {file}"
    if isinstance(bot, Runnable):
        return bot.ainvoke
    try:
        inspect.signature(bot).bind([])
    except TypeError:
        raise InputError(f"{title} cannot be called with one list. Write it as reply(messages).") from None
    except ValueError:  # it has no signature to read
        pass
    return bot  # type: ignore[no-any-return]


def ask(member: Member, messages: Messages, keys: Keys | None, stopped: Callable[[], bool]) -> Call:
    """Asks a bot for its reply. An error or a long silence is recorded in the call, and not raised."""
    key = _key(member.server, keys) if member.server else ""
    reply = partial(_post, member.server, key) if member.server else function_of(member)
    outcome: Future[BotReply] = Future()

    def work() -> None:
        try:
            outcome.set_result(_await_and_parse(reply([dict(message) for message in messages])))
        except BaseException as error:
            outcome.set_exception(error)

    started, timeout = time.monotonic(), silence_limit()
    threading.Thread(target=work, daemon=True).start()
    while not wait([outcome], POLL_SECONDS).done and time.monotonic() - started < timeout:
        if stopped():
            raise Stopped
    answer, error = BotReply(), ""
    if not outcome.done():
        error = f"Nothing came for {timeout:g} s."
    elif raised := outcome.exception():
        error = str(raised) if isinstance(raised, BadAnswer) else f"{type(raised).__name__}: {raised}"
    else:
        answer = outcome.result()

    def redacted(text: str) -> str:
        return well_formed(text.replace(key, "[key]") if len(key) > 3 else text)

    requests, outputs = [], {}
    for index, call in enumerate(answer.calls):
        request = ToolRequest(id=str(index), name=redacted(call.name), arguments=redacted(call.arguments))
        requests.append(request)
        if call.output is not None:
            outputs[request.id] = redacted(call.output)
    return Call(
        speaker=member.name,
        role=member.name,
        model="your bot",
        text=redacted(answer.text),
        error=shorten(redacted(error), 500),
        is_bare_text=answer.is_bare_text,
        tool_requests=requests,
        carry=outputs,
        cost=0,
        seconds=round(time.monotonic() - started, 3),
    )


def _key(server: ModelChoice, keys: Keys | None) -> str:
    """Returns the key for a bot's server. A provider's key, and that for --base-url, are never sent to it."""
    typed = (keys or {}).get((server.provider, server.base_url), "")
    is_from_command_line = server.origin == "command"
    key = (typed or (setting("CAMEL_BOT_KEY") if is_from_command_line else "")).strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("The bot's key holds a character that no key has. Check it, then try again.")
    return key


def _post(server: ModelChoice, key: str, messages: Messages) -> Any:
    """Sends the conversation to a bot's server. It asks for no stream, but reads one if it comes."""
    import httpx

    address = server.base_url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    body = {"model": server.model, "messages": messages}
    try:
        response = httpx.post(address, json=body, headers=headers, timeout=silence_limit() + 1)
    except httpx.TransportError as error:
        raise BadAnswer(f"{address} could not be reached: {error}") from None
    try:
        if "event-stream" in response.raise_for_status().headers.get("content-type", ""):
            return iter(_deltas(response.text))
        return {"content": "", **response.json()["choices"][0]["message"]}
    except (httpx.HTTPStatusError, ValueError, LookupError, TypeError, AttributeError):
        raise BadAnswer(f"{address} answered {response.status_code}: {response.text[:2000]}") from None


def _deltas(events: str) -> list[dict[str, Any]]:
    """Reads the pieces of a reply from a stream of server-sent events."""
    data = [line.removeprefix("data:").strip() for line in events.split("\n") if line.startswith("data:")]
    chunks = [json.loads(text) for text in data if text.startswith("{")]
    return [{"content": "", **choice["delta"]} for chunk in chunks for choice in chunk["choices"]]


def _await_and_parse(reply: Any) -> BotReply:
    """Waits for an async reply, reads it, and refuses one that is too large."""
    while inspect.isawaitable(reply) or isinstance(reply, AsyncIterator):
        reply = asyncio.run_coroutine_threadsafe(_awaited(reply), background_loop("bots")).result()
    answer = read_reply(reply)
    if len(answer.text) > MAX_TEXT:
        raise BadAnswer(f"Its reply has over {MAX_TEXT:,} characters. It starts: {answer.text[:1000]}")
    if len(answer.calls) > MAX_TOOL_CALLS:
        raise BadAnswer(f"Its reply has over {MAX_TOOL_CALLS} tool calls.")
    return answer


async def _awaited(reply: Any) -> Any:
    try:
        return iter([piece async for piece in reply]) if isinstance(reply, AsyncIterator) else await reply
    except SystemExit as error:  # it would end the loop
        raise BadAnswer(f"SystemExit: {error}") from None
