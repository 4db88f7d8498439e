"""Corrects the mistakes that small models usually make in a plan. Each function changes it in place."""

import json

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import GetProfile, Steps, takes_small_steps
from camel_core.checks.quotes import find_quote, without_quotes
from camel_core.log.events import Call, ItemKind, Notice
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.classifying import classify_request
from camel_core.patterns.role_play.guided.plan_schema import Plan, PlannedItem, Splitting
from camel_core.patterns.role_play.guided.second_thoughts import (
    asks_for_a_letter,
    asks_for_a_summary,
    asks_for_fewer_rows,
    asks_for_one_document,
    is_plainly_a_summary,
)
from camel_core.patterns.role_play.guided.style import LOOKUPS
from camel_core.text import LIST_MARK
from camel_core.workspace.words import language_of, sentences

# Log odds of "several" against "one". A request for one text with many demands comes to about 1.
SEVERAL_TEXTS_MIN_ODDS = 2.5
# The same log odds for one sentence about a table, by the kind that it was first given.
MORE_THAN_A_CLEANING_MIN_ODDS = {"clean": -4.0, "work": -1.0}
ONLY_ANSWERS = "The planner takes it that you want only the answers. For a summary as well, ask for one."


def join_a_divided_text(
    plan: Plan, planner: CAMELAgent, request: str, message: str, prompts: Prompts
) -> Steps[None]:
    """Makes the whole message one item, if the plan has cut one text or one letter into several."""
    is_divided = yield from _divides_one_text(plan, planner, request, message, prompts)
    if is_divided or (yield from _divides_a_letter(plan, prompts)):
        plan.items = [PlannedItem(text=message, file=plan.items[0].file)]


def _divides_one_text(
    plan: Plan, planner: CAMELAgent, request: str, message: str, prompts: Prompts
) -> Steps[bool]:
    """Tells whether a plan of several texts is really of one: the planner was unsure, or now counts only one.

    A small model makes a text of its own out of a demand, such as "Use short sentences", or a listed point.
    """
    is_only_writing = plan.asks == "several" and {item.kind for item in plan.items} == {"work"}
    if not (is_only_writing and (yield GetProfile("planner")).gives_odds):
        return False
    is_unsure = (yield from _odds_of_several(planner, request)) < SEVERAL_TEXTS_MIN_ODDS
    return is_unsure or (yield from asks_for_one_document(message, prompts))


def _odds_of_several(planner: CAMELAgent, request: str) -> Steps[float]:
    """Returns the log odds that the planner takes a message to ask for several things, and not for one."""
    sampling = Sampling(0, prefill='{"asks": "', odds_of=("several", "one"))
    call: Call = yield planner.ask(request, sampling, unseen=True)
    return float(call.text)


def splitting_after_a_cleaning(plan: Plan, planner: CAMELAgent, request: str) -> Steps[Splitting]:
    """Returns "always" if a one-item plan probably hides a cleaning and a further request, else "never"."""
    kinds = [item.kind for item in plan.items]
    profile = yield GetProfile("planner")
    if not profile.gives_odds:  # a server is sent no grammar, so it was free to divide the sentence
        return "never"
    # A small model may call the two together plain work.
    if kinds not in (["clean"], ["work"]):
        return "never"
    odds = yield from _odds_of_several(planner, request)
    return "always" if odds >= MORE_THAN_A_CLEANING_MIN_ODDS[kinds[0]] else "never"


def join_cleanings(plan: Plan, whole: Plan, message: str, prompts: Prompts) -> Steps[bool]:
    """Joins the parts of a divided sentence that ask for a cleaning. False if the person asked for none.

    `whole` is the plan of the same sentence as one item.
    """
    is_small = yield from takes_small_steps("planner")
    for item in plan.items:
        is_doubtful = is_small and item.kind in ("work", "query")
        if is_doubtful and (yield from _classified_kind(item.text, prompts)) == "clean":
            item.kind, item.file = "clean", None
    cleanings = [item for item in plan.items if item.kind == "clean"]
    # Made to divide a sentence, a small model may invent a part.
    quoted = [item.text for item in cleanings if find_quote(item.text, message)]
    if not (quoted or (cleanings and whole.items[0].kind == "clean")):
        return False
    first = cleanings[0]
    first.text = " ".join(quoted) or first.text
    first.removes = next((item.removes for item in cleanings if item.removes), None)
    plan.items = [item for item in plan.items if item is first or item.kind != "clean"]
    return True


