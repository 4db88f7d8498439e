"""Installs llama.cpp while the app is in use, in an environment that `bootstrap.py` made."""

import atexit
import importlib
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import requires
from pathlib import Path

import psutil
from filelock import FileLock

from camel_core.errors import StudioError
from camel_core.text import plural

PACKAGE = "llama-cpp-python"
# Where its makers publish ready-made wheels.
READY_MADE = f"https://abetlen.github.io/{PACKAGE}/whl/{'metal' if sys.platform == 'darwin' else 'cpu'}"
_BUILD_SCRIPT = Path(__file__).with_name("build.cmake").as_posix()
DEFINES = f"LLAVA_BUILD=OFF;CMAKE_PROJECT_llama.cpp_INCLUDE={_BUILD_SCRIPT}"
CPU_SECONDS = 240
# A line of the build's log, such as "[12/340] " or "[ 45%] ".
_STEP = re.compile(r"^ *\[ *(\d+)(?:/(\d+)|%)\] ", re.M)
_NO_COMPILER = re.compile(
    r"CMAKE_C(?:XX)?_COMPILER (?:could be found|not set)|Could not find (?:the )?compiler"
)
_COMPILERS = {"darwin": "xcode-select --install", "win32": "Visual Studio's Build Tools"}


def requirement() -> str:
    """Returns the project's requirement for llama-cpp-python, with its version."""
    return next(line.partition(";")[0] for line in requires("camel-studio") or () if line.startswith(PACKAGE))


@dataclass
class Installer:
    """Installs llama.cpp on a thread. Of the processes that share its folder, only one does the work."""

    folder: Path
    python: str = sys.executable
    ready_made: str = READY_MADE
    failure: str = ""
    _thread: threading.Thread | None = None

    @property
    def is_enabled(self) -> bool:
        """Whether `bootstrap.py` made this environment, and so left the installing to us."""
        return self.folder.is_dir()

    @property
    def is_needed(self) -> bool:
        return self.is_enabled and not self._installed_marker.exists()

    @property
    def _installed_marker(self) -> Path:
        return self.folder / requirement()

    @property
    def _log(self) -> Path:
        return self.folder / "build.log"

    def begin(self) -> None:
        """Starts installing unless that is done or under way. After a failure it tries again."""
        if self.is_needed and not (self._thread and self._thread.is_alive()):
            self.failure, self._thread = "", threading.Thread(target=self._install_once, daemon=True)
            self._thread.start()

    def wait(self, progress: Callable[[str, float | None], None]) -> None:
        """Blocks until llama.cpp is installed, and raises StudioError if that fails."""
        self.begin()
        while self.is_needed:
            if self.failure:
                raise StudioError(self.failure)
            progress(*self.progress())
            time.sleep(0.3)
        importlib.invalidate_caches()

    def progress(self) -> tuple[str, float | None]:
        """Returns a line with the time that remains, and the share of the build that is done."""
        seconds_left, share = 45 + CPU_SECONDS / (os.cpu_count() or 1), 0.0
        with suppress(OSError):
            spent = time.time() - (self.folder / "begun").stat().st_mtime
            if steps := _STEP.findall(self._log_text()):
                done, total = steps[-1]
                share = int(done) / int(total or 100)
            # The time spent replaces the first estimate for the share that is done.
            total_seconds = spent + (1 - share) * seconds_left
            seconds_left = (1 - share) * total_seconds
        minutes = plural(max(1, round(seconds_left / 60)), "minute")
        return f"Installing llama.cpp for local models, once: about {minutes} left", share or None

    def _log_text(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace")

    def _install_once(self) -> None:
        """Installs under a file lock, unless another process has done so. An error is kept in `failure`."""
        try:
            with FileLock(self.folder / "lock"):
                if self.is_needed:
                    self._install()
                    self._installed_marker.touch()
        except (StudioError, OSError) as error:
            self.failure = f"llama.cpp could not be installed. {error} Hosted models work without it."

    def _install(self) -> None:
        """Keeps an installed copy that loads, else fetches a ready-made wheel, else builds from source."""
        self._log.write_text("")
        (self.folder / "begun").touch()
        if self._pip("install", "--no-index", requirement()) and self._can_import():
            return
        # Build settings of the person's own, such as for a GPU, rule a ready-made wheel out.
        if "CMAKE_ARGS" not in os.environ:
            fetch = f"--only-binary={PACKAGE}", "--retries=0", f"--extra-index-url={self.ready_made}"
            if self._pip("install", *fetch, "--timeout=15", requirement()) and self._can_import():
                return
        self._pip("uninstall", "--yes", PACKAGE)
        is_built = self._pip("install", "--verbose", requirement(), SKBUILD_CMAKE_DEFINE=DEFINES)
        if is_built and self._can_import():
            return
        if _NO_COMPILER.search(self._log_text()):
            source = _COMPILERS.get(sys.platform, "on Debian or Ubuntu, the package build-essential")
            raise StudioError(f"It needs a C++ compiler. Install one ({source}) and try again.")
        raise StudioError(
            f"Its download or build failed or was stopped: see {self._log}. "
            "Check the network and the free memory, and try again."
        )

    def _can_import(self) -> bool:
        return self._run("-c", "import llama_cpp")

    def _pip(self, *arguments: str, **environment: str) -> bool:
        return self._run("-m", "pip", "--disable-pip-version-check", "--no-input", *arguments, **environment)

    def _run(self, *arguments: str, **environment: str) -> bool:
        """Runs Python at a low priority with its output in the log, and tells whether it succeeded."""
        variables = {**os.environ, "PYTHONUNBUFFERED": "1", **environment}
        with self._log.open("ab") as log:
            command = [self.python, *arguments]
            process = psutil.Popen(command, env=variables, stdout=log, stderr=subprocess.STDOUT)
        with suppress(psutil.Error):  # so that the page stays quick
            process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
        atexit.register(_kill_tree, process)
        return bool(process.wait() == 0)


def _kill_tree(process: psutil.Popen) -> None:
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                member.kill()


installer = Installer(Path(sys.prefix) / "llama-build")

if __name__ == "__main__":
    printed: set[str] = set()

    def say(text: str, _: float | None) -> None:
        if text not in printed:
            printed.add(text)
            print(f"==> {text}", flush=True)

    try:
        installer.wait(say)
    except StudioError as failure:
        sys.exit(str(failure))
