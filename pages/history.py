"""Stored runs: list, search, open, delete and import."""

from functools import partial

import streamlit as st

from pages.shell import session
from pages.shell.importer import offer_import
from pages.shell.list_rows import run_row, when

PAGE_SIZE = 15
store = session.store()


def turn_to(page: int) -> None:
    st.session_state["history:page"] = page


st.title("History")
search = st.text_input(
    "Search", placeholder="A role, a task, or anything that was said", on_change=turn_to, args=(0,)
)
page = st.session_state.get("history:page", 0)
found = store.search(search, PAGE_SIZE + 1, page * PAGE_SIZE)
for run in found[:PAGE_SIZE]:
    branch = [f"branch from message {run.branched_at}"] if run.branched_at else []
    run_row(run, [when(run.created), *branch], partial(store.delete, run.id))
if not found:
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
offer_import()
