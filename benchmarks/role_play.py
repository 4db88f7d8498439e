"""How many role-plays on a small model are well formed, guided beside classic.

The checks here are the benchmark's own, so that the guards do not mark their own work.
"""

import csv
import re
from difflib import SequenceMatcher
from itertools import combinations

from benchmarks.common import models, print_table, quality_parser, run, share, spread, together
from camel_core.exchange.documents import as_text
from camel_core.log.specs import RolePlaySpec
from camel_core.log.transcript import Transcript

ALIKE = 0.85


def alike(first: str, second: str) -> bool:
    return (
        SequenceMatcher(None, re.findall(r"\w+", first.lower()), re.findall(r"\w+", second.lower())).ratio()
        >= ALIKE
    )


def faults(transcript: Transcript, turns: int) -> set[str]:
    asked = [message.text for message in transcript.messages if message.speaker == "user" and message.turn]
    answered = [message.text for message in transcript.messages if message.speaker == "assistant"]
    orders = [text.removeprefix("Instruction:").partition("\nInput:")[0] for text in asked]
    checks = {
        "ended early": len(answered) < turns,
        "malformed": not all(re.fullmatch(r"Instruction: \S.*\nInput: \S.*", text, re.S) for text in asked)
        or not all(re.match(r"Solution:\s*\S", text) for text in answered),
        "repeat": any(alike(*pair) for pair in combinations(orders, 2)),
        "echo": any(
            alike(order, text.removeprefix("Solution:"))
            for order, text in zip(orders, answered, strict=False)
        ),
    }
    return {name for name, found in checks.items() if found}


def main() -> None:
    parser = quality_parser(__doc__, "a CSV file with the columns assistant, user and task")
    parser.add_argument("--turns", type=int, default=4)
    parser.add_argument("--styles", nargs="+", default=["guided", "classic"])
    arguments = parser.parse_args()
    with arguments.data.open(encoding="utf-8") as file:
        rows = spread(list(csv.DictReader(file)), arguments.cases)
    table = []
    said: list[str] = []
    for style in arguments.styles:
        shared = {"style": style, "turns": arguments.turns, "models": models(arguments.model, arguments.seed)}
        runs = together(run, [RolePlaySpec.model_validate({**row, **shared}) for row in rows])
        found = [faults(transcript, arguments.turns) for transcript in runs]
        counts = [
            sum(name in one for one in found) for name in ("ended early", "malformed", "repeat", "echo")
        ]
        rejected = sum(event.type == "rejected" for transcript in runs for event in transcript.events)
        table.append([style, share(found.count(set()), len(runs)), *counts, rejected])
        said += map(as_text, runs)
    print_table(
        ["Style", "Good runs", "Ended early", "Malformed", "Repeat", "Echo", "Drafts rejected"], table
    )
    if arguments.log:
        arguments.log.write_text("\n\n".join(said), encoding="utf-8")


if __name__ == "__main__":
    main()
