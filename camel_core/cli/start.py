"""The commands that start a run."""

from argparse import Namespace

from camel_core.cli.options import given_fields, read_file
from camel_core.cli.terminal import follow
from camel_core.engine import runs
from camel_core.errors import InputError
from camel_core.exchange.scenarios import read_scenario
from camel_core.exchange.trust import with_consent
from camel_core.log.fields import build
from camel_core.log.specs import ActSpec, QueueSpec, ReflectSpec, RolePlaySpec, Spec, ToolUseSpec
from camel_core.store.runs import Store


def play(arguments: Namespace) -> int:
    return _start(RolePlaySpec, arguments)


def queue(arguments: Namespace) -> int:
    return _start(QueueSpec, arguments)


def tools(arguments: Namespace) -> int:
    return _start(ToolUseSpec, arguments)


def act(arguments: Namespace) -> int:
    from camel_core.patterns.act.role_files import roles_named

    return _start(ActSpec, arguments, roles=[role for name in arguments.role for role in roles_named(name)])


def reflect(arguments: Namespace) -> int:
    from camel_core.workspace.documents import MAX_FILE_BYTES, read_document

    documents = {
        name: read_document(read_file(name, MAX_FILE_BYTES), name) for name in arguments.document or []
    }
    tests = read_document(read_file(name, 10**6), name) if (name := arguments.tests_file) else ""
    return _start(ReflectSpec, arguments, documents=documents, tests=tests)


def scenario_of(kind: type[Spec], arguments: Namespace) -> Spec | None:
    if not (file := getattr(arguments, "scenario", None)):
        return None
    _, spec = read_scenario(read_file(file, 10**6), file)
    if not isinstance(spec, kind):
        raise InputError(f"{file} is a scenario for another command ({spec.pattern}). Use that one.")
    return with_consent(spec) if arguments.trust else spec


def _start(kind: type[Spec], arguments: Namespace, **fields: object) -> int:
    spec = build(kind, given_fields(kind, arguments, scenario_of(kind, arguments)) | fields)
    return follow(runs.start(Store(), spec), arguments.json)
