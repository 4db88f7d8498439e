"""Checks each claim of a text against the passages that a search finds for it."""

import re

from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps, UseTool, needs_small_steps
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.numbers import values_in, values_meant
from camel_core.checks.opinion import ask_critic
from camel_core.log.events import Check, ToolResult
from camel_core.replies.guards.likeness import words
from camel_core.text import plural, shorten
from camel_core.tools.tool import Tool
from camel_core.workspace.words import sentences

MAX_CLAIMS = 100
CLAIMS_A_REQUEST = 6
WHAT = "Every claim has a source."
_ITEM = re.compile(r"^[ \t]*(?:[-*•+]|\d{1,3}[.)])[ \t]+", re.M)
_NUMBERING = re.compile(r"(?m) ?\[\d{1,2}\]|^Step \d+[:.] |\*\*")
_FRAME = re.compile(r"(?i)(?:here|these|below)\b.*:|(?!.*\b(?:is|was|were|has|had)\b)(?:#.*|.*[:：])|.*[?？]")
# By kind, so that a claim may use another word of the same kind.
_LIMITS = {
    "denial": r"(?i)\b(?:not(?! only)|no(?!\. ?\d)|never|none|nobody|nothing|neither|nor|cannot|without|false"
    r"|untrue|myth|den(?:y|ie[sd])|(?:fail|refus)\w* to|\w+n['’]t)\b",
    "condition": r"(?i)\b(?:(?<!not )only|solely|except|unless|if|until|provided that|as long as"
    r"|apart from)\b",
    "doubt": r"\bmay\b|(?i:\b(?:might|could|would|perhaps|possibly|probably|(?:un)?likely|reportedly"
    r"|alleged(?:ly)?|supposedly|rumou?red|(?:said|thought|believed|expected|planned) to)\b)",
    "share": r"(?i)\b(?:some|(?<!the )(?<!at )most(?:ly)?|usually|often|sometimes|occasionally|partly)\b",
    "rarity": r"(?i)\b(?:few|rarely|seldom|hardly|barely)\b",
    "bound": r"(?i)\b(?:almost|nearly|at (?:least|most)|(?:up to|(?:more|less|fewer) than|over|under"
    r"|about|around|roughly|approximately)(?= \W?\d))\b",
    "past": r"(?i)\b(?:formerly|previously|(?<!is )(?<!are )used to)\b",
}
_GLUE = frozenset(
    "the and for are was were has had have its his her our from that this with they their there been also "
    "which yes sure here".split()
)


def claims_in(text: str) -> list[str]:
    """Each sentence, list item and table row. A bare heading, lead-in or question claims only its figures."""
    parts = (
        part for line in _NUMBERING.sub("", _ITEM.sub("", text)).splitlines() for part in sentences(line)
    )
    return list(
        dict.fromkeys(
            part for part in parts if values_in(part) or (_stems(part) and not _FRAME.fullmatch(part))
        )
    )


def _stems(text: str) -> set[str]:
    return set(_stems_in_order(text))


def _says(sentence: str, claim: str) -> bool:
    """The order of the words tells who did what."""
    said = iter(_stems_in_order(sentence))
    return all(stem in said for stem in _stems_in_order(claim))


def _stems_in_order(text: str) -> list[str]:
    telling = (word for word in words(text) if (len(word) > 2 or not word.isascii()) and word not in _GLUE)
    return [word.removesuffix("s")[:5] for word in telling if not word.isdecimal()]


def limits_in(text: str) -> dict[str, str]:
    """Each kind of word that narrows or denies what the text says, with its first."""
    return {kind: found[0] for kind, pattern in _LIMITS.items() if (found := re.search(pattern, text))}


def _distortion(claim: str, sentence: str) -> str:
    ours, theirs = limits_in(claim), limits_in(sentence)
    if dropped := [word for kind, word in theirs.items() if kind not in ours]:
        return f"it leaves out the passage's “{dropped[0]}”"
    return "the passage does not deny this" if "denial" in ours.keys() - theirs.keys() else ""


