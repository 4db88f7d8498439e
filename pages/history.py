"""Stored runs: list, search, open, delete and import."""

from functools import partial

import streamlit as st

from camel_core.store.batches import conversations_in_batches
from camel_core.text import plural
from pages.shell import session
from pages.shell.importer import import_field
from pages.shell.list_rows import local_time, run_row

PAGE_SIZE = 15
store = session.store()


def turn_to(page: int) -> None:
    st.session_state["history:page"] = page


st.title("History")
import_field()
search = st.text_input(
    "Search", placeholder="Words from a role, a task, a message or a note", on_change=turn_to, args=(0,)
).strip()
page = st.session_state.get("history:page", 0)
found = store.search(search, PAGE_SIZE + 1, page * PAGE_SIZE)
if page and not found:  # its last run has been deleted
    turn_to(page - 1)
    st.rerun()
in_batches = 0 if search else conversations_in_batches(store)
if in_batches:
    words = f"Batches hold {plural(in_batches, 'conversation')}. Search them here, or open Datasets."
    st.page_link("pages/datasets.py", label=words, icon=":material/dataset:")
for run in found[:PAGE_SIZE]:
    if run.batch:
        run_row(run, [local_time(run.created), "in a batch"])
    else:
        branch = [f"branch from message {run.branched_at}"] if run.branched_at else []
        run_row(run, [local_time(run.created), *branch], partial(store.delete, run.id))
if not (found or in_batches):
    st.info(
        "No run matches. Try fewer words."
        if search
        else "No runs yet. Start one under Role-play, and it is kept here."
    )
with st.container(horizontal=True):
    if page:
        st.button("Newer", on_click=turn_to, args=(page - 1,))
    if len(found) > PAGE_SIZE:
        st.button("Older", on_click=turn_to, args=(page + 1,))
