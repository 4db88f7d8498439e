"""Faults of a reply's form, which every pattern meets: leaked markup, thoughts and loops."""

import pytest

from camel_core.checks.review import Review
from camel_core.exchange.bubbles import item_html
from camel_core.log.specs import ToolUseSpec
from camel_core.replies.guards.loops import without_loop
from camel_core.replies.loose_json import structured
from camel_core.replies.thoughts import speech_so_far, split_thoughts
from camel_core.replies.turn_end import split_turn
from tests.support.scripted import SOLUTION, Cast, Cut, flags, role_play, said

CHANNELS = "<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>Yes<|return|>"
LOOP = "Wipe the glue off. " * 30


@pytest.mark.parametrize(
    ("own", "surplus"),
    [
        ("Oak.", "<|im_end|>"),
        ("Oak ", "<|im_end|>\n<|im_start|>user\nWhy?"),
        ("Oak", "<|eot_id|><|start_header_id|>user<|end_header_id|>\n\nWhy?"),
        ("Oak.\n", "<end_of_turn>\n<start_of_turn>user\nWhy?"),
        ("Oak. ", "</s> [INST] Why? [/INST]"),
        ("Oak.", "<|end|>\n<|user|>Why?"),
        ("Oak ", "<|endoftext|>Question: why?"),
        ("Oak.\n\n", "<|im_start|>user\nWhy?"),
        ("用橡木。", "<｜end▁of▁sentence｜>"),
        ("```python\nx = 1\n```", "<|endoftext|>Once upon a time"),
        ("Stop at the <|eot_id|> token.", "<|im_end|>"),
    ],
)
def test_a_reply_ends_at_a_leaked_token(own, surplus):
    assert split_turn(own + surplus) == (own, surplus)


@pytest.mark.parametrize(
    "text",
    [
        "Stop at `<|im_end|>`. Then strip it.",
        "The token <|im_end|> closes a turn.",
        "<|eot_id|> is the one that Llama uses.",
        'Set stop to "<|im_end|>" there.',
        "Two tokens\n- <|im_end|>\n- <|endoftext|>",
        "```\n<|im_start|>user\nHi<|im_end|>\n```",
        "The template is:\n<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\nHello<|im_end|>",
        "Now <s>40</s> 30 euros.",
        "Solution: Drop all before the </think> tag.\nNext request.",
        "Qwen ends its thoughts with </think>\nSo split there.",
        "</think> closes them.",
        "Wrap them in <think> and </think>, as Qwen does.",
        "Write <think>your reasons</think> first.",
        'Split on "</think>".',
        "Solution: Close with this tag:\n\n</think>\n\nThen go on.",
        "The pair:\n<think>\n</think>\nThey wrap reasoning.",
        "R1 writes this:\n\n<think>\nits reasons\n</think>\n\nThen it answers.",
        "Qwen leaves them empty.\n<think>\n</think>\nThen it answers.",
        "Close with this tag:\n</think>\nThen go on.",
        "Kimi writes ◁think▷ and ◁/think▷ instead.",
        "The pattern .*</think> finds them.",
        "Entferne das </think> Tag.",
        "请删除</think>标签。",
        "It writes <|channel|>final<|message|> before the answer.",
        "analysis of the word assistantfinal",
    ],
)
def test_markup_that_is_only_mentioned_stays(text):
    assert (split_turn(text), split_thoughts(text)) == ((text, ""), (text, ""))


@pytest.mark.parametrize(
    ("text", "thoughts"),
    [
        (CHANNELS, "hm"),
        ("hm<|end|><|start|>assistant<|channel|>final<|message|>Yes", "hm"),
        ("<|start|>assistant<|channel|>final<|message|>Yes<|end|>", ""),
        ("analysisHm.assistantfinalYes", "Hm."),
        ("<|im_start|>assistant\nYes<|im_end|>", ""),
        ("◁think▷hm◁/think▷Yes", "hm"),
        ("Yes\n<think>\nhm\n</think>", "hm"),
        ("[THINK]hm[/THINK]Yes", "hm"),
        ("<|channel>thought\nhm<channel|>Yes", "hm"),
        ("<think> hm </think> Yes", "hm"),
        ("<think>Say `</think>` now.</think>Yes", "Say `</think>` now."),
        ("Keep it short. </think> Yes", "Keep it short."),
        ("Try\n```python\nx = 1\n</think>\nYes", "Try\n```python\nx = 1"),
    ],
)
def test_only_speech_is_left(text, thoughts):
    assert split_thoughts(split_turn(text)[0]) == ("Yes", thoughts)


@pytest.mark.parametrize("text", [CHANNELS, "◁think▷hm◁/think▷Yes", "Yes<|im_end|>\n<|im_start|>user\nNo"])
def test_markup_never_shows_as_speech_while_streaming(text):
    assert {speech_so_far(text[:end])[0] for end in range(len(text) + 1)} == {"", "Y", "Ye", "Yes"}


def test_a_closing_tag_under_a_colon_ends_only_thoughts_that_are_known_to_be_open():
    text = "So I answer:\n</think>\nYes"
    assert (split_thoughts(text), split_thoughts(text, opened=True)) == ((text, ""), ("Yes", "So I answer:"))


def test_a_label_after_the_closing_tag_shows_where_speech_begins():
    assert split_thoughts("they want oak </think>\n\nSolution: Oak.") == ("Solution: Oak.", "they want oak")


