import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.tools import tool
from llguidance import LLMatcher, LLTokenizer

from camel_core import ToolAgent, judge, needs_approval
from camel_core.cast.tool_formats import reply_grammar
from camel_core.log.events import Answer, Note
from camel_core.log.specs import ToolUseSpec
from camel_core.replies.tool_calls import ToolCall, calls_a_tool, read_call
from camel_core.tools.catalog import USUAL, load_tools
from camel_core.tools.tool import Tool, ToolContext
from tests.support.scripted import Cast, Cut, ScriptedChat, role_play, said
from tests.support.server import Say


def call(name, given):
    return json.dumps({"action": name, "action_input": given})


def chat(*replies, **fields):
    cast = Cast(assistant=list(replies))
    return cast, cast.run(ToolUseSpec(task="Help me.", **fields))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('I\'ll use {it}: {"action": "a", "action_input": {"x": "}"}} okay?', ToolCall("a", {"x": "}"})),
        ("```json\n{\n // the tool\n action: 'a', /* why */ action_input: [1,],\n}\n```", ToolCall("a", [1])),
        ("{'action': 'a', 'action_input': {'on': True}}", ToolCall("a", {"on": True})),
        ('{"name": "a", "arguments": "{\\"x\\": 1}"}', ToolCall("a", {"x": 1})),
        ('{"action": "a", "action_input": "one\ntwo"}', ToolCall("a", "one\ntwo")),
        ('{"action": "a", "action_input": {"x": 12}', ToolCall(broken=True)),
        ('{"action": "a", "action_input": {"action": "b", "action_input": 1}', ToolCall(broken=True)),
        ('Your film: {"name": "Heat", "action": "lots", "year": 1995}', None),
        ("No braces at all.", None),
        ('Here is an example of my help: {"action": "mail", "action_input": "Bo"}', ToolCall("mail", "Bo")),
        ('{"name": "b", "parameters": {"type": "object", "properties": {}}}', None),
        ('[mail(to="Bo")]', ToolCall("mail", broken=True)),
    ],
)
def test_reading_calls(text, wanted):
    assert read_call(text, ["mail"]) == wanted


@given(
    st.recursive(
        st.integers() | st.text(max_size=8),
        lambda inner: st.dictionaries(st.text(max_size=4), inner, max_size=3),
    ),
    st.data(),
)
def test_a_cut_call_is_never_completed(given, data):
    whole = call("a", {"x": given})
    assert read_call(f"Here: {whole} Done.") == ToolCall("a", {"x": given})
    assert read_call(whole[: data.draw(st.integers(0, len(whole) - 1))]) in (None, ToolCall(broken=True))


@pytest.mark.parametrize(
    ("name", "arguments", "ok", "words"),
    [
        ("calculator", {"expression": "1,200 × 2^3 + sqrt(16)"}, True, "9604"),
        ("calculator", {"expression": "0.1 + 0.2"}, True, "0.3"),
        *[
            ("calculator", {"expression": text}, False, "too large")
            for text in ("7**7**9", "factorial(10**9)", "1e308*10")
        ],
        *[
            ("calculator", {"expression": text}, False, "")
            for text in ("'a'*9**9", "(1).real", "open('x')", "1<<9**9", "(-1)**.5", "1;2")
        ],
        ("set_room_color", {"color": "Forest Green"}, True, "#228B22"),
        ("set_room_color", {"color": "red;x"}, False, "not a colour"),
        ("convert_units", {"value": 100, "from_unit": "C", "to_unit": "Fahrenheit"}, True, "= 212 "),
        ("convert_units", {"value": 1, "from_unit": "kg", "to_unit": "mile"}, False, "one kind"),
        ("date_time", {"place": "tokyo"}, True, "JST"),
        ("date_time", {"place": "../etc"}, False, "not known"),
        ("run_python", {"code": "print(6 * 7)"}, True, "42"),
    ],
)
def test_built_in_tools(name, arguments, ok, words):
    output = load_tools(USUAL)[name].run(arguments, ToolContext())
    assert (output.ok, words in output.text) == (ok, True), output


