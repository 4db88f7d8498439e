"""A new user's wait for the first page, from a fresh clone and with no cache."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.processes import chromium, free_port, serving
from camel_core.settings import app_folder


def first_page(folder: Path) -> float:
    from playwright.sync_api import sync_playwright

    clone, port = folder / "clone", free_port()
    subprocess.run(["git", "clone", "--quiet", app_folder(), clone], check=True)
    url, started = f"http://127.0.0.1:{port}", time.perf_counter()
    empty = {name: str(folder / name) for name in ("UV_CACHE_DIR", "PIP_CACHE_DIR", "CAMEL_HOME")}
    quiet = {"STREAMLIT_SERVER_HEADLESS": "true", "PYTHONPATH": "", "OLLAMA_HOST": url}
    command = [sys.executable, str(clone / "bootstrap.py"), "--port", str(port)]
    with serving(command, f"{url}/_stcore/health", **empty, **quiet), sync_playwright() as playwright:
        page = chromium(playwright).new_page()
        page.goto(url)
        page.get_by_role("button", name="Classic role-play").wait_for(timeout=120_000)
        return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        print(f"The first page after {first_page(Path(folder)):.0f} s")


if __name__ == "__main__":
    main()
