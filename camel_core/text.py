"""Small operations on text that every layer needs."""

import re

from camel_core.errors import InputError

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def decode(data: bytes, name: str) -> str:
    """A user's file as text, with Unix line ends."""
    from charset_normalizer import from_bytes

    # Limited to what editors and spreadsheets save: on short files a free guess is often wrong.
    saved_as = ["utf_8", "utf_16", "utf_32", "cp1252"]
    readings = from_bytes(data, cp_isolation=saved_as, threshold=1.0, preemptive_behaviour=False)
    # Other bytes are almost never valid UTF-8 by chance, however odd the text looks.
    as_utf_8 = (one for one in readings if "utf_8" in one.could_be_from_charset and "\0" not in str(one))
    best = next(as_utf_8, None) or readings.best()
    if best is None or "\0" in str(best):
        raise InputError(f"{name} is not a text file that can be read. Save it as UTF-8 and try again.")
    return str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def well_formed(text: str) -> str:
    """Joins split surrogate pairs and replaces lone ones, which UTF-8 cannot hold."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def count_words(text: str) -> int:
    """List marks, dashes and other signs that stand alone are no words."""
    unlisted = re.sub(r"(?m)^[ \t]*\d{1,3}[.)](?=[ \t]+\S)", "", text)
    return sum(any(map(str.isalnum, word)) for word in unlisted.split())


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
