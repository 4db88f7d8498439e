"""Who holds what, and where they disagree. Every quote is looked up in that member's own messages."""

import json
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from camel_core.cast.agent import agent_from
from camel_core.cast.speaking import structured_reply
from camel_core.cast.steps import Steps, needs_small_steps
from camel_core.checks.quotes import found_in
from camel_core.log.events import Call
from camel_core.log.result import literal
from camel_core.models.connection import Sampling
from camel_core.patterns.scene.stage import Stage
from camel_core.workspace.words import sentences

# Of a member's sentences, for a small model to choose among.
MOST_SENTENCES = 12
# Asked for a stance, a small model always gives the same one. It can tell a sentiment.
STANCES = {"Positive": "In favour", "Negative": "Has doubts"}


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Position(_Strict):
    name: str
    quote: str
    holds: str


class Dispute(_Strict):
    about: str
    sides: list[Position]


class Views(_Strict):
    positions: list[Position]
    disagreements: list[Dispute]


class _Quote(NamedTuple):
    words: str
    message: int

    def __str__(self) -> str:
        return f"“{literal(self.words)}” (message {self.message})"


def table_of_views(stage: Stage) -> Steps[str | None]:
    if not (names := [name for name in stage.names if stage.said_by(name)]):
        return None
    small = yield from needs_small_steps("summarizer")
    rows, disputes = yield from (_by_stances if small else _by_reading)(stage, names)
    table = ["| Who | Holds | In their words |", "|---|---|---|"]
    table += [f"| {literal(name)} | {literal(holds)} | {quote} |" for name, (holds, quote) in rows.items()]
    listed = "\n".join(f"- {one}" for one in disputes) or "No disagreement was found."
    caveat = "Each quote is from that speaker's own messages. What they hold is a model's reading."
    return "\n\n".join(["\n".join(table), "**Where they disagree**", listed, caveat])


def _quote(stage: Stage, name: str, words: str) -> _Quote | None:
    found = (_Quote(found_in(words, stage.speech(one)), stage.number(one)) for one in stage.said_by(name))
    return next((quote for quote in found if quote.words), None)


def _opening(stage: Stage, name: str) -> _Quote:
    first = stage.said_by(name)[0]
    return _Quote(sentences(stage.speech(first))[0], stage.number(first))


Reading = tuple[dict[str, tuple[str, _Quote]], list[str]]


def _by_reading(stage: Stage, names: list[str]) -> Steps[Reading]:
    """A position whose quote is not theirs is left out, and their opening words stand in."""
    prompts = stage.prompts
    agent = agent_from(prompts, "scene/views", "summarizer", "Writer")
    conversation = "\n\n".join(stage.line(turn.message) for turn in stage.dialogue)
    views, _ = yield from structured_reply(agent, conversation, prompts, Views)
    rows = {name: ("Not established", _opening(stage, name)) for name in names}
    if not views:
        return rows, ["The model's summary could not be read."]
    for one in views.positions:
        if one.name in names and (quote := _quote(stage, one.name, one.quote)):
            rows[one.name] = one.holds, quote
    disputes = []
    for dispute in views.disagreements:
        sides = {one.name: _quote(stage, one.name, one.quote) for one in dispute.sides}
        if len(said := [f"{literal(name)}: {quote}" for name, quote in sides.items() if quote]) > 1:
            disputes.append(f"**{literal(dispute.about).rstrip('.')}.** {'; '.join(said)}")
    return rows, disputes


def _by_stances(stage: Stage, names: list[str]) -> Steps[Reading]:
    """A small model picks one of each member's sentences, and then says which side that is on."""
    prompts, rows = stage.prompts, {}
    picker = agent_from(prompts, "scene/picker", "summarizer", "Writer")
    sorter = agent_from(prompts, "scene/sorter", "summarizer", "Writer", "scene/sorter_examples")
    for name in names:
        own = [" ".join(one.split()) for said in stage.said_by(name) for one in sentences(stage.speech(said))]
        own = [one for one in own if not one.endswith("?")][:MOST_SENTENCES] or own[:1]
        call: Call = yield picker.ask(prompts("scene/clearest", name=name, said="\n".join(own)), _one_of(own))
        picked = call.text if call.text in own else ""
        quote = _quote(stage, name, picked or call.text) or _opening(stage, name)
        quote = quote._replace(words=picked or quote.words)
        call = yield sorter.ask(prompts("scene/stance", quote=quote.words), _one_of(list(STANCES)))
        stance = next((STANCES[one] for one in STANCES if call.text.capitalize().startswith(one)), None)
        rows[name] = stance or "Not established", quote
    sides = {one: [literal(name) for name in names if rows[name][0] == one] for one in STANCES.values()}
    taken = [f"{literal(stance)}: {', '.join(held)}." for stance, held in sides.items() if held]
    return rows, [" ".join(taken)] if taken[1:] else []


def _one_of(texts: list[str]) -> Sampling:
    return Sampling(0, grammar=f"start: {' | '.join(json.dumps(one, ensure_ascii=False) for one in texts)}")
