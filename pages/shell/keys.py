"""Fields for API keys. A key is held for one provider and address, in the browser session only."""

import streamlit as st

from camel_core.log.model_choice import ModelChoice
from pages.shell import remembered, session
from pages.shell.notices import literal

Place = tuple[str, str]
_HELP = "Held for this address and this browser session only. An address typed here gets no other key."


def _had_a_key(place: Place) -> str:
    return f"keyed:{remembered.digest(place)}"


def key_field(field: str, label: str, place: Place) -> None:
    """All fields for one place show the same key."""
    # drafts.js passes a "secret" over. Each place has its own field, as a browser may send an old value back.
    field = f"secret {field} {remembered.digest(place)}"
    state, held = st.session_state, session.keys()
    typed = state.get(field, "")
    if typed != state.get(f"{field}:shown", ""):
        held[place] = typed.strip()
    elif typed.strip() != held.get(place, ""):
        typed = state[field] = held.get(place, "")
    state[f"{field}:shown"] = typed
    if place in held:
        remembered.put({_had_a_key(place): bool(held[place])})
    st.text_input(label, key=field, type="password", autocomplete="off", help=_HELP, persist_state="session")


def ask_for_keys(choices: list[ModelChoice], failure: str) -> None:
    """For those that a failure blames, and those that were typed in an earlier session."""
    # Every cure for a missing or rejected key has these words, or names its variable.
    is_blamed = "key under Model" in failure or "_API_KEY" in failure
    hosted = [choice for choice in choices if choice.provider != "local" and not session.is_shared()]
    for place, choice in {(choice.provider, choice.base_url): choice for choice in hosted}.items():
        if is_blamed or (remembered.recall(_had_a_key(place)) and not session.keys().get(place)):
            label = (
                f"The key for {choice.base_url or choice.name}. Keys are never stored, so enter it to go on."
            )
            key_field("asked for key", literal(label), place)
