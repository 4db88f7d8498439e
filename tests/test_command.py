import json
import subprocess
import sys
from pathlib import Path

import pytest

from camel_core.store.runs import Store
from tests.support.command import PLAY, spawn, wait_until
from tests.support.scripted import filler
from tests.support.server import Say

SOLVED = "Solution: Part {n} is made of oak. Next request."


def test_play_streams_and_says_how_it_ended(cli, server):
    server.script["assistant"] = ["Solution: [red]oak[/red] \x1b[2J :smile: {n}"]
    outcome = cli(*PLAY, "--turns", 1, *server.options())
    assert outcome.code == 0
    assert outcome.out.count("[red]oak[/red] \ufffd[2J :smile:") == 2  # as it is said, and in the result
    assert "Turn limit reached" in outcome.out


def test_the_record_is_stored_listed_and_exported(cli, server):
    record = cli(*PLAY, "--turns", 2, "--json", *server.options()).record
    assert record["usage"] == {"input_tokens": 400, "cached_tokens": 160, "output_tokens": 40}
    assert (record["format"], record["stop_reason"], record["cost"]) == (5, "turn_limit", None)
    assert record["result"].startswith("## Work out part 1 of it.\n\nPart 2 comes to plenty.\n\n## ")
    assert cli("export", record["id"], "--format", "json").record == record
    assert [run["id"] for run in cli("runs", "--json", "--search", "PLENTY").record] == [record["id"]]
    assert cli("runs", "--json", "--search", "%").record == []
    assert cli("delete", record["id"]).code == 0
    assert cli("export", record["id"]).code == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--task", " "], "task is empty"),
        (["--task", "x" * 20_001], "20,000"),
        (["--user", "x" * 101], "user role is too long"),
        (["--turns", "0"], "turn limit"),
        (["--turns", "many"], "--turns"),
        (["--model", "gpt"], "PROVIDER:NAME"),
        (["--model", "local:/no/such.gguf"], "no model file"),
        (["--model-for", "nobody=openai:x"], "no speaker"),
        (["--model-for", "user"], "SPEAKER=SPEC"),
        (["--base-url", "localhost:80"], "not a web address"),
        (["--base-url", "http://me:secret@127.0.0.1/v1"], "password"),
        (["--critic-role", "human"], "drafts"),
        (["--scenario", "missing.json"], "cannot be read"),
    ],
)
def test_bad_input_is_refused_before_any_call(cli, server, arguments, words):
    outcome = cli(*PLAY, *server.options(), *arguments)
    assert (outcome.code, outcome.out, server.requests, Store().search()) == (2, "", [], [])
    assert words in outcome.err
    assert "secret" not in outcome.err


def test_settings_come_from_a_dot_env_as_windows_saves_it(cli, server, monkeypatch):
    for name in ("CAMEL_MODEL", "CAMEL_API_KEY"):  # so that they are removed afterwards
        monkeypatch.setenv(name, "")
        monkeypatch.delenv(name)
    Path(".env").write_bytes("CAMEL_MODEL=openai:user\r\nCAMEL_API_KEY=from-file\r\n".encode("utf-16"))
    cli(*PLAY, "--base-url", server.url)
    assert (server.requests[0]["model"], server.requests[0]["key"]) == ("user", "Bearer from-file")


def test_each_speaker_has_its_own_settings(cli, server):
    cli(
        *PLAY,
        "--turns",
        1,
        "--seed",
        5,
        "--max-tokens",
        50,
        "--temperature-for",
        "user=0.9",
        "--max-tokens-for",
        "user=20",
        *server.options(),
    )
    assert [
        (request["temperature"], request["max_tokens"], request["seed"]) for request in server.requests
    ] == [(0.9, 20, 5), (0.2, 50, 6)]


def test_resume_adds_turns_and_otherwise_leaves_an_ended_run_alone(cli, server):
    run_id = cli(*PLAY, "--turns", 1, "--json", *server.options()).record["id"]
    assert len(cli("resume", run_id, "--json").record["messages"]) == 2
    assert cli("resume", run_id, "--turns", 1).code == 2
    assert len(cli("resume", run_id, "--turns", 2, "--note", "No screws.", "--json").record["messages"]) == 4
    assert len(server.requests) == 4
    assert "No screws." in server.prompts("user")[-1]


def test_a_failed_run_resumes_on_another_model_and_never_holds_the_key(cli, server, monkeypatch, tmp_path):
    monkeypatch.setenv("CAMEL_API_KEY", "sk-very-secret")
    server.script["assistant"] = [Say("Bad key sk-very-secret", status=401)]
    failed = cli(*PLAY, "--turns", 1, "--json", *server.options())
    assert (failed.code, failed.record["stop_reason"], len(server.requests)) == (1, "failed", 2)
    stored = b"".join(file.read_bytes() for file in (tmp_path / "home").iterdir())
    assert "sk-very-secret" not in failed.out + failed.err + stored.decode(errors="ignore")
    server.script["spare"] = [SOLVED]
    record = cli("resume", failed.record["id"], "--model-for", "assistant=openai:spare", "--json").record
    assert (record["stop_reason"], len(server.requests)) == ("turn_limit", 3)


