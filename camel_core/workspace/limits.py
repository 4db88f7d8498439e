"""The most that is read of a file."""

from camel_core.errors import InputError

MAX_FILE_BYTES = 25_000_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_CHARACTERS = 5_000_000
MAX_PAGES = 2_000
MAX_ROWS = 500_000
MAX_COLUMNS = 500
MAX_CELLS = 5_000_000
# The cells of a worksheet up to its furthest one, empty or not.
MAX_SPAN = 10_000_000


def check_limit(name: str, count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(
            f"{name} has more than {most:,} {what}, the most that can be read. "
            "Give only the part that matters."
        )
