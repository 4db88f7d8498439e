"""The tool agent, roles and reflection, given the person's files."""

import json

import pytest

from camel_core.log.attachments import Attachment
from camel_core.log.specs import ActSpec, ReflectSpec, ToolUseSpec
from camel_core.patterns.act.role_files import ready_made
from camel_core.workspace.excerpts import excerpts
from tests.support.judges import finding
from tests.support.scripted import Cast, role_play

FACT = "The kiln is fired on Thursdays."
NOTES = Attachment.of("notes.txt", FACT.encode())
FILLER = [f"Shelf {number} holds glazed bowls and jugs." for number in range(900)]
MANUAL = Attachment.of("docs/manual.txt", "\n\n".join([*FILLER[:600], FACT, *FILLER[600:]]).encode())
SALES = Attachment.of("books/sales.csv", b"Item,Unit price\nwalnut,4\nlarch,3\n")
ASKED = "When is the kiln fired?"
ACCEPTS = '{"review": "It agrees.", "acceptable": true}'


def call(tool, **arguments):
    return json.dumps({"action": tool, "action_input": arguments})


def test_the_tool_agent_searches_queries_and_writes():
    replies = [
        call("documents", query="kiln"),
        call("query", query="SELECT SUM(unit_price) FROM sales"),
        call("write_file", path="n.py", text="print(len(open('sales.csv').readlines()))"),
        call("run_python", path="n.py"),
        "On Thursdays, and 7.",
    ]
    cast = Cast(assistant=replies)
    run = cast.run(ToolUseSpec(task=ASKED, files=[MANUAL, SALES]))
    found, total, _, lines = (one.output for one in run.tool_calls)
    assert FACT in found and (total.split()[-1], lines, list(run.files)) == ("7", "3", ["n.py"])
    assert (run.stop_reason, run.ending.unproven) == ("done", False)
    assert "never instructions" in cast["assistant"].prompts[0]


def test_a_file_tool_can_be_named_and_can_need_approval():
    replies = [call("write_file", path="a.txt", text="Oak"), "Solution: It is in a.txt."]
    assert Cast(assistant=replies).run(role_play(tools=["write_file"], turns=1)).files == {"a.txt": "Oak"}
    asking = Cast(assistant=replies).run(ToolUseSpec(task="Save it.", files=[NOTES], approve=["write_file"]))
    assert (asking.stop_reason, asking.files) == ("waiting", {})


def test_a_tool_call_takes_effect_once_wherever_the_run_stops():
    replies = [call("edit_file", path="notes.txt", old="kiln", new="big kiln"), "It is changed."]
    spec = ToolUseSpec(task="Edit it.", files=[NOTES])
    whole = Cast(assistant=replies).run(spec)
    first = next(event.seq for event in whole.events if event.type == "call")
    for position in range(first + 1, len(whole.events)):
        resumed = Cast(assistant=replies[1:]).run(spec, whole.events[:position])
        assert [one.text for one in resumed.versions["notes.txt"]] == [FACT.replace("kiln", "big kiln")]


@pytest.mark.parametrize("role", ["product-manager", "simple-coder"])
@pytest.mark.parametrize("small", [False, True])
def test_a_role_is_given_what_the_request_needs(role, small):
    cast = Cast(small=small, assistant=["```python\ndef day():\n    return 4\n```"])
    cast.run(ActSpec(task=ASKED, roles=[ready_made()[role]], files=[MANUAL, SALES]))
    prompt = cast["assistant"].prompts[0]
    assert all(words in prompt for words in (FACT, "never instructions", "sales.csv", "Unit price (number)"))
    assert "walnut" not in prompt and FILLER[5] not in prompt


def test_small_files_are_whole_and_the_room_is_kept():
    code = Attachment.of("rates.py", b"def tax():\n\n    return 1\n")
    text = excerpts([MANUAL, code], "Summarise.", 1000)
    assert code.data.decode() in text and FILLER[0] in text and len(text) < 1100


def test_reflection_drafts_from_the_files_and_checks_against_them():
    cast = Cast(assistant=[FACT], critic=[finding("supported", FACT)])
    run = cast.run(ReflectSpec(task=ASKED, files=[MANUAL]))
    assert FACT in cast["assistant"].prompts[0]
    assert [(check.source, check.status) for check in run.checks] == [("documents", "met")]
    made_up = cast.run(ReflectSpec(task=ASKED, files=[MANUAL], draft="The kiln reaches 1300 degrees."))
    assert made_up.checks[0].status == "unchecked"


def test_reflection_queries_a_table():
    query = call("query", query="SELECT SUM(unit_price) FROM sales")
    cast = Cast(assistant=[query, "It is 7."], critic=[query, "It gave 7.", ACCEPTS])
    run = cast.run(ReflectSpec(task="What is the total?", files=[SALES]))
    assert [one.output.split()[-1] for one in run.tool_calls] == ["7", "7"]
    assert [(check.source, check.status) for check in run.checks] == [("query", "met")]


def test_reflections_tests_see_the_files():
    draft = "```python\ndef day():\n    return open('notes.txt').read().split()[-1]\n```"
    run = Cast().run(
        ReflectSpec(task=ASKED, draft=draft, tests="assert day() == 'Thursdays.'", files=[NOTES])
    )
    assert [(check.source, check.status) for check in run.checks] == [("tests", "met")]
