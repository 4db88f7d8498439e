"""Choosing the model, and other models and settings for single speakers."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from camel_core.engine import allowances
from camel_core.errors import InputError
from camel_core.log.fields import build
from camel_core.log.model_choice import SPEAKERS, ModelChoice, Models, SpeakerSettings
from camel_core.models.addresses import address_variable
from camel_core.models.available import available_models
from camel_core.models.examples import EXAMPLES
from camel_core.models.local.catalog import CATALOG, DEFAULTS, RECOMMENDED
from camel_core.settings import setting
from pages.shell import remembered, session, sign_in
from pages.shell.form import Form, is_visible, summary_line, visible_if
from pages.shell.keys import key_field
from pages.shell.local_models import download_size_button, show_installation
from pages.shell.notices import literal, plain_errors

_SOURCES = {
    "": f"Local: {RECOMMENDED.title}, {RECOMMENDED.download} (recommended)",
    **{f"local:{model.name}": f"Local: {model.title}, {model.download}" for model in CATALOG[1:]},
    "local": "Local: another file or repository",
    "vertex": "Google Vertex AI",
    "gemini": "Google Gemini API",
    "openai": "OpenAI, or a compatible server",
    "anthropic": "Anthropic",
    "ollama": "Ollama",
    "other": "Azure, Bedrock, Groq, Mistral and others",
}
_SMALL_STEPS = {"auto": "Auto", "on": "On", "off": "Off"}
_EXAMPLES = {
    "local": "OWNER/REPOSITORY, or a path",
    **EXAMPLES,
    "other": "PROVIDER:NAME, as for groq or bedrock",
}


def _available_models() -> dict[str, str]:
    """Returns the models that the person already has, each with why it is offered.

    They are looked for once a session, and not at all if the app's settings name the model.
    """
    if "available models" not in st.session_state:
        st.session_state["available models"] = (
            {} if setting("CAMEL_MODEL") or sign_in.is_shared() else available_models()
        )
    return dict(st.session_state["available models"])


def _choice_values(choice: ModelChoice) -> dict[str, Any]:
    """Returns the picker's field values for a model. `offered` is the field that a shared app draws."""
    if choice.name in _SOURCES:
        source, name = choice.name, ""
    elif choice.provider in _SOURCES:
        source, name = choice.provider, choice.model
    else:
        source, name = "other", choice.name
    server = choice.model_dump(include={"base_url", "project", "location", "window"})
    return {"source": source, "name": name, "offered": choice.name, **server}


