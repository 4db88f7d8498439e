"""Tries a model on the person's own provider: the "Test connection" button, and the doctor."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import BaseModel, ConfigDict

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.calling import CallListener, CallResult, call
from camel_core.cast.prompts import Prompts
from camel_core.checks import met, unchecked, unmet
from camel_core.engine.connections import Connections, tuned
from camel_core.engine.engine import Engine
from camel_core.engine.run_log import RunLog
from camel_core.errors import StudioError
from camel_core.log.events import Call, Check
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.log.specs import ToolUseSpec
from camel_core.log.transcript import Transcript
from camel_core.log.wording import totals
from camel_core.models.connect import Keys, connect
from camel_core.models.connection import Connection, Sampling
from camel_core.models.faults import diagnose
from camel_core.replies.loose_json import structured
from camel_core.text import plural, shorten

LOCAL_CAP = 60
BY_DOCTOR = "doctor"


class _PieceCounter(CallListener):
    def __init__(self) -> None:
        self.seen: set[str] = set()

    def text(self, speech: str, thoughts: str) -> None:
        """Collects each stage of the growing reply. More than one shows that the server streams."""
        if speech:
            self.seen.add(speech)


def _ask(connection: Connection, text: str, sampling: Sampling, listener: CallListener) -> CallResult:
    """Makes one short request as a run would, but does not wait out a fault."""
    request = CAMELAgent("Answer briefly.").ask(text, replace(sampling, max_tokens=LOCAL_CAP))
    try:
        result = call(connection, tuned(request, Models(), connection), Prompts(), listener, retries=False)
    except StudioError as error:
        raise StudioError(str(error).replace(", then try again", "")) from None
    assert result
    return result


def probe(choice: ModelChoice, keys: Keys, ask: bool) -> tuple[list[str], str]:
    """Returns the server's models and a verdict. With `ask`, the model must also answer a tiny request."""
    connection = connect(choice, keys)
    if ask:
        _ask(connection, "Say OK.", Sampling(), CallListener())
    try:
        offered = connection.list_models()
    except Exception as error:
        if not ask:  # otherwise a server without a list is still a good server
            fault = diagnose(error, connection)
            raise StudioError(f"{fault.cause}. {fault.cure}." if fault.cure else fault.cause) from None
        offered = []
    if ask:
        return offered, f"{choice.name} answered."
    if not offered:
        raise StudioError("This server does not list its models. Fill in the model name, and test again.")
    return offered, f"Connected. The server has {plural(len(offered), 'model')}."


def examine(connection: Connection, models: Models) -> Iterator[Check]:
    """Yields checks of streaming, a schema, a tool call and usage. Raises StudioError if no reply comes."""
    pieces = _PieceCounter()
    first = _ask(connection, "Count from one to twelve in words.", Sampling(0.2), pieces).call
    if len(pieces.seen) > 1:
        yield met(BY_DOCTOR, "Streaming", f"The reply came in {len(pieces.seen)} pieces.")
    else:
        yield unmet(
            BY_DOCTOR, "Streaming", "The reply came all at once." if first.text else "The reply was empty."
        )
    try:
        yield _check_schema("A schema", connection)
    except StudioError as error:
        yield unmet(BY_DOCTOR, "A schema", str(error))
    yield _check_tool_call("A tool call", connection, models)
    yield _check_usage("Usage figures", first)


class _Loaf(BaseModel):
    model_config = ConfigDict(extra="forbid")
    loaves_baked: int


def _check_schema(name: str, connection: Connection) -> Check:
    """Checks that a schema is enforced. The request does not name the field, so only the schema can."""
    sampling = Sampling(0, schema=_Loaf.model_json_schema())
    request = "Ten loaves came out of the oven. Report that as JSON."
    result = _ask(connection, request, sampling, CallListener())
    if structured(result.call.text, _Loaf):
        return met(BY_DOCTOR, name, f"The reply kept to it: {shorten(result.call.text, 80)}")
    fate = "was ignored, or could not be sent" if result.sampling.schema else "was turned down"
    return unmet(BY_DOCTOR, name, f"It {fate}. Replies that must be JSON are asked for again until they are.")


def _check_tool_call(name: str, connection: Connection, models: Models) -> Check:
    """Checks that the model can call the calculator, in a short run of its own."""
    spec = ToolUseSpec(
        task="What is 17 * 23? Use the calculator.", tools=["calculator"], turns=2, models=models
    )
    run = Engine(RunLog(Transcript("", spec)), Connections(given={"": connection})).run()
    if run.ending and run.ending.reason in ("failed", "refused"):
        return unmet(BY_DOCTOR, name, run.ending.detail.replace(", then try again", ""))
    is_native = any(isinstance(event, Call) and event.tool_requests for event in run.events)
    if any(result.ok for result in run.tool_calls):
        return met(BY_DOCTOR, name, f"It called the calculator {'natively' if is_native else 'in JSON'}.")
    verdict = unmet if run.tool_calls else unchecked
    return verdict(BY_DOCTOR, name, "The model made no call that could be run.")


def _check_usage(name: str, reply: Call) -> Check:
    if reply.usage.input_tokens and reply.usage.output_tokens:
        remark = " · its price is unknown" if reply.cost is None else ""
        return met(BY_DOCTOR, name, totals(reply) + remark)
    return unmet(BY_DOCTOR, name, "The server gave none. Budgets go by an estimate, and costs are unknown.")
