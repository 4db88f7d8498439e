"""Searches the person's documents, offline, and quotes what it finds."""

from collections.abc import Sequence
from typing import Any

from camel_core.log.attachments import Attachment
from camel_core.tools.tool import Output, Tool, ToolContext, arguments_of
from camel_core.workspace.search import Texts, format_passages, index_of


def search_tool(files: Sequence[Attachment], count: int = 4, texts: Texts = ()) -> Tool:
    """Makes the tool that finds `count` passages in the files, and in `texts` that are read already."""

    def search(arguments: dict[str, Any], _: ToolContext) -> Output:
        passages = index_of(files, texts).search(arguments["query"], count)
        quotes = [f"From {passage.place}: {' '.join(passage.text.split())}" for passage in passages]
        return Output(
            format_passages(passages, with_labels=True) or "No passage is about this.",
            details={"quotes": quotes},
        )

    description = "Search the user's documents for passages with these words."
    return Tool("documents", description, arguments_of(query={"type": "string"}), search, repeatable=True)
