"""The turns of a brief: ask for the open item, judge the answer, and end when none is open."""

from camel_core.cast.files import keep_files
from camel_core.cast.participants import Person
from camel_core.cast.request import Request
from camel_core.cast.steps import Ahead, EndRun, GetProfile, Steps
from camel_core.checks import unmet
from camel_core.checks.old_rules import check_rule
from camel_core.log.events import Ended, Event, Message, Question, Required, Verdict
from camel_core.log.result import answers_in
from camel_core.log.state import Turn
from camel_core.patterns.role_play.brief.checklist import checklist, questions_in, requirement, rules_in
from camel_core.patterns.role_play.brief.code import Code
from camel_core.patterns.role_play.brief.documents import DocumentQuestion
from camel_core.patterns.role_play.brief.ending import at_the_limit, finish
from camel_core.patterns.role_play.brief.job import Job
from camel_core.patterns.role_play.brief.style import Brief
from camel_core.patterns.role_play.brief.tables import TableQuestion
from camel_core.patterns.role_play.brief.writing import Writing
from camel_core.replies.guards.labels import Labels
from camel_core.replies.lists import edited_items, numbered
from camel_core.workspace.database import database_of
from camel_core.workspace.search import index_of

# How many items a local model works on at once.
TOGETHER = 4


def next_turn(brief: Brief) -> Steps[Event]:
    state = brief.state
    if not state.requirements:
        return (yield from _first_checklist(brief))
    exchange = brief.exchange
    if added := _added(brief, exchange):
        return added
    item = _open_item(brief, exchange)
    if item is None:
        return _reopened(brief) or (yield from finish(brief))
    job = job_for(brief, item)
    if exchange and exchange[-1].message.speaker == "assistant":
        return (yield from _judged(job, exchange[-1]))
    if exchange:
        return (yield from _answer(job, exchange[-1].message))
    if verdict := (yield from job.unasked()):
        return verdict
    if state.turns >= brief.spec.turns and not state.is_decided:
        return (yield from at_the_limit(brief))
    said: Event = Message(speaker="user", role=brief.spec.user, text=job.instruction())
    if "user" in state.taken_over:
        said = yield from Person("user", brief.spec.user).speak(state)
    return said.but(turn=state.turns + 1, to=["assistant"]) if isinstance(said, Message) else said


def job_for(brief: Brief, item: int) -> Job:
    kind = brief.state.requirements[item].kind
    if kind != "question":
        return (Code if kind == "code" else Writing)(brief, item)
    documents, tables = DocumentQuestion(brief, item), TableQuestion(brief, item)
    index, has_tables = index_of(brief.spec.files), bool(database_of(brief.spec.files).tables)
    if not (has_tables and index.passages):
        return tables if has_tables else documents
    link = tables.link
    in_documents = max((index.coverage(documents.text, hit.passage) for hit in documents.hits), default=0)
    in_tables = link.matched / (link.matched + len(tables.meant.ignored) or 1)
    return tables if in_tables > in_documents or (in_tables == 1 and tables.meant.is_computed) else documents


def _first_checklist(brief: Brief) -> Steps[Required]:
    spec, items = brief.spec, checklist(brief.spec)
    if spec.review:
        known = {" ".join(item.text.split()): item for item in items}
        shown = numbered(list(known))
        answer = yield Question(prompt="Check the checklist, and change it if you like.", text=shown)
        lines = edited_items(answer.text, shown)
        kept = {_bare(text): item for text, item in known.items()}
        others = [kept[_bare(line)] for line in lines if _bare(line) in kept]
        edited = [kept.get(_bare(line)) or requirement(line, spec, others) for line in lines]
        items = edited if any(item.kind != "rule" for item in edited) else [*items[:1], *edited]
    return Required(items=items)


def _bare(text: str) -> str:
    return text.replace("**", "").removesuffix(":")


def _added(brief: Brief, exchange: list[Turn]) -> Required | None:
    """What the person has asked for since: in the AI user's seat, in a note, or in the settings."""
    spec, state, has_files = brief.spec, brief.state, bool(brief.spec.files)
    if exchange:
        said = exchange[-1].message
        is_theirs = said.speaker == "user" and said.by_person
        items = questions_in(Labels().order(said.text), has_files) if is_theirs else []
    else:
        notes = [note for seat in brief.seats for note in state.notes.get(seat, [])]
        items = [item for note in notes for item in questions_in(note, has_files)]
        items += [rule for note in notes for rule in rules_in(note)]
        reviewed = " ".join(event.text or "" for event in state.events if isinstance(event, Question))
        new = [text for text in spec.requirements if " ".join(text.split()) not in reviewed]
        items += [requirement(text, spec, state.requirements) for text in new]
    known = {item.text for item in state.requirements}
    added = list({item.text: item for item in items if item.text not in known}.values())
    return Required(items=added) if added else None


