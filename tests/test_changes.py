"""A run goes on with other prompts, limits and models, and a change that is refused leaves no trace."""

from pathlib import Path

import pytest

from camel_core.engine import branching
from camel_core.log.events import Answer, Note
from camel_core.store.runs import Store
from tests.support.command import PLAY
from tests.support.guided import cast_for, plan, reviewer
from tests.support.scripted import SOLUTION, Cast, role_play, said

PLAN = "1. Measure the alcove.\n2. Choose the timber.\n3. Draw the frame."
ITEMS = plan(("work", "Measure."), ("work", "Saw."), ("work", "Oil."))
BRIEF = {"role_play/assistant": "BE BRIEF on {task}"}


@pytest.mark.parametrize("options", [[], ["--small-steps", "on"]])
def test_a_new_prompt_is_used_from_there_on(cli, server, options):
    if options:
        server.script |= {"planner": [ITEMS], "user": reviewer()}
    run_id = cli(*PLAY, "--turns", 1, "--json", *options, *server.options()).record["id"]
    Path("brief.txt").write_text("BE BRIEF on {task}")
    outcome = cli("resume", run_id, "--turns", 2, "--prompt", "role_play/assistant=brief.txt", "--json")
    assert outcome.record["stop_reason"] == "turn_limit"
    assert ["BE BRIEF" in prompt for prompt in server.prompts("assistant")] == [False, True]
    assert not any("BE BRIEF" in prompt for prompt in server.prompts("user"))
    systems = {request["messages"][0]["content"] for request in server.requests_to("user")}
    # The reviewer's known cases are asked under fixed roles.
    assert len({system for system in systems if not system.startswith("You are the Client.")}) == 1


def test_a_note_can_be_sent_to_a_role_by_its_name(cli, server):
    run = cli(*PLAY, "--turns", 1, "--json", *server.options()).record
    role = PLAY[PLAY.index("--assistant") + 1].upper()
    cli("resume", run["id"], "--turns", 2, "--note", "I have no oven.", "--to", role)
    assert "no oven" in server.prompts("assistant")[-1] and "no oven" not in server.prompts("user")[-1]


@pytest.mark.parametrize(
    "change",
    [
        ["--turns", 2, "--prompt", "role_play/assistant=bad.txt"],
        ["--turns", 2, "--model-for", "nobody=openai:main"],
        ["--turns", 2, "--note", "Hello.", "--to", "nobody"],
        ["--turns", 2, "--note", "Hello.", "--to", ""],
        ["--turns", 2, "--answer", "Unasked."],
        ["--turns", 1, "--language", "Dutch"],
    ],
)
def test_a_change_that_is_refused_is_not_stored(cli, server, change):
    before = cli(*PLAY, "--turns", 1, "--json", *server.options()).record
    Path("bad.txt").write_text("Do {nothing}")
    assert cli("resume", before["id"], *change).code == 2
    assert (cli("export", before["id"], "--format", "json").record, Store().inbox(before["id"])) == (
        before,
        {},
    )
    assert len(cli("resume", before["id"], "--turns", 2, "--json").record["messages"]) == 4


def test_a_change_to_a_run_that_does_not_go_on_is_said_to_be_unused(cli, server):
    run_id = cli(*PLAY, "--turns", 1, "--json", *server.options()).record["id"]
    assert "nothing was changed" in cli("resume", run_id, "--language", "Dutch").err


@pytest.mark.parametrize(("prompts", "calls"), [({}, 0), (BRIEF, 1)])
def test_an_unfinished_turn_keeps_a_reply_only_if_it_would_be_asked_for_again(prompts, calls):
    events, cast = Cast().run(role_play(turns=1)).events[:-3], Cast()
    assert events[-1].type == "call"
    run = cast.run(role_play(turns=1, prompts=prompts), events)
    assert (run.stop_reason, len(run.messages), cast.calls) == ("turn_limit", 2, calls)


def test_a_guided_run_keeps_its_checklist_on_a_larger_model():
    begun = cast_for(ITEMS, "Small.", small=True).run(role_play(turns=1))
    run = cast_for(ITEMS, "Large.").run(role_play(turns=2), begun.events)
    assert (said(run, "user"), said(run, "assistant")) == (["Measure.", "Saw."], ["Small.", "Large."])


def test_a_run_that_moves_to_a_small_model_stays_classic():
    small = Cast(
        small=True, planner=[PLAN], user=["Instruction: Go {n}."], assistant=["Solution: Small {n}."]
    )
    run = small.run(role_play(turns=2), Cast().run(role_play(turns=1)).events)
    assert (run.stop_reason, run.turns, run.requirements) == ("turn_limit", 2, [])


@pytest.mark.parametrize("fields", [{"drafts": 2, "critic_role": "human"}, {"specify": True, "review": True}])
def test_what_the_person_wrote_outlasts_any_change(fields):
    spec = role_play(turns=1, **fields)
    waiting = Cast(specifier=["A pine desk."]).run(spec)
    note = Note(to=["assistant"], text="No screws.")
    run = Cast().run(spec.but(language="Dutch"), waiting.events, [note], then=Answer(text="Mine."))
    assert [message.text for message in run.messages if message.by_person] == ["Mine."]


def test_a_message_is_made_again_even_if_its_call_came_before_a_stop():
    whole = Cast().run(role_play(turns=1))
    stopped = [*whole.events[:-3], Note(seq=len(whole.events) - 3, to=["user"], text="Hurry.")]
    run = Cast().run(role_play(turns=1), stopped)
    again = Cast(assistant=["Solution: Fresh."]).run(role_play(turns=1), branching.before(run, 2))
    assert (said(run, "assistant")[0], said(again, "assistant")[0]) == (
        SOLUTION.format(n=1),
        "Solution: Fresh.",
    )
    assert [event.text for event in again.events if isinstance(event, Note)] == ["Hurry."]


def test_a_message_says_who_spoke_to_whom_and_when():
    first, second = Cast().run(role_play(turns=1)).messages
    assert (first.to, second.to, first.turn, 0 < first.at <= second.at) == (["assistant"], ["user"], 1, True)
