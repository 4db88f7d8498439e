"""Searches the person's documents, offline, and quotes what it finds."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from typing import Any

from camel_core.errors import InputError
from camel_core.record.fields import MAX_DOCUMENT_CHARACTERS
from camel_core.text import decode, well_formed
from camel_core.tools.tool import Output, Surroundings, Tool, arguments_of

MAX_FILE_BYTES = 10_000_000
PASSAGE_CHARACTERS = 400


def read_document(data: bytes, name: str) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB. Give only the part that matters."
        )
    text = _pdf_text(data, name) if data.startswith(b"%PDF") else decode(data, name)
    if not text.strip():
        raise InputError(f"{name} holds no text. If it is a scan, run text recognition on it first.")
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(
            f"{name} has more than {MAX_DOCUMENT_CHARACTERS:,} characters. Give only the part that matters."
        )
    return text


def _pdf_text(data: bytes, name: str) -> str:
    from pypdf import PdfReader

    try:
        return well_formed("\n\n".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages))
    except Exception as error:  # a damaged PDF can raise nearly anything
        raise InputError(
            f"{name} is a PDF that cannot be read. Remove its password, or save it as text."
        ) from error


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n", text) if part.strip()]


def _passages(text: str) -> Iterator[str]:
    for paragraph in re.split(r"\n\s*\n", text):
        passage = ""
        for sentence in sentences(" ".join(paragraph.split())):
            for at in range(0, len(sentence), PASSAGE_CHARACTERS * 2):
                if passage and len(passage) + len(sentence) > PASSAGE_CHARACTERS:
                    yield passage
                    passage = ""
                passage = f"{passage} {sentence[at : at + PASSAGE_CHARACTERS * 2]}".strip()
        if passage:
            yield passage


def _terms(text: str) -> list[str]:
    return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.casefold())


def documents_tool(documents: Mapping[str, str]) -> Tool:
    if not (find_spec("langchain_community") and find_spec("rank_bm25")):
        raise InputError(
            "Searching documents needs two more packages. Run pip install langchain-community rank-bm25."
        )

    @cache
    def retriever() -> Any:
        with warnings.catch_warnings(action="ignore"):  # the package warns that it is sunset
            from langchain_community.retrievers.bm25 import BM25Retriever

        found = [(passage, {"name": name}) for name, text in documents.items() for passage in _passages(text)]
        return BM25Retriever.from_texts(
            [text for text, _ in found], [origin for _, origin in found], preprocess_func=_terms, k=20
        )

    def search(arguments: dict[str, Any], _: Surroundings) -> Output:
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
