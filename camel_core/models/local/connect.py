"""Loads a local model once for the whole process, and chooses the default one."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from weakref import WeakValueDictionary

import psutil
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage

from camel_core.errors import StudioError
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connection import Connection, Progress, Sampling
from camel_core.models.local.catalog import DEFAULTS, LAST_RESORT, RECOMMENDED
from camel_core.models.local.chat import ChatLocal
from camel_core.models.local.context import Context
from camel_core.models.local.files import chosen_for, gguf_file
from camel_core.models.local.memory import Shape, peak_memory_bytes, shape_of
from camel_core.models.local.scheduler import Scheduler
from camel_core.models.profile import Profile
from camel_core.models.silence import current_watch

_loading = threading.Lock()
_loaded: WeakValueDictionary[tuple[Path, int] | str, Scheduler] = WeakValueDictionary()
# A model stays in memory while a run uses it, or while it is one of the last two asked for.
_recent: deque[Scheduler] = deque(maxlen=2)


@dataclass
class LocalConnection(Connection):
    @classmethod
    def from_chat(cls, chat: BaseChatModel) -> Self:
        assert isinstance(chat, ChatLocal)
        context = chat.scheduler.context
        profile = Profile(context.window, prefill=True, grammar=True, gives_odds=True)
        return cls(chat, f"local:{chat.model_name}", profile, local=True, parameters=context.parameters)

    def stream(
        self, messages: list[BaseMessage], sampling: Sampling, cancelled: Callable[[], bool]
    ) -> Iterator[BaseMessage]:
        """Streams a reply that can be cancelled, and reports how much of the prompt has been read."""
        watch = current_watch.get()
        on_read = watch.set_share_read if watch else lambda share: None
        return self.chat.stream(messages, cancelled=cancelled, on_read=on_read, **vars(sampling))

    def count(self, text: str) -> int:
        """Counts a text's tokens exactly, with the model's own tokenizer."""
        return self.chat.get_num_tokens(text)


def connect(choice: ModelChoice, progress: Progress) -> Connection:
    """Loads the chosen model or, with none chosen, the best default that can be had and fits the memory."""
    if choice.model:
        return _open(choice.model, progress)
    causes: list[str] = []
    for model in DEFAULTS:
        try:
            if model.name not in _loaded and (lack := _lack_of_memory(model.shape)):
                raise StudioError(f"It {lack}.")
            connection = _open(model.name, progress)
            break
        except StudioError as error:
            title = f"The recommended model, {model.title}," if model is RECOMMENDED else model.title
            cause_without_cure = str(error).partition(". ")[0].removesuffix(".")
            causes.append(f"{title} is not available. {cause_without_cure}.")
    else:
        model, connection = LAST_RESORT, _open(LAST_RESORT.name, progress)
    if causes:
        connection.caveat = f"{' '.join(causes)} Going on with {model.title}, which is weaker."
    return connection


def _lack_of_memory(shape: Shape) -> str:
    """Says how much memory a model needs, if that is more than is free. Otherwise empty."""
    need, free = peak_memory_bytes(shape), psutil.virtual_memory().available
    if need <= free:
        return ""
    return f"needs up to {need / 1e9:.1f} GB of free memory, and there is {free / 1e9:.1f}"


def _open(name: str, progress: Progress) -> Connection:
    """Connects to a model by its name, and loads it unless it is in memory already."""
    file = gguf_file(name, progress)
    key = (file, file.stat().st_mtime_ns)
    caveats = [chosen_for(name, file)]
    if key not in _loaded:
        progress("Loading the model", None)
        if lack := _lack_of_memory(shape_of(file)):
            caveats.append(
                f"This model {lack}. If it is slow, lower CAMEL_LOCAL_WINDOW or CAMEL_IDLE_CACHE_MB."
            )
    with _loading:
        scheduler = _loaded.get(key) or Scheduler(Context(file))
        _loaded[key] = _loaded[name] = scheduler
        if scheduler not in _recent:
            _recent.append(scheduler)
    connection = LocalConnection.from_chat(ChatLocal(model_name=name, scheduler=scheduler))
    connection.caveat = " ".join(filter(None, caveats))
    return connection
