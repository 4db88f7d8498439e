"""Runs a Python file of the person's, which may import the files beside it."""

import builtins
import sys
import threading
from contextlib import redirect_stdout
from functools import lru_cache
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from camel_core.errors import InputError
from camel_core.text import decode, shorten
from camel_core.workspace.paths import last_changed

MODULE_NAME = "camel_studio_user_file"
# The folders that were put on the import path for such files.
_folders: set[str] = set()
_loading = threading.RLock()


def names_in(file: str) -> dict[str, Any]:
    """Returns what a file defines. It is run again only after it or a module beside it has changed."""
    path = Path(file)
    if not path.is_file():
        raise InputError(f"There is no file {file}. Check the path.")
    with _loading:
        return _run(file, path.resolve(), last_changed(path))


@lru_cache(maxsize=8)
def _run(file: str, path: Path, _changed: float) -> dict[str, Any]:
    """Runs a file as a module. `_changed` is there only as part of the cache's key."""
    try:
        source = decode(path.read_bytes(), file)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}. Check its permissions.") from None
    importer = _Importer(path.parent)
    importer.activate()
    module = sys.modules[MODULE_NAME] = module_from_spec(ModuleSpec(MODULE_NAME, None, is_package=True))
    # As a package, it can also say `from . import helpers`.
    module.__file__, module.__path__ = str(path), [str(path.parent)]
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": importer}
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(
            f"{file} could not be loaded ({type(error).__name__}: {shorten(str(error), 200)}). Repair it."
        ) from error
    return vars(module)


class _Importer:
    """The `__import__` of one file, so that two files can each have their own helpers.py, even lazily."""

    current: ClassVar["_Importer | None"] = None

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._set_aside: dict[str, ModuleType] = {}

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """Imports a module. For one beside the file, it first swaps in the file's own modules."""
        is_relative = level != 0
        beside = self._folder / name.partition(".")[0]
        if not (is_relative or beside.is_dir() or beside.with_suffix(".py").is_file()):
            return __import__(name, globals, locals, fromlist, level)
        with _loading:
            self.activate()
            return __import__(name, globals, locals, fromlist, level)

    def activate(self) -> None:
        """Swaps this file's modules into sys.modules, and sets aside those of the file that was active."""
        last = _Importer.current
        if last is self:
            return
        removed = _remove_user_modules()
        if last:
            last._set_aside = removed
        sys.modules.update(self._set_aside)
        _put_on_the_path(str(self._folder))
        _Importer.current = self


def _remove_user_modules() -> dict[str, ModuleType]:
    """Takes the person's modules out of sys.modules, and returns them."""
    packages = {name for name, module in list(sys.modules.items()) if _is_user_package(name, module)}
    packages.add(MODULE_NAME)
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in packages}


def _put_on_the_path(folder: str) -> None:
    """Puts a folder on the import path, ahead of the person's other folders."""
    if folder not in sys.path or folder in _folders:
        _folders.add(folder)
        # After the installed packages, so that a stray calendar.py cannot stand in for the real one.
        earlier = [entry for entry in sys.path if entry in _folders and entry != folder]
        sys.path[:] = [*(entry for entry in sys.path if entry not in _folders), folder, *earlier]
    invalidate_caches()


def _is_user_package(name: str, module: object) -> bool:
    """Tells whether a top-level module was imported from one of the person's folders."""
    if "." in name or name in ("__main__", "camel_core"):
        return False
    # Reading module.__spec__ directly would load a lazy module.
    spec = getattr(module, "__dict__", {}).get("__spec__")
    if not _folders or not isinstance(spec, ModuleSpec):
        return False
    places = spec.submodule_search_locations or [spec.origin or ""]
    return any(str(Path(place).parent) in _folders for place in places)
