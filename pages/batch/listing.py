"""Stored batches: which one is open, and the list of them."""

from functools import partial
from typing import NoReturn

import streamlit as st

from camel_core.errors import DamagedRecord, InputError
from camel_core.store.batches import Batch, delete_batch, load_batch, stored_batches
from camel_core.text import plural
from pages.shell import dialogs, session
from pages.shell.importer import import_field
from pages.shell.list_rows import list_row, local_time
from pages.shell.notices import literal

LISTED = 10


def current_batch() -> Batch | None:
    """Returns the open batch, if any. One that cannot be loaded is closed, with a warning."""
    if batch_id := session.current_id("datasets", "batch"):
        try:
            return load_batch(session.store(), batch_id)
        except (InputError, DamagedRecord) as error:
            close_batch()
            st.warning(literal(str(error)))
    return None


def open_batch(batch_id: str) -> NoReturn:
    st.query_params["batch"] = batch_id
    dialogs.close_and_rerun()


def close_batch() -> None:
    session.close_current("datasets", "batch")


def batch_summary(batch: Batch) -> str:
    return " · ".join([plural(batch.size, "conversation"), batch.settings, local_time(batch.created)])


def show_batches() -> None:
    """Lists the stored batches, the damaged ones first, and draws the fold for importing."""
    damaged: dict[str, DamagedRecord] = {}
    if batches := stored_batches(session.store(), damaged=damaged):
        st.subheader("Batches", anchor=False)
    for batch_id, error in damaged.items():
        delete = partial(delete_batch, session.store(), batch_id)
        if list_row(batch_id, "A damaged batch", [], str(error), delete):
            open_batch(batch_id)
    for batch in batches[:LISTED]:
        _show_row(batch)
    if len(batches) > LISTED and st.toggle("Show older batches"):
        for batch in batches[LISTED:]:
            _show_row(batch)
    import_field()


def _show_row(batch: Batch) -> None:
    facts = ["Running"] if batch.is_running() else []
    if list_row(batch.id, batch.name, [*facts, batch_summary(batch)], delete=batch.delete):
        open_batch(batch.id)


def batch_title(batch: Batch) -> str:
    return f"{batch.name} · {batch_summary(batch)}"


def other_batches(batch: Batch) -> dict[str, Batch]:
    """Returns the person's other batches, by id."""
    return {other.id: other for other in stored_batches(session.store()) if other.id != batch.id}
