"""Who speaks next."""

import json

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.steps import Steps
from camel_core.log.events import Call, Message, Passed
from camel_core.models.connection import Sampling
from camel_core.patterns.scene.addressing import addressed, named_in
from camel_core.patterns.scene.stage import HOST, Stage

# Rounds of silence after which a member speaks without the moderator being asked.
PASSED_OVER = 1.5


def owing_an_answer(stage: Stage) -> list[str]:
    """Those whom the host's last question names or, if it names nobody, all."""
    answered = set()
    for move in reversed(stage.moves):
        if isinstance(move, Message) and move.speaker == HOST:
            asked = addressed(move.text, stage.names) or stage.names
            return [name for name in asked if name not in answered and not stage.is_the_persons(name)]
        answered.add(move.speaker)
    return []


def silent(stage: Stage) -> dict[str, Passed | Message]:
    """Those who have had no more to say since the last that was said."""
    found: dict[str, Passed | Message] = {}
    for move in reversed(stage.since_ending):
        if isinstance(move, Message) and not stage.is_last(move):
            break
        found.setdefault(move.speaker, move)
    return found


def next_in(stage: Stage) -> Steps[str]:
    names, moves = stage.names, stage.moves
    if stage.spec.order != "moderated" or not moves:
        return names[stage.place]
    last, spoken = moves[-1], [move.speaker for move in reversed(moves)]
    free = [name for name in names if name != last.speaker and name not in silent(stage)] or names
    waited = {name: [*spoken, name].index(name) for name in free}
    free.sort(key=lambda name: -waited[name])
    if waited[free[0]] >= PASSED_OVER * len(names) or len(free) == 1:
        return free[0]
    return (yield from _moderators_pick(stage, free))


def _moderators_pick(stage: Stage, free: list[str]) -> Steps[str]:
    """If the reply cannot be read, it is whoever has waited longest."""
    prompts = stage.prompts
    agent = CAMELAgent(
        prompts("scene/moderator", cast=stage.spec.title), speaker="moderator", role="Moderator"
    )
    conversation = "\n\n".join(stage.line(turn.message) for turn in stage.dialogue)
    request = prompts("scene/pick", conversation=conversation, names=", ".join(free))
    grammar = f"start: {' | '.join(json.dumps(name, ensure_ascii=False) for name in free)}"
    call: Call = yield agent.ask(request, Sampling(0.2, grammar=grammar))
    return next((name for name in named_in(call.text, stage.names) if name in free), free[0])
