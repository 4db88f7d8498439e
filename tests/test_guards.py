import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.exceptions import ModelAPIError

from camel_core.replies.guards.dialogue import InstructionGuards
from camel_core.replies.guards.labels import Labels
from camel_core.replies.guards.likeness import same
from camel_core.replies.thoughts import speech_so_far, split_thoughts
from tests.support.scripted import INSTRUCTION, SOLUTION, Cast, Cut, flags, role_play, said

ASKED = "Instruction: Pick a glue that holds on oily teak.\nInput: None"
NOTICE = "The workshop is closed on Monday, while the floor is oiled."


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
        ("assistant", "<CAMEL_TASK_DONE>", "role_flip"),
        ("user", "Solution: Use epoxy. Next request.", "role_flip"),
        ("user", "### Solution\nUse epoxy.", "role_flip"),
        ("user", "What do you think we should do?", "no_instruction"),
        ("user", "Instruction: None\nInput: None", "no_instruction"),
        ("user", "Instruction:\nInput: None", "no_instruction"),
        (
            "user",
            "**Instruction:** pick a glue that holds on oily  teak!\n**Input:** None",
            "repeat",
        ),
        ("assistant", "Solution: Pick a glue that holds on oily teak. Next request.", "echo"),
        ("assistant", 'Solution: <tool_call>{"name": "search"}</tool_call> Next request.', "empty"),
        ("assistant", 'Solution: A search.\n<function=search>{"q": "glue"}</function>', "empty"),
        ("assistant", 'Solution: [TOOL_CALLS]search[ARGS]{"q": "glue"}', "empty"),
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
        ("assistant", "Solution: Is the teak for indoors? Will it get wet?"),
        ("assistant", "Solution: I will be back on Monday and will reply then.\nNext request."),
        ("assistant", "Solution: I'll get back to you shortly."),
        ("assistant", "Solución: Voy a estar fuera. Siguiente solicitud."),
        ("assistant", "**Solution:**\n- Instruction: mix the resin\n- Input: None\n- Output: glue"),
        ("assistant", "**Solution:**\n\n- **Input:** teak\n- **Solution:** epoxy\n\nNext request."),
        ("assistant", "## Solution\nAn outline.\n• Instruction: stir\n• Input: None"),
        ("assistant", "**Solution:**\n- What is teak?\n- Why is it oily?"),
        ("assistant", "Outline:\n- Instruction: stir\n- Input: two parts"),
        ("assistant", "Solution:\nQuestion: Which glue?\nInstruction: Name it.\nInput: None\nSolution: PVA"),
        ("assistant", "Question: How many?\nInstruction: Add.\nInput: 2, 2\nSolution: 4"),
        ("assistant", "Solution: Cards.\n\nCard 1\nInstruction: Name a glue.\nInput: None\nSolution: PVA"),
        ("assistant", "Solution: One card.\nInstruction: Add.\nInput: 1, 2\nSolution: 3\nNext request."),
        ("assistant", "Solution:\nInstruction: Translate this.\nInput: Leim\nNext request."),
        ("assistant", "Solution: RECEIPT\nJoiner: Ann Lee\nTeacher: Tom Reed\nTotal: 90 euros"),
        ("assistant", "Solution: Paid.\n[Joiner]: Lee Ltd.\n[Teacher]: T. Reed Jr.\nDate: 3 May"),
        ("assistant", "Solution: A dialogue:\n[Teacher]: Which glue?\n[Joiner]: Epoxy."),
        ("assistant", "Solution: 90 euros.\nNext request.\nP.S.: oil is extra."),
        ("user", "- Instruction: Cut the legs.\n- Input: None"),
        ("user", "Bien — Instrucción: Corta las patas.\nEntrada: Nada"),
        ("user", "Instruction: Thank the supplier.\nInput: None"),
        ("user", "Instruction: Paint this on a sign:\n<CAMEL_TASK_DONE>"),
        ("user", "Instruction: Mark this solution.\nInput: 2x = 8\nSolution: x = 4"),
        ("user", "Instruction: Shorten it.\nInput: Fault: wobble\nSolution: a wedge\nCost: none"),
        ("user", "Instruction: Fill this in.\nInput:\n- Problem: wobble\n- Solution: a wedge"),
        (
            "user",
            "Instruction: Copy the card.\nQuestion: Why?\nInstruction: Say.\nInput: None\nSolution: Oil",
        ),
        ("assistant", "Solution: 🙂"),
    ],
)
def test_no_false_alarm(speaker, text):
    found = reading(speaker, text)
    assert (found.text, found.fault, found.repaired, found.marked) == (text, None, None, None)


