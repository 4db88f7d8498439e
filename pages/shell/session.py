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


def spec_check() -> Callable[[Spec], None]:
    """Returns a function that raises InputError if the person may not run a spec. Any thread can call it."""
    persons_store = store()

    def check(spec: Spec) -> None:
        if persons_store.owner:
            allowances.check_settings(spec)
            allowances.check_spending(persons_store)

    return check


def start_check() -> Callable[[Spec], None]:
    """Returns a function like that of `spec_check`, which also checks that there is room for one more run."""
    check_spec, persons_store = spec_check(), store()

    def check(spec: Spec) -> None:
        check_spec(spec)
        if persons_store.owner:
            allowances.check_room(persons_store)

    return check


def check_start(spec: Spec) -> None:
    """Raises InputError if the person may not start this run now."""
    start_check()(spec)


def watcher(stored: bool = True) -> Live:
    """Returns what follows a run's progress and, in a shared app, meters its spending.

    A small job, such as suggesting roles, is not `stored` as a run.
    """
    return allowances.Metered(store(), stored) if sign_in.is_shared() else Live()


def connections(background: bool = False) -> "Connections":
    """Returns connections to models that use this session's API keys."""
    from camel_core.engine.connections import Connections

    return Connections(dict(keys()), background=background)


def current_run(page: str) -> str | None:
    """Returns the id of the run that a page shows.

    The address survives a refresh and the session survives a change of page, so both hold it.
    """
    run_id: str | None = st.query_params.get("run") or st.session_state.get(f"{page}:run")
    if run_id:
        st.session_state[f"{page}:run"] = run_id
        if st.query_params.get("run") != run_id:
            st.query_params["run"] = run_id
    return run_id


def forget_run(page: str) -> None:
    st.session_state.pop(f"{page}:run", None)
    st.query_params.pop("run", None)


def forget_everywhere(run_id: str) -> None:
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
