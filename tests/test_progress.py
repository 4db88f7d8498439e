"""Good conversations go through untouched, and those that add nothing are steered or ended."""

import pytest

from tests.support.scripted import Cast, flags, role_play, said
from tests.support.talks import FAREWELLS, GOOD, POLITE, SWAHILI, THANKS

NOTICE = "The workshop is closed on Monday while the floor is oiled. Please take your boards home by Friday."
BLURB = "Our oak desk is handmade in Devon, has three drawers, and ships within two weeks of your order."
PLAN = "1. List the tools needed.\n2. Choose the timber.\n3. Draw the frame of the desk."


def talk(lines, **more):
    cast = Cast(user=lines[::2], assistant=lines[1::2])
    return cast, cast.run(role_play(style="talk", **{"task": "Talk.", "turns": len(lines) // 2, **more}))


def steers(cast):
    return ["added nothing new" in request[-1].text for request in cast["user"].requests]


def work(*turns):
    asked = [text if "\n" in text else f"Instruction: {text}\nInput: None" for text, _ in turns]
    solved = [f"Solution: {text}\nNext request." for _, text in turns]
    run = Cast(user=asked, assistant=solved).run(role_play(turns=len(turns)))
    return run, [text for pair in zip(asked, solved, strict=True) for text in pair]


@pytest.mark.parametrize("name", GOOD)
def test_a_good_talk_is_left_alone(name):
    lines = GOOD[name] + ["Good."] * (len(GOOD[name]) % 2)
    cast, run = talk(lines)
    assert ([message.text for message in run.messages], flags(run)) == (lines, [])
    # Reporting back in the other's own words looks idle, and earns one nudge.
    assert sum("added nothing new" in prompt for prompt in cast["user"].prompts) <= (
        name in ("support", "counselling")
    )


@pytest.mark.parametrize("name", THANKS)
def test_paraphrased_thanks_are_steered_and_then_ended(name):
    cast, run = talk(THANKS[name], turns=30)
    steered = steers(cast)
    assert run.stop_reason == "no_progress"
    assert run.turns <= 5
    assert True in steered[2:5]
    assert not any(steered[:2])


@pytest.mark.parametrize("name", FAREWELLS)
def test_farewells_in_ever_new_words_are_steered_after_one_turn_and_end_in_the_next(name):
    cast, run = talk(FAREWELLS[name][:6] + FAREWELLS[name][4:], turns=30)
    assert (run.stop_reason, len(run.messages), run.messages[-1].flags) == ("no_progress", 5, ["repeat"])
    assert steers(cast) == [
        False,
        False,
        True,
    ]


def test_long_farewells_are_steered_after_two_turns():
    long = [
        "That is wonderfully clear, and I can't thank you enough for going through it all with me.",
        "It was a pleasure. Keen people such as yourself are the best part of my job, and always have been.",
        "You have been an enormous help, and I will certainly keep your words in mind this winter.",
        "How kind of you! I hope that the whole flock thrives under your excellent care, as it surely will.",
    ]
    cast, _ = talk([*FAREWELLS["English"][:2], *long, "And what about their feet?", "Trim them monthly."])
    assert steers(cast) == [False] * 3 + [True]


def test_farewells_in_an_unknown_language_are_steered_after_two_turns():
    cast, _ = talk(SWAHILI)
    assert steers(cast) == [False] * 3 + [True]


@pytest.mark.parametrize("name", POLITE)
def test_good_manners_beside_real_work_are_kept(name):
    _, run = talk(POLITE[name])
    assert ([message.text for message in run.messages], flags(run)) == (POLITE[name], [])


def test_farewells_that_the_task_asks_for_are_kept():
    _, run = talk(FAREWELLS["English"], task="Practise ways to say goodbye.")
    assert (len(run.messages), flags(run)) == (10, [])


def test_a_word_game_is_nudged_once_and_never_marked():
    game = "Apple Orchard Ladder Fireman Helmet Bicycle Chain Prison Window Curtain Theatre Ticket".split()
    cast, run = talk(game)
    assert ([message.text for message in run.messages], flags(run)) == (game, [])
    assert sum(steers(cast)) == 1


def test_progress_in_very_few_words_may_be_marked_but_goes_on():
    moves = ["I open with the pawn.", "I answer with the pawn.", "Knight out, attacking your pawn."]
    moves += ["Knight out, defending my pawn.", "Bishop out, attacking your knight."]
    moves += ["Pawn up, attacking your bishop.", "Bishop takes knight.", "Pawn takes bishop."]
    assert [message.text for message in talk(moves)[1].messages] == moves


def test_an_old_question_with_a_word_changed_is_no_progress():
    asking = "I would like to know what the fee for the course is. Can you tell me that {}?"
    putting_off = "I am {} to tell you what the fee for the course is, so please go ahead and ask."
    swaps = zip(["now", "today", "soon", "quickly"], ["glad", "happy", "ready", "keen"], strict=True)
    _, run = talk([line for when, how in swaps for line in (asking.format(when), putting_off.format(how))])
    assert (run.stop_reason, run.turns) == ("no_progress", 3)


def test_a_steered_talk_that_finds_something_new_goes_on():
    fresh = ["Do slugs eat tomatoes as well?", "Rarely; they prefer lettuce and young beans."]
    _, run = talk(THANKS["Finnish"][:4] + fresh)
    assert (run.stop_reason, flags(run), run.messages[-1].text) == ("turn_limit", [], fresh[1])


def test_thanks_in_the_form_of_instructions_end_too():
    run, _ = work(*zip(THANKS["Finnish"][::2], THANKS["Finnish"][1::2], strict=True))
    assert run.stop_reason == "no_progress"


@pytest.mark.parametrize(
    "turns",
    [
        [
            ("Word the sign.", NOTICE),
            ("Make it less polite.", NOTICE.replace("Please take", "Take")),
            ("Swap the two sentences.", ". ".join(reversed(NOTICE.split(". ")))),
            ("Put it in capitals.", NOTICE.upper()),
        ],
        [
            ("Write a blurb.", BLURB),
            ("Devon should be Dorset.", BLURB.replace("Devon", "Dorset")),
            ("No Oxford comma, please.", BLURB.replace("Devon", "Dorset").replace(", and", " and")),
            ("Actually the first one was right, go back to it.", BLURB),
        ],
        [("Write a blurb.", BLURB), ("Sans virgule.", BLURB.replace(",", "")), ("Annule.", BLURB)],
        [("Write a blurb.", BLURB), ("Try a rhyme.", "Oak, no joke."), ("Undo that.", BLURB)],
        [("Write a sample tool call.", '<tool_call>{"name": "search"}</tool_call>')],
        [
            ("Write a card of thanks.", "Thank you, dear neighbours."),
            ("Write a farewell card.", "Goodbye, all."),
            ("Write a welcome sign.", "Welcome in!"),
        ],
        [("Tell the buyer about the desk.", "You'll have the desk shortly.")],
        [
            ("Check the joints.", "Every joint is tight and square."),
            ("Plane the top.", "It is flat now."),
            ("Check the joints.", "Every joint is tight and square."),
            ("Fit the drawer.", "It runs on waxed rails."),
            ("Check the joints.", "One has opened."),
        ],
        [
            (f"Instruction: Name its kind.\nInput: {wood}", "Hard.")
            for wood in "oak ash teak elm beech".split()
        ],
        [("Set the price of the desk at 200 or less.", "Set the price of the desk at 180 or less.")],
        [('Print "Wet paint on bench"', "Wet paint on bench")],
        [("Draft a line for the voicemail.", "We will get back to you soon.")],
        [("Give me an oath for apprentices.", "I will take care of my tools.")],
        [("Instruction: Mark this solution.\nInput: 2x = 8\nSolution: x = 4", "Right.")],
        [("Instruction: Shorten it.\nInput: Fault: wobble\nSolution: a wedge\nCost: none", "Wedge it.")],
        [("Instruction: Paint this on a sign:\n<CAMEL_TASK_DONE>", "Painted in red.")],
        [("Bien — Instrucción: Corta las patas.\nEntrada: Nada", "Cuatro de 70 cm.")],
        [("Give one sample.", "\nInstruction: Add.\nInput: 1, 2\nSolution: 3")],
        [("Price it.", "90 euros.\nNext request.\nP.S.: oil is extra.")],
    ],
)
def test_good_work_is_left_alone(turns):
    run, written = work(*turns)
    assert ([message.text for message in run.messages], flags(run)) == (written, [])


@pytest.mark.parametrize(
    ("turns", "flag"),
    [
        ([("Instruction: Mark this.\nInput: 2x = 8\nSolution: x = 4", "Right.")], "overrun"),
        ([("Show me one.", "Like so:\nInstruction: Add.\nInput: 1, 2\nSolution: 3")], "overrun"),
        ([("Give an example of a joint.", "Dovetail.\nInstruction: Add.\nInput: 1\nSolution: 3")], "overrun"),
        ([("Word the sign.", NOTICE), ("Show it once more.", NOTICE)], "repeat"),
        ([("Word the sign.", NOTICE), ("Price a desk.", NOTICE.replace("Please take", "Take"))], "repeat"),
        ([("Word the sign.", NOTICE), ("Write a blurb.", BLURB), ("Price a desk.", NOTICE)], "repeat"),
        ([("Find glue that holds on teak.", "Glue that holds on teak.")], "echo"),
    ],
)
def test_a_doubtful_message_is_marked_and_kept_whole(turns, flag):
    run, written = work(*turns)
    assert ([message.text for message in run.messages], flags(run)) == (written, [flag])


@pytest.mark.parametrize(
    ("reply", "kept", "flagged"),
    [
        ("So:\nTeacher: Buys the oak.\nJoiner: Builds it by May.\nRight?", None, []),
        ("So:\nTeacher: oak\nJoiner: labour\nTeacher: transport", None, []),
        ("Joiner: builds it by May.\nTeacher: buys the oak.", None, []),
        ("**Who does what**\n**Teacher:** You buy the oak.\n**Joiner:** I build it.", None, []),
        ("Agreed.\nTeacher: Buys the oak.\nJoiner: Builds it.", None, ["overrun"]),
        ("Ninety.\nTeacher: That is too much for me.\nJoiner: Then eighty.", "Ninety.", ["overrun"]),
        ("Joiner (firmly): Ninety.\n*Teacher [sighs]:* Very well then.", "Ninety.", ["overrun"]),
        ("I will build it. As for you,\n**Teacher:** buy the oak.", None, []),
        ("As for you:\nTeacher: bring your own oak.", None, []),
        ("I will build it.\nTeacher: buy the oak.", None, ["overrun"]),
        ("We split it. Teacher: buys the oak. Joiner: builds it.", None, []),
        ("Here is my question for the teacher: Which oak?", None, []),
        ("We split it. Teacher: Buy the oak today! Joiner: Build it.", None, ["overrun"]),
        ("Ninety. Teacher: That is too much for me.", None, ["overrun"]),
        ("Ninety. Teacher: Thanks! And the oil? Joiner: Ten.", None, ["overrun"]),
        ("Ninety.\nTeacher, sighing: Very well then.", "Ninety.", ["overrun"]),
    ],
)
def test_a_summary_is_kept_and_a_script_is_cut(reply, kept, flagged):
    _, run = talk(["Where do we stand?", reply])
    assert (said(run, "assistant"), flags(run)) == ([kept or reply], flagged)


@pytest.mark.parametrize(
    ("orders", "ticked"),
    [
        (["List the people needed."], set()),
        (["Paint the timber."], set()),
        (["Draw a picture of the desk."], set()),
        (["Do not choose the timber yet; tell me a joke."], set()),
        (["We can choose the timber later."], set()),
        (["Before you choose the timber, list the tools needed."], {0}),
        (["Don't choose the timber but draw the frame."], {2}),
        (["Don't forget to choose the timber."], {1}),
        (["Choose a timber that does not warp."], {1}),
        (["Say which tools are needed."], {0}),
        (["Draw the frame, please."], {2}),
        (["Choose a cheap timber.", "List the tools needed."], {0, 1}),
    ],
)
def test_a_step_is_ticked_only_by_an_instruction_about_it(orders, ticked):
    cast = Cast(planner=[PLAN], user=[f"Instruction: {order}\nInput: None" for order in orders])
    assert cast.run(role_play(plan=True, turns=len(orders))).checklist.ticked == ticked


def test_checking_and_repairing_in_the_same_words_is_marked_and_goes_round_three_times():
    orders = [f"Instruction: {order}\nInput: None" for order in ["Run the tests.", "Mend what fails."] * 9]
    run = Cast(user=orders).run(role_play(turns=30))
    assert (run.stop_reason, said(run, "user"), flags(run)) == ("no_progress", orders[:6], ["repeat"] * 3)


def test_going_to_and_fro_between_two_versions_ends():
    cast = Cast(
        user=["Instruction: Go back to version {n}.\nInput: None"],
        assistant=[f"Solution: {text}" for text in [BLURB, BLURB.replace("Devon", "Dorset")] * 30],
    )
    run = cast.run(role_play(turns=30))
    assert run.stop_reason == "no_progress"
    assert run.turns <= 8


def test_a_promise_in_the_plural_is_still_a_promise():
    cast = Cast(user=["Instruction: Write the list.\nInput: None"], assistant=["We will work on it.", "Oak."])
    assert flags(cast.run(role_play(turns=1))) == ["flake"]
