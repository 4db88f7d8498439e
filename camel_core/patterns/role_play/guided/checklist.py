"""Makes the lines of a checklist from the planner's plans."""

from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps, takes_small_steps
from camel_core.checks.quotes import find_quote, without_quotes
from camel_core.log.events import Answer, Notice, Question, Required, Requirement
from camel_core.log.specs import RolePlaySpec
from camel_core.patterns.role_play.guided.naming import numbered_if_taken
from camel_core.patterns.role_play.guided.plan_corrections import confirm_removals
from camel_core.patterns.role_play.guided.plan_schema import Plan, PlannedItem
from camel_core.patterns.role_play.guided.planner import as_item, ask_planner
from camel_core.patterns.role_play.guided.rules import PlannedRule, as_rule, ask_for_rules, grouped_by_words
from camel_core.patterns.role_play.guided.style import LOOKUPS, TESTS, Guided
from camel_core.replies.guards.likeness import same
from camel_core.replies.lists import edited_items, numbered
from camel_core.text import paragraphs, shorten
from camel_core.workspace.paths import files_by_path
from camel_core.workspace.words import sentences

UNREADABLE = "The planner gave no plan that could be read, so the whole request is one item."
LONGEST_LINE_SHOWN = 200
_PROSE = ("work", "summary", "question")


def first_checklist(guided: Guided) -> Steps[Required]:
    """Plans the task, and lets the person change the checklist if they asked to."""
    checklist = yield from plan_task(
        guided.spec, guided.prompts, paragraphs(guided.task, *guided.later_messages)
    )
    return (yield from _reviewed(guided, checklist)) if guided.spec.review else checklist


def plan_task(spec: RolePlaySpec, prompts: Prompts, task: str) -> Steps[Required]:
    """Makes a checklist of a task, its requirements and its tests."""
    plan = yield from ask_planner(spec, prompts, task)
    if plan and plan.items:
        yield from confirm_removals(plan, task, prompts)
        checklist = yield from checklist_changes(spec, prompts, plan, task, [], set(), [])
    else:
        yield Notice(text=UNREADABLE)
        whole = Requirement(text=task, kind="code", path="main.py") if spec.tests else as_one_item(task)
        checklist = Required(items=[whole])
    items = list(checklist.items)
    for text in spec.requirements:
        items.append((yield from line_for_requirement(spec, prompts, text, items)).but(is_a_setting=True))
    return checklist.but(items=[*items, TESTS] if spec.tests else items)


def as_one_item(text: str) -> Requirement:
    return Requirement(text=text, kind="work")


def checklist_changes(
    spec: RolePlaySpec,
    prompts: Prompts,
    plan: Plan,
    message: str,
    earlier: list[Requirement],
    answered: set[int],
    usual_scope: list[int],
) -> Steps[Required]:
    """Turns a plan into lines that join or replace the `earlier` ones.

    An `answered` question can be asked again, but no other takes its place. If the plan has no item, its
    rules hold for `usual_scope`.
    """
    added: list[Requirement] = []
    revised: dict[int, Requirement] = {}

    def can_replace(line: Requirement, position: int) -> bool:
        """Whether a line may replace the earlier one at `position`.

        An item may replace an item, and a rule may replace a rule unless they cover different items.
        No line is replaced twice, and the rule that the person's tests pass is never replaced.
        """
        if position not in range(len(earlier)) or position in revised or earlier[position] == TESTS:
            return False
        if position in answered and not same(line.text, earlier[position].text):
            return False
        old = earlier[position]
        if line.is_an_item:
            return old.is_an_item
        is_for_other_work = line.about and old.about and set(line.about).isdisjoint(old.about)
        return old.kind == "rule" and not is_for_other_work

    def place(line: Requirement, replaces: int | None) -> int:
        """Puts a line in the place of the one with that number, or else at the end. Returns its position."""
        if replaces and can_replace(line, replaces - 1):
            old = earlier[replaces - 1]
            if old.kind == line.kind == "clean":  # the rows that were to go are still to go
                line = line.but(material=paragraphs(*dict.fromkeys([old.material, line.material])))
            keeps_its_file = old.path and old.kind == line.kind and line.kind != "code"
            revised[replaces - 1] = line.but(path=old.path) if keeps_its_file else line
            return replaces - 1
        if line.path and line.kind != "code":
            taken = {
                *(other.path for other in earlier + added if other.is_an_item),
                *files_by_path(spec.files),
            }
            line = line.but(path=numbered_if_taken(line.path, taken))
        added.append(line)
        return len(earlier) + len(added) - 1

    positions = []
    for planned in plan.items:
        item = as_item(planned, message)
        if len(plan.items) == 1 and not planned.replaces:  # so it is all that the person asked
            item = item.but(text=message, instruction=planned.text if earlier else "")
        positions.append(place(item, planned.replaces))
    # Beside a document, a query only fetches figures for it, and is not held to its length.
    has_a_document = any(item.kind == "work" and item.file for item in plan.items)
    deliverables = [
        at
        for at, item in zip(positions, plan.items, strict=True)
        if not (has_a_document and item.kind == "query")
    ]
    for parts in grouped_by_words((yield from _rules(prompts, plan, message, earlier))):
        rule, replaces = parts[0], max(part.replaces or 0 for part in parts)
        named_item = positions[rule.item - 1 : rule.item] if rule.item else []
        place(as_rule(parts, message, named_item or deliverables or usual_scope), replaces)
    assumptions = [text for text in plan.assumptions if text.strip()]
    return Required(items=added, revised=revised, assumptions=assumptions)


