"""Questions for documents, and writing: what is met, what is sent back, and that nothing is changed."""

import json
from pathlib import Path

import pytest

from camel_core import judge
from camel_core.engine import runs
from camel_core.log.attachments import Attachment
from camel_core.log.result import without_marks
from tests.briefs.files import LEASE
from tests.support.command import PLAY
from tests.support.guided import MET, cast_for, guided, plan, reviewer, statuses, texts_of, unmet
from tests.support.scripted import Cast, said

RENT = "What is the rent?"
QUOTED = "It is 900 euros [S1: “the rent is 900 euros a month”]."
LONG = Attachment.of(
    "long.txt", "\n\n".join(f"Raum {n} kostet {n} Mio. Euro und ist hell." for n in range(2400)).encode()
)


def ask(*answers, question=RENT, kind="question", file=LEASE, fields=None, **options):
    cast = cast_for(plan((kind, question)), *answers, **options)
    return cast.run(guided(question, file, **fields or {})), cast


@pytest.mark.parametrize("small", [False, True])
def test_met_needs_a_real_source_and_the_review(small):
    run, cast = ask(QUOTED, small=small)
    assert (run.stop_reason, statuses(run), run.ending.unproven) == ("done", ["met"], False)
    quote, sources = "“The rent is 900 euros a month”", "**Sources**\n\n1. lease.md, Money"
    rest = f"{quote}\n\n{sources}" if small else f"{sources}: {quote}"
    assert run.result == f"It is 900 euros [1].\n\n{rest}"
    assert "The deposit is 1,800 euros" in cast["user"].prompts[-1]


@pytest.mark.parametrize(
    "answer",
    [
        "It is 10,800 euros a year [S1].",
        "See page 4, or ask at 12 Mill Street [S1, S2].",
        'It says "Cats are allowed in the flat", which is no "blank cheque for any pet" [S2].',
        "The agent's 900 * 12 = 10,000 is wrong [S1].",
        "Solution: 900 euros.",
    ],
)
def test_code_never_rejects_or_changes_what_the_review_accepts(answer):
    run, _ = ask(answer)
    kept = without_marks(run.verdicts[0].section)
    assert (run.turns, run.checks[0].passed is not False) == (1, True)
    assert kept == answer.replace(" [S1, S2]", "").replace(" [S1]", "").replace(" [S2]", "")


@pytest.mark.parametrize("answer", ["It is 900 euros.", "It is 900 * 12 = 10,750 [S1]."])
def test_the_review_alone_does_not_make_it_met(answer):
    run, _ = ask(answer)
    assert (statuses(run), run.ending.unproven) == (["unchecked"], True) and "Unchecked" in run.result


def test_the_reviewers_objection_is_its_next_instruction():
    run, cast = ask("It is 1,800 euros [S1].", QUOTED, user=reviewer(unmet("That is the deposit."), MET))
    assert (said(run, "user"), statuses(run)) == ([RENT, "That is the deposit."], ["met"])
    assert "That is the deposit." in cast["assistant"].prompts[1] and "1,800" not in run.result


def test_an_answer_that_is_never_accepted_is_kept_with_a_warning_and_no_source():
    run, _ = ask("It is 1,800 euros [S1].", user=reviewer(unmet("That is the deposit.")))
    assert (run.stop_reason, statuses(run), run.citations) == ("incomplete", ["unmet"], [])
    assert run.result.startswith("*Not confirmed.") and run.result.endswith("deposit.*\n\nIt is 1,800 euros.")


@pytest.mark.parametrize(
    ("answer", "fault"),
    [("5 euros [S1: “The rent is 5 euros”]", "No file has the words"), ("5 [S99]", "no passage S99")],
)
def test_a_false_source_goes_back_without_a_review(answer, fault):
    run, cast = ask(answer, QUOTED)
    assert fault in cast["assistant"].prompts[1] and statuses(run) == ["met"]
    assert not any(answer[:7] in prompt for prompt in cast["user"].prompts)


@pytest.mark.parametrize(
    "user", [reviewer("Looks fine to me."), reviewer('{"verdict": "maybe"}'), [MET], [unmet()]]
)
def test_an_unreadable_review_or_an_unfit_reviewer_leaves_it_unchecked(user):
    run, _ = ask(QUOTED, user=user)
    assert (statuses(run), run.turns) == (["unchecked"], 1) and run.result.startswith("It is 900 euros [1].")


def test_a_small_models_answer_gets_its_source_whatever_it_has_in_brackets():
    run, _ = ask("The rent is 900 euros a month [See above].", small=True)
    assert [citation.where for citation in run.citations] == ["Money"]


def test_a_citation_opens_the_passage_that_was_used_among_two_alike():
    text = b"# Tenant\n\nNotice is two months.\n\n# Landlord\n\nNotice is two months."
    answer = "Two for him [S2: “Notice is two months”], and for you [S1: “Notice is two months”]."
    run, _ = ask(answer, file=Attachment.of("a.md", text))
    assert [citation.where for citation in run.citations] == ["Landlord", "Tenant"]
    assert run.result.startswith("Two for him [1], and for you [2].")


