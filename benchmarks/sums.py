"""The arithmetic check alone on GSM8K, with no model: slips fixed, and right solutions spoiled."""

import random
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.common import print_table, read_lines, share
from benchmarks.gsm8k import SOLVERS, final_answer, with_a_slip, without_annotations
from camel_core.checks.arithmetic import review


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="GSM8K's example_model_solutions.jsonl")
    parser.add_argument("--half", type=int, choices=[0, 1], help="only every other question, from this one")
    parser.add_argument("--show", action="store_true", help="print the solutions that came out wrong")
    arguments = parser.parse_args()
    rows = read_lines(arguments.data)
    rows = rows if arguments.half is None else rows[arguments.half :: 2]
    chance = random.Random(1)
    drafts = {
        "Right, with one slip": [
            (row, with_a_slip(row["ground_truth"], chance)) for row in rows for _ in range(3)
        ],
        "Right, by people": [(row, row["ground_truth"]) for row in rows],
        "Right, by models": [
            (row, row[name]["solution"]) for row in rows for name in SOLVERS if row[name]["is_correct"]
        ],
    }
    table = []
    for kind, some in drafts.items():
        cases = [(row, without_annotations(text)) for row, text in some if text]
        reviews = [review(row["question"], text) for row, text in cases]
        answers = [final_answer(row["ground_truth"]) for row, _ in cases]
        before = [final_answer(text) == answer for (_, text), answer in zip(cases, answers, strict=True)]
        after = [final_answer(one.mended) == answer for one, answer in zip(reviews, answers, strict=True)]
        counts = [sum(len(getattr(one, part)) for one in reviews) for part in ("worked", "passed_over")]
        flagged = sum(bool(one.slips) for one in reviews)
        table.append([kind, share(sum(before), len(cases)), share(sum(after), len(cases)), flagged, *counts])
        for (_, text), one, was, now in zip(cases, reviews, before, after, strict=True):
            if arguments.show and (not now or (was and one.slips)):
                print(f"{kind}\n{text}\n{one.slips} {one.passed_over}\n")
    print_table(
        ["Solutions", "Right unchecked", "Right after", "Found a slip", "Sums checked", "Passed over"], table
    )


if __name__ == "__main__":
    main()
