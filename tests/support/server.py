"""An OpenAI-compatible server on loopback, whose replies a test writes."""

import itertools
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Say:
    """One reply. In `text`, {n} becomes a number that no other reply has."""

    text: str = ""
    finish: str | None = "stop"
    status: int = 200
    headers: dict = field(default_factory=dict)
    piece: int = 7
    delay: float = 0
    # Raw deltas sent before the text, such as reasoning or tool calls.
    deltas: list = field(default_factory=list)
    # After the text: "hang" or "drop" instead of finishing.
    then: str = ""
    # The reply ends only once this is set.
    until: threading.Event | None = None


class ScriptedServer(ThreadingHTTPServer):
    """`script` maps a model's name to its replies, of which the last repeats. A reply may be a function."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = {
            "user": ["Instruction: Work out part {n} of it.\nInput: None"],
            "assistant": ["Solution: Part {n} comes to plenty. Next request."],
        }
        self.window = None
        self.requests = []
        # What /models answers in place of the script's names, and who has asked for it.
        self.listed = None
        self.listings = []
        self._numbers = itertools.count(1)
        self._lock = threading.Lock()

    def handle_error(self, *_):
        """A client that is stopped hangs up."""

    def requests_to(self, model):
        return [request for request in self.requests if request["model"] == model]

    def prompts(self, model):
        return [
            "\n".join(str(message["content"]) for message in request["messages"])
            for request in self.requests_to(model)
        ]

    def options(self):
        """The command's options that send each scripted speaker here."""
        speakers = [f"--model-for={name}=openai:{name}" for name in self.script if name != "main"]
        return ["--base-url", self.url, "--model", "openai:main", *speakers]

    def reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            size = sum(len(str(message["content"])) // 3 for message in request["messages"])
            if self.window and size > self.window:
                request["overflowed"] = True
                return Say(f"This model's maximum context length is {self.window} tokens.", status=400)
            if not (replies := self.script.get(request["model"])):
                return Say("No such model.", status=404)
            served = sum(not earlier.get("overflowed") for earlier in self.requests_to(request["model"]))
            reply = replies[min(served, len(replies)) - 1]
            reply = reply(request) if callable(reply) else reply
            reply = Say(reply) if isinstance(reply, str) else reply
            return Say(**{**vars(reply), "text": reply.text.replace("{n}", str(next(self._numbers)))})


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.listings.append({"path": self.path, "key": self.headers.get("Authorization")})
        self.start(200, "application/json")
        self.wfile.write(
            json.dumps({"data": self.server.listed or [{"id": name} for name in self.server.script]}).encode()
        )

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        say = self.server.reply_to(
            {**request, "key": self.headers.get("Authorization"), "at": time.monotonic()}
        )
        if say.status != 200:
            self.start(say.status, "application/json", say.headers)
            self.wfile.write(json.dumps({"error": {"message": say.text or "A fault."}}).encode())
            return
        self.start(200, "text/event-stream")
        pieces = [{"content": say.text[at : at + say.piece]} for at in range(0, len(say.text), say.piece)]
        for delta in [{"role": "assistant", "content": ""}, *say.deltas, *pieces]:
            self.send({"choices": [{"index": 0, "delta": delta}]})
            time.sleep(say.delay)
        if say.until:
            say.until.wait(60)
        if say.then:
            time.sleep(30 * (say.then == "hang"))
            return
        self.send({"choices": [{"index": 0, "delta": {}, "finish_reason": say.finish}]})
        usage = {
            "prompt_tokens": 100,
            "completion_tokens": 10,
            "total_tokens": 110,
            "prompt_tokens_details": {"cached_tokens": 40},
        }
        self.send({"choices": [], "usage": usage})
        self.wfile.write(b"data: [DONE]\n\n")

    def start(self, status, kind, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def send(self, chunk):
        self.wfile.write(
            f"data: {json.dumps({'id': 'r', 'object': 'chat.completion.chunk', **chunk})}\n\n".encode()
        )
