"""Whether a conversation meets a criterion in plain words. A model's yes counts only with a real quote."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import structured_reply
from camel_core.cast.steps import Steps
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.quotes import found_in
from camel_core.log.events import Check


class Finding(BaseModel):
    model_config = ConfigDict(extra="forbid")
    quote: str
    reason: str
    verdict: Literal["met", "unmet"]


def check_criterion(criterion: str, lines: Mapping[int, str], prompts: Prompts, speaker: str) -> Steps[Check]:
    """`lines` are the messages, by their numbers."""
    agent = CAMELAgent(prompts("judge/system"), speaker=speaker, role=speaker.title())
    conversation = "\n\n".join(lines.values()).replace("</conversation>", "< /conversation>")
    request = prompts("judge/criterion", conversation=conversation, criterion=criterion)
    finding, _ = yield from structured_reply(agent, request, prompts, Finding)
    if not finding:
        return unchecked(speaker, criterion, "The verdict could not be read.")
    if finding.verdict == "unmet":
        return unmet(speaker, criterion, finding.reason)
    for number, line in lines.items():
        if quote := found_in(finding.quote, line):
            return met(speaker, criterion, f"Message {number} says: “{quote}”", finding.reason)
    return unchecked(speaker, criterion, "The verdict rests on words that nobody said.")
