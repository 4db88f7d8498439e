"""Gets one whole reply from a model, through retries, a full window and settings it turns down."""

import random
import time
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.messages import HumanMessage

from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.cast.streaming import POLL_SECONDS, Stream
from camel_core.cast.window import Fitted, fit, kept_for_reply, reply_cap, room_for, size_of
from camel_core.errors import Stopped, StudioError
from camel_core.log.events import Call, Finish
from camel_core.models.connection import Connection, Sampling
from camel_core.models.faults import Fault, bad_ending, diagnose, refusal, with_model_name
from camel_core.models.learning import learn
from camel_core.models.prices import cost_of
from camel_core.models.profile import Profile
from camel_core.models.reply import Reply
from camel_core.replies.thoughts import speech_so_far, split_thoughts, template_opens_thoughts
from camel_core.replies.turn_end import split_turn
from camel_core.text import well_formed

FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 600
MAX_CHANGED_REQUESTS = 8


class Refused(StudioError):
    """The provider blocked the request or the reply."""


@dataclass(frozen=True)
class CallResult:
    """A call, and the request as it was really sent."""

    call: Call
    fitted: Fitted
    sampling: Sampling


class CallListener:
    """Told how a call is going. The defaults do nothing."""

    def stopped(self) -> bool:
        return False

    def before_request(self) -> None:
        """May wait, to keep to a rate limit."""

    def reading(self, share: float) -> None:
        """A local model has read this share of a long prompt."""

    def text(self, speech: str, thoughts: str) -> None:
        """The reply so far."""

    def unfinished(self, result: CallResult) -> None:
        """Part of a reply, which will not be used."""

    def notice(self, text: str) -> None:
        """A retry, or a change to the request."""

    def rate_limited(self, seconds: float) -> None:
        """The server asked for a pause."""


def call(
    connection: Connection, request: Request, prompts: Prompts, listener: CallListener, retries: bool = True
) -> CallResult | None:
    """Gets a reply. It retries after a temporary fault, and adapts a request that the server rejects.

    Returns None if the request must fit the window and does not. Raises Stopped, Refused or StudioError.
    """
    failures = changes = 0
    while True:
        # A copy, since other calls may change the profile while this one is under way.
        profile = replace(connection.profile)
        fitted, sampling = _prepare(connection, profile, request, prompts)
        if request.must_fit and (fitted.left_out or fitted.shortened):
            return None
        outcome = _try_once(connection, profile, request, fitted, sampling, listener)
        if isinstance(outcome, CallResult):
            if not profile.thinks and _has_more_room(connection, request, prompts, outcome):
                listener.unfinished(replace(outcome, call=outcome.call.but(finish="dropped")))
                listener.notice(f"{connection.name} ran out of room to think. Trying again with more.")
                continue
            if outcome.call.spent_on_thoughts:
                listener.notice(_only_thoughts_notice(connection, request, profile, sampling.max_tokens))
            return outcome
        fault = outcome
        if fault.kind == "refused":
            raise Refused(f"{fault.cause}. {fault.cure}.")
        system_role_already_gone = fault.setting == "system_role" and fitted.messages[0].type != "system"
        can_adapt = fault.kind in ("overflow", "setting") and not system_role_already_gone
        if can_adapt and changes < MAX_CHANGED_REQUESTS:
            changes += 1
            tokens_sent = sum(size_of(message, connection.count) for message in fitted.messages)
            change = learn(connection.profile, fault, profile, tokens_sent, sampling.max_tokens or 0)
            listener.notice(f"{connection.name} {change}")
            continue
        failures += 1
        is_temporary, has_tries_left = fault.kind == "temporary", failures < fault.tries
        # Only this request loses its schema, since the server may accept other schemas.
        if is_temporary and not has_tries_left and fault.setting == "schema" and sampling.schema:
            request, failures = replace(request, sampling=replace(request.sampling, schema=None)), 0
            listener.notice(f"{fault.cause}. Asking again without the schema.")
            continue
        if not (retries and is_temporary and has_tries_left) or (fault.wait or 0) > LONGEST_WAIT_SECONDS:
            raise StudioError(f"{fault.cause}. {fault.cure}, then try again." if fault.cure else fault.cause)
        _back_off(fault, failures, listener)


def _prepare(
    connection: Connection, profile: Profile, request: Request, prompts: Prompts
) -> tuple[Fitted, Sampling]:
    """Fits the messages and the reply cap to the window, and drops what the server has turned down."""
    set_to_none: dict[str, Any] = dict.fromkeys(profile.unsupported & {"temperature", "seed", "schema"})
    sampling = replace(request.sampling, max_tokens=reply_cap(request, profile), **set_to_none)
    fitted = Fitted(request.messages, tokens=0)
    if profile.window:
        room = room_for(sampling, profile, connection.count)
        try:
            fitted = fit(request, room, connection.count, prompts)
        except StudioError as error:
            raise StudioError(with_model_name(connection.title, str(error))) from None
        # An eighth of the free room is a margin, since a server adds its template and may count more tokens.
        reply_room = kept_for_reply(sampling, profile) + (room - fitted.tokens) * 7 // 8
        if sampling.max_tokens:
            sampling = replace(sampling, max_tokens=min(sampling.max_tokens, reply_room))
    # Only our own prompts, unchanged, may be cached on disk.
    if prompts.has_overrides or fitted.left_out or fitted.shortened or not profile.system_role:
        sampling = replace(sampling, cacheable_messages=0)
    first, *rest = fitted.messages
    if not profile.system_role and first.type == "system" and rest:
        fitted = replace(fitted, messages=[HumanMessage(f"{first.text}\n\n{rest[0].text}"), *rest[1:]])
    return fitted, sampling


