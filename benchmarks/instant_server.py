"""An OpenAI-compatible server on loopback that takes no time to think. Run it with a port.

The model "whole" answers in one piece. "slow" streams words that say when they were sent, once a
conversation has as many turns as its task asks for; "tagged" streams the number in its task.
"""

import itertools
import json
import re
import sys
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

USAGE = {"prompt_tokens": 100, "completion_tokens": 50, "total_tokens": 150}
_numbers = itertools.count()


def pieces(request: dict[str, Any]) -> Iterator[str]:
    system, number = request["messages"][0]["content"], next(_numbers)
    is_user = "CAMEL_TASK_DONE" in system
    tag = re.search(r"number (\d+)", system)
    filler = " ".join(f"word{number}x{index}" for index in range(10 if is_user else 40))
    yield f"Instruction: List {filler}.\nInput: None" if is_user else f"Solution: {filler}."
    if is_user or not tag or (request["model"] == "slow" and len(request["messages"]) < 2 * int(tag[1])):
        return
    for index in range(100):
        time.sleep(0.05)
        # Each word differs from the last, or the reply would be stopped as a loop.
        yield f" sent{time.time() * 1000:.0f}ms" if request["model"] == "slow" else f" tab{tag[1]}tab{index}"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_: Any) -> None:
        pass

    def do_GET(self) -> None:
        self._send({})

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        head = {"id": "r", "created": 1, "model": request["model"]}
        if not request.get("stream"):
            choice = {
                "index": 0,
                "finish_reason": "stop",
                "message": {"role": "assistant", "content": "".join(pieces(request))},
            }
            self._send({**head, "object": "chat.completion", "choices": [choice], "usage": USAGE})
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in pieces(request):
            self._event(
                json.dumps(
                    {**head, "choices": [{"index": 0, "delta": {"role": "assistant", "content": piece}}]}
                )
            )
        self._event(
            json.dumps(
                {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}], "usage": USAGE}
            )
        )
        self._event("[DONE]", b"0\r\n\r\n")

    def _event(self, data: str, after: bytes = b"") -> None:
        line = f"data: {data}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n%s" % (len(line), line, after))

    def _send(self, body: dict[str, Any]) -> None:
        data = json.dumps(body).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


class Server(ThreadingHTTPServer):
    request_queue_size = 128


if __name__ == "__main__":
    Server(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
