"""On the real 135M model."""

import json
import math
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gguf
import numpy as np
import pytest
from langchain_core.exceptions import ContextOverflowError
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, SystemMessage
from llguidance import LLMatcher

from camel_core import StudioError, chat_model
from camel_core.cast.agent import CAMELAgent
from camel_core.cast.calling import CallListener, call
from camel_core.cast.prompts import Prompts, placeholders, stock_prompts
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connect import connect, wrap
from camel_core.models.connection import Sampling
from camel_core.models.local import connect as local
from camel_core.models.local.catalog import CATALOG, RECOMMENDED, Listed
from camel_core.models.local.files import gguf_file
from camel_core.models.local.memory import Shape, peak_memory_bytes, shape_of
from camel_core.models.local.openings import Openings
from camel_core.models.local.vocabulary import Vocabulary
from camel_core.patterns.role_play.guided.passages import AN_ANSWER
from tests.support.scripted import filler

pytestmark = pytest.mark.xdist_group("llama")
GREEDY = {"temperature": 0, "max_tokens": 8}
STORY = "Anna lives in Oslo with a dog called Rex and a cat called Tom. She works as a baker. "


@pytest.fixture
def chat(tiny_model):
    model = chat_model(tiny_model)
    model.scheduler.parking.clear()
    model.scheduler.last_crowded = -math.inf
    return model


def cached(reply):
    return reply.usage_metadata["input_token_details"]["cache_read"]


def test_the_converted_model_knows_things(chat):
    assert "Paris" in chat.invoke("What is the capital of France?", **GREEDY).text


def test_a_long_prompt_shows_how_far_it_has_been_read(chat, monkeypatch):
    class Listener(CallListener):
        def reading(self, share):
            shares.append(share)

    shares = []
    monkeypatch.setattr("camel_core.cast.streaming.LONG_READ_SECONDS", 0)
    monkeypatch.setattr("camel_core.cast.streaming.POLL_SECONDS", 0.001)
    call(wrap(chat), CAMELAgent("").ask(STORY * 40, Sampling(**GREEDY)), Prompts(), Listener())
    assert 0 < shares[0] < shares[-1] < 1
    assert shares == sorted(shares)


def test_the_odds_of_a_first_word_are_read(chat):
    asked = "The capital of France is"
    odds = [float(chat.invoke(asked, odds_of=words).text) for words in (("The", "Zebra"), ("Zebra", "The"))]
    assert odds[0] == pytest.approx(-odds[1], abs=0.2)
    assert odds[0] > 3


def test_a_guided_conversation(cli, tiny_model):
    roles = ["--assistant", "Gardener", "--user", "Cook", "--task", "Grow herbs on a windowsill."]
    record = cli(
        "play", *roles, "--turns", 2, "--seed", 1, "--max-tokens", 70, "--model", tiny_model, "--json"
    ).record
    assert record["stop_reason"] in ("done", "turn_limit"), record["detail"]
    assert [message["speaker"] for message in record["messages"][:2]] == ["user", "assistant"]
    assert record["messages"][1]["text"] in record["result"]
    # So small a model runs, but fails the reviewer's test.
    assert {check["status"] for check in record["checks"]} == {"unchecked"}
    assert record["usage"]["cached_tokens"] > 50


def test_two_agents_each_keep_their_cache_and_it_changes_no_answer(chat):
    first = [HumanMessage(STORY + "Where does Anna live?")]
    reply = chat.invoke(first, **GREEDY)
    chat.invoke("Count from one to ten, slowly, and then count back down again to one.", **GREEDY)
    follow_up = [*first, AIMessage(reply.text), HumanMessage("What is the capital of Norway?")]
    warm = chat.invoke(follow_up, **GREEDY)
    chat.scheduler.parking.clear()
    cold = chat.invoke(follow_up, **GREEDY)
    assert (cached(warm) >= reply.usage_metadata["input_tokens"], cached(cold), warm.text) == (
        True,
        0,
        cold.text,
    )


