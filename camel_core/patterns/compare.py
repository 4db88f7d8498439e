"""Was the conversation worth more than one call? The person votes, or a judge is asked in both orders."""

from camel_core.cast.agent import CAMELAgent, agent_from
from camel_core.cast.prompts import Prompts, prompts_for
from camel_core.cast.speaking import speak
from camel_core.cast.steps import Steps
from camel_core.log.events import Call, Checked, Ended, Event, Message, Question, StopReason
from camel_core.log.specs import CompareSpec
from camel_core.log.state import State
from camel_core.log.wording import tally, totals
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play import one_call
from camel_core.replies.verdicts import read_verdict, verdict_schema

SIDES = ("the conversation", "the one call")
# A judge's message opens with its vote, and is where that is logged.
VOTES = [f"Prefers {side}." for side in SIDES]
OPTIONS = ["The conversation", "The one call", "A draw", "Ask a judge model"]


def next_turn(spec: CompareSpec, state: State) -> Steps[Event]:
    prompts = prompts_for(spec)
    is_checked = spec.requirements or spec.files or spec.tests
    if not state.history:
        system = prompts.system(prompts("compare/assistant", assistant_role=spec.assistant))
        agent = CAMELAgent(system, role=spec.assistant)
        request = one_call.request_of(spec, prompts)
        drafts = yield from speak(agent, request, prompts, Sampling(0.2), retry_cut=False)
        return drafts.message(heading="One call")
    answers = [spec.answer, state.history[0].message.text]
    scored = next((one for one in state.history[0].outcomes if isinstance(one, Checked)), None)
    if is_checked and not scored:
        checks = yield from one_call.checks_of(spec, answers[1])
        statuses = {check.passed for check in checks}
        return Checked(
            version=0, passed=False not in statuses and (True in statuses or None), evidence=checks
        )
    if not spec.answer:
        checks = scored.evidence if scored else []
        is_met = scored.passed if scored else None
        detail = "The task was asked in one call." + f" {tally(checks)}." * bool(checks)
        reason: StopReason = "incomplete" if any(check.passed is False for check in checks) else "done"
        return Ended(
            reason=reason,
            detail=detail,
            result=answers[1],
            unproven=reason == "done" and not is_met,
            checks=checks,
        )
    cost = "".join(totals(call) for call in state.history[0].work.calls[-1:])
    titles = [f"The conversation: {spec.answer_figures}", f"One call: {cost}"]
    if scored:
        scores = spec.answer_checks, scored.evidence
        titles = [
            title.replace(": ", f": {tally(checks)} · ", 1)
            for title, checks in zip(titles, scores, strict=True)
        ]
    ended = max((event.seq for event in state.events if isinstance(event, Ended)), default=0)
    judged = [message.text for message in state.messages[1:] if message.seq > ended]
    picked: int | None = 3
    if not (judged or (spec.judge and len(state.history) == 1)):
        vote = Question(prompt="Which answer is better?", drafts=answers, titles=titles, options=OPTIONS)
        picked = (yield vote).picked
    if picked == 3 and len(judged) < 2:
        return (yield from _judge(answers, len(judged), prompts))
    if picked == 3:
        winner = next((side for side in (0, 1) if all(one.startswith(VOTES[side]) for one in judged)), None)
        if not all(one.startswith(tuple(VOTES)) for one in judged):
            detail = "\n".join(["The judge's verdict could not be read, so nothing is decided.", *titles])
            return Ended(reason="done", detail=detail, unproven=True)
        draw = "A draw: the judge did not give the same verdict in both orders."
        detail = draw if winner is None else f"The judge prefers {SIDES[winner]}, in both orders."
    else:
        winner = picked if picked in (0, 1) else None
        detail = "You call it a draw." if winner is None else f"You prefer {SIDES[winner]}."
    result = None if winner is None else answers[winner]
    return Ended(reason="done", detail="\n".join([detail, *titles]), result=result)


def _judge(answers: list[str], first: int, prompts: Prompts) -> Steps[Message]:
    judge = agent_from(prompts, "compare/judge", "judge", "Judge")
    request = prompts("compare/request", first=answers[first], second=answers[1 - first])
    call: Call = yield judge.ask(request, Sampling(temperature=0, schema=verdict_schema(2)))
    picked, reason = read_verdict(call.text, 2)
    vote = "No clear verdict." if picked is None else VOTES[picked ^ first]
    heading = f"Judge, reading {SIDES[first]} first"
    return Message(speaker="judge", role="Judge", heading=heading, text=f"{vote} {reason}")
