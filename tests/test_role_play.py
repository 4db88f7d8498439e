import pytest

from camel_core.errors import InputError
from camel_core.log.events import Call, Note
from camel_core.log.sent import what_was_sent
from camel_core.patterns import check
from camel_core.patterns.role_play.preparation import within_words
from tests.support.command import PLAY
from tests.support.scripted import INSTRUCTION, Cast, filler, flags, role_play, said

PLAN = "Here is the plan:\n1. Measure the alcove.\n   - use a tape\n2. Choose the timber.\n3. Draw the frame."


def test_each_agent_hears_the_other_as_the_human():
    cast = Cast()
    run = cast.run(role_play())
    assert run.stop_reason == "turn_limit"
    request = cast["assistant"].requests[-1]
    assert [message.type for message in request] == ["system", "human", "ai", "human"]
    assert [message.text for message in request[1::2]] == said(run, "user")
    assert cast["user"].requests[-1][-1].text == said(run, "assistant")[0]


def test_done_needs_no_further_solution_and_is_only_the_users_word():
    cast = Cast(user=[INSTRUCTION, "<CAMEL_TASK_DONE>"])
    run = cast.run(role_play(turns=9))
    assert (run.stop_reason, run.ending.unproven, run.turns, cast.calls) == ("done", True, 1, 3)


def test_the_specified_task_is_held_to_the_limit_and_reaches_both():
    cast = Cast(
        specifier=["Build a pine desk for {task}. Then paint it a deep green, twice over, with care."]
    )
    cast.run(role_play(specify=True, word_limit=8))
    for speaker in ("user", "assistant"):
        assert "Build a pine desk for {task}." in cast[speaker].prompts[0]
        assert "green" not in cast[speaker].prompts[0]


def test_a_long_first_sentence_is_cut_at_the_word_limit():
    assert within_words("one two three four five six seven", 5) == "one two three four five…"


def test_the_plan_reaches_both():
    cast = Cast(planner=[PLAN])
    run = cast.run(role_play(plan=True))
    assert run.checklist.items == ["Measure the alcove.", "Choose the timber.", "Draw the frame."]
    assert all("2. Choose the timber." in cast[speaker].prompts[0] for speaker in ("user", "assistant"))


def test_with_no_write_up_the_result_is_every_solution_under_its_instruction():
    run = Cast().run(role_play())
    assert run.result == "\n\n".join(
        f"## Work out part {n} of it.\n\nPart {n} comes to plenty." for n in (1, 2)
    )


def test_a_note_is_dealt_with_whatever_the_turn_limit():
    cast, spec = Cast(), role_play(turns=1)
    run = cast.run(spec, cast.run(spec).events, [Note(to=["user", "assistant"], text="Use oak.")])
    assert (run.stop_reason, run.turns) == ("turn_limit", 2) and "Use oak." in cast["assistant"].prompts[1]


def test_a_stored_override_of_a_prompt_that_is_gone_is_mentioned_and_a_new_one_is_refused(cli):
    run = Cast().run(role_play(prompts={"guided/verbs": "List, {thing}"}))
    assert run.turns == 2 and any(
        "guided/verbs" in event.text for event in run.events if event.type == "notice"
    )
    outcome = cli(*PLAY, "--prompt", "guided/verbs=verbs.txt")
    assert (outcome.code, "no prompt called" in outcome.err) == (2, True)


def test_backgrounds_stay_private_and_the_language_reaches_everyone():
    cast = Cast(specifier=["Bau."], planner=[PLAN], critic=["2"], summarizer=["Fertig."])
    private = {"user_background": "has no money", "assistant_background": "is new"}
    cast.run(role_play(specify=True, plan=True, drafts=2, summarize=True, language="German", **private))
    for speaker in ("specifier", "planner", "user", "assistant", "critic", "summarizer"):
        assert all("German" in prompt for prompt in cast[speaker].prompts) and cast[speaker].prompts
        assert ("has no money" in cast[speaker].prompts[0]) == (speaker == "user")
        assert ("is new" in cast[speaker].prompts[0]) == (speaker == "assistant")


def test_a_code_task_names_its_language_and_domain():
    cast = Cast()
    cast.run(role_play(task_type="code", programming_language="Rust", domain="Botany"))
    assert "Rust" in cast["assistant"].prompts[0]
    assert "Botany" in cast["user"].prompts[0]


def test_talk_needs_no_labels_and_is_cut_where_it_speaks_for_the_other():
    cast = Cast(
        user=["What is your price for job {n}?"],
        assistant=["Joiner: Ninety for number {n}.\nTeacher: Too much!"],
    )
    run = cast.run(role_play(style="talk", turns=1))
    assert said(run, "assistant") == ["Ninety for number 1."]
    assert flags(run) == ["overrun"]


