"""A letter from the person's files."""

import json
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pytest

from camel_core.checks.figures import days_not_in
from camel_core.log.attachments import Attachment
from camel_core.models.profile import Profile
from tests.support.guided import cast_for, guided, plan, reviewer, unmet

LETTER = plan({"kind": "work", "text": "Write.", "file": "letter.md"})
CLAUSES = [
    f"## {n}. Bay {n}\nThe tenant sweeps bay {n} each week, and keeps its door shut." for n in range(150)
]
CLAUSES[90] = "## 90. Boiler\nThe landlord mends the boiler within five days."
PARTIES = "The landlord is Ann Lund, 4 Mill Lane, Ripon. The tenant is Al Roth, 2 Weir Road, Leeds."
LEASE = Attachment.of("lease.md", "\n\n".join([PARTIES, *CLAUSES]).encode())
NOTES = Attachment.of("notes.txt", b"The boiler broke on 3 May. I want 45 pounds back.")


def parties(**more):
    sender = {"name": "Al Roth", "address": "2 Weir Road, Leeds, LS1 9ZZ"}
    recipient = {"name": "Ann Lund", "address": "4 Mill Lane, Ripon"}
    return json.dumps({"form": "letter", "sender": sender, "recipient": recipient, **more})


def test_a_small_model_gets_the_notes_the_parties_and_the_clause_and_no_made_up_address():
    cast = cast_for(LETTER, parties(), "Dear Ms Lund.", small=True)
    run = cast.run(guided("Write about my complaint.", LEASE, NOTES))
    sent = cast["assistant"].requests[1][-1].text
    assert all(words in sent for words in (PARTIES, "45 pounds back", "mends the boiler"))
    today = date.today()
    heading = f"Al Roth\n2 Weir Road\nLeeds\n\n{today.day} {today:%B %Y}\n\nAnn Lund\n4 Mill Lane\nRipon"
    assert sent.endswith(heading) and len(sent) < 7000
    assert run.files == {"letter.md": "Dear Ms Lund.\n"}


def test_what_is_no_letter_gets_no_heading():
    cast = cast_for(LETTER, '{"form": "other"}', "A notice.", small=True)
    run = cast.run(guided("Write a notice.", LEASE, NOTES))
    assert "heading" not in cast["assistant"].prompts[1] and run.files == {"letter.md": "A notice.\n"}


def test_a_larger_model_is_told_the_date():
    cast = cast_for(LETTER, "Dear Ms Lund.")
    cast.run(guided("Write.", NOTES))
    assert str(date.today()) in cast["assistant"].prompts[0]


def test_a_made_up_day_goes_back_once_though_each_of_its_figures_is_in_the_files():
    cast = cast_for(LETTER, parties(), "Mend it by 3 June.", parties(), "Mend it by [date].", small=True)
    run = cast.run(guided("Write about my complaint.", LEASE, NOTES))
    assert "I never gave you 3 June." in cast["assistant"].prompts[-1]
    assert run.result == "Mend it by [date]." and run.files == {"letter.md": "Mend it by [date].\n"}


def test_a_figure_that_is_made_up_again_stays_in_the_letter_and_is_named_in_the_result():
    letter = "It broke on May 3rd. Pay me 999 pounds."
    run = cast_for(LETTER, *[parties(), letter] * 2, small=True).run(guided("Complain.", LEASE, NOTES))
    assert run.files == {"letter.md": f"{letter}\n"} and run.turns == 2
    assert run.result.endswith("Its sources do not have 999.*") and run.checks[0].status == "unchecked"


@pytest.mark.parametrize("source", ["On 03/05/2025.", "2025-05-03", "am 3. Mai", "the 3rd of May", "May 3"])
def test_a_day_is_known_however_its_source_writes_it(source):
    assert days_not_in("Not 4 May but 3 May, as 2 out of 7 may say.", [source]) == ["4 May"]


@pytest.mark.parametrize("source", ["It was off 3-5 June.", "On the 3rd, 4th and 5th of June", "Jun 3 to 5"])
def test_the_ends_of_a_range_are_known_days_and_a_list_has_none(source):
    letter = "Dear Jan, 2 things.\n1. Set a day.\n2. May I say it was off from 3 June to June 5?"
    assert days_not_in(letter, [source]) == []


def test_a_text_with_a_made_up_figure_can_still_be_turned_down():
    cast = cast_for(plan(("work", "Complain.")), "Figs cost 999.", user=reviewer(unmet()), small=True)
    assert cast.run(guided("Complain.", LEASE, NOTES)).checks[0].status == "unmet"


@pytest.mark.parametrize(("score", "name"), [(14, "Al Roth"), (2, "Ann Lund")])
def test_the_sender_is_whoever_the_files_surely_give_that_part(score, name, monkeypatch):
    model = SimpleNamespace(
        answer=lambda question, text: (score * (question == "Who is the tenant?"), "Al Roth")
    )
    monkeypatch.setattr("camel_core.patterns.role_play.guided.letters.reader", lambda: (model, ""))
    notes = parties(sender={"part": "the tenant", "name": "Ann Lund", "address": ""})
    cast = cast_for(LETTER, notes, "Dear Ms Lund.", small=True)
    cast.run(guided("Write about my complaint.", LEASE, NOTES))
    assert f"{name}\n\n{date.today().day} " in cast["assistant"].prompts[1]


@pytest.mark.parametrize(("odds", "files", "assumptions"), [("3", ["letter.md"], 0), ("0", [], 1)])
def test_a_letter_that_is_taken_for_a_goal_gets_its_file_and_no_made_up_facts(odds, files, assumptions):
    goal = json.loads(plan(("work", "Resign."), assumptions=["You are a pilot."])) | {"asks": "goal"}
    cast = cast_for([json.dumps(goal), "-9", odds], "I resign.", small=True)
    cast.connections["planner"] = replace(cast.connections["planner"], profile=Profile(None, gives_odds=True))
    run = cast.run(guided("Write my resignation.", LEASE))
    assert (list(run.files), len(run.assumptions)) == (files, assumptions)


def test_a_clause_that_is_misquoted_goes_back():
    wrong, right = (
        f"It says “The landlord mends the boiler {when}”." for when in ("at once", "within five days")
    )
    cast = cast_for(LETTER, parties(), wrong, parties(), right, small=True)
    assert cast.run(guided("Complain.", LEASE, NOTES)).files == {"letter.md": f"{right}\n"}


@pytest.mark.parametrize(("odds", "lines"), [("5", 1), ("0", 2)])
def test_what_a_letter_is_to_say_is_no_rule(odds, lines):
    planned = plan(("work", "Write"), rules=[{"text": "I am moving", "check": "review"}])
    cast = cast_for([planned, odds], "Dear Ann.", small=True)
    cast.connections["planner"] = replace(cast.connections["planner"], profile=Profile(None, gives_odds=True))
    assert len(cast.run(guided("Write to Ann that I am moving")).requirements) == lines


def test_a_demand_whose_check_the_planner_takes_back_is_left_to_the_review_and_never_dropped():
    rule = {"text": "say oak 3 times", "check": "contains", "terms": ["oak"], "number": 3}
    cast = cast_for([plan(("work", "Write"), rules=[rule]), "-9", "9"], "Oak.", small=True)
    cast.connections["planner"] = replace(cast.connections["planner"], profile=Profile(None, gives_odds=True))
    run = cast.run(guided("Write to Ann and say oak 3 times"))
    assert [(line.text, line.checks) for line in run.requirements[1:]] == [("say oak 3 times", [])]
    assert any("“oak” at least 3 times" in asked for asked in cast["planner"].prompts)
