"""Errors and other text in Streamlit's own elements, which would read it as Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from camel_core.errors import StudioError
from camel_core.text import encoding_note


def literal(text: str) -> str:
    """Text for a label or an alert. The invisible joiners keep `:smile:`, `->` and addresses as written."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"(\\[:<>@]|www)(?=\S)|(\\-)(?=\\)", "\\g<0>\u2060", escaped)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except StudioError as error:
        st.error(literal(str(error)), icon=":material/error:")


def show_unexpected(error: Exception) -> bool:
    st.error(
        f"CAMEL Studio met an error of its own ({type(error).__name__}). "
        "Your runs are safe: reload the page, "
        "and please report what the terminal shows.",
        icon=":material/error:",
    )
    return True


def download(
    label: str, data: Any, name: str, mime: str = "application/octet-stream", **options: Any
) -> None:
    """Draws a button that causes no rerun. Its file gets an address only on a click, which `Gate` notes."""
    st.download_button(
        label, data if callable(data) else lambda: data, name, mime, on_click="ignore", **options
    )


def with_files_box(key: str) -> bool:
    hint = "Whoever gets the JSON file can then read them whole, and see where you keep them."
    return st.checkbox("Include my files", key=f"with files {key}", help=hint)


def warn_of_encoding(data: bytes, name: str) -> None:
    if note := encoding_note(data, name):
        st.warning(literal(note))
