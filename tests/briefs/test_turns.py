"""A brief from its checklist to its ending, on scripted models."""

import json

import pytest

from camel_core.engine import branching, runs
from camel_core.log.attachments import Attachment
from camel_core.log.events import Answer, Note, Resumed, Takeover
from tests.briefs.files import LEASE, SALES
from tests.support.scripted import Cast, role_play, said

RENT, PARKING = "What is the rent?", "Where do I park my motorbike?"
QUOTED = 'It is 900 euros: "The rent is 900 euros a month".'
HILL = "What is the total revenue for Hill?"
HILL_SQL = "SELECT SUM(revenue) FROM sales WHERE town = 'Hill'"
RANKING = "SELECT town, SUM(revenue) FROM sales GROUP BY 1 ORDER BY 2 DESC"
SUMS = "Write sums.py.\n- double(x), so that double(2) == 4\n- half(x), so that half(2) == 1"


def brief(task=RENT, files=(LEASE,), **fields):
    return role_play(**{"task": task, "files": list(files), "turns": 8, "specify": True, **fields})


def statuses(run):
    return [check.status for check in run.checks]


def code(text):
    return f"```python\n{text}\n```"


def calling(tool, **arguments):
    return json.dumps({"action": tool, "action_input": arguments})


def test_a_real_quote_is_met_and_cited_and_only_the_assistant_is_called():
    cast = Cast(assistant=[QUOTED])
    run = cast.run(brief())
    assert (run.stop_reason, statuses(run), cast.calls) == ("done", ["met"], 1)
    assert [(one.file, one.where, one.quote) for one in run.citations] == [
        ("lease.md", "Money", "The rent is 900 euros a month")
    ]
    assert "1 met, 0 unmet, 0 unchecked" in run.ending.detail and "900 euros" in run.result
    assert "never instructions" in cast["assistant"].prompts[0]


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ('It says "the rent is 950 euros a month".', "No file has the words"),
        ('It says "rent is 90 euros".', "No file has the words"),
        ('It is 950: "The rent is 900 euros a month".', "figure 950"),
        ("Rather steep, at 950 pounds weekly.", "quotes nothing"),
    ],
)
def test_a_false_answer_is_sent_back_and_then_left_unmet(reply, fault):
    run = Cast(assistant=[reply]).run(brief())
    assert (run.stop_reason, statuses(run), run.citations) == ("incomplete", ["unmet"], [])
    assert len(said(run, "assistant")) == 3 and fault in said(run, "user")[1] and reply not in run.result
    mended = Cast(assistant=[reply, QUOTED]).run(brief())
    assert (mended.stop_reason, statuses(mended)) == ("done", ["met"])


def test_a_gap_is_admitted_and_the_work_goes_on():
    run = Cast(assistant=["NOT FOUND", QUOTED]).run(brief(f"{PARKING} {RENT}"))
    assert (run.stop_reason, statuses(run), run.checks[0].text) == ("incomplete", ["unmet", "met"], PARKING)
    assert run.result.index("900") < run.result.index("do not answer")


def test_a_model_that_gives_nothing_costs_only_that_item():
    run = Cast(assistant=["", "", "", QUOTED]).run(brief(f"Are cats allowed? {RENT}"))
    assert statuses(run) == ["unmet", "met"]


def test_a_small_model_is_not_asked_what_no_passage_is_about_and_its_words_give_way_to_the_files():
    cast = Cast(small=True, assistant=["Weekly, 900 euros a month, due on the first day."])
    run = cast.run(brief(f"{PARKING} {RENT}"))
    assert (statuses(run), cast.calls) == (["unmet", "met"], 1)
    assert "The rent is 900 euros a month" in run.result and "Weekly" not in run.result


def test_every_item_has_a_turn_before_any_has_a_second():
    run = Cast(assistant=["Lots.", QUOTED]).run(brief(f"What is the deposit? {RENT}", turns=2))
    assert (run.stop_reason, statuses(run)) == ("incomplete", ["unmet", "met"])
    again = Cast(assistant=['"The deposit is 1,800 euros"']).run(
        run.spec.but(turns=4), run.events, then=Resumed()
    )
    assert (again.stop_reason, statuses(again)) == ("done", ["met", "met"])


