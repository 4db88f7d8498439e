"""Runs a batch: a fixed number of threads take its unfinished rows, one after another."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from camel_core.batches.pace import Limits, Pace, Paced
from camel_core.batches.sheets.sheet import spec_of
from camel_core.engine import runs
from camel_core.errors import DamagedRecord, InputError, Stopped, StudioError, own_error
from camel_core.exchange.trust import awaiting_consent
from camel_core.log.specs import Spec
from camel_core.log.transcript import Transcript
from camel_core.store import batch_locks
from camel_core.store.batches import BUDGETS, UNFINISHED, Batch, Job, are_the_same_models
from camel_core.store.selection import Selection

if TYPE_CHECKING:
    from camel_core.engine.connections import Connections

USUAL_WORKERS = 8
# So many failures with nothing between them mean that the fault is not in the rows.
MAX_FAILURES_IN_A_ROW = 100

# This process's latest runner of each batch, for the page to watch.
runners: dict[str, "Runner"] = {}


def check(spec: Spec, on_cluster: bool = False) -> None:
    """Raises InputError for settings that a batch cannot run with."""
    from camel_core import patterns

    if spec.asks_the_person:
        raise InputError(
            "A batch has nobody to ask. Leave out reviews, approvals, a human critic and your own seat."
        )
    if on_cluster and not awaiting_consent(spec):
        patterns.check(spec)  # the models need only exist on the workers
    else:
        runs.check(spec)


class Runner:
    """`admit` is asked before each row and each request, and pauses the batch by raising InputError."""

    def __init__(
        self,
        batch: Batch,
        connections: "Connections",
        limits: Limits | None = None,
        *,
        scheduler: str = "",
        admit: Callable[[Spec], None] = lambda spec: None,
    ) -> None:
        self.batch = batch
        self.pace = Pace(limits or Limits())
        self.left = 0
        self.failed = 0
        # What kept the batch as a whole from going on.
        self.error: StudioError | None = None
        self.ended = threading.Event()
        self._connections = connections
        self._scheduler = scheduler.strip()
        self._admit = admit
        self._lock = threading.Lock()
        self._jobs = batch.jobs()
        self._failures_in_a_row = 0
        self._rows_ended = 0
        self._began = time.monotonic()

    def start(self) -> "Runner":
        """Returns at once. The threads outlive any page."""
        check(self.batch.spec, on_cluster=bool(self._scheduler))
        claim = batch_locks.claim(self.batch.store, self.batch.id)
        try:
            spent = Selection(self.batch).figures()
            permit = partial(self._admit, self.batch.spec)
            self.pace = Pace(self.pace.limits, sum(spent.tokens), spent.cost, permit)
            self.left = self.batch.jobs_left()
        except BaseException:
            claim.release()
            raise

        def work() -> None:
            try:
                self._guarded(self._run)
            finally:
                # The page may keep this runner for long, and the connections hold a person's keys.
                del self._connections
                claim.release()
                self.ended.set()

        runners[self.batch.id] = self
        threading.Thread(target=work, name=f"batch {self.batch.id}", daemon=True).start()
        return self

    @property
    def seconds_left(self) -> float | None:
        return (time.monotonic() - self._began) * self.left / self._rows_ended if self._rows_ended else None

    def progress(self) -> str:
        """For example "120 of 500 · 2 failed · 96,000 tokens · about 12 min left"."""
        parts = [f"{self.batch.size - self.left:,} of {self.batch.size:,}"]
        parts += [f"{self.failed:,} failed"] if self.failed else []
        parts += [f"{self.pace.tokens:,} tokens"] if self.pace.tokens else []
        if self.pace.stop_cause:
            parts.append("pausing when the replies under way are in")
        elif self.pace.activity or self.pace.is_held:
            parts.append(self.pace.activity or "waiting out the server's rate limit")
        elif self.left and (seconds := self.seconds_left) is not None:
            parts.append(f"about {duration(seconds)} left")
        return " · ".join(parts)

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Stopped:
            self.pace.stop()
        except Exception as error:
            plain = error if isinstance(error, StudioError) else StudioError(own_error(error))
            self.error = self.error or plain
            self.pace.stop(str(self.error))

    def _run(self) -> None:
        if not self.left or self.pace.stop_cause:
            return
        self.pace.activity = "connecting"
        if not self._scheduler:
            self._work_with(USUAL_WORKERS)
            return
        from camel_core.batches.cluster import Cluster

        with Cluster(self._scheduler, self.pace) as cluster:
            self._connections = cluster.connections
            self._work_with(cluster.usual_workers())

    def _work_with(self, usual_workers: int) -> None:
        def progress(text: str, fraction: float | None) -> None:
            if self.pace.stop_cause:
                raise Stopped
            self.pace.status(text, fraction)

        # Once, before the threads would all do it. A missing key then stops the batch and fails no row.
        for speaker in self.batch.spec.seats or ["assistant"]:
            self._connections.of(self.batch.spec.models, speaker, progress)
        self._began, self.pace.activity = time.monotonic(), ""
        threads = [
            threading.Thread(target=self._guarded, args=(self._work,), daemon=True)
            for _ in range(min(self.pace.limits.workers or usual_workers, self.left))
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def _work(self) -> None:
        while not self.pace.stop_cause:
            with self._lock:
                job = next(self._jobs, None)
            if not job:
                return
            try:
                if claimed := self._claim(job):
                    self._count(claimed.drive(self._connections, Paced(self.pace, claimed.state.events)))
            except DamagedRecord as error:  # the other rows go on
                self.error = self.error or error

    def _claim(self, job: Job) -> runs.ClaimedRun | None:
        store, spec = self.batch.store, spec_of(job.row, self.batch.spec)
        with store.database.transaction():
            if job.run_id:
                # The person may have resumed or deleted this one by hand since the job was listed.
                if not ((run := store.find(job.run_id)) and run.stop_reason in (*UNFINISHED, "budget")):
                    return None
                spec = _going_on(store.read(job.run_id), spec)
            self._admit(spec)
            run_id = job.run_id or store.create(spec, batch=self.batch.id, batch_row=job.number)
            return runs.claim(store, run_id, spec)

    def _count(self, transcript: Transcript) -> None:
        if not transcript.ending or transcript.stop_reason == "stopped":
            return
        failed = transcript.stop_reason == "failed"
        with self._lock:
            self.left -= 1
            self._rows_ended += 1
            self.failed += failed
            self._failures_in_a_row = self._failures_in_a_row + 1 if failed else 0
            if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                self.pace.stop(
                    f"The last {MAX_FAILURES_IN_A_ROW} rows all failed: {transcript.ending.detail}"
                )


def _going_on(run: Transcript, planned: Spec) -> Spec:
    """A begun row keeps what the person has set for it. The batch only replaces what holds it up."""
    spec = run.spec
    if run.stop_reason == "failed" or are_the_same_models(spec.models, planned.models):
        spec = spec.but(models=planned.models)
    for name in BUDGETS if run.stop_reason == "budget" else ():
        own, shared = getattr(spec, name), getattr(planned, name)
        spec = spec.but(**{name: own and shared and max(own, shared)})
    return spec


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
