"""A dataset's entries, read from its batches one conversation at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from camel_core.batches.datasets import examples, preferences
from camel_core.batches.datasets.camel_records import CamelWriter
from camel_core.batches.datasets.examples import Conversation, Example
from camel_core.batches.datasets.formats import FORMATS
from camel_core.batches.datasets.packing import Entry
from camel_core.errors import DamagedRecord
from camel_core.exchange.privacy import arm_names
from camel_core.exchange.run_record import as_record
from camel_core.log.specs import RolePlaySpec
from camel_core.log.transcript import Transcript
from camel_core.store.batches import Batch, descriptive_cells
from camel_core.store.selection import Selection, own_headings

COLUMNS = "row run assistant user task stop_reason message speaker text flags".split()
_CHAT_FORMATS = {"chat": examples.as_chat, "sharegpt": examples.as_sharegpt, "gemini": examples.as_gemini}


@dataclass
class Written:
    """What an export has written and left out so far."""

    conversations: int = 0
    entries: int = 0
    duplicates: int = 0
    # Why each run that could not be read is left out.
    damaged: list[str] = field(default_factory=list)
    # How many entries and tasks the "train" and the "test" set have.
    split_entries: Counter[str] = field(default_factory=Counter)
    split_tasks: Counter[str] = field(default_factory=Counter)


class Entries(NamedTuple):
    """The entries of one conversation, and its task."""

    task: str
    entries: list[Entry]


@dataclass(frozen=True)
class Dataset:
    """The chosen conversations of some batches, and how they are to be exported."""

    selections: Sequence[Selection]
    format_name: str
    dedupe: bool = False
    # The share that goes to the test set.
    split: float = 0
    # Whether the labels of a role-play are removed, and whether the sheet's other columns are added.
    plain: bool = False
    own_columns: bool = True
    with_files: bool = False

    @property
    def usable(self) -> list[Selection]:
        """The selections to export. A training format takes only finished runs, unless endings are given."""
        for_training = FORMATS[self.format_name].for_training
        return [
            replace(selection, finished=for_training and not selection.stop_reasons)
            for selection in self.selections
        ]

    @cached_property
    def headings(self) -> list[str]:
        """The sheets' own columns that go with each entry."""
        if not (self.own_columns and FORMATS[self.format_name].takes_metadata):
            return []
        headings = [heading for selection in self.selections for heading in own_headings(selection.batch)]
        return list(dict.fromkeys(headings))

    @property
    def columns(self) -> list[str]:
        """The columns of a table: the usual ones, and those that tell these conversations apart."""
        batches = [selection.batch for selection in self.selections]
        columns = list(COLUMNS)
        if len(batches) > 1:
            columns.append("batch")
        if any(len(batch.experiment.arms) > 1 for batch in batches):
            columns.append("arm")
        if any(has_scores(batch) for batch in batches):
            columns.append("score")
        return columns + [_column_for(heading) for heading in self.headings]

    def entries(self, written: Written) -> Iterator[Entries]:
        """Yields the entries of each conversation that has any, and counts them in `written`."""
        maker = _EntryMaker(self, written)
        for selection in self.usable:
            batch = selection.batch
            worse_runs = {}
            if self.format_name in preferences.SHAPES:
                worse_runs = preferences.worse_repeats(batch)
                # With no repeats to pair, only the logs that hold a critic's choice are read.
                selection = replace(selection, with_event="" if worse_runs else "choice")
            for number, run in selection.transcripts(written.damaged):
                if FORMATS[self.format_name].for_training:
                    entries = maker.training_entries(run, _read_run(batch, worse_runs.get(run.id), written))
                else:
                    entries = maker.archive_entries(run, batch, number)
                if entries:
                    written.conversations += 1
                    written.entries += len(entries)
                    cells = self._sheet_cells(batch, number)
                    yield Entries(run.spec.task, [entry | cells for entry in entries])

    def _sheet_cells(self, batch: Batch, number: int) -> Entry:
        """Returns a row's descriptive cells as an entry's fields. Missing ones are "", to keep one schema."""
        if not self.headings:
            return {}
        cells = dict.fromkeys(self.headings, "") | descriptive_cells(batch.row(number))
        if self.format_name in ("csv", "xlsx"):
            return {_column_for(heading): text for heading, text in cells.items()}
        return {"metadata": cells}


