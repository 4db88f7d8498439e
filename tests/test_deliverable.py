"""What a run made, as Markdown, Word and zip, and in every view of its transcript."""

import io
import zipfile
from argparse import Namespace

import pytest
from docx import Document

from camel_core.cli.terminal import Streaming, report
from camel_core.errors import InputError
from camel_core.exchange.archive import as_zip
from camel_core.exchange.deliverables import as_docx
from camel_core.exchange.formats import FORMATS, as_result
from camel_core.log import events as log
from camel_core.log.attachments import Attachment
from camel_core.log.transcript import Transcript
from tests.support.scripted import role_play

SOURCE = log.Citation(file="lease.txt", where="Rent", quote="Rent is 900 a month.")
MET = log.Check(
    text="What is the rent?", source="quote", passed=True, lines=["It is quoted."], citations=[SOURCE]
)
UNMET = log.Check(text="Sum <b>it</b>.", source="tests", passed=False, lines=["1 test failed.", "It gave 7."])
WORK = [
    log.Required(items=[log.Requirement(text=check.text, kind="work") for check in (MET, UNMET)]),
    log.Message(speaker="assistant", role="Joiner", text="Here."),
    log.Verdict(item=0, check=MET, section="**What is the rent?**\n900."),
    log.FileWritten(path="src/add.py", text="total = 7\n"),
    log.FileWritten(path="Result.md", text="The agent's own.\n"),
    log.Verdict(item=1, check=UNMET, settled=False),
]
STOPPED = log.Halted(reason="stopped", detail="You stopped it.")


def ended(result="It is 900. [1]"):
    return log.Ended(reason="incomplete", detail="One is unmet.", result=result, checks=[MET, UNMET])


def run(*events):
    spec = role_play(files=[Attachment.of("lease.txt", b"Rent is 900 a month.")])
    return Transcript("0123456789", spec, [event.but(seq=seq) for seq, event in enumerate(events)])


def document(result):
    return Document(io.BytesIO(as_docx(run(ended(result)))))


def test_word_keeps_the_structure():
    made = document(
        "# Plan\n\nA **firm** *offer* of `x`.\nNext line.\n\n- one\n  - inner\n\n3. third\n4. fourth\n\n"
        "> Said so.\n\n```python\nif x:\n    y()\n```\n\n| Wood | Cost |\n|---|---|\n| Oak | |\n"
    )
    assert [(one.style.name, one.text) for one in made.paragraphs if one.text] == [
        ("Heading 1", "Plan"),
        ("Normal", "A firm offer of x.\nNext line."),
        ("List Bullet", "one"),
        ("List Bullet 2", "inner"),
        ("List Number", "third"),
        ("List Number", "fourth"),
        ("Quote", "Said so."),
        ("Code", "if x:\n    y()"),
    ]
    assert [part.text for part in made.paragraphs[1].runs if part.bold] == ["firm"]
    assert [[cell.text for cell in row.cells] for row in made.tables[0].rows] == [
        ["Wood", "Cost"],
        ["Oak", ""],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Call __init__ for 2*3*4.",
        "<script>go()</script> & <w:p/>",
        "[1]: lease.txt",
        "| a |\n|---|\n| b | extra |",
    ],
)
def test_word_loses_no_text(text):
    assert document(text).paragraphs[0].text == text


def test_word_holds_no_control_character_and_nothing_remote():
    made = document("a\x00b\x1b\uffff ![logo](http://example.test/a.png) [site](http://example.test)")
    assert made.paragraphs[0].text.startswith("a\ufffdb\ufffd\ufffd")
    assert made.paragraphs[0].text.endswith("![logo](http://example.test/a.png) site")
    assert [link.reltype[-9:] for link in made.part.rels.values() if link.is_external] == ["hyperlink"]


