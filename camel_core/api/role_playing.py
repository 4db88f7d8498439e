"""RolePlaying, with the names that camel-ai's users know."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from camel_core.api.camel_arguments import Arguments, Options, plain_name
from camel_core.api.driver import AnyModel, Driver, as_list, tool_fields
from camel_core.cast.prompts import prompts_for
from camel_core.engine import branching
from camel_core.errors import StudioError
from camel_core.log.events import Ended, Halted, Message, Note
from camel_core.log.fields import MAX_TURNS, build, changed
from camel_core.log.specs import RolePlaySpec
from camel_core.log.transcript import Transcript
from camel_core.patterns import role_play
from camel_core.patterns.role_play.critic import critic_prompt
from camel_core.patterns.role_play.guided.style import Guided
from camel_core.patterns.role_play.preparation import prepare
from camel_core.patterns.role_play.styles import Style
from camel_core.replies.guards.done_marker import MARKER
from camel_core.replies.lists import numbered
from camel_core.workspace.disk import attach_paths, read_file
from camel_core.workspace.limits import MAX_FILE_BYTES
from camel_core.workspace.reading import whole_text


@dataclass
class ChatMessage:
    role_name: str
    content: str


@dataclass
class Response:
    msg: ChatMessage
    terminated: bool
    info: dict[str, Any]

    @property
    def msgs(self) -> list[ChatMessage]:
        return [self.msg] if self.msg.content else []


def _read_tests(tests: str | PathLike[str]) -> str:
    """Reads the file that `tests` names, or returns it if it is Python source itself."""
    if isinstance(tests, str) and (not tests.endswith(".py") or "\n" in tests or "#" in tests):
        return tests
    return whole_text(read_file(str(tests), MAX_FILE_BYTES), str(tests))


class RolePlaying:
    """A role-play on any LangChain chat model. Making one calls no model."""

    def __init__(
        self,
        assistant_role_name: str,
        user_role_name: str,
        *,
        task_prompt: str,
        model: AnyModel = None,
        with_task_specify: bool = True,
        with_task_planner: bool = False,
        with_critic_in_the_loop: bool = False,
        critic_role_name: str = "critic",
        critic_criteria: str | None = None,
        task_type: object = "ai_society",
        output_language: str | None = None,
        assistant_agent_kwargs: Options = None,
        user_agent_kwargs: Options = None,
        task_specify_agent_kwargs: Options = None,
        task_planner_agent_kwargs: Options = None,
        critic_kwargs: Options = None,
        sys_msg_generator_kwargs: Options = None,
        extend_sys_msg_meta_dicts: Sequence[Options] | None = None,
        extend_task_specify_meta_dict: Options = None,
        style: str = "auto",
        summarize: bool = False,
        small_steps: str = "auto",
        files: Sequence[str | PathLike[str]] = (),
        requirements: Sequence[str] = (),
        tests: str | PathLike[str] = "",
    ) -> None:
        """Sets up the role-play. `files` are paths. `tests` is Python source, or its file's path."""
        arguments = Arguments(model, small_steps)
        arguments.fields.update(
            assistant=assistant_role_name,
            user=user_role_name,
            task=task_prompt,
            turns=MAX_TURNS,
            specify=with_task_specify,
            plan=with_task_planner,
            drafts=3,
            critic_role=critic_role_name,
            critic_criteria=critic_criteria or "",
            task_type=plain_name(task_type),
            language=output_language or "",
            style=style,
            summarize=summarize,
            files=attach_paths(as_list(files)),
            requirements=as_list(requirements),
            tests=_read_tests(tests),
        )
        arguments.add_speaker("assistant", assistant_agent_kwargs)
        arguments.add_speaker("user", user_agent_kwargs)
        arguments.add_speaker("specifier", task_specify_agent_kwargs)
        arguments.add_speaker("planner", task_planner_agent_kwargs)
        arguments.add_speaker("critic", critic_kwargs)
        arguments.add_speaker("summarizer", None)
        arguments.fields |= tool_fields(arguments.fields.get("tools", ()))
        arguments.add_system_prompts(sys_msg_generator_kwargs)
        for speaker, values in zip(("assistant", "user"), extend_sys_msg_meta_dicts or (), strict=False):
            arguments.add_prompt_values(f"role_play/{speaker}", values)
        arguments.add_prompt_values("role_play/specifier", extend_task_specify_meta_dict)
        if not with_critic_in_the_loop:
            arguments.fields.update(drafts=1, critic_role="critic")
        self._spec = build(RolePlaySpec, arguments.fields)
        self._prompts = prompts_for(self._spec)
        self._driver = Driver(self._spec, arguments.connections)
        self._last_solution: Message | None = None

    @property
    def transcript(self) -> Transcript:
        return self._driver.transcript

    def run(self, turns: int = 10) -> Transcript:
        """Runs the conversation, up to `turns` in all. Its `stop_reason` says why it ended."""
        self._driver.state.spec = changed(self._spec, turns=turns)
        return self._driver.run()

    def init_chat(self, init_msg_content: str | None = None) -> ChatMessage:
        """Starts the conversation afresh, and returns the message to pass to the first `step`."""
        run = self._driver.state
        # Messages with a heading, such as the specified task, come before the dialogue and are kept.
        dialogue_numbers = [number for number, message in enumerate(run.messages, 1) if not message.heading]
        kept_events = branching.before(run, dialogue_numbers[0]) if dialogue_numbers else run.events
        self._driver.restart(self._spec, kept_events)
        self._last_solution = None
        return ChatMessage(self._spec.assistant, init_msg_content or self._prompts("role_play/opening"))

    def step(self, assistant_msg: Any) -> tuple[Response, Response]:
        """Takes one turn, and returns the assistant's response and the user's.

        If the caller has changed `assistant_msg`, the AI user gets it as changed.
        """
        self._log_callers_text(str(assistant_msg.content))
        messages: dict[str, Message] = {}
        while True:
            event = self._driver.take_turn()
            if isinstance(event, Ended | Halted):
                return self._final_responses(messages, event)
            if isinstance(event, Message):
                messages[event.speaker] = event
                if event.speaker == "assistant":
                    self._last_solution = event
                    return self._responses(messages, [])

    def _final_responses(
        self, messages: dict[str, Message], ending: Ended | Halted
    ) -> tuple[Response, Response]:
        """Returns the responses that end the loop. camel-ai's loops look for the marker in the user's."""
        if ending.reason == "failed":
            raise StudioError(ending.detail)
        assistant, user = self._responses(messages, [ending.reason])
        if ending.reason == "done" and MARKER not in user.msg.content:
            user.msg.content = f"{user.msg.content}\n{MARKER}".strip()
        return assistant, user

    def _log_callers_text(self, text: str) -> None:
        """Logs the text passed to `step`, unless it is the stock opening or the last solution unchanged.

        The caller's own opening becomes a note to the AI user. A changed solution replaces the logged one.
        """
        driver, last = self._driver, self._last_solution
        if last is None and text != self._prompts("role_play/opening"):
            driver.engine.log.append(Note(to=["user"], text=text))
        elif last and text and text != last.text:
            edited = last.but(text=text, by_person=True)
            driver.restart(driver.state.spec, [*driver.state.events[: last.seq], edited])

    def _responses(self, messages: dict[str, Message], reasons: list[str]) -> tuple[Response, Response]:
        def response(speaker: str, role: str) -> Response:
            message = messages.get(speaker)
            info = {"termination_reasons": list(reasons), "flags": message.flags if message else []}
            return Response(ChatMessage(role, message.text if message else ""), bool(reasons), info)

        return response("assistant", self._spec.assistant), response("user", self._spec.user)

    def _prepared_style(self) -> Style:
        """Returns the run's style, after specifying and planning unless the log already has that."""
        engine = self._driver.engine
        while True:
            style = engine.perform(role_play.choose_style(self._spec, self._driver.state))
            event = engine.perform(prepare(style))
            if not event:
                return style
            engine.log.append(event)

    @property
    def assistant_sys_msg(self) -> ChatMessage:
        return ChatMessage(self._spec.assistant, self._prepared_style().system_prompt("assistant"))

    @property
    def user_sys_msg(self) -> ChatMessage:
        return ChatMessage(self._spec.user, self._prepared_style().system_prompt("user"))

    @property
    def critic_sys_msg(self) -> ChatMessage | None:
        if self._spec.drafts == 1:
            return None
        return ChatMessage(self._spec.critic_role, critic_prompt(self._prepared_style()))

    @property
    def specified_task_prompt(self) -> str | None:
        return self._prepared_style().task if self._spec.specify else None

    @property
    def planned_task_prompt(self) -> str | None:
        """The plan as a numbered list, or None if none was asked for. Reading it may call the planner."""
        if not self._spec.plan:
            return None
        style = self._prepared_style()
        if isinstance(style, Guided):
            if not style.plans:
                self._driver.take_turn()
            return numbered([requirement.text for requirement in self._driver.state.requirements])
        return numbered(style.plan.items)

    @property
    def task_prompt(self) -> str:
        """The task as the agents have it: specified, and followed by its plan."""
        task = self.specified_task_prompt or self._spec.task
        return f"{task}\n{self.planned_task_prompt}" if self._spec.plan else task
