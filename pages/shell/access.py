"""Whether the app is shared with other people, and who may come in."""

import hmac
import ipaddress
import time
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, urlsplit

from camel_core.settings import list_setting, setting

if TYPE_CHECKING:
    from camel_core.store.saved import SavedItems

# Streamlit's cookie, which says who signed in, and ours, which says when.
IDENTITY, STAMP = "_streamlit_user", "camel_signed_in"
_LONGEST_LINK = 2000
_PROXY_HEADERS = {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"}


def is_loopback(address: str | None) -> bool:
    try:
        return ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return address == "localhost"


def is_set_up_for_others(address: str | None) -> bool:
    """Tells whether sign-in is required, by the settings or by the `address` that the server listens on."""
    is_declared = setting("CAMEL_SHARED").lower() not in ("", "0", "false", "no")
    return is_declared or bool(list_setting("CAMEL_ALLOWED_USERS")) or not is_loopback(address)


def comes_from_elsewhere(headers: Mapping[str, str]) -> bool:
    """Tells whether a request came through a proxy or from another site, by its headers and Origin."""
    named = {name.lower(): value for name, value in headers.items()}
    host = named.get("host", "localhost")
    try:
        origin = urlsplit(named.get("origin", f"//{host}"))
    except ValueError:
        return True
    return bool(_PROXY_HEADERS & named.keys()) or origin.netloc != host or not is_loopback(origin.hostname)


def missing_protection(has_sign_in: bool) -> str:
    """Returns why the app must not serve other people yet, or "" if it may."""
    required = {
        "an [auth] section in .streamlit/secrets.toml": has_sign_in,
        "CAMEL_ALLOWED_USERS": list_setting("CAMEL_ALLOWED_USERS"),
        "CAMEL_MODEL": setting("CAMEL_MODEL"),
    }
    missing = [name for name, value in required.items() if not value]
    if not missing:
        return ""
    return (
        "CAMEL Studio will not serve beyond this computer, or behind a proxy, without sign-in. "
        f"Set up {', '.join(missing)}, as docs/sharing.md shows."
    )


def is_allowed(email: str) -> bool:
    """Tells whether an email address is on the list, by itself or by "@domain"."""
    allowed = {entry.lower() for entry in list_setting("CAMEL_ALLOWED_USERS")}
    name, _, domain = email.lower().rpartition("@")
    return bool(name and allowed & {f"{name}@{domain}", f"@{domain}"})


def is_verified(claims: Mapping[str, Any]) -> bool:
    """Tells whether the provider has verified the email address. Microsoft Entra says so in `xms_edov`."""
    return claims.get("email_verified", claims.get("xms_edov")) in (True, "true", "1")


class SignIn(NamedTuple):
    """Who signed in, and when."""

    email: str
    at: float

    @property
    def has_ended(self) -> bool:
        """Tells whether the person has signed out since, in any browser."""
        signed_out = _sign_outs(self.email).items().get("last")
        return signed_out is not None and self.at <= float(signed_out)


def end_sign_ins(email: str) -> None:
    """Signs a person out in all their browsers."""
    _sign_outs(email).put("last", repr(time.time()))


def _sign_outs(email: str) -> "SavedItems":
    # The server imports this module before it listens, and the store takes a while to load.
    from camel_core.store.runs import Store
    from camel_core.store.saved import SavedItems

    return SavedItems(Store(owner=email), "sign-out")


def identity_in(cookies: Mapping[str, str]) -> str:
    """Returns the value of Streamlit's sign-in cookie. A long one comes in numbered parts."""
    parts = sorted(name for name in cookies if name.rstrip("_0123456789") == IDENTITY)
    return "".join(cookies[name] for name in parts)


def stamp(cookies: Mapping[str, str], secret: str, at: str) -> str:
    """Returns a signed cookie value that binds a sign-in to the time `at`.

    The time is our own clock's, since a provider's may differ and counts only whole seconds.
    """
    signature = hmac.digest(secret.encode(), f"{at} {identity_in(cookies)}".encode(), "sha256")
    return f"{at}_{signature.hex()}"


def signed_in_at(cookies: Mapping[str, str], secret: str) -> float:
    """Returns the time of a sign-in. Without a valid stamp it is 0, which is before any sign-out."""
    cookie = cookies.get(STAMP, "")
    at = cookie.partition("_")[0]
    is_valid = hmac.compare_digest(cookie.encode(), stamp(cookies, secret, at).encode())
    return float(at) if is_valid else 0


def local_link(address: str, pages: Collection[str]) -> str:
    """Returns the path and query of an address if the path is one of `pages`, and otherwise ""."""
    try:
        url = urlsplit(address)
    except ValueError:
        return ""
    path = url.path.rstrip("/") or "/"
    link = path + (url.query and "?" + quote(url.query, "%&=+"))
    return link if path in pages and len(link) <= _LONGEST_LINK else ""
