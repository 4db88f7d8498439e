"""A message of the person's is dealt with by every kind of run, whatever its limit."""

from camel_core.engine import branching
from camel_core.log.events import Note
from camel_core.log.roles import Action, RoleSpec
from camel_core.log.specs import ActSpec, QueueSpec, ReflectSpec
from camel_core.patterns.act.role_files import ready_made
from tests.briefs.files import LEASE
from tests.support.guided import cast_for, code, guided, plan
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
