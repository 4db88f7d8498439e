"""A script for a child process: runs one program in the image, and holds it to its limits.

It tells the parent how things stand through files beside the scratch folder, out of the program's reach.
"""

import json
import os
import shutil
import stat
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

# The exit status, the name of the limit that was hit, and the tests' report.
Ending = tuple[int | None, str, str]

SCRATCH = Path("scratch")
WASM_STACK_BYTES = 2 * 2**20
WATCH_SECONDS = 0.02


def end_with_parent() -> None:
    """Waits for the parent's pipe to close, and then removes the folder and exits."""
    os.read(0, 1)
    try:
        shutil.rmtree(Path.cwd(), ignore_errors=True)
    finally:
        os._exit(1)


def load(request: dict[str, Any]) -> Callable[[], Ending]:
    """Loads the image with its limits, and returns a function that runs the program in it."""
    from wasmtime import Config, Engine, ExitTrap, Store, WasiConfig, WasmtimeError
    from wasmtime.component import Component, Linker

    config = Config()
    config.max_wasm_stack = WASM_STACK_BYTES
    engine = Engine(config)
    # WASI grants nothing that is not named here: no network, no environment, no other folder.
    wasi = WasiConfig()
    wasi.inherit_stdout()
    wasi.inherit_stderr()
    wasi.preopen_dir(str(SCRATCH), "/tmp")
    store = Store(engine)
    store.set_wasi(wasi)
    store.set_limits(memory_size=request["memory"])
    linker = Linker(engine)
    linker.add_wasip2()
    try:
        component = Component.deserialize_file(engine, request["image"])
    except WasmtimeError:
        Path("unfit").touch()
        raise
    run = linker.instantiate(store, component).get_func(store, "run")
    assert run

    def program() -> Ending:
        """Runs the code, and returns its exit status, the limit that it hit or "crash", and its report."""
        try:
            status, limit, report = run(store, request["code"], request["path"], request["suite"])
        except ExitTrap as request_to_exit:
            return request_to_exit.code, "", ""
        except WasmtimeError as trap:
            return None, "recursion" if "call stack exhausted" in str(trap) else "crash", ""
        return status, limit if limit in ("memory", "recursion", "disk") else "", report

    return program


def cap_files(request: dict[str, Any]) -> None:
    """Sets the system's limits on file size and open files, which hold between checks of the folder."""
    if sys.platform != "win32":
        import resource

        caps = {resource.RLIMIT_FSIZE: request["disk"] + 1, resource.RLIMIT_NOFILE: request["files"]}
        for kind, cap in {**caps, resource.RLIMIT_CORE: 0}.items():
            with suppress(ValueError):  # The system's own limit is lower already.
                resource.setrlimit(kind, (cap, cap))


def deleted_but_open_bytes(descriptors: int) -> int:
    """Returns the size of the temporary files, which take up room without showing in any folder."""
    total = 0
    for descriptor in range(3, descriptors):
        with suppress(OSError):
            status = os.fstat(descriptor)
            if stat.S_ISREG(status.st_mode) and status.st_nlink == 0:
                total += status.st_size
    return total


def disk_limit_passed(request: dict[str, Any]) -> str:
    """Returns "disk" or "files" if the scratch folder is over that limit, and otherwise nothing."""
    size, count, folders = deleted_but_open_bytes(request["files"]), 0, [SCRATCH]
    while folders:
        try:
            entries = list(folders.pop().iterdir())
            count += len(entries)
            for entry in entries:
                with suppress(FileNotFoundError):
                    status = entry.lstat()
                    if stat.S_ISDIR(status.st_mode):
                        folders.append(entry)
                    else:
                        size += status.st_size
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            continue  # The program is deleting it.
        except OSError:
            return "files"  # Nested too deeply, or too many are open, for it to be measured.
        if count > request["files"]:
            return "files"
    return "disk" if size > request["disk"] else ""


def finish(exit_code: int | None, limit: str, report: str, seconds: float) -> NoReturn:
    """Writes how the program ended to the file "ending" for the parent, and exits at once."""
    Path("ending").write_text(json.dumps([exit_code, limit, report, seconds]))
    os._exit(0)


def main() -> None:
    """Runs the program in request.json on a thread, until it ends or passes its time or disk limit."""
    threading.Thread(target=end_with_parent, daemon=True).start()
    request = json.loads(Path("request.json").read_bytes())
    sys.path += request["packages"]
    program = load(request)
    cap_files(request)

    endings: list[Ending] = []
    threading.stack_size(WASM_STACK_BYTES + 4 * 2**20)
    worker = threading.Thread(target=lambda: endings.append(program()), daemon=True)
    Path("started").touch()
    start = time.monotonic()
    worker.start()
    while True:
        worker.join(WATCH_SECONDS)
        seconds, running = time.monotonic() - start, worker.is_alive()
        if limit := disk_limit_passed(request):
            finish(None, limit, "", seconds)
        if not running:
            finish(*(endings[0] if endings else (None, "crash", "")), seconds)
        if seconds >= request["timeout"]:
            finish(None, "time", "", seconds)


if __name__ == "__main__":
    main()
