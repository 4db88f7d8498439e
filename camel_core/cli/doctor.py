"""Says what works on the person's own provider."""

from argparse import Namespace

from camel_core.cli.batch_stored import print_json, tell
from camel_core.cli.options import given_fields
from camel_core.cli.terminal import Quiet
from camel_core.engine.probe import examine
from camel_core.log.specs import BaseSpec
from camel_core.models.connect import connect
from camel_core.text import printable

_WORDS = {True: "works", False: "does not work", None: "not shown"}


def doctor(arguments: Namespace) -> int:
    models, watcher = given_fields(BaseSpec, arguments)["models"], Quiet()
    connection = connect(models.default, progress=watcher.status)
    watcher.text("", "", 0, "", "")  # ends a progress bar
    tell(connection.caveat, f"Trying {connection.title} with a few short requests.")
    checks = []
    for check in examine(connection, models):
        checks.append(check)
        if not arguments.json:
            print(printable(f"{check.text}: {_WORDS[check.passed]}. {' '.join(check.lines)}"), flush=True)
    if arguments.json:
        print_json([{"text": one.text, "status": one.status, "evidence": one.lines} for one in checks])
    return int(not all(check.passed for check in checks))
