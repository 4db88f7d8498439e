"""Saving a set-up under a name, and moving it to and from a file."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.exchange.privacy import without_documents
from camel_core.exchange.run_record import MAX_FILE_BYTES
from camel_core.exchange.scenarios import read_scenario, scenario_file
from camel_core.exchange.trust import awaiting_consent
from camel_core.log.specs import SPEC, BaseSpec, PairSpec, SceneSpec, Spec
from camel_core.store.runs import parsed
from camel_core.store.saved import SavedItems
from pages.forms.brief_fields import requirement_values
from pages.forms.cast_fields import scene_values
from pages.forms.saving import delete_button, save_button
from pages.forms.tool_fields import spec_values
from pages.shell import session
from pages.shell.form import Form
from pages.shell.model_picker import ModelPicker
from pages.shell.notices import download, include_files_checkbox, literal, plain_errors, warn_of_encoding
from pages.shell.presets import apply_preset

# Returns a spec as the values of a page's form.
FormValues = Callable[[Any], dict[str, Any]]
# Set in the session state when the sidebar is to take the open run's or batch's settings.
USE_SETTINGS = "use these settings"


def _saved() -> SavedItems:
    return SavedItems(session.store(), "scenario")


def saved_scenarios(kind: type[BaseSpec]) -> dict[str, Spec]:
    """Returns the person's saved specs of one class, with their files, by name."""
    filled = session.store().attachments.filled
    specs = {name: parsed(SPEC, body, f"scenario {name}") for name, body in _saved().items().items()}
    return {name: filled(spec) for name, spec in specs.items() if issubclass(type(spec), kind)}


def form_values(spec: Spec) -> dict[str, Any]:
    """Returns a spec as the values of the Role-play page's form."""
    return spec_values(spec) | requirement_values(spec) | scene_values(spec)


def load_into(form: Form, spec: Spec, values_of: FormValues = form_values, is_trusted: bool = True) -> None:
    """Fills the sidebar from a spec. Unless it `is_trusted`, its models and tools are left out."""
    model_state = ModelPicker().to_state(spec.models, is_trusted, spec.seats)
    values = values_of(spec if is_trusted else spec.without_powers())
    apply_preset(form, values | {"overrides": spec.prompts}, model_state)


def load_preset(form: Form, preset: Spec | dict[str, Any], values_of: FormValues = dict) -> None:
    """Fills the sidebar from a saved scenario, or from a stock preset that `values_of` turns into values."""
    if isinstance(preset, dict):
        apply_preset(form, values_of(preset))
    else:
        load_into(form, preset)


def manage_scenarios(
    form: Form, make_spec: Callable[[], Spec], presets: Iterable[str], kind: type[BaseSpec]
) -> None:
    """Draws the fields that save the sidebar as a scenario, and export, delete or import one."""
    items, saved = _saved(), saved_scenarios(kind)
    name = st.text_input("Name", placeholder="My scenario", key="scenario name", persist_state="session")
    with st.container(), plain_errors():
        if save_button("Save this set-up", name, [*presets, *items.items()], width="stretch"):
            spec = make_spec()
            items.put(name, spec.model_dump_json(), spec.files)
            st.session_state["saved scenario"] = name.strip()
            st.rerun()
    if saved:
        chosen = st.selectbox("Saved (load one under Preset)", saved, key="saved scenario")
        has_files = bool(without_documents(saved[chosen]).files)
        with_files = has_files and include_files_checkbox(f"scenario {chosen}")
        with st.container(horizontal=True):
            export = partial(scenario_file, chosen, saved[chosen], with_files)
            download("Export", export, "scenario.json", "application/json")
            delete_button(items, chosen)
    if upload := st.file_uploader("Import a scenario", ["json"], max_upload_size=MAX_FILE_BYTES // 10**6):
        with plain_errors():
            _load_button(form, upload.getvalue(), upload.name, kind)


def _load_button(form: Form, data: bytes, name: str, kind: type[BaseSpec]) -> None:
    """Draws the button that loads a scenario file. Raises InputError if the file is for another page."""
    title, spec = read_scenario(data, name)
    if isinstance(spec, PairSpec | SceneSpec) and not isinstance(spec, kind):
        other = "Play a scene" if isinstance(spec, SceneSpec) else "Work on a task"
        raise InputError(f"{name} belongs under “{other}”. Switch to that, and import it there.")
    if not isinstance(spec, kind):
        raise InputError(f"{name} is not a role-play scenario. Import it as a run, under History.")
    warn_of_encoding(data, name)
    is_trusted = True
    if risks := awaiting_consent(spec):
        is_trusted = st.checkbox(
            literal(f"Also take its models and tools, which would {' and '.join(risks)}")
        )
    st.button(literal(f"Load “{title}”"), on_click=load_into, args=(form, spec, form_values, is_trusted))
