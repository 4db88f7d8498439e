"""A batch's conversations: filtered, listed, charted, and compared with another batch's."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from camel_core.errors import DamagedRecord
from camel_core.log.specs import Spec
from camel_core.log.wording import ENDINGS, FLAGS
from camel_core.store.batches import Batch, descriptive_cells
from camel_core.store.selection import KINDS_OF_DONE, Figures, Selection, counterpart, roles_in
from camel_core.store.summaries import Summary
from camel_core.text import plural, shorten
from pages.batch.charts import show_charts, show_comparison
from pages.batch.export import show_export
from pages.batch.listing import batch_title, other_batches
from pages.batch.report import show_report
from pages.run.branches import show_side_by_side
from pages.shell.form import Form
from pages.shell.list_rows import run_row

PAGE_SIZE = 10
MOST_ROWS_TO_COMPARE = 500
_ENDINGS = KINDS_OF_DONE | {str(reason): name for reason, name in ENDINGS.items() if reason != "done"}
_FLAG_CHOICES = {"none": "No flag at all", **{str(flag): words.capitalize() for flag, words in FLAGS.items()}}


def explore(batch: Batch, make_spec: Callable[[], Spec]) -> None:
    """Draws the filters and the tabs under a batch. Only the open tab's content is made."""
    form = Form(f"explorer:{batch.id}", {"text": "", "reasons": [], "page": 1, "merged": []})
    selection = _filter_fields(batch, form)
    figures = selection.figures()
    st.caption(f"{figures.count:,} of {plural(batch.size, 'conversation')}")
    parts: dict[str, Callable[[], None]] = {
        "Conversations": lambda: _show_conversations(selection, figures.count, form),
        "Report": lambda: show_report(batch, make_spec),
        "Charts": lambda: show_charts({"": figures}),
        "Compare": lambda: _compare_with_batch(selection, figures),
        "Export": lambda: show_export(selection, form),
    }
    first = "Report" if len(batch.experiment.arms) > 1 else None
    tabs = st.tabs(list(parts), default=first, key=form.key("tab"), on_change="rerun")
    for tab, show in zip(tabs, parts.values(), strict=True):
        if not tab.open:
            continue
        with tab:
            if figures.count:
                show()
            elif selection == Selection(batch):
                st.info("Nothing has begun yet.")
            else:
                st.info("No conversation matches.")


def _filter_fields(batch: Batch, form: Form) -> Selection:
    """Draws the filters, and returns the conversations that they let through."""
    columns = st.columns(3)
    with columns[0]:
        role = form.field(st.selectbox, "role", "Role", roles_in(batch), index=None, placeholder="Any")
    with columns[1]:
        reasons = form.multiselect("reasons", "Ending", _ENDINGS, format_func=_ENDINGS.get, placeholder="Any")
    with columns[2]:
        flag = form.select("flag", "Flag", _FLAG_CHOICES, index=None, placeholder="Any")
    hint = "A task, or anything that was said"
    text = form.text("text", "Search", placeholder=hint, label_visibility="collapsed")
    return Selection(
        batch,
        role=role or "",
        stop_reasons=tuple(reasons),
        flag=flag if flag in FLAGS else "",
        unflagged=flag == "none",
        text=text,
    )


def _show_conversations(selection: Selection, count: int, form: Form) -> None:
    """Lists one page of the selected conversations."""
    pages = math.ceil(count / PAGE_SIZE)
    page = min(st.session_state.get(form.key("page"), 1), pages)
    for run in selection.summaries(PAGE_SIZE, (page - 1) * PAGE_SIZE):
        flags = [words for flag, words in FLAGS.items() if flag in run.flags.split()]
        run_row(run, [*_row_facts(selection.batch, run), *flags])
    if pages > 1:
        form.fill({"page": page})
        form.number("page", f"Page, of {pages:,}", 1, pages, width=180)


def _row_facts(batch: Batch, run: Summary) -> list[str]:
    """Lists a conversation's row, set-up, repeat and score, and the sheet's own cells for it."""
    experiment, place = batch.experiment, batch.place(run.batch_row or 1)
    facts = [f"row {place.row + 1}"]
    if len(experiment.arms) > 1:
        facts.append(experiment.arms[place.arm].name)
    if experiment.repeats > 1:
        facts.append(f"repeat {place.repeat + 1}")
    if run.score is not None:
        facts.append(f"score {run.score:.0%}")
    with suppress(DamagedRecord):
        cells = descriptive_cells(batch.row(run.batch_row or 1))
        facts += [shorten(f"{heading}: {text}", 60) for heading, text in cells.items()]
    return facts


def _compare_with_batch(selection: Selection, figures: Figures) -> None:
    """Shows the selection's figures beside those of another batch under the same filters."""
    others = other_batches(selection.batch)
    st.caption("To try another model or style, set it in the sidebar, and start on the same rows.")
    if not others:
        return
    other = others[st.selectbox("Compare with", others, format_func=lambda key: batch_title(others[key]))]
    both = {"This batch": figures, "The other": replace(selection, batch=other).figures()}
    show_comparison(both, [selection.batch.settings, other.settings])
    show_charts(both)
    _compare_one_row(selection.summaries(MOST_ROWS_TO_COMPARE), selection.batch, other)
    if figures.count > MOST_ROWS_TO_COMPARE:
        st.caption(f"The first {MOST_ROWS_TO_COMPARE} are offered. To find another, use the filters above.")


def _compare_one_row(runs: Sequence[Summary], batch: Batch, other: Batch) -> None:
    """Shows a chosen conversation beside the other batch's with the same roles and task."""
    by_id = {run.id: run for run in runs}
    chosen = st.selectbox(
        "Read side by side",
        by_id,
        index=None,
        format_func=lambda key: f"{batch.row_title(by_id[key].batch_row or 1)}: {by_id[key].cast_list}",
        placeholder="Choose a row",
    )
    if not chosen:
        return
    if twin := counterpart(by_id[chosen], other):
        show_side_by_side(batch.store.load(chosen), batch.store.load(twin.id), batch.settings, other.settings)
    else:
        st.info("The other batch has no conversation with these roles and this task.")
