"""Everything that a person decides about a run, one class a pattern."""

from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, Field, TypeAdapter, model_validator

from camel_core.log.attachments import MAX_FILES, Attachment, distinct
from camel_core.log.events import Check, Frozen, Requirement
from camel_core.log.fields import (
    MAX_DOCUMENT_CHARACTERS,
    Name,
    RequiredName,
    RequiredText,
    Text,
    Turns,
)
from camel_core.log.members import MAX_MEMBERS, Member
from camel_core.log.model_choice import SPEAKERS, ModelChoice, Models, Origin
from camel_core.log.roles import RoleSpec
from camel_core.text import shorten

Style = Literal["auto", "classic", "guided", "talk"]
Difficulty = Literal["easier", "normal", "harder"]
_Document = Annotated[str, Field(max_length=MAX_DOCUMENT_CHARACTERS)]
_RUNS_CODE = "run code in the sandbox"


class BaseSpec(Frozen):
    task: RequiredText
    turns: Turns = 5
    language: Name = ""
    files: Annotated[list[Attachment], AfterValidator(distinct)] = Field(default=[], max_length=MAX_FILES)
    models: Models = Models()
    token_budget: int | None = Field(default=None, ge=1)
    cost_budget: float | None = Field(default=None, gt=0)
    prompts: dict[str, RequiredText] = {}
    # Values for placeholders of the person's own, by the name of the overridden prompt.
    prompt_values: dict[str, dict[str, Text]] = {}
    # Set on a spec from a file, until the person has seen what it would do.
    imported: bool = False
    # What `turns` counts.
    turn_name: ClassVar[str] = "turn"
    # The fields that each row of a batch brings.
    row_fields: ClassVar[tuple[str, ...]] = ("task",)
    # Whether there is more to do after `done`, with nothing new from the person.
    can_continue: ClassVar[bool] = True

    @model_validator(mode="after")
    def _speakers_are_known(self) -> Self:
        known = dict.fromkeys([*SPEAKERS, *self.seats])
        for name in self.models.speakers:
            if name not in known:
                raise ValueError(f"There is no speaker {shorten(name, 40)!r}. Use one of {', '.join(known)}.")
        return self

    @property
    def seats(self) -> dict[str, str]:
        """The cast: each speaker's role, in the order in which they speak."""
        return {}

    @property
    def note_recipients(self) -> dict[str, str]:
        """The seats that can be sent a note."""
        return self.seats

    @property
    def listeners(self) -> list[str]:
        """The speakers that get the person's next message as a note. With none, it is a chat message."""
        return list(self.seats)

    @property
    def title(self) -> str:
        """Who takes part, in a few words."""
        return " and ".join(self.seats.values())

    @property
    def servers(self) -> list[ModelChoice]:
        """The servers of the person's own bots, which need the same consent as a model's server."""
        return []

    @property
    def paths(self) -> list[str]:
        """The paths of the person's code and local models, which are read from disk anew each time."""
        local = [choice for choice in self.models.choices() if choice.provider == "local"]
        return [choice.model for choice in local if choice.model]

    @property
    def calls_own_code(self) -> bool:
        """Whether a bot, a tool or a role of the person's takes part."""
        return False

    def with_origin(self, origin: Origin, only_from: Origin | None = None) -> Self:
        """Returns a copy whose models and servers have this origin, which decides the keys they get."""
        return self.but(models=self.models.with_origin(origin, only_from=only_from))

    @property
    def powers(self) -> list[str]:
        """What the run would do beyond calling its models, in words such as "use the tool calculator"."""
        return []

    def without_powers(self) -> Self:
        """Returns a copy with the settings behind `powers` turned off, where it can do without them."""
        return self

    @property
    def asks_the_person(self) -> bool:
        """Whether the settings make the run stop and wait for the person."""
        return False


class PairSpec(BaseSpec):
    assistant: RequiredName
    user: RequiredName
    row_fields = ("assistant", "user", "task")

    @property
    def seats(self) -> dict[str, str]:
        return {"user": self.user, "assistant": self.assistant}


class CodeSpec(BaseSpec):
    code_timeout: float = Field(default=10, gt=0, le=300)


