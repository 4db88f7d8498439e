"""Says what works on the person's own provider."""

from argparse import Namespace

from camel_core.cli.options import fields_from_options
from camel_core.cli.output import print_json, print_note
from camel_core.cli.terminal import Quiet
from camel_core.engine.probe import examine
from camel_core.log.specs import BaseSpec
from camel_core.models.connect import connect
from camel_core.text import printable

_WORDS = {True: "works", False: "does not work", None: "not shown"}


def doctor(arguments: Namespace) -> int:
    """Tries a model with a few requests, and prints what works. The exit code is 0 if all of it does."""
    models, watcher = fields_from_options(BaseSpec, arguments)["models"], Quiet()
    connection = connect(models.default, progress=watcher.status)
    watcher.end_status()
    print_note(connection.caveat, f"Trying {connection.title} with a few short requests.")
    checks = []
    for check in examine(connection, models):
        checks.append(check)
        if not arguments.json:
            print(printable(f"{check.text}: {_WORDS[check.passed]}. {' '.join(check.lines)}"), flush=True)
    if arguments.json:
        print_json(
            [{"text": check.text, "status": check.status, "evidence": check.lines} for check in checks]
        )
    return int(not all(check.passed for check in checks))
