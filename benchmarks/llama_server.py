"""llama-server on loopback, as a peer for decoding several replies together."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import httpx

from benchmarks.processes import free_port, serving
from camel_core.models.local.context import core_count


@contextmanager
def llama_server(program: str, file: str, parallel: int, cap: int) -> Iterator[Callable[[str], int]]:
    """Gives a function that has a prompt answered, and counts the answer's tokens."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    options = f"--host 127.0.0.1 --port {port} --parallel {parallel} -c 8192 -t {core_count()}"

    def tell(prompt: str) -> int:
        body = {"messages": [{"role": "user", "content": prompt}], "max_tokens": cap, "temperature": 0}
        reply = httpx.post(f"{url}/v1/chat/completions", json=body, timeout=300)
        return int(reply.json()["usage"]["completion_tokens"])

    with serving([program, "-m", file, *options.split()], f"{url}/health"):
        yield tell
