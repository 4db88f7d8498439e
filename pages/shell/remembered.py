"""Session state that outlives a reload and a restart, as the store keeps a copy. Never put API keys in it."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

import streamlit as st

from camel_core.errors import DamagedRecord, StoreError
from camel_core.log.attachments import Attachment
from camel_core.store.saved import SavedItems
from pages.shell import session


def _saved() -> SavedItems:
    return SavedItems(session.store(), "form")


def _save(name: str, group: dict[str, Any]) -> None:
    """Stores a group of values as JSON, and the bytes of each attachment in it beside that."""
    files = []

    def encode_file(file: Attachment) -> dict[str, Any]:
        files.append(file)
        return file.model_dump()

    body = json.dumps(group, default=encode_file)
    files_with_bytes = [file for file in files if len(file.data) == file.size]
    _saved().put(name, body, files_with_bytes)


def _load(name: str) -> Any:
    """Reads a group of values from the store, with the bytes of its attachments."""
    data: dict[str, bytes] = {}
    with suppress(DamagedRecord):  # the files' field then asks for them again
        data = {file.sha256: file.data for file in _saved().files(name)}

    def decode_file(fields: dict[str, Any]) -> Any:
        is_file = fields.keys() >= {"name", "sha256", "size"}
        return Attachment(**fields, data=data.get(fields["sha256"], b"")) if is_file else fields

    return json.loads(_saved().get(name) or "{}", object_hook=decode_file)


def _group(key: str) -> dict[str, Any]:
    """Returns the stored values of a key's group, which is named by the part before the key's colon.

    A group is stored whole, so that two tabs cannot leave a mix of their forms.
    """
    name = key.partition(":")[0]
    groups: dict[str, dict[str, Any]] = st.session_state.setdefault("remembered", {})
    if name not in groups:
        try:
            groups[name] = dict(_load(name))
        except (ValueError, TypeError, StoreError):
            groups[name] = {}
    return groups[name]


def recall(key: str, default: Any = None) -> Any:
    """Returns a value from the session state, which is first filled from the store or the default."""
    if key not in st.session_state:
        st.session_state[key] = deepcopy(_group(key).get(key, default))
    return st.session_state[key]


def discard_stale() -> None:
    """Drops the session's form values that no longer match the store's, as after a run is deleted."""
    for name, cached in st.session_state.pop("remembered", {}).items():
        stored = _group(name)  # read from the store, now that the cache is gone
        for key in cached:
            if key not in stored or digest(stored[key]) != digest(cached[key]):
                st.session_state.pop(key, None)


def is_remembered(key: str) -> bool:
    return key in _group(key)


def remember(values: Mapping[str, Any]) -> None:
    """Stores values, and leaves the session state as it is."""
    changed = {}
    for key, value in values.items():
        name, _, _ = key.partition(":")
        group = _group(name)
        if key not in group or group[key] != value:
            group[key] = deepcopy(value)
            changed[name] = group
    with suppress(StoreError):  # the form still works, and a run would report it
        for name, group in changed.items():
            _save(name, group)


def put(values: Mapping[str, Any]) -> None:
    """Sets values in the session state and stores them. Call it before their widgets are drawn."""
    for key, value in values.items():
        # Setting a field to what it holds would make the browser drop what is being typed there.
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = deepcopy(value)
    remember(values)


def digest(value: object) -> str:
    """Returns a short hash of a value, for use in a key."""
    text = json.dumps(value, sort_keys=True, default=Attachment.model_dump)
    return hashlib.sha256(text.encode()).hexdigest()[:8]
