"""The Markdown download, judged by what a viewer makes of it."""

import random
import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

from camel_core.exchange.documents import as_markdown
from camel_core.exchange.markdown import safe_markdown
from camel_core.log.specs import ToolUseSpec
from tests.support.scripted import Cast, role_play


def viewer(tables=True):
    """One that trusts every address and all HTML."""
    parser = MarkdownIt("commonmark", {"maxNesting": 500}).enable(["table"] if tables else [])
    parser.validateLink = lambda _: True
    return parser


VIEWERS = [viewer(), viewer(tables=False)]
render = VIEWERS[0].render
FORMATTED = [
    "**Costs** are *low*, and 1 < 2 & 3 > 2",
    "| Item | Cost |\n|---|--:|\n| `<b>` | $5 |",
    "# Title\n\n1. one\n   - inner\n2. two\n\n> quoted\n\n---",
    "```html\n<img src=x>\n![a](b)\n```",
    "- in a list\n\n  ~~~\n  <script>\n  ~~~",
    "Code:\n\n    <b>[a](javascript:x)",
    "``a ` <b>`` and `![a](b)`",
    '[docs](https://a.example/x_(y) "<b>") <https://a.example> <me@a.example> [up](#top) [f](a/b.md)',
    "- [ ] to do [1], as list[int]: says",
]
HARMFUL = [
    "<script>x</script>",
    "<div\nonclick=x>",
    "a <img src=x onerror=y> b",
    "<!-- never closed",
    "<?php",
    "![a](http://127.0.0.1:9/a.png)",
    "[a](javascript:x)",
    "[a](JaVaScRiPt:x)",
    "[a](data:text/html,x)",
    "[a](file:///etc/hosts)",
    "[a](//host/share)",
    "<javascript:x>",
    "[unused]: vbscript:x",
    "http://a.example/<b>",
]
PIECES = [
    *FORMATTED, *HARMFUL, "\n", "\n", "\n\n", "\r", "```", "````", "~~~", "`", "\\", "- ", "1. ",
    "> ", "    ", "\t", "[r]", "[a][r]", "![r]", "[r][]",
    "|", "\n|-|-|\n", "# ", "**", "word", " ", "[", "]", "(", ")", "!", "<", ">", ":",
    "\n\n[r]: javascript:x\n", "\n\n[r]: https://a.example 'T'\n", "[r]:", "[a](&#106;avascript:x)", "<pre>",
    "[a](<java\tscript:x>)", "[![a](b)](https://a.example)", "\x00", "\x0c", "\xa0", "\u2028", "===",
]  # fmt: skip


def harm_in(text):
    for parser in VIEWERS:
        for block in parser.parse(text):
            for token in [block, *(block.children or [])]:
                address = token.attrs.get("href", "")
                is_unsafe = re.match(r"(?!https?:|mailto:)([^/#]*:|//)", address)
                if is_unsafe or token.type in ("html_block", "html_inline", "image"):
                    yield token


def shown(text):
    return unescape(re.sub("<[^>]*>", "", render(text))).strip()


@pytest.mark.parametrize("text", FORMATTED)
def test_formatting_stays_as_it_was_written(text):
    assert safe_markdown(text) == text


@pytest.mark.parametrize("text", HARMFUL)
def test_what_could_load_or_run_shows_as_text_beside_the_formatting(text):
    safe = safe_markdown(f"**Bold**\n\n{text}")
    assert not list(harm_in(safe))
    assert "<strong>Bold</strong>" in render(safe)
    assert shown(safe) == f"Bold\n{text}"


def test_each_cell_of_a_table_is_judged_for_itself():
    safe = safe_markdown("> | `<a>` | <b> |\n> |-|-|\n> | `<c>` \\| <d> | `<e>` |")
    assert safe == "> | `<a>` | &lt;b> |\n> |-|-|\n> | `<c>` \\| &lt;d> | `<e>` |"


def test_a_bare_address_cannot_take_in_the_mark_that_makes_a_tag_harmless():
    assert safe_markdown("http://a.example/`<b>`") == "http://a.example/ `<b>`"
    assert safe_markdown("http://a.example/\\<b>") == "http://a.example/&lt;b>"


def test_a_reference_leads_to_its_own_messages_source():
    texts = [f"See [it][1], [1] and [1][].\n\n[1]: https://{host}.example/(x) 'T'" for host in "ab"]
    assert render(safe_markdown(texts[0])) == render(texts[0])
    html = render("\n\n".join(map(safe_markdown, [*texts, "Only [1]."])))
    assert re.findall(r"https://(\w)", html) == list("aaabbb")


@pytest.mark.parametrize(
    ("text", "closed"),
    [("```python\nx = 1", "```python\nx = 1\n```"), ("~~~~\n~~~\n", "~~~~\n~~~\n~~~~"), ("- ```\n  x",) * 2],
)
def test_an_open_fence_is_closed(text, closed):
    assert safe_markdown(text) == closed


@pytest.mark.parametrize(
    "text", ["> " * 60 + "<b>", "<b>" * 70_000, "~~~a|b\n-|-"], ids=["deep", "long", "unclear"]
)
def test_what_is_too_much_to_judge_is_shown_as_code(text):
    assert safe_markdown(text) == f"```\n{text}\n```"


def test_a_program_without_a_fence_is_given_one():
    code = "# Doubles\ndef __mul__(a):\n    return a*2*1"
    assert safe_markdown(code) == f"```\n{code}\n```"


@pytest.mark.parametrize("seed", range(4))
def test_no_two_texts_do_harm_or_swallow_what_follows(seed):
    chance = random.Random(seed)
    for _ in range(250):
        texts = ["".join(chance.choices(PIECES, k=chance.randint(1, 12))) for _ in range(2)]
        file = "".join(f"{safe_markdown(text, chance.random() < 0.5)}\n\n## Next\n\n" for text in texts)
        assert not list(harm_in(file)), texts
        assert all(parser.render(file).count("<h2>Next</h2>") == 2 for parser in VIEWERS), texts


def test_a_download_keeps_formatting_and_lines_but_not_in_titles():
    cast = Cast(assistant=["Solution: **Costs {n}**\n\n| Item |\n|---|\n| Oak |\n\n```python\nx = {n}"])
    html = render(as_markdown(cast.run(role_play(assistant="*Joiner* <b>"))))
    assert html.partition("<h2>Result</h2>")[0].count("<td>Oak</td>") == 2
    assert "<strong>Costs 2</strong>" in html
    assert "of it.<br />\nInput: None" in html
    assert "<h2>4. *Joiner* &lt;b&gt; (AI assistant)</h2>" in html


def test_a_tools_output_is_not_read_as_markdown():
    def look_up() -> str:
        """Looks it up."""
        return "# 2*3*4\n```\n<b>"

    cast = Cast(assistant=['{"action": "look_up", "action_input": {}}', "Found."])
    html = render(as_markdown(cast.run(ToolUseSpec(task="Look.", own_tools=[look_up]))))
    assert "<pre><code>{}\n# 2*3*4\n```\n&lt;b&gt;\n</code></pre>" in html
