"""A package index on loopback, and an empty environment that knows only that one."""

import functools
import os
import shutil
import threading
import venv
import zipfile
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pip


def publish(index, name, version, module, source):
    (folder := index / name).mkdir(parents=True, exist_ok=True)
    stem = f"{name.replace('-', '_')}-{version}"
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{module}.py", source)
        wheel.writestr(
            f"{stem}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"
        )
        wheel.writestr(
            f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any"
        )
        wheel.writestr(f"{stem}.dist-info/RECORD", "")


@contextmanager
def empty_environment(folder, monkeypatch):
    """Gives its Python and the address of `folder`. Its pip's index is /main there."""
    venv.create(folder / "venv", symlinks=os.name != "nt")
    # This pip serves it too, which spares it the time to install one.
    shutil.copytree(Path(pip.__file__).parent, folder / "borrowed" / "pip")
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_", "CMAKE_ARGS"))]:
        monkeypatch.delenv(name)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("PYTHONPATH", str(folder / "borrowed"))
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", f"{url}/main")
        monkeypatch.setenv("PIP_CACHE_DIR", str(folder / "cache"))
        monkeypatch.setenv("UV_NO_CACHE", "1")
        yield str(folder / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"), url
        server.shutdown()
