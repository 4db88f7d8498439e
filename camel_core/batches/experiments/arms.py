"""From what a person varies to arms, and from a row and an arm to a run's spec."""

import csv
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from camel_core.batches.sheets.columns import column_named, value_of
from camel_core.batches.sheets.sheet import MAX_ROWS, expected_of, options_in, spec_of
from camel_core.cast.prompts import known_prompt
from camel_core.errors import InputError
from camel_core.log.criteria import Rubric
from camel_core.log.events import Criterion, Requirement
from camel_core.log.experiments import MAX_ARMS, MODEL_SETTINGS, ONE_CALL, Arm, Experiment
from camel_core.log.fields import build, changed
from camel_core.log.members import Member
from camel_core.log.model_choice import Models
from camel_core.log.specs import BaseSpec, CompareSpec, RolePlaySpec, SceneSpec, Spec
from camel_core.store.batches import Batch, Row, load_batch, row_title
from camel_core.store.runs import Store
from camel_core.text import as_keyword, shorten

# As a prompt's value, it leaves the prompt as it is.
UNCHANGED = "default"
# These name no plain value, or would let an arm run code or wait for a person.
_NEVER_VARIED = (
    "pattern files models prompts prompt_values imported tools tools_from approve own_tools review cast "
    "agenda coach_criteria roles requirements tests documents draft_tools required_terms token_budget "
    "cost_budget mcp allow situation difficulty only_named_tools"
).split()
BOT_OPTIONS = "bot", "bot_model"
# Added to a bot's name when it is compared with itself, which shows how much of a difference is chance.
AGAIN = " (again)"
_SPEAKER_OPTIONS = "model", "temperature", "max_tokens"


def options_of(kind: type[BaseSpec]) -> list[str]:
    """Lists the options of a pattern that can be varied, apart from those that name a speaker or a prompt."""
    options = [name for name in kind.model_fields if name not in _NEVER_VARIED]
    if kind is SceneSpec:
        options += BOT_OPTIONS
    return [*options, "model", "max_tokens", "seed", "small_steps"]


def values_in(text: str) -> list[str]:
    """Splits a list at its commas. A value that holds a comma is in double quotes."""
    reader = csv.reader([text.replace("\n", " ")], skipinitialspace=True)
    return [value.strip() for value in next(reader, [])]


def bot_seat(spec: Spec, bot: str | None, model: str) -> Member:
    """Returns the cast member for the scene's bot. `bot` is FILE.py:FUNCTION or an address, or None."""
    from camel_core.patterns.scene.cast_files import with_bot

    cast = with_bot(spec.cast if isinstance(spec, SceneSpec) else [], bot, model)
    seats = [member for member in cast if member.function or member.server]
    if not seats:
        raise InputError(f"{shorten(bot or '', 60)!r} is no bot. Give FILE.py:FUNCTION, or an address.")
    return seats[0]


def experiment_of(
    varied: Sequence[tuple[str, Sequence[str]]],
    spec: Spec,
    repeats: int = 1,
    one_call: bool = False,
    prompt_text: Callable[[str], str] = str,
    seat_bot: Callable[[Spec, str | None, str], Member] = bot_seat,
) -> Experiment:
    """Makes an arm for each combination of the varied values. `prompt_text` turns a value into a prompt."""
    extra_arms = [Arm(settings={ONE_CALL: True})] if one_call else []
    if prod(len(values) for _, values in varied) + len(extra_arms) > MAX_ARMS:
        raise InputError(f"That makes more than {MAX_ARMS} arms, the most for an experiment. Vary less.")
    if one_call and isinstance(spec, SceneSpec):
        raise InputError("A scene has no one answer that a single call could give. Leave the one call out.")
    choices = _values_by_option(varied, spec)
    arms = []
    for values in product(*choices.values()):
        settings = dict(zip(choices, values, strict=True))
        arm = _arm(settings, prompt_text)
        # The AGAIN suffix only tells apart two arms with the same bot.
        bot, model = (settings.get(name, "").replace(AGAIN, "") for name in BOT_OPTIONS)
        if bot or model:
            arm = arm.but(bot=seat_bot(spec, bot or None, model))
        arms.append(arm)
    return build(Experiment, {"arms": arms + extra_arms, "repeats": repeats})


def _values_by_option(varied: Sequence[tuple[str, Sequence[str]]], spec: Spec) -> dict[str, list[Any]]:
    """Returns each varied option's checked values, by the option's canonical name."""
    choices: dict[str, list[Any]] = {}
    for option, texts in varied:
        name = _option_name(option, type(spec))
        if name in choices:
            raise InputError(f"{name} is varied twice. Give all its values at once.")
        values: list[Any] = []
        for text in texts:
            value = _typed_value(name, text, spec)
            while name in BOT_OPTIONS and value in values:
                value += AGAIN  # a bot may be compared with itself, under another name
            values.append(value)
        if len(values) < 2 or len(set(values)) < len(values):
            raise InputError(f"To vary {name}, give two or more different values, with commas between them.")
        choices[name] = values
    return choices


