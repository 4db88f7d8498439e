from pathlib import Path

import pytest


@pytest.fixture
def sheet():
    """Writes a sheet of numbered tasks, and gives its name."""

    def write(rows):
        lines = "".join(
            f"Joiner {number % 2},Teacher,Build desk {number}.\n" for number in range(1, rows + 1)
        )
        Path("tasks.csv").write_text(f"assistant,user,task\n{lines}")
        return "tasks.csv"

    return write


@pytest.fixture
def batch(cli, server):
    """The batch command on the scripted server, with one turn a row."""
    return lambda *options: cli("batch", "--no-specify", "--turns", 1, *server.options(), *options)
