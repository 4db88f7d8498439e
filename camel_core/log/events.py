"""The vocabulary of a run's log. Every pattern writes these, and every view reads only these."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

StopReason = Literal[
    "done", "incomplete", "turn_limit", "budget", "role_flip", "no_progress",
    "refused", "waiting", "stopped", "interrupted", "failed",
]  # fmt: skip
Flag = Literal[
    "role_flip", "no_instruction", "echo", "flake", "repeat", "empty", "cut", "overrun", "critic_fallback",
    "no_answer", "overthought",
]  # fmt: skip
Finish = Literal["stop", "length", "refused", "stopped", "dropped"]
Count = Annotated[int, Field(ge=0, le=10**12)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def but(self, **changes: Any) -> Self:
        """Returns an unchecked copy with these fields replaced. For typed input, use `fields.changed`."""
        return self.model_copy(update=changes)


class Usage(Frozen):
    """Token counts; None where the provider gave none."""

    input_tokens: Count | None = None
    cached_tokens: Count | None = None
    output_tokens: Count | None = None

    def __add__(self, other: "Usage") -> "Usage":
        """Adds the counts. A count stays None only if neither side has it."""

        def add(first: int | None, second: int | None) -> int | None:
            return second if first is None else first + (second or 0)

        return Usage(
            input_tokens=add(self.input_tokens, other.input_tokens),
            cached_tokens=add(self.cached_tokens, other.cached_tokens),
            output_tokens=add(self.output_tokens, other.output_tokens),
        )

    @property
    def total(self) -> int:
        return (self.input_tokens or 0) + (self.output_tokens or 0)


class Part(Frozen):
    """One message of a request: its own text, or that of the event numbered `same_as`."""

    role: str
    text: str = ""
    same_as: Count | None = None


class Sent(Frozen):
    """A request, as the first `keep` messages of the call numbered `base` and then `parts`."""

    base: Count | None = None
    keep: Count = 0
    parts: list[Part] = []
    options: dict[str, Any] = {}


class ToolRequest(Frozen):
    """A native tool call as the provider gave it. The arguments are JSON text, perhaps broken."""

    id: str
    name: str
    arguments: str


class Logged(Frozen):
    seq: Count = 0


class Call(Logged):
    """One request to a model and what came back, accepted or not."""

    type: Literal["call"] = "call"
    speaker: str
    role: str = ""
    model: str = ""
    text: str = ""
    thoughts: str = ""
    # A leaked end-of-turn token and all that the model wrote after it.
    surplus: str = ""
    finish: Finish = "stop"
    # What the person's own bot gave in place of a reply.
    error: str = ""
    # Whether that bot returned bare text, and not a message in which its tool calls would show.
    is_bare_text: bool = False
    tool_requests: list[ToolRequest] = []
    # What a provider needs back beside a native tool call, such as signed thinking blocks.
    # For a bot, the outputs that it showed, by the id of the tool call.
    carry: dict[str, Any] = {}
    usage: Usage = Usage()
    cost: float | None = None
    seconds: float = 0
    first_token_seconds: float | None = None
    slot: Count = 0
    sent: Sent = Sent()
    # A hash of the request, by which an unfinished turn finds this call again.
    key: str = ""

    @property
    def is_complete(self) -> bool:
        """Whether the reply ended or hit its cap, and was not broken off. Patterns see only these."""
        return self.finish in ("stop", "length")

    @property
    def spent_on_thoughts(self) -> bool:
        """Whether the reply cap was used up by reasoning, which some providers do not show."""
        return self.finish == "length" and not (self.text or self.surplus or self.tool_requests)

    @property
    def wrapped_up(self) -> bool:
        """Whether the reply was ended at a sentence's end after reaching its `wrap_up_after` tokens."""
        limit = self.sent.options.get("wrap_up_after")
        return self.finish == "stop" and isinstance(limit, int) and (self.usage.output_tokens or 0) >= limit


class Rejected(Logged):
    """A guard's verdict on the call numbered `call`."""

    type: Literal["rejected"] = "rejected"
    call: Count
    fault: Flag
    reason: str = ""


