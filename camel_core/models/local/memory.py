"""How much memory a local model takes at most, worked out from its file and the settings."""

import ctypes
import logging
import os
from pathlib import Path
from typing import NamedTuple

from camel_core.models.local.shards import shards_of
from camel_core.settings import number_setting

# The app itself, and llama.cpp's working buffers.
BESIDE_THE_MODEL = 0.9e9


class Shape(NamedTuple):
    file_bytes: float
    # Of attention's cache for one token, at the 16 bits that a batch uses.
    token_bytes: int
    trained_window: int = 10**9


def window_of(trained: int) -> int:
    """Returns the context window in tokens: the `trained` length, capped by CAMEL_LOCAL_WINDOW."""
    return min(trained, int(number_setting("CAMEL_LOCAL_WINDOW", 8192)))


def capacity_of(window: int, weight_bytes: float) -> int:
    """Returns how many tokens the cache holds for all callers. A tiny model has the memory for more."""
    return window * (2 if weight_bytes < 0.7e9 else 1)


def parking_bytes() -> int:
    """Returns the memory for the caches of idle conversations."""
    return int(number_setting("CAMEL_IDLE_CACHE_MB", 1024) * 2**20)


def peak_memory_bytes(shape: Shape) -> float:
    """Returns the most bytes of memory that the app takes with this model loaded."""
    cache = shape.token_bytes * capacity_of(window_of(shape.trained_window), shape.file_bytes)
    return 1.1 * shape.file_bytes + cache + parking_bytes() + BESIDE_THE_MODEL


def size_of(file: Path) -> int:
    """Returns the bytes of a GGUF model, over all its shards."""
    return sum(file.with_name(name).stat().st_size for name in shards_of(file.name))


def shape_of(file: Path) -> Shape:
    """Reads a model's shape without loading its weights. A damaged file counts as empty."""
    import llama_cpp as llama

    logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)
    settings = llama.llama_model_default_params()
    settings.vocab_only = True
    if not (model := llama.llama_model_load_from_file(os.fsencode(file), settings)):
        return Shape(0, 0)

    def metadata(key: str) -> str:
        buffer = ctypes.create_string_buffer(64)
        llama.llama_model_meta_val_str(model, key.encode(), buffer, len(buffer))
        return buffer.value.decode(errors="replace")

    def number(key: str) -> int:
        text = metadata(f"{metadata('general.architecture')}.{key}")
        return int(text) if text.isdecimal() else 0

    heads = number("attention.head_count") or 1
    head_size = number("embedding_length") // heads
    key_size = number("attention.key_length") or head_size
    value_size = number("attention.value_length") or head_size
    cached_heads = number("attention.head_count_kv") or heads
    token_bytes = 2 * number("block_count") * cached_heads * (key_size + value_size)  # 2 bytes a number
    shape = Shape(size_of(file), token_bytes, number("context_length") or 10**9)
    llama.llama_model_free(model)
    return shape
