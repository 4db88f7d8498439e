"""A run's question to the person. It is in the log, so it outlives the page and the process."""

from typing import Literal

import streamlit as st

from camel_core.exchange.bubbles import drafts_html
from camel_core.log.events import Answer, Question
from camel_core.log.transcript import Transcript
from pages.run.blocks import show_blocks
from pages.shell import launching
from pages.shell.drafts import draft_key, may_leave_out
from pages.shell.notices import literal, plain_errors
from pages.shell.sidebar import Sidebar


def show_question(transcript: Transcript, question: Question, sidebar: Sidebar) -> None:
    key = f"question-{transcript.id}-{question.seq}"
    answer = None
    with st.container(border=True), plain_errors():
        st.markdown(f"**Waiting for you.** {literal(question.prompt)}")
        if question.drafts:
            titles = question.titles or [f"Draft {number}" for number in range(1, len(question.drafts) + 1)]
            show_blocks([drafts_html(question.drafts, titles)], f"{key}-drafts")
        # One form, so that an option's button brings the words that were typed too.
        with st.form(key, border=False):
            text = original = question.text or ""
            if question.text is not None:
                height: Literal["content"] | None = "content" if original else None
                text = st.text_area("Your words", original, height=height, key=draft_key(key))
            with st.container(horizontal=True):
                if question.text is not None and st.form_submit_button("Use this", type="primary"):
                    answer = Answer(text=text)
                for index, option in enumerate(question.options):
                    choice = f"{key}-{index}"
                    if st.form_submit_button(literal(option), key=choice) and may_leave_out(
                        text, original, choice
                    ):
                        answer = Answer(picked=index)
        if answer:
            launching.resume(transcript, sidebar.going_on(), key, answer=answer)
