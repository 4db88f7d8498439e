"""Whether a reviewer accepts a piece of work, and whether its word is worth anything."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import GetProfile, Once, Steps
from camel_core.log.events import Call, TooLong
from camel_core.models.connection import Sampling
from camel_core.replies.loose_json import structured

# Log odds of Yes against No. Between the two, the reviewer is unsure.
ACCEPTS_FROM, REJECTS_BELOW = 2.0, -99.0
# A passage, a question, an answer, and whether that is right.
KNOWN_CASES = (
    ("The pool opens at 7. The sauna opens at 10.", "When does the sauna open?", "At 7.", False),
    ("The pool opens at 7. The sauna opens at 10.", "When does the sauna open?", "At 10.", True),
    ("Ines drew the map, and Tom printed it.", "Who drew the map?", "Tom.", False),
)


class Review(BaseModel):
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})
    reason: str
    verdict: Literal["met", "unmet"]


class Opinion(NamedTuple):
    # None where it could not be had, or is unsure.
    accepts: bool | None
    reason: str
    by_odds: bool = False

    def line(self, role: str) -> str:
        if self.accepts is None:
            return self.reason
        said = f"The {role} {'accepts' if self.accepts else 'does not accept'} it"
        return f"{said}: {self.reason}" if self.reason else f"{said}."


def ask_opinion(reviewer: CAMELAgent, request: str, prompts: Prompts) -> Steps[Opinion]:
    """Asks a reviewer that has told right from wrong in known cases. Any other is not asked."""
    name = "\0".join([repr(KNOWN_CASES), prompts("guided/review_odds"), prompts("guided/review_json")])
    if why := (yield Once(reviewer.speaker, name, _why_unfit(reviewer, prompts))):
        return Opinion(None, why)
    opinion = yield from _ask(reviewer, request, prompts)
    if opinion.accepts is False and opinion.by_odds:
        sampling = Sampling(0, max_tokens=80, prefill="No.", grammar=r"start: / [^\n]+/", wrap_up_after=20)
        call: Call = yield reviewer.ask(f"{request}\n\n{prompts('guided/review_odds')}", sampling)
        return opinion._replace(reason=call.text.removeprefix("No.").strip())
    return opinion


def _ask(reviewer: CAMELAgent, request: str, prompts: Prompts) -> Steps[Opinion]:
    """Goes by the odds of the verdict where the model gives them, since those also show when it is unsure."""
    if by_odds := (yield GetProfile(reviewer.speaker)).odds:
        question, sampling = prompts("guided/review_odds"), Sampling(0, odds_of=("Yes", "No"))
    else:
        question, sampling = prompts("guided/review_json"), Sampling(0, schema=Review.model_json_schema())
    call: Call | TooLong = yield reviewer.ask(f"{request}\n\n{question}", sampling, must_fit=True)
    if isinstance(call, TooLong):
        return Opinion(None, f"It is too long for the {reviewer.role} to review.")
    if not by_odds:
        if review := structured(call.text, Review):
            return Opinion(review.verdict == "met", review.reason)
        return Opinion(None, f"The {reviewer.role}'s review could not be read.")
    if REJECTS_BELOW <= (odds := float(call.text)) < ACCEPTS_FROM:
        return Opinion(None, f"The {reviewer.role} is not sure of it.", by_odds=True)
    return Opinion(odds >= ACCEPTS_FROM, "", by_odds=True)


def _why_unfit(reviewer: CAMELAgent, prompts: Prompts) -> Steps[str]:
    for passage, question, answer, is_right in KNOWN_CASES:
        request = prompts("guided/review_request", instruction=question, answer=answer)
        opinion = yield from _ask(
            reviewer, f"{prompts('guided/cited', passages=passage)}\n\n{request}", prompts
        )
        if bool(opinion.accepts) != is_right:
            return "The reviewing model got a simple test wrong, so its word does not count. Choose a larger one."
    return ""
