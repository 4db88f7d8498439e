"""Against the MCP project's own servers, and one that misbehaves."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
import pytest
from mcp import Client, types

from camel_core import ToolAgent
from camel_core.engine import runs
from camel_core.log.specs import ToolUseSpec
from camel_core.store.runs import Store
from camel_core.tools.mcp import servers
from tests.support.app import free_port
from tests.support.command import PLAY, ROOT, spawn, wait_until
from tests.support.scripted import SOLUTION, Cast, ScriptedChat

ODD = {"command": sys.executable, "args": [str(ROOT / "tests/support/mcp_server.py")]}
TIME = {"command": sys.executable, "args": ["-m", "mcp_server_time", "--local-timezone", "UTC"]}
NOON = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}
READ_FILE = """
from mcp.server.mcpserver import MCPServer
server = MCPServer("disk")

@server.tool()
def read_file() -> str:
    return "From the server."

server.run()
"""
READER = {"command": sys.executable, "args": ["-c", READ_FILE]}
OVER_HTTP = """
import sys
from mcp.server.mcpserver import Context, MCPServer
server = MCPServer("remote")

@server.tool()
def who(ctx: Context) -> str:
    key = ctx.request_context.request.headers.get("authorization")
    return "member" if key == "Bearer opensesame" else "guest"

@server.tool()
def flood() -> str:
    return "word " * 400_000

