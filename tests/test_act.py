from pathlib import Path

import pytest

from camel_core import Action, InputError, Role, act
from camel_core.checks.examples import example_checks, examples_in
from camel_core.patterns.act.role_files import as_yaml, from_yaml, ready_made
from camel_core.replies.code import extract_files, extract_program
from tests.support.scripted import INSTRUCTION, Cast, ScriptedChat, role_play

GOOD = "```python\ndef double(n):\n    return 2 * n\nassert double(2) == 4\n```"
BAD = "```python\ndef double(n):\n    return n + 2\nassert double(2) == 4\n```"
FAULTY = "def triple(n):\n    return n + 3\n"
DOCUMENT = "\n".join(
    f"## {name}\n- Doubling." for name in ready_made()["product-manager"].actions[0].sections
)


@pytest.mark.parametrize(
    ("reply", "program"),
    [
        ("```Python3\na = 1\n```\nThen\n~~~py\nprint(a)\n~~~", "a = 1\n\nprint(a)"),
        ("```\nimport os\n```\nOutput:\n```\n[1, 2]\n```\n```sh\nx=1\n```", "import os"),
        ("```python\nf()\n```\nThis prints:\n```python\n42\n```", "f()"),
        ("Like so:\n\n    def f():\n        pass\n\nDone.", "def f():\n    pass"),
        ("- Step:\n  ```python\n  f()\n  ```", "f()"),
        ("```python\ndef f():\n    return 1", "def f():\n    return 1"),
        ("def f():\n\n    return 1", "def f():\n\n    return 1"),
        ('```python\ns = """\n```\n"""\nf(s)\n```', 's = """\n```\n"""\nf(s)'),
        ("Solution: ```python\nf()```", "f()"),
        ("```python\nprint(\n```", "print("),
        ("I cannot.", ""),
        ("```python\nassert f()\n```\n```python\ndef f(): return 1\n```", "def f(): return 1\n\nassert f()"),
        ("```python\nx = 1\n```\n```python\ndef f(): return x\n```", "x = 1\n\ndef f(): return x"),
    ],
)
def test_extracting_code(reply, program):
    assert extract_program(reply).strip() == program


@pytest.mark.parametrize(
    ("reply", "paths"),
    [
        ('```python lib/a.py\nf()\n```\n```python title="b.py"\ng()\n```', ["lib/a.py", "b.py"]),
        ("### `a.py`\n```python\nf()\n```\nUse it so:\n```python\ng()\n```", ["a.py", ""]),
        ("```python\n# File: a.py\nf()\n```\n**a.py**\n```python\ng()\n```", ["a.py"]),
        ("Merge a.py and b.py:\n```python\nf()\n```", [""]),
        ("```python ../a.py\nf()\n```\n```python /etc/b.py\ng()\n```", [""]),
    ],
)
def test_blocks_are_sorted_into_files(reply, paths):
    assert list(extract_files(reply)) == paths


@pytest.mark.parametrize(
    ("task", "examples"),
    [
        ("f(x) is fun.\n>>> f([1, (2)])\n'a b'", [("f([1, (2)])", "'a b'")]),
        ("f('x)') ➞ true\nf(4) = 2, and no more\nf(5) == 2 # why", [("f('x)')", "True"), ("f(5)", "2")]),
        ("So g(1) == [1, 2], g(2, by=3) gives 4.", [("g(1)", "[1, 2]"), ("g(2, by=3)", "4")]),
        ("`cut('a`b')` should be `'a'`.", [("cut('a`b')", "'a'")]),
        ("It takes O(n) time, len('ab') is 2, math.sqrt(4) == 2, and f(n=k) is 1.", []),
        (">>> print(f(1))\n2\n>>> x = f(1)\n3", []),
    ],
)
def test_a_tasks_examples_are_found(task, examples):
    assert [(example.call, example.expected) for example in examples_in(task)] == examples


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("At the moment triple(4) returns 7, but it should return 12.", []),
        ("triple(4) is 7 when it ought to be 12", []),
        ("There is a bug. triple(4) returns 7. It should be 12.", []),
        ("triple(4) -> 7 (expected 12)", []),
        ("triple(4) == 7  # should be 12", []),
        ("Debug this:\n>>> triple(4)\n7\nExpected: 12", []),
        ("triple(4) should give 12 instead of 7.", ["12"]),
        ("triple(4) should be 12, but triple(4) is 7.", ["12"]),
        ("Actual:\n- triple(4) == 7\n- triple(5) == 8\nExpected:\n- triple(4) == 12", []),
        ("Fix triple. Examples:\ntriple(4) -> 12\ntriple(5) -> 15", ["12", "15"]),
        ('Fix it.\ndef triple(n):\n    """\n    >>> triple(4)\n    12\n    """', ["12"]),
        ("triple(4) gives 12. It should return 0 for None.", ["12"]),
        ("triple(4) gives 7 instead of 12.", []),
        ("triple(4) gives 7, not 12.", []),
        ("triple(4) returns 7, which is wrong.", []),
        (f"{FAULTY}triple(4) returns 7. That is wrong.", []),
        (f"{FAULTY}triple(4) == 12", ["12"]),
        ("def triple(n):\n    pass\ntriple(4) returns 12.", ["12"]),
        ("triple(4) returns 7. It should return 12.", []),
        ("triple(4) returns 7 but triple(4) should return 12.", ["12"]),
        ("Why is it that triple(4) returns 7?", []),
        (f"Mein Code ist kaputt: triple(4) -> 7\n{FAULTY}", []),
        ("assert triple(4) == 12, 'three times'", ["12"]),
        ("assert pair(4) == (4, 4), f'not {4}'", ["(4, 4)"]),
        ("grams(2) returns 2,000.", ["2000"]),
        ("half(3) returns 1,5", []),
        ("root(2) is 1.41, more or less", []),
        ("root(2) gives 1.41 (approx.)", []),
        ("triple(4) is 3 times 4", []),
        ("factorial(3) is 6, so is_factorial(6) is True", ["True"]),
    ],
)
def test_an_example_is_what_the_person_wants_or_is_left_out(task, expected):
    assert [example.expected for example in examples_in(task)] == expected