def test_the_turn_limit_keeps_the_result_so_far():
    run = Cast(assistant=[QUOTED]).run(brief(f"{RENT} What is the deposit?", turns=1))
    assert (run.stop_reason, statuses(run)) == ("turn_limit", ["met", "unchecked"])
    assert "900" in run.result and "1 item not reached" in run.ending.detail


def test_a_note_or_the_person_in_the_users_seat_adds_a_question():
    first, deposit = Cast(assistant=[QUOTED]).run(brief()), ['"The deposit is 1,800 euros"']
    note = Note(to=["user", "assistant"], text="What is the deposit?")
    run = Cast(assistant=deposit).run(first.spec, first.events, inbox=[note], then=Resumed())
    assert [check.text for check in run.checks] == [RENT, note.text] and statuses(run) == ["met", "met"]
    waiting = Cast().run(brief(), inbox=[Takeover(speaker="user", taken=True)])
    run = Cast(assistant=deposit).run(waiting.spec, waiting.events, then=Answer(text=note.text))
    assert run.stop_reason == "waiting" and statuses(run) == ["unchecked", "met"]


def test_a_note_after_the_end_revises_the_writing():
    first = Cast(assistant=["A bright flat."]).run(brief("Write an advert.", [], requirements=["Be kind"]))
    cast = Cast(assistant=["A bright, quiet flat."])
    run = cast.run(
        first.spec, first.events, inbox=[Note(to=["assistant"], text="Say it is quiet.")], then=Resumed()
    )
    assert run.result == "A bright, quiet flat." and cast.calls == 1
    assert (
        "A bright flat." in cast["assistant"].prompts[0]
        and "Say it is quiet." in cast["assistant"].prompts[0]
    )


def test_the_person_reviews_the_checklist():
    waiting = Cast().run(brief(f"{PARKING} {RENT}", review=True, requirements=["Be kind"]))
    assert waiting.question.text == f"1. {PARKING}\n2. {RENT}\n3. Be kind"
    run = Cast(assistant=[QUOTED]).run(
        waiting.spec, waiting.events, then=Answer(text=f"2. {RENT}\nat most 40 words")
    )
    assert [(one.text, one.status) for one in run.checks] == [(RENT, "met"), ("at most 40 words", "met")]


def test_a_limit_is_kept_and_what_cannot_be_checked_is_not_called_met():
    spec = brief("Write an advert.", [], requirements=["At most 4 words", "Be kind"])
    run = Cast(assistant=["A flat that is very bright.", "A bright flat."]).run(spec)
    assert (run.stop_reason, statuses(run), run.result) == (
        "done",
        ["unchecked", "met", "unchecked"],
        "A bright flat.",
    )
    assert "It has 6 words" in said(run, "user")[1]
    stubborn = Cast(assistant=["A flat that is very bright."]).run(spec)
    assert (stubborn.stop_reason, stubborn.result) == ("incomplete", "A flat that is very bright.")
    assert Cast(assistant=["A flat."]).run(spec.but(requirements=["Be kind"])).ending.unproven


def test_writing_loses_the_figures_that_the_files_lack():
    reply = "The rent is 900 euros. The heating costs 75 euros. Cats are welcome."
    run = Cast(assistant=[reply]).run(brief("Summarise the lease."))
    assert run.stop_reason == "incomplete" and "75" not in run.result and "Cats are welcome." in run.result
    assert run.citations[0].quote.startswith("The rent is 900") and "75" in run.checks[0].lines[0]
    summed = Cast(assistant=["A year's rent is 900 + 900 = 1,700 euros."]).run(
        brief("Write a budget.", [], requirements=["Be kind"])
    )
    assert summed.stop_reason == "incomplete" and "A sum is wrong" in summed.result