class Message(Logged):
    """An accepted message. `heading` names what it is when it is not an ordinary turn."""

    type: Literal["message"] = "message"
    speaker: str
    role: str
    text: str
    heading: str = ""
    flags: list[Flag] = []
    turn: Count = 0
    by_person: bool = False
    # The speakers that it is said to, and the Unix time at which it was logged.
    to: list[str] = []
    at: float | None = None
    # The action that caused it, and the place of that action's role in its chain.
    action: str = ""
    actor: Count = 0
    # For an instruction, the position in the checklist of the item that it asks for.
    item: Count | None = None


class Passed(Logged):
    """A seat says nothing at its turn: it has no more to say, gave nothing usable, or is ending the scene."""

    type: Literal["passed"] = "passed"
    speaker: str
    why: Literal["finished", "unusable", "leaving"]
    turn: Count = 0


class Asked(Logged):
    """The speakers that a scene's last question was put to. They answer before anyone else speaks."""

    type: Literal["asked"] = "asked"
    speakers: list[str]


class CastPart(Frozen):
    """A seat as the planner wrote it. The one that `is_taken` is the person's, or their bot's."""

    name: str = Field(min_length=1, max_length=100)
    background: str = Field(default="", max_length=20_000)
    aim: str = Field(default="", max_length=20_000)
    secret: str = Field(default="", max_length=20_000)
    is_taken: bool = False


class Casting(Logged):
    """The planner's cast for a scene that had none, in the order in which they speak."""

    type: Literal["casting"] = "casting"
    parts: list[CastPart]
    # For a rehearsal: what the others are told, and what the coach is to judge by.
    situation: str = ""
    good_outcome: list[str] = []


class ProfileUsed(Logged):
    """What a speaker's model can do, from here on. It is only shown: no pattern reads it."""

    type: Literal["traits"] = "traits"
    speaker: str = ""
    small: bool = False
    local: bool = False
    native_tools: bool = False


class Checklist(Logged):
    """A plan or a queue, of which the first `done` items are finished. It replaces the one before."""

    type: Literal["checklist"] = "checklist"
    title: str
    items: list[str]
    done: Count = 0
    # Later items that were finished out of order, counted from 0.
    also_done: list[Count] = []

    @property
    def ticked(self) -> set[int]:
        """The positions of the finished items."""
        return {*range(min(self.done, len(self.items))), *self.also_done}


class Choice(Logged):
    """A critic's pick among drafts, counted from 0."""

    type: Literal["choice"] = "choice"
    critic: str
    drafts: list[str]
    picked: Count
    reason: str = ""
    fallback: bool = False


class ToolEvent(Logged):
    tool: str
    arguments: dict[str, Any]
    # What caused it, unless the pattern did: the model's call with this number, or a role's action.
    call: Count | None = None
    action: str = ""
    actor: Count = 0


class ToolStart(ToolEvent):
    """Written before a tool runs, so that a crash cannot lead to a silent second run."""

    type: Literal["tool_start"] = "tool_start"
    repeatable: bool = False


class ToolResult(ToolEvent):
    type: Literal["tool_result"] = "tool_result"
    output: str
    ok: bool
    seconds: float = 0
    details: dict[str, Any] = {}


# The option by which the person gives up a part that they took over.
HAND_BACK = "Hand back to the model"


class Question(Logged):
    """The run waits for the person to pick an option or, where `text` is not None, to write."""

    type: Literal["question"] = "question"
    prompt: str
    options: list[str] = []
    # Shown side by side, each above the option at its position.
    drafts: list[str] = []
    titles: list[str] = []
    text: str | None = None
    # In a scene, the seat that the person is to speak for.
    speaker: str = ""


class Answer(Logged):
    """The person's answer: their own text, or an option counted from 0."""

    type: Literal["answer"] = "answer"
    text: str = ""
    picked: Count | None = None


class Note(Logged):
    """The person's words to some speakers in mid-run or, with no `to`, their next message in a chat."""

    type: Literal["note"] = "note"
    to: list[str]
    text: str
    # Whether it only names files that the person has added.
    names_files: bool = Field(default=False, exclude_if=lambda names_files: not names_files)