def _has_more_room(connection: Connection, request: Request, prompts: Prompts, result: CallResult) -> bool:
    """Whether a reply was cut by a cap that is higher now that the model is known to think."""
    if result.call.finish != "length" or not connection.profile.thinks:
        return False
    _, sampling = _prepare(connection, connection.profile, request, prompts)
    return connection.cap(sampling) > connection.cap(result.sampling)


def _only_thoughts_notice(connection: Connection, request: Request, profile: Profile, cap: int | None) -> str:
    """Returns the notice for a reply that hit its cap while thinking. It names the limit to raise."""
    if cap != reply_cap(request, profile):
        cure = "The window has room for no more: choose a larger one (--window)"
    elif cap == profile.max_reply:
        cure = "The model can write no more: ask for less at once"
    else:
        cure = "Raise the longest reply (--max-tokens)"
    return f"{connection.name} spent its whole reply cap on thoughts, and said nothing. {cure}."


def _try_once(
    connection: Connection,
    profile: Profile,
    request: Request,
    fitted: Fitted,
    sampling: Sampling,
    listener: CallListener,
) -> CallResult | Fault:
    """Streams one reply. Returns it, or the fault that ended it."""

    def show(reply: Reply) -> None:
        speech, thoughts = speech_so_far(well_formed(reply.text), connection.profile.opens_thoughts)
        listener.text(speech, well_formed(reply.reasoning) + thoughts)

    def result(finish: Finish) -> CallResult:
        return CallResult(_as_call(connection, request, stream, finish), fitted, sampling)

    listener.before_request()
    listener.text("", "")
    stream = Stream(connection, show, listener.reading)
    try:
        stream.read(fitted.messages, sampling, listener.stopped)
    except (Exception, KeyboardInterrupt) as error:
        stopped = isinstance(error, Stopped | KeyboardInterrupt)
        if stopped or not stream.reply.refusal:  # a refusal says more than the error that follows it
            if stream.reply.text or stream.reply.reasoning:
                listener.unfinished(result("stopped" if stopped else "dropped"))
            if stopped:
                raise
            return diagnose(error, connection, profile.unsupported)
    if stream.reply.refusal:
        listener.unfinished(result("refused"))
        return refusal(stream.reply.refusal, connection)
    if stream.reply.bad_ending:
        listener.unfinished(result("dropped"))
        return bad_ending(stream.reply.bad_ending, connection)
    finished = result(stream.reply.finish)
    if finished.call.thoughts or finished.call.spent_on_thoughts:
        connection.profile.thinks = True
    return finished


def _as_call(connection: Connection, request: Request, stream: Stream, finish: Finish) -> Call:
    """Makes the log's record of a reply, with its thoughts and any surplus turn set apart."""
    reply = stream.reply
    own, surplus = split_turn(well_formed(reply.text))
    # Where the chat template opens the thoughts, a reply that is cut before they close has no tag at all.
    if finish == "stop":
        connection.profile.opens_thoughts = template_opens_thoughts(own)
    speech, thoughts = split_thoughts(own, connection.profile.opens_thoughts and finish != "stop")
    requests, carry = reply.tool_requests()
    return Call(
        speaker=request.speaker,
        role=request.role,
        model=connection.name,
        text=speech,
        thoughts=(well_formed(reply.reasoning) + thoughts).strip(),
        surplus=surplus,
        finish=finish,
        tool_requests=requests,
        carry=carry,
        usage=reply.usage,
        cost=cost_of(connection, reply.usage, reply.cache_written),
        seconds=round(time.monotonic() - stream.started, 3),
        first_token_seconds=stream.first_token_seconds and round(stream.first_token_seconds, 3),
    )


def _back_off(fault: Fault, failures: int, listener: CallListener) -> None:
    """Waits before another try: as long as the server asked, or else twice as long each time."""
    seconds = fault.wait
    if seconds is None:
        seconds = min(30, FIRST_WAIT_SECONDS * 2 ** (failures - 1)) * random.uniform(0.8, 1.2)
    if fault.rate_limited:
        listener.rate_limited(seconds)
    listener.notice(f"{fault.cause}. Trying again in {seconds:.0f} s (try {failures + 1} of {fault.tries}).")
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        if listener.stopped():
            raise Stopped
        time.sleep(min(left, POLL_SECONDS))
