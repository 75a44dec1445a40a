"""The main window. It lays the parts out and connects them."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEventLoop, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QFrame, QMainWindow, QSplitter

from blr_gui import NAME
from blr_gui.core.gravity import Gravity
from blr_gui.io.resources import RESOURCES
from blr_gui.ui.canvas.canvas import Canvas, Tool
from blr_gui.ui.controls import style
from blr_gui.ui.controls.fields import finish_typing
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.controls.messages import NoticeLine
from blr_gui.ui.drawer.drawer import PANELS, Drawer
from blr_gui.ui.export.exports import Exports
from blr_gui.ui.files.files import Files
from blr_gui.ui.files.recovery import Recovery
from blr_gui.ui.shell.actions import Actions
from blr_gui.ui.shell.commands import commands
from blr_gui.ui.shell.notices import Notices
from blr_gui.ui.shell.status import Status
from blr_gui.ui.sidebar.sidebar import Sidebar
from blr_gui.ui.state import preferences
from blr_gui.ui.state.session import Session
from blr_gui.ui.state.tasks import Lane

Wait = QEventLoop.ProcessEventsFlag

HINTS = {
    "draw": "Click to add a point, drag to move one, right-click to remove one. Drag the background to pan.",
    "select": "Click a point, or drag a box around several; Shift adds more. To add or move one, use Draw.",
    "pan": "Drag to pan. The wheel or a pinch zooms; over an axis, it zooms that axis alone.",
}


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "blr-explorer.svg")))
        self.session = session = Session(self)
        self._restyle()
        self.canvas, self.sidebar, self.drawer = Canvas(session), Sidebar(session), Drawer(session)
        self.notices, self.status, self.files = Notices(session), Status(session), Files(session, self)
        self.exports, self.recovery = Exports(self.files), Recovery(self.files)
        self.commands = Actions(
            self, self.files, commands(self.files, self.exports, self.canvas, self.drawer)
        )
        self._may_close, self._drawer_height = False, 256
        self._lay_out()
        self._connect()
        self._recall()
        self.canvas.use("draw")
        self.canvas.setFocus()

    def choose_theme(self, name: str) -> None:
        preferences.settings().setValue("theme", name)
        self._restyle()

    def lock(self, loading: bool, arriving: bool = False) -> None:
        """While a file loads, an edit would be lost. Until its first fit, only its data can be chosen."""
        self.sidebar.setEnabled(not loading)
        if (locked := loading or arriving) == self.canvas.isEnabled():
            for part in (*self.sidebar.of_model, self.drawer, self.notices, self.canvas):
                part.setEnabled(not locked)
            self.commands.lock(locked)
            self.canvas.setFocus()

    def start(self) -> None:
        """What can wait until the window is on the screen."""
        self.session.refit()
        self.recovery.offer()

    def reopen_panel(self) -> None:
        """The Summary waits for a table, so that an empty canvas has all the room."""
        if self.drawer.first != "summary" and not self.drawer.current:
            self.drawer.open(self.drawer.first)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing(self)
        if not self._may_close and not self.session.history.isClean():
            event.ignore()
            self.files.when_safe(self.close_unasked)
            return
        settings = preferences.settings()
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("panel", self.drawer.current or "")
        settings.setValue("panel_height", self._drawer_height)
        lanes = self.findChildren(Lane)
        for lane in lanes:
            if not lane.writing:
                lane.cancel()
        while any(lane.writing and lane.busy for lane in lanes):
            QApplication.processEvents(Wait.ExcludeUserInputEvents | Wait.WaitForMoreEvents)
        for lane in lanes:
            lane.cancel()
            lane.close()
        self.recovery.close()

    def close_unasked(self) -> None:
        self._may_close = True
        self.close()

    def _lay_out(self) -> None:
        above = column(self.canvas, self.notices, _rule(QFrame.Shape.HLine), stretches=(1,))
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=3)
        self.splitter.addWidget(holding(above))
        self.splitter.addWidget(self.drawer)
        self.splitter.setStretchFactor(0, 1)
        beside = row(self.sidebar, _rule(QFrame.Shape.VLine), self.splitter)
        whole = column(beside, _rule(QFrame.Shape.HLine))
        for layout in (above, beside, whole):
            layout.setSpacing(0)
        self.setCentralWidget(holding(whole))
        self.addToolBar(self.commands.toolbar)
        self.setStatusBar(self.status)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def _connect(self) -> None:
        session, files, notices = self.session, self.files, self.notices
        for lane in (files.loading, files.saving, self.exports.writing, self.canvas.selecting):
            self.status.watch(lane)
        self.status.watch(session.fitting, session.stop_fitting)
        self.drawer.built.connect(self.status.watch)
        self.drawer.toggled.connect(self._size_drawer)
        self.splitter.splitterMoved.connect(self._note_drawer)
        for signal in (files.loading.changed, session.reframed, session.fitted):
            signal.connect(self._lock_while_loading)
        for signal in (files.renamed, session.reported, session.stepped):
            signal.connect(self._retitle)
        session.sourced.connect(self._follow_source)
        files.told.connect(lambda text: self.status.showMessage(text, 4000))
        files.noticed.connect(notices.post)
        session.refused.connect(
            lambda reason: notices.post("refusal", NoticeLine(reason, gravity=Gravity.CAUTION))
        )
        self.canvas.menu_wanted.connect(lambda at: self.commands.context.popup(at.toPoint()))
        self.canvas.tool_changed.connect(self._follow_tool)
        self.commands.theme_chosen.connect(self.choose_theme)
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def _follow_tool(self, tool: Tool) -> None:
        self.commands[tool].setChecked(True)
        self.notices.hint(HINTS[tool])

    def _follow_source(self) -> None:
        """Measurements come with a tool that can't change them. What was said of the last data goes."""
        project = self.session.project
        if not len(project.table) or (project.source.drawn and not self.files.path):
            self.canvas.use("draw")
        elif self.canvas.tool == "draw":
            self.canvas.use("select")
        for key in ("doubts", "carried"):
            self.notices.post(key, None)

    def _recall(self) -> None:
        settings = preferences.settings()
        room = self.screen().availableSize()
        self.resize(room.boundedTo(QSize(1280, 800)))
        if room.height() < 860:  # the title bar would push the foot of the window off the screen
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.restoreGeometry(QByteArray(settings.value("geometry", QByteArray())))  # type: ignore[call-overload]
        self._drawer_height = int(str(settings.value("panel_height", self._drawer_height)))
        self.drawer.first = last if (last := str(settings.value("panel"))) in PANELS else self.drawer.first
        self._retitle()

    def _restyle(self, *_: object) -> None:
        theme = style.THEMES.get(str(preferences.settings().value("theme"))) or style.system_theme()
        style.apply_theme(theme)
        self.session.restyle(theme)

    def _retitle(self) -> None:
        self.setWindowTitle(f"{self.files.title.replace('[*]', '')}[*] – {NAME}")
        self.setWindowModified(not self.session.history.isClean())

    def _lock_while_loading(self) -> None:
        self.lock(self.files.loading.busy, self.session.arriving)

    def _size_drawer(self) -> None:
        height = self._drawer_height if self.drawer.current else 0
        self.splitter.setSizes([self.splitter.height() - height, height])

    def _note_drawer(self) -> None:
        if self.drawer.current:
            self._drawer_height = self.drawer.height()


def _rule(shape: QFrame.Shape) -> QFrame:
    line = QFrame()
    line.setAutoFillBackground(True)
    line.setBackgroundRole(style.Role.Mid)
    (line.setFixedHeight if shape == QFrame.Shape.HLine else line.setFixedWidth)(1)
    return line