class Takeover(Logged):
    """The person takes a speaker's part, or hands it back."""

    type: Literal["takeover"] = "takeover"
    speaker: str
    taken: bool


class Pick(Logged):
    """The person chooses a version as the result."""

    type: Literal["pick"] = "pick"
    version: int = Field(ge=1)


class Citation(Frozen):
    """The exact words of one of the person's files. For a query, they are the heading of a column."""

    file: str
    quote: str
    # A page, a heading, lines or a worksheet.
    where: str = ""
    # The passage around the quote, or the rows that the query gave.
    context: str = ""
    query: str = ""


class Check(Frozen):
    """The result of any check. `passed` is None where it could not tell."""

    # What was checked, who decided, and the evidence.
    text: str = ""
    source: str
    passed: bool | None
    lines: list[str]
    # From 0 to 1, where higher is better.
    score: float | None = None
    citations: list[Citation] = []

    @property
    def status(self) -> Literal["met", "unmet", "unchecked"]:
        if self.passed is None:
            return "unchecked"
        return "met" if self.passed else "unmet"


class EarlierTry(Logged):
    """The previous attempt at a rehearsal, for the coach to compare with."""

    type: Literal["earlier_try"] = "earlier_try"
    # The number of the first event in which this run differs from that try.
    parted_at: Count
    messages: list[Message]
    checks: list[Check] = []


class Checked(Logged):
    """The results of checking a version, which is 0 if there is only one. `passed` is None if unchecked."""

    type: Literal["checked"] = "checked"
    version: Count
    passed: bool | None
    score: float | None = None
    evidence: list[Check] = []


RuleKind = Literal[
    "max_words", "min_words", "max_characters", "max_sentences", "min_sentences", "bullets", "paragraphs",
    "contains", "avoids", "max_uses", "starts_with", "ends_with", "upper_case", "lower_case", "json",
    "charts", "max_bullets", "min_bullets", "max_paragraphs", "min_paragraphs",
]  # fmt: skip


class Rule(Frozen):
    """Something about a text that code can check."""

    kind: RuleKind
    # A limit or a count. For `contains`, how often each term must come, and for `max_uses`, may.
    number: Count = 0
    terms: list[str] = []


# An answer from passages, the rows of a query, a reading of whole documents, a chart, a cleaned table, code,
# or any other work.
ItemKind = Literal["question", "query", "summary", "chart", "clean", "code", "work"]


class Requirement(Frozen):
    """A line of the checklist: an item to hand over, or a rule that some items must keep."""

    text: str
    # A line that the person has taken back keeps its position, as "withdrawn".
    kind: Literal[ItemKind, "rule", "withdrawn"]
    # The planner's wording for the assistant, where that is not `text`.
    instruction: str = ""
    # The file that it is handed over as, if any.
    path: str = ""
    # For code, the function if it is one, and the stub that the person gave. For a table that is to be
    # cleaned, `material` is the person's words that ask for rows to go.
    function: str = ""
    material: str = ""
    # For a rule: what code can check of it, and the positions of its items. Empty means all.
    checks: list[Rule] = []
    about: list[Count] = []
    # Whether each of those items must pass the checks by itself, and not all their answers together.
    is_for_each: bool = Field(default=False, exclude_if=lambda is_for_each: not is_for_each)
    # Whether it is one of the spec's requirements, and so follows a change of their wording.
    is_a_setting: bool = Field(default=False, exclude_if=lambda is_a_setting: not is_a_setting)

    @property
    def is_an_item(self) -> bool:
        return self.kind not in ("rule", "withdrawn")


class Required(Logged):
    """The requirements that the planner read from a request. They are appended to the checklist."""

    type: Literal["required"] = "required"
    items: list[Requirement]
    # Each takes the place of the requirement at its position, which is then worked on again.
    revised: dict[Count, Requirement] = {}
    # Facts that the request did not give, and that the work is to rest on.
    assumptions: list[str] = []
    # Earlier assumptions that the person has put right.
    corrected: list[str] = []
    # Whether it answers a later message of the person's, which no turn limit holds up.
    follows_up: bool = False


