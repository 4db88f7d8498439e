"""Ten turns on the local model, beside a plain LangChain loop and beside the bare library.

All three answer each request before the next is made, so that a machine's changing load hits them alike.
"""

import statistics
import time
import warnings
from collections import Counter
from typing import Any
from unittest.mock import patch

import llama_cpp
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from benchmarks.common import timed
from camel_core.cast.prompts import Prompts
from camel_core.models.local.chat import ChatLocal
from camel_core.models.local.context import core_count

TURNS = 10
REPLY_TOKENS = {"user": 16, "assistant": 48}
WINDOW = 4096
NEVER_ENDS = "start: /(?s:.{2000,})/"


class PlainLoop:
    """One ChatLlamaCpp for both agents."""

    def __init__(self, file: str) -> None:
        with warnings.catch_warnings(action="ignore"):
            from langchain_community.chat_models import ChatLlamaCpp

        settings: Any = {"n_ctx": WINDOW, "n_batch": 512, "rope_freq_base": 0, "rope_freq_scale": 0}
        settings |= {"n_threads": core_count(), "model_kwargs": {"n_threads_batch": core_count()}}
        self._chat = ChatLlamaCpp(model_path=file, temperature=0, verbose=False, **settings)

    def answer(self, messages: list[BaseMessage], tokens: int) -> None:
        self._chat.invoke(messages, max_tokens=tokens, logit_bias={self._chat.client.token_eos(): -100})


class Limit:
    """One agent on the bare library at its fastest settings, reading each token once and sampling nothing."""

    def __init__(self, file: str) -> None:
        settings: Any = {"n_threads": core_count(), "n_threads_batch": core_count(), "verbose": False}
        self._bare = llama_cpp.Llama(file, n_ctx=WINDOW, type_k=llama_cpp.GGML_TYPE_Q8_0, **settings)
        self.read = 0

    def answer(self, prompt: list[int], tokens: int) -> None:
        unread = prompt[self._bare.n_tokens :]
        self._bare.eval(unread)
        self.read += len(unread)
        for _ in range(tokens - 1):
            self._bare.eval(prompt[-1:])


def system_prompt(speaker: str) -> BaseMessage:
    values = {"assistant_role": "Historian", "user_role": "Novelist", "task": "Write about a lighthouse."}
    return SystemMessage(Prompts()(f"role_play/{speaker}", **values))


def converse(chat: ChatLocal, file: str) -> dict[str, float]:
    """From cold: each one's seconds, the prompt tokens read, and the waits for a first token."""
    chat.scheduler.parking.clear()
    plain, limits = PlainLoop(file), {speaker: Limit(file) for speaker in REPLY_TOKENS}
    memory = {speaker: [system_prompt(speaker)] for speaker in REPLY_TOKENS}
    figures: Any = Counter()
    heard = "Begin."
    for turn in range(1, TURNS + 1):
        for speaker, cap in REPLY_TOKENS.items():
            messages = memory[speaker]
            messages.append(HumanMessage(heard))
            asked, heard = time.perf_counter(), ""
            for chunk in chat.stream(messages, max_tokens=cap, temperature=0, grammar=NEVER_ENDS):
                if chunk.text and not heard:
                    figures[f"wait {turn}"] += (time.perf_counter() - asked) / len(REPLY_TOKENS)
                heard += chunk.text
                if usage := chunk.usage_metadata:
                    figures["read"] += usage["input_tokens"] - usage["input_token_details"]["cache_read"]
            figures["ours"] += time.perf_counter() - asked
            figures["limit"] += timed(limits[speaker].answer, chat.prompt_tokens(messages), cap)
            figures["plain"] += timed(plain.answer, messages, cap)
            messages.append(AIMessage(heard))
    return {**figures, "least read": sum(limit.read for limit in limits.values())}


def ten_turns(chat: ChatLocal, file: str, repeats: int) -> list[list[str]]:
    with patch.object(chat.scheduler, "looks_up", False):  # forced to go on, these replies repeat themselves
        runs = [converse(chat, file) for _ in range(repeats)]
    ours, plain, limit, read, least, late, early = (
        statistics.median(run[name] for run in runs)
        for name in ("ours", "plain", "limit", "read", "least read", f"wait {TURNS}", "wait 2")
    )
    return [
        [
            "10 turns, beside one ChatLlamaCpp",
            f"{ours:.1f} s",
            f"{plain:.1f} s",
            f"{plain / ours:.2f}",
        ],
        ["10 turns, beside the limit", f"{ours:.1f} s", f"{limit:.1f} s", f"{ours / limit:.2f}"],
        ["Prompt tokens read, beside the limit", f"{read:.0f}", f"{least:.0f}", f"{read / least:.2f}"],
        ["First token at turn 10, beside turn 2", f"{late:.2f} s", f"{early:.2f} s", f"{late / early:.2f}"],
    ]
