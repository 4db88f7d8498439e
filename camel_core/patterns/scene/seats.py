"""The participant in each seat, and what it is sent."""

from functools import partial
from itertools import groupby
from operator import itemgetter

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import with_material
from camel_core.cast.participants import Bot, Model, Participant, Person
from camel_core.cast.steps import Steps, takes_small_steps
from camel_core.cast.tool_loop import with_tools
from camel_core.log.events import HAND_BACK, Checklist, Message, Question
from camel_core.models.connection import Sampling
from camel_core.patterns.scene.stage import Stage
from camel_core.replies.guards.talk import MEMORY, TalkGuards
from camel_core.tools.catalog import tools_of

END_THE_SCENE = "End the scene"
# A local model that runs on past a few sentences is ended at a full stop.
SPEECH = Sampling(temperature=0.7, fresh=True, wrap_up_after=80)


def participant(stage: Stage, name: str, turn: int) -> Steps[Participant | Message]:
    """Returns whoever speaks for a seat in this round, or its message if a script already has it."""
    member = stage.members[name]
    if stage.player_of(name) == "me":
        option = END_THE_SCENE if member.played_by == "me" else HAND_BACK
        question = Question(prompt=f"Your turn as {name}.", text="", options=[option], speaker=name)
        return Person(name, name, question)
    if member.played_by == "bot":
        return Bot(member, _bot_conversation(stage, name, turn))
    if lines_left := member.script[len(stage.messages_of(name)) :]:
        return Message(speaker=name, role=name, text=stage.fill_in_names(name, lines_left[0]))
    return (yield from _model(stage, name, turn))


def _bot_conversation(stage: Stage, name: str, turn: int) -> list[tuple[str, str]]:
    """Returns the roles and texts that a bot is sent. Neighbours of one role are joined."""
    conversation = []
    for messages, reply in stage.exchanges(name, turn):
        if text := stage.text_for_a_bot(messages):
            conversation.append(("user", text))
        if reply:
            conversation.append(("assistant", reply.message.text))
    neighbours = groupby(conversation, key=itemgetter(0))
    return [(role, "\n\n".join(text for _, text in group)) for role, group in neighbours]


def _model(stage: Stage, name: str, turn: int) -> Steps[Model]:
    """Builds a model's seat: its system prompt, its memory of the scene, and what it is to answer now.

    Its requests only ever grow at the end, so that a local model reads each token once.
    """
    prompts, state = stage.prompts, stage.state
    system = yield from _system_prompt(stage, name)
    agent = CAMELAgent(system, speaker=name, role=name)
    loop = None
    if tools := tools_of(stage.spec.but(files=stage.spec.shared_files), files=lambda: state.files):
        loop = yield from with_tools(state, agent, tools, prompts)
        agent = loop.agent
    for index, (messages, reply) in enumerate(stage.exchanges(name, turn)):
        if_nobody_spoke = "scene/nothing_new" if index else "scene/opening"
        new_lines = "\n\n".join(map(stage.line, messages)) or prompts(if_nobody_spoke)
        if reply:
            cue = _cue(stage, name, new_lines, _agenda_point(reply.plan, reply.message.turn), reply.notes)
            agent.remember(loop.retell(cue, reply.work) if loop else cue, reply.message.text)
        else:
            point = _agenda_point(state.checklist, turn)
            cue = _cue(stage, name, new_lines, point, state.notes.get(name, []))
    return Model(agent, cue, prompts, SPEECH, partial(_guards(stage).read, name), tools=loop)


def _cue(stage: Stage, name: str, new_lines: str, point: str, notes: list[str]) -> str:
    """Builds a member's request: the others' lines, the agenda's point, the difficulty and any notes."""
    parts = [new_lines]
    if point:
        parts.append(stage.prompts("scene/point", point=point))
    if stage.spec.is_a_rehearsal:
        parts.append(stage.prompts(f"scene/{stage.spec.difficulty}", name=name))
    return stage.prompts.with_notes("\n\n".join(parts), notes)


def _system_prompt(stage: Stage, name: str) -> Steps[str]:
    """Writes a member's system prompt from its brief and the shared files."""
    prompts, member = stage.prompts, stage.members[name]
    parts = [prompts("scene/member", name=name, others=", ".join(stage.others(name)))]
    if member.background:
        background = stage.fill_in_names(name, member.background)
        parts.append(prompts("scene/background", background=background))
    if member.aim:
        parts.append(prompts("scene/aim", aim=stage.fill_in_names(name, member.aim)))
    # A small model blurts out any secret that it is told, and cannot see afterwards that it did.
    if member.secret and not (yield from takes_small_steps(name)):
        parts.append(prompts("scene/secret", secret=stage.fill_in_names(name, member.secret)))
    system = prompts.system(*parts)
    return (yield from with_material(system, stage.spec.shared_files, prompts, name, about=stage.spec.task))


def _guards(stage: Stage) -> TalkGuards:
    """Builds the guards, which need the latest messages to spot a repeat."""
    guards = TalkGuards(stage.spec.seats)
    for turn in stage.dialogue[-MEMORY:]:
        if speech := stage.speech(turn.message):
            guards.accept(turn.message.speaker, speech, turn.message.flags)
    return guards


def _agenda_point(agenda: Checklist | None, turn: int) -> str:
    """Returns the agenda's point for a round, or "" if it has none."""
    return agenda.items[turn - 1] if agenda and 0 < turn <= len(agenda.items) else ""
