"""Which file a code block is, by its first line, an opening comment or the line above it."""

import re
from functools import cache

from camel_core.text import has_words

PYTHON = {"python", "py", "python3", "py3", "python2", "ipython", "pycon"}
_PLAIN = {"", "text", "txt", "plain", "plaintext"}
_PRINTED = {"output", "console", "terminal", "stdout", "log"}
# Extensions of files that are no language, or that models often fence as none.
_TEXT = {"txt", "csv", "tsv", "md", "json", "jsonl", "yaml", "yml", "toml", "ini", "cfg", "env", "gitignore"}
_LONGEST_LINE = 500
# An unsafe path such as ../x.py is matched whole, so that it is refused and not trimmed to a safe one.
_NAME = re.compile(
    r"(?<![\w~./\\-])"
    r"(?:(?:[A-Za-z]:(?=[\\/]))?[\w~./\\-]*\.[A-Za-z]\w{0,11}"  # src/app.py, C:\app.py
    r"|(?:[\w./-]*/)?(?:Dockerfile|Makefile|LICENSE|Procfile)"
    r"|(?:\.\.|~)?/[\w./-]+)"  # /etc/hosts
    r"(?![\w/\\(-]|\.\w)"
)
# Node.js, an address, e.g. and /route.
_NO_FILE = re.compile(r"[A-Z][a-z]+\.js|//.*|\w\.\w|/\w+")
# title="my notes.txt" or filename=notes.txt
_TITLE = re.compile(r"""\b(?:title|file(?:name)?|name|path)=(?:"([^"]+)"|'([^']+)'|([^\s}]+))""")
# What stands before the name in "python app.py" and "python:app.py". "C:\" is a drive.
_LANGUAGE = re.compile(r"^[\w+#]+(?: +|:(?![\\/])|(?<=\w\w):)")
_COMMENT = re.compile(r"(?:#|//|--|;++|%++|/\*|<!--)(.*?)(?:\*/|-->)?")
# A line that is only a name in quotes, which may then have spaces: `my notes.txt`:
_QUOTED_NAME = re.compile(
    r"[#*\s]*+(?:file\W{1,6})?[`\"](?!python|node |bash |sh |cat )([^`\"]+)[`\"][*:\s]*", re.I
)
# All that a label may have before its name: "### 2. ", "**File:** ", "Updated ", "## Server (".
_LABEL = re.compile(
    r"#+ [\w .]+[:(]\W*"
    r"|[\W\d_]*+(?:(?:file ?(?:name|path)?|path|solution|step|updated|revised)[\W\d]*+)*",
    re.I,
)
# The set phrases that hand over a whole file: "Save this as", "Here is the updated", "Create a file named".
# Any other sentence may bring in an excerpt or some output, which must not replace the file.
_INTRODUCES_A_FILE = re.compile(
    r"\b(?:save\b[\w ]{0,30} (?:as|to|in)|create|(?:here|below|this)(?:['’]s| is))"
    r"(?: (?:the|an?|your|new|updated|revised|fixed|corrected|complete|full|final|file|script|module"
    r"|named|called|code for|contents? of|version of))*:? [*`\"']*$",
    re.I,
)


def file_of(info: str, language: str, text: str, before: str, is_python: bool) -> str:
    """Returns the path of the file that a block is, or "" if nothing names it as one.

    `info` is the rest of the fence's first line, and `before` is the paragraph above the block.
    """
    if path := _name_in_info(info[:_LONGEST_LINE]):
        return path.removeprefix("./")
    line_above = before.rpartition("\n")[2][-_LONGEST_LINE:]
    for path in (name_in_comment(text), _name_in_line(line_above)):
        if path and _block_can_be_file(path, language, text, is_python):
            return path.removeprefix("./")
    return ""


def _name_in_info(info: str) -> str:
    """Returns the file's name that the first line of a fence gives, or ""."""
    if title := _TITLE.search(info):
        name = title[1] or title[2] or title[3]
        return name if _NAME.search(name) else ""
    rest = _LANGUAGE.sub("", info.strip())
    names: list[str] = _NAME.findall(rest)
    if len(names) != 1:
        return ""
    # One bare word is the name as it stands, so that a bad name is refused and not trimmed.
    is_one_bare_word = set(rest).isdisjoint(" \t([{\"'`#")
    return rest if is_one_bare_word else names[0]


