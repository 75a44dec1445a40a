"""The ways in, for the menus, the sidebar and the Data tab. A dialog is imported when it is wanted."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from blr_gui.project import Project, unchanged
from blr_gui.ui.state.session import Session


def ask_filter(
    session: Session, parent: QWidget, about: int | None = None, edited: int | None = None
) -> None:
    from blr_gui.ui.shaping.filter import FilterDialog

    FilterDialog(session, parent.window(), about, edited).open()


def ask_column(
    session: Session,
    parent: QWidget,
    column: int | None = None,
    then: Callable[[Project], Project] = unchanged,
) -> None:
    from blr_gui.ui.shaping.column import ColumnDialog

    ColumnDialog(session, parent.window(), column, then).open()
