"""The turns of a guided role-play: plan, instruct, answer, and check."""

from functools import partial

from camel_core.cast.files import keep_files
from camel_core.cast.participants import Model, Person
from camel_core.cast.steps import EndRun, GetProfile, Steps, takes_small_steps
from camel_core.cast.tool_loop import with_tools
from camel_core.checks import unmet
from camel_core.log.events import HAND_BACK, Event, Message, Question, Verdict
from camel_core.log.result import MISSING, without_marks
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.critic import choose_draft
from camel_core.patterns.role_play.guided import checklist, ending, follow_ups
from camel_core.patterns.role_play.guided.code import is_written, restore_files, run_tests
from camel_core.patterns.role_play.guided.facts import Facts, check_facts
from camel_core.patterns.role_play.guided.item import BY_CODE, Item
from camel_core.patterns.role_play.guided.material import Material
from camel_core.patterns.role_play.guided.repairs import is_a_repair
from camel_core.patterns.role_play.guided.review import review, review_a_gap
from camel_core.patterns.role_play.guided.small_steps import SmallSteps
from camel_core.patterns.role_play.guided.style import LOOKUPS, Guided
from camel_core.patterns.role_play.guided.whole_files import WholeFiles
from camel_core.tools.catalog import tools_of

TRIES = {"question": 2, "query": 3, "summary": 2, "chart": 3, "clean": 2, "work": 3, "code": 4}
# While every query has failed. One that is written afresh costs little, and may run.
TRIES_FOR_ANY_ROWS = 6
UNCHECKED = "Unchecked: see the checklist before you rely on this."


def next_turn(guided: Guided) -> Steps[Event]:
    """Takes the next step: plan, instruct, answer, check, or end the run."""
    if not guided.plans:
        return (yield from checklist.first_checklist(guided))
    if pending := guided.pending:
        position = pending[0].message.item
        item = Item(guided, guided.open_items[0] if position is None else position)
        if pending[-1].message.speaker == "assistant":
            return (yield from _check(item))
        return (yield from _answer(item))
    if changes := (yield from follow_ups.follow_up(guided)):
        return changes
    if not (open_items := guided.open_items):
        return (yield from ending.go_on(guided)) or (yield from ending.finish(guided))
    if guided.state.turns >= guided.spec.turns and not guided.state.is_decided:
        open_items = [position for position in open_items if guided.is_a_follow_up(position)]
        if not open_items:
            return (yield from ending.at_the_limit(guided))
    item = Item(guided, open_items[0])
    if is_written(item):
        return (yield from _review_and_decide_on_a_retry(item, Facts((yield from run_tests(item)))))
    return (yield from _instruct(item))


def material_for(item: Item, speaker: str) -> Steps[Material]:
    """Chooses how a speaker gets the files, by the size of its model."""
    kind = SmallSteps if (yield from takes_small_steps(speaker)) else WholeFiles
    return kind(item, (yield GetProfile(speaker)))


def _instruct(item: Item) -> Steps[Event]:
    """Makes the AI user's instruction: the item, or the objection to the last answer.

    The AI user words it itself only if it has a background, a prompt of its own or drafts to write.
    """
    guided, spec, state = item.guided, item.spec, item.state
    objection = item.attempts[-1].verdict.objection if item.attempts else ""
    drafts = spec.drafts if spec.critic_for != "assistant" else 1
    has_own_voice = (
        spec.user_background or drafts > 1 or {"role_play/user", "guided/user_system"} & set(spec.prompts)
    )
    event: Event = Message(speaker="user", role=spec.user, text=objection or item.instruction)
    if "user" in state.taken_over and not state.work.choice:
        question = Question(
            prompt=f"Your turn as the {spec.user}.", text=item.instruction, options=[HAND_BACK]
        )
        event = yield from Person("user", spec.user, question).speak(state)
    elif has_own_voice and not objection:
        model = Model(guided.agent("user"), item.asked, item.prompts, Sampling(0.2))
        event = yield from _with_drafts(item, model).speak(state)
    if isinstance(event, Message):
        return event.but(turn=state.turns + 1, to=["assistant"], item=item.position)
    return event


def _with_drafts(item: Item, model: Model) -> Model:
    """Has a model write several drafts for a critic, if the run asks for that."""
    if item.spec.drafts > 1 and item.spec.critic_for in (model.agent.speaker, "both"):
        model.options["drafts"] = item.spec.drafts
        model.review = partial(choose_draft, item.guided, item.asked)
    return model


def _answer(item: Item) -> Steps[Event]:
    """Has the assistant, or the person in its seat, answer the pending instruction."""
    spec, state = item.spec, item.state
    if "assistant" in state.taken_over and not state.work.choice:
        speaker: Person | Model = Person("assistant", spec.assistant)
    else:
        speaker = yield from _assistant_for(item)
    try:
        event = yield from speaker.speak(state)
    except EndRun as end:  # the other items can still be done
        failure = item.verdict(unmet("assistant", item.text, end.ending.detail), "Not answered.")
        return (yield from _best_try(item, failure))
    if isinstance(event, Message):
        return event.but(turn=item.guided.pending[0].message.turn, to=["user"])
    return event