def name_in_comment(text: str) -> str:
    """Returns the file's name that a block's opening comment gives, as in "# File: app.py", or ""."""
    text = text.lstrip()
    if text.startswith("#!"):
        text = text.partition("\n")[2]
    comment = _COMMENT.fullmatch(text.partition("\n")[0][:_LONGEST_LINE].rstrip())
    name = _NAME.search(comment[1]) if comment else None
    if not (name and _is_a_file(name[0])):
        return ""
    lead = name.string[: name.start()]
    return name[0] if _LABEL.fullmatch(lead) or _INTRODUCES_A_FILE.search(lead) else ""


def _name_in_line(line: str) -> str:
    """Returns the file's name in a line that is a label or a phrase such as "Save this as", or ""."""
    quoted = _QUOTED_NAME.fullmatch(line)
    if quoted and _is_a_file(quoted[1]):
        return quoted[1]
    for name in _NAME.finditer(line):
        lead, rest = line[: name.start()], line[name.end() :]
        is_label = bool(_LABEL.fullmatch(lead))
        if is_label and not has_words(rest):
            return name[0]
        # "app.py (the server)" is still a label, and "app.py prints this" is a sentence.
        starts_a_sentence = rest.lstrip("*`\"' ")[:1].isalpha()
        if _is_a_file(name[0]) and (_INTRODUCES_A_FILE.search(lead) or (is_label and not starts_a_sentence)):
            return name[0]
    return ""


def _extension(path: str) -> str:
    """Returns the extension in lower case, or the whole name of a file such as Makefile."""
    return path.lower().rpartition("/")[2].rpartition(".")[2]


def _is_a_file(name: str) -> bool:
    """Whether a name has a known extension, unlike os.path, example.com or Node.js."""
    is_known = _extension(name) in _TEXT or _extension(name) in _extensions()[""]
    return is_known and not _NO_FILE.fullmatch(name)


def _block_can_be_file(path: str, language: str, text: str, is_python: bool) -> bool:
    """Whether a block can be that file: it is in the file's language, and does not import or run it."""
    extension = _extension(path)
    if extension == "py":
        is_empty_module = language in _PLAIN and not text.strip()
        return (is_python or is_empty_module) and not _imports(text, path)
    if language in _PRINTED | PYTHON or _is_a_command(text, path):
        return False
    if language in _PLAIN or language not in _extensions() or extension not in _extensions()[""]:
        return True
    return extension == language or extension in _extensions()[language]


def _imports(code: str, path: str) -> bool:
    """Whether the code imports the module at this path."""
    folder, _, name = path.removesuffix(".py").rpartition("/")
    statements = (line.split() for line in code.splitlines() if line.startswith(("from ", "import ")))
    modules = {words[1].rstrip(",;") for words in statements if len(words) > 1}
    # A module in a package may import the library of its own name.
    return (name in modules and not folder) or any(module.endswith(f".{name}") for module in modules)


def _is_a_command(text: str, path: str) -> bool:
    """Whether a block opens at a shell's prompt, or with a command such as "./run.sh" or "sh run.sh"."""
    name = path.rpartition("/")[2]
    first, second, *_ = [*text.split(maxsplit=2), "", ""]
    if first.startswith("./"):
        return first.endswith(name)
    return first == "$" or (first.isalnum() and second.endswith(name))


@cache
def _extensions() -> dict[str, set[str]]:
    """Returns the file extensions of each language by its names, and under "" those of them all."""
    from pygments.lexers import get_all_lexers

    found: dict[str, set[str]] = {}
    for _, names, patterns, _ in get_all_lexers(plugins=False):
        for name in ("", *names):
            found.setdefault(name, set()).update(map(_extension, patterns))
    for name in ("js", "javascript", "ts", "typescript"):
        found[name] |= {"jsx", "tsx"}
    return found
