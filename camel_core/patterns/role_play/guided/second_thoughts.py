"""Short questions that test the planner's reading of a message, by the log odds of its answer."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import GetProfile, Steps
from camel_core.log.events import Call
from camel_core.models.connection import YES_OR_NO, Sampling

# Below these log odds of Yes, the planner has taken back its reading of the person's words.
DISOWNED_MAX_ODDS = -1.5
# Log odds of 1 against 2, as the count of the documents that a message asks for.
ONE_DOCUMENT_MIN_ODDS = 0.1
# Log odds of "Summary" against "Fact". A request for the passages on one subject comes to about 1.
SUMMARY_MIN_ODDS = 2.0
# Log odds of "Summary" against "Other". A list or advice that draws on a document comes to 5 at most.
NOTHING_BUT_A_SUMMARY_MIN_ODDS = 6.5
# Log odds of "Letter" against "Report". A memo or a note comes to under 1.
LETTER_MIN_ODDS = 1.3
# Log odds of "Fewer" against "Same", and of "Delete" against "Edit". A bare "Clean it" comes to less.
FEWER_ROWS_MIN_ODDS, DELETE_MIN_ODDS = 3.3, 3.0
# Log odds of "Objection" against "Request".
OBJECTION_MIN_ODDS = 1.0
# Log odds of "Content" against "Form". A rule such as "for a child" comes to 1.5 at most.
CONTENT_MIN_ODDS = 2.0
_A_SUMMARY = "sum up what a whole document is about"


def confirms_meaning(
    words: str, meaning: str, prompts: Prompts, least_odds: float = DISOWNED_MAX_ODDS
) -> Steps[bool]:
    """Asks the planner whether the person's words mean `meaning`. True if its model gives no log odds."""
    if not (yield GetProfile("planner")).gives_odds:
        return True
    agent = CAMELAgent(prompts("guided/meaning_system"), speaker="planner", role="Planner")
    question = prompts("guided/meaning_question", words=words, meaning=meaning)
    call: Call = yield agent.ask(question, YES_OR_NO, unseen=True)
    return float(call.text) >= least_odds


def asks_for_a_summary(words: str, prompts: Prompts) -> Steps[bool]:
    """Asks the planner whether the person's words ask for a summary of a whole document."""
    if (yield from confirms_meaning(words, _A_SUMMARY, prompts)):
        return True
    # That question often gets a No for words in another language.
    question = prompts("guided/summary_or_fact", message=words)
    return (yield from _leans_to(("Summary", "Fact"), question, prompts, SUMMARY_MIN_ODDS))


def is_plainly_a_summary(words: str, prompts: Prompts) -> Steps[bool]:
    """Tells whether the planner is sure that the text asked for is a summary. False if it gives no odds."""
    question = prompts("guided/summary_or_other", message=words)
    return (yield from _leans_to(("Summary", "Other"), question, prompts, NOTHING_BUT_A_SUMMARY_MIN_ODDS))


def asks_for_one_document(message: str, prompts: Prompts) -> Steps[bool]:
    """Tells whether the planner counts one document in a message. False if it gives no log odds."""
    question = prompts("guided/how_many_documents", message=message)
    return (yield from _leans_to(("1", "2"), question, prompts, ONE_DOCUMENT_MIN_ODDS))


def asks_for_a_letter(words: str, prompts: Prompts) -> Steps[bool]:
    """Tells whether the planner takes the words to ask for a letter. False if its model gives no log odds."""
    question = prompts("guided/letter_or_report", message=words)
    return (yield from _leans_to(("Letter", "Report"), question, prompts, LETTER_MIN_ODDS))


def asks_for_fewer_rows(message: str, prompts: Prompts) -> Steps[bool]:
    """Tells whether the planner takes a message to ask for rows to go. False if it gives no log odds."""
    question = prompts("guided/fewer_rows", message=message)
    if (yield from _leans_to(("Fewer", "Same"), question, prompts, FEWER_ROWS_MIN_ODDS)):
        return True
    question = prompts("guided/delete_or_edit", message=message)
    return (yield from _leans_to(("Delete", "Edit"), question, prompts, DELETE_MIN_ODDS))


def disputes_an_answer(message: str, prompts: Prompts) -> Steps[bool]:
    """Tells whether the planner takes a message to call an answer wrong. False if it gives no log odds."""
    question = prompts("guided/objection_or_request", message=message)
    return (yield from _leans_to(("Objection", "Request"), question, prompts, OBJECTION_MIN_ODDS))


def is_only_content(words: str, prompts: Prompts) -> Steps[bool]:
    """Tells whether the planner takes the words as content to write, not as a rule on its form.

    False if it gives no log odds.
    """
    answers = ("Content", "Form")
    return (yield from _leans_to(answers, words, prompts, CONTENT_MIN_ODDS, own_prompt="form_or_content"))


def _leans_to(
    answers: tuple[str, str], question: str, prompts: Prompts, least_odds: float, own_prompt: str = ""
) -> Steps[bool]:
    """Tells whether the planner prefers the first of two answers, by log odds of `least_odds` or more.

    False if its model gives no log odds.
    `own_prompt` names a system prompt with examples, for a question that does not explain itself.
    """
    if not (yield GetProfile("planner")).gives_odds:
        return False
    system = prompts(f"guided/{own_prompt or 'form'}_system")
    examples = prompts.examples(own_prompt and f"guided/{own_prompt}_examples", in_any_language=True)
    agent = CAMELAgent(system, speaker="planner", role="Planner", examples=examples)
    call: Call = yield agent.ask(question, Sampling(0, odds_of=answers), unseen=True)
    return float(call.text) >= least_odds