def _doubt(claim: str, quotes: list[str], word_for_word: bool) -> str:
    """Why the passages do not back the claim, whatever a critic says; empty if they may."""
    stems, found = _stems(claim), _stems(" ".join(quotes))
    names = _stems(" ".join(re.findall(r"(?<=\w )[A-Z]\w+", claim)))
    if not quotes or len(stems & found) < len(stems) / 2 or names - found:
        return "no passage says this"
    figures, said = values_meant(claim), [one for quote in quotes for one in sentences(quote)]
    if word_for_word:
        said = [one for one in said if _says(one, claim) and figures <= values_meant(one)]
    shared = {one: len(stems & _stems(one)) + len(figures & values_meant(one)) for one in said}
    most = max(shared.values(), default=0)
    distortions = (_distortion(claim, one) for one in said if shared[one] == most)
    return min(distortions, key=len, default="no passage says it in these words")


def _unsourced_figures(claim: str, task: str, quotes: list[str]) -> str:
    figures = values_meant(claim) - values_meant(" ".join([task, *quotes])) if quotes else set()
    listed = ", ".join(f"{one:.15g}" for one in sorted(figures))
    return f"no source gives the figure {listed}" if figures else ""


def check_sources(search: Tool, task: str, text: str, prompts: Prompts) -> Steps[Check]:
    claims = claims_in(text)
    found: dict[str, list[str]] = {}
    for claim in claims[:MAX_CLAIMS]:
        result: ToolResult = yield UseTool(search, {"query": shorten(claim, 300)})
        if not result.ok:
            return unchecked(search.name, WHAT, f"The search failed: {result.output}")
        found[claim] = result.details.get("quotes", [result.output])
    # A small critic accepts nearly everything, so its yes counts only beside the same words in a passage.
    small = yield from needs_small_steps("critic")
    invented = {claim: _unsourced_figures(claim, task, quotes) for claim, quotes in found.items()}
    doubts = {claim: invented[claim] or _doubt(claim, quotes, small) for claim, quotes in found.items()}
    # A larger critic can tell whether such a figure was worked out.
    objections = [quote for claim in found if small and invented[claim] for quote in found[claim]]
    if not objections:
        objections, refused = yield from _opinions(text, len(claims), found, prompts)
        doubts = {claim: why or refused.get(claim, "") for claim, why in doubts.items()}
    return _verdict(search.name, len(claims), found, doubts, objections)


def _opinions(
    text: str, count: int, found: dict[str, list[str]], prompts: Prompts
) -> Steps[tuple[list[str], dict[str, str]]]:
    """The critic's objections, and why for each claim that it did not accept."""
    objections: list[str] = []
    refused: dict[str, str] = {}
    sourced = [claim for claim in found if found[claim]]
    for at in range(0, len(sourced), CLAIMS_A_REQUEST):
        some = sourced[at : at + CLAIMS_A_REQUEST]
        quotes = list(dict.fromkeys(quote for claim in some for quote in found[claim]))
        opinion = yield from ask_critic(text if len(some) == count else "\n".join(some), quotes, prompts)
        if opinion.passed is False:
            objections += opinion.lines
            refused |= dict.fromkeys(some, "the critic objects to it or to one beside it")
        elif not opinion.passed:
            refused |= dict.fromkeys(some, opinion.lines[-1].rstrip("."))
    return objections, refused


def _verdict(
    by: str, count: int, found: dict[str, list[str]], doubts: dict[str, str], objections: list[str]
) -> Check:
    backed = [claim for claim in found if not doubts[claim]]
    share = len(backed) / max(count, 1)
    lines = [f"{len(backed)} of {plural(count, 'claim')} supported."]
    lines += [f"Unsupported: “{shorten(claim, 200)}” ({why})." for claim, why in doubts.items() if why]
    lines += [f"Only the first {MAX_CLAIMS} claims were looked up."] * (count > MAX_CLAIMS)
    if objections:
        return unmet(by, WHAT, *dict.fromkeys(objections), *lines, score=share)
    result = met(by, WHAT, *lines, *dict.fromkeys(found[claim][0] for claim in backed), score=share)
    return result if share == 1 else result.but(passed=None)
