"""The "Test connection" button."""

from langchain_core.messages import HumanMessage

from camel_core.cast.streaming import Stream
from camel_core.errors import StudioError
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connect import Keys, connect
from camel_core.models.connection import Sampling
from camel_core.models.faults import diagnose
from camel_core.text import plural


def probe(choice: ModelChoice, keys: Keys, ask: bool) -> tuple[list[str], str]:
    """The server's models and a verdict. With `ask`, the model must also answer one tiny request."""
    connection = connect(choice, keys)
    offered: list[str] = []
    try:
        if ask:
            Stream(connection, lambda _: None).read(
                [HumanMessage("Say OK.")], Sampling(max_tokens=16), lambda: False
            )
        try:
            offered = connection.list_models()
        except Exception:
            if not ask:  # otherwise a server without a list is still a good server
                raise
    except Exception as error:
        fault = diagnose(error, connection)
        raise StudioError(f"{fault.cause}. {fault.cure}." if fault.cure else fault.cause) from None
    if not ask and not offered:
        raise StudioError("This server does not list its models. Fill in the model name, and test again.")
    return (
        offered,
        f"{choice.name} answered." if ask else f"Connected. The server has {plural(len(offered), 'model')}.",
    )
