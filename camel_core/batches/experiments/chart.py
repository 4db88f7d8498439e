"""A chart of each arm's score against its cost, in plain SVG so that an exported report needs no script."""

from html import escape

from camel_core.batches.experiments.report import ArmReport
from camel_core.log.wording import money

WIDTH, HEIGHT = 560, 250
# The edges of the area within the axes.
LEFT, RIGHT, TOP, BOTTOM = 48, 540, 12, 206
COLOURS = 8


def score_chart(arms: list[ArmReport]) -> str:
    """Draws the chart as HTML, against tokens where there is no price. Fewer than two arms get none."""
    if len(arms) < 2:
        return ""
    is_priced = any(arm.cost for arm in arms)
    unit = "cost" if is_priced else "tokens"
    costs = [(arm.cost if is_priced else arm.tokens) / arm.runs for arm in arms]
    axis_end = 1.15 * max(costs) or 1
    marks = [f'<text x="{(LEFT + RIGHT) / 2}" y="{HEIGHT - 6}">{unit.title()} for one conversation</text>']
    for share in (0, 0.25, 0.5, 0.75, 1):
        label = money(share * axis_end) if is_priced else f"{share * axis_end:,.0f}"
        marks.append(
            f'<path class="grid" d="M{LEFT} {_y_pixel(share)}H{RIGHT}"/>'
            f'<text x="{LEFT / 2}" y="{_y_pixel(share) + 4}">{share:.0%}</text>'
            f'<text x="{_x_pixel(share)}" y="{BOTTOM + 18}">{label}</text>'
        )
    legend = []
    for number, (arm, cost) in enumerate(zip(arms, costs, strict=True), 1):
        low, high = arm.interval or (0, 1)
        x, y = _x_pixel(cost / axis_end), _y_pixel(arm.score or 0)
        colour = f"seat-{(number - 1) % COLOURS + 1}"
        marks.append(
            f'<g class="{colour}"><path d="M{x} {_y_pixel(low)}V{_y_pixel(high)}"/>'
            f'<circle cx="{x}" cy="{y}" r="9"/><text x="{x}" y="{y + 4}">{number}</text></g>'
        )
        legend.append(f'<span class="key {colour}">{number}: {escape(arm.name)}</span>')
    title = f"Score against {unit}"
    return (
        f'<p class="title">{title}</p><svg class="chart" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'aria-label="{title}, as in the table of scores">{"".join(marks)}</svg>'
        f'<p class="meta">{" ".join(legend)}</p>'
    )


def _x_pixel(share: float) -> float:
    return round(LEFT + (RIGHT - LEFT) * share, 1)


def _y_pixel(share: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * share, 1)
