"""A run as it happens, in the terminal. Model text is printed as text, never as markup."""

import sys
import threading
from argparse import Namespace
from collections.abc import Iterable
from contextlib import redirect_stdout

from rich.console import Console
from rich.progress import Progress, TaskID

from camel_core.api.keyboard import ask_at_keyboard, question_text, show_brief
from camel_core.cli.output import print_note, print_text
from camel_core.engine import runs
from camel_core.engine.connections import Connections
from camel_core.engine.watcher import Watcher
from camel_core.errors import InputError
from camel_core.exchange.run_record import as_json
from camel_core.log import events as log
from camel_core.log import wording
from camel_core.log.events import Call, Event, Message, ToolResult
from camel_core.log.result import MISSING
from camel_core.log.specs import Spec
from camel_core.log.transcript import Transcript
from camel_core.log.wording import FLAGS, UNFINISHED, event_line, evidence_lines, requirement_lines
from camel_core.text import printable

_COLOURS = {
    "user": "blue",
    "human": "blue",
    "assistant": "green",
    "critic": "magenta",
    "summarizer": "yellow",
}
_CAST_COLOURS = "blue", "green", "magenta", "yellow", "cyan", "red", "bright_blue", "bright_magenta"
_VERDICT_COLOURS = {"met": "green", "unmet": "red", "unchecked": "yellow"}
# How a tool call opens, where it is written as JSON.
_A_CALL = '{"action":'
_HINTS = {
    "turn_limit": "camel-studio resume {id} --turns {more}",
    "incomplete": "camel-studio resume {id} --turns {more}",
    "waiting": "camel-studio resume {id} --answer TEXT, or --pick N",
    "stopped": "camel-studio resume {id}",
    "failed": "camel-studio resume {id}",
}


def _console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def _tool_lines(result: ToolResult) -> str:
    """Words a tool's result, after its arguments if it was a model that called it."""
    lines = [""]
    if result.call is not None and result.arguments:
        lines.append(f"{result.tool} was given:")
        for name, value in result.arguments.items():
            text = wording.argument_text(value)
            lines.append(f"{name}:\n{text}" if "\n" in text else f"{name}: {text}")
    return "\n".join([*lines, f"{result.tool} {'gave' if result.ok else 'failed'}:", result.output])


class Quiet(Watcher):
    """Reports only long work and notices, on standard error."""

    def __init__(self) -> None:
        self._errors = _console(stderr=True)
        self._bar: tuple[Progress, TaskID] | None = None
        self._last_status = ""

    def status(self, text: str, fraction: float | None) -> None:
        """Shows long work as a progress bar or, outside a terminal, as one line for each kind of work."""
        if not self._errors.is_terminal:
            title = text.partition(":")[0]
            if title != self._last_status:
                self._last_status = title
                self._errors.print(printable(title))
            return
        if not self._bar:
            progress = Progress(console=self._errors, transient=True, redirect_stdout=False)
            progress.start()
            self._bar = progress, progress.add_task("", total=None)
        progress, task = self._bar
        description = printable(text).replace("[", "(")  # a bracket would start Rich's markup
        progress.update(task, description=description, total=1, completed=fraction or 0)

    def text(self, speaker: str, role: str, slot: int, speech: str, thoughts: str) -> None:
        self.end_status()

    def event(self, event: Event) -> None:
        self.end_status()
        if isinstance(event, log.Notice):
            self._errors.print(printable(event.text), style="dim")

    def end_status(self) -> None:
        if bar := self._bar:
            self._bar = None
            progress, _ = bar
            progress.stop()