def _open_item(brief: Brief, exchange: list[Turn]) -> int | None:
    state = brief.state
    asked = next((turn.message for turn in exchange if turn.message.speaker == "user"), None)
    if asked and asked.by_person:
        named = (
            at
            for at, item in enumerate(state.requirements)
            if item.kind != "rule" and item.text in asked.text
        )
        if (item := max(named, key=lambda at: len(state.requirements[at].text), default=None)) is not None:
            return item
    unsettled = [verdict for verdict in state.verdicts.values() if not verdict.settled]
    return (
        max(unsettled, key=lambda verdict: verdict.seq).item
        if unsettled
        else next(iter(brief.untouched), None)
    )


def _reopened(brief: Brief) -> Verdict | None:
    """A note goes to the last item. A run that is resumed tries again at what it left unmet."""
    state = brief.state
    worked = [one for one in state.verdicts.values() if state.requirements[one.item].kind != "rule"]
    if set(state.notes.get("assistant", []) + state.notes.get("user", [])) & set(brief.notes):
        last = max(worked, key=lambda one: (state.requirements[one.item].kind != "question", one.seq))
        return last.but(settled=False)
    ended = max((event.seq for event in state.events if isinstance(event, Ended)), default=0)
    left = [one for one in worked if one.check.passed is False and one.seq < ended]
    return left[0].but(settled=False) if left and state.turns < brief.spec.turns else None


def _answer(job: Job, instruction: Message) -> Steps[Event]:
    state = job.state
    is_theirs = "assistant" in state.taken_over and not state.work.choice
    speaker = (
        Person("assistant", job.spec.assistant) if is_theirs else (yield from job.assistant(instruction.text))
    )
    if job.small and not (job.attempts or state.taken_over) and (yield GetProfile("assistant")).grammar:
        yield Ahead((yield from _first_tries_beside(job)))
    try:
        said = yield from speaker.speak(state)
    except EndRun as end:  # the other items can still be done
        return (yield from job.give_up(job.verdict(unmet("assistant", job.text, end.ending.detail))))
    return said.but(turn=instruction.turn, to=["user"]) if isinstance(said, Message) else said


def _first_tries_beside(job: Job) -> Steps[list[Request]]:
    """Of the later items in its group, where they need nothing from the items before them."""
    brief, spec, requests = job.brief, job.spec, []
    items = [at for at, item in enumerate(job.state.requirements) if item.kind != "rule"]
    place = items.index(job.item)
    group = items[place + 1 : (place // TOGETHER + 1) * TOGETHER][: max(spec.turns - job.state.turns, 0)]
    for other in (job_for(brief, at) for at in group if at in brief.untouched and spec.drafts == 1):
        is_question = other.requirement.kind == "question"
        if other.requirement.function or (is_question and not (yield from other.unasked())):
            agent, cue, sampling = yield from other.small_step(other.instruction())
            requests.append(agent.ask(cue, sampling))
    return requests


def _judged(job: Job, turn: Turn) -> Steps[Verdict]:
    brief, state, answer = job.brief, job.state, Labels().body(turn.message.text)
    yield from keep_files(state, answer)
    verdict = yield from job.judge(answer, turn.work)
    others = [at for at in brief.untouched if at != job.item]
    # Every item has its first turn before any has another.
    can_ask_again = len(job.attempts) + 1 < job.tries and brief.spec.turns - state.turns > len(others)
    if not verdict.settled:
        return verdict if can_ask_again else (yield from job.give_up(verdict))
    if can_ask_again and job.keeps_rules and verdict.check.passed is not False and not others:
        result = answers_in({**state.verdicts, job.item: verdict}, state.files)
        checks = [check_rule(rule, result) for rule in brief.rules]
        if broken := [line for check in checks if check.passed is False for line in check.lines]:
            return verdict.but(
                check=verdict.check.but(source="rules", passed=False, lines=broken), settled=False
            )
    return verdict
