"""A guided role-play as it stands: what has been asked and answered, and what is still open."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from camel_core.checks.rules import check_rules
from camel_core.log.events import Check, Citation, Message, Note, Required, Requirement, ToolResult, Verdict
from camel_core.log.result import fenced, without_marks
from camel_core.log.specs import RolePlaySpec
from camel_core.log.state import State, Turn
from camel_core.patterns.role_play.styles import Style
from camel_core.text import paragraphs, shorten
from camel_core.workspace.charts import is_a_chart

TESTS = Requirement(text="Your tests pass.", kind="rule")
# The kinds of item whose answers are found in the files.
LOOKUPS = ("question", "query")
# Writing and code come after all of these.
_STAGES = {"clean": 0, "question": 1, "query": 1, "chart": 2}


@dataclass(frozen=True)
class Exchange:
    instruction: str
    answer: str
    # Says that the answer was not accepted, so that later work does not build on it.
    warning: str = ""
    # Whether it was to come from the files, and was not accepted. A small model would repeat it as a fact.
    is_a_guess: bool = False
    # The files that its queries read.
    queried: tuple[str, ...] = ()
    # The answer's two parts: its queries, each in a fence, and its text with a mark for each citation.
    sql: str = ""
    marked: str = ""
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True)
class Attempt:
    """An answer that was not accepted."""

    answer: str
    verdict: Verdict
    # What the assistant's own tool calls gave.
    results: list[ToolResult]


class Guided(Style):
    """Reads from a guided run's log what has been planned, what has been answered and what is open."""

    folder = "guided"
    prepares = False

    def __init__(self, spec: RolePlaySpec, state: State) -> None:
        super().__init__(spec, state)
        self.prompts.values["task"] = self.request

    def prompt_name(self, speaker: str) -> str:
        """Names a speaker's system prompt: the person's own if they wrote one, or else the guided one."""
        classic = f"role_play/{speaker}"
        return classic if classic in self.spec.prompts else f"guided/{speaker}_system"

    @property
    def shows_the_plan(self) -> bool:
        return False

    @cached_property
    def plans(self) -> list[Required]:
        return [event for event in self.state.events if isinstance(event, Required)]

    @cached_property
    def notes(self) -> list[Note]:
        """All that the person has sent since the task."""
        return [event for event in self.state.events if isinstance(event, Note)]

    @cached_property
    def earlier_dialogue(self) -> list[Message]:
        """What was said before there was a checklist, in a run that began in another style."""
        start = self.plans[0].seq if self.plans else len(self.state.events)
        return [turn.message for turn in self.dialogue if turn.message.seq < start]

    @cached_property
    def later_messages(self) -> list[str]:
        """The person's notes, and the instructions that they wrote before there was a checklist, in order."""
        instructions = [message for message in self.earlier_dialogue if message.speaker == "user"]
        own = [message for message in instructions if message.by_person and not self.says_done(message)]
        said: list[Message | Note] = [*own, *self.notes]
        return [event.text for event in sorted(said, key=lambda event: event.seq)]

    @property
    def pending(self) -> list[Turn]:
        """The instruction, and perhaps its answer, that await a verdict."""
        verdicts = (event for event in reversed(self.state.events) if isinstance(event, Verdict))
        since = next(verdicts, self.plans[0]).seq
        return [turn for turn in self.dialogue if turn.message.seq > since]

    @property
    def open_items(self) -> list[int]:
        """The positions of the items that are still to be worked on, in the order in which they are done.

        Those already begun come first. After a follow-up, each comes before those that may rest on it.
        """
        verdicts, requirements = self.state.verdicts, enumerate(self.state.requirements)
        items = [position for position, requirement in requirements if requirement.is_an_item]
        begun = [position for position in items if position in verdicts and not verdicts[position].settled]
        waiting = begun + [position for position in items if position not in verdicts]
        if self.plans and self.plans[-1].follows_up:
            waiting.sort(key=lambda at: _STAGES.get(self.state.requirements[at].kind, len(_STAGES)))
        return waiting

    def is_a_follow_up(self, position: int) -> bool:
        """Tells whether a later message of the person's asked for this item, and it is not settled since."""
        first_position, asked_at = 0, None
        for plan in self.plans:
            added = range(first_position, first_position + len(plan.items))
            # In a run that began in another style, even the first plan may answer a later message.
            is_a_late_start = plan is self.plans[0] and self.earlier_dialogue and self.later_messages
            if (plan.follows_up or is_a_late_start) and (position in plan.revised or position in added):
                asked_at = plan.seq
            first_position = added.stop
        return asked_at is not None and not any(
            isinstance(event, Verdict) and event.item == position and event.settled
            for event in self.state.events[asked_at:]
        )

    def scope_of(self, rule: Requirement) -> list[int]:
        """Gives the positions of the items that a rule holds for."""
        lines = self.state.requirements
        return [position for position in rule.about or range(len(lines)) if lines[position].is_an_item]

    def rules_for(self, position: int) -> list[Requirement]:
        """Lists the rules that hold for an item, except the rule that the person's tests pass."""
        rules = [line for line in self.state.requirements if line.kind == "rule" and line != TESTS]
        rules = [rule for rule in rules if position in self.scope_of(rule)]
        return [rule.but(about=[position]) if rule.is_for_each else rule for rule in rules]

    def check_by_code(self, rule: Requirement, *newer: Verdict) -> Check:
        """Runs a rule's checks on the answers that it holds for: joined, or one by one if it is for each.

        `newer` verdicts take the place of the logged ones on the same items.
        """
        parts = [rule.but(about=[at]) for at in self.scope_of(rule)] if rule.is_for_each else [rule]
        texts = [text for part in parts if (text := self.text_under(part, *newer))] or [""]
        checks = [check_rules(rule.checks, text, rule.text) for text in texts]
        failed = [check for check in checks if not check.passed]
        reported = failed or checks
        return reported[0].but(lines=[line for check in reported for line in check.lines])

    def text_under(self, rule: Requirement, *newer: Verdict) -> str:
        """Joins the answers that a rule holds for, without the titles, remarks and sources that we add.

        For a rule that counts charts, it lists their paths instead. `newer` verdicts replace logged ones.
        """
        state, scope = self.state, self.scope_of(rule)
        verdicts = state.verdicts | {verdict.item: verdict for verdict in newer}
        if [check.kind for check in rule.checks] == ["charts"]:
            # A chart that the person asked for later only counts if the rule's work shows it.
            shown = "".join(verdicts[position].section for position in verdicts.keys() & scope)
            asked_later = {line.path for line in state.requirements[state.requirements.index(rule) :]}
            all_charts = filter(is_a_chart, state.files)
            charts = [path for path in all_charts if path not in asked_later or path in shown]
            return "\n".join(path.replace(" ", "%20") for path in charts) or "None."
        texts = []
        for position in sorted(verdicts.keys() & scope):
            item, verdict = state.requirements[position], verdicts[position]
            # A document's file is only written once its answer has been checked.
            is_in_its_file = item.kind == "code" or (item.path.endswith(".md") and verdict not in newer)
            if is_in_its_file and state.files.get(item.path):
                texts.append(state.files[item.path])
            else:
                texts.append(without_marks(verdict.section))
        return paragraphs(*dict.fromkeys(texts))

    def attempts(self, position: int) -> list[Attempt]:
        """Lists the answers to an item since it was last settled."""
        attempts: list[Attempt] = []
        answer = ""
        results = {turn.message.seq: turn.work.results for turn in self.dialogue}
        answer_results: list[ToolResult] = []
        for event in self.state.events:
            if isinstance(event, Message) and event.speaker == "assistant":
                answer, answer_results = event.text, results.get(event.seq, [])
            elif isinstance(event, Verdict):
                if event.item == position and event.settled:
                    attempts = []
                elif event.item == position and answer:
                    attempts.append(Attempt(answer, event, answer_results))
                answer = ""
        return attempts

    @cached_property
    def conversation(self) -> list[Exchange]:
        """What was asked so far, each with the answer that was kept. Rejected tries are left out."""
        exchanges = [
            Exchange(asked.text, answer.text)
            for asked, answer in pairwise(self.earlier_dialogue)
            if answer.speaker == "assistant"
        ]
        return exchanges + [self._exchange(verdict) for verdict in self._kept_answers()]

    def _kept_answers(self) -> list[Verdict]:
        """Lists every settled answer in order, except one from the files that has been looked up again since.

        Old facts would mislead, whereas the person may want a text's old version back.
        """
        verdicts = [event for event in self.state.events if isinstance(event, Verdict)]
        answers = [verdict for verdict in verdicts if verdict.settled and verdict.section]
        latest = {(verdict.item, verdict.check.text): verdict for verdict in answers}
        lookups = {at for at, line in enumerate(self.state.requirements) if line.kind in LOOKUPS}
        return [
            verdict
            for verdict in answers
            if verdict.item not in lookups or verdict is latest[verdict.item, verdict.check.text]
        ]

    def _exchange(self, verdict: Verdict) -> Exchange:
        """Returns an item with its answer, after the queries that gave the answer or made its table."""
        kind = self.state.requirements[verdict.item].kind
        queries = [citation.query for citation in verdict.check.citations if citation.query]
        if kind == "clean" and (turns := [turn for turn in self.dialogue if turn.message.seq < verdict.seq]):
            answer_results = turns[-1].work.results
            saved = [result for result in answer_results if result.ok and result.tool == "save_table"]
            queries += [result.arguments["query"] for result in saved]
        sql = paragraphs(*(fenced(query, "sql") for query in dict.fromkeys(queries)))
        warning = verdict.remark if verdict.check.passed is False else ""
        return Exchange(
            instruction=verdict.check.text,
            answer=paragraphs(sql, without_marks(verdict.section)),
            warning=warning,
            is_a_guess=bool(warning) and kind == "question",
            queried=tuple(citation.file for citation in verdict.check.citations if citation.query),
            sql=sql,
            marked=verdict.section,
            citations=tuple(verdict.check.citations),
        )

    def earlier_answers(self, longest: int) -> list[str]:
        """Words each exchange so far for a prompt, with its answer cut to `longest` characters."""
        worded = []
        for past in self.conversation:
            answer = paragraphs(shorten(past.answer, longest), past.warning)
            worded.append(self.prompts("guided/earlier", instruction=past.instruction, answer=answer))
        return worded

    @property
    def request(self) -> str:
        """The task with what the person has said since, and what the planner assumed."""
        facts = " ".join(self.state.assumptions)
        assumed = self.prompts("guided/assumed", facts=facts) if facts else ""
        later = [self.prompts("guided/later_message", text=text) for text in self.later_messages]
        return paragraphs(self.task, assumed, *later)
