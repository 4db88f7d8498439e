"""A form that makes a role's YAML file, and the person's saved roles."""

from typing import Any

import streamlit as st

from camel_core.log.fields import build, changed
from camel_core.log.roles import RoleSpec
from camel_core.log.specs import Spec
from camel_core.patterns.act.role_files import as_yaml, from_yaml, ready_made
from camel_core.store.saved import SavedItems
from pages.forms.saving import delete_button, save_button
from pages.forms.tool_fields import with_tools
from pages.shell import session
from pages.shell.form import Form
from pages.shell.notices import download, plain_errors, warn_of_encoding
from pages.shell.restoring import Opened

MOST_ACTIONS = 8
_KINDS = {
    "Write text": {},
    "Write Python": {"writes_code": True},
    "Run and repair the Python": {"runs_code": True},
}
_MODES = {"by_order": "In order", "react": "It chooses the next one"}


def _saved() -> SavedItems:
    return SavedItems(session.store(), "role")


def offered_roles() -> dict[str, RoleSpec]:
    saved = {name: from_yaml(body.encode(), name) for name, body in _saved().items().items()}
    return {role.name: role for role in ready_made().values()} | saved


def with_roles(spec: Spec) -> dict[str, Any]:
    """A spec's fields, with its roles as the names in the sidebar's chain."""
    return with_tools(spec) | ({"chain": [role.name for role in spec.roles]} if spec.pattern == "act" else {})


def chain_field(form: Form, opened: Opened | None, **options: Any) -> None:
    """An open run's own roles are on offer too, unless there are newer ones of their names."""
    own = opened.spec.roles if opened and opened.is_trusted and opened.spec.pattern == "act" else []
    roles = {role.name: role for role in own} | offered_roles()
    form.fill({"chain": [name for name in form.held("chain") if name in roles]})
    form.values["roles"] = [roles[name] for name in form.several("chain", "Roles", roles, **options)]


def _save(role: RoleSpec) -> None:
    from camel_core.patterns.act import check_role

    check_role(role)
    _saved().put(role.name, as_yaml(role))
    st.session_state["new_role"] = role.name
    st.rerun()


def _action_fields(form: Form, number: int) -> dict[str, Any]:
    name, kind = st.columns(2)
    fields = {"name": form.field(name.text_input, f"name-{number}", f"Action {number}")}
    fields |= _KINDS[form.field(kind.selectbox, f"kind-{number}", "Kind", _KINDS)]
    if "runs_code" not in fields:
        hint = "{input} is the request, {previous} the last result, and {memory} all so far."
        fields["prompt"] = form.text(f"prompt-{number}", f"Prompt {number}", height=68, help=hint)
    return fields


def _form() -> Form:
    defaults: dict[str, Any] = {"name": "", "profile": "", "goal": "", "mode": "by_order", "actions": 1}
    for number in range(1, MOST_ACTIONS + 1):
        defaults[f"name-{number}"], defaults[f"kind-{number}"] = f"Step{number}", "Write text"
        defaults[f"prompt-{number}"] = "{input}" if number == 1 else "{previous}"
    return Form("role_editor", defaults, lasting=True)


@st.dialog("Your roles", width="medium")
def edit_roles() -> None:
    new, imported, saved = st.tabs(["New", "From a file", "Saved"])
    form, used = _form(), offered_roles()
    with new, plain_errors():
        name, profile = st.columns(2)
        fields = {
            "name": form.field(name.text_input, "name", "Name", placeholder="Editor"),
            "profile": form.field(profile.text_input, "profile", "Profile", placeholder="Copy Editor"),
            "goal": form.text("goal", "Goal", placeholder="Make texts short and clear."),
            "mode": form.radio("mode", "It takes its actions", _MODES),
        }
        count = form.number("actions", "Actions", 1, MOST_ACTIONS)
        fields["actions"] = [_action_fields(form, number + 1) for number in range(count)]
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
            download("Download", roles[chosen], "role.yaml", "application/yaml")
            delete_button(_saved(), chosen)
