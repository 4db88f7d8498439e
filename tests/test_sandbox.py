import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import metadata

import psutil
import pytest
from filelock import FileLock

from camel_core.errors import InputError, Stopped, StudioError
from camel_core.tools import python
from camel_core.tools.sandbox import build, limits, prepare, run_python
from camel_core.tools.tool import ToolContext

MARK_AND_SLEEP = "import time\nprint('so far')\nopen('mark', 'w').close()\ntime.sleep(600)"


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """The folder in which each run's own folder is made."""
    folder = tmp_path / "runs"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CAMEL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "sandbox"


def last_line(outcome):
    return outcome.stderr.splitlines()[-1]


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def stop(*_):
    raise Stopped


def test_a_program_is_the_main_module_and_both_streams_are_kept():
    outcome = run_python("import sys\nprint(__name__, sys.argv, 'é🐪' * 5000)\nsys.stderr.write('note')")
    assert (outcome.stdout, outcome.stderr) == (f"__main__ ['main.py'] {'é🐪' * 5000}\n", "note")
    assert outcome.ok


@pytest.mark.parametrize(
    ("code", "status", "stderr"),
    [
        ("raise SystemExit", 0, ""),
        ("exit(3)", 3, ""),
        ("exit(256)", 1, ""),
        ("exit('why')", 1, "why\n"),
        ("import os; os._exit(1)", 1, ""),
    ],
)
def test_exit_status(code, status, stderr):
    outcome = run_python(code)
    assert (outcome.exit_code, outcome.stderr, outcome.ok) == (status, stderr, status == 0)


@pytest.mark.parametrize(
    ("code", "error"),
    [("def f():\n    input()\nf()", "EOFError"), ("x = 1\n    input()", "IndentationError")],
)
def test_a_traceback_shows_the_source_and_only_its_frames(code, error):
    outcome = run_python(code)
    assert outcome.exit_code == 1
    assert 'File "main.py", line 2' in outcome.stderr and "    input()\n" in outcome.stderr
    assert outcome.stderr.count("File ") == outcome.stderr.count('File "main.py"')
    assert last_line(outcome).startswith(error)


def test_the_standard_library_works():
    outcome = run_python("""
import asyncio, csv, dataclasses, datetime, decimal, fractions, hashlib, heapq, json, re, sqlite3
import statistics, time, typing, xml.etree.ElementTree

@dataclasses.dataclass
class Point:
    x: typing.Optional[int]

print(Point(1), datetime.datetime.strptime('3 May 2020', '%d %B %Y').month, decimal.Decimal(1) / 8)
print(hashlib.sha256(b'').hexdigest()[:4], 'é'.encode('cp1252'), statistics.mean([fractions.Fraction(1, 2)]))
print(asyncio.run(asyncio.sleep(0.01, 'awake')), time.process_time() >= 0)
""")
    assert outcome.stdout == "Point(x=1) 5 0.125\ne3b0 b'\\xe9' 1/2\nawake True\n", outcome.stderr


def test_unittest_and_doctest_find_the_programs_tests():
    outcome = run_python('''
import doctest, unittest

def two():
    """
    >>> two()
    2
    """
    return 2

class Two(unittest.TestCase):
    def test_it(self):
        self.assertEqual(two(), 3)

print(doctest.testmod())
unittest.main()
''')
    assert "failed=0, attempted=1" in outcome.stdout
    assert "self.assertEqual(two(), 3)" in outcome.stderr
    assert (outcome.exit_code, last_line(outcome)) == (1, "FAILED (failures=1)")


def test_runs_at_once_share_no_files_and_no_random_numbers(runs):
    code = "import os, random\nassert not os.listdir()\nopen('a', 'w').close()\nprint(random.random())"
    with ThreadPoolExecutor(3) as pool:
        outcomes = list(pool.map(run_python, [code] * 3))
    assert all(outcome.ok for outcome in outcomes)
    assert len({outcome.stdout for outcome in outcomes}) == 3
    assert not list(runs.iterdir())


def test_the_users_files_are_out_of_reach(tmp_path, runs):
    private = tmp_path / "private.txt"
    private.write_text("mine")
    outcome = run_python(f"""
for path in [{str(private)!r}, '../../../private.txt']:
    for mode in 'rw':
        try:
            open(path, mode)
        except OSError:
            print('refused')
""")
    assert outcome.stdout.split() == ["refused"] * 4
    assert private.read_text() == "mine"


def test_a_loopback_listener_is_out_of_reach():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        outcome = run_python(f"import socket\nsocket.socket().connect({listener.getsockname()})")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert last_line(outcome).startswith("PermissionError")


def test_neither_the_program_nor_its_process_gets_our_keys(monkeypatch, runs):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    names = set()

    def look_then_stop():
        if not list(runs.glob("*/scratch/mark")):
            return False
        for child in psutil.Process().children():
            with suppress(psutil.NoSuchProcess):  # an earlier test's, which has ended
                if any("run_image" in word for word in child.cmdline()):
                    names.update(["seen", *child.environ()])
        return True

    outcome = run_python(f"import os\nprint(list(os.environ))\n{MARK_AND_SLEEP}", stopped=look_then_stop)
    assert outcome.stdout.startswith("[]\n")
    assert "seen" in names and "OPENAI_API_KEY" not in names


