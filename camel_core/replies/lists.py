"""Reads the items of a plan or a queue from a reply."""

import re

_ITEM = re.compile(
    r"^(\s*)[#*_\s]*?(?:(?:step\s*)?(\d{1,3})[*_]*\s*(?:[.):]\s|[、．：])|[-*•]\s)\s*(.+)$", re.I
)


def list_items(text: str, plain_lines: bool = True) -> list[str]:
    """The outermost numbered items, else the bullets, else the lines."""
    matches = [match for line in text.splitlines() if (match := _ITEM.match(line))]
    matches = [match for match in matches if match[2]] or matches
    outermost = min((len(match[1]) for match in matches), default=0)
    items = [match[3] for match in matches if len(match[1]) <= outermost + 1]
    if not items and plain_lines:
        items = [line for line in text.splitlines() if not line.rstrip().endswith(":")]
    cleaned = (item.replace("**", "").strip().removesuffix(":") for item in items)
    return list(dict.fromkeys(item for item in cleaned if re.search(r"\w", item)))


def numbered(items: list[str], start: int = 1) -> str:
    return "\n".join(f"{number}. {item}" for number, item in enumerate(items, start))
