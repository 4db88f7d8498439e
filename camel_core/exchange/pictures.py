"""Shows a run's charts where a text names them."""

import posixpath
import re
from base64 import b64encode
from html import escape, unescape
from urllib.parse import unquote

from camel_core.log.transcript import Transcript
from camel_core.workspace.charts import ChartError, chart_title, is_a_chart, render_chart

# A chart's line, such as ![Sales](sales.vl.json), or else code, in which such a line stays text.
_CODE_OR_CHART = re.compile(r"(?si:<code>.*?</code>)|!\[([^\]<]*)\]\(([^)<]+\.vl\.json)\)")


def chart_at(address: str, transcript: Transcript, beside: str = "") -> str:
    """Returns the path of the chart that an address names, or "". It is first sought next to `beside`."""
    for folder in (posixpath.dirname(beside), ""):
        path = posixpath.normpath(posixpath.join(folder, unquote(address)))
        if is_a_chart(path) and path in transcript.versions:
            return path
    return ""


def chart_html(path: str, transcript: Transcript, description: str = "") -> str:
    """Returns a chart as an <img>, in which an SVG file can run and load nothing, or why it is not drawn."""
    files = transcript.files
    try:
        svg = render_chart(path, files, transcript.spec.files)
    except ChartError as error:
        return f'<span class="notice">{escape(str(error))}</span>'
    source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    return f'<img class="chart" alt="{escape(description or chart_title(path, files))}" src="{source}">'


def with_charts(html: str, transcript: Transcript, beside: str = "") -> str:
    """Puts each chart in the place of the line that names it, in HTML that `markup` has made."""

    def replacement(match: re.Match[str]) -> str:
        description, address = match.groups()
        path = chart_at(unescape(address), transcript, beside) if address else ""
        return chart_html(path, transcript, unescape(description)) if path else match[0]

    return _CODE_OR_CHART.sub(replacement, html)
