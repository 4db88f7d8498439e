"""Importing a file: one record opens as a run, and several as a batch."""

import streamlit as st

from camel_core.store.batches import Batch
from camel_core.text import plural
from pages.shell import session
from pages.shell.notices import literal, plain_errors

PROBLEMS_SHOWN = 5


def import_field() -> None:
    """Draws the fold that imports a file, and opens what it held."""
    with st.expander("Import runs"), plain_errors():
        upload = st.file_uploader(
            "Runs exported as JSON, or CAMEL's records, singly or zipped", ["json", "jsonl", "zip"]
        )
        if not (upload and st.button("Import", type="primary")):
            return
        from camel_core.batches.importing import import_file

        with st.spinner("Importing"):
            imported = import_file(session.store(), upload, upload.name)
        if not imported.batch:
            st.session_state[f"imported again:{imported.run_id}"] = imported.repeat
            session.open_run(imported.run_id, session.store().summary(imported.run_id).pattern)
        st.session_state[f"imported:{imported.batch.id}"] = imported
        st.switch_page("pages/datasets.py", query_params={"batch": imported.batch.id})


def show_repeated_import(run_id: str) -> None:
    """Says, once, that the run which was just imported had been stored before."""
    if st.session_state.pop(f"imported again:{run_id}", False):
        st.toast("This run was here already. This is your copy, with any turns added since.", duration="long")


def show_import_problems(batch: Batch) -> None:
    """Says what was skipped, if this session has imported the batch."""
    imported = st.session_state.get(f"imported:{batch.id}")
    if not imported:
        return
    if imported.repeat:
        st.info("These conversations were already imported, and none is stored twice.")
    if problems := imported.problems:
        lines = [f"Left out: {plural(len(problems), 'record')}.", *problems[:PROBLEMS_SHOWN]]
        st.warning("  \n".join(map(literal, lines)))
