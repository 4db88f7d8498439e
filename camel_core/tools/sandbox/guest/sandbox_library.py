"""Loads the standard library and pytest during the build: their files are not there when a program runs."""

import importlib
import pkgutil
import sys
import warnings

# These act when imported, or are large and of no use without a screen or a package index.
_LEFT_OUT = {"__main__", "__hello__", "__phello__", "antigravity", "this", "test", "tests"}
_LEFT_OUT |= {"ensurepip", "idlelib", "pydoc_data", "tkinter", "turtle", "turtledemo", "venv"}


def load_libraries() -> None:
    names = {*sys.stdlib_module_names, *sys.builtin_module_names, "_pytest", "packaging", "pluggy"}
    with warnings.catch_warnings(action="ignore"):
        for name in sorted(names):
            _import_with_submodules(name)
        for module in pkgutil.iter_modules():
            if module.name.startswith("_sysconfigdata"):
                _import_with_submodules(module.name)


def _import_with_submodules(name: str) -> None:
    if name.rpartition(".")[2] in _LEFT_OUT:
        return
    try:
        module = importlib.import_module(name)
    except Exception:  # It needs something that WebAssembly lacks.
        return
    for part in pkgutil.iter_modules(getattr(module, "__path__", [])):
        _import_with_submodules(f"{name}.{part.name}")
