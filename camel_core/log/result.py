"""The result that a run's verdicts and files add up to."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from camel_core.log.events import Citation, Verdict
from camel_core.text import paragraphs

LONGEST_FILE_SHOWN = 20_000
SOURCES = "**Sources**\n"
MISSING = "No answer to this was found in the files."
_SOURCE_MARK = re.compile(r" ?\[\[source (\d{1,4})\]\]")
# The charts at the end of a text, each a paragraph such as ![Sales](sales.vl.json).
_CHART_LINES = re.compile(r"(?:\n\n!\[.*\]\(.*\.vl\.json\))+\s*\Z")


def result_of(verdicts: Mapping[int, Verdict], files: Mapping[str, str]) -> str:
    """Joins the answers, the files and the sources. What has no answer comes last.

    A number in brackets is a position among the run's citations.
    """
    ordered = [verdict for _, verdict in sorted(verdicts.items())]
    citations = list(dict.fromkeys(citation for verdict in ordered for citation in verdict.check.citations))
    answers = [
        verdict.but(section=without_chart_names(verdict.section)) for verdict in ordered if verdict.section
    ]
    answers = [verdict for verdict in answers if not _is_a_repeated_chart(verdict, answers)]
    parts = []
    for verdict in sorted(answers, key=lambda verdict: _rank(verdict, files)):
        has_own_title = verdict.section.startswith("# ") and _is_a_document(verdict, files)
        if verdict.title and len(answers) > 1 and not has_own_title:
            parts.append(f"**{literal(verdict.title)}**")
        parts.append(_answer_text(verdict, citations, is_alone=len(answers) == 1))
    answers_text = "\n".join(parts)
    if verdicts:
        shown = paragraphs(*(without_marks(verdict.section) for verdict in answers))
        parts += [_file_text(path, files[path]) for path in _other_files(shown, files)]
    if citations:
        parts.append(_source_list(citations, answers_text))
    return paragraphs(*parts)


def answers_of(verdicts: Mapping[int, Verdict], files: Mapping[str, str]) -> str:
    """Joins what the agents wrote for the result, without the titles, remarks and sources that we add."""
    sections = [without_marks(verdict.section) for _, verdict in sorted(verdicts.items())]
    answers = paragraphs(*(without_chart_names(section.removeprefix(MISSING)) for section in sections))
    texts = [files[path] for path in _other_files(answers, files) if not path.endswith(".vl.json")]
    return paragraphs(answers, *(_CHART_LINES.sub("", text).strip() for text in texts))


def _answer_text(verdict: Verdict, citations: list[Citation], is_alone: bool) -> str:
    """Returns a verdict's section with its citations' numbers, its quotes and its remark.

    Among several answers, one that is met leaves its quotes to the list of sources.
    """
    answer = _with_numbers(verdict, citations)
    if verdict.shows_quotes and (is_alone or not verdict.check.passed):
        answer = paragraphs(answer, *(f"“{literal(citation.quote)}”" for citation in verdict.check.citations))
    remark = f"*{literal(verdict.remark)}*" if verdict.remark else ""
    # An answer that was turned down must not be read without that warning.
    return paragraphs(remark, answer) if verdict.check.passed is False else paragraphs(answer, remark)


def source_mark(position: int) -> str:
    """Returns the placeholder that stands in a section for the citation at this position in its check."""
    return f"[[source {position}]]"


def without_marks(section: str, instead: str = "") -> str:
    return _SOURCE_MARK.sub(instead, section)


def with_marks_as(section: str, texts: Sequence[str]) -> str:
    """Replaces each source mark with the text at its position, or with nothing if there is none."""
    by_position = dict(enumerate(texts))
    return _SOURCE_MARK.sub(lambda mark: by_position.get(int(mark[1]), ""), section)


def with_numbers_for_marks(text: str, prefix: str) -> tuple[str, list[int]]:
    """Replaces each source mark with [prefix1], [prefix2], …, in the order of first mention.

    Also returns the citation's position that each of those numbers stands for.
    """
    positions = list(dict.fromkeys(map(int, _SOURCE_MARK.findall(text))))
    return _SOURCE_MARK.sub(lambda mark: f"[{prefix}{positions.index(int(mark[1])) + 1}]", text), positions


def _rank(verdict: Verdict, files: Mapping[str, str]) -> int:
    """Returns a sort key that puts a document first, and what has no answer last."""
    first, middle, last = 0, 1, 2
    if verdict.check.citations:  # these keep their order, so that the citations' numbers rise
        return middle
    # A small model's rejected answer, which was to show quotes, is a guess. One with no remark is a gap.
    if verdict.check.passed is False and (verdict.shows_quotes or not verdict.remark):
        return last
    return first if _is_a_document(verdict, files) else middle


def _is_a_document(verdict: Verdict, files: Mapping[str, str]) -> bool:
    """Whether an answer is also handed over as a Markdown file."""
    answer = without_marks(verdict.section).strip()
    return any(text.startswith(answer) for path, text in files.items() if path.endswith(".md"))


def without_chart_names(section: str) -> str:
    """Drops each paragraph that is only the file name of a chart which the section shows.

    A model writes that name above the chart's code, which is no part of the section.
    """
    parts = section.split("\n\n")
    names = (part.strip("\n #*`:").replace(" ", "%20") for part in parts)
    return "\n\n".join(
        part
        for part, name in zip(parts, names, strict=True)
        if not (name.endswith(".vl.json") and f"]({name})" in section)
    )


def _is_a_repeated_chart(verdict: Verdict, answers: list[Verdict]) -> bool:
    """Whether an answer is just a chart that a longer answer has too."""
    if verdict.remark or not _CHART_LINES.fullmatch(f"\n\n{verdict.section}"):
        return False
    address = verdict.section.rpartition("](")[2]
    return any(address in other.section for other in answers if len(other.section) > len(verdict.section))


def chart_line(title: str, path: str) -> str:
    """Returns the Markdown image that shows a chart file."""
    return f"![{title.replace(']', ')')}]({path.replace(' ', '%20')})"


def _other_files(shown: str, files: Mapping[str, str]) -> list[str]:
    """Returns the path of each file that the text `shown` neither holds nor names as its table or chart."""
    paths = []
    for path, text in files.items():
        is_included = _CHART_LINES.sub("", text).strip() in shown
        is_named = path.replace(" ", "%20") in shown or literal(path) in shown
        if is_included or (is_named and path.endswith((".csv", ".vl.json"))):
            continue
        paths.append(path)
        shown += _file_text(path, text)
    return paths


def literal(text: str) -> str:
    """Returns a text as one line, with the signs escaped that Markdown would take for formatting."""
    return re.sub(r"[\\`*<\[|]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(text.split()))


def fenced(text: str, language: str = "") -> str:
    """Returns a Markdown code block whose fence is longer than any run of backticks in the text."""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _with_numbers(verdict: Verdict, citations: list[Citation]) -> str:
    """Puts each citation's number where the section marks it, and any others at the end.

    If every citation is a query, unmarked numbers follow the opening paragraph, which has the answer.
    """
    numbers = [f"[{citations.index(citation) + 1}]" for citation in verdict.check.citations]
    marked = {int(position) for position in _SOURCE_MARK.findall(verdict.section)}
    section = with_marks_as(verdict.section, [f" {number}" for number in numbers])
    unmarked = " ".join(number for position, number in enumerate(numbers) if position not in marked)
    if not unmarked:
        return section
    first, gap, rest = section.partition("\n\n")
    opens_with_a_sentence = gap and first.rstrip("*").endswith(".") and "\n" not in first
    if opens_with_a_sentence and all(citation.query for citation in verdict.check.citations):
        return f"{first} {unmarked}\n\n{rest}"
    ends_in_a_block = section.endswith(("```", "|"))
    return f"{section}\n\n{unmarked}" if ends_in_a_block else f"{section} {unmarked}"


def _file_text(path: str, text: str) -> str:
    """Returns the Markdown that shows a file in the result. A long one is only named."""
    suffix = PurePath(path).suffix[1:]
    if path.endswith(".vl.json"):
        return chart_line("", path)
    if len(text) > LONGEST_FILE_SHOWN:
        return f"**{literal(path)}** is among the files."
    body = text.strip() if suffix == "md" else fenced(text, "python" if suffix == "py" else suffix)
    return f"**{literal(path)}**\n\n{body}"


def _source_list(citations: list[Citation], shown: str) -> str:
    """Returns the numbered sources, each with its query or quote, unless the text `shown` has that quote."""
    lines, last_query = [SOURCES], ""
    for number, citation in enumerate(citations, 1):
        line = literal(", ".join(filter(None, [citation.file, citation.where])))
        quote = literal(citation.quote)
        is_quoted = f"“{quote}”" in shown
        is_the_answer = f"\n{quote} [{number}]" in f"\n{shown}"
        if citation.query and citation.query == last_query:
            line += ": the same query"
        elif citation.query:
            query = " ".join(citation.query.replace("`", '"').split())
            line += f": `{query}`"
        elif not (is_quoted or is_the_answer):
            line += f": “{quote}”"
        lines.append(f"{number}. {line}")
        last_query = citation.query
    return "\n".join(lines)
