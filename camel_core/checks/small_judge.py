"""Has a small local model judge a criterion in steps: what it asks, which words bear on it, yes or no.

Asked for a verdict in one step, such a model misreads a ban's "never", and passes near misses.
"""

import json
from typing import Literal

from pydantic import BaseModel

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.checks.evidence import Line
from camel_core.checks.findings import Finding
from camel_core.log.events import Call, TooLong
from camel_core.models.connection import Sampling
from camel_core.replies.loose_json import structured
from camel_core.text import paragraphs, well_formed

# Thresholds on the log odds of Yes, above 0 as models lean to Yes. Between them, the judge is unsure.
PRESENT_MIN_ODDS = 5.0
# Lower for a ban, since a missed breach would count as met.
ABSENT_MAX_ODDS = {"action": 3.0, "ban": 0.5}
# In tokens.
LONGEST_QUOTE = 80
NOT_SHOWN = "No words were found that show this."
_PARSE_SAMPLING = Sampling(
    0,
    max_tokens=150,
    grammar=r"""start: "{\"kind\": \"" ("action" | "ban\", \"breach\": \"" /[^"\\\n]{1,300}/) "\"}" """,
)


class ParsedCriterion(BaseModel):
    """What a criterion asks for. What must hold in every message counts as a ban on its opposite."""

    kind: Literal["action", "ban"]
    # For a ban: a question to which Yes means that it is broken.
    breach: str = ""


def parse_criterion(criterion: str, prompts: Prompts, speaker: str) -> Steps[ParsedCriterion | None]:
    """Asks the judge what a criterion asks for. None if its reply cannot be read."""
    call: Call = yield _judge_agent("reading", prompts, speaker).ask(criterion, _PARSE_SAMPLING)
    return structured(call.text, ParsedCriterion)


def find_in_steps(
    parsed: ParsedCriterion, criterion: str, lines: list[Line], prompts: Prompts, speaker: str
) -> Steps[Finding | TooLong]:
    """Has the judge pick a quote and then answer Yes or No. TooLong if the lines do not fit its window."""
    judge = _judge_agent("sentence", prompts, speaker)
    question = prompts("judge/action", criterion=criterion) if parsed.kind == "action" else parsed.breach
    request = prompts("judge/sentence", conversation="\n".join(map(str, lines)), question=question)
    picked: Call | TooLong = yield judge.ask(request, _quote_sampling(lines), must_fit=True)
    if isinstance(picked, TooLong):
        return picked
    quote = picked.text.strip()
    yes_or_no = Sampling(0, prefill=f"{quote}\nAnswer:", odds_of=(" Yes", " No"))
    call: Call = yield judge.ask(request, yes_or_no)
    return _finding_from_odds(parsed, quote, float(call.text))


def _finding_from_odds(parsed: ParsedCriterion, quote: str, odds: float) -> Finding:
    """Returns the finding for the log odds that the quote shows the wanted action, or breaks the ban."""
    happens = odds >= ABSENT_MAX_ODDS[parsed.kind]
    should_happen = parsed.kind == "action"
    return Finding(
        kind=parsed.kind,
        quote=quote if happens else "",
        reason=parsed.breach if happens else f"{parsed.breach} {NOT_SHOWN}".strip(),
        verdict="met" if happens == should_happen else "unmet",
        is_unsure=happens and odds < PRESENT_MIN_ODDS,
    )


def _judge_agent(step: str, prompts: Prompts, speaker: str) -> CAMELAgent:
    """Makes the judge with the system prompt and the examples of one step."""
    system = prompts(f"judge/{step}_system")
    examples = prompts.examples(f"judge/{step}_examples", in_any_language=True)
    return CAMELAgent(system, speaker=speaker, role=speaker.title(), examples=examples)


def _quote_sampling(lines: list[Line]) -> Sampling:
    """Returns sampling whose grammar allows only "NAME:" and a verbatim quote from that speaker's line."""
    choices, rules = [], []
    for number, line in enumerate(lines):
        words = [f" {word}" for word in well_formed(line.text).split()] or [" "]
        choices.append(f"{json.dumps(well_formed(line.name) + ':', ensure_ascii=False)} LINE_{number}")
        rules.append(f"LINE_{number}: %regex {json.dumps({'substring_chunks': words})}")
    start = f'start: ({" | ".join(choices)}) "\\n"'
    return Sampling(0, max_tokens=LONGEST_QUOTE, grammar=paragraphs(start, *rules))
