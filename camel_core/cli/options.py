"""From the command's options to a spec."""

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from camel_core.cast.prompts import known_prompt
from camel_core.cli.files import attached, with_ranges
from camel_core.cli.output import print_note
from camel_core.errors import InputError
from camel_core.exchange.run_record import MAX_FILE_BYTES
from camel_core.exchange.scenarios import read_scenario
from camel_core.exchange.trust import with_consent
from camel_core.log.fields import build, changed
from camel_core.log.members import ME
from camel_core.log.model_choice import ModelChoice, Models, SpeakerSettings
from camel_core.log.specs import BaseSpec, Spec
from camel_core.settings import setting
from camel_core.text import decode, encoding_note
from camel_core.workspace import disk, limits, reading
from camel_core.workspace.versions import notices_of_versions, with_later_files


def _read_file(name: str, limit: int) -> bytes:
    """Reads a file, and prints a note if its encoding has to be guessed."""
    data = disk.read_file(name, limit)
    print_note(encoding_note(data, name))
    return data


def read_prompt(name: str) -> str:
    return decode(_read_file(name, 10**6), name)


def option_values(names: Iterable[str], arguments: Namespace) -> dict[str, Any]:
    """Returns the named options' values, leaving out those that the command line does not set."""
    values = {name: getattr(arguments, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def fields_from_options(
    kind: type[BaseSpec], arguments: Namespace, earlier: BaseSpec | None = None
) -> dict[str, Any]:
    """Returns the spec fields that the options set, laid over those of an `earlier` spec if there is one."""
    fields = _cast_fields(arguments) | option_values(kind.model_fields.keys() - {"cast"}, arguments)
    if fields.keys() & {"tools_from", "mcp"}:  # their tools are on, even if a scenario names others
        fields["only_named_tools"] = False
    fields["prompts"] = dict(earlier.prompts) if earlier else {}
    for name, file in pairs(arguments.prompt, "--prompt NAME=FILE"):
        fields["prompts"] |= {known_prompt(name): read_prompt(file)}
    default = build(ModelChoice, {"name": "" if arguments.model else setting("CAMEL_MODEL")})
    models = earlier.models if earlier else Models(default=default)
    if "speakers" in fields:  # from a cast file
        models = models.but(speakers=fields.pop("speakers"))
    fields["models"] = _models(arguments, models)
    fields = {**dict(earlier or {}), **fields}
    if getattr(arguments, "bot", None) or getattr(arguments, "bot_model", None):
        from camel_core.patterns.scene.cast_files import with_bot

        fields["cast"] = with_bot(fields.get("cast", []), arguments.bot, arguments.bot_model)
    if getattr(arguments, "rehearse", None):
        cast = fields.get("cast", [])
        fields["cast"] = cast if any(member.played_by == "me" for member in cast) else [*cast, ME]
    return fields


def _cast_fields(arguments: Namespace) -> dict[str, Any]:
    """Returns the settings of --preset and --cast. With neither, the planner will cast the scene."""
    if "preset" not in arguments or not (arguments.preset or arguments.cast):
        return {}
    from camel_core.patterns.scene.cast_files import from_paths, preset

    if not arguments.cast:
        return preset(arguments.preset)
    from_files = from_paths(arguments.cast, arguments.greeting)
    if not arguments.preset:
        return from_files
    # As on the page, one seat joins the preset's cast, and several replace it.
    base = preset(arguments.preset)
    cast = from_files["cast"] if len(from_files["cast"]) > 1 else base["cast"] + from_files["cast"]
    return base | from_files | {"cast": cast}


def spec_fields(arguments: Namespace) -> dict[str, Any]:
    """Returns a new run's fields: the scenario's, then the options, with the files that they name read."""
    scenario = _scenario(arguments) if arguments.scenario else None
    fields = fields_from_options(arguments.kind, arguments, scenario)
    if roles := getattr(arguments, "roles", None):
        from camel_core.patterns.act.role_files import roles_named

        fields["roles"] = [role for name in roles for role in roles_named(name)]
        for name in filter(os.path.isfile, roles):
            _read_file(name, MAX_FILE_BYTES)  # only to warn of a guessed encoding
    elif "roles" in arguments and not scenario:
        raise InputError("No role is chosen. Name one with --role.")
    if paths := getattr(arguments, "files", None):
        fields["files"] = attached(paths)
    if ranges := getattr(arguments, "ranges", None):
        fields["files"] = with_ranges(fields.get("files", ()), ranges)
    if not arguments.json:
        for attachment in fields.get("files", ()):
            print_note(f"Read {attachment.name}: {reading.read(attachment).summary}")
    if names := getattr(arguments, "documents", None):
        fields["documents"] = {name: _read_document(name, limits.MAX_FILE_BYTES) for name in names}
    if file := getattr(arguments, "mcp", None):
        _check_servers(file)
    if name := getattr(arguments, "tests", None):
        fields["tests"] = _read_document(name, 10**6)
    return fields


def _scenario(arguments: Namespace) -> Spec:
    """Reads --scenario, which must be for this command."""
    file = arguments.scenario
    _, scenario = read_scenario(_read_file(file, MAX_FILE_BYTES), file)
    if not isinstance(scenario, arguments.kind):
        raise InputError(f"{file} is a scenario for another command ({scenario.pattern}). Use that one.")
    return with_consent(scenario) if arguments.trust else scenario


def _check_servers(file: str) -> None:
    """Starts the MCP servers in a file and names those that fail. Raises InputError if no tool is left."""
    from camel_core.tools.mcp.servers import problems_of, sessions_of

    sessions = sessions_of(file, retry=True)
    for session in sessions:
        session.wait()
    problems = problems_of(sessions)
    if problems and not any(session.tools for session in sessions):
        raise InputError(" ".join(problems))
    print_note(*problems)


def _read_document(name: str, limit: int) -> str:
    return reading.whole_text(_read_file(name, limit), name)


def revised(spec: Spec, arguments: Namespace, made: Mapping[str, str] | None = None) -> Spec:
    """Returns a stored spec with the options applied. `made` has the files that its agents made."""
    spec = with_consent(spec) if arguments.trust else spec
    fields = fields_from_options(type(spec), arguments, spec)
    if paths := getattr(arguments, "more_files", None):
        fields["files"] = with_later_files(spec.files, attached(paths), made or {})
        print_note(*notices_of_versions(spec.files, fields["files"]))
    if ranges := getattr(arguments, "ranges", None):
        fields["files"] = with_ranges(fields.get("files", spec.files), ranges)
    return build(type(spec), fields)


def pairs(options: list[str] | None, form: str) -> Iterator[tuple[str, str]]:
    """Splits each NAME=VALUE of a repeated option. `form` is its usage, for the error."""
    for option in options or []:
        name, _, value = option.partition("=")
        if not name.strip() or not value.strip():
            raise InputError(f"{option!r} is not in the form {form}. Write it with an equals sign.")
        yield name.strip(), value.strip()


def _models(arguments: Namespace, earlier: Models) -> Models:
    """Returns the earlier models with --model and the options that go with it applied."""
    default, speakers = earlier.default, dict(earlier.speakers)
    if arguments.model:
        default = default.renamed(arguments.model)
        for speaker, settings in earlier.speakers.items():
            if settings.model and settings.model.origin == "file":  # naming a model replaces a file's choices
                speakers[speaker] = settings.but(model=None)
    for field, options, form in (
        ("model", arguments.model_for, "--model-for SPEAKER=SPEC"),
        ("temperature", arguments.temperature_for, "--temperature-for SPEAKER=T"),
        ("max_tokens", arguments.max_tokens_for, "--max-tokens-for SPEAKER=N"),
    ):
        for speaker, text in pairs(options, form):
            settings = speakers.get(speaker) or SpeakerSettings()
            value = (settings.model or default).renamed(text) if field == "model" else text
            speakers[speaker] = changed(settings, **{field: value})
    models = _with_server(earlier.but(default=default, speakers=speakers), arguments)
    return changed(models, **option_values(["max_tokens", "seed", "small_steps"], arguments))


def _with_server(models: Models, arguments: Namespace) -> Models:
    """Applies --window to every model, and --base-url to those of the first provider that is not local."""
    hosted = [choice.provider for choice in models.choices() if choice.provider != "local"]
    if arguments.base_url and not hosted:
        raise InputError("--base-url needs a model on that server. Add --model openai:NAME.")

    def with_options(choice: ModelChoice) -> ModelChoice:
        if arguments.base_url and choice.provider == hosted[0]:
            choice = changed(choice, base_url=arguments.base_url, origin="command")
        return choice if arguments.window is None else changed(choice, window=arguments.window)

    return models.map_choices(with_options)
