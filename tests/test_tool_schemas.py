"""A tool's schema is read by the draft that it declares, with its references followed."""

import json

import pytest
from langchain_core.tools import StructuredTool
from llguidance import LLMatcher
from mcp import types

from camel_core.cast.tool_formats import describe, reply_grammar
from camel_core.tools.mcp import servers
from camel_core.tools.mcp.config import Entry
from camel_core.tools.mcp.session import Session
from camel_core.tools.schemas import fault_in
from camel_core.tools.tool import as_tool

DRAFT_4, DRAFT_7 = (f"http://json-schema.org/draft-0{number}/schema#" for number in (4, 7))
COUNT = {"type": "integer", "description": "How many."}
ORDER = {"type": "object", "properties": {"count": COUNT}, "required": ["count"]}
PAIR = {"type": "array", "items": [{"type": "integer"}, {"type": "string"}], "additionalItems": False}


@pytest.fixture(params=["served", "own"])
def tool_with(request):
    def served(schema):
        session = Session(Entry("shop"))
        session.tools = [types.Tool(name="order", input_schema={"type": "object", **schema})]
        return servers.tools_by_server([session])["shop"][0]

    def own(schema):
        return as_tool(StructuredTool(name="order", description="", args_schema=schema, func=dict))

    return served if request.param == "served" else own


@pytest.mark.parametrize(
    ("draft", "argument", "right", "wrong"),
    [
        (DRAFT_4, {"type": "number", "minimum": 0, "exclusiveMinimum": True}, 0.5, 0),
        (DRAFT_7, PAIR, [1, "a"], [1, "a", 2]),
        ("https://json-schema.org/draft-07/schema", PAIR, [1, "a"], ["a", 1]),
        (DRAFT_7, {"dependencies": {"a": ["b"]}}, {"a": 1, "b": 2}, {"a": 1}),
        (DRAFT_7, {"$ref": "#/definitions/Count", "maximum": 1}, 5, "five"),
        (None, {"$ref": "#/definitions/Count", "maximum": 1}, 1, 5),
        (None, {"prefixItems": [{"type": "integer"}]}, [1], ["a"]),
    ],
)
def test_arguments_are_checked_by_the_declared_draft(tool_with, draft, argument, right, wrong):
    schema = {"properties": {"it": argument}, "definitions": {"Count": COUNT}}
    tool = tool_with(schema | ({"$schema": draft} if draft else {}))
    assert tool.problem_with({"it": right}) == ""
    assert "because of it" in tool.problem_with({"it": wrong})
    assert "colour" in tool.problem_with({"it": right, "colour": "red"})
    assert LLMatcher.validate_grammar(LLMatcher.grammar_from_lark(reply_grammar([tool]))) == ""


@pytest.mark.parametrize(
    "schema",
    [
        {"$ref": "#/$defs/Order", "$defs": {"Order": ORDER}},
        {"$schema": DRAFT_7, "$ref": "#/definitions/Order", "definitions": {"Order": ORDER}},
        ORDER | {"properties": {"count": {"$ref": "#/$defs/a~1b%20c"}}, "$defs": {"a/b c": COUNT}},
        ORDER | {"properties": {"count": {"$ref": "#n"}}, "$defs": {"N": COUNT | {"$anchor": "n"}}},
        ORDER | {"properties": {"count": {"$ref": "n.json"}}, "$defs": {"N": COUNT | {"$id": "n.json"}}},
        ORDER | {"properties": {"most": COUNT, "count": {"$ref": "#/properties/most"}, "any": True}},
    ],
)
def test_a_reference_is_followed_to_describe_read_and_check_an_argument(tool_with, schema):
    tool = tool_with(schema)
    assert "- count (integer) How many." in describe([tool])
    assert tool.named_arguments({"count": "3"}) == tool.named_arguments("3") == {"count": 3}
    assert (tool.problem_with({"count": 3}), bool(tool.problem_with({"count": "many"}))) == ("", True)
    assert "colour" in tool.problem_with({"count": 3, "colour": "red"})
    assert "$ref" not in reply_grammar([tool])


def test_references_within_lists_and_choices_are_described(tool_with):
    order = {"$ref": "#/$defs/Order"}
    properties = {"all": {"type": "array", "items": order}, "one": {"oneOf": [order, {"type": "null"}]}}
    tool = tool_with({"properties": properties, "$defs": {"Order": ORDER}})
    assert "list of {count: integer}" in describe([tool]) and "{count: integer} or null" in describe([tool])
    assert tool.named_arguments({"one": '{"count": 1}'}) == {"one": {"count": 1}}


def test_parts_that_refer_to_each_other_stay_small_and_are_checked_to_any_depth(tool_with):
    links = {name: {"$ref": f"#/$defs/{name}"} for name in "abcdefghijkl"}
    part = {"type": "object", "properties": links | {"count": COUNT}}
    tool = tool_with({"properties": links, "$defs": dict.fromkeys(links, part)})
    assert len(json.dumps(tool.schema)) < 50_000
    assert all("count" in tool.schema["properties"][name]["properties"] for name in links)
    assert tool.problem_with({"a": {"a": {"a": {"count": 1}}}}) == ""
    assert "a.a.a.count" in tool.problem_with({"a": {"a": {"a": {"count": "one"}}}})


def test_a_reference_to_elsewhere_is_never_fetched(tool_with, server):
    tool = tool_with({"properties": {"it": {"$ref": f"{server.url}/models"}, "count": COUNT}})
    assert tool.problem_with({"count": 1}) == "" and "- it (any" in describe([tool])
    assert "outside itself" in tool.problem_with({"it": 1})
    assert server.listings == []


def test_a_schema_that_is_wrong_fails_only_its_own_calls(tool_with):
    tool = tool_with({"properties": {"it": {"type": "int"}}})
    assert "schema is not valid" in tool.problem_with({"it": 1})


@pytest.mark.parametrize(
    ("schema", "is_right"),
    [
        ({"type": "object"}, True),
        ({"properties": {"price": {}, "name": {"pattern": r"\p{L}"}}, "required": ["size"]}, False),
        ({"properties": {"name": {}}, "required": ["price"]}, True),
        ({"properties": {"name": {}, "price": {"multipleOf": 0.01}}}, True),
        ({"properties": {"name": {}, "price": {"multipleOf": 0.1}}}, False),
        ({"type": "object", "properties": {}}, False),
        ({"type": "object", "properties": {"price": {}, "name": {"pattern": r"^\p{L}+$"}}}, True),
        ({"type": "object", "properties": {"price": {}, "name": {"pattern": r"^\d+$"}}}, False),
    ],
)
def test_what_a_schema_leaves_open_or_python_cannot_read_is_left_to_the_tool(schema, is_right):
    assert (fault_in({"name": "Ada", "price": 19.99}, schema, {"properties": {}} | schema) == "") == is_right
