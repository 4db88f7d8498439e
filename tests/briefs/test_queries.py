"""Questions for tables: the assistant's query, the AI user's own, and what each is told of the tables."""

from dataclasses import replace
from datetime import date

import pytest

from camel_core.log.attachments import Attachment
from camel_core.log.events import Note
from camel_core.models.profile import Profile
from camel_core.workspace.database import database_of
from camel_core.workspace.schema import matching_values, mismatched_joins, schema_of
from tests.briefs.files import SALES
from tests.support.guided import MET, calling, cast_for, code, guided, plan, reviewer, statuses, unmet

HILL = "What is the total revenue for Hill?"
TOTAL = "SELECT SUM(revenue) FROM sales WHERE town = 'Hill'"
FIRST_TOWN = "SELECT town FROM sales ORDER BY rowid LIMIT 1"
LAST_TOWN = "SELECT town FROM sales ORDER BY rowid DESC LIMIT 1"
BY_TOWN = "SELECT town, SUM(revenue) FROM sales GROUP BY town"


def ask(*answers, own=TOTAL, reviews=(MET,), files=(SALES,), **options):
    cast = cast_for(plan(("query", HILL)), *answers, user=reviewer(*reviews, queries=[own]), **options)
    return cast.run(guided(HILL, *files)), cast


def table(name, text):
    return Attachment.of(name, text.encode())


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize(
    "answer",
    [code(TOTAL, "sql"), f"{TOTAL};", f"WITH t AS ({TOTAL}) SELECT * FROM t", f"-- a total\n{TOTAL}"],
)
def test_a_query_is_run_however_it_is_written_and_its_rows_are_the_answer(answer, small):
    run, cast = ask(answer, small=small)
    assert statuses(run) == ["met"] and run.result.startswith("750 [1]\n") and TOTAL in run.citations[0].query
    assert "750" not in cast["user"].prompts[0] and TOTAL not in cast["user"].prompts[0]


def test_an_answer_in_words_is_kept_with_its_query():
    run, _ = ask(calling("query", query=BY_TOWN), "With 3 orders, Hill took 750 euros.")
    assert statuses(run) == ["met"] and run.result.startswith("With 3 orders, Hill took 750 euros. [1]")


@pytest.mark.parametrize(
    "answers",
    [
        ["SELECT SUM(revenue) FROM sales"],
        [BY_TOWN],
        ["It is 700."],
        [calling("query", query=TOTAL), "It is 570."],
    ],
)
def test_an_answer_without_the_reviewers_own_figure_is_not_met_whatever_the_review_says(answers):
    run, _ = ask(*answers)
    assert statuses(run) == ["unchecked"] and "gave: 750" in run.checks[0].lines[0]


MONTHS = table("jobs.csv", "month,price\n2026-09,739\n2026-10,589\n")


@pytest.mark.parametrize(("october", "status"), [(589, "met"), (598, "unchecked")])
def test_a_remark_with_a_figure_of_its_own_is_left_to_a_larger_reviewer(october, status):
    query = "SELECT month || ' (all)', price FROM jobs"
    answer = f"September made 739 and October {october}. The last job was on the 22nd."
    run, _ = ask(calling("query", query=query), answer, own=query, files=[MONTHS])
    assert statuses(run) == [status]
    assert status == "met" or run.checks[0].lines[0].startswith("These figures are not written")


def test_an_answer_that_opens_with_a_figure_of_its_own_is_not_met():
    best = "SELECT town, SUM(revenue) FROM sales GROUP BY town ORDER BY 2 DESC LIMIT 1"
    answer = "The best is Vale, with 9,750.\n\nThe runner-up took 750."
    run, _ = ask(calling("query", query=best), answer, own=best)
    assert statuses(run) == ["unchecked"]


@pytest.mark.parametrize("small", [False, True])
def test_a_larger_reviewer_writes_its_query_with_the_documents_in_sight(small):
    _, cast = ask(TOTAL, files=[SALES, table("policy.txt", "Revenue is taxed at a fifth.")], small=small)
    assert ("taxed at a fifth" in cast["user"].prompts[0]) != small


