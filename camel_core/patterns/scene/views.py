"""Who holds what, and where they disagree. Every quote is looked up in that member's own messages."""

from camel_core.cast.agent import agent_from
from camel_core.cast.speaking import json_guard, try_to_speak
from camel_core.cast.steps import Steps
from camel_core.checks.quotes import find_quote
from camel_core.log.result import literal
from camel_core.models.connection import Sampling
from camel_core.patterns.scene.addressing import named_in
from camel_core.patterns.scene.stage import Stage
from camel_core.patterns.schemas import TEXT, a_sentence_of, array, json_sampling, one_of, record
from camel_core.replies.json_reply import JsonReply
from camel_core.replies.loose_json import structured
from camel_core.text import paragraphs, shorten

OPENING_CHARACTERS = 160
# A local model's cap for each speaker: their position, and their side of a few disagreements.
TOKENS_A_SPEAKER = 300
MOST_DISPUTES = 3
_CAVEAT = "Each quote was looked up in that speaker's own messages. What they hold is a model's reading."


class Side(JsonReply):
    name: str
    quote: str


class Position(Side):
    holds: str


class Dispute(JsonReply):
    about: str
    sides: list[Side]


class Views(JsonReply):
    positions: list[Position]
    disagreements: list[Dispute]


def table_of_views(stage: Stage) -> Steps[str | None]:
    """Has a model sum the discussion up, as a Markdown table and a list of disagreements."""
    speakers = [name for name in stage.names if stage.messages_of(name)]
    if not speakers:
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
    """Asks for each speaker's position and their disagreements. Returns None if no reply can be read."""
    prompts = stage.prompts
    agent = agent_from(prompts, "scene/views", "summarizer", "Writer")
    request = paragraphs(stage.script, prompts("scene/speakers", names=", ".join(speakers)))
    sampling = _views_sampling(stage, speakers)
    drafts = yield from try_to_speak(agent, request, prompts, sampling, json_guard(Views, prompts))
    return structured(drafts.text, Views) if drafts.texts else None


def _views_sampling(stage: Stage, speakers: list[str]) -> Sampling:
    """Holds a model to one position for each speaker, and a local one to sentences that they really said."""
    sides = [
        {"name": one_of([name]), "quote": a_sentence_of(map(stage.speech, stage.messages_of(name)))}
        for name in speakers
    ]
    count = len(speakers)
    positions = array({}, minItems=count, maxItems=count)
    positions["prefixItems"] = [record(side | {"holds": TEXT}) for side in sides]
    dispute = record({"about": TEXT, "sides": array({"anyOf": list(map(record, sides))}, maxItems=count)})
    exact = record({"positions": positions, "disagreements": array(dispute, maxItems=MOST_DISPUTES)})
    for_servers = Views.model_json_schema()
    for_servers["properties"]["positions"]["maxItems"] = count
    return json_sampling(exact, TOKENS_A_SPEAKER * count, for_servers, temperature=0.2)


def _table(stage: Stage, positions: list[Position]) -> str:
    """Writes a row for each position. A speaker whom the model left out is shown by their opening words."""
    rows = ["| Who | Holds | In their words |", "|---|---|---|"]
    for position in positions:
        name = _speaker(stage, position)
        rows.append(f"| {literal(name)} | {literal(position.holds)} | {_quote(stage, position)} |")
    covered = {_speaker(stage, position) for position in positions}
    for name in stage.names:
        messages = stage.messages_of(name)
        if messages and name not in covered:
            opening = literal(shorten(stage.speech(messages[0]), OPENING_CHARACTERS))
            number = stage.number_of(messages[0])
            rows.append(f"| {literal(name)} | Not established | “{opening}” (message {number}) |")
    return "\n".join(rows)


def _dispute(stage: Stage, dispute: Dispute) -> str:
    """Formats a disagreement as a list item, with each side's quote."""
    sides = [f"{literal(_speaker(stage, side))}: {_quote(stage, side)}" for side in dispute.sides]
    return f"- **{literal(dispute.about).rstrip('.')}.** {'; '.join(sides)}"


def _speaker(stage: Stage, side: Side) -> str:
    """Returns the name as the cast spells it, or else as the model wrote it."""
    names = named_in(side.name, stage.names)
    return names[0] if len(names) == 1 else side.name


def _quote(stage: Stage, side: Side) -> str:
    """Formats a quote with the number of its message, or with a mark if its speaker did not say it."""
    for message in stage.messages_of(_speaker(stage, side)):
        if words := find_quote(side.quote, stage.speech(message)):
            return f"“{literal(words)}” (message {stage.number_of(message)})"
    return f"“{literal(side.quote)}” (not found in their messages)"