def test_nothing_is_imported_from_the_working_folder(tmp_path, monkeypatch):
    for name in ("json", "wasmtime", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert run_python("import json").ok


@pytest.mark.parametrize("wait", ["while True: pass", "import time; time.sleep(600)"])
def test_a_time_out_keeps_what_was_printed(wait):
    outcome = run_python(f"print('step', end='')\n{wait}", timeout=1)
    assert (outcome.stdout, outcome.exit_code, outcome.timed_out, outcome.ok) == ("step", None, True, False)
    assert outcome.stderr == "The program was stopped at the time limit of 1 second.\n"


@pytest.mark.parametrize(
    ("limit", "code"),
    [
        ("memory", "bytearray(400 * 2**20)"),
        ("disk", "open('big', 'wb').write(bytes(20 * 2**20))"),
        ("disk", "for n in range(5): open(str(n), 'wb').write(bytes(4 * 2**20))"),
        (
            "disk",
            "import tempfile, time\nfiles = [tempfile.TemporaryFile() for _ in range(5)]\n"
            "for file in files: file.write(bytes(4 * 2**20))\ntime.sleep(600)",
        ),
        ("files", "for n in range(600): open(str(n), 'w').close()"),
        ("output", "while True: print('x' * 999)"),
        ("output", "import sys; sys.stderr.write('x' * 300_000)"),
        ("recursion", "def f(): g()\ndef g(): f()\nf()"),
        ("recursion", "import json; json.loads('[' * 100_000)"),
    ],
)
def test_a_limit_is_named_in_the_last_line(limit, code):
    outcome = run_python(code)
    assert last_line(outcome) == limits.sentence(limit, 10)
    assert not outcome.ok and not outcome.timed_out
    assert len(outcome.stdout) <= limits.OUTPUT_BYTES and len(outcome.stderr.splitlines()) < 100


def test_stopping_returns_what_there_is(runs):
    outcome = run_python(MARK_AND_SLEEP, 600, stopped=lambda: any(runs.glob("*/scratch/mark")))
    assert (outcome.stdout, outcome.exit_code, outcome.timed_out) == ("so far\n", None, False)
    assert not list(runs.iterdir())


def test_the_child_ends_and_tidies_up_when_its_parent_is_killed(runs):
    prepare()
    script = f"from camel_core.tools.sandbox import run_python; run_python({MARK_AND_SLEEP!r}, 600)"
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        try:
            assert eventually(lambda: any(runs.glob("*/scratch/mark")))
            child = psutil.Process(parent.pid).children(recursive=True)[-1]
        finally:
            parent.kill()

    def ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert eventually(ended)
    assert not list(runs.iterdir())


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_a_bad_time_limit_is_refused(timeout):
    with pytest.raises(InputError, match="above 0"):
        run_python("", timeout)


def test_a_stopped_build_leaves_nothing_behind(empty_cache):
    with pytest.raises(Stopped):
        prepare(stop)
    assert run_python("", stopped=lambda: True).exit_code is None
    assert {file.name for file in empty_cache.iterdir()} <= {"lock"}


def test_a_second_build_waits_for_the_first(empty_cache):
    empty_cache.mkdir(mode=0o700, parents=True)

    def stop_with(text, _):
        raise Stopped(text)

    with FileLock(empty_cache / "lock"), pytest.raises(Stopped, match="Waiting for another run"):
        prepare(stop_with)


def test_a_damaged_image_is_built_again(empty_cache):
    empty_cache.mkdir(mode=0o700, parents=True)
    image = empty_cache / f"python-{build._fingerprint()}.cwasm"
    image.write_bytes(b"damaged")
    with pytest.raises(Stopped):
        run_python("", progress=stop)
    assert not image.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has access lists, not modes")
def test_a_cache_that_others_can_write_to_is_refused(empty_cache):
    empty_cache.mkdir(parents=True)
    empty_cache.chmod(0o777)
    with pytest.raises(StudioError, match="Other users can write"):
        run_python("")


def test_a_missing_package_is_refused_with_the_cure(monkeypatch):
    def missing(name):
        raise metadata.PackageNotFoundError(name)

    build._fingerprint.cache_clear()
    monkeypatch.setattr(metadata, "version", missing)
    with pytest.raises(StudioError, match="pip install wasmtime"):
        run_python("")


@pytest.mark.parametrize("keyword", ["def", "async def"])
def test_a_file_that_a_test_writes_is_not_kept(keyword):
    code = f"def save(): return open('out.txt', 'w').write('a')\n{keyword} test_save(): assert save()"
    output = python.testing_tool(60).run({"code": code}, ToolContext())
    assert (output.text, output.files) == ("1 test ran and passed.", {})
