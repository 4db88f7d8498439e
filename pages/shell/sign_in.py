"""Who is at this browser. On loopback it is the computer's owner; anywhere else, people sign in."""

from typing import NoReturn

import streamlit as st

from pages.shell import access
from pages.shell.notices import literal


def _has_sign_in() -> bool:
    return st.secrets.load_if_toml_exists() and "server_metadata_url" in st.secrets.get("auth", {})


def refuse_to_start_unprotected() -> None:
    if access.listens_to_others(st.get_option("server.address")) and (
        why := access.missing_protection(_has_sign_in())
    ):
        raise SystemExit(why)


def is_shared() -> bool:
    client = st.context.ip_address
    return (
        access.listens_to_others(st.get_option("server.address"))
        or access.came_through_a_proxy(st.context.headers)
        or (isinstance(client, str) and not access.is_loopback(client))
    )


def _visitor() -> str | None:
    email = str(st.user.get("email") or "").lower()
    return (
        email
        if st.user.get("is_logged_in") and access.is_allowed(email, st.user.get("email_verified"))
        else None
    )


def owner() -> str:
    """Whose runs this session sees. It stops the script for a visitor who may not come in."""
    if not is_shared():
        return ""
    if why := access.missing_protection(_has_sign_in()):
        st.error(literal(why))
        st.stop()
    if visitor := _visitor():
        return visitor
    return _turn_away()


def _turn_away() -> NoReturn:
    st.title("🐫 CAMEL Studio")
    if st.user.get("is_logged_in"):
        st.error(
            literal(
                f"{st.user.get('email') or 'This account'} is not on this app's list. "
                "Ask its host to add you."
            )
        )
        st.button("Sign out", on_click=st.logout)
    else:
        st.button("Sign in", type="primary", on_click=st.login)
    st.stop()


def show_account(visitor: str) -> None:
    st.sidebar.caption(literal(f"Signed in as {visitor}"))
    st.sidebar.button("Sign out", on_click=st.logout)
