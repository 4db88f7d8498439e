"""RolePlaying, with the names that camel-ai's users know."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from camel_core.api.camel_arguments import Arguments, Options, plain_name
from camel_core.api.driver import AnyModel, Driver, tool_fields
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
        """`files` are paths. `tests` is Python source, or the path of a file that holds it."""
        if isinstance(tests, PathLike) or re.fullmatch(r"[^\n#]+\.py", tests):
            tests = whole_text(read_file(str(tests), MAX_FILE_BYTES), str(tests))
        given = Arguments(model, small_steps)
        given.fields.update(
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
            files=attach_paths([files] if isinstance(files, str | PathLike) else files),
            requirements=[requirements] if isinstance(requirements, str) else list(requirements),
            tests=tests,
        )
        given.speaker(
            "assistant",
            assistant_agent_kwargs,
            {"background": "assistant_background", "tools": "tools", "mcp": "mcp", "allow": "allow"},
        )
        given.fields |= tool_fields(given.fields.get("tools", ()))
        given.speaker("user", user_agent_kwargs, {"background": "user_background"})
        given.speaker(
            "specifier",
            task_specify_agent_kwargs,
            {"word_limit": "word_limit", "task_specify_prompt": "role_play/specifier"},
        )
        given.speaker("planner", task_planner_agent_kwargs)
        given.speaker("critic", critic_kwargs, {"drafts": "drafts", "critic_for": "critic_for"})
        given.speaker("summarizer", None)
        given.system_prompts(sys_msg_generator_kwargs)
        for speaker, values in zip(("assistant", "user"), extend_sys_msg_meta_dicts or (), strict=False):
            given.values(f"role_play/{speaker}", values)
        given.values("role_play/specifier", extend_task_specify_meta_dict)
        if not with_critic_in_the_loop:
            given.fields.update(drafts=1, critic_role="critic")
        self._spec = build(RolePlaySpec, given.fields)
        self._prompts = prompts_for(self._spec)
        self._driver = Driver(self._spec, given.connections)
        self._last_said: Message | None = None

    @property
    def transcript(self) -> Transcript:
        return self._driver.transcript

    def run(self, turns: int = 10) -> Transcript:
        """The whole conversation, up to `turns` in all. Its `stop_reason` says why it ended."""
        self._driver.state.spec = changed(self._spec, turns=turns)
        return self._driver.run()

    def init_chat(self, init_msg_content: str | None = None) -> ChatMessage:
        """Starts the conversation afresh, and gives the message to pass to the first `step`."""
        run = self._driver.state
        first = next((number for number, said in enumerate(run.messages, 1) if not said.heading), 0)
        self._driver.restart(self._spec, branching.before(run, first) if first else run.events)
        self._last_said = None
        return ChatMessage(self._spec.assistant, init_msg_content or self._prompts("role_play/opening"))

    def step(self, assistant_msg: Any) -> tuple[Response, Response]:
        """One turn: the assistant's response, then the user's. A changed message is heard as changed."""
        self._hear(str(assistant_msg.content))
        said: dict[str, Message] = {}
        while not isinstance(event := self._driver.take_turn(), Ended | Halted):
            if isinstance(event, Message):
                said[event.speaker] = event
                if event.speaker == "assistant":
                    self._last_said = event
                    return self._responses(said, [])
        if (reason := event.reason) == "failed":
            raise StudioError(event.detail)
        responses = self._responses(said, [reason])
        if reason == "done" and MARKER not in responses[1].msg.content:
            responses[1].msg.content = f"{responses[1].msg.content}\n{MARKER}".strip()
        return responses

    def _hear(self, text: str) -> None:
        driver, last = self._driver, self._last_said
        if last is None and text != self._prompts("role_play/opening"):
            driver.engine.log.append(Note(to=["user"], text=text))
        elif last and text and text != last.text:
            edited = last.but(text=text, by_person=True)
            driver.restart(driver.state.spec, [*driver.state.events[: last.seq], edited])

    def _responses(self, said: dict[str, Message], reasons: list[str]) -> tuple[Response, Response]:
        def response(speaker: str, role: str) -> Response:
            message = said.get(speaker)
            info = {"termination_reasons": list(reasons), "flags": message.flags if message else []}
            return Response(ChatMessage(role, message.text if message else ""), bool(reasons), info)

        return response("assistant", self._spec.assistant), response("user", self._spec.user)

    @property
    def _style(self) -> Style:
        """Specifies and plans, unless the log already has that."""
        engine, state = self._driver.engine, self._driver.state
        while event := engine.perform(
            prepare(style := engine.perform(role_play.choose_style(self._spec, state)))
        ):
            engine.log.append(event)
        return style

    @property
    def assistant_sys_msg(self) -> ChatMessage:
        return ChatMessage(self._spec.assistant, self._style.system_prompt("assistant"))

    @property
    def user_sys_msg(self) -> ChatMessage:
        return ChatMessage(self._spec.user, self._style.system_prompt("user"))

    @property
    def critic_sys_msg(self) -> ChatMessage | None:
        if self._spec.drafts == 1:
            return None
        return ChatMessage(self._spec.critic_role, critic_prompt(self._style))

    @property
    def specified_task_prompt(self) -> str | None:
        return self._style.task if self._spec.specify else None

    @property
    def planned_task_prompt(self) -> str | None:
        if not self._spec.plan:
            return None
        style = self._style
        if isinstance(style, Guided):
            if not style.plans:
                self._driver.take_turn()
            return numbered([line.text for line in self._driver.state.requirements])
        return numbered(style.plan.items)

    @property
    def task_prompt(self) -> str:
        """The task as the agents have it: specified, and followed by its plan."""
        task = self.specified_task_prompt or self._spec.task
        return f"{task}\n{self.planned_task_prompt}" if self._spec.plan else task
