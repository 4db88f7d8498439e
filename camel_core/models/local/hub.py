"""Downloads a model's files from the Hugging Face hub, going on from where an earlier try ended."""

import errno
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
from huggingface_hub import HfApi, get_hf_file_metadata, get_session, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from camel_core.errors import StudioError
from camel_core.models.connection import Progress
from camel_core.models.local.convert import check_config
from camel_core.models.local.shards import shards_of

_TOKENIZER_FILES = {"tokenizer.json", "tokenizer_config.json", "chat_template.jinja"}
_PREFERRED = ("q4_k_m", "q5_k_m", "q8_0", "q4_0", "q4", "q5", "q6", "f16", "q3")
_TIMEOUT = httpx2.Timeout(60, connect=8)


def download(repository: str, file: str | None, folder: Path, progress: Progress) -> list[Path]:
    """Downloads a GGUF model's files, or a safetensors model's, into one folder."""
    folder.mkdir(exist_ok=True)
    progress(f"Looking up {repository}", None)
    with _hub_errors(repository):
        return [_fetch(repository, name, folder, progress) for name in _files_to_fetch(repository, file)]


def size_of(repository: str, file: str | None) -> int:
    """Returns how many bytes `download` would fetch."""
    with _hub_errors(repository):
        urls = (hf_hub_url(repository, name) for name in _files_to_fetch(repository, file))
        return sum(get_hf_file_metadata(url).size or 0 for url in urls)


def _files_to_fetch(repository: str, file: str | None) -> list[str]:
    return shards_of(file) if file else _choose(repository, HfApi().list_repo_files(repository))


@contextmanager
def _hub_errors(repository: str) -> Iterator[None]:
    """Turns the hub's errors into a StudioError that says what to do."""
    try:
        yield
    except (httpx2.HTTPError, OfflineModeIsEnabled, HFValidationError) as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404) or isinstance(error, HFValidationError):
            raise StudioError(
                f"Hugging Face would not give out {repository} ({status or 'not a valid name'}). "
                "Check the name, and set HF_TOKEN if the model is gated."
            ) from error
        raise StudioError(
            f"{repository} could not be downloaded from Hugging Face. Check the network and try again, "
            "or name a model file on this computer."
        ) from error


def _choose(repository: str, names: list[str]) -> list[str]:
    """Picks the files to fetch: one whole GGUF model, or else the safetensors with their settings."""
    # An mmproj file is a vision projector, and an imatrix file is quantisation data.
    models = [
        name for name in names if name.endswith(".gguf") and "mmproj" not in name and "imatrix" not in name
    ]
    if whole := sorted((name for name in models if set(shards_of(name)) <= set(names)), key=len):
        preferred = (name for kind in _PREFERRED for name in whole if kind in name.lower())
        return shards_of(next(preferred, whole[0]))
    weights = [name for name in names if name.endswith(".safetensors") and name.startswith("model")]
    if not weights or "config.json" not in names:
        raise StudioError(f"{repository} holds neither a GGUF model nor safetensors weights. Name another.")
    return ["config.json", *sorted(_TOKENIZER_FILES & set(names)), *weights]


def _fetch(repository: str, name: str, folder: Path, progress: Progress) -> Path:
    """Gets one file, from an earlier try, from Hugging Face's own cache, or from the hub."""
    target = folder / Path(name).name
    partial = target.with_name(target.name + ".partial")
    if not target.exists():
        if isinstance(cached := try_to_load_from_cache(repository, name), str):
            progress(f"Copying {target.name} from the Hugging Face cache", None)
            shutil.copyfile(cached, partial)
        else:
            _resume_download(hf_hub_url(repository, name), partial, progress)
        partial.replace(target)
    if name == "config.json":  # before gigabytes of weights that would not convert
        check_config(json.loads(target.read_bytes()))
    return target


def _resume_download(url: str, partial: Path, progress: Progress) -> None:
    """Downloads a file into `partial`, after any bytes already there. The hub's client cannot resume."""
    etag_file = partial.with_suffix(".etag")
    received = partial.stat().st_size if partial.exists() and etag_file.exists() else 0
    headers = {**build_hf_headers(), "Accept-Encoding": "identity"}
    if received:
        headers |= {"Range": f"bytes={received}-", "If-Range": etag_file.read_text()}
    with get_session().stream("GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT) as reply:
        if received and reply.status_code == 416:  # no bytes follow those that we have
            return
        reply.raise_for_status()
        is_resumed = reply.status_code == 206  # otherwise the server sends the whole file
        received = received if is_resumed else 0
        missing = int(reply.headers.get("Content-Length", 0))
        shortfall = missing - shutil.disk_usage(partial.parent).free
        if shortfall > 0:
            raise OSError(errno.ENOSPC, f"it needs {shortfall / 1e9:.1f} GB more than is free")
        total = received + missing
        etag_file.write_text(reply.headers.get("ETag", '""'))
        with partial.open("ab" if received else "wb") as file:
            for chunk in reply.iter_bytes():
                received += file.write(chunk)
                label = f"Downloading {partial.stem}: {received / 1e6:,.0f} of {total / 1e6:,.0f} MB"
                progress(label, received / total if missing else None)
    etag_file.unlink()
