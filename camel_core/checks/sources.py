"""Checks each claim of a text against the passages that a search finds for it.

The critic says whether they support it. Code checks that its quote is real and the figures have a source.
"""

import json
import re
from typing import Annotated, Literal, NamedTuple

from camel_core.cast.agent import agent_from
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import structured_reply
from camel_core.cast.steps import Steps, UseTool
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.arithmetic import review
from camel_core.checks.figures import figures_not_in
from camel_core.checks.numbers import values_meant
from camel_core.checks.quotes import find_quote
from camel_core.log.events import Check, ToolResult
from camel_core.replies.json_reply import JsonReply
from camel_core.replies.loose_json import ANY_CASE
from camel_core.text import LIST_MARK, UNSPACED, plural, shorten
from camel_core.tools.tool import Tool
from camel_core.workspace.words import sentences, words_of

MAX_CLAIMS = 100
WHAT = "Every claim has a source."
# References such as [2], and bold type.
_MARKUP = re.compile(r" ?\[\d{1,2}\]|\*\*")
# A word with the space before it or, in a script without spaces, one character.
_QUOTABLE = re.compile(rf" ?(?:[{UNSPACED}]|[^ {UNSPACED}]+)")
_QUOTING = r"""start: "{\"quote\": \"" QUOTE "\", \"reason\": \"" REASON "\", \"verdict\": \"" VERDICT "\"}"
REASON: /[^"\\\x00-\x1f]{1,400}/
VERDICT: "supported" | "contradicted" | "not mentioned" | "no claim"
QUOTE: WORDS & /.{6,600}/
"""


class Verdict(JsonReply):
    quote: str | None
    reason: str
    verdict: Annotated[Literal["supported", "contradicted", "not mentioned", "no claim"], ANY_CASE]


class Finding(NamedTuple):
    status: Literal["Supported", "Contradicted", "Unsupported", "No claim"]
    evidence: str = ""


def claims_in(text: str) -> list[str]:
    """Splits a text into its sentences, list items and table rows."""
    parts = (_MARKUP.sub("", LIST_MARK.sub("", sentence)).strip() for sentence in sentences(text))
    return list(dict.fromkeys(part for part in parts if words_of(part)))


def check_sources(search: Tool, task: str, text: str, prompts: Prompts) -> Steps[Check]:
    """Looks up each claim: met if all are supported, unmet if one is contradicted, and else unchecked."""
    claims, findings = claims_in(text), {}
    for index, claim in enumerate(claims[:MAX_CLAIMS]):
        # A whole answer such as "36 months" names its subject only in the task.
        query = claim if len(claims) > 1 else f"{claim} {task}"
        result: ToolResult = yield UseTool(search, {"query": shorten(query, 300)})
        if not result.ok:
            findings[claim] = Finding("Unsupported", f"The search failed: {result.output}")
            break
        passages = result.details.get("quotes", [result.output])
        before = claims[index - 1] if index else ""
        verdict = yield from _ask(claim, before, task, passages, prompts)
        findings[claim] = _finding(verdict, claim, passages)
    return _summary(search.name, findings, not_looked_up=len(claims) - len(findings))


def _ask(claim: str, before: str, task: str, passages: list[str], prompts: Prompts) -> Steps[Verdict | None]:
    """Asks the critic about one claim. The sentence `before` it tells what "it" or "she" stands for."""
    critic = agent_from(prompts, "reflect/fact_checker", "critic", "Critic")
    request = prompts(
        "reflect/claim",
        task=shorten(task, 300),
        before=shorten(before, 200) or "(none)",
        passages="\n".join(passages).replace("</passages>", "< /passages>"),
        claim=claim,
    )
    grammar = _with_a_real_quote(passages)
    verdict, _ = yield from structured_reply(
        critic, request, prompts, Verdict, temperature=0, grammar=grammar
    )
    return verdict


