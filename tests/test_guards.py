import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.exceptions import ModelAPIError

from camel_core.replies.guards.dialogue import InstructionGuards
from camel_core.replies.thoughts import speech_so_far, split_thoughts
from tests.support.scripted import INSTRUCTION, SOLUTION, Cast, Cut, flags, role_play, said

ASKED = "Instruction: Pick a glue that holds on oily teak.\nInput: None"


def reading(speaker, text):
    guards = InstructionGuards(roles=["Teacher", "Joiner"])
    guards.accept("user", ASKED)
    return guards.read(speaker, text)


@pytest.mark.parametrize(
    ("speaker", "text", "fault"),
    [
        ("assistant", "Instruction: Tell me the size.\nInput: None", "role_flip"),
        ("assistant", "Happy to.\n**Instruction:** Tell me the size.\n**Input:** None", "role_flip"),
        ("assistant", "Solution: Instruction: Tell me the size.\nInput: None\nNext request.", "role_flip"),
        ("assistant", "Anweisung: Nenne die Maße.\nEingabe: Keine", "role_flip"),
        ("assistant", "Sure! Could you tell me how thick it is?", "role_flip"),
        ("assistant", "<CAMEL_TASK_DONE>", "role_flip"),
        ("user", "Solution: Use epoxy. Next request.", "role_flip"),
        ("user", "### Solution\nUse epoxy.", "role_flip"),
        ("user", "What do you think we should do?", "no_instruction"),
        ("user", "Instruction: Thank you so much!\nInput: None", "no_instruction"),
        ("user", "Instruction:\nInput: None", "no_instruction"),
        (
            "user",
            "**Instruction:** Please pick a glue that holds on oily teak, again!\nInput: None",
            "repeat",
        ),
        ("assistant", "Solution: Pick a glue that holds on oily teak. Next request.", "echo"),
        ("assistant", "You want me to pick a glue that holds on oily teak.", "echo"),
        (
            "assistant",
            "Solution: Certainly! I'll get back to you shortly with some ideas. Next request.",
            "flake",
        ),
        ("assistant", "Solution: A glue that holds on oily teak.", "echo"),
        ("assistant", "Solution: I am going to pick a glue that holds.", "flake"),
        ("assistant", "Solución: Voy a trabajar en eso. Siguiente solicitud.", "flake"),
        ("assistant", "Solution: Sure thing, leave it with me and you'll have the glue shortly.", "flake"),
        ("assistant", "Solution: Of course! It will be ready soon.", "flake"),
        ("assistant", 'Solution: <tool_call>{"name": "search"}</tool_call> Next request.', "flake"),
        ("assistant", 'Solution: A search.\n<function=search>{"q": "glue"}</function>', "flake"),
        ("assistant", 'Solution: [TOOL_CALLS]search[ARGS]{"q": "glue"}', "flake"),
        ("assistant", "Solution:\nNext request.", "empty"),
        ("user", "", "empty"),
    ],
)
def test_faults(speaker, text, fault):
    assert reading(speaker, text).fault == fault


@pytest.mark.parametrize(
    ("speaker", "text"),
    [
        ("user", "**Instruction:** Cut the legs.\n**Input:** None"),
        ("user", "**Instruction**: Cut the legs."),
        ("user", "Good choice.\n\nInstruction 2: Cut the legs.\nInput: None"),
        ("user", "## Instruction\nCut the legs.\n## Input\nNone"),
        ("user", "Instruction: Paint this on a sign.\nInput: <CAMEL_TASK_DONE>"),
        ("user", "Ohje: Sahaa jalat.\nSyöte: Ei mitään"),
        ("user", "指令：锯桌腿。\n输入：无"),
        ("user", "Instruction: Pick a glue that holds on oily teak.\nInput: It must be food-safe."),
        ("user", "Instruction: Pick a glue that holds on dry pine.\nInput: None"),
        ("user", "Instruction: Check this.\nInput:\n```\nSolution: x = 2\n```"),
        ("assistant", "**Solution:** Epoxy. **Next request.**"),
        (
            "assistant",
            "Solution: Mix it.\nIngredients: resin\nInstruction: stir well\nInput: 2 parts\nNext request.",
        ),
        ("assistant", "Solution: I will use epoxy because it ignores the oil."),
        ("assistant", "Solution: Pick a glue that holds on oily teak: polyurethane."),
        ("assistant", "I cannot help with that, and I will not guess."),
        ("assistant", "Solution: The server drops the next request.\nNote: retry it.\nNext request."),
        ("assistant", "Solution: Sure, epoxy. You'll have a firm joint shortly."),
        ("assistant", "Solution: Epoxy. Qwen would write a <tool_call> tag to look it up."),
        ("assistant", "Solution: Like so:\n```\n<tool_call>{}</tool_call>\n```"),
        ("assistant", "Solution: 42"),
        ("assistant", "Solution: 🙂"),
    ],
)
def test_no_false_alarm(speaker, text):
    found = reading(speaker, text)
    assert (found.text, found.fault, found.repaired) == (text, None, None)


