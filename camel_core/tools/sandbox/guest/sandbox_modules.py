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
    def __init__(self, path: str, text: str, is_given: bool, eager: bool) -> None:
        self.path, self.file = path, Path(path).absolute()
        self.name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        if self.name.startswith("src.") and not Path("src/__init__.py").exists():
            self.name = self.name.removeprefix("src.")
        self.is_given = is_given
        self.module: ModuleType | None = None
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text(text, "utf-8")
        linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
        self.tree = ast.parse(text, path)
        self.defined = {getattr(node, "name", "") for node in self.tree.body} | {
            target.id
            for node in self.tree.body
            for target in getattr(node, "targets", [getattr(node, "target", None)])
            if isinstance(target, ast.Name)
        }
        self.imported = {one.name for node in _imports(self.tree) for one in node.names}
        marker = Marker(path, is_given or self.file.name.startswith("test_"))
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
        assert self.module
        self.module.__name__ = "__main__"
        try:
            self._execute(main_blocks(self._marked))
        finally:
            self.module.__name__ = self.name

    def _execute(self, body: list[ast.stmt]) -> None:
        assert self.module
        sys.modules["__main__"], sys.argv = self.module, [self.path]
        try:
            exec(compile(ast.Module(body, []), self.path, "exec", dont_inherit=True), vars(self.module))
        except SystemExit as request:
            # Only in the very last statement has an exit left nothing out.
            frames = request.__traceback__
            own = frames and frames.tb_next
            last = max(node.lineno for node in ast.walk(body[-1]) if isinstance(node, ast.stmt))
            if request.code or not own or own.tb_lineno < last:
                raise


class Modules(MetaPathFinder, Loader):
    """`borrowers` see the program's names without importing them, as if they were written below it.

    The `program` has none of the model's test files, whose names could hide those of the code.
    """

    def __init__(
        self, sources: list[Source], program: list[Source], borrowers: set[str], tally: Tally
    ) -> None:
        self._by_name = {source.name: source for source in sources}
        self._program, self._borrowers = program, borrowers
        self._hooks = {WATCH: tally.watch, SHOW: tally.show}
        self._aliases: dict[str, Source] = {}
        for source in sources:  # The whole standard library is loaded already, and would hide them.
            sys.modules.pop(source.name.partition(".")[0], None)
            self._aliases.setdefault(source.file.stem, source)
        sys.meta_path.insert(0, self)
        for source in sources:
            self._aliases = self._guessed_names(source) | self._aliases

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if source := self._by_name.get(name):
            folders = [str(source.file.parent)] if source.file.stem == "__init__" else None
            return importlib.util.spec_from_file_location(
                name, source.file, loader=self, submodule_search_locations=folders
            )
        return ModuleSpec(name, self) if name in self._aliases else None

    def exec_module(self, module: ModuleType) -> None:
        if not (source := self._by_name.get(module.__name__)):
            sys.modules[module.__name__] = importlib.import_module(self._aliases[module.__name__].name)
            return
        if source.path in self._borrowers:
            for other in self._program:
                names = vars(other.module) if other.module else {}
                vars(module).update({name: names[name] for name in names if not name.startswith("__")})
        vars(module).update(self._hooks)
        source.run(module)

    def _guessed_names(self, source: Source) -> dict[str, Source]:
        """Tests import the code by a name that nobody has told its writer, such as `solution`."""
        taken = _taken_from_modules(source.tree, by_attribute=source.is_given)
        unknown = {name: names for name, names in taken.items() if not _exists(name)}
        bare = {node.id for node in ast.walk(source.tree) if isinstance(node, ast.Name)}
        guesses = {}
        for module, names in unknown.items():
            # With a name from two places, one of them is a package to compare with.
            elsewhere = (bare - source.imported).union(
                *(unknown[other] for other in unknown if other != module)
            )
            homes = [one for one in self._program if (names & one.defined) - elsewhere or "*" in names]
            if homes and "." not in module:
                guesses[module] = homes[0]
        return guesses

    def is_used_by(self, source: Source) -> bool:
        """Whether the file names anything that the program defines."""
        names = {getattr(node, "id", getattr(node, "attr", "?")) for node in ast.walk(source.tree)}
        return any(names & one.defined for one in self._program)


def _imports(tree: ast.Module) -> list[ast.Import | ast.ImportFrom]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]


def _taken_from_modules(tree: ast.Module, by_attribute: bool) -> dict[str, set[str]]:
    taken: dict[str, set[str]] = {}
    attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    for node in _imports(tree):
        for one in node.names:
            if isinstance(node, ast.ImportFrom):
                if node.module and not node.level and (by_attribute or not (one.asname or one.name == "*")):
                    taken.setdefault(node.module, set()).add(one.name)
            elif by_attribute:
                called = one.asname or one.name
                used = {use.attr for use in attributes if getattr(use.value, "id", "") == called}
                taken.setdefault(one.name, set()).update(used)
    return taken


def _exists(module: str) -> bool:
    top = module.partition(".")[0]
    return top in sys.modules or top in sys.stdlib_module_names or bool(importlib.util.find_spec(top))
