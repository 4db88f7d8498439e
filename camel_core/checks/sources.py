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
from camel_core.workspace.documents import sentences

MAX_CLAIMS = 100
CLAIMS_A_REQUEST = 6
WHAT = "Every claim has a source."
_ITEM = re.compile(r"^[ \t]*(?:[-*•+]|\d{1,3}[.)])[ \t]+", re.M)
_NUMBERING = re.compile(r"(?m) ?\[\d{1,2}\]|^Step \d+[:.] |\*\*")
_FRAME = re.compile(r"(?i)(?:here|these|below)\b.*:|(?!.*\b(?:is|was|were|has|had)\b)(?:#.*|.*[:：])|.*[?？]")
_DENIAL = re.compile(r"(?i)\b(?:not|no|never|none|nor|cannot|without)\b|n['’]t")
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


def _doubt(claim: str, quotes: list[str], word_for_word: bool) -> str:
    """Why the passages do not back the claim, whatever a critic says; empty if they may."""
    stems, found = _stems(claim), _stems(" ".join(quotes))
    names = _stems(" ".join(re.findall(r"(?<=\w )[A-Z]\w+", claim)))
    if not quotes or len(stems & found) < len(stems) / 2 or names - found:
        return "no passage says this"
    if not word_for_word:
        return ""
    figures, denies = values_meant(claim), bool(_DENIAL.search(claim))
    said = (one for quote in quotes for one in sentences(quote))
    is_said = any(
        _says(one, claim) and figures <= values_meant(one)
        for one in said
        if bool(_DENIAL.search(one)) == denies
    )
    return "" if is_said else "no passage says it in these words"


def check_sources(search: Tool, task: str, text: str, prompts: Prompts) -> Steps[Check]:
    claims, by = claims_in(text), search.name
    found: dict[str, list[str]] = {}
    for claim in claims[:MAX_CLAIMS]:
        result: ToolResult = yield UseTool(search, {"query": shorten(claim, 300)})
        if not result.ok:
            return unchecked(by, WHAT, f"The search failed: {result.output}")
        found[claim] = result.details.get("quotes", [result.output])
    # A small critic accepts nearly everything, so its yes counts only beside the same words in a passage.
    small = yield from needs_small_steps("critic")
    doubts = {claim: _doubt(claim, quotes, small) for claim, quotes in found.items()}
    objections: list[str] = []
    for claim, quotes in found.items():
        if quotes and (figures := values_meant(claim) - values_meant(" ".join([task, *quotes]))):
            doubts[claim] = (
                f"no source gives the figure {', '.join(f'{one:.15g}' for one in sorted(figures))}"
            )
            objections += quotes if small else []  # a larger critic can tell whether it was worked out
    sourced = [] if objections else [claim for claim in found if found[claim]]
    for at in range(0, len(sourced), CLAIMS_A_REQUEST):
        some = sourced[at : at + CLAIMS_A_REQUEST]
        quotes = list(dict.fromkeys(quote for claim in some for quote in found[claim]))
        opinion = yield from ask_critic(
            text if len(some) == len(claims) else "\n".join(some), quotes, prompts
        )
        objections += opinion.lines if opinion.passed is False else []
        if not opinion.passed:
            why = (
                "the critic objects to it or to one beside it"
                if opinion.passed is False
                else opinion.lines[-1]
            )
            doubts |= {claim: doubts[claim] or why.rstrip(".") for claim in some}
    backed = [claim for claim in found if not doubts[claim]]
    lines = [f"{len(backed)} of {plural(len(claims), 'claim')} supported."]
    lines += [f"Unsupported: “{shorten(claim, 200)}” ({why})." for claim, why in doubts.items() if why]
    lines += [f"Only the first {MAX_CLAIMS} claims were looked up."] * (len(claims) > MAX_CLAIMS)
    if objections:
        return unmet(by, WHAT, *dict.fromkeys(objections), *lines, score=len(backed) / len(claims))
    result_so_far = met(by, WHAT, *lines, *dict.fromkeys(found[claim][0] for claim in backed))
    is_whole = claims and len(backed) == len(claims)
    return (
        result_so_far if is_whole else result_so_far.but(passed=None, score=len(backed) / max(len(claims), 1))
    )
