"""Other models beside the fit's own."""

from collections.abc import Sequence

import numpy as np

from blr_gui.analysis.comparison import Rival
from blr_gui.core.numerals import rounded
from blr_gui.io.answers.columns import Column


def rival_columns(rivals: Sequence[Rival], dates: bool) -> list[Column]:
    """A dot marks the one in use."""
    evidence, error, score = np.array([(r.log_evidence, r.loo_rmse, r.loo_log_density) for r in rivals]).T
    return [
        Column.of_text("Model", ["● " * each.current + each.name(dates) for each in rivals]),
        Column(
            "Evidence",
            evidence,
            shown=lambda row: rounded(evidence[row], 2),
            help="The log marginal likelihood. Higher is better.",
        ),
        Column.of_figures("Error", error, 3, "The leave-one-out RMSE. Lower is better."),
        Column.of_figures("Score", score, 3, "The mean leave-one-out log density. Higher is better."),
    ]
