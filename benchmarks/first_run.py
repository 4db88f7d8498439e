"""A new user's waits, with no cache: for the first page, and for llama.cpp beside its usual build."""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.common import SMALL_MODEL, print_table
from benchmarks.processes import free_port, serving
from camel_core.models.local.install import DEFINES, requirement
from camel_core.settings import app_folder

_WRITE = f"""
import time
from camel_core import chat_model
chat = chat_model("{SMALL_MODEL}")
chat.invoke("Hello.", max_tokens=1)
started = time.perf_counter()
reply = chat.invoke("Tell a very long story about bees.", temperature=0, max_tokens=128, fresh=True)
print(reply.usage_metadata["output_tokens"] / (time.perf_counter() - started))
"""


def first_page(folder: Path) -> float:
    from playwright.sync_api import sync_playwright

    clone, port = folder / "clone", free_port()
    subprocess.run(["git", "clone", "--quiet", app_folder(), clone], check=True)
    url, started = f"http://127.0.0.1:{port}", time.perf_counter()
    empty = {name: str(folder / name) for name in ("UV_CACHE_DIR", "PIP_CACHE_DIR", "CAMEL_HOME")}
    quiet = {"STREAMLIT_SERVER_HEADLESS": "true", "PYTHONPATH": "", "OLLAMA_HOST": url}
    command = [sys.executable, str(clone / "bootstrap.py"), "--port", str(port)]
    with serving(command, f"{url}/_stcore/health", **empty, **quiet), sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        ).new_page()
        page.goto(url)
        page.get_by_role("button", name="Classic role-play").wait_for(timeout=120_000)
        return time.perf_counter() - started


def build(target: Path, defines: str) -> float:
    """In minutes of CPU time."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-cache-dir",
        "--no-deps",
        f"--target={target}",
    ]
    subprocess.run([*command, requirement()], env={**os.environ, "SKBUILD_CMAKE_DEFINE": defines}, check=True)
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / 60


def tokens_a_second(target: Path) -> float:
    variables = {**os.environ, "PYTHONPATH": str(target)}
    return float(subprocess.check_output([sys.executable, "-c", _WRITE], env=variables))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["page", "build"])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        if parser.parse_args().part == "page":
            print(f"The first page after {first_page(Path(name)):.0f} s")
            return
        builds = {Path(name, "shortened"): DEFINES, Path(name, "usual"): "LLAVA_BUILD=OFF"}
        minutes = [build(*one) for one in builds.items()]
        rates = zip(*([tokens_a_second(target) for target in builds] for _ in range(5)), strict=True)
        rows = zip(builds, minutes, map(statistics.median, rates), strict=True)
        print_table(
            ["Build", "CPU-minutes", "Tokens a second"],
            [[target.name, f"{spent:.1f}", f"{rate:.1f}"] for target, spent, rate in rows],
        )


if __name__ == "__main__":
    main()
