"""Was the conversation worth more than one call? The person votes, or a judge is asked in both orders."""

from camel_core.cast.agent import CAMELAgent, agent_from
from camel_core.cast.choosing import ask_choice
from camel_core.cast.prompts import prompts_for
from camel_core.cast.speaking import speak
from camel_core.cast.steps import Steps
from camel_core.log.events import Checked, Ended, Event, Message, Question
from camel_core.log.specs import CompareSpec
from camel_core.log.state import State, Turn
from camel_core.log.wording import tally, totals
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play import one_call

SIDES = ("the conversation", "the one call")
# A judge's message starts with one of these, which is the only record of its vote.
VOTES = [f"Prefers {side}." for side in SIDES]
OPTIONS = ["The conversation", "The one call", "A draw", "Ask a judge model"]
DRAW, ASK_A_JUDGE = 2, 3


def next_turn(spec: CompareSpec, state: State) -> Steps[Event]:
    """Makes the one call, then checks its reply, and then has the two answers compared."""
    if not state.history:
        return (yield from _ask_once(spec))
    reply = state.history[0]
    checked = next((outcome for outcome in reply.outcomes if isinstance(outcome, Checked)), None)
    if not checked and (spec.requirements or spec.files or spec.tests):
        return (yield from _check(spec, reply.message.text))
    if not spec.answer:
        return _end_without_comparison(reply.message.text, checked)
    return (yield from _compare(spec, state, _titles(spec, reply, checked)))


def _ask_once(spec: CompareSpec) -> Steps[Message]:
    prompts = prompts_for(spec)
    system = prompts.system(prompts("compare/assistant", assistant_role=spec.assistant))
    agent = CAMELAgent(system, role=spec.assistant)
    request = one_call.request_of(spec, prompts)
    drafts = yield from speak(agent, request, prompts, Sampling(0.2), retry_cut=False)
    return drafts.message(heading="One call")


def _check(spec: CompareSpec, reply: str) -> Steps[Checked]:
    """Checks the reply. It fails if any check does, and otherwise passes if any check does."""
    checks = yield from one_call.checks_of(spec, reply)
    decided = [check.passed for check in checks if check.passed is not None]
    return Checked(version=0, passed=all(decided) if decided else None, evidence=checks)


def _end_without_comparison(reply: str, checked: Checked | None) -> Ended:
    """Ends a run that has no conversation to compare with, as in an experiment's one-call arm."""
    ending = Ended(reason="done", detail="The task was asked in one call.", result=reply, unproven=True)
    if not (checked and checked.evidence):
        return ending
    return ending.but(
        reason="incomplete" if checked.passed is False else "done",
        detail=f"{ending.detail} {tally(checked.evidence)}.",
        unproven=checked.passed is None,
        checks=checked.evidence,
    )


def _titles(spec: CompareSpec, reply: Turn, checked: Checked | None) -> list[str]:
    """Returns a title for each answer, with its cost and how it did in the checks."""
    conversation = spec.answer_figures
    call = totals(reply.work.calls[-1]) if reply.work.calls else ""
    if checked:
        conversation = f"{tally(spec.answer_checks)} · {conversation}"
        call = f"{tally(checked.evidence)} · {call}"
    return [f"The conversation: {conversation}", f"One call: {call}"]


def _compare(spec: CompareSpec, state: State, titles: list[str]) -> Steps[Event]:
    """Asks the person which answer is better, or asks the judge twice, with the answers in each order."""
    answers = [spec.answer, state.history[0].message.text]
    last_ending = max((event.seq for event in state.events if isinstance(event, Ended)), default=0)
    judge_verdicts = [message.text for message in state.messages[1:] if message.seq > last_ending]

    def ending(detail: str, result: str | None = None) -> Ended:
        return Ended(reason="done", detail="\n".join([detail, *titles]), result=result)

    starts_with_judge = spec.judge and len(state.history) == 1
    is_judges_turn = judge_verdicts or starts_with_judge
    if not is_judges_turn:
        vote = yield Question(
            prompt="Which answer is better?", drafts=answers, titles=titles, options=OPTIONS
        )
        if vote.picked in (DRAW, None):
            return ending("You call it a draw.")
        if vote.picked != ASK_A_JUDGE:
            return ending(f"You prefer {SIDES[vote.picked]}.", answers[vote.picked])
    if len(judge_verdicts) < 2:
        return (yield from _ask_judge(spec, answers, first=len(judge_verdicts)))
    if not all(verdict.startswith(tuple(VOTES)) for verdict in judge_verdicts):
        return ending("The judge's verdict could not be read, so nothing is decided.").but(unproven=True)
    for side, vote_text, answer in zip(SIDES, VOTES, answers, strict=True):
        if all(verdict.startswith(vote_text) for verdict in judge_verdicts):
            return ending(f"The judge prefers {side}, in both orders.", answer)
    return ending("A draw: the judge did not give the same verdict in both orders.")


def _ask_judge(spec: CompareSpec, answers: list[str], first: int) -> Steps[Message]:
    """Has the judge vote, with the answer at the index `first` shown first."""
    prompts = prompts_for(spec)
    order = first, 1 - first
    judge = agent_from(prompts, "compare/judge", "judge", "Judge")
    request = prompts("compare/request", first=answers[order[0]], second=answers[order[1]])
    picked, reason = yield from ask_choice(judge, request, 2, prompts, temperature=0)
    vote = "No clear verdict." if picked is None else VOTES[order[picked]]
    heading = f"Judge, reading {SIDES[first]} first"
    return Message(speaker="judge", role="Judge", heading=heading, text=f"{vote} {reason}")