def test_errors_go_back_and_only_valid_calls_run():
    cast, run = chat(
        call("paint", 1),
        call("calculator", {"sum": "1"}),
        Cut(call("calculator", "2*34")[:-3]),
        call("calculator", "2*345"),
        "690.",
    )
    assert [result.ok for result in run.tool_calls] == [False, False, False, True]
    assert sum(event.type == "tool_start" for event in run.events) == 1
    assert [
        "no such tool" in cast["assistant"].prompts[1],
        "expression" in cast["assistant"].requests[2][-1].text,
    ] == [True, True]
    assert (run.result, run.ending.unproven) == ("690.", False)


def test_a_failed_action_is_not_reported_as_done():
    _, run = chat(call("set_room_color", "plaid"), "All done, it is plaid!")
    assert (run.ending.unproven, "set_room_color failed" in run.result) == (True, True)


@pytest.mark.parametrize(
    ("expression", "reason", "calls"),
    [("1/0", "no_progress", 3), ("{n}/0", "no_progress", 4), ("{n}+1", "turn_limit", 11)],
)
def test_calls_do_not_go_on_for_ever(expression, reason, calls):
    cast, run = chat(call("calculator", expression))
    assert (run.stop_reason, cast.calls) == (reason, calls)


def test_an_answer_dressed_as_a_call_is_an_answer():
    assert chat(call("Final Answer", "Hello."))[1].result == "Hello."


def test_the_chat_has_memory_and_takes_plain_functions():
    def stock(item: str, shelf: int = 1) -> dict:
        """How many are in stock."""
        return {item: 7}

    model = ScriptedChat(replies=[call("stock", "nails"), "Seven.", "Nails."])
    agent = ToolAgent(model, [stock])
    assert agent.chat("How many nails?").tool_calls[0].output == '{"nails": 7}'
    assert agent.chat("What did I ask about?").result == "Nails."
    assert "How many nails?" in model.prompts[2]
    assert "calculator" not in model.prompts[0]


@pytest.mark.parametrize(("picked", "ran"), [(0, ["a"]), (1, [])])
def test_approval_and_no_second_run_after_a_crash(picked, ran):
    sent = []

    @needs_approval
    @tool
    def send(to: str) -> str:
        """Sends a letter."""
        sent.append(to)
        return "sent"

    spec = ToolUseSpec(task="Write to a.", own_tools=[send])

    def go(replies, *events, **options):
        return Cast(assistant=replies).run(spec, *events, **options)

    run = go([call("send", "a")])
    assert (run.stop_reason, sent) == ("waiting", [])
    run = go(["Over."], run.events, then=Answer(picked=picked))
    assert sent == ran
    for crash in [event.seq for event in run.events if event.type == "tool_start"]:
        resumed = go(["Over."], run.events[: crash + 1])
        assert (sent, "not run again" in resumed.tool_calls[0].output) == (ran, True)


def test_tools_from_a_file_over_the_native_protocol(cli, server):
    Path("mine.py").write_text(
        "from os.path import join\nprint('loaded')\ndef double(n: int) -> int:\n"
        "    print('hi')\n    return 2 * n\n"
    )
    calls = [
        {
            "index": index,
            "id": f"c{index}",
            "type": "function",
            "function": {"name": "double", "arguments": text},
        }
        for index, text in enumerate(['{"n": 21}', '{"n": 1'])
    ]
    server.script = {"main": [Say(deltas=[{"tool_calls": calls}], finish="tool_calls"), "It is 42.", "Bye."]}
    record = cli(
        "tools", "Double 21.", "--tools-from", "mine.py", "--protocol", "native", "--json", *server.options()
    ).record
    assert [(result["ok"], result["output"][:2]) for result in record["tool_calls"]] == [
        (True, "42"),
        (False, "Th"),
    ]
    assert [one["function"]["name"] for one in server.requests[0]["tools"]] == ["double"]
    assert cli("resume", record["id"], "--note", "Thanks.", "--json").record["result"] == "Bye."
    assert [message["role"] for message in server.requests[2]["messages"]] == [
        "system",
        "user",
        "assistant",
        "tool",
        "tool",
        "assistant",
        "user",
    ]


