"""In place of a reply, a number: how likely the model is to give one."""

import numpy as np

from camel_core.models.connection import Sampling
from camel_core.models.local.context import Context


class Scorer:
    """The scheduler drives it as it does a Writer."""

    def __init__(self, context: Context, sampling: Sampling) -> None:
        tokenize = context.vocabulary.tokenize
        self._context = context
        self._compared = [tokenize(word)[0] for word in sampling.odds_of]
        self._tokens = tokenize(sampling.likelihood_of)
        self._score = 0.0
        self.text = ""
        self.count = 0
        self.finish: str | None = None
        self.max_tokens = max(len(self._tokens), 1)

    @property
    def known(self) -> list[int]:
        """The tokens still to be read."""
        return self._tokens[self.count : -1]

    def write(self, row: int) -> list[int]:
        logits, chosen = self._context.logits(row), self._tokens[self.count : self.count + 1]
        if self._compared:
            self._score = logits[self._compared[0]] - logits[self._compared[1]]
        else:
            self._score += logits[chosen[0]] - logits.max() - np.log(np.exp(logits - logits.max()).sum())
        self.count += 1
        if self.count == self.max_tokens:
            self.text, self.finish = f"{self._score:.2f}", "stop"
        return chosen
