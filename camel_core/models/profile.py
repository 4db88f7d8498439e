"""What a model can do, as data. Patterns pick their method from it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

SMALL_PARAMETERS = 10e9
# In tokens, for a server that does not say.
USUAL_WINDOW, SMALL_WINDOW = 100_000, 8192
# In characters.
LEAST_ROOM, SMALL_ROOM, MOST_ROOM = 4_000, 16_000, 200_000
# Such as 360M, 1.7b, 0_5b, 8x7B or E2B. Fewer than 50M is a window's length, as in "-1m".
_SIZE = re.compile(r"(?<![a-z\d.])(?:(\d+)x|e)?([01][_p]\d|\d+(?:\.\d+)?)([bm])(?![a-z\d])")
_LEAST_PARAMETERS = 5e7


@dataclass
class Profile:
    window: int | None = None
    # The largest reply that the model allows, where known.
    max_reply: int | None = None
    # Whether its reply can be started for it, and held to a grammar.
    prefill: bool = False
    grammar: bool = False
    # Whether it can say how likely a reply is.
    gives_odds: bool = False
    native_tools: bool = False
    system_role: bool = True
    # Whether it thinks before it replies, as its maker says or as has been seen.
    thinks: bool = False
    # Whether its maker advises against any temperature but its own.
    keeps_temperature: bool = False
    # Whether its chat template has been seen to open its thoughts for it.
    opens_thoughts: bool = False
    # What the server has turned down, such as "schema". It is replaced and never changed, so a copy holds.
    unsupported: set[str] = field(default_factory=set)
    # Whether code picks its material for it. A run's settings decide that, or else its size.
    small_steps: bool = False
    # Counts a text's tokens. The engine sets it in the profile that a pattern is given.
    count: Callable[[str], int] = field(default=len, compare=False, repr=False)
    # The tokens that the run may spend in all, if it has a budget. The engine sets this too.
    budget: int | None = None

    @property
    def likely_window(self) -> int:
        return self.window or (SMALL_WINDOW if self.small_steps else USUAL_WINDOW)

    @property
    def room(self) -> int:
        """How many characters of a file to show the model at once.

        That is up to a quarter of its window, and about a sixteenth of a budget, as later calls reread them.
        """
        # A token is about four characters, so N characters fill a quarter of a window of N tokens.
        quarter_of_window = self.window or SMALL_ROOM
        limits = [quarter_of_window, SMALL_ROOM if self.small_steps else MOST_ROOM]
        if self.budget:
            limits.append(max(self.budget // 4, LEAST_ROOM))
        return min(limits)


def parameters_in(name: str) -> float | None:
    """Returns the largest size that a model's name gives, so that "30B-A3B" counts as 30 billion."""
    sizes = []
    for experts, number, unit in _SIZE.findall(name.lower()):
        decimal = float(number.replace("_", ".").replace("p", "."))
        sizes.append(int(experts or 1) * decimal * (1e9 if unit == "b" else 1e6))
    return max((size for size in sizes if size >= _LEAST_PARAMETERS), default=None)