@pytest.mark.parametrize(
    ("speaker", "own", "rest"),
    [
        ("assistant", "Solution: Epoxy. Next request.", "\n\nTeacher: Now the legs."),
        ("assistant", "Solution: Epoxy. Next request.", " Instruction: Now the legs."),
        ("assistant", "Solution: Epoxy.", "\nInstruction: Now the legs.\nInput: None"),
        ("assistant", "Solution: Epoxy. Next request.", "\n[Teacher]: Now the legs."),
        ("assistant", "Solution: Epoxy.\nNext request.", "\n\n**[Teacher]** Good. And the legs?"),
        ("assistant", "Solution: Epoxy.\nNext request.", "\n<User>: now the legs"),
        ("assistant", "Solution: Epoxy.", "\n[Teacher]: Instruction: Now the legs."),
        ("assistant", "Solution: Epoxy. Next request.", "\n```\n<CAMEL_TASK_DONE>\n```"),
        ("user", "Instruction: Cut the legs.\nInput: None", "\n\n[Joiner]: They are cut."),
        ("user", "Anweisung: Säge die Beine.\nEingabe: Keine", "\nLösung: Fertig."),
        ("user", "Instruction: Cut the legs.\nInput: 70 cm", "\nSolution: Done. Next request."),
        ("user", "Instruction: Cut the legs.\nInput: 70 cm", "\n<CAMEL_TASK_DONE>"),
        ("user", "Instruction: Cut the legs.\nInput: None", "\nSolution: Done, 70 cm."),
        ("user", "Instruction: Cut the legs.\nInput: None", "\n<CAMEL_TASK_DONE>"),
    ],
)
def test_the_other_sides_turn_is_cut_off(speaker, own, rest):
    found = reading(speaker, own + rest)
    assert (found.text, found.fault, found.repaired) == (own, None, "overrun")


@pytest.mark.parametrize(
    ("speaker", "text"),
    [
        ("assistant", "Use epoxy.\nInstruction: Now the legs.\nInput: None\nSolution: Four."),
        ("assistant", "Solution: Epoxy.\nInstruction: Add.\nInput: 1, 2\nSolution: 3"),
        ("assistant", "Solution: Epoxy.\n[Teacher]: Good, and the legs?"),
        ("user", "Instruction: Mark this.\nInput: Peru\nSolution: Lima"),
        ("user", "Instruction: Cut the legs.\nSolution: Done."),
    ],
)
def test_what_may_be_material_or_the_other_sides_turn_is_marked_and_kept_whole(speaker, text):
    found = reading(speaker, text)
    assert (found.text, found.fault, found.marked) == (text, None, "overrun")


