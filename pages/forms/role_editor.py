"""A form that makes a role's YAML file, and the person's saved roles."""

from typing import Any

import streamlit as st

from camel_core.log.fields import build
from camel_core.log.roles import RoleSpec
from camel_core.patterns.act.role_files import as_yaml, from_yaml, ready_made
from camel_core.store.saved import SavedItems
from pages.shell import session
from pages.shell.notices import download, plain_errors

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


def _save(role: RoleSpec) -> None:
    from camel_core.patterns.act import check_role

    check_role(role)
    _saved().put(role.name, as_yaml(role))
    st.session_state["new_role"] = role.name
    st.rerun()


def _action_fields(number: int) -> dict[str, Any]:
    name, kind = st.columns(2)
    fields: dict[str, Any] = {"name": name.text_input(f"Action {number}", f"Step{number}")}
    fields |= _KINDS[kind.selectbox("Kind", _KINDS, key=f"kind-{number}")]
    if "runs_code" not in fields:
        hint = "{input} is the request, {previous} the last result, and {memory} all so far."
        fields["prompt"] = st.text_area(
            f"Prompt {number}", "{input}" if number == 1 else "{previous}", height=68, help=hint
        )
    return fields


@st.dialog("Your roles", width="medium")
def edit_roles() -> None:
    new, imported, saved = st.tabs(["New", "From a file", "Saved"])
    with new, plain_errors():
        name, profile = st.columns(2)
        fields: dict[str, Any] = {
            "name": name.text_input("Name", placeholder="Editor"),
            "profile": profile.text_input("Profile", placeholder="Copy Editor"),
            "goal": st.text_input("Goal", placeholder="Make texts short and clear."),
            "mode": st.radio("It takes its actions", _MODES, format_func=_MODES.__getitem__, horizontal=True),
        }
        fields["actions"] = [_action_fields(number + 1) for number in range(st.number_input("Actions", 1, 8))]
        if st.button("Save role", type="primary"):
            _save(build(RoleSpec, fields))
    with imported, plain_errors():
        upload = st.file_uploader("A role's YAML file", ["yaml", "yml"], max_upload_size=1)
        if upload and st.button("Import role", type="primary"):
            _save(from_yaml(upload.getvalue(), upload.name))
    with saved:
        roles = _saved().items()
        if not roles:
            st.write("None yet. Make one under New.")
            return
        chosen = st.selectbox("Role", roles)
        st.code(roles[chosen], "yaml", wrap_lines=True)
        with st.container(horizontal=True):
            download("Download", roles[chosen], "role.yaml", "application/yaml")
            if st.button("Delete"):
                _saved().remove(chosen)
                st.rerun()
