import os
import threading

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.app import chromium, running_app
from tests.support.scripted import INSTRUCTION, SOLUTION
from tests.support.server import ScriptedServer

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            launched = chromium(playwright)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("Chromium is not installed")
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def shared_server():
    with ScriptedServer() as scripted:
        threading.Thread(target=scripted.serve_forever, daemon=True).start()
        yield scripted
        scripted.shutdown()


@pytest.fixture
def server(shared_server):
    """One model, "main", plays every part. A test sets `parts`, by words of each one's system prompt."""
    shared_server.requests.clear()
    parts = shared_server.parts = {
        "loose idea": "File the return of a bakery.",
        "You are directing": INSTRUCTION,
        "they direct the work": SOLUTION,
        "final answer": "The whole answer.\n```python\nprint(1)\n```",
    }

    def reply(request):
        found = next(reply for words, reply in parts.items() if words in request["messages"][0]["content"])
        return found(request) if callable(found) else found

    shared_server.script = {"main": [reply]}
    return shared_server


@pytest.fixture(scope="package")
def app(tmp_path_factory, shared_server):
    settings = {"CAMEL_MODEL": "openai:main", "OPENAI_BASE_URL": shared_server.url}
    with running_app(tmp_path_factory.mktemp("app"), **settings) as url:
        yield url


@pytest.fixture
def page(browser, app):
    context = browser.new_context(base_url=app, viewport={"width": 1280, "height": 1000})
    strays = []
    context.on(
        "request",
        lambda request: request.url.startswith((app, "blob:", "data:")) or strays.append(request.url),
    )
    opened = context.new_page()
    opened.on("pageerror", lambda error: strays.append(error))
    yield opened
    context.close()
    assert strays == []
