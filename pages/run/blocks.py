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


def draw(data: dict[str, Any], key: str) -> Any:
    """`data` is what transcript.js takes. The result's `message` is the one whose button was pressed."""
    return _component()(data=data, key=key, on_message_change=lambda: None, on_behind_change=lambda: None)


def show_blocks(blocks: list[str], key: str) -> None:
    draw({"blocks": blocks}, key)
