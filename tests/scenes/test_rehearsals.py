"""A rehearsal from one sentence, its difficulty, and its coach."""

import json

import pytest

from camel_core import Scene
from camel_core.checks.evidence import lines_of
from camel_core.engine import branching
from camel_core.log.attachments import Attachment
from camel_core.log.events import Answer, Check, Grade, Note
from camel_core.log.wording import headline
from camel_core.store.runs import Store
from tests.support.rehearsals import CASTING, COUNTERPART, MEETING, points
from tests.support.scripted import Cast, ScriptedChat, said, scene

ME = {"name": "Me", "played_by": "me"}
SENTENCE = "I must ask for Fridays off, and would settle for two a month."


def rehearsal(**replies):
    usual = {"planner": CASTING, "Manager": ["Who covers shift {n}?"], "coach": [points("")]}
    return Cast(**usual | {"Ann": ["Who covers shift {n}?"]} | replies)


def answer(cast, run, text):
    return cast.run(run.spec, run.events, then=Answer(text=text))


def test_one_sentence_gives_a_counterpart_a_seat_and_a_good_outcome():
    cast = rehearsal()
    run = answer(cast, cast.run(scene(ME, task=SENTENCE)), "May I have Fridays?")
    assert [(one.name, one.played_by) for one in run.spec.cast] == [("Employee", "me"), ("Manager", "model")]
    assert (run.question.speaker, run.spec.coach_criteria) == ("Employee", [MEETING["good_outcome"]])
    assert said(run, "Manager") == ["Who covers shift 1?"]
    assert len(cast["planner"].requests) == 2


def test_neither_side_is_shown_what_the_other_keeps_to_itself(cli, server):
    server.script = {"planner": CASTING, "main": ["Who covers shift {n}?"]}
    options = "--base-url", server.url, "--model", "openai:main", "--model-for", "planner=openai:planner"
    first = cli("scene", "--task", SENTENCE, "--rehearse", *options)
    shown = first.out + first.err
    assert MEETING["my_aim"] in shown
    assert COUNTERPART["secret"] not in shown
    cli("resume", Store().summaries()[0].id, "--answer", "May I have Fridays?")
    (sent,) = server.prompts("main")
    assert COUNTERPART["secret"] in sent
    assert "two a month" not in sent and MEETING["my_aim"] not in sent
    assert ["two a month" in prompt for prompt in server.prompts("planner")] == [True, False]


@pytest.mark.parametrize(
    ("quote", "left"),
    [
        ("Would settle for 2 a month", "I must ask for Fridays off, and …."),
        ("I am afraid of my boss", SENTENCE),
        ("I must have Fridays off", SENTENCE),
        ("", SENTENCE),
    ],
)
def test_private_words_are_held_back_even_if_they_are_quoted_loosely(quote, left):
    cast = rehearsal(planner=[json.dumps(MEETING | {"private": [quote]}), CASTING[1]])
    cast.run(scene(ME, task=SENTENCE))
    assert f"tells you: {left}\n" in cast["planner"].prompts[1]


@pytest.mark.parametrize("small", [True, False])
def test_a_small_model_is_not_trusted_with_a_secret_which_the_coach_tells_at_the_end(small):
    cast = rehearsal(small=small)
    run = answer(cast, cast.run(scene({"name": "Ann", "secret": "You are broke."}, ME, turns=1)), "Well?")
    assert ("broke" in cast["Ann"].prompts[0]) != small
    assert run.result.endswith("**The secret of Ann.** You are broke.")


def test_a_cast_that_cannot_be_read_ends_the_run_which_can_then_go_on():
    run = rehearsal(planner=["No."]).run(scene(ME, task=SENTENCE))
    assert (run.stop_reason, "no usable cast" in run.ending.detail) == ("no_progress", True)
    assert rehearsal().run(run.spec, run.events).question.speaker == "Employee"


def test_the_difficulty_changes_in_the_middle_of_a_rehearsal(cli, server):
    server.script = {"main": ["Who covers shift {n}?"]}
    run = cli("scene", "--preset", "interview", "--difficulty", "easier", *server.options(), "--json").record
    cli("resume", run["id"], "--difficulty", "harder", "--answer", "I want more.")
    first, *_, last = server.prompts("main")
    assert ("open to persuasion" in first, "hard to persuade" in first) == (True, False)
    assert ("open to persuasion" in last, "hard to persuade" in last) == (False, True)


def test_python_rehearses_from_a_sentence_at_the_keyboard(monkeypatch, capsys):
    typed = iter(["May I have Fridays?", "1"])
    monkeypatch.setattr("builtins.input", lambda _: next(typed))
    model = ScriptedChat(replies=[*CASTING, "Who covers the shift?"])
    run = Scene([ME], SENTENCE, model, afterwards="nothing").run()
    assert [message.text for message in run.messages] == ["May I have Fridays?", "Who covers the shift?"]
    assert capsys.readouterr().out.count(MEETING["my_aim"]) == 1


def test_a_bot_that_is_alone_gets_a_customer():
    customer = {"name": "Rider", "background": "Your tyre is flat.", "aim": "Get it mended."}
    model = ScriptedChat(replies=[json.dumps(customer), "Can you mend it?"])
    run = Scene(task="A bike shop.", model=model, bot=lambda _: "Yes.").run(turns=1)
    assert (said(run, "Rider"), said(run, "Bot")) == (["Can you mend it?"], ["Yes."])


