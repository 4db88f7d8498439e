"""Small operations on text that every layer needs."""

import re
from functools import lru_cache

from camel_core.errors import InputError

# The scripts that are written without spaces, as ranges for a character class: Thai, Japanese and Chinese.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# The bullet or number that opens an item of a list: "- ", "2. " or "2) ".
LIST_MARK = re.compile(r"^[ \t]*(?:[-*•+]|\d{1,3}[.)])[ \t]+", re.M)
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# A terminal's code to colour the words of a log, or to clear its line.
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_COMMON_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1252".split()
)
_REGIONAL_ENCODINGS = (
    "cp874 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp850 cp866 "
    "mac-roman mac-cyrillic iso8859-5 iso8859-7 koi8-r koi8-u "
    "cp932 euc_jis_2004 iso2022_jp_2 cp949 gb18030 big5hkscs"
).split()
_ASCII = bytes(range(128))


@lru_cache(maxsize=1)
def _encoding(data: bytes) -> str | None:
    """Guesses a file's encoding. Returns None for a file that is not text."""
    from chardet import detect

    if b"\x1b" in data:  # colour codes would make a log look binary
        data = without_colours(data.decode("latin-1")).encode("latin-1")
    # Two or three accents cannot tell one code page from another, so only the commonest is offered.
    accents = len(data.translate(None, delete=_ASCII))
    has_few_accents = 0 < accents < min(4, len(data) / 7)
    candidates = _COMMON_ENCODINGS if has_few_accents else _COMMON_ENCODINGS + _REGIONAL_ENCODINGS
    return detect(data, max_bytes=len(data) or 1, include_encodings=candidates)["encoding"]


def decode(data: bytes, name: str) -> str:
    """Decodes a user's file as text with Unix line ends. Raises InputError if it is not text."""
    refusal = "{} is not a text file that can be read: {}. Save it as plain UTF-8 text."
    encoding = _encoding(data)
    try:
        text = data.decode(encoding) if encoding else None
    except UnicodeError:
        raise InputError(refusal.format(name, "a character is cut")) from None
    if text is None or "\0" in text:
        raise InputError(refusal.format(name, "it holds NUL or other control characters"))
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encode_like(text: str, original: bytes) -> bytes:
    """Encodes a text with the original's line ends and encoding, or as UTF-8 if a character does not fit."""
    encoding = _encoding(original) or "utf-8"
    if "\r\n" in original.decode(encoding, "replace"):
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    try:
        return text.encode(encoding)
    except UnicodeError:
        return text.encode(errors="replace")


def without_colours(text: str) -> str:
    """Removes a terminal's colour codes."""
    return _COLOUR.sub("", text)


def encoding_note(data: bytes, name: str) -> str:
    """Names an encoding that had to be guessed, with words to judge it by. Empty for any other file."""
    encoding = _encoding(data)
    if not encoding or encoding.lower().startswith(("utf", "ascii")):
        return ""
    lines = data.decode(encoding, "replace").split("\n")
    line = next((line for line in lines if not line.isascii()), lines[0])
    accent = next((index for index, character in enumerate(line) if not character.isascii()), 0)
    sample = shorten(line[max(accent - 20, 0) : accent + 30], 50)
    return (
        f"{name} is not Unicode, and was read as {encoding}: “{sample}”. If that is wrong, save it as UTF-8."
    )


def unfenced(text: str) -> str:
    """Removes the code fence around a file that was copied from a chat. Lines keep their numbers."""
    fenced = re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.S)
    return fenced[1] + fenced[2] if fenced else text


def well_formed(text: str) -> str:
    """Joins split surrogate pairs and replaces lone ones, which UTF-8 cannot hold."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def printable(text: str) -> str:
    """Replaces the control characters that could steer a terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def for_xml(text: str) -> str:
    """Replaces the characters that an office file cannot hold."""
    return printable(well_formed(text)).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def escaped(json_text: str) -> str:
    """Escapes the characters of JSON that would steer a terminal or be taken for the end of a line."""
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", json_text)


def shorten(text: str, limit: int) -> str:
    """Returns the text as one line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def as_keyword(text: str) -> str:
    """Spells a choice as a spec does: "By order" is by_order."""
    return "_".join(text.casefold().replace("-", " ").split())


def has_words(text: str) -> bool:
    """Whether the text has a letter or a digit."""
    return any(map(str.isalnum, text))


def count_words(text: str) -> int:
    """Counts the words. List marks, dashes and other signs that stand alone are none."""
    return sum(has_words(word) for word in LIST_MARK.sub("", text).split())


def plural(count: int, noun: str) -> str:
    """Returns a count with its noun, as in "1 word" and "1,200 words"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def paragraphs(*texts: str) -> str:
    """Joins the texts that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, texts))
