"""pass@1 on HumanEval of runnable-coder beside simple-coder, by hidden tests that the agent never sees.

The two roles have the same first action, so each problem is run once: the first draft is
simple-coder's answer, and the result is runnable-coder's.
"""

from typing import Any

from benchmarks.common import models, print_table, quality_parser, read_lines, run, share, spread, together
from camel_core.exchange.documents import as_text
from camel_core.log.specs import ActSpec
from camel_core.patterns.act.role_files import ready_made
from camel_core.replies.code import extract_program
from camel_core.tools.sandbox import run_python


def passes(problem: dict[str, Any], reply: str | None) -> bool:
    program = (
        f"{problem['prompt']}\n{extract_program(reply or '')}\n"
        f"{problem['test']}\ncheck({problem['entry_point']})\n"
        "print('hidden tests ran')"
    )
    outcome = run_python(program, 10)
    return outcome.ok and "hidden tests ran" in outcome.stdout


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
    first = [
        passes(problem, one.messages[0].text if one.messages else None)
        for problem, one in zip(problems, runs, strict=True)
    ]
    last = [passes(problem, one.result) for problem, one in zip(problems, runs, strict=True)]
    pairs = list(zip(first, last, strict=True))
    table = [
        [
            "simple-coder",
            share(sum(first), len(runs)),
            "",
            "",
            sum(one.entries[0].usage.total for one in runs if one.entries),
        ],
        [
            "runnable-coder",
            share(sum(last), len(runs)),
            pairs.count((False, True)),
            pairs.count((True, False)),
            sum(one.usage.total for one in runs),
        ],
    ]
    print_table(["Role", "pass@1", "Gained", "Lost", "Tokens"], table)
    if arguments.log:
        arguments.log.write_text(
            "\n\n".join(f"{pair}\n{as_text(one)}" for pair, one in zip(pairs, runs, strict=True)),
            encoding="utf-8",
        )


if __name__ == "__main__":
    main()
