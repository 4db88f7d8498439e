import pytest
from markdown_it import MarkdownIt

from camel_core.engine import branching
from camel_core.errors import InputError
from camel_core.log.events import Answer, Note, Takeover
from camel_core.log.specs import CompareSpec, QueueSpec
from camel_core.replies.verdicts import read_verdict
from camel_core.store.runs import Store
from tests.support.scripted import Cast, flags, role_play, said


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("2", 2),
        ("**3**\nIt beats 1 on price.", 3),
        ('Here: {"reason": "1 is dear", "choice": 2}', 2),
        ("{'choice': 'Option 3',}", 3),
        ("Option 1 is wrong, so I choose 3", None),
        ("If price were all, I would pick option 1. But the second is best.", None),
        ("Option 1:\nIt leaves out the budget.", None),
        ('{"option": 1, "score": 3}\n{"option": 2, "score": 9}', None),
        ("7", None),
        ("", None),
    ],
)
def test_verdicts(text, choice):
    assert read_verdict(text, 3)[0] == (choice and choice - 1)


def test_the_critics_pick_is_the_only_draft_heard():
    cast = Cast(critic=['{"reason": "It is the cheapest.", "choice": 2}'])
    run = cast.run(role_play(drafts=3, critic_criteria="thrift"))
    choice = run.entries[1].choice
    assert said(run, "assistant")[0] == choice.drafts[1]
    assert "cheapest" in choice.reason
    assert "thrift" in cast["critic"].prompts[0]
    assert [draft in cast["user"].prompts[1] for draft in choice.drafts] == [False, True, False]


def test_drafts_have_different_seeds_and_duplicates_are_merged():
    cast = Cast(assistant=["Solution: Oak.", "solution:  oak."])
    run = cast.run(role_play(drafts=3, turns=1))
    assert len({call.sent.options["seed"] for call in run.entries[1].calls}) == 3
    assert (run.stop_reason, cast["critic"].requests) == ("turn_limit", [])


@pytest.mark.parametrize(
    "named", ["Option 3", "3", "**Option 3**\nIt has 2 legs more.", '{"reason": "", "choice": 3}']
)
def test_a_critic_that_answers_in_prose_is_asked_which_draft_it_meant(named):
    prose = "If price were all, I would pick option 1. But the last is sturdier."
    cast = Cast(critic=[prose, named])
    choice = cast.run(role_play(drafts=3, turns=1)).entries[1].choice
    assert (choice.picked, choice.reason, choice.fallback) == (2, prose, False)
    assert prose in cast["critic"].prompts[1]


@pytest.mark.parametrize(
    "named",
    [
        "None",
        "Option 2 or option 3.",
        "Option 4, surely.",
        "All take 2 hours.",
        "None. Option 2 is too dear.",
        "Not option 2.",
        "That was option 3, which has 2 legs more.",
    ],
)
def test_a_second_reply_that_is_not_one_option_alone_is_flagged(named):
    run = Cast(critic=["Option 2 is too dear.", named]).run(role_play(drafts=3, turns=1))
    assert flags(run) == ["critic_fallback"]


def test_an_unreadable_verdict_is_flagged_for_either_agent():
    run = Cast(critic=["Hard to say."]).run(role_play(drafts=2, turns=1, critic_for="both"))
    assert flags(run) == ["critic_fallback"] * 2


def test_the_human_critic_picks_or_writes():
    cast, spec = Cast(), role_play(drafts=2, critic_role="Human")
    run = cast.run(spec)
    assert run.stop_reason == "waiting"
    second = run.question.drafts[1]
    run = cast.run(spec, run.events, then=Answer(picked=1))
    run = cast.run(spec, run.events, then=Answer(text="Solution: Mine."))
    assert (said(run, "assistant"), run.stop_reason, cast.calls) == (
        [second, "Solution: Mine."],
        "turn_limit",
        6,
    )


def test_the_task_and_plan_can_be_reviewed():
    cast, spec = (
        Cast(specifier=["A pine desk."], planner=["1. Measure."]),
        role_play(specify=True, plan=True, review=True),
    )
    run = cast.run(spec)
    assert run.question.text == "A pine desk."
    run = cast.run(spec, run.events, then=Answer(text="An oak desk."))
    run = cast.run(spec, run.events, then=Answer(text="Saw\nGlue"))
    assert "An oak desk." in cast["planner"].prompts[0]
    assert run.checklist.items == ["Saw", "Glue"]


def test_a_note_reaches_only_those_it_is_for_and_stays_in_their_memory():
    cast = Cast()
    cast.run(role_play(), inbox=[Note(to=["assistant"], text="No screws.")])
    assert [prompt.count("No screws.") for prompt in cast["assistant"].prompts] == [1, 1]
    assert not any("No screws." in prompt for prompt in cast["user"].prompts)


def test_taking_a_role_over_and_handing_it_back():
    cast, spec = Cast(), role_play()
    run = cast.run(spec, inbox=[Takeover(speaker="user", taken=True)])
    run = cast.run(spec, run.events, then=Answer(text="just tell me the height"))
    assert (run.stop_reason, run.taken_over) == ("waiting", {"user"})
    run = cast.run(spec, run.events, then=Answer(picked=0))
    assert [message.by_person for message in run.messages] == [True, False, False, False]
    assert "just tell me the height" in cast["user"].prompts[0]
    assert run.taken_over == set()


