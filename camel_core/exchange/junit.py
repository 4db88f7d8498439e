"""Verdicts as a JUnit file, which CI services show as tests."""

import re
from collections.abc import Iterable
from xml.etree import ElementTree

from camel_core.log.events import Check
from camel_core.text import printable

# An unchecked criterion is an error and not a skip, since it must not look like a pass.
_TAGS = {"unmet": "failure", "unchecked": "error"}


def as_junit(suites: Iterable[tuple[str, list[Check]]]) -> bytes:
    """A suite for each run, under its name."""
    root = ElementTree.Element("testsuites")
    for name, checks in suites:
        statuses: list[str] = [check.status for check in checks]
        counts = {f"{tag}s": str(statuses.count(status)) for status, tag in _TAGS.items()}
        suite = ElementTree.SubElement(root, "testsuite", counts, name=_legal(name), tests=str(len(checks)))
        for check in checks:
            case = ElementTree.SubElement(suite, "testcase", classname=_legal(name), name=_legal(check.text))
            evidence = _legal("\n".join(check.lines))
            outcome = {} if check.passed else {"message": evidence.partition("\n")[0], "type": check.status}
            ElementTree.SubElement(case, _TAGS.get(check.status, "system-out"), outcome).text = evidence
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return xml


def _legal(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))
