"""The options of the commands that make datasets."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from camel_core.cli.arguments import Parser


def running(parser: "Parser") -> None:
    parser.add_argument("file", metavar="FILE", help="a task sheet: CSV, TSV, XLSX, JSON or JSON Lines")
    parser.switch("--dry-run", "show the rows and an estimate, and call no model")
    parser.switch("--fresh", "start anew, even if this sheet has been run with these settings")
    parser.number("--workers", "how many conversations at a time (default: 8, or enough to fill a cluster)")
    parser.option("--rate", "N", "the most requests a minute, for the whole batch", type=float)
    parser.number("--total-tokens", "pause when the whole batch has used this many tokens")
    parser.option("--total-cost", "USD", "pause when the whole batch has cost this much", type=float)
    parser.option("--scheduler", "ADDRESS", "make the model calls on this Dask cluster")


def stored(parser: "Parser") -> None:
    parser.add_argument("id", metavar="BATCH")


def exporting(parser: "Parser") -> None:
    parser.option("--out", "FILE", "write the dataset here")
    parser.option(
        "--format",
        "F",
        "chat, sharegpt, alpaca, preference, csv, camel or records (default: by the file's name)",
    )
    parser.option(
        "--only",
        "REASON",
        "export only conversations that ended so, such as done; may be repeated",
        action="append",
    )
    parser.switch("--unflagged", "export only conversations without a flag")
    parser.option("--with-flag", "FLAG", "export only conversations with this flag", default="")
    parser.option("--with-role", "ROLE", "export only conversations with this role", default="")
    parser.option("--search", "TEXT", "export only conversations that mention this", default="")


def listing(parser: "Parser") -> None:
    parser.option("--delete", "BATCH", "delete this batch and its conversations")
    parser.switch("--json", "print a list")


def generating(parser: "Parser") -> None:
    parser.add_argument("topic", metavar="TOPIC")
    parser.number("--assistants", "how many assistant roles (default: 3)")
    parser.number("--users", "how many user roles (default: 3)")
    parser.number("--tasks", "how many tasks for each pair (default: 2)")
    parser.option("--out", "FILE", "write the sheet here, as CSV, JSON or JSON Lines")
