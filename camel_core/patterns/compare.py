"""Was the conversation worth more than one call? The person votes, or a judge is asked in both orders."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import insist
from camel_core.cast.steps import Pattern, Steps
from camel_core.log.events import Answer, Call, Ended, Message, Question
from camel_core.log.specs import CompareSpec
from camel_core.log.wording import figures
from camel_core.models.connection import Sampling
from camel_core.replies.verdicts import read_verdict, verdict_schema

SIDES = ("the conversation", "the one call")
OPTIONS = ["The conversation", "The one call", "A draw", "Ask a judge model"]


def run(spec: CompareSpec, prompts: Prompts) -> Pattern:
    agent = CAMELAgent(
        prompts.system(prompts("compare/assistant", assistant_role=spec.assistant)), role=spec.assistant
    )
    speech = yield from insist(agent, spec.task, prompts, Sampling(temperature=0.2), retry_cut=False)
    message: Message = yield speech.message(agent, heading="One call")
    answers = [spec.answer, message.text]
    titles = [
        f"The conversation: {spec.answer_figures}",
        f"One call: {figures(speech.last_call.usage, speech.last_call.seconds, speech.last_call.cost)}",
    ]
    picked = 3 if spec.judge else None
    while True:
        if picked is None:
            answer: Answer = yield Question(
                prompt="Which answer is better?", drafts=answers, titles=titles, options=OPTIONS
            )
            picked = answer.picked
        if picked == 3:
            winner, detail = yield from _judge(spec.task, answers, prompts)
        else:
            winner, detail = (
                (picked, f"You prefer {SIDES[picked]}.")
                if picked in (0, 1)
                else (None, "You call it a draw.")
            )
        yield Ended(
            reason="done",
            detail="\n".join([detail, *titles]),
            result=None if winner is None else answers[winner],
        )
        picked = None


def _judge(task: str, answers: list[str], prompts: Prompts) -> Steps[tuple[int | None, str]]:
    judge = CAMELAgent(prompts.system(prompts("compare/judge")), speaker="judge", role="Judge")
    votes = set()
    for order in ((0, 1), (1, 0)):
        request = prompts("compare/request", task=task, first=answers[order[0]], second=answers[order[1]])
        call: Call = yield judge.ask(request, Sampling(temperature=0, schema=verdict_schema(2)))
        picked, reason = read_verdict(call.text, 2)
        vote = None if picked is None else order[picked]
        votes.add(vote)
        said = "No clear verdict." if vote is None else f"Prefers {SIDES[vote]}."
        heading = f"Judge, reading {SIDES[order[0]]} first"
        yield Message(speaker="judge", role="Judge", heading=heading, text=f"{said} {reason}")
    winner = votes.pop() if len(votes) == 1 else None
    if winner is None:
        return None, "A draw: the judge did not give the same verdict in both orders."
    return winner, f"The judge prefers {SIDES[winner]}, in both orders."
