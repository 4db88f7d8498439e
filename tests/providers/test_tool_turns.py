import json

import pytest
from langchain_core.messages import ToolMessage

from camel_core.log.events import Call, ToolRequest
from camel_core.models.reply import assistant_turn
from tests.providers.driving import OPENING, ask, connected, every_provider
from tests.providers.protocols import SIGNATURE, Answer

PARAMETERS = {"type": "object", "properties": {"what": {"type": "string"}}, "required": ["what"]}
TOOLS = [
    {"type": "function", "function": {"name": "weigh", "description": "Weighs.", "parameters": PARAMETERS}}
]
FLOUR, SALT = {"what": "flour"}, {"what": "salt"}
ASKING = Answer("Weighing.", thought="Both, then.", calls=[("weigh", FLOUR), ("weigh", SALT)])


def answer_tools(connection, made):
    stored = Call.model_validate_json(made.model_dump_json())
    results = [
        ToolMessage(f"{number} g", tool_call_id=request.id)
        for number, request in enumerate(stored.tool_requests, 1)
    ]
    return ask(connection, [*OPENING, assistant_turn(stored), *results], tools=TOOLS)


def second_request(service, provider, asking=ASKING, then=None):
    service.answers = [asking, Answer()]
    made = ask(connected(provider), tools=TOOLS)
    asked = [(request.name, json.loads(request.arguments)) for request in made.tool_requests]
    assert asked == asking.calls and "Weighs." in str(service.last.body["tools"])
    assert answer_tools(connected(then or provider), made).finish == "stop"
    return service.last.body


def test_openai_itself_gets_its_calls_and_reasoning_back_by_the_responses_api(service):
    body = second_request(service, "openai:gpt-6-luna")
    assert (service.last.path, body["store"], body["include"]) == (
        "/v1/responses",
        False,
        ["reasoning.encrypted_content"],
    )
    reasoning, _, *calls = body["input"][2:]
    assert reasoning["encrypted_content"] == SIGNATURE
    assert [(one["call_id"], one.get("output") or json.loads(one["arguments"])) for one in calls] == [
        ("id0", FLOUR), ("id1", SALT), ("id0", "1 g"), ("id1", "2 g"),
    ]  # fmt: skip


@pytest.mark.parametrize("provider", ["gemini", "vertex"])
def test_gemini_gets_the_ids_back_that_it_gave(service, provider):
    def with_ids(events):
        parts = (one["candidates"][0].get("content", {}).get("parts", [{}])[0] for one in events)
        for number, part in enumerate(one for one in parts if "functionCall" in one):
            part["functionCall"]["id"] = f"g{number}"
        return events

    turn, results = second_request(service, provider, Answer("", calls=ASKING.calls, edit=with_ids))[
        "contents"
    ][1:]
    assert [part["functionCall"]["id"] for part in turn["parts"] if "functionCall" in part] == ["g0", "g1"]
    assert [part["functionResponse"]["id"] for part in results["parts"]] == ["g0", "g1"]


def test_a_compatible_server_gets_its_calls_back_by_id_without_thoughts(service):
    asking = Answer("<think>Both.</think>Weighing.", calls=ASKING.calls)
    turn, *results = second_request(service, "garden_open", asking)["messages"][2:]
    calls = [(call["id"], json.loads(call["function"]["arguments"])) for call in turn["tool_calls"]]
    assert (turn["content"], calls) == ("Weighing.", [("id0", FLOUR), ("id1", SALT)])
    assert [(result["tool_call_id"], result["content"]) for result in results] == [
        ("id0", "1 g"),
        ("id1", "2 g"),
    ]


@pytest.mark.parametrize("provider", ["gemini", "vertex"])
def test_gemini_gets_its_signature_back_on_the_call_that_had_it(service, provider):
    turn, results = second_request(service, provider)["contents"][1:]
    assert [part for part in turn["parts"] if "functionCall" in part] == [
        {"functionCall": {"name": "weigh", "args": FLOUR}, "thoughtSignature": SIGNATURE},
        {"functionCall": {"name": "weigh", "args": SALT}},
    ]
    assert "".join(part.get("text", "") for part in turn["parts"] if not part.get("thought")) == "Weighing."
    responses = [part["functionResponse"] for part in results["parts"]]
    assert responses == [{"name": "weigh", "response": {"output": weight}} for weight in ("1 g", "2 g")]


@pytest.mark.parametrize("provider", ["anthropic", "garden_claude"])
@pytest.mark.parametrize("thought", ["Both, then.", ""])
def test_claude_gets_its_signed_thinking_back_first(service, provider, thought):
    def shown(events):
        return [event for event in events if thought or "thinking" not in event.get("delta", {})]

    asking = Answer(**{**vars(ASKING), "edit": shown})
    turn, results = second_request(service, provider, asking)["messages"][1:]
    assert turn["content"] == [
        {"type": "thinking", "thinking": thought, "signature": SIGNATURE},
        {"type": "text", "text": "Weighing."},
        {"type": "tool_use", "id": "id0", "name": "weigh", "input": FLOUR},
        {"type": "tool_use", "id": "id1", "name": "weigh", "input": SALT},
    ]
    assert [(block["type"], block["tool_use_id"]) for block in results["content"]] == [
        ("tool_result", "id0"),
        ("tool_result", "id1"),
    ]


def test_ollama_gets_its_calls_and_thinking_back(service):
    turn, *results = second_request(service, "ollama")["messages"][2:]
    assert [call["function"]["arguments"] for call in turn["tool_calls"]] == [FLOUR, SALT]
    assert (turn["content"], turn["thinking"]) == ("Weighing.", "Both, then.")
    assert [(result["role"], result["content"]) for result in results] == [("tool", "1 g"), ("tool", "2 g")]


@pytest.mark.parametrize(
    ("first", "then"),
    [("anthropic", "ollama"), ("anthropic", "vertex"), ("gemini", "anthropic"), ("gemini", "openai")],
)
def test_another_model_gets_the_calls_without_the_first_ones_thinking(service, first, then):
    sent = json.dumps(second_request(service, first, then=then))
    assert "flour" in sent and "2 g" in sent and SIGNATURE not in sent and "Both, then." not in sent


@every_provider
def test_a_turn_with_broken_arguments_and_no_carry_can_be_sent(service, provider):
    connection = connected(provider)
    requests = [
        ToolRequest(id=f"id{index}", name="weigh", arguments=text)
        for index, text in enumerate(['{"what": "flo', "[1]", "[" * 5000])
    ]
    made = Call(speaker="assistant", model=connection.name, tool_requests=requests)
    assert [call["args"] for call in assistant_turn(made).tool_calls] == [{}, {}, {}]
    assert answer_tools(connection, made).finish == "stop" and "3 g" in str(service.last.body)


@pytest.mark.parametrize("provider", ["garden_open", "anthropic", "garden_claude"])
def test_a_call_cut_by_the_cap_is_not_completed_for_the_model(service, provider):
    def cut(events):
        return [event for event in events if "flour" not in str(event)]

    service.answers = [Answer("", calls=[("weigh", FLOUR)], end="length", edit=cut), Answer()]
    connection = connected(provider)
    made = ask(connection, tools=TOOLS)
    assert (made.finish, made.tool_requests[0].arguments) == ("length", '{"wha')
    answer_tools(connection, made)
    assert "wha" not in str(service.last.body["messages"])
