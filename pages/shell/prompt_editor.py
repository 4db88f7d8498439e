"""Viewing the prompts, and overriding them for the next run."""

import streamlit as st

from camel_core.cast.prompts import Prompts, placeholders, stock_prompts
from pages.shell import remembered
from pages.shell.notices import literal, plain_errors


def overrides_of(page: str) -> dict[str, str]:
    return dict(remembered.recall(f"{page}:overrides", {}))


def keyed_overrides(page: str, overrides: dict[str, str]) -> dict[str, dict[str, str]]:
    """As `Form.keyed`."""
    overrides_of(page)
    return {f"{page}:overrides": overrides}


def edit_prompts(page: str, folders: tuple[str, ...]) -> None:
    overrides, stock = overrides_of(page), stock_prompts()
    folders += "corrections", "common"
    names = [name for folder in folders for name in stock if name.startswith(f"{folder}/")]
    name = st.selectbox("Prompt", names, key=f"{page}:prompt")
    # The key follows the text, so that a scenario or a reset shows at once.
    key = f"{page}:prompt:{name}:{remembered.digest(overrides.get(name))}"

    def keep() -> None:
        overrides[name] = st.session_state[key]
        if overrides[name].strip() in ("", stock[name]):
            del overrides[name]
        remembered.put(keyed_overrides(page, overrides))

    st.text_area("Its text", overrides.get(name, stock[name]), height=260, key=key, on_change=keep)
    listed = ", ".join(f"{{{word}}}" for word in sorted(placeholders(stock[name])))
    st.caption(literal(f"Placeholders: {listed or 'none'}"))
    if overrides:
        with plain_errors():
            Prompts(overrides)
        st.button(
            f"Reset the {len(overrides)} changed", on_click=remembered.put, args=(keyed_overrides(page, {}),)
        )
