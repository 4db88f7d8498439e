"""Making a dataset of a batch, or of several."""

import io
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from camel_core.batches.datasets.formats import FORMATS
from camel_core.store.outcomes import outcomes_of
from camel_core.store.selection import Selection
from camel_core.text import plural
from pages.batch.listing import batch_title, other_batches
from pages.shell.form import Form
from pages.shell.notices import download, include_files_checkbox, literal, plain_errors

if TYPE_CHECKING:
    from camel_core.batches.datasets.dataset import Dataset

_SHAPE = {"format": "chat", "dedupe": False, "plain": False, "own_columns": True, "split": False, "share": 20}
_READY = "datasets:ready"
_download = partial(download, type="primary", icon=":material/download:")


def show_export(selection: Selection, form: Form) -> None:
    """Draws the options of a dataset, and the button that downloads it."""
    from camel_core.batches.datasets.exports import left_out, why_empty, write_dataset

    dataset = _dataset_fields(selection, form)
    count = plural(sum(part.figures().count for part in dataset.selections), "conversation")
    st.caption(f"From the {count} that the filters let through. {left_out(dataset)}")
    if problem := why_empty(dataset):
        st.info(f"There is nothing to export. {problem}")
    suffix, stem = FORMATS[dataset.format_name].suffix, f"{selection.batch.id}-{dataset.format_name}"

    def write() -> io.BytesIO:
        file = io.BytesIO()
        write_dataset(dataset, file, suffix)
        return file

    is_merged = len(dataset.selections) > 1
    # These come as a zip with a dataset card, which takes a while to make.
    needs_a_card = dataset.dedupe or dataset.split or is_merged or dataset.selections[0].min_score
    if needs_a_card and not problem:
        with plain_errors():
            _make_then_download(dataset, stem)
    else:
        _download("Download", write, stem + suffix, disabled=bool(problem))


def _dataset_fields(selection: Selection, form: Form) -> "Dataset":
    """Draws the options, and returns the dataset that they describe."""
    from camel_core.batches.datasets.dataset import Dataset

    options = Form("export", _SHAPE, persistent=True)  # the same for every batch
    others = other_batches(selection.batch)
    form.keep_only("merged", others)
    left, right = st.columns(2, gap="medium")
    with left:
        name = options.select("format", "Format", {key: kind.title for key, kind in FORMATS.items()})
        titles = {key: batch_title(batch) for key, batch in others.items()}
        merged = form.multiselect(
            "merged", "Merge with", titles, format_func=titles.get, placeholder="No other batch"
        )
        percent = form.number("min_score", "Lowest score, in percent", 0, 100, step=10, placeholder="Any")
    with right:
        dedupe = options.toggle("dedupe", "Drop near-duplicates")
        plain = own_columns = with_files = False
        if name not in ("alpaca", "camel", "records"):
            plain = options.toggle("plain", "Leave out labels such as “Solution:”")
        if FORMATS[name].takes_metadata:
            own_columns = options.toggle("own_columns", "Keep the sheet's own columns")
        if name == "records" and selection.batch.stored_spec.files:
            with_files = include_files_checkbox(selection.batch.id)
        test_share = 0
        if options.toggle("split", "Split into a train and a test set", help="No task is on both sides."):
            test_share = options.number("share", "Test set, in percent", 1, 99, step=5) / 100
    min_score = None if percent is None else percent / 100
    batches = [selection.batch, *(others[key] for key in merged)]
    selections = [replace(selection, batch=batch, min_score=min_score) for batch in batches]
    return Dataset(selections, name, dedupe, test_share, plain, own_columns, with_files)


def _make_then_download(dataset: "Dataset", stem: str) -> None:
    """Makes the dataset on a click, says how much it holds, and only then offers the download."""
    from camel_core.batches.datasets.exports import filter_notes, write_folder

    # The outcomes are in the fingerprint, since a conversation may be resumed or judged meanwhile.
    parts = [(vars(part) | {"batch": part.batch.id}, outcomes_of(part.batch)) for part in dataset.selections]
    export_options = replace(dataset, selections=())
    fingerprint = hash(repr([parts, export_options]))
    last_fingerprint, data, lines = st.session_state.get(_READY, (None, b"", []))
    if last_fingerprint == fingerprint:
        st.success(literal(" ".join(lines)))
        _download("Download it, with its card", data, f"{stem}.zip", "application/zip")
    elif st.button("Make the dataset", type="primary", icon=":material/inventory_2:"):
        file = io.BytesIO()
        with st.spinner("Making the dataset"):
            written = write_folder(dataset, file)
        count = f"The dataset holds {plural(written.conversations, 'conversation')}."
        lines = [*written.damaged, count, *filter_notes(dataset, written)]
        st.session_state[_READY] = fingerprint, file.getvalue(), lines
        st.rerun()
