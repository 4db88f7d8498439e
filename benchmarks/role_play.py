"""Whether role-plays on a small model are well formed, keep their subject and are written up whole.

The checks here are the benchmark's own, so that the guards do not mark their own work.
"""

import csv
import re
from difflib import SequenceMatcher
from itertools import combinations, pairwise
from statistics import mean

from benchmarks.common import models, print_table, quality_parser, run, share, spread, together
from camel_core.exchange.documents import as_text
from camel_core.log.specs import RolePlaySpec
from camel_core.log.transcript import Transcript

ALIKE = 0.85


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def alike(first: str, second: str) -> bool:
    return SequenceMatcher(None, words(first), words(second)).ratio() >= ALIKE


def found_in(text: str, other: str) -> float:
    """The share of the text's runs of three words that the other has too."""
    mine, theirs = ({*zip(said, said[1:], said[2:], strict=False)} for said in (words(text), words(other)))
    return len(mine & theirs) / max(len(mine), 1)


def is_on_subject(text: str, task: str) -> bool:
    """Whether it has two of the task's longer words."""
    stems = [{word[:4] for word in words(one) if len(word) > 3} for one in (text, task)]
    return len(stems[0] & stems[1] - {"with", "from", "have", "that", "this"}) >= 2


def substance(runs: list[Transcript]) -> list[str]:
    specified, on_subject, copied, opens_alike, written_up = [], [], [], [], []
    for one in runs:
        task = one.spec.task
        added = one.messages[0].text.removeprefix(task)
        specified.append(not added or is_on_subject(added, task))
        answers = [
            said.text.removeprefix("Solution:") for said in one.messages if said.speaker == "assistant"
        ]
        on_subject += [is_on_subject(answer, task) for answer in answers]
        copied += [found_in(answer, before) for before, answer in pairwise(answers)]
        opens_alike += [words(answer)[:2] == words(before)[:2] for before, answer in pairwise(answers)]
        written_up += [found_in(answer, one.result or "") >= 0.5 for answer in answers]
    shares = [share(sum(found), len(found)) for found in (specified, on_subject, opens_alike, written_up)]
    return [*shares[:2], f"{mean(copied or [0]):.0%}", *shares[2:]]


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
    table, contents = [], []
    said: list[str] = []
    for style in arguments.styles:
        shared = {"style": style, "turns": arguments.turns, "models": models(arguments.model, arguments.seed)}
        runs = together(
            run, [RolePlaySpec.model_validate(row | shared | {"summarize": True}) for row in rows]
        )
        tokens = sum(transcript.usage.total for transcript in runs)
        contents.append([style, *substance(runs), f"{tokens:,}"])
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
    subject = ["Specified on the subject", "Answers on it"]
    print_table(["Style", *subject, "Copied", "Open alike", "In the write-up", "Tokens"], contents)
    if arguments.log:
        arguments.log.write_text("\n\n".join(said), encoding="utf-8")


if __name__ == "__main__":
    main()
