"""Starting and resuming runs from a page."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

import streamlit as st

from camel_core.engine import runs
from camel_core.log.events import Event, Note
from camel_core.log.specs import Spec
from camel_core.log.transcript import Transcript
from pages.shell import dialogs, session

DOUBLE_CLICK_SECONDS = 1.5
# When the person last sent a message, after which the page scrolls to the run's end.
SENT_AT = "last sent"


@dataclass
class Launch:
    """What a session last started. It has a lock because a second click runs the script in parallel."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    request: object = None
    id: str = ""
    started_at: float = 0


def once(request: object, begin: Callable[[], str], is_running: Callable[[str], bool]) -> str:
    """Calls `begin` and returns its id. A double click, or a repeat of a running request, gets the last id.

    Neither function may call Streamlit, where a click could end the script half way.
    """
    launch: Launch = st.session_state.setdefault("launch", Launch())
    clicked_at = time.monotonic()
    with launch.lock:
        is_double_click = clicked_at < launch.started_at + DOUBLE_CLICK_SECONDS
        if request == launch.request and (is_double_click or is_running(launch.id)):
            return launch.id
        launch.id = begin()
        launch.request, launch.started_at = request, time.monotonic()
        return launch.id


def start(
    spec: Spec, events: Sequence[Event] = (), then: Callable[[], None] = lambda: None, **links: Any
) -> NoReturn:
    """Starts a run and shows it. A branch begins with `events`. `then` is called once it has started."""
    store, check_start = session.store(), session.spec_check(starts_a_run=True)

    def is_running(run_id: str) -> bool:
        return any(run.id == run_id for run in store.running())

    def claim() -> runs.ClaimedRun:
        check_start(spec)
        return runs.start(store, spec, events, **links)

    with st.spinner("Starting"):  # the first start loads LangChain
        run_id = once((spec, events, links), _make_starter(claim), is_running)
        _show(run_id, then)


def resume(
    transcript: Transcript, spec: Spec | None = None, then: Callable[[], None] = lambda: None, **options: Any
) -> NoReturn:
    """Resumes a run and shows it. It keeps its own settings unless `spec` has others."""
    store, settings = session.store(), spec or transcript.spec
    session.check_start(settings)
    with st.spinner("Starting"):
        begin = _make_starter(lambda: runs.resume(store, transcript, settings, **options))
        _show(begin(), then)


def send(transcript: Transcript, note: Note | None, then: Callable[[], None] = lambda: None) -> NoReturn:
    """Gives a run the person's message, and resumes the run if it has ended."""
    store = session.store()
    st.session_state[SENT_AT] = time.time()
    latest = store.load(transcript.id)  # it may have ended since the page was drawn
    if latest.ending and not latest.question and (note or store.inbox(latest.id)):
        resume(latest, then=then, sending=note)
    if note:
        store.post(latest.id, note)
    _show(latest.id, then)


def _make_starter(claim: Callable[[], runs.ClaimedRun]) -> Callable[[], str]:
    """Returns a function that starts a run on a thread and returns its id. It never calls Streamlit."""
    from camel_core.engine import workers

    connections, watcher = session.connections(), session.watcher()

    def begin() -> str:
        claimed = claim()
        workers.in_background(claimed, connections, watcher)
        return claimed.id

    return begin


def _show(run_id: str, then: Callable[[], None]) -> NoReturn:
    then()
    st.query_params["run"] = run_id
    dialogs.close_and_rerun()
