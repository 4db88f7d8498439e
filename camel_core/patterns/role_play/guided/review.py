"""The AI user's review of an answer in which code has found no fault."""

from dataclasses import dataclass
from datetime import date

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import under_material
from camel_core.cast.steps import Steps
from camel_core.checks.review import BORNE_OUT, CONFIRMED, Opinion, ask_opinion, why_unfit
from camel_core.log.events import Check, Citation, Verdict
from camel_core.log.result import fenced, without_chart_names, without_marks
from camel_core.patterns.role_play.guided.facts import Facts, made_up
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.material import Material
from camel_core.patterns.role_play.guided.passages import (
    ANSWERED_MIN_ODDS,
    MADE_UP_MAX_ODDS,
    UNANSWERED_MAX_ODDS,
    Passages,
)
from camel_core.patterns.role_play.guided.queries import rows_text
from camel_core.patterns.role_play.guided.second_opinion import SecondOpinion, second_opinion
from camel_core.patterns.role_play.guided.style import LOOKUPS, Guided
from camel_core.text import paragraphs
from camel_core.workspace.search import index_of

# Among failed tries, one with no fault in its facts is the best to keep.
REJECTED_SCORE = 0.99
CITED = " [cited]"
ROWS_REVIEWED = 8
FIGURES_NAMED = 10
EXCHANGES_RECALLED = 6
LONGEST_ANSWER_RECALLED = 1500


def reviewer_of(guided: Guided) -> CAMELAgent:
    """Makes the AI user as a reviewer."""
    prompts, background = guided.prompts, guided.spec.user_background
    system = prompts.system(
        prompts("guided/review_system"), background and prompts("role_play/background", background=background)
    )
    return CAMELAgent(system, speaker="user", role=guided.spec.user)


@dataclass
class _Grounds:
    """What a first look at an answer leaves for the AI user's review."""

    verdict: Verdict
    # Whether the verdict stands as it is, with no review.
    is_final: bool = False
    # Added to the log odds that the answer is right.
    odds_bonus: float = 0
    # Why the answer stays unchecked even if the AI user accepts it.
    doubt: str = ""


def review(item: Item, facts: Facts, material: Material) -> Steps[Verdict]:
    """Gives the item's verdict. It is met only if code's facts and the review both say so."""
    if item.kind == "chart" and facts.is_rows:  # a small model can read rows, but not Vega-Lite
        answer = item.prompts("guided/chart_drawn", rows=rows_text(facts.queries[0]))
    else:
        # A larger reviewer would miss the citations, as in a table's column of sources.
        mark = CITED if material.reviews_unaided else ""
        answer = _with_its_files(item, without_chart_names(without_marks(facts.verdict.section, mark)))
    grounds = yield from _first_look(item, facts, answer, material)
    if grounds.is_final:
        return grounds.verdict
    check, is_cited = grounds.verdict.check, item.kind == "question"
    findings = facts.doubts if is_cited else list(dict.fromkeys(check.lines + facts.doubts))
    request = _request(item, answer, check.citations, findings, material)
    opinion = yield from ask_opinion(
        reviewer_of(item.guided), request, item.prompts, is_cited, grounds.odds_bonus
    )
    # A review by Yes/No odds does no arithmetic, so it cannot clear a doubt about a figure.
    doubt = facts.doubts[0] if facts.doubts and opinion.odds is not None else grounds.doubt
    if opinion.accepts and doubt:
        opinion = Opinion(None, doubt)
    return _with_opinion(grounds.verdict, opinion, item.spec.user)


def _with_opinion(verdict: Verdict, opinion: Opinion, role: str) -> Verdict:
    """Joins the AI user's opinion to code's verdict. It cannot make an unchecked answer met."""
    check, line = verdict.check, opinion.line(role)
    if opinion.accepts is False:
        check = check.but(passed=False, score=REJECTED_SCORE, source=role, lines=[line, *check.lines])
        return verdict.but(check=check, objection=opinion.reason)
    if check.passed is None:
        return verdict.but(check=check.but(lines=[*check.lines, line]))
    source = f"{check.source} and {role}"
    return verdict.but(check=check.but(passed=opinion.accepts, source=source, lines=[line, *check.lines]))


