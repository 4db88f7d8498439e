"""A chart takes its figures from the run's tables, and shows wherever the result does."""

import io
import json
import zipfile

import pytest

from camel_core.exchange.archive import as_zip
from camel_core.exchange.deliverables import as_docx, deliverable
from camel_core.exchange.documents import as_html_page
from camel_core.log.attachments import Attachment
from camel_core.workspace.charts import ChartError, render_chart
from pages.run.panel import panel
from tests.support.guided import cast_for, code, guided, plan, reviewer, statuses

SALES = Attachment.of(
    "sales.csv", b"Day,Shop,Takings\n2025-01-01,York,120\n2025-02-01,Hull,85\n2025-02-09,York,7\n"
)
BY_SHOP = {
    "x": {"field": "shop", "type": "nominal"},
    "y": {"field": "takings", "aggregate": "sum", "type": "quantitative"},
}


def chart(**changes):
    return json.dumps(
        {"title": "By shop", "data": {"url": "sales"}, "mark": "bar", "encoding": BY_SHOP} | changes
    )


def svg_of(text, **files):
    return render_chart("a.vl.json", {"a.vl.json": text, **files}, [SALES]).decode()


@pytest.mark.parametrize(
    "data", [{"url": "sales.csv"}, {"url": "mine.csv"}, {"query": "SELECT shop, takings FROM sales"}]
)
def test_a_chart_is_drawn_from_a_table_a_made_file_or_a_query(data):
    svg = svg_of(chart(data=data), **{"mine.csv": "shop,takings\nYork,127\nHull,85\n"})
    assert "shop: York; Sum of takings: 127" in svg


def test_a_day_stays_in_its_month_in_any_time_zone(monkeypatch):
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    months = BY_SHOP | {"x": {"field": "Day", "timeUnit": "yearmonth", "type": "ordinal"}}
    svg = svg_of(chart(encoding=months))
    assert "January 2025, February 2025" in svg and "Sum of takings: 92" in svg


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "not valid JSON"),
        (chart(data={"values": [{"shop": "York", "takings": 999}]}), "figures come from the data"),
        (chart(data={"url": "http://127.0.0.1:9/a.csv"}), "not one table of this run. The tables are: sales"),
        (chart(data={"query": "DELETE FROM sales"}), "can only be read"),
        (chart(mark={"type": "image", "url": "http://127.0.0.1:9/a.png"}), "no pictures"),
        (chart(mark="column"), "not valid Vega-Lite at mark"),
        (chart().replace('"sum"', '"total"'), "at encoding.y.aggregate"),
        (chart().replace('"takings"', '"profit"'), "no column “profit”. The columns are: day"),
        (chart(transform=[{"filter": {"field": "shop", "equal": "Rye"}}]), "shows nothing"),
    ],
    ids=range(9),
)
def test_a_faulty_chart_is_refused_with_what_to_change(text, words):
    with pytest.raises(ChartError, match=words):
        svg_of(text)


def test_the_error_goes_back_to_the_author_and_the_chart_shows_everywhere():
    wrong = chart().replace('"takings"', '"profit"')
    answers = [
        f"York leads.\n\n![By shop](a.vl.json)\n\na.vl.json\n{code(text, 'json')}"
        for text in (wrong, chart())
    ]
    cast = cast_for(plan(("work", "Report.")), *answers)
    run = cast.run(guided("Report.", SALES))
    assert "no column “profit”" in cast["assistant"].prompts[1] and statuses(run) == ["met"]
    for html in (as_html_page(run), panel(run)["html"]):
        assert '<img class="chart" alt="By shop" src="data:image/svg+xml' in html
    assert any(name.endswith(".png") for name in zipfile.ZipFile(io.BytesIO(as_docx(run))).namelist())
    archive = zipfile.ZipFile(io.BytesIO(as_zip(run)))
    (picture,) = (name for name in archive.namelist() if name.endswith(".png"))
    assert (
        archive.read(picture).startswith(b"\x89PNG") and f"]({picture})" in archive.read("result.md").decode()
    )
    assert deliverable(run, "a", "png").startswith(b"\x89PNG") and deliverable(run, "a", "svg").startswith(
        b"<svg"
    )


def test_a_small_models_report_has_its_charts_and_nothing_of_the_checklist():
    query = "SELECT sum(takings) FROM sales"
    items = [
        {"kind": "work", "text": "Write it.", "file": "report.docx"},
        ("query", "Total?"),
        ("chart", "By shop."),
    ]
    by_shop = "SELECT shop, sum(takings) FROM sales GROUP BY shop"
    answers = [code(query, "sql"), "By shop?", by_shop, '{"title": "By shop"}', "# Sales\n\nWe took 212."]
    cast = cast_for(plan(*items), *answers, small=True, user=reviewer(queries=[query, by_shop]))
    run = cast.run(guided("Report on my sales. Add a chart.", SALES))
    assert statuses(run) == ["met", "met", "unchecked"]
    assert deliverable(run, "report", "md") == b"# Sales\n\nWe took 212.\n\n![By shop](chart.vl.json)\n"
    assert run.result.count("We took 212.") == run.result.count("chart.vl.json") == 1


