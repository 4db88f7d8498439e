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
    # The "secret" prefix stops drafts.js from saving the text.
    # Each endpoint gets its own widget, as a browser may send an old value back.
    field = f"secret {field} {remembered.digest(endpoint)}"
    state, api_keys = st.session_state, session.keys()
    typed, last_shown = state.get(field, ""), state.get(f"{field}:shown", "")
    if typed != last_shown:  # it was edited here
        api_keys[endpoint] = typed.strip()
    elif typed.strip() != api_keys.get(endpoint, ""):  # it was edited in another field
        typed = state[field] = api_keys.get(endpoint, "")
    state[f"{field}:shown"] = typed
    if endpoint in api_keys:
        remembered.put({_had_key_flag(endpoint): bool(api_keys[endpoint])})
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
