"""Servers on loopback and a browser, in processes of their own."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx
import psutil
from playwright.sync_api import Browser, Playwright

from bootstrap import BROWSERS


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serving(command: list[str], health: str, **environment: str) -> Iterator[None]:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env={**os.environ, **environment}, stdout=quiet, stderr=quiet) as process:
        try:
            while not _answers(health):
                if process.poll() is not None:
                    raise SystemExit(f"{command[0]} did not start.")
                time.sleep(0.02)
            yield
        finally:
            with suppress(psutil.NoSuchProcess):
                for child in psutil.Process(process.pid).children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
            process.kill()


def _answers(url: str) -> bool:
    with suppress(httpx.HTTPError):
        return httpx.get(url, verify=False).is_success
    return False


@contextmanager
def instant_server() -> Iterator[str]:
    port = free_port()
    url = f"http://127.0.0.1:{port}/v1"
    with serving([sys.executable, "-m", "benchmarks.instant_server", str(port)], url):
        yield url


def chromium(playwright: Playwright) -> Browser:
    """Start the machine's own Chromium, or else Playwright's."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    return playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
