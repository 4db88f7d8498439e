"""Which blocks of a reply are files, and which names a file may have."""

import pytest

from camel_core.log.attachments import Attachment
from camel_core.replies.code import extract_program
from camel_core.replies.files import named_files, offered_files
from camel_core.workspace import paths

CODE = "def f():\n    return 1\n"


def block(info, text):
    return f"```{info}\n{text}```\n"


@pytest.mark.parametrize(
    ("above", "info", "text", "path"),
    [
        ("", "python src/app.py", CODE, "src/app.py"),
        ("", "python:app.py", CODE, "app.py"),
        ("", "app.py", CODE, "app.py"),
        ("", "python ./app.py", CODE, "app.py"),
        ("", "python # app.py", CODE, "app.py"),
        ("", "c:main.c", "int x;\n", "main.c"),
        ("", 'js title="web/my app.js"', "f()\n", "web/my app.js"),
        ("", "text filename=notes.txt", "Oak\n", "notes.txt"),
        ("", "dockerfile Dockerfile", "FROM x\n", "Dockerfile"),
        ("", "python pkg/__init__.py", "", "pkg/__init__.py"),
        ("**index.html**", "html", "<p>\n", "index.html"),
        ("### 2. `data/rates.csv`", "", "a,b\n", "data/rates.csv"),
        ("`my notes.txt`:", "", "Oak\n", "my notes.txt"),
        ("**File:** `résumé.md`", "markdown", "# Me\n", "résumé.md"),
        ("File: .gitignore", "", "*.pyc\n", ".gitignore"),
        ("### Step 2: Create `app.py`", "python", CODE, "app.py"),
        ("## Server (app.py)", "python", CODE, "app.py"),
        ("`app.py` (the server):", "python", CODE, "app.py"),
        ("Here's the updated `calc.py`:", "python", CODE, "calc.py"),
        ("Makefile:", "make", "all:\n\techo\n", "Makefile"),
        ("Solution: Here is style.css, e.g. for Node.js.", "css", "p {}\n", "style.css"),
        ("Save this as deploy.sh and run it:", "bash", "#!/bin/sh\necho 1\n", "deploy.sh"),
        ("Here is report.py, which reads sales.csv and prints wrong rows:", "python", CODE, "report.py"),
        ("Here is README.md, which shows how:", "markdown", "# Use\n", "README.md"),
        ("", "python", f"# Updated calc.py\n{CODE}", "calc.py"),
        ("", "js", "// app.js\nf()\n", "app.js"),
        ("", "html", "<!-- File: index.html -->\n<p>\n", "index.html"),
        ("", "sql", "-- schema.sql: the tables\nSELECT 1;\n", "schema.sql"),
        ("", "python", f"#!/usr/bin/env python\n# tool.py\n{CODE}", "tool.py"),
        ("Tests for calc.py:", "python", f"# test_calc.py\n{CODE}", "test_calc.py"),
    ],
)
def test_a_named_block_is_a_file(above, info, text, path):
    assert named_files(f"{above}\n{block(info, text)}") == {path: text}


@pytest.mark.parametrize(
    ("above", "info", "text"),
    [
        ("Run main.py:", "bash", "python main.py\n"),
        ("Run deploy.sh:", "bash", "./deploy.sh\n"),
        ("Then start deploy.sh like this:", "bash", "sh deploy.sh now\n"),
        ("### main.py", "", "python main.py\n"),
        ("Output of main.py:", "", "42\n"),
        ("main.py gives:", "text", "Total: 3\n"),
        ("sales.csv looks like this:", "csv", "a,b\n"),
        ("Install what is in requirements.txt:", "bash", "pip install -r requirements.txt\n"),
        ("This reads data.json:", "python", CODE),
        ("Try calc.py:", "python", "from calc import add\nprint(add(1, 2))\n"),
        ("Add this to calc.py:", "python", CODE),
        ("Füge das in calc.py ein:", "python", CODE),
        ("Here is the bug in calc.py:", "python", CODE),
        ("The top of style.css:", "css", "p {}\n"),
        ("The bug is in calc.py:", "python", CODE),
        ("Change that line of calc.py:", "python", "return a + b\n"),
        ("", "python", f"# Tests for calc.py\n{CODE}"),
        ("See example.com, or use os.path:", "", "x\n"),
        ("Either a.css or b.css:", "css", "p {}\n"),
    ],
)
def test_other_blocks_are_not(above, info, text):
    assert offered_files(f"{above}\n{block(info, text)}") == {}


