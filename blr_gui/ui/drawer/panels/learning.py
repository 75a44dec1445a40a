"""Feed the points in one by one, and see the band shrink."""

import math
import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from blr_gui.analysis.fit import Fit
from blr_gui.analysis.learning import narrowing
from blr_gui.analysis.scoping import FEWEST_TO_LEARN
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.figure.checks import of_learning
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.fields import Entry, Slider, Switch
from blr_gui.ui.controls.labels import Caption, Label
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.controls.style import icon
from blr_gui.ui.drawer.chart import Chart
from blr_gui.ui.drawer.panel import Panel
from blr_gui.ui.state.session import Session

STEP = 220  # ms
MOST_STEPS = 60
MOST_OVERLAYS = 8


class Tab(Panel[Array]):
    live, of_all = False, ""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._counts: tuple[int, ...] = (3, 5, 10, 20)
        self._total = 0
        self._player = QTimer(self, interval=STEP)
        self._player.timeout.connect(self._step)
        self.play = button("Play", "Feed the points in, in the order of the table.", self._toggle)
        self.play.setIcon(icon("play"))
        self.slider = Slider("Points used", "How many of the first points are fitted.", session, self._feed)
        self.used = Caption("Points used", muted=False)
        self.overlay = Switch(
            "Overlay the fits to the first", "Draw these fits together, each with its band.", self._overlay
        )
        self.counts = Entry(
            "Counts to overlay", "Numbers of points, such as 3, 5, 10, 20.", self._type_counts
        )
        about = (
            "The graph holds α and β at their final values, so the curve only grows surer. "
            "On the plot they are learnt afresh while on Auto, so a surprising point can widen the band."
        )
        self.chart = Chart(session, "Width of the band", "The curve's sigma, averaged over all the data's x.")
        controls = column(
            row(self.play, self.slider),
            self.used,
            row(self.overlay, self.counts),
            Label(about, True, True),
            None,
        )
        self.arrange(row(holding(controls, 400), self.chart), self.chart)
        session.fitted.connect(self._follow)

    def job(self, fit: Fit) -> Callable[[], Array]:
        self._follow()
        for control in (self.play, self.slider, self.overlay, self.counts):
            control.setEnabled(not fit.grouping)
        if fit.grouping:
            raise InputError("Learning follows one curve: choose no group under Data.")
        if fit.data.sample.count < FEWEST_TO_LEARN:
            raise InputError(f"The graph starts at {FEWEST_TO_LEARN} points.")
        return partial(narrowing, fit)

    def present(self, fit: Fit, widths: Array) -> None:
        self.chart.draw(partial(of_learning, widths))

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self._player.isActive():
            self._toggle()

    def _follow(self) -> None:
        project, fit = self.session.project, self.session.fit
        if self.isVisible():
            self._total = fit.data.sample.count if fit else self._total
            used = self._total if project.settings.first_rows is None else project.settings.first_rows
            self.slider.show_value(used, (0, self._total))
            self.used.show_value(f"Fitted to the first {min(used, self._total):,} of {self._total:,} points")
            self._counts = project.display.lessons or self._counts
            self.counts.show_value(", ".join(map(str, self._counts)))
            self.overlay.show_value(bool(project.display.lessons))

    def _feed(self, count: int) -> None:
        self.session.edit(
            self.session.project.with_settings(first_rows=count if count < self._total else None),
            "Feed points",
        )

    def _toggle(self) -> None:
        playing = not self._player.isActive()
        self.play.setText("Pause" if playing else "Play")
        self.play.setIcon(icon("pause" if playing else "play"))
        if playing:
            self.session.begin_gesture()
            self._feed(self.session.project.settings.first_rows or 0)
            self._player.start()
        else:
            self._player.stop()
            self.session.end_gesture()

    def _step(self) -> None:
        """One point at a time; in a long table, by a growing share."""
        used = self.session.project.settings.first_rows
        if used is None:
            self._toggle()
        else:
            growth = 1 if self._total <= MOST_STEPS else self._total ** (1 / MOST_STEPS)
            self._feed(max(used + 1, math.floor(used * growth)))

    def _overlay(self, shown: bool) -> None:
        self.session.edit(
            self.session.project.with_display(lessons=self._counts if shown else ()), "Overlay fits"
        )

    def _type_counts(self, text: str) -> None:
        words = re.split(r"[\s,;]+", text.strip(",; "))
        if len(words) > MOST_OVERLAYS or not all(re.fullmatch(r"[0-9]{1,9}", word) for word in words):
            raise InputError(f"Give up to {MOST_OVERLAYS} whole numbers, such as 3, 5, 10, 20.")
        self._counts = tuple(map(int, words))
        self._overlay(True)
