"""Finds the reranker: in a folder that CAMEL_RERANKER names, or on the Hugging Face hub."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from camel_core.settings import setting

if TYPE_CHECKING:
    from camel_core.models.local.reranker import Reranker

USUAL = "cross-encoder/ms-marco-MiniLM-L6-v2"
FILES = ("config.json", "tokenizer.json", "model.safetensors")


def reranker() -> "tuple[Reranker | None, str]":
    """With the reason, if one is wanted and cannot be had. That is only found out once in a process."""
    name = setting("CAMEL_RERANKER") or USUAL
    return (None, "") if name == "off" else _load(name)


@cache
def _load(name: str) -> "tuple[Reranker | None, str]":
    try:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        from camel_core.models.local.reranker import Reranker

        if not (folder := Path(name).expanduser()).is_dir():
            files = [try_to_load_from_cache(name, file) or hf_hub_download(name, file) for file in FILES]
            folder = Path(files[0]).parent
        return Reranker(folder), ""
    except Exception as error:  # the search works without it
        return (
            None,
            f"The reranker {name} could not be loaded ({type(error).__name__}), so the search goes by words alone.",
        )
