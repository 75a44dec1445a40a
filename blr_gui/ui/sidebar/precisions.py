"""α and β: each a log slider, a typed value and an Auto switch."""

import math
from typing import TYPE_CHECKING, Literal

from blr_gui.data.axis import Axis
from blr_gui.model.response import Discrete
from blr_gui.ui.controls.fields import Entry, Slider, Switch, read_value
from blr_gui.ui.controls.labels import Caption
from blr_gui.ui.controls.layout import row
from blr_gui.ui.sidebar.group import Group
from blr_gui.ui.state.session import Session

if TYPE_CHECKING:
    from blr_gui.analysis.fit import Fit

TICKS_A_DECADE = 20
DECADES = 5  # on each side of the slider's middle

ALPHA_HELP = (
    "How firmly the prior holds the curve flat. To the right the fit is smoother; to the left it is freer. "
    "It is the precision of the weights' prior."
)
BETA_HELP = "How precise the points are: 1 / noise variance. To the right the fit trusts them more."


class Precision:
    """While automatic it follows the learnt value, and the slider takes over from there."""

    def __init__(self, group: Group, key: Literal["alpha", "beta"], title: str, help: str) -> None:
        self.session, self.key, self.title = group.session, key, title
        self.value = 1.0
        self.slider = Slider(
            title, help, group.session, lambda tick: self._set(10 ** (tick / TICKS_A_DECADE))
        )
        self.slider.setObjectName(f"{key}_slider")
        self.slider.setPageStep(TICKS_A_DECADE // 2)
        self.entry = Entry(
            f"{title} value", help, lambda text: self._set(read_value(text, Axis(title)) if text else None)
        )
        self.entry.setFixedWidth(76)
        self.auto = Switch(
            "Auto", f"Learn the {title} from the data.", lambda on: self._set(None if on else self.value)
        )
        self.auto.setAccessibleName(f"Automatic {title}")
        self.caption = Caption(f"{title} in plain units")
        group.add(title.capitalize(), row(self.slider, self.entry))
        group.form.addRow(self.auto, self.caption)

    def show(self, fitted: float | None, middle: float, words: str, enabled: bool) -> None:
        given = getattr(self.session.project.settings, self.key)
        self.value = given if given is not None else fitted if fitted is not None else self.value
        tick, reach = (
            round(TICKS_A_DECADE * math.log10(self.value or middle / 10**DECADES)),
            DECADES * TICKS_A_DECADE,
        )
        centre = round(TICKS_A_DECADE * math.log10(middle))
        self.slider.show_value(
            tick, (min(centre - reach, tick - reach // 5), max(centre + reach, tick + reach // 5))
        )
        self.entry.show_value(Axis("").format(float(f"{self.value:.3g}")))
        self.auto.show_value(given is None)
        self.caption.show_value(words)
        for control in (self.slider, self.entry, self.auto):
            control.setEnabled(enabled)

    def _set(self, value: float | None) -> None:
        self.session.edit(
            self.session.as_shown.with_settings(**{self.key: value}), f"Change {self.title[-1]}"
        )


class PrecisionGroup(Group):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Prior and noise")
        self.alpha = Precision(self, "alpha", "prior α", ALPHA_HELP)
        self.beta = Precision(self, "beta", "noise β", BETA_HELP)

    def refresh(self) -> None:
        project, fit = self.project, _standing_for(self.session.fit)
        settings, posterior = project.settings, fit.posterior if fit else None
        prior_sd = "broad" if settings.broad else "higher is smoother"
        prior_sd = (
            "set under Advanced" if settings.prior else "flat: least squares" if settings.flat else prior_sd
        )
        self.alpha.show(posterior.alpha if posterior else None, 1.0, prior_sd, not settings.prior)
        scale, words = 1.0, "set by the errors" if project.known_errors else ""
        discrete = fit is not None and isinstance(fit.model.response, Discrete)
        if fit and not words:
            from blr_gui.posterior.words import scatter_in_words  # the fit has brought scipy by now

            scale = fit.posterior.y_scale if settings.standardize else fit.data.sample.y_sd or 1.0
            words = "set by the kind of y" if discrete else f"scatter {scatter_in_words(fit.posterior)}"
        self.beta.show(
            posterior.beta if posterior else None,
            1e3 / scale**2,
            words,
            not (project.known_errors or discrete),
        )


def _standing_for(fit: "Fit | None") -> "Fit | None":
    """Groups that are fitted apart have learnt their own: it is the shown one, or the one of median noise."""
    if not (fit and (groups := fit.posterior.groups) and groups.mostly_apart):
        return fit
    ranked = sorted(groups.apart, key=lambda code: groups[code].beta)
    return fit.member(fit.singled if fit.singled in groups.apart else ranked[len(ranked) // 2])
