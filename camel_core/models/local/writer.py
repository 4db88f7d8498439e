"""Chooses one reply's tokens: sampling, its grammar, and when it ends."""

import codecs
import ctypes
import re
import weakref
from dataclasses import replace
from typing import Any

import llama_cpp as llama
import numpy as np

from camel_core.errors import StudioError
from camel_core.models.connection import Sampling
from camel_core.models.local.context import Context

# A full stop after a word: "3." opens a list item and "3.5" is a number.
_LINE_OF_PROSE_ENDS = re.compile(
    r"[^\W\d][\"')*]*[.!?。]\s*\n\s*$|\n[ \t]*(?:[-*+]|\d+\.) [^\n]*[^\s:*]\n\n$"
)
_SENTENCE_OR_ITEM_ENDS = re.compile(r"[^\W\d]{3}[\"')]*[.!?。]$|\n[ \t]*(?:[-*+]|\d+\.) [^\n]*[^\s:*]\n$")
_RECENT_TOKENS = 1024


class Writer:
    def __init__(self, context: Context, prompt: list[int], sampling: Sampling, max_tokens: int) -> None:
        self.text = ""
        self.count = 0
        self.finish: str | None = None
        self.max_tokens = max_tokens
        self._context = context
        self._wrap_up_after = sampling.wrap_up_after
        self._prefill = sampling.prefill
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._grammar = _matcher(context, sampling)
        self._sampler = _sampler(context, sampling)
        # Code must repeat its names exactly.
        self._code_sampler = _sampler(context, replace(sampling, fresh=False))
        for sampler in (self._sampler, self._code_sampler):
            weakref.finalize(self, llama.llama_sampler_free, sampler).atexit = False
        if sampling.fresh:
            for token in prompt[-_RECENT_TOKENS:]:
                llama.llama_sampler_accept(self._sampler, token)

    def write(self, row: int) -> list[int]:
        """Samples the next token, and returns it with any further ones that the grammar forces."""
        vocabulary = self._context.vocabulary
        if self._grammar:
            bitmask = np.frombuffer(self._grammar.compute_bitmask(), np.uint8)
            allowed = np.unpackbits(bitmask, bitorder="little")
            self._context.logits(row)[allowed[: vocabulary.size] == 0] = -np.inf
        sampler = self._code_sampler if self._is_in_code else self._sampler
        tokens = [llama.llama_sampler_sample(sampler, self._context.handle, row)]
        if vocabulary.ends_reply(tokens[0]):
            self.finish = "stop"
            return []
        if self._grammar:
            self._grammar.consume_token(tokens[0])
            tokens += self._grammar.compute_ff_tokens()[: self.max_tokens - self.count - 1]
            self._grammar.consume_tokens(tokens[1:])
            if self._grammar.is_error():
                raise StudioError(
                    "The reply's form is too complex to enforce on this model. Simplify the schema."
                )
        self.count += len(tokens)
        self.text += self._decoder.decode(b"".join(map(vocabulary.piece, tokens)))
        if (self._grammar and self._grammar.is_stopped()) or self._can_wrap_up():
            self.finish = "stop"
        elif self.count >= self.max_tokens:
            self.finish = "length"
        return tokens

    @property
    def _is_in_code(self) -> bool:
        return (self._prefill + self.text).count("```") % 2 == 1

    def _can_wrap_up(self) -> bool:
        """Tells whether a reply that has reached its wanted length is at a place where it can end."""
        if not self._wrap_up_after or self.count < self._wrap_up_after or self._is_in_code:
            return False
        overdue = self.count >= self._wrap_up_after * 1.3
        tail = self.text[-300:]
        return bool(_LINE_OF_PROSE_ENDS.search(tail) or (overdue and _SENTENCE_OR_ITEM_ENDS.search(tail)))


def _matcher(context: Context, sampling: Sampling) -> Any:
    """Compiles the grammar or the schema that the reply is held to, if there is one."""
    if not (sampling.grammar or sampling.schema):
        return None
    from llguidance import LLMatcher

    if sampling.grammar:
        grammar = LLMatcher.grammar_from_lark(sampling.grammar)
    else:
        layout: Any = {
            "whitespace_flexible": False,
            "item_separator": ", ",
            "key_separator": ": ",
            "lenient": True,
        }
        grammar = LLMatcher.grammar_from_json_schema(sampling.schema or {}, defaults=layout)
    matcher = LLMatcher(context.vocabulary.for_grammars, grammar, log_level=0)
    if matcher.is_error():
        raise StudioError(
            f"This schema cannot be enforced on a local model: {matcher.get_error()[:200]}. Simplify it."
        )
    return matcher


def _sampler(context: Context, sampling: Sampling) -> Any:
    """Builds llama.cpp's chain of samplers for these settings."""
    stages = [llama.llama_sampler_init_top_k(40)]
    if sampling.fresh:
        # DRY (don't repeat yourself) penalises a repeated phrase. A digit ends a phrase, or the penalty
        # would change a figure that is quoted.
        phrase_ends = (ctypes.c_char_p * 12)(*(bytes([character]) for character in b"\n:0123456789"))
        multiplier, base, allowed_length = 0.8, 1.75, 4
        penalty = multiplier, base, allowed_length, _RECENT_TOKENS
        stages.append(
            llama.llama_sampler_init_dry(context.vocabulary.handle, *penalty, phrase_ends, len(phrase_ends))
        )
    if sampling.temperature:
        seed = llama.LLAMA_DEFAULT_SEED if sampling.seed is None else sampling.seed
        stages.append(llama.llama_sampler_init_min_p(0.1, 1))
        stages += [llama.llama_sampler_init_temp(sampling.temperature), llama.llama_sampler_init_dist(seed)]
    else:
        stages.append(llama.llama_sampler_init_greedy())
    chain = llama.llama_sampler_chain_init(llama.llama_sampler_chain_default_params())
    for stage in stages:
        llama.llama_sampler_chain_add(chain, stage)
    return chain
