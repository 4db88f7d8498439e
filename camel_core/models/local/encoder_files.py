"""Loads the reranker and the reader once, from a folder that a setting names or the Hugging Face hub."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from camel_core.settings import setting

if TYPE_CHECKING:
    from camel_core.models.local.encoders import Reader, Reranker

FILES = ("config.json", "tokenizer.json", "model.safetensors")
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


def reranker(for_english: bool = True) -> "tuple[Reranker | None, str]":
    """Loads the English or the multilingual reranker. Returns it or None, with any notice of failure."""
    chosen = setting("CAMEL_RERANKER")
    if for_english:
        name = chosen or "cross-encoder/ms-marco-MiniLM-L6-v2"
    else:  # a person who has turned the other off, or has named a folder, expects no download
        name = setting("CAMEL_MULTILINGUAL_RERANKER") or ("off" if chosen else MULTILINGUAL_RERANKER)
    return _load("Reranker", name, "The search goes by words.")


def reader() -> "tuple[Reader | None, str]":
    """Loads the extractive question-answering model. Returns it or None, with any notice of failure."""
    name = setting("CAMEL_READER") or "deepset/tinyroberta-squad2"
    return _load("Reader", name, "Answers get no second reading.")


@cache
def _load(kind: str, name: str, consequence: str) -> tuple[Any, str]:
    """Loads the encoder class `kind`. Returns it and "", or None and a notice ending in `consequence`."""
    if name == "off":
        return None, ""
    try:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        from camel_core.models.local import encoders

        if not (folder := Path(name).expanduser()).is_dir():
            files = [try_to_load_from_cache(name, file) or hf_hub_download(name, file) for file in FILES]
            folder = Path(files[0]).parent
        return getattr(encoders, kind)(folder), ""
    except Exception as error:  # the run can do without it
        return None, f"The {kind.lower()} {name} could not be loaded ({type(error).__name__}). {consequence}"
