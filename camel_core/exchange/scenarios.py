"""A scenario is a named set-up: a spec with no log."""

import json

from camel_core.exchange.attachments import packed
from camel_core.exchange.privacy import without_documents, without_folders
from camel_core.exchange.run_record import check_format, portable, read_json, read_spec
from camel_core.log.fields import MAX_NAME
from camel_core.log.specs import Spec
from camel_core.log.upgrade import FORMAT
from camel_core.text import shorten


def scenario_file(name: str, spec: Spec, with_files: bool = False) -> str:
    """Returns a scenario as JSON. It has the person's files and their paths only `with_files`."""
    spec = spec if with_files else without_documents(spec)
    record = {"format": FORMAT, "scenario": name, "spec": portable(spec)}
    record = record | packed(spec, set()) if with_files else without_folders(record, spec)
    return json.dumps(record, ensure_ascii=False, indent=2) + "\n"


def read_scenario(data: bytes, file_name: str) -> tuple[str, Spec]:
    """Returns the name and the spec in a scenario file, or in an exported run."""
    record = read_json(data, file_name)
    check_format(record, file_name, "scenario", "spec")
    spec = read_spec(record, file_name)
    return shorten(str(record.get("scenario") or spec.title), MAX_NAME), spec
