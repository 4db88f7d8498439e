"""The controls of a scene in which the person has a seat."""

import streamlit as st

from camel_core.engine import branching, runs
from camel_core.log.specs import SceneSpec
from camel_core.log.transcript import Transcript
from pages.shell import launching, session
from pages.shell.labels import DIFFICULTIES


def show_rehearsal_controls(transcript: Transcript) -> None:
    """Offers another difficulty and a second try, while a rehearsal is not running."""
    spec = transcript.spec
    if not (
        isinstance(spec, SceneSpec) and spec.is_a_rehearsal and spec.note_recipients and transcript.ending
    ):
        return
    chosen = st.selectbox(
        "Difficulty",
        list(DIFFICULTIES),
        list(DIFFICULTIES).index(spec.difficulty),
        format_func=DIFFICULTIES.__getitem__,
        key=f"difficulty {transcript.id} {spec.difficulty}",
        label_visibility="collapsed",
        width=116,
    )
    if chosen != spec.difficulty:
        runs.revise(session.store(), transcript, spec.but(difficulty=chosen))
        st.rerun()
    seats = [member.name for member in spec.cast if member.played_by == "me"]
    spoken = [number for number, message in enumerate(transcript.messages, 1) if message.speaker in seats]
    hint = "Begins again with the same counterpart. The coach then compares the two tries."
    if spoken and not transcript.question and st.button("Second try", icon=":material/replay:", help=hint):
        events = branching.before(transcript, spoken[0])
        launching.start(branching.reseeded(spec), events, parent=transcript.id, branched_at=spoken[0])
