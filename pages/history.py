"""Stored runs: list, search, open, delete and import."""

from datetime import datetime

import streamlit as st

from camel_core.datasets.importing import import_file
from camel_core.record.wording import ENDINGS
from camel_core.runs.store import Summary
from camel_core.text import plural
from pages.widgets import session
from pages.widgets.notices import literal, plain_errors

PAGE_SIZE = 15
store = session.store()


def show_row(run: Summary) -> None:
    when = datetime.fromtimestamp(run.created).strftime("%d %b %Y, %H:%M")
    facts = [
        ENDINGS[run.stop_reason] if run.stop_reason else "Running",
        plural(run.messages, "message"),
        when,
    ]
    facts += [f"branch from message {run.branched_at}"] if run.branched_at else []
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{literal(run.cast_list)}**  \n{literal(run.task)}  \n:small[{literal(' · '.join(facts))}]",
            width="stretch",
        )
        if st.button("Open", key=f"open-{run.id}"):
            session.open_run(run.id, run.pattern)
        with st.popover("Delete", key=f"delete-{run.id}"), plain_errors():
            if st.button("Delete this run for good", key=f"confirm-{run.id}", type="primary"):
                store.delete(run.id)
                st.rerun()


def turn_to(page: int) -> None:
    st.session_state["history:page"] = page


st.title("History")
search = st.text_input(
    "Search", placeholder="A role, a task, or anything that was said", on_change=turn_to, args=(0,)
)
page = st.session_state.get("history:page", 0)
found = store.search(search, PAGE_SIZE + 1, page * PAGE_SIZE)
for run in found[:PAGE_SIZE]:
    show_row(run)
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

with st.expander("Import runs"), plain_errors():
    upload = st.file_uploader("Runs exported as JSON, or CAMEL's records", ["json", "jsonl", "zip"])
    if upload and st.button("Import", type="primary"):
        with st.spinner("Importing"):
            imported = import_file(store, upload, upload.name)
        if not imported.batch:
            session.open_run(imported.run_id, store.summary(imported.run_id).pattern)
        st.success(f"Imported {plural(imported.batch.size, 'conversation')}.")
        if imported.problems:
            st.warning(literal(f"{len(imported.problems):,} could not be read. {imported.problems[0]}"))
        st.page_link("pages/datasets.py", label="Open them", query_params={"batch": imported.batch.id})
