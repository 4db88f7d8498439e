"""The rules of an app that is shared with a team: who may come in, and what each may run and spend."""

import ipaddress
from collections.abc import Mapping

from camel_core.errors import InputError, OverBudget
from camel_core.record.events import Call, Event
from camel_core.record.model_choice import ModelChoice
from camel_core.record.specs import ActSpec, Spec, ToolsSpec
from camel_core.record.wording import money
from camel_core.runs.live import Live
from camel_core.runs.store import Store
from camel_core.settings import number_setting, setting
from camel_core.text import plural

_PROXY_HEADERS = {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"}


def _listed(name: str) -> list[str]:
    return [entry.strip() for entry in setting(name).split(",") if entry.strip()]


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
        "CAMEL_ALLOWED_USERS": _listed("CAMEL_ALLOWED_USERS"),
        "CAMEL_MODEL": setting("CAMEL_MODEL"),
    }
    missing = ", ".join(name for name, given in needs.items() if not given)
    return missing and (
        "CAMEL Studio will not serve beyond this computer, or behind a proxy, without sign-in. "
        f"Set up {missing}, as docs/sharing.md shows."
    )


def is_allowed(email: str, verified: object) -> bool:
    """An entry is an address, or "@domain" for everyone there. Some providers send no `verified`."""
    allowed = {entry.lower() for entry in _listed("CAMEL_ALLOWED_USERS")}
    name, _, domain = email.lower().rpartition("@")
    return bool(name and verified in (True, "true", None) and allowed & {f"{name}@{domain}", f"@{domain}"})


def offered_models() -> list[str]:
    """The only models that visitors can use. They run on the host's keys and files."""
    return [
        ModelChoice(name=name).name
        for name in dict.fromkeys([setting("CAMEL_MODEL"), *_listed("CAMEL_SHARED_MODELS")])
    ]


def runs_per_person() -> int:
    return int(number_setting("CAMEL_RUNS_PER_PERSON", 2))


def check_settings(spec: Spec) -> None:
    """Holds for a spec from anywhere: the form, a scenario, an import or a stored run."""
    for choice in spec.models.choices():
        if choice.name not in offered_models() or choice.base_url or choice.project or choice.location:
            raise InputError(
                "Only the host's models can be used here. Choose one in the sidebar, and go on with that."
            )
    own_tools = isinstance(spec, ToolsSpec) and spec.tools_from not in ("", setting("CAMEL_TOOLS_FROM"))
    if own_tools or (isinstance(spec, ActSpec) and any(role.file for role in spec.roles)):
        raise InputError("Files on the host cannot be used here. Start a new run without them.")


def check_spending(store: Store) -> None:
    rows = store.database.query(
        "SELECT tokens, cost FROM spending WHERE owner = ? AND day = date('now')", store.owner
    )
    tokens, cost = rows[0] if rows else (0, 0)
    most_tokens, most_cost = (
        number_setting("CAMEL_TOKENS_PER_DAY", 500_000),
        number_setting("CAMEL_COST_PER_DAY", 5),
    )
    if tokens >= most_tokens or cost >= most_cost:
        limit = f"{most_tokens:,.0f} tokens" if tokens >= most_tokens else money(most_cost)
        raise OverBudget(
            f"You have used today's {limit}. Go on after midnight UTC, or ask the host for more."
        )


def check_room(store: Store) -> None:
    if len(store.summaries("claim IS NOT NULL AND batch IS NULL")) >= runs_per_person():
        raise InputError(
            f"You may have {plural(runs_per_person(), 'run')} going at once. Wait for one to end, or stop it."
        )


class Metered(Live):
    """Holds a visitor to the day's limits before every call, and counts the calls that no run stores."""

    def __init__(self, store: Store, stored: bool = True) -> None:
        super().__init__()
        self._store = store
        self._stored = stored

    def before_request(self) -> None:
        check_spending(self._store)

    def event(self, event: Event) -> None:
        super().event(event)
        if isinstance(event, Call) and not self._stored:
            self._store.count_spending(event)