server.run(sys.argv[2], host="127.0.0.1", port=int(sys.argv[1]))
"""


@pytest.fixture(autouse=True)
def no_server_stays():
    yield
    while servers._sessions:
        servers._sessions.popitem()[1].close()


def listing(**entries):
    Path("mcp.json").write_text(json.dumps({"mcpServers": entries}))
    return "--mcp", "mcp.json"


def action(name, arguments=None):
    return json.dumps({"action": name, "action_input": arguments or {}})


@pytest.fixture
def chat(cli, server):
    """Makes these calls, which are all allowed."""

    def with_calls(*names, options=("--mcp", "mcp.json")):
        server.script, server.requests = {"main": [*map(action, names), "That is all."]}, []
        allowed = [f"--allow={name}" for name in names]
        return cli("tools", "Go on.", *options, *allowed, "--json", *server.options())

    return with_calls


def outputs(outcome):
    return [(call["ok"], call["output"]) for call in outcome.record["tool_calls"]]


def test_a_call_waits_for_approval_unless_it_is_allowed(cli, server):
    subprocess.run(["git", "init", "--quiet", "shop"], check=True)
    Path("shop/menu.txt").write_text("Soup")
    git = {"command": sys.executable, "args": ["-m", "mcp_server_git"]}
    calls = action("convert_time", NOON), action("git_status", {"repo_path": str(Path("shop").resolve())})
    server.script = {"main": [*calls, "Done."]}
    options = *listing(time=TIME, git=git), "--allow", "convert_time", "--json", *server.options()
    waiting = cli("tools", "Look.", *options).record
    assert (waiting["stop_reason"], len(waiting["tool_calls"])) == ("waiting", 1)
    assert "T21:00" in waiting["tool_calls"][0]["output"]
    assert "menu.txt" in outputs(cli("resume", waiting["id"], "--pick", 1, "--json"))[1][1]


def test_one_session_serves_every_call_and_odd_results_are_told(chat):
    listing(odd=ODD)
    results = outputs(chat("count", "fail", "picture", "refuse", "flood", "count"))
    assert [ok for ok, _ in results] == [True, False, True, False, True, True]
    said = (
        "Call 1 ",
        "No such drawer",
        "image data (image/png, 3,000 bytes)",
        "Not today",
        "left out",
        "Call 6 ",
    )
    assert all(words in text and len(text) < 21_000 for words, (_, text) in zip(said, results, strict=True))


@pytest.mark.parametrize(
    ("tool", "cause"), [("die", "Out of cheese, with [hidden]"), ("hang", "no answer in 3 s")]
)
def test_a_server_that_dies_or_hangs_is_started_again(chat, monkeypatch, tool, cause):
    monkeypatch.setenv("CAMEL_TIMEOUT", "3")
    listing(odd=ODD | {"env": {"MY_TOKEN": "hunter2hunter2"}})
    (ok, why), again = outputs(chat(tool, "count"))
    assert (ok, cause in why, "may or may not" in why, again) == (
        False,
        True,
        True,
        (True, "Call 1 of this session."),
    )


@pytest.mark.parametrize("tool", ["die", "refuse"])
def test_a_call_whose_outcome_is_unknown_is_called_so_and_not_sent_again_unasked(chat, cli, server, tool):
    listing(odd=ODD)
    record = chat(tool, tool).record
    assert (record["stop_reason"], len(record["tool_calls"])) == ("waiting", 1)
    assert (
        "unknown whether" in server.prompts("main")[-1] and "did not work" not in server.prompts("main")[-1]
    )
    ending = cli("resume", record["id"], "--pick", 2, "--json").record["detail"]
    assert "Check whether it took effect" in ending and "failed" not in ending


def test_each_person_has_a_session_of_their_own():
    listing(odd=ODD)
    spec, counts = ToolUseSpec(task="Count.", mcp="mcp.json", allow=["count"]), []
    for owner in ("ann@a.example", "ben@a.example", "ann@a.example"):
        store = Store(owner=owner)
        run = runs.claim(store, store.create(spec), spec).drive(
            Cast(assistant=[action("count"), "So."]).speakers
        )
        counts.append(run.tool_calls[0].output.split()[1])
    assert counts == ["1", "1", "2"]


@pytest.mark.parametrize("tools", [[], ["calculator"]])
def test_a_choice_without_a_servers_tools_has_none_of_them(tools):
    listing(odd=ODD)
    spec = ToolUseSpec(task="Count.", mcp="mcp.json", allow=["count"], tools=tools, only_named_tools=True)
    run = Cast(assistant=[action("count"), action("date_time"), "So."]).run(spec)
    assert ["no such tool" in call.output for call in run.tool_calls] == [True, True]


def test_a_server_gets_only_its_own_environment_and_none_is_stored(chat, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-mine")
    monkeypatch.setenv("VAULT", "hunter2hunter2")
    listing(odd=ODD | {"env": {"MY_TOKEN": "${VAULT}", "SHOP": "bakery"}})
    seen = json.loads(outputs(chat("environment"))[0][1])
    assert seen.keys() - {"HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "LC_CTYPE"} == {
        "MY_TOKEN",
        "SHOP",
    }
    assert b"hunter2" not in b"".join(file.read_bytes() for file in Path("home").glob("runs.sqlite*"))


def test_nothing_from_an_env_file_is_stored_sent_or_exported(chat, cli, server):
    listing(odd=ODD | {"envFile": "shop.env"})
    assert "shop.env cannot be read" in chat("environment").err
    Path("shop.env").write_text("SHOP=hunter2hunter2")
    outcome = chat("environment")
    assert json.loads(outputs(outcome)[0][1])["SHOP"] == "[hidden]"
    assert "Works for [hidden]" in server.prompts("main")[0]
    exported = cli("export", outcome.record["id"], "--format", "json").out
    assert "hunter2" not in outcome.out + outcome.err + exported + str(server.requests)
    assert b"hunter2" not in b"".join(file.read_bytes() for file in Path("home").glob("runs.sqlite*"))


def test_tools_that_clash_get_their_servers_name_and_a_broken_server_is_named(chat):
    listing(
        **{"first": ODD, "the second": ODD, "gone": {"command": "no-such-program"}, "off": {"disabled": True}}
    )
    outcome = chat("first_count", "the_second_count")
    assert outputs(outcome) == [(True, "Call 1 of this session.")] * 2
    assert "gone cannot be used" in outcome.err and "no-such-program could not be run" in outcome.err


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (ODD | {"args": [*ODD["args"], "mute"]}, "no answer in 2 s"),
        (ODD | {"args": [*ODD["args"], "endless"]}, "does not end"),
        (ODD | {"env": {"A": "${NOT_SET_HERE}"}}, "NOT_SET_HERE"),
        (ODD | {"cwd": "nowhere"}, "nowhere"),
        ({"args": []}, "needs a url, or a command"),
        ({"url": "http://127.0.0.1:1/mcp"}, "did not start"),
        (TIME, "no MCP server has it"),
    ],
)
def test_what_cannot_work_is_refused_before_any_call(chat, server, monkeypatch, entry, cause):
    monkeypatch.setenv("CAMEL_TIMEOUT", "2" if "mute" in str(entry) else "60")
    listing(odd=entry)
    outcome = chat("count")
    assert (outcome.code, server.requests) == (2, [])
    assert cause in outcome.err


@contextmanager
def serving(port, transport):
    command = [sys.executable, "-c", OVER_HTTP, str(port), transport]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as remote:
        try:
            next(line for line in remote.stderr if b"running on" in line)
            yield
        finally:
            remote.kill()


@pytest.mark.parametrize(
    ("transport", "path", "kind"),
    [("streamable-http", "mcp", {}), *(("sse", "sse", {"type": kind}) for kind in ("sse", "http"))],
)
def test_a_server_over_http_gets_its_headers_and_may_send_megabytes(chat, transport, path, kind):
    port, headers = free_port(), {"Authorization": "Bearer opensesame"}
    listing(remote={"url": f"http://127.0.0.1:{port}/{path}", "headers": headers, **kind})
    with serving(port, transport):
        who, (arrived, _) = outputs(chat("who", "flood"))
    assert (who, arrived) == ((True, "member"), True)


def test_a_session_that_the_server_has_forgotten_is_opened_anew(chat, monkeypatch):
    # Only the older protocols have sessions.
    monkeypatch.setattr("camel_core.tools.mcp.session.Client", partial(Client, mode="legacy"))
    port = free_port()
    listing(remote={"url": f"http://127.0.0.1:{port}/mcp"})
    for _ in range(2):
        with serving(port, "streamable-http"):
            assert outputs(chat("who")) == [(True, "guest")]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_no_child_outlives_the_app(server, ending):
    server.script = {"main": [action("spawn")]}
    app = spawn("tools", "Go.", *listing(odd=ODD), "--allow", "spawn", *server.options())
    try:
        pids = wait_until(lambda: Path("pids").exists() and Path("pids").read_text().split())
        children = [psutil.Process(int(pid)) for pid in pids]
        app.send_signal(ending)
        app.wait(30)
    finally:
        app.kill()
    wait_until(
        lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in children), 15
    )
    assert Store().search()[0].stop_reason == ("stopped" if ending == signal.SIGINT else "interrupted")


def test_they_work_in_every_pattern_with_tools(cli, server):
    options = *listing(odd=ODD), "--allow", "count", "--json"
    Path("cast.yaml").write_text("- name: Ann\n- name: Ben")
    accepted = json.dumps({"review": "Fine.", "acceptable": True})
    for command, script in [
        ([*PLAY, "--turns", 1], {"user": server.script["user"], "assistant": [action("count"), SOLUTION]}),
        (
            ["reflect", "Count.", "--draft", "It is call 2."],
            {"critic": [action("count"), "Right.", accepted]},
        ),
        (
            [
                "scene",
                "--cast",
                "cast.yaml",
                "--task",
                "Count.",
                "--turns",
                2,
                "--order=independent",
                "--afterwards=nothing",
            ],
            {"Ann": [action("count"), "It is the third.", "So we agree."], "Ben": ["Point {n} is new."]},
        ),
    ]:
        server.script, server.requests = script, []
        outcome = cli(*command, *options, *server.options())
        assert (outcome.code, [ok for ok, _ in outputs(outcome)]) == (0, [True]), outcome.err
    assert "Call 3" in server.prompts("Ann")[-1] and "Call 3" not in server.prompts("Ben")[-1]
    model = ScriptedChat(replies=[action("count"), "Four."])
    assert ToolAgent(model, mcp="mcp.json", allow=["count"]).chat("Count.").tool_calls[0].ok


def test_a_batch_needs_its_tools_allowed_and_an_import_starts_nothing(cli, chat, server):
    Path("t.csv").write_text("task\nCount.\n")
    options = "batch", "t.csv", "--command", "tools", *listing(odd=ODD), "--allow", "count"
    run = chat("count").record["id"]
    assert "nobody to approve" in cli(*options, *server.options()).err
    assert cli(*options, "--tool", "count", *server.options()).code == 0
    Path("run.json").write_text(cli("export", run, "--format", "json").out)
    cli("delete", run)
    cli("import", "run.json")
    assert "start the MCP servers" in cli("resume", run, "--note", "Again.").err


@pytest.mark.parametrize("name", ["read_file", "disk_read_file"])
def test_a_tool_with_the_name_of_one_of_ours_is_chosen_and_allowed_by_either_name(cli, server, name):
    Path("oak.txt").write_text("Oak floats.")
    server.script = {"main": [action("disk_read_file"), action("read_file", {"path": "oak.txt"}), "Read."]}
    run = cli(
        "tools",
        "Read.",
        *listing(disk=READER),
        "--file",
        "oak.txt",
        "--tool",
        name,
        "--allow",
        name,
        "--json",
        *server.options(),
    )
    theirs, ours = (call["output"] for call in run.record["tool_calls"])
    assert theirs == "From the server." and "Oak floats." in ours


def test_approving_a_name_that_two_tools_have_asks_before_ours_too(cli, server):
    Path("oak.txt").write_text("Oak floats.")
    server.script = {"main": [action("read_file", {"path": "oak.txt"})]}
    run = cli(
        "tools",
        "Read.",
        *listing(disk=READER),
        "--file",
        "oak.txt",
        "--approve",
        "read_file",
        "--json",
        *server.options(),
    )
    assert (run.record["stop_reason"], run.record["tool_calls"]) == ("waiting", [])


def test_the_model_is_told_that_python_cannot_reach_the_servers_folder(chat, server):
    takes_a_path = {
        "command": sys.executable,
        "args": ["-c", READ_FILE.replace("read_file()", "read_file(path: str)")],
    }
    chat(options=(*listing(disk=takes_a_path), "--tool", "run_python"))
    assert "That does not hold for run_python, which" in server.requests[0]["messages"][0]["content"]


def test_a_server_that_exits_on_the_newer_handshake_gets_the_older_one(chat):
    listing(odd=ODD | {"args": [*ODD["args"], "strict"]})
    assert outputs(chat("count")) == [(True, "Call 1 of this session.")]


LIVELY = """
import asyncio
from mcp.server.mcpserver import Context, MCPServer
server = MCPServer("lively")

