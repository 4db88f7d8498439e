"""A run's own settings, shown and changed at the run."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from camel_core.engine import runs
from camel_core.exchange.trust import awaiting_consent
from camel_core.log.fields import MAX_TURNS, changed
from camel_core.log.members import Member
from camel_core.log.model_choice import Models
from camel_core.log.specs import CodeSpec, RolePlaySpec, SceneSpec, Spec, ToolsSpec
from camel_core.log.transcript import Transcript
from pages.forms.cast_fields import BOT_FIELDS, bot_fields, member_of, seat_of
from pages.forms.scenarios import USE_SETTINGS
from pages.forms.tool_fields import spec_values, timeout_field, tool_fields
from pages.shell import dialogs, session
from pages.shell.form import Form
from pages.shell.labels import fixed_settings, prompt_folders, speakers_of, turn_label
from pages.shell.model_picker import ModelPicker, build_models
from pages.shell.notices import literal, plain_errors
from pages.shell.prompt_editor import prompts_field
from pages.shell.sidebar import budget_fields, language_field

# The id of a run that was stopped only so that it takes up new settings.
RESUME_AT_ONCE = "go on at once"
# The form's values that go into the spec unchanged.
_COPIED_FIELDS = ("turns", "token_budget", "cost_budget", "language", "prompts", "code_timeout")


def use_settings_button(key: str) -> None:
    """Draws the button that copies the open run's or batch's settings to the sidebar, on the next rerun."""
    hint = "Copies them to the sidebar, for a new run."
    if st.button("Use these settings", icon=":material/content_copy:", type="tertiary", key=key, help=hint):
        st.session_state[USE_SETTINGS] = True
        dialogs.close_and_rerun()


def settings_tabs(spec: Spec) -> DeltaGenerator:
    """Draws a tab that lists a spec's fixed settings, and returns an empty tab for the changeable ones."""
    changeable, fixed = st.container(key="dialog-fields").tabs(["From here on", "What it was given"])
    for label, value in fixed_settings(spec):
        fixed.caption(literal(label))
        fixed.text(value)
    return changeable


def model_fields(name: str, spec: Spec, more_fields: Callable[[], None]) -> Callable[[], Models]:
    """Draws the fields for a run's models. Returns a function that builds them, or raises InputError."""
    is_trusted = not any(choice.origin == "file" for choice in spec.models.choices())
    # An imported file's models are not filled in, or saving would make them the person's own choice.
    picker = ModelPicker(name, spec.models if is_trusted else Models())
    default = picker.pick()
    more_fields()
    with st.expander("More about the models"):
        fields = picker.tune(default, speakers_of(spec))
    return lambda: build_models(fields).trusted_like(spec.models)


@st.dialog("This run's settings", width="medium", on_dismiss=dialogs.close)
def show_settings(transcript: Transcript) -> None:
    """Fills the dialog with a run's settings, and stores the changes when Save is pressed."""
    spec = transcript.spec
    current = spec_values(spec) | {"overrides": spec.prompts, "files": [file.name for file in spec.files]}
    form = Form(dialogs.form_name(), current)
    changes: dict[str, Any] = {}
    with settings_tabs(spec):
        models = model_fields(form.name, spec, lambda: changes.update(_changeable_fields(form, spec)))
        with st.expander("Prompts"):
            prompts_field(form, prompt_folders(spec.pattern))
    with st.container(), plain_errors():
        with st.container(horizontal=True, vertical_alignment="center"):
            is_saved = st.button("Save", type="primary")
            if spec.pattern != "compare":
                use_settings_button("use-from-dialog")
        if is_saved:
            changes |= {name: value for name, value in form.values.items() if name in _COPIED_FIELDS}
            if isinstance(spec, SceneSpec):
                changes["cast"] = [_update_bot(form, seat, member) for seat, member in enumerate(spec.cast)]
            _save(transcript, changed(spec, **changes, models=models()))