@pytest.mark.parametrize(
    "body", ["- Input: teak\n- Solution: epoxy", "Question: Which?\nInstruction: Say.\nInput: 1\nSolution: 2"]
)
def test_a_solutions_body_keeps_the_labels_of_its_material(body):
    text = f"**Solution:**\n{body}\nNext request."
    assert (Labels().body(text), Labels().solution(text)) == (body, body)


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("Sand the top.", "sand  the top!", True),
        ("先打磨。", "先打磨！", True),
        ("Sand the top.", "Please sand the top.", False),
        ("Work out 8 - 2.", "Work out 8 * 2.", False),
        ("It is -5.", "It is 5.", False),
        ("Pay $90.", "Pay €90.", False),
        ("```\nf(a, b)\n```", "```\nf(a)(b)\n```", False),
        ("🙂", "🙁", False),
    ],
)
def test_a_repeat_is_exact_but_for_case_spacing_and_punctuation(first, second, is_same):
    assert same(first, second) == is_same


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
        ("Fertig, <CAMEL_TASK_DONE>", True),
        ("The desk stands.\n\n```\n<CAMEL_TASK_DONE>\n```", True),
        ("Das war alles:\n~~~text\nCAMEL_TASK_DONE\n~~~\n", True),
        ("```\n<CAMEL_TASK_DONE>\n```\nThank you for the work.", True),
        ("Good.\n```xml\n\n<CAMEL_TASK_DONE>", True),
        ("```\nprint(1)\n```\n<CAMEL_TASK_DONE>", True),
        ("Try this.\n```\nprint('<CAMEL_TASK_DONE>')\n```", False),
        ("Instruction: Log this.\nInput:\n```\n<CAMEL_TASK_DONE>\n```", False),
        ("There is no more to do, so I will end here:\n\n<CAMEL_TASK_DONE>", True),
        ("When the desk stands I send:\n<CAMEL_TASK_DONE>\nBut not yet.", False),
        ("Too early for <CAMEL_TASK_DONE>", False),
        ("I will not say <CAMEL_TASK_DONE> yet.", False),
        ("It is too early for <CAMEL_TASK_DONE>", False),
        ("<CAMEL_TASK_DONE> is what I say at the end.", False),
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
        ({"assistant": ["Solution: Instruction: Send part {n}.\nInput: None"]}, "role_flip"),
        ({"user": ["Instruction: Sand it.\nInput: None"]}, "no_progress"),
    ],
)
def test_a_lasting_fault_ends_the_run_within_three_turns(replies, reason):
    run = Cast(**replies).run(role_play(turns=30))
    assert run.stop_reason == reason
    assert len(said(run, "assistant")) <= 3


def work(*turns):
    asked = [f"Instruction: {order}\nInput: None" for order, _ in turns]
    solved = [f"Solution: {solution}\nNext request." for _, solution in turns]
    run = Cast(user=asked, assistant=solved).run(role_play(turns=len(turns)))
    return run, [text for pair in zip(asked, solved, strict=True) for text in pair]


@pytest.mark.parametrize(
    "turns",
    [
        [("Word the sign.", NOTICE), ("Sans virgule.", NOTICE.replace(",", "")), ("Annule.", NOTICE)],
        [("Word the sign.", NOTICE), ("Put it in capitals.", NOTICE.upper())],
        [("Write a sample in <tool_call> tags.", '<tool_call>{"name": "search"}</tool_call>')],
        [("Write my away message.", "I am away until the 4th, and will answer you then.")],
        [("Write a sample instruction.", "\nInstruction: Name a wood.\nInput: None")],
        [
            ("Check the joints.", "Every joint is tight and square."),
            ("Plane the top.", "It is flat now."),
            ("Check the joints.", "Every joint is tight and square."),
        ],
        [(f"Say whether {wood} is hard.", "Yes.") for wood in ["oak", "ash", "teak", "elm"]],
        [("Set the price of the desk at 200 or less.", "Set the price of the desk at 180 or less.")],
    ],
)
def test_good_work_is_left_alone(turns):
    run, written = work(*turns)
    assert ([message.text for message in run.messages], flags(run)) == (written, [])


def test_a_solution_that_is_given_again_is_kept_once():
    run, written = work(("Word the sign.", NOTICE), ("Show it once more.", NOTICE))
    assert ([message.text for message in run.messages], flags(run)) == (written, ["repeat"])


def test_checking_and_repairing_in_the_same_words_is_marked_and_goes_round_three_times():
    orders = [f"Instruction: {order}\nInput: None" for order in ["Run the tests.", "Mend what fails."] * 9]
    run = Cast(user=orders).run(role_play(turns=30))
    assert (run.stop_reason, said(run, "user"), flags(run)) == ("no_progress", orders[:6], ["repeat"] * 3)


def test_going_to_and_fro_between_two_versions_ends():
    cast = Cast(assistant=[f"Solution: {text}" for text in [NOTICE, NOTICE.upper()] * 30])
    run = cast.run(role_play(turns=30))
    assert (run.stop_reason, run.turns) == ("no_progress", 8)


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


def test_earlier_messages_are_not_parsed_again_on_each_turn(monkeypatch):
    def replay():
        guards = InstructionGuards()
        guards.accept("user", ASKED)
        guards.accept("assistant", f"Solution: {NOTICE} Next request.")

    replay()
    parsed = []
    monkeypatch.setattr(Labels, "find", lambda _, text: parsed.append(text) or [])
    replay()
    assert parsed == []