def test_a_larger_model_is_shown_its_earlier_answer_with_its_citation():
    cast = cast_for(plan(("question", RENT), ("question", "Is there parking?")), QUOTED, "NOT FOUND")
    cast.run(guided("Two things.", LEASE))
    assert texts_of(cast["assistant"].requests[-1])[-2] == QUOTED.replace("the rent", "The rent")


def test_a_larger_model_is_shown_its_earlier_gap_in_the_words_that_mark_one():
    cast = cast_for(plan(("question", "Is there parking?"), ("question", RENT)), "NOT FOUND", QUOTED)
    cast.run(guided("Two things.", LEASE))
    assert texts_of(cast["assistant"].requests[-1])[-2] == "NOT FOUND"


def test_a_gap_is_admitted_last_and_the_work_goes_on():
    planned = plan(("question", "Is there parking?"), ("question", RENT))
    run = cast_for(planned, "NOT FOUND. It covers only pets [S2].", QUOTED).run(guided("Two things.", LEASE))
    assert (statuses(run), len(run.citations), run.turns) == (["unmet", "met"], 1, 2)
    assert (
        "900 euros [1].\n\n**Is there parking?**\n\nNo answer to this was found in the files. It covers"
        in run.result
    )


@pytest.mark.parametrize(("answer", "offers_more_turns"), [("NOT FOUND", False), ("Nine [S99].", True)])
def test_the_command_offers_more_turns_only_where_they_could_help(cli, server, answer, offers_more_turns):
    Path("lease.md").write_bytes(LEASE.data)
    server.script |= {"planner": [plan(("question", RENT))], "user": reviewer(), "assistant": [answer]}
    shown = cli(*PLAY, "--file", "lease.md", *server.options()).out
    assert ("To add or correct something" in shown, "To go on" in shown) == (True, offers_more_turns)


def test_a_small_model_gets_more_passages_when_the_first_are_not_enough():
    rooms = Attachment.of(
        "rooms.txt", LONG.data.replace(b"hell.", b"hell" + b", sehr hell" * 20 + b".")[:50_000]
    )
    _, cast = ask("NOT FOUND", question="Was kostet Raum 77?", file=rooms, small=True)
    first, second = (set(prompt.split("\n")) for prompt in cast["assistant"].prompts)
    assert any("Raum 77 " in line for line in first - second) and len(cast["assistant"].prompts[0]) < 5000


@pytest.mark.parametrize("options", [{"small": True}, {"window": 8000}, {}])
def test_any_model_reads_the_whole_of_a_document_for_a_summary(options):
    run, cast = ask("Notiz {n}.", question="Worum geht es?", kind="summary", file=LONG, **options)
    read = "\n".join(cast["assistant"].prompts)
    assert all(f"Raum {n} kostet {n} Mio. Euro und ist hell." in read for n in range(2400))
    assert run.result == f"Notiz {len(cast['assistant'].prompts)}."
    assert ("Notiz 1." in cast["assistant"].prompts[-1]) == bool(options) == (statuses(run) == ["unchecked"])


def test_a_broken_rule_goes_back_and_the_nearest_try_is_kept_whole():
    rules = [
        {"text": "short", "check": "max_words", "number": 2},
        {"text": "no can't", "check": "avoids", "terms": ["can't"]},
    ]
    cast = cast_for(
        plan(("work", "Write."), rules=rules), "I can’t go now.", "I will not go.", "No, I can't go."
    )
    run = cast.run(guided("Write. Keep it short, and no can't."))
    assert (run.result, statuses(run)) == ("I will not go.", ["unmet", "unmet", "met"])
    assert (
        "It has 4 words, and may have at most 2.\nIt must not contain “can't”."
        in cast["assistant"].prompts[1]
    )


def test_every_item_has_a_turn_before_any_has_a_second_and_a_silent_model_costs_only_its_item():
    planned = plan(("question", "One?"), ("question", "Two"), ("question", RENT))
    run = cast_for(planned, "5 [S99]", "", "", "", QUOTED).run(guided("Three things.", LEASE, turns=3))
    assert (said(run, "user"), statuses(run)) == (["One?", "Two", RENT], ["unmet", "unmet", "met"])


def test_a_reranker_that_cannot_be_had_is_mentioned_once(monkeypatch, tmp_path):
    monkeypatch.setenv("CAMEL_RERANKER", str(tmp_path))
    run = cast_for(plan(("question", "One?"), ("question", RENT)), QUOTED, small=True).run(
        guided("Two.", LEASE)
    )
    assert sum("could not be loaded" in getattr(event, "text", "") for event in run.events) == 1


