"""The tokens that a call counts for, in a run's budget, a batch's and a person's day."""

from collections.abc import Callable, Sequence

from camel_core.log.events import Call, Event
from camel_core.log.sent import what_was_sent


def tokens_spent(call: Call, log: Callable[[], Sequence[Event]]) -> int:
    """What the server does not report is estimated, or it would escape every limit."""
    read, written = call.usage.input_tokens, call.usage.output_tokens
    if read and written:
        return read + written
    from camel_core.models.connection import estimate_tokens

    read = read or estimate_tokens(f"{what_was_sent(log(), call)}{call.sent.options.get('tools', '')}")
    reply = "".join([call.thoughts, call.text, call.surplus, *(one.arguments for one in call.tool_requests)])
    return read + (written or (estimate_tokens(reply) if reply else 0))
