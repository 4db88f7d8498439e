"""The guided style on a small model: what plain code says, checks and puts together."""

import pytest
from llguidance import LLMatcher, LLTokenizer

from camel_core.log.events import Answer, Note
from camel_core.patterns.role_play.guided import SOLUTION
from camel_core.patterns.role_play.task_words import facts_in, keeps_subject
from tests.support.scripted import Cast, Cut, filler, role_play, said

PLAN = "1. Measure the alcove.\n2. Choose the timber.\n3. Draw the frame."
VAN = "Cut the running costs of an old van."


def small(**replies):
    return Cast(small=True, planner=[PLAN], **replies)


@pytest.mark.parametrize(
    ("task", "facts"),
    [
        ("Build a desk.", ""),
        ("Build a desk for writing. Make it look good.", ""),
        ("Plan a weekend in St. Ives on 200.50 pounds.", "In St. Ives on 200.50 pounds."),
        (
            "Build a desk. I have no saw.\nIt must fit under the stairs!",
            "I have no saw. It must fit under the stairs!",
        ),
        ("Learn to sail to Oslo.", "To Oslo."),
        ("Plan a trip that is not in June.", ""),
        ("Baue einen Tisch. Er darf 80 Euro kosten.", "Er darf 80 Euro kosten."),
        (f"Build a desk. We like {filler(70)}. I have 80 euros.", "I have 80 euros."),
    ],
)
def test_the_facts_are_the_persons_own_words(task, facts):
    assert facts_in(task) == facts


def test_the_ai_user_gives_the_step_and_the_facts_with_no_call():
    cast = small()
    run = cast.run(role_play(task="Build a desk by Friday."))
    assert (said(run, "user")[1], cast["user"].requests) == (
        "Instruction: Choose the timber.\nInput: By Friday.",
        [],
    )


def test_the_facts_follow_the_persons_correction():
    cast = small(specifier=["A desk."])
    spec = role_play(task="Build a desk by Friday.", specify=True, review=True)
    run = cast.run(spec, cast.run(spec).events, then=Answer(text="Build a desk by Monday."))
    assert said(cast.run(spec, run.events, then=Answer(text=PLAN)), "user")[0].endswith("Input: By Monday.")


def test_the_ai_user_says_why_the_last_code_failed():
    codes = [f"Solution:\n```python\n{code}\n```" for code in ("print(width)", "print(3)", "print(4)")]
    cast = small(assistant=codes)
    run = cast.run(role_play(task_type="code", run_code=True, turns=3))
    assert ["NameError" in text for text in said(run, "user")] == [False, True, False]
    assert "print(width)" in cast["assistant"].prompts[2]


@pytest.mark.parametrize(
    "fields", [{"user_background": "You rent."}, {"prompts": {"guided/user": "Ask about {task}"}}]
)
def test_a_model_speaks_for_an_ai_user_that_the_person_has_shaped(fields):
    cast = small()
    cast.run(role_play(**fields))
    assert "Part 1 comes to plenty.\nNext step: Choose the timber." in cast["user"].prompts[1]


def test_one_message_at_a_time_counts_those_without_a_call():
    cast, events = small(), []
    for count in (1, 2, 3, 4):
        run = cast.run(role_play(), events, one_message=True)
        events = run.events
        assert len(run.messages) == count


def test_a_small_model_is_not_shown_answers_to_copy():
    cast, large = small(), Cast(planner=[PLAN])
    for one in cast, large:
        one.run(role_play(style="guided"))
    assert ["Part 1 comes" in one["assistant"].prompts[1] for one in (cast, large)] == [False, True]


@pytest.mark.parametrize("to", ["user", "assistant"])
def test_a_note_stays_in_sight_with_the_answer_that_it_is_about(to):
    cast = small()
    events = cast.run(role_play(turns=1)).events
    cast.run(role_play(turns=3), events, [Note(to=[to], text="Say that in inches.")])
    for prompt in cast["assistant"].prompts[1:]:
        assert "Part 1 comes" in prompt and "in inches" in prompt


@pytest.mark.parametrize(
    ("task", "specified", "kept"),
    [
        (VAN, f"{VAN} I need a plan for lower costs per mile in my van.", True),
        (VAN, f"{VAN} I need a high-performance engine for my van.", False),
        ("Filing tax returns.", "Filing tax returns. I need software for a cluttered office.", False),
        ("Filing tax returns.", "File my bakery's tax return on time.", True),
        ("Feed 12 guests.", "Feed 20 guests with soup.", False),
    ],
)
def test_the_specifier_keeps_the_subject_or_the_task_stands(task, specified, kept):
    assert keeps_subject(task, specified) == kept
    run = small(specifier=[specified]).run(role_play(task=task, specify=True, turns=1))
    assert said(run, "specifier") == [specified if kept else task]
    assert any(event.type == "notice" and "as you wrote it" in event.text for event in run.events) != kept


def written_up(*answers):
    cast = small(assistant=answers)
    run = cast.run(role_play(turns=len(answers), summarize=True))
    assert (said(run, "summarizer"), cast["summarizer"].requests) == ([run.result], [])
    return run.result


def test_the_write_up_has_every_solution_once_under_its_step():
    again = "Always wear goggles when you use the saw."
    first, second = (
        f"Solution: Use a tape. {again} Next request.",
        f"Solution: Oak is best.\n- {again}\n- {again} Oil it.",
    )
    assert written_up(first, second) == (
        f"## Measure the alcove\n\nUse a tape. {again}\n\n## Choose the timber\n\nOak is best.\n- Oil it."
    )


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        (Cut("It is 1.5 m wide. Then meas"), "It is 1.5 m wide."),
        (Cut("Take these:\n1. A tape\n2. A pen"), "Take these:\n1. A tape"),
        (Cut("Take a tape.\n\nThen do this:\n1. **Wid"), "Take a tape."),
        ("Take these:\n- a tape\n- a pen", "Take these:\n- a tape\n- a pen"),
        (Cut("Run it.\n```python\nif wide:"), "Run it.\n```python\nif wide:\n```"),
        ("# Width\nIt is wide.", "### Width\nIt is wide."),
    ],
)
def test_the_write_up_ends_no_section_in_mid_sentence(answer, kept):
    assert written_up(type(answer)(f"Solution: {answer}")) == f"## Measure the alcove\n\n{kept}"


def test_the_write_up_takes_no_line_out_of_code():
    line = "total = width + height + depth + lid + base"
    answers = [f"Solution:\n```python\n{line}\nprint(total * {number})\n```" for number in (1, 2)]
    assert written_up(*answers).count(line) == 2


def test_a_larger_writer_still_writes_the_answer_itself():
    cast = small(summarizer=["All of it."])
    cast.connections["summarizer"].parameters = 7e10
    assert cast.run(role_play(summarize=True)).result == "All of it."


def test_a_run_that_overrides_a_dropped_prompt_goes_on():
    prompts = {"guided/reactions": "More on {thing}.", "guided/write_up": "{material} in {count}"}
    assert small().run(role_play(prompts=prompts, summarize=True)).stop_reason == "turn_limit"


@pytest.mark.parametrize(
    ("rest", "is_whole"), [(":\n\n1. A tape.", True), (":\n\n", False), (":\n\nSolution: A tape.", False)]
)
def test_a_local_model_must_give_the_list_that_it_announces(rest, is_whole):
    matcher = LLMatcher(LLTokenizer("byte"), LLMatcher.grammar_from_lark(SOLUTION.grammar), log_level=0)
    assert (
        matcher.consume_tokens(list(f" {filler(40)}{rest}".encode())) and matcher.is_accepting()
    ) == is_whole
