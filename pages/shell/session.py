"""One browser session: its store, its keys, and the run that each page shows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

import streamlit as st

from camel_core.engine import allowances
from camel_core.engine.live import Live
from camel_core.log.specs import Spec
from camel_core.store.runs import Store
from pages.shell import dialogs, sign_in

if TYPE_CHECKING:
    from camel_core.engine.connections import Connections

_PAGE_OF_PATTERN = dict.fromkeys(["scene", "queue", "compare"], "role_play")


def store() -> Store:
    """Returns the store of the person at this browser."""
    return Store(owner=sign_in.owner())


def keys() -> dict[tuple[str, str], str]:
    """Returns the API keys typed in this session, by provider and address. They end with it."""
    typed: dict[tuple[str, str], str] = st.session_state.setdefault("keys", {})
    return typed


def spec_check(starts_a_run: bool = False) -> Callable[[Spec], None]:
    """Returns a function that raises InputError if the person may not run a spec. Any thread can call it."""
    persons_store = store()

    def check(spec: Spec) -> None:
        if persons_store.owner:  # only a shared app has owners, and limits for them
            allowances.check_settings(spec)
            allowances.check_spending(persons_store)
            if starts_a_run:
                allowances.check_room(persons_store)

    return check


def check_start(spec: Spec) -> None:
    """Raises InputError if the person may not start this run now."""
    spec_check(starts_a_run=True)(spec)


def watcher(stored: bool = True) -> Live:
    """Returns the object that tracks a run's progress and, in a shared app, meters its spending.

    A small job, such as suggesting roles, is not `stored` as a run.
    """
    return allowances.Metered(store(), stored) if sign_in.is_shared() else Live()


def connections(background: bool = False) -> "Connections":
    """Returns connections to models that use this session's API keys."""
    from camel_core.engine.connections import Connections

    return Connections(dict(keys()), background=background)


def current_id(page: str, kind: str = "run") -> str | None:
    """Returns the id of the run, or with that `kind` the "batch", that a page shows.

    The address survives a refresh and the session survives a change of page, so both hold it.
    """
    shown_id: str | None = st.query_params.get(kind) or st.session_state.get(f"{page}:{kind}")
    if shown_id:
        st.session_state[f"{page}:{kind}"] = shown_id
        if st.query_params.get(kind) != shown_id:
            st.query_params[kind] = shown_id
    return shown_id


def close_current(page: str, kind: str = "run") -> None:
    """Closes the run or batch that a page shows."""
    st.session_state.pop(f"{page}:{kind}", None)
    st.query_params.pop(kind, None)


def forget_deleted_run(run_id: str) -> None:
    """Keeps any page from going back to a run that has been deleted."""
    for key in [key for key in st.session_state if str(key).endswith(":run")]:
        if st.session_state[key] == run_id:
            del st.session_state[key]


def open_run(run_id: str, pattern: str) -> NoReturn:
    """Switches to the page for a run's pattern, and shows the run there."""
    dialogs.close()
    st.switch_page(f"pages/{_PAGE_OF_PATTERN.get(pattern, pattern)}.py", query_params={"run": run_id})


def send_to_reflection(task: str, draft: str) -> NoReturn:
    """Switches to the Reflection page, with this task and draft in its sidebar."""
    st.session_state["to_reflect"] = {"task": task, "draft": draft}
    st.session_state.pop("reflect:run", None)
    dialogs.close()
    st.switch_page("pages/reflect.py")
