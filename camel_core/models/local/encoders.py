"""Two small BERT models, run with numpy: one ranks passages for a question, and one looks for its answer."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

# In tokens.
LONGEST_QUESTION, LONGEST_ANSWER = 64, 30
Array = NDArray[np.float32]


class Encoder:
    longest_pair: int

    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        architecture = self._config["model_type"].removeprefix("xlm-")  # XLM-RoBERTa is built as RoBERTa is
        self._is_roberta = architecture == "roberta"
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        prefix, weights = f"{architecture}.", load_file(folder / "model.safetensors")
        self._weights: dict[str, Any] = {name.removeprefix(prefix): array for name, array in weights.items()}

    def _pairs(self, question: str, texts: Sequence[str]) -> tuple[list[list[int]], int]:
        """Returns the tokens of the question joined to each text, and the question's length in tokens."""
        *tokens, separator = self._tokenizer.encode(question).ids
        opening = tokens[:LONGEST_QUESTION] + [separator] * (2 if self._is_roberta else 1)
        pairs = [opening + list(self._tokenizer.encode(text).ids)[1:] for text in texts]
        return [pair[: self.longest_pair] for pair in pairs], len(opening)

    def _encode(self, pairs: list[list[int]], question_length: int) -> list[Array]:
        """Returns the last layer's states for each pair."""
        # The pairs lie end to end with no padding, so only attention is worked out for each alone.
        bounds = np.cumsum([0, *map(len, pairs)])
        states = self._embed(pairs, question_length)
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._linear(f"{layer}.attention.output.dense", self._attention(layer, states, bounds))
            states = self._norm(f"{layer}.attention.output", states + attended)
            inner = self._linear(f"{layer}.intermediate.dense", states)
            inner *= 0.5 + 0.5 * np.tanh(inner * (0.7978846 + 0.0356774 * inner * inner))  # GELU
            states = self._norm(f"{layer}.output", states + self._linear(f"{layer}.output.dense", inner))
        return np.split(states, bounds[1:-1])

    def _embed(self, pairs: list[list[int]], question_length: int) -> Array:
        """Adds up the embeddings of each token, its position and its side of the pair."""
        positions = np.concatenate([np.arange(len(pair)) for pair in pairs])
        sides = (positions >= question_length).astype(int)
        if self._is_roberta:  # it counts positions from 2, and has one type of token
            positions, sides = positions + 2, np.zeros_like(sides)
        embedded = self._weights["embeddings.word_embeddings.weight"][np.concatenate(pairs)]
        embedded += self._weights["embeddings.position_embeddings.weight"][positions]
        embedded += self._weights["embeddings.token_type_embeddings.weight"][sides]
        return self._norm("embeddings", embedded)

    def _attention(self, layer: str, states: Array, bounds: Any) -> Array:
        """Applies one layer's self-attention within each pair. `bounds` has where the pairs begin and end."""
        heads = self._config["num_attention_heads"]
        query, key, value = (
            self._linear(f"{layer}.attention.self.{name}", states)
            .reshape(len(states), heads, -1)
            .swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        mixed = np.empty_like(states)
        for pair in map(slice, bounds[:-1], bounds[1:]):
            weights = query[:, pair] @ key[:, pair].swapaxes(1, 2) / query.shape[2] ** 0.5
            weights = np.exp(weights - weights.max(-1, keepdims=True))
            attended = weights / weights.sum(-1, keepdims=True) @ value[:, pair]
            mixed[pair] = attended.swapaxes(0, 1).reshape(-1, states.shape[1])
        return mixed

    def _linear(self, name: str, states: Array) -> Array:
        result: Array = states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _norm(self, name: str, states: Array) -> Array:
        centred = states - states.mean(-1, keepdims=True)
        variance = (centred * centred).mean(-1, keepdims=True)
        scaled = centred / np.sqrt(variance + self._config["layer_norm_eps"])
        weight, bias = self._weights[f"{name}.LayerNorm.weight"], self._weights[f"{name}.LayerNorm.bias"]
        result: Array = scaled * weight + bias
        return result


class Reranker(Encoder):
    longest_pair = 256

    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        """Returns a logit for each text. Above 0, the text more likely answers the question than not."""
        if not texts:
            return []
        firsts = np.stack([states[0] for states in self._encode(*self._pairs(question, texts))])
        pooler, head = "pooler.dense", "classifier"
        if self._is_roberta:
            pooler, head = "classifier.dense", "classifier.out_proj"
        return [float(score) for score in self._linear(head, np.tanh(self._linear(pooler, firsts)))[:, 0]]


class Reader(Encoder):
    """Finds a question's answer in a text. Unlike a small chat model, it can tell when there is none."""

    longest_pair = 512

    @lru_cache(maxsize=256)  # noqa: B019  (a reader lives as long as the process)
    def answer(self, question: str, text: str) -> tuple[float, str]:
        """Returns a logit, and the words of the text that best answer the question.

        A logit above 0 means that those words are more likely than "no answer".
        """
        (pair,), question_length = self._pairs(question, [text])
        logits = self._linear("qa_outputs", self._encode([pair], question_length)[0])
        start_logits, end_logits = logits[question_length:].T
        # A row for each token that the answer may start at, and a column for each that it may end at.
        lengths = np.arange(len(end_logits)) - np.arange(len(start_logits))[:, None]
        is_allowed = (lengths >= 0) & (lengths < LONGEST_ANSWER)
        scores = np.where(is_allowed, start_logits[:, None] + end_logits, -np.inf)
        first, last = np.unravel_index(scores.argmax(), scores.shape)
        words = self._tokenizer.decode(pair[question_length + first : question_length + last + 1])
        no_answer_score = logits[0].sum()  # the model says so by pointing at the first token
        return float(scores.max() - no_answer_score), words.strip()
