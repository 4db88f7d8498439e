"""Every command and option. An option that is not given is None, so the spec's own default applies."""

import os
from argparse import ArgumentParser, Namespace
from typing import Any, NoReturn

from camel_core.cli import batch_arguments as batch


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[0].upper()}{message[1:]}. See {self.prog} --help.\n")

    def option(self, name: str, value: str, help: str, **settings: Any) -> None:
        self.add_argument(name, metavar=value, help=help, **settings)

    def number(self, name: str, help: str, **settings: Any) -> None:
        self.option(name, "N", help, type=int, **settings)

    def switch(self, name: str, help: str, **settings: Any) -> None:
        self.add_argument(name, help=help, **{"action": "store_true", "default": None, **settings})


def parse(argv: list[str]) -> Namespace:
    parser = Parser(prog="camel-studio", description="Two AI agents play roles to work through a task.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, handler: str, help: str, *groups: Any) -> Parser:
        sub: Parser = commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.")
        sub.set_defaults(handler=handler)
        for add in groups:
            add(sub)
        return sub

    command("ui", "serve.ui", "open the web app (the default)", _server)
    command("play", "start.play", "run a role-play", _pair, _role_play, _tools, _models)
    command("queue", "start.queue", "work through a goal as a queue of subtasks", _pair, _models)
    command("tools", "start.tools", "ask an agent that can call tools", _text, _tool_use, _tools, _models)
    command("act", "start.act", "have a role take its actions", _text, _act, _code_timeout, _models)
    command("reflect", "start.reflect", "check an answer and correct it", _text, _reflect, _tools, _models)
    of_play = _pair, _role_play, _tools, _models
    command(
        "batch",
        "batch.run",
        "run a role-play for each row of a sheet",
        batch.running,
        batch.exporting,
        *of_play,
    )
    command("sheet", "batch.write_sheet", "have a model write a task sheet", batch.generating, _models)
    command("batches", "batch_stored.batches", "list stored batches", batch.listing)
    command("dataset", "batch_stored.export", "export a stored batch", batch.stored, batch.exporting)
    command("runs", "stored.runs", "list stored runs", _listing)
    command("export", "stored.export", "print a run, or write it to a file", _run_id, _export)
    command(
        "import", "stored.import_runs", "bring in exported runs or CAMEL's records, singly or zipped", _import
    )
    command("delete", "stored.delete", "delete a run", _run_id)
    command("resume", "steer.resume", "go on with a run", _run_id, _steering, _answers, _models)
    command("fork", "steer.fork", "branch a run at a message", _run_id, _fork, _steering, _models)
    compare = command(
        "compare", "steer.compare", "compare a role-play with one call", _run_id, _trust, _models
    )
    compare.switch("--judge", "ask a judge model, in both orders")
    prompts = command("prompts", "stored.prompts", "list the prompts, or print one")
    prompts.add_argument("name", nargs="?", metavar="NAME")
    is_bare = not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help"))
    return parser.parse_args(["ui", *argv] if is_bare else argv)


def _server(parser: Parser) -> None:
    parser.number("--port", "default: 8501, or the next free one")
    parser.option("--address", "A", "the address to listen on (default: 127.0.0.1)")
    parser.option("--tools-from", "FILE", "offer the tools in this Python file")


def _pair(parser: Parser) -> None:
    parser.option("--assistant", "ROLE", "who does the work")
    parser.option("--user", "ROLE", "who directs it")
    parser.option("--task", "TEXT", "what they work on")
    parser.number("--turns", "the turn limit (default: 5)")
    parser.option("--scenario", "FILE", "start from the settings in a scenario file")
    _trust(parser)


def _role_play(parser: Parser) -> None:
    parser.number("--word-limit", "the longest specified task (default: 100)")
    parser.switch("--no-specify", "use the task as it is", dest="specify", action="store_false")
    parser.add_argument(
        "--style", choices=["auto", "classic", "guided", "talk"], help="auto is guided on small local models"
    )
    parser.switch("--plan", "split the task into steps first")
    parser.switch("--review", "let me check the specified task and the plan")
    parser.option(
        "--critic", "DRAFTS", "have a critic choose among this many drafts", type=int, dest="drafts"
    )
    parser.option("--critic-criteria", "TEXT", "what the critic judges by")
    parser.option("--critic-role", "ROLE", "the critic's role; 'human' lets you choose")
    parser.add_argument(
        "--critic-for", choices=["assistant", "user", "both"], help="whose messages (default: assistant)"
    )
    parser.switch("--summarize", "write the conversation up as one answer")
    parser.add_argument("--task-type", choices=["ai_society", "code"])
    parser.option("--programming-language", "L", "for the code task type (default: Python)")
    parser.switch("--run-code", "run each solution's Python in the sandbox, and show the AI user the outcome")
    parser.option("--domain", "FIELD", "for the code task type")
    parser.option("--assistant-background", "TEXT", "what only the assistant knows")
    parser.option("--user-background", "TEXT", "what only the AI user knows")


def _text(parser: Parser) -> None:
    parser.add_argument("task", metavar="TEXT")


def _code_timeout(parser: Parser) -> None:
    parser.option("--code-timeout", "SECONDS", "how long code may run (default: 10)", type=float)


def _tools(parser: Parser) -> None:
    built_in = "set_room_color, calculator, date_time, convert_units, run_python, web_search"
    parser.option("--tool", "NAME", f"{built_in}; may be repeated", action="append", dest="tools")
    parser.option(
        "--tools-from", "FILE", "a Python file of typed functions or LangChain tools", type=os.path.abspath
    )
    parser.option("--approve", "NAME", "ask me before each call to this tool", action="append")
    _code_timeout(parser)


def _tool_use(parser: Parser) -> None:
    parser.add_argument(
        "--protocol", choices=["auto", "json", "native"], help="how the model asks for a tool"
    )
    parser.number("--max-calls", "the most tool calls for one answer (default: 10)", dest="turns")


def _act(parser: Parser) -> None:
    roles = "product-manager, simple-coder, runnable-coder, or a YAML or Python file; repeat it for a chain"
    parser.option("--role", "NAME_OR_FILE", roles, action="append", required=True)


def _reflect(parser: Parser) -> None:
    parser.option("--draft", "TEXT", "start from this text instead of the model's own")
    parser.number("--rounds", "the most rounds of correction (default: 3)", dest="turns")
    parser.option(
        "--draft-tool", "NAME", "a tool for writing the first draft", action="append", dest="draft_tools"
    )
    parser.option("--tests", "FILE", "Python tests that the answer's code must pass", dest="tests_file")
    parser.option("--document", "FILE", "a text or PDF file to check facts against", action="append")
    parser.option(
        "--max-toxicity", "SCORE", "with --tool toxicity, stop below this (default: 0.3)", type=float
    )
    parser.number("--max-words", "the answer may have no more words")
    parser.number("--min-words", "the answer may have no fewer words")
    parser.option("--require", "TERM", "the answer must hold this", action="append", dest="required_terms")
    parser.switch("--valid-json", "the answer must be JSON")
    parser.add_argument(
        "--stop-when",
        choices=["checks", "critic"],
        help="the checks pass (default), or the critic agrees too",
    )


def _models(parser: Parser) -> None:
    parser.option(
        "--model",
        "SPEC",
        "local:REPO[/FILE.gguf], local:PATH, or vertex:, gemini:, openai:, ollama:, anthropic:NAME",
    )
    parser.option("--model-for", "SPEAKER=SPEC", "another model for one speaker", action="append")
    parser.option("--temperature-for", "SPEAKER=T", "a temperature for one speaker", action="append")
    parser.option("--max-tokens-for", "SPEAKER=N", "a reply cap for one speaker", action="append")
    parser.option(
        "--base-url", "URL", "a server that speaks the provider's protocol; its key is CAMEL_API_KEY"
    )
    parser.number("--window", "the model's window in tokens, where the server does not say")
    parser.number("--max-tokens", "the cap for one reply")
    parser.number("--seed", "the seed for sampling")
    parser.number("--token-budget", "end the run after this many tokens")
    parser.option("--cost-budget", "USD", "end the run at this cost", type=float)
    parser.option("--language", "L", "the language that every agent writes in")
    parser.option("--prompt", "NAME=FILE", "replace a prompt (see the prompts command)", action="append")
    parser.switch("--json", "print only the record")


def _run_id(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID")


def _trust(parser: Parser) -> None:
    parser.switch("--trust", "allow the addresses, paths and code that an imported file asks for")


def _listing(parser: Parser) -> None:
    parser.option("--search", "TEXT", "only runs that mention this", default="")
    parser.number("--limit", "only the newest N", default=-1)
    parser.switch("--all", "list the conversations of batches too")
    parser.option("--batch", "BATCH", "only the conversations of this batch, in the order of its sheet")
    parser.switch("--json", "print a list, which always includes those of batches")


def _export(parser: Parser) -> None:
    parser.add_argument("--format", choices=["md", "html", "txt", "json"], default="md")
    parser.option("--out", "FILE", "write here instead of printing")


def _import(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.switch("--json", "print the record")


def _steering(parser: Parser) -> None:
    parser.number("--turns", "the new turn limit, counted from the start")
    parser.option("--note", "TEXT", "send the agents a note first; in a tool chat, your next message")
    parser.add_argument("--to", choices=["user", "assistant"], help="who gets the note (default: both)")
    _trust(parser)


def _answers(parser: Parser) -> None:
    parser.option("--answer", "TEXT", "answer the run's question in words")
    parser.number("--pick", "answer it with this option, counted from 1")


def _fork(parser: Parser) -> None:
    parser.option("--at", "MESSAGE", "the last message to keep, counted from 1", type=int, required=True)
    parser.option("--text", "TEXT", "put this in its place")
    parser.switch("--regenerate", "have the model write it again")
    parser.number("--draft", "overrule the critic with this draft")