def _first_look(item: Item, facts: Facts, answer: str, material: Material) -> Steps[_Grounds]:
    """Gathers the evidence that this kind of item has, beside the AI user's opinion."""
    verdict = facts.verdict
    if item.kind == "summary" and not material.is_whole:
        why = f"The documents are too long for the {item.spec.user} to hold the answer against all of them."
        return _Grounds(_unchecked(verdict, why), is_final=True)
    if item.kind == "query" or facts.is_rows:
        return (yield from _look_at_a_query(item, facts, answer, material))
    if item.kind == "chart" and material.reviews_unaided:
        # Two right queries may label or round the rows differently, so it is the reviewer who compares them.
        second = yield from second_opinion(item, facts, answer, material)
        verdict = verdict.but(check=verdict.check.but(lines=[*verdict.check.lines, second.evidence]))
    if item.kind == "question" and not material.reviews_unaided:
        return (yield from _look_at_the_passages(item, facts, answer))
    if item.kind in ("work", "summary") and not material.reviews_unaided:
        return _look_at_writing(item, facts, answer)
    is_confirmed = item.kind in ("code", "chart", "clean") and verdict.check.passed
    return _Grounds(verdict, odds_bonus=CONFIRMED if is_confirmed else 0)


def _unchecked(verdict: Verdict, *reasons: str) -> Verdict:
    return verdict.but(check=verdict.check.but(passed=None, lines=[*reasons, *verdict.check.lines]))


def _look_at_a_query(item: Item, facts: Facts, answer: str, material: Material) -> Steps[_Grounds]:
    """Compares a query's answer with the AI user's second opinion.

    A small model cannot tell which of two answers is right, so it goes on to review only if they agree.
    """
    second = yield from second_opinion(item, facts, answer, material)
    verdict = facts.verdict.but(check=_with_second_opinion(facts.verdict.check, second, bool(facts.queries)))
    if material.reviews_unaided or second.agrees:
        # Agreement is no evidence, since one model often makes the same mistake twice.
        # A drawn chart is, since a small model is unsure of any chart that it cannot see.
        return _Grounds(verdict, odds_bonus=CONFIRMED if item.kind == "chart" else 0)
    lacks_support = second.agrees is False or not facts.queries
    # Left unsettled, the item gets another try or, with none left, falls back on its best one.
    stays_open = lacks_support and (facts.is_rows or _backs_an_earlier_try(item, second))
    return _Grounds(verdict.but(settled=not stays_open), is_final=True)


def _look_at_the_passages(item: Item, facts: Facts, answer: str) -> Steps[_Grounds]:
    """Asks whether the passages answer the question at all, before a small model judges the answer."""
    # A small model's own words are often less exact than the sentence that they come from.
    verdict, role = facts.verdict.but(shows_quotes=not item.rules), item.spec.user
    passages, odds = Passages(item), None
    reviewer_is_fit = not (yield from why_unfit(reviewer_of(item.guided), item.prompts))
    if reviewer_is_fit:
        odds = yield from passages.support(answer, verdict.check.citations)
    reject_below = MADE_UP_MAX_ODDS if facts.doubts else UNANSWERED_MAX_ODDS
    if passages.is_a_long_shot:  # or a doubtful guess would take the place of an admitted gap
        reject_below = ANSWERED_MIN_ODDS
    if odds is not None and odds < reject_below:
        lines = [f"The {role} finds no answer to this in the likeliest passages.", *verdict.check.lines]
        check = verdict.check.but(passed=False, score=0, source=role, lines=lines)
        return _Grounds(verdict.but(check=check), is_final=True)
    if odds is not None and odds < ANSWERED_MIN_ODDS:
        why = f"The {role} is not sure that the passages answer exactly this."
        return _Grounds(_unchecked(verdict, why, *facts.doubts), is_final=True)
    if facts.doubts:  # it stays unchecked anyway, and low odds only say that no passage has the figure
        return _Grounds(verdict, odds_bonus=CONFIRMED)
    return _Grounds(verdict, odds_bonus=0 if odds is None else BORNE_OUT)


def _look_at_writing(item: Item, facts: Facts, answer: str) -> _Grounds:
    """Looks for made-up figures in a text that was written from the person's files.

    A small reviewer's approval is not enough for such a text, so it always gets a doubt.
    """
    verdict, role = facts.verdict, item.spec.user
    if not item.spec.files:
        return _Grounds(verdict)
    if figures := "; ".join(made_up(item, answer, facts)[:FIGURES_NAMED]):
        doubt = f"Its sources do not have {figures}."
        verdict = verdict.but(remark=f"Check this before you use it. {doubt}")
        # A report's figures may have been worked out, and it takes long to write again.
        if item.requirement.path and not (item.attempts or item.database.tables):
            objection = item.prompts("guided/made_up_figures", figures=figures)
            return _Grounds(_unchecked(verdict, doubt).but(settled=False, objection=objection), is_final=True)
    elif any(line.kind == "query" for line in item.state.requirements):
        doubt = f"Its figures are those of the queries, but the {role} cannot tell if it reads them rightly."
    else:
        doubt = f"The {role} cannot tell whether it keeps to your files. Read it against them."
    return _Grounds(verdict, doubt=doubt)