def test_a_retry_that_only_puts_its_words_right_keeps_its_query():
    run, _ = ask(calling("query", query=TOTAL), "Vale took 750.", "Hill took 750.", reviews=[unmet(), MET])
    assert statuses(run) == ["met"] and run.citations[0].query == TOTAL


def test_a_query_among_words_is_given_once_as_the_source():
    run, _ = ask(f"{code(TOTAL, 'sql')}\nHill's total is this.")
    assert run.result.startswith("Hill's total is this. [1]\n\n750") and run.result.count(TOTAL) == 1


def test_of_two_disputed_answers_the_one_that_a_second_query_gives_is_kept():
    user = reviewer("It is Hill.", queries=[FIRST_TOWN, LAST_TOWN])
    run = cast_for(plan(("query", HILL)), LAST_TOWN, "It is Hill.", user=user, small=True).run(
        guided(HILL, SALES)
    )
    assert statuses(run) == ["unchecked"] and run.result.startswith("Vale [1]") and run.turns == 2


def test_agreeing_queries_are_not_met_against_the_review():
    assert statuses(ask(TOTAL, reviews=[unmet()])[0]) == ["unmet"]


@pytest.mark.parametrize("own", ["I cannot.", "SELECT nothing FROM sales", "SELECT 750"])
def test_with_no_query_of_the_reviewers_it_is_unchecked(own):
    assert statuses(ask(TOTAL, own=own)[0]) == ["unchecked"]


@pytest.mark.parametrize(("small", "status"), [(False, "met"), (True, "unchecked")])
def test_a_second_query_that_finds_nothing_bears_out_a_larger_models_zero(small, status):
    nothing = "FROM sales WHERE revenue > 9000"
    own = f"SELECT SUM(revenue) {nothing}"
    run, _ = ask(f"SELECT COALESCE(SUM(revenue), 0) {nothing}", own=own, small=small)
    assert statuses(run) == [status] and f"own query {own} gave: NULL" in " ".join(run.checks[0].lines)


def test_a_second_query_that_finds_nothing_bears_out_no_other_figure():
    run, _ = ask(TOTAL, own="SELECT SUM(revenue) FROM sales WHERE revenue > 9000")
    assert statuses(run) == ["unchecked"]


@pytest.mark.parametrize(
    ("query", "finding"),
    [
        ("SELECT SUM(takings) FROM sales", "no such column: takings"),
        ("SELECT 750", "reads no table"),
        (TOTAL.replace("Hill", "Hull"), "found no rows"),
    ],
)
def test_a_faulty_query_goes_back_with_the_finding(query, finding):
    run, cast = ask(query, TOTAL, small=True)
    assert finding in cast["assistant"].prompts[1] and statuses(run) == ["met"]


def test_what_a_documents_tables_lack_is_looked_for_in_its_text():
    rows = "<tr><th>Item</th><th>Price</th></tr>" + "<tr><td>Tea</td><td>4</td></tr>" * 2
    html = f"<p>The invoice is dated 7 May.</p><table>{rows}</table>"
    wrong, question = "SELECT invoice_date FROM invoice", "When is the invoice dated?"
    cast = cast_for(plan(("query", question)), wrong, wrong, "The invoice is dated 7 May.", small=True)
    run = cast.run(guided(question, table("invoice.html", html)))
    assert run.result.startswith("The invoice is dated 7 May. [1]") and "7 May" in run.citations[0].quote
    assert "no such column" in cast["assistant"].prompts[1]
    assert "no such column" not in cast["assistant"].prompts[2]


@pytest.mark.parametrize(
    ("own", "reading", "status", "turns"),
    [
        ("I cannot.", "It is Vale.", "met", 1),
        ("I cannot.", "Hill.", "unchecked", 2),
        (FIRST_TOWN, "It is Vale.", "unchecked", 1),
    ],
)
def test_a_small_reviewer_whose_query_does_not_agree_reads_a_short_table(own, reading, status, turns):
    run, cast = ask(LAST_TOWN, reading, reviews=[reading, MET], own=own, small=True)
    assert "North Quay,Kettle" in cast["user"].prompts[1] and LAST_TOWN not in cast["user"].prompts[1]
    assert statuses(run) == [status] and run.turns == turns


