"""Whether a short message holds any work, or only a promise or a question.

Form decides first: length, figures, lists and code all count as work. Words only settle what is left.
"""

import re

from camel_core.replies.guards.likeness import words

_SENTENCES = re.compile(r"[^.!?。！？\n]+[.!?。！？]*")
_WORK = re.compile(r"\d|[`:：\"“]|^\s*[-*•] ", re.M)
_PROMISE = re.compile(
    r"\b(?:(?:i|we)(?: will| shall|'ll|(?: am|'m| are|'re) (?:going to|about to|working on"
    r"|on it)|(?:'d| would) be \w+ to)"
    r"|i can (?:\w+ )?(?:do|help)|let me|give me a|will do|working on it)\b"
)
# A promise with no "I will" in it.
_DELIVERY = re.compile(
    r"\b(?:leave (?:it|th\w+) (?:with|to) me|bear with me|stay tuned|coming (?:right )?up|on (?:its|the) way"
    r"|you(?:'ll| will| can) (?:have|get|receive|expect)|(?:will|it'll) (?:follow|be (?:ready|done|with)))\b"
)
_GOING_BACK = re.compile(
    r"(?i)\b(?:back|undo|revert|restore|original|earlier|previous|before|version|(?:first|old|other) one)\b"
)
_PROMISE_ELSEWHERE = re.compile(
    r"\b(?:voy a|vou|je vais|ich werde|lo haré|lo farò|ik zal|я сделаю)\b|我(?:会|将)"
)
_LATER = re.compile(
    r"\b(?:soon|shortly|later|asap|get back|right away|momentarily|in a (?:moment|bit|minute)|let you know"
    r"|keep you|work(?:ing)? on|look into|take care|get (?:started|to work)|for you)\b"
)
_WORDING = re.compile(
    r"(?i)\b(?:translate|rephrase|rewrite|word|sentence|question|say|reply|respon[ds]|ask\b|riddle"
    r"|pledge|promise|vow|oath|guarantee|commitment|slogan|motto|tagline|headline)"
)
_EDITING = re.compile(
    r"(?i)\b(?:it|them|th(?:is|at|ese|ose)|again|less|without|first|last|order)\b|[\"“«]"
    r"|\b(?:no|not|don['’]t|instead|rather|too)\b"
    r"|\b(?:re(?:mov|order|writ|vis|arrang|format)|short|tight|trim|cut|drop|delet|swap|mov|sort|edit|fix|correct)"
)
_WRITING = re.compile(r"(?i)\b(?:write|draft|compose)\b")
GLUE = frozenset(
    "a an the i we you your me my it it's its this that these those that's is are am was be been to "
    "of for on in at with and so too very now then up all do as any again have has had i'm you're "
    "i'll".split()
)
_EMPTY_VERBS = frozenset(
    "handle start begin get right help try see think about check prepare provide create write make "
    "send put together done task request next best can will".split()
)
ASSENT = frozenset(
    "sure ok okay certainly absolutely course understood got alright noted yes no problem great good "
    "sounds idea thing claro bien vale sim ja oui".split()
)


def _sentences(text: str) -> list[str]:
    return [
        sentence.strip()
        for sentence in _SENTENCES.findall(text.casefold().replace("’", "'"))
        if words(sentence)
    ]


def asks_for_words(order: str) -> bool:
    """Words that the instruction itself asked for are work, even a promise or a question."""
    return bool(_WORDING.search(order))


def asks_for_a_text(order: str) -> bool:
    return asks_for_words(order) or bool(_WRITING.search(order))


def asks_for_an_edit(instruction: str, text: str) -> bool:
    """It names words of the text, points back at it, or says to change something."""
    named = {word for word in words(instruction) if len(word) > 3 or not word.isascii()} - GLUE
    return not named.isdisjoint(words(text)) or bool(_EDITING.search(instruction))


def asks_to_go_back(order: str) -> bool:
    return bool(_GOING_BACK.search(order))


def asks_for_a_check(order: str) -> bool:
    return bool(re.search(r"(?i)\b(?:re-?)?(?:run|test|check|verify|review|proofread)", order))


def only_promises(reply: str, instruction: str) -> bool:
    if _WORK.search(reply) or len(words(reply)) > 40:
        return False
    said = set(words(reply.replace("'", " ").replace("’", " ")))
    if _WRITING.search(instruction) and "we" in said and "i" not in said and said & {"you", "your"}:
        return False  # a text from a firm to its readers
    known = GLUE | ASSENT | _EMPTY_VERBS | set(words(instruction))
    promised = False
    for sentence in _sentences(reply):
        if promise := _PROMISE.search(sentence):
            rest = sentence[: promise.start()] + " " + sentence[promise.end() :]
            # Enough words of its own make it a statement about something else than the work.
            own = set(words(_LATER.sub(" ", rest))) - known
            if "because" in sentence or len(own) > (4 if _LATER.search(sentence) else 0):
                return False
            promised = True
        elif _DELIVERY.search(sentence):
            # Such words may be meant for a reader, unless the reply takes the job on and says no more.
            own = set(words(_LATER.sub(" ", _DELIVERY.sub(" ", sentence)))) - known
            if own or not said & {"me", "sure", "okay", "ok", "certainly", "course"} or "?" in instruction:
                return False
            promised = True
        elif _PROMISE_ELSEWHERE.search(sentence) and len(words(sentence)) <= 7:
            promised = True
        elif not set(words(sentence)) <= GLUE | ASSENT:
            return False
    return promised


def only_asks(reply: str) -> bool:
    sentences = [sentence for sentence in _sentences(reply) if not set(words(sentence)) <= GLUE | ASSENT]
    return bool(sentences) and all(sentence.endswith(("?", "？")) for sentence in sentences)
