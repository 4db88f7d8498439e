"""Whether the app is shared with other people, and who may come in."""

import hmac
import ipaddress
import time
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from camel_core.settings import list_setting, setting
from camel_core.store.runs import Store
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
    """Whether everyone has to sign in, wherever a request seems to come from. Headers can be forged."""
    is_said = setting("CAMEL_SHARED").lower() not in ("", "0", "false", "no")
    return is_said or bool(list_setting("CAMEL_ALLOWED_USERS")) or not is_loopback(address)


def comes_from_elsewhere(headers: Mapping[str, str]) -> bool:
    """Whether a request came through a proxy. Even one that adds no header leaves the browser's Origin."""
    named = {name.lower(): value for name, value in headers.items()}
    host = named.get("host", "localhost")
    try:
        origin = urlsplit(named.get("origin", f"//{host}"))
    except ValueError:
        return True
    return bool(_PROXY_HEADERS & named.keys()) or origin.netloc != host or not is_loopback(origin.hostname)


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


def is_allowed(email: str) -> bool:
    """Whether an address is on the list, by itself or by "@domain"."""
    allowed = {entry.lower() for entry in list_setting("CAMEL_ALLOWED_USERS")}
    name, _, domain = email.lower().rpartition("@")
    return bool(name and allowed & {f"{name}@{domain}", f"@{domain}"})


def is_verified(claims: Mapping[str, Any]) -> bool:
    """Whether the provider vouches for the person's address. Microsoft Entra does so in `xms_edov`."""
    return claims.get("email_verified", claims.get("xms_edov")) in (True, "true", "1")


class SignIn(NamedTuple):
    email: str
    at: float

    @property
    def has_ended(self) -> bool:
        signed_out = _sign_outs(self.email).items().get("last")
        return signed_out is not None and self.at <= float(signed_out)


def end_sign_ins(email: str) -> None:
    _sign_outs(email).put("last", repr(time.time()))


def _sign_outs(email: str) -> SavedItems:
    return SavedItems(Store(owner=email), "sign-out")


def identity_in(cookies: Mapping[str, str]) -> str:
    """What tells one sign-in from another. A long one comes in numbered parts; tokens are no part of it."""
    parts = sorted(name for name in cookies if name.rstrip("_0123456789") == IDENTITY)
    return "".join(cookies[name] for name in parts)


def stamp(cookies: Mapping[str, str], secret: str, at: str) -> str:
    """By our own clock, since a provider's may differ, and counts only whole seconds."""
    return f"{at}_{hmac.digest(secret.encode(), f'{at} {identity_in(cookies)}'.encode(), 'sha256').hex()}"


def signed_in_at(cookies: Mapping[str, str], secret: str) -> float:
    """A sign-in without its own stamp counts as older than any sign-out."""
    given = cookies.get(STAMP, "")
    at = given.partition("_")[0]
    return float(at) if hmac.compare_digest(given.encode(), stamp(cookies, secret, at).encode()) else 0


def own_link(address: str, pages: Collection[str]) -> str:
    """The path and query of an address, if the path is one of `pages`. Its host is never used."""
    try:
        url = urlsplit(address)
    except ValueError:
        return ""
    path = url.path.rstrip("/") or "/"
    link = path + (url.query and "?" + quote(url.query, "%&=+"))
    return link if path in pages and len(link) <= _LONGEST_LINK else ""
