"""One sitting of a batch: a fixed number of threads take its unfinished rows, one after another."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from camel_core.batches.pace import Limits, Pace
from camel_core.batches.sheets.sheet import spec_of
from camel_core.engine import runs
from camel_core.errors import InputError, Stopped, StudioError
from camel_core.exchange.trust import awaiting_consent
from camel_core.log.events import Resumed
from camel_core.log.specs import RolePlaySpec, Spec
from camel_core.log.transcript import Transcript
from camel_core.store.batches import Batch, Job
from camel_core.store.selection import Selection

if TYPE_CHECKING:
    from camel_core.engine.connections import Connections

USUAL_WORKERS = 8
# So many failures with nothing between them mean that the fault is not in the rows.
MAX_FAILURES_IN_A_ROW = 100

# This process's latest sitting of each batch, for the page to watch.
sittings: dict[str, "Runner"] = {}


def check(spec: RolePlaySpec, on_cluster: bool = False) -> None:
    """Raises InputError for settings that a batch cannot run with."""
    from camel_core import patterns

    if spec.review or spec.approve or spec.critic_role.lower() == "human":
        raise InputError(
            "A batch has nobody to ask. Leave out the review, the approvals and the human critic."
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
        speakers: "Connections",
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
        self._speakers = speakers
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
        claim = self.batch.claim()
        try:
            spent = Selection(self.batch).figures()
            permit = partial(self._admit, self.batch.spec)
            self.pace = Pace(self.pace.limits, sum(spent.tokens), spent.cost, permit)
            self.left = self.batch.jobs_left()
        except BaseException:
            claim.release()
            raise

        def sit() -> None:
            try:
                self._guarded(self._run)
            finally:
                # The page may keep this sitting for long, and the speakers hold a person's keys.
                del self._speakers
                claim.release()
                self.ended.set()

        sittings[self.batch.id] = self
        threading.Thread(target=sit, name=f"batch {self.batch.id}", daemon=True).start()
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
        from camel_core.engine.engine import Halt

        try:
            work()
        except (Stopped, Halt):
            self.pace.stop()
        except Exception as error:
            ours = (
                f"CAMEL Studio met an error of its own ({type(error).__name__}: {error}). Please report it."
            )
            self.error = self.error or (error if isinstance(error, StudioError) else StudioError(ours))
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
            self._speakers = cluster.speakers
            self._work_with(cluster.usual_workers())

    def _work_with(self, usual_workers: int) -> None:
        def progress(text: str, fraction: float | None) -> None:
            if self.pace.stop_cause:
                raise Stopped
            self.pace.status(text, fraction)

        # Once, before the threads would all do it. A missing key then stops the batch and fails no row.
        for speaker in ("user", "assistant"):
            self._speakers.connection(self.batch.spec.models, speaker, progress)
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
            if sitting := self._claim(job):
                self._count(sitting.drive(self._speakers, self.pace))

    def _claim(self, job: Job) -> runs.ClaimedRun | None:
        store, spec = self.batch.store, spec_of(job.row, self.batch.spec)
        self._admit(spec)
        with store.database.transaction():
            run_id = job.run_id or store.create(spec, batch=self.batch.id, batch_row=job.number)
            if job.run_id:
                # The person may have resumed or deleted this one by hand since the job was listed.
                left = store.summaries(
                    "id = ? AND stop_reason IN ('failed', 'stopped', 'interrupted', 'budget')", run_id
                )
                if not left:
                    return None
            store.claim(run_id, spec if job.run_id else None)
            if job.run_id:
                store.append(run_id, Resumed(seq=len(store.events(run_id))))
        return runs.ClaimedRun(store, run_id, spec)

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


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
