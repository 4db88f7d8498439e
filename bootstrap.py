"""Sets CAMEL Studio up in `.venv`, then opens the app or runs the tests. It needs only Python and pip.

python bootstrap.py [ARGUMENTS]         camel-studio ARGUMENTS (with none, the web app)
python bootstrap.py test [ARGUMENTS]    pytest ARGUMENTS
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PIP = [str(BIN / "python"), "-m", "pip", "install", "--disable-pip-version-check"]
# Where llama-cpp-python's makers publish ready-made wheels.
READY_MADE = (
    f"https://abetlen.github.io/llama-cpp-python/whl/{'metal' if sys.platform == 'darwin' else 'cpu'}"
)
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def say(text: str) -> None:
    print(f"==> {text}", file=sys.stderr, flush=True)


def succeeds(*command: str, quiet: bool = False, **environment: str) -> bool:
    output = subprocess.DEVNULL if quiet else sys.stderr
    return (
        subprocess.run(
            command, cwd=ROOT, env={**os.environ, **environment}, stdout=output, stderr=output
        ).returncode
        == 0
    )


def llama_requirement() -> str:
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    names: list[str] = project["optional-dependencies"]["local"]
    return next(name for name in names if name.startswith("llama-cpp-python"))


def llama_loads() -> bool:
    return succeeds(PIP[0], "-c", "import llama_cpp", quiet=True)


def install_llama() -> None:
    wanted = llama_requirement()
    if succeeds(*PIP, "--no-index", wanted, quiet=True) and llama_loads():
        return
    # Build settings of the person's own, such as for a GPU, rule a ready-made wheel out.
    if "CMAKE_ARGS" not in os.environ:
        say("Looking for a ready-made llama.cpp")
        fetch = [
            *PIP,
            "--only-binary=llama-cpp-python",
            "--retries=0",
            "--timeout=15",
            f"--extra-index-url={READY_MADE}",
        ]
        if succeeds(*fetch, wanted, quiet=True) and llama_loads():
            return
    say("Compiling llama.cpp. This is needed once, and takes about six minutes on two cores")
    flags = f"-DLLAVA_BUILD=OFF {os.environ.get('CMAKE_ARGS', '')}"
    if not succeeds(*PIP, "--quiet", "--force-reinstall", "--no-deps", wanted, CMAKE_ARGS=flags):
        sys.exit("llama.cpp did not compile. Install a C++ compiler and run this again.")


def set_up(extras: str) -> None:
    stamp = VENV / f"installed-{extras}"
    version = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == version:
        return
    if not shutil.which("pip", path=BIN):
        say("Making .venv")
        venv.create(VENV, with_pip=True)
    install_llama()
    say("Installing the other packages, which takes a few minutes")
    if not succeeds(*PIP, "--quiet", "--editable", f".[{extras}]"):
        sys.exit("The packages could not be installed. Check the network and run this again.")
    stamp.write_text(version)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("CAMEL Studio needs Python 3.11 or newer. Run this with such a Python.")
    if arguments[:1] == ["test"]:
        set_up("all,dev")
        if not any(map(shutil.which, BROWSERS)) and not succeeds(
            PIP[0], "-m", "playwright", "install", "chromium"
        ):
            say("No Chromium could be found or fetched, so the browser tests will be skipped")
        os.chdir(ROOT)
        command = [PIP[0], "-m", "pytest", *arguments[1:]]
    else:
        set_up("all")
        command = [str(BIN / "camel-studio"), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
