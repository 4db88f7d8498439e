"""Imports the files under test, once each, with their checks marked."""

import ast
import importlib
import importlib.util
import linecache
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from _pytest.assertion.rewrite import rewrite_asserts
from sandbox_annotations import evaluate_annotations
from sandbox_checks import WATCH, Marker, main_blocks
from sandbox_prints import SHOW, watch_prints
from sandbox_tally import Tally


class Source:
    """One file of the suite, written to disk and compiled with its checks and prints watched."""

    def __init__(self, path: str, text: str, is_persons: bool, eager: bool) -> None:
        self.path, self.file = path, Path(path).absolute()
        self.name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        if self.name.startswith("src.") and not Path("src/__init__.py").exists():
            self.name = self.name.removeprefix("src.")
        self.is_persons = is_persons
        self.module: ModuleType | None = None
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text(text, "utf-8")
        linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
        self.tree = ast.parse(text, path)
        self.defined = _top_level_names(self.tree)
        self.imported = {alias.name for node in _imports(self.tree) for alias in node.names}
        marker = Marker(path, only_tests=is_persons or self.file.name.startswith("test_"))
        self._marked = ast.parse(text, path)
        marker.visit(self._marked)
        watch_prints(path, text, marker.prints, marker.checks)
        if eager:
            evaluate_annotations(self._marked)
        self.has_checks, self.sites = bool(marker.checks), marker.sites
        self.functions = marker.functions_under_test(self.tree)
        rewrite_asserts(self._marked, text.encode(), path)

    def run(self, module: ModuleType) -> None:
        self.module = module
        self._execute(self._marked.body)

    def run_as_script(self) -> None:
        """Runs the file's `if __name__ == "__main__"` blocks, after it has been imported."""
        assert self.module
        self.module.__name__ = "__main__"
        try:
            self._execute(main_blocks(self._marked))
        finally:
            self.module.__name__ = self.name

    def _execute(self, body: list[ast.stmt]) -> None:
        """Runs statements in the file's module. Only an exit with status 0 at the last one is ignored."""
        assert self.module
        sys.modules["__main__"], sys.argv = self.module, [self.path]
        try:
            exec(compile(ast.Module(body, []), self.path, "exec", dont_inherit=True), vars(self.module))
        except SystemExit as request:
            frames = request.__traceback__
            module_frame = frames and frames.tb_next
            last_line = max(node.lineno for node in ast.walk(body[-1]) if isinstance(node, ast.stmt))
            if request.code or not module_frame or module_frame.tb_lineno < last_line:
                raise


class Modules(MetaPathFinder, Loader):
    """An import hook that loads the suite's files, with their checks watched.

    `program` is the code under test, without test files, whose names could hide the code's.
    The files at the paths in `borrowers` can use the program's names without importing them.
    """

    def __init__(
        self, sources: list[Source], program: list[Source], borrowers: set[str], tally: Tally
    ) -> None:
        self._by_name = {source.name: source for source in sources}
        self._program, self._borrowers = program, borrowers
        self._hooks = {WATCH: tally.watch, SHOW: tally.show}
        self._aliases: dict[str, Source] = {}
        for source in sources:
            # The whole standard library is loaded already, and would hide a file of the same name.
            sys.modules.pop(source.name.partition(".")[0], None)
            self._aliases.setdefault(source.file.stem, source)
        sys.meta_path.insert(0, self)
        for source in sources:
            self._aliases = self._aliases_in(source) | self._aliases

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if source := self._by_name.get(name):
            folders = [str(source.file.parent)] if source.file.stem == "__init__" else None
            return importlib.util.spec_from_file_location(
                name, source.file, loader=self, submodule_search_locations=folders
            )
        return ModuleSpec(name, self) if name in self._aliases else None

    def exec_module(self, module: ModuleType) -> None:
        """Runs a file of the suite with the tally's hooks, or imports the file that an alias stands for."""
        if not (source := self._by_name.get(module.__name__)):
            sys.modules[module.__name__] = importlib.import_module(self._aliases[module.__name__].name)
            return
        if source.path in self._borrowers:  # It gets the program's names without importing them.
            for other in self._program:
                names = vars(other.module) if other.module else {}
                vars(module).update({name: names[name] for name in names if not name.startswith("__")})
        vars(module).update(self._hooks)
        source.run(module)

    def _aliases_in(self, source: Source) -> dict[str, Source]:
        """Maps each missing module that a file imports, such as `solution`, to the file it must mean."""
        imported = _names_by_module(source.tree, by_attribute=source.is_persons)
        unknown = {module: names for module, names in imported.items() if not _exists(module)}
        used = {node.id for node in ast.walk(source.tree) if isinstance(node, ast.Name)}
        not_imported = used - source.imported
        aliases = {}
        for module, names in unknown.items():
            # If a name also comes from elsewhere, this module may be a real package used as a reference.
            elsewhere = not_imported.union(*(unknown[other] for other in unknown if other != module))
            matches = [file for file in self._program if (names & file.defined) - elsewhere or "*" in names]
            if matches and "." not in module:
                aliases[module] = matches[0]
        return aliases

    def is_used_by(self, source: Source) -> bool:
        """Whether the file uses any name that the code under test defines."""
        names = {getattr(node, "id", getattr(node, "attr", "?")) for node in ast.walk(source.tree)}
        return any(names & file.defined for file in self._program)


def _imports(tree: ast.Module) -> list[ast.Import | ast.ImportFrom]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]


def _top_level_names(tree: ast.Module) -> set[str]:
    """Returns the functions, classes and variables that a module defines."""
    names = set()
    for node in tree.body:
        targets = getattr(node, "targets", [getattr(node, "target", None)])
        names.add(getattr(node, "name", ""))
        names.update(target.id for target in targets if isinstance(target, ast.Name))
    return names


def _names_by_module(tree: ast.Module, by_attribute: bool) -> dict[str, set[str]]:
    """Returns the names that a file takes from each module.

    A plain `from module import name` always counts. With `by_attribute`, so do `module.name`, a name that
    is imported under another, and `*`.
    """
    taken: dict[str, set[str]] = {}
    attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    for node in _imports(tree):
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                is_plain = not alias.asname and alias.name != "*"
                if node.module and not node.level and (by_attribute or is_plain):
                    taken.setdefault(node.module, set()).add(alias.name)
            elif by_attribute:
                variable = alias.asname or alias.name
                used = {use.attr for use in attributes if getattr(use.value, "id", "") == variable}
                taken.setdefault(alias.name, set()).update(used)
    return taken


def _exists(module: str) -> bool:
    top = module.partition(".")[0]
    return top in sys.modules or top in sys.stdlib_module_names or bool(importlib.util.find_spec(top))
