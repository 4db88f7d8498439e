"""The end of a guided role-play: the checks on the whole result, and the count of what was met."""

from camel_core.cast.steps import Steps, notify_once, takes_small_steps
from camel_core.checks import unchecked
from camel_core.checks.review import Opinion, ask_opinion
from camel_core.checks.tests import check_files
from camel_core.log.events import Check, Ended, Event, Limit, Requirement, StopReason, Verdict
from camel_core.log.result import without_marks
from camel_core.log.wording import tally
from camel_core.patterns.role_play.guided.code import tested_again
from camel_core.patterns.role_play.guided.follow_ups import further_steps, redo_for_broken_rules
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.repairs import tests_added_to
from camel_core.patterns.role_play.guided.review import cited_passages, reviewer_of
from camel_core.patterns.role_play.guided.rules import names_an_amount
from camel_core.patterns.role_play.guided.style import TESTS, Guided
from camel_core.text import paragraphs, plural

NOTHING_LEFT = "There is nothing left to try again. To go on, send a follow-up message."


def go_on(guided: Guided) -> Steps[Event | None]:
    """Reopens a finished run that was resumed with nothing new: retries what is unmet, or plans more."""
    spec, state = guided.spec, guided.state
    last_ending_seq = max((event.seq for event in state.events if isinstance(event, Ended)), default=0)
    if last_ending_seq < guided.plans[-1].seq or state.turns >= spec.turns:
        return None
    verdicts = [verdict for at, verdict in state.verdicts.items() if state.requirements[at].kind != "rule"]
    for verdict in verdicts:
        if verdict.check.passed is False and verdict.seq < last_ending_seq:
            return verdict.but(settled=False)  # so the item is asked for again
    if any(verdict.seq > last_ending_seq for verdict in verdicts):
        return None
    if again := redo_for_broken_rules(guided):
        return again
    if spec.files or spec.tests:
        yield from notify_once(state, NOTHING_LEFT)
        return None
    return (yield from further_steps(guided))


def finish(guided: Guided) -> Steps[Event]:
    """Gives the next verdict that is still due, or else ends the run by its checks."""
    if verdict := (yield from _next_check(guided)):
        return verdict
    checks = guided.state.progress
    if any(check.passed is False for check in checks):
        return _ending(guided, "incomplete")
    return _ending(guided, "done").but(unproven=not all(check.passed for check in checks))


def at_the_limit(guided: Guided) -> Steps[Event]:
    """Gives the next verdict that is still due, or else ends the run at its turn limit."""
    if verdict := (yield from _next_check(guided)):
        return verdict
    yield Limit(turns=guided.state.turns)
    turns, left = plural(guided.state.turns, "turn"), plural(len(guided.open_items), "item")
    return _ending(guided, "turn_limit", f"The run stopped after {turns}, with {left} not reached. ")


def _ending(guided: Guided, reason: StopReason, lead: str = "") -> Ended:
    checks = guided.state.progress
    detail = f"{lead}Requirements: {tally(checks)}."
    return Ended(reason=reason, detail=detail, result=guided.state.result_so_far or None, checks=checks)


def _next_check(guided: Guided) -> Steps[Verdict | None]:
    """Checks the first rule or code item whose verdict is missing or out of date. None if there is none."""
    state = guided.state
    last_message_seq = max((turn.message.seq for turn in guided.dialogue), default=0)
    last_write_seq = max((versions[-1].seq for versions in state.versions.values()), default=0)
    code_changed_seq = min(last_message_seq, last_write_seq)
    for position, line in enumerate(state.requirements):
        last = state.verdicts.get(position)
        if line.kind == "code" and last and last.settled and last.seq < code_changed_seq:
            return (yield from tested_again(Item(guided, position), last))
        if line.kind == "rule" and not (last and last.settled and last.seq > _last_change(guided, line)):
            return Verdict(item=position, check=(yield from _check_rule_on_the_work(guided, line)))
    return None


def _last_change(guided: Guided, rule: Requirement) -> int:
    """Returns the log position of the latest verdict on, or withdrawal of, any item that the rule covers."""
    verdicts = guided.state.verdicts
    seqs = [verdicts[position].seq for position in guided.scope_of(rule) if position in verdicts]
    for plan in guided.plans:
        withdrawn = {position for position, line in plan.revised.items() if line.kind == "withdrawn"}
        if withdrawn.intersection(rule.about or withdrawn):  # an empty `about` means all items
            seqs.append(plan.seq)
    return max(seqs, default=0)


def _check_rule_on_the_work(guided: Guided, rule: Requirement) -> Steps[Check]:
    """Checks a rule against the files or the answers that it holds for."""
    spec = guided.spec
    if rule == TESTS:
        added_to = tests_added_to(spec.files, guided.state.files)
        files = {path: text for path, text in guided.state.files.items() if path not in added_to}
        check = yield from check_files(files, spec.tests, "", spec.code_timeout, spec.files)
        return check.but(text=rule.text)
    if not (text := guided.text_under(rule)):
        return unchecked("rules", rule.text, "There is no answer to hold to it.")
    check = guided.check_by_code(rule) if rule.checks else (yield from review_rule(guided, rule, text))
    if check.passed and not guided.state.verdicts.keys() >= set(guided.scope_of(rule)):
        return check.but(passed=None, lines=["Some of its items have not been worked on.", *check.lines])
    return check


def review_rule(guided: Guided, rule: Requirement, text: str) -> Steps[Check]:
    """Has the AI user say whether a text keeps a rule."""
    prompts, role = guided.prompts, guided.spec.user
    # The answer comes first, so that a local model reads it once for all the rules.
    request = prompts("guided/review_rule", answer=text.replace("</answer>", "< /answer>"), rule=rule.text)
    if earlier := _earlier_version(guided, rule):  # a rule such as "shorter" needs it
        request = paragraphs(prompts("guided/earlier_version", answer=earlier), request)
    is_small = yield from takes_small_steps("user")
    if not is_small:  # a rule such as "quote the clause" needs the sources
        verdicts = filter(None, map(guided.state.verdicts.get, guided.scope_of(rule)))
        citations = [cited for verdict in verdicts for cited in verdict.check.citations]
        request = paragraphs(cited_passages(guided, citations), request)
    opinion = yield from ask_opinion(reviewer_of(guided), request, prompts)
    if is_small and opinion.accepts and (yield from names_an_amount(rule.text, prompts)):
        opinion = Opinion(None, f"Code has no check for this, and the {role} cannot count reliably.")
    return Check(text=rule.text, source=role, passed=opinion.accepts, lines=[opinion.line(role)])


def _earlier_version(guided: Guided, rule: Requirement) -> str:
    """Gives what the rule's items came to before the person's last message."""
    events = guided.state.events[: guided.notes[-1].seq] if guided.notes else []
    settled = {event.item: event for event in events if isinstance(event, Verdict) and event.settled}
    return paragraphs(*(without_marks(settled[at].section) for at in guided.scope_of(rule) if at in settled))
