"""Whether a role-play with the person's files beats one call to the same model, and search alone."""

import os
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections import Counter

from benchmarks.briefs.answers import body
from benchmarks.briefs.briefs import HALVES, KINDS, Brief, load
from benchmarks.briefs.methods import METHODS, Delivery
from benchmarks.briefs.scoring import false_quotes, score
from benchmarks.common import QUALITY_MODEL, print_table, share
from camel_core.models.connect import chat_model
from camel_core.tools.sandbox import run_python


def row(kind: str, total: Counter[str]) -> dict[str, object]:
    def of(count: str, whole: str) -> str:
        return share(total[count], total[whole])

    wordings = {"Plain wording": of("plain right", "plain"), "Loose wording": of("loose right", "loose")}
    particular: dict[str, dict[str, object]] = {
        "documents": {
            "Facts right": of("right", "asked"),
            **wordings,
            "Right and cited": of("cited", "right"),
            "False quotes": total["false quotes"],
            "Gaps admitted, on the subject": of("near admitted", "near"),
            "Off it": of("far admitted", "far"),
            "Wrongly called missing": of("called missing", "asked"),
            "Words a question": total["words"] // total["questions"],
        },
        "tables": {
            "Right": of("right", "asked"),
            **wordings,
            "Too long to send": of("too long", "briefs"),
            "Words a question": total["words"] // total["questions"],
        },
        "code": {"Functions passing": of("right", "asked")},
    }
    return particular[kind] | {
        "Met but wrong": of("met wrongly", "met"),
        "Seconds a brief": f"{total['milliseconds'] / total['briefs'] / 1000:.1f}",
        "Tokens read a brief": total["read"] // total["briefs"],
        "Written": total["written"] // total["briefs"],
    }


def show(title: str, brief: Brief, delivery: Delivery, marks: list[Counter[str]]) -> None:
    print(f"\n=== {title}\n{delivery.result}\n")
    for question, mark in zip(brief.questions, marks, strict=True):
        good = mark["right"] or mark[f"{question.gap} admitted"]
        notes = [name for name in ("cited", "called missing", "met") if mark[name]]
        print("right" if good else "WRONG", question.ask, question.answers or question.gap, *notes, sep=" · ")
    print(flush=True)


def measure(briefs: list[Brief], method: str, arguments: Namespace) -> Counter[str]:
    total: Counter[str] = Counter()
    for brief in briefs:
        started = time.perf_counter()
        delivery = METHODS[method](brief, arguments.model)
        total["milliseconds"] += round((time.perf_counter() - started) * 1000)
        marks, usage = score(brief, delivery), delivery.usage
        total = sum(marks, total)
        total["false quotes"] += false_quotes(brief, delivery)
        total.update(briefs=1, questions=len(marks), words=len(body(delivery.result).split()))
        total["read"] += (usage.input_tokens or 0) - (usage.cached_tokens or 0)
        total["too long"] += delivery.too_long
        total["written"] += usage.output_tokens or 0
        if arguments.show:
            show(f"{brief.name}, {method}", brief, delivery, marks)
    return total


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.briefs", description=__doc__)
    parser.add_argument("kind", nargs="?", choices=KINDS, help="all three if left out")
    parser.add_argument("--half", choices=HALVES, required=True)
    parser.add_argument("--model", default=QUALITY_MODEL)
    parser.add_argument("--first", type=int, help="use only this many briefs of each kind")
    parser.add_argument("--method", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--show", action="store_true", help="print each result and its marks")
    arguments = parser.parse_args()
    if arguments.first is not None and arguments.first < 1:
        parser.error("--first must be 1 or more")
    with tempfile.TemporaryDirectory() as home:
        os.environ["CAMEL_HOME"] = home
        # Loading the model and building the sandbox are kept out of the first method's time.
        if set(arguments.method) != {"search alone"}:
            chat_model(arguments.model).invoke("Hello.", max_tokens=1)
            run_python("pass")
        for kind in [arguments.kind] if arguments.kind else KINDS:
            briefs = load(arguments.half, kind)[: arguments.first]
            methods = [one for one in arguments.method if kind == "documents" or one != "search alone"]
            if rows := [{kind.title(): one} | row(kind, measure(briefs, one, arguments)) for one in methods]:
                print_table(list(rows[0]), [list(one.values()) for one in rows])
                print()


if __name__ == "__main__":
    main()
