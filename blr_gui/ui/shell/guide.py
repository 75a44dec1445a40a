"""The built-in guide to reading the plot."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QTextBrowser, QWidget

from blr_gui import NAME, __version__
from blr_gui.figure.theme import Theme, blend
from blr_gui.ui.controls.dialog import Dialog
from blr_gui.ui.state.preferences import own_folder

SETTINGS = (
    "You need not touch any. The <b>basis</b> is the family of curves, <b>α</b> says how firmly the curve is "
    "held flat, and <b>β</b> how precise the points are. All three are learnt from the data until you move "
    "them. Of two fits to the same points, the one with the higher <b>evidence</b> explains them better."
)
GESTURES = {
    "Click, with Draw": "adds a point",
    "Drag a point, with Draw": "moves it",
    "Right-click a point, with Draw": "removes it, as does Delete",
    "Shift and drag, or Select": "selects points, to exclude or delete them",
    "Drag, with Pan or Draw": "pans",
    "Click a group in the legend": "shows it alone, or all again",
    "Wheel, or a pinch": "zooms; over an axis, that axis alone",
    "Two fingers on a touchpad": "pan",
}


def _layers(theme: Theme) -> list[tuple[str, str, str]]:
    def wash(colour: str, share: float) -> str:
        return blend(theme.paper, colour, share).name()

    return [
        (theme.curve, "Mean", "The best estimate of the curve behind the points."),
        (wash(theme.curve, 0.4), "Curve band", "Where the true curve lies. More points make it narrower."),
        (
            wash(theme.curve, 0.16),
            "Observation band",
            "Where the next point will fall. At 2σ it holds about 95 in 100.",
        ),
        (
            theme.sample,
            "Samples",
            "Whole curves that agree with the data. Where they fan out, little is known.",
        ),
        (
            wash(theme.muted, 0.15),
            "Shade",
            "Beyond the data. The band there rests on the model's assumptions.",
        ),
        (
            theme.alert,
            "Ring",
            "An outlier. It is set aside from the fit, unless that is off under Assumptions.",
        ),
    ]


def show_guide(parent: QWidget, theme: Theme) -> None:
    layers = "".join(
        f"<tr><td width=26 bgcolor={colour}></td><td><b>{name}</b></td><td>{meaning}</td></tr>"
        for colour, name, meaning in _layers(theme)
    )
    gestures = "".join(
        f"<tr><td><b>{gesture}</b></td><td>{effect}</td></tr>" for gesture, effect in GESTURES.items()
    )
    text = QTextBrowser()
    text.setAccessibleName("Guide")
    text.document().setDocumentMargin(14)
    text.setHtml(
        f"<h3>Reading the plot</h3><table cellspacing=5 cellpadding=2>{layers}</table>"
        f"<h3>The settings</h3><p>{SETTINGS}</p>"
        f"<h3>The mouse</h3><table cellspacing=3 cellpadding=1>{gestures}</table>"
    )
    dialog = Dialog(parent, "Guide")
    dialog.arrange(text)
    dialog.resize(680, 590)
    dialog.show()


def show_about(parent: QWidget) -> None:
    text = (
        f"{NAME} {__version__}\nBayesian linear regression, live.\n\n"
        "Built on Qt and PySide6 (LGPL), pyqtgraph, NumPy, SciPy and pandas.\n"
        f"It makes no network calls. Its settings, autosaves and log are in {own_folder()}"
    )
    box = QMessageBox(
        QMessageBox.Icon.NoIcon, f"About {NAME}", text, QMessageBox.StandardButton.Close, parent
    )
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
