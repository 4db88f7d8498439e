"""Feedback on each of the person's answers. Plain code quotes the answer, so the words are their own."""

from camel_core.cast.agent import agent_from
from camel_core.cast.speaking import try_to_speak
from camel_core.cast.steps import Steps, needs_small_steps
from camel_core.checks.grading import ask_a_fit_judge
from camel_core.checks.quotes import found_in, quotes_in
from camel_core.log.events import Check, Message
from camel_core.log.result import literal
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import SENTENCE
from camel_core.patterns.scene.stage import Stage
from camel_core.replies.guards.result import GuardResult
from camel_core.text import plural, shorten
from camel_core.workspace.words import sentences

MOST_ANSWERS = 8
LONGEST_QUOTE = 300


def verdicts(stage: Stage) -> Steps[list[Check]]:
    """The coach judges by the scene's criteria as any judge does, once the person has spoken."""
    checks = []
    if any(stage.said_by(name) for name, member in stage.members.items() if member.played_by == "me"):
        for criterion in stage.spec.coach_criteria:
            checks.append((yield from ask_a_fit_judge(criterion, stage.lines, stage.prompts, "coach")).check)
    return checks


def feedback(stage: Stage, checks: list[Check]) -> Steps[str | None]:
    said = [turn.message for turn in stage.dialogue]
    seats = [name for name, member in stage.members.items() if member.played_by == "me"]
    answers = [at for at, message in enumerate(said) if message.speaker in seats]
    parts = _scorecard(checks)
    for at in answers[-MOST_ANSWERS:]:
        advice = yield from _advice(stage, said[:at], said[at])
        quote = literal(shorten(said[at].text, LONGEST_QUOTE))
        parts.append(f"**Message {stage.number(said[at])}.** You said: “{quote}”\n\n{advice}")
    if answers[:-MOST_ANSWERS]:
        parts.append(f"This covers the last {MOST_ANSWERS} of your {plural(len(answers), 'answer')}.")
    return "\n\n".join(["**The coach's feedback**", *parts]) if parts else None


def _scorecard(checks: list[Check]) -> list[str]:
    if (
        len(checks) > 1
        and len({(one.passed, *one.lines) for one in checks}) == 1
        and checks[0].passed is None
    ):
        return [f"The criteria are unchecked. {literal(checks[0].lines[0])}"]
    rows = [
        f"- **{one.status.title()}:** {literal(one.text)} {literal(' '.join(one.lines))}" for one in checks
    ]
    return ["\n".join(rows)] * bool(rows)


def _advice(stage: Stage, before: list[Message], answer: Message) -> Steps[str]:
    prompts, member = stage.prompts, stage.members[answer.speaker]
    small = yield from needs_small_steps("coach")
    coach = agent_from(prompts, "scene/coach", "coach", "Coach", "scene/coach_examples" if small else "")
    # A small model would advise on any other answer that it is shown.
    conversation = "\n\n".join(map(stage.line, before[-1:] if small else before))
    wants = "" if small else " ".join([member.background, member.aim]).strip()
    request = prompts("scene/answer", conversation=conversation, name=answer.speaker, answer=answer.text)
    request += "\n\n" + prompts("scene/wants", wants=wants) if wants else ""
    heard = "\n".join(message.text for message in [*before, answer])

    def guard(text: str) -> GuardResult:
        """Leaves out the sentences that quote what nobody said."""
        for quote in (one for one in quotes_in(text, "") if not found_in(one, heard)):
            for sentence in sentences(text):
                if any(part in sentence for part in sentences(quote)):
                    text = text.replace(sentence, "")
        return GuardResult(
            text.strip(), None if text.strip() else "empty", correction=prompts("scene/misquoted")
        )

    sampling = Sampling(0.3)
    if small and not prompts.language:
        grammar = f'start: " " LINE (" " LINE)?\nLINE: {SENTENCE}'
        sampling = Sampling(0.2, prefill=prompts("scene/coach_opening"), grammar=grammar, max_tokens=120)
    made = yield from try_to_speak(coach, request, prompts, sampling, guard)
    return made.text if made.texts else "The coach gave no usable advice on it."