@pytest.mark.parametrize(
    ("speaker", "own", "rest"),
    [
        ("assistant", "Solution: Epoxy. Next request.", "\n\nTeacher: Now the legs."),
        ("assistant", "Solution: Epoxy. Next request.", " Instruction: Now the legs."),
        ("assistant", "Solution: Epoxy.", "\nInstruction: Now the legs.\nInput: None"),
        ("assistant", "Use epoxy.", "\nInstruction: Now the legs.\nInput: None\nSolution: Four."),
        ("user", "Instruction: Cut the legs.\nInput: None", "\nSolution: Done, 70 cm."),
        ("user", "Instruction: Cut the legs.\nInput: None", "\n<CAMEL_TASK_DONE>"),
    ],
)
def test_the_other_sides_turn_is_cut_off(speaker, own, rest):
    found = reading(speaker, own + rest)
    assert (found.text, found.fault, found.repaired) == (own, None, "overrun")


@pytest.mark.parametrize(
    ("text", "done"),
    [
        ("<CAMEL_TASK_DONE>", True),
        ("`<camel_task_done>`", True),
        ("```text\n<CAMEL_TASK_DONE>\n```", True),
        ("&lt;CAMEL\\_TASK\\_DONE&gt;", True),
        ("Instruction: <CAMEL_TASK_DONE>\nInput: None", True),
        ("That covers it all. [Camel Task Done]", True),
        ("<CAMEL_TASK_DONE> Thank you!", True),
        ("Task complete: <CAMEL_TASK_DONE>", True),
        ("All done <CAMEL_TASK_DONE>", True),
        ("There is no more to do, so I will end here:\n\n<CAMEL_TASK_DONE>", True),
        ("When the desk stands I send:\n<CAMEL_TASK_DONE>", False),
        ("Too early for <CAMEL_TASK_DONE>", False),
        ("I will not say <CAMEL_TASK_DONE> yet.", False),
        ("It is too early for <CAMEL_TASK_DONE>", False),
        ("<CAMEL_TASK_DONE> is what I say at the end.", False),
        ("At the end I will write:\n<CAMEL_TASK_DONE>", False),
        ('You wrote this. "<CAMEL_TASK_DONE>"', False),
        ("Instruction: Print this.\nInput: <CAMEL_TASK_DONE>", False),
    ],
)
def test_the_marker_counts_only_as_a_verdict(text, done):
    assert InstructionGuards().is_done(text) == done


@pytest.mark.parametrize(
    ("text", "speech", "thoughts"),
    [
        ("<think>hm</think>Yes", "Yes", "hm"),
        ("hm\n</think>\n\nYes", "Yes", "hm"),
        ("<THINKING>a ``` b\n```</THINKING>Yes<think>c</think>", "Yes", "a ``` b\n```\n\nc"),
        ("<think>never closed", "", "never closed"),
        ("Strip `<think>` and `</think>`.", "Strip `<think>` and `</think>`.", ""),
        ("A <think> tag opens them.", "A <think> tag opens them.", ""),
    ],
)
def test_thoughts(text, speech, thoughts):
    assert split_thoughts(text) == (speech, thoughts)


def test_thoughts_never_show_as_speech_while_streaming():
    text = "<think>secret</think>Yes"
    assert {speech_so_far(text[:end])[0] for end in range(len(text) + 1)} == {"", "Y", "Ye", "Yes"}


