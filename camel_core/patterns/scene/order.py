"""Who speaks next."""

import json

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.steps import Steps
from camel_core.log.events import Asked, Call, Message, Passed
from camel_core.models.connection import Sampling
from camel_core.patterns.scene.addressing import named_in
from camel_core.patterns.scene.stage import HOST, Stage
from camel_core.replies.guards.likeness import words

# Rounds of silence after which a member speaks, whomever the moderator picks.
MAX_ROUNDS_WAITED = 1.5
EVERYONE = "everyone"


def yet_to_answer_host(stage: Stage) -> Steps[list[str]]:
    """Returns who has yet to answer the host's last question. Nobody, once a round's turn has followed it."""
    answered = set()
    for move in reversed(stage.moves):
        if isinstance(move, Message) and move.speaker == HOST:
            asked = stage.state.asked
            if not asked or asked.seq < move.seq:
                speakers = yield from addressees(stage, move.text, stage.names)
                asked = yield Asked(speakers=speakers)
            return [name for name in asked.speakers if name not in answered and stage.player_of(name) != "me"]
        if move.turn:  # an answer to the host has a turn of 0
            break
        answered.add(move.speaker)
    return []


def addressees(stage: Stage, question: str, names: list[str]) -> Steps[list[str]]:
    """Returns those of `names` whom the host asks: the ones tagged with @, or all if it names nobody.

    Whether a name with no @ is spoken to, or only talked about, is the moderator's to say.
    """
    if tagged := named_in(question, names, only_tagged=True):
        return tagged
    if not named_in(question, names):
        return names
    request = stage.prompts("scene/asked", question=question, names=", ".join(names))
    reply = yield from _ask_moderator(stage, request, 'NAME (", " NAME)*', names)
    return named_in(reply, names) or names


def yet_to_answer_member(stage: Stage) -> list[str]:
    """Returns those who have yet to answer a question that one of the cast put to everyone."""
    asked = stage.state.asked
    if not asked or stage.spec.order != "moderated":
        return []
    earlier = [move for move in stage.moves if move.seq < asked.seq]
    if not earlier or earlier[-1].speaker == HOST:
        return []
    answered = {move.speaker for move in stage.moves[len(earlier) :]}
    return [name for name in asked.speakers if name in stage.members and name not in answered]


def silent_members(stage: Stage) -> dict[str, Passed | Message]:
    """Returns those who have passed or said farewell since the last ordinary message, with that move."""
    silent: dict[str, Passed | Message] = {}
    for move in reversed(stage.moves_since_ending):
        if isinstance(move, Message) and not stage.is_farewell(move):
            break
        silent.setdefault(move.speaker, move)
    return silent


def next_speaker(stage: Stage) -> Steps[str]:
    """Returns who speaks next. If the moderator's reply cannot be read, it is whoever has waited longest."""
    if stage.spec.order != "moderated" or not stage.moves:
        return stage.names[stage.place_in_round]
    if asked := yet_to_answer_member(stage):
        return asked[0]
    last = stage.moves[-1]
    excluded = {last.speaker, *silent_members(stage)}
    candidates = [name for name in stage.names if name not in excluded] or stage.names
    candidates = sorted(candidates, key=lambda name: _moves_waited(stage, name), reverse=True)
    longest_waiting = candidates[0]
    if len(candidates) == 1:
        return longest_waiting
    request = stage.prompts("scene/pick", conversation=stage.script, names=", ".join(candidates))
    reply = yield from _ask_moderator(stage, request, "NAME", candidates)
    if reply == EVERYONE and last.turn:  # the host's lines, and answers to them, have a turn of 0
        yield Asked(speakers=candidates)
    is_overdue = _moves_waited(stage, longest_waiting) >= MAX_ROUNDS_WAITED * len(stage.names)
    if reply == EVERYONE or is_overdue:
        return longest_waiting
    return next((name for name in named_in(reply, stage.names) if name in candidates), longest_waiting)


def _moves_waited(stage: Stage, name: str) -> int:
    """Counts the moves since a member's last one."""
    speakers = [move.speaker for move in reversed(stage.moves)]
    return speakers.index(name) if name in speakers else len(speakers)


def _ask_moderator(stage: Stage, request: str, names_rule: str, names: list[str]) -> Steps[str]:
    """Returns the moderator's reply. A grammar holds a local model to EVERYONE or to `names_rule`."""
    system = stage.prompts("scene/moderator", cast=stage.spec.title)
    agent = CAMELAgent(system, speaker="moderator", role="Moderator")
    choices = " | ".join(json.dumps(name, ensure_ascii=False) for name in names)
    grammar = f'start: "{EVERYONE}" | {names_rule}\nNAME: {choices}'
    call: Call = yield agent.ask(request, Sampling(0, grammar=grammar))
    return EVERYONE if words(call.text) == [EVERYONE] else call.text
