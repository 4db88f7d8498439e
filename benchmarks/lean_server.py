"""A server for batches. It has no thread for each request, as instant_server has, to take their CPU."""

import asyncio
import itertools
import json
import time
from contextlib import suppress
from multiprocessing.connection import Connection

REPLIES = {
    "user": "Instruction: Work out part {n} of it.\nInput: None",
    "assistant": "Solution: Part {n} comes to plenty. Next request.",
}


def serve(delay: float, report: Connection) -> None:
    """As little as can pass for an OpenAI server, so that the client is what is measured."""
    numbers = itertools.count(1)
    moments: list[float] = []

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                if head.startswith(b"GET"):  # the app asks about the model
                    writer.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
                    continue
                length = int(head.lower().partition(b"content-length:")[2].split()[0])
                model = json.loads(await reader.readexactly(length))["model"]
                moments.append(time.monotonic())
                await asyncio.sleep(delay)
                delta = {"role": "assistant", "content": REPLIES[model].format(n=next(numbers))}
                usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
                chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": "stop"}], "usage": usage}
                body = f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"
                start = f"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: {len(body)}"
                writer.write(f"{start}\r\n\r\n{body}".encode())

    async def main() -> None:
        server = await asyncio.start_server(answer, "127.0.0.1", 0)
        report.send(server.sockets[0].getsockname()[1])
        await asyncio.to_thread(report.recv)
        report.send((len(moments), moments[-1] + delay - moments[0]))
        await asyncio.Future()

    asyncio.run(main())
