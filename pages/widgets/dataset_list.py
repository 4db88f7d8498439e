"""Stored batches: which one is open, the list of them, and importing one."""

from datetime import datetime
from typing import NoReturn

import streamlit as st

from camel_core.datasets.batches import Batch, batch_called, stored_batches
from camel_core.errors import InputError
from camel_core.text import plural
from pages.widgets import session
from pages.widgets.notices import literal, plain_errors

OPEN = "datasets:batch"
LISTED = 10
PROBLEMS_SHOWN = 5


def current_batch() -> Batch | None:
    """Held in the address and in the session, as a page's run is."""
    if not (batch_id := st.query_params.get("batch") or st.session_state.get(OPEN)):
        return None
    try:
        batch = batch_called(session.store(), batch_id)
    except InputError as error:
        close_batch()
        st.warning(literal(str(error)))
        return None
    st.session_state[OPEN] = batch_id
    if st.query_params.get("batch") != batch_id:
        st.query_params["batch"] = batch_id
    return batch


def open_batch(batch: Batch) -> NoReturn:
    st.query_params["batch"] = batch.id
    st.rerun()


def close_batch() -> None:
    st.session_state.pop(OPEN, None)
    st.query_params.pop("batch", None)


def facts(batch: Batch) -> str:
    when = datetime.fromtimestamp(batch.created).strftime("%d %b %Y, %H:%M")
    return " · ".join([plural(batch.size, "conversation"), batch.settings, when])


def show_batches() -> None:
    if batches := stored_batches(session.store()):
        st.subheader("Batches", anchor=False)
    for batch in batches[:LISTED]:
        _show_row(batch)
    if len(batches) > LISTED and st.toggle("Show older batches"):
        for batch in batches[LISTED:]:
            _show_row(batch)
    with st.expander("Import conversations"), plain_errors():
        upload = st.file_uploader("CAMEL's records or our own, singly or zipped", ["json", "jsonl", "zip"])
        if upload and st.button("Import", type="primary"):
            from camel_core.datasets.importing import import_file

            with st.spinner("Importing"):
                imported = import_file(session.store(), upload, upload.name)
            if not imported.batch:
                session.open_run(imported.run_id, session.store().summary(imported.run_id).pattern)
            st.session_state[f"datasets:problems:{imported.batch.id}"] = imported.problems
            open_batch(imported.batch)


def show_import_problems(batch: Batch) -> None:
    if problems := st.session_state.get(f"datasets:problems:{batch.id}"):
        lines = [f"Left out: {plural(len(problems), 'record')}.", *problems[:PROBLEMS_SHOWN]]
        st.warning("  \n".join(map(literal, lines)))


def _show_row(batch: Batch) -> None:
    about = f"Running · {facts(batch)}" if batch.is_running() else facts(batch)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(batch.name)}**  \n:small[{literal(about)}]", width="stretch")
        if st.button("Open", key=f"open-{batch.id}"):
            open_batch(batch)
        with st.popover("Delete", key=f"delete-{batch.id}"), plain_errors():
            if st.button("Delete this batch for good", key=f"confirm-{batch.id}", type="primary"):
                batch.delete()
                st.rerun()