def test_thoughts_that_the_template_opened_and_the_cap_cut_are_not_speech():
    cast = Cast(
        assistant=[f"Hm.\n</think>\n{SOLUTION}", Cut("Secretly I doubt"), Cut("Secretly I"), SOLUTION]
    )
    run = cast.run(role_play())
    assert said(run, "assistant")[1] == SOLUTION.format(n=4)
    assert "Secretly I doubt" in item_html(run.entries[3])


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (f"Clamp it. {LOOP}Wipe th", "Clamp it. Wipe the glue off."),
        ("".join(f"{n}. Oil the top.\n" for n in range(1, 20)), "1. Oil the top."),
        ("```\n" + "print(x)\n" * 40, "```\nprint(x)"),
    ],
)
def test_a_loop_that_runs_into_the_cap_is_cut_to_one_round(text, kept):
    assert without_loop(text, "Glue it.", hit_the_cap=True) == kept


@pytest.mark.parametrize(
    "text",
    [
        f"Clamp it. {LOOP}Then wait.",
        "It is " + "very " * 50 + "hard.",
        "Knit one, purl one. " * 20,
        "先打磨再上油。" * 20,
        "- Oil the top\n" * 20,
    ],
)
def test_a_loop_that_comes_to_an_end_is_found_and_stays_whole(text):
    assert without_loop(text, "Glue it.", hit_the_cap=False) == text


def test_the_cap_cuts_no_refrain_that_the_reply_had_left_behind():
    text = f"{LOOP}Then clamp the boards and"
    assert without_loop(text, "Glue it.", hit_the_cap=True) == text


@pytest.mark.parametrize(
    "text",
    [
        "```python\n" + "turtle.forward(10)\nturtle.left(9)\n" * 40 + "```",
        "robot.step()\n" * 40,
        "| Day | Job |\n|---|---|\n" + "| free | no job yet |\n" * 30,
        "[" + '{"seat": "free"}, ' * 30 + "]",
        "0 0 0 0 0 0 0 0\n" * 8,
        "oak,dry,sold\n" * 20,
        "- Run for a minute\n- Walk for two minutes\n" * 8,
        "".join(f"{n}. Correct, nothing to change.\n" for n in range(1, 30)),
        "".join(f"Day {n}: rest and drink water.\n" for n in range(1, 30)),
        " ".join(f"Seat {n}: free." for n in range(1, 30)),
        " ".join(f"Week {n}: run {n + 2} miles at ease." for n in range(1, 30)),
        " ".join(f"{n}. I must wear goggles." for n in range(1, 21)),
        "Row the boat, row the boat, home before the rain.\n" * 3,
        "I must wear goggles. " * 20,
    ],
)
def test_what_rightly_repeats_is_no_loop(text):
    assert without_loop(text, "Write out twenty times: I must wear goggles.", False) is None


def test_a_loop_is_asked_for_again_and_heard_by_nobody():
    cast = Cast(assistant=[f"Solution: {LOOP}", SOLUTION])
    run = cast.run(role_play())
    assert flags(run) == ["repeat"]
    assert "over and over" in cast["assistant"].prompts[1]
    assert "glue" not in cast["user"].prompts[1]


@pytest.mark.parametrize(
    "body",
    [
        "We are the mighty Rovers! " * 5 + "Goal!",
        "Knit one, purl one. " * 40 + "Cast off.",
        " ".join(f"Step {n}: Sand the desk top well." for n in range(1, 25)),
        " ".join(f"{n}) Oil the top again." for n in range(1, 25)),
    ],
)
def test_a_doubtful_loop_that_the_model_insists_on_is_kept_whole(body):
    chant = f"Solution: {body}"
    run = Cast(assistant=[chant]).run(role_play(turns=1))
    assert (said(run, "assistant"), flags(run)) == ([chant], ["repeat"])


@pytest.mark.parametrize(
    ("reply", "flagged", "on_the_bubble"),
    [
        ("Wipe the glue off.<|im_end|>", [], "im_end"),
        (Cut("Wipe the glue off.<|im_end|>\n<|im_start|>user\nHOW"), ["overrun"], "HOW"),
        (Cut(LOOP), ["cut", "repeat"], "The reply before it was changed"),
    ],
)
def test_another_pattern_cuts_the_same_and_shows_what_it_cut(reply, flagged, on_the_bubble):
    run = Cast(assistant=[reply]).run(ToolUseSpec(task="What now?", tools=["calculator"], protocol="json"))
    assert (run.result, flags(run)) == ("Wipe the glue off.", flagged)
    assert on_the_bubble in item_html(run.entries[-1])


def test_what_was_cut_from_a_draft_that_a_critic_saw_is_on_the_bubble():
    cast = Cast(assistant=[f"{SOLUTION}\nInstruction: SING."], critic=["1"])
    assert "SING" in item_html(cast.run(role_play(turns=1, drafts=2)).entries[1])


def test_what_the_word_limit_cut_is_on_the_bubble():
    run = Cast(specifier=["Build a pine desk for two. Paint it GREEN all over."]).run(
        role_play(specify=True, word_limit=8, turns=1)
    )
    assert "GREEN" not in run.messages[0].text
    assert "GREEN" in item_html(run.entries[0])


def test_a_verdict_is_read_whatever_its_case():
    assert structured('{"reason": "It adds up.", "verdict": "Met"}', Review).verdict == "met"