def test_a_disputed_sum_is_queried_again_and_never_read_off_the_table():
    _, cast = ask(code(TOTAL, "sql"), own=BY_TOWN, small=True)
    first, second = cast["assistant"].prompts
    assert first == second and "CREATE TABLE" in second


@pytest.mark.parametrize(("own", "status"), [("MIN(units), MIN(units)", "unchecked"), ("MAX(units)", "met")])
def test_a_value_that_is_found_twice_does_not_stand_for_another(own, status):
    run, _ = ask("SELECT MIN(units), MAX(units) FROM sales", own=f"SELECT {own} FROM sales")
    assert statuses(run) == [status]


def test_a_table_is_not_read_where_two_queries_agree():
    run, cast = ask(LAST_TOWN, own=LAST_TOWN, small=True)
    assert statuses(run) == ["met"] and "North Quay,Kettle" not in "".join(cast["user"].prompts)


def test_many_rows_are_a_table_and_only_a_long_fraction_is_rounded():
    query = "SELECT town, AVG(units) AS mean, 1.005 AS rate, 651512 AS id FROM sales GROUP BY town"
    run, _ = ask(query, own=query.replace("AVG(units)", "ROUND(AVG(units), 2)") + " ORDER BY town DESC")
    assert statuses(run) == ["met"] and "| Hill | 5.33 | 1.005 | 651512 |\n| North Quay | 1.5 |" in run.result


def test_a_follow_up_is_asked_with_the_earlier_query_and_its_rows():
    plans = [plan(("query", "Revenue by town")), plan(("query", "And the least of those?"))]
    cast = cast_for(plans, BY_TOWN, f"{BY_TOWN} ORDER BY 2 LIMIT 1", small=True)
    spec = guided("Revenue by town", SALES)
    cast.run(spec, cast.run(spec).events, [Note(to=["user"], text="And the least of those?")])
    assert BY_TOWN in cast["assistant"].prompts[1] and "| Vale | 90 |" in cast["assistant"].prompts[1]


def test_tables_with_the_same_columns_are_offered_as_one():
    files = [
        table("jan.csv", "Item,Amount\nTea,1\nJam,2\n"),
        table("feb.csv", "Amount,Item\n10,Tea\n20,Jam\n"),
    ]
    schema, total = schema_of(database_of(files)), "SELECT SUM(amount) FROM jan_to_feb"
    assert schema.count("CREATE TABLE") == 1 and "source, -- 'jan', 'feb'" in schema
    run, _ = ask(total, own=total, files=files)
    assert run.result.startswith("33 ") and [citation.file for citation in run.citations] == [
        "jan.csv",
        "feb.csv",
    ]


@pytest.mark.parametrize("text", ["id,name\n1,Ada\n2,Bo\n3,Cy\n", "name,id\nAda,1\nBo,2\nCy,3\n"])
def test_a_join_is_suggested_only_where_names_and_values_both_fit(text):
    shops = table("shops.csv", text)
    orders = table("orders.csv", "id,sold_in_shop,units\n1,3,1\n2,3,2\n3,1,3\n")
    schema = schema_of(database_of([shops, orders]))
    assert schema.count("REFERENCES") == 1 and "sold_in_shop REFERENCES shops(id)" in schema


def test_a_join_of_two_different_keys_goes_back():
    files = [table(f"{name}.csv", f"id,{name}_name\n1,A\n2,B\n") for name in ("ship", "port")]
    files.append(table("stay.csv", "ship_id,port_id\n1,2\n1,1\n"))
    right = "SELECT DISTINCT s.ship_name FROM ship AS s JOIN stay ON stay.ship_id = s.id"
    run, cast = ask(right.replace("ship_id", "port_id"), right, own=right, files=files)
    assert "stay.port_id is a key of port, but s.id of ship" in cast["assistant"].prompts[1]
    assert "Join them ON stay.ship_id = s.id." in cast["assistant"].prompts[1]
    assert statuses(run) == ["met"]


@pytest.mark.parametrize(
    ("question", "conditions"),
    [
        ("How far is the way to o'neill bay?", ["stop = 'O''Neill Bay'"]),
        ("stops in BOSTON", ["stop LIKE '%boston%'"]),
        ("What is the longest in km?", []),
        ("Is it NY or the mill?", ["stop = 'NY'", "stop = 'The Mill'"]),
    ],
)
def test_cells_with_the_questions_words_are_pointed_out(question, conditions):
    stops = table("a.csv", "Stop,km\nO'Neill Bay,1\nSouth Boston,2\nBoston Common,3\nNY,5\nThe Mill,4\n")
    assert matching_values(database_of([stops]), question) == conditions


