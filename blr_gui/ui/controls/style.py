"""The look of the widgets: palette and icons, following the plot's theme."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from blr_gui.figure.theme import DARK, LIGHT, Theme, blend
from blr_gui.io.resources import RESOURCES

Role = QPalette.ColorRole

THEMES = {"System": None, "Light": LIGHT, "Dark": DARK}
MUTED = Role.PlaceholderText
ALERT = Role.BrightText


def system_theme() -> Theme:
    return DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def apply_theme(theme: Theme) -> None:
    colours, boxes, menus = _palette(theme), _palette(theme), _palette(theme)
    if theme is DARK:  # Fusion outlines a box or a menu in a darker shade of the window, which would vanish
        boxes.setColor(Role.Window, QColor(theme.muted))
        for ground in (Role.Base, Role.Window):  # of a menu, and of a list that drops down
            menus.setColor(ground, colours.color(Role.Button))
    QApplication.setPalette(colours)
    QApplication.setPalette(boxes, "QCheckBox")  # type: ignore[arg-type]
    QApplication.setPalette(menus, "QMenu")  # type: ignore[arg-type]
    for widget in QApplication.allWidgets():
        if widget.testAttribute(Qt.WidgetAttribute.WA_StyleSheet):  # it inherits no change of palette
            widget.setPalette(QApplication.palette(widget))
            widget.setStyleSheet(widget.styleSheet())


def _palette(theme: Theme) -> QPalette:
    button = blend(theme.panel, "#ffffff", 0.07 if theme is DARK else 0.6)
    colours = QPalette(button, QColor(theme.panel))
    roles: dict[str, tuple[Role, ...]] = {
        theme.ink: (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText),
        theme.paper: (Role.Base, Role.ToolTipBase, Role.HighlightedText),
        theme.curve: (Role.Highlight, Role.Accent, Role.Link),
        theme.panel: (Role.AlternateBase,),
        theme.rule: (Role.Mid,),
        theme.muted: (MUTED,),
        theme.alert: (ALERT,),
    }
    for colour, coloured in roles.items():
        for role in coloured:
            colours.setColor(role, QColor(colour))
    for role in (*roles[theme.ink], Role.Highlight, Role.Accent):
        colours.setColor(QPalette.ColorGroup.Disabled, role, blend(theme.muted, theme.panel, 0.4))
    return colours


class Outline(QIconEngine):
    """Draws an SVG in the palette's ink of the moment, sharp at any scale."""

    def __init__(self, name: str, role: Role) -> None:
        super().__init__()
        self.name, self.role = name, role
        self._drawn: dict[tuple[int, str], QPixmap] = {}

    def clone(self) -> QIconEngine:
        return Outline(self.name, self.role)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * painter.device().devicePixelRatioF(), mode, state))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        size = size.expandedTo(QSize(1, 1))  # a button that is being laid out may have none
        group = QPalette.ColorGroup.Disabled if mode == QIcon.Mode.Disabled else QPalette.ColorGroup.Active
        ink = QApplication.palette().color(group, self.role).name()
        if (size.width(), ink) not in self._drawn:
            svg = (
                (RESOURCES / "icons" / f"{self.name}.svg").read_bytes().replace(b"currentColor", ink.encode())
            )
            self._drawn[size.width(), ink] = pixmap = QPixmap(size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                QSvgRenderer(svg).render(painter)
        return self._drawn[size.width(), ink]


def icon(name: str, role: Role = Role.ButtonText) -> QIcon:
    return QIcon(Outline(name, role))