def test_what_attached_code_gives_is_not_taken_for_what_is_wanted():
    assert example_checks("triple(4) gives 7.", FAULTY, old_code=FAULTY) == ("", [], ["triple(4)"])


def test_code_is_repaired_from_the_error_until_the_examples_pass():
    model = ScriptedChat(replies=[BAD, GOOD])
    run = act("Write double(n), where double(5) == 10.", ["runnable-coder"], model)
    assert (run.stop_reason, run.result, [call.ok for call in run.tool_calls]) == (
        "done",
        GOOD,
        [False, True],
    )
    assert "double(5) should give 10, but gave 7" in model.prompts[1]
    assert [message.action for message in run.messages] == ["WriteCode", "RunCode"]


def test_code_that_never_passes_is_not_done_and_the_first_draft_is_kept():
    model = ScriptedChat(replies=[BAD, "```python\nraise SystemExit({n})\n```"])
    run = act("double(5) == 10", ["runnable-coder"], model)
    assert (run.stop_reason, run.result, len(model.requests)) == ("no_progress", BAD, 4)


def test_the_managers_document_feeds_the_coder():
    model = ScriptedChat(replies=["Just prose.", DOCUMENT, GOOD])
    run = act("A doubler.", ["product-manager", "simple-coder"], model)
    assert (
        "User stories" in model.requests[1][-1].text,
        DOCUMENT in model.prompts[2],
        run.result,
        run.tool_calls,
    ) == (True, True, GOOD, [])


def test_a_later_role_gets_the_request_and_is_held_to_its_examples():
    model = ScriptedChat(replies=[DOCUMENT, BAD, GOOD])
    run = act("A doubler: double(5) == 10.", ["product-manager", "runnable-coder"], model)
    assert ("double(5) == 10" in model.prompts[1], run.result) == (True, GOOD)
    assert "after 1 repair. 2 tests passed: 1 from your examples, 1 of the model's own." in run.ending.detail


@pytest.mark.parametrize(
    ("role", "reply", "statuses", "unproven"),
    [
        ("runnable-coder", GOOD, ["met"], False),
        ("runnable-coder", "```python\nprint('1 passed')  # assert\n```", ["unchecked"], True),
        ("simple-coder", GOOD, [], True),
    ],
)
def test_done_is_unproven_unless_a_check_backs_it(role, reply, statuses, unproven):
    ending = act("A doubler.", [role], ScriptedChat(replies=[reply])).ending
    assert (ending.reason, ending.unproven) == ("done", unproven)
    assert [check.status for check in ending.checks] == statuses


@pytest.mark.parametrize(("last", "unproven"), [(BAD, True), ("It multiplies by two.", False)])
def test_a_pass_does_not_cover_code_that_was_written_after_it(last, unproven):
    actions = [*ready_made()["runnable-coder"].actions, Action(name="Polish", prompt="{previous}")]
    run = Role(name="R", profile="R", goal="G", actions=actions).run(
        "Go.", ScriptedChat(replies=[GOOD, last])
    )
    assert (run.result, run.ending.unproven) == (last, unproven)


