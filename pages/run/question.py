"""A run's question to the person. It is in the log, so it outlives the page and the process."""

import streamlit as st

from camel_core.exchange.bubbles import drafts_html
from camel_core.log.events import Answer, Question
from camel_core.log.transcript import Transcript
from pages.run.blocks import show_blocks
from pages.shell import launching
from pages.shell.drafts import draft_key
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
        with st.container(horizontal=True):
            for index, option in enumerate(question.options):
                if st.button(literal(option), key=f"{key}-{index}"):
                    answer = Answer(picked=index)
        if question.text is not None:
            with st.form(key, border=False):
                text = st.text_area(
                    "Your words",
                    question.text,
                    height="content" if question.text else None,
                    key=draft_key(key),
                )
                if st.form_submit_button("Use this", type="primary"):
                    answer = Answer(text=text)
        if answer:
            launching.resume(transcript, sidebar.going_on(), key, answer=answer)
