import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI

from camel_core import CAMELAgent, InputError, RolePlaying, Scene, StudioError, ToolAgent, act
from tests.support.scripted import INSTRUCTION, Cast, ScriptedChat


def society(cast, **options):
    speakers = {
        "assistant_agent": "assistant",
        "user_agent": "user",
        "task_specify_agent": "specifier",
        "task_planner_agent": "planner",
        "critic": "critic",
    }
    for keyword, speaker in speakers.items():
        options[f"{keyword}_kwargs"] = {"model": cast[speaker], **options.get(f"{keyword}_kwargs", {})}
    return RolePlaying(
        "Joiner",
        "Teacher",
        task_prompt="A desk.",
        model=cast["summarizer"],
        **{"with_task_specify": False, **options},
    )


def test_an_agent_steps_streams_and_resets():
    agent = CAMELAgent(
        SystemMessage("Be brief."), FakeListChatModel(responses=["<think>hm</think>One.", "Two."])
    )
    assert agent.step(HumanMessage("First?")).content == "One."
    pieces = [chunk.content for chunk in agent.stream(HumanMessage("Second?"))]
    assert ("".join(pieces), len(pieces) > 2) == ("Two.", True)
    assert [message.content for message in agent.update_messages(AIMessage("x"))] == [
        "Be brief.",
        "First?",
        "One.",
        "Second?",
        "Two.",
        "x",
    ]
    agent.reset()
    assert agent.stored_messages == [SystemMessage("Be brief.")]


def test_a_failed_step_leaves_the_memory_alone():
    agent = CAMELAgent("Be brief.", ScriptedChat(replies=[ValueError("broken")]))
    with pytest.raises(StudioError, match="broken"):
        agent.step("Hello")
    assert len(agent.stored_messages) == 1


def test_a_loop_written_for_camel_ai_runs():
    cast = Cast(
        specifier=["A pine desk."],
        planner=["1. Saw.\n2. Glue."],
        user=[INSTRUCTION, INSTRUCTION, "**camel_task_done**"],
    )
    session = society(cast, with_task_specify=True, with_task_planner=True)
    assert cast.calls == 0
    assert (session.specified_task_prompt, session.planned_task_prompt) == (
        "A pine desk.",
        "1. Saw.\n2. Glue.",
    )
    assert session.task_prompt.startswith("A pine desk.\n1.")
    assert cast.calls == 2
    message, heard = session.init_chat(), []
    for _ in range(9):
        assistant, user = session.step(message)
        if "CAMEL_TASK_DONE" in user.msg.content:
            break
        assert not (assistant.terminated or user.terminated)
        heard.append(assistant.msg.content)
        message = assistant.msg
    assert (len(heard), user.terminated, user.info["termination_reasons"], cast.calls) == (
        2,
        True,
        ["done"],
        7,
    )
    assert session.assistant_sys_msg.content == cast["assistant"].requests[0][0].text
    assert session.user_sys_msg.content == cast["user"].requests[0][0].text


def test_messages_passed_to_step_are_heard():
    cast = Cast()
    session = society(cast)
    assistant, _ = session.step(session.init_chat("Begin with the legs."))
    assistant.msg.content = "Solution: Changed by hand."
    session.step(assistant.msg)
    assert "Begin with the legs." in cast["user"].prompts[0]
    assert cast["user"].requests[1][-1].text == "Solution: Changed by hand."


def test_every_argument_does_its_job():
    cast = Cast(specifier=["A desk app."], critic=["2"], summarizer=["All of it."])
    run = society(
        cast,
        with_task_specify=True,
        with_critic_in_the_loop=True,
        critic_role_name="Auditor",
        critic_criteria="thrift",
        critic_kwargs={"drafts": 2},
        task_type="code",
        output_language="Dutch",
        task_specify_agent_kwargs={"word_limit": 33},
        sys_msg_generator_kwargs={"sys_prompts": {"user": "Direct {task} in a {mood} way."}},
        extend_sys_msg_meta_dicts=[{"language": "Rust", "tone": "dry"}, {"mood": "cheerful"}],
        extend_task_specify_meta_dict={"domain": "Botany"},
        summarize=True,
    ).run(turns=1)
    expected = {
        "specifier": ["33", "Botany"],
        "user": ["A desk app. in a cheerful way"],
        "assistant": ["Rust", "tone: dry", "Dutch"],
        "critic": ["Auditor", "thrift"],
    }
    assert [
        text for speaker, texts in expected.items() for text in texts if text not in cast[speaker].prompts[0]
    ] == []
    assert (run.stop_reason, run.result, len(cast["assistant"].requests)) == ("turn_limit", "All of it.", 2)


def test_a_models_own_settings_stand_unless_overridden(server):
    def model(name):
        return ChatOpenAI(model=name, base_url=server.url, api_key="k", temperature=0.6)

    RolePlaying(
        "Joiner", "Teacher", task_prompt="A desk.", model=model("user"), with_task_specify=False,
        assistant_agent_kwargs={"model": model("assistant"), "temperature": 0.1},
    ).run(1)  # fmt: skip
    assert [request["temperature"] for request in server.requests] == [0.6, 0.1]


def test_the_human_critic_is_asked_at_the_keyboard(monkeypatch):
    monkeypatch.setattr("builtins.input", lambda _: "Solution: Mine.")
    run = society(Cast(), with_critic_in_the_loop=True, critic_role_name="human").run(1)
    assert run.messages[-1].text == "Solution: Mine."


def test_an_unknown_keyword_is_not_ignored():
    with pytest.raises(InputError, match="'memory' is not supported"):
        society(Cast(), user_agent_kwargs={"memory": None})


def test_options_that_only_affect_printing_are_accepted():
    model = ScriptedChat(replies=["1"])
    session = RolePlaying(
        "Chef",
        "Nurse",
        task_prompt="Cook.",
        model=model,
        with_task_specify=False,
        with_critic_in_the_loop=True,
        critic_kwargs={"verbose": True, "logger_color": "red"},
    )
    assert session.task_prompt == "Cook."


def test_a_lone_path_tool_or_role_is_not_read_letter_by_letter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "menu.txt").write_text("Tea costs 2 euros.")
    model = ScriptedChat(replies=["Reply {n}."])
    scene = Scene(["Guest", "Waiter"], "A café.", model, files="menu.txt")
    assert [file.name for file in scene.run(turns=1).spec.files] == ["menu.txt"]
    assert ToolAgent(model, "calculator").chat("Hello.").spec.tools == ["calculator"]
    assert len(act("A shop.", "product-manager", model).spec.roles) == 1
