"""Tools files, the schemas of their arguments, and units as people write them."""

import json
import sys
from pathlib import Path

import pytest
from langchain_core.tools import StructuredTool

from camel_core.api.driver import tool_fields
from camel_core.log.specs import ToolUseSpec
from camel_core.tools.calculator import calculate
from camel_core.tools.catalog import load_tools
from camel_core.tools.tool import ToolContext, ToolFailure, as_tool
from tests.support.scripted import Cast


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def answer_of(folder, source, encoding="utf-8", **beside):
    Path(folder).mkdir()
    for name, text in beside.items():
        Path(folder, f"{name}.py").write_text(text)
    Path(folder, "tools.py").write_bytes(source.encode(encoding))
    return load_tools([], f"{folder}/tools.py")["price"].run({}, ToolContext()).text


@pytest.mark.parametrize(
    "source",
    [
        "import prices\ndef price() -> int:\n    return prices.TEA",
        "from .prices import TEA\ndef price() -> int:\n    return TEA",
        "def price() -> int:\n    from prices import TEA\n    return TEA",
    ],
)
def test_each_tools_file_imports_the_file_beside_it(source):
    assert [answer_of(f"shop{n}", source, prices=f"TEA = {n}") for n in (1, 2)] == ["1", "2"]


def test_a_file_beside_it_does_not_replace_a_library(monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    source = "import colorsys\ndef price() -> bool:\n    return hasattr(colorsys, 'rgb_to_hls')"
    assert answer_of("shop", source, colorsys="") == "True"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_tools_file_in_any_encoding(encoding):
    assert answer_of("shop", "def price() -> str:\r\n    return 'Café für José'", encoding) == "Café für José"


COUNT = {"properties": {"count": {"type": "integer"}}, "required": ["count"]}


@pytest.mark.parametrize(
    "schema",
    [
        {"allOf": [COUNT]},
        {"properties": {"item": {"type": "string"}}, "allOf": [{"allOf": [COUNT]}]},
        {"allOf": [COUNT, {"properties": {"count": {"minimum": 1}}}]},
        {"properties": {"count": {"allOf": [{"$ref": "#/$defs/N"}]}}, "$defs": {"N": {"type": "integer"}}},
        {"properties": {"count": {"oneOf": [{"type": "integer"}, {"type": "null"}]}}},
        {"properties": {"count": {"enum": [1, 3]}}},
    ],
)
def test_an_argument_counts_wherever_the_schema_declares_it(schema):
    tool = as_tool(StructuredTool(name="order", description="Orders.", args_schema=schema, func=dict))
    assert (tool.named_arguments({"count": "3"}), tool.problem_with({"count": 3})) == ({"count": 3}, "")
    assert tool.problem_with({"count": "many"})
    assert "colour" in tool.problem_with({"count": 3, "colour": "red"})


def test_every_branch_and_limit_of_a_schema_holds():
    limited = [{"properties": {"count": {"maximum": most}}} for most in (9, 5)]
    schema = {"anyOf": [COUNT, {"properties": {"all": {"const": True}}}], "allOf": limited}
    tool = as_tool(StructuredTool(name="order", description="Orders.", args_schema=schema, func=dict))
    calls = [{"count": 5}, {"all": True}, {"count": 6}, {"other": 1}]
    assert [not tool.problem_with(call) for call in calls] == [True, True, False, False]


@pytest.mark.parametrize(
    ("source", "target", "result"),
    [
        ("ML", "L", "0.5 L (ML is read as milliliter)"),
        ("Kg", "LBS", "1102.31131092 LBS"),
        ("KM", "Miles", "310.685596119 Miles"),
        ("fl oz", "ml", "14786.76478125 ml"),
        ("US Fl. Oz.", "cups", "62.5 cups"),
        ("oz", "ml", "14786.76478125 ml"),
        ("oz", "G", "14174.7615625 G"),
        ("UK pints", "litres", "284.130625 litres"),
        ("KM/H", "miles per hour", "310.685596119 miles per hour"),
        ("Square Feet", "M2", "46.45152 M2"),
        ("degrees F", "°C", "260 °C"),
        ("mb", "gb", "0.5 gb"),
        ("Mb", "MB", "62.5 MB (Mb is read as megabit)"),
        ("MW", "KW", "500000 KW"),
        ("mW", "W", "0.5 W"),
        ("megaliter", "L", "500000000 L"),
    ],
)
def test_units_as_people_write_them(source, target, result):
    tool = load_tools(["units"])["convert_units"]
    arguments = {"value": 500, "from_unit": source, "to_unit": target}
    assert tool.problem_with(arguments) == ""
    assert tool.run(arguments, ToolContext()).text == f"500 {source} = {result}"


@pytest.mark.parametrize(("text", "is_doubted"), [("You owe 99.99.", True), ("You owe 18.", False)])
def test_a_figure_that_the_model_made_up_for_an_act_is_named(text, is_doubted):
    def send(body: str) -> str:
        """Send a mail."""
        return "Sent."

    call = json.dumps({"action": "send", "action_input": {"body": text}})
    spec = ToolUseSpec(task="Bill Omar for 18 euros.", **tool_fields([send]))
    ending = Cast(assistant=[call, "It is sent."]).run(spec).ending
    assert (ending.unproven, "send was given 99.99" in ending.detail) == (is_doubted, is_doubted)


def test_a_long_expression_is_refused_and_not_cut_short():
    with pytest.raises(ToolFailure, match="too long"):
        calculate("10" + "+1" * 600)