def _assistant_for(item: Item) -> Steps[Model]:
    """Sets the assistant up with the item's material, and with tools if it can use any."""
    material = yield from material_for(item, "assistant")
    asking = yield from material.for_assistant()
    assistant = _with_drafts(item, Model(asking.agent, asking.cue, item.prompts, asking.sampling))
    if asking.tools is None:
        return assistant
    if tools := tools_of(item.spec, files=lambda: item.state.files, given=asking.tools):
        loop = yield from with_tools(item.state, asking.agent, tools, item.prompts)
        loop.agent.stored_messages += asking.agent.stored_messages[1:]
        assistant.tools, assistant.agent = loop, loop.agent
    return assistant


def _check(item: Item) -> Steps[Verdict]:
    """Keeps the answer's files, has code check its facts, and gives the verdict."""
    turn = item.guided.pending[-1]
    material = yield from material_for(item, "assistant")
    # Shown only some of a module, a small model gives only some, which must not replace the whole file.
    gives_parts = isinstance(material, SmallSteps) and item.kind == "code" and is_a_repair(item)
    if turn.message.by_person or not gives_parts:
        yield from keep_files(item.state, turn.message.text)
    answer = material.with_sources(turn.message.text)
    facts = yield from check_facts(item, turn, answer)
    return (yield from _review_and_decide_on_a_retry(item, facts))


def _review_and_decide_on_a_retry(item: Item, facts: Facts) -> Steps[Verdict]:
    """Has the AI user review an answer, and leaves the item open if another try could do better."""
    verdict = facts.verdict
    if verdict.check.passed is not False:
        verdict = yield from review(item, facts, (yield from material_for(item, "user")))
    elif verdict.check.source == "assistant":  # it says that the files hold no answer
        verdict = yield from review_a_gap(item, verdict, (yield from material_for(item, "user")))
    if _has_a_try_left(item, verdict) and (yield from _another_try_could_help(item, verdict)):
        return verdict.but(settled=False)
    return (yield from _best_try(item, verdict))


def _another_try_could_help(item: Item, verdict: Verdict) -> Steps[bool]:
    """Tells whether the assistant would have anything new to go on: a reason, or other passages."""
    check = verdict.check
    if check.passed is not False and (verdict.settled or _has_an_unchecked_try(item)):
        return False
    # With no reason to give the assistant, only other passages could change its answer.
    if item.kind == "question" and not verdict.objection and check.source not in (BY_CODE, "rules"):
        return (yield from material_for(item, "assistant")).has_more
    # The assistant is a check's source where it gave no answer, or said that the files have none.
    gave_up_unopposed = check.source == "assistant" and not verdict.objection
    return not gave_up_unopposed


def _has_an_unchecked_try(item: Item) -> bool:
    """Tells whether an earlier try was already left unchecked."""
    return any(attempt.verdict.check.passed is None for attempt in item.attempts)


def _has_a_try_left(item: Item, verdict: Verdict) -> bool:
    """Tells whether the item may be tried again. Every item gets its first turn before any gets another."""
    guided = item.guided
    others = [position for position in guided.open_items if position != item.position]
    has_a_turn = guided.is_a_follow_up(item.position) or item.spec.turns - item.state.turns > len(others)
    checks = [*(attempt.verdict.check for attempt in item.attempts), verdict.check]
    # Code fails a query only if it does not run, joins wrongly or finds nothing.
    has_only_failed = all(check.passed is False and check.source == BY_CODE for check in checks)
    has_no_rows = item.kind == "query" and has_only_failed
    return has_a_turn and len(checks) < (TRIES_FOR_ANY_ROWS if has_no_rows else TRIES[item.kind])


def _best_try(item: Item, last: Verdict) -> Steps[Verdict]:
    """Settles the item. If no try was accepted, the one that came nearest is kept, with a warning."""
    best = last
    # A larger model that now finds no answer has taken its earlier ones back.
    found_no_answer = last.check.source == "assistant" and last.section.startswith(MISSING)
    is_retracted = found_no_answer and not (yield from takes_small_steps("assistant"))
    is_in_doubt = last.check.passed is False or (last.check.passed is None and not last.settled)
    if is_in_doubt and not is_retracted:
        tries = [*(attempt.verdict for attempt in item.attempts), last]
        # An unchecked try ranks above any that failed.
        best = max(tries, key=lambda verdict: (verdict.check.passed is None, verdict.check.score or 0))
    if best is not last and item.requirement.path:
        yield from restore_files(item, best)
    best, check = best.but(settled=True), best.check
    states_its_tests = item.kind == "code" and not best.objection
    if check.passed or states_its_tests or check.source in ("rules", "assistant"):
        return best
    if check.passed is None:
        return best.but(remark=UNCHECKED) if item.kind in LOOKUPS else best
    if item.kind == "question":  # the result does not rest on a source that was not accepted
        best = best.but(check=check.but(citations=[]), section=without_marks(best.section))
    why = "" if check.lines[0] in best.section else check.lines[0]
    return best.but(remark=f"Not confirmed. {why}".strip())
