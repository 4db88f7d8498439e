"""Reads the items of a plan or a queue from a reply, or from a person's edit of one."""

import re

_ITEM = re.compile(
    r"^(\s*+)[#*_\s]*?(?:(?:step\s*)?(\d{1,3})[*_]*\s*(?:[.):]\s|[.)](?=[^\W\d])|[、．：])|[-*•]\s)\s*(.+)$",
    re.I,
)
# A person marks a step in any way, or not at all. "1.5 m", "10:30" and "-5" are no marks.
_MARKS = re.compile(
    r"^[#>\s]*(?:(?:step\s*)?\(?\d{1,3}\s*[.):、．：](?!\d)|\(?[a-z]\)|[-+•–](?!\d)|\*\s|\[[ x]\]|\s)*", re.I
)


def list_items(text: str, plain_lines: bool = True) -> list[str]:
    """Of a model's reply: the outermost numbered items, else the bullets, else the lines."""
    return list(dict.fromkeys(filter(None, map(_cleaned, _items_by_line(text, plain_lines).values()))))


def edited_items(text: str, reply: str, plain_lines: bool = True) -> list[str]:
    """Of a person's edit of a reply: every line but a title, and what the model said around its list."""
    items = {line.rstrip(): item for line, item in _items_by_line(reply, plain_lines).items()}
    asides = {line.rstrip() for line in reply.splitlines()} - items.keys()
    steps: list[str] = []
    for line in map(str.rstrip, text.splitlines()):
        bare = line.replace("**", "")
        is_title = not (steps or _ITEM.match(line)) and (bare.endswith((":", "：")) or bare.startswith("#"))
        if not (line in asides or is_title) and (step := _cleaned(items.get(line) or _MARKS.sub("", bare))):
            steps.append(step)
    return steps


def _items_by_line(text: str, plain_lines: bool) -> dict[str, str]:
    matches = [match for line in text.splitlines() if (match := _ITEM.match(line))]
    matches = [match for match in matches if match[2]] or matches
    outermost = min((len(match[1]) for match in matches), default=0)
    if matches or not plain_lines:
        return {match[0]: match[3] for match in matches if len(match[1]) <= outermost + 1}
    return {line: line for line in text.splitlines() if not line.rstrip().endswith(":")}


def _cleaned(item: str) -> str:
    return item.replace("**", "").strip().removesuffix(":") if re.search(r"\w", item) else ""


def numbered(items: list[str], start: int = 1) -> str:
    return "\n".join(f"{number}. {item}" for number, item in enumerate(items, start))


def typed_lines(text: str) -> list[str]:
    """The lines that a person typed, without their bullets or numbers."""
    lines = (re.sub(r"^([-*•]|\d+[.)])(\s+|$)", "", line.strip()) for line in text.splitlines())
    return list(filter(None, lines))
