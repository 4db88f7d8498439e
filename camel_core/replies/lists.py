"""Reads the items of a plan or a queue from a reply, or from a person's edit of one."""

import re

from camel_core.text import LIST_MARK, has_words

# An item of a model's list: "1. Saw", "**Step 2:** Saw", "3、锯" or "- Saw".
_ITEM = re.compile(
    r"^(?P<indent>\s*+)[#*_\s]*?"
    r"(?:(?:step\s*)?(?P<number>\d{1,3})[*_]*\s*(?:[.):]\s|[.)](?=[^\W\d])|[、．：])|[-*•]\s)"
    r"\s*(?P<text>.+)$",
    re.I,
)
# A person marks a step in any way, or not at all. "1.5 m", "10:30" and "-5" are no marks.
_MARKS = re.compile(
    r"^[#>\s]*(?:(?:step\s*)?\(?\d{1,3}\s*[.):、．：](?!\d)|\(?[a-z]\)|[-+•–](?!\d)|\*\s|\[[ x]\]|\s)*", re.I
)


def list_items(text: str, plain_lines: bool = True) -> list[str]:
    """Returns a reply's distinct top-level items: numbered, else bullets, else lines if `plain_lines`."""
    items = [_cleaned(item) for item in _items_by_line(text, plain_lines).values()]
    return list(dict.fromkeys(item for item in items if item))


def edited_items(text: str, reply: str, plain_lines: bool = True) -> list[str]:
    """Returns the items in `text`, a person's edit of `reply`. A title and the reply's prose are skipped."""
    items = {line.rstrip(): item for line, item in _items_by_line(reply, plain_lines).items()}
    prose = {line.rstrip() for line in reply.splitlines()} - items.keys()
    steps: list[str] = []
    for line in map(str.rstrip, text.splitlines()):
        bare = line.replace("**", "")
        is_heading = bare.endswith((":", "：")) or bare.startswith("#")
        is_title = is_heading and not steps and not _ITEM.match(line)
        step = _cleaned(items.get(line) or _MARKS.sub("", bare))
        if step and not is_title and line not in prose:
            steps.append(step)
    return steps


def _items_by_line(text: str, plain_lines: bool) -> dict[str, str]:
    """Maps each line that is an item of the outermost list to the item's text."""
    items = list(filter(None, map(_ITEM.match, text.splitlines())))
    if plain_lines and not items:
        return {line: line for line in text.splitlines() if not line.rstrip().endswith(":")}
    items = [item for item in items if item["number"]] or items
    outermost = min((len(item["indent"]) for item in items), default=0)
    return {item[0]: item["text"] for item in items if len(item["indent"]) <= outermost + 1}


def _cleaned(item: str) -> str:
    """Removes bold type and a closing colon. An item with no words becomes empty."""
    return item.replace("**", "").strip().removesuffix(":") if has_words(item) else ""


def numbered(items: list[str]) -> str:
    """Writes the items as a numbered list."""
    return "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1))


def typed_lines(text: str) -> list[str]:
    """Returns the lines that a person typed, without their bullets or numbers."""
    # The added space makes a mark that is alone on its line count as one.
    lines = (LIST_MARK.sub("", f"{line} ").strip() for line in text.splitlines())
    return [line for line in lines if line]