def test_one_message_at_a_time():
    cast, spec, events = Cast(), role_play(), []
    for count in (1, 2, 3):
        run = cast.run(spec, events, one_message=True)
        events = run.events
        assert (len(run.messages), run.stop_reason, cast.calls) == (count, "stopped", count)


def test_branches_edit_regenerate_and_overrule():
    spec = role_play(drafts=2)
    original = Cast(critic=["1"]).run(spec)
    cast = Cast(
        user=["Instruction: Go on {n}.\nInput: None"], assistant=["Solution: Fresh {n}."], critic=["1"]
    )
    edited = cast.run(spec, branching.up_to(original, 2, "Solution: Walnut."))
    assert (edited.messages[1].text, cast["user"].requests[0][-1].text) == ("Solution: Walnut.",) * 2
    again = cast.run(spec, branching.before(original, 2))
    assert again.messages[0] == original.messages[0]
    assert "Fresh" in again.messages[1].text
    overruled = cast.run(spec, branching.overruled(original, 2, 1))
    assert overruled.messages[1].text == original.entries[1].choice.drafts[1]
    with pytest.raises(InputError, match="1 to 4"):
        branching.up_to(original, 5)


def test_the_queue_is_ranked_and_ends_when_it_is_empty():
    cast = Cast(
        planner=["1. Paint the top.\n2. Saw the boards.", "1. Saw the boards.", "None"],
        ranker=['{"order": [2, 7, 2, 0]}'],
    )
    run = cast.run(QueueSpec(assistant="Joiner", user="Teacher", task="Build a desk.", turns=9))
    assert (run.stop_reason, run.checklist.items, run.checklist.done) == (
        "done",
        ["Saw the boards.", "Paint the top."],
        2,
    )
    assert "Part 1 comes to plenty" in cast["planner"].prompts[1]
    assert "Part 2 comes to plenty" in run.result
    assert run.ending.unproven
    assert (run.messages[1].speaker, run.messages[1].text) == ("ranker", "1. Saw the boards.")


@pytest.mark.parametrize("reply", ["Saw first, I think.", '{"order": [9]}'])
def test_an_unreadable_ranking_leaves_the_order_and_says_so(reply):
    cast = Cast(planner=["1. Paint the top.\n2. Saw the boards.", "None"], ranker=[reply])
    run = cast.run(QueueSpec(assistant="Joiner", user="Teacher", task="Build a desk.", turns=9))
    assert (run.stop_reason, run.checklist.items) == ("done", ["Paint the top.", "Saw the boards."])
    assert sum(event.type == "notice" and "no readable order" in event.text for event in run.events) == 1


def test_an_endless_queue_stops_at_the_limit():
    cast = Cast(planner=["1. Fit drawer {n}.\n2. Fit handle {n}."], ranker=["Nonsense"])
    run = cast.run(QueueSpec(assistant="Joiner", user="Teacher", task="Build a desk.", turns=3))
    assert (run.stop_reason, run.turns) == ("turn_limit", 3)


@pytest.mark.parametrize(
    ("verdicts", "result"),
    [(["1", "2"], "Talked."), (["2", "1"], "Once."), (["1", "1"], None), (["?"], None)],
)
def test_the_judge_must_agree_with_itself(verdicts, result):
    run = Cast(assistant=["Once."], judge=verdicts).run(
        CompareSpec(task="A desk.", assistant="Joiner", answer="Talked.", judge=True)
    )
    assert (run.result, "draw" in run.ending.detail) == (result, verdicts == ["1", "1"])


def test_the_person_can_vote():
    cast, spec = Cast(assistant=["Once."]), CompareSpec(task="A desk.", assistant="Joiner", answer="Talked.")
    run = cast.run(spec)
    assert run.question.drafts == ["Talked.", "Once."]
    assert cast.run(spec, run.events, then=Answer(picked=1)).result == "Once."


def test_the_command_exports_the_result_alone_and_notes_that_were_not_heard(cli, server):
    server.script["summarizer"] = ["**Oak** it is. <img src=x>"]
    roles = (
        "--assistant",
        "Joiner",
        "--user",
        "Teacher",
        "--task",
        "Build a desk.",
        "--no-specify",
        "--turns",
        1,
    )
    bare, written_up = (
        cli("play", *roles, *more, "--json", *server.options()).record["id"] for more in ([], ["--summarize"])
    )
    assert cli("export", bare, "--format", "result").out == "Part 2 comes to plenty.\n"
    result = cli("export", written_up, "--format", "result").out
    assert result.startswith("**Oak** it is.")
    assert "<img" not in MarkdownIt().render(result)
    Store().post(written_up, Note(to=["user"], text="Too late."))
    record = cli("export", written_up, "--format", "json").record
    assert (record["stop_reason"], record["events"][-2]["text"]) == ("turn_limit", "Too late.")


def test_an_exported_note_leaves_a_question_waiting():
    waiting = Cast(planner=["1. Saw.\n2. Glue."]).run(role_play(plan=True, review=True))
    copy = waiting.with_notes([Note(to=["user"], text="Use oak.")])
    assert (copy.question.prompt, copy.notes) == (waiting.question.prompt, {"user": ["Use oak."]})
    assert [event.seq for event in copy.events] == list(range(len(waiting.events) + 1))
