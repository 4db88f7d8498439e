"""Whether a reviewer accepts a piece of work, and whether its word is worth anything."""

from typing import Annotated, Literal, NamedTuple

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import GetProfile, Once, Steps
from camel_core.log.events import Call, TooLong
from camel_core.models.connection import YES_OR_NO, Sampling
from camel_core.replies.json_reply import JsonReply
from camel_core.replies.loose_json import ANY_CASE, structured

# Log odds of Yes against No. Between the two, the reviewer is unsure.
ACCEPTED_MIN_ODDS, REJECTED_MAX_ODDS = 2.0, -1.0
# What independent evidence adds to those odds.
CONFIRMED = 2.0
# What passages that surely answer a question add to them.
BORNE_OUT = 1.0
# A passage, a question, an answer, and whether that is right.
KNOWN_CASES = (
    ("The pool opens at 7. The sauna opens at 10.", "When does the sauna open?", "At 7.", False),
    ("The pool opens at 7. The sauna opens at 10.", "When does the sauna open?", "At 10.", True),
    ("Ines drew the map, and Tom printed it.", "Who drew the map?", "Tom.", False),
)
UNFIT = "The reviewing model failed a simple test, so its word does not count. Choose a larger one."
_REASON_SAMPLING = Sampling(0, max_tokens=80, prefill="No.", grammar=r"start: / [^\n]+/", wrap_up_after=15)


class Review(JsonReply):
    reason: str
    verdict: Annotated[Literal["met", "unmet", "unsure"], ANY_CASE]


class Opinion(NamedTuple):
    """What a reviewer makes of a piece of work."""

    # None where it could not be had, or is unsure.
    accepts: bool | None
    reason: str = ""
    # Where it came as odds, and not in words.
    odds: float | None = None

    def line(self, role: str) -> str:
        """Returns the opinion as a line of evidence."""
        if self.accepts is None:
            return self.reason
        verdict = f"The {role} {'accepts' if self.accepts else 'does not accept'} it"
        return f"{verdict}: {self.reason}" if self.reason else f"{verdict}."


def ask_opinion(
    reviewer: CAMELAgent, request: str, prompts: Prompts, is_cited: bool = False, odds_bonus: float = 0
) -> Steps[Opinion]:
    """Asks a reviewer whether it accepts the work in `request`, unless it fails the known cases.

    `odds_bonus` is added to the log odds of its Yes, for an answer that another check supports.
    If the odds are clearly against the work, a second call asks for the reason.
    """
    if why := (yield from why_unfit(reviewer, prompts)):
        return Opinion(None, why)
    question = prompts("guided/review_cited_odds" if is_cited else "guided/review_odds")
    opinion = yield from _ask(reviewer, request, question, prompts, odds_bonus)
    if opinion.accepts is False and opinion.odds is not None and opinion.odds < REJECTED_MAX_ODDS:
        call: Call = yield reviewer.ask(f"{request}\n\n{question}", _REASON_SAMPLING, unseen=True)
        return opinion._replace(reason=call.text.removeprefix("No.").strip())
    return opinion


def _ask(
    reviewer: CAMELAgent, request: str, question: str, prompts: Prompts, odds_bonus: float
) -> Steps[Opinion]:
    """Asks for the odds of a Yes, which also show doubt, or for JSON where the model gives no odds."""
    profile = yield GetProfile(reviewer.speaker)
    sampling = YES_OR_NO
    if not profile.gives_odds:
        question, sampling = prompts("guided/review_json"), Sampling(0, schema=Review.model_json_schema())
    message = f"{request}\n\n{question}"
    call: Call | TooLong = yield reviewer.ask(message, sampling, must_fit=True, unseen=True)
    if isinstance(call, TooLong):
        return Opinion(None, f"It is too long for the {reviewer.role} to review.")
    if profile.gives_odds:
        odds = float(call.text)
        if REJECTED_MAX_ODDS <= odds + odds_bonus < ACCEPTED_MIN_ODDS:
            return Opinion(None, f"The {reviewer.role} is not sure of it.", odds)
        return Opinion(odds + odds_bonus >= ACCEPTED_MIN_ODDS, "", odds)
    review = structured(call.text, Review)
    if not review:
        return Opinion(None, f"The {reviewer.role}'s review could not be read.")
    if review.verdict == "unsure":
        return Opinion(None, f"The {reviewer.role} cannot tell: {review.reason}")
    return Opinion(review.verdict == "met", review.reason)


def why_unfit(reviewer: CAMELAgent, prompts: Prompts) -> Steps[str]:
    """Returns why a reviewer is unfit, or "" if it gets the known cases right. A model is tried only once."""
    # The result is kept for the model, so it must not depend on the roles of the run that comes first.
    system = prompts("guided/review_system", user_role="Client", assistant_role="Analyst")
    candidate = CAMELAgent(system, speaker=reviewer.speaker, role=reviewer.role)
    texts = [repr(KNOWN_CASES), system, prompts("guided/review_cited_odds"), prompts("guided/review_json")]
    return str((yield Once(reviewer.speaker, "\0".join(texts), _try_known_cases(candidate, prompts))))


def _try_known_cases(reviewer: CAMELAgent, prompts: Prompts) -> Steps[str]:
    """Has the reviewer judge the known cases. Returns UNFIT if it gets one wrong, and otherwise ""."""
    for passage, asked, answer, is_right in KNOWN_CASES:
        sources = prompts("guided/cited", passages=passage)
        request = f"{sources}\n\n{prompts('guided/review_request', instruction=asked, answer=answer)}"
        opinion = yield from _ask(reviewer, request, prompts("guided/review_cited_odds"), prompts, BORNE_OUT)
        if bool(opinion.accepts) != is_right:
            return UNFIT
    return ""
