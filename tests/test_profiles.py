"""Small steps are for any provider, and follow a model's size unless the person says otherwise."""

import copy
import json

import pytest

from camel_core import RolePlaying, chat_model
from camel_core.models.profile import parameters_in
from tests.support.command import PLAY
from tests.support.scripted import INSTRUCTION, SOLUTION, Cast, flags, role_play, said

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
        ("tiny-1b", None, "off", False),
        ("main", [{"id": "model.gguf", "meta": {"n_params": 361821120}}], "auto", True),
        ("tiny-1b", [{"id": "tiny-1b", "meta": {"n_params": 8 * 10**9}}, {"id": "other"}], "auto", False),
    ],
)
def test_small_steps_on_a_server(cli, server, name, listed, setting, guided):
    server.listed = listed
    server.script = {name: [INSTRUCTION, SOLUTION], "planner": [PLAN]}
    models = "--base-url", server.url, "--model", f"openai:{name}", "--model-for", "planner=openai:planner"
    record = cli(*PLAY, "--turns", 1, "--small-steps", setting, "--json", *models).record
    assert (record["stop_reason"], bool(server.requests_to("planner"))) == ("turn_limit", guided)


def test_a_small_model_without_a_grammar_chooses_its_tool_by_a_schema(cli, server):
    server.script = {"main": ['{"action": "calculator", "action_input": {"expression": "17 * 23"}}', "391."]}
    record = cli("tools", "What is 17 * 23?", "--small-steps", "on", "--json", *server.options()).record
    choices = server.requests[0]["response_format"]["json_schema"]["schema"]["anyOf"]
    assert [choice["properties"]["action"]["const"] for choice in choices] == ["calculator", "none"]
    assert (record["tool_calls"][0]["output"], "action" in json.dumps(server.requests[1])) == ("391", False)


def test_the_plan_gives_the_step_that_a_small_model_does_not():
    cast = Cast(small=True, planner=[PLAN], user=["What a lovely day."])
    run = cast.run(role_play(turns=1, user_background="You rent the flat."))
    assert (said(run, "user"), flags(run)) == (
        ["Instruction: Measure the alcove.\nInput: None"],
        ["no_instruction"],
    )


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
    assert session.run(1).checklist.done == 1


def test_a_models_client_can_be_copied(server):
    client = chat_model("openai:main", base_url=server.url).client
    assert copy.copy(client).create.__func__ is client.create.__func__
