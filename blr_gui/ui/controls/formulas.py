"""Where a formula is typed, or put together by mouse."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QMenu, QPushButton, QTextEdit, QToolButton, QWidget

from blr_gui.figure.theme import tint
from blr_gui.formula.columns import as_name
from blr_gui.ui.controls.fields import TextBox
from blr_gui.ui.controls.labels import Label, explain
from blr_gui.ui.controls.layout import column, row
from blr_gui.ui.controls.style import ALERT, MUTED

MOST_OFFERED = 500  # columns
ARITHMETIC = {"+": " + ", "−": " - ", "×": " * ", "÷": " / ", "^": "^", "( )": "()"}
CONDITIONS = {"=": " == ", "≠": " != ", "<": " < ", ">": " > ", "and": " and ", "or": " or "}
FUNCTIONS = {
    "ln()": "natural logarithm",
    "log10()": "logarithm to base 10",
    "exp()": "e to this power",
    "sqrt()": "square root",
    "abs()": "size, without the sign",
    "round()": "to a whole number, or round(x, 2)",
    "floor()": "down to a whole number or day",
    "min(, )": "the smaller of two",
    "max(, )": "the larger of two",
    "if(, , )": 'as in if(dose > 0, "treated", "control")',
    "isblank()": "whether a cell is empty",
    "row()": "the row's number",
    "date(, , )": "from a year, a month and a day",
    "year()": "of a date",
    "quarter()": "of a date, 1 to 4",
    "month()": "of a date, 1 to 12",
    "day()": "of the month",
    "weekday()": "1 on Mondays",
    "hour()": "of a time, 0 to 23",
}


class FormulaBox(TextBox):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()  # for the dialog
        else:
            super().keyPressEvent(event)

    def point_at(self, start: int, stop: int, colour: str) -> None:
        cursor, look, mark = QTextCursor(self.document()), QTextCharFormat(), QTextEdit.ExtraSelection()
        last = self.document().characterCount() - 1
        cursor.setPosition(min(start, last))
        cursor.setPosition(min(stop, last), QTextCursor.MoveMode.KeepAnchor)
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        look.setUnderlineColor(QColor(colour))
        look.setBackground(tint(colour, 0.25))
        mark.cursor, mark.format = cursor, look
        self.setExtraSelections([mark])


class Feedback(Label):
    """Two lines on what has been typed, which keep their height so that a dialog doesn't jump."""

    def __init__(self) -> None:
        super().__init__(muted=True, wrap=True)
        self.setFixedHeight(2 * self.fontMetrics().height() + 4)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)

    def say(self, text: str, fault: bool = False) -> None:
        self.setText(text)
        self.setForegroundRole(ALERT if fault else MUTED)


class FormulaEditor(QWidget):
    """A formula over a table, with a key for each of its parts."""

    def __init__(self, names: Sequence[str], example: str, changed: Callable[[], None]) -> None:
        super().__init__()
        help = 'A name with spaces goes in `backticks`, and a text or a date in "quotes".'
        self.box = FormulaBox("Formula", help, lambda _: changed())
        self.box.setPlaceholderText(example)
        self.box.setFixedHeight(3 * self.fontMetrics().height() + 10)
        self.columns = self._menu("Column", {name: as_name(name) for name in names[:MOST_OFFERED]})
        self.functions = self._menu("Function", {f"{call}\t{use}": call for call, use in FUNCTIONS.items()})
        keys = [self._key(sign, text) for sign, text in (ARITHMETIC | CONDITIONS).items()]
        pad = row(self.columns, self.functions, None, *keys)
        pad.setSpacing(3)
        self.setLayout(column(self.box, pad))

    @property
    def text(self) -> str:
        return self.box.toPlainText()

    def insert(self, text: str) -> None:
        """The cursor is left inside any brackets, which go around a selection."""
        cursor, (head, bracket, rest) = self.box.textCursor(), text.partition("(")
        opens = bool(bracket) and not text.startswith("`") and text != "row()"
        inside = cursor.selectedText() * opens
        cursor.insertText(head + bracket + inside + rest)
        cursor.setPosition(cursor.position() - len(rest) * (opens and not inside))
        self.box.setTextCursor(cursor)
        self.box.setFocus()

    def _menu(self, title: str, entries: dict[str, str]) -> QPushButton:
        made = QPushButton(title, autoDefault=False)
        explain(made, title, f"Put a {title.lower()} into the formula.")
        made.setMenu(menu := QMenu(made))
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for label, text in entries.items():
            menu.addAction(label.replace("&", "&&"), partial(self.insert, text))
        return made

    def _key(self, sign: str, text: str) -> QToolButton:
        key = QToolButton()
        key.setText(sign)
        key.setMinimumWidth(26)
        key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        explain(key, sign, f"Put {text.strip()} into the formula.")
        key.clicked.connect(lambda: self.insert(text))
        return key
