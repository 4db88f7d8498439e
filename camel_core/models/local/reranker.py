"""A cross-encoder that scores how well a text answers a question. It is a small BERT, run with numpy."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

LONGEST_PAIR = 256
Array = NDArray[np.float32]


class Reranker:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        weights = load_file(folder / "model.safetensors")
        self._weights: dict[str, Any] = {name.removeprefix("bert."): one for name, one in weights.items()}

    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        """Logits: above 0, the text more likely answers the question than not."""
        if not texts:
            return []
        asked = list(self._tokenizer.encode(question).ids)[: LONGEST_PAIR // 4]
        pairs = [(asked + list(self._tokenizer.encode(text).ids)[1:])[:LONGEST_PAIR] for text in texts]
        # The pairs lie end to end with no padding, so only attention is worked out for each alone.
        bounds = np.cumsum([0, *map(len, pairs)])
        places = np.concatenate([np.arange(len(pair)) for pair in pairs])
        looked_up = {
            "word": np.concatenate(pairs),
            "position": places,
            "token_type": (places >= len(asked)) * 1,
        }
        embedded: Any = sum(
            self._weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in looked_up.items()
        )
        states = self._norm("embeddings", embedded)
        for layer in (f"encoder.layer.{number}" for number in range(self._config["num_hidden_layers"])):
            heard = self._linear(f"{layer}.attention.output.dense", self._attention(layer, states, bounds))
            states = self._norm(f"{layer}.attention.output", states + heard)
            inner = self._linear(f"{layer}.intermediate.dense", states)
            inner *= 0.5 + 0.5 * np.tanh(inner * (0.7978846 + 0.0356774 * inner * inner))  # GELU
            states = self._norm(f"{layer}.output", states + self._linear(f"{layer}.output.dense", inner))
        pooled = np.tanh(self._linear("pooler.dense", states[bounds[:-1]]))
        return [float(one) for one in self._linear("classifier", pooled)[:, 0]]

    def _attention(self, layer: str, states: Array, bounds: Any) -> Array:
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
            heard = weights / weights.sum(-1, keepdims=True) @ value[:, pair]
            mixed[pair] = heard.swapaxes(0, 1).reshape(-1, states.shape[1])
        return mixed

    def _linear(self, name: str, states: Array) -> Array:
        result: Array = states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _norm(self, name: str, states: Array) -> Array:
        centred = states - states.mean(-1, keepdims=True)
        scaled = centred / np.sqrt(
            (centred * centred).mean(-1, keepdims=True) + self._config["layer_norm_eps"]
        )
        result: Array = (
            scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        )
        return result
