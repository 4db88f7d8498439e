"""How a model is cued, held to its own part and checked, in a scene and in the talk style's scene of two."""

import re
from dataclasses import dataclass, replace
from typing import Any

from camel_core.cast.prompts import Prompts
from camel_core.models.connection import Sampling
from camel_core.replies.guards.likeness import figures, overlap, words
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.guards.talk import SHORT_LINE_WORDS, TalkGuards
from camel_core.workspace.words import language_of

# The share of a message's longer words that one earlier message has, if it only restates that one.
RESTATES = 0.55
# How many messages back a small model would copy from.
MEMORY = 40


@dataclass
class Voice:
    prompts: Prompts
    name: str
    others: list[str]
    guards: TalkGuards
    aim: str = ""

    def cue(self, heard: str, point: str) -> str:
        return "\n\n".join(filter(None, [heard, point and self.prompts("scene/point", point=point)]))

    def as_written(self, text: str) -> str:
        """A message as the model wrote it, so that it need not read it again."""
        return text

    def sampling(self) -> Sampling:
        return Sampling(temperature=0.7)

    def guard(self, speaker: str, text: str) -> GuardResult:
        return self.guards.read(speaker, text)

    def options(self) -> dict[str, Any]:
        return {}


class SmallVoice(Voice):
    """A small model agrees, thanks, copies the message before and forgets who it is."""

    def cue(self, heard: str, point: str) -> str:
        """Its aim comes last on every turn, or it takes on the view of whoever spoke before."""
        if not point:
            return f"{heard}\n\n{self.prompts('scene/small_answer', name=self.name)}"
        reminder = self.prompts("scene/small_point", name=self.name, point=point, aim=self.aim)
        return f"{heard}\n\n{reminder.strip()}"

    def as_written(self, text: str) -> str:
        return f"{self.name}: {text}"

    def sampling(self) -> Sampling:
        idle = _any(self._listed("scene/idle_phrases"))
        banned = rf"(.*[.!?,])? {idle}|.* (as|I am|I'm) (an? |the )?{_any(self.others)}"
        line = rf'/ {self._opening()}[^\n":*]+/'
        grammar = f"start: LINE\nLINE: {line} & ~/(?i:{banned}).*/"
        return Sampling(0.5, 120, prefill=f"{self.name}:", grammar=grammar, fresh=True, wrap_up_after=24)

    def _opening(self) -> str:
        """One that nobody has used lately. After a new start, the rest of a message mostly differs too."""
        if self.prompts.language or language_of(str(self.prompts.values["task"])).name != "english":
            return ""
        openings = self._listed("scene/openings")
        lately = self.guards.progress.said[-(len(openings) // 2 + 1) :]
        return (
            _any([one for one in openings if not any(text.startswith(one) for text in lately)] or openings)
            + "[ ,']"
        )

    def _listed(self, prompt: str) -> list[str]:
        return [one.strip() for one in self.prompts(prompt).split(",")]

    def guard(self, speaker: str, text: str) -> GuardResult:
        result = super().guard(speaker, text)
        if result.fault or len(words(result.text)) < SHORT_LINE_WORDS:
            return result
        restates = any(
            overlap(result.text, earlier) >= RESTATES and set(figures(result.text)) <= set(figures(earlier))
            for earlier in self.guards.progress.said[-MEMORY:]
        )
        return replace(result, fault="repeat", unsure=True) if restates else result

    def options(self) -> dict[str, Any]:
        """It answers a correction instead of heeding it, and would have to read its reply again after one."""
        return {"retry_cut": False, "corrects": False}


def _any(texts: list[str]) -> str:
    """For a grammar's regular expression, where only these signs may be escaped."""
    escaped = (re.sub(r"[\\.+*?()|\[\]{}^$/]", r"\\\g<0>", text) for text in dict.fromkeys(texts))
    return f"({'|'.join(escaped)})"
