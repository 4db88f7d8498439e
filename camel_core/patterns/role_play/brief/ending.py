"""The end of a brief: the checks on the whole result, and the count of what was met."""

from camel_core.cast.steps import Steps
from camel_core.checks.old_rules import check_rule
from camel_core.checks.tests import check_files
from camel_core.log.events import Ended, Event, Limit, StopReason, Verdict
from camel_core.log.result import answers_in
from camel_core.log.wording import tally
from camel_core.patterns.role_play.brief.checklist import TESTS
from camel_core.patterns.role_play.brief.code import Code
from camel_core.patterns.role_play.brief.style import Brief
from camel_core.text import plural


def finish(brief: Brief) -> Steps[Event]:
    if verdict := (yield from _outdated(brief)):
        return verdict
    checks = brief.state.progress
    if any(check.passed is False for check in checks):
        return _ending(brief, "incomplete", "")
    is_proven = any(check.passed for check in checks)
    return _ending(brief, "done", "").but(unproven=not is_proven)


def at_the_limit(brief: Brief) -> Steps[Event]:
    if verdict := (yield from _outdated(brief)):
        return verdict
    yield Limit(turns=brief.state.turns)
    left = f", with {plural(len(brief.untouched), 'item')} not reached" * bool(brief.untouched)
    return _ending(brief, "turn_limit", f"The run stopped after {plural(brief.state.turns, 'turn')}{left}. ")


def _ending(brief: Brief, reason: StopReason, lead: str) -> Ended:
    checks = brief.state.progress
    detail = f"{lead}Requirements: {tally(checks)}."
    return Ended(reason=reason, detail=detail, result=brief.state.result_so_far or None, checks=checks)


def _outdated(brief: Brief) -> Steps[Verdict | None]:
    """A new verdict for one item, if later work could have changed it. A rule holds for the whole result."""
    spec, state = brief.spec, brief.state
    answered = max((turn.message.seq for turn in brief.dialogue), default=0)
    changed = min(answered, max((versions[-1].seq for versions in state.versions.values()), default=0))
    for at, verdict in sorted(state.verdicts.items()):
        if state.requirements[at].kind == "code" and verdict.settled and verdict.seq < changed:
            return (yield from Code(brief, at).tested()).but(settled=True)
    for at, item in enumerate(state.requirements):
        last = state.verdicts.get(at)
        if item == TESTS and not (last and last.seq > answered):
            check = yield from check_files(state.files, spec.tests, "", spec.code_timeout, spec.files)
            return Verdict(item=at, check=check.but(text=item.text))
        if item.kind == "rule" and item != TESTS:
            check = check_rule(item.text, answers_in(state.verdicts, state.files))
            if not last or last.check != check:
                return Verdict(item=at, check=check)
    return None