class Streaming(Quiet):
    """Prints each reply as it is written, and a line or two for each other event."""

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        # In a scene, what these write is shown with the ending, and not as a message.
        self._hidden_speakers = ("moderator", "coach", "summarizer") if spec.pattern == "scene" else ()
        self._assign_colours(spec.seats)
        self._out = _console()
        self._lock = threading.Lock()
        self._streamed = ""
        self._is_mid_line = False

    def status(self, text: str, fraction: float | None) -> None:
        """Shows long work, unless that would break into a reply that is being printed."""
        with self._lock:
            if not self._is_mid_line:
                super().status(text, fraction)

    def _assign_colours(self, seats: Iterable[str]) -> None:
        """Gives the seats their colours in order. A standard speaker, such as "user", keeps its own."""
        self._colours = dict(zip(seats, _CAST_COLOURS, strict=False)) | _COLOURS

    def _print(self, text: str, style: str = "", end: str = "\n") -> None:
        self._out.print(printable(text), style=style or None, end=end)

    def text(self, speaker: str, role: str, slot: int, speech: str, thoughts: str) -> None:
        """Prints what the first draft has gained. If its text has changed, it is printed anew."""
        super().text(speaker, role, slot, speech, thoughts)
        if slot or speaker in self._hidden_speakers:
            return
        if _A_CALL.startswith(speech[: len(_A_CALL)]):  # its result will print it readably
            return
        with self._lock:
            colour = self._colours.get(speaker, "cyan")
            if not self._is_mid_line or not speech.startswith(self._streamed):
                self._end_line()
                self._print(f"\n{role}", f"bold {colour}")
                self._is_mid_line, self._streamed = True, ""
            self._print(speech[len(self._streamed) :], colour, end="")
            self._streamed = speech

    def _end_line(self) -> None:
        if self._is_mid_line:
            self._is_mid_line = False
            self._print("")

    def event(self, event: Event) -> None:
        """Ends the line that is being streamed, and prints the event if it is of a kind that is shown."""
        with self._lock:
            is_another_draft = isinstance(event, Call) and event.slot > 0
            if not is_another_draft:
                self._end_line()
            super().event(event)
            match event:
                case Message():
                    self._message(event)
                case Call() if not event.is_complete:
                    self._print(f"[{UNFINISHED[event.finish]}]", "yellow")
                case log.Rejected():
                    self._print(f"[Rejected: {FLAGS[event.fault]}]", "yellow")
                case log.Choice():
                    draft = f"draft {event.picked + 1} of {len(event.drafts)}"
                    self._print(f"[{event.critic}: {draft}]", "magenta")
                case ToolResult(details={"called_by": str(bot)}):
                    call = f"\n{bot} calls {event.tool} with {event.arguments}\n{event.output}"
                    self._print(call.rstrip(), "dim")
                case ToolResult():
                    self._print(_tool_lines(event), "dim")
                case log.Checked():
                    self._print("\n".join([f"\n{event_line(event)}", *evidence_lines(event)]), "magenta")
                case log.Required():
                    self._print("\n- ".join([f"\n{event_line(event)}", *requirement_lines(event)]), "cyan")
                case log.Casting():
                    self._assign_colours(part.name for part in event.parts)
                    self._print(event_line(event), "dim")
                case log.Verdict():
                    self._print(event_line(event), _VERDICT_COLOURS[event.check.status])
                case log.Note(to=[_, *_]) | log.Takeover() | log.Passed() | log.FileWritten():
                    self._print(event_line(event), "dim")

    def _message(self, message: Message) -> None:
        """Prints an accepted message unless it was just streamed, and then its flags."""
        if message.text != self._streamed:
            colour = self._colours.get(message.speaker, "cyan")
            self._print(f"\n{wording.speaker_title(message)[0]}", f"bold {colour}")
            self._print(message.text, colour)
        if message.flags:
            self._print(f"[Flagged: {', '.join(FLAGS[flag] for flag in message.flags)}]", "yellow")
        self._streamed = ""


def follow(claimed: runs.ClaimedRun, arguments: Namespace) -> int:
    """Drives the run to its end, putting its questions to a person at the keyboard."""
    as_record = arguments.json
    connections, watcher = Connections(), Quiet() if as_record else Streaming(claimed.state.spec)
    if claimed.state.spec.files and not as_record:
        print_text(wording.attached(claimed.state.spec))
    with redirect_stdout(sys.stderr if as_record else sys.stdout):  # a person's tool may print
        transcript = claimed.drive(connections, watcher)
    if not as_record:
        show_brief(transcript)
    while transcript.question and not as_record and sys.stdin.isatty():
        try:
            claimed = runs.resume(claimed.store, transcript, answer=ask_at_keyboard(transcript.question))
        except InputError as error:
            print_note(str(error))
            continue
        except (EOFError, KeyboardInterrupt):
            break
        transcript = claimed.drive(connections, watcher)
    return report(transcript, arguments)


def report(transcript: Transcript, arguments: Namespace) -> int:
    """Says how the run ended, or prints its record, and returns the exit code."""
    ending = transcript.ending
    assert ending
    if ending.reason == "failed":
        print_note(ending.detail)
    if arguments.json:
        print(as_json(transcript, arguments.with_files), end="")
    else:
        _print_summary(transcript, ending)
    return 1 if ending.reason == "failed" else 0


def _print_summary(run: Transcript, ending: log.Ended | log.Halted) -> None:
    """Prints the ending, the result, the checklist and the files, with the commands that go on from there."""
    if run.question:
        print(f"\n{question_text(run.question)}")
    elif ending.reason != "failed":
        _console().print(printable(f"\n{event_line(ending)}"), style="bold")
    last_message = run.messages[-1].text if run.messages else None
    if run.result and run.result != last_message:
        print_text(f"\nResult:\n{run.result}\n")
    if run.requirements and not run.question:
        print_text(f"Checklist: {wording.tally(run.checks)}", *map(wording.check_line, run.checks))
    if run.assumptions and not run.question:
        print_text("Assumed:", *(f"- {assumption}" for assumption in run.assumptions))
        print(f"To correct that: camel-studio resume {run.id} --note TEXT")
    if run.files:
        print_text(f"Files: {', '.join(run.files)}")
        print(f"To save them: camel-studio export {run.id} --out work.zip")
    print(f"Run {run.id} · {wording.totals(run)}")
    if ending.reason == "incomplete" and run.spec.files:
        print(f"To add or correct something: camel-studio resume {run.id} --note TEXT, or --file FILE")
        # Where the assistant found nothing, more turns would only ask the same of the same files.
        if all(check.lines == [MISSING] for check in run.checks if check.passed is False):
            return
    if hint := _HINTS.get(ending.reason):
        print("To go on:", hint.format(id=run.id, more=run.spec.turns + 3))
