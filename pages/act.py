"""Roles that take actions, alone or in a chain."""

import streamlit as st

from camel_core.log.specs import ActSpec
from pages.forms.role_editor import edit_roles, offered_roles
from pages.run.view import show_run
from pages.shell.form import Form, defaults_of, fold
from pages.shell.notices import literal
from pages.shell.sidebar import Sidebar

TASK = "A function is_even(n) that tells whether a number is even.\nis_even(4) == True\nis_even(7) == False"

roles = offered_roles()
form = Form("act", defaults_of(ActSpec, task=TASK, chain=["Runnable coder"]))
if new_role := st.session_state.pop("new_role", None):
    form.fill({"chain": [new_role]})
with st.sidebar:
    chain = form.field(
        st.multiselect, "chain", "Roles", roles, help="With several, each one's result goes to the next."
    )
    form.text("task", "Request", height=140, help="Examples such as f(2) == 4 are used as tests.")
    sidebar = Sidebar(form)
    if st.button("Make a role", icon=":material/add:", width="stretch"):
        edit_roles()
    with fold("How it works"):
        form.number("code_timeout", "Time limit for code, in seconds", 1, 300)
    sidebar.finish({"assistant": "The roles"}, ("act",))
sidebar.start_if_asked(lambda: sidebar.spec(ActSpec, roles=[roles[name] for name in chain]))

if not show_run("act", sidebar.models):
    st.title("Roles and actions")
    st.write(
        "A role has a goal and takes actions: it writes a document, writes code, or runs that "
        "code in a sandbox and repairs it."
    )
    for role in roles.values():
        st.markdown(
            f"- **{literal(role.name)}**: {literal(', then '.join(action.name for action in role.actions))}"
        )
    sidebar.invite(
        "Choose a role and write a request in the sidebar, or keep the example, and press **Start**."
    )
