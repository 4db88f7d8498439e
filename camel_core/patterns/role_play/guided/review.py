"""The AI user's review of an answer in which code has found no fault."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import after
from camel_core.cast.steps import Steps, UseTool
from camel_core.checks.review import Opinion, ask_opinion
from camel_core.log.events import Call, Citation, ToolResult, Verdict
from camel_core.log.result import fenced, without_marks
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.guided.facts import Facts
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.material import Material
from camel_core.patterns.role_play.guided.queries import (
    citations_of,
    gives_rows,
    has_rows,
    query_in,
    query_line,
    query_request,
    same_rows,
)
from camel_core.patterns.role_play.guided.style import Guided
from camel_core.text import paragraphs, shorten
from camel_core.tools.query import query_tool

EXCHANGES_RECALLED = 6
LONGEST_ANSWER_RECALLED = 1500


def reviewer_of(guided: Guided) -> CAMELAgent:
    prompts, background = guided.prompts, guided.spec.user_background
    system = prompts.system(
        prompts("guided/review_system"), background and prompts("role_play/background", background=background)
    )
    return CAMELAgent(system, speaker="user", role=guided.spec.user)


def review(item: Item, facts: Facts, material: Material) -> Steps[Verdict]:
    """Gives the item's verdict. It is met only if code's facts and the review both say so."""
    verdict, check, role = facts.verdict, facts.verdict.check, item.spec.user
    answer = without_marks(verdict.section)
    if item.kind == "code":
        answer = paragraphs(*(f"{path}:\n{fenced(text)}" for path, text in item.state.files.items()))
    else:
        answer = paragraphs(answer, *_files_made(item, answer))
    if item.kind == "query":
        own = yield from _own_query(item)
        if not own:
            check = check.but(
                passed=None, lines=[f"The {role} found no query to compare it with.", *check.lines]
            )
        elif any(same_rows(own, query) for query in facts.queries) or (
            not facts.is_rows and gives_rows(answer, own)
        ):
            lines = check.lines if facts.queries else []
            agrees = f"The {role}'s own query agrees: {query_line(own)}"
            check = check.but(
                passed=True, lines=[*lines, agrees], citations=check.citations or citations_of(own)
            )
        else:
            differs = f"The {role}'s own query gave something else: {query_line(own)}"
            check = check.but(passed=None, lines=[differs, *check.lines])
    findings = list(dict.fromkeys(check.lines + facts.doubts)) if item.kind != "question" else facts.doubts
    request = _request(item, answer, check.citations, findings, material)
    opinion = yield from ask_opinion(reviewer_of(item.guided), request, item.prompts)
    if opinion.accepts and opinion.by_odds and facts.doubts:  # odds cannot have worked a figure out
        opinion = Opinion(None, facts.doubts[0])
    said = opinion.line(role)
    if opinion.accepts is False:
        check = check.but(passed=False, score=0.75, source=role, lines=[said, *check.lines])
    elif check.passed is None:
        check = check.but(lines=[*check.lines, said])
    else:
        check = check.but(
            passed=opinion.accepts, source=f"{check.source} and {role}", lines=[said, *check.lines]
        )
    return verdict.but(check=check, objection=opinion.reason if opinion.accepts is False else "")


def _files_made(item: Item, answer: str) -> list[str]:
    """Shows the files that the answer wrote with a tool."""
    asked_at = item.guided.pending[0].message.seq
    made = (versions[-1] for versions in item.state.versions.values() if versions[-1].seq > asked_at)
    return [f"{file.path}:\n{fenced(file.text)}" for file in made if file.text.strip() not in answer]


def _own_query(item: Item) -> Steps[ToolResult | None]:
    """Has the AI user work the figure out, without sight of the answer. None if no query of its gives rows."""
    agent, question = query_request(item, "user")
    cue = f"{question}\n{item.prompts('guided/own_query')}"
    sampling = Sampling(0, max_tokens=300, prefill="```sql\nSELECT", grammar=r'start: /[^`]+/ "```"')
    for _ in range(2):
        call: Call = yield agent.ask(cue, sampling)
        if not (query := query_in(call.text)):
            return None
        result: ToolResult = yield UseTool(query_tool(item.spec.files), {"query": query})
        if result.ok:
            return result if has_rows(result) and citations_of(result) else None
        agent.remember(cue, call.text)
        cue = item.prompts("guided/query_again", findings=result.output)
    return None


def _request(
    item: Item, answer: str, citations: list[Citation], findings: list[str], material: Material
) -> str:
    guided, prompts = item.guided, item.prompts
    passages = dict.fromkeys(f"From {cited.file}: {cited.context}" for cited in citations if not cited.query)
    shown = material.for_reviewer(citations)
    earlier = [
        prompts(
            "guided/earlier",
            instruction=said.instruction,
            answer=shorten(said.answer, LONGEST_ANSWER_RECALLED),
        )
        for said in guided.conversation[-EXCHANGES_RECALLED:]
    ]
    stands_alone = item.kind in ("question", "query") and not guided.notes
    context = [] if stands_alone or guided.request == item.text else [guided.request, *earlier]
    request = prompts(
        "guided/review_request",
        instruction=paragraphs(item.asked, item.rule_list if item.text != guided.task else ""),
        answer=answer.replace("</answer>", "< /answer>"),
    )
    sources = prompts("guided/cited", passages="\n".join(passages)) if passages else ""
    found = prompts("guided/findings", findings=" ".join(findings)) if findings else ""
    return after(shown, paragraphs(*context, sources, request, found), prompts)
