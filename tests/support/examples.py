"""A spec and a script for every pattern, each with a fault or a repair on its way."""

from camel_core.log.specs import ActSpec, CompareSpec, QueueSpec, ReflectSpec, ToolUseSpec
from camel_core.patterns.act.role_files import ready_made
from tests.briefs.files import LEASE, SALES
from tests.support.guided import plan, reviewer
from tests.support.scripted import INSTRUCTION, SOLUTION, role_play, scene

PLAN = "1. Measure the alcove.\n2. Choose the timber."
ONE, TWO = (f"def one():\n    return {number}" for number in (1, 2))
CHOOSING = ready_made()["runnable-coder"].but(mode="react")
HILL = '{"action": "query", "action_input": "SELECT SUM(revenue) FROM sales WHERE town = \'Hill\'"}'
SHORT = {"text": "short", "check": "max_words", "number": 60}
REFUSAL = '{"review": "It is 8.", "acceptable": false}'
NOTES = "```text notes.txt\noak\n```"
ADDS = "```python add.py\nopen('notes.txt', 'a').write('pine')\n```"
EXAMPLES = {
    "classic": (
        role_play(specify=True, plan=True, summarize=True, turns=3),
        {
            "specifier": ["Build a pine desk."],
            "planner": [PLAN],
            "user": [INSTRUCTION, "Thanks!", INSTRUCTION, "<CAMEL_TASK_DONE>"],
            "assistant": ["", SOLUTION],
            "summarizer": ["A desk of pine."],
        },
    ),
    "guided": (
        role_play(style="guided", turns=5),
        {"planner": [plan(("work", "Measure."), ("work", "Saw."), assumptions=["Oak."])], "user": reviewer()},
    ),
    "brief": (
        role_play(task="The rent, Hill's revenue, and a short note.", files=[LEASE, SALES], turns=6),
        {
            "planner": [plan(("question", "Rent?"), ("query", "Hill?"), ("work", "A note."), rules=[SHORT])],
            "assistant": ["It is 5 [S99].", "900 euros [S1].", HILL, "It is 750.", "Dear landlord."],
            "user": reviewer(queries=["SELECT SUM(revenue) FROM sales WHERE town = 'Hill'"]),
        },
    ),
    "talk": (role_play(style="talk"), {"user": ["How much is job {n}?"], "assistant": ["It is {n} pounds."]}),
    "scene": (
        scene(order="moderated", goal="A day is fixed.", agenda=["the day", "the cost"]),
        {
            "moderator": ["Cy", '{"quote": "", "reason": "Not yet.", "verdict": "unmet"}'],
            "Ann": ["Ben: No.", "Cy, what about day {n}?"],
            "Ben": ["<CAMEL_TASK_DONE>", "Room {n} is free."],
            "Cy": ["It costs {n} euros."],
        },
    ),
    "panel": (
        scene(order="independent"),
        {
            **{name: [f"{name} sells {{n}} cakes."] for name in ("Ann", "Ben", "Cy")},
            "summarizer": [
                '{"positions": [{"name": "Ben", "quote": "cakes", "holds": "Yes"}], "disagreements": []}'
            ],
        },
    ),
    "critic": (role_play(drafts=3), {"critic": ["2", "Hard to say."]}),
    "queue": (
        QueueSpec(assistant="Joiner", user="Teacher", task="Build a desk."),
        {"planner": [PLAN, "None"], "ranker": ['{"order": [2, 1]}']},
    ),
    "tool_use": (
        ToolUseSpec(task="What is six times seven?"),
        {
            "assistant": [
                '{"action": "abacus", "action_input": 1}',
                '{"action": "calculator", "action_input": "6*7"}',
                "It is 42.",
            ]
        },
    ),
    "act": (
        ActSpec(task="one() == 1", roles=[ready_made()["runnable-coder"]]),
        {"assistant": [TWO, ONE]},
    ),
    "reflect": (
        ReflectSpec(task="Six times seven?", tools=["calculator"]),
        {"assistant": ["6 * 7 = 48 in all"], "corrector": ["Sorry.", '{"answer": "6 * 7 = 42 in all"}']},
    ),
    "chain": (
        ActSpec(task="one() == 1", roles=[ready_made()["simple-coder"], CHOOSING]),
        {"assistant": [ONE, '{"choice": 2}', '{"choice": 1}', ONE, '{"choice": 3}']},
    ),
    "code": (
        role_play(task_type="code", run_code=True, plan=True),
        {"planner": ["1. Work out part of it."], "assistant": ["Solution:\n```python\nprint({n})\n```"]},
    ),
    "files": (
        role_play(run_code=True),
        {"assistant": [f"Solution:\n{NOTES}\n```python ../up.py\nx = 1\n```", f"Solution:\n{NOTES}\n{ADDS}"]},
    ),
    "checked by a tool": (
        ReflectSpec(task="Five miles in km?", draft="9 km", tools=["run_python"], turns=1),
        {
            "critic": ['{"action": "run_python", "action_input": "print(5 * 1.6)"}', "8", REFUSAL],
            "corrector": ["It is 8."],
        },
    ),
    "compare": (
        CompareSpec(task="Build a desk.", assistant="Joiner", answer="Of oak.", judge=True),
        {"judge": ["1", "2"]},
    ),
}