def test_the_version_that_passed_most_examples_is_kept():
    versions = [f"```python\ndef double(n):\n    return {value}\n```" for value in (0, 2, 1, 3)]
    run = act("double(1) == 2, double(2) == 4", ["runnable-coder"], ScriptedChat(replies=versions))
    assert (run.stop_reason, run.result) == ("no_progress", versions[1])
    assert "double(2) should give 4, but gave 2" in run.ending.detail


def test_a_role_in_python_with_its_memory():
    actions = [
        Action(name="Draft", prompt="About {input}"),
        Action(name="Count", function=lambda memory: [one.cause_by for one in memory]),
    ]
    run = Role(name="Poet", profile="Poet", goal="Rhyme.", actions=actions).run(
        "rain", ScriptedChat(replies=["Drip."])
    )
    assert run.result == '["input", "Draft"]'


def test_a_function_later_in_a_chain_gets_the_original_request():
    echo = Action(name="Echo", function=lambda memory: f"{memory[0].content} for {memory.request}")
    roles = [
        Role(name="A", profile="A", goal="G", actions=[Action(name="Write", prompt="{input}")]),
        Role(name="B", profile="B", goal="G", actions=[echo]),
    ]
    assert act("rain", roles, ScriptedChat(replies=["Drip."])).result == "Drip. for rain"


@pytest.mark.parametrize(
    ("last", "reason", "result"), [('{"choice": 3}', "done", "b"), ("first.", "turn_limit", "a")]
)
def test_react_chooses_and_is_bounded(last, reason, result):
    actions = [Action(name="First", function=lambda _: "a"), Action(name="Second", function=lambda _: "b")]
    role = Role(name="R", profile="R", goal="G", actions=actions, mode="react", max_steps=3)
    run = role.run("go", ScriptedChat(replies=['{"choice": 2}', last]))
    assert (run.stop_reason, run.result) == (reason, result)


def test_a_choice_in_prose_is_asked_for_again_as_json():
    actions = [Action(name="First", function=lambda _: "a"), Action(name="Second", function=lambda _: "b")]
    role = Role(name="R", profile="R", goal="G", actions=actions, mode="react", max_steps=1)
    model = ScriptedChat(replies=["I would go for the second.", '{"choice": 2}'])
    assert role.run("go", model).result == "b"
    assert "reason, choice" in model.prompts[1]


def test_a_role_from_a_python_file_can_be_branched(cli, server):
    Path("role.py").write_text(
        "from camel_core import Action, Role\n"
        "steps = [Action(name='Ask', prompt='{input}'), Action(name='Shout', function=lambda "
        "m: m[-1].content.upper())]\n"
        "role = Role(name='Crier', profile='Crier', goal='Be heard.', actions=steps)\n"
    )
    server.script = {"main": ["hello"]}
    record = cli("act", "Greet.", "--role", "role.py", "--json", *server.options()).record
    assert (
        record["result"],
        cli("fork", record["id"], "--at", 1, "--text", "bye", "--json").record["result"],
    ) == ("HELLO", "BYE")


def test_a_role_survives_yaml():
    role = ready_made()["runnable-coder"]
    assert from_yaml(as_yaml(role).encode(), "f") == role


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name: [", "line 1"),
        ("- a", "not a role"),
        ("name: A\nprofile: B\ngoal: C\nactions: [{name: X}]", "exactly one of"),
        ("name: A", "profile is missing"),
    ],
)
def test_bad_role_files(text, words):
    with pytest.raises(InputError, match=words):
        from_yaml(text.encode(), "f")


def test_a_code_role_play_shows_the_outcome_and_doubts_an_unearned_done():
    cast = Cast(
        user=[INSTRUCTION, INSTRUCTION, "<CAMEL_TASK_DONE>"],
        assistant=[f"Solution:\n{GOOD}\nNext request.", "Solution:\n```python\nprint(double(4))\n1 / 0\n```"],
    )
    run = cast.run(role_play(task_type="code", run_code=True, turns=5))
    assert all(words in cast["user"].requests[2][-1].text for words in ("8\n", "ZeroDivisionError"))
    assert (run.stop_reason, run.ending.unproven) == ("done", True)


def test_a_tiny_model_runs_a_role(cli, tiny_model):
    options = "--role", "simple-coder", "--model", tiny_model, "--max-tokens", 40, "--json"
    outcome = cli("act", "A function that doubles a number.", *options)
    assert outcome.code == 0
    assert outcome.record["usage"]["output_tokens"] > 0
