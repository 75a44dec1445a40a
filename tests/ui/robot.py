"""Works the window with real mouse and key events, for the tests, the benchmarks and the screenshots."""

import time

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QStyle, QStyleOptionSlider

from blr_gui.ui.app import without_import_hook
from blr_gui.ui.drawer.drawer import PANELS, TABS
from blr_gui.ui.export.dialog import ExportDialog
from blr_gui.ui.launching import configure
from blr_gui.ui.state.tasks import Lane
from blr_gui.ui.window import Window

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Robot:
    def __init__(self, size=(1280, 720)):
        without_import_hook()
        configure()
        self.window = Window()
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        self.session, self.canvas, self.sidebar = self.window.session, self.window.canvas, self.window.sidebar
        self.window.start()
        self.settle()

    def close(self):
        self.window.close_unasked()
        self.window.deleteLater()
        QTest.qWait(1)

    @property
    def posterior(self):
        return self.settle().session.fit.posterior

    @property
    def points(self):
        table = self.session.project.table
        return np.column_stack([table.column(0), table.column(1)])

    @property
    def notices(self):
        return " ".join(line.text for line in self.window.notices.lines)

    def wait(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            QApplication.processEvents()
            time.sleep(0.001)

    def settle(self):
        def idle():
            QApplication.processEvents()
            panels = self.window.drawer.panels.values()
            working = any(lane.running for lane in self.window.findChildren(Lane))
            waiting = any(each.busy for each in (*panels, *self.window.findChildren(ExportDialog)))
            return not (working or waiting or self.session.marking or self.canvas.sharpening)

        self.wait(idle, 600)
        return self

    def load(self, project):
        self.window.files.begin(project)
        return self.settle()

    def open(self, path):
        self.window.files.open(path)
        return self.settle()

    def pixel(self, x, y):
        """Where a place in the plot is on the canvas."""
        view = self.canvas.view
        within = QPointF(view.across(np.array(x)).item(), view.down(np.array(y)).item())
        return (self.canvas.origin + within).toPoint()

    def click(self, x, y, button=LEFT):
        QTest.mouseClick(self.canvas.viewport(), button, PLAIN, self.pixel(x, y))
        self.settle()

    def drag(self, start, end, during=lambda: None, modifier=PLAIN):
        self.sweep(self.canvas.viewport(), self.pixel(*start), self.pixel(*end), during, modifier)

    def sweep(self, widget, start, end, during=lambda: None, modifier=PLAIN):
        QTest.mousePress(widget, LEFT, modifier, start)
        for share in (0.25, 0.5, 0.75, 1.0):
            QTest.mouseMove(widget, start + (end - start) * share)
            self.settle()
            during()
        QTest.mouseRelease(widget, LEFT, modifier, end)
        self.settle()

    def handle(self, slider):
        option = QStyleOptionSlider()
        slider.initStyleOption(option)
        control, part = QStyle.ComplexControl.CC_Slider, QStyle.SubControl.SC_SliderHandle
        return slider.style().subControlRect(control, option, part, slider).center()

    def slide(self, slider, pixels, during=lambda: None):
        self.sweep(slider, self.handle(slider), self.handle(slider) + QPoint(pixels, 0), during)

    def wheel(self, at, notches):
        at, turn, phase = QPointF(at), QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(at, at, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, phase, False)
        QApplication.sendEvent(self.canvas.viewport(), event)

    def press(self, text, within=None):
        """Click the visible button with this text."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        button = next(each for each in buttons if each.isVisible() and each.text().replace("&", "") == text)
        QTest.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))
        self.settle()

    def keys(self, sequence):
        self.window.activateWindow()
        self.canvas.setFocus()
        self.wait(self.window.isActiveWindow)
        QTest.keySequence(self.canvas, sequence)
        self.settle()

    def type(self, entry, text):
        entry.selectAll()
        QTest.keyClick(entry, Qt.Key.Key_Delete)
        QTest.keyClicks(entry, text)
        QTest.keyClick(entry, Qt.Key.Key_Return)
        self.settle()

    def choose(self, combo, text):
        combo.showPopup()
        view = combo.view()
        view.setCurrentIndex(view.model().index(combo.findText(text, Qt.MatchFlag.MatchStartsWith), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.settle()

    def pick(self, menu, text):
        """Click an entry of a menu."""
        menu.popup(self.window.geometry().center())
        action = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.settle()

    def panel(self, key):
        drawer = self.window.drawer
        if not drawer.current or PANELS[drawer.current].tab != PANELS[key].tab:
            tab = drawer.tabs.tabRect(list(TABS).index(PANELS[key].tab))
            QTest.mouseClick(drawer.tabs, LEFT, PLAIN, tab.center())
        if drawer.current != key:
            QApplication.processEvents()
            QTest.mouseClick(drawer.questions[key], LEFT)
        self.settle()
        return drawer.panels[key]

    def choose_format(self, title):
        """In the export dialog, which is returned."""
        dialog = self.showing(ExportDialog)
        [item] = dialog.list.findItems(title, Qt.MatchFlag.MatchExactly)
        QTest.mouseClick(dialog.list.viewport(), LEFT, PLAIN, dialog.list.visualItemRect(item).center())
        self.settle()
        return dialog

    def showing(self, kind):
        """The open dialog of this kind, if there is one."""
        return next((each for each in self.window.findChildren(kind) if each.isVisible()), None)

    def pixels(self, widget=None):
        """(height, width, 3) as painted."""
        image = (widget or self.canvas).grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)

    def colour(self, x, y):
        at = self.pixel(x, y)
        return self.pixels()[at.y(), at.x()]


def cells(grid):
    """A table's values by their titles."""
    return {column.title: column.values for column in grid.table.columns}
