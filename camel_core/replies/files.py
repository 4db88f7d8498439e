"""The files that a reply makes: its code blocks that are named."""

from camel_core.replies.blocks import Block, blocks_in
from camel_core.replies.code import whole_modules
from camel_core.replies.file_names import name_in_comment
from camel_core.workspace.paths import name_problem

_WITHOUT_COMMENTS = (".json", ".jsonl", ".csv", ".tsv", ".txt", ".md")


def named_files(reply: str) -> dict[str, str]:
    """Returns each file's text by its path, without those whose names the workspace refuses."""
    return {path: text for path, text in offered_files(reply).items() if not name_problem(path)}


def offered_files(reply: str) -> dict[str, str]:
    """Returns each named block's text by its path. A later block replaces a file, or adds to a module."""
    modules, files = whole_modules(reply), {}
    for block in blocks_in(reply):
        is_python_code = block.path.endswith(".py") and block.text.strip()
        if block.path in modules:
            files[block.path] = modules[block.path]
        elif block.path and not is_python_code:
            files[block.path] = _text(block)
    return files


def _text(block: Block) -> str:
    """Returns a block's text, without the comment that names it if the file's format has no comments."""
    is_labelled = name_in_comment(block.text).removeprefix("./") == block.path
    if is_labelled and block.path.lower().endswith(_WITHOUT_COMMENTS):
        return block.text.lstrip().partition("\n")[2].lstrip("\n")
    return block.text
