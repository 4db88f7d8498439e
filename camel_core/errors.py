"""Errors whose text is written for the person: what happened, and what to do."""


class StudioError(Exception):
    """Something failed, and the message says how to put it right."""


class InputError(StudioError, ValueError):
    """Bad input, found before any model is called."""


class OverBudget(InputError):
    """The person's allowance is spent."""


class StoreError(StudioError):
    """The store cannot be read or written."""


class Stopped(Exception):
    """The person asked for the work in hand to stop."""
