"""Serves every caller of one local model (agents, drafts, tabs, batches) by decoding them together."""

import math
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from camel_core.errors import StudioError
from camel_core.models.local.context import MAX_SEQUENCES, Context, Piece
from camel_core.models.local.lookup import GUESSES_BY_MATCH_LENGTH, Lookup
from camel_core.models.local.memory import parking_bytes
from camel_core.models.local.openings import Openings
from camel_core.models.local.parking import Parking, common_length
from camel_core.models.local.scoring import Scorer
from camel_core.models.local.writer import Writer

# Batches leave sequences and cache free, so that a person at the page never queues behind one.
BACKGROUND_SEQUENCES = 8
BACKGROUND_SHARE = 0.75
# Fewer tokens than this are read faster than a cache is fetched.
WORTH_REUSING = 12
# The context gets its layout for many callers (a crowd) in a batch, or from this many different prompts.
CROWD = 5
# That layout is kept this long afterwards, since changing it loses the caches.
CROWD_LINGERS_SECONDS = 30


@dataclass(eq=False)
class Job:
    """One request for a reply, and how far it has come."""

    prompt: list[int]
    writer: Writer | Scorer
    background: bool = False
    cancelled: Callable[[], bool] = lambda: False
    # Called with the fraction of the uncached prompt that has been read.
    on_read: Callable[[float], None] = lambda share: None
    # The prompt prefix that may be cached on disk: only our own system prompt and examples.
    opening: list[int] = field(default_factory=list)
    # How many tokens of its prompt came from a cache.
    reused: int = 0
    sequence: int = -1
    read: list[int] = field(default_factory=list)
    unread: list[int] = field(default_factory=list)
    # Text as it is written, then None or an error.
    output: queue.SimpleQueue[str | Exception | None] = field(default_factory=queue.SimpleQueue)
    abandoned: bool = False
    lookup: Lookup = field(default_factory=Lookup)

    @property
    def cells(self) -> int:
        """The most tokens that it can take up in the attention cache."""
        return len(self.prompt) + self.writer.max_tokens

    def is_cancelled(self) -> bool:
        return self.abandoned or self.cancelled()


