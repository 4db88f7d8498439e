"""Every command and its options. Only the chosen command gets its options, as they are slow to import."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

from camel_core.cli.parser import Parser, ShortUsage
from camel_core.cli.spec_options import add_options

# The pattern that each command starts.
PATTERNS = {
    "play": "role_play",
    "scene": "scene",
    "queue": "queue",
    "tools": "tool_use",
    "act": "act",
    "reflect": "reflect",
}


def parse(argv: list[str]) -> Namespace:
    """Parses a command line. Its `handler` names the function to run, as MODULE.FUNCTION in this package."""
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help")):
        argv = ["ui", *argv]
    parser = Parser(prog="camel-studio", description="AI agents play roles to work through a task.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, handler: str, help: str, *groups: Callable[[Parser], None]) -> None:
        """Adds a subcommand. Its `groups` of options are added only if it is the one being run."""
        sub: Parser = commands.add_parser(
            name, help=help, description=f"{help[0].upper()}{help[1:]}.", formatter_class=ShortUsage
        )
        sub.set_defaults(handler=handler)
        if name == argv[0]:
            for add_group in groups:
                add_group(sub)

    spec_options = partial(_spec, command=argv[0], in_a_batch=False)

    command("ui", "serve.ui", "open the web app (the default)", _server)
    command("play", "start.start", "run a role-play", spec_options)
    play_a_scene = "play a scene: a rehearsal, a panel, or a trial of your bot"
    command("scene", "start.start", play_a_scene, spec_options)
    command("queue", "start.start", "work through a goal as a queue of subtasks", spec_options)
    command("tools", "start.start", "ask an agent that can call tools", spec_options)
    command("act", "start.start", "have a role take its actions", spec_options)
    command("reflect", "start.start", "check an answer and correct it", spec_options)
    command("read", "files.show", "show what the agents will see of a file or a folder", _read)
    command("batch", "batch.run", "make a run for each row of a sheet", partial(_batch, argv), _dataset)
    command("judge", "judge.judge", "judge a run or a batch by your criteria", _id("RUN_OR_BATCH"), _judge)
    command("report", "report.report", "say how a batch's set-ups scored", _id("BATCH"), _report)
    command("sheet", "sheet.write_sheet", "have a model write a task sheet", _sheet, _models)
    command("batches", "batches.batches", "list stored batches", _batches)
    command("dataset", "dataset.export", "export stored batches as one dataset", _batch_ids, _dataset)
    command("runs", "stored.runs", "list stored runs", _listing)
    command("export", "stored.export", "print a run, or write it to a file", _id("ID"), _export)
    bring_in = "bring in exported runs or CAMEL's records, singly or zipped"
    command("import", "stored.import_runs", bring_in, _import)
    command("delete", "stored.delete", "delete a run", _id("ID"))
    command("resume", "steer.resume", "go on with a run", _id("ID"), _steering, _answers, _models)
    command("fork", "steer.fork", "branch a run at a message", _id("ID"), _fork, _steering, _models)
    command("compare", "steer.compare", "compare a role-play with one call", _id("ID"), _compare, _models)
    command("doctor", "doctor.doctor", "try a model, and say what works", _models)
    command("prompts", "stored.prompts", "list the prompts, or print one", _prompts)
    return parser.parse_args(argv)


def _spec(parser: Parser, command: str, in_a_batch: bool) -> None:
    """Adds the options of a command that starts a run, and sets `kind` to its spec's class."""
    from camel_core.log.specs import SPECS

    kind = SPECS[PATTERNS[command]]
    parser.set_defaults(kind=kind)
    leave_out = ["token_budget", "cost_budget", "language"]  # they come with the models' options
    leave_out += {"act": ["turns"], "queue": ["files"]}.get(command, [])
    if command == "scene":
        _cast(parser)
    elif kind.row_fields == ("task",) and not in_a_batch:
        parser.add_argument("task", metavar="TEXT")
        leave_out.append("task")
    add_options(parser, kind, leave_out)
    if command != "queue":
        _ranges(parser)
    parser.option("--scenario", "FILE", "start from the settings in a scenario file")
    _trust(parser)
    _models(parser)


