"""Every decision of the table reader, shown beside a live preview, and each open to change."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from encodings.aliases import aliases
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QTabWidget, QWidget

from blr_gui.core.errors import InputError
from blr_gui.core.wording import listed
from blr_gui.io.answers.columns import Column
from blr_gui.io.frames import to_table
from blr_gui.io.tables.extents import TableBounds
from blr_gui.io.tables.options import DELIMITERS, ENCODINGS, KINDS, NO_LINES, Pasted, ReadOptions
from blr_gui.io.tables.reader import Reading, first_lines, read
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.dialog import Dialog
from blr_gui.ui.controls.fields import Entry, Switch, TextBox
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.labels import Label
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.controls.style import ALERT
from blr_gui.ui.files.raw_lines import HELP, RawLines
from blr_gui.ui.state.tasks import Lane


def _encodings() -> dict[str, str]:
    """Those that are detected, and then every other that Python knows."""
    binary = re.compile(r".*_codec|rot_13|mbcs")
    others = {name.replace("_", "-") for name in aliases.values() if not binary.fullmatch(name)}
    others = (others | {"cp874", "koi8-u"}) - ENCODINGS.keys()
    return {name: f"{name}: {use}" for name, use in ENCODINGS.items()} | {n: n for n in sorted(others)}


CHOICES: dict[str, tuple[str, str, dict[Any, str]]] = {
    "member": ("File", "The file within the archive to read.", {}),
    "sheet": ("Sheet", "The sheet of the workbook to read.", {}),
    "hidden_rows": (
        "Hidden rows",
        "Rows that are hidden, or filtered out, in the sheet.",
        {True: "read them", False: "leave them out"},
    ),
    "encoding": (
        "Encoding",
        "Change it if letters such as ° or é look wrong.",
        _encodings(),
    ),
    "delimiter": ("Separator", "What stands between the columns.", {name: name for name in DELIMITERS}),
    "decimal": ("Decimal mark", "How numbers are written.", {".": "point: 1,234.5", ",": "comma: 1.234,5"}),
    "day_first": ("Dates", "What 01/02/2021 means.", {True: "day first", False: "month first"}),
    "turn": (
        "x runs",
        "Where x runs along the header, the table is turned, and each line becomes a column.",
        {False: "down a column", True: "along the header"},
    ),
}
LINES = {
    "header_line": ("Header line", "The line with the columns' names; 0 if there is none."),
    "first_line": ("First line", "The first line of data."),
    "last_line": ("Last line", "The last line of data."),
}


class ImportDialog(Dialog):
    def __init__(
        self,
        source: Path | Pasted,
        options: ReadOptions,
        doubts: tuple[str, ...],
        tables: Sequence[TableBounds],
        parent: QWidget,
    ) -> None:
        """The doubts and the tables are from the whole file, of which a preview sees only the start."""
        super().__init__(
            parent, f"Import {source.name if isinstance(source, Path) else 'pasted data'}", "Import"
        )
        self.source, self.options, self.reading = source, options, Lane(self)
        self._first_doubts = options, doubts
        self._tables = {_text_of(options): tables} if tables else {}
        self._kinds: list[str] = []
        self._settable = 0  # columns that are the file's own
        self.message = Label(wrap=True)
        self.message.setForegroundRole(ALERT)
        self.preview = Grid(
            "Preview", "The first rows, as they will be read. Click a column to change its type."
        )
        self.preview.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)  # it cuts second lines
        self.preview.clicked.connect(lambda index: self._choose_column(index.column()))
        self.preview.horizontalHeader().sectionClicked.connect(self._choose_column)
        self.raw, self.report = RawLines(self._pick), TextBox("Report", "How it was read.")
        tabs = QTabWidget()
        tabs.setAccessibleName("The table and the report")
        tabs.addTab(self.preview, "Table")
        tabs.addTab(self.report, "Report")
        shown = column(Label(HELP, muted=True, wrap=True), self.raw, tabs, stretches=(0, 1, 1))
        self.arrange(self.message, row(self._build_form(), shown), stretches=(0, 1))
        self.resize(1040, 600)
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
        self.tables = Choice(
            "Table", "The file holds several tables. One is read.", lambda number: self._pick(table=number)
        )
        choices = list(self.choices.values())
        choices.insert(2, self.tables)
        for control in (*choices, *self.lines.values(), self.missing, self.column, self.kind):
            self.form.addRow(control.accessibleName(), control)
        self.form.addRow(self.codes)
        self._show_decisions(ReadOptions(), (), ())
        return holding(self.form, 310)

    def _set(self, key: str, value: Any) -> None:
        """Lines and columns that were picked belong to one sheet or file."""
        other = NO_LINES | {"kinds": (), "sheet": None, "table": None} if key in ("sheet", "member") else {}
        self._change(**(other | {key: value}))

    def _pick(self, table: int | None = None, **lines: int | None) -> None:
        """A table, a range, or one line. Lines that were picked before give way where they contradict it."""
        if table or lines.keys() == {"first_line", "last_line"}:
            header, first = self.options.header_line, lines.get("first_line") or 0
            kept = {"header_line": header} if header is not None and header < first else {}
            self._change(**NO_LINES | kept | lines, table=table, kinds=())
            return
        given: dict[str, Any] = {key: getattr(self.options, key) for key in LINES} | lines
        for key in LINES.keys() - lines.keys():
            order = [given[each] for each in LINES if given[each] and (each == key or each in lines)]
            given[key] = given[key] if order == sorted(set(order)) else None
        self._change(**given)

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
        self.kind.setEnabled(index < self._settable)

    def _change(self, **changes: Any) -> None:
        self.options = options = replace(self.options, **changes)
        known = self._tables.get(_text_of(options))

        def work() -> tuple[Reading, Sequence[TableBounds]]:
            reading = read(self.source, options, preview=True)
            if known is None and not options.table and (whole := replace(options, **NO_LINES)) != options:
                with suppress(InputError):
                    return reading, read(self.source, whole, preview=True).tables
            return reading, reading.tables if options.table else known or reading.tables

        self.reading.submit(work, lambda both: self._show(*both), self._refuse, patience=0.04)

    def _refuse(self, error: InputError) -> None:
        def show(lines: Sequence[str]) -> None:
            self.raw.show_lines(lines, options, self._tables.get(_text_of(options), ()))

        options = self.options
        self.message.setText(str(error))
        self.message.show()
        self.preview.show_columns([])
        self.ok.setEnabled(False)
        self._show_lines(ReadOptions())
        self.reading.submit(
            partial(first_lines, self.source, options), show, lambda error: None, patience=0.04
        )

    def _show(self, reading: Reading, tables: Sequence[TableBounds]) -> None:
        self._tables[_text_of(self.options)] = tables
        doubts = self._first_doubts[1] if self._first_doubts[0] == self.options else ()
        self.message.setText("\n".join((doubts or reading.doubts)[:4]))
        self.message.setVisible(bool(self.message.text()))
        self.ok.setEnabled(True)
        table = to_table(reading.frame.head(200))
        self._kinds = [axis.kind for axis in table.columns]
        self._settable = reading.own_columns
        self.preview.show_columns(
            [
                Column(f"{axis.name}\n{axis.kind}", table.column(c), axis, 17)
                for c, axis in enumerate(table.columns)
            ]
        )
        chosen = min(self.column.value or 0, len(table.columns) - 1)
        self.column.offer((axis.name, c) for c, axis in enumerate(table.columns))
        self._choose_column(chosen)
        self.raw.show_lines(reading.head, reading.options, tables)
        self.report.setPlainText("\n".join(reading.report))
        self.codes.setEnabled(reading.has_codes or self.options.keep_codes)
        self._show_decisions(reading.options, reading.sheets, reading.members)
        self._show_tables(reading.options, tables)

    def _show_tables(self, taken: ReadOptions, tables: Sequence[TableBounds]) -> None:
        titles = (
            f"{n}: {listed([*filter(None, each.names)], most=3) or each}" for n, each in enumerate(tables, 1)
        )
        self.tables.offer((title, number) for number, title in enumerate(titles, 1))
        numbers = (
            n
            for n, each in enumerate(tables, 1)
            if each.first_line <= (taken.first_line or 0) <= each.last_line
        )
        self.tables.show_value(next(numbers, None))
        self.form.setRowVisible(self.tables, bool(tables))

    def _show_lines(self, taken: ReadOptions) -> None:
        for key, entry in self.lines.items():
            found, given = getattr(taken, key), getattr(self.options, key)
            entry.setPlaceholderText("Automatic" if found is None else f"Automatic ({found or 'none'})")
            entry.show_value("" if given is None else str(given))

    def _show_decisions(self, taken: ReadOptions, sheets: tuple[str, ...], members: tuple[str, ...]) -> None:
        for key, choice in self.choices.items():
            names = CHOICES[key][2] or {name: name for name in (sheets if key == "sheet" else members)}
            given = getattr(self.options, key)
            names = names if given is None or given in names else names | {given: str(given)}
            found = taken.encoding if key == "encoding" else names.get(getattr(taken, key))
            automatic = f"Automatic ({found})" if found and given is None else "Automatic"
            choice.offer([(automatic, None), *((name, value) for value, name in names.items())])
            choice.show_value(given)
        self._show_lines(taken)
        self.form.setRowVisible(self.choices["member"], len(members) > 1)
        self.form.setRowVisible(self.tables, False)
        self.form.setRowVisible(self.choices["sheet"], bool(sheets))
        self.form.setRowVisible(self.choices["hidden_rows"], bool(sheets))
        self.form.setRowVisible(self.choices["delimiter"], not sheets)
        self.form.setRowVisible(self.choices["encoding"], not sheets and isinstance(self.source, Path))


def _text_of(options: ReadOptions) -> tuple[object, ...]:
    """What settles which lines there are, and how they are cut."""
    return options.member, options.sheet, options.encoding, options.delimiter
