"""Against a real server that nobody here wrote: llama.cpp's own, with the 135M model."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from camel_core.models.local.files import gguf_file
from tests.support.app import free_port
from tests.support.command import wait_until

pytestmark = pytest.mark.xdist_group("llama")
WINDOW = 512
# Where .ci/run puts conda-forge's build, and then wherever the developer has it.
PLACES = os.pathsep.join([str(Path(sys.prefix, "llama.cpp", "bin")), os.environ["PATH"]])


@pytest.fixture(scope="module")
def model(tiny_model):
    if not (program := shutil.which("llama-server", path=PLACES)):
        pytest.skip("llama-server is not installed")
    file, port = gguf_file(tiny_model.removeprefix("local:"), lambda *_: None), free_port()
    options = f"--host 127.0.0.1 --port {port} --ctx-size {WINDOW} --parallel 1 --threads 1 --offline".split()

    def is_up():
        assert server.poll() is None
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/health").is_success
        return False

    with subprocess.Popen([program, "--model", file, *options], stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(is_up)
            yield "--model", "openai:tiny", "--base-url", f"http://127.0.0.1:{port}/v1", "--seed", 1, "--json"
        finally:
            server.kill()


def test_a_role_play(cli, model):
    roles = "--assistant", "Gardener", "--user", "Cook", "--task", "Grow herbs on a balcony.", "--no-specify"
    record = cli("play", *roles, "--turns", 1, "--max-tokens", 48, *model).record
    assert [message["speaker"] for message in record["messages"]][-2:] == ["user", "assistant"]
    assert record["usage"]["output_tokens"] > 0
    assert all(event["small"] for event in record["events"] if event["type"] == "traits")


def test_a_tool_call(cli, model):
    # A model this small cannot choose a tool, so it is shown the call and only has to copy it.
    call = '{"action": "calculator", "action_input": {"expression": "17 * 23"}}'
    options = "--tool", "calculator", "--max-tokens", 48, "--temperature-for", "assistant=0"
    record = cli("tools", f"Repeat this exactly: {call}", *options, *model).record
    assert [(call["tool"], call["output"]) for call in record["tool_calls"]][:1] == [("calculator", "391")]


def test_an_overflow_teaches_the_window(cli, model):
    def words(start):
        return " ".join(str(number) for number in range(start, start + 45))

    options = "--max-tokens", 8, *model
    record = cli("tools", f"Remember {words(100)}", "--tool", "set_room_color", *options).record
    for start in (300, 500):
        record = cli("resume", record["id"], "--note", f"Remember {words(start)}", *options).record
    notices = " ".join(event["text"] for event in record["events"] if event["type"] == "notice")
    assert f"within {WINDOW:,} tokens" in notices
    assert (record["stop_reason"], record["messages"][-1]["speaker"]) == ("done", "assistant")