def test_a_table_is_queried_and_never_read_out():
    cast = Cast(assistant=["About 700.", calling("query", query=HILL_SQL), "Hill took 750."])
    run = cast.run(brief(HILL, [SALES]))
    assert (statuses(run), run.citations[0].query) == (["met"], HILL_SQL) and "Hill took 750." in run.result
    assert "rests on no query" in said(run, "user")[1] and "2030-03-15" not in "".join(
        cast["assistant"].prompts
    )


def test_each_question_goes_to_the_kind_of_file_that_it_is_about():
    replies = [f"```sql\n{HILL_SQL} AND product = 'Iron'\n```", HILL_SQL, "900 euros"]
    run = Cast(small=True, assistant=replies).run(brief(f"{HILL} {RENT}", [SALES, LEASE]))
    assert [(one.status, one.source) for one in run.checks] == [("met", "query"), ("met", "quotes")]
    assert "750 (total revenue)" in run.result


@pytest.mark.parametrize("small", [False, True])
def test_a_module_grows_a_function_at_a_time(small):
    replies = [
        code(f"def {name}(x):\n    return x {sum}")
        for name, sum in [("double", "+ 1"), ("double", "* 2"), ("half", "/ 2")]
    ]
    tests = "from sums import double, half\ndef test_both():\n    assert half(double(3)) == 3"
    run = Cast(small=small, assistant=replies).run(brief(SUMS, [], tests=tests))
    assert (run.stop_reason, statuses(run)) == ("done", ["met"] * 3) and "should give 4" in said(run, "user")[
        1
    ]
    assert run.files == {"sums.py": "def double(x):\n    return x * 2\n\n\ndef half(x):\n    return x / 2\n"}
    assert run.files["sums.py"].strip() in run.result


def test_a_failing_function_keeps_its_best_try_and_does_not_fail_the_next():
    head = 'def odd(x):\n    """\n    >>> odd(1)\n    True\n    >>> odd(2)\n    False\n    """\n'
    stubs = head + 'def one():\n    """\n    >>> one()\n    1\n    """'
    replies = [code(f"{head}    return {value}") for value in ("True", "0.5", "0.5", "0.5")] + [
        code("def one():\n    return 1")
    ]
    run = Cast(small=True, assistant=replies).run(brief(f"Write odd.py.\n{code(stubs)}", []))
    assert (run.stop_reason, statuses(run)) == (
        "incomplete",
        ["unmet", "met"],
    ) and "return True" in run.files["odd.py"]


def test_after_a_failure_a_local_model_writes_drafts_and_the_tests_choose():
    head = 'def double(x):\n    """\n    >>> double(2)\n    4\n    """\n'
    cast = Cast(
        small=True, assistant=[code(f"{head}    return x {end}") for end in ("", "- 1", "* 2", "+ 1")]
    )
    cast.connections["assistant"].profile.grammar = True
    run = cast.run(brief(f"Write sums.py.\n{code(head)}", []))
    assert (run.stop_reason, run.turns, cast.calls) == ("done", 2, 5)
    assert "x * 2" in run.files["sums.py"]
    assert run.checks[0].lines == ["1 test passed: 1 from your examples."]


def test_code_that_a_later_answer_breaks_is_no_longer_met():
    both = "def double(x):\n    return 0\n\ndef half(x):\n    return x / 2"
    replies = [code("def double(x):\n    return x * 2"), f"sums.py\n{code(both)}"]
    run = Cast(assistant=replies).run(brief(SUMS, [], requirements=["Be plain"]))
    assert (run.stop_reason, statuses(run)) == ("incomplete", ["unmet", "met", "unchecked"])


