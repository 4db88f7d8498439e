"""Feedback on each of the person's answers. Plain code quotes the answer, so the words are their own."""

from pydantic import BaseModel, ConfigDict

from camel_core.cast.agent import agent_from
from camel_core.cast.speaking import try_to_speak
from camel_core.cast.steps import Steps
from camel_core.checks.grading import ask_a_fit_judge
from camel_core.checks.quotes import found_in
from camel_core.log.events import Check, Message
from camel_core.log.result import literal
from camel_core.models.connection import Sampling
from camel_core.patterns.scene.stage import Stage
from camel_core.replies.loose_json import structured
from camel_core.text import plural, shorten

MOST_ANSWERS = 8
LONGEST_QUOTE = 300


class Advice(BaseModel):
    model_config = ConfigDict(extra="forbid")
    quote: str
    advice: str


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
    """Asks for advice on one answer. A quote that is not in that answer is kept, and marked."""
    prompts, member = stage.prompts, stage.members[answer.speaker]
    coach = agent_from(prompts, "scene/coach", "coach", "Coach")
    conversation = "\n\n".join(map(stage.line, before))
    request = [prompts("scene/answer", conversation=conversation, name=answer.speaker, answer=answer.text)]
    if wants := f"{member.background} {member.aim}".strip():
        request.append(prompts("scene/wants", wants=wants))
    request.append(prompts("scene/advice"))
    sampling = Sampling(0.3, schema=Advice.model_json_schema())
    drafts = yield from try_to_speak(coach, "\n\n".join(request), prompts, sampling)
    if not drafts.texts:
        return "The coach gave no usable advice on it."
    if not (reply := structured(drafts.text, Advice)):
        return f"The coach's reply, with no quote checked: {drafts.text}"
    if not reply.quote.strip():
        return reply.advice
    if words := found_in(reply.quote, answer.text):
        return f"On “{literal(words)}”: {reply.advice}"
    return f"On “{literal(reply.quote)}” (not found in your answer): {reply.advice}"
