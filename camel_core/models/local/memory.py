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
    return min(trained, int(number_setting("CAMEL_LOCAL_WINDOW", 8192)))


def capacity_of(window: int, weight_bytes: float) -> int:
    """How many tokens the cache holds for all callers together. A tiny model has the memory for more."""
    return window * (2 if weight_bytes < 0.7e9 else 1)


def parking_bytes() -> int:
    return int(number_setting("CAMEL_IDLE_CACHE_MB", 1024) * 2**20)


def need_of(shape: Shape) -> float:
    cache = shape.token_bytes * capacity_of(window_of(shape.trained_window), shape.file_bytes)
    return 1.1 * shape.file_bytes + cache + parking_bytes() + BESIDE_THE_MODEL


def size_of(file: Path) -> int:
    return sum(file.with_name(name).stat().st_size for name in shards_of(file.name))


def shape_of(file: Path) -> Shape:
    """Without loading the weights. What cannot be read counts as nothing, and fails when it is loaded."""
    import llama_cpp as llama

    logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)
    settings = llama.llama_model_default_params()
    settings.vocab_only = True
    if not (model := llama.llama_model_load_from_file(os.fsencode(file), settings)):
        return Shape(0, 0)

    def fact(key: str) -> str:
        llama.llama_model_meta_val_str(model, key.encode(), value := ctypes.create_string_buffer(64), 64)
        return value.value.decode(errors="replace")

    def number(key: str) -> int:
        return int(text) if (text := fact(f"{fact('general.architecture')}.{key}")).isdecimal() else 0

    heads = number("attention.head_count") or 1
    usual = number("embedding_length") // heads
    width = (number("attention.key_length") or usual) + (number("attention.value_length") or usual)
    token_bytes = 2 * number("block_count") * (number("attention.head_count_kv") or heads) * width
    shape = Shape(size_of(file), token_bytes, number("context_length") or 10**9)
    llama.llama_model_free(model)
    return shape