def _classified_kind(words: str, prompts: Prompts) -> Steps[ItemKind | None]:
    """Asks the planner what kind of item some words about a spreadsheet ask for."""
    intent = yield from classify_request(words, [], ["query", "chart", "clean", "work"], prompts)
    return intent.kind if intent else None


def find_a_missed_letter(plan: Plan, message: str, prompts: Prompts) -> Steps[None]:
    """Gives a letter its file, where a small model has taken it for a goal and made facts up about it."""
    is_one_text = plan.asks == "goal" and [item.kind for item in plan.items] == ["work"]
    if is_one_text and not plan.items[0].file and (yield from asks_for_a_letter(message, prompts)):
        plan.items[0].file, plan.assumptions = "letter.md", []


def _divides_a_letter(plan: Plan, prompts: Prompts) -> Steps[bool]:
    """Tells whether a plan would look up the questions that a letter is to put to someone else."""
    kinds = [item.kind for item in plan.items]
    if len(kinds) < 2 or kinds[0] != "work" or any(kind not in LOOKUPS for kind in kinds[1:]):
        return False
    opening = plan.items[0].text
    return opening.endswith((":", "：")) and (yield from asks_for_a_letter(opening, prompts))


def drop_echoes(plan: Plan, message: str, so_far: str) -> None:
    """Drops the items of a follow-up that only copy the checklist, unless that leaves none."""

    def is_an_echo(item: PlannedItem) -> bool:
        return bool(find_quote(item.text, so_far)) and not (item.replaces or find_quote(item.text, message))

    plan.items = [item for item in plan.items if not is_an_echo(item)] or plan.items


def restore_questions(plan: Plan, message: str) -> None:
    """Puts the person's own question back where the planner has reworded it and added nothing.

    A small model turns "When it floods, what is that called?" into "When does it flood?".
    A question that has become several items stays divided.
    """
    if len(plan.items) < 2:
        return
    language = language_of(message)
    asked = {text: text for text in sentences(LIST_MARK.sub("\n\n", message))}
    items_from: dict[str, list[PlannedItem]] = {}
    for item in plan.items:
        if shared := language.overlaps(item.text, asked):
            items_from.setdefault(max(shared, key=shared.__getitem__), []).append(item)
    for sentence, items in items_from.items():
        if len(items) != 1 or items[0].kind not in LOOKUPS or not sentence.endswith(("?", "？")):
            continue
        terms = set(language.terms(items[0].text))
        if terms and terms.issubset(language.terms(sentence)):
            items[0].text = sentence


def drop_a_lead_in(
    plan: Plan, planner: CAMELAgent, request: str, message: str, prompts: Prompts
) -> Steps[None]:
    """Drops a summary that was planned from the words that lead into a list of questions."""
    if not (yield from _wants_only_answers(plan, planner, request)):
        return
    if not (yield from _plainly_asks_for_its_summary(plan, message, prompts)):
        plan.items = [item for item in plan.items if item.kind in LOOKUPS]
        yield Notice(text=ONLY_ANSWERS)


