"""Moving between a run's branches, and comparing two of them side by side."""

from html import escape
from itertools import zip_longest

import streamlit as st

from camel_core.exchange.bubbles import item_html
from camel_core.log.transcript import Transcript
from pages.run.blocks import show_blocks
from pages.shell import session


def _branch_labels(transcript: Transcript) -> dict[str, str]:
    """Returns a label for the original run and each of its branches, by id."""
    labels = {}
    branches = 0
    for run in session.store().family(transcript.id):
        # Named by how it was made, since the original may have been deleted.
        if run.branched_at:
            branches += 1
            name = f"Branch {branches}, from message {run.branched_at}"
        else:
            name = "One call" if run.pattern == "compare" else "Original"
        labels[run.id] = f"{name} ({run.state.lower()})"
    return labels


def branch_picker(transcript: Transcript) -> None:
    """Draws the list that switches to another branch, if the run has any."""
    labels = _branch_labels(transcript)
    if len(labels) < 2:
        return
    key = f"branch-{transcript.id}-{transcript.stop_reason}"  # the browser would keep the old label
    index = list(labels).index(transcript.id)
    chosen = st.selectbox("Branch", labels, index, labels.__getitem__, key=key, label_visibility="collapsed")
    if chosen != transcript.id:
        del st.session_state[key]
        st.query_params["run"] = chosen
        st.rerun()


def compare_picker(transcript: Transcript) -> None:
    """Draws the list of the run's other branches, and shows the chosen one beside it."""
    labels = _branch_labels(transcript)
    others = [run_id for run_id in labels if run_id != transcript.id]
    if not others:
        return
    key, hint = f"beside-{transcript.id}", "Another branch"
    if other := st.selectbox("Compare with", others, None, labels.__getitem__, key=key, placeholder=hint):
        with st.container(border=True):
            show_side_by_side(transcript, session.store().load(other), labels[transcript.id], labels[other])


def show_side_by_side(left: Transcript, right: Transcript, *titles: str) -> None:
    """Shows two runs in columns under their titles, from the first message that differs."""
    pairs = list(zip_longest(left.entries, right.entries))
    shared = 0
    for left_entry, right_entry in pairs:
        if not (left_entry and right_entry and left_entry.message == right_entry.message):
            break
        shared += 1
    rows = [[f"<strong>{escape(title)}</strong>" for title in titles]]
    rows += [[item_html(entry) if entry else "" for entry in pair] for pair in pairs[shared:]]
    rows.append([item_html(run.ending, last=True) if run.ending else "" for run in (left, right)])
    blocks = [f'<p class="notice">The first {shared} messages are the same.</p>'] if shared else []
    blocks += [f'<div class="beside"><div>{first}</div><div>{second}</div></div>' for first, second in rows]
    show_blocks(blocks, "side-by-side")
