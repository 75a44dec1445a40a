"""The report's strip of leave-one-out scores, as inline SVG."""

from html import escape

import numpy as np

from blr_gui.analysis.residuals import Residuals, Rows
from blr_gui.core.wording import printable
from blr_gui.posterior.section import Section

LEFT, RIGHT, MIDDLE, HALF_HEIGHT = 50, 850, 100, 95
FURTHEST = 10  # sigmas; a point beyond is drawn at the edge
MOST_OUTLIERS = 1000


def residual_plot(residuals: Residuals, section: Section, bound: float) -> str:
    """Along the shown predictor, with dashed lines `bound` sigmas either side."""
    kept, outliers = residuals.kept, residuals.outliers.only(slice(MOST_OUTLIERS))
    x = np.append(kept.x[:, section.column], outliers.x[:, section.column])
    reach = 1.1 * max(min(np.abs(np.append(kept.score, outliers.score)).max(), FURTHEST), bound)

    def dots(rows: Rows, colour: str, radius: float) -> str:
        across = LEFT + (RIGHT - LEFT) * (rows.x[:, section.column] - x.min()) / (np.ptp(x) or 1)
        down = MIDDLE - HALF_HEIGHT * np.clip(rows.score / reach, -1, 1)
        circles = map(f'<circle cx="{{:.1f}}" cy="{{:.1f}}" r="{radius}"/>'.format, across, down)
        return f'<g fill="{colour}" fill-opacity="0.8">{"".join(circles)}</g>'

    def rule(score: float) -> str:
        down, dash = MIDDLE - HALF_HEIGHT * score / reach, 4 if score else "none"
        line = f'<path d="M{LEFT - 6} {down:.1f}H{RIGHT + 6}" stroke="#9aa5b1" stroke-dasharray="{dash}"/>'
        return line + _label(f"{score:.3g}", LEFT - 12, down + 4, "end")

    low, high = map(section.axis.format, section.axis.untransform(np.array([x.min(), x.max()])))
    foot = MIDDLE + HALF_HEIGHT + 20
    marks = [
        *map(rule, (-bound, 0, bound)),
        dots(kept, "#0072b2", 2.6 if len(x) < 500 else 1.4),
        dots(outliers, "#d55e00", 3.2),
        _label(low, LEFT, foot, "start"),
        _label(section.axis.name, (LEFT + RIGHT) / 2, foot, "middle"),
        _label(high, RIGHT, foot, "end"),
    ]
    return f'<svg viewBox="0 0 {RIGHT + 10} {foot + 6}" font-size="13" fill="#52606d">{"".join(marks)}</svg>'


def _label(text: str, across: float, down: float, anchor: str) -> str:
    return f'<text x="{across:.0f}" y="{down:.0f}" text-anchor="{anchor}">{escape(printable(text))}</text>'
