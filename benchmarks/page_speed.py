"""The page in Chromium: its first drawing, a token's way to the screen, and many tabs at once.

`--only start` measures the first page alone.
"""

import re
import statistics
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.common import print_table
from benchmarks.processes import chromium, free_port, instant_server, serving
from camel_core.settings import app_folder
from camel_core.store.runs import Store

OURS = app_folder() / "app.py"
PARTS = ["start", "tokens", "tabs"]
# Notes how late each word appears, whether the text ever shrinks, and where the page is scrolled to.
WATCH = """() => new Promise((done) => {
  const roots = [...document.querySelectorAll("*")].map((node) => node.shadowRoot);
  const root = roots.find((shadow) => shadow?.querySelector(".bubble"));
  const scroller = document.querySelector("[data-testid=stMain]");
  scroller.scrollTop = 0;
  const seen = new Set(), delays = [];
  let flickers = 0, first = true;
  const timer = setInterval(() => {
    const last = [...root.querySelectorAll(".bubble")].at(-1);
    const words = last?.textContent.match(/sent\\d+ms/g) ?? [];
    if (words.length < seen.size) flickers++;
    for (const word of words.filter((word) => !seen.has(word))) {
      seen.add(word);
      if (!first) delays.push(Date.now() - Number(word.slice(4, -2)));
    }
    first = false;
    if (root.querySelector(".ending")) {
      clearInterval(timer);
      done({ delays, flickers, moved: scroller.scrollTop });
    }
  }, 15);
})"""


@contextmanager
def app(script: Path, **settings: str) -> Iterator[tuple[str, Path]]:
    """Serves a Streamlit script with an empty store, and yields its address and the store's folder."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    flags = [
        f"--server.port={port}",
        "--server.address=127.0.0.1",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
    ]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        serving(
            [sys.executable, "-m", "streamlit", "run", str(script), *flags],
            f"{url}/_stcore/health",
            CAMEL_HOME=home,
            OLLAMA_HOST=url,  # not the developer's own
            **settings,
        ),
    ):
        yield url, Path(home)


def seconds_to_first_page(browser: Browser, script: Path) -> tuple[float, float]:
    """Returns the seconds from starting the server to a heading on the screen, and its CPU seconds."""
    with browser.new_page() as page:
        started = time.perf_counter()
        with app(script) as (url, _):
            page.goto(url)
            page.get_by_role("heading").wait_for()
            seconds = time.perf_counter() - started
            server = next(child for child in psutil.Process().children() if str(script) in child.cmdline())
            cpu = server.cpu_times()
            return seconds, cpu.user + cpu.system


def prepare(page: Page, url: str, number: int, turns: int) -> Page:
    """Opens the app, and fills in the sidebar for a plain role-play with a numbered task."""
    page.set_default_timeout(180_000)
    page.goto(url)
    page.get_by_label("Task", exact=True).fill(f"Build desk number {number}.")
    page.get_by_role("spinbutton", name="Turn limit").fill(str(turns))
    page.get_by_text("How they work").click()
    for option in ("Make the task specific first", "Write up one final answer"):
        if page.get_by_role("switch", name=option).is_checked():  # an earlier tab may have cleared it
            page.get_by_text(option, exact=True).click()
    return page


def token_to_screen(browser: Browser, url: str, message: int) -> list[str]:
    """Measures how long a streamed word takes to appear, in a run that reaches this message."""
    with browser.new_page() as page:
        prepare(page, url, message // 2, message // 2).get_by_role("button", name="Start").click()
        page.locator(".writing", has_text="sent1").wait_for()
        seen = page.evaluate(WATCH)
    delays = sorted(seen["delays"])
    figures = f"median {statistics.median(delays):.0f} ms, 95% within {delays[len(delays) * 95 // 100]} ms"
    return [
        f"A token's way to the screen, at message {message}",
        figures,
        f"{seen['flickers']} flickers, scrolled by {seen['moved']} px",
    ]


def tabs(browser: Browser, url: str, home: Path, count: int) -> list[str]:
    """Measures a click while `count` tabs stream, and checks that each shows only its own run."""
    turns = 8 if count > 1 else 2
    before = len(Store(home).summaries())
    with browser.new_context() as context:
        pages = [prepare(context.new_page(), url, number, turns) for number in range(count)]
        for page in pages:
            page.get_by_role("button", name="Start").dispatch_event("click")
        pages[-1].locator(".writing").wait_for()
        waits, running = [], len(Store(home).summaries("claim IS NOT NULL"))
        for page in (pages * 5)[-5:]:
            # This click needs the server: it decides whether the fields for code are shown.
            is_code = page.get_by_label("Programming language").count() > 0
            started = time.perf_counter()
            page.get_by_text("General" if is_code else "Code", exact=True).dispatch_event("click")
            page.wait_for_function(
                f"() => document.body.textContent.includes('Programming language') != {str(is_code).lower()}",
                polling=20,
            )
            waits.append(time.perf_counter() - started)
        good = 0
        for number, page in enumerate(pages):
            page.locator(".ending").wait_for()
            messages, _, _ = page.locator(".transcript").inner_text().partition("\nResult\n")
            tags = re.findall(r"tab(\d+)tab", messages)
            good += tags == [str(number)] * 100 * turns
    assert len(Store(home).summaries()) == before + count
    return [
        f"A click with {running} of {count} tabs streaming",
        f"median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s",
        f"{good} of {count} complete and unmixed",
    ]


def first_page(browser: Browser, repeats: int) -> Iterator[list[str]]:
    """Measures cold starts of the app and of an empty one, in turn. CPU time varies less under load."""
    ours, bare = [], []
    with tempfile.TemporaryDirectory() as folder:
        empty = Path(folder, "empty.py")
        empty.write_text("import streamlit as st\nst.title('Empty')\n")
        for _ in range(repeats):
            ours.append(seconds_to_first_page(browser, OURS))
            bare.append(seconds_to_first_page(browser, empty))
    for index, title in enumerate(["The first page, from a cold start", "The server's CPU time for it"]):
        seconds = statistics.median(times[index] for times in ours)
        baseline = statistics.median(times[index] for times in bare)
        yield [title, f"{seconds:.2f} s", f"an empty app {baseline:.2f} s: {seconds / baseline:.2f} times"]


def measure(browser: Browser, arguments: Namespace) -> Iterator[list[str]]:
    """Yields the table's rows for the parts that were asked for."""
    if "start" in arguments.only:
        yield from first_page(browser, arguments.repeats)
    if "tokens" in arguments.only:
        with (
            instant_server() as server,
            app(OURS, CAMEL_MODEL="openai:slow", OPENAI_BASE_URL=server) as (url, _),
        ):
            for message in (4, 400):
                yield token_to_screen(browser, url, message)
    if "tabs" in arguments.only:
        with (
            instant_server() as server,
            app(OURS, CAMEL_MODEL="openai:tagged", OPENAI_BASE_URL=server) as (url, home),
        ):
            for count in (1, arguments.tabs):
                yield tabs(browser, url, home, count)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--tabs", type=int, default=20)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with sync_playwright() as playwright:
        print_table(["Work", "Figure", "Beside it"], measure(chromium(playwright), arguments))


if __name__ == "__main__":
    main()
