"""Against a hub on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from camel_core.errors import Stopped, StudioError
from camel_core.models.local import hub
from camel_core.models.local.files import chosen_for, gguf_file

WEIGHTS = b"GGUF" + bytes(range(256)) * 4000
NAME = "someone/model/small.gguf"


class Hub(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        self.send_response(self.server.status or (206 if start else 200))
        self.send_header("Content-Length", str(len(WEIGHTS) - start))
        self.send_header("ETag", '"one"')
        self.end_headers()
        self.wfile.write(WEIGHTS[start : self.server.drop_at])


@pytest.fixture
def served(monkeypatch, tmp_path):
    monkeypatch.setenv("CAMEL_CACHE", str(tmp_path / "cache"))
    # The hub's client looks its own host up while it builds its headers.
    monkeypatch.setattr(hub, "build_hf_headers", dict)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.starts, server.status, server.drop_at = [], None, None
        server.handle_error = lambda *_: None
        monkeypatch.setattr(hub, "hf_hub_url", lambda *_: f"http://127.0.0.1:{server.server_port}/file")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_dropped_download_goes_on_where_it_was_and_is_made_once(served):
    served.drop_at, fractions = 300_000, []
    with pytest.raises(StudioError, match="Check the network"):
        gguf_file(NAME, lambda *_: None)
    served.drop_at = None
    assert gguf_file(NAME, lambda _, fraction: fractions.append(fraction)).read_bytes() == WEIGHTS
    gguf_file(NAME, print)
    assert (served.starts, fractions[-1]) == ([0, 300_000], 1)


def test_a_download_can_be_stopped(served):
    def stop(_, fraction):
        if fraction:
            raise Stopped

    with pytest.raises(Stopped):
        gguf_file(NAME, stop)
    assert gguf_file(NAME, lambda *_: None).read_bytes() == WEIGHTS


def test_a_refused_download_says_what_to_check(served):
    served.status = 403
    with pytest.raises(StudioError, match="HF_TOKEN"):
        gguf_file(NAME, print)


def test_a_full_disk_is_found_before_the_download(served, monkeypatch):
    usage = hub.shutil.disk_usage(".")._replace(free=10)
    monkeypatch.setattr(hub.shutil, "disk_usage", lambda _: usage)
    with pytest.raises(StudioError, match="Free some space"):
        gguf_file(NAME, print)


def test_another_architecture_is_named(served, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(StudioError, match="this is bert"):
        gguf_file("model", print)


@pytest.mark.parametrize("name", ["someone/model", "someone/model/big/m-q4_k_m-00002-of-00002.gguf"])
def test_a_split_model_is_fetched_whole_and_named(served, monkeypatch, name):
    listed = ["m-q2_k.gguf", "mmproj-q4_k_m.gguf", *(f"big/m-q4_k_m-0000{at}-of-00002.gguf" for at in (2, 1))]
    monkeypatch.setattr(hub.HfApi, "list_repo_files", lambda *_: listed)
    for _ in range(2):
        file = gguf_file(name, lambda *_: None)
    assert sorted(one.name for one in file.parent.glob("*.gguf")) == [file.name, "model-00002-of-00002.gguf"]
    assert ("q4_k_m" in chosen_for(name, file), len(served.starts)) == (name == "someone/model", 2)