def _option_name(option: str, kind: type[BaseSpec]) -> str:
    """Returns an option's canonical name: "turn limit" is turns, and "--model-for:critic" is model:critic."""
    heading, _, target = (part.strip() for part in option.strip().removeprefix("--").partition(":"))
    name = column_named(heading) or as_keyword(heading)
    # A bare temperature is that of the speaker whose work is scored. A scene has no one such speaker.
    if name == "temperature" and not target and kind is not SceneSpec:
        target = "assistant"
    if not target and name in options_of(kind):
        return name
    name = name.removesuffix("_for")
    if name == "model" and target == "judge":
        raise InputError(
            "Every arm has the same judge, or their scores could not be compared. Vary another model."
        )
    if target and name in (*_SPEAKER_OPTIONS, "prompt"):
        return f"{name}:{target}"
    raise InputError(
        f"{shorten(option, 40)!r} cannot be varied. Use {', '.join(options_of(kind))}, "
        "model:SPEAKER, temperature:SPEAKER or prompt:NAME."
    )


def _typed_value(name: str, text: str, spec: Spec) -> Any:
    """Checks one value of an option, and returns it with the type that the spec gives it."""
    kind, _, speaker = name.partition(":")
    if kind in BOT_OPTIONS and not text:
        raise InputError("One of the bots to compare is empty. Give both the old and the new.")
    if kind in ("model", "prompt") and not text:
        raise InputError(f"A value of {name} is empty. Remove the extra comma.")
    if kind in ("prompt", *BOT_OPTIONS):
        return text
    value = value_of(name, text) if column_named(name) else text
    # The value is set on a copy of the spec and read back, since that validates and converts it.
    if kind not in MODEL_SETTINGS:
        return getattr(changed(spec, **{name: value}), name)
    models = changed(spec, models=Arm(settings={name: value}).models(spec.models)).models
    if kind == "model":
        return (models.choice(speaker) if speaker else models.default).name
    return getattr(models.settings(speaker) if speaker else models, kind)


def _arm(settings: Mapping[str, Any], prompt_text: Callable[[str], str]) -> Arm:
    """Builds an arm, with the text of each prompt that it changes."""
    prompts = {
        known_prompt(name.removeprefix("prompt:")): prompt_text(value)
        for name, value in settings.items()
        if name.startswith("prompt:") and value != UNCHANGED
    }
    return build(Arm, {"settings": settings, "prompts": prompts})


def check_rows(rows: Sequence[Row], spec: Spec, experiment: Experiment) -> None:
    """Raises InputError if there are too many conversations, or a row's settings do not go with an arm's."""
    size = len(rows) * experiment.runs_per_row
    if size > MAX_ROWS:
        raise InputError(
            f"That makes {size:,} conversations, and a batch holds {MAX_ROWS:,}. Use fewer rows or repeats."
        )
    checked = set()
    for number, row in enumerate(rows, 1):
        options = options_in(row)
        if options in checked:
            continue
        checked.add(options)
        for arm in experiment.arms:
            try:
                spec_for(arm, dict(options), spec)
            except InputError as error:
                if not options:  # then the fault is not this row's
                    raise
                title = row_title(number, row, arm.name if arm.settings else "")
                raise InputError(f"{title}: {error}") from None


def has_work(rubric: Rubric, rows: Sequence[Row]) -> bool:
    """Whether there is anything to judge by: a criterion, or a row's expected text."""
    return bool(rubric.criteria) or any(map(expected_of, rows))


def rubric_of(criteria: list[Criterion], rows: Sequence[Row], spec: Spec, test_judge: bool) -> Rubric | None:
    """Builds a batch's rubric, or returns None if there is nothing to judge by."""
    rubric = Rubric(criteria=criteria, test_judge=test_judge).judged_by(spec.models, spec.prompts)
    return rubric if has_work(rubric, rows) else None


def judged_by_its_batch(store: Store, run_id: str) -> tuple[Rubric | None, str]:
    """Returns the rubric of a run's batch, or None, and its row's expected text, or ""."""
    run = store.summary(run_id)
    if not (run.batch and run.batch_row):
        return None, ""
    batch = load_batch(store, run.batch)
    return batch.rubric, expected_of(batch.row(run.batch_row))


def spec_in(batch: Batch, number: int, row: Row) -> Spec:
    """Returns the spec of a batch's conversation with this number, whose row is `row`."""
    models = batch.models_of(number, row, batch.spec.models)
    return spec_for(batch.experiment.arms[batch.place(number).arm], row, batch.spec, models)


def spec_for(arm: Arm, row: Row, base: Spec, models: Models | None = None) -> Spec:
    """Returns the spec of a row in an arm. The arm overrides the row, and the row the batch's `base`."""
    arm_fields = {name: value for name, value in arm.settings.items() if name in type(base).model_fields}
    if arm.bot and isinstance(base, SceneSpec):
        base = base.but(cast=[arm.bot if member.played_by == "bot" else member for member in base.cast])
    if arm.prompts:
        base = base.but(prompts=base.prompts | arm.prompts)
    spec = spec_of(row | arm_fields, base)
    spec = spec.but(models=models or arm.models(spec.models))
    return _as_one_call(spec) if arm.settings.get(ONE_CALL) else spec


def _as_one_call(spec: Spec) -> CompareSpec:
    """Returns the spec of a single call with the same task, files and checks."""
    shared = {name: getattr(spec, name) for name in BaseSpec.model_fields}
    if isinstance(spec, RolePlaySpec):
        rules = [Requirement(text=text, kind="rule") for text in spec.requirements]
        shared |= {"requirements": rules, "tests": spec.tests}
    return build(CompareSpec, shared | {"assistant": spec.seats.get("assistant", "Assistant"), "answer": ""})
