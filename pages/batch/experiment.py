"""What a new batch varies and repeats, and what it is judged by."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import streamlit as st

from camel_core.batches.experiments import arms
from camel_core.batches.sheets.sheet import Layout, Sheet
from camel_core.errors import InputError
from camel_core.log.criteria import Rubric
from camel_core.log.experiments import MAX_REPEATS, Experiment
from camel_core.log.members import Member
from camel_core.log.specs import BaseSpec, Spec
from camel_core.text import shorten
from pages.forms.cast_fields import offered_bots
from pages.shell.criteria import criteria_fields
from pages.shell.form import Form
from pages.shell.keys import key_field
from pages.shell.model_picker import holds_no_secret
from pages.shell.prompt_editor import prompt_title

# Builds a sheet's experiment and rubric, or raises InputError.
Plan = Callable[[Sheet, Spec], tuple[Experiment, Rubric | None]]
_TITLES = {
    "bot": "My bot",
    "bot_model": "The model that my bot's server is asked for",
    "plan": "Planner",
    "specify": "Task specifier",
    "style": "Style",
    "drafts": "Drafts for a critic",
    "summarize": "Write-up",
    "turns": "Turn limit",
    "model": "Model",
    "temperature:assistant": "Temperature of the assistant",
    "prompt": "A prompt",
    "max_tokens": "Longest reply",
}
_DEFAULTS = {"drafts": "1, 3", "turns": "3, 6", "small_steps": "off, on", "temperature:assistant": "0.2, 1"}
form = Form("experiment", {"varied": [], "repeats": 1, "one_call": False, "prompt": ""}, persistent=True)


def experiment_fields(layout: Layout, prompt_folders: tuple[str, ...]) -> Plan:
    """Draws what a batch varies and is judged by, and returns the function that builds both."""
    titles = _options_to_vary(layout)
    form.keep_only("varied", titles)
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Compare set-ups", anchor=False)
        hint = "Every row is run with each value, and with each combination."
        chosen = form.multiselect(
            "varied", "What to vary", titles, format_func=titles.get, placeholder="Nothing", help=hint
        )
        prompt, text = _prompt_fields(prompt_folders) if "prompt" in chosen else ("", "")
        varied = []
        for name in chosen:
            if name == "prompt":
                varied.append((f"prompt:{prompt}", [arms.UNCHANGED, "my version"]))
            elif name == "bot":
                varied.append((name, _bot_fields()))
            else:
                varied.append((name, _values_field(name, layout.kind)))
        repeats = form.number("repeats", "Repeats of each row", 1, MAX_REPEATS)
        is_a_scene = "cast" in layout.kind.model_fields
        one_call = not is_a_scene and form.toggle("one_call", "Also ask each task in one plain call")
    with right:
        st.subheader("Judge", anchor=False)
        rubric_for = criteria_fields()

    def plan(sheet: Sheet, spec: Spec) -> tuple[Experiment, Rubric | None]:
        experiment = arms.experiment_of(
            varied, spec, repeats, one_call, prompt_text=lambda _: text, seat_bot=_bot_member
        )
        arms.check_rows(sheet.rows, spec, experiment)
        rubric = rubric_for(spec)
        return experiment, rubric if arms.has_work(rubric, sheet.rows) else None

    return plan


def _options_to_vary(layout: Layout) -> dict[str, str]:
    """Returns the title of each option that this kind of batch can vary, the common ones first."""
    offered = [*arms.options_of(layout.kind), "prompt"]
    if not layout.has_customers:
        offered = [name for name in offered if name not in arms.BOT_OPTIONS]
    if "cast" not in layout.kind.model_fields:
        offered.append("temperature:assistant")
    return {name: _title(name) for name in [*_TITLES, *offered] if name in offered and name != "task"}


def _title(name: str) -> str:
    return _TITLES.get(name, name.replace("_", " ").capitalize())


def _values_field(name: str, kind: type[BaseSpec]) -> list[str]:
    """Asks for the values that an option is to take, and returns them."""
    annotation: Any = kind.model_fields[name].annotation if name in kind.model_fields else None
    if annotation is bool:
        default = "no, yes"
    elif get_origin(annotation) is Literal:
        default = ", ".join(value for value in get_args(annotation) if value != "auto")
    else:
        default = _DEFAULTS.get(name, "")
    values_form = Form(f"experiment {name}", {"values": default}, persistent=True)
    example = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct, ollama:qwen3:4b" if name == "model" else None
    label = f"{_title(name)}: the values, with commas between them"
    return arms.values_in(values_form.text("values", label, placeholder=example))


def _bot_fields() -> list[str]:
    """Asks for two versions of the bot, with a key for each address, and returns them."""
    functions = [*map(_short_name, offered_bots()), "", ""]  # padded, since fewer than two may be offered
    bots_form = Form("experiment bots", {"old": functions[0], "new": functions[1]}, persistent=True)
    hint = (
        "An OpenAI-compatible address. For functions, start the app with --bot OLD.py:NAME --bot NEW.py:NAME."
    )
    bots = []
    for version, port in (("old", 8000), ("new", 8001)):
        label, example = f"The {version} bot", f"http://127.0.0.1:{port}/v1"
        bot = bots_form.text(
            version, label, placeholder=example, help=hint, persist_if=holds_no_secret
        ).strip()
        if "://" in bot and bot not in bots:
            key_field(bots_form.key(f"{version} key"), f"{label}'s key", ("openai", bot))
        bots.append(bot)
    return bots


def _short_name(function: str) -> str:
    """Returns a bot function's path, relative to the folder that holds all the offered bots."""
    folder = os.path.commonpath([Path(bot).parent for bot in offered_bots()])
    return os.path.relpath(function, folder)


def _bot_member(spec: Spec, bot: str | None, model: str) -> Member:
    """Returns the member for a bot's address or function. Only functions that the app was given may run."""
    if bot and "://" not in bot:
        functions = {name: full for full in offered_bots() for name in (full, _short_name(full))}
        if bot not in functions:
            if known := ", ".join(map(_short_name, offered_bots())):
                raise InputError(f"There is no bot {shorten(bot, 60)!r}. Give an address, or one of {known}.")
            raise InputError(
                f"{shorten(bot, 60)!r} is no address. "
                "For a function, start the app with --bot FILE.py:FUNCTION."
            )
        bot = functions[bot]
    member = arms.bot_seat(spec, bot, model)
    # With the origin "page", the address is not sent CAMEL_BOT_KEY.
    return member.but(server=member.server and member.server.with_origin("page"))


def _prompt_fields(folders: tuple[str, ...]) -> tuple[str, str]:
    """Asks which prompt to vary, and returns its name and the person's version of it."""
    from camel_core.cast.prompts import stock_prompts

    stock = {name: text for name, text in stock_prompts().items() if name.partition("/")[0] in folders}
    if form.get("prompt") not in stock:
        form.fill({"prompt": next(iter(stock))})
    name = form.field(st.selectbox, "prompt", "Which prompt", stock, format_func=prompt_title)
    text_form = Form(f"experiment prompt {name}", {"text": stock[name]}, persistent=True)
    return name, text_form.text("text", "My version of it", height=160)
