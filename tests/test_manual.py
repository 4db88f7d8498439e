"""Runs the commands of the manual, a page at a time, and checks that each ends as the page says.

To write an example:

- A `sh` block holds commands. In a `console` block each begins with `$ ` and is followed by its output.
- A command exits with 0, unless its comment says "exits with N".
- Output must appear as shown, in order, and `[...]` stands for anything. Since the model here is a script,
  only the lines that tell the ending are compared where a command calls it.
- An id that the output shows stands for the real one from then on. `ID` and `BATCH` are the latest ones.
- A block is written to a file if the paragraph before it ends with: as `NAME`:
"""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from camel_core.cli import main
from camel_core.cli.arguments import parse
from camel_core.log.wording import ENDINGS
from tests.providers.conftest import (  # noqa: F401
    addresses,
    no_certificates,
    no_login,
    service,
    service_account,
    stand_in,
)
from tests.support.command import ROOT
from tests.support.manual_model import reply

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# The `openai:` models that the pages name, after the default. Its name asks for small steps.
MODELS = ["SmolLM3-3B", "gpt-6-luna", "main", "small", "large", "support"]
# The address that the pages give for a server of your own.
SERVER = "http://127.0.0.1:8000/v1"
# Commands that are not run, since they install something or start another program's server.
NOT_RUN = (
    "pip install ",
    "pip wheel ",
    "python3 bootstrap.py test",
    "python -c import camel_core, shutil; shutil.copytree(",
    "source .venv/bin/activate",
    "streamlit run app.py",
    "gcloud auth ",
    "caddy reverse-proxy ",
    "dask scheduler ",
    "dask worker ",
    "vllm serve ",
)
OTHER_PROGRAMS = {"python": sys.executable, "git": "git"}

AN_ID = r"\b[0-9a-f]{9,10}\b"
# Such as "2026-03-01 09:30", and "412 tokens in (380 cached), 96 out · 3.2 s".
VARYING = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d|[\d,]+ tokens in.*")
HEADLINES = tuple(f"{name}." for name in [*ENDINGS.values(), "Finished, unchecked"])
# Such as "2. [unmet] The bot apologises.", "Checklist: 1 met, …" and "Run 978fa40036 · …".
OUTCOME = re.compile(
    r"(\d+\. )?\[(met|unmet|unchecked)\] |\d+ met, |Checklist: |Files: |Run |To go on|To add or"
    r"|Over \d|For the figures"
)


@dataclass
class Command:
    line: str
    output: list[str] = field(default_factory=list)

    @property
    def exit_code(self):
        return int(self.line.partition("exits with ")[2] or 0)


@dataclass
class File:
    name: str
    text: str


def steps_of(page):
    """Returns a page's commands and files in order."""
    steps, paragraph = [], ""
    for token in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if token.type == "inline":
            paragraph = token.content
        if token.type != "fence":
            continue
        assert token.info not in ("", "bash", "shell"), f"Mark this as sh, console or text: {token.content}"
        if named := re.search(r"\bas `([^`]+)`:$", paragraph):
            steps.append(File(named[1], token.content))
        elif token.info in ("sh", "console"):
            for line in token.content.replace("\\\n", "").splitlines():
                if token.info == "sh" or line.startswith("$ "):
                    steps.append(Command(line.removeprefix("$ ")))
                elif line.strip():
                    steps[-1].output.append(line)
        paragraph = ""
    return steps


def camel_studio(*arguments):
    """Returns the command's exit code, and all that a terminal would show."""
    screen = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with redirect_stdout(screen), redirect_stderr(screen):
        try:
            code = main(list(arguments))
        except SystemExit as exit:
            code = exit.code
    return code, screen.buffer.getvalue().decode()


def stored(kind):
    """Lists the runs or the batches, the latest first."""
    return json.loads(camel_studio(kind, "--json")[1])


def can_only_be_parsed(arguments):
    """Whether the command starts the web app, loads a real model or needs a cluster."""
    if "--help" in arguments:
        return False
    parsed = parse(arguments)
    is_local = (getattr(parsed, "model", None) or "").startswith("local:")
    return parsed.handler == "serve.ui" or is_local or "--scheduler" in arguments


def lines_about_the_ending(output):
    lines = []
    for line in output:
        if line.startswith(HEADLINES):
            lines.append(f"{line.partition('.')[0]}.[...]")
        elif OUTCOME.match(line):
            lines.append(line)
    return lines


