"""Asks a judge for its finding on a criterion as JSON, and reads the reply."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.checks.evidence import Line
from camel_core.log.events import TooLong
from camel_core.models.connection import Sampling
from camel_core.replies.loose_json import objects
from camel_core.text import as_keyword

TRIES = 2
_KINDS = ("action", "ban", "throughout")
_FIELDS = {
    "kind": {"type": "string", "enum": list(_KINDS)},
    "quote": {"type": "string"},
    "reason": {"type": "string"},
    "verdict": {"type": "string", "enum": ["met", "unmet"]},
}
_SCHEMA = {"type": "object", "properties": _FIELDS, "required": list(_FIELDS), "additionalProperties": False}


class Finding(BaseModel):
    """The judge's answer about one criterion."""

    # What the criterion asks for: one of _KINDS, or empty if the judge did not say.
    kind: str = ""
    quote: str | None = ""
    reason: str = ""
    verdict: Literal["met", "unmet"]
    # Whether it only leans to that verdict.
    is_unsure: bool = False


def ask_for_finding(
    criterion: str, lines: list[Line], prompts: Prompts, speaker: str
) -> Steps[Finding | TooLong | str]:
    """Returns the judge's finding, TooLong if the lines do not fit, or else its last unreadable reply."""
    agent = CAMELAgent(prompts("judge/system"), speaker=speaker, role=speaker.title())
    request = prompts("judge/criterion", conversation="\n".join(map(str, lines)), criterion=criterion)
    for attempt in range(TRIES):
        sampling = Sampling(0.5 * attempt, schema=_SCHEMA)
        call = yield agent.ask(request, sampling, must_fit=True, varied=attempt > 0)
        if isinstance(call, TooLong):
            return call
        if finding := _read_finding(call.text, lines):
            return finding
        request += "\n\n" + prompts("corrections/not_json", fields=", ".join(_FIELDS))
    return "The judge spent the reply cap on thoughts." if call.spent_on_thoughts else str(call.text)


def _parse_findings(text: str) -> list[Finding]:
    """Returns every JSON object in the text that is a valid finding. "Not met" is read as "unmet"."""
    findings = []
    for value in objects(text, bare_quotes=True):
        if isinstance(value, dict) and "verdict" in value:
            verdict = as_keyword(str(value["verdict"])).replace("not_met", "unmet")
            kind = str(value.get("kind")).strip().lower()
            tidied = {"verdict": verdict, "kind": kind if kind in _KINDS else ""}
            try:
                findings.append(Finding.model_validate(value | tidied))
            except ValidationError:
                continue
    return findings


def _read_finding(reply: str, lines: list[Line]) -> Finding | None:
    """Returns the reply's finding, ignoring any copied from the `lines`. None if its findings disagree."""
    planted = [finding for line in lines for finding in _parse_findings(line.text)]
    findings = [finding for finding in _parse_findings(reply) if finding not in planted]
    return findings[-1] if len({finding.verdict for finding in findings}) == 1 else None
