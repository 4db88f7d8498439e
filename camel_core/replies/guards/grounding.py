"""Whether a small model's tool call rests on the request, or on nothing."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from camel_core.replies.guards.likeness import words
from camel_core.tools.tool import Tool

_COMMON = frozenset(
    "the and for with what what's which who how can you your from that this are was were have has had "
    "does did will would please tell give get find calculate compute given using use about into based "
    "specific specified me my retrieve need want much many most best some any there their its one".split()
)
# With this many words in common, a value that we cannot find was more likely derived than made up.
ENOUGH_IN_COMMON = 3
_LONGEST_SEARCHED = 1000
_SPELLED = ("zero one two three four five six seven eight nine ten eleven twelve").split()


def _stems(text: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return {
        word.removesuffix("s")[:4]
        for word in words(spaced)
        if len(word) > 2 and word.isalpha() and word not in _COMMON
    }


def shared_words(request: str, tool: Tool) -> int:
    """How many of the request's words the tool has in its name, description, arguments or fixed values.

    Its cue counts as one more.
    """
    if tool.cue and not re.search(tool.cue, request[:_LONGEST_SEARCHED], re.I):
        return 0
    arguments = tool.schema.get("properties", {})
    fixed = [str(schema.get("enum") or schema.get("pattern", "")) for schema in arguments.values()]
    return bool(tool.cue) + len(
        _stems(request) & _stems(" ".join([tool.name, tool.description, *arguments, *fixed]))
    )


def shortlist(request: str, tools: Iterable[Tool]) -> list[Tool]:
    """The tools that have the most in common with the request. A small model picks better from few."""
    scored = [(shared_words(request, tool), tool) for tool in tools]
    if best := max((score for score, _ in scored), default=0):
        return [tool for score, tool in scored if score == best]
    # With no word in common, only the request's figures can support a call.
    possible = [tool for _, tool in scored if re.search(r"\d", request)]
    return [tool for tool in possible if not tool.all_purpose] or possible


def grounded(request: str, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any] | None:
    """The arguments without the optional ones that were made up; None if the call itself rests on nothing."""
    shared, made_up = shared_words(request, tool), invented(request, tool, arguments)
    required = set(tool.schema.get("required", ()))
    if made_up & required:
        holds = shared >= ENOUGH_IN_COMMON
    else:
        # A request may have no word in common with its tool, and yet have its figures in the call.
        figures = set(re.findall(r"\d+", str([arguments.get(name) for name in required])))
        holds = shared > 0 or bool(figures & set(re.findall(r"\d+", request)))
    return (
        {name: value for name, value in arguments.items() if name not in made_up - required}
        if holds
        else None
    )


def invented(request: str, tool: Tool, arguments: dict[str, Any]) -> set[str]:
    """The arguments whose values the request does not give. A value from a fixed list is never one."""
    schemas = tool.schema.get("properties", {})
    return {
        name
        for name, value in arguments.items()
        if not schemas.get(name, {}).keys() & {"enum", "pattern"}
        and not any(_is_given(leaf, request) for leaf in _leaves(value))
    }


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _leaves(inner)
    else:
        yield value


def _is_given(value: Any, request: str) -> bool:
    if isinstance(value, bool):
        return True
    if isinstance(value, str):
        return bool({word[:4] for word in words(value)} & {word[:4] for word in words(request)})
    # Only the digits count, so that 6% gives 0.06 and 2 million gives 2000000.
    figures = re.findall(r"\d[\d,.]*", request) + [
        str(_SPELLED.index(word)) for word in words(request) if word in _SPELLED
    ]
    return (
        _digits(f"{value:.10g}".partition("e")[0]) in set(map(_digits, figures))
        if isinstance(value, int | float)
        else False
    )


def _digits(figure: str) -> str:
    return re.sub(r"\D", "", figure).strip("0")
