"""The arithmetic check alone on GSM8K, with no model: slips found, and right solutions called wrong."""

import random
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.common import print_table, read_lines, share
from benchmarks.gsm8k import SOLVERS, with_a_slip, without_annotations
from camel_core.checks.arithmetic import review, wrong_sums

SLIPPED = "Right, with one slip"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="GSM8K's example_model_solutions.jsonl")
    parser.add_argument("--half", type=int, choices=[0, 1], help="only every other question, from this one")
    parser.add_argument("--show", action="store_true", help="print missed slips and false alarms")
    arguments = parser.parse_args()
    rows = read_lines(arguments.data)
    rows = rows if arguments.half is None else rows[arguments.half :: 2]
    chance = random.Random(1)
    drafts = {
        SLIPPED: [with_a_slip(row["ground_truth"], chance) for row in rows for _ in range(3)],
        "Right, by people": [row["ground_truth"] for row in rows],
        "Right, by models": [
            row[name]["solution"] for row in rows for name in SOLVERS if row[name]["is_correct"]
        ],
    }
    table = []
    for kind, some in drafts.items():
        texts = [without_annotations(text) for text in some if text]
        reviews = [review(text) for text in texts]
        flagged = sum(bool(found.wrong) for found in reviews)
        checked = sum(len(found.right + found.wrong) for found in reviews)
        passed_over = sum(len(found.passed_over) for found in reviews)
        table.append([kind, share(flagged, len(texts)), checked, passed_over])
        for text, found in zip(texts, reviews, strict=True):
            if arguments.show and bool(found.wrong) != (kind == SLIPPED):
                print(f"{kind}\n{text}\n{wrong_sums(text)} {found.passed_over}\n")
    print_table(["Solutions", "Found a slip", "Sums checked", "Passed over"], table)


if __name__ == "__main__":
    main()