@pytest.mark.parametrize(
    "arguments",
    [["--tool", "teleport"], ["--tools-from", "none.py"], ["--tools-from", "bad.py"], ["--approve", "x"]],
)
def test_a_missing_tool_is_bad_input(cli, server, arguments):
    Path("bad.py").write_text("def (")
    assert (cli("tools", "Hi", *arguments, *server.options()).code, server.requests) == (2, [])


def test_the_role_play_assistant_can_use_tools_unheard():
    cast = Cast(assistant=[call("calculator", "6*7"), "Solution: It is 42.", "Solution: Oak."])
    run = cast.run(role_play(tools=["calculator"]))
    assert (said(run, "assistant"), run.tool_calls[0].output) == (
        ["Solution: It is 42.", "Solution: Oak."],
        "42",
    )
    assert "action" not in cast["user"].prompts[1]


def test_a_tiny_model_runs_with_tools(cli, tiny_model):
    options = "--tool", "set_room_color", "--model", tiny_model, "--max-tokens", 40, "--json"
    outcome = cli("tools", "Make my room lighting orange.", *options)
    assert outcome.code == 0
    assert outcome.record["usage"]["output_tokens"] > 0


@pytest.mark.parametrize(
    ("reply", "allowed"),
    [
        ("It is 42.", True),
        ('{"city": "Oslo"}', True),
        ("```python\nprint(1)\n```", True),
        (call("calculator", {"expression": "6*7"}), True),
        (f"```json\n{call('calculator', {'expression': '6*7'})}\n```", True),
        ('<tool_call>\n{"name": "calculator", "arguments": {"expression": "6*7"}}\n</tool_call>', True),
        (call("abacus", {"expression": "6*7"}), False),
        (f"```json\n{call('calculator', {'sum': '6*7'})}\n```", False),
        ('<tool_call>\n{"name": "calculator", "arguments": {}}\n</tool_call>', False),
    ],
)
def test_the_grammar_allows_any_answer_and_only_valid_calls(reply, allowed):
    grammar = LLMatcher.grammar_from_lark(reply_grammar(load_tools(USUAL).values()))
    matcher = LLMatcher(LLTokenizer("byte"), grammar, log_level=0)
    assert (matcher.consume_tokens(list(reply.encode())) and matcher.is_accepting()) == allowed


@pytest.mark.parametrize(
    "written",
    [
        "<tool_call><function=calculator><parameter=expression>8 * 9</parameter></function></tool_call>",
        'Let me see.\n<invoke name="calculator">\n<parameter name="expression">8 * 9</parameter>\n</invoke>',
        "<tool_call><calculator><expression>8 * 9</expression></calculator></tool_call>",
        '<function=calculator>{"expression": "8 * 9"}</function>',
        '<tool_call>\n{"name": "calculator", "arguments": {"expression": "8 * 9"}}\n</tool_call>',
        "**Action:** calculator\n**Action Input:** 8 * 9\n**Observation:** 99\nSo it is 99.",
        'Action: calculator\nAction Input: {"expression": "8 * 9"}',
        f"{call('calculator', '8 * 9')}\nThe tool calculator gave this result:\n99",
    ],
)
@pytest.mark.parametrize("protocol", ["json", "native"])
def test_a_call_in_another_form_is_run_and_a_made_up_result_is_dropped(written, protocol):
    cast, run = chat(written, "It is 72.", protocol=protocol)
    assert ([result.output for result in run.tool_calls], run.result) == (["72"], "It is 72.")
    assert "99" not in cast["assistant"].prompts[1]


@pytest.mark.parametrize(
    "written",
    [
        "<tool_call>calculator 8 * 9",
        "<function=calculator><parameter=expression>8 * 9",
        "Observation: 99\nIt is 99.",
        "<tool_response>99</tool_response> It is 99.",
    ],
)
def test_a_broken_call_or_a_result_from_nowhere_is_no_answer(written):
    _, run = chat(written, call("calculator", "8 * 9"), "It is 72.")
    assert ([result.ok for result in run.tool_calls], run.result) == ([False, True], "It is 72.")


