"""A chat with an agent that can call tools."""

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.events import Note
from camel_core.log.fields import MAX_TURNS, checked_text
from camel_core.log.specs import ToolUseSpec
from camel_core.log.transcript import Transcript
from camel_core.tools.catalog import BUILT_IN, USUAL
from pages.forms.files import files_field
from pages.forms.tool_fields import offered_tools, timeout_field, tool_fields, with_tools
from pages.run.blocks import show_blocks
from pages.run.chat_box import chat_box
from pages.run.room import room_block
from pages.run.view import open_run, show_run
from pages.shell import launching, session
from pages.shell.form import Form, defaults_of, fold
from pages.shell.sidebar import Sidebar

EXAMPLES = [
    "Make my room lighting orange",
    "Light my room in the colour of a tree",
    "What is 17 * 23?",
    "Convert 5 miles to km",
    "What is your name?",
]
PROTOCOLS = {"auto": "Automatic", "json": "JSON, for any model", "native": "The provider's own tool calling"}


def send(text: str) -> None:
    if transcript and (transcript.ending is None or transcript.question):
        raise InputError("The last message is still being answered. Wait for that, or stop it.")
    if not (form.values["tools"] or (transcript and "tools" not in sidebar.changes())):
        raise InputError("No tool is chosen. Choose at least one in the sidebar.")
    if transcript:
        note = Note(to=[], text=checked_text(text, "message"))
        launching.resume(transcript, sidebar.going_on(), sending=note)
    launching.start(sidebar.spec(ToolUseSpec, task=text), draft="chat-new")


def room(transcript: Transcript) -> list[str]:
    tools = with_tools(transcript.spec).get("tools", [])
    return [room_block(transcript)] if "set_room_color" in tools else []


usual = [name for name in offered_tools() if name in USUAL or name not in BUILT_IN]
form = Form("tool_use", defaults_of(ToolUseSpec, tools=usual, files=[]), lasting=True)
transcript, opened = open_run(form, with_tools)
# Such as those of an MCP server that has been repaired.
if new := [name for name in usual if name not in st.session_state.get("tools offered", usual)]:
    form.fill({"tools": list(dict.fromkeys([*form.held("tools"), *new]))})
st.session_state["tools offered"] = {*st.session_state.get("tools offered", ()), *usual}
with st.sidebar:
    tool_fields(form)
    files_field(form)
    sidebar = Sidebar(form, opened, start_label="")
    wants_new_chat = st.button("New chat", icon=":material/add:", width="stretch")
    with fold("How it works"):
        form.select("protocol", "Protocol", PROTOCOLS)
        form.number("turns", "Most tool calls for one answer", 1, MAX_TURNS)
        timeout_field(form)
    sidebar.finish({"assistant": "Assistant"}, ("tools",))
if wants_new_chat:  # only now, since the sidebar may bring a correction with the same click
    session.forget_run("tool_use")
    st.rerun()

show_run(transcript, sidebar, room)
example = None
if not transcript:
    st.title("Tools")
    st.write(
        "This agent answers in words, or calls a tool and tells you what came of it. It can light this room."
    )
    sidebar.say_what_start_means()
    show_blocks([room_block(None)], "room")
    with st.container(horizontal=True):
        example = next(iter([text for text in EXAMPLES if st.button(text.replace("*", "\\*"))]), None)
chat_box(f"chat-{transcript.id if transcript else 'new'}", "Ask for something", send, example)
