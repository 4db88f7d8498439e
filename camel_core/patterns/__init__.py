"""Patterns: plain generators that ask for steps and are told the outcome. See `steps`."""

from importlib import import_module
from typing import Any

from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Pattern
from camel_core.log.specs import Spec


def prompts_for(spec: Spec) -> Prompts:
    """Raises InputError if an overridden prompt is wrong."""
    return Prompts(spec.prompts, spec.language, spec.prompt_values)


def start(spec: Spec, **extras: Any) -> Pattern:
    """Each pattern is the `run` function of the module that bears its name."""
    pattern: Pattern = import_module(f"{__name__}.{spec.pattern}").run(spec, prompts_for(spec), **extras)
    return pattern


def check(spec: Spec) -> None:
    """Raises InputError for a wrong prompt, and for what the pattern's own `check` finds."""
    prompts_for(spec)
    if own_check := getattr(import_module(f"{__name__}.{spec.pattern}"), "check", None):
        own_check(spec)
