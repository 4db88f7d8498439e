"""How a batch repeats and varies its sheet.

Its conversations go through every arm of a row before the next row, and through every row before the next
repeat. So wherever it is paused, the arms have had the same rows.
"""

import zlib
from typing import Any, NamedTuple

from pydantic import Field

from camel_core.log.events import Frozen
from camel_core.log.fields import RequiredText, changed
from camel_core.log.members import Member
from camel_core.log.model_choice import Models

MAX_ARMS, MAX_REPEATS = 24, 100
ONE_CALL = "one_call"
# The settings that belong to a spec's models. The last two may name a speaker, as in "model:critic".
MODEL_SETTINGS = "seed", "max_tokens", "small_steps", "model", "temperature"


class Arm(Frozen):
    """One set-up of an experiment, as the `settings` that differ from the batch's.

    The value of a "prompt:NAME" setting is only a label, and `prompts` has the text.
    """

    settings: dict[str, Any] = {}
    prompts: dict[str, RequiredText] = {}
    # Where the bot is varied: its seat, as it is played in this arm.
    bot: Member | None = None

    @property
    def name(self) -> str:
        words = [
            "one call" if name == ONE_CALL else f"{name}={_format_setting(value)}"
            for name, value in self.settings.items()
        ]
        return ", ".join(words) or "as set"

    def models(self, models: Models) -> Models:
        """Returns the batch's models with this arm's settings applied."""
        for name, value in self.settings.items():
            field, _, speaker = name.partition(":")
            if field not in MODEL_SETTINGS:
                continue
            if speaker:
                value = models.choice(speaker).renamed(value) if field == "model" else value
                settings = changed(models.settings(speaker), **{field: value})
                models = models.but(speakers={**models.speakers, speaker: settings})
            elif field == "model":
                models = models.but(default=models.default.renamed(value))
            else:
                models = changed(models, **{field: value})
        return models


def _format_setting(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) or "none"


class Place(NamedTuple):
    """A conversation's row of the sheet, its repeat and its arm, each counted from 0."""

    row: int
    repeat: int
    arm: int


class Experiment(Frozen):
    arms: list[Arm] = Field(default=[Arm()], min_length=1, max_length=MAX_ARMS)
    repeats: int = Field(default=1, ge=1, le=MAX_REPEATS)

    @property
    def runs_per_row(self) -> int:
        return len(self.arms) * self.repeats

    def place(self, number: int, size: int) -> Place:
        """Returns the place of conversation `number`, counted from 1, in a batch of `size` conversations.

        The numbers run through the arms first, then the rows, then the repeats.
        """
        row_count = size // self.runs_per_row
        rest, arm = divmod(number - 1, len(self.arms))
        repeat, row = divmod(rest, row_count)
        return Place(row, repeat, arm)

    def models(self, models: Models, place: Place, batch_id: str) -> Models:
        """Returns `models` with the settings of this place's arm, and a seed for its row and repeat.

        The arms of a row share a seed, and each repeat has another.
        """
        models = self.arms[place.arm].models(models)
        if self.runs_per_row == 1 or (models.seed is not None and not place.repeat):
            return models
        source = f"{batch_id if models.seed is None else models.seed} {place.row} {place.repeat}"
        return models.but(seed=zlib.crc32(source.encode()) % 2**31)
