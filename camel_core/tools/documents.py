"""Searches the person's documents, offline, and quotes what it finds."""

import re
import warnings
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any

from camel_core.errors import InputError
from camel_core.tools.tool import Output, Tool, ToolContext, arguments_of
from camel_core.workspace.documents import passages


def _terms(text: str) -> list[str]:
    return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.casefold())


@lru_cache(maxsize=4)
def documents_tool(documents: tuple[tuple[str, str], ...]) -> Tool:
    """Takes each name and text. Cached, so that its index lasts from turn to turn."""
    if not (find_spec("langchain_community") and find_spec("rank_bm25")):
        raise InputError(
            "Searching documents needs two more packages. Run pip install langchain-community rank-bm25."
        )

    @cache
    def retriever() -> Any:
        with warnings.catch_warnings(action="ignore"):  # the package warns that it is sunset
            from langchain_community.retrievers.bm25 import BM25Retriever

        found = [(passage, {"name": name}) for name, text in documents for passage in passages(text)]
        return BM25Retriever.from_texts(
            [text for text, _ in found], [origin for _, origin in found], preprocess_func=_terms, k=20
        )

    def search(arguments: dict[str, Any], _: ToolContext) -> Output:
        # BM25 ranks every passage, also those with no word in common, and has little to go on in
        # a short text.
        wanted = {
            term
            for term in _terms(arguments["query"])
            if len(term) > 3 or not term.isalpha() or not term.isascii()
        }
        ranked = [
            (len(wanted & set(_terms(hit.page_content))), hit)
            for hit in retriever().invoke(arguments["query"])
        ]
        hits = [hit for shared, hit in sorted(ranked, key=lambda pair: -pair[0]) if shared][:2]
        quotes = [f"“{hit.page_content}” ({hit.metadata['name']})" for hit in hits]
        return Output("\n\n".join(quotes) or "No passage is about this.", details={"quotes": quotes})

    return Tool(
        "documents",
        "Search the user's documents.",
        arguments_of(query={"type": "string"}),
        search,
        repeatable=True,
    )