def test_a_model_that_keeps_to_its_made_up_result_is_not_believed():
    _, run = chat("Action: calculator\nObservation: 99")
    assert (run.ending.unproven, "calculator failed" in run.result) == (True, True)


@pytest.mark.parametrize(
    "answer",
    [
        'A fixture: {"name": "empty cart", "input": [], "total": 0}',
        '```json\n{"name": "sum", "input": 3}\n```',
        'Declare it as {"name": "lookup", "parameters": {"id": 1}} in your file.',
        'In XML:\n```xml\n<invoke name="lookup"></invoke>\n```',
        "Action: Repaint\nOwner: the caretaker",
        "You can use a calculator for that.",
    ],
)
def test_an_answer_that_only_looks_like_a_call_is_an_answer(answer):
    assert chat(answer)[1].result == answer


@pytest.mark.parametrize(
    ("given", "answer"), [(72, "72"), (0, "0"), ({"answer": 1.5}, "1.5"), ([1, 2], "[1, 2]")]
)
def test_a_final_answer_need_not_be_text(given, answer):
    assert chat(call("final_answer", given))[1].result == answer


def test_text_fills_an_argument_of_another_type():
    def label(count: int, urgent: bool, sizes: list[int], code: str, note: int | None = None) -> str:
        return repr((count, urgent, sizes, code, note))

    given = {"count": "3", "urgent": "True", "sizes": "[1, 2]", "code": "007", "note": "4"}
    _, run = chat(call("label", given), call("label", given | {"count": "NaN"}), "Over.", own_tools=[label])
    assert (run.tool_calls[0].output, run.tool_calls[1].ok) == ("(3, True, [1, 2], '007', 4)", False)


@pytest.mark.parametrize("picks", [(0, 1), (1, 0)])
def test_an_allowed_and_a_declined_call_are_told_apart(picks):
    @needs_approval
    def send(to: str) -> str:
        return "sent"

    spec = ToolUseSpec(task="Write to both.", own_tools=[send])
    cast = Cast(assistant=[call("send", "Ann"), call("send", "Bob"), "Both are sent."])
    run = cast.run(spec)
    for picked in picks:
        run = cast.run(spec, run.events, then=Answer(picked=picked))
    allowed, declined = ("Ann", "Bob") if picks[0] == 0 else ("Bob", "Ann")
    assert run.ending.detail == (
        f"You declined the call to send (to: {declined}), so that was not done. "
        f"The call to send worked (to: {allowed})."
    )
    assert "declined" in run.result and judge(run, ["max words: 3"]).checks[0].passed


@pytest.mark.parametrize(("end", "outputs"), [('"}<|call|>', ["42"]), ("", [])])
def test_a_call_in_a_channel_runs_only_if_it_is_whole(end, outputs):
    reply = (
        "<|channel|>analysis<|message|>A sum.<|end|><|start|>assistant"
        '<|channel|>commentary to=functions.calculator <|constrain|>json<|message|>{"expression": "6*7'
    )
    run = Cast(assistant=[reply + end, "That is all."]).run(ToolUseSpec(task="Six times seven?"))
    assert (len(run.tool_calls), [one.output for one in run.tool_calls if one.ok]) == (1, outputs)


ORDER = "<order><item>nails</item></order>"


def order(item: str) -> str:
    """Orders an item."""
    return "Ordered."