def test_a_rejected_draft_is_kept_but_heard_by_nobody():
    cast = Cast(assistant=["Instruction: Send a SKETCH.\nInput: None", SOLUTION])
    run = cast.run(role_play())
    assert flags(run) == ["role_flip"]
    assert "SKETCH" in run.entries[1].calls[0].text
    assert not any("SKETCH" in prompt for prompt in cast["user"].prompts + cast["assistant"].prompts)
    assert ["own role" in prompt for prompt in cast["assistant"].prompts] == [False, True, False]


@pytest.mark.parametrize(
    ("replies", "reason"),
    [
        ({"user": [SOLUTION]}, "role_flip"),
        ({"assistant": [""]}, "no_progress"),
        ({"assistant": ["Solution: Sand it all over with fine paper."]}, "no_progress"),
        ({"assistant": ["Solution: Oak."]}, "no_progress"),
        ({"user": [f"Instruction: {verb} it.\nInput: None" for verb in ["Sand", "Oil"] * 9]}, "no_progress"),
    ],
)
def test_a_lasting_fault_ends_the_run_within_three_turns(replies, reason):
    run = Cast(**replies).run(role_play(turns=30))
    assert run.stop_reason == reason
    assert len(said(run, "assistant")) <= 3


def test_pleasantries_end_a_talk():
    cast = Cast(user=["Thanks!", "Goodbye!", "Cheers!"], assistant=["You're welcome!", "Take care!"])
    run = cast.run(role_play(style="talk", turns=30))
    assert (run.stop_reason, run.turns) == ("no_progress", 1)


def test_one_instruction_over_different_inputs_may_get_the_same_short_answer():
    run = Cast(user=["Instruction: Grade this board.\nInput: number {n}"], assistant=["Solution: Good."]).run(
        role_play(turns=5)
    )
    assert (run.stop_reason, flags(run)) == ("turn_limit", [])


def test_a_flip_is_caught_in_labels_learned_from_the_conversation():
    cast = Cast(
        user=["Ohje: Sahaa jalka {n}.\nSyöte: Ei"],
        assistant=["Ohje: Kerro mitat.\nSyöte: Ei", "Ratkaisu: Valmis {n}."],
    )
    assert flags(cast.run(role_play(language="Finnish"))) == ["role_flip"]


def test_a_cut_reply_is_asked_for_once_more_and_then_kept():
    cast = Cast(assistant=[Cut("Solution: First take the")])
    run = cast.run(role_play(turns=1))
    assert (said(run, "assistant"), flags(run), cast.calls) == (["Solution: First take the"], ["cut"], 3)


FRAGMENTS = [
    INSTRUCTION,
    SOLUTION,
    "<think>",
    "</think>",
    "<CAMEL_TASK_DONE>",
    "\n",
    "```",
    "Thanks!",
    "I will do it.",
    "税 {n}",
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), max_size=4).map("".join)
scripts = st.lists(
    texts | texts.map(Cut) | st.sampled_from([ModelAPIError("down"), TimeoutError()]), min_size=1, max_size=6
)


@given(texts, texts, st.integers(1, 9))
def test_chunking_changes_nothing(instruction, solution, piece):
    def outcome(piece):
        run = Cast(piece=piece, user=[instruction, INSTRUCTION], assistant=[solution, SOLUTION]).run(
            role_play(turns=1)
        )
        messages = [message.model_dump(exclude={"at"}) for message in run.messages]
        return run.stop_reason, messages, [event.thoughts for event in run.events if event.type == "call"]

    assert outcome(piece) == outcome(10_000)


@given(scripts, scripts, scripts, st.sampled_from(["classic", "guided", "talk"]), st.integers(1, 2))
def test_every_run_ends_once_within_a_bounded_number_of_calls(user, assistant, others, style, drafts):
    cast = Cast(user=user, assistant=assistant, planner=others, critic=others, summarizer=others)
    run = cast.run(role_play(style=style, drafts=drafts, summarize=True))
    assert sum(event.type in ("ended", "halted") for event in run.events) == 1
    assert "error of its own" not in run.ending.detail
    assert cast.calls <= 2 * (3 + 3 * drafts + 1) + 3 + 2 + 3 * 6
