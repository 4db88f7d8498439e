"""Finds a task's requirements by plain code, so that each is in the person's words and none is invented."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from camel_core.checks.old_rules import lengths_in
from camel_core.log.events import Requirement
from camel_core.log.specs import RolePlaySpec
from camel_core.patterns.role_play.brief.functions import code_requirements
from camel_core.replies.fences import without_blocks
from camel_core.replies.guards.courtesy import is_pleasantry
from camel_core.workspace.words import sentences

TESTS = Requirement(text="Your tests pass.", kind="rule")
_ITEM = re.compile(
    r"^[ \t]*(?:[-*•+–](?: \[[ x]\])?[ \t]|\(?(?:Q?\d{1,3}|[a-z])[.):、．](?:[ \t]|(?=[^\d\s.]{2})))\s*"
)
_INLINE_ITEM = re.compile(r"(?<=[\s:])\(?(?:\d{1,2}|[a-h])\) |(?<=[:?.;] )\d{1,2}\. ")
_WH = (
    r"(?:what|when|where|which|who|whom|whose|why|how|whether|wann|wie|wer|wo|welche\w*|warum|quand"
    r"|combien|qui|où"
    r"|quel\w*|cuándo|cuánt\w+|quién|dónde|cuál\w*|qué)"
)
_ASKS = re.compile(
    r"(?i)\b(?:tell (?:me|us)|let (?:me|us) know|(?:needs?|wants?|like|have) to know(?: about)?"
    r"|curious(?: about)?|find out|work out|look up|wonder(?:ing)?"
    r"|calculate|wissen|sag mir|dis-moi|dime|savoir|saber|(?:check|see|say|find|confirm"
    rf"|ask\w*(?: me| us)?|sure)(?= (?:{_WH}|if)\b))\b[:,]? "
)
_OPENING = r"(?i)(?:(?:please|also|then|and|finally|first|next|lastly|now|(?:can|could|would|will) you),? )*"
_GIVE = re.compile(
    rf"{_OPENING}(?:give me|show me|get me|find|count|list|I (?:also )?(?:need|want)) (?=the |how )"
)
_MAKES = re.compile(
    rf"{_OPENING}(?:write|draft|summari[sz]e|list|make(?! sure| it)|create|explain|suggest|compare"
    r"|describe|outline|prepare"
    r"|produce|propose|recommend|translate|analy[sz]e|review|plan|rewrite|schreib\w*|fass\w*"
    r"|écri\w+|résum\w+|escrib\w+|resum\w+)\b"
    r"(?! (?:it |everything )?in\b)"
)
# A sentence that only announces the questions or the list.
_ANNOUNCES = re.compile(
    r"(?i)\b(?:questions?|following|below|these|answers?|facts|fragen|preguntas)\b|[:：]$"
)
_WISHES = re.compile(
    r"(?i)\b(?:wants?|needs?|wish(?:es)?|(?:['’]d|would) (?:\w+ )?(?:like|love)|interested)\b"
)
_ANOTHER_CLAUSE = re.compile(r",? (?:and|but|as|because|so) (?=(?:I|we|my|our)\b)")
_FORBIDS = re.compile(r"(?i)(?:please )?(?:do not|don['’]t|never|avoid|use (?:only|no))\b")
_OTHER_FILE = re.compile(r"(?i)\breadme\b|\w\.(?:md|rst|toml)\b")
_RULES_FOLLOW = re.compile(
    r"(?i)\b(?:requirements|rules|constraints|must|should|make sure|style|format|notes?)\b[^.]*$"
)


class _Piece(NamedTuple):
    text: str
    # For an item of a list: the sentence before the list.
    lead: str | None = None


def checklist(spec: RolePlaySpec) -> list[Requirement]:
    code = code_requirements(spec)
    items = [*code, *_beside_code(spec.task)] if code else _in_prose(spec.task, bool(spec.files))
    items += [requirement(text, spec, items) for text in spec.requirements]
    return list({item.text: item for item in [*items, *[TESTS] * bool(spec.tests)]}.values())


def requirement(text: str, spec: RolePlaySpec, others: list[Requirement]) -> Requirement:
    """One that was given by itself. Beside a piece of work it says how that is to be done."""
    if spec.files and (_is_a_question(text) or _ASKS.search(text) or _GIVE.match(text)):
        return Requirement(text=text, kind="question")
    is_alone = all(other.kind in ("question", "rule") for other in others)
    return Requirement(
        text=text, kind="work" if _is_a_question(text) or (is_alone and _MAKES.match(text)) else "rule"
    )


def questions_in(text: str, has_files: bool) -> list[Requirement]:
    asked = (one for piece in _pieces(text) for one in _questions(piece.text, has_files))
    return [Requirement(text=one, kind="question" if has_files else "work") for one in asked]


def rules_in(text: str) -> list[Requirement]:
    """Those in a note. Only a length is sure to be one."""
    return [Requirement(text=one.text, kind="rule") for one in _pieces(text) if any(lengths_in(one.text))]


def _beside_code(task: str) -> Iterator[Requirement]:
    """What no test of the code would show."""
    for text in (piece.text for piece in _pieces(task)):
        if _FORBIDS.match(text):
            yield Requirement(text=text, kind="rule")
        elif _MAKES.match(text) and _OTHER_FILE.search(text) and ".py" not in text:
            yield Requirement(text=text, kind="work")


def _in_prose(task: str, has_files: bool) -> list[Requirement]:
    pieces, items = list(_pieces(task)), list[Requirement]()
    asked = [_questions(piece.text, has_files) for piece in pieces]
    has_parts = any(asked) or any(piece.lead is not None and not _is_a_rule(piece) for piece in pieces)
    if not has_parts:
        items.append(Requirement(text=task, kind="work"))
    for at, (piece, questions) in enumerate(zip(pieces, asked, strict=True)):
        text, is_listed = piece.text, piece.lead is not None
        leads_a_list = text.endswith(":") or any(one.lead == text for one in pieces[at + 1 : at + 2])
        announces = leads_a_list or (_ANNOUNCES.search(text) and any(asked[at:]))
        if questions:
            items += [Requirement(text=one, kind="question" if has_files else "work") for one in questions]
        elif _is_a_rule(piece):
            items.append(Requirement(text=text, kind="rule"))
        elif is_listed:
            items.append(
                Requirement(text=text, kind="question" if has_files and not _MAKES.match(text) else "work")
            )
        elif has_parts and not announces and (_MAKES.match(text) or (items and _WISHES.search(text))):
            items.append(Requirement(text=text, kind="work"))
        elif (
            has_parts
            and items
            and not (leads_a_list or is_pleasantry(text) or re.match(r"(?i)(?:I|we|it|the|my)\b", text))
        ):
            items.append(Requirement(text=text, kind="rule"))
        else:
            for length in lengths_in(text):
                is_short = len(text.split()) < 8 and text != task
                items.append(Requirement(text=text if is_short else text[slice(*length.span)], kind="rule"))
    return items


def _is_a_rule(piece: _Piece) -> bool:
    if piece.lead is None:
        return False
    has_only_a_length = any(
        end - start > len(piece.text) / 2 for start, end in (one.span for one in lengths_in(piece.text))
    )
    return has_only_a_length or (
        bool(_RULES_FOLLOW.search(piece.lead)) and not _ANNOUNCES.search(piece.lead[:-1])
    )


def _is_a_question(text: str) -> bool:
    is_marked = bool(re.search(r"[?？؟]\W*$", text))
    return (is_marked and not _MAKES.match(text)) or bool(re.match(rf"(?i){_WH}\b[^,:]*$", text))


def _questions(text: str, has_files: bool) -> list[str]:
    """ "Tell me when it ends, who signs and what it costs" asks three."""
    lead = _ASKS.search(text) or (_GIVE.match(text) if has_files else None)
    if lead and not text.endswith(":"):
        before, asked = text[: lead.start()], text[lead.end() :]
        # In "I'm taking a half plot and I'd like to know what it costs", the subject comes first.
        if _ANOTHER_CLAUSE.search(before) and re.search(r"(?i)\b(?:it|they|them|that|there)\b", asked):
            return [text]
        text = _ANOTHER_CLAUSE.split(asked)[0].rstrip(".?!")
        if not re.match(rf"(?i)(?:{_WH}|if|the)\b", text) and _ANNOUNCES.search(text):
            return []
    elif not _is_a_question(text) or (
        re.match(r"(?i)(?:can|could|would) you\b", text) and _ANNOUNCES.search(text)
    ):
        return []
    # Two things can be one question, as in "the gap between the first and the last".
    starts = rf"(?:{_WH}|if)\b" + ("|the " if lead and "between" not in text else "")
    parts = re.split(
        rf"(?i)(?:[,;] (?:(?:and|und|et|y) )?(?:also )?| (?:and|und|et|y) (?:also )?)(?={starts})", text
    )
    # "In March, what was sold?" and "Who signed it and when?" are each one question.
    is_whole = (len(part.split()) > 2 and re.match(rf"(?i){starts}", part) for part in parts)
    leans = (re.search(r"(?i)\b(?:it|they|them|that|there)\b", part) and not lead for part in parts[1:])
    return parts if all(is_whole) and not any(leans) else [text]


def _pieces(task: str) -> Iterator[_Piece]:
    """The task's list items and its other sentences, without its code."""
    prose = re.sub(r"(?m)^·+$", "", without_blocks(task))
    if len(_INLINE_ITEM.findall(prose)) > 1:
        prose = _INLINE_ITEM.sub("\n- ", prose)
    lead = ""
    for block in re.split(r"\n(?![ \t]*[a-zà-ÿ](?![.)] ))|(?<=[?？])\n", prose):
        text = " ".join(_ITEM.sub("", block, count=1).split())
        parts = [one for one in sentences(text) if re.search(r"\w", one)]
        # A question typed in lower case still ends at its mark.
        parts = [one for part in parts for one in re.split(r"(?<=\?) ", part)]
        if _ITEM.match(block) and parts:
            questions = sum(one.endswith(("?", "？")) for one in parts)
            yield from (_Piece(one.rstrip(" ,;"), lead) for one in (parts if questions else [text]))
        else:
            for lead in parts:
                opening, colon, rest = lead.partition(": ")
                is_split = colon and re.match(rf"(?i){_WH}\b", rest) and not _ASKS.search(lead)
                yield from map(_Piece, [f"{opening}:", rest] if is_split else _requests(lead))


def _requests(sentence: str) -> list[str]:
    """ "Tell me the rent, and I also want a summary" has two."""
    for joint in _ANOTHER_CLAUSE.finditer(sentence):
        first, rest = sentence[: joint.start()], sentence[joint.end() :]
        asks_first = _ASKS.search(first) or _GIVE.match(first) or _MAKES.match(first) or _is_a_question(first)
        is_a_reason = joint[0].strip(", ") in ("as", "because", "so")
        if asks_first and not is_a_reason and (_ASKS.search(rest) or _WISHES.search(rest)):
            return [first, *_requests(rest)]
    return [sentence]