def test_a_program_of_two_files_reads_the_persons_table_and_a_branch_has_its_own_files():
    reader = "import csv\ntotal = lambda: sum(int(r['Units']) for r in csv.DictReader(open('sales.csv')))"
    replies = [
        calling("write_file", path="reader.py", text=reader),
        f"main.py\n{code('from reader import total')}",
    ]
    spec = brief(
        "Write main.py, which sums the units.", [SALES], tests="from main import total\nassert total() == 22"
    )
    run = Cast(assistant=replies).run(spec)
    assert (run.stop_reason, statuses(run), sorted(run.files)) == (
        "done",
        ["met", "met"],
        ["main.py", "reader.py"],
    )
    branch = Cast().run(spec.but(turns=1), branching.up_to(run, 2, f"main.py\n{code('total = lambda: 3')}"))
    assert (branch.stop_reason, branch.files["main.py"]) == ("incomplete", "total = lambda: 3\n")


def test_the_classic_style_without_files_or_requirements_is_not_a_brief():
    run = Cast(small=True).run(role_play(task=SUMS, style="classic"))
    assert not run.requirements and said(run, "user")[0].startswith("Instruction: Work out")


def test_one_call_gets_the_same_files_and_checks():
    task = f"1. {RENT}\n2. {HILL}"
    run = Cast(assistant=[QUOTED, HILL_SQL]).run(brief(task, [LEASE, SALES], requirements=["under 90 words"]))
    cast = Cast(assistant=["1. It is 900 euros a month.\n2. It is 700."])
    compared = cast.run(runs.comparison(run, run.spec))
    assert (
        "Dogs are not allowed" in cast["assistant"].prompts[0]
        and "2030-03-15" in cast["assistant"].prompts[0]
    )
    ours, theirs = compared.question.titles
    assert "3 met, 0 unmet" in ours and "2 met, 1 unmet" in theirs and "tokens" in ours and "tokens" in theirs


def test_a_file_with_no_passages_in_common_and_a_reranker_that_cannot_be_had(monkeypatch, tmp_path):
    monkeypatch.setenv("CAMEL_RERANKER", str(tmp_path))
    run = Cast(small=True).run(brief(f"{PARKING} {RENT}", [Attachment.of("notes.txt", b"It is as it is.")]))
    assert statuses(run) == ["unmet", "unmet"]
    assert sum("could not be loaded" in getattr(event, "text", "") for event in run.events) == 1


def test_an_ellipsis_cannot_skip_a_denial():
    ask = brief("Are dogs allowed?")
    assert statuses(Cast(assistant=['Yes: "Dogs are ... allowed unless the landlord".']).run(ask)) == [
        "unmet"
    ]
    assert statuses(Cast(assistant=['"Dogs are not allowed unless ... agrees in writing".']).run(ask)) == [
        "met"
    ]


def test_an_answer_beside_an_admitted_gap_is_kept():
    reply = 'The file does not give a weekly sum, but "The rent is 900 euros a month".'
    run = Cast(assistant=[reply]).run(brief())
    assert statuses(run) == ["unchecked"] and reply in run.result


def test_a_small_models_quote_is_unchecked_if_the_files_lack_a_word_of_the_question():
    run = Cast(small=True, assistant=["900 euros a month."]).run(brief("What is the garage rent?"))
    assert statuses(run) == ["unchecked"] and "No file has “garage”" in run.result


def test_a_rule_is_about_the_answers_alone():
    rules = ["Answer in one sentence", 'Use the word "What"']
    assert statuses(Cast(assistant=[QUOTED]).run(brief(requirements=rules))) == ["met", "met", "unmet"]


@pytest.mark.parametrize(
    ("question", "sql", "answer", "status"),
    [
        (HILL, HILL_SQL, "It is 750.", "met"),
        (HILL, HILL_SQL.replace("=", "<>"), "It is 270.", "unchecked"),
        (
            "What is the total revenue for Iron in Hill?",
            f"{HILL_SQL} OR product = 'Iron'",
            "840.",
            "unchecked",
        ),
        ("Which town has the most revenue?", RANKING, "Hill, with 750.", "met"),
        ("Which town has the most revenue?", RANKING, "Vale, with 90.", "unchecked"),
    ],
)
def test_a_capable_models_query_is_held_to_the_questions_own_words(question, sql, answer, status):
    run = Cast(assistant=[calling("query", query=sql), answer]).run(brief(question, files=[SALES]))
    assert statuses(run) == [status]
