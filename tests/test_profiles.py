"""Small steps are for any provider, and follow a model's size unless the person says otherwise."""

import copy

import pytest

from camel_core import RolePlaying, chat_model
from camel_core.models.profile import parameters_in
from tests.support.command import PLAY
from tests.support.scripted import INSTRUCTION, SOLUTION, Cast

PLAN = "1. Measure the alcove.\n2. Choose the timber."


@pytest.mark.parametrize(
    ("name", "billions"),
    [
        ("ollama:qwen3:1.7b", 1.7),
        ("ollama:llama3.2:1b-instruct-q4_K_M", 1),
        ("openai:HuggingFaceTB/SmolLM2-360M-Instruct", 0.36),
        ("qwen2-0_5b-instruct", 0.5),
        ("llama2_7b", 7),
        ("gemma-3n-E2B-it", 2),
        ("Qwen3-30B-A3B", 30),
        ("mixtral:8x7b", 56),
        ("Qwen2.5-7B-Instruct-1M", 7),
        ("claude-sonnet-4-5[1m]", None),
        ("gpt-4o-mini-2024-07-18", None),
        ("mlx/model-4bit", None),
    ],
)
def test_the_size_in_a_name(name, billions):
    assert parameters_in(name) == (billions and pytest.approx(billions * 1e9))


@pytest.mark.parametrize(
    ("name", "listed", "setting", "guided"),
    [
        ("main", None, "auto", False),
        ("main", None, "on", True),
        ("tiny-1b", None, "auto", True),
        ("mid-8b", None, "auto", True),
        ("tiny-1b", None, "off", False),
        ("main", [{"id": "model.gguf", "meta": {"n_params": 361821120}}], "auto", True),
        ("tiny-1b", [{"id": "tiny-1b", "meta": {"n_params": 14 * 10**9}}, {"id": "other"}], "auto", False),
    ],
)
def test_small_steps_on_a_server(cli, server, name, listed, setting, guided):
    server.listed = listed
    server.script = {name: [INSTRUCTION, SOLUTION], "planner": [PLAN]}
    models = "--base-url", server.url, "--model", f"openai:{name}", "--model-for", "planner=openai:planner"
    record = cli(*PLAY, "--turns", 1, "--small-steps", setting, "--json", *models).record
    assert record["result"] and bool(server.requests_to("planner")) == guided


def test_python_callers_can_ask_for_small_steps():
    cast = Cast(planner=[PLAN])
    models = {
        f"{name}_agent_kwargs": {"model": cast[name.removeprefix("task_")]}
        for name in ("user", "task_planner")
    }
    session = RolePlaying(
        "Joiner", "Teacher", task_prompt="A desk.", model=cast["assistant"], with_task_specify=False,
        small_steps="on", **models,
    )  # fmt: skip
    assert [line.text for line in session.run(1).requirements] == ["A desk."]


def test_a_models_client_can_be_copied(server):
    client = chat_model("openai:main", base_url=server.url).client
    assert copy.copy(client).create.__func__ is client.create.__func__
