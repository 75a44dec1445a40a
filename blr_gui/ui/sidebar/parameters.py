"""An equation's parameters. Each shows its estimate, and can be fixed, bounded, given a prior or shared."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.core.numerals import rounded_interval
from blr_gui.data.axis import Axis
from blr_gui.model.equation import Constraint, Equation
from blr_gui.model.form import Form
from blr_gui.ui.controls.buttons import MenuButton
from blr_gui.ui.controls.fields import Entry, Slider, Switch, read_value
from blr_gui.ui.controls.labels import Caption, Label
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.sidebar.group import LABEL_WIDTH, Group
from blr_gui.ui.state.session import Session

TICKS = 100  # on each side of a slider's middle
DECADES = 2  # likewise, for a positive value


class Estimate(NamedTuple):
    value: float
    reach: float  # how far from it a slider goes
    words: str


class Dial(QWidget):
    """A number, with a slider about it and a field to type it in."""

    def __init__(
        self, session: Session, title: str, name: str, help: str, changed: Callable[[float | None], None]
    ) -> None:
        super().__init__()
        self._changed, self._middle, self._reach = changed, math.nan, 0.0
        self.limits = -math.inf, math.inf  # at which the slider's value stops
        self.title = Caption(title, muted=title != name)
        self.title.show_value(title)
        self.title.setFixedWidth(LABEL_WIDTH)
        self.slider = Slider(name, help, session, self._moved)
        self.entry = Entry(
            f"{name} value",
            help,
            lambda text: changed(read_value(text, Axis(name)) if text else None),
            "none",
        )
        self.entry.setFixedWidth(76)
        self.setLayout(row(self.title, self.slider, self.entry))

    def show_value(self, value: float | None, estimate: Estimate, positive: bool, given: bool = True) -> None:
        """The slider's scale stays while a value that was given is on it."""
        shown = estimate.value if value is None or (positive and value <= 0) else value
        if not (self.slider.isSliderDown() or (given and abs(self._tick(shown)) <= TICKS)):
            self._middle, self._reach = shown, 0.0 if positive and shown > 0 else estimate.reach
        self.slider.show_value(round(np.clip(self._tick(shown), -TICKS, TICKS)), (-TICKS, TICKS))
        self.entry.show_value("" if value is None else Axis("").format(value, 10 if given else 4))

    def _tick(self, value: float) -> float:
        if self._reach:
            return TICKS * (value - self._middle) / self._reach
        return TICKS * math.log10(value / self._middle) / DECADES if value > 0 else -math.inf

    def _moved(self, tick: int) -> None:
        step = self._reach / TICKS
        value = self._middle + tick * step if step else self._middle * 10 ** (DECADES * tick / TICKS)
        with suppress(InputError):  # one bound has met the other
            self._changed(float(np.clip(_rounded(value, step or value / 10), *self.limits)))


class ParameterBox(QWidget):
    def __init__(self, session: Session, name: str, positive: bool) -> None:
        super().__init__()
        self.session, self.name, self._positive = session, name, positive
        self._estimate = Estimate(1.0, 1.0, "")

        def dial(title: str, help: str, changed: Callable[[float | None], None]) -> Dial:
            return Dial(session, title or name, f"{name} {title}".strip(), help, changed)

        self.value = dial("", f"The value of {name}. Moving it fixes it.", partial(self._set_one, "fixed"))
        self.low = dial("at least", "Its lower bound. Blank is none.", partial(self._set_one, "low"))
        self.high = dial("at most", "Its upper bound. Blank is none.", partial(self._set_one, "high"))
        self.mean = dial("prior", "The mean of its normal prior.", partial(self._set_prior, 0))
        self.sd = dial("prior sd", "How far from that mean it may well lie.", partial(self._set_prior, 1))
        self.fixed = Switch("Fix", f"Hold {name} at this value.", self._fix)
        self.fixed.setAccessibleName(f"Fix {name}")
        self.fixed.setFixedWidth(LABEL_WIDTH)
        self.interval = Caption(f"Interval of {name}")
        self.more = MenuButton("more", f"More about {name}", "Bounds, a prior, or one value for all groups.")
        self.bounded = self._offer("Keep within bounds", self._bound)
        self.believed = self._offer("Give a prior", self._believe)
        self.shared = self._offer("Share between groups", lambda on: self._set(shared=on))
        layout = column(
            self.value, row(self.fixed, self.interval, self.more), self.low, self.high, self.mean, self.sd
        )
        layout.setSpacing(1)
        self.setLayout(layout)

    @property
    def _said(self) -> Constraint:
        assert self.session.project.settings.equation
        return self.session.project.settings.equation.constraint(self.name)

    def show_value(self, estimate: Estimate | None) -> None:
        said, self._estimate = self._said, estimate or self._estimate._replace(words="")
        estimate, fixed, (mean, sd) = self._estimate, said.fixed is not None, said.prior or (None, None)
        self.value.show_value(said.fixed if fixed else estimate.value, estimate, self._positive, fixed)
        self.value.limits = said.limits
        self.fixed.show_value(fixed)
        self.interval.show_value("" if fixed else estimate.words)
        bounded = said.low is not None or said.high is not None
        for dial, value, shown in zip(
            (self.low, self.high, self.mean, self.sd),
            (said.low, said.high, mean, sd),
            (bounded, bounded, bool(sd), bool(sd)),
            strict=True,
        ):
            dial.setVisible(shown)
            if shown:
                dial.show_value(value, estimate, self._positive or dial is self.sd)
        self.bounded.setChecked(bounded)
        self.believed.setChecked(bool(sd))
        self.shared.setChecked(said.shared)
        self.shared.setVisible(self.session.project.variables.grouped)

    def _offer(self, text: str, toggled: Callable[[bool], None]) -> QAction:
        action = self.more.choices.addAction(text)
        action.setCheckable(True)
        action.triggered.connect(lambda: toggled(action.isChecked()))
        return action

    def _set(self, **changes: Any) -> None:
        project = self.session.project
        assert project.settings.equation
        equation = project.settings.equation.constraining(self.name, **changes)
        self.session.edit(project.with_bases(0, (equation,)), f"Change {self.name}")

    def _set_one(self, key: str, value: float | None) -> None:
        self._set(**{key: value})

    def _fix(self, on: bool) -> None:
        value = float(np.clip(float(f"{self._estimate.value:.5g}"), *self._said.limits))
        self._set(fixed=value if on else None)

    def _bound(self, on: bool) -> None:
        """To begin with, they are well clear of the estimate."""
        value, reach, _ = self._estimate
        ends = (value / 10, value * 10) if self._positive else (value - reach / 2, value + reach / 2)
        low, high = (_rounded(end, ends[0] if self._positive else reach) if on else None for end in ends)
        self._set(low=low, high=high)

    def _believe(self, on: bool) -> None:
        value, reach, _ = self._estimate
        sd = (value if self._positive else reach) / 4
        self._set(prior=(_rounded(value, sd), _rounded(sd, sd)) if on else None)

    def _set_prior(self, place: int, value: float | None) -> None:
        mean, sd = self._said.prior or (0.0, 1.0)
        self._set(prior=None if value is None else (mean, value) if place else (value, sd))