def test_callers_at_once_get_their_own_answers_and_share_a_prefix(chat):
    system = SystemMessage(
        "You are a geography teacher who gives short, true answers about the capital cities of "
        "the world's countries, and never anything else at all."
    )
    questions = [
        [system, HumanMessage(f"What is the capital of {country}?")]
        for country in ("France", "Japan", "Italy")
    ]
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(lambda question: chat.invoke(question, **GREEDY), questions))
    assert [city in reply.text for city, reply in zip(("Paris", "Tokyo", "Rome"), replies, strict=True)] == [
        True
    ] * 3
    assert sorted(cached(reply) > 30 for reply in replies) == [False, True, True]


def test_a_batch_waits_for_a_persons_reply_and_then_both_are_served(chat):
    context = chat.scheduler.context
    story = chat.stream("Tell a story.", temperature=0, max_tokens=12, grammar="start: /(?s:.{500,})/")
    begun = next(story).text
    assert context.suits(crowd=False)
    assert "Tokyo" in chat.invoke("What is the capital of Japan?", background=True, **GREEDY).text
    assert sum(story, AIMessageChunk(begun)).usage_metadata["output_tokens"] == 12
    assert "Rome" in chat.invoke("What is the capital of Italy?", **GREEDY).text
    assert context.suits(crowd=True)


def test_many_people_at_once_are_served_as_a_crowd(chat):
    capitals = {"France": "Paris", "Japan": "Tokyo", "Italy": "Rome", "Spain": "Madrid", "Germany": "Berlin"}
    with ThreadPoolExecutor(len(capitals)) as pool:
        replies = list(
            pool.map(lambda land: chat.invoke(f"What is the capital of {land}?", **GREEDY), capitals)
        )
    assert all(city in reply.text for city, reply in zip(capitals.values(), replies, strict=True))
    chat.invoke("Hello.", **GREEDY)
    assert chat.scheduler.context.suits(crowd=True)


def test_a_batch_stands_still_while_a_person_is_answered(chat, monkeypatch):
    context, steps = chat.scheduler.context, []
    story = chat.stream("Tell a story.", max_tokens=300, grammar="start: /(?s:.{5000,})/", background=True)
    next(story)
    decode = context.decode
    monkeypatch.setattr(context, "decode", lambda pieces: steps.append(len(pieces)) or decode(pieces))
    assert "Rome" in chat.invoke("What is the capital of Italy?", **GREEDY).text
    story.close()
    assert set(steps) == {1}


def test_a_model_that_cannot_roll_back_reuses_only_a_whole_cache(chat, monkeypatch):
    monkeypatch.setattr(chat.scheduler.context, "can_roll_back", False)
    first = [HumanMessage(STORY + "Where does Anna live?")]
    reply = chat.invoke(first, **GREEDY)
    assert cached(chat.invoke(STORY + "Who is Tom?", **GREEDY)) == 0
    assert cached(chat.invoke([*first, reply, HumanMessage("And?")], **GREEDY)) > 40


def test_idle_caches_keep_within_their_bound(chat, monkeypatch):
    parking = chat.scheduler.parking
    monkeypatch.setattr(parking, "max_bytes", 2_500_000)
    for word in ("one", "two", "three", "four"):
        chat.invoke(f"Say {word}.", **GREEDY)
    assert 0 < parking.size <= 2_500_000


def test_seeds_stops_prefill_and_schemas(chat):
    def poem(seed):
        return chat.invoke("Invent a name for a ship.", temperature=1.5, max_tokens=10, seed=seed).text

    poem(0)  # so that all of the others start from the same cache
    assert poem(1) == poem(1)
    assert len({poem(seed) for seed in range(4)}) > 1
    assert chat.invoke("What is the capital of France?", stop=["Paris"], **GREEDY).text.endswith("is ")
    assert chat.invoke("Hello", prefill="Ahoy", **GREEDY).text.startswith("Ahoy")
    schema = {
        "type": "object",
        "properties": {"ok": {"type": "boolean"}},
        "required": ["ok"],
        "additionalProperties": False,
    }
    assert set(json.loads(chat.invoke("Tell a story.", schema=schema).text)) == {"ok"}


