"""How each reader of text slows on a long run of one sign, from a reply's size to ten times that."""

from argparse import ArgumentParser
from collections.abc import Callable

from benchmarks.common import print_table, timed
from camel_core.checks import arithmetic, figures, numbers, quotes, rules, sources
from camel_core.checks.examples import examples_in
from camel_core.exchange import markdown, markup
from camel_core.patterns.role_play.guided.modules import stubs_in
from camel_core.patterns.role_play.guided.queries import query_in
from camel_core.patterns.scene.addressing import named_in
from camel_core.replies import code, files, lists, loose_json, thoughts, tool_calls, turn_end, verdicts
from camel_core.replies.guards.dialogue import InstructionGuards
from camel_core.replies.guards.done_marker import MARKER, find_done_marker
from camel_core.replies.guards.loops import without_loop
from camel_core.replies.guards.talk import TalkGuards
from camel_core.text import count_words, unfenced
from camel_core.workspace import words
from camel_core.workspace.search import Passage

USUAL_SIZE = 2000
RUNS = ("1", " ", "\n", ".", "a", "*", "_", "`", "<", "[", "-", "1,", "1 ")
_PASSAGES = [Passage(1, "lease.txt", "", "The rent is 900.", ("The rent is 900.",))]
READERS: dict[str, Callable[[str], object]] = {
    "Sentences": words.sentences,
    "Words": words.words_of,
    "Word count": count_words,
    "Figures": numbers.values_meant,
    "Figures with no source": lambda text: figures.figures_not_in(text, [text]),
    "Sums": arithmetic.wrong_sums,
    "Quotes": lambda text: quotes.find_quote("rent is 900", text),
    "Citations": lambda text: quotes.look_up_sources(text, _PASSAGES),
    "Terms": lambda text: rules.count_term(text, "rent"),
    "Claims": sources.claims_in,
    "Examples in a task": examples_in,
    "Stubs in a task": stubs_in,
    "List items": lists.list_items,
    "Edited lists": lambda text: lists.edited_items(text, "1. Saw."),
    "Typed lines": lists.typed_lines,
    "JSON": lambda text: list(loose_json.objects(text)),
    "Tool calls": lambda text: tool_calls.read_call(text, ["calculator"]),
    "Tool results": lambda text: tool_calls.tool_of_a_written_result(text, ["calculator"]),
    "A critic's choice": lambda text: verdicts.read_verdict(text, 3),
    "Programs": code.extract_program,
    "Named files": files.offered_files,
    "Queries": query_in,
    "Thoughts": thoughts.split_thoughts,
    "A turn's end": turn_end.split_turn,
    "The done marker": lambda text: find_done_marker(f"{text} {MARKER}"),
    "Loops": lambda text: without_loop(text, "", True),
    "Instructions": lambda text: InstructionGuards(roles=["Ann"]).read("user", text),
    "Solutions": lambda text: InstructionGuards(roles=["Ann"]).read("assistant", text),
    "Speech": lambda text: TalkGuards({"Ann": "Ann", "Ben": "Ben"}).read("Ann", text),
    "Who is named": lambda text: named_in(text, ["Ann", "Ben"]),
    "A fenced file": unfenced,
    "HTML": markup.assembled_html,
    "Markdown": markdown.safe_markdown,
}


def _seconds(reader: Callable[[str], object], run: str, size: int) -> float:
    signs = run * (size // len(run))
    return timed(reader, f"{signs}!x") + timed(reader, f"So 1{signs}!x")


def main() -> None:
    ArgumentParser(description=__doc__).parse_args()
    rows = []
    for name, reader in READERS.items():
        reader("The first call may import or compile.")
        slowest, run = max((_seconds(reader, run, 10 * USUAL_SIZE), run) for run in RUNS)
        usual = _seconds(reader, run, USUAL_SIZE)
        rows.append([name, repr(run), f"{usual * 500:.1f}", f"{slowest * 500:.1f}", f"{slowest / usual:.0f}"])
    print_table(["Reader", "Slowest run", "ms, usual size", "ms, ten times that", "Ratio"], rows)


if __name__ == "__main__":
    main()
