"""One copy of a model's weights, with a pool of attention cache that many sequences share."""

import ctypes
import logging
import os
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import llama_cpp as llama
import numpy as np
import psutil
from numpy.typing import NDArray

from camel_core.errors import StudioError
from camel_core.models.local.memory import capacity_of, size_of, window_of
from camel_core.models.local.vocabulary import Vocabulary
from camel_core.settings import number_setting

MAX_SEQUENCES = 12
# A spare sequence, for padding and temporary copies.
_SCRATCH = MAX_SEQUENCES


class Piece(NamedTuple):
    """Tokens to add to a sequence, from `position` on."""

    sequence: int
    position: int
    tokens: Sequence[int]
    # How many of the last tokens get logits.
    logit_count: int


def core_count() -> int:
    """Returns how many threads to use. Above four cores, hyperthreads only slow the arithmetic."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cores = usable if usable <= 4 else min(usable, psutil.cpu_count(logical=False) or usable)
    return int(number_setting("CAMEL_THREADS", 0)) or cores


class Context:
    """A loaded model. Not safe for two threads: only the scheduler's thread calls its methods."""

    def __init__(self, file: Path) -> None:
        """Loads a GGUF file, onto the GPU where llama.cpp can use one, or raises StudioError."""
        logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)
        llama.llama_backend_init()
        on_gpu = llama.llama_supports_gpu_offload()
        settings = llama.llama_model_default_params()
        settings.n_gpu_layers = -1 if on_gpu else 0  # -1 means all
        model = llama.llama_model_load_from_file(os.fsencode(file), settings)
        if not model:
            raise StudioError(
                f"The model file {file} is damaged, or of a kind that llama.cpp cannot load. "
                "Delete it and download it again, or choose another model."
            )
        self.parameters: int = llama.llama_model_n_params(model)
        self.can_roll_back = not (llama.llama_model_is_recurrent(model) or llama.llama_model_is_hybrid(model))
        self.window = window_of(llama.llama_model_n_ctx_train(model))
        self.capacity = capacity_of(self.window, size_of(file))
        # On a CPU, larger steps are no faster and would hold up the replies that are being written.
        self.step_size = 512 if on_gpu else 128
        self.vocabulary = Vocabulary(model)
        self._model = model
        self._identity = f"{file.resolve()} {file.stat().st_mtime_ns} {llama.__version__} {on_gpu}"
        self._on_gpu = on_gpu
        self._batch = llama.llama_batch_init(self.step_size, 0, 1)
        self._opened: list[Any] = []  # the current context, in a list that the finalizer shares
        weakref.finalize(self, _free, model, self._opened, self._batch).atexit = False
        self.arrange(for_crowd=False)

    @property
    def handle(self) -> Any:
        return self._opened[0]

    @property
    def _memory(self) -> Any:
        return llama.llama_get_memory(self.handle)

    def suits(self, crowd: bool) -> bool:
        """Whether the context is open and laid out for many conversations (`crowd`) or for one, as asked."""
        return bool(self._opened) and (self._on_gpu or crowd == self._for_crowd)

    def arrange(self, for_crowd: bool) -> None:
        """Recreates the llama.cpp context, with an empty cache, laid out for one conversation or for many.

        On a CPU, plain attention over 8-bit keys is the fastest for one conversation, but it makes each
        token look at every sequence's cells. Flash attention skips those of the others.
        """
        _close(self._opened)
        self._for_crowd = for_crowd
        # Flash attention is also the fallback, since not every model's heads can be held in 8 bits.
        plain_attention_tries = (False,) if for_crowd or self._on_gpu else (True, False)
        for plain in plain_attention_tries:
            if handle := llama.llama_init_from_model(self._model, self._settings(plain)):
                self._opened.append(handle)
                # A saved state fits only a context of the same layout.
                self.layout = f"{self._identity} {plain}"
                return
        raise StudioError(
            "There is not enough memory for this model. Lower CAMEL_LOCAL_WINDOW or choose a smaller one."
        )

    def _settings(self, plain_attention: bool) -> Any:
        """Returns llama.cpp's parameters. `plain_attention` means 8-bit keys and no flash attention."""
        settings = llama.llama_context_default_params()
        settings.n_ctx = self.capacity
        settings.n_batch = settings.n_ubatch = self.step_size
        settings.n_seq_max = MAX_SEQUENCES + 1
        settings.n_threads = settings.n_threads_batch = core_count()
        settings.kv_unified = True  # sequences share the cells of a common prefix
        settings.swa_full = True  # sliding-window models can then roll back too
        if plain_attention:
            settings.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_DISABLED
            settings.type_k = llama.GGML_TYPE_Q8_0
        return settings

    def decode(self, pieces: Sequence[Piece]) -> list[int]:
        """Runs the model on the pieces in one batch. Returns the logits' row for each one's last token."""
        # CPU kernels take tokens in twos or fours, and a remainder costs another pass: 3 are slower than 4.
        token_count = sum(len(piece.tokens) for piece in pieces)
        padded = not self._on_gpu and self.can_roll_back and token_count % 4 == 3
        filler = (
            [Piece(_SCRATCH, position=0, tokens=[0], logit_count=min(pieces[-1].logit_count, 1))]
            if padded
            else []
        )
        batch, size, rows = self._batch, 0, []
        for piece in (*pieces, *filler):
            for offset, token in enumerate(piece.tokens):
                batch.token[size], batch.pos[size] = token, piece.position + offset
                batch.logits[size] = offset >= len(piece.tokens) - piece.logit_count
                batch.n_seq_id[size], batch.seq_id[size][0] = 1, piece.sequence
                size += 1
            rows.append(size - 1)
        batch.n_tokens = size
        code = llama.llama_decode(self.handle, batch)
        if padded:
            self.forget(_SCRATCH)
        if code:
            raise StudioError(
                f"llama.cpp could not run the model (code {code}). Free some memory and resume."
            )
        return rows[: len(pieces)]

    def logits(self, row: int) -> NDArray[np.float32]:
        pointer: Any = llama.llama_get_logits_ith(self.handle, row)
        return np.ctypeslib.as_array(pointer, shape=(self.vocabulary.size,))

    def share(self, source: int, target: int, length: int) -> None:
        """Lets `target` use the cache of the first `length` tokens of `source`."""
        llama.llama_memory_seq_cp(self._memory, source, target, 0, length)

    def forget(self, sequence: int, start: int = -1) -> bool:
        """Drops a sequence's cache from `start` on, or all of it. False if the model cannot roll back."""
        return bool(llama.llama_memory_seq_rm(self._memory, sequence, start, -1))

    def save(self, sequence: int) -> NDArray[np.uint8]:
        """Copies a sequence's cache out of the pool."""
        state = np.empty(llama.llama_state_seq_get_size(self.handle, sequence), np.uint8)
        llama.llama_state_seq_get_data(self.handle, _pointer(state), state.size, sequence)
        return state

    def save_start(self, sequence: int, length: int) -> NDArray[np.uint8]:
        """Copies the cache of a sequence's first `length` tokens out of the pool."""
        self.share(sequence, _SCRATCH, length)
        state = self.save(_SCRATCH)
        self.forget(_SCRATCH)
        return state

    def restore(self, sequence: int, state: NDArray[np.uint8]) -> bool:
        """Puts a saved cache into a sequence. False if it does not fit."""
        return bool(llama.llama_state_seq_set_data(self.handle, _pointer(state), state.size, sequence))


def _pointer(state: NDArray[np.uint8]) -> Any:
    return state.ctypes.data_as(ctypes.POINTER(ctypes.c_uint8))


def _close(opened: list[Any]) -> None:
    while opened:
        llama.llama_free(opened.pop())


def _free(model: Any, opened: list[Any], batch: Any) -> None:
    llama.llama_batch_free(batch)
    _close(opened)
    llama.llama_model_free(model)