class ParameterGroup(Group):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Parameters")
        self.boxes: dict[str, ParameterBox] = {}
        self._form: Form | None = None
        self.derived, self._list = Label(muted=True, wrap=True), column()
        self._list.setSpacing(3)
        self.form.addRow(holding(self._list))
        self.form.addRow(self.derived)

    def refresh(self) -> None:
        equation = self.project.settings.equation
        self.setVisible(bool(equation))
        if (form := equation.form if equation else None) is not self._form:
            self._form = form
            for box in self.boxes.values():
                box.hide()
                box.deleteLater()
            pairs = zip(form.names, form.positive.tolist(), strict=True) if form else ()
            self.boxes = {name: ParameterBox(self.session, name, positive) for name, positive in pairs}
            for box in self.boxes.values():
                self._list.addWidget(box)
        if equation:
            estimates, remarks = self._estimates(equation)
            for name, box in self.boxes.items():
                box.show_value(estimates.get(name))
            self.derived.setText("\n".join(remarks))
            self.reveal(self.derived, bool(remarks))

    def _estimates(self, equation: Equation) -> tuple[dict[str, Estimate], list[str]]:
        """Of the last fit, if it was of this formula; and some lines about what follows from them."""
        fit = self.session.focus
        if not (fit and (own := fit.model.design.equation) and own.formula == equation.formula):
            return {}, []
        # The fit has brought scipy by now.
        from blr_gui.posterior.parameters import in_common, likely_sizes, parameters, unpinned
        from blr_gui.posterior.words import estimate_in_words, origin_in_words

        posterior, level, estimates, remarks = fit.posterior, self.project.display.level, {}, []
        columns, sizes = parameters(posterior, level), likely_sizes(posterior).tolist()
        loose, domain = [] if fit.provisional else unpinned(posterior), posterior.domain()
        span = float(np.ptp(posterior.x_axes[0].untransform(np.array([domain.low, domain.high]))))
        for place, (name, common) in enumerate(zip(own.form.quantities, in_common(own), strict=True)):
            value, lower, upper = (float(columns[key][place]) for key in ("estimate", "lower", "upper"))
            if posterior.groups and not common:
                words = "each group has its own"
            elif name in loose or lower == upper:
                words = "not pinned down" if name in loose else "held by its bound"
            else:
                prefix = "shared" if self.project.variables.grouped and common else level_name(level)
                words = "{}: {} to {}".format(prefix, *rounded_interval(value, lower, upper)[1:])
            if name in own.form.names:
                reach = span / 2 if own.form.sizes.places[place] else max(sizes[place], 2 * abs(value))
                estimates[name] = Estimate(value, reach, words)
            elif posterior.count and (common or not posterior.groups):
                remarks.append(f"{name} = {estimate_in_words(value, lower, upper)}")
        every = "What you set here applies to every group." * bool(fit.whole)
        return estimates, [*remarks, *filter(None, [origin_in_words(posterior), every])]


def _rounded(value: float, scale: float) -> float:
    """To two digits of the scale."""
    return round(value, 1 - math.floor(math.log10(scale)))
