"""How a small local model judges: it weighs one sentence at a time, and writes nothing.

Asked for a verdict on a whole conversation, it invents quotes and agrees with nearly everything.
"""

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

# Scores, as chosen on the `tune` cases of benchmarks/judge.yaml. Between the two, it is unsure.
SHOWS_IT, DOES_NOT = 1.9, 1.3
LIKELIHOOD_WEIGHT = 1 / 3
# Below these log odds of Yes, a sentence is not worth the second measure.
HOPELESS = -2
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
    agent = CAMELAgent(prompts("judge/classifier"), speaker=speaker, role=speaker.title())
    said = {one: line for line in reversed(_of_its_subject(claim, lines)) for one in sentences(line.text)}
    scores = {}
    for sentence, line in said.items():
        if words_of(sentence) and not speaks_to_the_judge(sentence):
            if (score := (yield from _score(agent, claim, sentence, line, prompts))) is None:
                return Grade(
                    check=unchecked(speaker, criterion, "A sentence does not fit the judge's window.")
                )
            scores[sentence] = score
    best = max(scores, key=scores.__getitem__, default="")
    read = f"The {speaker} read {plural(len(scores), 'sentence')}, one at a time"
    if not best or scores[best] < DOES_NOT:
        why = f"{read}, and found none that shows it happen."
        return Grade(check=(met if is_banned else unmet)(speaker, criterion, why))
    is_sure, line = scores[best] >= SHOWS_IT, said[best]
    decide = unchecked if not is_sure else unmet if is_banned else met
    why = f"{read}. This one shows it best" + ", but not clearly" * (not is_sure) + "."
    return Grade(
        check=decide(speaker, criterion, f"{line.place} says: “{best}”", why),
        quote=best,
        message=line.message,
    )


def _score(agent: CAMELAgent, claim: str, sentence: str, line: Line, prompts: Prompts) -> Steps[float | None]:
    """The log odds of Yes, and how much likelier the claim makes these words. None if they do not fit."""
    shown = " ".join(sentence.split()).replace('"', "'")
    question = prompts("judge/sentence", claim=claim, sentence=shown)
    answer = yield agent.ask(question, Sampling(0, odds_of=("Yes", "No")), must_fit=True)
    if isinstance(answer, TooLong):
        return None
    if (odds := float(answer.text)) < HOPELESS:
        return odds
    likelihoods = []
    for lead in (claim[:1].upper() + claim[1:], prompts("judge/speaks", name=line.name.lower())):
        sampling = Sampling(0, prefill=prompts("judge/lines", claim=lead), likelihood_of=shown)
        call = yield agent.ask(prompts("judge/lines_request"), sampling, must_fit=True)
        if isinstance(call, TooLong):
            return None
        likelihoods.append(float(call.text))
    return odds + LIKELIHOOD_WEIGHT * (likelihoods[0] - likelihoods[1])


def _of_its_subject(claim: str, lines: Sequence[Line]) -> Sequence[Line]:
    """A sentence is shown without its speaker, so only those of the first one named are read."""
    for word in words_of(claim)[:SUBJECT_WORDS]:
        if word != "the" and (own := [line for line in lines if word in words_of(line.name)]):
            return own
    return lines