class ToolsSpec(CodeSpec):
    tools: list[RequiredName] = []
    # Otherwise an empty `tools` stands for the usual ones, and all of one's own are on unless one is named.
    only_named_tools: bool = False
    tools_from: str = ""
    # The tools whose every call the person must allow.
    approve: list[RequiredName] = []
    # An `mcpServers` file, and those of its tools that run without asking.
    mcp: str = ""
    allow: list[RequiredName] = []
    # A Python caller's functions and LangChain tools. They are not stored.
    own_tools: list[Any] = Field(default=[], exclude=True)

    @property
    def paths(self) -> list[str]:
        return [*super().paths, *filter(None, [self.tools_from, self.mcp])]

    @property
    def calls_own_code(self) -> bool:
        return bool(self.tools_from or self.mcp)

    @property
    def powers(self) -> list[str]:
        powers = []
        if self.tools_from:
            powers.append(f"run the Python file {self.tools_from}")
        if self.mcp:
            powers.append(f"start the MCP servers in {self.mcp}")
        return powers + [f"use the tool {name}" for name in self.tools]

    def without_powers(self) -> Self:
        return self.but(tools=[], tools_from="", mcp="", allow=[])

    @property
    def asks_the_person(self) -> bool:
        return bool(self.approve)


class RolePlaySpec(PairSpec, ToolsSpec):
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
    # Run each solution's code in the sandbox, and show the AI user what happened.
    run_code: bool = False
    # What the result must do, beside what the task says, and Python tests that its code must pass.
    requirements: list[RequiredText] = Field(default=[], max_length=50)
    tests: Text = ""

    @property
    def powers(self) -> list[str]:
        return [*super().powers, _RUNS_CODE] if self.run_code or self.tests else super().powers

    def without_powers(self) -> Self:
        return super().without_powers().but(run_code=False, tests="")

    @property
    def asks_the_person(self) -> bool:
        return super().asks_the_person or self.review or self.critic_role.lower() == "human"

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        """Refuses options that cannot be used together."""
        if self.critic_role.lower() == "human" and self.drafts == 1:
            raise ValueError("A human critic needs drafts to choose from. Ask for 2 drafts or more.")
        if self.style == "talk" and (self.files or self.requirements or self.tests):
            raise ValueError(
                "Free talk takes no files, requirements or tests. Choose another style, or remove them."
            )
        if self.run_code and self.programming_language.lower() != "python":
            raise ValueError("The sandbox runs only Python. Choose Python, or do not run the code.")
        return self


class QueueSpec(PairSpec):
    pattern: Literal["queue"] = "queue"

    @model_validator(mode="after")
    def _has_no_files(self) -> Self:
        if self.files:
            raise ValueError("A task queue cannot read files. Remove them, or use a role-play.")
        return self