def _with_a_real_quote(passages: list[str]) -> str:
    """Returns the grammar of a Verdict whose quote is a run of one passage's words. Empty with no passages.

    Without it, a small model quotes nothing when the passages give another name than the claim does.
    """
    rules = {}
    for number, passage in enumerate(passages):
        spaced = "".join(f" {word}" for word in passage.split())
        if words := [json.dumps(word, ensure_ascii=False)[1:-1] for word in _QUOTABLE.findall(spaced)]:
            rules[f"PASSAGE_{number}"] = f"%regex {json.dumps({'substring_chunks': words})}"
    lines = [f"WORDS: {' | '.join(rules)}", *(f"{name}: {rule}" for name, rule in rules.items())]
    return _QUOTING + "\n".join(lines) if rules else ""


def _finding(verdict: Verdict | None, claim: str, passages: list[str]) -> Finding:
    """Turns the critic's verdict into a finding. Support needs a real quote, and a source for each figure."""
    if not verdict:
        return Finding("Unsupported", "The critic gave no readable verdict.")
    if verdict.verdict == "no claim":
        return Finding("No claim")
    if verdict.verdict == "not mentioned":
        return Finding("Unsupported", "The passages found do not say this.")
    if not (quote := _quoted(verdict.quote or "", passages)):
        return Finding("Unsupported", f"The critic calls it {verdict.verdict}, but quotes no passage.")
    source = f"The source says: “{quote.removesuffix('.')}”."
    if verdict.verdict == "contradicted":
        return Finding("Contradicted", f"{source} {verdict.reason}")
    if figures := _figures_without_source(claim, passages, verdict.reason):
        return Finding("Unsupported", f"No passage or sum gives the figure {', '.join(figures)}. {source}")
    return Finding("Supported", source)


def _quoted(quote: str, passages: list[str]) -> str:
    """Returns a quote as the passages spell it, or "" if they lack any part of it.

    Each sentence, and each side of an ellipsis, may come from another passage.
    """
    stretches = []
    for stretch in filter(words_of, quote.replace("...", "…").split("…")):
        found = [
            next(filter(None, (find_quote(sentence, passage) for passage in passages)), "")
            for sentence in filter(words_of, sentences(stretch))
        ]
        if not all(found):
            return ""
        stretches.append(" ".join(found))
    return " … ".join(stretches)


def _figures_without_source(claim: str, passages: list[str], reason: str) -> list[str]:
    """Lists the claim's figures that are in no passage, and in no right sum of the claim or the critic."""
    sums = [f"{worked.expression} = {worked.value}" for worked in review(f"{claim}\n{reason}").right]
    sources = [*passages, *sums]
    values = {value for source in sources for value in values_meant(source)}
    if values_meant(claim) <= values:  # "2 million" and "2,000,000" are one figure
        return []
    return figures_not_in(claim, [*sources, *(f"{value:f}" for value in values)])


def _summary(by: str, findings: dict[str, Finding], not_looked_up: int) -> Check:
    """Joins the findings, by claim, into one check whose score is the share of claims supported."""
    statuses = [finding.status for finding in findings.values()]
    supported = statuses.count("Supported")
    count = len(statuses) - statuses.count("No claim") + not_looked_up
    lines = [f"{supported} of {plural(count, 'claim')} supported."]
    for claim, finding in findings.items():
        lines.append(f"{finding.status}: “{shorten(claim, 200)}” {finding.evidence}".strip())
    if not_looked_up:
        lines.append(f"Only the first {plural(len(findings), 'sentence')} could be looked up.")
    score = supported / max(count, 1)
    if "Contradicted" in statuses:
        return unmet(by, WHAT, *lines, score=score)
    return met(by, WHAT, *lines) if score == 1 else unchecked(by, WHAT, *lines).but(score=score)


def faults_in(check: Check) -> list[str]:
    """Returns a failed check's lines that call for a correction. Of claims, only contradicted ones do."""
    is_the_sources_check = check.text == WHAT
    if not is_the_sources_check:
        return check.lines
    return [line for line in check.lines if line.startswith("Contradicted:")]
