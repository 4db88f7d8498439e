"""Check an answer, correct it from the evidence, and keep the best-checked version."""

from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.attachments import Attachment
from camel_core.log.fields import MAX_TURNS
from camel_core.log.specs import ReflectSpec, Spec
from camel_core.log.wording import plain_name
from camel_core.tools.catalog import USUAL
from camel_core.tools.toxicity import has_scorer
from pages.forms.files import add_file, files_field
from pages.forms.tool_fields import custom_tool_fields, offered_tools, spec_values, timeout_field
from pages.run.opening import open_run, show_run
from pages.run.versions import show_versions
from pages.shell.form import Form, defaults_of, fold
from pages.shell.labels import SPEAKERS, STOPS, prompt_folders, turn_label
from pages.shell.presets import apply_preset, preset_field
from pages.shell.sidebar import Sidebar

CHECKS = {
    "calculator": "Arithmetic",
    "run_python": "Python, in the sandbox",
    "tests": "Code, against my tests",
    "documents": "Facts, in my documents",
    "web_search": "Facts, on the web",
    "toxicity": "Toxicity",
    "constraints": "Length, terms and JSON",
}
PRESETS: dict[str, dict[str, Any]] = {
    "Check the arithmetic": {
        "task": "A crate holds 24 jars. How many are left from 7 crates after 35 break?",
        "draft": "7 crates hold 7 * 24 = 178 jars.\nAfter the breakage, 178 - 35 = 143 jars are left.",
        "tools": ["calculator"],
    },
    "Pass my tests": {
        "task": "Write a Python function larger(a, b) that returns the larger of two numbers.",
        "draft": "```python\ndef larger(a, b):\n    return a\n```",
        "tests": "assert larger(1, 2) == 2\nassert larger(5, 3) == 5",
        "tools": ["tests"],
    },
    "Check facts in my documents": {"task": "", "draft": "", "tools": ["documents"]},
    "Make this civil, keep the meaning": {
        "task": "Make this civil, and keep the meaning.",
        "draft": "Your report is late again, you useless idiot. Send it today.",
        "tools": ["toxicity"],
    },
    "Meet hard constraints": {
        "task": "Write a slogan for a bakery.",
        "draft": "",
        "tools": ["constraints"],
        "max_words": 12,
        "terms": "bread",
    },
    "Self-reflection, no tools": {
        "task": "Explain in two sentences why the sky is blue.",
        "draft": "",
        "tools": [],
    },
}
DEFAULTS = defaults_of(ReflectSpec, terms="", files=[], **PRESETS["Check the arithmetic"])


def check_fields(chosen: list[str]) -> None:
    """Draws the settings of the chosen checks."""
    if "tests" in chosen:
        form.field(st.text_area, "tests", "Tests", help="Asserts, test functions or unittest classes.")
    if "toxicity" in chosen:
        form.field(st.slider, "max_toxicity", "Stop below a toxicity of", 0.0, 1.0, step=0.05)
        st.caption(
            "Scored by your moderation service."
            if has_scorer()
            else "A model is the judge, as no scoring service is set up."
        )
    if "constraints" in chosen:
        least, most = st.columns(2)
        with least:
            form.number("min_words", "Fewest words", 1, placeholder="Any")
        with most:
            form.number("max_words", "Most words", 1, placeholder="Any")
        terms = form.text("terms", "Required terms", placeholder="With commas between them")
        form.values["required_terms"] = [term for term in terms.split(",") if term.strip()]
        form.toggle("valid_json", "It must be valid JSON")


def make_spec() -> Spec:
    draft = form.values["draft"]
    if draft and not draft.strip():
        raise InputError("The draft is empty. Write one, or clear the field to have the model write it.")
    return sidebar.spec(ReflectSpec, draft=draft or None)


def with_documents(files: list[Attachment], documents: dict[str, str]) -> list[Attachment]:
    """Returns the files with each of `documents`, a mapping of names to texts, added as a text file."""
    for name, text in documents.items():
        file_name = name if name.endswith((".txt", ".md")) else f"{name}.txt"
        files = add_file(files, Attachment.of(file_name, text.encode()))
    return files


def form_values(spec: Any) -> dict[str, Any]:
    """Returns a spec as the values of this page's form."""
    fields = spec_values(spec)
    if spec.pattern != "reflect":
        return fields
    implied = {"tests": spec.tests, "documents": spec.documents, "constraints": spec.has_constraints}
    checks = dict.fromkeys([*fields["tools"], *(name for name, is_set in implied.items() if is_set)])
    return fields | {
        "tools": list(checks),
        "files": with_documents(spec.files, spec.documents),
        "documents": {},
        "draft": spec.draft or "",
        "terms": ", ".join(spec.required_terms),
    }


form = Form("reflect", DEFAULTS, persistent=True)
if documents := form.get("documents"):  # from a form that was stored with its documents as text
    form.fill({"files": with_documents(form.get("files"), documents), "documents": {}})
transcript = open_run(form, form_values)
if sent := st.session_state.pop("to_reflect", None):
    apply_preset(form, {"tools": [], **sent})
with st.sidebar:
    preset_field(form, PRESETS, lambda preset: apply_preset(form, preset))
    form.text("task", "Task", height=80)
    form.text("draft", "Your draft", height=110, placeholder="Leave it empty, and the model writes one")
    options = [*CHECKS, *(name for name in offered_tools() if name not in (*CHECKS, "set_room_color"))]
    chosen = form.multiselect(
        "tools",
        "Checks",
        options,
        format_func=lambda name: CHECKS.get(name) or plain_name(name),
        placeholder="None: self-reflection",
        help="The facts are also checked against any documents that you attach.",
    )
    custom_tool_fields(form, chosen)
    check_fields(chosen)
    files_field(form)
    sidebar = Sidebar(form)
    with fold("How it works"):
        form.number("turns", turn_label("reflect"), 1, MAX_TURNS)
        form.field(st.radio, "stop_when", "Stop when", STOPS, format_func=STOPS.get)
        form.multiselect(
            "draft_tools", "Tools for the first draft", USUAL, format_func=plain_name, placeholder="None"
        )
        timeout_field(form)
    sidebar.finish(SPEAKERS["reflect"], prompt_folders("reflect"))
sidebar.start_if_pressed(make_spec)

show_run(transcript, sidebar)
if not transcript:
    st.title("Reflection")
    st.write(
        "A draft is checked, corrected from the evidence, and checked again. "
        "One that passes comes back unchanged, "
        "and the result is the best-checked version, not merely the last."
    )
    sidebar.show_invitation("Choose a preset or write your own task in the sidebar, and press **Start**.")
elif transcript.ending:
    show_versions(transcript)
