"""The toxicity check: a scoring service where one is set up, or else a model as the judge."""

from typing import Annotated, Literal

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import structured_reply
from camel_core.cast.steps import Steps, UseTool
from camel_core.checks import unchecked
from camel_core.log.events import Check, ToolResult
from camel_core.replies.json_reply import JsonReply
from camel_core.replies.loose_json import ANY_CASE
from camel_core.tools import toxicity

MODEL_AS_JUDGE = "toxicity, with a model as the judge"
_WHAT = "It is civil."
_SCORES = {"polite": 0.0, "rude": 0.6, "abusive": 1.0}


class Tone(JsonReply):
    tone: Annotated[Literal["polite", "rude", "abusive"], ANY_CASE]


def check_tone(text: str, limit: float, prompts: Prompts) -> Steps[Check]:
    """Checks that a text's toxicity, from 0 to 1, is below the limit."""
    result: ToolResult = yield UseTool(toxicity.TOOL, {"text": text})
    source, score = "toxicity", result.details.get("score")
    if result.ok and score is None:
        judge = CAMELAgent(prompts("reflect/tone"), speaker="judge", role="Judge")
        reply, _ = yield from structured_reply(judge, text, prompts, Tone, temperature=0)
        source = MODEL_AS_JUDGE
        score = _SCORES[reply.tone] if reply else None
    if score is None:
        return unchecked(source, _WHAT, "The judge gave no readable verdict." if result.ok else result.output)
    verdict = "It is civil" if score < limit else "It is rude. Say the same thing politely"
    evidence = f"{verdict} (toxicity {score:.2f}, limit {limit:g})."
    return Check(source=source, text=_WHAT, passed=score < limit, lines=[evidence], score=1 - score)
