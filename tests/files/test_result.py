"""The result shows each chart once, and each source with its quote."""

from camel_core.log.events import Check, Citation, Verdict
from camel_core.log.result import result_of

CHART = "![Revenue](revenue.vl.json)"


def result(*sections, citations=()):
    check = Check(source="user", passed=True, lines=[], citations=list(citations))
    return result_of(
        {at: Verdict(item=at, check=check, section=text) for at, text in enumerate(sections)}, {}
    )


def test_a_charts_file_name_is_left_out_and_a_report_has_its_chart_once():
    assert result(f"{CHART}\n\nrevenue.vl.json") == CHART
    report = f"The West leads, as revenue.vl.json shows.\n\n{CHART}"
    assert result(f"**revenue.vl.json**\n\n{CHART}", report) == report


def test_a_source_keeps_its_quote_when_the_answer_uses_the_same_words():
    cited = [Citation(file="minutes.pdf", quote="The water goes off")]
    assert result("The water goes off soon.", citations=cited).endswith("minutes.pdf: “The water goes off”")
    assert result("It says “The water goes off”.", citations=cited).endswith("1. minutes.pdf")
    assert result("The water goes off", citations=cited).endswith("1. minutes.pdf")
