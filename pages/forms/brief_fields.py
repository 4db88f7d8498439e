"""What a role-play is given and held to: files, requirements and tests."""

from typing import Any

import streamlit as st

from camel_core.log.fields import checked_text
from camel_core.log.specs import Spec
from camel_core.replies.lists import typed_lines
from pages.forms.files import files_field
from pages.forms.uploads import Uploader
from pages.shell.form import Form
from pages.shell.presets import fill_undoably

NO_BRIEF: dict[str, Any] = {"files": [], "requirements": [], "tests": ""}


def brief_fields(form: Form) -> None:
    """Draws the fold for a role-play's files, requirements and tests."""
    uploader = Uploader(form, "tests", _load_tests)
    form.values["requirements"] = typed_lines(form.get("requirement_lines"))
    files_field(form, "Files and requirements", lambda: _check_fields(form, uploader))


def _check_fields(form: Form, uploader: Uploader) -> None:
    """Draws the fields for what the result is checked against: requirements and tests."""
    form.text(
        "requirement_lines",
        "Requirements",
        height=100,
        placeholder="One a line, such as: At most 200 words",
        help="They join what the task asks for in a checklist.",
    )
    form.text(
        "tests",
        "Tests",
        height=100,
        placeholder="assert double(2) == 4",
        help="Python that the code must pass: asserts, test functions or unittest classes.",
    )
    uploader.show("Or upload the tests", 10**6, type=["py", "txt"])


def _load_tests(form: Form, name: str, data: bytes) -> None:
    """Puts an uploaded file's text in the Tests field."""
    from camel_core.workspace.reading import whole_text

    fill_undoably(form, form.to_state({"tests": checked_text(whole_text(data, name), f"file {name}")}))


def requirement_values(spec: Spec) -> dict[str, str]:
    """Returns the form's value for a role-play's requirements, one a line."""
    if spec.pattern != "role_play":
        return {}
    return {"requirement_lines": "\n".join(" ".join(text.splitlines()) for text in spec.requirements)}


def drop_unusable_brief(form: Form) -> None:
    """Leaves files, requirements and tests out of the next run, with a warning, if its method takes none.

    Call it after the method's fields. They stay in the sidebar, for another method.
    """
    values = form.values
    is_queue = values["pattern"] == "queue"
    if (is_queue or values["style"] == "talk") and any(values[name] for name in NO_BRIEF):
        values |= NO_BRIEF
        st.warning(
            f"The {'task queue' if is_queue else 'talk style'} takes no files, requirements or tests, so it "
            "runs without yours. They stay in the sidebar: to use them, change “How they work”."
        )
