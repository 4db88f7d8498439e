"""Writes as plain text what only a font shows: Word's symbol characters, and superscripts."""

_GREEK = "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"
_SYMBOL = {ord("a") + at: letter for at, letter in enumerate(_GREEK)}
_SYMBOL |= {ord("A") + at: letter for at, letter in enumerate(_GREEK.upper())}
_SYMBOL |= {code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]_{|}"}
_SIGN_CODES = b"-\xa3\xa5\xab\xac\xae\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd2\xd3\xd4\xd6\xe5"
_SYMBOL |= dict(zip(_SIGN_CODES, "−≤∞↔←→°±≥×•÷≠≈®©™√∑", strict=True))
_WINGDINGS = dict(zip(b"\x6c\x6f\x70\x71\x78\xa7\xa8\xe0\xfb\xfc\xfd\xfe", "•☐☐☐☒▪☐→✗✓☒☑", strict=True))


def symbol(font: str, code: str) -> str:
    """Returns the character for a font's code such as F0B1, or U+FFFD if it is not known."""
    number = int(code, 16)
    if table := {"Symbol": _SYMBOL, "Wingdings": _WINGDINGS}.get(font):
        return table.get(number & 0xFF, "\ufffd")
    is_private_use = 0xE000 <= number <= 0xF8FF
    return "\ufffd" if is_private_use else chr(number)


def superscript(text: str, is_continued: bool = False) -> str:
    """Puts a caret before the start of a raised figure, so that 500 with footnote 1 does not read as 5001."""
    is_a_figure = text.lstrip("-−+")[:1].isdigit() or text in ("-", "−")
    return f"^{text}" if is_a_figure and not is_continued else text
