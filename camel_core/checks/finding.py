"""What a check makes of a text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """What one check made of a version. `passed` is None where it could not tell, which is no pass."""

    source: str
    passed: bool | None
    evidence: list[str]
    # From 0 to 1, where higher is better.
    score: float | None = None
    # The version as the tool itself would put it right.
    mended: str = ""
