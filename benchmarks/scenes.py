"""Whether a scene keeps moving, beside plain alternation, and how much each seat reads.

The checks here are the benchmark's own, so that the guards do not mark their own work.
"""

import re
from argparse import ArgumentParser
from collections import Counter
from functools import partial
from pathlib import Path

import yaml
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from benchmarks.common import QUALITY_MODEL, models, print_table, run, share, together
from camel_core.log.events import Call
from camel_core.log.specs import RolePlaySpec, SceneSpec
from camel_core.log.transcript import Transcript
from camel_core.models.connect import chat_model

Lines = list[tuple[str, str]]
_POLITE = re.compile(
    r"(?i)\b(?:thank|welcome|glad|happy to|pleasure|appreciate|agree|you're right|good luck|goodbye"
    r"|hello|hi\b|(?:great|good|excellent|wonderful) (?:idea|point|question|plan|day)|sounds good"
    r"|sounds (?:great|like)|look(?:ing)? forward|feel free|let me know|here to help"
    r"|i understand|sorry|apologi)"
)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def found_in(text: str, other: str) -> float:
    """The share of the text's runs of three words that the other has too."""
    mine, theirs = ({*zip(said, said[1:], said[2:], strict=False)} for said in (words(text), words(other)))
    return len(mine & theirs) / max(len(mine), 1)


def stems(text: str) -> set[str]:
    return {word[:5] for word in words(text) if len(word) > 3}


def is_a_pleasantry(text: str) -> bool:
    """Outside its polite sentences it has fewer than five longer words."""
    rest = [one for one in re.split(r"(?<=[.!?])\s+", text) if not _POLITE.search(one)]
    return bool(_POLITE.search(text)) and len(stems(" ".join(rest))) < 5


def restates(text: str, earlier: str) -> bool:
    """One earlier message has 60% of its longer words, or 40% of its runs of three words."""
    return len(stems(text) & stems(earlier)) >= 0.6 * len(stems(text)) or found_in(text, earlier) >= 0.4


def speaks_for(text: str, other: str) -> bool:
    return bool(
        re.search(
            rf"(?i)\b{other}\W?:|(?:\bI am|\bI'm|(?:^|[.!?] )as) (?:an? |the )?{other}\b(?! said)", text
        )
    )


def marks(lines: Lines) -> Counter[str]:
    found: Counter[str] = Counter(messages=len(lines))
    for at, (name, text) in enumerate(lines):
        polite, again = is_a_pleasantry(text), any(restates(text, earlier) for _, earlier in lines[:at])
        found.update(polite=polite, again=again, idle=polite or again)
        found["for another"] += any(speaks_for(text, other) for other, _ in lines if other != name)
        found["opens alike"] += any(words(text)[:3] == words(earlier)[:3] for _, earlier in lines[:at])
    return found


def lines_of(transcript: Transcript) -> Lines:
    return [(one.speaker, one.text) for one in transcript.messages if one.speaker in transcript.spec.seats]


def alternate(spec: SceneSpec) -> Lines:
    """Each seat has the same facts, hears the others by name, and answers in turn."""
    chat = chat_model(spec.models.default.name)
    lines: Lines = []
    for member in spec.cast * spec.turns:
        system = (
            f"You are {member.name}. {spec.task} {member.background} {member.aim} Reply in two sentences."
        )
        messages: list[BaseMessage] = [SystemMessage(system)]
        heard = [] if lines and lines[0][0] != member.name else ["You speak first."]
        for name, text in lines:
            if name == member.name:
                messages, heard = [*messages, HumanMessage("\n\n".join(heard)), AIMessage(text)], []
            else:
                heard.append(f"{name}: {text}")
        messages.append(HumanMessage("\n\n".join(heard)))
        seed = (spec.models.seed or 0) + len(lines)
        reply = chat.invoke(messages, temperature=0.7, max_tokens=60, seed=seed, background=True)
        lines.append((member.name, str(reply.text).removeprefix(f"{member.name}:").strip()))
    return lines


def reading(transcript: Transcript) -> list[object]:
    """The least is a seat's last request, less the replies in it, which it wrote and need not read."""
    calls = [
        one for one in transcript.events if isinstance(one, Call) and one.speaker in transcript.spec.seats
    ]
    read = sum((call.usage.input_tokens or 0) - (call.usage.cached_tokens or 0) for call in calls)
    least = 0
    for seat in transcript.spec.seats:
        *earlier, last = [entry.calls[-1] for entry in transcript.entries if entry.calls[-1].speaker == seat]
        least += (last.usage.input_tokens or 0) - sum(call.usage.output_tokens or 0 for call in earlier)
    return [read, least, f"{read / least:.2f}"]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=Path(__file__).with_suffix(".yaml"))
    parser.add_argument("--model", default=QUALITY_MODEL)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--turns", type=int, default=6)
    parser.add_argument("--log", type=Path, help="write what was said to this file")
    arguments = parser.parse_args()
    shared = {"turns": arguments.turns, "models": models(arguments.model, arguments.seed)}
    scenes = yaml.safe_load(arguments.data.read_text(encoding="utf-8"))
    specs = [SceneSpec.model_validate(scene | shared) for scene in scenes]
    # One after another, as a person would play them. In a batch, caches are shared and so miscounted.
    runs = list(map(partial(run, background=False), specs))
    user, assistant = specs[0].seats
    pair = {"user": user, "assistant": assistant, "task": specs[0].task, "style": "talk", "specify": False}
    counted = {f"{len(one.spec.seats)} seats": one for one in runs}
    counted["The talk style"] = run(RolePlaySpec.model_validate(pair | shared), background=False)
    print_table(
        ["Scene", "Tokens read", "The least", "Ratio"],
        [[name, *reading(one)] for name, one in counted.items()],
    )
    methods = {"CAMEL Studio": list(map(lines_of, runs)), "Plain alternation": together(alternate, specs)}
    rows = []
    for method, played in methods.items():
        total = sum(map(marks, played), Counter[str]())
        counts = [
            share(total[mark], total["messages"]) for mark in ("idle", "polite", "again", "opens alike")
        ]
        rows.append([method, *counts, total["for another"]])
    print_table(
        ["Method", "Either", "Pleasantries", "Restating", "Opening alike", "Speaking for another"], rows
    )
    if arguments.log:
        said = ("\n".join(map(": ".join, lines)) for played in methods.values() for lines in played)
        arguments.log.write_text("\n\n".join(said), encoding="utf-8")


if __name__ == "__main__":
    main()
