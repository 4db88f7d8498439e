"""Reflection on GSM8K, for three kinds of draft: none, self-reflection, and CRITIC with the calculator.

The agent gets the question and the draft. The right answer is used only for scoring, afterwards.
"""

import random
from typing import Any

from benchmarks.common import models, print_table, quality_parser, read_lines, run, share, spread, together
from benchmarks.gsm8k import SOLVERS, final_answer, with_a_slip, without_annotations
from camel_core.exchange.documents import as_text
from camel_core.log.specs import ReflectSpec
from camel_core.log.transcript import Transcript

Draft = tuple[dict[str, Any], str]


def given_drafts(rows: list[dict[str, Any]], count: int, seed: int) -> dict[str, list[Draft]]:
    chance = random.Random(seed)
    slipped = [(row, text) for row in rows if (text := with_a_slip(row["ground_truth"], chance))]
    supplied = [
        (row, without_annotations(row[SOLVERS[index % 4]]["solution"]))
        for index, row in enumerate(spread(rows, count))
    ]
    return {"Supplied solutions": supplied, "One slip": spread(slipped, count)}


def scores(drafts: list[Draft], results: list[str | None]) -> list[object]:
    pairs = [
        (final_answer(draft) == (right := final_answer(row["ground_truth"])), final_answer(result) == right)
        for (row, draft), result in zip(drafts, results, strict=True)
    ]
    were_right = sum(before for before, _ in pairs)
    fixed, spoiled = pairs.count((False, True)), pairs.count((True, False))
    return [
        share(were_right + fixed - spoiled, len(pairs)),
        share(fixed, len(pairs) - were_right),
        share(spoiled, were_right),
    ]


def main() -> None:
    parser = quality_parser(__doc__, "GSM8K's example_model_solutions.jsonl")
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    rows, count = read_lines(arguments.data), arguments.cases or 60
    chosen = models(arguments.model, arguments.seed).model_copy(update={"max_tokens": 250})

    def reflect(row: dict[str, Any], draft: str | None, **checks: Any) -> Transcript:
        return run(
            ReflectSpec(task=row["question"], draft=draft, turns=arguments.rounds, models=chosen, **checks)
        )

    # A check that cannot fail leaves the author's draft as it is.
    own = together(lambda row: (row, reflect(row, None, min_words=1).result or "?"), spread(rows, count))
    table: list[list[object]] = []
    said: list[str] = []
    for kind, drafts in {"The model's own": own, **given_drafts(rows, count, arguments.seed)}.items():
        table.append([kind, "None", *scores(drafts, [draft for _, draft in drafts]), 0])
        for method, tools in (("Self-reflection", []), ("CRITIC", ["calculator"])):
            runs = together(lambda one: reflect(*one, tools=tools), drafts)  # noqa: B023
            tokens = sum(one.usage.total for one in runs)
            table.append([kind, method, *scores(drafts, [one.result for one in runs]), tokens])
            said += map(as_text, runs)
    print_table(["Drafts", "Reflection", "Accuracy", "Wrong to right", "Right to wrong", "Tokens"], table)
    if arguments.log:
        arguments.log.write_text("\n\n".join(said), encoding="utf-8")


if __name__ == "__main__":
    main()
