"""Shows a run's charts where a text names them."""

import posixpath
import re
from base64 import b64encode
from html import escape, unescape
from urllib.parse import unquote

from camel_core.log.transcript import Transcript
from camel_core.workspace.charts import ChartError, drawn, is_a_chart, title_of

_CODE_OR_CHART = re.compile(r"(?si:<code>.*?</code>)|!\[([^\]<]*)\]\(([^)<]+\.vl\.json)\)")


def chart_at(address: str, transcript: Transcript, beside: str = "") -> str:
    """Gives the path of the chart that an address names, from the file that it stands in. Empty if none."""
    paths = (
        posixpath.normpath(posixpath.join(folder, unquote(address)))
        for folder in (posixpath.dirname(beside), "")
    )
    return next((path for path in paths if is_a_chart(path) and path in transcript.versions), "")


def chart_html(path: str, transcript: Transcript, description: str = "") -> str:
    """As an image, an SVG file can run and load nothing."""
    files = transcript.files
    try:
        svg = drawn(path, files, transcript.spec.files)
    except ChartError as error:
        return f'<span class="notice">{escape(str(error))}</span>'
    source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    return f'<img class="chart" alt="{escape(description or title_of(path, files))}" src="{source}">'


def with_charts(html: str, transcript: Transcript, beside: str = "") -> str:
    """Puts each chart in the place of the line that names it, in HTML that `markup` has made."""

    def shown(found: re.Match[str]) -> str:
        path = found[2] and chart_at(unescape(found[2]), transcript, beside)
        return chart_html(path, transcript, unescape(found[1])) if path else found[0]

    return _CODE_OR_CHART.sub(shown, html)
