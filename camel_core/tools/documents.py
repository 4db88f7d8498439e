"""Searches the person's documents, offline, and quotes what it finds."""

from collections.abc import Iterable, Sequence
from typing import Any

from camel_core.log.attachments import Attachment
from camel_core.tools.tool import Output, Tool, ToolContext, arguments_of
from camel_core.workspace.search import Passage, Texts, index_of


def search_tool(files: Sequence[Attachment], count: int = 4, texts: Texts = ()) -> Tool:
    """`texts` have been read already."""

    def search(arguments: dict[str, Any], _: ToolContext) -> Output:
        quotes = quoted(index_of(files, texts).search(arguments["query"], count))
        return Output("\n\n".join(quotes) or "No passage is about this.", details={"quotes": quotes})

    description = "Search the user's documents for passages with these words."
    return Tool("documents", description, arguments_of(query={"type": "string"}), search, repeatable=True)


def quoted(passages: Iterable[Passage]) -> list[str]:
    return [f"“{' '.join(passage.text.split())}” ({passage.place})" for passage in passages]
