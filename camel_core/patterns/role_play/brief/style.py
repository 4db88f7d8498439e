"""When a role-play is a brief, and what its assistant is told."""

from camel_core.log.events import Message, Note, Required, Verdict
from camel_core.log.specs import RolePlaySpec
from camel_core.log.state import State, Turn
from camel_core.patterns.role_play.brief.checklist import questions_in
from camel_core.patterns.role_play.brief.functions import names_a_file_to_write, stubs_in
from camel_core.patterns.role_play.styles import Style


def is_a_brief(spec: RolePlaySpec, state: State, in_small_steps: bool) -> bool:
    if state.requirements or spec.files or spec.requirements or spec.tests:
        return True
    if state.history or spec.style in ("classic", "talk") or spec.programming_language.lower() != "python":
        return False
    return names_a_file_to_write(spec.task) and (in_small_steps or bool(stubs_in(spec.task)))


class Brief(Style):
    folder = "brief"

    def prompt_name(self, speaker: str) -> str:
        own = f"role_play/{speaker}"
        if speaker == "user" or own in self.spec.prompts:
            return own
        return "brief/small_assistant" if self.small_steps else "brief/assistant"

    @property
    def shows_the_plan(self) -> bool:
        return False

    @property
    def exchange(self) -> list[Turn]:
        """The messages that await a verdict."""
        events = self.state.events
        first = next(event.seq for event in events if isinstance(event, Required))
        since = max((verdict.seq for verdict in self.state.verdicts.values()), default=first)
        return [turn for turn in self.dialogue if turn.message.seq > since]

    @property
    def notes(self) -> list[str]:
        """All that the person has sent and that are no questions. They hold to the end."""
        sent = (event.text for event in self.state.events if isinstance(event, Note))
        return [text for text in sent if not questions_in(text, bool(self.spec.files))]

    @property
    def rules(self) -> list[str]:
        return [item.text for item in self.state.requirements if item.kind == "rule"]

    @property
    def untouched(self) -> list[int]:
        items = enumerate(self.state.requirements)
        return [at for at, item in items if item.kind != "rule" and at not in self.state.verdicts]

    def attempts(self, item: int) -> list[tuple[list[Message], Verdict]]:
        """The verdicts that asked for it again, each with the messages that it judged."""
        found: list[tuple[list[Message], Verdict]] = []
        said: list[Message] = []
        for event in self.state.events:
            if isinstance(event, Message) and event.speaker in self.seats:
                said.append(event)
            elif isinstance(event, Verdict):
                if event.item == item:
                    found = [] if event.settled else [*found, (said[-2:], event)]
                said = []
        return found
