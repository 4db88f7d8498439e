"""A message of the person's is dealt with by every kind of run, whatever its limit."""

import pytest

from camel_core.engine import branching
from camel_core.log.events import Answer, Note, Takeover
from camel_core.log.roles import Action, RoleSpec
from camel_core.log.specs import ActSpec, QueueSpec, ReflectSpec
from camel_core.patterns.act.role_files import ready_made
from tests.briefs.files import LEASE
from tests.support.guided import cast_for, code, guided, plan, statuses
from tests.support.scripted import Cast, role_play, said


def followed_up(cast, run, text):
    return cast.run(run.spec, run.events, [Note(to=run.spec.listeners, text=text)])


def test_a_queue_at_its_limit_solves_one_more_subtask():
    cast = Cast(planner=["1. Saw the top.", "1. Paint it red."])
    run = followed_up(cast, cast.run(QueueSpec(assistant="A", user="B", task="A desk.", turns=1)), "Red.")
    assert (len(said(run, "assistant")), run.stop_reason) == (2, "turn_limit")
    assert "Red." in cast["assistant"].prompts[-1]


def test_a_reflections_result_is_the_version_that_was_asked_for_even_if_an_earlier_one_did_better():
    cast = Cast(corrector=['{"answer": "Oak floats on calm water."}'])
    run = cast.run(ReflectSpec(task="On oak.", draft="Oak floats.", max_words=2, turns=1))
    run = followed_up(cast, run, "Say where.")
    assert (run.result, run.stop_reason) == ("Oak floats on calm water.", "turn_limit")
    assert all("Say where." in prompt for prompt in cast["corrector"].prompts)


def test_a_reflection_keeps_a_message_that_got_no_readable_version():
    cast = Cast(corrector=[""])
    run = cast.run(ReflectSpec(task="On oak.", draft="Oak floats.", max_words=2))
    run = followed_up(cast, run, "Say elm.")
    assert (run.stop_reason, run.result) == ("no_progress", "Oak floats.")
    assert Cast(corrector=['{"answer": "Elm floats."}']).run(run.spec, run.events).result == "Elm floats."


def test_regenerating_keeps_a_later_note():
    cast = Cast()
    run = followed_up(cast, cast.run(role_play(turns=1)), "Use oak.")
    again = Cast()
    again.run(run.spec, branching.before(run, 2))
    assert "Use oak." in again["assistant"].prompts[0]


def test_a_reworded_requirement_takes_the_old_ones_place_also_when_it_is_changed_back():
    texts = [f"At most {most} words" for most in (2, 50)]
    rules = [{"text": text, "check": "max_words", "number": int(text.split()[2])} for text in texts]
    cast = cast_for(plan(("question", "Rent?"), rules=rules), "It is 900 euros [S1].")
    run = cast.run(guided("Rent?", LEASE, requirements=texts[:1]))
    for text, status in ((texts[1], "met"), (texts[0], "unmet")):
        run = cast.run(run.spec.but(requirements=[text]), run.events)
        assert [(check.text, check.status) for check in run.checks] == [("Rent?", status), (text, status)]


def test_each_action_of_a_role_gets_the_message_beside_its_own_earlier_reply():
    actions = [Action(name="Draft", prompt="Announce {input}."), Action(name="Title", prompt="Title {Draft}")]
    cast = Cast(assistant=["We shut today.", "A long first title", "We shut today.", "Shut"])
    run = cast.run(
        ActSpec(
            task="the closure", roles=[RoleSpec(name="Clerk", profile="Clerk", goal="Tell.", actions=actions)]
        )
    )
    run = followed_up(cast, run, "A shorter title.")
    draft, title = cast["assistant"].prompts[2:]
    assert "Announce the closure." in draft and "We shut today." in draft and "first title" not in draft
    assert "A long first title" in title
    assert (draft.count("A shorter title."), title.count("A shorter title."), run.result) == (1, 1, "Shut")


def test_a_coder_changes_its_repaired_code_and_is_held_to_the_messages_example():
    versions = [
        code(f"def double(n):\n    return {body}") for body in ("n + 1", "2 * n", "2 * n", "2 * abs(n)")
    ]
    cast = Cast(assistant=versions)
    run = cast.run(ActSpec(task="Write double(n). double(3) == 6", roles=[ready_made()["runnable-coder"]]))
    run = followed_up(cast, run, "double(-1) should be 2.")
    assert "2 * n" in cast["assistant"].prompts[2] and "n + 1" not in cast["assistant"].prompts[2]
    assert (run.result, run.stop_reason) == (versions[-1], "done")


@pytest.mark.parametrize(("small", "status"), [(False, "met"), (True, "unchecked")])
def test_an_example_that_a_later_message_overrules_is_no_longer_tested(small, status):
    first, renamed = (code(f"def {name}(n):\n    return 2 * n") for name in ("double", "twice"))
    cast = Cast(assistant=[first, renamed, '{"reason": "It is renamed.", "outdated": [1]}'], small=small)
    run = cast.run(ActSpec(task="double(2) == 4", roles=[ready_made()["runnable-coder"]]))
    run = followed_up(cast, run, "Call it twice: twice(3) == 6")
    assert statuses(run) == [status] and "1 test passed: 1 from your examples." in run.checks[0].lines[0]
    told = [*run.checks[0].lines, *(event.text for event in run.events if event.type == "notice")]
    assert "Your later message seems to overrule double(2) == 4, so that is not tested." in told
    assert "return 2 * n" not in cast["assistant"].prompts[-1]


