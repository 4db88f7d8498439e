"""The time and memory of cleaning and exporting a large experiment, beside a plain export, and its report."""

import random
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.batch import command, seconds_to_open
from benchmarks.common import print_table
from camel_core.batches.experiments.arms import experiment_of, spec_in
from camel_core.checks import met, unmet
from camel_core.log.criteria import Rubric
from camel_core.log.events import Criterion, Ended, Event, Grade, Judged, Message
from camel_core.log.specs import RolePlaySpec
from camel_core.store.batches import Batch
from camel_core.store.runs import Store
from camel_core.store.sheet_batches import batch_for

TURNS, WORDS, VOCABULARY = 3, 60, 5000
# One conversation in so many is the one before it, with a word changed.
COPIED = 10


def stored_experiment(home: Path, size: int) -> Batch:
    """Two arms and three criteria. The words are random, since no model is timed here."""
    store, chance = Store(home), random.Random(1)
    spec = RolePlaySpec(assistant="Expert", user="Client", task="?")
    rows = [{"task": f"Plan job {row}.", "columns": {"ticket": str(row)}} for row in range(size // 2)]
    rubric = Rubric(criteria=[Criterion(text=f"Criterion {number}") for number in range(3)])
    experiment = experiment_of([("plan", ["no", "yes"])], spec)
    batch = batch_for(store, "sheet", rows, spec, True, experiment, rubric)
    with store.database.transaction():
        for number in range(1, size + 1):
            if number % COPIED:
                texts = [
                    " ".join(f"w{n}" for n in chance.sample(range(VOCABULARY), WORDS))
                    for _ in range(2 * TURNS)
                ]
            texts[-1] += " more"
            seats = ["user", "assistant"] * TURNS
            events: list[Event] = [
                Message(speaker=who, role=who, text=text) for who, text in zip(seats, texts, strict=True)
            ]
            grades = [Grade(check=chance.choice([met, unmet])("judge", one.text)) for one in rubric.criteria]
            events += [Ended(reason="turn_limit", detail=""), Judged(grades=grades, rubric=rubric.key)]
            store.create(
                spec_in(batch, number, rows[(number - 1) // 2]), events, batch=batch.id, batch_row=number
            )
    return batch


def measure(size: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        batch = stored_experiment(home := Path(folder), size)
        export = "dataset", batch.id, "--out", "d.jsonl"
        figures = [command(home, *export), command(home, *export, "--dedupe", "--split", "0.2")]
        kept = sum(len(file.read_bytes().splitlines()) for file in home.glob("d.*.jsonl"))
        opening = seconds_to_open(home, "datasets.py", batch=batch.id), command(home, "report", batch.id)[0]
    costs = (f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in figures)
    return [
        f"{size:,}",
        *costs,
        f"{size - kept:,} of {size // COPIED:,}",
        *(f"{one:.2f} s" for one in opening),
    ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2_500, 25_000])
    header = (
        "Conversations",
        "Plain export",
        "Cleaned and split",
        "Copies dropped",
        "Report page",
        "Report command",
    )
    print_table(header, map(measure, parser.parse_args().sizes))


if __name__ == "__main__":
    main()
