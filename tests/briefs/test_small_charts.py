"""A small model's chart is a query, which is checked as any other, and a look."""

import json

import pytest

from camel_core.log.attachments import Attachment
from camel_core.workspace.charts import render_chart
from pages.run.panel import panel
from tests.support.guided import cast_for, guided, plan, planner, reviewer, statuses, wish
from tests.support.scripted import Cast

SALES = Attachment.of(
    "sales.csv",
    b"Day,Shop,Takings,Staff\n2025-01-01,York,120,2\n2025-02-01,Hull,85,1\n2025-02-09,york,7,3\n",
)
QUESTION = "What did each shop take?"
BY_SHOP = "SELECT shop, SUM(takings) AS takings FROM sales GROUP BY shop ORDER BY takings DESC"


def charted(query, second=None, **look):
    replies = QUESTION, query, json.dumps({"title": "Takings", **look})
    user = reviewer(queries=[second or query])
    cast = cast_for(plan(("chart", "Plot it.")), *replies * 3, small=True, user=user)
    return cast, cast.run(guided("Plot it.", SALES))


def svg_of(run):
    return render_chart("chart.vl.json", run.files, run.spec.files).decode()


def test_the_chart_shows_the_querys_rows_in_their_order_and_names_its_source():
    cast, run = charted(BY_SHOP, colour="green")
    assert statuses(run) == ["met"] and QUESTION in cast["assistant"].prompts[1]
    assert "takings: 127" in svg_of(run) and 'fill="green"' in svg_of(run)
    assert "york, hull" in svg_of(run).lower()
    assert BY_SHOP in run.result and 'class="chart"' in panel(run)["html"]


def test_a_chart_is_not_met_if_the_second_query_gives_other_figures():
    _, run = charted(BY_SHOP, "SELECT shop, COUNT(*) FROM sales GROUP BY shop")
    assert statuses(run) == ["unchecked"] and "chart.vl.json" in run.files


def test_a_query_without_labels_and_figures_is_asked_for_again():
    replies = QUESTION, "SELECT SUM(takings) FROM sales", "{}", QUESTION, BY_SHOP, "{}"
    cast = cast_for(plan(("chart", "Plot it.")), *replies, small=True, user=reviewer(queries=[BY_SHOP]))
    assert statuses(cast.run(guided("Plot it.", SALES))) == ["met"]
    assert "a column of labels" in cast["assistant"].prompts[4]


@pytest.mark.parametrize(
    ("columns", "form", "shown"),
    [
        ("shop, SUM(s.takings) FROM sales s GROUP BY shop", "pie", "SUM(s.takings): 85; shop: Hull"),
        (
            "substr(day, 1, 7) AS month, shop, takings FROM sales",
            "bar",
            "month: 2025-02; takings: 85; shop: Hull",
        ),
        ("day, takings, staff FROM sales", "bar", "day: 2025-02-09; value: 3; key: staff"),
        ("day, staff, takings FROM sales", "scatter", "staff: 3; takings: 7"),
        ("staff, takings FROM sales", "scatter", "staff: 3; takings: 7"),
        (
            "shop, 2025 AS year, takings FROM sales UNION ALL SELECT 'Hull', 2024, 5",
            "bar",
            "takings: 5; year: 2024",
        ),
    ],
)
def test_each_shape_of_rows_is_drawn_with_its_figures(columns, form, shown):
    _, run = charted(f"SELECT {columns}", form=form)
    assert shown in svg_of(run)


def test_a_question_that_goes_on_to_ask_for_a_chart_gets_one():
    script = planner(plan({"kind": "query"}), sorted_as=wish("chart"))
    cast = Cast(planner=script, assistant=[QUESTION, BY_SHOP, "{}"], user=reviewer(), small=True)
    assert "chart.vl.json" in cast.run(guided("Who took what? Make a pie.", SALES)).files


def test_bars_can_lie_sideways_and_a_form_that_cannot_be_drawn_is_not_met():
    _, sideways = charted(BY_SHOP, form="horizontal bar")
    _, other = charted(BY_SHOP, form="other")
    assert "Y-axis titled 'shop'" in svg_of(sideways) and statuses(sideways) == ["met"]
    assert statuses(other) == ["unchecked"] and "these are bars" in other.checks[0].lines[0]


def test_a_reports_writer_has_the_figures_and_its_limit_but_no_query_or_chart_to_copy():
    task = "Report in at most 20 words on the takings, with a chart."
    items = [("query", "Report in at most 20 words on the takings"), ("chart", "Plot it."), ("work", task)]
    limit = {"text": task, "check": "max_words", "number": 20}
    planned = json.dumps(json.loads(plan(*items, rules=[limit])) | {"asks": "report"})
    replies = BY_SHOP, QUESTION, BY_SHOP, json.dumps({"title": "Takings"}), "York took 127."
    cast = cast_for([planned, QUESTION], *replies, small=True, user=reviewer(queries=[BY_SHOP]))
    run = cast.run(guided(task, SALES))
    heard = " ".join(message.text for message in cast["assistant"].requests[-1])
    assert "| Hull | 85 |" in heard and "SELECT" not in heard and "vl.json" not in heard
    assert run.requirements[0].text == QUESTION and run.requirements[-1].checks[0].number == 20


def test_a_document_that_is_to_have_a_chart_is_not_cut_down_to_the_chart():
    lone = plan({"kind": "work", "text": "Sum it up, with a graph.", "file": "summary.md"})
    planners = planner(lone, plan(("query", QUESTION), ("chart", "Plot it.")), sorted_as=wish("chart"))
    cast = Cast(planner=planners, assistant=[BY_SHOP], user=reviewer(), small=True)
    run = cast.run(guided("Sum it up, with a graph.", SALES, review=True))
    assert all(words in run.question.text for words in (QUESTION, "Plot it.", "Sum it up"))
