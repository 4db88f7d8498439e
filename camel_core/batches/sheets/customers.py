"""In a sheet of scenes with a bot, the columns that describe each row's customer."""

from collections.abc import Mapping

from camel_core.errors import InputError
from camel_core.log.fields import changed
from camel_core.log.members import Member, scripted
from camel_core.log.specs import SceneSpec
from camel_core.text import as_keyword

CUSTOMER = Member(name="Customer")
# For a row that describes its customer, and has no task.
SITUATION = "A customer writes to a chatbot."
_OTHER_NAMES = {
    "background": "customer_background",
    "aim": "customer_aim",
    "script": "first_message first_messages first_line first_lines",
}
COLUMNS = tuple(_OTHER_NAMES)
_BY_NAME = {name: column for column, names in _OTHER_NAMES.items() for name in [column, *names.split()]}


def customer_column(heading: str) -> str | None:
    return _BY_NAME.get(as_keyword(heading.strip()))


def with_a_customer(cast: list[Member]) -> list[Member]:
    """Adds a default customer if the cast is only a bot, so that all arms talk to the same one."""
    return [CUSTOMER, *cast] if [member.played_by for member in cast] == ["bot"] else cast


def describe_customer(customer: Member, cells: Mapping[str, str]) -> Member:
    """Returns the customer as a row describes them. A new background clears their aim and secret."""
    fields: dict[str, object] = {}
    if "background" in cells:
        fields = {"background": cells["background"], "aim": "", "secret": ""}
    if "aim" in cells:
        fields["aim"] = cells["aim"]
    if "script" in cells:
        fields |= scripted([line for line in cells["script"].splitlines() if line.strip()])
    return changed(customer, **fields)


def cast_for(cells: Mapping[str, str], spec: object) -> list[Member]:
    """Returns a scene's cast, with the customer that these cells describe."""
    if not isinstance(spec, SceneSpec) or not spec.customer:
        raise InputError("These rows describe a bot's customers. Run them as a scene with a bot.")
    return [describe_customer(member, cells) if member is spec.customer else member for member in spec.cast]
