"""In Markdown that is exported, a chart is a link to its file."""

import pytest

from camel_core.exchange.markdown import safe_markdown


@pytest.mark.parametrize(
    ("text", "exported"),
    [
        ("![Gas by month](my%20energy.vl.json)", "[Chart: Gas by month](my%20energy.vl.json)"),
        ("See ![](energy.vl.json).", "See [Chart](energy.vl.json)."),
        ("!![a](a.vl.json)", "[Chart: Chart: a](a.vl.json)"),
        ("![<img src=x>](a.vl.json)", "[Chart: &lt;img src=x>](a.vl.json)"),
        ("`![a](a.vl.json)`", "`![a](a.vl.json)`"),
        ("![a](//example.com/a.vl.json)", r"!\[a\](//example.com/a.vl.json)"),
    ],
)
def test_a_chart_is_a_link_and_never_an_image(text, exported):
    assert safe_markdown(text) == exported
