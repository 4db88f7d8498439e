"""The commands that start a run."""

from argparse import Namespace

from camel_core.cli.options import spec_fields
from camel_core.cli.terminal import follow
from camel_core.engine import runs
from camel_core.log.fields import build
from camel_core.store.runs import Store


def start(arguments: Namespace) -> int:
    spec = build(arguments.kind, spec_fields(arguments))
    return follow(runs.start(Store(), spec), arguments)