def _rules(
    prompts: Prompts, plan: Plan, message: str, earlier: list[Requirement]
) -> Steps[list[PlannedRule]]:
    """Has the planner list a message's rules, and returns those that it has not made up.

    Nothing is lost by leaving a real one out, since the assistant and the reviewer have the whole message.
    """
    lookups = [item.text for item in plan.items if item.kind in LOOKUPS]
    has_only_lookups = bool(lookups) and len(lookups) == len(plan.items)
    if has_only_lookups and len(lookups) == 1:
        return (yield from _limits_on_one_answer(prompts, plan.items[0], message, earlier))
    rest = without_quotes(message, lookups)
    has_only_files = bool(plan.items) and all(item.kind in ("chart", "clean") for item in plan.items)
    if not any(map(str.isalpha, rest)) or has_only_files:
        return []
    # Shown the questions, a small model makes a rule of each.
    is_small = yield from takes_small_steps("planner")
    items = [] if is_small and has_only_lookups else [item.text for item in plan.items]
    rules = yield from ask_for_rules(prompts, rest if is_small else message, items, earlier)
    # Where no prose is asked for, a small model lists the verbs as rules, which no review can then confirm.
    if is_small and plan.items and not any(item.kind in _PROSE for item in plan.items):
        rules = [rule for rule in rules if rule.check]

    def is_the_persons(rule: PlannedRule) -> bool:
        """Whether the person really set this rule, and it does not just repeat an item or an earlier rule."""
        quote = find_quote(rule.text, rest)
        repeats_an_item = len(plan.items) > 1 and any(same(rule.text, item.text) for item in plan.items)
        if repeats_an_item and not rule.is_a_limit:
            return False
        if not quote and any(same(rule.text, line.text) for line in earlier):
            return False
        if rule.check:
            overlaps_a_lookup = any(
                find_quote(rule.text, text) or find_quote(text, rule.text) for text in lookups
            )
            return bool(quote) or not overlaps_a_lookup
        opens_the_request = bool(plan.items) and rest.startswith(quote)
        is_in_an_item = bool(lookups) and any(find_quote(quote, item.text) for item in plan.items)
        return any(map(str.isalpha, quote)) and not (opens_the_request or is_in_an_item or has_only_lookups)

    return list({(rule.text, rule.check, rule.item): rule for rule in rules if is_the_persons(rule)}.values())


def _limits_on_one_answer(
    prompts: Prompts, item: PlannedItem, message: str, earlier: list[Requirement]
) -> Steps[list[PlannedRule]]:
    """Has the planner list the limits in the sentences beside a lone question: "20 words at most."

    The reviewer sees any other demand in the question itself, but cannot be trusted to count.
    """
    parts = sentences(message)
    rest = " ".join(part for part in parts if not part.endswith(("?", "？")))
    if item.kind != "question" or len(parts) < 2 or not any(map(str.isnumeric, rest)):
        return []
    rules = yield from ask_for_rules(prompts, rest, [], earlier)
    return [rule for rule in rules if rule.is_a_limit and find_quote(rule.text, rest)]


def line_for_requirement(
    spec: RolePlaySpec, prompts: Prompts, text: str, earlier: list[Requirement]
) -> Steps[Requirement]:
    """Makes a checklist line of a requirement, in the person's words. The planner says if it is a rule."""
    item_positions = [position for position, line in enumerate(earlier) if line.is_an_item]
    items = [] if (yield from takes_small_steps("planner")) else [earlier[at].text for at in item_positions]
    rules = yield from ask_for_rules(prompts, text, items, [])
    if not rules:
        lines = numbered([shorten(line.text, LONGEST_LINE_SHOWN) for line in earlier])
        plan = yield from ask_planner(spec, prompts, text, prompts("guided/plan_so_far", checklist=lines))
        if plan and (new := [item for item in plan.items if not item.replaces]):
            yield from confirm_removals(plan, text, prompts)
            return as_item(new[0], text).but(text=text)
    scopes = {(rule.item or 0, bool(rule.each)) for rule in rules}
    if len(scopes) == 1 and (item_number := rules[0].item):
        item_positions = item_positions[item_number - 1 : item_number] or item_positions
    # The reviewer judges the whole requirement, unless code can check all its rules on the same answers.
    if len(scopes) != 1 or not all(rule.check for rule in rules):
        return Requirement(text=text, kind="rule", about=item_positions)
    return as_rule(rules, text, item_positions).but(text=text)


def _reviewed(guided: Guided, checklist: Required) -> Steps[Required]:
    """Shows the person the checklist. Each line that they add or change is planned by itself."""
    state = guided.state
    planned = {as_shown(line.text): (position, line) for position, line in enumerate(checklist.items)}
    shown = numbered(list(planned))
    question = Question(prompt="Check the checklist, and change it if you like.", text=shown)
    answer: Answer = state.answered[1] if state.answered and state.is_decided else (yield question)
    lines: list[Requirement] = []
    moved: dict[int, int] = {}
    for text in edited_items(answer.text, shown):
        if as_shown(text) in planned:
            old_position, line = planned[as_shown(text)]
            moved[old_position] = len(lines)
            lines.append(line)
        else:
            line = yield from line_for_requirement(guided.spec, guided.prompts, text, lines)
            lines.append(line.but(about=[]))
    # A rule whose items are all gone holds for those that the person wrote in their place.
    added = [at for at, line in enumerate(lines) if line.kind != "rule" and at not in moved.values()]
    for at, line in enumerate(lines):
        if line.about:
            lines[at] = line.but(about=[moved[old] for old in line.about if old in moved] or added)
    if all(line.kind == "rule" for line in lines):
        lines.append(as_one_item(guided.task))
    return checklist.but(items=lines)


def as_shown(text: str) -> str:
    """Normalises a line, so that one which the person left unchanged is known again."""
    return " ".join(text.replace("**", "").split()).removesuffix(":")