def test_a_second_block_replaces_a_module_only_if_it_has_all_its_names():
    first, again = f"import os\n{CODE}", CODE.replace("1", "2")
    whole = f"import os\n{again}"
    assert named_files(block("a.py", first) + block("a.py", whole)) == {"a.py": whole}
    assert named_files(block("a.py", first) + block("a.py", again)) == {"a.py": f"{first}\n{again}"}


def test_a_comment_that_the_format_lacks_is_only_the_name():
    assert named_files(block("json", "// config.json\n{}\n")) == {"config.json": "{}\n"}


@pytest.mark.parametrize("inner", ["bash", "python", ""])
@pytest.mark.parametrize("outer", ["```", "````", "~~~"])
def test_a_readme_keeps_its_own_blocks(outer, inner):
    readme = f"# Tool\n\nUse it:\n\n{block(inner, 'go(1)' + chr(10))}\nThat is all.\n"
    reply = f"**README.md**\n{outer}markdown\n{readme}{outer}\n\nmain.py\n{block('python', CODE)}"
    assert named_files(reply) == {"README.md": readme, "main.py": CODE}
    assert extract_program(reply) == CODE


def test_a_plain_readme_ends_at_its_fence():
    reply = f"README.md\n```md\n# Tool\n\n```\nnotes.txt\n{block('', 'Oak' + chr(10))}"
    assert named_files(reply) == {"README.md": "# Tool\n\n", "notes.txt": "Oak\n"}


@pytest.mark.parametrize(
    "name", ["../up.py", "/srv/app.py", "a/../../b.py", "C:\\x\\y.py", "..\\y.py", "~/y.py", "nul.py"]
)
@pytest.mark.parametrize(
    "form", ["```python {}\n", "**{}**\n```python\n", "Save it as `{}`:\n```python\n", "```python\n# {}\n"]
)
def test_a_bad_name_is_not_trimmed_into_a_good_one(name, form):
    reply = f"{form.format(name)}{CODE}```"
    assert (list(offered_files(reply)), named_files(reply)) == ([name], {})


@pytest.mark.parametrize(
    "path",
    [
        *("", ".", "a/", "a//b", "a/./b", "a.", "a /b", "a\\b", "c:a", "a:b", "a*", "COM1.txt", "x/aux"),
        *("a\0", "a\n", "a\u202eb", "\ud800", ".git/config", "é" * 101, "a/" * 8 + "b"),
        *("Src/b.py", "src/A.py", "src", "src/a.py/b", "sales.csv", "Sales.csv"),
    ],
    ids=ascii,
)
def test_refused_names(path):
    assert "was not kept" in paths.refusal(path, "", {"src/a.py": ""}, [Attachment.of("in/sales.csv", b"a")])


def test_limits_on_size_and_number():
    full = {f"{number}.txt": "" for number in range(paths.MAX_COUNT)}
    assert "at most 200" in paths.refusal("more.txt", "", full)
    assert not paths.refusal("0.txt", "x" * paths.MAX_FILE_BYTES, full)
    assert "10 MB" in paths.refusal("0.txt", "é" * paths.MAX_FILE_BYTES, {})
    assert "20 MB" in paths.refusal("f", "x", dict.fromkeys("abcde", "x" * paths.MAX_FILE_BYTES))


def test_every_attachment_has_a_name_of_its_own():
    given = [Attachment.of(name, b"") for name in ("a/x.csv", "b\\X.csv", "10:30.txt", "..", "aux.md")]
    assert list(paths.files_by_path(given)) == ["x.csv", "_X.csv", "_10_30.txt", "_._", "_aux.md"]
