"""Setting runs off from a page, each of them once."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

import streamlit as st

from camel_core.engine import runs
from camel_core.log.events import Event
from camel_core.log.specs import Spec
from camel_core.log.transcript import Transcript
from pages.shell import session
from pages.shell.drafts import mark_sent

DOUBLE_CLICK_SECONDS = 1.5


@dataclass
class Launch:
    """A session's latest. A second click starts a second script beside the first, so it has a lock."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    request: object = None
    name: str = ""
    at: float = 0
    is_branch: bool = False
    is_shown: bool = False
    # From a card, whose example has covered what the person had set.
    is_an_example: bool = False


def latest() -> Launch:
    launch: Launch = st.session_state.setdefault("launch", Launch())
    return launch


def once(
    request: object, begin: Callable[[], str], is_going: Callable[[str], bool], is_branch: bool = False
) -> str:
    """The id of what `begin` starts, or of the same request's if that has just started or still goes on.

    Nothing given here may call Streamlit, where a click could end the script half way.
    """
    launch, asked = latest(), time.monotonic()
    with launch.lock:
        if request != launch.request or not (
            asked < launch.at + DOUBLE_CLICK_SECONDS or is_going(launch.name)
        ):
            launch.name, launch.request, launch.at = begin(), request, time.monotonic()
            launch.is_branch, launch.is_shown = is_branch, False
        return launch.name


def start(spec: Spec, events: Sequence[Event] = (), draft: str = "", **links: Any) -> NoReturn:
    """`draft` names the field whose text this sends."""
    store, permit = session.store(), session.permission()

    def is_going(run_id: str) -> bool:
        return any(run.id == run_id for run in store.running())

    def claim() -> runs.ClaimedRun:
        permit(spec)
        return runs.start(store, spec, events, **links)

    with st.spinner("Starting"):  # the first start loads LangChain
        _show(once((spec, events, links), _driving(claim), is_going, bool(links)), draft)


def resume(transcript: Transcript, spec: Spec, draft: str = "", **options: Any) -> NoReturn:
    store = session.store()
    session.permit(spec)
    with st.spinner("Starting"):
        _show(_driving(lambda: runs.resume(store, transcript, spec, **options))(), draft)


def _driving(claim: Callable[[], runs.ClaimedRun]) -> Callable[[], str]:
    from camel_core.engine import workers

    theirs, watching = session.connections(), session.watcher()

    def begin() -> str:
        workers.in_background(claimed := claim(), theirs, watching)
        return claimed.id

    return begin


def _show(run_id: str, draft: str) -> NoReturn:
    if draft:
        mark_sent(draft)
    st.query_params["run"] = run_id
    st.session_state.pop("open_message", None)
    st.rerun()
