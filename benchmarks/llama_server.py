"""llama-server on loopback, as a peer for decoding several replies together."""

import statistics
import time

import httpx

from benchmarks.common import together
from benchmarks.processes import free_port, serving
from camel_core.models.local.context import core_count


def tokens_a_second_on_llama_server(
    program: str, file: str, prompts: list[str], cap: int, repeats: int
) -> float:
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    options = [
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "--parallel",
        len(prompts),
        "-c",
        8192,
        "-t",
        core_count(),
    ]

    def tell(prompt: str) -> int:
        body = {
            "messages": [{"role": "user", "content": prompt}],
            "max_tokens": cap,
            "temperature": 0,
            "cache_prompt": False,
        }
        return int(
            httpx.post(f"{url}/v1/chat/completions", json=body, timeout=300).json()["usage"][
                "completion_tokens"
            ]
        )

    def rate() -> float:
        started = time.perf_counter()
        return sum(together(tell, prompts)) / (time.perf_counter() - started)

    with serving([program, "-m", file, *map(str, options)], f"{url}/health"):
        return statistics.median(rate() for _ in range(repeats))
