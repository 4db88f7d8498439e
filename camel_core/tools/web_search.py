"""Searches the web, through langchain-community's DuckDuckGo tool."""

import warnings
from importlib.util import find_spec
from typing import Any

from camel_core.tools.tool import Tool, ToolContext, ToolFailure, arguments_of


def _search(arguments: dict[str, Any], _: ToolContext) -> str:
    """Returns the first three results for the query, each as a snippet with its link."""
    if not (find_spec("langchain_community") and find_spec("ddgs")):
        raise ToolFailure("Web search is not installed. Run pip install langchain-community ddgs.")
    with warnings.catch_warnings(action="ignore"):  # the package warns that it is sunset
        from langchain_community.tools.ddg_search.tool import DuckDuckGoSearchResults

    results = DuckDuckGoSearchResults(output_format="list", num_results=3).invoke(arguments["query"])
    if not results:
        raise ToolFailure("The search found nothing.")
    return "\n\n".join(f"“{result['snippet']}” ({result['link']})" for result in results)


TOOL = Tool(
    "web_search",
    "Search the web for facts.",
    arguments_of(query={"type": "string", "minLength": 1, "maxLength": 400}),
    _search,
    repeatable=True,
)
