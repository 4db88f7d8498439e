"""Computes the log odds that a reply would begin with one word and not another."""

from camel_core.models.connection import Sampling
from camel_core.models.local.context import Context


class Scorer:
    """Reads two tokens' logits. The scheduler drives it as it does a Writer."""

    max_tokens = 1

    def __init__(self, context: Context, sampling: Sampling) -> None:
        """Looks up the first token of each of the two words in `sampling.odds_of`, such as Yes and No."""
        self._context = context
        self._token_ids = [context.vocabulary.tokenize(word)[0] for word in sampling.odds_of]
        # As in a Writer: the reply, its number of tokens, and why it ended.
        self.text = ""
        self.count = 0
        self.finish: str | None = None

    def write(self, row: int) -> list[int]:
        """Sets `text` to the difference of the two words' logits in this row. No tokens follow."""
        first, second = self._context.logits(row)[self._token_ids]
        self.text, self.count, self.finish = f"{first - second:.2f}", 1, "stop"
        return []
