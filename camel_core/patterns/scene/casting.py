"""The planner casts a scene: a counterpart for the person, a customer for their bot, or a panel."""

from difflib import SequenceMatcher
from typing import Annotated, Literal, TypeVar

from pydantic import ConfigDict, Field

from camel_core.cast.agent import agent_from
from camel_core.cast.material import with_material
from camel_core.cast.prompts import prompts_for
from camel_core.cast.speaking import structured_reply
from camel_core.cast.steps import EndRun, Steps
from camel_core.log.casting import with_casting
from camel_core.log.events import Casting, CastPart, Ended
from camel_core.log.members import MAX_MEMBERS, ME, free_name
from camel_core.log.specs import SceneSpec
from camel_core.replies.json_reply import JsonReply
from camel_core.replies.loose_json import ANY_CASE

PANEL_SIZE = 4
# A quote that has less than this in common with a text is made up.
QUOTED_SHARE = 0.6


class _Reply(JsonReply):
    model_config = ConfigDict(str_strip_whitespace=True)


class Person(_Reply):
    name: str = Field(min_length=1, max_length=40)
    background: str = Field(max_length=1000)
    aim: str = Field(max_length=1000)


class Panel(_Reply):
    people: list[Person] = Field(min_length=2)


class Meeting(_Reply):
    # Named first, the language is kept to in the other fields.
    language: str = Field(max_length=40)
    my_part: str = Field(min_length=1, max_length=40)
    their_part: str = Field(min_length=1, max_length=40)
    subject: str = Field(max_length=1000)
    private: list[str] = Field(max_length=5)
    my_aim: str = Field(max_length=1000)
    good_outcome: str = Field(min_length=1, max_length=1000)
    opens: Annotated[Literal["me", "them"], ANY_CASE]


class Counterpart(_Reply):
    situation: str = Field(min_length=1, max_length=1000)
    aim: str = Field(min_length=1, max_length=1000)
    background: str = Field(max_length=1000)
    secret: str = Field(max_length=1000)


Proposal = TypeVar("Proposal", bound=_Reply)


def casting_for(spec: SceneSpec) -> Steps[Casting]:
    """Casts a scene that has nobody yet, or only the person or their bot."""
    if spec.is_a_rehearsal:
        casting = yield from _cast_rehearsal(spec)
    elif spec.cast:
        casting = yield from _cast_customer(spec)
    else:
        casting = yield from _cast_panel(spec)
    with_casting(spec, casting)  # it raises for a cast that cannot play, which must stay out of the log
    return casting


def _cast_rehearsal(spec: SceneSpec) -> Steps[Casting]:
    """Sets up the meeting from the person's account, and then writes their counterpart.

    Told to leave out what is private, a small model still repeats it. So the second call gets neither
    that nor the person's files.
    """
    seat = spec.cast[0]
    account = "\n".join(filter(None, [spec.task, seat.background, seat.aim]))
    meeting = yield from _propose(spec, "meeting", account, Meeting, "suggest/meeting_examples")
    my_name = _seat_name(meeting.my_part, []) if seat.name == ME.name else seat.name
    their_name = _seat_name(meeting.their_part, [my_name])
    request = prompts_for(spec)(
        "suggest/counterpart_for",
        account=_without_private_passages(account, meeting),
        name=their_name,
        other=my_name,
        tongue=meeting.language,
    )
    without_files = spec.but(files=[])
    brief = yield from _propose(
        without_files, "counterpart", request, Counterpart, "suggest/counterpart_examples"
    )
    me = CastPart(
        name=my_name, background=seat.background or spec.task, aim=seat.aim or meeting.my_aim, is_taken=True
    )
    them = CastPart(name=their_name, background=brief.background, aim=brief.aim, secret=brief.secret)
    parts = [me, them] if meeting.opens == "me" else [them, me]
    return Casting(parts=parts, situation=brief.situation, good_outcome=[meeting.good_outcome])


def _without_private_passages(account: str, meeting: Meeting) -> str:
    """Puts an ellipsis in the place of each private passage of the account."""
    subject = _quoted_positions(meeting.subject, account)
    hidden: set[int] = set()
    for quote in meeting.private:
        positions = _quoted_positions(quote, account)
        # What the talk is about is not private, though a small model may call it so.
        if len(positions & subject) <= len(subject) / 2:
            hidden |= positions
    public = ""
    for position, character in enumerate(account):
        if position not in hidden:
            public += character
        elif position - 1 not in hidden:
            public += "…"
    return public


def _quoted_positions(quote: str, text: str) -> set[int]:
    """Returns the positions in `text` that a quote covers, even a loose one. A made-up quote has none."""
    matcher = SequenceMatcher(None, text.lower(), quote.lower(), autojunk=False)
    blocks = [block for block in matcher.get_matching_blocks() if block.size >= 3]
    if not blocks or sum(block.size for block in blocks) < QUOTED_SHARE * len(quote):
        return set()
    return set(range(blocks[0].a, blocks[-1].a + blocks[-1].size))


def _cast_customer(spec: SceneSpec) -> Steps[Casting]:
    bot = CastPart(name=spec.cast[0].name, is_taken=True)
    customer = yield from _propose(spec, "customer", spec.task, Person)
    return Casting(parts=[_cast_part(customer, [bot.name]), bot])


def _cast_panel(spec: SceneSpec) -> Steps[Casting]:
    request = prompts_for(spec)("suggest/people", task=spec.task, count=PANEL_SIZE)
    panel = yield from _propose(spec, "cast", request, Panel)
    parts: list[CastPart] = []
    for person in panel.people[:MAX_MEMBERS]:
        parts.append(_cast_part(person, [part.name for part in parts]))
    return Casting(parts=parts)


def _propose(
    spec: SceneSpec, prompt: str, request: str, kind: type[Proposal], examples: str = ""
) -> Steps[Proposal]:
    """Asks the planner for a `kind`, under the prompt suggest/`prompt`. Ends the run if none comes."""
    prompts = prompts_for(spec)
    agent = agent_from(prompts, f"suggest/{prompt}", "planner", "Planner", examples)
    request = yield from with_material(request, spec.files, prompts, "planner")
    # A rehearsal must keep to the person's account, while customers and panels should differ.
    temperature = 0.2 if spec.is_a_rehearsal else 0.8
    proposal, _ = yield from structured_reply(agent, request, prompts, kind, temperature)
    if not proposal:
        detail = "The model proposed no usable cast. Try again, use a larger model, or write one."
        raise EndRun(Ended(reason="no_progress", detail=detail))
    return proposal


def _cast_part(person: Person, taken: list[str]) -> CastPart:
    return CastPart.model_validate(person.model_dump() | {"name": _seat_name(person.name, taken)})


def _seat_name(proposed: str, taken: list[str]) -> str:
    """Makes a name unique, and gives it a capital to tell it from the app's own speakers, such as coach."""
    return free_name(proposed[:1].upper() + proposed[1:], taken)
