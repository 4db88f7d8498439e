"""Whether the app is shared with other people, and who may come in."""

import ipaddress
from collections.abc import Mapping

from camel_core.settings import list_setting, setting

_PROXY_HEADERS = {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"}


def is_loopback(address: str | None) -> bool:
    try:
        return ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return address == "localhost"


def listens_to_others(address: str | None) -> bool:
    return setting("CAMEL_SHARED").lower() not in ("", "0", "false", "no") or not is_loopback(address)


def came_through_a_proxy(headers: Mapping[str, str]) -> bool:
    return bool(_PROXY_HEADERS & {name.lower() for name in headers})


def missing_protection(has_sign_in: bool) -> str:
    """Why the app must not serve other people yet; empty if it may."""
    needs = {
        "an [auth] section in .streamlit/secrets.toml": has_sign_in,
        "CAMEL_ALLOWED_USERS": list_setting("CAMEL_ALLOWED_USERS"),
        "CAMEL_MODEL": setting("CAMEL_MODEL"),
    }
    missing = ", ".join(name for name, given in needs.items() if not given)
    return missing and (
        "CAMEL Studio will not serve beyond this computer, or behind a proxy, without sign-in. "
        f"Set up {missing}, as docs/sharing.md shows."
    )


def is_allowed(email: str, verified: object) -> bool:
    """An entry is an address, or "@domain" for everyone there. Some providers send no `verified`."""
    allowed = {entry.lower() for entry in list_setting("CAMEL_ALLOWED_USERS")}
    name, _, domain = email.lower().rpartition("@")
    return bool(name and verified in (True, "true", None) and allowed & {f"{name}@{domain}", f"@{domain}"})