class Terminal:
    """Types one page's commands, and holds what they print against the page."""

    def __init__(self, server, monkeypatch):
        self.server, self.monkeypatch = server, monkeypatch
        self.real_ids = {}

    def type(self, command):
        words = shlex.split(command.line, comments=True)
        if words[0] == "export":
            for setting in words[1:]:
                self.monkeypatch.setenv(*setting.split("=", 1))
            return
        while "=" in words[0]:  # a variable for this command alone
            del words[0]
        if " ".join(words).startswith(NOT_RUN):
            return
        if words[:2] == ["python3", "bootstrap.py"]:  # it installs, and passes its arguments on
            parse(words[2:])
        elif words[0] == "camel-studio":
            self.run(command, [self.real_word(word) for word in words[1:]])
        else:
            assert words[0] in OTHER_PROGRAMS, f"This is neither run nor named in NOT_RUN: {command.line}"
            subprocess.run([OTHER_PROGRAMS[words[0]], *words[1:]], check=True)

    def real_word(self, word):
        if word in ("ID", "BATCH"):
            return stored("runs" if word == "ID" else "batches")[0]["id"]
        return self.real_ids.get(word, word).replace(SERVER, self.server.url)

    def run(self, command, arguments):
        if can_only_be_parsed(arguments):
            return
        requests_before = len(self.server.requests)
        code, printed = camel_studio(*arguments)
        problem = f"$ {command.line}\n{printed}"
        assert code == command.exit_code, problem
        called_a_model = len(self.server.requests) > requests_before
        if not command.output and "resume" not in arguments:  # a new run, which is promised to go well
            assert not re.search(r"(?m)^(Incomplete|No progress|The roles flipped)\.", printed), problem
        unread = iter(printed.splitlines())
        for shown in lines_about_the_ending(command.output) if called_a_model else command.output:
            if shown != "[...]":
                assert any(self.matches(shown, line) for line in unread), f"{shown!r} is not in:\n{problem}"

    def matches(self, shown, line):
        """Whether a printed line is the one that the page shows. If so, their ids are paired."""
        pattern = re.escape(" ".join(VARYING.sub("[...]", shown).split())).replace(re.escape("[...]"), ".*")
        found = re.fullmatch(re.sub(AN_ID, "([0-9a-f]{9,10})", pattern), " ".join(line.split()))
        if not found:
            return False
        pairs = dict(zip(re.findall(AN_ID, shown), found.groups(), strict=True))
        if any(self.real_ids.get(shown_id, real_id) != real_id for shown_id, real_id in pairs.items()):
            return False
        self.real_ids |= pairs
        return True


@pytest.fixture
def terminal(server, monkeypatch):
    shutil.copytree(ROOT / "samples", "samples")
    server.script = {name: [reply] for name in MODELS}
    monkeypatch.setenv("CAMEL_MODEL", f"openai:{MODELS[0]}")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    return Terminal(server, monkeypatch)


@pytest.mark.usefixtures("service")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_end_as_it_says(page, terminal):
    for step in steps_of(page):
        if isinstance(step, File):
            Path(step.name).parent.mkdir(exist_ok=True)
            Path(step.name).write_text(step.text, encoding="utf-8")
        else:
            terminal.type(step)


@pytest.mark.parametrize(
    "command",
    [
        Command("curl example.org"),
        Command("camel-studio runs --newest"),
        Command("camel-studio ui --prot 80"),
        Command("camel-studio read gone.pdf"),
        Command("camel-studio runs", ["Three runs."]),
        Command("camel-studio tools 'What is 17 * 23?'", ["Incomplete. Nothing was done."]),
    ],
    ids=lambda command: command.line,
)
def test_a_wrong_example_is_caught(command, terminal):
    with pytest.raises((AssertionError, SystemExit)):
        terminal.type(command)


def test_every_option_is_in_the_manual():
    manual = " ".join(page.read_text(encoding="utf-8") for page in PAGES if page.name != "CHANGELOG.md")
    commands = re.findall(r"(?m)^    (\w+)  ", camel_studio("--help")[1])
    helps = " ".join(camel_studio(command, "--help")[1] for command in commands)
    assert "--turns" in helps
    assert set(re.findall(r"--[a-z][a-z-]+\b", helps)) - set(re.findall(r"--[a-z-]+", manual)) == set()
