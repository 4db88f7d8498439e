"""Prints camel-ai's CPU milliseconds a turn. It runs in camel-ai's own environment: URL TURNS REPEATS."""

import statistics
import sys
import time
from typing import Any

from camel.models import ModelFactory
from camel.societies import RolePlaying
from camel.utils import BaseTokenCounter


class RoughCounter(BaseTokenCounter):  # type: ignore[misc]
    """Its own counter would download a tokenizer."""

    def count_tokens_from_messages(self, messages: list[Any]) -> int:
        return sum(len(str(message.get("content"))) // 4 for message in messages)

    def encode(self, text: str) -> list[int]:
        return list(text.encode())

    def decode(self, token_ids: list[int]) -> str:
        return bytes(token_ids).decode()


def milliseconds_a_turn(url: str, turns: int) -> float:
    model = ModelFactory.create(
        "openai-compatible-model", "whole", url=url, api_key="none", token_counter=RoughCounter()
    )
    society = RolePlaying(
        "Joiner", "Teacher", task_prompt="Build a desk.", with_task_specify=False, model=model
    )
    message, started = society.init_chat(), time.process_time()
    for _ in range(turns):
        message = society.step(message)[0].msg
    return (time.process_time() - started) * 1000 / turns


if __name__ == "__main__":
    milliseconds_a_turn(sys.argv[1], 2)
    print(
        statistics.median(milliseconds_a_turn(sys.argv[1], int(sys.argv[2])) for _ in range(int(sys.argv[3])))
    )
