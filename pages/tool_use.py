"""A chat with an agent that can call tools."""

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.events import Note
from camel_core.log.fields import checked_text
from camel_core.log.specs import ToolUseSpec
from camel_core.log.transcript import Transcript
from camel_core.tools.catalog import BUILT_IN, USUAL
from pages.forms.tool_fields import offered_tools, tool_fields
from pages.run.blocks import show_blocks
from pages.run.controls import consented
from pages.run.room import room_block
from pages.run.view import show_run
from pages.shell import session
from pages.shell.form import Form, defaults_of, fold
from pages.shell.notices import plain_errors
from pages.shell.sidebar import Sidebar

EXAMPLES = [
    "Make my room lighting orange",
    "Light my room in the colour of a tree",
    "What is 17 * 23?",
    "Convert 5 miles to km",
    "What is your name?",
]
PROTOCOLS = {"auto": "Automatic", "json": "JSON, for any model", "native": "The provider's own tool calling"}


def send(text: str, transcript: Transcript | None) -> None:
    if transcript:
        note = Note(to=[], text=checked_text(text, "message"))
        session.resume(transcript, consented(transcript, ask=False), sending=note)
    if not form.values["tools"]:
        raise InputError("No tool is chosen. Choose at least one in the sidebar.")
    session.start(sidebar.spec(ToolUseSpec, task=text))


def room(transcript: Transcript) -> list[str]:
    tools = getattr(transcript.spec, "tools", []) or USUAL
    return [room_block(transcript)] if "set_room_color" in tools else []


usual = [name for name in offered_tools() if name in USUAL or name not in BUILT_IN]
form = Form("tool_use", defaults_of(ToolUseSpec, tools=usual))
with st.sidebar:
    tool_fields(form)
    sidebar = Sidebar(form, start_label="")
    st.button(
        "New chat",
        icon=":material/add:",
        width="stretch",
        on_click=session.forget_run,
        args=("tool_use",),
        help="Changed settings apply to a new chat.",
    )
    with fold("How it works"):
        form.select("protocol", "Protocol", PROTOCOLS)
        form.number("turns", "Most tool calls for one answer", 1, 100)
        form.number("code_timeout", "Time limit for code, in seconds", 1, 300)
    sidebar.finish({"assistant": "Assistant"}, ("tools",))

transcript = show_run("tool_use", sidebar.models, room)
example = None
if not transcript:
    st.title("Tools")
    st.write(
        "This agent answers in words, or calls a tool and tells you what came of it. It can light this room."
    )
    show_blocks([room_block(None)], "room")
    with st.container(horizontal=True):
        example = next(iter([text for text in EXAMPLES if st.button(text.replace("*", "\\*"))]), None)
is_busy = bool(transcript and (transcript.ending is None or transcript.question))
with st.bottom:
    text = st.chat_input("Ask for something", disabled=is_busy) or example
    if text:
        with plain_errors():
            send(text, transcript)
