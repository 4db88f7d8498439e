"""CAMEL Studio's web app: navigation and sign-in. Start it with `camel-studio` or `streamlit run app.py`."""

import streamlit as st

from camel_core.settings import load_env
from pages.run import feed_socket
from pages.shell import sign_in
from pages.shell.notices import plain_errors, show_unexpected


def main() -> None:
    st.set_page_config("CAMEL Studio", "🐫")
    visitor = sign_in.owner()
    pages = [
        st.Page("pages/role_play.py", title="Role-play", icon=":material/forum:", default=True),
        st.Page("pages/tool_use.py", title="Tools", icon=":material/build:"),
        st.Page("pages/act.py", title="Roles", icon=":material/engineering:"),
        st.Page("pages/reflect.py", title="Reflection", icon=":material/fact_check:"),
        st.Page("pages/datasets.py", title="Datasets", icon=":material/dataset:"),
        st.Page("pages/history.py", title="History", icon=":material/history:"),
    ]
    with plain_errors():
        st.navigation(pages, position="top").run()
    if visitor:
        sign_in.show_account(visitor)


load_env()
sign_in.refuse_to_start_unprotected()
# As a plain script, a link straight to a file in pages/ would skip this one.
app = st.App(main, routes=[feed_socket.route()], on_script_error=show_unexpected)
