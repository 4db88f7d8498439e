"""A reflection's versions side by side: what changed, how each scored, and the person's pick."""

import re
from difflib import SequenceMatcher
from html import escape

import streamlit as st

from camel_core.log.events import Checked, Ended, Pick
from camel_core.log.transcript import Transcript
from camel_core.log.wording import OUTCOMES
from pages.run.blocks import show_blocks
from pages.shell import launching
from pages.shell.notices import plain_errors


def word_diff(old: str, new: str) -> str:
    """Returns the new text as HTML, with the words that were removed and added marked."""
    before, after = (re.findall(r"\w+|\W", text) for text in (old, new))
    matcher = SequenceMatcher(None, before, after, autojunk=len(after) > 3000)
    html = removed = added = ""
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        old_words, new_words = "".join(before[old_start:old_end]), "".join(after[new_start:new_end])
        # A space that two phrases happen to share would shuffle their words together.
        is_between_changes = new_words.isspace() and old_start > 0 and old_end < len(before)
        if change != "equal" or is_between_changes:
            removed, added = removed + old_words, added + new_words
        else:
            html += _marked(removed, added) + escape(new_words)
            removed = added = ""
    return f'<p class="plain">{html}{_marked(removed, added)}</p>'


def _marked(removed: str, added: str) -> str:
    parts = {"del": removed, "ins": added}
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in parts.items() if text)


def show_versions(transcript: Transcript) -> None:
    """Shows a chosen version's changes and all the scores, if the reflection has several versions."""
    checks = [item for item in transcript.items if isinstance(item, Checked)]
    texts = [message.text for message in transcript.messages][: len(checks)]
    if len(texts) < 2:
        return
    st.subheader("Versions")
    labels = [f"{check.version}: {OUTCOMES[check.passed]}" for check in checks]
    indexes = range(len(texts))
    index = st.radio(
        "Version",
        indexes,
        index=indexes[-1],
        format_func=labels.__getitem__,
        horizontal=True,
        label_visibility="collapsed",
    )
    title = f"Changes from version {index}" if index else "The draft"
    diff = word_diff(texts[max(index - 1, 0)], texts[index])
    show_blocks([f'<section class="card"><div class="meta">{title}</div>{diff}</section>'], "diff")
    can_pick = isinstance(transcript.ending, Ended) and texts[index] != transcript.result
    with plain_errors():
        if st.button(f"Use version {index + 1} as the result", disabled=not can_pick):
            launching.resume(transcript, sending=Pick(version=index + 1))
    scored = [check for check in checks if check.score is not None]
    if len(scored) > 1:
        chart = {
            "Version": [str(check.version) for check in scored],
            "Score (1 is best)": [check.score for check in scored],
        }
        st.bar_chart(chart, x="Version", y="Score (1 is best)", height=180, sort=False)
        if unscored := [str(check.version) for check in checks if check.score is None]:
            st.caption(f"The checks gave no score to version {', '.join(unscored)}.")
