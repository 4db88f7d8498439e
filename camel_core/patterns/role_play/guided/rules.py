"""The planner reads the person's demands on an answer's form into rules, typed where code can check them."""

from typing import get_args

from pydantic import BaseModel, Field

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps, takes_small_steps
from camel_core.checks.quotes import find_quote
from camel_core.log.events import Call, Requirement, Rule, RuleKind
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.plan_schema import WITH_NO_VALUE, WITH_TERMS, rules_sampling
from camel_core.patterns.role_play.guided.second_thoughts import (
    DISOWNED_MAX_ODDS,
    confirms_meaning,
    is_only_content,
)
from camel_core.replies.lists import numbered
from camel_core.replies.loose_json import structured
from camel_core.text import shorten
from camel_core.workspace.words import sentences

_MEANINGS = {
    "max_words": "have at most about {number} words",
    "min_words": "have at least about {number} words",
    "max_characters": "have at most about {number} characters",
    "max_sentences": "have at most about {number} sentences",
    "min_sentences": "have at least about {number} sentences",
    "bullets": "have {number} bullet points",
    "max_bullets": "have at most {number} bullet points",
    "min_bullets": "have at least {number} bullet points",
    "paragraphs": "have {number} paragraphs",
    "max_paragraphs": "have at most {number} paragraphs",
    "min_paragraphs": "have at least {number} paragraphs",
    "charts": "have {number} charts",
    "contains": "contain {terms}",
    "avoids": "not contain {terms}",
    "max_uses": "use {terms} at most about {number} times",
    "starts_with": "start with {terms}",
    "ends_with": "end with {terms}",
    "upper_case": "be in capital letters",
    "lower_case": "be in lower-case letters",
    "json": "be JSON",
}
# Stricter than for other checks, since a small model takes the words of an example for terms.
TERMS_DISOWNED_MAX_ODDS = -1.1
_LENGTHS = ("max_words", "min_words", "max_characters")
_AN_AMOUNT = Sampling(0, max_tokens=8, grammar=r'start: "none" | /[0-9][0-9.]{0,5}/')


class PlannedRule(BaseModel):
    text: str = Field(min_length=1)
    check: str | None = None
    number: int | None = Field(default=None, ge=0, le=10**9)
    terms: list[str] | None = None
    # The number among this plan's items of the only one that it holds for.
    item: int | None = Field(default=None, ge=0)
    # Whether it holds for every answer by itself, as "30 words each" does.
    each: bool | None = None
    # The number in the checklist of an earlier rule that it takes the place of.
    replaces: int | None = None

    @property
    def is_a_limit(self) -> bool:
        """Whether its check is an upper bound, such as max_words."""
        return (self.check or "").startswith("max_")


class PlannedRules(BaseModel):
    rules: list[PlannedRule] = Field(max_length=100)


def ask_for_rules(
    prompts: Prompts, message: str, items: list[str], checklist: list[Requirement]
) -> Steps[list[PlannedRule]]:
    """Has the planner list a message's rules. If that cannot be read, the reviewer still has the message."""
    rules = yield from _listed_rules(prompts, message, items, checklist)
    if (rest := _rest_of_the_line(rules, message)) and (yield from takes_small_steps("planner")):
        # A small model often closes its list before the end of the message.
        known = list(map(_demand, rules))
        more = yield from _listed_rules(prompts, rest, items, checklist)
        rules += [rule for rule in more if _demand(rule) not in known]
    return rules


def _demand(rule: PlannedRule) -> tuple[object, ...]:
    """Returns a key that is equal for two rules that demand the same."""
    return rule.check or rule.text.casefold(), rule.number, rule.terms, rule.item


def _rest_of_the_line(rules: list[PlannedRule], message: str) -> str:
    """Returns what follows the last sentence that a rule quotes. Later lines may be a pasted text."""
    quoted = [part for part in sentences(message) if any(find_quote(rule.text, part) for rule in rules)]
    return message.rpartition(quoted[-1])[2].partition("\n")[0].strip() if quoted else ""