class ModelPicker:
    """The sidebar's choice of models, which all pages share. With a `name`, it edits a run's `models`.

    Each speaker has a form. The speaker "" stands for the default model.
    """

    def __init__(self, name: str = "", models: Models | None = None) -> None:
        configured = build(ModelChoice, {"name": setting("CAMEL_MODEL")})
        available = list(_available_models())
        default = build(ModelChoice, {"name": available[0]}) if available else configured
        self._initial = models or Models(default=default)
        # The sidebar's keys include CAMEL_MODEL, so that changing it drops the remembered choice.
        self._prefix = f"{name}:model" if name else f"model {remembered.digest(configured.name)}"
        self._is_persistent = not name

    def _form(self, speaker: str) -> Form:
        settings = self._initial.settings(speaker)
        defaults = _choice_values(settings.model or self._initial.default)
        defaults |= settings.model_dump(exclude={"model"}) | {"own": bool(settings.model)}
        if not speaker:
            defaults |= self._initial.model_dump(include={"max_tokens", "seed", "small_steps"})
        return Form(f"{self._prefix}:{speaker}", defaults, persistent=self._is_persistent)

    def to_state(self, models: Models, is_trusted: bool, seats: Iterable[str]) -> dict[str, Any]:
        """Returns the session state that shows these models.

        Unless they are trusted, it has only settings such as the seed, and not which model or server to use.
        """
        default = _choice_values(models.default) if is_trusted else {}
        state = self._form("").to_state(default | dict(models))
        return state | self.speakers_to_state(models.speakers, [*SPEAKERS, *seats], is_trusted)

    def speakers_to_state(
        self, speakers: Mapping[str, SpeakerSettings], to_reset: Iterable[str], is_trusted: bool = True
    ) -> dict[str, Any]:
        """Returns the session state that shows these speakers' settings, and clears those of `to_reset`."""
        state: dict[str, Any] = {}
        for speaker, settings in (dict.fromkeys(to_reset, SpeakerSettings()) | dict(speakers)).items():
            model = _choice_values(settings.model) if is_trusted and settings.model else {}
            state |= self._form(speaker).to_state({**model, **dict(settings), "own": bool(model)})
        return state

    def pick(self, speaker: str = "") -> dict[str, Any]:
        """Draws the choice of one model, and returns the fields of its ModelChoice."""
        form = self._form(speaker)
        if sign_in.is_shared():
            name = form.field(st.selectbox, "offered", "Model", allowances.offered_models())
            return {"name": name, "origin": "page"}
        listed_first = [name.partition(":")[0] for name in _available_models()]
        sources = {name: _SOURCES[name] for name in (*listed_first, *_SOURCES)}
        source = form.select("source", "Model", sources, on_change=_suggest_name, args=(form,))
        may_be_local = source == "" or source.startswith("local")  # "" is the default model
        if self._is_persistent and not speaker and may_be_local:
            show_installation()
        if source not in _EXAMPLES:  # a model of the catalog
            return {"name": source, "origin": "page"}
        name = form.text("name", "Model name", placeholder=_EXAMPLES[source])
        # A typed name is stored with its source, since the default source may differ next time.
        if self._is_persistent and name != form.defaults["name"]:
            remembered.remember({form.key("source"): source})
        if source == "other":
            if is_visible():
                st.caption("Its key and address come from that provider's usual environment variables.")
            # An empty name would mean the default model, whereas "other:" is refused as unnamed.
            return {"name": name.strip() or "other:", "origin": "page"}
        choice = {"name": f"{source}:{name}", "origin": "page"}
        if source == "local":
            if is_visible():
                download_size_button(name.strip(), form.key("size"))
            return choice
        choice |= _server_fields(form, source)
        if is_visible():
            key_field(form.key(f"key:{source}"), "API key", (source, choice["base_url"]))
            _connection_test(form, source, choice, is_named=bool(name.strip()))
        return choice

    def tune(self, default: dict[str, Any], titles: dict[str, str]) -> dict[str, Any]:
        """Draws the models' settings, and returns the fields of Models. `titles` names the speakers."""
        form = self._form("")
        cap = form.number("max_tokens", "Longest reply, in tokens", 1, step=100, placeholder="Automatic")
        hint = "With the same number, a local model gives the same replies again."
        seed = form.number("seed", "Seed", 0, placeholder="Random", help=hint)
        label = "Most that the model reads at once, in tokens"
        window = form.number("window", label, 256, step=1024, placeholder="Automatic")
        hint = "Picks out what the model reads of your files. Auto does so under 10 billion parameters."
        small_steps = form.radio("small_steps", "Small steps", _SMALL_STEPS, help=hint)
        settings = {"max_tokens": cap, "seed": seed, "small_steps": small_steps}
        return {"default": {**default, "window": window}, "speakers": self._tune_speakers(titles), **settings}

    def _tune_speakers(self, titles: dict[str, str]) -> dict[str, dict[str, Any]]:
        """Draws one chosen speaker's settings, and returns those of every speaker that has any."""
        chosen = None
        if is_visible():
            key = self._form("").key(f"speaker of {remembered.digest(list(titles))}")
            label, hint = "Settings for one speaker", "Choose a speaker"
            chosen = st.selectbox(
                label, titles, index=None, format_func=titles.__getitem__, placeholder=hint, key=key
            )
        speakers = {}
        for speaker, title in titles.items():
            form = self._form(speaker)
            number = partial(form.number, placeholder="Automatic")
            with visible_if(speaker == chosen), summary_line(title):
                model = self.pick(speaker) if form.toggle("own", "A model of its own") else None
                temperature = number("temperature", "Temperature", 0.0, 2.0, step=0.1)
                cap = number("max_tokens", "Its longest reply, in tokens", 1, step=100)
            if model or temperature is not None or cap:
                speakers[speaker] = {"model": model, "temperature": temperature, "max_tokens": cap}
        if speakers and is_visible():
            names = ", ".join(titles[speaker] for speaker in speakers)
            st.caption(literal(f"With settings of their own: {names}."))
        return speakers


