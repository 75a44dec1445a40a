"""The status bar: the fit in one line, and the progress of long work."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.labels import Caption, Label, explain
from blr_gui.ui.controls.layout import holding, row
from blr_gui.ui.state.session import Session
from blr_gui.ui.state.tasks import Lane

HELP = (
    "The scatter is the noise's standard deviation at a typical point. Of two fits to the same points, "
    "the one with the higher evidence (log marginal likelihood) explains them better."
)


class Status(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self.session = session
        self._lanes: dict[Lane, Callable[[], None]] = {}
        self.summary, self.activity = Caption("Summary of the fit", muted=False), Label()
        explain(self.summary, "Summary of the fit", HELP)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(160, 10)
        self.bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", "Stop this work. Nothing is lost.", self._cancel)
        self.progress = holding(row(self.activity, self.bar, self.cancel))
        self.setContentsMargins(8, 0, 6, 0)
        self.addWidget(self.summary, 1)
        self.addPermanentWidget(self.progress)
        self.setFixedHeight(self.cancel.sizeHint().height() + 4)
        self.progress.hide()
        self._poll = QTimer(self, interval=200)  # work that is over sooner shows nothing
        self._poll.timeout.connect(self._show_progress)
        session.reported.connect(self._summarise)

    def watch(self, lane: Lane, cancel: Callable[[], None] | None = None) -> None:
        self._lanes[lane] = cancel or lane.cancel
        lane.changed.connect(self._follow)

    def _busy(self) -> Lane | None:
        return next((lane for lane in self._lanes if lane.busy), None)

    def _follow(self) -> None:
        if not self._busy():
            self._poll.stop()
            self.progress.hide()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_progress(self) -> None:
        if (lane := self._busy()) and lane.running:
            self.activity.setText(f"{lane.running.label}…")
            self.bar.setValue(round(100 * lane.running.fraction))
            self.progress.show()

    def _cancel(self) -> None:
        if lane := self._busy():
            self._lanes[lane]()

    def _summarise(self) -> None:
        words = "No fit" if self.session.problem else ""
        if fit := self.session.fit:
            from blr_gui.posterior.words import headline  # the fit has brought scipy by now

            words = headline(fit.posterior)
        source, table = self.session.shown.source, self.session.shown.table
        by_hand = "" if source.drawn else str(table.changes)
        self.summary.show_value(" · ".join(filter(None, [words, by_hand, source.credit])))
