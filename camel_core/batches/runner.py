"""Runs a batch: a fixed number of threads take its unfinished rows, one after another."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from camel_core.batches.experiments.arms import spec_for, spec_in
from camel_core.batches.pace import Limits, Pace, Paced
from camel_core.batches.sheets.sheet import expected_of
from camel_core.engine import judging, runs
from camel_core.errors import DamagedRecord, InputError, Stopped, StoreError, StudioError, bug_message
from camel_core.exchange.trust import awaiting_consent
from camel_core.log.criteria import Rubric
from camel_core.log.events import Ended, Halted
from camel_core.log.experiments import Experiment
from camel_core.log.specs import Spec, ToolsSpec
from camel_core.log.transcript import Transcript
from camel_core.store.batch_locks import claimed
from camel_core.store.batches import BUDGETS, UNFINISHED, Batch, Job
from camel_core.store.selection import Selection
from camel_core.store.sheet_batches import are_the_same_models
from camel_core.text import shorten

if TYPE_CHECKING:
    from camel_core.engine.connections import Connections

USUAL_WORKERS = 8
# This many failures one after another point to the set-up, not to the rows.
MAX_FAILURES_IN_A_ROW = 100

# This process's latest runner of each batch, for the page to watch.
runners: dict[str, "Runner"] = {}


def check(
    spec: Spec, on_cluster: bool = False, experiment: Experiment | None = None, rubric: Rubric | None = None
) -> None:
    """Raises InputError for settings that a batch cannot run with."""
    for arm in (experiment or Experiment()).arms:
        _check_arm(spec_for(arm, {}, spec) if arm.settings else spec, on_cluster)
    if rubric:
        judging.check(rubric, spec, on_cluster)


def _check_arm(spec: Spec, on_cluster: bool) -> None:
    """Raises InputError for a spec that is wrong, or that would wait for a person."""
    from camel_core import patterns

    if spec.asks_the_person:
        raise InputError(
            "A batch has nobody to ask. Leave out reviews, approvals, a human critic and your own seat."
        )
    if on_cluster and not awaiting_consent(spec):
        patterns.check(spec)  # the models need only exist on the workers
    else:
        runs.check(spec)
    if isinstance(spec, ToolsSpec) and spec.mcp:
        from camel_core.tools.catalog import tools_of

        offered = tools_of(spec, spec.tools if spec.only_named_tools else []).values()
        used = [tool for tool in offered if tool.name in spec.tools] or offered
        need_approval = [tool.name for tool in used if tool.needs_approval]
        if need_approval:
            raise InputError(
                f"A batch has nobody to approve calls to {shorten(', '.join(need_approval), 200)}. "
                "Choose only the tools that it needs (--tool), and allow each (--allow)."
            )


class Runner:
    """Runs and judges a batch's unfinished conversations on threads of its own.

    `admit` is asked before each row and each request, and pauses the batch by raising InputError.
    With `only_judge`, no conversation is run. Earlier verdicts stand, unless it is to be judged `afresh`.
    """

    def __init__(
        self,
        batch: Batch,
        connections: "Connections",
        limits: Limits | None = None,
        *,
        scheduler: str = "",
        admit: Callable[[Spec], None] = lambda spec: None,
        only_judge: bool = False,
        afresh: bool = False,
    ) -> None:
        self.batch = batch
        self.pace = Pace(limits or Limits())
        # How many conversations are still to be run or judged.
        self.left = 0
        self.failed = 0
        # What kept the batch as a whole from going on.
        self.error: StudioError | None = None
        # The latest reason why a conversation is left unjudged.
        self.judge_error = ""
        # Why the judge's model is not fit to judge, if it is not.
        self.unfit = ""
        self.ended = threading.Event()
        self._connections = connections
        self._scheduler = scheduler.strip()
        self._admit = admit
        self._lock = threading.Lock()
        self._only_judge = only_judge or batch.imported
        self._afresh = afresh
        self._jobs: Iterator[Job] = iter(())
        self._failures_in_a_row = 0
        self._rows_ended = 0
        self._began = time.monotonic()

    def start(self) -> "Runner":
        """Checks and claims the batch, starts its threads, and returns at once. They outlive any page."""
        batch, on_cluster = self.batch, bool(self._scheduler)
        if not self._only_judge:
            check(batch.spec, on_cluster, batch.experiment)
        if batch.rubric:
            judging.check(batch.rubric, batch.spec, on_cluster)
        with ExitStack() as stack:
            stack.enter_context(claimed(batch.store, batch.id))
            self._load_work()
            claim = stack.pop_all()  # from here on, the thread releases it

        def work() -> None:
            """Runs the batch, and releases its claim however it ends."""
            try:
                self._stopping_on_error(self._run)
            finally:
                # The page may keep this runner for long, and the connections hold a person's keys.
                del self._connections
                claim.close()
                self.ended.set()

        runners[batch.id] = self
        threading.Thread(target=work, name=f"batch {batch.id}", daemon=True).start()
        return self

    def _load_work(self) -> None:
        """Reads from the store what the batch has spent, and what it has left to do."""
        batch = self.batch
        spent = Selection(batch).figures()
        judge_tokens, judge_cost = batch.spent_on_judging()
        permit = partial(self._admit, self._specs()[0])
        self.pace = Pace(self.pace.limits, sum(spent.tokens) + judge_tokens, spent.cost + judge_cost, permit)
        unjudged = batch.unjudged()
        self.left, self._jobs = len(unjudged), iter(unjudged)
        if not self._only_judge:
            self.left += batch.jobs_left()
            self._jobs = chain(unjudged, batch.jobs())

    def _specs(self) -> list[Spec]:
        """Returns the specs whose models the batch uses: each arm's, unless it only judges, then the judge's.

        The judge's is left out if the rubric needs no model, unless the list would then be empty.
        """
        batch = self.batch
        specs = [] if self._only_judge else [spec_for(arm, {}, batch.spec) for arm in batch.experiment.arms]
        if batch.rubric and (batch.rubric.needs_a_model or not specs):
            specs.append(judging.spec_of_the_judge(batch.rubric))
        return specs

    def progress(self) -> str:
        """Says how far the batch is, as "120 of 500 · 2 failed · 96,000 tokens · about 12 min left"."""
        pace = self.pace
        parts = [f"{self.batch.size - self.left:,} of {self.batch.size:,}"]
        if self.failed:
            parts.append(f"{self.failed:,} failed")
        if pace.tokens:
            parts.append(f"{pace.tokens:,} tokens")
        if pace.stop_cause:
            parts.append("pausing when the replies under way are in")
        elif pace.activity or pace.is_held:
            parts.append(pace.activity or "waiting out the server's rate limit")
        elif self.left and self._rows_ended:
            seconds_a_row = (time.monotonic() - self._began) / self._rows_ended
            parts.append(f"about {_duration(seconds_a_row * self.left)} left")
        return " · ".join(parts)

    def _stopping_on_error(self, work: Callable[[], None]) -> None:
        """Does a thread's work. An error in it is kept as `error`, and pauses the whole batch."""
        try:
            work()
        except Stopped:
            self.pace.stop()
        except Exception as error:
            if not self.error:
                self.error = error if isinstance(error, StudioError) else StudioError(bug_message(error))
            self.pace.stop(str(self.error))

    def _run(self) -> None:
        """Runs the batch here, or with its model calls on a Dask cluster."""
        if not self.left or self.pace.stop_cause:
            return
        self.pace.activity = "connecting"
        if not self._scheduler:
            self._run_threads(USUAL_WORKERS)
            return
        from camel_core.batches.cluster import Cluster

        with Cluster(self._scheduler, self.pace) as cluster:
            self._connections = cluster.connections
            self._run_threads(cluster.usual_workers())

    def _run_threads(self, usual_workers: int) -> None:
        """Starts the threads that take the jobs, and waits for them."""
        self._connect()
        self._began, self.pace.activity = time.monotonic(), ""
        threads = [
            threading.Thread(target=self._stopping_on_error, args=(self._take_jobs,), daemon=True)
            for _ in range(min(self.pace.limits.workers or usual_workers, self.left))
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def _connect(self) -> None:
        """Connects to every model before any row, so that a missing key stops the batch and fails no row."""

        def progress(text: str, fraction: float | None) -> None:
            if self.pace.stop_cause:
                raise Stopped
            self.pace.activity = text

        rubric = self.batch.rubric
        if self._only_judge and not (rubric and rubric.needs_a_model):
            return
        for spec in self._specs():
            self._admit(spec)
            for speaker in spec.seats or ["assistant"]:
                self._connections.of(spec.models, speaker, progress)

    def _take_jobs(self) -> None:
        """Runs and judges one conversation after another, until none is left or the batch is paused."""
        while not self.pace.stop_cause:
            with self._lock:
                job = next(self._jobs, None)
            if not job:
                return
            try:
                run = self._run_job(job)
                if run and run.ending:
                    judge_error = self._judge(run, job.number)
                    self._count(run.ending, judge_error)
            except DamagedRecord as error:  # the other rows go on
                self.error = self.error or error

    def _run_job(self, job: Job) -> Transcript | None:
        """Runs a job's conversation, or reads it if it is only to be judged. Returns None if it is gone."""
        store = self.batch.store
        is_only_to_judge = not job.fields
        if job.run_id and is_only_to_judge:
            return store.read(job.run_id) if store.find(job.run_id) else None
        run = self._claim(job)
        return run.drive(self._connections, Paced(self.pace, run.state.events)) if run else None

    def _judge(self, run: Transcript, number: int) -> str:
        """Judges a finished conversation by the batch's rubric. Returns why the judge failed, or ""."""
        batch = self.batch
        if not batch.rubric or run.stop_reason in UNFINISHED:
            return ""
        try:
            judge = judging.Judge(
                batch.rubric, self._connections, batch.store, keeps_verdicts=not self._afresh
            )
            watcher = Paced(self.pace, record=batch.count_judging)
            if unfit := judge.judge(run, watcher, expected_of(batch.row(number))):
                self.unfit = unfit
            else:
                batch.save_rubric()  # a new judge is stored only once it has shown that it works
        except StoreError:
            raise
        except StudioError as error:
            self.judge_error = str(error)
            return self.judge_error
        return ""

    def _claim(self, job: Job) -> runs.ClaimedRun | None:
        """Claims a job's run, and first makes it if it is new. Returns None if it has no work left."""
        store = self.batch.store
        spec = spec_in(self.batch, job.number, job.row)
        with store.database.transaction():
            if job.run_id:
                # The person may have resumed or deleted this one by hand since the job was listed.
                summary = store.find(job.run_id)
                if not summary or summary.stop_reason not in (*UNFINISHED, "budget"):
                    return None
                spec = _resume_spec(store.read(job.run_id), spec)
            self._admit(spec)
            run_id = job.run_id or store.create(spec, batch=self.batch.id, batch_row=job.number)
            return runs.claim(store, run_id, spec)

    def _count(self, ending: Ended | Halted, judge_error: str) -> None:
        """Counts a conversation that has ended, and pauses the batch after too many failures in a row."""
        if ending.reason == "stopped":
            return
        failed = ending.reason == "failed" or bool(judge_error)
        with self._lock:
            self.left -= 1
            self._rows_ended += 1
            self.failed += failed
            self._failures_in_a_row = self._failures_in_a_row + 1 if failed else 0
            if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                why = judge_error or ending.detail
                self.pace.stop(f"The last {MAX_FAILURES_IN_A_ROW} rows all failed: {why}")


def _resume_spec(run: Transcript, planned: Spec) -> Spec:
    """Returns the spec to resume a run with: its own, updated from `planned`, the batch's current one.

    A run gets the planned models if it failed, or if they differ from its own only in their servers.
    A run that ran out of budget gets the higher of its own budgets and the planned ones.
    """
    spec = run.spec
    if run.stop_reason == "failed" or are_the_same_models(spec.models, planned.models):
        spec = spec.but(models=planned.models)
    if run.stop_reason == "budget":
        for name in BUDGETS:
            budgets = getattr(spec, name), getattr(planned, name)
            spec = spec.but(**{name: None if None in budgets else max(budgets)})  # None is no limit
    return spec


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"