def _listed_rules(
    prompts: Prompts, message: str, items: list[str], checklist: list[Requirement]
) -> Steps[list[PlannedRule]]:
    """Asks once for a message's rules. A check that the planner does not confirm is taken off its rule."""
    examples = prompts.examples("guided/rules_examples", in_any_language=True)
    planner = CAMELAgent(prompts("guided/rules_system"), speaker="planner", role="Planner", examples=examples)
    earlier = [f"{number}. {line.text}" for number, line in enumerate(checklist, 1) if line.kind == "rule"]
    context = ["Earlier rules:", *earlier] if earlier else []
    if len(items) > 1:
        context += ["Items:", numbered([shorten(item, 100) for item in items])]
        if not (yield from takes_small_steps("planner")):
            context.append(prompts("guided/rules_for_each"))
    request = prompts("guided/rules_request", context="\n".join(context), message=message).strip()
    call: Call = yield planner.ask(request, rules_sampling(len(items) > 1, bool(earlier)), unseen=True)
    rules = []
    for rule in _rules_in(call.text):
        # A small model also lists what the text is to say, as in "I am moving".
        may_be_content = rule.check == "review" and (yield from takes_small_steps("planner"))
        if not (may_be_content and (yield from is_only_content(rule.text, prompts))):
            rules.append(rule)
    for rule in rules:  # a wrong check would reject right answers
        is_meant = yield from _is_meant(rule, prompts)
        if not is_meant and rule.check in ("starts_with", "ends_with"):
            rule.check = "contains"  # the words may still be wanted, in some other place
            is_meant = yield from _is_meant(rule, prompts)
        if not is_meant:
            rule.check = None
        asks_for_repeats = rule.check == "contains" and (rule.number or 1) > 1
        if asks_for_repeats and (yield from _has_a_made_up_number(rule, prompts)):
            if rule.number == len(rule.terms or []):  # it has counted the terms
                rule.number = None
            else:
                rule.check = None
    return rules


def _rules_in(reply: str) -> list[PlannedRule]:
    """Reads a reply's rules, without duplicates. If the reply was cut off, the complete ones are kept."""
    closed_after_its_last_rule = reply.rpartition("}")[0] + "}]}"
    found = structured(reply, PlannedRules) or structured(closed_after_its_last_rule, PlannedRules)
    return list({repr(rule): rule for rule in found.rules}.values()) if found else []


def _is_meant(rule: PlannedRule, prompts: Prompts) -> Steps[bool]:
    """Tells whether a rule's check is complete, and the planner confirms that the person's words mean it."""
    least_odds = TERMS_DISOWNED_MAX_ODDS if rule.check in WITH_TERMS else DISOWNED_MAX_ODDS
    if not (
        _has_its_values(rule)
        and (yield from confirms_meaning(rule.text, _meaning(rule), prompts, least_odds))
    ):
        return False
    return rule.check not in _LENGTHS or not (yield from _has_a_made_up_number(rule, prompts))


def _has_a_made_up_number(rule: PlannedRule, prompts: Prompts) -> Steps[bool]:
    """Whether a small planner has given a number to a demand that has none, such as "keep it short"."""
    return (yield from takes_small_steps("planner")) and not (yield from names_an_amount(rule.text, prompts))


def names_an_amount(words: str, prompts: Prompts) -> Steps[bool]:
    """Whether a demand has a number in it, in digits or in words."""
    if any(map(str.isnumeric, words)):
        return True
    examples = prompts.examples("guided/amount_examples", in_any_language=True)
    planner = CAMELAgent(
        prompts("guided/amount_system"), speaker="planner", role="Planner", examples=examples
    )
    call: Call = yield planner.ask(words, _AN_AMOUNT, unseen=True)
    return any(map(str.isdigit, call.text))


def _has_its_values(rule: PlannedRule) -> bool:
    """Tells whether a rule has the number or the terms that its check needs."""
    if rule.check == "max_uses" and rule.number is None:
        return False
    if rule.check in WITH_TERMS:
        return bool(rule.terms) and all(term.strip() for term in rule.terms or [])
    return rule.check in WITH_NO_VALUE or (rule.check in get_args(RuleKind) and rule.number is not None)


def _meaning(rule: PlannedRule) -> str:
    """Puts a typed check into words."""
    terms = ", ".join(f"“{term}”" for term in rule.terms or [])
    if rule.check == "contains" and (rule.number or 1) > 1 and len(rule.terms or []) == 1:
        return f"use {terms} at least {rule.number} times"
    return _MEANINGS[rule.check or ""].format(number=rule.number, terms=terms)


def grouped_by_words(rules: list[PlannedRule]) -> list[list[PlannedRule]]:
    """Groups the typed rules that come from the same words, as both ends of "40 to 60 words" do."""
    groups: dict[tuple[object, ...], list[PlannedRule]] = {}
    for rule in rules:
        groups.setdefault((rule.text, rule.item, bool(rule.each), bool(rule.check)), []).append(rule)
    return list(groups.values())


def as_rule(parts: list[PlannedRule], message: str, about: list[int]) -> Requirement:
    """Makes one line of the checklist, in the message's own spelling. With no check, it is the reviewer's."""
    checks = [
        Rule.model_validate({"kind": part.check, "number": part.number or 0, "terms": part.terms or []})
        for part in parts
        if part.check
    ]
    text = find_quote(parts[0].text, message) or parts[0].text
    is_for_each = all(part.each and part.check not in (None, "charts") for part in parts)
    return Requirement(text=text, kind="rule", checks=checks, about=about, is_for_each=is_for_each)
