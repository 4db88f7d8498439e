"""A GGUF model may be split into files, which llama.cpp finds by the name of the first."""

import re

_NUMBERS = re.compile(r"-\d{5}-of-(\d{5})\.gguf$")


def shards_of(name: str) -> list[str]:
    """All of them, in order, from the name of any one."""
    if not (found := _NUMBERS.search(name)):
        return [name]
    return [f"{name[: found.start()]}-{at:05}-of-{found[1]}.gguf" for at in range(1, int(found[1]) + 1)] or [
        name
    ]
