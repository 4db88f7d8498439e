"""A report as blocks of HTML. The page and the HTML export draw exactly these."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import escape

from camel_core.batches.experiments.chart import score_chart
from camel_core.batches.experiments.report import Disagreement, Report
from camel_core.batches.experiments.tables import METHOD, Table, agreement, tables_of
from camel_core.errors import DamagedRecord, InputError
from camel_core.exchange import bubbles
from camel_core.log.specs import SceneSpec, Spec
from camel_core.log.transcript import Transcript
from camel_core.store.batches import Batch
from camel_core.text import shorten


def blocks_of(report: Report, batch: Batch) -> Iterator[str]:
    """Yields the conclusion, the tables, the chart, and the conversations on which the arms differ most."""
    yield f'<p class="card planner" role="status"><strong>{escape(report.conclusion)}</strong></p>'
    scores, *criteria = map(_table_html, tables_of(report))
    yield f'{scores}<p class="meta">{METHOD} {agreement(report)}</p>'
    yield score_chart([arm for arm in report.arms if arm.interval])
    yield from criteria
    if report.failures:
        rows = [[failure.criterion, failure.title, failure.evidence] for failure in report.failures]
        yield _table_html(Table("What went wrong", ["Unmet criterion", "Conversation", "Evidence"], rows))
    if report.disagreements:
        yield '<p class="title">Where the set-ups differ most</p>'
    for disagreement in report.disagreements:
        with suppress(DamagedRecord, InputError):  # its scores are still in the tables
            yield _side_by_side(disagreement, [batch.store.read(run) for run in disagreement.runs])


def _table_html(table: Table) -> str:
    def row(texts: Iterable[str], tag: str) -> str:
        cells = "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
        return f"<tr>{cells}</tr>"

    rows = row(table.header, "th") + "".join(row(texts, "td") for texts in table.rows)
    return f'<p class="title">{escape(table.title)}</p><table class="report" tabindex="0">{rows}</table>'


def _side_by_side(disagreement: Disagreement, runs: list[Transcript]) -> str:
    """Draws one row's conversations in two arms beside each other, in a fold."""
    sides = "".join(map(_conversation_html, disagreement.arms, runs))
    scores = " against ".join(f"{score:.0%}" for score in disagreement.scores)
    title = f"Row {disagreement.row}, {scores}: {shorten(_subject(runs[0].spec), 100)}"
    return f'<details><summary>{escape(title)}</summary><section class="beside">{sides}</section></details>'


def _conversation_html(arm_name: str, run: Transcript) -> str:
    cards = [bubbles.grades_card(run.judged, links=False)]
    cards += [bubbles.item_html(entry, bubbles.cast_of(run)) for entry in run.entries]
    cards.append(bubbles.result_card(run))
    if run.ending:
        cards.append(bubbles.item_html(run.ending, last=True))
    return f'<div class="transcript"><strong>{escape(arm_name)}</strong>{"".join(cards)}</div>'


def _subject(spec: Spec) -> str:
    """Says what a row is about: its customer, if it tries a bot, and otherwise its task."""
    customer = spec.customer if isinstance(spec, SceneSpec) else None
    return customer.background if customer and customer.background else spec.task