def _read(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.switch("--json", "print its text, notes and tables as JSON")
    _ranges(parser)


def _ranges(parser: Parser) -> None:
    meaning = "where a table stands, if that was misjudged, such as 'Sales!A5:F20'; may be repeated"
    parser.option("--table", "RANGE", meaning, action="append", dest="ranges")


def _cast(parser: Parser) -> None:
    parser.option("--cast", "FILE", "a cast file or a character card; may be repeated", action="append")
    parser.option("--preset", "NAME", "start from interview, negotiation, panel or bot")
    parser.switch("--rehearse", "take a seat yourself; with no cast, a model writes your counterpart")
    parser.number("--greeting", "which of a character card's greetings it opens with (default: 1)")
    _bot(parser)


def _bot(parser: Parser) -> None:
    meaning = "who takes the bot's seat: FILE.py:FUNCTION, or an OpenAI-compatible address"
    parser.option("--bot", "BOT", meaning)
    parser.option("--bot-model", "NAME", "the model that the bot's server is asked for", default="")


def _models(parser: Parser) -> None:
    """Adds the options of every command that calls a model."""
    from camel_core.log.model_choice import ModelChoice, Models
    from camel_core.log.specs import BaseSpec

    providers = "local:REPO[/FILE.gguf], local:PATH, or vertex:, gemini:, openai:, ollama:, anthropic:NAME"
    providers += ", or another of LangChain's providers"
    parser.option("--model", "SPEC", providers)
    parser.option("--model-for", "SPEAKER=SPEC", "another model for one speaker", action="append")
    parser.option("--temperature-for", "SPEAKER=T", "a temperature for one speaker", action="append")
    parser.option("--max-tokens-for", "SPEAKER=N", "a reply cap for one speaker", action="append")
    add_options(parser, ModelChoice)
    add_options(parser, Models)
    add_options(parser, BaseSpec, leave_out=("task", "turns", "files"))
    parser.option("--prompt", "NAME=FILE", "replace a prompt (see the prompts command)", action="append")
    parser.switch("--json", "print only the record")
    _with_files(parser)


def _with_files(parser: Parser) -> None:
    parser.switch("--with-files", "put your files and their paths into a JSON record")


def _server(parser: Parser) -> None:
    """Adds the options of `ui`: where it listens, and which tools and bots it offers."""
    parser.number("--port", "default: 8501, or the next free one")
    parser.option("--address", "A", "the address to listen on (default: 127.0.0.1)")
    parser.option("--tools-from", "FILE", "offer the tools in this Python file")
    parser.option("--mcp", "FILE", "offer the tools of the MCP servers in this file")
    parser.option("--allow", "NAME", "let this MCP tool run without asking; may be repeated", action="append")
    offered = "offer this function as a bot; may be repeated, to compare versions"
    parser.option("--bot", "FILE.py:FUNCTION", offered, action="append")


def _batch(argv: list[str], parser: Parser) -> None:
    """Adds the options of `batch`, with those of the command that its rows are run as."""
    sheet = "a task sheet: CSV, TSV, XLSX, JSON or JSON Lines"
    parser.add_argument("file", metavar="FILE", nargs="?", help=sheet)
    resume = "go on with a stored batch instead, perhaps with other models or budgets"
    parser.option("--resume", "BATCH", resume)
    # --command decides which other options there are, so a parser of its own reads it first.
    pre_parser = Parser(prog=parser.prog, add_help=False, allow_abbrev=False)
    has_a_bot = any(word.removeprefix("--vary=").startswith(("--bot", "bot=", "bot_model=")) for word in argv)
    what = "what each row is run as, with that command's options (default: play, or scene with a bot)"
    for reader in (pre_parser, parser):
        reader.add_argument(
            "--command", choices=PATTERNS, default="scene" if has_a_bot else "play", help=what
        )
    parser.switch("--dry-run", "show the rows and an estimate, and call no model")
    parser.switch("--fresh", "start anew, even if this sheet has been run with these settings")
    varied = "run every row with each value: a setting, model, bot or prompt:NAME; may be repeated"
    parser.option("--vary", "OPTION=A,B", varied, action="append")
    parser.number("--repeats", "run every row this many times in each set-up")
    parser.switch("--one-call", "add a set-up that asks the task in one plain call")
    _criteria(parser)
    _pace(parser)
    _spec(parser, pre_parser.parse_known_args(argv)[0].command, in_a_batch=True)


def _pace(parser: Parser) -> None:
    from camel_core.batches.pace import Limits

    add_options(parser, Limits)
    parser.option("--scheduler", "ADDRESS", "make the model calls on this Dask cluster")


def _criteria(parser: Parser) -> None:
    parser.option("--criteria", "FILE", "judge by these criteria: one a line, or YAML")
    parser.switch("--no-judge-test", "do not try the judge on known answers first")


def _judge(parser: Parser) -> None:
    _criteria(parser)
    parser.option("--junit", "FILE", "write the verdicts here, as JUnit XML")
    verdicts = "give your own verdict on a run's criterion: met, unmet, or judge to take it back"
    parser.option("--overrule", "N=VERDICT", verdicts, action="append")
    parser.switch("--fresh", "judge a batch's conversations again, also those that have their verdicts")
    _pace(parser)
    _trust(parser)
    _models(parser)


def _report(parser: Parser) -> None:
    parser.option("--out", "FILE", "write it here, as .html, .csv or .json")
    parser.switch("--json", "print it as JSON")


def _batch_ids(parser: Parser) -> None:
    parser.add_argument("ids", metavar="BATCH", nargs="+")
    _with_files(parser)


def _dataset(parser: Parser) -> None:
    """Adds the options for exporting a dataset: its file, its format and its filters."""
    from camel_core.batches.datasets.formats import FORMATS

    parser.option("--out", "FILE", "write the dataset here")
    parser.option("--format", "F", f"{', '.join(FORMATS)} (default: by the file's name)")
    only = "export only conversations"
    parser.option("--only", "REASON", f"{only} that ended so, such as done; may be repeated", action="append")
    parser.switch("--unflagged", f"{only} without a flag")
    parser.option("--with-flag", "FLAG", f"{only} with this flag", default="")
    parser.option("--with-role", "ROLE", f"{only} with this role", default="")
    parser.option("--search", "TEXT", f"{only} that mention this", default="")
    parser.option("--min-score", "X", f"{only} with this share of their checks met, or more", type=float)
    parser.switch("--dedupe", "drop near-duplicates")
    parser.option("--split", "SHARE", "write a train set, and a test set with this share", type=float)
    parser.switch("--plain", "leave out labels such as Instruction: and Solution:")
    parser.switch("--no-columns", "leave out the sheet's own columns")
    parser.switch("--card", "write a dataset card too, as merging, --min-score, --dedupe and --split do")


def _batches(parser: Parser) -> None:
    parser.option("--delete", "BATCH", "delete this batch and its conversations")
    parser.switch("--json", "print a list")


def _sheet(parser: Parser) -> None:
    parser.add_argument("topic", metavar="TOPIC")
    parser.number("--assistants", "how many assistant roles (default: 3)")
    parser.number("--users", "how many user roles (default: 3)")
    parser.number("--tasks", "how many tasks for each pair (default: 2)")
    parser.number("--customers", "write this many different customers for a bot, in place of tasks")
    parser.option("--out", "FILE", "write the sheet here, as CSV, XLSX, JSON or JSON Lines")


def _id(name: str) -> Callable[[Parser], Any]:
    """Returns a function that adds the positional argument `id`, which the help shows as `name`."""
    return lambda parser: parser.add_argument("id", metavar=name)


def _trust(parser: Parser) -> None:
    parser.switch("--trust", "allow the addresses, paths and code that an imported file asks for")


def _listing(parser: Parser) -> None:
    parser.option("--search", "TEXT", "only runs that mention this, those of batches too", default="")
    parser.number("--limit", "only the newest N", default=-1)
    parser.switch("--all", "list the conversations of batches too")
    parser.option("--batch", "BATCH", "only the conversations of this batch, in the order of its sheet")
    parser.switch("--json", "print a list, which always includes those of batches")


def _export(parser: Parser) -> None:
    formats = "md", "html", "txt", "json", "result", "docx", "zip"
    parser.add_argument("--format", choices=formats, help="default: by the file's name, or md")
    parser.option("--out", "FILE", "write here instead of printing")
    only = "hand over just this file of the agents', as DOCX, XLSX, PNG or whatever --out names"
    parser.option("--only", "NAME", only)
    _with_files(parser)


def _import(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.switch("--json", "print the record")


def _steering(parser: Parser) -> None:
    """Adds the options by which `resume` and `fork` change a run before it goes on."""
    parser.number("--turns", "the new limit of turns, tool calls or rounds, counted from the start")
    parser.option("--note", "TEXT", "your next message: a follow-up, a correction or a note")
    more_files = "add this file or folder; may be repeated"
    parser.option("--file", "PATH", more_files, action="append", dest="more_files")
    _ranges(parser)
    parser.option("--ask", "TEXT", "put a question to a scene's cast, which is answered next")
    parser.add_argument("--difficulty", choices=["easier", "normal", "harder"], help="in a rehearsal")
    parser.option("--to", "SPEAKER", "who gets the note or the question (default: all)")
    _bot(parser)
    _trust(parser)


def _answers(parser: Parser) -> None:
    parser.option("--answer", "TEXT", "answer the run's question in words")
    parser.number("--pick", "answer it with this option, counted from 1")


def _fork(parser: Parser) -> None:
    parser.option("--at", "MESSAGE", "the last message to keep, counted from 1", type=int, required=True)
    parser.option("--text", "TEXT", "put this in its place")
    parser.switch("--regenerate", "have the model write it again")
    parser.number("--draft", "overrule the critic with this draft", dest="pick")


def _compare(parser: Parser) -> None:
    parser.switch("--judge", "ask a judge model, in both orders")
    _trust(parser)


def _prompts(parser: Parser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME")
