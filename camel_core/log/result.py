"""The result that a run's verdicts and files add up to."""

import re
from collections.abc import Mapping
from pathlib import PurePath

from camel_core.log.events import Citation, Verdict

LONGEST_FILE_SHOWN = 20_000


def result_of(verdicts: Mapping[int, Verdict], files: Mapping[str, str]) -> str:
    """What has no answer comes last. A number in brackets is a position among the run's citations."""
    ordered = [verdict for _, verdict in sorted(verdicts.items())]
    citations = list(dict.fromkeys(one for verdict in ordered for one in verdict.check.citations))
    gaps_last = sorted(ordered, key=lambda one: one.check.passed is False and not one.remark)
    parts = [_cited(one, citations) for one in gaps_last if one.section]
    shown = "\n".join(parts)
    parts += _files_beside(shown, files) if verdicts else []
    if citations:
        sources = (f"{number}. {_source(one, shown)}" for number, one in enumerate(citations, 1))
        parts.append("\n".join(["**Sources**\n", *sources]))
    return "\n\n".join(parts)


def answers_in(verdicts: Mapping[int, Verdict], files: Mapping[str, str]) -> str:
    """The result without the headings, remarks and sources that we add, to which no rule applies."""
    parts = [one.section.removeprefix(heading(one.check.text)) for _, one in sorted(verdicts.items())]
    return "\n\n".join(filter(None, [*parts, *_files_beside("\n".join(parts), files)]))


def heading(requirement: str) -> str:
    return f"**{literal(requirement)}**\n\n"


def _files_beside(shown: str, files: Mapping[str, str]) -> list[str]:
    return [_file(path, text) for path, text in files.items() if text.strip() not in shown]


def literal(text: str) -> str:
    """One line of a person's or a file's text, safe from being read as Markdown."""
    return re.sub(r"[\\`*<\[|]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(text.split()))


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _cited(verdict: Verdict, citations: list[Citation]) -> str:
    marks = " ".join(f"[{citations.index(one) + 1}]" for one in verdict.check.citations)
    ends_a_block = verdict.section.endswith(("```", "|"))
    remark = verdict.remark and f"\n\n*{literal(verdict.remark)}*"
    return verdict.section + (marks and ("\n\n" if ends_a_block else " ") + marks) + remark


def _file(path: str, text: str) -> str:
    suffix = PurePath(path).suffix[1:]
    if len(text) > LONGEST_FILE_SHOWN:
        return f"**{literal(path)}** is among the files."
    body = text.strip() if suffix == "md" else fenced(text, "python" if suffix == "py" else suffix)
    return f"**{literal(path)}**\n\n{body}"


def _source(citation: Citation, shown: str) -> str:
    place, quote = literal(", ".join(filter(None, [citation.file, citation.where]))), literal(citation.quote)
    if citation.query:
        return f"{place}: `{' '.join(citation.query.replace('`', chr(34)).split())}`"
    return place if quote in shown else f"{place}: “{quote}”"
