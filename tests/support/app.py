"""The web app in a process of its own, and Chromium to look at it."""

import os
import shutil
import socket
import subprocess
import urllib.request
from contextlib import contextmanager

from bootstrap import BROWSERS
from tests.support.command import spawn, wait_until

# Chromium's own background traffic is turned off, and it can resolve no name but ours.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def chromium(playwright):
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    return playwright.chromium.launch(executable_path=found, args=FLAGS)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def answers(url):
    try:
        with urllib.request.urlopen(f"{url}/_stcore/health", timeout=2):
            return True
    except OSError:
        return False


@contextmanager
def running_app(folder, port=None, **environment):
    port = port or free_port()
    url = f"http://127.0.0.1:{port}"
    blank = {name: "" for name in os.environ if name.startswith("CAMEL_") and name != "CAMEL_CACHE"}
    variables = {
        **blank,
        "CAMEL_HOME": str(folder / "home"),
        "OLLAMA_HOST": url,  # not the developer's own
        "STREAMLIT_SERVER_HEADLESS": "true",
        **environment,
    }
    log = folder / "app.log"
    with log.open("a") as output:
        process = spawn(
            "ui",
            "--port",
            str(port),
            environment=variables,
            cwd=folder,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        wait_until(lambda: answers(url) or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield url
    finally:
        process.kill()
        process.wait()
    assert "Traceback" not in log.read_text(), log.read_text()
