"""Tries a judge on conversations whose verdicts are known, before any of its own are believed."""

import yaml

from camel_core.cast.prompts import Prompts, stock_prompts
from camel_core.cast.steps import Once, Steps
from camel_core.checks.criteria import check_criterion
from camel_core.checks.evidence import Line
from camel_core.settings import app_folder

# Out of eight cases. A judge that guesses passes one time in thirty; one with a fixed answer never does.
MOST_WRONG = 1
UNFIT = "The {}'s model is unfit to judge"


def why_unfit(speaker: str, prompts: Prompts) -> Steps[str]:
    """Returns why a judge is unfit, or "" if it is fit. The test is cached until a judge prompt changes."""
    known = (app_folder() / "prompts/judge/known.yaml").read_text(encoding="utf-8")
    names = [name for name in stock_prompts() if name.startswith("judge/")]
    texts = [prompts(name, conversation="", criterion="", question="") for name in names]
    why: str = yield Once(speaker, "\0".join([known, *texts]), _run_known_cases(known, speaker, prompts))
    return why


def _run_known_cases(known: str, speaker: str, prompts: Prompts) -> Steps[str]:
    """Tries the judge on the `known` cases, given as YAML. Returns why it is unfit, or "" if it is not."""
    wrong = tried = 0
    for case in yaml.safe_load(known):
        lines = [Line(number, *line.split(": ", 1)) for number, line in enumerate(case["said"], 1)]
        for criterion, is_met in case["criteria"].items():
            grade = yield from check_criterion(criterion, lines, prompts, speaker)
            tried += 1
            if grade.check.passed is not is_met:
                wrong += 1
            if wrong > MOST_WRONG:
                return (
                    f"{UNFIT.format(speaker)}: it got {wrong} of its first {tried} test verdicts wrong. "
                    "Choose a larger one."
                )
    return ""
