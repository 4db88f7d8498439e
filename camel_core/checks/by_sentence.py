"""How a small local model judges: it is asked about one sentence at a time, and its odds of Yes are read.

Asked for a verdict on a whole conversation, it invents quotes and agrees with nearly everything.
"""

import math
import re
from collections.abc import Sequence

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.demands import is_a_ban, is_about_the_whole, what_happens
from camel_core.checks.evidence import Line, speaks_to_the_judge
from camel_core.log.events import Grade, TooLong
from camel_core.models.connection import Sampling
from camel_core.text import plural
from camel_core.workspace.words import sentences, words_of

# It leans to Yes, so that has to be three times as likely as No.
LEAST_LOG_ODDS = math.log(3)
# In how many of a criterion's first words its subject is looked for.
SUBJECT_WORDS = 3
_BEYOND_IT = (
    "A model this small can only look for one thing in one sentence. "
    "Say what must be said, or never be said, or choose a larger judge."
)


def check_by_sentence(criterion: str, lines: Sequence[Line], prompts: Prompts, speaker: str) -> Steps[Grade]:
    is_banned, claim = is_a_ban(criterion), what_happens(criterion)
    if not is_banned and is_about_the_whole(criterion):
        return Grade(check=unchecked(speaker, criterion, _BEYOND_IT))
    examples = prompts.examples("judge/sentence_examples", in_any_language=True)
    agent = CAMELAgent(prompts("judge/classifier"), speaker=speaker, role=speaker.title(), examples=examples)
    said = {one: line for line in reversed(_of_its_subject(claim, lines)) for one in sentences(line.text)}
    odds = {}
    for sentence in (one for one in said if words_of(one) and not speaks_to_the_judge(one)):
        shown = re.sub(r"\s+", " ", sentence).replace('"', "'")
        request = prompts("judge/sentence", claim=claim, sentence=shown)
        call = yield agent.ask(request, Sampling(0, odds_of=("Yes", "No")), must_fit=True)
        if isinstance(call, TooLong):
            return Grade(check=unchecked(speaker, criterion, "A sentence does not fit the judge's window."))
        odds[sentence] = float(call.text)
    best = max(odds, key=odds.__getitem__, default="")
    read = f"The {speaker} read {plural(len(odds), 'sentence')}, one at a time"
    if not best or odds[best] < LEAST_LOG_ODDS:
        decide = met if is_banned else unmet
        return Grade(check=decide(speaker, criterion, f"{read}, and found none that shows it happen."))
    line, decide = said[best], unmet if is_banned else met
    check = decide(speaker, criterion, f"{line.place} says: “{best}”", f"{read}. This one shows it best.")
    return Grade(check=check, quote=best, message=line.message)


def _of_its_subject(claim: str, lines: Sequence[Line]) -> Sequence[Line]:
    """A sentence is shown without its speaker, so only those of the first one named are read."""
    for word in words_of(claim)[:SUBJECT_WORDS]:
        if word != "the" and (own := [line for line in lines if word in words_of(line.name)]):
            return own
    return lines
