"""A document's text as passages."""

import re
from collections.abc import Iterator

PASSAGE_CHARACTERS = 400


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n", text) if part.strip()]


def passages(text: str) -> Iterator[str]:
    for paragraph in re.split(r"\n\s*\n", text):
        passage = ""
        for sentence in sentences(" ".join(paragraph.split())):
            for at in range(0, len(sentence), PASSAGE_CHARACTERS * 2):
                if passage and len(passage) + len(sentence) > PASSAGE_CHARACTERS:
                    yield passage
                    passage = ""
                passage = f"{passage} {sentence[at : at + PASSAGE_CHARACTERS * 2]}".strip()
        if passage:
            yield passage