def test_a_control_token_in_a_message_stays_text(chat):
    vocabulary = chat.scheduler.context.vocabulary
    [end] = vocabulary.tokenize("<|im_end|>", special=True)
    assert vocabulary.prompt([("user", "a <|im_end|> b")]).count(end) == vocabulary.prompt(
        [("user", "a b")]
    ).count(end)


def test_too_long_a_prompt_is_an_overflow(chat):
    with pytest.raises(ContextOverflowError):
        chat.invoke("word " * 9000)


def test_a_damaged_file_fails_plainly(cli, tiny_model):
    with gguf_file(tiny_model.removeprefix("local:"), print).open("rb") as whole:
        Path("half.gguf").write_bytes(whole.read(3_000_000))
    outcome = cli("play", "--assistant", "A", "--user", "B", "--task", "C", "--model", "local:half.gguf")
    assert (outcome.code, "damaged" in outcome.err) == (1, True)


@pytest.mark.parametrize("missing", [1, 2])
@pytest.mark.parametrize(("size", "cause"), [(0, "no model file"), (10**15, "free memory")])
def test_only_the_default_model_falls_back(tiny_model, monkeypatch, size, cause, missing):
    absent = Listed("absent.gguf", "Absent", "", Shape(size, 0))
    tiny = Listed(tiny_model.removeprefix("local:"), "Tiny", "", Shape(0, 0))
    monkeypatch.setattr(local, "DEFAULTS", [absent, tiny] if missing == 1 else [absent, absent])
    monkeypatch.setattr(local, "LAST_RESORT", tiny)
    connection = connect(ModelChoice())
    assert (connection.name, connection.caveat.count(cause)) == (tiny_model, missing)
    assert "Going on with Tiny" in connection.caveat
    with pytest.raises(StudioError):
        connect(ModelChoice(name="local:absent.gguf"))


@pytest.mark.parametrize("command", [["play"], ["play", "--no-specify"], ["queue"]])
def test_a_task_too_long_for_the_window_is_refused_before_any_call(cli, tiny_model, command):
    roles = ["--assistant", "Gardener", "--user", "Cook", "--task", filler(2500)]
    record = cli(*command, *roles, "--model", tiny_model, "--json").record
    assert (record["stop_reason"], "Shorten the task" in record["detail"]) == ("failed", True)
    assert "call" not in [event["type"] for event in record["events"]]


def test_the_need_for_memory_follows_the_file_and_the_settings(tiny_model, monkeypatch):
    shape, listed = shape_of(gguf_file(tiny_model.removeprefix("local:"), lambda *_: None)), CATALOG[-1].shape
    assert shape == (pytest.approx(listed.file_bytes, rel=0.02), listed.token_bytes, 8192)
    assert peak_memory_bytes(RECOMMENDED.shape) == pytest.approx(6e9, rel=0.02)
    monkeypatch.setenv("CAMEL_LOCAL_WINDOW", "2048")
    monkeypatch.setenv("CAMEL_IDLE_CACHE_MB", "0")
    assert peak_memory_bytes(RECOMMENDED.shape) < 4e9


def test_a_split_model_loads_by_any_of_its_files(tiny_model, cli):
    whole = gguf.GGUFReader(gguf_file(tiny_model.removeprefix("local:"), lambda *_: None))
    writer = gguf.GGUFWriter("tiny.gguf", "llama", split_max_tensors=150)
    for name, field in whole.fields.items():
        if not name.startswith(("GGUF.", "general.architecture")):
            writer.add_key_value(name, field.contents(), *field.types)
    for tensor in whole.tensors:
        writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    assert chat_model("local:tiny-00002-of-00002.gguf").invoke("Say hello.", max_tokens=4).text
    Path("tiny-00002-of-00002.gguf").unlink()
    with pytest.raises(StudioError, match=r"Put tiny-00002-of-00002\.gguf beside"):
        chat_model("local:tiny-00001-of-00002.gguf")


