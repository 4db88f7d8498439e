"""An argument parser with short help, one-sentence errors, and a method for each kind of option."""

from argparse import Action, ArgumentParser, HelpFormatter
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NoReturn

# Listed last, under a heading of their own.
_RARE = frozenset(
    "--temperature-for --max-tokens-for --model-for --window --max-tokens --small-steps --prompt --trust "
    "--token-budget --cost-budget --scenario --critic-criteria --critic-role --critic-for --task-type "
    "--programming-language --domain --assistant-background --user-background --run-code --code-timeout "
    "--protocol --approve --allow --draft-tool --max-toxicity --stop-when --no-judge-test --scheduler --rate "
    "--total-tokens --total-cost --with-flag --with-role --unflagged --no-columns --afterwards "
    "--table".split()
)


class Parser(ArgumentParser):
    @cached_property
    def _rare_options(self) -> Any:
        return self.add_argument_group("less common options")

    def add_argument(self, *names: str, **settings: Any) -> Any:
        add = self._rare_options.add_argument if names[0] in _RARE else super().add_argument
        return add(*names, **settings)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[0].upper()}{message[1:]}. See {self.prog} --help.\n")

    def option(self, name: str, value: str, help: str, **settings: Any) -> None:
        self.add_argument(name, metavar=value, help=help, **settings)

    def number(self, name: str, help: str, **settings: Any) -> None:
        self.option(name, "N", help, type=int, **settings)

    def switch(self, name: str, help: str) -> None:
        """Adds an option with no value. It is True if it is given, and otherwise None."""
        self.add_argument(name, help=help, action="store_true", default=None)


class ShortUsage(HelpFormatter):
    """Shows only the required arguments in the usage line, and [options] for the rest."""

    def add_usage(self, usage: str | None, actions: Iterable[Action], *rest: Any, **options: Any) -> None:
        needed = [action for action in actions if action.required or not action.option_strings]
        placeholder = Action(["options"], dest="", nargs=0)  # shows as [options], in place of all the others
        super().add_usage(usage, [placeholder, *needed], *rest, **options)
