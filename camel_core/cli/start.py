"""The commands that start a run."""

from argparse import Namespace

from camel_core.cli.options import given_fields, read_file
from camel_core.cli.terminal import follow
from camel_core.errors import InputError
from camel_core.exchange.scenarios import read_scenario
from camel_core.exchange.trust import with_consent
from camel_core.record.fields import build
from camel_core.record.specs import QueueSpec, RolePlaySpec, Spec
from camel_core.runs import studio
from camel_core.runs.store import Store


def play(arguments: Namespace) -> int:
    return _start(RolePlaySpec, arguments)


def queue(arguments: Namespace) -> int:
    return _start(QueueSpec, arguments)


def scenario_of(kind: type[Spec], arguments: Namespace) -> Spec | None:
    if not (file := getattr(arguments, "scenario", None)):
        return None
    _, spec = read_scenario(read_file(file, 10**6), file)
    if not isinstance(spec, kind):
        raise InputError(f"{file} is a scenario for another command ({spec.pattern}). Use that one.")
    return with_consent(spec) if arguments.trust else spec


def _start(kind: type[Spec], arguments: Namespace) -> int:
    spec = build(kind, given_fields(kind, arguments, scenario_of(kind, arguments)))
    return follow(studio.start(Store(), spec), arguments.json)