def _suggest_name(form: Form) -> None:
    """Fills in the model that is available from the chosen source, unless the person has typed a name."""
    by_source = dict(name.split(":", 1) for name in _available_models())
    if form.get("name") in ("", *by_source.values()):
        form.fill({"name": by_source.get(form.get("source"), "")})


def start_notice(name: str) -> str:
    """Returns a note on which model a run will use or download, if the app chose it. Otherwise ""."""
    if name in _available_models():
        return f"It will run on {name}. {_available_models()[name]} Another can be chosen under Model."
    if name or sign_in.is_shared():
        return ""
    fallback = DEFAULTS[1]
    return (
        f"The first Start downloads {RECOMMENDED.title} ({RECOMMENDED.download}). If that cannot be had, "
        f"{fallback.title} ({fallback.download}) stands in, or a smaller model where memory is short."
    )


def _server_fields(form: Form, provider: str) -> dict[str, str]:
    """Draws the fields that say where a provider's model is served, and returns their values."""
    if provider == "gemini":
        return {"base_url": ""}
    if provider == "vertex":
        project = form.text("project", "Project", placeholder=setting("GOOGLE_CLOUD_PROJECT"))
        location = form.text("location", "Location", placeholder=setting("GOOGLE_CLOUD_LOCATION") or "global")
        return {"base_url": "", "project": project.strip(), "location": location.strip()}
    variable = address_variable(provider)
    hint = f"Leave empty for {variable}" if variable else "Leave empty for the provider's own"
    address = form.text("base_url", "Server address", placeholder=hint, persist_if=holds_no_secret)
    return {"base_url": address.strip()}


def holds_no_secret(address: str) -> bool:
    """Tells whether an address may be stored. ModelChoice refuses one that holds a password or a key."""
    try:
        return bool(build(ModelChoice, {"base_url": address}))
    except InputError:
        return False


def _connection_test(form: Form, source: str, fields: dict[str, Any], is_named: bool) -> None:
    """Draws the button that tests a server, and then the choice among the models that it listed."""
    hint = "It also lists the server's models, with or without a name."
    if st.button("Test connection", key=form.key("test"), help=hint):
        from camel_core.engine.probe import probe

        with plain_errors(), st.spinner("Asking the server"):
            choice = build(ModelChoice, fields if is_named else {**fields, "name": f"{source}:unnamed"})
            names, verdict = probe(choice, session.keys(), ask=is_named)
            st.session_state[form.key(f"offered:{choice.provider}:{choice.base_url}")] = names
            st.success(literal(verdict))

    selectbox_key = form.key("offer")

    def use_name() -> None:
        form.fill({"name": st.session_state[selectbox_key] or ""})

    if listed := st.session_state.get(form.key(f"offered:{source}:{fields['base_url']}")):
        st.selectbox("This server's models", listed, index=None, key=selectbox_key, on_change=use_name)


def build_models(fields: dict[str, Any]) -> Models:
    """Builds Models from a picker's fields, or raises InputError."""
    if str(fields["default"]["name"]).strip().endswith(":"):
        raise InputError("The model name is empty. Fill it in under Model.")
    return build(Models, fields)
