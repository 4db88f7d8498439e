"""The item of the checklist that is being worked on."""

from camel_core.cast.steps import Steps
from camel_core.log.events import Check, FileWritten, ItemKind, Requirement, Verdict
from camel_core.log.specs import BaseSpec
from camel_core.patterns.role_play.guided.style import LOOKUPS, Guided
from camel_core.text import paragraphs, shorten
from camel_core.workspace.database import Database, database_of
from camel_core.workspace.paths import refusal
from camel_core.workspace.reading import read

# The `source` of a check that code made, and no model.
BY_CODE = "code"
LONGEST_TITLE = 300
FINDINGS_SHOWN = 6
# After so many failed queries of a document's tables, its text is searched.
QUERIES_OF_A_DOCUMENT = 2


def kinds_for(spec: BaseSpec) -> list[ItemKind]:
    """Lists the kinds of item that the run's files allow."""
    contents = [read(file) for file in spec.files]
    kinds: list[ItemKind] = []
    if any(file.sections for file in contents):
        kinds += ["question", "summary"]
    if any(file.tables for file in contents):
        kinds += ["query", "chart"]
    if _has_a_sheet(spec):
        kinds.append("clean")
    return [*kinds, "work", "code"]


def _has_a_sheet(spec: BaseSpec) -> bool:
    """Whether any table stands by itself, and not in a document."""
    return any(not table.is_in_text for file in spec.files for table in read(file).tables)


def kind_of(requirement: Requirement, spec: BaseSpec) -> ItemKind:
    """Gives an item's kind, or the nearest one that the files allow."""
    kinds = kinds_for(spec)
    nearest = kinds[0] if requirement.kind in LOOKUPS else "work"
    return next((kind for kind in kinds if kind == requirement.kind), nearest)


class Item:
    """One line of the checklist, with its rules and the tries that it has had."""

    def __init__(self, guided: Guided, position: int) -> None:
        self.guided, self.position = guided, position
        self.spec, self.state, self.prompts = guided.spec, guided.state, guided.prompts
        self.requirement = self.state.requirements[position]
        self.kind = kind_of(self.requirement, self.spec)
        self.rules = guided.rules_for(position)
        self.attempts = guided.attempts(position)
        if self._is_not_in_the_tables():
            self.kind, self.attempts = "question", self.attempts[QUERIES_OF_A_DOCUMENT:]
        self.text = self.requirement.text
        self.instruction = self.requirement.instruction or self.text
        # The person's own instruction takes the place of the planner's.
        if guided.pending:
            message = guided.pending[0].message
            if message.by_person and message.item in (position, None) and message.text != self.instruction:
                self.text = self.instruction = message.text

    def _is_not_in_the_tables(self) -> bool:
        """Whether to search the text instead: queries keep failing, and every table is inside a document."""
        checks = [attempt.verdict.check for attempt in self.attempts[:QUERIES_OF_A_DOCUMENT]]
        failures = sum(check.passed is False and check.source == BY_CODE for check in checks)
        if self.kind != "query" or self.requirement.path or failures < QUERIES_OF_A_DOCUMENT:
            return False
        return not _has_a_sheet(self.spec)

    @property
    def asked(self) -> str:
        """The item in the person's words, and in the planner's where those add anything."""
        if self.instruction.endswith(self.text):
            return self.instruction
        return self.text if self.instruction in self.text else f"{self.text}\n{self.instruction}"

    @property
    def rule_list(self) -> str:
        return self._listed(self.rules)

    @property
    def added_rule_list(self) -> str:
        """The rules that the item's own text does not state, such as the run's requirements."""
        return self._listed([rule for rule in self.rules if rule.is_a_setting or rule.text not in self.text])

    def _listed(self, rules: list[Requirement]) -> str:
        """Lists rules for a prompt. A numeric limit that several answers share gets a note saying so."""
        lines = []
        for rule in rules:
            answer_count = len(self.guided.scope_of(rule))
            if answer_count > 1 and any(check.number for check in rule.checks):
                lines.append(f"- {rule.text} {self.prompts('guided/shared_rule', answers=answer_count)}")
            else:
                lines.append(f"- {rule.text}")
        return self.prompts("guided/rules", rules="\n".join(dict.fromkeys(lines))) if lines else ""

    @property
    def feedback(self) -> str:
        """What code and the AI user found wrong with the last try."""
        if not self.attempts:
            return ""
        # After an objection come the facts that held, which would read as praise.
        verdict = self.attempts[-1].verdict
        findings = verdict.check.lines[:1] if verdict.objection else verdict.check.lines[:FINDINGS_SHOWN]
        return self.prompts("guided/feedback", findings="\n".join(findings))

    @property
    def cue(self) -> str:
        """All that the assistant is told about this item: the instruction, its rules and any feedback."""
        pending = self.guided.pending
        instruction = pending[0].message.text if pending else ""
        if instruction in self.asked or instruction in self.feedback:
            instruction = ""
        return paragraphs(self.asked, instruction, self.rule_list, self.feedback)

    @property
    def database(self) -> Database:
        """The person's tables, with any that has been cleaned in the place of its original."""
        return database_of(self.spec.files, self.state.files)

    @property
    def made_files(self) -> list[str]:
        """The paths of the files that were written since the pending instruction."""
        if not self.guided.pending:
            return []
        since = self.guided.pending[0].message.seq
        return [path for path, versions in self.state.versions.items() if versions[-1].seq > since]

    def write(self, path: str, text: str) -> Steps[str]:
        """Logs a new version of a file. Returns why it was refused, or an empty text."""
        why = refusal(path, text, self.state.files, self.spec.files)
        if not why and text != self.state.files.get(path):
            yield FileWritten(path=path, text=text)
        return why

    def verdict(self, check: Check, section: str = "", remark: str = "") -> Verdict:
        """Makes this item's verdict. `section` is its part of the result."""
        return Verdict(
            item=self.position,
            check=check.but(text=self.text),
            section=section,
            title=shorten(self.text, LONGEST_TITLE),
            remark=remark,
        )
