"""A chat with an agent that can call tools."""

from functools import partial
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.fields import MAX_TURNS
from camel_core.log.specs import ToolUseSpec
from camel_core.log.transcript import Transcript
from camel_core.tools.catalog import BUILT_IN, USUAL
from pages.forms.files import files_field
from pages.forms.tool_fields import offered_tools, spec_values, timeout_field, tool_fields
from pages.run.blocks import show_blocks
from pages.run.chat_box import chat_box, with_uploads
from pages.run.opening import open_run, show_run
from pages.run.room import room_block
from pages.shell import launching, remembered, session
from pages.shell.drafts import mark_sent
from pages.shell.form import Form, defaults_of, fold
from pages.shell.labels import PROTOCOLS, SPEAKERS, prompt_folders, turn_label
from pages.shell.sidebar import Sidebar, show_settings_summary

EXAMPLES = [
    "Make my room lighting orange",
    "Light my room in the colour of a tree",
    "What is 17 * 23?",
    "Convert 5 miles to km",
    "What is your name?",
]


def start(text: str, uploads: list[Any]) -> None:
    """Starts a chat with the person's first message and its uploads."""
    files, refusals = with_uploads(form.values["files"], uploads)
    if refusals:
        form.fill({"files": files})
        raise InputError(f"{refusals} Your message is not sent yet.")
    if not (form.values["tools"] or files):
        raise InputError("No tool is chosen. Choose at least one in the sidebar.")
    task = text or f"I have added {', '.join(upload.name for upload in uploads)}."
    launching.start(sidebar.spec(ToolUseSpec, task=task, files=files), then=partial(mark_sent, "chat-new"))


def room(transcript: Transcript) -> list[str]:
    """Returns the picture of the room, if its tool was called since the person's last message."""
    asked_at = max((message.seq for message in transcript.messages if message.speaker == "human"), default=0)
    is_called = any(call.tool == "set_room_color" and call.seq > asked_at for call in transcript.tool_calls)
    return [room_block(transcript)] if is_called else []


usual = [name for name in offered_tools() if name in USUAL or name not in BUILT_IN]
form = Form("tool_use", defaults_of(ToolUseSpec, tools=usual, files=[]), persistent=True)
transcript = open_run(form, spec_values)
# Tools that are new since the last visit start out chosen.
seen_before = remembered.recall(form.key("offered")) or usual
if new := [name for name in usual if name not in seen_before]:
    form.fill({"tools": list(dict.fromkeys([*form.get("tools"), *new]))})
remembered.put({form.key("offered"): [*seen_before, *new]})
with st.sidebar:
    tool_fields(form)
    files_field(form)
    sidebar = Sidebar(form, start_label="")
    with sidebar.alerts:
        if transcript:
            st.caption("The sidebar is for the next chat. This one has its own under Settings.")
        close = partial(session.close_current, form.name)
        st.button("New chat", icon=":material/add:", width="stretch", on_click=close)
    with fold("How it works"):
        form.select("protocol", "How it calls tools", PROTOCOLS)
        form.number("turns", turn_label("tool_use"), 1, MAX_TURNS)
        timeout_field(form)
    sidebar.finish(SPEAKERS["tool_use"], prompt_folders("tool_use"))

show_run(transcript, sidebar, room)
if not transcript:
    st.title("Tools")
    st.write(
        "This agent answers in words, or calls a tool and tells you what came of it. It can light this room."
    )
    sidebar.show_start_notice()
    with st.container(key="start-here"):
        show_settings_summary(lambda: sidebar.spec(ToolUseSpec, task="?"))
    show_blocks([room_block(None)], "room")
    example = ""
    with st.container(horizontal=True):
        for text in EXAMPLES:
            if st.button(text.replace("*", "\\*")):
                example = text
    chat_box("chat-new", "Ask for something", start, example)
