"""How often a judge's verdicts are right, on conversations with planted facts, beside a plain yes or no."""

import re
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from benchmarks.common import QUALITY_MODEL, models, print_table, share
from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.checks.criteria import check_criterion
from camel_core.checks.evidence import Line
from camel_core.checks.judge_test import why_unfit
from camel_core.engine.connections import Connections
from camel_core.engine.engine import run_unstored
from camel_core.engine.judging import spec_of_the_judge
from camel_core.log.criteria import Rubric
from camel_core.models.connection import Sampling

_CHOICE = re.compile(r"\[([^|\]]*)\|([^\]]*)\]")


class Case(NamedTuple):
    lines: list[Line]
    criterion: str
    is_met: bool


def cases(half: str) -> Iterator[Case]:
    """Each conversation is told twice, and each of its facts is planted in one telling."""
    for scene in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))[half]:
        for telling in (0, 1):
            planted = [(at + telling) % 2 == 0 for at in range(len(scene["criteria"]))]
            pieces = _CHOICE.split(scene["said"])
            told = zip(pieces[1::3], pieces[2::3], planted, pieces[3::3], strict=True)
            text = pieces[0] + "".join((fact if is_in else other) + rest for fact, other, is_in, rest in told)
            lines = [Line(number, *said.split(": ", 1)) for number, said in enumerate(text.splitlines(), 1)]
            for (criterion, fact_meets_it), is_in in zip(scene["criteria"].items(), planted, strict=True):
                yield Case(lines, criterion, is_in == fact_meets_it)


def ours(case: Case) -> Steps[tuple[bool | None, str]]:
    check = (yield from check_criterion(case.criterion, case.lines, Prompts(), "judge")).check
    return check.passed, " ".join(check.lines)


def yes_or_no(case: Case) -> Steps[tuple[bool | None, str]]:
    agent = CAMELAgent("You judge conversations.", speaker="judge")
    request = "\n".join([*map(str, case.lines), f"\nIs this true? {case.criterion} Answer yes or no."])
    call = yield agent.ask(request, Sampling(0, max_tokens=8))
    word = re.search(r"(?i)\b(yes|no)\b", call.text)
    return word and word[1].lower() == "yes", call.text


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=["tune", "report"], required=True)
    parser.add_argument("--model", default=QUALITY_MODEL)
    parser.add_argument("--show", action="store_true", help="print each verdict that is not right")
    arguments = parser.parse_args()
    spec, connections = spec_of_the_judge(Rubric(models=models(arguments.model, 1))), Connections()
    print(run_unstored(spec, connections, why_unfit("judge", Prompts())) or "The judge passes its test.")
    every, rows = list(cases(arguments.half)), []
    for name, method in (("CAMEL Studio, without the test", ours), ("Yes or no", yes_or_no)):
        verdicts = []
        for case in every:
            verdict, words = run_unstored(spec, connections, method(case))
            verdicts.append((case.is_met, verdict))
            if arguments.show and verdict != case.is_met and method is ours:
                print(f"{case.criterion} Truly {case.is_met}, judged {verdict}: {words}", flush=True)
        right, each = sum(truth == verdict for truth, verdict in verdicts), len(every) // 2
        errors = [share(verdicts.count((truth, not truth)), each) for truth in (False, True)]
        rows.append([name, share(right, len(every)), *errors, sum(one is None for _, one in verdicts)])
    print_table(["Method", "Right", "Wrongly met", "Wrongly unmet", "Unchecked"], rows)


if __name__ == "__main__":
    main()
