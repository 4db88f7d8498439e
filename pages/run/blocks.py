"""Shows blocks of transcript HTML. `st.markdown` would change the text and load remote images."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from camel_core.exchange.bubbles import stylesheet

_FRAME = (
    '<div class="run"><aside aria-label="What the run makes" hidden></aside>'
    '<div class="transcript" id="conversation"></div></div>'
)


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


@cache
def _component() -> Callable[..., Any]:
    css, script = stylesheet() + _read("panel.css"), _read("panel.js") + _read("transcript.js")
    return st.components.v2.component("transcript", html=_FRAME, css=css, js=script)


def draw(data: dict[str, Any], key: str) -> Any:
    """Draws `data` with transcript.js. The result's `message` is the number of a clicked message.

    The script's two events, "message" and "behind", only rerun the page, so their callbacks are empty.
    """
    # In a list, since Streamlit would load pandas to look for tables in a dict.
    return _component()(data=[data], key=key, on_message_change=lambda: None, on_behind_change=lambda: None)


def show_blocks(blocks: list[str], key: str) -> None:
    draw({"blocks": blocks}, key)
