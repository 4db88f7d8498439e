"""Asks public questions of the studio and of one call to the same model, in turns, and compares them.

Each set is fetched from its publisher, unless --folder has it. benchmarks/questions/sets.py gives its shape.
"""

import json
import os
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path

from benchmarks.common import QUALITY_MODEL, print_table, share, spread
from benchmarks.questions.methods import Answer, one_call, studio
from benchmarks.questions.publishers import SOURCES, fetch
from benchmarks.questions.scoring import false_quotes, is_right
from benchmarks.questions.sets import Question, read_set
from camel_core.models.local.encoder_files import reader, reranker
from camel_core.settings import load_env

# A question, and its files' texts by their names.
Case = tuple[Question, dict[str, str]]
HEADER = [
    "Set",
    "Right",
    "One call right",
    "Met",
    "Met but wrong",
    "Right answers met",
    "False quotes",
    "Tokens each, and one call's",
    "Seconds each, and one call's",
]
WARM_UPS = {
    "When does the ferry leave?": {"ferry.txt": "The ferry leaves at noon, and it is back in the evening."},
    "How many boats are there?": {"boats.csv": "boat,seats\nTern,12\nGull,30\n"},
}


def parse(argv: list[str] | None) -> Namespace:
    parser = ArgumentParser(prog="python -m benchmarks.questions", description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"{', '.join(SOURCES)}; all if left out")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="read each SET.jsonl from here")
    parser.add_argument("--half", type=int, choices=(0, 1), help="every other brief: 0 to tune, 1 to report")
    parser.add_argument("--cases", type=int, metavar="N", help="only this many of each set, evenly spread")
    parser.add_argument("--model", default=QUALITY_MODEL, metavar="SPEC")
    parser.add_argument("--log", type=Path, metavar="FILE", help="write both answers here, as JSON lines")
    arguments = parser.parse_args(argv)
    if arguments.cases is not None and arguments.cases < 1:
        parser.error("--cases must be 1 or more")
    if arguments.folder:
        arguments.sets = arguments.sets or sorted(file.stem for file in arguments.folder.glob("*.jsonl"))
        if not arguments.sets:
            parser.error(f"{arguments.folder} has no .jsonl files")
    elif not set(arguments.sets) <= set(SOURCES):
        parser.error(f"without --folder, the sets are {', '.join(SOURCES)}")
    # The studio runs in a folder of its own, where a relative path would lead nowhere.
    provider, _, path = arguments.model.partition(":")
    if provider == "local" and path and Path(path).exists():
        arguments.model = f"local:{Path(path).absolute()}"
    return arguments


def cases_of(name: str, arguments: Namespace) -> list[Case]:
    briefs = read_set(arguments.folder / f"{name}.jsonl" if arguments.folder else fetch(name))
    if arguments.half is not None:
        briefs = briefs[arguments.half :: 2]
    cases = [(question, brief.files) for brief in briefs for question in brief.questions]
    return spread(cases, arguments.cases)


def warm_up(model: str) -> None:
    """Loads the models and the libraries before any clock starts, and stops if a method fails."""
    for _, warning in reranker(), reranker(for_english=False), reader():
        if warning:
            print(warning, file=sys.stderr)
    for question, files in WARM_UPS.items():
        for method in studio, one_call:
            if error := method(question, files, model).error:
                raise SystemExit(error)


def ask(method: Callable[[str, dict[str, str], str], Answer], case: Case, model: str) -> Answer:
    question, files = case
    started = time.perf_counter()
    answer = method(question.text, files, model)
    answer.seconds = time.perf_counter() - started
    return answer


def compare(name: str, case: Case, arguments: Namespace) -> Counter[str]:
    """Asks one question both ways, reports it, and returns its counts."""
    question, files = case
    guided, plain = ask(studio, case, arguments.model), ask(one_call, case, arguments.model)
    right, plain_right = is_right(question, guided), is_right(question, plain)
    outcomes = f"studio {outcome(guided, right)} | one call {outcome(plain, plain_right)}"
    print(f"{name} | {outcomes} | {' '.join(question.text.split())[:100]}", file=sys.stderr, flush=True)
    if arguments.log:
        entry = {
            "set": name,
            "question": question.model_dump(by_alias=True, exclude_defaults=True),
            "studio": {"right": right, **asdict(guided)},
            "one_call": {"right": plain_right, **asdict(plain)},
        }
        with arguments.log.open("a", encoding="utf-8") as log:
            print(json.dumps(entry), file=log)
    return Counter(
        asked=1,
        right=int(right),
        plain_right=int(plain_right),
        met=int(guided.is_met),
        met_and_right=int(guided.is_met and right),
        false_quotes=false_quotes(guided, files),
        tokens=guided.tokens,
        plain_tokens=plain.tokens,
        milliseconds=round(guided.seconds * 1000),
        plain_milliseconds=round(plain.seconds * 1000),
        failed=int(bool(guided.error or plain.error)),
    )


def outcome(answer: Answer, right: bool) -> str:
    if answer.error:
        return f"FAILED ({' '.join(answer.error.split())})"
    return ", ".join(["right" if right else "WRONG", *answer.statuses, f"{answer.seconds:.1f} s"])


def row(name: str, counts: Counter[str]) -> list[object]:
    def cost(unit: str, scale: int, decimals: int) -> str:
        guided, plain = counts[unit], counts[f"plain_{unit}"]
        if not plain:
            return "unknown"
        divisor = counts["asked"] * scale
        return f"{guided / divisor:.{decimals}f}, {plain / divisor:.{decimals}f} ({guided / plain:.1f}×)"

    return [
        name,
        share(counts["right"], counts["asked"]),
        share(counts["plain_right"], counts["asked"]),
        counts["met"],
        counts["met"] - counts["met_and_right"],
        share(counts["met_and_right"], counts["right"]),
        counts["false_quotes"],
        cost("tokens", scale=1, decimals=0),
        cost("milliseconds", scale=1000, decimals=1),
    ]


def rows(sets: dict[str, list[Case]], arguments: Namespace) -> Iterator[list[object]]:
    """Yields each set's row as soon as it is measured, and then the total."""
    total: Counter[str] = Counter()
    for name, cases in sets.items():
        counts: Counter[str] = Counter()
        for case in cases:
            counts.update(compare(name, case, arguments))
        total.update(counts)
        yield row(name, counts)
    yield row("Total", total)
    if total["failed"]:
        raise SystemExit(f"A method failed on {total['failed']} of the questions, and counts as wrong there.")


def main(argv: list[str] | None = None) -> None:
    arguments = parse(argv)
    load_env()
    sets = {name: cases_of(name, arguments) for name in arguments.sets or SOURCES}
    if arguments.log:
        arguments.log.write_text("")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["CAMEL_HOME"] = home
        warm_up(arguments.model)
        print_table(HEADER, rows(sets, arguments))


if __name__ == "__main__":
    main()
