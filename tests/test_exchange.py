import json
import re
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from camel_core.errors import InputError
from camel_core.exchange.documents import as_html_page, inert_markdown
from camel_core.exchange.formats import FORMATS
from camel_core.exchange.markup import as_html, code_files
from camel_core.exchange.run_record import as_record, from_record, read_json
from camel_core.exchange.scenarios import read_scenario, scenario_file
from camel_core.exchange.sheets import as_csv, as_xlsx
from camel_core.exchange.trust import awaiting_consent
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.log.specs import ReflectSpec
from camel_core.workspace.formats.workbooks import worksheets
from tests.support.command import PLAY
from tests.support.examples import EXAMPLES
from tests.support.scripted import Cast, role_play

AWKWARD = [
    "$120 and $45", "$HOME/$USER", "__init__", ":red[x] :smile: a -> b", "<b onclick=x>hi</b>", "&amp; C:\\*",
    "![x](http://127.0.0.1:9/x.png)", "[a]: b", "2*3*4 and 2**3**2", "f(**a, **b)", "税金 🐫",
]  # fmt: skip
SAFE_TAGS = {
    "p",
    "br",
    "strong",
    "code",
    "pre",
    "span",
    "ul",
    "ol",
    "li",
    "hr",
    "table",
    "thead",
    "tbody",
    "tr",
    "th",
    "td",
}
markdown = st.lists(
    st.sampled_from(
        [
            *AWKWARD,
            "\n",
            "\n\n",
            "```",
            "~~~",
            "`",
            "- ",
            "1. ",
            "    ",
            "|",
            "|-|-|",
            "# ",
            "> ",
            "**",
            "word",
        ]
    ),
    max_size=14,
).map("".join)


def shown(html):
    return unescape(re.sub("<[^>]*>", "", html)).strip()


def tags(html):
    found = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.update(
        [tag, *(name for name, _ in attributes if name.startswith("on"))]
    )
    parser.feed(html)
    return found


@pytest.mark.parametrize("text", AWKWARD)
def test_text_shows_as_written(text):
    assert shown(as_html(text)) == text
    assert shown(MarkdownIt().render(inert_markdown(text))) == text


def test_useful_markdown_is_drawn():
    html = as_html("**Bold**\nnext\n\n3. c\n7. g\n\n```python\nif a < b:\n    go()\n```")
    assert "<strong>Bold</strong><br>next" in html
    assert '<li value="7">' in html
    assert "if a &lt; b:\n    go()" in html


def test_code_without_a_fence_keeps_its_indentation():
    assert shown(as_html("# add\ndef f():\n    return 1")) == "# add\ndef f():\n    return 1"


@given(markdown)
def test_no_text_can_make_a_tag_or_lose_a_letter(text):
    html = as_html(text)
    assert tags(html) <= SAFE_TAGS
    assert re.findall(r"[^\W\d]", shown(html)) == re.findall(r"[^\W\d]", text)


def test_the_html_export_is_self_contained_whatever_was_said():
    hostile = "<script>x</script><img src=x>"
    cast = Cast(assistant=[f"<think>{hostile}</think>Solution: {hostile} {{n}}"], critic=[hostile])
    run = cast.run(role_play(assistant=hostile, task=hostile, drafts=2, critic_role=hostile))
    assert not tags(as_html_page(run)) & {"script", "img", "link"}


def test_code_downloads_under_our_own_names():
    files = code_files("```python\nx = 1\n```\n```../../evil.bat\ny\n```")
    assert [(file.name, file.code) for file in files] == [("code-1.py", "x = 1\n"), ("code-2.txt", "y\n")]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_pattern_exports_and_comes_back_whole(name):
    spec, replies = EXAMPLES[name]
    run = Cast(**replies).run(spec)
    for kind in FORMATS.values():
        assert re.findall("[A-Za-z]+", run.messages[-1].text)[-1] in kind.write(run)
    assert as_record(from_record(read_json(FORMATS["json"].write(run).encode(), "f"), "f")) == as_record(run)


def test_an_import_calls_nothing_until_the_person_allows_it(cli, server, monkeypatch, tmp_path):
    exported = cli(*PLAY, "--turns", 1, "--json", *server.options())
    record = exported.record
    record["spec"]["imported"], record["spec"]["models"]["default"]["origin"] = False, "command"
    Path("run.json").write_text(json.dumps(record))
    monkeypatch.setenv("CAMEL_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("CAMEL_API_KEY", "mine")
    assert cli("import", "run.json", "--json").record == exported.record
    for command in (
        ["resume", record["id"], "--turns", 2],
        ["fork", record["id"], "--at", 1],
        ["compare", record["id"]],
    ):
        refused = cli(*command)
        assert (refused.code, server.url in refused.err, len(server.requests)) == (2, True, 2)
    assert cli("fork", record["id"], "--at", 1, *server.options()).code == 0
    assert cli("resume", record["id"], "--turns", 2, "--trust").code == 0
    assert [request["key"] for request in server.requests[2:]] == [
        "Bearer mine",
        "Bearer none",
        "Bearer none",
    ]


def test_a_scenario_comes_back_but_its_path_needs_consent():
    spec = role_play(plan=True, models=Models(default=ModelChoice(name="local:/somewhere/model.gguf")))
    name, back = read_scenario(scenario_file("Desk", spec, with_files=True).encode("utf-16"), "f")
    assert (name, back.plan, awaiting_consent(back)) == (
        "Desk",
        True,
        ["load the model /somewhere/model.gguf"],
    )


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not valid JSON"),
        (b"[]", "not a CAMEL"),
        (b'{"format": 99}', "newer"),
        (b"[" * 10**5, "not valid JSON"),
        (b"\x00\xff\x01", "not a text"),
    ],
    ids=range(5),
)
def test_files_that_are_no_run(data, words):
    with pytest.raises(InputError, match=words):
        from_record(read_json(data, "f"), "f")


def test_the_code_to_download_never_passes_a_quoted_fault_off_as_the_fix():
    reply = "You had:\n```{0}\n{1}\n```\nThe fix:\n```{0}\n{2}\n```"
    python = reply.format("python", "def half(n):\n    return n * 2", "def half(n):\n    return n / 2")
    assert [(file.name, file.code) for file in code_files(python)] == [
        ("block-1-of-2.py", "def half(n):\n    return n * 2\n"),
        ("block-2-of-2.py", "def half(n):\n    return n / 2\n"),
    ]
    parts = reply.format("python", "def half(n):\n    return n / 2", "print(half(4))")
    assert [file.name for file in code_files(parts)] == ["code-1.py"]
    names = [file.name for file in code_files(reply.format("js", "n * 2", "n / 2"))]
    assert names == ["block-1-of-2.js", "block-2-of-2.js"]


def test_an_untrusted_reflection_brings_no_tool_or_test_into_the_sidebar():
    spec = ReflectSpec(task="Add.", tools=["tests"], tests="assert 1", draft_tools=["web_search"])
    assert len(spec.powers) == 3
    assert spec.without_powers().powers == []


def test_a_workbook_keeps_text_that_looks_like_excels_escapes():
    grid = [["Order_x0020_Date"], ["a_x000D_b"]]
    assert worksheets(as_xlsx({"Orders": grid}), "orders.xlsx")[0].rows == grid


@pytest.mark.parametrize("cell", ["=1+1", " @SUM(A1)", "＝1+1", "\t=1"])
def test_a_handed_over_csv_runs_no_formula_and_keeps_its_numbers(cell):
    assert as_csv([[[cell, "-5", "-"]]]).decode("utf-8-sig") == f"'{cell},-5,-\r\n"
