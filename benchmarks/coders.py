"""pass@1 on HumanEval of runnable-coder beside simple-coder, by hidden tests that the agent never sees.

The two roles have the same first action, so each problem is run once: the first draft is
simple-coder's answer, and the result is runnable-coder's. A second baseline spends as many tokens as
runnable-coder does, on reviewing and rewriting that same first draft without running it.
"""

from typing import Any

from benchmarks.common import models, print_table, quality_parser, read_lines, run, share, spread, together
from camel_core.exchange.documents import as_text
from camel_core.log.model_choice import Models
from camel_core.log.roles import Action
from camel_core.log.specs import ActSpec
from camel_core.log.transcript import Transcript
from camel_core.patterns.act.role_files import ready_made
from camel_core.replies.code import extract_program
from camel_core.tools.sandbox import run_python

REVIEW = (
    "Below is a first attempt. Check it against the task, and write the function again without its faults."
)


def passes(problem: dict[str, Any], reply: str) -> bool:
    program = (
        f"{problem['prompt']}\n{extract_program(reply)}\n"
        f"{problem['test']}\ncheck({problem['entry_point']})\n"
        "print('hidden tests ran')"
    )
    outcome = run_python(program, 10)
    return outcome.ok and "hidden tests ran" in outcome.stdout


def reviewed(problem: dict[str, Any], draft: str, chosen: Models) -> Transcript:
    simple = ready_made()["simple-coder"]
    write = simple.actions[0]
    recall = Action(name="Draft", function=lambda _: draft)
    role = simple.but(actions=[recall, write.but(prompt=f"{write.prompt}\n\n{REVIEW}\n\n{{previous}}")])
    return run(ActSpec(task=problem["prompt"], roles=[role], models=chosen))


def main() -> None:
    arguments = quality_parser(__doc__, "HumanEval's problems, as JSON Lines").parse_args()
    problems = spread(read_lines(arguments.data), arguments.cases)
    simple, runnable = ready_made()["simple-coder"], ready_made()["runnable-coder"]
    assert (simple.profile, simple.goal, simple.actions[0]) == (
        runnable.profile,
        runnable.goal,
        runnable.actions[0],
    )
    chosen = models(arguments.model, arguments.seed)
    runs = together(
        run,
        [
            ActSpec(task=problem["prompt"], roles=[runnable], models=chosen, code_timeout=2)
            for problem in problems
        ],
    )
    drafts = [one.messages[0].text if one.messages else "" for one in runs]
    drafting = sum(one.entries[0].usage.total for one in runs if one.entries)
    budget = sum(one.usage.total for one in runs)
    rewrites, spent = list(drafts), drafting
    while spent < budget:
        done = together(lambda pair: reviewed(pair[0], pair[1], chosen), zip(problems, rewrites, strict=True))
        rewrites = [one.result or draft for one, draft in zip(done, rewrites, strict=True)]
        spent += sum(one.usage.total for one in done)
    first, table = list(map(passes, problems, drafts)), []
    for name, replies, tokens in [
        ("simple-coder", drafts, drafting),
        ("simple-coder, reviewing itself", rewrites, spent),
        ("runnable-coder", [one.result or "" for one in runs], budget),
    ]:
        last = list(map(passes, problems, replies))
        pairs = list(zip(first, last, strict=True))
        gained, lost = pairs.count((False, True)), pairs.count((True, False))
        table.append([name, share(sum(last), len(runs)), gained, lost, tokens])
    print_table(["Role", "pass@1", "Gained", "Lost", "Tokens"], table)
    if arguments.log:
        arguments.log.write_text(
            "\n\n".join(f"{pair}\n{as_text(one)}" for pair, one in zip(pairs, runs, strict=True)),
            encoding="utf-8",
        )


if __name__ == "__main__":
    main()
