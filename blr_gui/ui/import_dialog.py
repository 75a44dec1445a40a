"""Every decision of the table reader, shown beside a live preview, and each open to change."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QTabWidget, QWidget

from blr_gui.core.errors import InputError
from blr_gui.io.frames import to_table
from blr_gui.io.tables.options import DELIMITERS, ENCODINGS, KINDS, Pasted, ReadOptions
from blr_gui.io.tables.reader import Reading, read
from blr_gui.ui.dialog import Dialog
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.style import ALERT
from blr_gui.ui.tasks import Lane
from blr_gui.ui.widgets import Choice, Entry, Label, Switch, TextBox, column, holding, row

CHOICES: dict[str, tuple[str, str, dict[Any, str]]] = {
    "sheet": ("Sheet", "The sheet of the workbook to read.", {}),
    "hidden_rows": (
        "Hidden rows",
        "Rows that are hidden, or filtered out, in the sheet.",
        {True: "read them", False: "leave them out"},
    ),
    "encoding": (
        "Encoding",
        "Change it if letters such as ° or é look wrong.",
        {name: name for name in ENCODINGS},
    ),
    "delimiter": ("Separator", "What stands between the columns.", {name: name for name in DELIMITERS}),
    "decimal": ("Decimal mark", "How numbers are written.", {".": "point: 1,234.5", ",": "comma: 1.234,5"}),
    "day_first": ("Dates", "What 01/02/2021 means.", {True: "day first", False: "month first"}),
}
LINES = {
    "header_line": ("Header line", "The line with the columns' names; 0 if there is none."),
    "first_line": ("First line", "The first line of data."),
    "last_line": ("Last line", "The last line of data."),
}


class ImportDialog(Dialog):
    def __init__(
        self, source: Path | Pasted, options: ReadOptions, doubts: tuple[str, ...], parent: QWidget
    ) -> None:
        super().__init__(
            parent, f"Import {source.name if isinstance(source, Path) else 'pasted data'}", "Import"
        )
        self.source, self.options, self.reading = source, options, Lane(self)
        self._first_doubts = options, doubts  # from the whole file, of which a preview sees only the start
        self._kinds: list[str] = []
        self.message = Label(wrap=True)
        self.message.setForegroundRole(ALERT)
        self.preview = Grid(
            "Preview", "The first rows, as they will be read. Click a column to change its type."
        )
        self.preview.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)  # it cuts second lines
        self.preview.clicked.connect(lambda index: self._choose_column(index.column()))
        self.preview.horizontalHeader().sectionClicked.connect(self._choose_column)
        self.raw, self.report = (
            TextBox("File", "The file's first lines."),
            TextBox("Report", "How it was read."),
        )
        self.raw.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.raw.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        tabs = QTabWidget()
        tabs.setAccessibleName("The file and the report")
        tabs.addTab(self.raw, "File")
        tabs.addTab(self.report, "Report")
        shown = column(self.preview, tabs, stretches=(3, 2))
        self.arrange(self.message, row(self._build_form(), shown), stretches=(0, 1))
        self.resize(980, 560)
        self.finished.connect(self.reading.cancel)
        self.finished.connect(self.reading.close)
        self._change()

    def _build_form(self) -> QWidget:
        self.form = QFormLayout()
        self.form.setContentsMargins(0, 0, 8, 0)
        self.choices = {
            key: Choice(name, help, partial(self._set, key)) for key, (name, help, _) in CHOICES.items()
        }
        self.lines = {
            key: Entry(name, help, partial(self._set_line, key)) for key, (name, help) in LINES.items()
        }
        self.missing = Entry(
            "Missing marks", "More marks of a missing value, with spaces between.", self._set_missing
        )
        self.missing.show_value(" ".join(self.options.missing))
        self.codes = Switch(
            "Keep codes such as −99.99",
            "Read repeated all-nines values as numbers. By default they count as missing.",
            partial(self._set, "keep_codes"),
        )
        self.codes.show_value(self.options.keep_codes)
        self.column = Choice("Column", "The column whose type is shown below.", self._choose_column)
        self.kind = Choice(
            "Its type", "How this column is read.", self._set_kind, [(kind, kind) for kind in KINDS]
        )
        for control in (*self.choices.values(), *self.lines.values(), self.missing, self.column, self.kind):
            self.form.addRow(control.accessibleName(), control)
        self.form.addRow(self.codes)
        self._show_decisions(ReadOptions(), ())
        return holding(self.form, 310)

    def _set(self, key: str, value: Any) -> None:
        self._change(**{key: value})

    def _set_line(self, key: str, text: str) -> None:
        if text and not (text.isdecimal() and len(text) < 12):
            raise InputError("Give the number of a line, or leave it blank.")
        self._set(key, int(text) if text else None)

    def _set_missing(self, text: str) -> None:
        self._set("missing", tuple(text.split()))

    def _set_kind(self, kind: str) -> None:
        self._set("kinds", tuple((dict(self.options.kinds) | {self.column.value: kind}).items()))

    def _choose_column(self, index: int) -> None:
        self.column.show_value(index)
        self.kind.show_value(self._kinds[index])

    def _change(self, **changes: Any) -> None:
        self.options = options = replace(self.options, **changes)
        self.reading.submit(
            lambda: read(self.source, options, preview=True), self._show, self._refuse, patience=0.04
        )

    def _refuse(self, error: InputError) -> None:
        self.message.setText(str(error))
        self.message.show()
        self.preview.show_columns([])
        self.ok.setEnabled(False)

    def _show(self, reading: Reading) -> None:
        doubts = self._first_doubts[1] if self._first_doubts[0] == self.options else ()
        self.message.setText("\n".join((doubts or reading.doubts)[:4]))
        self.message.setVisible(bool(self.message.text()))
        self.ok.setEnabled(True)
        table = to_table(reading.frame.head(200))
        self._kinds = [axis.kind for axis in table.columns]
        self.preview.show_columns(
            [
                Column(f"{axis.name}\n{axis.kind}", table.column(c), axis, 17)
                for c, axis in enumerate(table.columns)
            ]
        )
        chosen = min(self.column.value or 0, len(table.columns) - 1)
        self.column.offer((axis.name, c) for c, axis in enumerate(table.columns))
        self._choose_column(chosen)
        self.raw.setPlainText("\n".join(f"{n:>4}  {line[:400]}" for n, line in enumerate(reading.head, 1)))
        self.report.setPlainText("\n".join(reading.report))
        self.codes.setEnabled(reading.has_codes or self.options.keep_codes)
        self._show_decisions(reading.options, reading.sheets)

    def _show_decisions(self, taken: ReadOptions, sheets: tuple[str, ...]) -> None:
        for key, choice in self.choices.items():
            names = {sheet: sheet for sheet in sheets} if key == "sheet" else CHOICES[key][2]
            found, given = names.get(getattr(taken, key)), getattr(self.options, key)
            automatic = f"Automatic ({found})" if found and given is None else "Automatic"
            choice.offer([(automatic, None), *((name, value) for value, name in names.items())])
            choice.show_value(given)
        for key, entry in self.lines.items():
            found, given = getattr(taken, key), getattr(self.options, key)
            entry.setPlaceholderText("Automatic" if found is None else f"Automatic ({found or 'none'})")
            entry.show_value("" if given is None else str(given))
        self.form.setRowVisible(self.choices["sheet"], bool(sheets))
        self.form.setRowVisible(self.choices["hidden_rows"], bool(sheets))
        self.form.setRowVisible(self.choices["delimiter"], not sheets)
        self.form.setRowVisible(self.choices["encoding"], not sheets and isinstance(self.source, Path))