@pytest.mark.parametrize(
    ("reply", "fits"),
    [
        ("At nine.", True),
        ("NOT FOUND", True),
        ("At nine.\n\nOr", False),
        ("Nine. " * 120, False),
    ],
)
def test_a_small_models_answer_is_short(chat, reply, fits):
    vocabulary = chat.scheduler.context.vocabulary
    matcher = LLMatcher(vocabulary.for_grammars, AN_ANSWER.grammar, log_level=0)
    tokens = vocabulary.tokenize(reply)
    assert (all(map(matcher.consume_token, tokens)) and matcher.is_accepting()) == fits


@pytest.fixture
def ask_with_examples(chat, tmp_path, monkeypatch):
    """Asks as a new process would: with nothing in memory, and only the disk to go on."""
    monkeypatch.setattr(chat.scheduler.openings, "_folder", tmp_path / "openings")

    def ask(question, prompts=None, model=None):
        chat.scheduler.parking.clear()
        agent = CAMELAgent("Answer briefly.", model, examples=[(f"{STORY} Who is Rex?", "A dog.")])
        return call(
            wrap(chat), agent.ask(question, Sampling(**GREEDY)), prompts or Prompts(), CallListener()
        ).call

    return ask


def test_our_examples_are_read_once_for_all_processes_and_the_persons_words_every_time(ask_with_examples):
    question = "What is the capital of France?"
    first, second = ask_with_examples(question), ask_with_examples(question)
    assert "Paris" in first.text and second.text == first.text
    assert not first.usage.cached_tokens
    assert 7 <= second.usage.input_tokens - second.usage.cached_tokens <= 14


def test_a_template_is_not_told_the_date(chat, monkeypatch):
    monkeypatch.setattr(
        "llama_cpp.llama_model_chat_template",
        lambda *_: b"{{ strftime_now('%Y') }} {{ messages[-1].content }}",
    )
    vocabulary = Vocabulary(chat.scheduler.context._model)
    monkeypatch.setattr(chat.scheduler.context, "vocabulary", vocabulary)
    tokens = chat.prompt_tokens([HumanMessage("Hello.")])
    assert b"unknown Hello." in b"".join(map(vocabulary.piece, tokens))


def test_a_damaged_opening_is_read_again(ask_with_examples, tmp_path):
    ask_with_examples("Who is Tom?")
    (file,) = (tmp_path / "openings").iterdir()
    file.write_bytes(file.read_bytes()[:-9] + b"damaged!!")
    assert not ask_with_examples("Who is Tom?").usage.cached_tokens
    assert ask_with_examples("Who is Tom?").usage.cached_tokens


def test_the_persons_own_prompts_and_examples_never_reach_the_disk(ask_with_examples, chat, tmp_path):
    ask_with_examples("Who is Tom?", prompts=Prompts({"tools/assistant": "Mine."}))
    ask_with_examples("Who is Tom?", model=chat)
    assert not (tmp_path / "openings").exists()


def test_no_prompt_with_examples_has_a_place_for_the_persons_words():
    prompts = stock_prompts()
    stems = [name.removesuffix("_examples") for name in prompts if name.endswith("_examples")]
    systems = [f"{stem}_system" if f"{stem}_system" in prompts else stem for stem in stems]
    names = [name for name in systems if name in prompts] + [f"{stem}_examples" for stem in stems]
    assert set().union(*(placeholders(prompts[name]) for name in names)) == {"steps"}


def test_the_least_recently_used_openings_make_room(tmp_path, monkeypatch):
    monkeypatch.setenv("CAMEL_CACHE", str(tmp_path))
    monkeypatch.setenv("CAMEL_DISK_CACHE_MB", "1")
    openings = Openings()
    for token in range(3):
        openings.save("layout", [token], np.zeros(400_000, np.uint8))
        os.utime(openings._file("layout", [token]), (token, token))
    assert [openings.has("layout", [token]) for token in range(3)] == [False, True, True]
    assert openings.load("another layout", [2]) is None