def test_a_budget_ends_the_run_and_can_be_raised(cli, server):
    record = cli(*PLAY, "--token-budget", 300, "--json", *server.options()).record
    assert (record["stop_reason"], len(record["messages"])) == ("budget", 3)
    assert len(cli("resume", record["id"], "--token-budget", 500, "--json").record["messages"]) == 5


def test_a_stalled_stream_times_out_and_its_half_is_kept_aside(cli, server, monkeypatch):
    monkeypatch.setenv("CAMEL_TIMEOUT", "1.5")
    server.script["assistant"] = [Say("Solution: HALF", then="hang"), SOLVED]
    record = cli(*PLAY, "--turns", 2, "--json", *server.options()).record
    assert record["stop_reason"] == "turn_limit"
    assert [event["text"] for event in record["events"] if event.get("finish") == "dropped"] == [
        "Solution: HALF"
    ]
    assert "HALF" not in json.dumps(record["messages"]) + "".join(server.prompts("user"))


def test_a_smaller_window_is_learned_even_where_the_server_counts_more(cli, server):
    server.window, server.script["assistant"] = 700, ["Solution: {n} " + filler(60)]
    record = cli(*PLAY, "--turns", 12, "--json", *server.options()).record
    assert len(record["messages"]) == 24
    assert 1 <= sum("overflowed" in request for request in server.requests) <= 5


def test_fork_leaves_the_original_alone(cli, server):
    original = cli(*PLAY, "--turns", 2, "--json", *server.options()).record
    branch = cli("fork", original["id"], "--at", 2, "--text", "Solution: Walnut.", "--json").record
    assert (branch["messages"][1]["text"], len(branch["messages"])) == ("Solution: Walnut.", 4)
    assert cli("export", original["id"], "--format", "json").record == original
    assert [run.id for run in Store().family(branch["id"])] == [original["id"], branch["id"]]
    assert cli("runs").out.count(f"(a branch of {original['id']})") == 1


def test_a_question_is_answered_by_a_later_command(cli, server):
    record = cli(
        *PLAY, "--turns", 1, "--critic", 2, "--critic-role", "human", "--json", *server.options()
    ).record
    assert record["stop_reason"] == "waiting"
    assert cli("resume", record["id"], "--pick", 3).code == 2
    assert cli("resume", record["id"], "--json").record["stop_reason"] == "waiting"
    assert cli("resume", record["id"], "--pick", 2, "--json").record["stop_reason"] == "turn_limit"
    assert len(server.requests) == 3


def test_after_kill_9_the_run_is_interrupted_and_resumes(cli, server):
    server.script["assistant"] = [SOLVED, Say("Solution: never", then="hang"), SOLVED]
    process = spawn(*PLAY, "--turns", "2", *server.options(), stdout=subprocess.DEVNULL)
    try:
        wait_until(lambda: len(server.requests) == 4)
        [run] = cli("runs", "--json").record
        assert run["stop_reason"] is None
        assert "already going" in cli("resume", run["id"]).err
    finally:
        process.kill()
        process.wait()
    assert cli("runs", "--json").record[0]["stop_reason"] == "interrupted"
    record = cli("resume", run["id"], "--json").record
    assert (record["stop_reason"], len(record["messages"]), len(server.requests)) == ("turn_limit", 4, 5)


def test_help_imports_nothing_heavy():
    program = (
        "import sys, camel_core.cli; print({'pydantic', 'langchain_core', 'streamlit'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "endless",
    [
        Say("Solution: " + "".join(f"w{n} " for n in range(2000)), then="hang"),
        Say("Solution: " + "".join(chr(0x4E00 + n) for n in range(4000)), then="hang"),
    ],
    ids=["words", "no spaces"],
)
def test_a_reply_is_stopped_at_its_cap_even_if_the_server_goes_on(cli, server, endless):
    server.script["assistant"] = [endless]
    [_, solution] = cli(*PLAY, "--turns", 1, "--max-tokens", 50, "--json", *server.options()).record[
        "messages"
    ]
    assert (solution["flags"], 150 < len(solution["text"]) < 300) == (["cut"], True)


def test_a_reply_of_long_tokens_is_not_taken_for_one_over_its_cap(cli, server):
    server.script["assistant"] = ["Solution: " + "".join(f"\n{' ' * 24}measurement{n}" for n in range(40))]
    record = cli(*PLAY, "--turns", 1, "--max-tokens", 50, "--json", *server.options()).record
    assert (record["messages"][1]["flags"], record["messages"][1]["text"][-2:]) == ([], "39")


@pytest.mark.parametrize(
    ("status", "words"),
    [(400, "System role not supported"), (500, "Only user and assistant roles are supported!")],
)
def test_a_server_without_a_system_role_gets_the_prompt_in_the_first_message(cli, server, status, words):
    def solve(request):
        return Say(words, status=status) if request["messages"][0]["role"] == "system" else SOLVED

    server.script["assistant"] = [solve]
    assert cli(*PLAY, "--turns", 2, "--json", *server.options()).record["stop_reason"] == "turn_limit"
    _, *accepted = server.requests_to("assistant")
    assert [len(request["messages"]) for request in accepted] == [1, 3]
    assert all(
        words in accepted[1]["messages"][0]["content"] for words in ("Build a desk.", "Instruction: Work")
    )
