"""What a question about a table can mean, and the check on a query."""

import pytest

from camel_core.checks.queries import check_queries
from camel_core.log.attachments import Attachment
from camel_core.log.events import ToolResult
from camel_core.tools.query import query_tool
from camel_core.tools.tool import ToolContext
from camel_core.workspace.database import database_of
from camel_core.workspace.questions.linking import link
from camel_core.workspace.questions.meanings import meanings
from tests.briefs.files import SALES

DATABASE = database_of([SALES])


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("What is the total revenue for Hill?", [(750,)]),
        ("total units of kettles in hill", [(1,)]),
        ("How many sales are there for Iron?", [(2,)]),
        ("How many toasters did we sell?", [(6,)]),
        ("How many different products are there?", [(3,)]),
        ("What is the average revenue outside Hill?", [(90,)]),
        ("What was the largest revenue at the quay?", [(100,)]),
        ("How much did we earn in March 2030?", [(480,)]),
        ("Total revenue in March?", [(570,)]),
        ("Total revenue in the first quarter of 2030?", [(630,)]),
        ("Total revenue between January and March in 2030?", [(630,)]),
        ("Total revenue since 2030-07-01?", [(390,)]),
        ("Total revenue on 15 March 2030?", [(80,)]),
        ("How many sales had a revenue of at least 100?", [(3,)]),
        ("How many rows have between 2 and 5 units?", [(3,)]),
        ("What is the total revenue of sales with more than 4 units?", [(700,)]),
        ("What is the total revenue that is not paid?", [(350,)]),
        ("Total revenue for Kettle and Iron?", [(540,)]),
        ("Which town sold the most units?", [("Hill", 16)]),
        ("Which product has the lowest average revenue?", [("Kettle", 75)]),
        ("What are the top 2 products by total revenue?", [("Toaster", 480), ("Iron", 390)]),
        ("Which month had the most revenue?", [("2030-03", 480)]),
        ("What is the total revenue per town?", [("Hill", 750), ("North Quay", 180), ("Vale", 90)]),
        ("What percentage of the sales are in Hill?", [(50,)]),
        ("When was the last sale in Hill?", [("2030-07-01",)]),
        ("What is the revenue of order id 3?", [(400,)]),
        ("What is the median revenue for Hill?", [(300,)]),
        ("the town with the highest total of units", [("Hill", 16)]),
        ("Tell me the product that had the lowest total revenue.", [("Kettle", 150)]),
        ("What is the highest revenue in each town?", [("Hill", 400), ("North Quay", 100), ("Vale", 90)]),
        ("Total revenue between July and January?", [(450,)]),
        ("Of the products Kettle and Iron, what is the highest revenue?", [(300,)]),
        ("What is the highest average revenue by town?", [("Hill", 250)]),
        (
            "Which product had the highest revenue in each town?",
            [("Hill", "Toaster", 400), ("North Quay", "Kettle", 100), ("Vale", "Iron", 90)],
        ),
        ("How many sales had a revenue under 60 or over 350?", [(2,)]),
        ("How many sales are in Vale or Kettle?", [(3,)]),
        ("How many sales were there from July to March 2031?", [(2,)]),
        ("Total revenue in January or July 2030?", [(450,)]),
        ("How many sales had a revenue over $0.0002M?", [(2,)]),
        ("How many sales had a revenue between one and three hundred?", [(2,)]),
        ("How many sales had 2-5 units?", [(3,)]),
        ("Wie viele Zeilen haben eine Revenue über 1.000?", [(0,)]),
        ("Was ist die gesamte Revenue ohne Hill?", [(270,)]),
        ("How many sales had a revenue of not more than 80?", [(2,)]),
        ("How many sales weren't over 4 units?", [(4,)]),
        ("Total revenue except in March?", [(450,)]),
        ("Which two towns sold the most units?", [("Hill", 16), ("Vale", 3)]),
        ("Total revenue from January till July?", [(1020,)]),
        ("Where did we earn the most?", [("Hill", 750)]),
        ("How many sales had a revenue of over three hundred?", [(1,)]),
        ("How many sales had a revenue under eighty-five?", [(2,)]),
        ("How many sales came to more than 0.2k?", [(2,)]),
    ],
)
def test_the_likeliest_meaning_is_the_right_one(question, rows):
    queries = meanings(link(question, DATABASE)).queries
    assert DATABASE.query(queries[0]).rows == rows, queries


TRIPS = database_of(
    [
        Attachment.of(
            "trips.csv",
            b"Ref,Driver,Passengers,Delay (minutes),Load kg\n"
            b"T1,Ada,4,20,900\nT2,Bo,30,45,0.4\nT3,Bo,6,130,20\n",
        ),
        Attachment.of("exams.csv", b"Level,Score\nLow,7000\nHigh,9000\nHigh,9500\n"),
    ]
)


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("How many trips were more than half an hour late?", [(2,)]),
        ("How many trips had a delay of over 2 hours?", [(1,)]),
        ("How many trips had a delay of over two and a half hours?", [(0,)]),
        ("How many trips had a delay between 1 and 3 hours?", [(1,)]),
        ("How many trips carried under 500 grams?", [(1,)]),
        ("How many kilos did Bo take?", [(20.4,)]),
        ("How many people did Bo take?", [(36,)]),
        ("What is the average delay per ref?", [(65,)]),
        ("Who took the most passengers?", [("Bo", 36)]),
        ("How many got at least 8,000?", [(2,)]),
    ],
)
def test_units_and_sizes_say_which_column_is_meant(question, rows):
    assert [TRIPS.query(query).rows for query in meanings(link(question, TRIPS)).queries] == [rows]


