"""The participant in each seat, and what it is told."""

from functools import partial
from itertools import groupby

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import with_material
from camel_core.cast.participants import HAND_BACK, Bot, Line, Model, Participant, Person
from camel_core.cast.steps import Steps, needs_small_steps
from camel_core.cast.tool_loop import with_tools
from camel_core.log.events import Message, Question
from camel_core.patterns.scene.agenda import point_of
from camel_core.patterns.scene.stage import Stage
from camel_core.patterns.scene.voice import SmallVoice, Voice
from camel_core.replies.guards.talk import TalkGuards
from camel_core.tools.catalog import tools_of

END_THE_SCENE = "End the scene"


def participant(stage: Stage, name: str, turn: int) -> Steps[Participant]:
    member = stage.members[name]
    if stage.is_the_persons(name):
        option = END_THE_SCENE if member.played_by == "me" else HAND_BACK
        return Person(
            name, name, Question(prompt=f"Your turn as {name}.", text="", options=[option], speaker=name)
        )
    if member.first_message and not stage.said_by(name):
        return Line(Message(speaker=name, role=name, text=stage.with_names(name, member.first_message)))
    if member.played_by == "bot":
        return Bot(member, _conversation(stage, name, turn))
    return (yield from _model(stage, name, turn))


def _conversation(stage: Stage, name: str, turn: int) -> list[tuple[str, str]]:
    said = []
    for heard, own in stage.exchanges(name, turn):
        said += [("user", text)] if (text := stage.bare(heard)) else []
        said += [("assistant", own.message.text)] if own else []
    return [(role, "\n\n".join(text for _, text in row)) for role, row in groupby(said, lambda one: one[0])]


def _model(stage: Stage, name: str, turn: int) -> Steps[Model]:
    prompts, state, member = stage.prompts, stage.state, stage.members[name]
    small = yield from needs_small_steps(name)
    guards = TalkGuards(stage.spec.seats, stage.spec.task)
    for said in (one.message for one in stage.dialogue if stage.speech(one.message)):
        guards.accept(said.speaker, stage.speech(said), said.flags)
    aim = stage.with_names(name, member.aim)
    voice = (SmallVoice if small else Voice)(prompts, name, stage.others(name), guards, aim)
    system = prompts.system(
        prompts("scene/small_member" if small else "scene/member", name=name, others=", ".join(voice.others)),
        member.background
        and prompts("scene/background", background=stage.with_names(name, member.background)),
        aim and prompts("scene/aim", aim=aim),
    )
    system = yield from with_material(system, stage.spec.files, prompts, name, about=stage.spec.task)
    agent, cue = CAMELAgent(system, speaker=name, role=name), ""
    loop = None
    if tools := tools_of(stage.spec, files=lambda: state.files):
        loop = yield from with_tools(state, agent, tools, prompts)
        agent = loop.agent
    for heard, own in stage.exchanges(name, turn):
        lines = "\n\n".join(map(stage.line, heard))
        point = point_of(own.plan, own.message.turn) if own else point_of(state.checklist, turn)
        unheard = "scene/nothing_new" if agent.stored_messages[1:] else "scene/opening"
        notes = own.notes if own else state.notes.get(name, [])
        cue = prompts.with_notes(voice.cue(lines or prompts(unheard), point), notes)
        if own:
            agent.remember(loop.retell(cue, own.work) if loop else cue, voice.as_written(own.message.text))
    if guards.progress.is_stalling and not small:
        cue += "\n\n" + prompts("scene/stalled")
    return Model(agent, cue, prompts, voice.sampling(), partial(voice.guard, name), voice.options(), loop)
