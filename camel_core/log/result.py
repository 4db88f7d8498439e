"""The result that a run's verdicts and files add up to."""

import re
from collections.abc import Mapping
from pathlib import PurePath

from camel_core.log.events import Citation, Verdict
from camel_core.text import paragraphs

LONGEST_FILE_SHOWN = 20_000
SOURCES = "**Sources**\n"
_SOURCE_MARK = re.compile(r" ?\[\[source (\d{1,4})\]\]")
_CHART_LINES = re.compile(r"(?:\n\n!\[.*\]\(.*\.vl\.json\))+\s*\Z")


def result_of(verdicts: Mapping[int, Verdict], files: Mapping[str, str]) -> str:
    """Joins the answers, the files and the sources. What has no answer comes last.

    A number in brackets is a position among the run's citations.
    """
    ordered = [verdict for _, verdict in sorted(verdicts.items())]
    citations = list(dict.fromkeys(citation for verdict in ordered for citation in verdict.check.citations))
    answers = [verdict for verdict in ordered if verdict.section]
    answers = [verdict for verdict in answers if not _is_shown_elsewhere(verdict, answers)]
    parts = []
    for verdict in sorted(answers, key=lambda verdict: _rank(verdict, files)):
        if verdict.title and len(answers) > 1:
            parts.append(f"**{literal(verdict.title)}**")
        answer, remark = _with_numbers(verdict, citations), verdict.remark and f"*{literal(verdict.remark)}*"
        if verdict.shows_quotes:
            quotes = (f"“{literal(citation.quote)}”" for citation in verdict.check.citations)
            answer = paragraphs(answer, *quotes)
        # An answer that was turned down must not be read without that warning.
        parts += filter(None, [remark, answer] if verdict.check.passed is False else [answer, remark])
    shown = "\n".join(parts)
    if verdicts:
        parts += _files_beside(paragraphs(*(without_marks(verdict.section) for verdict in answers)), files)
    if citations:
        sources = []
        for number, (before, citation) in enumerate(zip([None, *citations], citations, strict=False), 1):
            is_the_same_query = before is not None and citation.query != "" and citation.query == before.query
            sources.append(f"{number}. {_source(citation, shown, is_the_same_query)}")
        parts.append("\n".join([SOURCES, *sources]))
    return "\n\n".join(parts)


def source_mark(position: int) -> str:
    """Gives what stands in a section for the citation at this position in its own check."""
    return f"[[source {position}]]"


def without_marks(section: str) -> str:
    return _SOURCE_MARK.sub("", section)


def with_numbers_for_marks(text: str, prefix: str) -> tuple[str, list[int]]:
    """Writes each mark as a prefix and a number in brackets. Gives the positions that 1, 2, … stand for."""
    positions = list(dict.fromkeys(map(int, _SOURCE_MARK.findall(text))))
    return _SOURCE_MARK.sub(lambda mark: f"[{prefix}{positions.index(int(mark[1])) + 1}]", text), positions


def _rank(verdict: Verdict, files: Mapping[str, str]) -> int:
    """Puts a document first, and what has no answer last. One that cites stays, for the numbers."""
    if verdict.check.citations:
        return 1
    if verdict.check.passed is False and not verdict.remark:
        return 2
    return (
        0
        if any(
            path.endswith(".md") and text.startswith(verdict.section.strip()) for path, text in files.items()
        )
        else 1
    )


def _is_shown_elsewhere(verdict: Verdict, answers: list[Verdict]) -> bool:
    """Whether an answer is just a chart that a longer one has too."""
    is_a_chart = _CHART_LINES.fullmatch(f"\n\n{verdict.section}") and not verdict.remark
    address = verdict.section.rpartition("](")[2]
    return bool(is_a_chart) and any(
        address in other.section for other in answers if len(other.section) > len(verdict.section)
    )


def chart_line(title: str, path: str) -> str:
    return f"![{title.replace(']', ')')}]({path.replace(' ', '%20')})"


def _files_beside(shown: str, files: Mapping[str, str]) -> list[str]:
    """Sets out the files that the answers do not show or name as theirs."""
    parts = []
    for path, text in files.items():
        words = _CHART_LINES.sub("", text).strip()
        is_named = path.endswith((".csv", ".vl.json")) and (
            path.replace(" ", "%20") in shown or literal(path) in shown
        )
        if words not in shown and not is_named:
            parts.append(_file(path, text))
            shown += parts[-1]
    return parts


def literal(text: str) -> str:
    """One line of a person's or a file's text, safe from being read as Markdown."""
    return re.sub(r"[\\`*<\[|]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(text.split()))


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _with_numbers(verdict: Verdict, citations: list[Citation]) -> str:
    """Puts each citation's number where the section marks it, and any others at the end."""
    numbers = [f"[{citations.index(citation) + 1}]" for citation in verdict.check.citations]
    marked = {int(position) for position in _SOURCE_MARK.findall(verdict.section)}

    def number(mark: re.Match[str]) -> str:
        return f" {numbers[int(mark[1])]}" if int(mark[1]) < len(numbers) else ""

    section = _SOURCE_MARK.sub(number, verdict.section)
    if others := " ".join(number for position, number in enumerate(numbers) if position not in marked):
        return section + ("\n\n" if section.endswith(("```", "|")) else " ") + others
    return section


def _file(path: str, text: str) -> str:
    suffix = PurePath(path).suffix[1:]
    if path.endswith(".vl.json"):
        return chart_line("", path)
    if len(text) > LONGEST_FILE_SHOWN:
        return f"**{literal(path)}** is among the files."
    body = text.strip() if suffix == "md" else fenced(text, "python" if suffix == "py" else suffix)
    return f"**{literal(path)}**\n\n{body}"


def _source(citation: Citation, shown: str, is_the_same_query: bool) -> str:
    place, quote = literal(", ".join(filter(None, [citation.file, citation.where]))), literal(citation.quote)
    if is_the_same_query:
        return f"{place}: the same query"
    if citation.query:
        return f"{place}: `{' '.join(citation.query.replace('`', chr(34)).split())}`"
    return place if quote in shown else f"{place}: “{quote}”"
