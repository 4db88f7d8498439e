"""What the second reader's finding does to a small model's answer."""

from types import SimpleNamespace

import pytest

from camel_core.log.attachments import Attachment
from camel_core.models.local.encoders import Span
from tests.briefs.files import LEASE
from tests.support.guided import MET, cast_for, guided, plan, reviewer, statuses, unmet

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
    def run(span, file, *reviews):
        model = SimpleNamespace(answer=lambda question, text: span)
        monkeypatch.setattr("camel_core.patterns.role_play.guided.small_steps.reader", lambda: (model, ""))
        cast = cast_for(plan(("question", RENT)), "900 euros. [S1]", user=reviewer(*reviews), small=True)
        return cast.run(guided(RENT, file))

    return run


@pytest.mark.parametrize(
    ("span", "status", "agrees"),
    [
        (Span(9, "900 euros"), "met", True),
        (Span(9, "nine hundred"), "met", False),
        (Span(-9, "900"), "unchecked", False),
    ],
)
def test_finding_no_answer_keeps_an_accepted_one_from_being_met(ask, span, status, agrees):
    run = ask(span, LEASE, MET)
    assert statuses(run) == [status] and run.result.startswith("900 euros.")
    assert ("finds the same" in " ".join(run.checks[0].lines)) == agrees


@pytest.mark.parametrize(("score", "turns"), [(9, 2), (-9, 1)])
def test_a_rejected_answer_is_tried_again_only_if_the_reader_finds_one(ask, score, turns):
    run = ask(Span(score, "901 euros"), FLATS, unmet())
    assert (statuses(run), run.turns) == (["unmet"], turns)
