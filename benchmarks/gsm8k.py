"""GSM8K's answers, and right solutions with one arithmetic slip put in."""

import random
import re

SOLVERS = ("6b_finetuning", "6b_verification", "175b_finetuning", "175b_verification")
_NUMBER = r"\d[\d,]*(?:\.\d+)?"
_STEP = re.compile(rf"<<([\d.+*/() -]+)=([\d.]+)>>({_NUMBER})")


def without_annotations(solution: str) -> str:
    return re.sub(r"<<.*?>>", "", solution)


def final_answer(text: str | None) -> float | None:
    """The figure after the last "A:", or else the last one."""
    marked = re.findall(rf"A: *\$?(-?{_NUMBER})", text or "")
    found = marked or re.findall(rf"(?:(?<![\w)] )(?<![\w)])-)?{_NUMBER}", text or "")
    return float(found[-1].replace(",", "")) if found else None


def with_a_slip(solution: str, chance: random.Random) -> str | None:
    """One step's result is off, and every later step carries on from it, as a person's would.

    It works from the data's own annotations, so it does not favour the sums that the agent can read.
    None if the slip does not reach the answer.
    """
    lines = solution.split("\n")
    steps = [
        index
        for index, line in enumerate(lines)
        if (step := _STEP.search(line)) and re.search(r"\d *[-+*/]", step[1])
    ]
    if not steps:
        return None
    slipped = chance.choice(steps)
    changes: dict[float, float] = {}
    for index in range(slipped, len(lines)):
        step = _STEP.search(lines[index])
        lines[index] = _changed(lines[index], changes)
        if not step or not (new_step := _STEP.search(lines[index])):
            continue
        old = float(step[2])
        new = old + chance.choice([1, 2, 3, 10]) if index == slipped else round(eval(new_step[1]), 2)
        if new < 0:
            return None
        lines[index] = (
            lines[index][: new_step.start()]
            + f"{new:.10g}"
            + _changed(lines[index][new_step.end() :], {old: new})
        )
        if new != old:
            changes[old] = new
    text = without_annotations("\n".join(lines))
    return text if final_answer(text) != final_answer(solution) else None


def _changed(text: str, changes: dict[float, float]) -> str:
    def change(figure: re.Match[str]) -> str:
        value = float(figure[0].replace(",", ""))
        return f"{changes[value]:.10g}" if value in changes else figure[0]

    return re.sub(r"(?<![\d.])\d(?:[\d,]*\d)?(?:\.\d+)?", change, text)
