"""A real scheduler and two workers, each in a process of its own that can reach only loopback."""

import json
import os
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

from camel_core.batches.cluster import Cluster
from tests.support.app import free_port
from tests.support.command import ROOT, wait_until
from tests.support.judges import looking_for
from tests.support.scripted import SOLUTION
from tests.support.server import Say

pytestmark = pytest.mark.slow

pytest.importorskip("distributed")

NODE = """
import asyncio, sys
from tests.support import network
network.install()
from distributed import Scheduler, Worker

async def main(kind, port):
    # Left to itself, Dask listens on every interface and probes an outside address to learn its own.
    private = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0")
    if kind == "scheduler":
        node = Scheduler(port=int(port), **private)
    else:
        node = Worker(f"tcp://127.0.0.1:{port}", nthreads=1, memory_limit=0, local_directory=".", **private)
    async with node:
        assert not network.blocked
        print("ready", flush=True)
        await node.finished()

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture
def cluster(tmp_path, server):
    port, nodes = free_port(), {}
    try:
        for name in ("scheduler", "first", "second"):
            (folder := tmp_path / name).mkdir()
            own = {"CAMEL_HOME": str(folder / "home"), "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": name}
            nodes[name] = subprocess.Popen(
                [sys.executable, "-c", NODE, name, str(port)],
                cwd=folder,
                env={**os.environ, "PYTHONPATH": str(ROOT), **own},
                stdout=subprocess.PIPE,
            )
        assert [node.stdout.readline().strip() for node in nodes.values()] == [b"ready"] * 3
        yield f"127.0.0.1:{port}", nodes
    finally:
        for node in nodes.values():
            node.kill()
            node.communicate()


def test_a_batch_outlives_a_worker_and_repeats_only_its_call(cli, sheet, server, cluster, tmp_path):
    address, nodes = cluster
    hung = []

    def solve(request):
        if "desk 8" in str(request):
            return Say(status=400)
        if len(server.requests_to("assistant")) < 3 or hung:
            return SOLUTION
        hung.append(request["key"].removeprefix("Bearer "))
        return Say("Solution: half", then="hang")

    server.script["assistant"] = [Say(status=429, headers={"Retry-After": "0"}), solve]
    models = "--model", "openai:assistant", "--model-for", "user=openai:user"
    # With more at once, the dying worker might also hold a result that has not been fetched yet.
    options = "--no-specify", "--turns", 1, "--workers", 1, "--json"
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: nodes[wait_until(lambda: hung)[0]].kill())
        outcome = cli("batch", sheet(8), "--scheduler", address, *options, *models)
    assert [row["stop_reason"] for row in outcome.record] == ["turn_limit"] * 7 + ["failed"]
    assert "turned the request down" in outcome.record[7]["detail"]
    assert "half" not in json.dumps(outcome.record)
    # Beyond one call a message: the 429, and the call that the dead worker had in hand.
    assert (len(server.requests_to("user")), len(server.requests_to("assistant"))) == (8, 10)
    assert {request["key"] for request in server.requests} == {"Bearer first", "Bearer second"}
    assert not list(tmp_path.glob("*/home"))


def test_a_scheduler_that_is_not_there_is_said_plainly(batch, sheet, monkeypatch):
    monkeypatch.setattr("camel_core.batches.cluster.CONNECT_SECONDS", 0.2)
    outcome = batch(sheet(1), "--scheduler", f"127.0.0.1:{free_port()}")
    assert outcome.code == 1
    assert "No Dask scheduler answers" in outcome.err


def test_an_experiment_is_run_and_judged_on_the_workers(cli, sheet, server, cluster, tmp_path):
    server.script["judge"] = [looking_for(lots="plenty")]
    (tmp_path / "c.txt").write_text("It says there is lots.")
    speakers = [f"--model-for={name}=openai:{name}" for name in server.script]
    options = (
        "--no-specify",
        "--vary",
        "turns=1,2",
        "--criteria",
        "c.txt",
        "--json",
        "--scheduler",
        cluster[0],
    )
    outcome = cli("batch", sheet(2), *options, "--model", "openai:main", *speakers)
    assert [(len(one["messages"]), one["checks"][0]["status"]) for one in outcome.record] == [
        (2, "met"),
        (4, "met"),
    ] * 2
    assert {request["key"] for request in server.requests} <= {"Bearer first", "Bearer second"}


def test_a_task_that_itself_times_out_ends_the_wait():
    future = Future()
    future.set_exception(TimeoutError("The task's own."))
    with pytest.raises(TimeoutError, match="own"):
        Cluster("tcp://127.0.0.1:8786", pace=None)._wait_for(future)