def _changeable_fields(form: Form, spec: Spec) -> dict[str, Any]:
    """Draws the settings that this run can change. Returns the changes beyond `_COPIED_FIELDS`."""
    changes: dict[str, Any] = {}
    if isinstance(spec, SceneSpec) and not awaiting_consent(spec):
        for index, member in enumerate(spec.cast):
            if member.played_by == "bot":
                bot_fields(_seat_form(form, index, member), index)
    if label := turn_label(spec.pattern):
        form.number("turns", label, 1, MAX_TURNS)
    if isinstance(spec, RolePlaySpec) and spec.style != "talk":
        changes["requirements"] = _requirement_fields(form, spec.requirements)
        changes["tests"] = form.text("tests", "Tests", height=68, placeholder="assert double(2) == 4")
    if spec.files:
        hint = "Take one out here, or add one with the paper clip in the chat box."
        kept = form.multiselect("files", "Files", [file.name for file in spec.files], help=hint)
        changes["files"] = [file for file in spec.files if file.name in kept]
    # A reflection's tools are its checks, which must stay the same for its versions to be comparable.
    if isinstance(spec, ToolsSpec) and spec.pattern != "reflect" and not awaiting_consent(spec):
        changes |= _tool_fields(form, spec)
    budget_fields(form)
    language_field(form)
    if isinstance(spec, CodeSpec):
        timeout_field(form)
    return changes


def _requirement_fields(dialog_form: Form, requirements: list[str]) -> list[str]:
    """Draws a field for each requirement and a new one. None can be removed, as each is on the checklist."""
    defaults = {str(index): text for index, text in enumerate([*requirements, ""])}
    form = Form(f"{dialog_form.name} requirement", defaults)
    texts = [form.text(str(index), f"Requirement {index + 1}") for index in range(len(requirements))]
    new = form.text(str(len(texts)), "Add a requirement", placeholder="At most 200 words")
    return [*texts, new] if new.strip() else texts


def _tool_fields(form: Form, spec: ToolsSpec) -> dict[str, Any]:
    """Draws the choice of tools, and returns the spec's fields that it changes."""
    tool_fields(form)
    values, changes = form.values, {"approve": form.values["approve"]}
    if values["tools"] != form.defaults["tools"]:
        changes |= {"tools": values["tools"], "only_named_tools": True}
        changes |= {"tools_from": spec.tools_from or values["tools_from"], "mcp": spec.mcp or values["mcp"]}
    if spec.mcp in ("", values["mcp"]):  # the form does not list the tools of another MCP file
        changes["allow"] = values["allow"]
    return changes


def _seat_form(form: Form, index: int, member: Member) -> Form:
    return Form(f"{form.name} seat", {f"{index} {field}": value for field, value in seat_of(member).items()})


def _update_bot(form: Form, index: int, member: Member) -> Member:
    """Returns a member with the address and the model that are typed for its bot."""
    seat, seat_form = seat_of(member), _seat_form(form, index, member)
    typed = seat | {field: seat_form.get(f"{index} {field}").strip() for field in BOT_FIELDS}
    server = member_of(typed).server if typed != seat else None
    if not server:
        return member
    if member.server and member.server.base_url == server.base_url:  # it keeps the key that it had
        server = member.server.but(name=server.name)
    return member.but(server=server, function="")


def _save(transcript: Transcript, spec: Spec) -> None:
    """Stores a run's new settings. A run that is going is stopped, and resumes with them at once."""
    store = session.store()
    session.spec_check()(spec)
    runs.revise(store, transcript, spec)
    if spec != transcript.spec and store.summary(transcript.id).running:
        # A run reads its settings only when it starts, and no call may slip past a new approval.
        if not store.signal(transcript.id):
            st.session_state[RESUME_AT_ONCE] = transcript.id
        store.send_signal(transcript.id, "stop")
    dialogs.close_and_rerun()
