"""The menus and the toolbar, made from the table of commands."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar

from blr_gui.io.desktop import CAN_REGISTER
from blr_gui.io.opening.examples import EXAMPLES
from blr_gui.ui.controls.fields import finish_typing
from blr_gui.ui.controls.style import THEMES, icon
from blr_gui.ui.files.files import Files
from blr_gui.ui.shell.commands import Command
from blr_gui.ui.state import preferences

MENUS = {
    "&File": "new open recent - reload another import - save save_as export - register - quit",
    "&Edit": "undo redo - paste copy_image - select_all deselect exclude include include_all fit_range - "
    "filter column find - delete clear",
    "&View": "draw select pan - fit_view zoom_in zoom_out resample - panels theme",
    "E&xamples": "",
    "&Help": "guide about",
}
TOOLBAR = "open paste save export - undo redo - draw select pan - fit_view resample clear"
CONTEXT = "exclude include include_all fit_range delete - shift turn - fit_view copy_image paste"
WHILE_LOADING = ("new", "open", "quit", "guide", "about")
TOOLS = ("draw", "select", "pan")


class Actions(QObject):
    theme_chosen = Signal(str)

    def __init__(self, window: QMainWindow, files: Files, commands: Mapping[str, Command]) -> None:
        super().__init__(window)
        self.window, self.files, self._commands, self._locked = window, files, commands, False
        self._actions = {key: self._action(command) for key, command in self._commands.items()}
        tools = QActionGroup(window)
        for key in TOOLS:
            tools.addAction(self[key]).setCheckable(True)
        self._recent = QMenu("Open &recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        self._actions |= {"recent": self._recent.menuAction(), "theme": self._themes().menuAction()}
        self["register"].setVisible(CAN_REGISTER)
        self.menus = {title: window.menuBar().addMenu(title) for title in MENUS}
        for title, keys in MENUS.items():
            self._fill(self.menus[title], keys)
        for title, build in EXAMPLES.items():
            self.menus["E&xamples"].addAction(title, partial(files.open_example, build))
        self.context = QMenu(window)
        self._fill(self.context, CONTEXT)
        self.toolbar = QToolBar("Tools", movable=False, iconSize=QSize(18, 18))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.toggleViewAction().setVisible(False)
        self._fill(self.toolbar, TOOLBAR)
        session = files.session
        for signal in (session.reported, session.stepped, session.marked, files.renamed):
            signal.connect(self._enable)
        self._enable()

    def __getitem__(self, key: str) -> QAction:
        return self._actions[key]

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self.window)
        action.setShortcuts(QKeySequence.listFromString(command.shortcut))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(command.help + (f" ({keys})" if keys else ""))
        action.setIconText(command.text.replace("&", "").removesuffix("…"))
        action.triggered.connect(lambda: self._run(command))
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(False)
        return action

    def _run(self, command: Command) -> None:
        finish_typing(self.window)
        command.run()

    def _fill(self, holder: QMenu | QToolBar, keys: str) -> None:
        for key in keys.split():
            if key == "-":
                holder.addSeparator()
            else:
                holder.addAction(self[key])

    def lock(self, locked: bool) -> None:
        self._locked = locked
        self._enable()

    def _enable(self) -> None:
        for key, command in self._commands.items():
            self[key].setEnabled(bool(command.enabled()) and (not self._locked or key in WHILE_LOADING))
        history = self.files.session.history
        self["undo"].setText(f"&Undo {history.undoText()[:1].lower()}{history.undoText()[1:]}")
        self["redo"].setText(f"&Redo {history.redoText()[:1].lower()}{history.redoText()[1:]}")

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in preferences.recent_files():
            self._recent.addAction(str(path).replace("&", "&&"), partial(self.files.open, path))
        if self._recent.isEmpty():
            self._recent.addAction("No files yet").setEnabled(False)

    def _themes(self) -> QMenu:
        menu, group = QMenu("&Theme", self.window), QActionGroup(self.window)
        for name in THEMES:
            action = group.addAction(menu.addAction(name, partial(self.theme_chosen.emit, name)))
            action.setCheckable(True)
            action.setChecked(name == preferences.settings().value("theme", "System"))
        return menu