@pytest.mark.parametrize(
    ("text", "reason"),
    [("We had 38 sales.", "sources do not have 38"), ("Sales were brisk.", "keeps to your files")],
)
def test_a_small_models_odds_cannot_vouch_for_a_figure_that_no_query_gave(text, reason):
    cast = cast_for(plan(("work", "Say how we did.")), text, user=["9"], small=True, fit=True)
    cast.connections["user"] = replace(cast.connections["user"], profile=Profile(None, gives_odds=True))
    run = cast.run(guided("Say how we did.", SALES))
    assert statuses(run) == ["unchecked"] and reason in run.checks[0].lines[0]


@pytest.mark.parametrize(("figure", "status"), [("SUM", "met"), ("MAX", "unchecked")])
def test_two_queries_may_give_a_row_labels_of_their_own(figure, status):
    user = reviewer(queries=[f"SELECT 'All towns', {figure}(revenue) FROM sales"])
    cast = cast_for(plan(("query", "In all?")), "SELECT 'Total', SUM(revenue) FROM sales", user=user)
    assert statuses(cast.run(guided("In all?", SALES))) == [status]


def test_a_pointed_out_condition_does_not_find_a_longer_word():
    orders = table("a.csv", "Status,Sum\npaid,1\nPaid late,2\nunpaid,3\n")
    assert matching_values(database_of([orders]), "How much was paid?") == ["status IN ('paid', 'Paid late')"]


@pytest.mark.parametrize(
    "tables",
    ["port p, trip t WHERE t.ship_id = p.id", '"port" p JOIN [trip] AS t ON t."ship_id" = p.`id`'],
)
def test_a_wrong_join_is_found_however_it_is_written_and_every_right_one_is_named(tables):
    files = [table(f"{name}.csv", f"id,{name}_name\n1,A\n2,B\n") for name in ("ship", "port")]
    files.append(table("trip.csv", "ship_id,from_port,to_port\n1,2,1\n1,1,2\n"))
    [fault] = mismatched_joins(database_of(files), f"SELECT p.id, t.ship_id FROM {tables}")
    assert fault.endswith("Join them ON t.from_port = p.id, or ON t.to_port = p.id.")


def test_a_first_column_is_a_key_beside_an_id():
    files = [table("products.csv", "sku,id\nA7,1\nB9,2\n"), table("orders.csv", "n,sku\n1,B9\n2,B9\n")]
    assert "sku REFERENCES products(sku)" in schema_of(database_of(files))


def test_after_three_failures_a_query_is_written_afresh_without_the_faulty_ones():
    long, wrong = table("sales.csv", "town,revenue\n" + "Hill,1\n" * 60), "SELECT SUM(takings) FROM sales"
    run, cast = ask(wrong, wrong, wrong, TOTAL, files=[long], small=True)
    assert [wrong in prompt for prompt in cast["assistant"].prompts] == [False, True, True, False]
    assert statuses(run) == ["met"]


@pytest.mark.parametrize("month", ["MONTH(day)", "EXTRACT(MONTH FROM day)"])
def test_a_date_function_that_sqlite_lacks_is_answered_with_its_own(month):
    cast = cast_for(plan(("query", "By month?")), f"SELECT {month} FROM sales", small=True)
    cast.run(guided("By month?", SALES))
    assert "strftime('%Y-%m', date)" in cast["assistant"].prompts[1]


def test_a_query_runs_though_its_fence_is_closed_on_its_own_line():
    reply = "```sql\nSELECT COUNT(*) FROM sales;```"
    cast = cast_for(plan(("query", "How many?")), reply, small=True, user=reviewer(queries=[reply]))
    assert statuses(cast.run(guided("How many?", SALES))) == ["met"]


