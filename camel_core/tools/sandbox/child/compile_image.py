"""A script for a child process: turns the guest's source into an image of machine code."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path


def end_builder_with_parent(builder: int) -> None:
    """Waits for the app to exit, and then kills the process with the id `builder`.

    This runs in a process of its own and not on a thread, since componentize-py holds the GIL.
    """
    os.read(0, 1)  # returns when the app's end of the pipe closes
    if sys.platform == "win32" or os.getppid() == builder:
        os.kill(builder, signal.SIGTERM)


def make_component() -> None:
    """Packs the guest's source and a Python interpreter into component.wasm."""
    from componentize_py import script

    # An empty virtual environment keeps componentize-py from looking for the user's packages.
    Path("empty/site-packages").mkdir(parents=True)
    os.environ["VIRTUAL_ENV"] = str(Path("empty").resolve())
    sys.argv[1:] = ["-q", "-d", "guest/sandbox.wit", "componentize", "-p", "guest", "sandbox_main"]
    sys.argv += ["-o", "component.wasm"]
    script()


def make_image() -> None:
    from wasmtime import Engine
    from wasmtime.component import Component

    with Path("image").open("wb") as image:
        image.write(Component.from_file(Engine(), "component.wasm").serialize())
        image.flush()
        os.fsync(image.fileno())


def build() -> None:
    """Makes the image, while a second process runs `end_builder_with_parent` on this one."""
    sys.path += json.loads(Path("request.json").read_bytes())["packages"]
    command = [sys.executable, "-I", "-S", __file__, str(os.getpid())]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as watcher:
        try:
            make_component()
            make_image()
        finally:
            watcher.kill()


if __name__ == "__main__":
    if sys.argv[1:]:
        end_builder_with_parent(int(sys.argv[1]))
    else:
        build()