class _EntryMaker:
    """Makes one export's entries. It remembers the texts, files and CAMEL ids that it has written."""

    def __init__(self, dataset: Dataset, written: Written) -> None:
        self._dataset = dataset
        batches = [selection.batch for selection in dataset.selections]
        self._arm_names = {batch.id: arm_names(batch.experiment) for batch in batches}
        self._written = written
        self._camel = CamelWriter()
        self._exported_files: set[str] = set()
        self._seen = None
        if dataset.dedupe:
            from camel_core.batches.datasets.duplicates import Seen

            self._seen = Seen()

    def training_entries(self, run: Transcript, worse_run: Transcript | None) -> list[Entry]:
        """Returns a conversation's training examples. `worse_run` is a repeat of it with a lower score."""
        candidates = self._examples(Conversation(run, self._dataset.plain), worse_run)
        return [example.entry for example in candidates if self._is_new(example.text)]

    def archive_entries(self, run: Transcript, batch: Batch, number: int) -> list[Entry]:
        """Returns a conversation as its whole record, or as a table's rows."""
        dataset = self._dataset
        if not self._is_new("\n".join(message.text for message in run.messages)):
            return []
        place: Entry = {"row": number}
        if len(arms := self._arm_names[batch.id]) > 1:
            place["arm"] = arms[batch.place(number).arm]
        if dataset.format_name != "records":
            return _table_rows(Conversation(run, dataset.plain), place | {"batch": batch.id})
        # A file's bytes are exported once, but either side of a split has to carry them itself.
        exported_files = set() if dataset.split else self._exported_files
        return [as_record(run, dataset.with_files, exported_files) | place]

    def _examples(self, conversation: Conversation, worse_run: Transcript | None) -> Iterable[Example]:
        """Returns a conversation's examples in the dataset's format. `worse_run` adds preference pairs."""
        run, format_name = conversation.run, self._dataset.format_name
        if shape := preferences.SHAPES.get(format_name):
            pairs = list(preferences.critics_pairs(conversation))
            if worse_run:
                pairs += preferences.pair_of_repeats(conversation, Conversation(worse_run))
            return [Example(shape(pair), pair.text) for pair in pairs]
        if format_name == "alpaca":
            return examples.as_instructions(conversation)
        if format_name in _CHAT_FORMATS and conversation.chat:
            return [Example(_CHAT_FORMATS[format_name](conversation), conversation.text)]
        if format_name == "camel" and isinstance(run.spec, RolePlaySpec) and run.turns:
            return [Example(self._camel.record(run, run.spec), conversation.text)]
        return []

    def _is_new(self, text: str) -> bool:
        """Whether a text is to be kept. A near-duplicate is counted instead."""
        if self._seen and not self._seen.is_new(text):
            self._written.duplicates += 1
            return False
        return True


def _table_rows(conversation: Conversation, place: Entry) -> list[Entry]:
    """Returns a row for each message, or one for a conversation with none. Each has the fields of `place`."""
    run = conversation.run
    checks = run.grades or run.checks
    score = f"{sum(bool(check.passed) for check in checks) / len(checks):.4g}" if checks else ""
    shared = {**run.spec.seats, **place, "run": run.id, "task": run.spec.task}
    shared |= {"stop_reason": run.stop_reason, "score": score}
    rows = []
    for number, message in enumerate(run.messages, 1):
        text = conversation.export_text(message.text, message.speaker) if conversation.plain else message.text
        flags = " ".join(message.flags)
        rows.append(shared | {"message": number, "speaker": message.speaker, "text": text, "flags": flags})
    return rows or [shared]


def has_scores(batch: Batch) -> bool:
    return bool(Selection(batch, min_score=0).summaries(limit=1))


def _column_for(heading: str) -> str:
    """Returns the table's name for a sheet's column, with " (sheet)" added if one of ours has that name."""
    return f"{heading} (sheet)" if heading in (*COLUMNS, "batch", "arm", "score") else heading


def _read_run(batch: Batch, run_id: str | None, written: Written) -> Transcript | None:
    """Reads a run, if there is one. A damaged one is noted in `written`, and counts as none."""
    try:
        return batch.store.read(run_id) if run_id else None
    except DamagedRecord as error:
        written.damaged.append(str(error))
        return None
