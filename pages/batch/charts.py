"""Charts of a batch's figures, or of two batches' beside each other. Only counts go to the browser."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

import streamlit as st

from camel_core.log.wording import FLAGS, money
from camel_core.store.selection import KINDS_OF_DONE, Figures

MOST_BARS = 10
# Told apart in both themes, and without telling red from green.
COLOURS = ["#3b82c4", "#d9912b"]


def show_charts(batches: Mapping[str, Figures]) -> None:
    endings = {name: dict(of.endings.most_common()) for name, of in batches.items()}
    flags = {
        name: {
            "No flag": of.count - of.flagged,
            **{FLAGS[key].capitalize(): n for key, n in of.flags.most_common()},
        }
        for name, of in batches.items()
    }
    charts = {
        "Endings": endings,
        "Flags": flags,
        "Messages in a conversation": _binned({name: of.lengths for name, of in batches.items()}),
        "Tokens for a conversation": _binned({name: of.tokens for name, of in batches.items()}),
    }
    for column, (title, counts) in zip([*st.columns(2), *st.columns(2)], charts.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            _bars(counts)


def _binned(values: Mapping[str, Sequence[int]]) -> dict[str, dict[str, int]]:
    """On one scale with round steps."""
    every = [value for some in values.values() for value in some]
    low, high = min(every), max(every)
    steps = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    step = next(step for step in steps if high // step - low // step < MOST_BARS)

    def counted(some: Sequence[int]) -> dict[str, int]:
        counts = Counter(value // step * step for value in some)
        starts = range(low // step * step, high + 1, step)
        return {f"{at:,}" if step == 1 else f"{at:,}–{at + step - 1:,}": counts[at] for at in starts}

    return {name: counted(some) for name, some in values.items()}


def _bars(counts: Mapping[str, Mapping[str, int]]) -> None:
    values = [
        {"batch": name, "label": label, "conversations": count}
        for name, some in counts.items()
        for label, count in some.items()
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
    height = 70 + 24 * bars + 40 * (len(counts) > 1)
    st.vega_lite_chart(values, {"mark": "bar", "encoding": encoding}, height=height)


def show_comparison(batches: Mapping[str, Figures], settings: Sequence[str]) -> None:
    def column(figures: Figures, setting: str) -> list[str]:
        count = figures.count or 1
        return [
            setting,
            f"{figures.count:,}",
            *(f"{figures.endings[name] / count:.0%}" for name in KINDS_OF_DONE.values()),
            f"{figures.flagged / count:.0%}",
            f"{fmean(figures.lengths or [0]):.1f}",
            f"{fmean(figures.tokens or [0]):,.0f}",
            money(figures.cost) if figures.cost else "none known",
        ]

    measures = [
        "Settings",
        "Conversations",
        *KINDS_OF_DONE.values(),
        "Flagged",
        "Mean messages",
        "Mean tokens",
        "Cost",
    ]
    columns = {
        name: column(of, setting) for (name, of), setting in zip(batches.items(), settings, strict=True)
    }
    st.dataframe({"Measure": measures, **columns})
