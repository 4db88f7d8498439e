"""What a newcomer is offered, and in what words."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from camel_core.exchange.documents import as_html_page
from camel_core.log.specs import RolePlaySpec
from camel_core.log.transcript import Transcript
from camel_core.log.wording import plain_name
from camel_core.models.available import available_models


@pytest.fixture
def ollama(monkeypatch):
    class Tags(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(server.body.encode())

    with HTTPServer(("127.0.0.1", 0), Tags) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()


def test_ollama_comes_before_a_key(ollama, monkeypatch):
    ollama.body = json.dumps({"models": [{"model": "nomic-embed-text"}, {"model": "wren:2b"}]})
    monkeypatch.setenv("ANTHROPIC_API_KEY", "secret")
    found = available_models()
    assert [name.partition(":")[0] for name in found] == ["ollama", "anthropic"]
    assert "ollama:wren:2b" in found
    assert "secret" not in str(found)


@pytest.mark.parametrize(
    ("key", "address"),
    [
        ("OPENAI_API_KEY", "OPENAI_BASE_URL"),
        ("OPENAI_API_KEY", "OPENAI_API_BASE"),
        ("ANTHROPIC_API_KEY", "ANTHROPIC_API_URL"),
        ("GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
    ],
)
def test_nothing_is_offered_on_a_guess(ollama, monkeypatch, key, address):
    ollama.body = "<html>Another program</html>"
    monkeypatch.setenv(key, "secret")
    monkeypatch.setenv(address, "http://127.0.0.1:1/v1")
    assert available_models() == {}


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ("WriteRequirements", "Write requirements"),
        ("git_log", "Git log"),
        ("fetchURL", "Fetch URL"),
        ("_", "_"),
    ],
)
def test_names_become_words(name, plain):
    assert plain_name(name) == plain


@pytest.mark.parametrize(
    ("task", "start"),
    [
        ("Plan a weekend in Rome on 200 euros.", 'lang="en" dir="ltr"'),
        ("Plane ein Wochenende in Rom für 200 Euro.", 'lang="de" dir="ltr"'),
        ("תכנן לי סוף שבוע ברומא עם Python", 'lang="he" dir="rtl"'),
        ("17 * 23", 'lang="en" dir="ltr"'),
    ],
)
def test_the_html_export_has_the_runs_language(task, start):
    assert f"<html {start}>" in as_html_page(Transcript("", RolePlaySpec(assistant="A", user="B", task=task)))


def test_help_lists_rare_options_last(cli):
    usual, rare = cli("play", "--help").out.split("less common options")
    assert ("--task TEXT" in usual, "--window" in usual, "--window" in rare) == (True, False, True)
