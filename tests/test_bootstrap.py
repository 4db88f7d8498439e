"""How llama.cpp is installed, against package indexes on loopback."""

import functools
import os
import shutil
import threading
import venv
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pip
import pytest

import bootstrap


def borrowed_pip(folder):
    shutil.copytree(Path(pip.__file__).parent, folder / "borrowed" / "pip")
    return folder / "borrowed"


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a stand-in for the makers' wheel on their index. The main index has nothing to compile."""
    venv.create(tmp_path / "venv", symlinks=os.name != "nt")
    python = tmp_path / "venv" / bootstrap.BIN.name / "python"
    # This pip serves the empty environment too, which spares it the time to install one.
    monkeypatch.setenv("PYTHONPATH", str(borrowed_pip(tmp_path)))
    folder = tmp_path / "makers" / "llama-cpp-python"
    folder.mkdir(parents=True)
    version = bootstrap.llama_requirement().partition("==")[2]

    def publish(source):
        about = f"llama_cpp_python-{version}.dist-info"
        with zipfile.ZipFile(folder / f"llama_cpp_python-{version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr("llama_cpp.py", source)
            wheel.writestr(
                f"{about}/METADATA", f"Metadata-Version: 2.1\nName: llama-cpp-python\nVersion: {version}"
            )
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any")
            wheel.writestr(f"{about}/RECORD", "")

    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.delenv("CMAKE_ARGS", raising=False)
        monkeypatch.setattr(bootstrap, "READY_MADE", f"{url}/makers")
        only_ours = ["--isolated", "--no-cache-dir", f"--index-url={url}/main"]
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setattr(bootstrap, "PIP", [str(python), *bootstrap.PIP[1:], *only_ours])
        yield publish
        server.shutdown()


def test_a_ready_made_wheel_spares_the_compiler(publish, capfd):
    publish("")
    bootstrap.install_llama()
    assert "Compiling" not in capfd.readouterr().err
    assert bootstrap.llama_loads()


def test_a_wheel_that_does_not_load_here_is_never_taken_for_installed(publish, capfd):
    publish("raise OSError('built for another C library')")
    for _ in range(2):
        with pytest.raises(SystemExit, match="did not compile"):
            bootstrap.install_llama()
        assert "Compiling" in capfd.readouterr().err