def test_a_link_to_a_charts_picture_shows_the_chart_in_its_place():
    items = [("chart", "By shop."), {"kind": "work", "text": "Write it.", "file": "report.md"}]
    cast = cast_for(plan(*items), chart(), "![Shops](chart.png)\n\nYork leads.")
    run = cast.run(guided("Report on my sales. Add a chart.", SALES))
    assert run.files["report.md"] == "![Shops](chart.vl.json)\n\nYork leads.\n"
    assert "chart.png" not in run.result


@pytest.mark.parametrize(("small", "status"), [(True, "unchecked"), (False, "met")])
def test_a_small_model_cannot_vouch_for_a_letter_from_the_persons_notes(small, status):
    notes = Attachment.of("notes.txt", b"The boiler broke. I want my money back.")
    cast = cast_for(plan(("work", "Write to the landlord.")), "Please mend the boiler.", small=small)
    assert statuses(cast.run(guided("Write to the landlord.", notes))) == [status]


def test_a_small_writer_gets_queries_planned_for_it_and_is_told_which_figure_is_the_largest():
    query = "SELECT shop, sum(takings) FROM sales GROUP BY shop"
    plans = [plan(("work", "Report.")), plan(("query", "By shop?"), ("query", "More?"), ("work", "Other."))]
    cast = cast_for(plans, code(query, "sql"), "York took 127.", small=True, user=reviewer(queries=[query]))
    run = cast.run(guided("Report.", SALES, turns=2))
    assert [check.text for check in run.checks] == ["By shop?", "Report."]
    assert "York, 127; Hull, 85. So York is the highest" in cast["assistant"].prompts[1]


def test_a_reports_query_that_only_copies_the_request_is_put_as_a_question():
    task, query = "Report on the shops in 80 words.", "SELECT shop, sum(takings) FROM sales GROUP BY shop"
    rule = {"text": "in 80 words", "check": "max_words", "number": 80}
    report = plan(("query", task), ("chart", "By shop."))
    cast = cast_for([plan(("work", ""), rules=[rule]), report, "What did each take?"], query, small=True)
    run = cast.run(guided(task, SALES))
    assert [line.text for line in run.requirements] == [
        "What did each take?",
        "By shop.",
        task,
        "in 80 words",
    ]


def test_a_charts_reviewer_has_the_columns_the_plotted_rows_and_rows_of_its_own():
    query = "SELECT shop, MAX(takings) AS takings FROM sales GROUP BY shop"
    user = reviewer(queries=["SELECT shop, SUM(takings) FROM sales GROUP BY shop"])
    planned = plan({"kind": "chart", "text": "Plot the takings."})
    cast = cast_for(planned, chart(data={"query": query}), user=user)
    run = cast.run(guided("Plot the takings.", SALES))
    review = cast["user"].prompts[-1]
    assert "CREATE TABLE sales" in review and "York | 120" in review and "York | 127" in review
    assert [citation.query for citation in run.citations] == [query]


def test_a_chart_whose_query_makes_its_figures_up_is_unmet():
    made_up = chart(data={"query": "SELECT 'York' AS shop, 999 AS takings"})
    run = cast_for(plan({"kind": "chart", "text": "Plot it."}), made_up).run(guided("Plot it.", SALES))
    assert statuses(run) == ["unmet"] and run.checks[0].lines == ["The query reads no table."]


def test_the_reviewer_is_told_the_values_of_a_chart_that_sums_a_table_itself():
    cast = cast_for(plan({"kind": "chart", "text": "Plot it."}), chart())
    cast.run(guided("Plot it.", SALES))
    assert (
        "It shows: shop: York; Sum of takings: 127 | shop: Hull; Sum of takings: 85\n"
        in cast["user"].prompts[-1]
    )


def test_the_reviewer_is_told_each_point_of_a_line_once():
    cast = cast_for(plan({"kind": "chart", "text": "Plot it."}), chart(mark={"type": "line", "point": True}))
    cast.run(guided("Plot it.", SALES))
    shown = cast["user"].prompts[-1].partition("It shows: ")[2].partition("\n")[0].split(" | ")
    assert sorted(shown) == ["shop: Hull; Sum of takings: 85", "shop: York; Sum of takings: 127"]