def test_the_coach_reads_my_files_and_gives_three_points_at_most():
    cast = rehearsal(coach=[points("led a team", "Twice", "I", "team")])
    cv = Attachment.of("cv.md", b"I worked at a dairy.")
    run = answer(cast, cast.run(scene("Ann", ME, files=[cv], turns=5)), "I led a team. *Twice*")
    run = cast.run(run.spec, run.events, then=Answer(picked=0))
    assert run.ending.detail == "You ended the scene."
    assert "dairy" in cast["coach"].prompts[0]
    assert "**1.** On “led a team” (message 2): Give a figure." in run.result
    assert ("**3.**" in run.result, "**4.**" in run.result) == (True, False)
    assert cast.run(run.spec, run.events).question.speaker == "Me"


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (points("I ran it"), "On “I ran it” (not found in your answers): Give a figure."),
        (points("shift 1"), "On “shift 1” (not found in your answers): Give a figure."),
        (points(""), "**1.** Give a figure."),
        ('Say "I ran it".', 'The coach\'s reply, with no quote checked: Say "I ran it".'),
    ],
)
def test_advice_without_a_real_quote_is_kept_and_marked(reply, shown):
    cast = rehearsal(coach=[reply])
    assert answer(cast, cast.run(scene("Ann", ME, turns=1)), "I helped.").result.endswith(shown)


def test_a_second_try_is_compared_with_the_first():
    comparison = json.dumps({"before": "I helped", "now": "led six", "change": "You gave a figure."})
    cast = rehearsal(coach=[points(""), points(""), comparison, points("")])
    first = answer(cast, cast.run(scene("Ann", ME, turns=1)), "I helped.")
    assert "last try" not in first.result
    again = cast.run(first.spec, branching.before(first, 2))
    assert answer(cast, again, "I led six people.").result.endswith(
        "**Against your last try.** You gave a figure.\n\n- Then: “I helped”\n- Now: “led six” (message 2)"
    )
    assert "I helped." in cast["coach"].prompts[2]
    assert answer(cast, again, "I helped!").result.endswith("You said the same.")


def test_files_beside_my_own_account_are_for_the_coach_alone():
    cast, notes = rehearsal(), Attachment.of("notes.md", b"I have no other offer.")
    run = answer(cast, cast.run(scene(ME, task=SENTENCE, files=[notes], turns=1)), "May I?")
    sent = [cast["planner"].prompts[1], cast["Manager"].prompts[0], cast["coach"].prompts[-1]]
    assert (run.stop_reason, ["other offer" in one for one in sent]) == ("turn_limit", [False, False, True])


@pytest.mark.parametrize(
    ("verdicts", "shown"),
    [([True, True], "Done"), ([True, None], "Finished, unchecked"), ([None, False], "Incomplete")],
)
def test_the_ending_says_what_the_coach_found(monkeypatch, verdicts, shown):
    def judge(criterion, *_):
        yield from ()
        return Grade(
            check=Check(text=criterion, source="coach", passed=verdicts[int(criterion)], lines=["So."])
        )

    monkeypatch.setattr("camel_core.patterns.scene.coach.ask_a_fit_judge", judge)
    cast = rehearsal()
    run = answer(cast, cast.run(scene("Ann", ME, turns=5, coach_criteria=["0", "1"])), "I helped.")
    run = cast.run(run.spec, run.events, then=Answer(picked=0))
    assert headline(run.ending) == shown
    assert ("was not met" in run.ending.detail) == (False in verdicts)
    assert cast.run(run.spec, run.events).question.speaker == "Me"


def ask(cast, run, text):
    return cast.run(run.spec, run.events, [Note(to=[], text=text)])


def test_the_coach_answers_follow_ups_which_the_cast_never_hears():
    cast = rehearsal(coach=[points(""), "Name a number.", "Say six.", points("")], moderator=["Coach"])
    run = answer(cast, cast.run(scene("Ann", ME, turns=5)), "I helped.")
    ended = cast.run(run.spec, run.events, then=Answer(picked=0))
    run = ask(cast, ask(cast, ended, "@coach How, if I am bluffing?"), "Coach, which one?")
    assert said(run, "coach") == ["Name a number.", "Say six."]
    assert (run.ending.detail, run.result) == (ended.ending.detail, ended.result)
    assert lines_of(run) == lines_of(ended)  # nor does a judge
    _, first, reply, second = (message.text for message in cast["coach"].requests[-1])
    assert all(part in first for part in ("Me: I helped.", "Give a figure.", "bluffing"))
    assert (reply, second) == ("Name a number.", "Coach, which one?")
    run = answer(cast, cast.run(run.spec, run.events), "Six of us.")
    assert "Six of us." in cast["Ann"].prompts[-1]
    assert not any(words in cast["Ann"].prompts[-1] for words in ("bluffing", "Say six"))


def test_a_question_that_only_mentions_the_coach_goes_to_the_cast():
    cast = rehearsal(moderator=["Ann"])
    run = answer(cast, cast.run(scene("Ann", ME, turns=1)), "I helped.")
    run = ask(cast, run, "Ann, is the coach right?")
    assert [message.speaker for message in run.messages[2:]] == ["human", "Ann"]
