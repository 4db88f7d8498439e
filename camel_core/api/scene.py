"""Scenes from Python: a rehearsal at the keyboard, a panel, or a test of a chatbot."""

from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from camel_core import patterns
from camel_core.api.driver import AnyModel, Driver, as_list, connection_to, tool_fields
from camel_core.log.events import Note
from camel_core.log.fields import build, changed, checked_text
from camel_core.log.specs import SceneSpec
from camel_core.log.transcript import Transcript
from camel_core.patterns.scene import cast_files
from camel_core.settings import setting
from camel_core.workspace.disk import attach_paths

File = str | PathLike[str]


class Scene:
    """A scene to run in memory.

    `cast` is a cast file, a preset's name, or a list of seats with a cast file's fields.
    There `played_by` may also be a function or a LangChain runnable, and `model` a chat model.
    With no seat, or only the person's or their bot's, a model writes the rest of the cast.
    `settings` are `order`, `goal`, `agenda`, `afterwards`, `coach_criteria`, `difficulty`, `language`,
    `turns`, `tools`, `mcp` and `allow`.
    """

    def __init__(
        self,
        cast: File | Sequence[Mapping[str, Any] | str] = (),
        task: str = "",
        model: AnyModel = None,
        *,
        bot: object = None,
        files: Sequence[File] = (),
        small_steps: str = "auto",
        seed: int | None = None,
        **settings: Any,
    ) -> None:
        """Builds and checks the scene's spec, and connects the models that were given as objects."""
        fields, models = _read_cast(cast)
        if task:
            fields["task"] = task
        if files:
            fields["files"] = attach_paths(as_list(files))
        if bot is not None:
            fields["cast"] = cast_files.with_bot(fields["cast"], bot)
        speakers = fields.pop("speakers")
        # A named model is loaded only if someone needs it.
        is_named = isinstance(model, str | None)
        default = {"name": (model or setting("CAMEL_MODEL")) if is_named else ""}
        fields["models"] = {
            "default": default,
            "speakers": speakers,
            "small_steps": small_steps,
            "seed": seed,
        }
        spec = build(SceneSpec, fields | settings | tool_fields(settings.get("tools", ())))
        patterns.check(spec)
        if not is_named:
            named_models = {name: speaker.model.name for name, speaker in speakers.items()}
            models = {"": model, **named_models, **models}  # "" stands for every other speaker
        self._driver = Driver(spec, {name: connection_to(models[name]) for name in models})

    def run(self, turns: int | None = None) -> Transcript:
        """Runs the scene to its end. `turns` counts rounds from the start, so a higher limit goes on."""
        state = self._driver.state
        if turns is not None and turns != state.spec.turns:
            self._driver.restart(changed(state.spec, turns=turns), state.events)
        return self._driver.run()

    def ask(self, question: str) -> Transcript:
        """Puts a question to those whom it names, or else to all, and runs until they have answered."""
        self._driver.engine.log.append(Note(to=[], text=checked_text(question, "question")))
        return self._driver.run()


def _read_cast(cast: File | Sequence[Mapping[str, Any] | str]) -> tuple[dict[str, Any], dict[str, AnyModel]]:
    """Returns the scene's settings, and the seats' own chat models by their names."""
    if isinstance(cast, str | PathLike):
        name = fspath(cast)
        is_a_preset = name in cast_files.PRESETS or (name.isalpha() and not Path(name).exists())
        return cast_files.preset(name) if is_a_preset else cast_files.from_paths([name]), {}
    if not cast:
        return {"cast": [], "speakers": {}}, {}
    seats = [dict(seat) if isinstance(seat, Mapping) else seat for seat in cast]
    # A spec holds only a model's name, so a chat model is taken out of its seat.
    chat_models = {}
    for position, seat in enumerate(seats):
        if isinstance(seat, dict) and not isinstance(seat.get("model"), str | None):
            chat_models[position] = seat.pop("model")
    fields = cast_files.from_fields(seats, Path())
    return fields, {fields["cast"][position].name: model for position, model in chat_models.items()}
