"""Shows blocks of transcript HTML. `st.markdown` would change the text and load remote images."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from camel_core.exchange.bubbles import stylesheet


@cache
def _component() -> Callable[..., Any]:
    script = Path(__file__).with_name("transcript.js").read_text(encoding="utf-8")
    return st.components.v2.component(
        "transcript", html='<div class="transcript"></div>', css=stylesheet(), js=script
    )


def show_blocks(blocks: list[str], key: str, *, start: int = 0, live: bool = False, version: int = 0) -> Any:
    """The browser keeps the first `start` blocks that it has.

    The result's `message` is the number of one whose button was pressed, and `behind` is set if
    the browser lacks blocks that it was told to keep.
    """
    data = {"start": start, "blocks": blocks, "live": live, "version": version}
    return _component()(data=data, key=key, on_message_change=lambda: None, on_behind_change=lambda: None)