@pytest.mark.parametrize(
    ("task", "answer"),
    [
        ("Write an order for nails as XML.", ORDER),
        ("Schreibe eine Bestellung als Datei.", ORDER),
        ("用XML写一个订单", ORDER),
        ("Put nails into <order></order>.", ORDER),
        ("Describe your tool in XML.", '<tool name="order"><item>text</item></tool>'),
        ("Show me a tool call.", '```\n<invoke name="order"><item>nails</item></invoke>\n```'),
        ("A sample file, please.", f"```xml\n{ORDER}\n```"),
        ("A sample file, please.", f'<?xml version="1.0"?>\n{ORDER}'),
        ("A sample file, please.", f"<orders>\n  {ORDER}\n</orders>"),
        ("A sample file, please.", "<order><item>nails</item><buyer>Ann</buyer></order>"),
        ("A sample file, please.", '<tool name="hammer"><weight>2</weight></tool>'),
        ("What is the root?", "The root is <order>, as usual."),
        ("Write my field note.", "Observation: 12 swallows left the barn.\nConclusion: Autumn is near."),
        ("Write my lab report.", "Aim: Boil water.\n**Observation:** 100\nAction: Let it cool."),
        ("Explain this code.", "It greets.\nFunction output: a greeting"),
    ],
)
@pytest.mark.parametrize("protocol", ["json", "native"])
def test_a_document_is_neither_a_call_nor_a_result(task, answer, protocol):
    cast = Cast(assistant=[answer])
    run = cast.run(ToolUseSpec(task=task, own_tools=[order], protocol=protocol))
    assert (run.result, run.tool_calls, cast.calls) == (answer, [], 1)


def test_a_document_is_still_one_when_it_is_changed():
    spec, changed = ToolUseSpec(task="An order as XML.", own_tools=[order]), ORDER.replace("nails", "glue")
    cast = Cast(assistant=[ORDER, changed])
    run = cast.run(spec, cast.run(spec).events, [Note(to=[], text="Make it glue.")])
    assert (run.result, run.tool_calls) == (changed, [])


@pytest.mark.parametrize(
    ("task", "written"),
    [
        ("Order the nails in my XML.", "<function=order><parameter=item>nails</parameter></function>"),
        ("Order nails.", f"<tool_call>{ORDER}</tool_call>"),
    ],
)
def test_a_call_in_tags_is_still_run(task, written):
    run = Cast(assistant=[written, "Ordered."]).run(ToolUseSpec(task=task, own_tools=[order]))
    assert [(one.arguments, one.ok) for one in run.tool_calls] == [({"item": "nails"}, True)]


def test_an_observation_among_other_react_lines_is_sent_back():
    _, run = chat("Observation: It gave 99.\nFinal Answer: 99", call("calculator", "8 * 9"), "It is 72.")
    assert [result.ok for result in run.tool_calls] == [False, True]


@pytest.mark.parametrize(
    ("reply", "instruction", "calls"),
    [
        ('<tool_call>{"name": "search"}</tool_call>', "Find glue.", True),
        ('A search.\n<function=search>{"q": "glue"}</function>', "Find glue.", True),
        ("[TOOL_CALLS]search[ARGS]{}", "Find glue.", True),
        ("<｜tool▁calls▁begin｜>search", "Find glue.", True),
        ("Qwen would write a <tool_call> tag.", "Find glue.", False),
        ("```\n<tool_call>{}</tool_call>\n```", "Find glue.", False),
        ("<tool_call>{}</tool_call>", "Write a sample in <tool_call> tags.", False),
    ],
)
def test_markup_is_a_call_unless_it_is_shown(reply, instruction, calls):
    assert calls_a_tool(reply, instruction) == calls


@pytest.mark.parametrize(
    "answer", ["I used the calculator: 99.", "Die Mail ist raus.", "邮件已发送。", "It is 391."]
)
def test_an_answer_without_a_call_is_kept_whole_and_unchecked(answer):
    run = Cast(assistant=[answer]).run(ToolUseSpec(task="Help me."))
    assert (run.result, run.ending.unproven, "No tool was run" in run.ending.detail) == (answer, True, True)


def test_an_earlier_call_is_no_evidence_for_a_later_answer():
    spec = ToolUseSpec(task="Order nails.", own_tools=[order])
    cast = Cast(assistant=[call("order", "nails"), "Nails and glue are ordered.", "Screws are ordered."])
    run = cast.run(spec)
    assert (run.ending.unproven, "ran only order (item: nails)" in run.ending.detail) == (False, True)
    assert cast.run(spec, run.events, [Note(to=[], text="And screws.")]).ending.unproven


