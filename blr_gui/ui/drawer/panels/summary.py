"""What was found, how well it predicts, and what to be wary of."""

import html
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QApplication, QFrame, QTextBrowser

from blr_gui.analysis.fit import Fit
from blr_gui.core.gravity import Gravity
from blr_gui.core.threads import one_blas_thread
from blr_gui.io.answers.findings import Findings
from blr_gui.io.answers.trust import Trust, first_cautions, trust_in
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.labels import Label, explain
from blr_gui.ui.controls.layout import column, row
from blr_gui.ui.drawer.panel import Panel
from blr_gui.ui.state.session import Session
from blr_gui.ui.state.tasks import Lane

ACCURACY = (
    "R² is the share of the hidden rows' variance that the predictions explain. The typical error is their "
    "root mean square (RMSE). The share that the band holds is its coverage."
)
CHECKING = "Fitting it again without some rows, to see how well it predicts them…"


class Prose(QTextBrowser):
    def __init__(self, name: str, help: str) -> None:
        super().__init__()
        explain(self, name, help)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(0)

    def show_value(self, paragraphs: Iterable[tuple[str, str]]) -> None:
        """The text and the colour of each."""
        parts = (
            f'<p style="margin: 0 0 6px; color: {hue}">{html.escape(text)}</p>' for text, hue in paragraphs
        )
        scrolled = self.verticalScrollBar().value()
        self.setHtml("".join(parts))
        self.verticalScrollBar().setValue(scrolled)


class Tab(Panel[Findings]):
    """The accuracy may take as long as the fit did, so it follows on a worker of its own."""

    live, of_all = False, "All groups"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.checking = Lane(self)
        self.parts = {
            "What was found": Prose(
                "What was found", "The intervals are the posterior's credible intervals."
            ),
            "How well it predicts": Prose("How well it predicts", ACCURACY),
            "Be wary of": Prose("Be wary of", "The gravest comes first."),
        }
        self.found, self.accuracy, self.cautions = self.parts.values()
        columns = row(
            *(column(Label(title, bold=True), part) for title, part in self.parts.items()),
            stretches=(5, 3, 4),
        )
        columns.setSpacing(22)
        columns.setContentsMargins(6, 2, 6, 0)
        self.add_tool(button("Copy", "Copy these words.", self._copy))
        self.arrange(columns, *self.parts.values())
        session.fitted.connect(self.checking.cancel)
        self.checking.changed.connect(self._follow_check)

    def job(self, fit: Fit) -> Callable[[], Findings]:
        return one_blas_thread(partial(Findings.of, fit))

    def present(self, fit: Fit, findings: Findings) -> None:
        theme = self.session.theme
        key = [(findings.key, theme.muted)] * bool(findings.key)
        self.found.show_value([*((sentence, theme.ink) for sentence in findings.sentences), *key])
        self.session.pin(self, fit, findings.pins)
        self.checking.submit(
            one_blas_thread(partial(trust_in, fit)), self._show_trust, self._refuse, "Checking", 0.03
        )
        if self.checking.busy:
            self._show_trust(Trust(None, CHECKING, first_cautions(fit)))

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.checking.cancel()

    def _follow_check(self) -> None:
        if not self.checking.busy and self.accuracy.toPlainText() == CHECKING:
            self.accuracy.show_value([("It has not been checked.", self.session.theme.muted)])

    def _show_trust(self, trust: Trust) -> None:
        theme = self.session.theme
        hues = {Gravity.GRAVE: theme.alert, Gravity.CAUTION: theme.ink, Gravity.NOTE: theme.muted}
        self.accuracy.show_value([(trust.words, theme.ink if trust.accuracy else theme.muted)])
        cautions = [(text, hues[gravity]) for text, gravity in trust.cautions]
        self.cautions.show_value(cautions or [("Nothing stands out.", theme.muted)])

    def _copy(self) -> None:
        words = (f"{title}\n{part.toPlainText()}" for title, part in self.parts.items())
        QApplication.clipboard().setText("\n\n".join(words))
