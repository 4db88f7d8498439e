"""A script for a child process: turns the guest's source into an image of machine code."""

import json
import os
import sys
import threading
from pathlib import Path


def end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


def make_component() -> None:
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


if __name__ == "__main__":
    threading.Thread(target=end_with_parent, daemon=True).start()
    sys.path += json.loads(Path("request.json").read_bytes())["packages"]
    make_component()
    make_image()
