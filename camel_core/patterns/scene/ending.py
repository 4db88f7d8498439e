"""When a scene ends, why, and what comes after it."""

from camel_core.cast.steps import Steps
from camel_core.checks.criteria import check_criterion
from camel_core.log.events import Ended, Limit, Passed
from camel_core.patterns.scene.coach import check_criteria, write_feedback
from camel_core.patterns.scene.order import silent_members
from camel_core.patterns.scene.stage import Stage
from camel_core.patterns.scene.views import table_of_views
from camel_core.text import plural


def ending_if_due(stage: Stage) -> Steps[Ended | Limit | None]:
    """Returns the scene's ending with its result, or None if it goes on.

    At the turn limit it first returns a Limit, so that a run which is resumed does not check the goal again.
    """
    ended = yield from _reason_to_end(stage)
    if not ended:
        return None
    if ended.reason == "turn_limit" and not _is_limit_logged(stage):
        return Limit(turns=stage.round - 1)
    if stage.spec.follow_up == "feedback":
        ended = yield from _with_coaching(stage, ended)
    elif stage.spec.follow_up == "views":
        ended = ended.but(result=(yield from table_of_views(stage)))
    return ended.but(detail=" ".join([ended.detail, *_bot_failures(stage)]))


def _is_limit_logged(stage: Stage) -> bool:
    since_last_move = stage.state.events[stage.moves[-1].seq :]
    return any(isinstance(event, Limit) for event in since_last_move)


def _reason_to_end(stage: Stage) -> Steps[Ended | None]:
    """Returns an ending that has no result yet, or None if nothing ends the scene here."""
    spec = stage.spec
    silent = silent_members(stage)
    causes = {move.why if isinstance(move, Passed) else "finished" for move in silent.values()}
    if "leaving" in causes:
        return Ended(reason="done", detail="You ended the scene.", unproven=True)
    has_run_dry = len(stage.names) - len(silent) < 2  # a talk needs two speakers
    is_at_a_break = has_run_dry or stage.place_in_round == 0
    if spec.goal and is_at_a_break and stage.moves_since_ending and not _is_limit_logged(stage):
        reached = yield from _ending_at_goal(stage)
        if reached:
            return reached
    open_goal = " Nothing shows that its goal is reached." if spec.goal else ""
    if has_run_dry and "finished" in causes:
        return Ended(reason="done", detail=f"Nobody has more to say.{open_goal}", unproven=True)
    if has_run_dry:
        return Ended(reason="no_progress", detail=f"Nobody has anything new to say.{open_goal}")
    if stage.round > spec.turns:
        detail = f"The scene reached its limit of {plural(stage.round - 1, 'round')}.{open_goal}"
        return Ended(reason="turn_limit", detail=detail)
    return None


def _ending_at_goal(stage: Stage) -> Steps[Ended | None]:
    """Asks the moderator whether the goal is reached. A yes counts only with a real quote."""
    if not stage.numbered_lines:
        return None
    grade = yield from check_criterion(stage.spec.goal, stage.numbered_lines, stage.prompts, "moderator")
    if not (grade.check.passed and grade.quote):
        return None
    detail = f"The moderator finds that the goal is reached. {grade.check.lines[0]}"
    return Ended(reason="done", detail=detail, checks=[grade.check])


def _with_coaching(stage: Stage, ended: Ended) -> Steps[Ended]:
    """Adds the coach's verdicts and feedback to an ending. With an unmet criterion it is not `done`."""
    checks = yield from check_criteria(stage)
    feedback = yield from write_feedback(stage, checks)
    ended = ended.but(checks=ended.checks + checks, result=feedback)
    if any(check.passed is False for check in checks):
        reason = "incomplete" if ended.reason == "done" else ended.reason
        detail = f"{ended.detail} The coach finds that the good outcome was not met."
        return ended.but(reason=reason, detail=detail, unproven=False)
    if checks and all(check.passed for check in checks):
        return ended.but(unproven=False)
    return ended


def _bot_failures(stage: Stage) -> list[str]:
    """Returns a sentence for each bot that failed to answer at some of its turns."""
    sentences = []
    for name in stage.names:
        messages = [turn.message for turn in stage.dialogue if turn.message.speaker == name]
        failures = sum("no_answer" in message.flags for message in messages)
        if failures:
            sentences.append(f"{name} gave no answer at {failures} of {plural(len(messages), 'turn')}.")
    return sentences
