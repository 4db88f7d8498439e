"""Saving a set-up under a name, and moving it to and from a file."""

from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st

from camel_core.errors import InputError
from camel_core.exchange.run_record import MAX_FILE_BYTES
from camel_core.exchange.scenarios import read_scenario, scenario_file
from camel_core.exchange.trust import awaiting_consent
from camel_core.log.specs import SPEC, BaseSpec, PairSpec, SceneSpec, Spec
from camel_core.store.runs import parsed
from camel_core.store.saved import SavedItems
from pages.forms.brief_fields import with_requirement_lines
from pages.forms.cast_fields import with_seats
from pages.forms.samples import scene_presets
from pages.forms.saving import delete_button, save_button
from pages.forms.tool_fields import with_tools
from pages.shell import session
from pages.shell.form import Form
from pages.shell.model_picker import ModelPicker
from pages.shell.notices import download, literal, plain_errors, warn_of_encoding, with_files_box
from pages.shell.prompt_editor import keyed_overrides
from pages.shell.restoring import Opened, replace


def _saved() -> SavedItems:
    return SavedItems(session.store(), "scenario")


def saved_scenarios(kind: type[BaseSpec]) -> dict[str, Spec]:
    filled = session.store().attachments.filled
    specs = {name: parsed(SPEC, body, f"scenario {name}") for name, body in _saved().items().items()}
    return {name: filled(one) for name, one in specs.items() if issubclass(type(one), kind)}


def load_into(form: Form, picker: ModelPicker, spec: Spec, with_models: bool = True) -> None:
    fields = with_tools(spec) | with_requirement_lines(spec) | with_seats(spec)
    values = form.keyed(fields) | keyed_overrides(form.name, spec.prompts)
    replace(form, values | picker.keyed(spec.models, with_models, spec.seats))


def manage_scenarios(
    form: Form,
    picker: ModelPicker,
    make_spec: Callable[[], Spec],
    presets: Iterable[str],
    kind: type[BaseSpec],
) -> None:
    items, saved = _saved(), saved_scenarios(kind)
    name = st.text_input("Name", placeholder="My scenario", key="scenario name", persist_state="session")
    with st.container(), plain_errors():
        if save_button("Save this set-up", name, [*presets, *items.items()], width="stretch"):
            items.put(name, (spec := make_spec()).model_dump_json(), spec.files)
            st.session_state["saved scenario"] = name.strip()
            st.rerun()
    if saved:
        chosen = st.selectbox("Saved (load one under Preset)", saved, key="saved scenario")
        with_files = bool(saved[chosen].files) and with_files_box(f"scenario {chosen}")
        with st.container(horizontal=True):
            export = partial(scenario_file, chosen, saved[chosen], with_files)
            download("Export", export, "scenario.json", "application/json")
            delete_button(items, chosen)
    if upload := st.file_uploader("Import a scenario", ["json"], max_upload_size=MAX_FILE_BYTES // 10**6):
        with plain_errors():
            title, spec = read_scenario(upload.getvalue(), upload.name)
            if isinstance(spec, PairSpec | SceneSpec) and not isinstance(spec, kind):
                other = "Play a scene" if isinstance(spec, SceneSpec) else "Work on a task"
                raise InputError(
                    f"{upload.name} belongs under “{other}”. Switch to that, and import it there."
                )
            if not isinstance(spec, kind):
                raise InputError(
                    f"{upload.name} is not a role-play scenario. Import it as a run, under History."
                )
            warn_of_encoding(upload.getvalue(), upload.name)
            risks = awaiting_consent(spec)
            allowed = not risks or st.checkbox(
                literal(f"Also take its models and tools, which would {' and '.join(risks)}")
            )
            loaded = spec if allowed else spec.without_powers()
            st.button(literal(f"Load “{title}”"), on_click=load_into, args=(form, picker, loaded, allowed))


def scene_field(form: Form, opened: Opened | None) -> None:
    """For a batch: whose cast plays each row's task."""
    scenes = {"": scene_presets()["Panel on my idea"]}
    titles = {"": "Panel on my idea"}
    if opened and opened.is_trusted and isinstance(opened.spec, SceneSpec):
        scenes[""], titles[""] = dict(opened.spec), "This batch's own"
    saved = {
        name: dict(spec) for name, spec in saved_scenarios(SceneSpec).items() if not spec.asks_the_person
    }
    if form.held("scene") not in saved:
        form.fill({"scene": ""})
    hint = "Save a scene as a scenario on the Role-play page, and it is offered here."
    chosen = (scenes | saved)[
        form.select("scene", "Cast", titles | {name: name for name in saved}, help=hint)
    ]
    own = (SceneSpec.model_fields.keys() - BaseSpec.model_fields.keys()) | {"files"}
    form.values |= {name: chosen[name] for name in own & chosen.keys()}
