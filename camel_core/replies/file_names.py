"""Which file a code block is, by its first line, an opening comment or the line above it."""

import re
from collections.abc import Container
from functools import cache

PYTHON = {"python", "py", "python3", "py3", "python2", "ipython", "pycon"}
_PLAIN = {"", "text", "txt", "plain", "plaintext"}
_PRINTED = {"output", "console", "terminal", "stdout", "log"}
# Extensions of files that are no language, or that models often fence as none.
_TEXT = {"txt", "csv", "tsv", "md", "json", "jsonl", "yaml", "yml", "toml", "ini", "cfg", "env", "gitignore"}
_NO_EXTENSION = r"(?:[\w./-]*/)?(?:Dockerfile|Makefile|LICENSE|Procfile)"
# It takes in the whole of a name that leads elsewhere, so that this is refused and not cut down to size.
_NAME = rf"(?:[A-Za-z]:(?=[\\/]))?[\w~./\\-]*\.[A-Za-z]\w{{0,11}}|{_NO_EXTENSION}|(?:\.\.|~)?/[\w./-]+"
_NAMES = re.compile(rf"(?<![\w~./\\-])({_NAME})(?![\w/\\(-]|\.\w)")
_LEAD = r"(?i:(?:file ?(?:name|path)?|path)(?: \d+)?\W{0,3}[:=]|file |save (?:this )?as |updated |revised )"
_MARKS = r"[*`\"' ]*+"
_LABEL = re.compile(
    rf"[-#*=>\s]*+(?:\d+[.)] )?{_MARKS}{_LEAD}?{_MARKS}(?P<name>{_NAME})(?P<rest>[*`\"':\s].*)?"
)
_SPACED = re.compile(r"(?i)[#*\s]*+(?:file\W{1,6})?[`\"](?!python|node |bash |sh |cat )([^`\"]+)[`\"][*:\s]*")
_COMMENT = re.compile(r"(?:#|//|--|;++|%++|/\*|<!--)(.*?)(?:\*/|-->)?")
_TITLE = re.compile(r"""\b(?:title|file(?:name)?|name|path)=(?:"([^"]+)"|'([^']+)'|([^\s}]+))""")
_QUOTED = re.compile(r"(?i)\b(looks? like|you (will|should) (see|get)|excerpt|first \w* ?(rows|lines))\b")
_OUTPUT = re.compile(r"(?i)\b(outputs?|prints?|printed|results? (of|from)|shows?)\b")
_USED = re.compile(r"(?i)\b(run(ning)?|execute|usage|us(e|ing)|import|call|tests? (for|of))( the)?\W*$")
_ADDED = re.compile(r"(?i)\b(add|append|insert)\b[^.]*\b(to|into)( the| your)?( file| end of)?\W*$")


def file_of(
    info: str, language: str, text: str, before: str, is_python: bool, modules: Container[str] = ()
) -> str:
    """Empty where the block is not a file, but perhaps a command, some output or a use of one.

    `modules` are the Python files that the reply has begun.
    """
    if not (path := _in_info(info[:500])):
        line = before.rpartition("\n")[2][-500:]
        named = filter(None, [in_comment(text), _in_line(line, language, is_python, modules)])
        path = next((path for path in named if _can_be(path, language, text, is_python)), "")
    return path.removeprefix("./")


def _in_info(info: str) -> str:
    if title := _TITLE.search(info):
        name = "".join(filter(None, title.groups()))
        return name if _NAMES.search(name) else ""
    # After the language, the rest is the name as it stands: python:app.py, or python app.py.
    rest = re.sub(r"^[\w+#]+(:(?![\\/])| +|:(?<=\w\w:))", "", info.strip())
    names = _NAMES.findall(rest)
    return "" if len(names) != 1 else rest if re.fullmatch(r"[^\s(\[{\"'`#]+", rest) else names[0]


def in_comment(text: str) -> str:
    opening = re.sub(r"\A#!.*\n", "", text.lstrip()).partition("\n")[0][:500]
    label = (comment := _COMMENT.fullmatch(opening.rstrip())) and _LABEL.fullmatch(comment[1])
    return label["name"] if label and _is_a_file(label["name"]) else ""


def _in_line(line: str, language: str, is_python: bool, modules: Container[str]) -> str:
    if (spaced := _SPACED.fullmatch(line)) and _is_a_file(spaced[1]):
        return spaced[1]
    label = _LABEL.fullmatch(line)
    if label and not re.search(r"\w", label["rest"] or ""):
        return label["name"]
    found = [one for one in _NAMES.finditer(line) if _is_a_file(one[1])]
    # "main.py, which reads sales.csv" names one Python file.
    found = [one for one in found if is_python and one[1].endswith(".py")] or found
    if len({one[1] for one in found}) != 1 or _USED.search(lead := line[: found[0].start()]):
        return ""
    # A few lines to add are not the whole file, and must not replace it.
    if _ADDED.search(lead) and found[0][1] not in modules:
        return ""
    words, may_be_output = _NAMES.sub("", line), language in _PLAIN | {"csv", "json"}
    is_only_shown = _QUOTED.search(words) or (may_be_output and _OUTPUT.search(words))
    return "" if is_only_shown and not is_python else found[0][1]


def _extension(path: str) -> str:
    return re.split(r"[./]", path.lower())[-1]


def _is_a_file(name: str) -> bool:
    """Unlike os.path, example.com, Node.js or an address."""
    is_known = _extension(name) in _TEXT or _extension(name) in _extensions()[""]
    return is_known and not re.fullmatch(r"[A-Z][a-z]+\.js|//.*|\w\.\w|/\w+", name)


def _can_be(path: str, language: str, text: str, is_python: bool) -> bool:
    extension, base = _extension(path), path.rpartition("/")[2]
    if extension == "py":
        imports_it = re.search(rf"(?m)^(from|import) ([\w.]+\.)?{re.escape(base[:-3])}\b(?!\.)", text)
        # A module in a package may import the library of its own name.
        is_a_use = imports_it and (path == base or imports_it[2])
        return not is_a_use and (is_python or (language in _PLAIN and not text.strip()))
    if language in _PRINTED | PYTHON or re.match(rf"\s*(\$ |(\w+ |\./)\S*{re.escape(base)}\s)", text):
        return False
    # A language that we know must be the file's own.
    own = _extensions().get(language, {extension})
    return language in _PLAIN or extension in own | {language} or extension not in _extensions()[""]


@cache
def _extensions() -> dict[str, set[str]]:
    """Of each language by its names, and under "" of them all."""
    from pygments.lexers import get_all_lexers

    found: dict[str, set[str]] = {}
    for _, names, patterns, _ in get_all_lexers(plugins=False):
        for name in ("", *names):
            found.setdefault(name, set()).update(map(_extension, patterns))
    for name in ("js", "javascript", "ts", "typescript"):
        found[name] |= {"jsx", "tsx"}
    return found
