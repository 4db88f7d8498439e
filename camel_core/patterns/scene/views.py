"""Who holds what, and where they disagree. Every quote is looked up in that member's own messages."""

from pydantic import BaseModel, ConfigDict

from camel_core.cast.agent import agent_from
from camel_core.cast.speaking import try_to_speak
from camel_core.cast.steps import Steps
from camel_core.checks.quotes import found_in
from camel_core.log.result import literal
from camel_core.models.connection import Sampling
from camel_core.patterns.scene.addressing import named_in
from camel_core.patterns.scene.stage import Stage
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.loose_json import structured
from camel_core.text import shorten

OPENING_CHARACTERS = 160
# A local model's cap for each speaker: their position, and their side of a few disagreements.
TOKENS_A_SPEAKER = 300
_CAVEAT = "Each quote was looked up in that speaker's own messages. What they hold is a model's reading."


class _Reply(BaseModel):
    # The schema asks for no other fields, but a reply that has some is still read.
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})


class Side(_Reply):
    name: str
    quote: str


class Position(Side):
    holds: str


class Dispute(_Reply):
    about: str
    sides: list[Side]


class Views(_Reply):
    positions: list[Position]
    disagreements: list[Dispute]


def table_of_views(stage: Stage) -> Steps[str | None]:
    """Has a model sum the discussion up, as a Markdown table and a list of disagreements."""
    if not (speakers := [name for name in stage.names if stage.said_by(name)]):
        return None
    views = yield from _ask_for_views(stage, speakers)
    if not views:
        disputes = "The model's summary could not be read."
    elif not views.disagreements:
        disputes = "No disagreement was found."
    else:
        disputes = "\n".join(_dispute(stage, dispute) for dispute in views.disagreements)
    table = _table(stage, views.positions if views else [])
    return "\n\n".join([table, "**Where they disagree**", disputes, _CAVEAT])


def _ask_for_views(stage: Stage, speakers: list[str]) -> Steps[Views | None]:
    prompts = stage.prompts
    agent = agent_from(prompts, "scene/views", "summarizer", "Writer")
    lines = [stage.line(turn.message) for turn in stage.dialogue]
    request = "\n\n".join([*lines, prompts("scene/speakers", names=", ".join(speakers))])
    schema = Views.model_json_schema()
    # Left free, a model gives a position for every message.
    schema["properties"]["positions"]["maxItems"] = len(speakers)
    sampling = Sampling(0.2, max_tokens=TOKENS_A_SPEAKER * len(speakers), schema=schema)

    def guard(text: str) -> GuardResult:
        correction = prompts("corrections/not_json", fields=", ".join(Views.model_fields))
        return GuardResult(text, None if structured(text, Views) else "empty", correction=correction)

    drafts = yield from try_to_speak(agent, request, prompts, sampling, guard)
    return structured(drafts.text, Views) if drafts.texts else None


def _table(stage: Stage, positions: list[Position]) -> str:
    """A row for each position. A speaker whom the model left out is shown with their opening words."""
    rows = ["| Who | Holds | In their words |", "|---|---|---|"]
    for position in positions:
        name = _speaker(stage, position)
        rows.append(f"| {literal(name)} | {literal(position.holds)} | {_quote(stage, position)} |")
    covered = {_speaker(stage, position) for position in positions}
    for name in stage.names:
        if name not in covered and (said := stage.said_by(name)):
            opening = literal(shorten(stage.speech(said[0]), OPENING_CHARACTERS))
            number = stage.number(said[0])
            rows.append(f"| {literal(name)} | Not established | “{opening}” (message {number}) |")
    return "\n".join(rows)


def _dispute(stage: Stage, dispute: Dispute) -> str:
    sides = [f"{literal(_speaker(stage, side))}: {_quote(stage, side)}" for side in dispute.sides]
    return f"- **{literal(dispute.about).rstrip('.')}.** {'; '.join(sides)}"


def _speaker(stage: Stage, side: Side) -> str:
    """The name as the cast spells it, or else as the model wrote it."""
    names = named_in(side.name, stage.names)
    return names[0] if len(names) == 1 else side.name


def _quote(stage: Stage, side: Side) -> str:
    """The quote with the number of its message, or with a mark if its speaker did not say it."""
    for message in stage.said_by(_speaker(stage, side)):
        if words := found_in(side.quote, stage.speech(message)):
            return f"“{literal(words)}” (message {stage.number(message)})"
    return f"“{literal(side.quote)}” (not found in their messages)"
