"""Prompt lookup: guesses a reply's next tokens by what followed the same words before.

The model still chooses each token, so a wrong guess costs only time.
"""

from collections.abc import Sequence

import numpy as np

# How many tokens to guess. With the token before them, the guesses fill a CPU kernel's fours.
GUESSES_BY_MATCH_LENGTH = {3: 3, 8: 7, 16: 15}
LONGEST_MATCH = max(GUESSES_BY_MATCH_LENGTH)


class Lookup:
    def __init__(self) -> None:
        self.least_match = min(GUESSES_BY_MATCH_LENGTH)
        self.guessed = self.accepted = 0

    def guess(self, tokens: Sequence[int], room: int) -> list[int]:
        """Returns what followed the longest earlier match of the last tokens, if it is long enough."""
        known = np.asarray(tokens)
        # Where each earlier match ends. Each round keeps the matches that reach one token further back.
        match_ends, length = np.arange(1, len(known)), 0
        while length < max(LONGEST_MATCH, self.least_match):
            longer = match_ends[match_ends > length]
            if longer.size:
                longer = longer[known[longer - length - 1] == known[-length - 1]]
            if not longer.size:
                break
            match_ends, length = longer, length + 1
        if length < self.least_match:
            return []
        most_guesses = max(count for least, count in GUESSES_BY_MATCH_LENGTH.items() if length >= least)
        return list(tokens[match_ends[-1] : match_ends[-1] + min(room, most_guesses)])

    def score(self, guessed: int, accepted: int) -> None:
        """Records how many guessed tokens were accepted, and adjusts the shortest match to guess from.

        That is halved if at least half were accepted this time, else doubled if under half have been in all.
        """
        self.guessed, self.accepted = self.guessed + guessed, self.accepted + accepted
        if 2 * accepted >= guessed:
            self.least_match = max(min(GUESSES_BY_MATCH_LENGTH), self.least_match // 2)
        elif 2 * self.accepted < self.guessed:
            self.least_match *= 2
