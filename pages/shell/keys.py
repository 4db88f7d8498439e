"""Fields for API keys. A key is held for one provider and address, in the browser session only."""

import streamlit as st

from camel_core.log.model_choice import ModelChoice
from pages.shell import remembered, session, sign_in
from pages.shell.notices import literal

# A provider and a server's address.
Endpoint = tuple[str, str]
_HELP = "Held for this address and this browser session only. An address typed here gets no other key."


def _had_key_flag(endpoint: Endpoint) -> str:
    """Returns the name of the stored flag that says a key was once typed for this endpoint."""
    return f"keyed:{remembered.digest(endpoint)}"


def key_field(field: str, label: str, endpoint: Endpoint) -> None:
    """Draws a password field for an endpoint's API key. All fields for one endpoint show the same key."""
    # drafts.js skips "secret" fields. One per endpoint, as a browser may send an old value back.
    field = f"secret {field} {remembered.digest(endpoint)}"
    state, keys = st.session_state, session.keys()
    typed = state.get(field, "")
    if typed != state.get(f"{field}:shown", ""):  # it was edited here
        keys[endpoint] = typed.strip()
    elif typed.strip() != keys.get(endpoint, ""):  # it was edited in another field
        typed = state[field] = keys.get(endpoint, "")
    state[f"{field}:shown"] = typed
    if endpoint in keys:
        remembered.put({_had_key_flag(endpoint): bool(keys[endpoint])})
    st.text_input(label, key=field, type="password", autocomplete="off", help=_HELP, persist_state="session")


def ask_for_keys(choices: list[ModelChoice], failure: str = "") -> None:
    """Draws a field for each API key that caused the `failure`, or was lost with an earlier session."""
    if sign_in.is_shared():
        return
    # Each of our messages about a missing or rejected key has these words, or names its variable.
    is_blamed = "key under Model" in failure or "_API_KEY" in failure
    hosted = {(choice.provider, choice.base_url): choice for choice in choices if choice.provider != "local"}
    for endpoint, choice in hosted.items():
        is_lost = remembered.recall(_had_key_flag(endpoint)) and not session.keys().get(endpoint)
        if is_blamed or is_lost:
            server = choice.base_url or choice.name
            label = f"The key for {server}. Keys are never stored, so enter it to go on."
            key_field("asked for key", literal(label), endpoint)