def _wants_only_answers(plan: Plan, planner: CAMELAgent, request: str) -> Steps[bool]:
    """Tells whether a summary that is planned beside questions is only the report that is to hold them.

    A small model copies "Write a briefing that answers these" as an item, and cannot say if it is one.
    So it is given a plan that opens with the questions, to see whether it adds anything.
    """
    lookups = [{"kind": item.kind, "text": item.text} for item in plan.items if item.kind in LOOKUPS]
    others = [item.kind for item in plan.items if item.kind not in LOOKUPS]
    if others != ["summary"] or len(lookups) < 2 or not (yield GetProfile("planner")).grammar:
        return False
    # The JSON is left open after the last question, for the planner to go on with.
    opening = json.dumps({"asks": "several", "items": lookups}, ensure_ascii=False).removesuffix("}]}")
    call: Call = yield planner.ask(request, Sampling(0, max_tokens=3, prefill=opening), unseen=True)
    # Going on to the next field without closing the list also ends it.
    return call.text.removeprefix(opening).startswith(("}]", '}, "'))


def _plainly_asks_for_its_summary(plan: Plan, message: str, prompts: Prompts) -> Steps[bool]:
    """Whether the sentence that the summary was planned from plainly asks for one, and opens no list."""
    planned = next(item.text for item in plan.items if item.kind == "summary")
    # The planner may have cut "that answers these questions" off it.
    sentence = next((text for text in sentences(message) if find_quote(planned, text)), planned)
    return not sentence.endswith((":", "：")) and (yield from is_plainly_a_summary(sentence, prompts))


def drop_unmeant_summaries(plan: Plan, prompts: Prompts) -> Steps[bool]:
    """Turns each summary that the planner does not confirm into plain work. True if there was one."""
    found = False
    for item in plan.items:
        if item.kind == "summary" and not (yield from asks_for_a_summary(item.text, prompts)):
            item.kind, found = "work", True
    return found


def find_a_missed_summary(plan: Plan, prompts: Prompts) -> Steps[None]:
    """Makes a lone piece of writing a summary if it plainly is one, so that the whole document is read."""
    if [item.kind for item in plan.items] != ["work"]:
        return
    if (yield from is_plainly_a_summary(plan.items[0].text, prompts)):
        plan.items[0].kind = "summary"


def classify_work_on_a_table(plan: Plan, message: str, prompts: Prompts) -> Steps[None]:
    """Makes each piece of writing a cleaning, a chart or a query, if that is what it asks for.

    A lone one is not made a query: if it wants figures, it is planned as a report.
    """
    is_alone = len(plan.items) == 1
    if plan.asks in ("goal", "report"):
        return
    allowed: tuple[str, ...]
    for item in plan.items:
        if item.kind == "work":
            allowed = ("clean", "chart") if is_alone else ("clean", "chart", "query")
        elif item.kind == "query" and is_alone and len(sentences(message)) > 1:
            allowed = ("chart",)  # as in "Who paid what? Make a pie."
        else:
            continue
        kind = yield from _classified_kind(message if is_alone else item.text, prompts)
        if kind == "chart" and is_alone and (item.file or "").endswith(".md"):
            continue  # it is a document with a chart in it, and is planned as a report
        if kind and kind in allowed:
            item.kind, item.file = kind, None


def confirm_removals(plan: Plan, message: str, prompts: Prompts) -> Steps[None]:
    """Sets the words by which a cleaning may remove rows, or None where the person did not ask for that."""
    has_odds = (yield GetProfile("planner")).gives_odds
    for item in plan.items:
        if item.kind != "clean":
            item.removes = None
        elif has_odds:  # a small model leaves the words out of its plan, or makes some up
            # "Without York" may be meant for a total.
            others = [other.text for other in plan.items if other.kind != "clean"]
            item.removes = yield from _words_for_removal(item, without_quotes(message, others), prompts)
        else:
            item.removes = find_quote(item.removes or "", message) or None


def _words_for_removal(item: PlannedItem, message: str, prompts: Prompts) -> Steps[str | None]:
    """Returns the message, or the item's part of it, if the planner takes that to ask for rows to go."""
    parts = [find_quote(sentence, message) for sentence in sentences(item.text)]
    for words in dict.fromkeys(filter(None, [message, *parts])):
        if (yield from asks_for_fewer_rows(words, prompts)):
            return words
    return None