@pytest.mark.parametrize(
    "question",
    [
        "How many sales had a revenue above the average?",
        "What is the total revenue of the top 2 sales?",
        "What is the average revenue of the 3 largest sales?",
        "What is the minimum and maximum revenue?",
        "What is the total revenue and units?",
        "What is the total revenue per town per product?",
    ],
)
def test_no_query_is_offered_that_answers_only_a_part(question):
    assert meanings(link(question, DATABASE)).is_beyond


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("How many have a score over 4?", [(2,)]),
        ("How many have grade a?", [(1,)]),
        ("How many are not grade b?", [(2,)]),
    ],
)
def test_an_article_is_no_value_and_an_empty_cell_is_none_of_them(question, rows):
    marks = database_of([Attachment.of("marks.csv", b"Grade,Score\na,9\nb,5\n,3\n")])
    assert marks.query(meanings(link(question, marks)).queries[0]).rows == rows


def test_a_question_that_names_no_table_may_be_about_any():
    queries = meanings(link("How many rows are there?", TRIPS)).queries
    assert queries == ["SELECT COUNT(*) FROM trips", "SELECT COUNT(*) FROM exams"]


@pytest.mark.parametrize(
    ("question", "unknown"),
    [("What is the total revenue for Atlantis?", "Atlantis"), ("What is the total profit?", "profit")],
)
def test_what_the_table_lacks_is_named(question, unknown):
    assert meanings(link(question, DATABASE)).unknown == [unknown]


def checked(question, query, answer="", capable=False):
    output = query_tool([SALES]).run({"query": query}, ToolContext())
    fields = {"output": output.text, "ok": output.ok, "details": output.details}
    return check_queries(
        link(question, DATABASE),
        DATABASE,
        [ToolResult(tool="query", arguments={"query": query}, **fields)],
        answer,
        capable,
    )[0]


HILL = "SELECT SUM(revenue) FROM sales WHERE town = 'Hill'"


@pytest.mark.parametrize("capable", [False, True])
@pytest.mark.parametrize(
    ("query", "answer", "words"),
    [
        (f"{HILL} AND product = 'Iron'", "", "filters on 'Iron'"),
        (f"{HILL} AND units > 1", "", "filters on 1"),
        ("SELECT SUM(revenue) FROM sales", "", "does not filter on that"),
        ("SELECT SUM(units) FROM sales WHERE town = 'Hill'", "", "does not use that column"),
        ("SELECT MAX(revenue) FROM sales WHERE town = 'Hill'", "", "asks for a total"),
        ("SELECT revenue FROM sales WHERE town = 'Hill'", "", "asks for a total"),
        ("SELECT 750", "", "reads no table"),
        ("DELETE FROM sales", "", "can only be read"),
        (HILL, "It is 760.", "No query gave the figure 760"),
        (HILL, "Quite a lot.", "does not give what the query found"),
    ],
)
def test_a_query_that_asks_something_else_is_unmet(query, answer, words, capable):
    check = checked("What is the total revenue for Hill?", query, answer, capable)
    assert check.status == "unmet" and words in " ".join(check.lines)


def test_a_right_query_is_the_evidence():
    check = checked("What is the total revenue for Hill?", HILL, "Hill took 750.00 in all.", capable=True)
    (citation,) = check.citations
    assert (check.status, citation.file, citation.query) == ("met", "sales.csv", HILL)
    assert "750" in citation.context and citation.quote in SALES.data.decode()


@pytest.mark.parametrize(
    ("question", "query"),
    [
        ("What share went through the till?", "SELECT 100.0 * SUM(paid = 'yes') / COUNT(*) FROM sales"),
        (
            "How many sales had a revenue over 60, 90?",
            "SELECT COUNT(*) FROM sales WHERE revenue > 60 AND revenue = 90",
        ),
        ("What is the average revenue of sales over 3?", "SELECT AVG(revenue) FROM sales WHERE revenue > 3"),
        (
            "How many sales of Iron were in Hill or not paid?",
            "SELECT COUNT(*) FROM sales WHERE product = 'Iron' AND town = 'Hill' AND paid = 'no'",
        ),
        ("How many sales had a revenue above the average?", "SELECT AVG(revenue) FROM sales"),
        ("How many sales were over 200?", "SELECT COUNT(*) FROM sales WHERE revenue > 200"),
    ],
)
def test_a_guess_at_a_value_or_a_column_is_given_but_never_met(question, query):
    assert checked(question, query).status != "met"


def test_words_that_the_query_passes_over_leave_it_unchecked():
    check = checked("What is the total revenue for Hill, counting refunds?", HILL)
    assert check.status == "unchecked" and "refunds" in check.lines[0]


@pytest.mark.parametrize(
    "question", ["How many units of irons were sold?", "Total revenue of everyone except Hill?"]
)
def test_a_word_that_the_query_takes_up_raises_no_doubt(question):
    assert meanings(link(question, DATABASE)).ignored == []