@pytest.mark.parametrize(("reading", "status"), [('{"outdated": [1]}', "met"), ("No idea.", "unmet")])
def test_a_guided_run_drops_an_overruled_example_only_on_a_clear_reading(reading, status):
    def coder(messages):
        if "outdated" in messages[0].text:
            return reading
        return code(f"def fee(n):\n    return {3 if 'Triple' in messages[0].text else 2} * n")

    item = {"kind": "code", "text": "Write fee.", "function": "fee"}
    cast = cast_for([plan(item), plan(item | {"replaces": 1})], coder)
    run = followed_up(cast, cast.run(guided("Write fee(n). fee(2) == 4")), "Triple it now. fee(1) == 3")
    assert statuses(run) == [status]


@pytest.mark.parametrize("turns", [1, 4])
def test_an_edited_instruction_is_planned_when_the_run_has_come_to_need_a_checklist(turns):
    original = Cast().run(role_play(turns=1))
    events = branching.up_to(original, 1, "Use oak, since I have no pine.")
    cast = cast_for(plan(("work", "Build it."), rules=[{"text": "Be brief."}]), "An oak desk.")
    run = cast.run(original.spec.but(requirements=["Be brief."], turns=turns), events)
    assert run.result.startswith("An oak desk.")
    assert run.checks[0].text == "Build a desk.\n\nUse oak, since I have no pine."
    assert "I have no pine." in cast["assistant"].prompts[-1]
    assert any("I have no pine." in prompt for prompt in cast["user"].prompts)


def test_a_note_to_the_assistant_is_answered_though_the_ai_user_calls_the_task_done():
    cast = Cast(
        user=["Instruction: Saw.\nInput: None", "<CAMEL_TASK_DONE>"],
        assistant=["Solution: Pine. Next request.", "Solution: Oak, then. Next request."],
    )
    run = cast.run(role_play(turns=1, summarize=False))
    run = cast.run(run.spec, run.events, [Note(to=["assistant"], text="Use oak.")])
    assert run.result.endswith(
        "*What is above was written before your note: “Use oak.”*\n\n## After your note\n\nOak, then."
    )
    assert "CAMEL_TASK_DONE" not in cast["assistant"].requests[-1][-1].text


@pytest.mark.parametrize(
    ("style", "to", "is_read"),
    [("classic", "assistant", True), ("classic", "user", False), ("talk", "assistant", False)],
)
def test_the_write_up_follows_a_note_that_the_work_was_done_to(style, to, is_read):
    cast = Cast(summarizer=["A desk."])
    cast.run(role_play(style=style, turns=1, summarize=True), inbox=[Note(to=[to], text="Use oak.")])
    assert ("Use oak." in cast["summarizer"].prompts[-1]) is is_read


def test_a_follow_up_is_the_message_of_a_person_who_holds_the_ai_users_seat():
    cast, spec = Cast(), role_play(turns=1)
    run = cast.run(spec, inbox=[Note(to=["user"], text="Be strict."), Takeover(speaker="user", taken=True)])
    assert run.stop_reason == "waiting"
    run = followed_up(cast, cast.run(spec, run.events, then=Answer(text="Saw the top.")), "Now in oak.")
    assert [message.text for message in run.messages if message.by_person] == ["Saw the top.", "Now in oak."]
    assert (run.stop_reason, len(said(run, "assistant"))) == ("turn_limit", 2)
    assert cast["assistant"].requests[-1][-1].text == "Now in oak."


@pytest.mark.parametrize(
    "task", ["fee(2) == 4 and late_fee(2) == 10", "late_fee(2) returns 10 and fee(2) returns 4."]
)
def test_the_examples_beside_an_overruled_one_are_still_tested(task):
    number = 1 if task.startswith("fee") else 2
    first, broken = (
        code(f"def fee(n):\n    return {fee} * n\ndef late_fee(n):\n    return {late}")
        for fee, late in ((2, 10), (3, 0))
    )

    def coder(messages):
        if "outdated" in messages[0].text:
            return f'{{"outdated": [{number}]}}'
        return broken if any("Triple" in message.text for message in messages) else first

    cast = Cast(assistant=[coder])
    run = cast.run(ActSpec(task=task, roles=[ready_made()["runnable-coder"]]))
    run = followed_up(cast, run, "Triple fee only.")
    assert statuses(run) == ["unmet"] and "late_fee(2) should give 10" in run.checks[0].lines[1]


def test_a_done_message_that_is_edited_into_an_instruction_counts_as_one():
    spec = role_play(summarize=False)
    original = Cast(user=["Instruction: Saw.\nInput: None", "<CAMEL_TASK_DONE>"]).run(spec)
    events = branching.up_to(original, 3, "Now paint it red.")
    assert "## Now paint it red." in Cast(assistant=["Solution: Red."]).run(spec, events).result
    cast = cast_for(plan(("work", "Build it.")), "A red desk.")
    cast.run(spec.but(files=[LEASE]), events)
    assert "Now paint it red." in cast["assistant"].prompts[-1]
