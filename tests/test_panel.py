"""The panel's HTML, and the presets that bring samples."""

import re
from html import unescape

from camel_core.log import events as log
from camel_core.log.result import literal
from camel_core.log.specs import RolePlaySpec
from camel_core.log.transcript import Transcript
from pages.run.file_views import SHOWN_CHARACTERS
from pages.run.panel import panel
from pages.shell.labels import changeable_settings

SPEC = RolePlaySpec(assistant="A", user="B", task="Say.")
REQUIRED = log.Required(items=[log.Requirement(text="Why?", kind="question")])


def test_the_result_shows_escaped_words_as_they_were_written():
    words, code = r"2*3 <b> a|b _x_ `y` C:\z [1]", r"re.split('\[', a)"
    check = log.Check(source="quote", passed=None, lines=[], citations=[log.Citation(file="f", quote="q")])
    section = f"**{literal(words)}**\n\n```\n{code}\n```"
    verdict = log.Verdict(item=0, check=check, section=section, remark=words)
    html = panel(Transcript("r", SPEC, [REQUIRED, verdict]))["html"].partition('id="checklist"')[0]
    shown = [unescape(re.search(f"<{tag}>([^<]*)</{tag}>", html)[1]) for tag in ("strong", "em", "code")]
    assert shown == [words, words, code + "\n"]
    assert html.count('class="cite"') == 1


def test_a_long_file_is_cut_only_for_show():
    text = "x" * SHOWN_CHARACTERS + "the end"
    made = panel(Transcript("r", SPEC, [log.FileWritten(path="a.txt", text=text)]))
    assert "the end" not in made["html"]
    assert "Only the first" in made["html"]
    assert list(made["texts"].values()) == [text]


def test_a_line_break_in_a_cell_of_a_table_is_kept():
    text = 'name,address\r\nAda,"1 Mill Lane\nLeeds"\r\nBo,a\u2028b\r\n'
    html = panel(Transcript("r", SPEC, [log.FileWritten(path="a.csv", text=text)]))["html"]
    assert re.findall("<td>([^<]*)</td>", html) == ["Ada", "1 Mill Lane\nLeeds", "Bo", "a\u2028b"]


def test_a_seed_of_zero_is_listed_among_the_settings():
    assert "Seed" not in dict(changeable_settings(SPEC))
    assert dict(changeable_settings(SPEC.but(models=SPEC.models.but(seed=0))))["Seed"] == "0"
