"""Many runs from one sheet: run them, look through them, and export them as a dataset."""

import streamlit as st

from camel_core.batches.pace import MAX_WORKERS, Limits
from camel_core.batches.runner import USUAL_WORKERS, Runner, check
from camel_core.batches.sheets.sheet import Sheet, sheet_of
from camel_core.engine.allowances import runs_per_person
from camel_core.errors import InputError
from camel_core.log.fields import build, changed
from camel_core.log.specs import SPECS, RolePlaySpec, Spec, blank_row
from camel_core.store.batches import Batch, batch_for, stored_batches
from pages.batch.listing import current_batch, open_batch, show_batches
from pages.batch.sheet import choose_sheet, preview
from pages.batch.view import show_batch
from pages.forms.role_editor import offered_roles
from pages.forms.role_play_fields import PATTERNS, SPEAKERS, method_fields
from pages.forms.tool_fields import offered_tools, use_own_tools
from pages.shell import session
from pages.shell.form import Form, defaults_of, fold
from pages.shell.notices import plain_errors
from pages.shell.sidebar import Sidebar

METHODS = {**PATTERNS, "tool_use": "Tool agent", "act": "Roles", "reflect": "Reflection"}
PROMPT_FOLDERS = {"role_play": ["role_play", "guided", "talk"], "tool_use": ["tools"]}
form = Form("datasets", defaults_of(RolePlaySpec, chain=["Runnable coder"]))
pace = Form("datasets:pace", {"scheduler": ""})


def make_spec() -> Spec:
    return sidebar.spec(SPECS[method], **blank_row(SPECS[method]))


def most_workers() -> int:
    return max(runs_per_person(), 1) if session.is_shared() else MAX_WORKERS


def pace_fields() -> None:

    most = most_workers()
    pace.number("workers", "Conversations at a time", 1, most, placeholder=str(min(USUAL_WORKERS, most)))
    pace.number("rate", "Requests a minute", 1, step=10, placeholder="No limit")
    pace.number("total_tokens", "Tokens for the whole batch", 1, step=100_000, placeholder="No limit")
    pace.number("total_cost", "US dollars for the whole batch", 0.01, step=1.0, placeholder="No limit")
    if not session.is_shared():
        pace.text(
            "scheduler",
            "Dask scheduler",
            placeholder="None: call from this machine",
            help="Such as tcp://127.0.0.1:8786. Its workers make the model calls, with their own keys.",
        )
    st.caption("These also apply when a batch is resumed. The budgets below are for each conversation.")


def scheduler() -> str:
    if not (address := pace.values.get("scheduler", "").strip()):
        return ""
    from camel_core.batches.cluster import checked_address

    return checked_address(address)


def permit(spec: Spec) -> None:
    session.permit(spec)
    if session.is_shared() and any(batch.is_running() for batch in stored_batches(session.store())):
        raise InputError("You may have one batch going at a time. Wait for it, or pause it.")


def run(batch: Batch) -> None:
    permit(batch.spec)
    limits = build(Limits, {name: pace.values[name] for name in Limits.model_fields})
    if session.is_shared():
        limits = changed(limits, workers=min(limits.workers or USUAL_WORKERS, most_workers()))
    connections = session.connections(background=True)
    Runner(batch, connections, limits, scheduler=scheduler(), admit=session.admission()).start()
    open_batch(batch)


def start(sheet: Sheet | None) -> None:
    if not sheet:
        raise InputError(
            "There are no usable rows yet. Type, upload or generate some, or repair those given."
        )
    spec = make_spec()
    permit(spec)
    check(spec, on_cluster=bool(scheduler()))
    run(batch_for(session.store(), sheet.name, sheet.rows, spec, fresh=True))


batch = current_batch()
if batch and not batch.imported and st.session_state.get("datasets:filled_from") != batch.id:
    st.session_state["datasets:filled_from"] = batch.id
    roles = offered_roles()
    form.fill(
        {
            **dict(batch.spec),
            "chain": [one.name for one in getattr(batch.spec, "roles", []) if one.name in roles],
        }
    )
with st.sidebar:
    words, turns = st.columns(2)
    form.field(words.number_input, "word_limit", "Word limit", step=10, help="For each specified task.")
    form.field(
        turns.number_input, "turns", "Turn limit", step=1, help="For rows that give none of their own."
    )
    sidebar = Sidebar(form, "Run these rows again" if batch else "Start")
    with fold("How they work"):
        method = form.select("pattern", "Method", METHODS)
        if method in PATTERNS:
            method_fields(form, interactive=False)
        elif method == "act":
            roles = offered_roles()
            form.values["roles"] = [
                roles[name] for name in form.field(st.multiselect, "chain", "Roles", roles)
            ]
        else:
            use_own_tools(form, form.field(st.multiselect, "tools", "Tools", offered_tools()))
    with fold("Pace and total budget"):
        pace_fields()
    speakers = {name: title for name, title in SPEAKERS.items() if name != "judge"}
    sidebar.finish(speakers, (*PROMPT_FOLDERS.get(method, [method]), "datasets"))

if batch:
    if sidebar.started:
        with sidebar.alerts, plain_errors():
            rows = [(f"row {number}", list(row.items())) for number, row in enumerate(batch.rows(), 1)]
            start(sheet_of(rows, batch.name, kind=SPECS[method]))
    show_batch(batch, resume=run)
else:
    st.title("Datasets")
    st.write("Make a run for each row of a task sheet, look through the results, and export them.")
    sheet = choose_sheet(SPECS[method], make_spec)
    if sidebar.started:
        with sidebar.alerts, plain_errors():
            start(sheet)
    if sheet:
        with plain_errors():
            preview(sheet, make_spec)
            if st.button("Go with these settings"):
                start(sheet)
    show_batches()
