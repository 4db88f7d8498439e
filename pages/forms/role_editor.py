"""A form that makes a role's YAML file, and the person's saved roles."""

from functools import partial
from typing import Any

import streamlit as st

from camel_core.exchange.trust import awaiting_consent
from camel_core.log.fields import build, changed
from camel_core.log.roles import Action, RoleSpec
from camel_core.log.specs import ActSpec, Spec
from camel_core.patterns.act.role_files import as_yaml, from_yaml, ready_made
from camel_core.store.saved import SavedItems
from pages.forms.saving import delete_button, save_button
from pages.forms.tool_fields import spec_values
from pages.shell import dialogs, session
from pages.shell.form import Form
from pages.shell.notices import download, literal, plain_errors, warn_of_encoding

MAX_ACTIONS = 20
_KINDS = {
    "Write text": {},
    "Write Python": {"writes_code": True},
    "Run and repair the Python": {"runs_code": True},
}
_MODES = {"by_order": "In order", "react": "It chooses the next one"}


def _saved() -> SavedItems:
    return SavedItems(session.store(), "role")


def offered_roles() -> dict[str, RoleSpec]:
    """Returns the ready-made roles and the person's saved ones, by name."""
    saved = {name: from_yaml(body.encode(), name) for name, body in _saved().items().items()}
    return {role.name: role for role in ready_made().values()} | saved


def values_with_chain(spec: Spec) -> dict[str, Any]:
    """Returns a spec's fields as a form's values, with the names of its roles as `chain`."""
    values = spec_values(spec)
    if spec.pattern == "act":
        values["chain"] = [role.name for role in spec.roles]
    return values


def chain_field(form: Form, open_run: Spec | None, **options: Any) -> None:
    """Draws the choice among the open run's roles, the ready-made ones and the saved ones.

    Where names clash, a saved role wins over a ready-made one, and both win over the run's.
    """
    run_roles = open_run.roles if isinstance(open_run, ActSpec) and not awaiting_consent(open_run) else []
    roles = {role.name: role for role in run_roles} | offered_roles()
    form.keep_only("chain", roles)
    form.values["roles"] = [roles[name] for name in form.multiselect("chain", "Roles", roles, **options)]


def _save(role: RoleSpec, replaces: str = "") -> None:
    """Checks and stores a role, removes the one that it `replaces`, and closes the dialog."""
    from camel_core.patterns.act import check_role

    check_role(role)
    _saved().put(role.name, as_yaml(role))
    if replaces not in ("", role.name):
        _saved().remove(replaces)
    st.session_state["saved role"] = role.name, replaces
    dialogs.close_and_rerun()


def _action_fields(form: Form, number: int) -> dict[str, Any]:
    """Draws the fields of a role's action, counted from 1, and returns their values."""
    name, kind = st.columns(2)
    fields = {"name": form.field(name.text_input, f"name-{number}", f"Action {number}")}
    fields |= _KINDS[form.field(kind.selectbox, f"kind-{number}", "Kind", _KINDS)]
    if "runs_code" not in fields:
        fields["prompt"] = form.text(f"prompt-{number}", f"Prompt {number}", height=68)
        if number == 1:
            st.caption(
                "Write {input} for the request, {previous} for the last result, {memory} for all so far, "
                "or an action's name in braces for its result."
            )
    return fields


def _kind_of(action: Action) -> str:
    if action.runs_code:
        return "Run and repair the Python"
    return "Write Python" if action.writes_code else "Write text"


def _form(role: RoleSpec | None = None) -> Form:
    """Returns a form filled from a saved role or, with none, the remembered form for a new role."""
    defaults: dict[str, Any] = {"name": "", "profile": "", "goal": "", "mode": "by_order", "actions": 1}
    for number in range(1, MAX_ACTIONS + 1):
        defaults[f"name-{number}"], defaults[f"kind-{number}"] = f"Step{number}", "Write text"
        defaults[f"prompt-{number}"] = "{input}" if number == 1 else "{previous}"
    if not role:
        return Form("role_editor", defaults, persistent=True)
    defaults |= dict(role) | {"actions": len(role.actions)}
    for number, action in enumerate(role.actions, 1):
        kind = _kind_of(action)
        defaults |= {f"name-{number}": action.name, f"kind-{number}": kind, f"prompt-{number}": action.prompt}
    return Form(dialogs.form_name(), defaults)


def _role_fields(form: Form) -> dict[str, Any]:
    """Draws the fields of a role and its actions, and returns their values."""
    name, profile = st.columns(2)
    fields = {
        "name": form.field(name.text_input, "name", "Name", placeholder="Editor"),
        "profile": form.field(profile.text_input, "profile", "Profile", placeholder="Copy Editor"),
        "goal": form.text("goal", "Goal", placeholder="Make texts short and clear."),
        "mode": form.radio("mode", "It takes its actions", _MODES),
    }
    count = form.number("actions", "Actions", 1, MAX_ACTIONS)
    return fields | {"actions": [_action_fields(form, number + 1) for number in range(count)]}


def role_buttons(chain: list[str]) -> None:
    """Draws "Make a role", and an Edit button for each saved role in the chain."""
    saved = _saved().items()
    for name in chain:
        if name in saved:
            edit = partial(dialogs.show, "role", name)
            st.button(literal(f"Edit {name}"), icon=":material/edit:", type="tertiary", on_click=edit)
    dialogs.button("Make a role", "roles", icon=":material/add:", type="tertiary")


def show_role_dialogs() -> None:
    match dialogs.current():
        case "roles", _:
            _manage_roles()
        case "role", name if name in _saved().items():
            _edit_role(offered_roles()[name])


@st.dialog("Edit the role", width="medium", on_dismiss=dialogs.close)
def _edit_role(role: RoleSpec) -> None:
    """Draws the form for a saved role. Saving keeps the settings of its actions that the form lacks."""
    with plain_errors():
        fields = _role_fields(_form(role))
        # A role from a file may have more than the form shows.
        for edited, action in zip(fields["actions"], role.actions, strict=False):
            edited.update(action.model_dump(include={"description", "sections", "repairs"}))
        others = offered_roles().keys() - {role.name}
        if save_button("Save role", " ".join(fields["name"].split()), others, type="primary"):
            _save(changed(role, **fields), replaces=role.name)


@st.dialog("Your roles", width="medium", on_dismiss=dialogs.close)
def _manage_roles() -> None:
    """Draws the tabs for making a role, importing one, and editing, downloading or deleting saved ones."""
    new, imported, saved = st.tabs(["New", "From a file", "Saved"])
    used = offered_roles()
    with new, plain_errors():
        fields = _role_fields(_form())
        if save_button("Save role", " ".join(fields["name"].split()), used, type="primary"):
            _save(build(RoleSpec, fields))
    with imported, plain_errors():
        if upload := st.file_uploader("A role's YAML file", ["yaml", "yml"], max_upload_size=1):
            role = from_yaml(upload.getvalue(), upload.name)
            warn_of_encoding(upload.getvalue(), upload.name)
            role = changed(role, name=st.text_input("Save it as", role.name))
            if save_button("Import role", role.name, used, type="primary"):
                _save(role)
    with saved:
        roles = _saved().items()
        if not roles:
            st.write("None yet. Make one under New.")
            return
        chosen = st.selectbox("Saved role", roles)
        st.code(roles[chosen], "yaml", wrap_lines=True)
        with st.container(horizontal=True):
            if st.button("Edit", icon=":material/edit:"):
                dialogs.show("role", chosen)
                st.rerun()
            download("Download", roles[chosen], "role.yaml", "application/yaml")
            delete_button(_saved(), chosen)
