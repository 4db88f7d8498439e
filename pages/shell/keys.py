"""Fields for API keys. A key is held for one provider and address, in the browser session only."""

import streamlit as st

from camel_core.log.model_choice import ModelChoice
from pages.shell import remembered, session, sign_in
from pages.shell.notices import literal

# A provider and a server's address.
Place = tuple[str, str]
_HELP = "Held for this address and this browser session only. An address typed here gets no other key."


def _had_a_key_flag(place: Place) -> str:
    """Returns the name under which it is remembered that a key was once typed for this place."""
    return f"keyed:{remembered.digest(place)}"


def key_field(field: str, label: str, place: Place) -> None:
    """Draws a password field for a place's API key. All fields for one place show the same key."""
    # drafts.js skips "secret" fields. Each place has its own, as a browser may send an old value back.
    field = f"secret {field} {remembered.digest(place)}"
    state, keys = st.session_state, session.keys()
    typed = state.get(field, "")
    if typed != state.get(f"{field}:shown", ""):  # it was edited here
        keys[place] = typed.strip()
    elif typed.strip() != keys.get(place, ""):  # it was edited in another field
        typed = state[field] = keys.get(place, "")
    state[f"{field}:shown"] = typed
    if place in keys:
        remembered.put({_had_a_key_flag(place): bool(keys[place])})
    st.text_input(label, key=field, type="password", autocomplete="off", help=_HELP, persist_state="session")


def ask_for_keys(choices: list[ModelChoice], failure: str = "") -> None:
    """Draws a field for each key that a failure blames, or that was typed in an earlier session."""
    if sign_in.is_shared():
        return
    # Each of our messages about a missing or rejected key has these words, or names its variable.
    is_blamed = "key under Model" in failure or "_API_KEY" in failure
    hosted = {(choice.provider, choice.base_url): choice for choice in choices if choice.provider != "local"}
    for place, choice in hosted.items():
        is_lost = remembered.recall(_had_a_key_flag(place)) and not session.keys().get(place)
        if is_blamed or is_lost:
            server = choice.base_url or choice.name
            label = f"The key for {server}. Keys are never stored, so enter it to go on."
            key_field("asked for key", literal(label), place)
