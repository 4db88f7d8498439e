"""Who is at this browser. On loopback it is the computer's owner; anywhere else, people sign in."""

from typing import NoReturn

import streamlit as st

from camel_core.errors import StoreError
from pages.shell import access
from pages.shell.notices import literal

# Every sign-in that has been given a page since the app started, by its cookie.
admitted: dict[str, access.SignIn] = {}


def app_path(name: str) -> str:
    """Returns the URL path of a page or a route, under the app's path prefix."""
    return "/" + "/".join(filter(None, [*st.get_option("server.baseUrlPath").split("/"), name]))


def cookie_secret() -> str:
    return str(st.secrets["auth"].get("cookie_secret", ""))


def _has_sign_in() -> bool:
    return st.secrets.load_if_toml_exists() and "server_metadata_url" in st.secrets.get("auth", {})


def refuse_to_start_unprotected() -> None:
    """Exits if the app is set up for other people, but their sign-in is not."""
    if not access.is_set_up_for_others(st.get_option("server.address")):
        return
    if problem := access.missing_protection(_has_sign_in()):
        raise SystemExit(problem)


def is_shared() -> bool:
    """Tells whether this session may be someone's other than the computer's owner."""
    client = st.context.ip_address
    return (
        access.is_set_up_for_others(st.get_option("server.address"))
        or access.comes_from_elsewhere(st.context.headers)
        or (isinstance(client, str) and not access.is_loopback(client))
    )


def current() -> access.SignIn | None:
    """Returns this session's sign-in, even an ended one, or None unless it is allowed and verified."""
    email = str(st.user.get("email") or "").lower()
    if not (st.user.get("is_logged_in") and access.is_allowed(email) and access.is_verified(st.user)):
        return None
    return access.SignIn(email, access.signed_in_at(st.context.cookies, cookie_secret()))


def owner() -> str:
    """Returns whose runs this session sees, or stops the script for a visitor who may not come in."""
    if not is_shared():
        return ""
    if problem := access.missing_protection(_has_sign_in()):
        st.error(literal(problem))
        st.stop()
    visitor = current()
    if not visitor or visitor.has_ended:
        _show_sign_in_page(is_stranger=bool(st.user.get("is_logged_in")) and not visitor)
    admitted.setdefault(access.identity_in(st.context.cookies), visitor)
    return visitor.email


def _show_sign_in_page(is_stranger: bool) -> NoReturn:
    """Shows the sign-in page and stops the script. A stranger has signed in, but is not allowed."""
    st.title("🐫 CAMEL Studio")
    if is_stranger:
        account = str(st.user.get("email") or "This account")
        why = f"{account} is not on this app's list. Ask its host to add you."
        if access.is_allowed(account):
            why = (
                f"Your provider does not say that {account} is verified. Verify it there, and sign in again. "
                "With Microsoft Entra, this app's host has to turn on the claim xms_edov."
            )
        st.error(literal(why))
        # The address may be unverified, so its real owner stays signed in.
        st.button("Sign out", on_click=st.logout)
    else:
        st.button("Sign in", type="primary", on_click=st.login)
    st.stop()


def show_account(visitor: str) -> None:
    st.sidebar.caption(literal(f"Signed in as {visitor}"))
    st.sidebar.button("Sign out", on_click=_sign_out, args=(visitor,))


def _sign_out(visitor: str) -> None:
    try:
        access.end_sign_ins(visitor)
    except StoreError as error:
        st.error(literal(f"You are still signed in. {error}"))
    else:
        st.logout()
