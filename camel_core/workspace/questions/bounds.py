"""The figures by which a question narrows the rows, such as "over 2 hours"."""

import re
from dataclasses import replace

from camel_core.workspace.contents import Column, Table
from camel_core.workspace.questions.figures import Figure, figure_at
from camel_core.workspace.questions.link import Filter, Link
from camel_core.workspace.questions.wording import Wording


def link_bounds(asked: Wording, link: Link) -> None:
    numeric = [column for column in link.table.columns if column.kind == "number"]
    for at, token in enumerate(asked.tokens):
        if not (numeric and (figure := _figure(asked, at))) or is_a_rank(asked.question, token):
            continue
        if asked.question[figure.end : figure.end + 1].isalpha() and not any(map(figure.unit_of, numeric)):
            if asked.question[figure.end : figure.end_of_unit] not in ("m", "M"):
                continue
            figure = replace(figure, value=figure.value * 1e6, unit=None, end=figure.end_of_unit)
        figures, last = [figure], asked.token_ending(figure.end)
        if upper := _upper(asked, at, figure):
            # In "between 3 and 5 thousand", both are thousands.
            shares_scale = figure.scale == 1 and figure.value * upper.scale <= upper.value
            value = figure.value * (upper.scale if shares_scale else 1)
            figures = [replace(figure, value=value, unit=figure.unit or upper.unit), upper]
            last, test = asked.token_ending(upper.end), "BETWEEN {} AND {}"
        elif (operator := asked.operator(at, last)) != "=" or not figure.is_spelled:
            test = f"{operator} {{}}"
        else:  # "any one order"
            continue
        asked.free -= set(range(at, last + 1))
        columns = _bounded(link, numeric, figures[-1], token.start(), asked.tokens[last].end())
        if all(map(figures[-1].factor_for, columns)):
            asked.take(token.start(), figures[-1].end_of_unit)
        values = [[one.for_column(column) for one in figures] for column in columns]
        conditions = [f"{one.name} {test.format(*some)}" for one, some in zip(columns, values, strict=True)]
        literals = tuple(value for some in values for value in some)
        link.filters.append(Filter(asked.text(at, last), tuple(conditions), literals, token.start()))


def _upper(asked: Wording, at: int, lower: Figure) -> Figure | None:
    """The other end of a range."""
    following = asked.token_ending(lower.end_of_unit) + 1
    if re.match(r"[-–]\W?\d", asked.question[lower.end_of_unit :]):
        return _figure(asked, following)
    joiners = ("and", "to") if re.search(r"(?i)\bbetween\W*$", asked.before(at)) else ("to",)
    return (
        _figure(asked, following + 1) if set(asked.words[following : following + 1]) & set(joiners) else None
    )


def _bounded(link: Link, numeric: list[Column], figure: Figure, start: int, end: int) -> list[Column]:
    """A unit after the figure names its column, else the name just before it does, else its size."""
    named = {place: column for place, column in link.named.items() if column in numeric}
    place = min(
        named, key=lambda one: one - end if end < one <= end + 10 else 20 + abs(start - one), default=0
    )
    near = [named[place]] if named and abs(start - place) < 40 else []
    in_its_unit = [one for one in numeric if figure.unit_of(one)]
    if in_its_unit and not set(near) & set(in_its_unit):
        link.is_bound_guessed |= bool(near)
        return in_its_unit
    if len(set(named.values())) > 1:
        del link.named[place]
    likely = [one for one in numeric if _spans(link.table, one, figure)]
    # In "the salary of staff over 30", it is hardly the salary that is over 30.
    if near and (in_its_unit or near[0] in likely or not likely):
        return near
    link.is_bound_guessed |= len(numeric) > 1
    link.matched -= (not likely) / 4  # another table may suit it better
    return near + likely or numeric


def _spans(table: Table, column: Column, figure: Figure) -> bool:
    at = table.columns.index(column)
    cells = [cell for row in table.rows if isinstance(cell := row[at], int | float)]
    return bool(cells) and min(cells) <= figure.value <= max(cells)


def _figure(asked: Wording, at: int) -> Figure | None:
    if at not in asked.free:
        return None
    return figure_at(asked.question, asked.tokens[at].start(), "," if asked.is_english else ".")


def is_a_rank(question: str, number: re.Match[str]) -> bool:
    """As in "the top 3" and "the three largest"."""
    before, after = question[: number.start()], question[number.end() :]
    return bool(
        re.search(r"(?i)\b(?:top|bottom|which) $", before) or re.match(r"(?i) (?:\w+est|most|best)\b", after)
    )