class Scheduler:
    def __init__(self, context: Context) -> None:
        self.context = context
        # Saved states of the cache: idle conversations in memory, and the app's own prompts on disk.
        self.parking = Parking(parking_bytes())
        self.openings = Openings()
        self._waiting: list[Job] = []
        self._active: list[Job] = []
        self._changed = threading.Condition()
        self._serving = False
        # When there were last many jobs at once.
        self.last_crowded = -math.inf
        # Whether to guess tokens ahead from the text so far. A wrong guess has to be rolled back.
        self.looks_up = context.can_roll_back
        # Guessed from too, since a second try or a second opinion is often much the same.
        self._last_reply: list[int] = []

    def stream(self, job: Job) -> Iterator[str]:
        """Queues a job, and yields its text as it is written."""
        with self._changed:
            self._waiting.append(job)
            self._changed.notify()
            if not self._serving:
                self._serving = True
                threading.Thread(target=self._serve, name="llama.cpp", daemon=True).start()
        try:
            while (item := job.output.get()) is not None:
                if isinstance(item, Exception):
                    raise item
                yield item
        finally:
            job.abandoned = True

    def _serve(self) -> None:
        """Admits waiting jobs and steps the active ones, until there has been none for a while."""
        while True:
            with self._changed:
                if not self._changed.wait_for(lambda: self._waiting or self._active, timeout=5):
                    self._serving = False
                    return
                waiting = sorted(self._waiting, key=lambda job: job.background)
            try:
                self._admit(self._arrange_context(waiting))
                self._step()
            except Exception as error:  # the callers get it; this thread goes on serving others
                for job in list(self._active):
                    self._release(job, error)

    def _arrange_context(self, waiting: list[Job]) -> list[Job]:
        """Lays the context out for one caller or many, once it is idle. Returns the jobs that may start."""
        jobs = waiting + self._active
        foreground_prompts = (tuple(job.prompt) for job in jobs if not job.background)
        has_many_prompts = len(jobs) >= CROWD and len(set(foreground_prompts)) >= CROWD
        if has_many_prompts or any(job.background for job in jobs):
            self.last_crowded = time.monotonic()
        was_crowded_lately = time.monotonic() - self.last_crowded < CROWD_LINGERS_SECONDS
        if self.context.suits(crowd=was_crowded_lately):
            return waiting
        if self._active:  # hold new jobs back, so that the context becomes idle
            return [] if has_many_prompts else [job for job in waiting if not job.background]
        self.parking.clear()
        try:
            self.context.arrange(for_crowd=was_crowded_lately)
        except StudioError as error:
            for job in waiting:
                self._reject(job, error)
            return []
        return waiting

    def _reject(self, job: Job, error: Exception | None = None) -> None:
        """Ends a job that has not begun."""
        with self._changed:
            self._waiting.remove(job)
        job.output.put(error)

    def _admit(self, waiting: list[Job]) -> None:
        """Starts as many of the waiting jobs as there is room for."""
        for job in waiting:
            if job.is_cancelled():
                self._reject(job)
                continue
            if not self._has_room(job):
                return
            if self._should_wait_for_prefix(job):
                continue
            with self._changed:
                self._waiting.remove(job)
            job.sequence = min(set(range(MAX_SEQUENCES)) - {other.sequence for other in self._active})
            self._active.append(job)
            job.reused = self._reuse(job)
            job.read, job.unread = job.prompt[: job.reused], job.prompt[job.reused :]

    def _has_room(self, job: Job) -> bool:
        """Whether a sequence and enough cache are free for the job. A lone job always fits."""
        sequences, share = (BACKGROUND_SEQUENCES, BACKGROUND_SHARE) if job.background else (MAX_SEQUENCES, 1)
        cells = job.cells + sum(other.cells for other in self._active)
        return not self._active or (len(self._active) < sequences and cells <= self.context.capacity * share)

    def _should_wait_for_prefix(self, job: Job) -> bool:
        """Whether an active job has yet to read a prompt prefix that this job could then share."""
        return self.context.can_roll_back and any(
            common_length(other.prompt, job.prompt) >= len(other.read) + WORTH_REUSING
            for other in self._active
            if job.background or not other.background
        )

    def _reuse(self, job: Job) -> int:
        """Fills the job's sequence with the longest cached prefix of its prompt, and returns that length.

        It may come from the disk, from another active job, or from an idle (parked) conversation.
        """
        context = self.context
        wanted = job.prompt[:-1]  # the last token must be read to get its logits
        parked, parked_length = self.parking.best(wanted, context.can_roll_back)
        if context.can_roll_back:
            source = max(self._active, key=lambda other: common_length(other.read, wanted))
            shared_length = common_length(source.read, wanted)
            if len(job.opening) > max(parked_length, shared_length) and self._load_opening(job):
                return len(job.opening)
            if shared_length >= max(parked_length, WORTH_REUSING):
                context.share(source.sequence, job.sequence, shared_length)
                return shared_length
        if parked and parked_length >= WORTH_REUSING:
            restored = context.restore(job.sequence, parked.state)
            matches_whole = parked_length == len(parked.tokens)
            if restored and (matches_whole or context.forget(job.sequence, start=parked_length)):
                return parked_length
            context.forget(job.sequence)
        return 0

    def _load_opening(self, job: Job) -> bool:
        """Fills the job's sequence with its cached prompt prefix from the disk. Returns whether it could."""
        state = self.openings.load(self.context.layout, job.opening) if self.openings.max_bytes else None
        if state is not None and self.context.restore(job.sequence, state):
            return True
        self.context.forget(job.sequence)
        return False

    def _save_opening(self, job: Job) -> None:
        """Stores the cache of the job's system prompt and examples on disk, unless it is there already."""
        context, length = self.context, len(job.opening)
        can_save = self.openings.max_bytes and context.can_roll_back and 0 < length <= len(job.read)
        if can_save and not self.openings.has(context.layout, job.opening):
            self.openings.save(context.layout, job.opening, context.save_start(job.sequence, length))

    def _step(self) -> None:
        """Runs one forward pass, which reads part of the prompts and extends each reply."""
        for job in [job for job in self._active if job.is_cancelled()]:
            self._release(job)
        work = self._next_pieces()
        last_rows = self.context.decode([piece for _, piece in work]) if work else []
        for (job, piece), last_row in zip(work, last_rows, strict=True):
            # A piece may end in guesses. It wants logits for each of them, and for the token before them.
            guess_count = max(piece.logit_count - 1, 0)
            read_count = len(piece.tokens) - guess_count
            job.read += piece.tokens[:read_count]
            del job.unread[:read_count]
            if piece.logit_count:
                self._write(job, row=last_row - guess_count, guesses=piece.tokens[read_count:])
            elif not job.writer.count:
                job.on_read((len(job.read) - job.reused) / (len(job.prompt) - job.reused))

    def _next_pieces(self) -> list[tuple[Job, Piece]]:
        """Shares the tokens of one pass among the active jobs. Returns each job with what it is to read."""
        room = self.context.step_size
        work: list[tuple[Job, Piece]] = []
        # A batch stands still while a person waits, since each of its tokens would slow theirs.
        served = [job for job in self._active if not job.background] or self._active
        # Replies in progress first, then prompts to read.
        for job in sorted(served, key=lambda job: job.writer.count == 0):
            tokens = job.unread[:room]
            if not tokens:
                continue
            piece = Piece(job.sequence, len(job.read), tokens, logit_count=0)
            if len(tokens) == len(job.unread):  # nothing is left to read, so it wants logits to sample from
                # Guessing pays only for a lone reply, since several already share each pass.
                guesses = self._guesses(job, room - len(tokens)) if len(served) == 1 else []
                piece = Piece(job.sequence, len(job.read), tokens + guesses, logit_count=1 + len(guesses))
            work.append((job, piece))
            room -= len(tokens)
        return work

    def _guesses(self, job: Job, room: int) -> list[int]:
        """Guesses a reply's next tokens from its prompt and the last reply. The same pass checks them."""
        if not (self.looks_up and job.writer.count):
            return []
        tokens_left = job.writer.max_tokens - job.writer.count - 1
        return job.lookup.guess(self._last_reply + job.read + job.unread, min(room, tokens_left))

    def _write(self, job: Job, row: int, guesses: Sequence[int]) -> None:
        """Samples a job's next token from this row of logits, and goes on while the samples match `guesses`.

        That is speculative decoding. `job.unread` is the last token, which the model has yet to read.
        """
        written, accepted = len(job.writer.text), 0
        try:
            job.unread = job.writer.write(row)
            while not job.writer.finish and job.unread == guesses[accepted : accepted + 1]:
                accepted += 1
                job.read += job.unread
                job.unread = job.writer.write(row + accepted)
        except Exception as error:
            self._release(job, error)
            return
        if guesses:
            job.lookup.score(len(guesses), accepted)
            self.context.forget(job.sequence, len(job.read))  # the rejected guesses
        if text := job.writer.text[written:]:
            job.output.put(text)
        if job.writer.finish:
            self._release(job)

    def _release(self, job: Job, error: Exception | None = None) -> None:
        """Ends a job, and keeps its cache for later requests."""
        if not error:
            self._save_opening(job)
        if job.writer.count > 1:
            # The prompt's last tokens are kept too, so that the reply's first ones can be guessed.
            shortest_match = min(GUESSES_BY_MATCH_LENGTH)
            self._last_reply = job.read[max(len(job.prompt) - shortest_match, 0) :]
        if job.read and not error and self.parking.max_bytes:
            self.parking.park(job.read, self.context.save(job.sequence))
        self.context.forget(job.sequence)
        self._active.remove(job)
        job.output.put(error)
