"""An upload field that hands its files over and empties itself, and names those that were not taken."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from pages.shell.form import Form, is_visible
from pages.shell.notices import literal

MAX_NOTES = 10


@cache
def _script() -> Callable[..., Any]:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return st.components.v2.component("uploads", js=script)


class Uploader:
    """An upload field. Its constructor passes each new upload to `on_each`, or all at once to `on_all`.

    An `on_change` callback would not do: a click can end it half way through a long file, with no retry.
    """

    def __init__(
        self,
        form: Form,
        name: str,
        on_each: Callable[[Form, str, bytes], None] | None = None,
        on_all: Callable[[Form, list[Any], list[str]], None] | None = None,
    ) -> None:
        prefix = form.key(f"{name} uploads")
        version, self._errors, self._notes = st.session_state.get(prefix, (0, [], []))
        if uploads := st.session_state.get(f"{prefix} {version}"):
            version, self._errors, self._notes = version + 1, [], []  # a new key empties the field
            if on_all:
                with self._collect_errors():
                    on_all(form, uploads, self._notes)
            elif on_each:
                for upload in uploads if isinstance(uploads, list) else [uploads]:
                    with self._collect_errors():
                        on_each(form, upload.name, upload.getvalue())
            st.session_state[prefix] = version, self._errors, self._notes
        self._key = f"{prefix} {version}"

    @contextmanager
    def _collect_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._errors.append(f"Not attached: {error}")

    def show(self, label: str, max_bytes: int, **options: Any) -> None:
        """Draws the field, with the errors and notes of the last upload."""
        if not is_visible():
            return
        with st.container():  # above the field, since Start may cover what is under it
            for error in self._errors:
                st.error(literal(error))
        # The browser refuses a file that is too large, and uploads.js says so under this container.
        with st.container(key=f"upload-of-{max_bytes // 10**6}-MB-{label}"):
            st.file_uploader(label, key=self._key, max_upload_size=max_bytes // 10**6, **options)
        with st.container(gap="small" if self._notes else None):
            _script()(key=f"script for {label}", height=0)
            for note in self._notes[:MAX_NOTES]:
                st.caption(literal(note))
            if len(self._notes) > MAX_NOTES:
                st.caption(f"{len(self._notes) - MAX_NOTES} more files could not be read.")
