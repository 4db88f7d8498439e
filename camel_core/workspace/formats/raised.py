"""Keeps a raised figure apart from the word before it."""


def raised(text: str, follows_raised: bool = False) -> str:
    """Marks superscript with a caret, or 500 with footnote 1 would read as 5001. "1st" needs none."""
    is_a_figure = text.lstrip("-−+")[:1].isdigit() or text in ("-", "−")
    return f"^{text}" if is_a_figure and not follows_raised else text
