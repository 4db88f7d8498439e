"""Errors and other text in Streamlit's own elements, which would read it as Markdown."""

import re
import string
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from camel_core.errors import StudioError
from camel_core.text import encoding_note

# The backslashes are those of `literal`. Examples: ":smile:", "->", "me@host", "www.example.com".
_REWRITTEN_BY_STREAMLIT = re.compile(r"(\\[:<>@]|www)(?=\S)|(\\-)(?=\\)")
_ESCAPES = str.maketrans({mark: f"\\{mark}" for mark in string.punctuation})


def literal(text: str) -> str:
    """Escapes text for a label or an alert, so that it is shown as written, on one line."""
    escaped = " ".join(text.split()).translate(_ESCAPES)
    # Streamlit makes emoji, arrows and links even of escaped text. An invisible joiner prevents that.
    return _REWRITTEN_BY_STREAMLIT.sub("\\g<0>\u2060", escaped)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Shows a StudioError from the block as an alert, and lets the page go on."""
    try:
        yield
    except StudioError as error:
        st.error(literal(str(error)), icon=":material/error:")


def show_unexpected(error: Exception) -> bool:
    """Shows an alert for an uncaught error. Returning True keeps Streamlit from showing its own."""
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
    """Draws a download button that causes no rerun. The data is made on the click, which `Gate` needs."""
    st.download_button(
        label, data if callable(data) else lambda: data, name, mime, on_click="ignore", **options
    )


def include_files_checkbox(key: str) -> bool:
    hint = "Whoever gets the JSON file can then read them whole, and see where you keep them."
    return st.checkbox("Include my files", key=f"with files {key}", help=hint)


def warn_of_encoding(data: bytes, name: str) -> None:
    """Shows a warning if an uploaded text file's encoding had to be guessed."""
    if note := encoding_note(data, name):
        st.warning(literal(note))