def review_a_gap(item: Item, verdict: Verdict, material: Material) -> Steps[Verdict]:
    """Has a larger model check the assistant's word that the files hold no answer."""
    if not material.reviews_unaided:
        return verdict
    request = paragraphs(_request(item, verdict.section, [], [], material), item.prompts("guided/review_gap"))
    opinion = yield from ask_opinion(reviewer_of(item.guided), request, item.prompts)
    if opinion.accepts is not False:
        return verdict
    lines = [opinion.line(item.spec.user), *verdict.check.lines]
    return verdict.but(check=verdict.check.but(lines=lines), objection=opinion.reason)


def _backs_an_earlier_try(item: Item, second: SecondOpinion) -> bool:
    """Whether the AI user's query gave the rows of an earlier answer, which is then the one to keep."""

    def rows_without_header(cited: Citation) -> str:
        return cited.context.partition("\n")[2]

    earlier_citations = [cited for attempt in item.attempts for cited in attempt.verdict.check.citations]
    earlier_rows = set(map(rows_without_header, earlier_citations))
    return any(rows_without_header(cited) in earlier_rows for cited in second.citations)


def _with_second_opinion(check: Check, second: SecondOpinion, answer_has_a_query: bool) -> Check:
    """Adds a second opinion to a check. One that does not agree leaves it unchecked."""
    if not second.agrees:
        lead = "" if second.agrees is None else "A second look gave something else. "
        return check.but(passed=None, lines=[lead + second.evidence, *check.lines])
    # An answer that was read off the table had no source. The AI user's query, which agrees, becomes one.
    if not answer_has_a_query:
        citations = [*check.citations, *second.citations]
        return check.but(passed=True, lines=[second.evidence], citations=citations)
    return check.but(lines=[*check.lines, second.evidence])


def _with_its_files(item: Item, answer: str) -> str:
    """Gives the answer with the files that came with it."""
    files = item.state.files
    if item.kind == "code":
        return paragraphs(answer, *(f"{path}:\n{fenced(text)}" for path, text in files.items()))
    shown, words = [], answer.replace(CITED, "")
    if item.kind == "work":  # it may be about the code, of which the reviewer has only the person's version
        code = [path for path in files if path.endswith(".py") and path not in item.made_files]
        shown += [f"{path}, as it is now:\n{fenced(files[path])}" for path in code]
    # A chart that is drawn again from new figures has the same file as before.
    own_chart = [item.requirement.path] if item.kind == "chart" and item.requirement.path in files else []
    for path in item.made_files or own_chart:
        if path.lower().endswith(".csv"):  # code has counted its rows
            first_rows = "".join(files[path].splitlines(keepends=True)[:ROWS_REVIEWED])
            shown.append(f"{path} begins:\n{fenced(first_rows)}")
        elif words not in files[path] and files[path].strip() not in words:
            shown.append(f"{path}:\n{fenced(files[path])}")
    return paragraphs(answer, *shown)


def cited_passages(guided: Guided, citations: list[Citation]) -> str:
    """Lists the cited passages for a reviewer, each with its document's title and its own heading."""
    lines = []
    for cited in citations:
        if cited.query:
            continue
        passages = [passage for passage in index_of(guided.spec.files).passages if passage.file == cited.file]
        # The heading of the file's first passage serves as its title.
        headings = [each.heading for each in passages if each.where in (passages[0].where, cited.where)]
        place = "; ".join(dict.fromkeys(filter(None, [cited.file, *headings])))
        in_its_place = (each for each in passages if each.where == cited.where)
        header = next((each.header for each in in_its_place if cited.context.startswith(each.text)), "")
        lines.append(f"From {place}: {paragraphs(header, cited.context)}")
    return guided.prompts("guided/cited", passages="\n".join(dict.fromkeys(lines))) if lines else ""


def _request(
    item: Item, answer: str, citations: list[Citation], findings: list[str], material: Material
) -> str:
    """Words what the AI user reviews: the files, the talk so far, the sources, the answer and the facts."""
    guided, prompts = item.guided, item.prompts
    shown = material.for_reviewer(citations)
    earlier = guided.earlier_answers(LONGEST_ANSWER_RECALLED)[-EXCHANGES_RECALLED:]
    # A review by Yes/No odds is most accurate when it sees the question without the conversation.
    stands_alone = item.kind in (*LOOKUPS, "chart") and material.profile.gives_odds and not guided.notes
    context = [] if stands_alone or guided.request == item.text else [guided.request, *earlier]
    if material.reviews_unaided:
        context.append(prompts("guided/today", today=date.today()))
    request = prompts(
        "guided/review_request",
        instruction=paragraphs(item.asked, item.added_rule_list),
        answer=answer.replace("</answer>", "< /answer>"),
    )
    sources = cited_passages(guided, citations)
    found = prompts("guided/findings", findings="\n".join(findings)) if findings else ""
    return under_material(shown, paragraphs(*context, sources, request, found), prompts)
