"""Everything that a person decides about a run, one class a pattern."""

from typing import Annotated, Literal, Self

from pydantic import Field, TypeAdapter, model_validator

from camel_core.record.events import Frozen
from camel_core.record.fields import Name, RequiredName, RequiredText, Text, Turns
from camel_core.record.model_choice import Models

Style = Literal["auto", "classic", "guided", "talk"]


class BaseSpec(Frozen):
    task: RequiredText
    turns: Turns = 5
    language: Name = ""
    models: Models = Models()
    token_budget: int | None = Field(default=None, ge=1)
    cost_budget: float | None = Field(default=None, gt=0)
    prompts: dict[str, RequiredText] = {}
    # Values for placeholders of the person's own, by the name of the overridden prompt.
    prompt_values: dict[str, dict[str, Text]] = {}
    # Set on a spec from a file, until the person has seen what it would do.
    imported: bool = False

    @property
    def cast(self) -> str:
        """Who takes part, in a few words."""
        raise NotImplementedError

    @property
    def powers(self) -> list[str]:
        """What the run would do beyond calling its models."""
        return []

    def without_powers(self) -> Self:
        return self

    @property
    def can_continue(self) -> bool:
        """Whether there is more to do after `done`, with nothing new from the person."""
        return True


class PairSpec(BaseSpec):
    assistant: RequiredName
    user: RequiredName

    @property
    def cast(self) -> str:
        return f"{self.user} and {self.assistant}"


class RolePlaySpec(PairSpec):
    pattern: Literal["role_play"] = "role_play"
    style: Style = "auto"
    specify: bool = True
    word_limit: int = Field(default=100, ge=5, le=1000)
    plan: bool = False
    review: bool = False
    summarize: bool = False
    drafts: int = Field(default=1, ge=1, le=8)
    critic_for: Literal["assistant", "user", "both"] = "assistant"
    critic_role: RequiredName = "Critic"
    critic_criteria: Text = ""
    task_type: Literal["ai_society", "code"] = "ai_society"
    programming_language: RequiredName = "Python"
    domain: Name = ""
    assistant_background: Text = ""
    user_background: Text = ""

    @model_validator(mode="after")
    def _critic_has_a_choice(self) -> Self:
        if self.critic_role.lower() == "human" and self.drafts == 1:
            raise ValueError("A human critic needs drafts to choose from. Ask for 2 drafts or more.")
        return self


class QueueSpec(PairSpec):
    pattern: Literal["queue"] = "queue"


class CompareSpec(BaseSpec):
    """The task asked once, beside the `answer` that a conversation gave."""

    pattern: Literal["compare"] = "compare"
    assistant: RequiredName
    answer: str
    answer_figures: str = ""
    judge: bool = False

    @property
    def cast(self) -> str:
        return f"{self.assistant}, in one call"


Spec = Annotated[RolePlaySpec | QueueSpec | CompareSpec, Field(discriminator="pattern")]
SPEC: TypeAdapter[Spec] = TypeAdapter(Spec)