def test_one_call_gets_the_same_files_and_checks():
    planned = plan(("question", RENT), rules=[{"text": "short", "check": "max_words", "number": 4}])
    run = cast_for(planned, QUOTED).run(guided(RENT, LEASE, requirements=["short"]))
    cast = Cast(assistant=["The rent comes to 900 euros."], user=reviewer())
    ours, theirs = cast.run(runs.comparison(run, run.spec)).question.titles
    assert (
        "Dogs are not allowed" in cast["assistant"].prompts[0]
        and "first working day" in cast["user"].prompts[-1]
    )
    assert "2 met, 0 unmet" in ours and "1 met, 1 unmet" in theirs


def test_a_larger_reviewer_sends_back_a_wrong_not_found():
    run, cast = ask("NOT FOUND", QUOTED, user=reviewer(unmet("It is under Money."), MET))
    assert statuses(run) == ["met"] and "It is under Money." in cast["assistant"].prompts[1]


def test_an_answer_that_a_larger_model_takes_back_leaves_the_result():
    run, _ = ask(QUOTED, "NOT FOUND", question="What is the rent of the garage?", user=reviewer(unmet(), MET))
    assert statuses(run) == ["unmet"] and run.result == "No answer to this was found in the files."


def test_a_question_is_never_also_a_rule():
    questions = [RENT, "Who mends the boiler?"]
    rules = [{"text": f"1. {RENT}", "check": "contains", "terms": ["the rent"]}]
    rules += [{"text": "the rent", "check": "contains", "terms": ["rent"]}, {"text": "2", "check": "review"}]
    cast = Cast(
        planner=[plan(*(("question", one) for one in questions), rules=rules)],
        assistant=[QUOTED],
        user=reviewer(),
    )
    run = cast.run(guided(f"Brief me.\n1. {RENT}\n2. {questions[1]}", LEASE))
    assert [check.text for check in run.checks] == questions


@pytest.mark.parametrize(
    ("words", "number", "status"), [("briefly", "none", "met"), ("in two words", "2", "unmet")]
)
def test_a_small_planners_limit_counts_only_if_the_person_named_an_amount(words, number, status):
    rules = json.dumps({"rules": [{"text": words, "check": "max_words", "number": 2}]})
    cast = Cast(
        planner=[plan(("work", "")), rules, number],
        assistant=["Oak floats on water."],
        user=reviewer(),
        small=True,
    )
    assert statuses(cast.run(guided(f"Tell of oak, {words}."))) == [status, status]


def test_a_reviewer_that_cannot_tell_leaves_it_unchecked_with_its_reason():
    unsure = json.dumps({"reason": "I was not shown the annex.", "verdict": "unsure"})
    run, _ = ask(QUOTED, user=reviewer(unsure))
    assert (statuses(run), run.turns) == (["unchecked"], 1)
    assert run.checks[0].lines[0].endswith("cannot tell: I was not shown the annex.")


@pytest.mark.parametrize(("written", "shown"), [("your lease", "Your lease"), ("lease.md", "lease.md")])
def test_the_words_after_not_found_open_a_sentence(written, shown):
    run, _ = ask(f"NOT FOUND: {written} has nothing on it.")
    assert run.result == f"No answer to this was found in the files. {shown} has nothing on it."


def test_a_rules_reviewer_is_shown_the_cited_passage():
    planned = plan(("work", "Write a letter."), rules=[{"text": "quote the clause", "check": "review"}])
    cast = cast_for(planned, QUOTED)
    cast.run(guided("Write a letter, and quote the clause.", LEASE))
    assert "Here is a rule" in cast["user"].prompts[-1] and "900 euros a month" in cast["user"].prompts[-1]


@pytest.mark.parametrize("heading", ["No refunds after 30 days", "Faults are an exception"])
def test_a_heading_can_be_quoted(heading):
    text = b"# Terms\n\nRead on.\n\n## No refunds after 30 days\n\n### Faults are an exception\n\nRing us."
    run, _ = ask(f"It says so [S2: “{heading}”].", file=Attachment.of("terms.md", text))
    assert statuses(run) == ["met"] and run.citations[0].quote == heading


def test_a_quotes_number_does_not_go_to_an_opening_that_has_no_source():
    run, _ = ask("Thank you.\n\nIt says “the rent is 900 euros a month”.")
    assert run.result.startswith("Thank you.\n\nIt says “the rent is 900 euros a month”. [1]")


@pytest.mark.parametrize(
    ("criterion", "status"),
    [
        ("expected: 900", "unmet"),
        ("expected: 700", "met"),
        ("max words: 4", "met"),
        ("avoids: Sources", "met"),
    ],
)
def test_a_judges_code_reads_the_answer_without_what_the_studio_adds(criterion, status):
    run, _ = ask("It is 700 euros [S1: “the rent is 900 euros a month”].")
    assert "900" in run.result and "Sources" in run.result
    assert judge(run, [criterion]).checks[0].status == status


def test_a_judges_code_does_not_take_a_gap_for_the_answer_no():
    run, _ = ask("NOT FOUND")
    assert judge(run, ["expected: No"]).checks[0].status == "unmet"
