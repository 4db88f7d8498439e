"""What runs are judged by, and by whom."""

import hashlib

from pydantic import Field

from camel_core.log.events import Criterion, Frozen
from camel_core.log.fields import RequiredText
from camel_core.log.model_choice import Models

MAX_CRITERIA = 50


class Rubric(Frozen):
    criteria: list[Criterion] = Field(default=[], max_length=MAX_CRITERIA)
    models: Models = Models()
    prompts: dict[str, RequiredText] = {}
    test_judge: bool = True

    @property
    def needs_a_model(self) -> bool:
        return any(criterion.kind == "judge" for criterion in self.criteria)

    @property
    def key(self) -> str:
        """A hash of all that affects the verdicts, which leaves out the judge's address."""
        judge = [self.models.default.name, self.prompts, self.test_judge] if self.needs_a_model else []
        criteria = [(item.text, item.kind, item.values, item.speaker) for item in self.criteria]
        return hashlib.sha256(repr([judge, *criteria]).encode()).hexdigest()[:16]

    def judged_by(self, models: Models, prompts: dict[str, str]) -> "Rubric":
        """Returns a copy that takes the judge's model and prompts from those of a run.

        The agents' reply cap is left out, as it could cut a verdict.
        """
        speakers = {"judge": models.settings("judge").but(model=None)}
        judge = Models(default=models.choice("judge"), speakers=speakers, small_steps=models.small_steps)
        judge_prompts = {name: text for name, text in prompts.items() if name.startswith("judge/")}
        return self.but(models=judge, prompts=judge_prompts)
