"""Runs model-written Python on WebAssembly, away from the network and the user's files and keys."""

from camel_core.tools.sandbox.build import prepare
from camel_core.tools.sandbox.running import Outcome, run_python

__all__ = ["Outcome", "prepare", "run_python"]