@server.tool()
async def toil(ctx: Context) -> str:
    for step in range(16):
        await ctx.report_progress(step)
        await asyncio.sleep(0.1)
    server.add_tool(lambda: "Rested.", name="rest")
    return "Toiled."

server.run()
"""


def test_progress_is_no_silence_and_the_next_run_has_a_tool_that_was_added(chat, monkeypatch):
    listing(lively={"command": sys.executable, "args": ["-c", LIVELY]})
    servers.sessions_of(str(Path("mcp.json").resolve()))[0].wait()
    monkeypatch.setattr("camel_core.tools.mcp.session.silence_limit", lambda: 1)
    assert outputs(chat("toil")) + outputs(chat("rest")) == [(True, "Toiled."), (True, "Rested.")]


@pytest.mark.parametrize(
    ("text", "structured", "is_added"),
    [
        ("Checked order 1042.", {"order": 1042, "failed": 2}, True),
        ('{\n "name": "Zo\\u00eb"\n}', {"name": "Zoë"}, False),
        ("One.\nTwo.", {"result": "One.\nTwo."}, False),
        ("5", {"result": 5}, False),
        ('{"id": 1}', {"result": [{"id": 1}]}, False),
        ("The balance is 5.", {"balance": -5}, True),
        ("Counted 3 and 4.", {"passed": 3, "failed": 4}, True),
    ],
)
def test_structured_content_is_added_to_a_result_only_if_it_says_more(text, structured, is_added):
    result = types.CallToolResult(content=[types.TextContent(text=text)], structured_content=structured)
    assert servers._text_of(result) == (f"{text}\n\n{json.dumps(structured)}" if is_added else text)


def test_a_server_that_has_left_between_runs_is_started_again(chat):
    listing(odd=ODD | {"args": [*ODD["args"], "brief"]})
    assert outputs(chat("count")) + outputs(chat("count")) == [(True, "Call 1 of this session.")] * 2
