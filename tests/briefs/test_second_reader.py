"""What the odds that the passages answer a question do to a small model's answer."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from camel_core.log.attachments import Attachment
from camel_core.models.profile import Profile
from tests.briefs.files import LEASE
from tests.support.guided import MET, cast_for, guided, plan, reviewer, statuses, texts_of, unmet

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
    def run(score, file, user, odds=False, answer="900 euros."):
        model = SimpleNamespace(answerability=lambda question, text: score)
        monkeypatch.setattr("camel_core.patterns.role_play.guided.passages.reader", lambda: (model, ""))
        cast = cast_for(plan(("question", RENT)), f"[S1a]\n{answer}", user=user, small=True, fit=odds)
        cast.connections["user"] = replace(cast.connections["user"], profile=Profile(None, odds=odds))
        return cast.run(guided(RENT, file)), cast

    return run


@pytest.mark.parametrize(("score", "status"), [(9, "met"), (-5, "unchecked"), (-15, "unmet")])
def test_the_reader_alone_can_keep_an_accepted_answer_from_being_met(ask, score, status):
    run, _ = ask(score, LEASE, reviewer(MET))
    assert statuses(run) == [status] and "900 euros." in run.result


@pytest.mark.parametrize(
    ("score", "answerable", "right", "status"),
    [(9, 1, 1.5, "met"), (9, 1, -4, "unmet"), (0, 0.5, 9, "unchecked"), (9, -2, 9, "unmet")],
)
def test_met_needs_passages_that_answer_and_an_answer_that_keeps_to_them(
    ask, score, answerable, right, status
):
    def user(request):
        return str(answerable if "every detail" in texts_of(request)[-1] else right)

    run, cast = ask(score, LEASE, [user], odds=True)
    assert statuses(run) == [status]
    blind, asked = cast["user"].prompts[0], cast["assistant"].prompts[0]
    assert blind.startswith(asked) and "900 euros." not in blind.removeprefix(asked)


def test_a_figure_that_was_worked_out_is_not_taken_for_a_gap(ask):
    run, _ = ask(-15, LEASE, ["-1.5"], odds=True, answer="10,800 euros a year.")
    assert statuses(run) == ["unchecked"] and run.citations


def test_an_answer_that_the_passages_lack_comes_after_its_warning_and_cites_nothing(ask):
    run, _ = ask(-15, LEASE, reviewer(MET))
    assert run.result.startswith("*Not confirmed. The Teacher finds no answer") and not run.citations


@pytest.mark.parametrize(("score", "moves_on"), [(9, True), (2, False)])
def test_a_second_try_gets_other_passages_only_if_the_reader_finds_an_answer_there(ask, score, moves_on):
    _, cast = ask(score, FLATS, reviewer(unmet("Wrong flat.")))
    first, second = cast["assistant"].prompts
    assert second.startswith(first) != moves_on and ("Wrong flat." in second) != moves_on


def test_a_sentences_label_cites_that_sentence_within_its_passage():
    pool, sauna = "The pool opens at 7 on every day of the working week.", "2.1 Sauna. It opens at 10."
    file = Attachment.of("hours.txt", f"{pool} {sauna}".encode())
    cast = cast_for(plan(("question", "When?")), "[S1b] [S1b]\nAt 10.", small=True)
    run = cast.run(guided("When?", file))
    assert f"[S1b] {sauna}" in cast["assistant"].prompts[0]
    assert [(one.quote, one.context) for one in run.citations] == [(sauna, file.data.decode())]
    assert run.result.startswith(f"At 10. [1]\n\n“{sauna}”\n\n**Sources**")
