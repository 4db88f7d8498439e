"""Runs a Python file of the person's, which may import the files beside it."""

import sys
import threading
from contextlib import redirect_stdout
from functools import lru_cache
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

from camel_core.errors import InputError
from camel_core.text import decode, shorten
from camel_core.workspace.paths import last_changed

MODULE_NAME = "camel_studio_user_file"
# The folders that were put on the import path for such files.
_folders: set[str] = set()
_loading = threading.RLock()


def names_in(file: str) -> dict[str, Any]:
    """Gives what a file defines. It is run once for as long as it and the modules beside it are unchanged."""
    path = Path(file)
    if not path.is_file():
        raise InputError(f"There is no file {file}. Check the path.")
    with _loading:
        return _run(file, path.resolve(), last_changed(path))


@lru_cache(maxsize=8)
def _run(file: str, path: Path, _changed: float) -> dict[str, Any]:
    try:
        source = decode(path.read_bytes(), file)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}. Check its permissions.") from None
    _import_from(str(path.parent))
    module = sys.modules[MODULE_NAME] = module_from_spec(ModuleSpec(MODULE_NAME, None, is_package=True))
    # As a package, it can also say `from . import helpers`.
    module.__file__, module.__path__ = str(path), [str(path.parent)]
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(
            f"{file} could not be loaded ({type(error).__name__}: {shorten(str(error), 200)}). Repair it."
        ) from error
    return vars(module)


def _import_from(folder: str) -> None:
    """What earlier files imported from beside them is forgotten, since two may each have a helpers.py."""
    theirs = {MODULE_NAME} | {
        name for name, module in list(sys.modules.items()) if "." not in name and _is_theirs(name, module)
    }
    for name in [name for name in list(sys.modules) if name.partition(".")[0] in theirs]:
        del sys.modules[name]
    if folder not in sys.path or folder in _folders:
        _folders.add(folder)
        # After the installed packages, so that a stray calendar.py cannot stand in for the real one.
        earlier = [entry for entry in sys.path if entry in _folders and entry != folder]
        sys.path[:] = [*(entry for entry in sys.path if entry not in _folders), folder, *earlier]
    invalidate_caches()


def _is_theirs(name: str, module: object) -> bool:
    # Asked for directly, the attribute would wake a module that loads lazily.
    spec = getattr(module, "__dict__", {}).get("__spec__")
    if not _folders or not isinstance(spec, ModuleSpec) or name in ("__main__", __name__.partition(".")[0]):
        return False
    places = spec.submodule_search_locations or [spec.origin or ""]
    return any(str(Path(place).parent) in _folders for place in places)
