"""Keeps a raised figure apart from the word before it."""


def raised(text: str, follows_raised: bool = False) -> str:
    """Puts a caret before a superscript figure, so that 500 with footnote 1 does not read as 5001."""
    is_a_figure = text.lstrip("-−+")[:1].isdigit() or text in ("-", "−")
    return f"^{text}" if is_a_figure and not follows_raised else text
