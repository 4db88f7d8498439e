"""The coach's feedback on a rehearsal. Plain code looks each quote up in what the person said."""

from typing import TypeVar

from pydantic import Field

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import with_material
from camel_core.cast.speaking import try_to_speak
from camel_core.cast.steps import Steps
from camel_core.checks.grading import ask_a_fit_judge
from camel_core.checks.quotes import find_quote
from camel_core.log.events import Check, Message
from camel_core.log.model_choice import COACH
from camel_core.log.result import literal
from camel_core.patterns.scene.stage import COACH_NAME, Stage
from camel_core.patterns.schemas import TEXT, Schema, a_sentence_of, array, json_sampling, record
from camel_core.replies.guards.likeness import same
from camel_core.replies.json_reply import JsonReply
from camel_core.replies.loose_json import structured
from camel_core.text import paragraphs

MAX_POINTS = 3
COACH_TEMPERATURE = 0.3


class Point(JsonReply):
    quote: str
    advice: str


class Points(JsonReply):
    points: list[Point] = Field(min_length=1, json_schema_extra={"minItems": 2, "maxItems": MAX_POINTS})


class Comparison(JsonReply):
    before: str
    now: str
    change: str


Advice = TypeVar("Advice", bound=JsonReply)


def check_criteria(stage: Stage) -> Steps[list[Check]]:
    """Has the coach judge each of the scene's criteria, if the person has spoken."""
    if not _persons_answers(stage, stage.state.messages):
        return []
    checks = []
    for criterion in stage.spec.coach_criteria:
        grade = yield from ask_a_fit_judge(criterion, stage.numbered_lines, stage.prompts, COACH)
        checks.append(grade.check)
    return checks


def write_feedback(stage: Stage, checks: list[Check]) -> Steps[str | None]:
    """Returns the feedback as Markdown: verdicts, main advice, changes since the last try, and secrets."""
    answers = _persons_answers(stage, stage.state.messages)
    if not answers:
        return None
    points = yield from _main_points(stage, answers)
    comparison = yield from _compare_with_last_try(stage, answers)
    secrets = [
        f"**The secret of {literal(member.name)}.** {literal(member.secret)}"
        for member in stage.spec.cast
        if member.secret and member.played_by == "model"
    ]
    return paragraphs("**The coach's feedback**", _scorecard(stage, checks), points, comparison, *secrets)


def coach_agent(stage: Stage) -> Steps[CAMELAgent]:
    """Builds the coach, who is told the person's own account and aims, and has their files."""
    spec, prompts = stage.spec, stage.prompts
    briefs = [f"{member.background} {member.aim}" for member in spec.cast if member.played_by == "me"]
    wants = " ".join(briefs).replace(spec.task, "").strip()  # the coach's prompt has the task already
    wants_prompt = prompts("scene/wants", wants=wants) if wants else ""
    system = prompts.system(prompts("scene/coach", task=spec.task), wants_prompt)
    system = yield from with_material(system, spec.files, prompts, COACH, about=spec.task)
    return CAMELAgent(system, speaker=COACH, role=COACH_NAME)


def _persons_answers(stage: Stage, messages: list[Message]) -> list[Message]:
    seats = [member.name for member in stage.spec.cast if member.played_by == "me"]
    return [message for message in messages if message.speaker in seats]


def _scorecard(stage: Stage, checks: list[Check]) -> str:
    """Lists each criterion with its verdict, its evidence, and its verdict at the last try."""
    has_one_cause = len({(check.passed, *check.lines) for check in checks}) == 1
    if len(checks) > 1 and has_one_cause and checks[0].passed is None:
        return f"The criteria are unchecked. {literal(checks[0].lines[0])}"
    last_try = stage.state.earlier_try
    last_statuses = {check.text: check.status for check in last_try.checks} if last_try else {}
    rows = []
    for check in checks:
        status = check.status.title()
        if check.text in last_statuses:
            status += f" (last try: {last_statuses[check.text]})"
        rows.append(f"- **{status}:** {literal(check.text)} {literal(' '.join(check.lines))}")
    return "\n".join(rows)


def _main_points(stage: Stage, answers: list[Message]) -> Steps[str]:
    """Asks for the advice that matters most, and numbers it."""
    a_quote = a_sentence_of([answer.text for answer in answers], may_be_empty=True)
    a_point = record({"quote": a_quote, "advice": TEXT})
    exact = record({"points": array(a_point, minItems=2, maxItems=MAX_POINTS)})
    question = stage.prompts("scene/points", name=answers[0].speaker)
    reply = yield from _ask_coach(stage, question, Points, exact)
    if isinstance(reply, str):
        return reply
    points = []
    for number, point in enumerate(reply.points[:MAX_POINTS], 1):
        quote = _checked_quote(point.quote, answers, stage)
        lead_in = f"On {quote}: " if quote else ""
        points.append(f"**{number}.** {lead_in}{point.advice}")
    return paragraphs(*points)


def _compare_with_last_try(stage: Stage, answers: list[Message]) -> Steps[str]:
    """Asks what the person did differently from their last try. Returns "" if there was none."""
    last_try = stage.state.earlier_try
    if not last_try:
        return ""
    old_answers = _persons_answers(stage, last_try.messages)
    new_answers = [answer for answer in answers if answer.seq >= last_try.parted_at]
    if not (old_answers and new_answers):
        return ""
    heading = "**Against your last try.**"
    if same("\n".join(old.text for old in old_answers), "\n".join(new.text for new in new_answers)):
        return f"{heading} You said the same."
    old_script = "\n\n".join(
        stage.line(message) for message in last_try.messages if stage.is_on_stage(message)
    )
    question = stage.prompts("scene/compare", name=new_answers[0].speaker, earlier=old_script)
    before = a_sentence_of(answer.text for answer in old_answers)
    now = a_sentence_of(answer.text for answer in new_answers)
    exact = record({"before": before, "now": now, "change": TEXT})
    reply = yield from _ask_coach(stage, question, Comparison, exact)
    if isinstance(reply, str):
        return f"{heading} {reply}"
    quotes = {
        "Then": _checked_quote(reply.before, old_answers),
        "Now": _checked_quote(reply.now, new_answers, stage),
    }
    rows = "\n".join(f"- {label}: {quote}" for label, quote in quotes.items() if quote)
    return f"{heading} {reply.change}\n\n{rows}".strip()


def _ask_coach(stage: Stage, question: str, kind: type[Advice], exact: Schema) -> Steps[Advice | str]:
    """Asks the coach about the conversation. If the reply is no valid `kind`, returns a text to show.

    A local model is held to the `exact` schema.
    """
    coach = yield from coach_agent(stage)
    sampling = json_sampling(exact, None, kind.model_json_schema(), COACH_TEMPERATURE)
    drafts = yield from try_to_speak(coach, paragraphs(stage.script, question), stage.prompts, sampling)
    if not drafts.texts:
        return "The coach gave no usable advice."
    return structured(drafts.text, kind) or f"The coach's reply, with no quote checked: {drafts.text}"


def _checked_quote(quote: str, answers: list[Message], stage: Stage | None = None) -> str:
    """Formats a quote, with a warning if no answer has it. With a `stage`, its message's number is added."""
    if not quote.strip():
        return ""
    for answer in answers:
        if words := find_quote(quote, answer.text):
            place = f" (message {stage.number_of(answer)})" if stage else ""
            return f"“{literal(words)}”{place}"
    return f"“{literal(quote)}” (not found in your answers)"