class SceneSpec(ToolsSpec):
    """A cast plays the situation in `task`, which all but the bots are told. A turn is one round.

    The tools are for the seats that models play.
    """

    pattern: Literal["scene"] = "scene"
    cast: list[Member] = []
    # What the cast is told in place of `task`, where that is the person's own account of it.
    situation: Text = ""
    # How readily the models give way to the person.
    difficulty: Difficulty = "normal"
    order: Literal["round", "moderated", "independent"] = "round"
    goal: Text = ""
    # One point a round.
    agenda: list[RequiredText] = Field(default=[], max_length=50)
    afterwards: Literal["auto", "feedback", "views", "nothing"] = "auto"
    # What the coach judges a rehearsal by.
    coach_criteria: list[RequiredText] = Field(default=[], max_length=20)

    @model_validator(mode="after")
    def _cast_can_play(self) -> Self:
        """Refuses a wrong number of seats, a repeated or reserved name, or a model for a seat with none."""
        if not (self.needs_a_cast or 2 <= len(self.cast) <= MAX_MEMBERS):
            fix = "Add someone" if len(self.cast) < 2 else "Remove some"
            raise ValueError(f"A scene has 2 to {MAX_MEMBERS} seats, and this has {len(self.cast)}. {fix}.")
        names = [member.name.casefold() for member in self.cast]
        for member in self.cast:
            if names.count(member.name.casefold()) > 1:
                raise ValueError(f"Two of the cast are called {member.name}. Rename one.")
            if member.name in ("human", "specifier", "planner", "moderator", "coach", "summarizer"):
                raise ValueError(f"The app has a speaker called {member.name}. Write {member.name.title()}.")
            if member.played_by != "model" and self.models.settings(member.name).model:
                raise ValueError(f"No model plays {member.name}. Remove the model that is set for that seat.")
        return self

    @property
    def needs_a_cast(self) -> bool:
        """Whether the planner must write the cast, as it is empty or has only the person or their bot."""
        return len(self.cast) < 2 and not any(member.played_by == "model" for member in self.cast)

    @property
    def seats(self) -> dict[str, str]:
        return {member.name: member.name for member in self.cast}

    @property
    def note_recipients(self) -> dict[str, str]:
        """The seats that models play. The person and the bots take no notes."""
        return {member.name: member.name for member in self.cast if member.played_by == "model"}

    @property
    def listeners(self) -> list[str]:
        """Nobody: the person's next message is their own turn in the scene, and not a note to a speaker."""
        return []

    @property
    def title(self) -> str:
        if self.needs_a_cast:
            return "A rehearsal" if self.is_a_rehearsal else "A scene"
        *first, last = self.seats
        return f"{', '.join(first)} and {last}"

    @property
    def servers(self) -> list[ModelChoice]:
        return [member.server for member in self.cast if member.server]

    @property
    def paths(self) -> list[str]:
        return super().paths + [member.function.rpartition(":")[0] for member in self.cast if member.function]

    @property
    def calls_own_code(self) -> bool:
        return super().calls_own_code or any(member.played_by == "bot" for member in self.cast)

    def with_origin(self, origin: Origin, only_from: Origin | None = None) -> Self:
        cast = [
            member.but(server=member.server.with_origin(origin, only_from)) if member.server else member
            for member in self.cast
        ]
        return super().with_origin(origin, only_from).but(cast=cast)

    @property
    def powers(self) -> list[str]:
        functions = [member.function for member in self.cast if member.function]
        return super().powers + [f"run the Python function {function}" for function in functions]

    def without_powers(self) -> Self:
        """Returns a copy with no tools, and with no function or server behind any bot."""
        cast = [member.but(server=None, function="") for member in self.cast]
        return super().without_powers().but(cast=cast)

    @property
    def shared_files(self) -> list[Attachment]:
        """The files that the cast is shown. When `situation` is set, only the coach sees them."""
        return [] if self.situation else self.files

    @property
    def customer(self) -> Member | None:
        """The first seat that a model plays, if the scene tries a bot."""
        if not any(member.played_by == "bot" for member in self.cast):
            return None
        return next((member for member in self.cast if member.played_by == "model"), None)

    @property
    def is_a_rehearsal(self) -> bool:
        return any(member.played_by == "me" for member in self.cast)

    @property
    def asks_the_person(self) -> bool:
        return super().asks_the_person or self.is_a_rehearsal

    @property
    def follow_up(self) -> str:
        """What follows the scene: `afterwards`, with "auto" resolved."""
        if self.afterwards != "auto":
            return self.afterwards
        if self.is_a_rehearsal:
            return "feedback"
        return "views" if self.order == "independent" else "nothing"


class CompareSpec(BaseSpec):
    """Asks the task in one call, to compare with a conversation's `answer` if there is one."""

    pattern: Literal["compare"] = "compare"
    assistant: RequiredName
    answer: str
    answer_figures: str = ""
    judge: bool = False
    # What the conversation was held to, and how it did. With no conversation, only the person's requirements.
    requirements: list[Requirement] = []
    tests: Text = ""
    answer_checks: list[Check] = []

    @property
    def title(self) -> str:
        return f"{self.assistant}, in one call"


class ToolUseSpec(ToolsSpec):
    """A chat that opens with `task`. `turns` bounds the tool calls on the way to one answer."""

    pattern: Literal["tool_use"] = "tool_use"
    turns: Turns = 10
    turn_name = "call"
    can_continue = False
    protocol: Literal["auto", "json", "native"] = "auto"

    @property
    def title(self) -> str:
        return "Tool agent"

    @property
    def powers(self) -> list[str]:
        """What the run would do beyond calling its models. With no tools named, it has the built-in ones."""
        return super().powers or ["use the built-in tools"]


