"""Roughly what a sheet will take, worked out without calling a model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

from camel_core.batches.experiments.arms import spec_for
from camel_core.batches.sheets.sheet import options_in
from camel_core.log.criteria import Rubric
from camel_core.log.experiments import Experiment
from camel_core.log.model_choice import ModelChoice
from camel_core.log.specs import RolePlaySpec, SceneSpec, Spec
from camel_core.log.wording import money
from camel_core.models.addresses import address_variable
from camel_core.models.prices import listed_price
from camel_core.store.batches import Row
from camel_core.text import plural

# Assumed sizes, in tokens.
PROMPT, INSTRUCTION, SOLUTION, SHORT_REPLY = 250, 60, 300, 120
CHARACTERS_A_TOKEN = 4
_PRICE_LISTS = {"openai": "openai", "anthropic": "anthropic", "gemini": "google", "vertex": "google"}


class Work(NamedTuple):
    """A speaker's calls in one conversation, and the average size of one."""

    speaker: str
    calls: int
    input_tokens: int
    output_tokens: int


@dataclass
class Estimate:
    """A batch's calls, tokens and cost if each conversation uses all its turns. An unknown cost is None."""

    rows: int
    calls: int = 0
    tokens: int = 0
    cost: float | None = 0

    def add(self, model: ModelChoice, work: Work, conversations: int) -> None:
        """Adds the calls, tokens and cost of a speaker's work, once for each conversation."""
        calls = work.calls * conversations
        self.calls += calls
        self.tokens += calls * (work.input_tokens + work.output_tokens)
        price = _price(model, work.input_tokens, work.output_tokens)
        self.cost = None if price is None or self.cost is None else self.cost + calls * price

    def __str__(self) -> str:
        if self.cost is None:
            cost = "The model's price is unknown."
        elif self.cost == 0:
            cost = "A local model costs nothing."
        else:
            cost = f"That would cost about {money(self.cost)}."
        tokens = int(float(f"{self.tokens:.2g}"))  # two significant digits
        return (
            f"{plural(self.rows, 'conversation')}: about {plural(self.calls, 'call')} and {tokens:,} tokens "
            f"if each uses all its turns. {cost}"
        )


def estimate(
    rows: list[Row], base: Spec, experiment: Experiment | None = None, rubric: Rubric | None = None
) -> Estimate:
    """Estimates a sheet's run. Rows with the same settings are worked out once."""
    experiment = experiment or Experiment()
    total = Estimate(len(rows) * experiment.runs_per_row)
    prompt_tokens = PROMPT + sum(len(row["task"]) for row in rows) // (CHARACTERS_A_TOKEN * len(rows))
    questions = sum(criterion.kind == "judge" for criterion in rubric.criteria) if rubric else 0
    rows_by_settings = Counter(map(options_in, rows))
    for (settings, row_count), arm in product(rows_by_settings.items(), experiment.arms):
        spec = spec_for(arm, dict(settings), base)
        conversations = row_count * experiment.repeats
        transcript_tokens = 0
        for work in _work_of(spec, prompt_tokens):
            work = work._replace(output_tokens=_capped(spec, work.speaker, work.output_tokens))
            total.add(spec.models.choice(work.speaker), work, conversations)
            transcript_tokens += work.calls * work.output_tokens
        if rubric and questions:
            judging = Work("judge", questions, PROMPT + transcript_tokens, INSTRUCTION)
            total.add(rubric.models.default, judging, conversations)
    return total


def _work_of(spec: Spec, prompt_tokens: int) -> Iterator[Work]:
    """Yields each speaker's calls in one conversation. `prompt_tokens` is the opening prompt's size."""
    if isinstance(spec, SceneSpec):
        yield from _work_of_scene(spec, prompt_tokens)
    elif isinstance(spec, RolePlaySpec):
        yield from _work_of_role_play(spec, prompt_tokens)
    elif spec.pattern == "act":
        calls = sum(len(role.actions) for role in spec.roles)
        yield Work("assistant", calls, prompt_tokens + SOLUTION, SOLUTION)
    else:
        calls = 1 if spec.pattern == "compare" else 2 * spec.turns
        yield Work("assistant", calls, prompt_tokens + SOLUTION, SOLUTION)


def _work_of_scene(spec: SceneSpec, prompt_tokens: int) -> Iterator[Work]:
    """Yields the expected calls of a scene's models."""
    messages = spec.turns * len(spec.cast)
    average_input = prompt_tokens + messages * SHORT_REPLY // 2
    for member in spec.cast:
        if member.played_by == "model":
            yield Work(member.name, spec.turns, average_input, SHORT_REPLY)
    if spec.goal:
        yield Work("moderator", spec.turns, average_input, INSTRUCTION)
    if spec.order == "moderated":
        yield Work("moderator", messages, average_input, INSTRUCTION)
    if spec.follow_up == "views":
        yield Work("summarizer", 1, 2 * average_input, SOLUTION)


def _work_of_role_play(spec: RolePlaySpec, prompt_tokens: int) -> Iterator[Work]:
    """Yields the expected calls of a role-play's speakers."""
    sizes = {"user": _capped(spec, "user", INSTRUCTION), "assistant": _capped(spec, "assistant", SOLUTION)}
    turn_tokens = sum(sizes.values())
    # A checklist takes a planner's call, and a review in place of each instruction: about the same.
    has_checklist = spec.style == "guided" or spec.files or spec.requirements or spec.tests
    if spec.specify and not has_checklist:
        yield Work("specifier", 1, prompt_tokens, SHORT_REPLY)
    if spec.plan or has_checklist:
        yield Work("planner", 1, prompt_tokens, SHORT_REPLY)
    for speaker, size in sizes.items():
        drafts = spec.drafts if spec.critic_for in (speaker, "both") else 1
        yield Work(speaker, spec.turns * drafts, prompt_tokens + (spec.turns - 1) * turn_tokens // 2, size)
        if drafts > 1:
            yield Work("critic", spec.turns, prompt_tokens + drafts * size, INSTRUCTION)
    if spec.summarize and not has_checklist:
        yield Work("summarizer", 1, prompt_tokens + spec.turns * turn_tokens, 2 * SOLUTION)


def _capped(spec: Spec, speaker: str, tokens: int) -> int:
    """Limits an assumed reply's tokens to the speaker's `max_tokens`."""
    return min(tokens, spec.models.settings(speaker).max_tokens or spec.models.max_tokens or tokens)


@cache
def _price(choice: ModelChoice, input_tokens: int, output_tokens: int) -> float | None:
    """Returns the listed price of one call, or None if there is no list or another server answers."""
    if choice.provider == "local":
        return 0
    if choice.base_url or address_variable(choice.provider) or choice.provider not in _PRICE_LISTS:
        return None
    return listed_price(_PRICE_LISTS[choice.provider], choice.model, input_tokens, output_tokens)