def test_the_zip_has_everything_and_no_two_names_clash():
    archive = zipfile.ZipFile(io.BytesIO(as_zip(run(*WORK, ended()))))
    assert archive.namelist() == ["src/add.py", "Result.md", "_result.md", "checklist.md", "transcript.md"]
    assert (archive.read("src/add.py"), archive.read("_result.md")) == (b"total = 7\n", b"It is 900. [1]\n")
    checklist = archive.read("checklist.md").decode()
    assert all(words in checklist for words in ("1 met, 1 unmet", "It gave 7.", SOURCE.quote))


def test_no_name_leaves_the_zip():
    with pytest.raises(InputError, match="out of the workspace"):
        as_zip(run(log.FileWritten(path="../up.py", text="")))


def test_a_stopped_run_gives_its_result_so_far():
    result = as_result(run(*WORK, STOPPED))
    assert result.startswith("**Unfinished:** the work is over on 1 of 2 items.")
    assert "900. [1]" in result and "**Sources**\n\n1. lease.txt, Rent" in result


@pytest.mark.parametrize("name", ["md", "html", "txt"])
def test_transcripts_show_the_work(name):
    text = FORMATS[name].write(run(*WORK, ended()))
    for words in (
        "Attached: lease.txt", "Checklist of 2 items", "Item 1 is met. It is", "Wrote src/add.py (1 line).",
        ".”, is unmet. 1 test failed.", "Incomplete", "It gave 7.", SOURCE.quote, "total = 7",
    ):  # fmt: skip
        assert words in text
    assert name != "html" or "<b>" not in text


def test_another_speakers_progress_does_not_break_into_a_reply(capsys):
    watcher = Streaming(run().spec)
    watcher.text("user", "Renter", 0, "So", "")
    watcher.status("Investor is reading", 0.5)
    watcher.text("user", "Renter", 0, "So, yes.", "")
    assert tuple(capsys.readouterr()) == ("\nRenter\nSo, yes.", "")


def test_the_terminal_prints_a_tool_call_by_its_arguments_and_not_as_json(capsys):
    watcher, call = Streaming(run().spec), '{"action": "run_python", "action_input": {"code": "a = 1\\nb = 2"'
    for length in range(len(call)):
        watcher.text("assistant", "Joiner", 0, call[:length], "")
    arguments = {"code": "a = 1\nb = 2", "fast": True}
    watcher.event(log.ToolResult(tool="run_python", arguments=arguments, call=3, output="Done.", ok=True))
    assert capsys.readouterr().out == (
        "\nrun_python was given:\ncode:\na = 1\nb = 2\nfast: true\nrun_python gave:\nDone.\n"
    )
    watcher.event(log.Message(speaker="assistant", role="Joiner", text='{"action": "none"}'))
    assert capsys.readouterr().out == '\nJoiner\n{"action": "none"}\n'


def test_the_terminal_shows_the_work(capsys):
    transcript, watcher = run(*WORK, ended()), Streaming(run().spec)
    for event in transcript.events:
        watcher.event(event)
    assert report(transcript, Namespace(json=False)) == 0
    shown = capsys.readouterr().out
    for words in (
        "- What is the rent?",
        "Item 2, “Sum <b>it</b>.”, is unmet.",
        "Wrote src/add.py",
        "[unmet] Sum",
        "--out work.zip",
    ):
        assert words in shown


def test_the_command(cli, tmp_path):
    (tmp_path / "run.json").write_text(FORMATS["json"].write(run(*WORK, ended())))
    run_id = cli("import", "run.json").out.strip()
    assert cli("export", run_id, "--out", "a.docx").code == cli("export", run_id, "--out", "a.ZIP").code == 0
    assert Document("a.docx").paragraphs[0].text == "It is 900. [1]"
    assert "src/add.py" in zipfile.ZipFile("a.ZIP").namelist()
    assert "Add --out" in cli("export", run_id, "--format", "zip").err
    assert cli("export", run_id, "--format", "docx", "--out", "b.pdf").code == 2
    assert not (tmp_path / "b.pdf").exists()
