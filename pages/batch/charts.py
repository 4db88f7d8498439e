"""Charts of a batch's figures, or of two batches' beside each other. Only counts go to the browser."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

import streamlit as st

from camel_core.log.wording import FLAGS, money
from camel_core.store.selection import KINDS_OF_DONE, Figures

MAX_BARS = 10
# Told apart in both themes, and without telling red from green.
COLOURS = ["#3b82c4", "#d9912b"]


def show_charts(batches: Mapping[str, Figures]) -> None:
    """Draws four bar charts, each with a colour for each named batch."""
    charts = {
        "Endings": {name: dict(figures.endings.most_common()) for name, figures in batches.items()},
        "Flags": {name: _flag_counts(figures) for name, figures in batches.items()},
        "Messages in a conversation": _binned({name: figures.lengths for name, figures in batches.items()}),
        "Tokens for a conversation": _binned({name: figures.tokens for name, figures in batches.items()}),
    }
    for column, (title, counts) in zip([*st.columns(2), *st.columns(2)], charts.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            _show_bar_chart(counts)


def _flag_counts(figures: Figures) -> dict[str, int]:
    flagged = {FLAGS[flag].capitalize(): count for flag, count in figures.flags.most_common()}
    return {"No flag": figures.count - figures.flagged, **flagged}


def _binned(batches: Mapping[str, Sequence[int]]) -> dict[str, dict[str, int]]:
    """Returns a histogram for each batch. They share their bins, of width 1, 2 or 5 times a power of ten."""
    all_values = [value for values in batches.values() for value in values]
    low, high = min(all_values), max(all_values)
    widths = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    width = next(width for width in widths if high // width - low // width < MAX_BARS)
    labels = {}
    for start in range(low // width * width, high + 1, width):
        labels[start] = f"{start:,}" if width == 1 else f"{start:,}–{start + width - 1:,}"
    histograms = {}
    for name, values in batches.items():
        counts = Counter(value // width * width for value in values)
        histograms[name] = {label: counts[start] for start, label in labels.items()}
    return histograms


def _show_bar_chart(counts: Mapping[str, Mapping[str, int]]) -> None:
    """Draws a bar chart of `counts[batch][label]`."""
    values = [
        {"batch": name, "label": label, "conversations": count}
        for name, by_label in counts.items()
        for label, count in by_label.items()
    ]
    legend = {"orient": "bottom", "title": None} if len(counts) > 1 else None
    encoding = {
        "y": {"field": "label", "type": "nominal", "sort": None, "title": None, "axis": {"labelLimit": 170}},
        "x": {"field": "conversations", "type": "quantitative", "axis": {"tickMinStep": 1, "format": ",d"}},
        "yOffset": {"field": "batch", "sort": None},
        "color": {"field": "batch", "scale": {"domain": list(counts), "range": COLOURS}, "legend": legend},
        "tooltip": [{"field": "label"}, {"field": "conversations", "type": "quantitative"}],
    }
    bars = len({value["label"] for value in values}) * len(counts)
    height = 70 + 24 * bars + (40 if legend else 0)
    st.vega_lite_chart(values, {"mark": "bar", "encoding": encoding}, height=height)


def show_comparison(batches: Mapping[str, Figures], settings: Sequence[str]) -> None:
    """Draws a table with a column of measures for each named batch."""
    table = {}
    for (name, figures), setting in zip(batches.items(), settings, strict=True):
        count = figures.count or 1
        measures = {
            "Settings": setting,
            "Conversations": f"{figures.count:,}",
            **{ending: f"{figures.endings[ending] / count:.0%}" for ending in KINDS_OF_DONE.values()},
            "Flagged": f"{figures.flagged / count:.0%}",
            "Mean messages": f"{fmean(figures.lengths or [0]):.1f}",
            "Mean tokens": f"{fmean(figures.tokens or [0]):,.0f}",
            "Cost": money(figures.cost) if figures.cost else "none known",
        }
        table["Measure"], table[name] = list(measures), list(measures.values())
    st.dataframe(table)
