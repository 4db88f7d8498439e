"""What the odds that the passages answer a question do to a small model's answer."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from camel_core.log.attachments import Attachment
from camel_core.models.profile import Profile
from camel_core.patterns.role_play.guided.passages import Passages
from camel_core.workspace.search import index_of
from tests.briefs.files import LEASE
from tests.support.guided import MET, cast_for, guided, plan, reviewer, statuses, texts_of, unmet
from tests.support.scripted import Cast

RENT = "What is the rent?"
FLATS = Attachment.of(
    "flats.md",
    "".join(
        f"# Flat {n}\n\nThe rent of this flat is {900 + n} euros. {'It has a door and a window. ' * 15}\n\n"
        for n in range(20)
    ).encode(),
)


@pytest.fixture
def ask(monkeypatch):
    def run(score, file, user, odds=False, answer="900 euros.", words=""):
        model = SimpleNamespace(answer=lambda question, text: (score, words))
        monkeypatch.setattr("camel_core.patterns.role_play.guided.passages.reader", lambda: (model, ""))
        cast = cast_for(plan(("question", RENT)), answer, user=user, small=True, fit=odds)
        cast.connections["user"] = replace(cast.connections["user"], profile=Profile(None, gives_odds=odds))
        return cast.run(guided(RENT, file)), cast

    return run


@pytest.mark.parametrize(("score", "status"), [(9, "met"), (-5, "unchecked"), (-20, "unmet")])
def test_the_reader_alone_can_keep_an_accepted_answer_from_being_met(ask, score, status):
    run, _ = ask(score, LEASE, reviewer(MET))
    assert statuses(run) == [status] and "900 euros." in run.result


@pytest.mark.parametrize(
    ("score", "answerable", "right", "status"),
    [(9, 1, 1.5, "met"), (9, 1, -4, "unmet"), (0, 0.1, 9, "unchecked"), (9, -2, 9, "unmet")],
)
def test_met_needs_passages_that_answer_and_an_answer_that_keeps_to_them(
    ask, score, answerable, right, status
):
    def user(request):
        if "yes/no" in texts_of(request)[-1]:
            return "-4"
        return str(answerable if "every detail" in texts_of(request)[-1] else right)

    run, cast = ask(score, LEASE, [user], odds=True)
    assert statuses(run) == [status]
    blind, asked = cast["user"].prompts[0], cast["assistant"].prompts[0]
    assert blind.startswith(asked) and "900 euros." not in blind.removeprefix(asked)


@pytest.mark.parametrize(("words", "status"), [("900 euros", "met"), ("1,200 euros", "unchecked")])
def test_a_reader_that_picks_the_answers_own_words_settles_a_doubt(ask, words, status):
    def user(request):
        return "-0.3" if "every detail" in texts_of(request)[-1] else "2"

    assert statuses(ask(9, LEASE, [user], odds=True, words=words)[0]) == [status]


def test_a_figure_that_was_worked_out_is_not_taken_for_a_gap(ask):
    run, _ = ask(-15, LEASE, ["-1.5"], odds=True, answer="10,800 euros a year.")
    assert statuses(run) == ["unchecked"] and run.citations


def test_an_answer_that_the_passages_lack_comes_after_its_warning_and_cites_nothing(ask):
    run, _ = ask(-20, LEASE, reviewer(MET))
    assert run.result.startswith("*Not confirmed. The Teacher finds no answer") and not run.citations


@pytest.mark.parametrize(("score", "moves_on"), [(9, True), (2, False)])
def test_a_second_try_gets_other_passages_only_if_the_reader_finds_an_answer_there(ask, score, moves_on):
    _, cast = ask(score, FLATS, reviewer(unmet("Wrong flat.")))
    first, second = cast["assistant"].prompts
    assert second.startswith(first) != moves_on and ("Wrong flat." in second) != moves_on


POOL = "The pool opens at 7 on every day of the working week."
SAUNA = "2.1 Sauna. It is heated and opens at 10."


@pytest.mark.parametrize("answer", ["The sauna is heated and opens at 10.", "At 10."])
def test_an_answer_cites_the_sentence_that_says_so_within_its_passage(answer):
    file, question = Attachment.of("hours.txt", f"{POOL} {SAUNA}".encode()), "When does the sauna open?"
    run = cast_for(plan(("question", question)), answer, small=True).run(guided(question, file))
    assert [(one.quote, one.context) for one in run.citations] == [(SAUNA, file.data.decode())]
    assert run.result.startswith(f"{answer} [1]\n\n“{SAUNA}”\n\n**Sources**")


def test_of_two_sections_that_read_alike_the_one_that_was_asked_about_is_cited():
    clause = "The deposit is paid back within ten days of the end."
    file = Attachment.of("terms.md", f"# Garage\n\n{clause}\n\n# Cellar\n\n{clause}".encode())
    question, answer = (
        "When is the cellar's deposit paid back?",
        "The cellar's deposit is paid back in ten days.",
    )
    run = cast_for(plan(("question", question)), answer, small=True).run(guided(question, file))
    assert run.citations[0].where == "Cellar"


def test_the_likeliest_passage_stands_next_to_the_question():
    question = "What is the rent of flat 17?"
    cast = cast_for(plan(("question", question)), "The rent of flat 17 is 917 euros.", small=True)
    cast.run(guided(question, FLATS))
    assert cast["assistant"].prompts[0].rpartition("From flats.md, ")[2].startswith("Flat 17:")


@pytest.mark.parametrize(("doubtful", "status"), [("0.4", "met"), ("1.5", "unchecked")])
def test_a_reviewer_is_unfit_only_if_it_would_accept_a_wrong_answer_whatever_the_roles(doubtful, status):
    cast = cast_for(plan(("work", "Greet me.")), "Hello.", user=["-3", "3", doubtful, "3"], small=True)
    cast.connections["user"] = replace(cast.connections["user"], profile=Profile(None, gives_odds=True))
    assert statuses(cast.run(guided("Greet me."))) == [status]
    assert not any(role in cast["user"].prompts[0] for role in ("Joiner", "Teacher"))


@pytest.mark.parametrize(("runner_up", "shown"), [(3, ["4", "7"]), (-3, ["7"])])
def test_passages_far_behind_the_likeliest_are_not_read(monkeypatch, runner_up, shown):
    class Reranker:
        def scores(self, question, texts):
            return [{"Flat 7": 8, "Flat 4": runner_up}.get(text.partition(":")[0], -9) for text in texts]

    monkeypatch.setattr("camel_core.patterns.role_play.guided.passages.reranker", lambda *_: (Reranker(), ""))
    cast = cast_for(plan(("question", RENT)), "907 euros.", small=True)
    cast.run(guided(RENT, FLATS))
    places = cast["assistant"].prompts[0].split("From flats.md, Flat ")[1:]
    assert [place.partition(":")[0] for place in places] == shown


@pytest.mark.parametrize(("best", "shown"), [(8, ["7"]), (1, ["4", "7"])])
def test_a_poorly_matched_question_is_also_searched_for_in_other_words(monkeypatch, best, shown):
    class Reranker:
        def scores(self, question, texts):
            wanted = {"Flat 4": 9} if "monthly" in question else {"Flat 7": best}
            return [wanted.get(text.partition(":")[0], -9) for text in texts]

    def planner(request):
        return (
            "What is the monthly rent?" if "formal document" in request[0].text else plan(("question", RENT))
        )

    monkeypatch.setattr("camel_core.patterns.role_play.guided.passages.reranker", lambda *_: (Reranker(), ""))
    monkeypatch.setattr(Passages, "labels_for", lambda self, answer: [f"S{self.shown[0].number}"])
    cast = Cast(planner=[planner], assistant=["904 euros."], user=reviewer(), small=True)
    run = cast.run(guided(RENT, FLATS))
    (prompt,) = cast["assistant"].prompts
    assert [place.partition(":")[0] for place in prompt.split("From flats.md, Flat ")[1:]] == shown
    assert "monthly" not in prompt and [cited.where for cited in run.citations] == [f"Flat {shown[0]}"]


def test_a_short_document_is_read_once_for_all_questions():
    deposit = "How much is the deposit?"
    cast = cast_for(plan(("question", RENT), ("question", deposit)), "900 euros.", "1,200 euros.", small=True)
    cast.run(guided(f"{RENT} {deposit}", LEASE))
    first, second = map(texts_of, cast["assistant"].requests)
    assert second == [*first, "900 euros.", f"Question: {deposit}"]


def test_after_a_long_talk_a_short_document_stands_next_to_the_question_again():
    cast = cast_for(plan(("question", "Who signed?"), ("question", RENT)), "Ann did. " * 300, small=True)
    cast.run(guided(f"Who signed? {RENT}", LEASE))
    assert "eight weeks" in texts_of(cast["assistant"].requests[-1])[-1]


def test_among_several_answers_only_those_in_doubt_have_their_quotes_beside_them_and_a_gap_is_last():
    file = Attachment.of("hours.txt", f"{POOL} {SAUNA}".encode())
    questions = ["When does the bar open?", "When does the pool open?", "When does the sauna open?"]
    answers = ["The bar opens at 7."] * 2 + ["The pool opens at 7.", "The sauna opens at 10."]
    user = reviewer(unmet(), unmet(), MET, "Unreadable.")
    cast = cast_for(plan(*(("question", text) for text in questions)), *answers, user=user, small=True)
    run = cast.run(guided(" ".join(questions), file))
    body, sources = run.result.split("**Sources**")
    assert statuses(run) == ["unmet", "met", "unchecked"]
    assert (POOL in body, POOL in sources, SAUNA in body, SAUNA in sources) == (False, True, True, False)
    assert body.index("sauna") < body.index("bar")


@pytest.mark.parametrize(
    ("closed", "score", "right", "status"),
    [(4, 9, 3, "met"), (4, 9, 1.5, "unchecked"), (4, -1, 3, "unmet"), (-4, 9, 3, "unmet")],
)
def test_low_odds_on_a_yes_or_no_question_leave_it_to_the_reader_and_a_surer_review(
    ask, closed, score, right, status
):
    def user(request):
        last = texts_of(request)[-1]
        if "yes/no" in last:
            return str(closed)
        return "-3" if "every detail" in last else str(right)

    assert statuses(ask(score, LEASE, [user], odds=True, answer="No, it is 900 euros.")[0]) == [status]


def test_an_earlier_gap_is_recalled_in_the_words_that_mark_one():
    cast = cast_for(
        plan(("question", "Any wifi?"), ("question", RENT)), "NOT FOUND", "900 euros.", small=True
    )
    cast.run(guided(f"Any wifi? {RENT}", LEASE))
    assert texts_of(cast["assistant"].requests[-1])[-2] == "NOT FOUND"


def test_the_reviewer_sees_the_title_and_the_heading_that_an_answer_may_draw_on():
    text = f"# Quay Baths\n\nWelcome.\n\n## Sauna\n\n{SAUNA}\n\n## Swimming\n\n{POOL}"
    question = "When does the pool open?"
    cast = cast_for(plan(("question", question)), "The pool of Quay Baths opens at 7.", small=True)
    cast.run(guided(question, Attachment.of("hours.md", text.encode())))
    assert f"From hours.md; Quay Baths; Swimming: {POOL}" in cast["user"].prompts[-1]


@pytest.mark.parametrize(("behind", "last"), [(2, "4"), (6, "7")])
def test_a_passage_in_which_the_reader_finds_the_answer_overtakes_a_near_rival(monkeypatch, behind, last):
    class Reranker:
        def scores(self, question, texts):
            return [{"Flat 7": 8, "Flat 4": 8 - behind}.get(text.partition(":")[0], -9) for text in texts]

    model = SimpleNamespace(answer=lambda question, text: (40 if "904" in text else -40, ""))
    monkeypatch.setattr("camel_core.patterns.role_play.guided.passages.reranker", lambda *_: (Reranker(), ""))
    monkeypatch.setattr("camel_core.patterns.role_play.guided.passages.reader", lambda: (model, ""))
    cast = cast_for(plan(("question", RENT)), "904 euros.", small=True)
    cast.run(guided(RENT, FLATS))
    assert cast["assistant"].prompts[0].rpartition("From flats.md, Flat ")[2].startswith(f"{last}:")


HOURS = "The sauna opens for members on every day of the week."
MONDAYS = "On Mondays, its doors are unlocked by the porter at 10."
SUNDAYS = "On Sundays, its doors are unlocked by the porter at 12."


@pytest.mark.parametrize(
    ("answer", "quotes"),
    [
        ("The sauna opens at 10 on Mondays.", [MONDAYS]),
        ("The sauna opens at 10 on Mondays and at 12 on Sundays.", [MONDAYS, SUNDAYS]),
    ],
)
def test_only_sentences_with_the_answers_own_facts_are_cited(monkeypatch, answer, quotes):
    model = SimpleNamespace(scores=lambda question, texts: [6 if "sauna" in text else 5 for text in texts])
    monkeypatch.setattr("camel_core.patterns.role_play.guided.passages.reranker", lambda *_: (model, ""))
    file = Attachment.of("hours.txt", f"{HOURS} {MONDAYS} {SUNDAYS}".encode())
    question = "When does the sauna open?"
    run = cast_for(plan(("question", question)), answer, small=True).run(guided(question, file))
    assert [citation.quote for citation in run.citations] == quotes


@pytest.mark.parametrize(
    ("question", "is_told"),
    [
        ("Wann ist die Sauna für uns offen?", True),
        ("Wann beginnt die Saunazeit?", True),
        ("When does the sauna open?", False),
        ("Sauna hours?", False),
    ],
)
def test_a_small_model_is_told_the_language_of_a_question_that_is_not_in_english(question, is_told):
    file = Attachment.of("bad.txt", "Die Sauna ist an jedem Tag ab 10 Uhr für die Gäste offen.".encode())
    cast = cast_for(plan(("question", question)), "Ab 10 Uhr.", small=True)
    cast.run(guided(question, file))
    assert ("Answer in German." in cast["assistant"].prompts[0]) is is_told


@pytest.mark.parametrize(("second_odds", "status"), [("-0.9", "unmet"), ("1", "met")])
def test_with_no_reader_an_answer_from_less_likely_passages_must_be_sure(second_odds, status):
    answerable = ["-2", second_odds]

    def user(request):
        if "yes/no" in texts_of(request)[-1]:
            return "-4"
        return answerable.pop(0) if "every detail" in texts_of(request)[-1] else "3"

    cast = cast_for(plan(("question", RENT)), "The rent is in euros.", user=[user], small=True, fit=True)
    cast.connections["user"] = replace(cast.connections["user"], profile=Profile(None, gives_odds=True))
    assert statuses(cast.run(guided(RENT, FLATS))) == [status] and not answerable


def test_the_reviewer_gets_the_label_of_the_cited_passage_and_not_that_of_its_twin():
    value = "It bears " + "a great deal and " * 27 + "more."
    sections = [
        f"# {room}\n\nThe highest load that the shelf in the {room} may bear\n\n{value}"
        for room in ("garage", "cellar")
    ]
    file = Attachment.of("shelves.md", "\n\n".join(sections).encode())
    cited = next(passage for passage in reversed(index_of([file]).passages) if passage.text == value)
    cast = cast_for(plan(("question", "What does it bear?")), f"A great deal [S{cited.number}].")
    cast.run(guided("What does it bear?", file))
    sources = cast["user"].prompts[-1].partition("The sources that the answer cites:")[2]
    assert "shelf in the cellar" in sources and "shelf in the garage" not in sources