def test_a_write_up_longer_than_the_window_reads_every_turn():
    cast = Cast(window=900, assistant=["Solution: fact{n} " + filler(60)], summarizer=["Notes {n}."])
    run = cast.run(role_play(turns=12, summarize=True))
    read = "\n".join(cast["summarizer"].prompts)
    assert all(f"fact{turn} " in read for turn in range(1, 13))
    assert run.result == f"Notes {len(cast['summarizer'].requests)}."


def test_a_write_up_does_not_block_more_turns():
    cast = Cast(summarizer=["Write-up {n}."])
    first = cast.run(role_play(turns=1, summarize=True))
    second = cast.run(role_play(turns=2, summarize=True), first.events)
    assert (second.turns, second.result, cast.calls) == (2, "Write-up 2.", 6)


def test_the_log_gives_back_every_request_and_grows_in_step():
    cast = Cast(window=2048)
    run = cast.run(role_play(turns=200))
    assert (run.stop_reason, run.turns) == ("turn_limit", 200)
    calls = [event for event in run.events if isinstance(event, Call) and event.speaker == "user"]
    for call, request in zip(calls, cast["user"].requests, strict=True):
        assert [text for _, text in what_was_sent(run.events, call)] == [message.text for message in request]
    sizes = [len(event.model_dump_json()) for event in run.events]
    assert sum(sizes[len(sizes) // 2 :]) < 1.3 * sum(sizes[: len(sizes) // 2])


def test_old_turns_leave_in_large_steps_and_are_recapped():
    cast = Cast(window=2048)
    run = cast.run(role_play(turns=120))
    requests = cast["user"].requests
    openings = [request[1].text for request in requests]
    assert 1 < len(set(openings)) < 10
    assert "Work out part" in openings[-1]
    for request in requests:
        assert "Build a desk." in request[0].text
        assert [message.type for message in request[1:]] == ["human", "ai"] * (len(request) // 2 - 1) + [
            "human"
        ]
        assert sum(cast.connections["user"].count(message.text) for message in request) < 2048
    assert any("recap" in event.text for event in run.events if event.type == "notice")


def test_a_task_too_long_for_the_window_fails_plainly():
    cast = Cast(window=512)
    run = cast.run(role_play(task="Build a desk. " * 300))
    assert (run.stop_reason, cast.calls) == ("failed", 0)
    assert "Shorten the task" in run.ending.detail


def test_one_message_larger_than_the_window_loses_its_middle_and_says_so():
    long_words = filler(100).replace("w", "w" * 60)  # few enough for the reply cap
    cast = Cast(window=1024, assistant=["Solution: FIRST{n} " + long_words + " LAST"])
    run = cast.run(role_play())
    assert run.stop_reason == "turn_limit"
    assert all(part in cast["user"].prompts[1] for part in ("FIRST1", "[…]", "LAST"))
    assert any("without its middle" in event.text for event in run.events if event.type == "notice")


@pytest.mark.parametrize(
    ("prompts", "problem"),
    [
        ({"role_play/user": "Do {task} by {deadline}"}, "unknown placeholder {deadline}"),
        ({"role_play/user": "Do it"}, "lacks the placeholder {task}"),
    ],
)
def test_a_wrong_prompt_is_refused(prompts, problem):
    with pytest.raises(InputError, match=problem):
        check(role_play(prompts=prompts))


def test_an_overridden_prompt_is_used_and_may_hold_json():
    cast = Cast()
    cast.run(role_play(prompts={"role_play/assistant": 'Answer {"a": 1} about {task}'}))
    assert cast["assistant"].requests[0][0].text == 'Answer {"a": 1} about Build a desk.'


@pytest.mark.parametrize(
    ("rest", "outcome"),
    [
        ("def test_it():\n    assert double(3) == 6", "failed"),
        ("def test_it():\n    assert double(2) == 4", "passed its own tests"),
        ("print(double(3))", "gave no error, but is not proven"),
    ],
)
def test_a_solutions_tests_decide_what_is_said_of_its_code(rest, outcome):
    solutions = [f"Solution:\n```python\n{code}\n```" for code in ("def double(n):\n    return n + 2", rest)]
    cast = Cast(
        user=[INSTRUCTION, "Instruction: Now test it.\nInput: None", "<CAMEL_TASK_DONE>"], assistant=solutions
    )
    run = cast.run(role_play(task_type="code", run_code=True, turns=5))
    assert f"and it {outcome}." in cast["user"].requests[2][-1].text
    assert (f"was run {outcome}." in run.ending.detail, run.ending.unproven) == (True, True)


@pytest.mark.parametrize("specify", [True, False])
def test_the_writer_is_told_what_the_person_asked_if_the_specifier_has_added_to_it(specify):
    cast = Cast(specifier=["Build a desk for your flat in Texas."], summarizer=["Saw it."])
    cast.run(role_play(task="A desk.", specify=specify, summarize=True))
    assert ("began by asking only this: A desk." in cast["summarizer"].prompts[-1]) == specify
