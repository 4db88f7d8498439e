import os
import threading

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from camel_core.store.runs import Store
from camel_core.store.saved import SavedItems
from tests.support.app import chromium, running_app
from tests.support.command import wait_until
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
def app_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("app")


@pytest.fixture(scope="package")
def app(app_folder, shared_server):
    settings = {"CAMEL_MODEL": "openai:main", "OPENAI_BASE_URL": shared_server.url}
    with running_app(app_folder, **settings) as url:
        yield url


@pytest.fixture
def store(app, app_folder):
    """The app's, with every sidebar as on a first visit and no run going."""
    opened = Store(app_folder / "home")
    for run in opened.running():
        opened.send_signal(run.id, "stop")
    wait_until(lambda: not opened.running())
    forms = SavedItems(opened, "form")
    for name in forms.items():
        forms.remove(name)
    return opened


@pytest.fixture
def page(browser, app, store):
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
