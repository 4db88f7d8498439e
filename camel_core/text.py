"""Small operations on text that every layer needs."""

import re
from functools import lru_cache

from camel_core.errors import InputError

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# What colours the words of a log, or clears its line, in a terminal.
_COLOUR = r"\x1b\[[\d;?]*[A-Za-z]"
_COLOUR_BYTES = re.compile(_COLOUR.encode())
# What editors and spreadsheets save. With the rare ones allowed too, they win on a file with few accents.
_USUAL = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1252".split()
_SAVED_AS = (
    _USUAL
    + (
        "cp874 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp850 cp866 "
        "mac-roman mac-cyrillic iso8859-5 iso8859-7 koi8-r koi8-u "
        "cp932 euc_jis_2004 iso2022_jp_2 cp949 gb18030 big5hkscs"
    ).split()
)
_ASCII = bytes(range(128))


@lru_cache(maxsize=1)
def _encoding(data: bytes) -> str | None:
    """None for a file that is not text."""
    from chardet import detect

    data = _COLOUR_BYTES.sub(b"", data)
    # Two or three accents cannot tell one code page from another, so only the commonest is offered.
    has_few_accents = 0 < len(data.translate(None, _ASCII)) < min(4, len(data) / 7)
    return detect(data, max_bytes=len(data) or 1, include_encodings=_USUAL if has_few_accents else _SAVED_AS)[
        "encoding"
    ]


def decode(data: bytes, name: str) -> str:
    """A user's file as text, with Unix line ends."""
    try:
        text = data.decode(encoding) if (encoding := _encoding(data)) else None
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        cause = "it holds NUL or other control characters" if text or not encoding else "a character is cut"
        raise InputError(f"{name} is not a text file that can be read: {cause}. Save it as plain UTF-8 text.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encode_like(text: str, original: bytes) -> bytes:
    """Gives a changed text the line ends and, if that has all its characters, the encoding of its file."""
    encoding = _encoding(original) or "utf-8"
    if "\r\n" in original.decode(encoding, "replace"):
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    try:
        return text.encode(encoding)
    except UnicodeError:
        return text.encode(errors="replace")


def without_colours(text: str) -> str:
    return re.sub(_COLOUR, "", text)


def encoding_note(data: bytes, name: str) -> str:
    """Names an encoding that had to be guessed, with words to judge it by. Empty for any other file."""
    encoding = _encoding(data)
    if not encoding or encoding.lower().startswith(("utf", "ascii")):
        return ""
    text = data.decode(encoding, "replace")
    at = found.start() if (found := re.search(r"[^\0-\x7f]", text)) else 0
    sample = shorten(text[max(at - 20, text.rfind("\n", 0, at) + 1) : at + 30].partition("\n")[0], 50)
    return (
        f"{name} is not Unicode, and was read as {encoding}: “{sample}”. If that is wrong, save it as UTF-8."
    )


def unfenced(text: str) -> str:
    """Without the code fence that a file copied from a chat may have around it. Lines keep their numbers."""
    fenced = re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.S)
    return fenced[1] + fenced[2] if fenced else text


def well_formed(text: str) -> str:
    """Joins split surrogate pairs and replaces lone ones, which UTF-8 cannot hold."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def for_xml(text: str) -> str:
    """Replaces the characters that an office file cannot hold."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(well_formed(text)))


def escaped(json_text: str) -> str:
    """The same JSON, without what would steer a terminal or be taken for the end of a line."""
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", json_text)


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def as_keyword(text: str) -> str:
    """A choice as a spec spells it: "By order" is by_order."""
    return re.sub(r"[\s-]+", "_", text.casefold())


def count_words(text: str) -> int:
    """List marks, dashes and other signs that stand alone are no words."""
    unlisted = re.sub(r"(?m)^[ \t]*\d{1,3}[.)](?=[ \t]+\S)", "", text)
    return sum(any(map(str.isalnum, word)) for word in unlisted.split())


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def paragraphs(*texts: str) -> str:
    """Joins the texts that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, texts))