@pytest.mark.parametrize(
    ("condition", "is_said"),
    [
        ("city != 'York'", True),
        ("s.city NOT IN ('York')", True),
        ("city <> 'York' OR city IS NULL", False),
        ("shop != 'Al'", False),
        ("city = 'Hull'", False),
    ],
)
def test_the_result_says_when_leaving_one_value_out_also_loses_the_blanks(condition, is_said):
    file = Attachment.of("shops.csv", b"Shop,City,Sum\nAl,York,1\nBo,Hull,2\nCy,,4\n")
    cast = cast_for(plan(("query", "Total?")), f"SELECT SUM(sum) FROM shops s WHERE {condition}", small=True)
    assert ("nothing under “City”" in cast.run(guided("Total?", file)).result) == is_said


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("SELECT town FROM sales ORDER BY COUNT(*)", "Add a GROUP BY"),
        ("SELECT town FROM sales a JOIN sales b", "table's name or alias"),
    ],
)
def test_a_common_slip_in_a_query_is_answered_with_its_remedy(query, advice):
    cast = cast_for(plan(("query", "Which town?")), query, small=True)
    cast.run(guided("Which town?", SALES))
    assert advice in cast["assistant"].prompts[1]


@pytest.mark.parametrize(("cell", "is_told"), [("2030-01-05", True), ("Monday", False)])
def test_whoever_writes_a_query_on_dates_is_told_the_day(cell, is_told):
    orders = Attachment.of("orders.csv", f"Day,Units\n{cell},2\n".encode())
    query = "SELECT SUM(units) FROM orders"
    cast = cast_for(plan(("query", "How many?")), query, user=reviewer(queries=[query]), small=True)
    cast.run(guided("How many?", orders))
    for speaker in ("assistant", "user"):
        assert (date.today().isoformat() in cast[speaker].prompts[0]) == is_told


def test_the_schema_keeps_a_currency_that_only_the_heading_has():
    shop = Attachment.of("shop.csv", "Item,Amount (£)\nSeeds,3\nCanes,4\n".encode())
    assert "3, 4 (in £)" in schema_of(database_of([shop]))


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("March 2030, with 480. July came next, with 300.", "met"),
        ("July 2030, with 300.", "unchecked"),
        ("July 2030, with 300, ahead of 480.", "unchecked"),
        ("2030-07, with 480.", "unchecked"),
    ],
)
def test_a_row_that_is_put_into_other_words_is_known_by_its_figure(answer, status):
    by_month = "FROM sales GROUP BY 1 ORDER BY SUM(revenue) DESC"
    ranking = calling("query", query=f"SELECT strftime('%Y-%m', day), SUM(revenue) {by_month}")
    run, _ = ask(ranking, answer, own=f"SELECT strftime('%Y-%m', day) {by_month} LIMIT 1")
    assert statuses(run) == [status]


@pytest.mark.parametrize("is_linked", [True, False])
def test_a_small_model_is_shown_example_queries_only_for_several_tables(is_linked):
    files = [SALES, table("towns.csv", "Town,County\nHill,Fife\n")] if is_linked else [SALES]
    _, cast = ask(TOTAL, files=files, small=True)
    assert ("CREATE TABLE boats" in cast["assistant"].prompts[0]) == is_linked


@pytest.mark.parametrize(
    ("query", "words", "has_rows"),
    [
        (TOTAL, "Hill took **750** euros.", False),
        (TOTAL, "Hill took 570 euros.", True),
        (BY_TOWN, "Hill took 90, Vale 180 and North Quay 750.", True),
    ],
)
def test_rows_follow_the_words_beside_a_query_unless_those_state_its_only_row(query, words, has_rows):
    run, _ = ask(f"{code(query, 'sql')}\n\n{words}", own=query)
    assert ("750" in run.result.partition(words)[2]) is has_rows


def test_a_larger_model_is_reminded_of_its_query_outside_its_answer():
    plans = [plan(("query", HILL)), plan(("query", "And in 2030?"))]
    answers = [calling("query", query=TOTAL), "Hill took 750."] * 2
    cast, spec = cast_for(plans, *answers, user=reviewer(queries=[TOTAL])), guided(HILL, SALES)
    cast.run(spec, cast.run(spec).events, [Note(to=["user"], text="And in 2030?")])
    _, asked, answered, _ = cast["assistant"].requests[2]
    assert TOTAL in asked.text and answered.text == "Hill took 750."
