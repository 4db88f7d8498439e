"""Roughly what a sheet will take, worked out without calling a model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from camel_core.batches.experiments.arms import spec_for
from camel_core.batches.sheets.columns import REQUIRED
from camel_core.log.criteria import Rubric
from camel_core.log.experiments import Experiment
from camel_core.log.model_choice import ModelChoice
from camel_core.log.specs import RolePlaySpec, SceneSpec, Spec
from camel_core.log.wording import money
from camel_core.models.prices import listed_price
from camel_core.settings import setting
from camel_core.store.batches import OWN_COLUMNS, Row
from camel_core.text import plural

# Assumed sizes, in tokens.
PROMPT, INSTRUCTION, SOLUTION, SHORT_REPLY = 250, 60, 300, 120
_PRICE_LISTS = {"openai": "openai", "anthropic": "anthropic", "gemini": "google", "vertex": "google"}


@dataclass
class Estimate:
    """For when every conversation uses all its turns and no reply is asked for twice."""

    rows: int
    calls: int = 0
    tokens: int = 0
    cost: float | None = 0

    def add(self, model: ModelChoice, calls: int, read: int, written: int) -> None:
        self.calls += calls
        self.tokens += calls * (read + written)
        price = _price(model, read, written)
        self.cost = None if price is None or self.cost is None else self.cost + calls * price

    def __str__(self) -> str:
        free = "The model's price is unknown." if self.cost is None else "A local model costs nothing."
        cost = f"That would cost about {money(self.cost)}." if self.cost else free
        tokens = int(float(f"{self.tokens:.2g}"))
        return (
            f"{plural(self.rows, 'conversation')}: about {plural(self.calls, 'call')} and {tokens:,} tokens "
            f"if each uses all its turns. {cost}"
        )


def estimate(
    rows: list[Row], base: Spec, experiment: Experiment | None = None, rubric: Rubric | None = None
) -> Estimate:
    experiment = experiment or Experiment()
    total = Estimate(len(rows) * experiment.runs_a_row)
    unset = *REQUIRED, OWN_COLUMNS
    alike = Counter(tuple(item for item in row.items() if item[0] not in unset) for row in rows)
    prompt = PROMPT + sum(len(row["task"]) for row in rows) // (4 * len(rows))
    for (settings, count), arm in product(alike.items(), experiment.arms):
        spec, count, said = spec_for(arm, dict(settings), base), count * experiment.repeats, 0
        for speaker, calls, read, written in _work(spec, prompt):
            total.add(spec.models.choice(speaker), count * calls, read, written)
            said += calls * written
        if rubric and (questions := sum(one.kind == "judge" for one in rubric.criteria)):
            total.add(rubric.models.default, count * questions, PROMPT + said, INSTRUCTION)
    return total


def _work(spec: Spec, prompt: int) -> Iterator[tuple[str, int, int, int]]:
    """For each speaker: its calls, and the tokens that one of them reads and writes on average."""

    def capped(speaker: str, tokens: int) -> int:
        return min(tokens, spec.models.settings(speaker).max_tokens or spec.models.max_tokens or tokens)

    if isinstance(spec, SceneSpec):
        heard = prompt + spec.turns * len(spec.cast) * SHORT_REPLY // 2
        yield from ((name, spec.turns, heard, capped(name, SHORT_REPLY)) for name in spec.told)
        if calls := spec.turns * (bool(spec.goal) + len(spec.cast) * (spec.order == "moderated")):
            yield "moderator", calls, heard, capped("moderator", INSTRUCTION)
        if spec.follow_up == "views":
            yield "summarizer", 1, 2 * heard, capped("summarizer", SOLUTION)
        return
    if not isinstance(spec, RolePlaySpec):  # the other patterns make about two calls a turn
        calls = sum(len(role.actions) for role in spec.roles) if spec.pattern == "act" else 2 * spec.turns
        calls = 1 if spec.pattern == "compare" else calls
        yield "assistant", calls, prompt + SOLUTION, capped("assistant", SOLUTION)
        return
    sizes = {"user": capped("user", INSTRUCTION), "assistant": capped("assistant", SOLUTION)}
    conversation = spec.turns * sum(sizes.values())
    # A checklist takes a planner's call, and a review in place of each instruction: about the same.
    has_checklist = spec.style == "guided" or spec.files or spec.requirements or spec.tests
    for speaker, is_called in (
        ("specifier", spec.specify and not has_checklist),
        ("planner", spec.plan or has_checklist),
    ):
        if is_called:
            yield speaker, 1, prompt, capped(speaker, SHORT_REPLY)
    for speaker, size in sizes.items():
        drafts = spec.drafts if spec.critic_for in (speaker, "both") else 1
        yield speaker, spec.turns * drafts, prompt + (conversation - sum(sizes.values())) // 2, size
        if drafts > 1:
            yield "critic", spec.turns, prompt + drafts * size, capped("critic", INSTRUCTION)
    if spec.summarize and not has_checklist:
        yield "summarizer", 1, prompt + conversation, capped("summarizer", 2 * SOLUTION)


@cache
def _price(choice: ModelChoice, read: int, written: int) -> float | None:
    if choice.provider == "local":
        return 0
    elsewhere = choice.base_url or setting(f"{choice.provider.upper()}_BASE_URL")
    if choice.provider not in _PRICE_LISTS or elsewhere:
        return None
    return listed_price(_PRICE_LISTS[choice.provider], choice.model, read, written)