class ActSpec(CodeSpec):
    pattern: Literal["act"] = "act"
    roles: list[RoleSpec] = Field(max_length=10)
    can_continue = False

    @model_validator(mode="after")
    def _has_a_role(self) -> Self:
        if not self.roles:
            raise ValueError("No role is chosen. Choose at least one.")
        return self

    @property
    def listeners(self) -> list[str]:
        """The assistant, which is the speaker of every role."""
        return ["assistant"]

    @property
    def title(self) -> str:
        return ", then ".join(role.name for role in self.roles)

    @property
    def paths(self) -> list[str]:
        return super().paths + [role.file for role in self.roles if role.file]

    @property
    def calls_own_code(self) -> bool:
        return any(role.file for role in self.roles)

    @property
    def powers(self) -> list[str]:
        runs_code = any(action.runs_code for role in self.roles for action in role.actions)
        powers = [f"run the Python file {role.file}" for role in self.roles if role.file]
        return [*powers, _RUNS_CODE] if runs_code else powers


class ReflectSpec(ToolsSpec):
    """Checks and corrects a draft for up to `turns` rounds. With no checks, it is self-reflection."""

    pattern: Literal["reflect"] = "reflect"
    turns: Turns = 3
    turn_name = "round"
    can_continue = False
    draft: RequiredText | None = None
    draft_tools: list[RequiredName] = []
    tests: Text = ""
    documents: dict[str, _Document] = Field(default={}, max_length=20)
    max_toxicity: float = Field(default=0.3, gt=0, le=1)
    max_words: int | None = Field(default=None, ge=1)
    min_words: int | None = Field(default=None, ge=1)
    required_terms: list[RequiredName] = []
    valid_json: bool = False
    # "checks": stop when the tools pass it. "critic": the critic must then accept it too.
    stop_when: Literal["checks", "critic"] = "checks"

    @model_validator(mode="after")
    def _checks_have_what_they_need(self) -> Self:
        if "tests" in self.tools and not self.tests:
            raise ValueError("The tests check has no tests. Give it some, or leave that check out.")
        if "documents" in self.tools and not (self.documents or self.files):
            raise ValueError("The documents check has no document. Attach one, or leave that check out.")
        if "constraints" in self.tools and not self.has_constraints:
            raise ValueError("The constraints check has none. Set a length, a term or valid JSON.")
        if self.min_words and self.max_words and self.min_words > self.max_words:
            raise ValueError("The fewest words allowed is more than the most. Change one of them.")
        return self

    @property
    def has_constraints(self) -> bool:
        return bool(self.max_words or self.min_words or self.required_terms or self.valid_json)

    @property
    def listeners(self) -> list[str]:
        """The corrector, which writes the next version."""
        return ["corrector"]

    @property
    def title(self) -> str:
        return "Reflection"

    @property
    def powers(self) -> list[str]:
        """What the run would do beyond calling its models, with the author's tools and any tests."""
        powers = super().powers + [f"use the tool {name}" for name in self.draft_tools]
        return [*powers, _RUNS_CODE] if self.tests else powers

    def without_powers(self) -> Self:
        return super().without_powers().but(draft_tools=[], tests="")


Spec = Annotated[
    RolePlaySpec | SceneSpec | QueueSpec | CompareSpec | ToolUseSpec | ActSpec | ReflectSpec,
    Field(discriminator="pattern"),
]
SPEC: TypeAdapter[Spec] = TypeAdapter(Spec)
# Each spec class by the name of its pattern.
SPECS: dict[str, type[Spec]] = {
    kind.model_fields["pattern"].default: kind for kind in get_args(get_args(Spec)[0])
}


def blank_row(kind: type[BaseSpec]) -> dict[str, str]:
    """Returns placeholders for the fields that a batch's rows fill in, so that its own spec is valid."""
    return dict.fromkeys(kind.row_fields, "?")
