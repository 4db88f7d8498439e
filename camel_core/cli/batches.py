"""The command that lists and deletes stored batches."""

from argparse import Namespace
from datetime import datetime

from camel_core.cli.output import print_json, print_note, print_text
from camel_core.errors import DamagedRecord
from camel_core.log.wording import money
from camel_core.store.batches import Batch, delete_batch, stored_batches
from camel_core.store.runs import Store
from camel_core.store.selection import Figures, Selection


def batches(arguments: Namespace) -> int:
    """Lists the batches, or deletes one. The exit code is 1 if any is damaged."""
    store = Store()
    if arguments.delete is not None:
        delete_batch(store, arguments.delete)
        return 0
    damaged: dict[str, DamagedRecord] = {}
    listed = [(batch, Selection(batch).figures()) for batch in stored_batches(store, damaged=damaged)]
    print_note(*map(str, damaged.values()))
    if arguments.json:
        print_json([_as_record(batch, figures) for batch, figures in listed])
    elif not (listed or damaged):
        print("No batches yet. Start one with camel-studio batch FILE.")
    else:
        for batch, figures in listed:
            when = datetime.fromtimestamp(batch.created).strftime("%Y-%m-%d %H:%M")
            print_text(f"{batch.id}  {when}  {batch.name} ({batch.settings})", f"  {outcome(batch, figures)}")
    return 1 if damaged else 0


def outcome(batch: Batch, figures: Figures) -> str:
    """Returns a line such as "8 done (2 unchecked), 1 failed · 3 flagged · 9,120 tokens"."""
    counts = []
    for reason, count in figures.stop_reasons.most_common():
        unchecked = f" ({figures.unchecked:,} unchecked)" if reason == "done" and figures.unchecked else ""
        counts.append(f"{count:,} {reason or 'running'}{unchecked}")
    if figures.count < batch.size:
        counts.append(f"{batch.size - figures.count:,} not started")
    cost = f" · {money(figures.cost)}" if figures.cost else ""
    return f"{', '.join(counts)} · {figures.flagged:,} flagged · {sum(figures.tokens):,} tokens{cost}"


def _as_record(batch: Batch, figures: Figures) -> dict[str, object]:
    """Returns a batch's settings and totals as a dict for JSON output."""
    return {
        **{name: getattr(batch, name) for name in ("id", "created", "name", "size", "settings")},
        "stop_reasons": {reason or "running": count for reason, count in figures.stop_reasons.items()},
        "unchecked": figures.unchecked,
        "flags": figures.flags,
        "tokens": sum(figures.tokens),
        "cost": figures.cost,
    }
