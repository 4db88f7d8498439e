"""Which process is driving a run, and whether that process still lives."""

import os
import socket
import threading
import time
from contextlib import suppress

import psutil

from camel_core.errors import StoreError
from camel_core.store.database import Database

BEAT_SECONDS = 5
STALE_SECONDS = 30


def _machine() -> str:
    """Names this machine and its PID namespace, since containers may share a host name."""
    try:
        return f"{socket.gethostname()}/{os.stat('/proc/self/ns/pid').st_ino}"  # noqa: PTH116
    except OSError:
        return socket.gethostname()


def is_alive(claim: str, heartbeat: float) -> bool:
    """Whether the process that made a claim, "MACHINE PID START_TIME", still runs.

    One on another machine is judged by its heartbeat. One on this machine is looked up, so a kill shows
    at once and a suspended laptop keeps its runs.
    """
    is_beating = time.time() - (heartbeat or 0) < STALE_SECONDS
    if not claim.startswith(f"{_machine()} "):
        return is_beating
    _, pid, started = claim.rsplit(" ", 2)
    try:
        process = psutil.Process(int(pid))
        if process.status() == psutil.STATUS_ZOMBIE:
            return False
        return is_beating or abs(process.create_time() - float(started)) < 2  # PIDs are reused
    except psutil.NoSuchProcess:
        return False
    except psutil.Error:
        return is_beating


class Heartbeat:
    """One thread renews all of this process's claims, and ends when there are none."""

    def __init__(self, database: Database) -> None:
        self.claim = f"{_machine()} {os.getpid()} {psutil.Process().create_time()}"
        self.held: set[str] = set()
        self._database = database
        self._lock = threading.Lock()
        self._beating = False

    def hold(self, run_id: str) -> None:
        """Counts the run among this process's, and starts the thread if it is not running."""
        with self._lock:
            self.held.add(run_id)
            if not self._beating:
                self._beating = True
                threading.Thread(target=self._beat, name="heartbeat", daemon=True).start()

    def _beat(self) -> None:
        """Renews the claims every few seconds, until this process holds no run."""
        while True:
            time.sleep(BEAT_SECONDS)
            with self._lock:
                self._beating = bool(self.held)
                if not self._beating:
                    return
            with suppress(StoreError):  # the run's own next write reports it
                sql = "UPDATE runs SET heartbeat = ? WHERE claim = ?"
                self._database.change(sql, time.time(), self.claim)