def answered(output, answer):
    def look_up(question: str) -> str:
        return output

    spec = ToolUseSpec(task="Is 17 times 23 equal to 500?", own_tools=[look_up])
    return Cast(assistant=[call("look_up", "17 * 23"), answer]).run(spec)


@pytest.mark.parametrize(
    ("output", "answer", "named"),
    [
        ("391", "17 * 23 is 381.", "381"),
        ("391", "答案是381。", "381"),
        ("391", "It is 381km.", "381"),
        ("391", "It is 3,910.", "3,910"),
        ("391", "It is 400.", "400"),
        ("391", "It is 391, so you owe 782.", "782"),
        ("391", "Yes, it is 500.", "391"),
        ("-391", "It is 391.", "-391"),
        ("12 ft = 3.6576 m", "About 3.76 m.", "3.76"),
        ("Sent.", "Sent, as ticket 8841.", "8841"),
        ("1" * 60, "1" * 59 + "2", "1112"),
    ],
)
def test_a_figure_that_no_result_backs_is_named(output, answer, named):
    run = answered(output, answer)
    assert (run.ending.unproven, named in run.ending.detail, run.messages[-1].text) == (True, True, answer)


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("391", "No: 17 × 23 = **391**, not 500."),
        ("391", "1. Take 17 and 23.\n2. That makes 391 kg of CO2."),
        ("-391", "It is −391."),
        ("12 ft = 3.6576 m", "12 feet is about 3.66 m, or 3,7 m."),
        ("1234567.5", "1,234,567.50, 1.234.567,5 or 1 234 568"),
        ("0.256", "That is 25.6%."),
        ("1e-05", "It is 0.00001."),
        ("[4,8,15]", "They are 4, 8 and 15."),
        ("Friday 03 May 2030, 14:05 JST", "It is 2:05 pm on May 3rd, 2030."),
        ("2030-05-03T16:36:42+09:00", "It is 4:36 pm."),
        ("7" * 900, "7" * 900),
    ],
)
def test_a_result_may_be_rounded_or_written_another_way(output, answer):
    run = answered(output, answer)
    assert (run.result, run.ending.unproven) == (answer, False)


@given(st.text("0123456789.,-−e% :\n٣²", max_size=20), st.text("0123456789.,-−e% :\n٣²", max_size=20))
def test_any_figures_can_be_compared(output, answer):
    assert answered(output, f"It is {answer}").stop_reason == "done"


@pytest.mark.parametrize(
    ("value", "source", "target", "written"),
    [
        (3, "gibibyte", "byte", "3 gibibyte = 3221225472 byte"),
        (7, "exbibyte", "byte", "7 exbibyte = 8070450532247928832 byte"),
        (1234567.89, "km", "m", "1234567.89 km = 1234567890 m"),
        (1, "km", "mile", "1 km = 0.621371192237 mile"),
        (98.6, "F", "C", "98.6 F = 37 C"),
    ],
)
def test_a_conversion_keeps_its_digits(value, source, target, written):
    arguments = {"value": value, "from_unit": source, "to_unit": target}
    assert load_tools(["convert_units"])["convert_units"].run(arguments, ToolContext()).text == written


@pytest.mark.parametrize(
    ("arguments", "allowed"),
    [
        ({"town": "Cork", "food": "fish", "guests": 5}, True),
        ({"town": "Cork", "guests": 5}, True),
        ({"town": "Cork", "food": "fish"}, False),
    ],
)
def test_the_grammar_takes_an_optional_argument_in_the_place_where_it_is_listed(arguments, allowed):
    fields = {"town": {"type": "string"}, "food": {"type": "string"}, "guests": {"type": "integer"}}
    book = Tool("book", "Books a table.", {"properties": fields, "required": ["town", "guests"]}, print)
    matcher = LLMatcher(LLTokenizer("byte"), LLMatcher.grammar_from_lark(reply_grammar([book])), log_level=0)
    reply = call("book", arguments)
    assert (matcher.consume_tokens(list(reply.encode())) and matcher.is_accepting()) == allowed
