"""A role file means what its writer sees in it, or is refused with the line and the cause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from camel_core.errors import InputError
from camel_core.log.roles import Action, RoleSpec
from camel_core.patterns.act.role_files import as_yaml, from_yaml

HEAD = "name: A\nprofile: B\ngoal: C\nactions:\n  - name: X\n"
PLAIN = HEAD + "    prompt: Write.\n"


def role(prompt="Write.", name="A"):
    return RoleSpec(name=name, profile="B", goal="C", actions=[Action(name="X", prompt=prompt)])


@pytest.mark.parametrize(
    "text",
    [
        PLAIN + "    sections:\n    repairs:\n    description:\nmode:\n",
        PLAIN + "    sections: null\n    writes_code: ~\n  -\n",
        PLAIN + "    sections:\n      -\n",
        f"---\n{PLAIN}---\n",
        PLAIN.replace("name", "Name") + "Max steps: 5\n",
        PLAIN.replace("  ", "\xa0\xa0"),
        PLAIN.replace(": ", ":\xa0"),
        f"```yaml\n{PLAIN}mode: By order\n```\n",
        HEAD + "    prompt: Write.  # keep it short\n    # sections: [A]\nmode: by_order # or react\n",
        HEAD + "    prompt: 'Write.' #1\n",
    ],
)
def test_every_way_of_writing_gives_the_same_role(text):
    assert from_yaml(text.encode(), "f") == role()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PLAIN + "    name: Y\n    prompt: Cut.\n", "line 7: 'name' is given twice. Put a dash"),
        (PLAIN + "Goal: D\n", "line 7: 'Goal' is given twice"),
        (PLAIN.replace("- ", "  "), "Start each one with a dash"),
        (HEAD + "    prompt: Give your #1 tip\n", "line 6: # starts a comment, which cuts the prompt short"),
        (HEAD + "    prompt: Use the # sign\n", "cuts the prompt short"),
        (HEAD + "    prompt: #1 tip\n", "cuts the prompt short"),
        (HEAD + "    prompt: Give your\n      #1 tip\n", "cuts the prompt short"),
        (PLAIN.replace("name: A", "name: Agent #1"), "line 1: # starts a comment"),
        (PLAIN + "    sections:\n      - Risk #1\n", "line 8: # starts a comment"),
        (HEAD + "    prompt: {input}\n", "line 6: the prompt is read as a list or as fields"),
        (HEAD + "    prompt: Halve this: {input}\n", "line 6. Put quotes around text that holds a colon"),
        (HEAD + '    prompt: "See C:\\Users"\n', "backslash"),
        (HEAD + "\tprompt: Write.\n", "not tabs"),
        (f"{PLAIN}---\n{PLAIN}", "several documents"),
        ("a: &a [*a]", "not valid YAML"),
    ],
)
def test_what_yaml_would_lose_is_refused_with_its_cause(text, words):
    with pytest.raises(InputError, match=words):
        from_yaml(text.encode(), "f")


def test_an_alias_repeats_a_value_but_nested_ones_are_refused():
    shared = HEAD + "    prompt: &same Write.\n  - name: Y\n    prompt: *same\n"
    assert [action.prompt for action in from_yaml(shared.encode(), "f").actions] == ["Write.", "Write."]
    nested = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
    with pytest.raises(InputError, match="aliases"):
        from_yaml(nested.encode(), "f")


PIECES = ["a", " ", "\n", "#", " #1", ": ", "- ", "{input}", "'", '"', "\xa0", "é", "\x1b", "long words " * 9]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["null", "~", "No", "Agent #1"]))
def test_a_saved_role_opens_as_it_was_saved(prompt, name):
    saved = role(f"x{prompt}", name)
    assert from_yaml(as_yaml(saved).encode(), "f") == saved
