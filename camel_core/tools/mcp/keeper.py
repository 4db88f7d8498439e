"""Runs a server's command, and ends it with all that it started once the app is gone, even by a kill.

It is a script of its own: python keeper.py APP_PID COMMAND...
"""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

POLL_SECONDS = 0.5


def main(app_id: str, command: str, *arguments: str) -> int:
    """Runs the command until it or the process `app_id` ends, and then kills all that it started."""
    app = psutil.Process(int(app_id))
    try:
        server = subprocess.Popen([shutil.which(command) or command, *arguments])
    except OSError as error:
        print(
            f"{command} could not be run: {error.strerror}. Install it, or give its full path.",
            file=sys.stderr,
        )
        return 127
    with suppress(psutil.Error):
        while server.poll() is None and app.is_running() and app.status() != psutil.STATUS_ZOMBIE:
            with suppress(subprocess.TimeoutExpired):
                server.wait(POLL_SECONDS)
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # the group also has those whose parent has ended
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
