from pathlib import Path

import pytest

from camel_core import Action, InputError, Role, act
from camel_core.checks.examples import example_checks
from camel_core.patterns.act.role_files import as_yaml, from_yaml, ready_made
from camel_core.replies.code import extract_program
from tests.support.scripted import INSTRUCTION, Cast, ScriptedChat, role_play

GOOD = "```python\ndef double(n):\n    return 2 * n\nassert double(2) == 4\n```"
BAD = "```python\ndef double(n):\n    return n + 2\nassert double(2) == 4\n```"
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
    ],
)
def test_extracting_code(reply, program):
    assert extract_program(reply).strip() == program


def test_a_tasks_examples_become_checks():
    task = (
        "f(x) is fun.\n>>> f([1, (2)])\n'a b'\nf('x)') ➞ true # why\nf(3) == [1, 2].\n"
        "f(4) = 2 because\ng(1) == 1"
    )
    expected = [
        line.split(", ")[0]
        for line in example_checks(task, "def f(x): pass").splitlines()
        if line.startswith("assert")
    ]
    assert expected == ["assert got == 'a b'", "assert got == True", "assert got == [1", "assert got == 2"]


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


def test_a_role_in_python_with_its_memory():
    actions = [
        Action(name="Draft", prompt="About {input}"),
        Action(name="Count", function=lambda memory: [one.cause_by for one in memory]),
    ]
    run = Role(name="Poet", profile="Poet", goal="Rhyme.", actions=actions).run(
        "rain", ScriptedChat(replies=["Drip."])
    )
    assert run.result == '["input", "Draft"]'


@pytest.mark.parametrize(
    ("last", "reason", "result"), [("I choose 3.", "done", "b"), ("First, again", "turn_limit", "a")]
)
def test_react_chooses_and_is_bounded(last, reason, result):
    actions = [Action(name="First", function=lambda _: "a"), Action(name="Second", function=lambda _: "b")]
    role = Role(name="R", profile="R", goal="G", actions=actions, mode="react", max_steps=3)
    run = role.run("go", ScriptedChat(replies=['{"choice": 2}', last]))
    assert (run.stop_reason, run.result) == (reason, result)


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
