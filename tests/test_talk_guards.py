"""In free dialogue, a script of the other's turns is cut, and a text about the speakers is kept."""

import pytest

from tests.support.scripted import Cast, flags, role_play, said


def talk(lines, **fields):
    cast = Cast(user=lines[::2], assistant=lines[1::2])
    return cast.run(role_play(style="talk", **{"turns": len(lines) // 2, **fields}))


@pytest.mark.parametrize(
    "lines",
    [
        ["I can let the bike go for 400 with the lock.", "I can let the bike go for 300 with the lock."],
        ["You can come on Thursday evening?", "You can come on Thursday evening."],
        ["Any fever?", "No.", "Any cough?", "No.", "Any headache?", "No."],
        ["Pawn up.", "Knight out.", "Bishop takes knight.", "Pawn takes bishop."],
        [
            "Thank you for coming.",
            "Thank you for having me.",
            "Thanks for your time.",
            "Goodbye, and thanks.",
        ],
    ],
)
def test_a_talk_with_no_exact_repeat_is_left_alone(lines):
    run = talk(lines)
    assert ([message.text for message in run.messages], flags(run)) == (lines, [])


@pytest.mark.parametrize(
    "lines",
    [
        ["Thanks!", "You're welcome!", "Goodbye!", "Take care!"],
        ["I would like a desk of oak.", "An oak desk costs ninety euros."],
        ["I would like a desk of oak.", "i would like a desk of oak"],
    ],
)
def test_a_talk_that_goes_round_in_the_same_words_ends(lines):
    run = talk(lines, turns=30)
    assert run.stop_reason == "no_progress"
    assert run.turns <= 4


@pytest.mark.parametrize(
    "reply",
    [
        "So:\nTeacher: Buys the oak.\nJoiner: Builds it by May.\nRight?",
        "So:\nTeacher: oak\nJoiner: labour\nTeacher: transport",
        "Joiner: builds it by May.\nTeacher: buys the oak.",
        "**Who does what**\n**Teacher:** You buy the oak.\n**Joiner:** I build it.",
        "Here is your receipt.\n\nJoiner: Ann Lee\nTeacher: Tom Reed\n\nThank you!",
        "Joiner: Ann Lee\nTeacher: Tom Reed\nTotal: 90 euros",
        "RECEIPT\nDate: 3 May\n[Joiner]: Lee Ltd.\n[Teacher]: T. Reed Jr.",
        "Please sign.\n\nTeacher (signature): ________\nJoiner (signature): ________",
        "Joiner: Lee Ltd.\nTeacher: Tom Reed\n\nSigned\nJoiner: ________\nTeacher: ________",
        "Paid in full.\nTeacher: Tom Reed\nAmount: 90 euros",
        "It reads like this.\n[Teacher] agrees to pay 90 euros.",
        "I will build it. As for you,\n**Teacher:** buy the oak.",
        "As for you:\nTeacher: bring your own oak.",
        "We split it. Teacher: buys the oak. Joiner: builds it.",
        "Here is my question for the teacher: Which oak?",
        "The log says so.\n```\nTeacher: Hello!\n```",
    ],
)
def test_a_summary_or_a_receipt_is_kept(reply):
    run = talk(["Where do we stand?", reply])
    assert (said(run, "assistant"), flags(run)) == ([reply], [])


@pytest.mark.parametrize(
    "script",
    [
        "Teacher: That is too much for me.",
        "[Teacher]: Very well then.",
        "**[Teacher]:** Very well then.\n\n**[Joiner]:** Thank you.",
        "[**Teacher**]: Very well then.",
        "[Teacher:] Very well then.",
        "[Teacher] Very well then.",
        "[Teacher] (sighs): Very well then.",
        "[Teacher (sighs)]: Very well then.",
        "<Teacher> Very well then.",
        "(Teacher): very well then",
        "【Teacher】：好吧。",
        "*Teacher [sighs]:* Very well then.",
        "Teacher, sighing: Very well then.",
        "Teacher: With the oil?\nJoiner: Yes.",
        "Teacher: Too much.\nJoiner: Then eighty.\nTeacher: Agreed.",
    ],
)
@pytest.mark.parametrize("own_name", ["", "[Joiner]: "])
def test_a_script_of_the_others_turn_is_cut_off(own_name, script):
    run = talk(["What does it cost?", f"{own_name}Ninety.\n{script}"])
    assert (said(run, "assistant"), flags(run)) == (["Ninety."], ["overrun"])


@pytest.mark.parametrize(
    "reply",
    [
        "Agreed.\nTeacher: Buys the oak.\nJoiner: Builds it.",
        "I will build it.\nTeacher: buy the oak.",
        "Practise this:\nTeacher: Is it oak?\nJoiner: Yes.\nTeacher: Good.",
        "Joiner: Ann Lee\nTeacher: Tom Reed\n\nTeacher: Thank you!",
        "Ninety. Teacher: That is too much for me.",
        "Ninety. [Teacher]: Thanks! And the oil?",
    ],
)
def test_what_may_be_a_script_is_marked_and_kept_whole(reply):
    run = talk(["Where do we stand?", reply])
    assert (said(run, "assistant"), flags(run)) == ([reply], ["overrun"])


def test_the_speakers_own_name_is_dropped_before_a_summary():
    summary = "So:\nTeacher: Buys the oak.\nJoiner: Builds it."
    run = talk(["Where do we stand?", f"[Joiner]: {summary}"])
    assert (said(run, "assistant"), flags(run)) == ([summary], [])


def test_a_doubtful_script_is_asked_for_again():
    cast = Cast(user=["What does it cost?"], assistant=["Ninety.\nTeacher: No.\nJoiner: Eighty.", "Ninety."])
    run = cast.run(role_play(style="talk", turns=1))
    assert (said(run, "assistant"), flags(run)) == (["Ninety."], ["overrun"])
    assert "only your own turn" in cast["assistant"].requests[1][-1].text


def test_a_reply_in_the_others_name_alone_is_a_role_flip():
    assert talk(["What does it cost?", "[Teacher]: I will pay ninety."]).stop_reason == "role_flip"