class Verdict(Logged):
    """The outcome of the requirement at position `item`. It replaces any earlier verdict on it."""

    type: Literal["verdict"] = "verdict"
    item: Count
    check: Check
    # Its part of the result, as Markdown, with a title to tell it from others and a warning under it.
    section: str = ""
    title: str = ""
    remark: str = ""
    # Whether the result gives the cited words right under the answer, and not only among its sources.
    shows_quotes: bool = False
    # Whether the work on it is over. If not, it is asked for again.
    settled: bool = True
    # The AI user's own words on why it does not accept the answer.
    objection: str = ""


class FileWritten(Logged):
    """A new version of a file that the agents make."""

    type: Literal["file"] = "file"
    path: str
    text: str
    # The tool that wrote it, if any. It then counts only once that call has a result.
    tool: str = ""


class Resumed(Logged):
    """Logged after an ending, to mark the run as running again."""

    type: Literal["resumed"] = "resumed"


class Limit(Logged):
    """The turn limit was met here, after this many turns."""

    type: Literal["limit"] = "limit"
    turns: Count


class TooLong(Logged):
    """A request that had to be sent whole did not fit the model's window."""

    type: Literal["too_long"] = "too_long"
    key: str = ""


class Notice(Logged):
    """Something the person should know, such as a retry. Patterns never see it."""

    type: Literal["notice"] = "notice"
    text: str


class Ended(Logged):
    """A pattern's ending. `unproven` marks a `done` that nothing has checked."""

    type: Literal["ended"] = "ended"
    reason: StopReason
    detail: str
    result: str | None = None
    unproven: bool = False
    # The checks that were made on the result.
    checks: list[Check] = []


class Halted(Logged):
    """The engine stopped the pattern from outside. Resuming goes on as if it had not."""

    type: Literal["halted"] = "halted"
    reason: StopReason
    detail: str


CriterionKind = Literal[
    "judge", "contains", "avoids", "pattern", "max_words", "min_words", "tests", "expected",
    "calls", "never_calls",
]  # fmt: skip


class Criterion(Frozen):
    """A sentence for the judge, or a check by plain code with its `values`."""

    text: str = Field(min_length=1, max_length=20_000)
    kind: CriterionKind = "judge"
    values: list[str] = []
    # Whose messages plain code reads, if not the result's or the assistant's.
    speaker: str = ""


class Grade(Frozen):
    """A criterion's verdict and the quote behind it. `message` is the quoted message's number, or 0."""

    check: Check
    quote: str = ""
    message: Count = 0
    # The person's own verdict, which goes before the judge's.
    yours: bool | None = None

    @property
    def final(self) -> Check:
        """The check that counts: the person's verdict if there is one, and otherwise the judge's."""
        if self.yours is None:
            return self.check
        before = f"Before you decided, it was {self.check.status}."
        return self.check.but(passed=self.yours, source="you", score=None, lines=[before, *self.check.lines])


# Goes before a rubric's key where the judge broke off.
INTERRUPTED_PREFIX = "part of "


class Judged(Logged):
    """Follows an ending, and grades the run as it stood there. It replaces the one before."""

    type: Literal["judged"] = "judged"
    grades: list[Grade]
    # The rubric's key, after INTERRUPTED_PREFIX if the judge broke off.
    rubric: str = ""
    criteria: list[Criterion] = []
    model: str = ""
    usage: Usage = Usage()
    cost: float | None = None


Steering = Note | Takeover | Pick
Event = Annotated[
    Call | Rejected | Message | ProfileUsed | Checklist | Choice | ToolStart | ToolResult
    | Question | Answer | Note | Takeover | Pick | Checked | Resumed
    | Required | Verdict | FileWritten | Passed | Asked | Casting | EarlierTry
    | Limit | TooLong | Notice | Ended | Halted | Judged,
    Field(discriminator="type"),
]  # fmt: skip
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
