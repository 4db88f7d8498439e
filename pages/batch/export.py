"""Making a dataset of a batch, or of several."""

import io
from dataclasses import replace
from typing import TYPE_CHECKING

import streamlit as st

from camel_core.batches.datasets.formats import FORMATS
from camel_core.store.batches import stored_batches
from camel_core.store.outcomes import outcomes_of
from camel_core.store.selection import Figures, Selection
from camel_core.text import plural
from pages.batch.listing import facts
from pages.shell import session
from pages.shell.form import Form
from pages.shell.notices import download, literal, plain_errors, with_files_box

if TYPE_CHECKING:
    from camel_core.batches.datasets.dataset import Dataset

_SHAPE = {"format": "chat", "dedupe": False, "plain": False, "own_columns": True, "split": False, "share": 20}
_READY = "datasets:ready"


def show_export(selection: Selection, figures: Figures, form: Form) -> None:
    from camel_core.batches.datasets.exports import left_out, why_empty, write_dataset

    dataset = _fields(selection, form)
    count = plural(sum(one.figures().count for one in dataset.selections), "conversation")
    st.caption(f"From the {count} that the filters let through. {left_out(dataset)}")
    if why := why_empty(dataset):
        st.info(f"There is nothing to export. {why}")
    suffix, stem = FORMATS[dataset.format_name].suffix, f"{selection.batch.id}-{dataset.format_name}"

    def whole() -> io.BytesIO:
        write_dataset(dataset, file := io.BytesIO(), suffix)
        return file

    is_prepared = dataset.dedupe or dataset.split or dataset.selections[1:] or dataset.selections[0].min_score
    if why or not is_prepared:
        download(
            "Download", whole, stem + suffix, type="primary", icon=":material/download:", disabled=bool(why)
        )
    else:
        with plain_errors():
            _prepare(dataset, stem)


def _fields(selection: Selection, form: Form) -> "Dataset":
    from camel_core.batches.datasets.dataset import Dataset

    shape = Form("export", _SHAPE, lasting=True)  # the same for every batch
    others = {one.id: one for one in stored_batches(session.store()) if one.id != selection.batch.id}
    form.fill({"merged": [key for key in form.held("merged") if key in others]})
    left, right = st.columns(2, gap="medium")
    with left:
        name = shape.select("format", "Format", {key: one.title for key, one in FORMATS.items()})
        titles = {key: f"{one.name} · {facts(one)}" for key, one in others.items()}
        merged = form.field(
            st.multiselect,
            "merged",
            "Merge with",
            titles,
            format_func=titles.get,
            placeholder="No other batch",
        )
        least = form.number("min_score", "Lowest score, in percent", 0, 100, step=10, placeholder="Any")
    with right:
        dedupe = shape.toggle("dedupe", "Drop near-duplicates")
        has_labels = name not in ("alpaca", "camel", "records")
        plain = has_labels and shape.toggle("plain", "Leave out labels such as “Solution:”")
        own_columns = FORMATS[name].takes_metadata and shape.toggle(
            "own_columns", "Keep the sheet's own columns"
        )
        with_files = (
            name == "records"
            and bool(selection.batch.stored_spec.files)
            and with_files_box(selection.batch.id)
        )
        is_split = shape.toggle(
            "split", "Split into a train and a test set", help="No task is on both sides."
        )
        share = shape.number("share", "Test set, in percent", 1, 99, step=5) / 100 if is_split else 0
    batches = [selection.batch, *map(others.__getitem__, merged)]
    selections = [replace(selection, batch=one, min_score=least and least / 100) for one in batches]
    return Dataset(selections, name, dedupe, share, plain, own_columns, with_files)


def _prepare(dataset: "Dataset", stem: str) -> None:
    """Before the download, so that the person sees how much is left."""
    from camel_core.batches.datasets.exports import what_went, write_folder

    # The conversations are part of it, as they may go on or be judged meanwhile.
    parts = [(vars(one) | {"batch": one.batch.id}, outcomes_of(one.batch)) for one in dataset.selections]
    recipe = hash(repr([parts, replace(dataset, selections=())]))
    made_from, data, lines = st.session_state.get(_READY, (None, b"", []))
    if made_from != recipe:
        if not st.button("Make the dataset", type="primary", icon=":material/inventory_2:"):
            return
        with st.spinner("Making the dataset"):
            written = write_folder(dataset, file := io.BytesIO())
        count = f"The dataset holds {plural(written.conversations, 'conversation')}."
        st.session_state[_READY] = (
            recipe,
            file.getvalue(),
            [*written.damaged, count, *what_went(dataset, written)],
        )
        st.rerun()
    st.success(literal(" ".join(lines)))
    download(
        "Download it, with its card",
        data,
        f"{stem}.zip",
        "application/zip",
        type="primary",
        icon=":material/download:",
    )
