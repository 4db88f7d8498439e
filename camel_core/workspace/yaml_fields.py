"""The fields of a YAML file that a person wrote. What YAML would drop in silence is refused instead."""

import re
from collections.abc import Collection
from typing import Any

import yaml

from camel_core.errors import InputError
from camel_core.text import as_keyword, shorten

# With every alias written out. A few hundred bytes of nested ones can stand for gigabytes.
MAX_CHARACTERS = 500_000
# By words in the parser's error.
_ADVICE = {
    "'\\t'": "Indent with spaces, not tabs.",
    "mapping values": "Put quotes around text that holds a colon, and line the fields up.",
    "escape": "Put single quotes around text that holds a backslash.",
    "quoted scalar": "Close the quotation mark.",
}


def read_yaml(text: str, name: str, prose: Collection[str] = ()) -> Any:
    """Parses YAML with every value as text, so that "No" or "2024" stays a name. A blank field is left out.

    The fields in `prose` hold sentences, in which a # is more likely a sign than a comment.
    """
    if re.search(r"(?m)^[ -]*(\w+:)?\xa0", text):  # as pasted from a web page
        text = text.replace("\xa0", " ")
    reader = _Reader(text, name, prose)
    try:
        values = [reader.value(node, "", 0) for node in yaml.compose_all(text, Loader=yaml.BaseLoader)]
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f"{name} is not valid YAML{where}. {_advice_on(error)}") from None
    documents = [value for value in values if value]
    if len(documents) > 1:
        raise InputError(f"{name} holds several documents, parted by ---. Give each a file of its own.")
    return documents[0] if documents else None


def _advice_on(error: Exception) -> str:
    cause = f"{getattr(error, 'context', '')} {getattr(error, 'problem', '')}"
    for words, advice in _ADVICE.items():
        if words in cause:
            return advice
    return "Line up the dashes and fields, and quote text that starts with a brace or another sign."


class _Reader:
    """Converts YAML's nodes to texts, lists and dicts, within a limit on their size."""

    def __init__(self, text: str, name: str, prose: Collection[str]) -> None:
        self.text, self.name, self.prose_fields = text, name, prose
        self.characters_left = MAX_CHARACTERS

    def value(self, node: yaml.Node, field: str, indent: int) -> Any:
        """Converts a node. It belongs to `field`, whose name starts in the column `indent`."""
        overhead = 11 if isinstance(node, yaml.CollectionNode) else 1  # so that empty nodes count too
        self.characters_left -= len(node.value) + overhead
        if self.characters_left < 0:
            raise InputError(
                f"{self.name} grows past {MAX_CHARACTERS:,} characters when its aliases (*name) are "
                "written out. Use fewer of them."
            )
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style else self._unquoted(node, field, indent)
        if field in self.prose_fields:
            raise self._fault(
                node, f"the {field} is read as a list or as fields. Put quotes around its text."
            )
        if isinstance(node, yaml.SequenceNode):
            entries = [self.value(entry, field, indent) for entry in node.value]
            return [entry for entry in entries if entry is not None]
        fields: dict[str, Any] = {}
        for key, inner in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._fault(key, "text starts with a brace or a bracket. Put quotes around it.")
            self.characters_left -= len(key.value)
            field = as_keyword(key.value)
            if field in fields:
                raise self._fault(
                    key,
                    f"{shorten(key.value, 40)!r} is given twice. "
                    "Put a dash before it if it starts a new entry, or remove one.",
                )
            fields[field] = self.value(inner, field, key.start_mark.column)
        return {field: value for field, value in fields.items() if value is not None}

    def _unquoted(self, node: yaml.ScalarNode, field: str, indent: int) -> str | None:
        """Returns an unquoted value, or None if it is blank. Raises InputError if a # has cut it short."""
        # An intended comment has a space after its #, and after prose also two or more before it.
        stray_hash = rf" #|[ \t]+#\S|\n {{{indent + 1},}}#\S" if field in self.prose_fields else r"[ \t]+#\S"
        is_cut_short = re.compile(stray_hash).match(self.text, pos=node.end_mark.index)
        if (node.value or field in self.prose_fields) and is_cut_short:
            raise self._fault(
                node,
                f"# starts a comment, which cuts the {shorten(field, 40) or 'text'} short. "
                "Put quotes around the text, or move the comment to a line of its own.",
            )
        return None if node.value in ("", "~", "null") else str(node.value)

    def _fault(self, node: yaml.Node, what: str) -> InputError:
        return InputError(f"In {self.name}, line {node.start_mark.line + 1}: {what}")
